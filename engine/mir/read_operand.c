// The operands that are not registers. Most are only carried along, so they are kept as llc would spell them.
#include "mir/printer.h"
#include "mir/reader.h"
#include "mir/spell.h"

static mf_value spelt(mf_value_kind kind, mf_spelling spelling) {
  return (mf_value){.kind = (uint8_t)kind, .spelling = spelling};
}

static bool at_line_end(const mf_reader *r) {
  return r->token.kind == MF_TOKEN_NEWLINE || r->token.kind == MF_TOKEN_END;
}

// Passes the token, and then all that its parentheses hold.
static mf_text read_call(mf_reader *r) {
  const char *start = r->token.text.start;
  mf_advance(r);
  mf_expect(r, '(', "'('");
  for (uint32_t depth = 1; depth; mf_advance(r)) {
    if (at_line_end(r))
      mf_expected(r, "')'");
    depth += r->token.kind == '(';
    depth -= r->token.kind == ')';
  }
  return mf_text_since(r, start);
}

// With one space between tokens, but none before punctuation or after an opening parenthesis.
static mf_spelling respace(mf_reader *r, mf_text text) {
  if (r->envelope->is_printed)
    return mf_spell(r, text);
  int previous = '(';
  for (mf_token token = {.next = text.start}; token.next < mf_text_end(text); previous = token.kind) {
    const char *gap = token.next;
    mf_scan_body(&token);
    bool clings = token.kind == ',' || token.kind == '(' || token.kind == ')' || token.kind == ':';
    if (!clings && previous != '(' && (previous == ',' || gap != token.text.start))
      mf_put_char(&r->respelt, ' ');
    mf_put_text(&r->respelt, token.text);
  }
  return mf_spell_respelt(r);
}

int64_t mf_read_offset(mf_reader *r) {
  bool is_negative = r->token.kind == '-';
  bool has_sign = mf_accept(r, '+') || mf_accept(r, '-');
  if (!has_sign && !(r->token.kind == MF_TOKEN_INTEGER && *r->token.text.start == '-'))
    return 0;
  uint64_t number = mf_expect(r, MF_TOKEN_INTEGER, "an offset").number;
  return (int64_t)(is_negative ? -number : number);
}

// The token and its offset.
static mf_value read_address(mf_reader *r, mf_value_kind kind) {
  mf_text text = r->token.text;
  mf_advance(r);
  int64_t offset = mf_read_offset(r);
  if (r->envelope->is_printed)
    return spelt(kind, mf_spell(r, mf_text_since(r, text.start)));
  if (*text.start == '&' || mf_text_starts(text, "@\"")) {
    mf_put_char(&r->respelt, *text.start);
    mf_put_ir_name(&r->respelt, mf_plain_name(r->f->arena, mf_text_from(text, 1)));
  } else {
    mf_put_text(&r->respelt, text);
  }
  mf_put_offset(&r->respelt, offset);
  return spelt(kind, mf_spell_respelt(r));
}

static mf_value read_frame_index(mf_reader *r) {
  mf_put_stack_object(&r->respelt, mf_read_stack_object(r));
  return spelt(MF_VALUE_FRAME_INDEX, mf_spell_respelt(r));
}

mf_text mf_read_metadata(mf_reader *r) {
  if (r->token.kind == MF_TOKEN_METADATA_WORD)
    return read_call(r);
  return mf_expect(r, MF_TOKEN_METADATA, "metadata such as !7").text;
}

// llc prints an expression where it is used, and never by its number.
static mf_value read_metadata_operand(mf_reader *r) {
  mf_text text = mf_read_metadata(r);
  if (!r->envelope->is_printed) {
    mf_llvm_cursor node = mf_llvm_start(mf_find_definition(&r->envelope->module->ir.others, text));
    if (mf_llvm_seek(&node, MF_TOKEN_METADATA_WORD) && mf_llvm_is(&node, "!DIExpression")) {
      mf_reader inside = *r;
      mf_start_at(&inside, node.token.text.start);
      return spelt(MF_VALUE_METADATA, respace(r, read_call(&inside)));
    }
  }
  return spelt(MF_VALUE_METADATA, respace(r, text));
}

static bool is_integer_type(mf_text word) { return mf_is_sized_word(word, "isp"); }

