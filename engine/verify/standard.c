// The opcodes that every target has: copies, inline assembly and debug values.
#include "ir/assembly.h"
#include "verify/verifier.h"

static unsigned bits_of(const mf_verifier *v, unsigned index) {
  const mf_value *value = mf_value_at(v, index);
  unsigned generic = value->subreg ? 0 : mf_generic_bits(v->f, value->reg);
  return generic ? generic : mf_bits_of(v->f, *value);
}

static mf_spelling type_of(const mf_verifier *v, unsigned index) {
  return mf_is_virtual(mf_reg_at(v, index)) ? mf_extras_of(v->f, mf_reg_at(v, index))->type : 0;
}

static void check_typed_copy(const mf_verifier *v) {
  unsigned to = bits_of(v, 0);
  unsigned from = bits_of(v, 1);
  if (type_of(v, 0) && type_of(v, 1)) {
    if (type_of(v, 0) != type_of(v, 1))
      mf_fault(v, "COPY cannot change a value's type");
    return;
  }
  // A physical register also holds a lane mask or a 16-bit value, whatever its size.
  unsigned typed = type_of(v, 0) ? 0 : 1;
  bool is_mask = bits_of(v, typed) == 1 && !(mf_banks_at(v, !typed) & (MF_BANK_VGPR | MF_BANK_AGPR));
  bool is_held = mf_is_physical(mf_reg_at(v, !typed)) &&
                 (is_mask || (bits_of(v, typed) == 16 && bits_of(v, !typed) == 32));
  if (to && from && to != from && !is_held && !mf_value_at(v, 0)->subreg && !mf_value_at(v, 1)->subreg)
    mf_fault(v, "COPY cannot make %u bits of %u", to, from);
}

// Until the function leaves SSA form, si-fix-sgpr-copies may still repair a copy to an SGPR.
static void check_copy(const mf_verifier *v) {
  if (type_of(v, 0) || type_of(v, 1))
    check_typed_copy(v);
  unsigned from = mf_banks_at(v, 1);
  if (!(v->f->properties & MF_SSA) && mf_banks_at(v, 0) == MF_BANK_SGPR &&
      (from == MF_BANK_VGPR || from == MF_BANK_AGPR))
    mf_fault(v, "COPY cannot move %s, which has a value for each lane, to the scalar %s",
             mf_shown(v, *mf_value_at(v, 1)), mf_shown(v, *mf_value_at(v, 0)));
}

static void check_insertion(const mf_verifier *v) {
  unsigned room = mf_subreg_bits((mf_subreg)mf_value_at(v, 3)->imm);
  if (bits_of(v, 2) > room)
    mf_operand_fault(v, 2, "has %u bits, and its place only %u", bits_of(v, 2), room);
}

// The text, its flags, groups that each start with a number, perhaps metadata, and implicit registers.
static void check_inline_asm(const mf_verifier *v) {
  if (mf_value_at(v, 0)->kind != MF_VALUE_SYMBOL || mf_value_at(v, 1)->kind != MF_VALUE_IMM ||
      mf_number_at(v, 1) & ~(int64_t)MF_ASM_ALL_EFFECTS) {
    mf_fault(v, "inline assembly must start with its text and a number from 0 to %d", MF_ASM_ALL_EFFECTS);
    return;
  }
  unsigned index = 2;
  while (mf_value_at(v, index)->kind == MF_VALUE_IMM)
    index += 1 + mf_asm_group_size(mf_number_at(v, index));
  if (index > v->operand_count)
    mf_fault(v, "the last group of this inline assembly lacks operands");
  for (index += mf_value_at(v, index)->kind == MF_VALUE_METADATA; index < v->operand_count; index++)
    if (!(mf_value_at(v, index)->flags & MF_IMPLICIT))
      mf_operand_fault(v, index, "is in no group, so it must be an implicit register");
}

void mf_check_standard_inst(const mf_verifier *v) {
  switch (v->opcode) {
  case MF_OP_COPY: check_copy(v); break;
  case MF_OP_INSERT_SUBREG: check_insertion(v); break;
  case MF_OP_INLINEASM:
  case MF_OP_INLINEASM_BR: check_inline_asm(v); break;
  case MF_OP_REG_SEQUENCE:
    if (mf_value_at(v, 0)->subreg)
      mf_operand_fault(v, 0, "must be a whole register");
    break;
  case MF_OP_DBG_VALUE:
    if (v->operand_count == 4 && !mf_inst_at(v->f, v->inst)->debug_location)
      mf_fault(v, "DBG_VALUE needs a debug-location");
    break;
  default: break;
  }
}
