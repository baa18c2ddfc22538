#include "target/mask_opcodes.h"

#include "target/families.h"

#define BOTH_SIZES(name, suffix) MF_OP_##name##_B32##suffix : case MF_OP_##name##_B64##suffix

mf_mask_opcode mf_mask_opcode_of(mf_opcode opcode) {
  switch (opcode) {
  case MF_OP_COPY:
  case MF_OP_EXIT_STRICT_WQM:
  case MF_OP_EXIT_STRICT_WWM:
  case BOTH_SIZES(S_MOV, ):
  case BOTH_SIZES(S_MOV, _term): return (mf_mask_opcode){.operation = MF_MASK_MOVE};
  case BOTH_SIZES(S_AND, ):
  case BOTH_SIZES(S_AND, _term): return (mf_mask_opcode){.operation = MF_MASK_AND};
  case BOTH_SIZES(S_ANDN2, ):
  case BOTH_SIZES(S_ANDN2, _term): return (mf_mask_opcode){.operation = MF_MASK_AND_NOT};
  case BOTH_SIZES(S_OR, ):
  case BOTH_SIZES(S_OR, _term): return (mf_mask_opcode){.operation = MF_MASK_OR};
  case BOTH_SIZES(S_XOR, ):
  case BOTH_SIZES(S_XOR, _term): return (mf_mask_opcode){.operation = MF_MASK_XOR};
  case BOTH_SIZES(S_AND_SAVEEXEC, ):
  case BOTH_SIZES(S_AND_SAVEEXEC, _term): return (mf_mask_opcode){MF_MASK_AND, .saves_exec = true};
  case BOTH_SIZES(S_ANDN2_SAVEEXEC, ): return (mf_mask_opcode){MF_MASK_AND_NOT, .saves_exec = true};
  case MF_OP_ENTER_STRICT_WWM:
  case BOTH_SIZES(S_OR_SAVEEXEC, ): return (mf_mask_opcode){MF_MASK_OR, .saves_exec = true};
  case BOTH_SIZES(S_XOR_SAVEEXEC, ): return (mf_mask_opcode){MF_MASK_XOR, .saves_exec = true};
  case MF_OP_ENTER_STRICT_WQM: return (mf_mask_opcode){MF_MASK_UNKNOWN, .saves_exec = true};
  case MF_OP_SI_IF: return (mf_mask_opcode){MF_MASK_IF, .branch = MF_OFF_LANES_JUMP};
  case MF_OP_SI_ELSE: return (mf_mask_opcode){MF_MASK_ELSE, .branch = MF_OFF_LANES_JUMP};
  case MF_OP_SI_IF_BREAK: return (mf_mask_opcode){.operation = MF_MASK_IF_BREAK};
  case MF_OP_SI_LOOP: return (mf_mask_opcode){MF_MASK_LOOP, .branch = MF_OFF_LANES_FALL};
  case MF_OP_SI_END_CF: return (mf_mask_opcode){.operation = MF_MASK_END_CF};
  case MF_OP_SI_INIT_EXEC:
  case MF_OP_SI_INIT_EXEC_FROM_INPUT:
  case MF_OP_SI_INIT_WHOLE_WAVE: return (mf_mask_opcode){.operation = MF_MASK_LAUNCH};
  case MF_OP_S_CBRANCH_EXECZ: return (mf_mask_opcode){.branch = MF_OFF_LANES_JUMP};
  case MF_OP_S_CBRANCH_EXECNZ:
  case MF_OP_SI_WATERFALL_LOOP: return (mf_mask_opcode){.branch = MF_OFF_LANES_FALL};
  default: return (mf_mask_opcode){.operation = mf_is_kill(opcode) ? MF_MASK_KILL : MF_MASK_UNKNOWN};
  }
}