// "i32 7", "float 1.0".
static mf_value read_typed_number(mf_reader *r) {
  mf_text type = r->token.text;
  mf_advance(r);
  mf_token number = r->token;
  bool is_hex = mf_text_starts(number.text, "0x") || mf_text_starts(number.text, "0X");
  bool is_whole = !is_hex && (number.kind == MF_TOKEN_INTEGER || number.kind == MF_TOKEN_WIDE_INTEGER);
  bool is_integer = is_integer_type(type);
  if (is_integer ? !is_whole && !mf_at_word(r, "true") && !mf_at_word(r, "false")
                 : number.kind != MF_TOKEN_FLOAT && !is_hex)
    mf_expected(r, is_integer ? "a decimal integer" : "a number with a decimal point");
  mf_advance(r);
  if (r->envelope->is_printed)
    return spelt(MF_VALUE_OTHER, mf_spell(r, mf_text_since(r, type.start)));
  uint64_t width = mf_leading_number(type.start + 1);
  mf_put_text(&r->respelt, type);
  mf_put_char(&r->respelt, ' ');
  if (!is_integer && type.length <= strlen("double") && !mf_text_is(type, "fp128"))
    mf_put_typed_float(&r->respelt, type, number.text);
  else if (is_integer && is_whole && width >= 1 && width <= 128)
    mf_put_typed_integer(&r->respelt, width, number.text);
  else
    mf_put_text(&r->respelt, number.text);
  return spelt(MF_VALUE_OTHER, mf_spell_respelt(r));
}

// llc lists the registers in the order of their numbers.
static mf_value read_custom_mask(mf_reader *r) {
  uint64_t preserved[(MF_REG_COUNT + 63) / 64] = {0};
  mf_advance(r);
  mf_expect(r, '(', "'('");
  for (; !mf_accept(r, ')'); mf_accept(r, ','))
    mf_bit_set(preserved, mf_read_physical(r));
  const char *separator = "";
  mf_put(&r->respelt, "CustomRegMask(");
  MF_EACH_BIT (reg, preserved, MF_REG_COUNT) {
    mf_put(&r->respelt, separator);
    mf_put_reg(r->f, (mf_reg)reg, &r->respelt);
    separator = ",";
  }
  mf_put_char(&r->respelt, ')');
  return spelt(MF_VALUE_REG_MASK, mf_spell_respelt(r));
}

// Such as "offset $vgpr40, 256". It runs on to the next word, if there is one.
static mf_value read_frame_directive(mf_reader *r) {
  const char *start = r->token.text.start;
  for (mf_advance(r);; mf_advance(r)) {
    mf_token next = r->token;
    if (next.kind == ',')
      mf_scan_body(&next);
    if (next.kind != MF_TOKEN_PHYSICAL && next.kind != MF_TOKEN_INTEGER && next.kind != MF_TOKEN_MC_SYMBOL)
      return spelt(MF_VALUE_OTHER, respace(r, mf_text_since(r, start)));
  }
}

// llc drops the types that follow the name of an overloaded intrinsic.
static mf_value read_intrinsic(mf_reader *r) {
  enum { LONGEST_INTRINSIC = 128 };
  mf_advance(r);
  mf_expect(r, '(', "'('");
  mf_text whole = mf_text_from(mf_expect(r, MF_TOKEN_GLOBAL, "a name such as @llvm.amdgcn.exp").text, 1);
  mf_expect(r, ')', "')'");
  mf_text name = whole;
  name.length = name.length < LONGEST_INTRINSIC ? name.length : LONGEST_INTRINSIC;
  while (!mf_target_find(MF_NAMES_INTRINSIC, name)) {
    const char *dot = memrchr(name.start, '.', name.length);
    if (!dot)
      mf_refuse_name(r, MF_NAMES_INTRINSIC, "intrinsic", whole);
    name = mf_text_between(name.start, dot);
  }
  mf_putf(&r->respelt, "intrinsic(@%.*s)", MF_TEXT_ARGS(name));
  return spelt(MF_VALUE_OTHER, mf_spell_respelt(r));
}

// llc has no name for the flag on the distance of a long branch, which is a symbol.
static mf_value read_long_branch_distance(mf_reader *r, const char *start) {
  mf_start_at(r, start + strlen(MF_UNKNOWN_TARGET_FLAG));
  mf_expect(r, MF_TOKEN_MC_SYMBOL, "an <mcsymbol>");
  return spelt(MF_VALUE_OTHER, respace(r, mf_text_since(r, start)));
}

