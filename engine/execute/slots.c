// Gives registers, constants and symbols their words.
#include <stdlib.h>

#include "execute/decoder.h"
#include "execute/layout.h"
#include "execute/signature.h"
#include "mir/envelope.h"

// The most words that an instruction gathers in one place: the address of an image, with two descriptors.
enum { TEMPORARY_WORDS = 40 };

mf_slot mf_new_words(mf_decoder *d, unsigned count, bool is_vector) {
  mf_slot slot = {.word = d->x->words.count, .count = count, .flags = is_vector ? MF_SLOT_VECTOR : 0};
  while (count--)
    MF_PUSH(d->arena, d->x->words, (mf_word_info){.is_vector = is_vector});
  return slot;
}

mf_slot mf_temporary(mf_decoder *d, unsigned count, bool is_vector) {
  if (count > TEMPORARY_WORDS)
    return mf_new_words(d, count, is_vector);
  if (d->next_temporary == d->temporaries.count)
    MF_PUSH(d->scratch, d->temporaries, mf_new_words(d, TEMPORARY_WORDS, false).word);
  return (mf_slot){d->temporaries.items[d->next_temporary++], count, .flags = is_vector ? MF_SLOT_VECTOR : 0};
}

mf_slot mf_constant_slot(mf_decoder *d, uint64_t bits) {
  // A map has no key of all ones, so that constant takes the key of 0, which needs none.
  uint64_t *word = bits ? mf_map_slot(&d->constants, bits == UINT64_MAX ? 0 : bits) : NULL;
  if (word && !*word) {
    *word = d->x->words.count;
    MF_PUSH(d->arena, d->x->words, (mf_word_info){.value = (uint32_t)bits, .is_constant = true});
    MF_PUSH(d->arena, d->x->words, (mf_word_info){.value = bits >> 32, .is_constant = true});
  }
  return word ? (mf_slot){.word = *word, .count = 2} : (mf_slot){.word = MF_WORD_ZERO, .count = 1};
}

mf_reg mf_info_reg(const mf_function *f, const char *key) {
  const mf_attribute *info = mf_find_info(f, mf_text_of(key));
  return info && info->value.length ? mf_target_find(MF_NAMES_REG, mf_text_from(info->value, 1)) : 0;
}

uint64_t mf_info_number(const mf_function *f, const char *key, uint64_t otherwise) {
  const mf_attribute *info = mf_find_info(f, mf_text_of(key));
  if (!info || !info->value.length)
    return otherwise;
  return mf_text_is(info->value, "true") ? 1 : mf_leading_number(info->value.start);
}

// Registers

static bool is_vector_class(mf_class class) {
  return class && mf_class_banks(class) & (MF_BANK_VGPR | MF_BANK_AGPR);
}

static mf_slot slot_of_physical(mf_decoder *d, mf_reg reg) {
  static const struct {
    char name[sizeof "src_private_limit"];
    uint32_t high;
  } apertures[] = {{"src_shared_base", MF_SHARED_APERTURE},
                   {"src_shared_limit", MF_SHARED_APERTURE},
                   {"src_private_base", MF_PRIVATE_APERTURE},
                   {"src_private_limit", MF_PRIVATE_APERTURE}};
  for (unsigned n = 0; mf_reg_is_constant(reg) && n < MF_COUNT(apertures); n++)
    if (!strcmp(mf_target_string(MF_NAMES_REG, reg), apertures[n].name))
      return mf_constant_slot(d, mf_pair(apertures[n].high, n % 2 ? UINT32_MAX : 0));
  if (mf_reg_is_constant(reg))
    return MF_NO_SLOT;
  const mf_reg_info *info = &mf_reg_infos[reg == MF_REG_SRC_SCC ? MF_REG_SCC : reg];
  mf_slot slot = {.word = info->first_unit / 2,
                  .count = (info->unit_count + 1) / 2,
                  .flags = is_vector_class(info->base_class) ? MF_SLOT_VECTOR : 0};
  bool is_half = info->base_class && mf_class_bits(info->base_class) == 16;
  return is_half ? mf_bits_of_slot(slot, info->first_unit % 2 * 16, 16) : slot;
}

static unsigned size_of_vreg(const mf_decoder *d, mf_reg reg) {
  mf_class class = mf_class_of(d->f, reg);
  unsigned bits = class ? mf_class_bits(class) : 32;
  return bits == 1 ? d->x->wave_size : bits;
}

mf_slot mf_slot_of_reg(mf_decoder *d, mf_reg reg) {
  if (!mf_is_virtual(reg))
    return reg ? slot_of_physical(d, reg) : MF_NO_SLOT;
  mf_slot *slot = &d->vregs[reg - MF_FIRST_VREG];
  if (!slot->count) {
    unsigned bits = size_of_vreg(d, reg);
    uint8_t flags = slot->flags | MF_SLOT_VIRTUAL;
    *slot = mf_bits_of_slot(mf_new_words(d, (bits + 31) / 32, flags & MF_SLOT_VECTOR), 0, bits);
    slot->flags |= flags;
  }
  return *slot;
}

static bool only_moves(mf_opcode opcode) {
  return opcode == MF_OP_COPY || opcode == MF_OP_PHI || opcode == MF_OP_REG_SEQUENCE ||
         opcode == MF_OP_INSERT_SUBREG || opcode == MF_OP_WQM || opcode == MF_OP_SOFT_WQM ||
         opcode == MF_OP_STRICT_WWM || opcode == MF_OP_STRICT_WQM;
}

