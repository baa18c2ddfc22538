// Finds where BEFORE and AFTER differ as text, so that the search can aim there. Between distant stages, that
// is everywhere.
#include "mir/envelope.h"
#include "validate/trial.h"

static uint64_t hash_of_value(const mf_function *f, const mf_value *value) {
  switch (value->kind) {
  case MF_VALUE_REG: return mf_pair(value->subreg, value->reg);
  case MF_VALUE_IMM:
  case MF_VALUE_SUBREG: return mf_mix(value->imm);
  case MF_VALUE_BLOCK: return value->block;
  default: return value->spelling ? mf_text_hash(mf_spelt(f, value->spelling)) : 0;
  }
}

// Of each instruction, in the order of the origins.
static uint64_t *hash_insts(mf_arena *arena, const mf_executable *x) {
  uint64_t *hashes = MF_NEW(arena, uint64_t, x->inst_count);
  for (uint32_t n = 0; n < x->inst_count; n++) {
    const mf_uop_origin *origin = &x->origins.items[n];
    const mf_inst_data *inst = mf_inst_at(origin->f, origin->inst);
    uint64_t hash = mf_hash_pair(mf_pair(inst->block, inst->opcode), inst->flags);
    MF_EACH_OPERAND (operand, origin->f, origin->inst)
      hash = mf_hash_pair(hash, hash_of_value(origin->f, mf_value_of(origin->f, operand)));
    hashes[n] = hash >> 1;
  }
  return hashes;
}

// With the instruction before it, and with whether it ends its block.
static uint64_t hash_in_place(const mf_executable *x, const uint64_t *hashes, uint32_t n) {
  const mf_inst_data *inst = mf_inst_at(mf_function_of(x), x->origins.items[n].inst);
  return mf_hash_pair(hashes[n] + !inst->next, n && inst->prev ? hashes[n - 1] : 0) >> 1;
}

static bool take(mf_map *counts, uint64_t hash) {
  uint64_t *count = mf_map_slot(counts, hash);
  return *count && (*count)--;
}

mf_change_kind *mf_find_changes(mf_arena *arena, const mf_executable *before, const mf_executable *after) {
  mf_change_kind *changes = MF_NEW(arena, mf_change_kind, before->origins.count + 1);
  mf_arena *scratch = mf_arena_child(arena);
  const uint64_t *old = hash_insts(scratch, before);
  const uint64_t *new = hash_insts(scratch, after);
  mf_map counts = {.arena = scratch};
  for (uint32_t n = 0; n < after->inst_count; n++) {
    ++*mf_map_slot(&counts, new[n]);
    ++*mf_map_slot(&counts, hash_in_place(after, new, n));
  }
  // Those that are in their places go first, so that it is the right one of two equal instructions that is
  // missed.
  for (uint32_t n = 0; n < before->inst_count; n++)
    changes[n] =
        take(&counts, hash_in_place(before, old, n)) && take(&counts, old[n]) ? MF_UNCHANGED : MF_DISPLACED;
  for (uint32_t n = 0; n < before->inst_count; n++)
    if (changes[n] && !take(&counts, old[n]))
      changes[n] = MF_ALTERED;
    else if (changes[n] && n && changes[n - 1] == MF_ALTERED)
      changes[n] = MF_UNCHANGED;
  mf_arena_free(scratch);
  return changes;
}
