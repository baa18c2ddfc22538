// The sources of vector instructions. SGPRs and literals reach them over the constant bus, which carries one
// or two for each instruction, and some sources can only be VGPRs.
#include "ir/bus.h"
#include "passes/sgpr_copies/repair.h"
#include "target/operands.h"

#define MOST_SOURCES 3

static const mf_named source_names[MOST_SOURCES] = {MF_NAMED_src0, MF_NAMED_src1, MF_NAMED_src2};

static unsigned type_at(const mf_function *f, mf_operand operand) {
  return mf_opcode_operand(mf_opcode_of(f, mf_operand_at(f, operand)->inst), mf_index_of(f, operand)).type;
}

static bool is_scalar_read(const mf_function *f, mf_operand operand) {
  return mf_is_scalar_source(f, mf_value_of(f, operand));
}

static bool class_takes(const mf_function *f, mf_class needed, const mf_value *value) {
  if (value->kind != MF_VALUE_REG)
    return false;
  if (!mf_is_virtual(value->reg))
    return mf_class_contains(needed, value->reg);
  return mf_class_common(needed, mf_class_part(mf_class_of(f, value->reg), value->subreg));
}

// From gfx12 on, packed 32-bit arithmetic reads only the low half of an SGPR pair.
static bool selects_high_half(const mf_function *f, mf_operand source) {
  enum { SELECTS_HIGH = 4 | 8 };
  return f->subtarget.generation >= 12 && mf_inst_is(f, mf_operand_at(f, source)->inst, MF_IS_IsPackedFP32) &&
         mf_value_of(f, source - 1)->imm & SELECTS_HIGH;
}

// A copy is a register of its own, and takes a place even if its source has one.
static bool bus_has_room(const mf_function *f, mf_operand use) {
  mf_bus bus = mf_bus_of(f, mf_operand_at(f, use)->inst, use);
  return mf_bus_add(&bus, mf_value_of(f, use)) && bus.count <= bus.limit;
}

static bool takes_sgpr(const mf_function *f, mf_operand use, const mf_value *sgpr) {
  mf_inst inst = mf_operand_at(f, use)->inst;
  mf_opcode opcode = mf_opcode_of(f, inst);
  // A plain copy has its banks already. A marker such as WQM, which reads $exec, may yet take either.
  bool is_plain_copy = mf_takes_any_bank(f, inst) && !mf_opcode_implicit_uses(opcode).count;
  if (is_plain_copy || mf_index_of(f, use) >= mf_opcode_operand_count(opcode))
    return false;
  mf_class needed = mf_needed_class(f, use);
  if (needed ? !class_takes(f, needed, sgpr) : type_at(f, use) != MF_OPERAND_TYPE_UNKNOWN)
    return false;
  if (opcode == MF_OP_V_ACCVGPR_WRITE_B32_e64 && !mf_has_feature(&f->subtarget, MF_FEATURE_gfx90a_insts))
    return false;
  return !mf_opcode_is(opcode, MF_IS_VALU) || (bus_has_room(f, use) && !selects_high_half(f, use));
}

bool mf_readers_take_sgpr(const mf_function *f, mf_inst copy) {
  mf_reg result = mf_result_of(f, copy);
  const mf_value *source = mf_value_of(f, mf_operand_of(f, copy, 1));
  if (!mf_only_def(f, result) || !mf_is_virtual(source->reg))
    return false;
  MF_EACH_USE (use, f, result) {
    mf_inst reader = mf_operand_at(f, use)->inst;
    if (mf_inst_at(f, reader)->block != mf_inst_at(f, copy)->block || !takes_sgpr(f, use, source))
      return false;
  }
  return true;
}

bool mf_keep_in_sgprs(mf_function *f, mf_inst copy) {
  if (!mf_readers_take_sgpr(f, copy))
    return false;
  mf_reg result = mf_result_of(f, copy);
  mf_set_class(f, result, mf_class_in(f, MF_BANK_SGPR, mf_class_of(f, result)));
  return true;
}

static bool is_read_again(const mf_function *f, mf_operand source) {
  MF_EACH_OPERAND (other, f, mf_operand_at(f, source)->inst)
    if (other != source && mf_reg_of(f, other) == mf_reg_of(f, source))
      return true;
  return false;
}

