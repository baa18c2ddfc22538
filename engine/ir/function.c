// A new function, its virtual registers, and what it knows of physical ones.
#include <ctype.h>

#include "ir/limits.h"
#include "ir/links.h"
#include "ir/mutate.h"
#include "support/bitset.h"

// Worked out when first asked for, since the reader fills in the function after it is made.
struct mf_unit_sets {
  uint64_t *reserved;
  MF_VECTOR(uint64_t *) preserved; // by the spelling of the mask
};

struct mf_unit_sets *mf_new_unit_sets(mf_arena *arena) {
  return MF_NEW(arena, struct mf_unit_sets, 1);
}

mf_function *mf_function_new(mf_arena *arena) {
  mf_function *f = MF_NEW(arena, mf_function, 1);
  f->arena = arena;
  f->reporter = mf_arena_reporter(arena);
  f->spellings.arena = arena;
  f->unit_sets = mf_new_unit_sets(arena);
  // Number 0 of each kind is an empty node, so that "none" can be looked at.
  MF_EXTEND(arena, f->blocks, 1);
  MF_EXTEND(arena, f->insts, 1);
  MF_EXTEND(arena, f->operands, 1);
  return f;
}

void mf_track_edits(mf_function *f, bool on) {
  f->is_unedited.count = on ? f->insts.count : 0;
  MF_RESERVE(f->arena, f->is_unedited, f->is_unedited.count);
  if (on)
    memset(f->is_unedited.items, true, f->is_unedited.count);
}

mf_reg mf_new_vreg(mf_function *f, mf_class class) {
  MF_PUSH(f->arena, f->vregs, (mf_vreg_data){.number = f->next_vreg_number++, .class = class});
  return MF_FIRST_VREG + f->vregs.count - 1;
}

void mf_set_class(mf_function *f, mf_reg vreg, mf_class class) {
  if (f->is_unedited.count && class != mf_vreg_at(f, vreg)->class) {
    MF_EACH_DEF (def, f, vreg)
      mf_note_edit(f, mf_operand_at(f, def)->inst);
    MF_EACH_USE (use, f, vreg)
      mf_note_edit(f, mf_operand_at(f, use)->inst);
  }
  mf_vreg_at(f, vreg)->class = class;
  f->version++;
}

mf_vreg_extras *mf_writable_extras(mf_function *f, mf_reg vreg) {
  MF_EXTEND(f->arena, f->vreg_extras, f->vregs.count);
  return &f->vreg_extras.items[vreg - MF_FIRST_VREG];
}

void mf_set_preferred(mf_function *f, mf_reg vreg, mf_reg preferred) {
  if (mf_extras_of(f, vreg)->preferred == preferred)
    return;
  mf_writable_extras(f, vreg)->preferred = preferred;
  f->version++;
}

// Of each register that the text names after a $.
static void add_named_units(uint64_t *units, mf_text text) {
  const char *end = text.start + text.length;
  for (const char *at = text.start; at < end;) {
    if (*at++ != '$')
      continue;
    const char *name = at;
    while (at < end && (isalnum((unsigned char)*at) || *at == '_'))
      at++;
    mf_add_reg_units(units, mf_target_find(MF_NAMES_REG, mf_text_between(name, at)));
  }
}

const uint64_t *mf_preserved_units(const mf_function *f, const mf_value *mask) {
  MF_EXTEND(f->arena, f->unit_sets->preserved, (size_t)mask->spelling + 1);
  uint64_t **units = &f->unit_sets->preserved.items[mask->spelling];
  if (*units)
    return *units;
  *units = mf_bitset_new(f->arena, MF_UNIT_COUNT);
  mf_text text = mf_names_text(&f->spellings, mask->spelling);
  uint32_t named = mf_target_find(MF_NAMES_MASK, text);
  for (mf_unit unit = 1; named && unit < MF_UNIT_COUNT; unit++)
    if (mf_mask_preserves_unit(named, unit))
      mf_bit_set(*units, unit);
  add_named_units(*units, text);
  mf_add_reg_units(*units, MF_REG_EXEC);
  mf_add_reg_units(*units, MF_REG_MODE);
  return *units;
}

static uint64_t *find_reserved(const mf_function *f) {
  static const struct {
    char key[24];
    uint16_t otherwise;
  } set_aside[] = {
      {"scratchRSrcReg", MF_REG_PRIVATE_RSRC_REG},
      {"frameOffsetReg", MF_REG_FP_REG},
      {"stackPtrOffsetReg", MF_REG_SP_REG},
      {"longBranchReservedReg", 0},
      {"sgprForEXECCopy", 0},
      {"vgprForAGPRCopy", 0},
      {"wwmReservedRegs", 0},
  };
  uint64_t *units = mf_bitset_new(f->arena, MF_UNIT_COUNT);
  mf_limits limits = mf_function_limits(f);
  mf_add_reserved_units(units, &limits);
  for (size_t index = 0; index < MF_COUNT(set_aside); index++) {
    const mf_attribute *info = mf_find_info(f, mf_text_of(set_aside[index].key));
    if (info)
      add_named_units(units, info->value);
    else
      mf_add_reg_units(units, set_aside[index].otherwise);
  }
  return units;
}

bool mf_is_reserved(const mf_function *f, mf_reg reg) {
  // Most functions ask about these alone.
  if (mf_is_exec(reg) || reg == MF_REG_MODE)
    return true;
  if (!mf_is_physical(reg) || reg == MF_REG_SCC)
    return false;
  if (!f->unit_sets->reserved)
    f->unit_sets->reserved = find_reserved(f);
  // Its units are consecutive, and at most 64.
  const mf_reg_info *info = &mf_reg_infos[reg];
  const uint64_t *word = &f->unit_sets->reserved[info->first_unit / 64];
  uint64_t units = UINT64_MAX >> (64 - info->unit_count);
  unsigned shift = info->first_unit % 64;
  uint64_t spilled = units >> 1 >> (63 - shift);
  return word[0] & units << shift || (spilled && word[1] & spilled);
}