// These have no vector form. Their intrinsics ask for a source that is the same in all lanes.
static bool needs_uniform_source(mf_opcode opcode) {
  return opcode == MF_OP_S_BITREPLICATE_B64_B32 || opcode == MF_OP_S_QUADMASK_B32 ||
         opcode == MF_OP_S_QUADMASK_B64 || opcode == MF_OP_S_WQM_B32 || opcode == MF_OP_S_WQM_B64;
}

// Until si-fix-sgpr-copies has run, an SGPR that is computed from a VGPR stands for a VGPR.
static void spread_to_readers(mf_decoder *d, mf_reg vector, mf_ids *work) {
  const mf_function *f = d->f;
  MF_EACH_USE (use, f, vector) {
    mf_inst reader = mf_operand_at(f, use)->inst;
    mf_reg result = mf_result_of(f, reader);
    if (!mf_is_virtual(result) || mf_has_flag(f, use, MF_IMPLICIT) ||
        needs_uniform_source(mf_opcode_of(f, reader)) ||
        d->vregs[result - MF_FIRST_VREG].flags & (MF_SLOT_VECTOR | MF_SLOT_BOOLEANS))
      continue;
    if (only_moves(mf_opcode_of(f, reader)) || mf_opcode_is(mf_opcode_of(f, reader), MF_IS_SOP1) ||
        mf_opcode_is(mf_opcode_of(f, reader), MF_IS_SOP2)) {
      d->vregs[result - MF_FIRST_VREG].flags = MF_SLOT_VECTOR;
      MF_PUSH(d->scratch, *work, result);
    }
  }
}

void mf_find_vector_regs(mf_decoder *d) {
  const mf_function *f = d->f;
  mf_ids work = {0};
  d->vregs = MF_NEW(d->scratch, mf_slot, f->vregs.count);
  for (mf_reg reg = MF_FIRST_VREG; reg < MF_FIRST_VREG + f->vregs.count; reg++) {
    mf_class class = mf_class_of(f, reg);
    mf_operand def = mf_only_def(f, reg);
    mf_inst inst = def ? mf_operand_at(f, def)->inst : 0;
    mf_reg copied = inst && mf_opcode_of(f, inst) == MF_OP_COPY ? mf_reg_of(f, mf_operand_of(f, inst, 1)) : 0;
    if (class == MF_CLASS_VReg_1) {
      d->vregs[reg - MF_FIRST_VREG].flags = MF_SLOT_BOOLEANS;
    } else if (is_vector_class(class) ||
               (mf_is_physical(copied) && is_vector_class(mf_class_of(f, copied)))) {
      d->vregs[reg - MF_FIRST_VREG].flags = MF_SLOT_VECTOR;
      MF_PUSH(d->scratch, work, reg);
    }
  }
  while (work.count)
    spread_to_readers(d, MF_POP(work), &work);
}

// Symbols

mf_text mf_symbol_name(mf_decoder *d, const mf_value *value, int64_t *offset) {
  mf_token token = {.next = mf_copy_text(d->scratch, mf_spelt(d->f, value->spelling))};
  mf_scan_body(&token);
  const char *sign = mf_skip_blanks(token.next);
  *offset = *sign ? strtoll(sign + 1, NULL, 10) * (*sign == '-' ? -1 : 1) : 0;
  return mf_plain_name(d->scratch, mf_text_from(token.text, token.text.length ? 1 : 0));
}

// The program counter reads as 0, so a relative address is the absolute one.
static mf_slot slot_of_symbol(mf_decoder *d, const mf_value *value) {
  int64_t offset = 0;
  mf_text name = mf_symbol_name(d, value, &offset);
  const char *flag = value->target_flags ? mf_target_string(MF_NAMES_OPERAND_FLAG, value->target_flags) : "";
  uint64_t address = mf_symbol_address(mf_symbol_number(name));
  if (strstr(flag, "gotprel"))
    address = mf_region_start(MF_REGION_GOT) + 8 * (uint64_t)mf_symbol_number(name);
  else
    mf_find_lds_address(d->f, name, &address);
  if (strstr(flag, "rel") && mf_opcode_is(d->opcode, MF_IS_SOP2))
    offset -= d->past_pc + 4;
  address += offset;
  return mf_constant_slot(d, strstr(flag, "-hi") ? address >> 32 : address);
}

mf_slot mf_slot_of(mf_decoder *d, mf_operand operand) {
  const mf_value *value = mf_value_of(d->f, operand);
  switch (value->kind) {
  case MF_VALUE_REG: {
    mf_slot slot = mf_slot_of_reg(d, value->reg);
    if (mf_is_virtual(value->reg) && (value->flags & (MF_UNDEF | MF_DEF)) == MF_UNDEF) {
      // Words that nothing writes.
      slot.word = mf_new_words(d, slot.count, mf_is_vector(slot)).word;
    }
    return value->subreg
               ? mf_bits_of_slot(slot, mf_subreg_offset(value->subreg), mf_subreg_bits(value->subreg))
               : slot;
  }
  case MF_VALUE_IMM: return mf_constant_slot(d, value->imm);
  case MF_VALUE_FRAME_INDEX:
    return (mf_slot){.word = mf_map_get(&d->frame_addresses, value->spelling), .count = 1};
  case MF_VALUE_GLOBAL:
  case MF_VALUE_SYMBOL: return slot_of_symbol(d, value);
  default: return MF_NO_SLOT;
  }
}
