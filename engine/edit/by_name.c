#include "edit/by_name.h"

#include "edit/pending.h"

bool mf_has_modifiers(const mf_function *f, mf_inst inst) {
  const mf_opcode_info *info = mf_opcode_info_of(mf_opcode_of(f, inst));
  for (unsigned index = info->def_count; index < info->operand_count; index++)
    if (mf_is_modifier(mf_operand_descs[info->first_operand + index].name) && mf_immediate_at(f, inst, index))
      return true;
  return false;
}

// No opcode has more explicit operands, and no template more that it can name.
enum { MAX_OFFERS = 64 };

// An explicit operand that the template or the model has to give.
typedef struct {
  const mf_value *value;
  mf_operand source; // if it is the model's
  mf_named name;
} offer;

typedef struct {
  mf_change *change;
  mf_opcode opcode;
  mf_arena *arena;
  mf_values *values; // has room for all that is added, so offers can point into it
  offer *offers;
  unsigned count;
  uint64_t taken;
  uint64_t names[(MF_NAMED_COUNT + 63) / 64]; // those on offer
  uint8_t *by_name;                           // for each of those, the index of its offer
} arrangement;

static void refuse(const arrangement *a, const char *problem, mf_named name) {
  const char *word = name ? mf_target_string(MF_NAMES_NAMED, name) : "an operand without a name";
  mf_refuse_inst(a->change, a->opcode, mf_format(a->arena, "%s %s", problem, word));
}

// The first offer of a name stands.
static inline void add_offer(arrangement *a, offer added) {
  if (a->count == MAX_OFFERS) {
    refuse(a, "has no place for", added.name);
  } else if (!added.name || !mf_bit(a->names, added.name)) {
    mf_bit_set(a->names, added.name);
    a->by_name[added.name] = (uint8_t)a->count;
    a->offers[a->count++] = added;
  }
}

// Appends the value, without its name or tie.
static inline mf_value *append(const arrangement *a, const mf_value *value, mf_operand source) {
  mf_value *added = &a->values->items[a->values->count++];
  *added = *value;
  added->tied = 0;
  if (source && value->kind == MF_VALUE_REG)
    added->seen_at = source;
  return added;
}

static bool is_dropped(const mf_value *value) { return value->kind == MF_VALUE_OTHER && !value->spelling; }

// NULL if there is none. Operands without names keep their order.
static const offer *offer_for(const arrangement *a, mf_named name) {
  if (name)
    return mf_bit(a->names, name) ? &a->offers[a->by_name[name]] : NULL;
  for (unsigned index = 0; index < a->count; index++)
    if (!a->offers[index].name && !(a->taken >> index & 1))
      return &a->offers[index];
  return NULL;
}

static void place_explicit(arrangement *a, mf_named name, bool is_result) {
  const offer *found = offer_for(a, name);
  if (found && !is_dropped(found->value)) {
    unsigned unfit = MF_EARLY_CLOBBER | (is_result ? MF_KILLED : MF_DEF | MF_DEAD);
    append(a, found->value, found->source)->flags = (uint16_t)(found->value->flags & ~unfit);
    a->taken |= UINT64_C(1) << (found - a->offers);
    return;
  }
  if (!mf_is_modifier(name))
    refuse(a, "is given nothing for", name);
  append(a, &(mf_value){.kind = MF_VALUE_IMM}, 0);
}

static inline bool implies(const mf_function *f, mf_opcode opcode, const mf_value *value) {
  mf_target_list regs =
      value->flags & MF_DEF ? mf_opcode_implicit_defs(opcode) : mf_opcode_implicit_uses(opcode);
  for (uint32_t index = 0; value->kind == MF_VALUE_REG && index < regs.count; index++)
    if (mf_implied_reg(f, regs.items[index]) == mf_implied_reg(f, value->reg))
      return true;
  return false;
}

// A field that is 0 is as good as none, and a register may be implied, as $vcc is by a 32-bit encoding.
static void place_leftover(const arrangement *a, const offer *left) {
  const mf_value *value = left->value;
  bool is_source = left->name == MF_NAMED_src0 || left->name == MF_NAMED_src1 || left->name == MF_NAMED_src2;
  if (is_dropped(value) || (value->kind == MF_VALUE_IMM && !value->imm && !is_source))
    return;
  if (implies(a->change->f, a->opcode, value))
    append(a, value, left->source)->flags =
        (uint16_t)((value->flags & ~(MF_RENAMABLE | MF_EARLY_CLOBBER)) | MF_IMPLICIT);
  else
    refuse(a, "has no place for", left->name);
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
    const mf_value *value = mf_value_of(f, operand);
    bool is_implied = index < end_of_implied && implies(f, mf_opcode_of(f, model), value);
    if (is_implied && !implies(f, a->opcode, value))
      continue;
    position += !is_implied;
    mf_value *added = append(a, value, operand);
    // As the old value of an image load that may fail is tied to its result.
    if (value->tied && value->tied <= new->def_count) {
      added->tied = value->tied;
      a->values->items[first + value->tied - 1].tied = (uint8_t)position;
    }
  }
}

// Gives how many results the template has.
static unsigned offer_given(arrangement *a, uint32_t given) {
  unsigned results = 0;
  for (uint32_t index = 0; index < given; index++) {
    const mf_value *value = &a->values->items[index];
    if (!(value->flags & MF_IMPLICIT))
      add_offer(a,
                (offer){value, 0, value->tied ? value->tied : mf_opcode_operand(a->opcode, results++).name});
  }
  return results;
}

static void offer_model(arrangement *a, mf_inst model, unsigned given_results) {
  const mf_function *f = a->change->f;
  const mf_inst_data *data = mf_inst_at(f, model);
  const mf_opcode_info *info = mf_opcode_info_of(data->opcode);
  unsigned end = info->operand_count < data->operand_count ? info->operand_count : data->operand_count;
  for (unsigned index = given_results < info->def_count ? given_results : info->def_count; index < end;
       index++)
    add_offer(a, (offer){mf_value_of(f, data->first_operand + index), data->first_operand + index,
                         mf_operand_descs[info->first_operand + index].name});
}

// The whole list is built behind what is given, and then takes its place.
void mf_arrange_by_name(mf_change *change, mf_opcode opcode, mf_inst model, mf_arena *arena,
                        mf_values *values) {
  const mf_opcode_info *info = mf_opcode_info_of(opcode);
  uint32_t given = values->count;
  MF_RESERVE(arena, *values, (2 * given) + info->operand_count + mf_inst_at(change->f, model)->operand_count);
  offer offers[MAX_OFFERS];
  uint8_t by_name[MF_NAMED_COUNT];
  arrangement a = {change, opcode, arena, values, offers, .by_name = by_name};
  unsigned results = offer_given(&a, given);
  if (model)
    offer_model(&a, model, results);

  for (unsigned index = 0; index < info->operand_count; index++)
    place_explicit(&a, mf_operand_descs[info->first_operand + index].name, index < info->def_count);
  for (unsigned index = 0; index < a.count; index++)
    if (!(a.taken >> index & 1))
      place_leftover(&a, &offers[index]);
  if (model)
    carry_implicit(&a, model, given);
  for (uint32_t index = 0; index < given; index++)
    if (values->items[index].flags & MF_IMPLICIT)
      values->items[values->count++] = values->items[index];
  values->count -= given;
  if (given)
    memmove(values->items, values->items + given, values->count * sizeof *values->items);
}
