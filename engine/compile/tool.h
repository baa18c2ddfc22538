// Runs one of LLVM's programs. No shell sees its arguments, and its input and output are files in memory, so
// nothing is left behind however it ends. The arena owns what it printed.
#ifndef MF_COMPILE_TOOL_H
#define MF_COMPILE_TOOL_H

#include <sys/types.h>

#include "support/vector.h"

// The program, then its arguments.
typedef MF_VECTOR(const char *) mf_command;

// Starts zeroed.
typedef struct {
  const char *name;
  pid_t process; // 0 unless it is running
  int streams[3];
  int stream_count;
} mf_tool;

typedef struct {
  const mf_source *output;
  mf_text messages;
  const char *failure; // how it ended, or NULL if it succeeded
} mf_tool_result;

// NAME-22 or NAME on the PATH, or NULL. If `beside` is a program's path, its folder comes first.
const char *mf_find_tool(mf_arena *arena, const char *name, const char *beside);

void mf_start_tool(mf_arena *arena, mf_tool *tool, mf_command command, mf_text input);
mf_tool_result mf_finish_tool(mf_arena *arena, mf_tool *tool);
// After a failure in either of those, or between them: ends the program and frees the rest.
void mf_abandon_tool(mf_tool *tool);

#endif
