// Decodes whatever has a row in meanings.def. This is where encodings and modifiers are factored out.
#include <ctype.h>
#include <stdio.h>

#include "execute/decoder.h"
#include "execute/floats.h"
#include "target/operands.h"

// A bit of src0_modifiers and its like, in SDWA only.
enum { SIGN_EXTENDS = 16 };

// Names

static void cut(char *text, const char *part) {
  char *found = strstr(text, part);
  if (found)
    memmove(found, found + strlen(part), strlen(found + strlen(part)) + 1);
}

// V_CMPX_LT_F32 and S_CMPK_LT_I32 share the rows V_CMP_F32 and V_CMP_I32.
static void parse_compare(mf_opcode_name *name) {
  static const char conditions[][sizeof "NGE"] = {"F", "EQ",  "GT",  "GE",  "LT",  "LE",  "LG",  "O",
                                                  "U", "NLG", "NLE", "NLT", "NGE", "NGT", "NEQ", "TRU"};
  const char *condition = strchr(name->stem + 2, '_');
  const char *type = strrchr(name->stem, '_');
  if (!condition || condition == type)
    return;
  mf_text text = mf_text_between(condition + 1, type);
  name->condition = mf_text_is(text, "NE") ? MF_LESS | MF_GREATER : mf_text_is(text, "T") ? 15 : 0;
  for (unsigned n = 0; n < MF_COUNT(conditions); n++)
    name->condition |= mf_text_is(text, conditions[n]) ? n : 0;
  char row[MF_MAX_STEM + sizeof "V_CMP_CLASS"];
  (void)snprintf(row, sizeof row, "V_CMP%s%s", mf_text_is(text, "CLASS") ? "_CLASS" : "", type);
  name->meaning = mf_find_meaning(row);
}

// Each part of a name in small letters is an encoding.
void mf_parse_opcode_name(mf_text name, mf_opcode_name *parsed) {
  static const char noise[][sizeof "_IMM_PSEUDO"] = {"_IMM_PSEUDO", "_DPP_PSEUDO", "_PSEUDO", "_NC", "_NUM"};
  unsigned length = 0;
  bool is_encoding = false;
  for (uint32_t n = 0; n < name.length && length + 1 < MF_MAX_STEM; n++) {
    if (name.start[n] == '_')
      is_encoding = n + 1 < name.length && islower((unsigned char)name.start[n + 1]);
    if (!is_encoding)
      parsed->stem[length++] = name.start[n];
  }
  parsed->stem[length] = '\0';
  for (unsigned n = 0; n < MF_COUNT(noise); n++)
    cut(parsed->stem, noise[n]);
  char row[MF_MAX_STEM];
  memcpy(row, parsed->stem, sizeof row);
  cut(row, "_SAVEEXEC");
  cut(row, "_WREXEC");
  if (!strncmp(row + 1, "_CMP", 4))
    parse_compare(parsed);
  else if (strchr("VSA", row[0]))
    parsed->meaning = mf_find_meaning(row);
}

// Operands

typedef struct {
  mf_meaning meaning;
  mf_slot result, carry, sources[MF_MAX_SOURCES];
  unsigned modifiers[MF_MAX_SOURCES], count;
  bool clamps;
  mf_lane_choice lanes;
} operation;

static bool is_source(mf_operand_desc desc) {
  switch (desc.name) {
  case MF_NAMED_old:
  case MF_NAMED_vdst_in:
  case MF_NAMED_srcTiedDef: return false;
  case MF_NAMED_simm16:
  case MF_NAMED_imm:
  case MF_NAMED_immX:
  case MF_NAMED_bitop3:
  case MF_NAMED_src0: return true;
  default: return desc.is_register || !desc.name;
  }
}

// The sources among these operands, in their order, which is that of the formula.
static void gather_sources(mf_decoder *d, operation *op, unsigned first, unsigned end) {
  for (unsigned index = first; index < end && op->count < MF_MAX_SOURCES; index++) {
    mf_operand_desc desc = mf_opcode_operand(d->opcode, index);
    if (desc.type == MF_OPERAND_TYPE_INPUT_MODS ||
        (desc.name && strstr(mf_target_string(MF_NAMES_NAMED, desc.name), "_mod")))
      op->modifiers[op->count] = mf_number_at(d, index);
    else if (desc.name == MF_NAMED_simm16)
      op->sources[op->count++] = mf_constant_slot(
          d, mf_stem_has(d, "_U32") ? (uint16_t)mf_number_at(d, index) : (int16_t)mf_number_at(d, index));
    else if (is_source(desc))
      op->sources[op->count++] = mf_slot_at(d, index);
  }
}

