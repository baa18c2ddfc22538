#include "target/commute.h"
#include "target/operands.h"

enum { SOURCES = 3 };

static const uint8_t orders[][SOURCES] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {2, 0, 1}, {1, 2, 0}, {2, 1, 0}};

mf_named mf_name_in_order(unsigned order, mf_named name) {
  static const mf_named roles[][SOURCES] = {
      {MF_NAMED_src0, MF_NAMED_src1, MF_NAMED_src2},
      {MF_NAMED_src0_modifiers, MF_NAMED_src1_modifiers, MF_NAMED_src2_modifiers},
      {MF_NAMED_src0_sel, MF_NAMED_src1_sel}};
  for (size_t role = 0; order && name && role < MF_COUNT(roles); role++)
    for (unsigned source = 0; source < SOURCES; source++)
      if (name == roles[role][source])
        return roles[role][orders[order][source]];
  return name;
}

unsigned mf_index_in_order(mf_opcode opcode, unsigned order, unsigned index) {
  if (!order)
    return index;
  // The sources of a generic opcode follow its results, under no fixed names.
  if (mf_opcode_is(opcode, MF_IS_isPreISelOpcode)) {
    unsigned first = mf_opcode_def_count(opcode);
    return index - first < SOURCES ? first + orders[order][index - first] : index;
  }
  mf_named name = mf_opcode_operand(opcode, index).name;
  mf_named other = mf_name_in_order(order, name);
  return other == name ? index : (unsigned)mf_opcode_named(opcode, other);
}

uint64_t mf_bits_that_fix_order(mf_opcode opcode, unsigned index) {
  switch (mf_opcode_operand(opcode, index).name) {
  // Unless the opcode is packed, this bit of the first source's modifiers is about the result.
  case MF_NAMED_src0_modifiers:
  case MF_NAMED_src1_modifiers:
  case MF_NAMED_src2_modifiers: return mf_opcode_is(opcode, MF_IS_VOP3P) ? 0 : MF_MODIFIER_OP_SEL_HI;
  // These have a bit for each source, which cannot go with it. llc leaves them 0, and uses the modifiers.
  case MF_NAMED_op_sel:
  case MF_NAMED_op_sel_hi:
  case MF_NAMED_neg_lo:
  case MF_NAMED_neg_hi: return UINT64_MAX;
  default: return 0;
  }
}
