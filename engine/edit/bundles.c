#include "edit/bundles.h"

#include "analysis/accesses.h"
#include "edit/books.h"

static mf_inst first_member(const mf_function *f, mf_inst leader) {
  return mf_opcode_of(f, leader) == MF_OP_BUNDLE ? mf_inst_at(f, leader)->next_member : leader;
}

static bool contains(const mf_value *whole, const mf_value *part) {
  return whole->reg == part->reg ||
         (mf_is_physical(whole->reg) && mf_is_physical(part->reg) && mf_reg_contains(whole->reg, part->reg));
}

static bool is_written_before(const mf_function *f, mf_inst leader, mf_operand use) {
  mf_inst own = mf_operand_at(f, use)->inst;
  for (mf_inst member = first_member(f, leader); member != own; member = mf_inst_at(f, member)->next_member)
    MF_EACH_OPERAND (def, f, member)
      if (mf_is_write(mf_value_of(f, def)) && contains(mf_value_of(f, def), mf_value_of(f, use)))
        return true;
  return false;
}

static bool concerns_header(const mf_function *f, mf_operand operand) {
  return mf_reg_of(f, operand) && !mf_has_flag(f, operand, MF_INTERNAL) &&
         !mf_is_debug(f, mf_operand_at(f, operand)->inst);
}

// Whether an operand of the header stands for one of a member.
static bool sums_up(const mf_function *f, mf_operand summary, mf_operand operand) {
  const mf_value *whole = mf_value_of(f, summary);
  const mf_value *value = mf_value_of(f, operand);
  return mf_reg_of(f, summary) && !((whole->flags ^ value->flags) & MF_DEF) &&
         (!(whole->flags & MF_UNDEF) || value->flags & (MF_UNDEF | MF_DEF)) && contains(whole, value);
}

// A header may also list the parts of what a member names.
static bool is_borne_out(const mf_function *f, mf_inst header, mf_operand summary) {
  const mf_value *listed = mf_value_of(f, summary);
  MF_EACH_MEMBER (member, f, first_member(f, header))
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (concerns_header(f, operand) && !((listed->flags ^ value->flags) & MF_DEF) &&
          contains(value, listed))
        return true;
    }
  return !mf_reg_of(f, summary);
}

static void list_in_header(mf_function *f, mf_inst header, mf_operand operand) {
  unsigned defs = 0;
  MF_EACH_OPERAND (summary, f, header) {
    if (sums_up(f, summary, operand))
      return;
    defs += mf_has_flag(f, summary, MF_DEF);
  }
  const mf_value *value = mf_value_of(f, operand);
  unsigned index = value->flags & MF_DEF ? defs : mf_inst_at(f, header)->operand_count;
  unsigned flags = value->flags & (value->flags & MF_DEF ? MF_DEF | MF_EARLY_CLOBBER : MF_UNDEF);
  mf_insert_operand(f, header, index, mf_with_flags(mf_use(value->reg), MF_IMPLICIT | flags));
  mf_book_operand(f, mf_operand_of(f, header, index));
}

void mf_renew_bundle(mf_function *f, mf_inst leader) {
  MF_EACH_MEMBER (member, f, first_member(f, leader))
    MF_EACH_OPERAND (operand, f, member)
      if (mf_reg_of(f, operand) && !mf_has_flag(f, operand, MF_DEF))
        mf_set_flags(f, operand, MF_INTERNAL, is_written_before(f, leader, operand));
  if (mf_opcode_of(f, leader) != MF_OP_BUNDLE)
    return;
  for (unsigned index = mf_inst_at(f, leader)->operand_count; index--;)
    if (!is_borne_out(f, leader, mf_operand_of(f, leader, index)))
      mf_remove_operand(f, leader, index);
  MF_EACH_MEMBER (member, f, first_member(f, leader))
    MF_EACH_OPERAND (operand, f, member)
      if (concerns_header(f, operand))
        list_in_header(f, leader, operand);
}
