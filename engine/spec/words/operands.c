// Words about operands, values and registers.
#include "analysis/accesses.h"
#include "analysis/reaching.h"
#include "analysis/values.h"
#include "spec/words/rows.h"
#include "target/conventions.h"

static const mf_value *value(const mf_question *q) { return mf_value_of(q->f, subject(q)); }
static mf_inst holder(const mf_question *q) { return mf_operand_at(q->f, subject(q))->inst; }
static unsigned position(const mf_question *q) { return mf_index_of(q->f, subject(q)); }

mf_datum mf_word_owner(mf_question *q) { return mf_owner_of(q->f, subject(q)); }
mf_datum mf_word_reg(mf_question *q) { return mf_reg_of(q->f, subject(q)); }
mf_datum mf_word_imm(mf_question *q) {
  return value(q)->kind == MF_VALUE_IMM ? mf_from_int(value(q)->imm) : 0;
}
mf_datum mf_word_has_flags(mf_question *q) { return (value(q)->flags & q->second) == q->second; }

static mf_datum index_of(mf_question *q) { return mf_from_int(position(q)); }
static mf_datum prev(mf_question *q) { return mf_operand_of(q->f, holder(q), position(q) - 1); }
static mf_datum next(mf_question *q) { return mf_operand_of(q->f, holder(q), position(q) + 1); }
static mf_datum tied(mf_question *q) { return mf_operand_of(q->f, holder(q), value(q)->tied - 1U); }
static mf_datum target(mf_question *q) { return value(q)->kind == MF_VALUE_BLOCK ? value(q)->block : 0; }
static mf_datum is_of_kind(mf_question *q) { return value(q)->kind == q->second; }
static mf_datum is_use(mf_question *q) { return mf_word_reg(q) && !(value(q)->flags & MF_DEF); }
static mf_datum is_def(mf_question *q) { return mf_is_write(value(q)); }
static mf_datum lanes(mf_question *q) { return mf_word_reg(q) ? mf_lanes_of(q->f, value(q)) : 0; }

// A hand-written file may give an index as its number.
static mf_datum subreg(mf_question *q) {
  if (value(q)->kind != MF_VALUE_SUBREG && value(q)->kind != MF_VALUE_IMM)
    return value(q)->subreg;
  bool names_index = value(q)->kind == MF_VALUE_SUBREG && (uint64_t)value(q)->imm < MF_SUBREG_COUNT;
  return names_index ? (mf_datum)value(q)->imm : 0;
}

static mf_datum class_of_part(mf_question *q) {
  mf_class whole = mf_word_reg(q) ? mf_class_of(q->f, value(q)->reg) : 0;
  return whole && value(q)->subreg ? mf_class_part(whole, value(q)->subreg) : whole;
}

static mf_datum needed_class(mf_question *q) { return mf_needed_class(q->f, subject(q)); }

// Definitions and readers

static bool is_live_read(mf_question *q) {
  return mf_is_read(value(q)) && mf_is_placed(q->f, mf_owner_of(q->f, subject(q)));
}
static bool is_live_write(mf_question *q) {
  return mf_is_write(value(q)) && mf_is_placed(q->f, mf_owner_of(q->f, subject(q)));
}

static mf_datum inputs(mf_question *q) {
  if (!q->cursor && is_live_read(q))
    mf_collect_inputs(q->f, subject(q), q->arena, q->list);
  return next_of(q, q->list);
}

static mf_datum readers(mf_question *q) {
  if (!q->cursor && is_live_write(q))
    mf_collect_readers(q->f, subject(q), q->arena, q->list);
  return next_of(q, q->list);
}

mf_datum mf_word_definition(mf_question *q) {
  return is_live_read(q) ? mf_sole_definition(q->f, *value(q), mf_place_of(q->f, subject(q))) : 0;
}

static mf_datum reader(mf_question *q) { return is_live_write(q) ? mf_sole_reader(q->f, subject(q)) : 0; }

static mf_datum from_outside(mf_question *q) {
  return mf_bit(mf_reaching_definitions(q->f)->from_outside, subject(q));
}

// Values

static bool is_valid(const mf_function *f, mf_place place) {
  return place.before ? mf_inst_at(f, place.before)->block == place.block
                      : !mf_block_at(f, place.block)->is_erased;
}

