// One instruction: its text, and what its opcode adds to it.
#include "ir/assembly.h"
#include "mir/reader.h"
#include "mir/spell.h"

// What may follow the operands, in the order that llc prints them.
static const mf_word annotations[] = {"pre-instr-symbol",
                                      "post-instr-symbol",
                                      "heap-alloc-marker",
                                      "pcsections",
                                      "mmra",
                                      "cfi-type",
                                      "deactivation-symbol",
                                      "debug-instr-number",
                                      ""};

static bool at_register(const mf_reader *r) {
  return r->token.kind == MF_TOKEN_VIRTUAL || r->token.kind == MF_TOKEN_REG_FLAG ||
         r->token.kind == MF_TOKEN_PHYSICAL || r->token.kind == MF_TOKEN_NAMED_VIRTUAL || mf_at_word(r, "_");
}

static bool at_inst_end(const mf_reader *r) {
  return r->token.kind == MF_TOKEN_NEWLINE || r->token.kind == MF_TOKEN_COLONS || r->token.kind == '{' ||
         r->token.kind == '}';
}

static bool at_annotation(const mf_reader *r) {
  return r->token.kind == MF_TOKEN_WORD &&
         (mf_at_word(r, "debug-location") || mf_find_word(annotations, r->token.text) >= 0);
}

static void read_definitions(mf_reader *r) {
  if (!at_register(r))
    return;
  do
    MF_PUSH(r->f->arena, r->values, mf_read_register_operand(r, MF_DEF));
  while (mf_accept(r, ',') && at_register(r));
  if (!mf_accept(r, '='))
    mf_expected(r, "'='");
}

static uint32_t read_flags(mf_reader *r) {
  uint32_t flags = 0;
  for (int flag = 0;
       *r->token.text.start >= 'a' && (flag = mf_find_word(mf_inst_flag_words, r->token.text)) >= 0;
       mf_advance(r))
    flags |= 1U << flag;
  return flags;
}

static mf_opcode read_opcode(mf_reader *r) {
  if (r->token.kind != MF_TOKEN_WORD)
    mf_expected(r, "an instruction");
  mf_opcode opcode = (mf_opcode)mf_target_find(MF_NAMES_OPCODE, r->token.text);
  if (!opcode)
    mf_refuse_name(r, MF_NAMES_OPCODE, "instruction", r->token.text);
  mf_advance(r);
  return opcode;
}

// Each release of LLVM numbers the classes anew. Where an llc wrote "/* regdef:VGPR_32 */", that says which
// one the number meant.
static void renumber_asm_class(const mf_reader *r, mf_value *group) {
  const char *colon = memchr(r->last_end, ':', (size_t)(r->token.text.start - r->last_end));
  if (!colon || strncmp(r->last_end, " /* reg", strlen(" /* reg")) != 0 || colon[1] == '$')
    return;
  mf_text name = {colon + 1, (uint32_t)strcspn(colon + 1, " *")};
  mf_class class = (mf_class)mf_target_find(MF_NAMES_CLASS_LLVM, name);
  if (!class)
    mf_refuse_name(r, MF_NAMES_CLASS_LLVM, "register class", name);
  group->imm = mf_asm_group_with_class(group->imm, class);
}

static void read_operands(mf_reader *r, mf_opcode opcode) {
  bool trusts_comments = mf_is_asm(opcode) && (r->envelope->is_printed || r->envelope->is_older);
  while (!at_inst_end(r) && !at_annotation(r)) {
    MF_PUSH(r->f->arena, r->values, mf_read_operand(r));
    if (trusts_comments && MF_LAST(r->values).kind == MF_VALUE_IMM)
      renumber_asm_class(r, &MF_LAST(r->values));
    if (!mf_accept(r, ',') && !at_inst_end(r))
      mf_expected(r, "','");
  }
}

