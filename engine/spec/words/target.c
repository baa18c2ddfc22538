// Words about opcodes, register classes and sub-register indices.
#include "spec/words/rows.h"
#include "target/operands.h"

// The target's numbers have 16 bits.
static uint16_t first(const mf_question *q) { return (uint16_t)q->subject; }
static uint16_t other(const mf_question *q) { return (uint16_t)q->second; }

static mf_datum has_trait(mf_question *q) { return mf_opcode_is(first(q), other(q)); }
static mf_datum mapped(mf_question *q) { return mf_opcode_map(second(q), first(q)); }

static mf_datum banks(mf_question *q) { return mf_class_banks(first(q)); }
static mf_datum class_bits(mf_question *q) { return mf_from_int(mf_class_bits(first(q))); }
static mf_datum class_lanes(mf_question *q) { return mf_class_lanes(first(q)); }
static mf_datum contains(mf_question *q) {
  return mf_is_physical(second(q)) && mf_class_contains(first(q), second(q));
}
static mf_datum subclass_of(mf_question *q) { return mf_class_is_subclass(first(q), other(q)); }
static mf_datum common(mf_question *q) { return mf_class_common(first(q), other(q)); }
static mf_datum class_part(mf_question *q) {
  return q->second ? mf_class_part(first(q), other(q)) : q->subject;
}

static mf_datum class_for(mf_question *q) {
  uint64_t bits = (uint64_t)mf_to_int(q->second);
  return bits <= UINT16_MAX ? mf_class_for(&q->f->subtarget, subject(q), (unsigned)bits) : 0;
}

static mf_datum subreg_lanes(mf_question *q) { return mf_subreg_lanes(first(q)); }
static mf_datum subreg_bits(mf_question *q) { return mf_from_int(mf_subreg_bits(first(q))); }
static mf_datum subreg_offset(mf_question *q) { return mf_from_int(mf_subreg_offset(first(q))); }
static mf_datum compose(mf_question *q) { return mf_subreg_compose(first(q), other(q)); }
static mf_datum widen(mf_question *q) { return mf_lanes_widen(first(q), q->second); }
static mf_datum narrow(mf_question *q) { return mf_lanes_narrow(first(q), q->second); }

static mf_datum is_inline(mf_question *q) {
  int64_t bits = mf_to_int(q->second);
  unsigned type = bits == 16   ? MF_OPERAND_TYPE_REG_IMM_INT16
                  : bits == 64 ? MF_OPERAND_TYPE_REG_IMM_INT64
                               : MF_OPERAND_TYPE_REG_IMM_INT32;
  return mf_is_inline_constant(&q->f->subtarget, mf_to_int(q->subject), type);
}

const mf_spec_word mf_target_words[] = {
    {"", {OPCODE}, BOOL, IS(has_trait, MF_WORD_FAMILY, MF_NAMES_TRAIT)},
    {"", {OPCODE}, OPCODE, IS(mapped, MF_WORD_FAMILY, MF_NAMES_MAP)},

    {"banks", {CLASS}, BANKS, IS(banks)},
    {"bits", {CLASS}, INT, IS(class_bits)},
    {"lanes", {CLASS}, LANES, IS(class_lanes)},
    {"contains", {CLASS, REG}, BOOL, IS(contains)},
    {"subclass_of", {CLASS, CLASS}, BOOL, IS(subclass_of)},
    {"common", {CLASS, CLASS}, CLASS, IS(common)},
    {"part", {CLASS, SUBREG}, CLASS, IS(class_part, MF_WORD_SECOND_MAY_BE_NONE)},
    {"class_for", {BANKS, INT}, CLASS, IS(class_for)},

    {"lanes", {SUBREG}, LANES, IS(subreg_lanes)},
    {"bits", {SUBREG}, INT, IS(subreg_bits)},
    {"offset", {SUBREG}, INT, IS(subreg_offset)},
    {"compose",
     {SUBREG, SUBREG},
     SUBREG,
     IS(compose, MF_WORD_SUBJECT_MAY_BE_NONE | MF_WORD_SECOND_MAY_BE_NONE)},
    {"widen", {SUBREG, LANES}, LANES, IS(widen, MF_WORD_SUBJECT_MAY_BE_NONE | MF_WORD_MONOTONE)},
    {"narrow", {SUBREG, LANES}, LANES, IS(narrow, MF_WORD_SUBJECT_MAY_BE_NONE | MF_WORD_MONOTONE)},

    {"is_inline", {INT, INT}, BOOL, IS(is_inline)},
    {0},
};