mf_datum mf_word_same(mf_question *q) {
  if (!q->subject || !q->second)
    return q->subject == q->second;
  mf_value a = mf_to_value(q->subject);
  mf_value b = mf_to_value(q->second);
  return mf_values_equal(&a, &b);
}

// As llc prints them, the parts of an integer are sign-extended.
static int64_t part_of_integer(int64_t whole, mf_subreg index) {
  unsigned offset = mf_subreg_offset(index);
  unsigned spare = mf_subreg_bits(index) < 64 ? 64 - mf_subreg_bits(index) : 0;
  return (int64_t)((uint64_t)(whole >> (offset < 64 ? offset : 63)) << spare) >> spare;
}

mf_datum mf_word_part(mf_question *q) {
  mf_value part = mf_to_value(q->subject);
  mf_subreg index = (mf_subreg)q->second;
  if (!index)
    return q->subject;
  if (part.kind == MF_VALUE_IMM)
    return mf_from_value(q->arena, mf_imm(part_of_integer(part.imm, index)));
  if (part.kind != MF_VALUE_REG || !part.reg)
    return 0;
  part = mf_part_of(part, index);
  return (mf_is_virtual(part.reg) ? part.subreg : part.reg) ? mf_from_value(q->arena, part) : 0;
}

static bool names_register(mf_value named) { return named.kind == MF_VALUE_REG && named.reg; }

static mf_datum coalescible(mf_question *q) {
  mf_value a = mf_to_value(q->subject);
  mf_value b = mf_to_value(q->second);
  mf_class a_class = names_register(a) ? mf_class_of(q->f, a.reg) : 0;
  mf_class b_class = names_register(b) ? mf_class_of(q->f, b.reg) : 0;
  if (!a_class || !b_class)
    return false;
  if (a.subreg && b.subreg)
    return mf_class_joining(a_class, a.subreg, b_class, b.subreg) != 0;
  if (a.subreg)
    return mf_class_with_part_in(a_class, a.subreg, b_class) != 0;
  return (b.subreg ? mf_class_with_part_in(b_class, b.subreg, a_class) : mf_class_common(a_class, b_class)) !=
         0;
}

static mf_datum live_at(mf_question *q) {
  mf_value asked = mf_to_value(q->subject);
  mf_place place = mf_to_place(q->second);
  return names_register(asked) && is_valid(q->f, place) && mf_is_live_in_any_lane(q->f, asked, place);
}

static mf_datum definition_at(mf_question *q) {
  mf_value asked = mf_to_value(q->subject);
  mf_place place = mf_to_place(q->second);
  return names_register(asked) && is_valid(q->f, place) ? mf_sole_definition(q->f, asked, place) : 0;
}

static mf_datum unchanged(mf_question *q) {
  mf_value asked = mf_to_value(q->subject);
  mf_place from = mf_to_place(q->second);
  mf_place to = mf_to_place(q->third);
  return is_valid(q->f, from) && is_valid(q->f, to) &&
         (!names_register(asked) || mf_holds_same_value(q->f, asked, from, to));
}

// Registers

mf_datum mf_word_is_virtual(mf_question *q) { return mf_is_virtual(subject(q)); }
static mf_datum is_physical(mf_question *q) { return mf_is_physical(subject(q)); }
static mf_datum is_reserved(mf_question *q) {
  return mf_is_physical(subject(q)) && mf_is_reserved(q->f, subject(q));
}
static mf_datum class_of(mf_question *q) { return mf_class_of(q->f, subject(q)); }
static mf_datum only_def(mf_question *q) { return mf_only_def(q->f, subject(q)); }

static mf_datum owed_to_caller(mf_question *q) {
  if (!(q->f->properties & MF_SAVES_FOR_CALLER) || !mf_is_physical(subject(q)))
    return false;
  uint32_t mask = mf_preserved_mask(&q->f->subtarget, mf_convention_named(q->f->calling_convention));
  mf_target_list units = mf_reg_units(subject(q));
  for (uint32_t n = 0; n < units.count; n++)
    if (mf_mask_preserves_unit(mask, units.items[n]))
      return true;
  return false;
}