static void read_annotations(mf_reader *r, mf_inst inst) {
  mf_text found[MF_COUNT(annotations)] = {0};
  bool has_any = false;
  for (; at_annotation(r); mf_accept(r, ',')) {
    int index = mf_find_word(annotations, r->token.text);
    mf_advance(r);
    if (index < 0) {
      mf_inst_at(r->f, inst)->debug_location = mf_spell(r, mf_read_metadata(r));
    } else {
      const char *start = r->token.text.start;
      if (!mf_accept(r, MF_TOKEN_INTEGER) && !mf_accept(r, MF_TOKEN_MC_SYMBOL) &&
          !mf_accept(r, MF_TOKEN_GLOBAL))
        mf_read_metadata(r);
      found[index] = mf_text_since(r, start);
      has_any = true;
    }
  }
  if (!has_any)
    return;
  for (unsigned index = 0; index < MF_COUNT(found); index++)
    if (found[index].length)
      mf_putf(&r->respelt, "%s%s %.*s", r->respelt.count ? ", " : "", annotations[index],
              MF_TEXT_ARGS(found[index]));
  mf_inst_at(r->f, inst)->annotations = mf_spell_respelt(r);
}

// What the opcode adds

static bool is_implicit(const mf_value *value) { return value->flags & MF_IMPLICIT; }

// People write implicit operands anywhere, and LLVM holds them last.
static void put_implicit_last(mf_reader *r) {
  uint32_t count = r->values.count;
  uint32_t kept = 0;
  for (uint32_t index = 0; index < count; index++)
    if (is_implicit(&r->values.items[index]))
      MF_PUSH(r->f->arena, r->values, r->values.items[index]);
    else
      r->values.items[kept++] = r->values.items[index];
  memcpy(r->values.items + kept, r->values.items + count, (count - kept) * sizeof(mf_value));
  r->values.count = count;
}

static bool has_misplaced_implicit(const mf_reader *r) {
  for (uint32_t index = 1; index < r->values.count; index++)
    if (is_implicit(&r->values.items[index - 1]) && !is_implicit(&r->values.items[index]))
      return true;
  return false;
}

static void tie(const mf_reader *r, mf_text text, uint32_t use, uint32_t def) {
  mf_value *values = r->values.items;
  if (def >= r->values.count || !(values[def].flags & MF_DEF))
    mf_refuse(r, text, "operand %u is tied to operand %u, which is no definition", use, def);
  if (values[def].tied || use >= UINT8_MAX)
    mf_refuse(r, text, "operand %u cannot be tied: a definition has one tie, among the first %d operands",
              use, UINT8_MAX);
  values[def].tied = (uint8_t)(use + 1);
  values[use].tied = (uint8_t)(def + 1);
}

static void constrain_register(const mf_reader *r, mf_text text, mf_opcode opcode, uint32_t index) {
  mf_value *value = &r->values.items[index];
  mf_operand_desc desc =
      is_implicit(value) ? (mf_operand_desc){.tied_to = -1} : mf_opcode_operand(opcode, index);
  if (value->flags & MF_DEF)
    value->flags |= desc.is_early_clobber ? MF_EARLY_CLOBBER : 0;
  else if (value->tied)
    tie(r, text, index, value->tied - 1U);
  else if (desc.tied_to >= 0 && r->values.items[desc.tied_to].flags & MF_DEF)
    tie(r, text, index, (uint32_t)desc.tied_to);
}

static bool takes_subreg(mf_opcode opcode, uint32_t index) {
  if (opcode == MF_OP_REG_SEQUENCE)
    return index > 1 && index % 2 == 0;
  if (opcode == MF_OP_EXTRACT_SUBREG)
    return index == 2;
  return index == 3 && (opcode == MF_OP_INSERT_SUBREG || opcode == MF_OP_SUBREG_TO_REG);
}

