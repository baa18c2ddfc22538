// Which register file a value is in, and the small edits that carry a value from one to another.
// New instructions go just before `inst`, and take its source position.
#ifndef MF_PASSES_SGPR_COPIES_BANKS_H
#define MF_PASSES_SGPR_COPIES_BANKS_H

#include "ir/mutate.h"

#define MF_MOST_WORDS 32 // in one register

#define MF_BUILD_BEFORE(f, inst, opcode, ...) MF_BUILD(f, mf_before(f, inst), inst, opcode, __VA_ARGS__)

static inline bool mf_is_scalar_class(mf_class class) { return mf_class_banks(class) == MF_BANK_SGPR; }
static inline bool mf_is_vector_class(mf_class class) {
  return mf_class_banks(class) & (MF_BANK_VGPR | MF_BANK_AGPR);
}
// Of the whole register; none for an operand that is no register.
static inline mf_class mf_class_at(const mf_function *f, mf_operand operand) {
  return mf_class_of(f, mf_reg_of(f, operand));
}
static inline bool mf_in_sgprs(const mf_function *f, mf_operand operand) {
  return mf_is_scalar_class(mf_class_at(f, operand));
}
static inline bool mf_in_vector_regs(const mf_function *f, mf_operand operand) {
  return mf_is_vector_class(mf_class_at(f, operand));
}
// The class of the same size in other banks.
static inline mf_class mf_class_in(const mf_function *f, unsigned banks, mf_class class) {
  return mf_class_equivalent(&f->subtarget, class, banks);
}
static inline mf_class mf_lane_mask_class(const mf_function *f) {
  return f->subtarget.wave_size == 32 ? MF_CLASS_SReg_32_XM0_XEXEC : MF_CLASS_SReg_64_XEXEC;
}
static inline mf_value mf_last_use(mf_reg reg) { return mf_with_flags(mf_use(reg), MF_KILLED); }
static inline mf_value mf_index_value(mf_subreg index) {
  return (mf_value){.kind = MF_VALUE_SUBREG, .imm = index};
}

// A read of the operand's whole register.
mf_value mf_whole_of(const mf_function *f, mf_operand operand);
// The operand names another register, and keeps its part and its role.
void mf_repoint(mf_function *f, mf_operand operand, mf_reg reg);
// The operand reads this value, and keeps its role.
void mf_reread(mf_function *f, mf_operand operand, mf_value value);
// False, with nothing changed, if the register's class has nothing in common with this one.
bool mf_narrow(mf_function *f, mf_reg reg, mf_class class);

// Each defines a new register, and gives a read of it.
mf_value mf_copy_to(mf_function *f, mf_inst inst, mf_class class, mf_value value);
mf_value mf_widen_half(mf_function *f, mf_inst inst, mf_value half);
mf_value mf_first_lane(mf_function *f, mf_inst inst, mf_class class, mf_value word);

void mf_join_words(mf_function *f, mf_inst inst, mf_reg result, const mf_value *words, unsigned count);

// The operand reads SGPRs that hold the first lane of its vector register.
void mf_read_from_first_lane(mf_function *f, mf_operand operand);
// The same for a copy, which need not stay.
void mf_copy_first_lane(mf_function *f, mf_inst copy);

#endif
