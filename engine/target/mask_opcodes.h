// What opcodes do to lane masks, and so to $exec. It holds for either wave size.
#ifndef MF_TARGET_MASK_OPCODES_H
#define MF_TARGET_MASK_OPCODES_H

#include "target/target.h"

typedef enum {
  MF_MASK_UNKNOWN,
  // The result, from the first source a and the second b.
  MF_MASK_MOVE,
  MF_MASK_AND,
  MF_MASK_AND_NOT, // a & ~b
  MF_MASK_OR,
  MF_MASK_XOR,
  // The pseudos of structured control flow, which LLVM's SILowerControlFlow describes.
  MF_MASK_IF,
  MF_MASK_ELSE,
  MF_MASK_IF_BREAK,
  MF_MASK_LOOP,
  MF_MASK_END_CF,
  MF_MASK_LAUNCH, // says which lanes the function starts with
  MF_MASK_KILL,   // turns lanes off for good, whether or not it names $exec
} mf_mask_operation;

// Where a conditional branch sends the lanes that are off.
typedef enum { MF_NO_EXEC_BRANCH, MF_OFF_LANES_JUMP, MF_OFF_LANES_FALL } mf_exec_branch;

typedef struct {
  uint8_t operation;
  uint8_t branch;
  bool saves_exec; // the result is the old $exec, which is also b, and the operation gives the new one
} mf_mask_opcode;

mf_mask_opcode mf_mask_opcode_of(mf_opcode opcode);

#endif