static void add_source(operation *op, mf_slot source) {
  if (op->count < MF_MAX_SOURCES)
    op->sources[op->count++] = source;
}

static bool is_scalar(const mf_decoder *d) { return d->name->stem[0] == 'S'; }

// Carries and conditions that the encoding implies.
static void add_implied(mf_decoder *d, operation *op, unsigned condition) {
  const mf_meaning_info *info = &mf_meanings[op->meaning];
  if (mf_stem_starts(d, "S_CMOV"))
    add_source(op, op->result);
  if (op->count < MF_MAX_SOURCES && info->sources[op->count] == MF_AS_BIT)
    add_source(op, is_scalar(d) ? d->scc : d->vcc);
  if (info->result == MF_AS_BIT)
    add_source(op, mf_constant_slot(d, condition));
}

static mf_slot with_signs(mf_slot slot, bool is_negated, bool is_absolute) {
  slot.flags |= (is_negated ? MF_SLOT_NEG : 0) | (is_absolute ? MF_SLOT_ABS : 0);
  return slot;
}

static mf_slot half_of(mf_slot slot, bool is_high) {
  return slot.bits ? slot : mf_bits_of_slot(slot, is_high ? 16 : 0, 16);
}

// SDWA's BYTE_0 to BYTE_3, WORD_0, WORD_1 and DWORD.
static mf_slot selected(mf_slot slot, int64_t selector) {
  return selector < 0 || selector > 5 ? slot
         : selector < 4               ? mf_bits_of_slot(slot, 8 * selector, 8)
                                      : mf_bits_of_slot(slot, 16 * (selector - 4), 16);
}

static void modify_sources(mf_decoder *d, operation *op) {
  bool is_sdwa = mf_opcode_is(d->opcode, MF_IS_SDWA);
  for (unsigned n = 0; n < op->count; n++) {
    mf_number_type type = mf_meanings[op->meaning].sources[n];
    mf_slot *source = &op->sources[n];
    if (is_sdwa && n < 2)
      *source = selected(*source, mf_number_named(d, n ? MF_NAMED_src1_sel : MF_NAMED_src0_sel));
    else if (op->modifiers[n] & MF_MODIFIER_OP_SEL &&
             (mf_number_bits(type) == 16 || (n == 2 && mf_stem_starts(d, "V_ALIGN"))))
      *source = half_of(*source, true);
    *source = with_signs(*source, op->modifiers[n] & MF_MODIFIER_NEG, op->modifiers[n] & MF_MODIFIER_ABS);
    source->flags |= op->modifiers[n] & SIGN_EXTENDS ? MF_SLOT_SEXT : 0;
  }
}

// The registers of 32 bits that hold a 16-bit result: gfx8 clears the other half, gfx10 keeps it, and gfx9
// does either.
static bool clears_high_half(const mf_decoder *d) {
  unsigned generation = d->f->subtarget.generation;
  return is_scalar(d) || mf_stem_starts(d, "V_S_") || generation < 9 ||
         (generation == 9 && !mf_has_named(d, MF_NAMED_op_sel) && !mf_stem_starts(d, "V_MAC") &&
          !mf_stem_has(d, "K_F16"));
}

// Results

// What the instruction does not write comes from the operand that its result is tied to.
static void write_over(mf_decoder *d, mf_slot whole, mf_slot old, mf_slot part, mf_slot value,
                       mf_lane_choice lanes) {
  if (old.count && old.word != whole.word)
    mf_emit_copy(d, whole, old);
  mf_emit_copy(d, part, value)->lanes = lanes ? lanes : d->strictness[d->inst];
}

static mf_slot tied_source(mf_decoder *d) {
  unsigned tied = mf_value_of(d->f, mf_operand_of(d->f, d->inst, 0))->tied;
  return tied ? mf_slot_at(d, tied - 1) : MF_NO_SLOT;
}

