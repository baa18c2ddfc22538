#include "edit/by_name.h"

#include "edit/plan.h"

bool mf_has_modifiers(const mf_function *f, mf_inst inst) {
  const mf_opcode_info *info = mf_opcode_info_of(mf_opcode_of(f, inst));
  for (unsigned index = info->def_count; index < info->operand_count; index++)
    if (mf_is_modifier(mf_operand_descs[info->first_operand + index].name) && mf_immediate_at(f, inst, index))
      return true;
  return false;
}

// No opcode has more explicit operands, and no template more that it can name.
enum { MAX_OFFERS = 64 };

// The explicit operands on offer, from the template and then from the model.
typedef struct {
  mf_change *change;
  mf_opcode opcode;
  mf_arena *arena;
  mf_values *values;
  mf_value *offers;
  unsigned count;
  uint64_t taken;
  uint8_t by_name[MF_NAMED_COUNT]; // one more than the index of the offer
} arrangement;

static void refuse(const arrangement *a, const char *problem, mf_named name) {
  const char *word = name ? mf_target_string(MF_NAMES_NAMED, name) : "an operand without a name";
  mf_refuse_inst(a->change, a->opcode, mf_format(a->arena, "%s %s", problem, word));
}

static void offer(arrangement *a, mf_value value) {
  if (a->count == MAX_OFFERS) {
    refuse(a, "has no place for", value.tied);
  } else if (!value.tied || !a->by_name[value.tied]) {
    a->offers[a->count++] = value;
    a->by_name[value.tied] = (uint8_t)a->count;
  }
}

static mf_value copy_of(const mf_function *f, mf_operand operand, mf_named name) {
  mf_value value = mf_with_name(*mf_value_of(f, operand), name);
  if (value.kind == MF_VALUE_REG)
    value.seen_at = operand;
  return value;
}

static bool is_dropped(const mf_value *value) { return value->kind == MF_VALUE_OTHER && !value->spelling; }

// Operands without names keep their order.
static unsigned offer_for(const arrangement *a, mf_named name) {
  if (name)
    return a->by_name[name];
  for (unsigned index = 0; index < a->count; index++)
    if (!a->offers[index].tied && !(a->taken >> index & 1))
      return index + 1;
  return 0;
}

static void place_explicit(arrangement *a, unsigned index) {
  mf_named name = mf_opcode_operand(a->opcode, index).name;
  unsigned found = offer_for(a, name);
  mf_value value = mf_imm(0);
  if (found && !is_dropped(&a->offers[found - 1])) {
    value = mf_with_name(a->offers[found - 1], 0);
    bool is_result = index < mf_opcode_def_count(a->opcode);
    value.flags &= (uint16_t) ~(MF_EARLY_CLOBBER | (is_result ? MF_KILLED : MF_DEF | MF_DEAD));
    a->taken |= UINT64_C(1) << (found - 1);
  } else if (!mf_is_modifier(name)) {
    refuse(a, "is given nothing for", name);
  }
  MF_PUSH(a->arena, *a->values, value);
}

static bool implies(const mf_function *f, mf_opcode opcode, const mf_value *value) {
  mf_target_list regs =
      value->flags & MF_DEF ? mf_opcode_implicit_defs(opcode) : mf_opcode_implicit_uses(opcode);
  for (uint32_t index = 0; value->kind == MF_VALUE_REG && index < regs.count; index++)
    if (mf_implied_reg(f, regs.items[index]) == mf_implied_reg(f, value->reg))
      return true;
  return false;
}

// A field that is 0 is as good as none, and a register may be implied, as $vcc is by a 32-bit encoding.
static void place_leftover(arrangement *a, mf_value value) {
  mf_named name = value.tied;
  bool is_source = name == MF_NAMED_src0 || name == MF_NAMED_src1 || name == MF_NAMED_src2;
  if (is_dropped(&value) || (value.kind == MF_VALUE_IMM && !value.imm && !is_source))
    return;
  if (!implies(a->change->f, a->opcode, &value)) {
    refuse(a, "has no place for", name);
    return;
  }
  value.flags &= (uint16_t) ~(MF_RENAMABLE | MF_EARLY_CLOBBER);
  MF_PUSH(a->arena, *a->values, mf_with_flags(mf_with_name(value, 0), MF_IMPLICIT));
}

// Those that its opcode implies come first. They lend their flags where the new opcode implies them too.
static void carry_implicit(arrangement *a, mf_inst model, uint32_t first) {
  const mf_function *f = a->change->f;
  const mf_opcode_info *old = mf_opcode_info_of(mf_opcode_of(f, model));
  const mf_opcode_info *new = mf_opcode_info_of(a->opcode);
  unsigned position = new->operand_count + new->implicit_defs + new->implicit_uses;
  unsigned end_of_implied = old->operand_count + old->implicit_defs + old->implicit_uses;
  for (unsigned index = old->operand_count; index < mf_inst_at(f, model)->operand_count; index++) {
    mf_operand operand = mf_operand_of(f, model, index);
    mf_value value = copy_of(f, operand, 0);
    bool is_implied = index < end_of_implied && implies(f, mf_opcode_of(f, model), &value);
    if (is_implied && !implies(f, a->opcode, &value))
      continue;
    position += !is_implied;
    // As the old value of an image load that may fail is tied to its result.
    unsigned tied = mf_value_of(f, operand)->tied;
    if (tied && tied <= new->def_count) {
      value.tied = (uint8_t)tied;
      a->values->items[first + tied - 1].tied = (uint8_t)position;
    }
    MF_PUSH(a->arena, *a->values, value);
  }
}

void mf_arrange_by_name(mf_change *change, mf_opcode opcode, mf_inst model, mf_arena *arena,
                        mf_values *values) {
  const mf_function *f = change->f;
  mf_value offers[MAX_OFFERS];
  arrangement a = {.change = change, .opcode = opcode, .arena = arena, .values = values, .offers = offers};
  uint32_t given = values->count;
  unsigned results = 0;
  for (uint32_t index = 0; index < given; index++) {
    mf_value value = values->items[index];
    if (!(value.flags & MF_IMPLICIT))
      offer(&a, value.tied ? value : mf_with_name(value, mf_opcode_operand(opcode, results++).name));
  }
  mf_opcode old = mf_opcode_of(f, model);
  unsigned old_count = model ? mf_opcode_operand_count(old) : 0;
  for (unsigned index = 0; index < old_count && mf_operand_of(f, model, index); index++)
    if (index >= results || index >= mf_opcode_def_count(old))
      offer(&a, copy_of(f, mf_operand_of(f, model, index), mf_opcode_operand(old, index).name));

  for (unsigned index = 0; index < mf_opcode_operand_count(opcode); index++)
    place_explicit(&a, index);
  for (unsigned index = 0; index < a.count; index++)
    if (!(a.taken >> index & 1))
      place_leftover(&a, a.offers[index]);
  if (model)
    carry_implicit(&a, model, given);
  for (uint32_t index = 0; index < given; index++) {
    mf_value value = values->items[index];
    if (value.flags & MF_IMPLICIT)
      MF_PUSH(arena, *values, value);
  }
  values->count -= given;
  if (values->count)
    memmove(values->items, values->items + given, values->count * sizeof *values->items);
}
