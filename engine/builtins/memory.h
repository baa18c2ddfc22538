// Memory operands as values of a spec. An `access` is an instruction and an index among its memory operands.
#ifndef MF_BUILTINS_MEMORY_H
#define MF_BUILTINS_MEMORY_H

#include "analysis/alias.h"
#include "builtins/datum.h"
#include "builtins/edges.h"

// NULL if an edit has taken it away.
static inline const mf_access *mf_to_access(const mf_function *f, mf_datum datum) {
  mf_accesses accesses = mf_accesses_of(f, (mf_inst)(datum >> 32));
  return (uint32_t)datum < accesses.count ? &accesses.items[(uint32_t)datum] : NULL;
}

// A header only repeats those of its members.
static inline mf_datum mf_next_memory_operand(const mf_function *f, mf_cursor *cursor) {
  for (; cursor->at; cursor->at = mf_inst_at(f, cursor->at)->next_member, cursor->end = 0)
    if (mf_opcode_of(f, cursor->at) != MF_OP_BUNDLE && cursor->end < mf_accesses_of(f, cursor->at).count)
      return mf_pair(cursor->at, cursor->end++);
  return 0;
}

static inline mf_datum mf_only_access(const mf_function *f, mf_inst inst) {
  mf_cursor cursor = mf_cursor_at(inst);
  mf_datum first = mf_next_memory_operand(f, &cursor);
  return mf_next_memory_operand(f, &cursor) ? 0 : first;
}

static inline mf_datum mf_int_unless(uint64_t number, uint64_t unknown) {
  return number == unknown ? 0 : mf_from_int((int64_t)number);
}

// In SSA form, two instructions of one run of a block see the same value in any register that both name.
static inline bool mf_insts_may_alias(const mf_function *f, mf_inst a, mf_inst b) {
  mf_footprint first = mf_footprint_of(f, a);
  mf_footprint second = mf_footprint_of(f, b);
  bool is_one_run = f->properties & MF_SSA && mf_inst_at(f, a)->block == mf_inst_at(f, b)->block;
  return first.touches && second.touches &&
         mf_may_alias(f, &first, &second, is_one_run ? MF_SAME_VALUES : MF_ANY_VALUES);
}

#endif
