// That the processor has the opcode, and that each number fits its field or its literal. llc checks little of
// this, and cuts a number short without a word. What its own tests or its own output contain is no error
// here.
#include "support/buffer.h"
#include "target/encodings.h"
#include "target/operands.h"
#include "verify/verifier.h"

static const char *shown_need(const mf_verifier *v, const uint16_t *term) {
  mf_buffer text = {.arena = v->arena};
  do
    mf_putf(&text, "%s%c%s", text.count ? " or " : "", *term & MF_NEED_OFF ? '-' : '+',
            mf_target_string(MF_NAMES_FEATURE, *term & MF_NEED_FEATURE));
  while (*term++ & MF_NEED_OR_NEXT);
  return mf_buffer_string(&text);
}

static mf_severity severity_of_misfit(const mf_verifier *v, mf_field field, mf_field_range range,
                                      int64_t number) {
  bool is_error = false;
  switch (mf_opcode_operand(v->opcode, field.index).name) {
  case MF_NAMED_offset:
  case MF_NAMED_offset0:
  case MF_NAMED_offset1:
    // llc writes the upper half of the offsets into LDS as negative numbers.
    if (mf_has_trait(v, MF_IS_DS) && number < 0 && ~number <= field.bits / 2)
      return MF_NOTE;
    is_error = !mf_has_trait(v, MF_IS_SMRD) || v->subtarget->generation >= 8;
    break;
  case MF_NAMED_simm16: is_error = true; break;
  case MF_NAMED_gds: is_error = !mf_processor_has(v, MF_FEATURE_gds); break;
  case MF_NAMED_cpol: is_error = number & ~range.bits & MF_SCALE_OFFSET; break;
  default: break;
  }
  return is_error ? MF_ERROR : MF_WARNING;
}

static void report_misfit(const mf_verifier *v, mf_field field, mf_field_range range, int64_t number) {
  mf_severity severity = severity_of_misfit(v, field, range, number);
  if (!range.bits)
    mf_encoding_fault(v, severity, field.index, "must be 0 on this processor");
  else if (range.bits & (range.bits + 1))
    mf_encoding_fault(v, severity, field.index, "can have only the bits %#llx",
                      (unsigned long long)range.bits);
  else
    mf_encoding_fault(v, severity, field.index, "must be from %lld to %lld", (long long)range.least,
                      (long long)range.bits);
}

// llc encodes op_sel and its like from the sources' modifiers. The operand may only repeat what they say.
static void check_repeats_modifiers(const mf_verifier *v, unsigned index, unsigned modifier) {
  static const mf_named sources[] = {MF_NAMED_src0_modifiers, MF_NAMED_src1_modifiers,
                                     MF_NAMED_src2_modifiers};
  int64_t said = 0;
  for (unsigned at = 0; at < MF_COUNT(sources); at++)
    if (mf_index_named(v, sources[at]) == MF_NO_INDEX || mf_number_named(v, sources[at]) & modifier)
      said |= 1 << at;
  if (modifier == MF_MODIFIER_OP_SEL && !mf_has_trait(v, MF_IS_VOP3P))
    said |= mf_number_named(v, MF_NAMED_src0_modifiers) & MF_MODIFIER_OP_SEL_HI;
  if (mf_number_at(v, index) & ~said)
    mf_encoding_fault(v, MF_WARNING, index, "has no effect: llc takes it from the modifiers of the sources");
}

static unsigned repeated_modifier(mf_named name) {
  switch (name) {
  case MF_NAMED_neg_lo: return MF_MODIFIER_NEG;
  case MF_NAMED_neg_hi: return MF_MODIFIER_ABS;
  case MF_NAMED_op_sel: return MF_MODIFIER_OP_SEL;
  case MF_NAMED_op_sel_hi: return MF_MODIFIER_OP_SEL_HI;
  default: return 0;
  }
}

// These fit, and the processor gets them wrong.
static bool meets_offset_bug(const mf_verifier *v, int64_t offset) {
  if (!mf_has_trait(v, MF_IS_FlatScratch))
    return !mf_has_trait(v, MF_IS_FlatGlobal) && mf_processor_has(v, MF_FEATURE_flat_segment_offset_bug);
  return offset < 0 &&
         (mf_processor_has(v, MF_FEATURE_negative_scratch_offset_bug) ||
          (offset % 4 && mf_processor_has(v, MF_FEATURE_negative_unaligned_scratch_offset_bug)));
}

static void check_field(const mf_verifier *v, mf_field field, int64_t number) {
  mf_named name = mf_opcode_operand(v->opcode, field.index).name;
  mf_field_range range = mf_range_of_field(v->subtarget, v->opcode, field);
  if (repeated_modifier(name))
    check_repeats_modifiers(v, field.index, repeated_modifier(name));
  else if (!mf_field_holds(range, number))
    report_misfit(v, field, range, number);
  else if (name == MF_NAMED_offset && mf_has_trait(v, MF_IS_FLAT) && meets_offset_bug(v, number))
    mf_encoding_fault(v, MF_WARNING, field.index, "is one that this processor is known to get wrong");
}

static void check_literal(const mf_verifier *v, unsigned index) {
  mf_literal_fit fit = mf_fit_of_literal(v->subtarget, v->opcode, index, mf_number_at(v, index));
  if (fit == MF_LITERAL_TOO_WIDE)
    mf_encoding_fault(v, MF_ERROR, index, "does not fit in a literal of 32 bits");
  else if (fit == MF_LITERAL_MAY_CHANGE)
    mf_encoding_fault(v, MF_WARNING, index, "may change when its literal is extended to 64 bits");
}

void mf_check_fields(const mf_verifier *v) {
  const mf_encoding *encoding = mf_encoding_of(v->subtarget, v->opcode);
  const uint16_t *need = encoding ? mf_unmet_need(v->subtarget, encoding) : NULL;
  if (!encoding || need)
    mf_encoding_fault(v, MF_WARNING, MF_NO_INDEX, "this processor has no %s%s%s", mf_shown_opcode(v->opcode),
                      need ? ", which needs " : "", need ? shown_need(v, need) : "");
  for (unsigned at = 0; encoding && at < encoding->field_count; at++) {
    mf_field field = mf_fields[encoding->first_field + at];
    if (mf_number_at(v, field.index))
      check_field(v, field, mf_number_at(v, field.index));
  }
  for (unsigned index = mf_opcode_def_count(v->opcode); index < mf_opcode_operand_count(v->opcode); index++)
    if (mf_number_at(v, index) && mf_operand_is_source(mf_opcode_operand(v->opcode, index).type))
      check_literal(v, index);
}