static mf_datum all_lanes(mf_question *q) {
  mf_value whole = mf_use(subject(q));
  return mf_lanes_of(q->f, &whole);
}

static mf_datum overlaps(mf_question *q) {
  mf_value a = mf_use(subject(q));
  mf_value b = mf_use(second(q));
  return mf_values_overlap(q->f, &a, &b);
}

static mf_datum next_listed(mf_question *q, bool wants_defs) {
  if (q->cursor)
    return q->cursor = mf_operand_at(q->f, (mf_operand)q->cursor)->next;
  if (!mf_is_virtual(subject(q)))
    return 0;
  const mf_vreg_data *vreg = mf_vreg_at(q->f, subject(q));
  return q->cursor = wants_defs ? vreg->defs.first : vreg->uses.first;
}

static mf_datum uses(mf_question *q) { return next_listed(q, false); }
static mf_datum defs(mf_question *q) { return next_listed(q, true); }

const mf_spec_word mf_operand_words[] = {
    {"inst", {OPERAND}, INST, IS(mf_word_owner)},
    {"index", {OPERAND}, INT, IS(index_of)},
    {"prev", {OPERAND}, OPERAND, IS(prev)},
    {"next", {OPERAND}, OPERAND, IS(next)},
    {"reg", {OPERAND}, REG, IS(mf_word_reg, MF_WORD_NAMES_REGISTER)},
    {"imm", {OPERAND}, INT, IS(mf_word_imm)},
    {"target", {OPERAND}, BLOCK, IS(target)},
    {"subreg", {OPERAND}, SUBREG, IS(subreg)},
    {"is_frame_index", {OPERAND}, BOOL, IS(is_of_kind, 0, MF_VALUE_FRAME_INDEX)},
    {"is_global", {OPERAND}, BOOL, IS(is_of_kind, 0, MF_VALUE_GLOBAL)},
    {"use", {OPERAND}, BOOL, IS(is_use)},
    {"def", {OPERAND}, BOOL, IS(is_def)},
    {"tied", {OPERAND}, OPERAND, IS(tied)},
    {"lanes", {OPERAND}, LANES, IS(lanes)},
    {"class", {OPERAND}, CLASS, IS(class_of_part)},
    {"needed_class", {OPERAND}, CLASS, IS(needed_class)},
    {"inputs", {OPERAND}, OPERAND, EDGE(inputs) | MF_WORD_INPUTS},
    {"readers", {OPERAND}, OPERAND, EDGE(readers) | MF_WORD_READERS},
    {"definition", {OPERAND}, OPERAND, IS(mf_word_definition)},
    {"reader", {OPERAND}, OPERAND, IS(reader)},
    {"from_outside", {OPERAND}, BOOL, IS(from_outside, MF_WORD_ONLY_IN_SOLVE)},
    {"", {OPERAND}, BOOL, IS(mf_word_has_flags, MF_WORD_OPERAND_FLAGS)},

    {"same", {VALUE, VALUE}, BOOL, IS(mf_word_same)},
    {"part", {VALUE, SUBREG}, VALUE, IS(mf_word_part, MF_WORD_SECOND_MAY_BE_NONE)},
    {"coalescible", {VALUE, VALUE}, BOOL, IS(coalescible)},
    {"live_at", {VALUE, PLACE}, BOOL, IS(live_at)},
    {"definition_at", {VALUE, PLACE}, OPERAND, IS(definition_at)},
    {"unchanged", {VALUE, PLACE, PLACE}, BOOL, IS(unchanged)},

    {"virtual", {REG}, BOOL, IS(mf_word_is_virtual)},
    {"physical", {REG}, BOOL, IS(is_physical)},
    {"reserved", {REG}, BOOL, IS(is_reserved)},
    {"owed_to_caller", {REG}, BOOL, IS(owed_to_caller)},
    {"class", {REG}, CLASS, IS(class_of)},
    {"lanes", {REG}, LANES, IS(all_lanes)},
    {"uses", {REG}, OPERAND, EDGE(uses)},
    {"defs", {REG}, OPERAND, EDGE(defs)},
    {"definition", {REG}, OPERAND, IS(only_def)},
    {"overlaps", {REG, REG}, BOOL, IS(overlaps)},
    {0},
};
