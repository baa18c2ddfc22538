// A tape lists what one lane computed in a run, in order, and where each source came from: a dynamic
// data-flow graph. Copies and memory are seen through. The search for inputs walks it backwards.
#ifndef MF_EXECUTE_TAPE_H
#define MF_EXECUTE_TAPE_H

#include "execute/layout.h"
#include "execute/meanings.h"
#include "support/vector.h"

typedef enum { MF_LOW_RESULT, MF_HIGH_RESULT, MF_CARRY_RESULT, MF_RESULT_PARTS } mf_result_part;

// One result of an entry. Entry 0 stands for constants, and for what the tape lacks.
typedef struct {
  uint32_t entry : 30, part : 2;
} mf_tape_link;

enum { MF_TAPE_SOURCES = 2 * MF_MAX_SOURCES, MF_LONGEST_TAPE = 1 << 16 };

// A computation, or the reading of an input: a register at the start, memory, or an uninterpreted function.
typedef struct {
  uint32_t uop;
  mf_meaning meaning : 16; // none for an input
  // How many reads of inputs lead to it, along all paths, counting only inputs that may be given.
  uint16_t input_count;
  mf_spot spot; // of an input
  uint32_t results[MF_RESULT_PARTS];
  // The low and the high word of each source, after its modifiers. An input has links for its address.
  uint32_t sources[MF_TAPE_SOURCES];
  mf_tape_link links[MF_TAPE_SOURCES];
} mf_tape_entry;

typedef MF_VECTOR(mf_tape_entry) mf_tape;

#endif