static void move_to_vgprs(mf_function *f, mf_operand source) {
  mf_inst inst = mf_operand_at(f, source)->inst;
  mf_value value = mf_read_of(f, source);
  mf_class class = mf_class_in(f, MF_BANK_VGPR, mf_needed_class(f, source));
  if (value.kind == MF_VALUE_REG) {
    value.flags |= is_read_again(f, source) ? 0 : mf_value_of(f, source)->flags & MF_KILLED;
    mf_reread(f, source, mf_copy_to(f, inst, class, value));
    return;
  }
  bool is_pair = mf_class_bits(class) == 64;
  mf_reg moved = mf_new_vreg(f, is_pair ? class : MF_CLASS_VGPR_32);
  MF_BUILD_BEFORE(f, inst, is_pair ? MF_OP_V_MOV_B64_PSEUDO : MF_OP_V_MOV_B32_e32, mf_def(moved), value);
  mf_reread(f, source, mf_use(moved));
  mf_fit_halves(f, source);
}

// In the short encoding only the first source can be scalar, so a scalar second one tries to change places.
static void legalize_short_form(mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  mf_operand first = mf_named_operand(f, inst, MF_NAMED_src0);
  mf_operand second = mf_named_operand(f, inst, MF_NAMED_src1);
  mf_class needed = mf_needed_class(f, second);
  bool reads_carry = mf_implicit_bus_read(f, inst);
  if (reads_carry && mf_constant_bus_limit(&f->subtarget, opcode) == 1 &&
      (is_scalar_read(f, first) || mf_is_literal(f, first)))
    move_to_vgprs(f, first);
  if (mf_class_banks(needed) != MF_BANK_VGPR || class_takes(f, needed, mf_value_of(f, second)))
    return;
  mf_opcode commuted =
      mf_opcode_is(opcode, MF_IS_isCommutable) ? mf_commuted_opcode(&f->subtarget, opcode) : 0;
  if (reads_carry || !commuted || !class_takes(f, needed, mf_value_of(f, first))) {
    move_to_vgprs(f, second);
    return;
  }
  mf_value was_first = *mf_value_of(f, first);
  mf_set_opcode(f, inst, commuted);
  mf_set_value(f, first, *mf_value_of(f, second));
  mf_set_value(f, second, was_first);
}

// The scalar that has the first claim on the bus: one that cannot be in a VGPR, or else one that is read
// twice.
static mf_operand first_claim(const mf_function *f, mf_inst inst, const mf_operand *sources) {
  mf_operand claim = mf_implicit_bus_read(f, inst);
  for (unsigned index = 0; index < MOST_SOURCES && !claim; index++)
    if (mf_reg_of(f, sources[index]) && mf_is_scalar_class(mf_needed_class(f, sources[index])))
      claim = sources[index];
  for (unsigned index = 0; index < MOST_SOURCES && !claim; index++)
    if (is_scalar_read(f, sources[index]) &&
        mf_values_equal(mf_value_of(f, sources[index]), mf_value_of(f, sources[(index + 1) % MOST_SOURCES])))
      claim = sources[index];
  return claim;
}

static void legalize_long_form(mf_function *f, mf_inst inst) {
  mf_operand sources[MOST_SOURCES];
  for (unsigned index = 0; index < MOST_SOURCES; index++)
    sources[index] = mf_named_operand(f, inst, source_names[index]);
  bool must_move[MOST_SOURCES] = {false};
  bool takes_literal = mf_has_feature(&f->subtarget, MF_FEATURE_vop3_literal);
  mf_bus bus = mf_empty_bus(f, inst);
  mf_operand claim = first_claim(f, inst, sources);
  if (claim)
    mf_bus_add(&bus, mf_value_of(f, claim));
  for (unsigned index = 0; index < MOST_SOURCES && sources[index]; index++) {
    if (mf_is_literal(f, sources[index])) {
      // It uses up its place on the bus even if it moves. That is needless, but gives the code that llc does.
      must_move[index] = bus.count >= bus.limit || !takes_literal;
      bus.limit -= bus.limit > 0;
      takes_literal = false;
    } else if (is_scalar_read(f, sources[index])) {
      must_move[index] = !mf_bus_add(&bus, mf_value_of(f, sources[index]));
    }
  }
  for (unsigned index = 0; index < MOST_SOURCES; index++)
    if (must_move[index] && !mf_is_scalar_class(mf_needed_class(f, sources[index])))
      move_to_vgprs(f, sources[index]);
}

void mf_legalize_sources(mf_function *f, mf_inst inst) {
  if (mf_inst_is(f, inst, MF_IS_VOP2) || mf_inst_is(f, inst, MF_IS_VOPC))
    legalize_short_form(f, inst);
  else if (mf_inst_is(f, inst, MF_IS_VOP3))
    legalize_long_form(f, inst);
  // An accumulator is tied to the result.
  mf_operand third = mf_named_operand(f, inst, MF_NAMED_src2);
  if (mf_class_banks(mf_needed_class(f, third)) == MF_BANK_VGPR && !mf_in_vector_regs(f, third))
    move_to_vgprs(f, third);
}