static mf_slot written_part(mf_decoder *d, const operation *op) {
  enum { PAD, SIGN_EXTEND, PRESERVE };
  mf_slot part = op->result;
  if (mf_has_named(d, MF_NAMED_dst_sel) &&
      (part = selected(part, mf_number_named(d, MF_NAMED_dst_sel))).bits) {
    int64_t unused = mf_number_named(d, MF_NAMED_dst_unused);
    part.flags &= unused == PRESERVE ? UINT8_MAX : ~MF_SLOT_KEEP;
    part.flags |= unused == SIGN_EXTEND ? MF_SLOT_SEXT : 0;
  } else if (!part.bits && mf_number_bits(mf_meanings[op->meaning].result) == 16 && !clears_high_half(d) &&
             !mf_opcode_is(d->opcode, MF_IS_SDWA)) {
    part = half_of(part, op->modifiers[0] & MF_MODIFIER_OP_SEL_HI);
    part.flags |= MF_SLOT_SPOIL;
  }
  return part;
}

static mf_uop *emit_operation(mf_decoder *d, const operation *op, mf_slot result) {
  mf_uop *uop = mf_emit_compute(d, op->meaning, result, op->sources[0], op->sources[1], op->sources[2]);
  uop->sources[3] = op->sources[3];
  uop->results[1] = op->carry;
  uop->flags = mf_inst_at(d->f, d->inst)->flags | d->flags;
  if (op->lanes)
    uop->lanes = op->lanes;
  else if (uop->lanes == MF_ON_SCALARS && !is_scalar(d) && !mf_stem_starts(d, "V_S_"))
    uop->lanes = d->strictness[d->inst];
  return uop;
}

// With the output modifiers of floats.
static void emit_scaled(mf_decoder *d, const operation *op, mf_slot result) {
  static const mf_meaning scalings[] = {MF_DO_OMOD_F16, MF_DO_OMOD_F32, MF_DO_OMOD_F64};
  static const mf_meaning clamps[] = {MF_DO_CLAMP_F16, MF_DO_CLAMP_F32, MF_DO_CLAMP_F64};
  static const double factors[] = {1, 2, 4, 0.5};
  mf_number_type type = mf_meanings[op->meaning].result;
  unsigned omod = mf_number_named(d, MF_NAMED_omod) & 3;
  if (!mf_is_float(type) || (!omod && !op->clamps)) {
    emit_operation(d, op, result);
    return;
  }
  mf_slot value = mf_temporary(d, 2, mf_is_vector(result));
  emit_operation(d, op, value);
  uint64_t factor = type == MF_AS_F64   ? mf_double_bits(factors[omod])
                    : type == MF_AS_F32 ? mf_float_bits((float)factors[omod])
                                        : mf_half_bits(factors[omod], MF_TO_NEAREST);
  if (omod)
    mf_emit_compute(d, scalings[type - MF_AS_F16], op->clamps ? value : result, value,
                    mf_constant_slot(d, factor), MF_NO_SLOT);
  if (op->clamps)
    mf_emit_compute(d, clamps[type - MF_AS_F16], result, value, MF_NO_SLOT, MF_NO_SLOT);
}

static void emit_plain(mf_decoder *d, operation *op) {
  bool is_dpp = mf_has_named(d, MF_NAMED_dpp_ctrl) || mf_has_named(d, MF_NAMED_dpp8);
  if (is_dpp) {
    op->sources[0] = mf_emit_dpp(d, op->sources[0]);
    op->lanes = MF_ON_SHUFFLED;
  }
  modify_sources(d, op);
  mf_slot part = written_part(d, op);
  bool keeps_old = is_dpp || (mf_has_named(d, MF_NAMED_dst_sel) && part.flags & MF_SLOT_KEEP);
  if (!keeps_old || !op->result.count) {
    emit_scaled(d, op, part);
    return;
  }
  mf_slot value = mf_temporary(d, op->result.count, true);
  emit_scaled(d, op, value);
  write_over(d, op->result, tied_source(d), part, value, op->lanes);
}

