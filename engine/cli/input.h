// Reading the file of MIR. A large one is mapped, as by LLVM's MemoryBuffer, so that the reader can give back
// the memory of the text that it has passed: see mf_release_text.
#ifndef MF_CLI_INPUT_H
#define MF_CLI_INPUT_H

#include <sys/stat.h>

#include "support/buffer.h"

// The mapping and its descriptor last until the process ends.
typedef struct {
  mf_source source;
  int descriptor;
  struct stat status; // when it was mapped
  mf_pieces result;
} mf_mapped_input;

// A NULL path means standard input. False if the input is not a large regular file that can be mapped, in
// which case nothing has been read from it.
bool mf_map_input(mf_mapped_input *input, const char *path);
// A mapping shows what other programs write to the file. This fails if one has done so, and gives a result
// whose deferred text, which reads the input again, fails likewise.
mf_pieces mf_guard_result(mf_mapped_input *input, mf_pieces result, mf_reporter *reporter);

#endif
