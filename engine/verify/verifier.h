// What the checks of the verifier share. Its arena is freed when the function has been checked.
#ifndef MF_VERIFY_VERIFIER_H
#define MF_VERIFY_VERIFIER_H

#include "verify/verify.h"

typedef struct {
  mf_function *f;
  const mf_subtarget *subtarget;
  mf_arena *arena;
  mf_reporter *reporter;
  mf_severity mildest;       // of the faults of single instructions that are reported
  mf_inst_faults *collected; // if set, the faults of the instruction at hand go here, and are not reported
  mf_form_cache *forms;      // says which have no faults
  bool have_all_classes;     // no virtual register lacks one
  // The instruction at hand.
  mf_inst inst;
  mf_opcode opcode;
  mf_operand first_operand;
  unsigned operand_count, explicit_count;
} mf_verifier;

// faults.c

// At the instruction at hand. The second starts the message with the operand.
void mf_fault(const mf_verifier *v, const char *format, ...) MF_PRINTF(2, 3);
void mf_operand_fault(const mf_verifier *v, unsigned index, const char *format, ...) MF_PRINTF(3, 4);
// A fault that llc's verifier overlooks, of the operand at `index` or, with MF_NO_INDEX, of the instruction.
// A note is never reported, and only keeps an edit from adding such a fault.
void mf_encoding_fault(const mf_verifier *v, mf_severity severity, unsigned index, const char *format, ...)
    MF_PRINTF(4, 5);
void mf_fault_at(const mf_verifier *v, mf_severity severity, mf_inst inst, const char *format, ...)
    MF_PRINTF(4, 5);
void mf_block_fault(const mf_verifier *v, mf_block block, const char *format, ...) MF_PRINTF(3, 4);
// As MIR spells it, without flags.
const char *mf_shown(const mf_verifier *v, mf_value value);

static inline const char *mf_shown_reg(const mf_verifier *v, mf_reg reg) { return mf_shown(v, mf_use(reg)); }
static inline const char *mf_shown_block(const mf_verifier *v, mf_block block) {
  return mf_shown(v, mf_block_value(block));
}
static inline const char *mf_shown_class(mf_class class) { return mf_target_string(MF_NAMES_CLASS, class); }
static inline const char *mf_shown_opcode(mf_opcode opcode) {
  return mf_target_string(MF_NAMES_OPCODE, opcode);
}

// The instruction at hand

static inline bool mf_has_trait(const mf_verifier *v, mf_trait trait) {
  return mf_opcode_is(v->opcode, trait);
}
static inline bool mf_processor_has(const mf_verifier *v, uint32_t feature) {
  return mf_has_feature(v->subtarget, feature);
}

// Past the last operand, $noreg.
static inline const mf_value *mf_value_at(const mf_verifier *v, unsigned index) {
  return mf_value_of(v->f, index < v->operand_count ? v->first_operand + index : 0);
}

// None for an operand that is missing or no register.
static inline mf_reg mf_reg_at(const mf_verifier *v, unsigned index) {
  return mf_value_at(v, index)->kind == MF_VALUE_REG ? mf_value_at(v, index)->reg : 0;
}

// MF_NO_INDEX if the opcode has no such operand.
#define MF_NO_INDEX ((unsigned)-1)
static inline unsigned mf_index_named(const mf_verifier *v, mf_named name) {
  return (unsigned)mf_opcode_named(v->opcode, name);
}

// 0 for an operand that is missing or no number.
static inline int64_t mf_number_at(const mf_verifier *v, unsigned index) {
  return mf_immediate_at(v->f, v->inst, index);
}

static inline int64_t mf_number_named(const mf_verifier *v, mf_named name) {
  return mf_number_at(v, mf_index_named(v, name));
}

// The mf_bank bits of a register operand, or none.
static inline unsigned mf_banks_at(const mf_verifier *v, unsigned index) {
  return mf_reg_at(v, index) ? mf_class_banks(mf_class_of(v->f, mf_reg_at(v, index))) : 0;
}

// Checks of the instruction at hand. All but the first may rely on its shape. All but the last may look only
// at its form, as ir/forms.h defines it, since a form without faults is not checked again.

bool mf_check_inst_shape(const mf_verifier *v);
void mf_check_operands(const mf_verifier *v);
void mf_check_standard_inst(const mf_verifier *v);
void mf_check_generic_inst(const mf_verifier *v);
void mf_check_sources(const mf_verifier *v);
void mf_check_fields(const mf_verifier *v);
void mf_check_encoding(const mf_verifier *v);
void mf_check_memory_inst(const mf_verifier *v);
void mf_check_memory_operands(const mf_verifier *v);

// The size of a GlobalISel register's type, or 0.
unsigned mf_generic_bits(const mf_function *f, mf_reg reg);

// Checks of the whole function, which may rely on the shape of every instruction.

void mf_check_control_flow(const mf_verifier *v);
void mf_check_phis(const mf_verifier *v);
void mf_check_call_frames(const mf_verifier *v);
void mf_check_physical_liveness(const mf_verifier *v);
void mf_check_virtual_liveness(const mf_verifier *v);

#endif