// Two operations, on halves of 16 or 32 bits.
static void emit_packed(mf_decoder *d, const operation *op) {
  unsigned bits = mf_number_bits(mf_meanings[op->meaning].result);
  bool has_modifiers = mf_has_named(d, MF_NAMED_src0_modifiers) && mf_opcode_is(d->opcode, MF_IS_VOP3P);
  mf_slot both = mf_temporary(d, bits / 16, true);
  for (unsigned half = 0; half < 2; half++) {
    operation each = *op;
    for (unsigned n = 0; n < op->count; n++) {
      // V_PK_MOV_B32 takes each half from a source of its own.
      unsigned from = op->meaning == MF_DO_V_MOV_B32 ? half : n;
      unsigned modifiers = has_modifiers ? op->modifiers[from] : MF_MODIFIER_OP_SEL_HI;
      bool is_high =
          modifiers & (half && op->meaning != MF_DO_V_MOV_B32 ? MF_MODIFIER_OP_SEL_HI : MF_MODIFIER_OP_SEL);
      is_high &= bits == 16 || !d->x->words.items[op->sources[from].word].is_constant;
      each.sources[n] = with_signs(mf_bits_of_slot(op->sources[from], is_high ? bits : 0, bits),
                                   modifiers & (half ? MF_MODIFIER_ABS : MF_MODIFIER_NEG), false);
    }
    emit_scaled(d, &each, mf_bits_of_slot(both, half * bits, bits));
  }
  mf_emit_copy(d, op->result, both);
}

// V_FMA_MIX and V_MAD_MIX: each source is a float or either half, and the result may be a half.
static bool decode_mix(mf_decoder *d) {
  if (mf_stem_has(d, "BF16") || mf_opcode_is(d->opcode, MF_IS_DPP))
    return false;
  operation op = {.meaning = mf_stem_starts(d, "V_FMA") ? MF_DO_V_FMA_F32 : MF_DO_V_MAD_F32,
                  .result = mf_slot_at(d, 0),
                  .clamps = mf_number_named(d, MF_NAMED_clamp)};
  gather_sources(d, &op, 1, mf_opcode_operand_count(d->opcode));
  for (unsigned n = 0; n < op.count; n++) {
    if (op.modifiers[n] & MF_MODIFIER_OP_SEL_HI) {
      mf_slot half = half_of(op.sources[n], op.modifiers[n] & MF_MODIFIER_OP_SEL);
      op.sources[n] = mf_temporary(d, 1, true);
      mf_emit_compute(d, MF_DO_V_CVT_F32_F16, op.sources[n], half, MF_NO_SLOT, MF_NO_SLOT);
    }
    op.sources[n] =
        with_signs(op.sources[n], op.modifiers[n] & MF_MODIFIER_NEG, op.modifiers[n] & MF_MODIFIER_ABS);
  }
  mf_slot value = mf_stem_has(d, "_F32") ? op.result : mf_temporary(d, 1, true);
  emit_scaled(d, &op, value);
  if (!mf_stem_has(d, "_F32")) {
    mf_emit_compute(d, MF_DO_V_CVT_F16_F32, value, value, MF_NO_SLOT, MF_NO_SLOT);
    write_over(d, op.result, tied_source(d), half_of(op.result, mf_stem_has(d, "MIXHI")), value,
               MF_ON_ACTIVE);
  }
  return true;
}

// V_DUAL_ADD_F32_X_MUL_F32. Both read before either writes.
static bool decode_dual(mf_decoder *d) {
  const char *middle = strstr(d->name->stem, "_X_");
  int second = mf_opcode_named(d->opcode, MF_NAMED_src0Y) - mf_has_named(d, MF_NAMED_src0Y_modifiers);
  if (!middle || second < 0)
    return false;
  mf_slot first_result = mf_temporary(d, mf_slot_at(d, 0).count, true);
  for (unsigned half = 0; half < 2; half++) {
    mf_text name = half ? mf_text_of(middle + 3) : mf_text_between(d->name->stem + strlen("V_DUAL_"), middle);
    operation op = {.meaning = mf_find_meaning(mf_format(d->scratch, "V_%.*s", MF_TEXT_ARGS(name)))};
    if (!op.meaning)
      return false;
    gather_sources(d, &op, half ? second : 2, half ? (int)mf_opcode_operand_count(d->opcode) : second);
    add_implied(d, &op, 0);
    modify_sources(d, &op);
    emit_operation(d, &op, half ? mf_slot_at(d, 1) : first_result);
  }
  mf_emit_copy(d, mf_slot_at(d, 0), first_result);
  return true;
}