// To LLVM a sub-register index is an immediate, which only its place tells apart.
static void classify_immediate(mf_value *value, mf_opcode opcode, uint32_t index) {
  bool is_subreg = takes_subreg(opcode, index) && value->imm > 0 && value->imm < MF_SUBREG_COUNT;
  value->kind = is_subreg ? MF_VALUE_SUBREG : MF_VALUE_IMM;
}

// llc reads wave32's implicit VCC as $vcc, and then makes it $vcc_lo.
static void narrow_vcc(mf_reader *r, uint32_t index) {
  r->values.items[index].reg = MF_REG_VCC_LO;
  if (r->envelope->is_printed)
    *mf_map_slot(&r->envelope->spelt_wide, r->f->operands.count + index) = true;
}

static void complete_operands(mf_reader *r, mf_text text, mf_opcode opcode) {
  bool has_block = false;
  if (!mf_is_asm(opcode) && has_misplaced_implicit(r))
    put_implicit_last(r);
  for (uint32_t index = 0; index < r->values.count; index++) {
    mf_value *value = &r->values.items[index];
    if (value->kind == MF_VALUE_REG) {
      constrain_register(r, text, opcode, index);
      if (value->reg == MF_REG_VCC && is_implicit(value) && r->f->subtarget.wave_size == 32 &&
          !mf_is_asm(opcode))
        narrow_vcc(r, index);
    } else if (value->kind == MF_VALUE_IMM || value->kind == MF_VALUE_SUBREG) {
      classify_immediate(value, opcode, index);
    }
    has_block |= value->kind == MF_VALUE_BLOCK;
  }
  if (has_block)
    MF_PUSH(r->scratch, r->branches, r->f->insts.count);
}

// An instruction's shape is its opcode and the kinds of its operands. The check before the first pass looks
// at one instruction of each shape, which this picks with a small cache of the shapes that it has met.
static void take_sample(mf_reader *r, mf_inst inst, mf_opcode opcode) {
  const mf_value *value = r->values.items;
  uint64_t shape =
      2U * opcode + (r->values.count && value->kind == MF_VALUE_REG && mf_is_virtual(value->reg));
  for (uint32_t n = 0; n < r->values.count; n++)
    shape = shape * 0x9e3779b97f4a7c15U + (uint64_t)value[n].kind * 4 +
            (value[n].flags & (MF_DEF | MF_IMPLICIT)) + 1;
  shape = mf_mix(shape) | 1;
  uint64_t *known = r->sampled[shape >> (64 - MF_SAMPLE_BITS)];
  if (known[0] == shape || known[1] == shape)
    return;
  MF_PUSH(r->f->arena, r->f->samples, inst);
  known[1] = known[0];
  known[0] = shape;
}

mf_inst mf_read_inst(mf_reader *r) {
  mf_function *f = r->f;
  const char *start = r->token.text.start;
  r->values.count = 0;
  read_definitions(r);
  uint32_t flags = read_flags(r);
  mf_opcode opcode = read_opcode(r);
  read_operands(r, opcode);
  complete_operands(r, mf_text_since(r, start), opcode);

  mf_inst inst = mf_new_inst(f, opcode, r->values.items, r->values.count);
  take_sample(r, inst, opcode);
  mf_inst_at(f, inst)->flags = flags;
  mf_inst_at(f, inst)->offset = (uint32_t)(start - r->yaml.source->text.start);
  if (mf_is_debug(f, inst))
    MF_EACH_OPERAND (operand, f, inst)
      if (mf_value_of(f, operand)->kind == MF_VALUE_REG && !mf_has_flag(f, operand, MF_DEF))
        mf_operand_at(f, operand)->value.flags |= MF_DEBUG_USE;
  if (r->token.kind == MF_TOKEN_WORD)
    read_annotations(r, inst);
  if (mf_accept(r, MF_TOKEN_COLONS) && r->token.kind != MF_TOKEN_NEWLINE)
    mf_inst_at(f, inst)->accesses = mf_read_accesses(r);
  return inst;
}
