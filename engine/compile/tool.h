// Runs another program and waits for it. No shell sees its arguments, and it does not outlive this one. Its
// input and output are files in memory, so nothing is left behind however it ends. The arena owns what it
// printed.
#ifndef MF_COMPILE_TOOL_H
#define MF_COMPILE_TOOL_H

#include "support/vector.h"

// The program, then its arguments.
typedef MF_VECTOR(const char *) mf_command;

#define MF_NO_VARIABLES ((mf_command){0})

// A NULL ends the words.
void mf_add_words(mf_arena *arena, mf_command *command, const char *const *words);
#define MF_ADD_WORDS(arena, command, ...)                                                                    \
  mf_add_words(arena, command, (const char *const[]){__VA_ARGS__, NULL})

typedef struct {
  mf_text output, messages;
  int status;          // as a shell gives it
  const char *failure; // how it ended, or NULL if it succeeded
} mf_tool_result;

// NAME-22 or NAME on the PATH, or NULL. If `beside` is a program's path, its folder comes first.
const char *mf_find_tool(mf_arena *arena, const char *name, const char *beside);

// `variables` are words of the form NAME=VALUE, which the program finds in its environment. Several threads
// may call these at once.
mf_tool_result mf_run_tool(mf_arena *arena, mf_command command, mf_command variables, mf_text input);
// With the standard streams of this program, so the result has no texts.
mf_tool_result mf_run_in_the_open(mf_arena *arena, mf_command command, mf_command variables);

// A file in memory. Any process of this user can open its path, until the descriptor is closed.
typedef struct {
  int descriptor;
  const char *path;
} mf_shared_file;

mf_shared_file mf_share_text(mf_arena *arena, mf_text text);

#endif