// S_AND_SAVEEXEC_B64 and its like; the WREXEC forms return the new mask.
static void emit_exec_update(mf_decoder *d, operation *op) {
  mf_slot exec = mf_slot_of_reg(d, mf_stem_has(d, "_B32") ? MF_REG_EXEC_LO : MF_REG_EXEC);
  mf_slot mask = mf_temporary(d, exec.count, false);
  op->sources[1] = exec;
  emit_operation(d, op, mask);
  mf_emit_copy(d, op->result, mf_stem_has(d, "_WREXEC") ? mask : exec);
  mf_emit_copy(d, exec, mask);
}

static bool writes_implicitly(const mf_decoder *d, mf_reg reg) {
  mf_target_list defs = mf_opcode_implicit_defs(d->opcode);
  for (uint32_t n = 0; n < defs.count; n++)
    if (mf_regs_overlap(defs.items[n], reg))
      return true;
  return false;
}

static void find_results(mf_decoder *d, operation *op) {
  bool is_compare = mf_meanings[op->meaning].result == MF_AS_BIT;
  if (!is_compare)
    op->result = mf_slot_at(d, 0);
  if (mf_opcode_def_count(d->opcode) > !is_compare)
    op->carry = mf_slot_at(d, !is_compare);
  else if (writes_implicitly(d, MF_REG_SCC))
    op->carry = d->scc;
  else if (writes_implicitly(d, MF_REG_VCC))
    op->carry = d->vcc;
  else if (is_compare)
    op->carry = d->exec;
}

// In V_DOT4_I32_IU8 and its like, `neg` says that the elements of a source are signed.
static void add_signedness(mf_decoder *d, operation *op) {
  unsigned signs = 0;
  for (unsigned n = 0; n < 2; n++) {
    signs |= (op->modifiers[n] & MF_MODIFIER_NEG ? 1 : 0) << n;
    op->modifiers[n] &= ~MF_MODIFIER_NEG;
  }
  add_source(op, mf_constant_slot(d, signs));
}

// Where the operands have signs that the rows know nothing of.
static bool has_plain_elements(const operation *op) {
  return (op->modifiers[0] | MF_MODIFIER_OP_SEL_HI) == MF_MODIFIER_OP_SEL_HI &&
         (op->modifiers[1] | MF_MODIFIER_OP_SEL_HI) == MF_MODIFIER_OP_SEL_HI;
}

bool mf_decode_alu(mf_decoder *d) {
  if (mf_opcode_is(d->opcode, MF_IS_VOPD))
    return decode_dual(d);
  if (!d->name->meaning)
    return mf_stem_has(d, "_MIX") && decode_mix(d);
  if (mf_stem_starts(d, "V_MOV_B32") && strstr(mf_target_string(MF_NAMES_OPCODE, d->opcode), "indirect"))
    return false;
  operation op = {.meaning = d->name->meaning, .clamps = mf_number_named(d, MF_NAMED_clamp)};
  mf_number_type type = mf_meanings[op.meaning].result;
  if (op.clamps && !mf_is_float(type) && type != MF_AS_BIT) {
    op.meaning = mf_find_meaning(mf_format(d->scratch, "%s_clamp", d->name->stem));
    if (!op.meaning)
      return false;
  }
  find_results(d, &op);
  gather_sources(d, &op, mf_opcode_def_count(d->opcode), mf_opcode_operand_count(d->opcode));
  if (mf_stem_is(d, "V_PK_FMAC_F16"))
    add_source(&op, op.result);
  if (mf_stem_has(d, "_IU"))
    add_signedness(d, &op);
  add_implied(d, &op, d->name->condition);
  if (mf_opcode_is(d->opcode, MF_IS_IsDOT) && !has_plain_elements(&op))
    return false;
  d->has_quads |= mf_stem_starts(d, "S_WQM") && op.result.word == d->exec.word;
  d->x->sees_lanes |= mf_stem_starts(d, "S_BCNT") || mf_stem_starts(d, "S_FF") ||
                      mf_stem_starts(d, "V_MBCNT") || mf_stem_starts(d, "S_QUADMASK") ||
                      (mf_stem_starts(d, "S_WQM") && op.result.word != d->exec.word);
  if (mf_stem_has(d, "EXEC_B"))
    emit_exec_update(d, &op);
  else if (mf_stem_starts(d, "V_PK_"))
    emit_packed(d, &op);
  else
    emit_plain(d, &op);
  if (type == MF_AS_BIT && writes_implicitly(d, MF_REG_EXEC) && op.carry.word != d->exec.word)
    mf_emit_copy(d, d->exec, op.carry);
  return true;
}
