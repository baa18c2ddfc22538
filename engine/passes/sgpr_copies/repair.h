// The state of one function's repair, and the steps that share it. The run's arena owns all of it.
//
// Control goes one way: the spec runs a step, the step decides what must happen where, and it calls the
// spec's rules and actions to write the code. Those never call C.
#ifndef MF_PASSES_SGPR_COPIES_REPAIR_H
#define MF_PASSES_SGPR_COPIES_REPAIR_H

#include "passes/sgpr_copies/banks.h"
#include "solver/extern.h"

// The parameters of repair_copies in specs/fix-sgpr-copies.spec.
#define MF_REPAIR_PARAMETERS(X)                                                                              \
  X(fold_constant, "rules(inst)")                                                                            \
  X(expose_copy, "rules(operand)")                                                                           \
  X(constant, "def(reg): int")                                                                               \
  X(carry_source, "def(inst): inst")                                                                         \
  X(prepare, "rules(inst)")                                                                                  \
  X(expand, "rules(inst)")                                                                                   \
  X(may_read_one_lane, "def(inst): bool")                                                                    \
  X(copy_input, "action(operand, class)")                                                                    \
  X(open_loop, "action(operand, inst, inst)")                                                                \
  X(compare_lanes, "action(operand, inst, value, value, int)")                                               \
  X(pick_lanes, "action(operand, inst, inst)")                                                               \
  X(close_loop, "action(operand, block)")

// A loop whose instructions are in place, and whose blocks are still to be made.
typedef struct {
  mf_inst entry_end, header_end, body_end;
} mf_waterfall;

typedef struct {
  mf_run *run;
  mf_function *f;
  mf_arena *arena;
  MF_ARGUMENTS(MF_REPAIR_PARAMETERS) spec;

  mf_ids queue, buffer_queue, call_queue;
  MF_VECTOR(bool) is_queued;   // by instruction
  mf_ids readers, scc_readers; // of the instruction that is moving
  mf_ids legalized;            // to be checked at the end
  bool has_foreign_code; // the input has an opcode that this processor lacks, so the output may have too
  MF_VECTOR(mf_waterfall) waterfalls;
} mf_repair;

// repair.c

// Finds each copy from vector to scalar registers, repairs it, and fails unless what it made is legal.
void mf_repair_copies(mf_repair *r);

// move.c

void mf_queue_move(mf_repair *r, mf_inst inst);
// Moves the queued instructions to the vector unit, and all that must follow them. Calls stay queued.
void mf_move_queued(mf_repair *r);
void mf_legalize_queued_calls(mf_repair *r);

// legalize.c

// Gives the instruction operands that it can take. Fails if it needs SGPRs that it cannot have.
void mf_legalize(mf_repair *r, mf_inst inst);
// Lets `choose_bank` move PHIs to AGPRs, if any may, and copies the inputs of each vector PHI to its bank.
void mf_legalize_phis(mf_repair *r, bool may_accumulate, mf_datum choose_bank);
// With true16, the operand gets the size that its instruction asks for.
void mf_fit_halves(mf_function *f, mf_operand operand);
// V_WRITELANE_B32 reads two scalars, which is one more than some constant buses carry.
void mf_legalize_lane_write(mf_repair *r, mf_inst inst);

// sources.c

// For a VALU instruction: SGPRs and literals that it cannot take there go through VGPRs.
void mf_legalize_sources(mf_function *f, mf_inst inst);
bool mf_readers_take_sgpr(const mf_function *f, mf_inst copy);
// Turns a copy from SGPRs to vector registers into a scalar one, if its readers can take that.
bool mf_keep_in_sgprs(mf_function *f, mf_inst copy);

// addresses.c

void mf_legalize_flat_address(mf_repair *r, mf_inst inst);
void mf_legalize_descriptors(mf_repair *r, mf_inst inst);

// calls.c

// The call, of those that return, to which this copy into a physical SGPR passes an argument; or none.
mf_inst mf_call_fed_by(mf_repair *r, mf_inst copy);
// Loops over its callee and its arguments in SGPRs, where they come from vector registers.
void mf_legalize_call(mf_repair *r, mf_inst call);

// waterfall.c

// Runs the instructions from `first` to `last` once for each distinct value of these operands of theirs, with
// the lanes that have that value.
void mf_add_waterfall(mf_repair *r, mf_inst first, mf_inst last, const mf_operand *operands, unsigned count);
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

// Its result may be of any class, because it only passes values on: a copy, a PHI, a REG_SEQUENCE, WQM.
static inline bool mf_takes_any_bank(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  return mf_opcode_def_count(opcode) && !mf_opcode_operand_class(&f->subtarget, opcode, 0);
}

// A tail call does not come back, so no loop can hold it.
static inline bool mf_is_returning_call(const mf_function *f, mf_inst inst) {
  return mf_opcode_is(mf_opcode_of(f, inst), MF_IS_isCall) && !mf_is_terminator(f, inst);
}

// Its definition of $scc, or none.
static inline mf_operand mf_scc_write_of(const mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_reg_of(f, operand) == MF_REG_SCC && mf_has_flag(f, operand, MF_DEF))
      return operand;
  return 0;
}

#endif