static mf_value read_with_target_flags(mf_reader *r) {
  if (!strncmp(r->token.text.start, MF_UNKNOWN_TARGET_FLAG, strlen(MF_UNKNOWN_TARGET_FLAG)))
    return read_long_branch_distance(r, r->token.text.start);
  mf_advance(r);
  mf_expect(r, '(', "'('");
  uint32_t flag = mf_target_find(MF_NAMES_OPERAND_FLAG, r->token.text);
  if (!flag)
    mf_expected(r, "a target flag such as amdgpu-rel32-lo");
  mf_advance(r);
  mf_expect(r, ')', "')'");
  if (mf_at_word(r, "target-flags"))
    mf_expected(r, "an operand");
  mf_text place = r->token.text;
  mf_value value = mf_read_operand(r);
  if (value.kind == MF_VALUE_REG)
    mf_refuse(r, place, "a register takes no target flags");
  value.target_flags = (uint16_t)flag;
  return value;
}

static mf_value read_word(mf_reader *r) {
  static const mf_word float_types[] = {"half",     "bfloat", "float",     "double",
                                        "x86_fp80", "fp128",  "ppc_fp128", ""};
  static const mf_word calls[] = {"intrinsic",    "intpred", "floatpred",     "shufflemask", "blockaddress",
                                  "target-index", "liveout", "dbg-instr-ref", "lanemask",    ""};
  static const mf_word directives[] = {"same_value",
                                       "offset",
                                       "rel_offset",
                                       "def_cfa_register",
                                       "def_cfa_offset",
                                       "adjust_cfa_offset",
                                       "escape",
                                       "def_cfa",
                                       "llvm_def_aspace_cfa",
                                       "register",
                                       "remember_state",
                                       "restore",
                                       "restore_state",
                                       "undefined",
                                       "window_save",
                                       ""};
  mf_text word = r->token.text;
  if (mf_at_word(r, "_"))
    return mf_read_register_operand(r, 0);
  if (mf_at_word(r, "target-flags"))
    return read_with_target_flags(r);
  if (is_integer_type(word) || mf_find_word(float_types, word) >= 0)
    return read_typed_number(r);
  if (mf_at_word(r, "intrinsic") && !r->envelope->is_printed)
    return read_intrinsic(r);
  if (mf_find_word(calls, word) >= 0) {
    read_call(r);
    mf_read_offset(r);
    return spelt(MF_VALUE_OTHER, respace(r, mf_text_since(r, word.start)));
  }
  if (mf_find_word(directives, word) >= 0)
    return read_frame_directive(r);
  if (mf_at_word(r, "CustomRegMask"))
    return read_custom_mask(r);
  if (!mf_target_find(MF_NAMES_MASK, word))
    mf_expected(r, mf_target_find(MF_NAMES_REG, word) ? "a '$' before the register" : "an operand");
  mf_advance(r);
  return spelt(MF_VALUE_REG_MASK, mf_spell(r, word));
}

static mf_value read_subreg(mf_reader *r) {
  mf_text name = mf_text_from(r->token.text, (uint32_t)strlen("%subreg."));
  mf_value value = {.kind = MF_VALUE_SUBREG, .imm = mf_target_find(MF_NAMES_SUBREG, name)};
  if (!value.imm)
    mf_refuse_name(r, MF_NAMES_SUBREG, "sub-register index", name);
  return value;
}

mf_value mf_read_operand(mf_reader *r) {
  mf_value value;
  switch (r->token.kind) {
  case MF_TOKEN_REG_FLAG:
  case MF_TOKEN_PHYSICAL:
  case MF_TOKEN_VIRTUAL:
  case MF_TOKEN_NAMED_VIRTUAL: return mf_read_register_operand(r, 0);
  case MF_TOKEN_WORD: return read_word(r);
  case MF_TOKEN_STACK:
  case MF_TOKEN_FIXED_STACK: return read_frame_index(r);
  case MF_TOKEN_GLOBAL: return read_address(r, MF_VALUE_GLOBAL);
  case MF_TOKEN_SYMBOL:
  case MF_TOKEN_MC_SYMBOL: return read_address(r, MF_VALUE_SYMBOL);
  case MF_TOKEN_POOL_ENTRY: return read_address(r, MF_VALUE_OTHER);
  case MF_TOKEN_METADATA:
  case MF_TOKEN_METADATA_WORD: return read_metadata_operand(r);
  case MF_TOKEN_INTEGER: value = mf_imm((int64_t)r->token.number); break;
  case MF_TOKEN_SUBREG: value = read_subreg(r); break;
  case MF_TOKEN_BLOCK: value = mf_block_value(mf_locate(r->yaml.source, r->token.text).offset); break;
  case MF_TOKEN_SUFFIX:
    value = mf_imm(mf_read_delay(r->token.text));
    if (value.imm < 0)
      mf_expected(r, "a delay such as .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1");
    break;
  default: mf_expected(r, "an operand");
  }
  mf_advance(r);
  return value;
}
