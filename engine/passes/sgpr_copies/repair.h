// The state of one function's repair, and the steps that share it. The run's arena owns all of it.
#ifndef MF_PASSES_SGPR_COPIES_REPAIR_H
#define MF_PASSES_SGPR_COPIES_REPAIR_H

#include "passes/sgpr_copies/banks.h"
#include "solver/extern.h"

// A loop whose instructions are in place, and whose blocks are still to be made.
typedef struct {
  mf_inst entry_end, header_end, body_end;
} mf_waterfall;

typedef struct {
  mf_run *run;
  mf_function *f;
  mf_arena *arena;
  // The routines of these names in the spec.
  struct {
    mf_datum fold_constant, expose_copy, must_follow, carry_source, prepare, expand, may_read_one_lane,
        copy_input, constant;
  } spec;

  mf_ids queue, buffer_queue;
  MF_VECTOR(bool) is_queued;   // by instruction
  mf_ids readers, scc_readers; // of the instruction that is moving
  MF_VECTOR(mf_waterfall) waterfalls;
} mf_repair;

// move.c

void mf_queue_move(mf_repair *r, mf_inst inst);
// Moves the queued instructions to the vector unit, and all that must follow them.
void mf_move_queued(mf_repair *r);

// legalize.c

// Gives the instruction operands that it can take. Fails if it needs SGPRs that it cannot have.
void mf_legalize(mf_repair *r, mf_inst inst);
// With true16, the operand gets the size that its instruction asks for.
void mf_fit_halves(mf_function *f, mf_operand operand);
// V_WRITELANE_B32 reads two scalars, which is one more than some constant buses carry.
void mf_legalize_lane_write(mf_repair *r, mf_inst inst);

// bus.c

// For a VALU instruction: SGPRs and literals that it cannot take there go through VGPRs.
void mf_legalize_sources(mf_function *f, mf_inst inst);
bool mf_readers_take_sgpr(const mf_function *f, mf_inst copy);
// Turns a copy from SGPRs to vector registers into a scalar one, if its readers can take that.
bool mf_keep_in_sgprs(mf_function *f, mf_inst copy);

// addresses.c

void mf_legalize_flat_address(mf_repair *r, mf_inst inst);
void mf_legalize_descriptors(mf_repair *r, mf_inst inst);

// waterfall.c

// Runs the instruction once for each distinct value of these operands, with the lanes that have that value.
// A call takes its whole sequence into the loop.
void mf_add_waterfall(mf_repair *r, mf_inst inst, const mf_operand *operands, unsigned count);
// Makes the blocks of all the loops at once, so that many in one block cost one walk.
void mf_close_waterfalls(mf_repair *r);

// By the classes of the whole registers. vreg_1 is a lane mask that a later pass lowers, and of no bank.
static inline bool mf_is_per_lane(const mf_function *f, mf_operand operand) {
  return mf_in_vector_regs(f, operand) && mf_class_at(f, operand) != MF_CLASS_VReg_1;
}
static inline bool mf_is_copy_to_vector(const mf_function *f, mf_inst inst) {
  return mf_opcode_of(f, inst) == MF_OP_COPY && mf_in_sgprs(f, mf_operand_of(f, inst, 1)) &&
         mf_is_per_lane(f, mf_operand_of(f, inst, 0));
}
static inline bool mf_is_copy_to_scalar(const mf_function *f, mf_inst inst) {
  return mf_opcode_of(f, inst) == MF_OP_COPY && mf_in_sgprs(f, mf_operand_of(f, inst, 0)) &&
         mf_is_per_lane(f, mf_operand_of(f, inst, 1));
}

// It passes a value on, in whatever class that has.
static inline bool mf_only_copies(mf_opcode opcode) {
  return opcode == MF_OP_COPY || opcode == MF_OP_PHI || opcode == MF_OP_REG_SEQUENCE ||
         opcode == MF_OP_INSERT_SUBREG || opcode == MF_OP_EXTRACT_SUBREG || opcode == MF_OP_SUBREG_TO_REG;
}

// Its definition of $scc, or none.
static inline mf_operand mf_scc_write_of(const mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_reg_of(f, operand) == MF_REG_SCC && mf_has_flag(f, operand, MF_DEF))
      return operand;
  return 0;
}

#endif
