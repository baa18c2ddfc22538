#include "passes/sgpr_copies/score.h"

#include "analysis/values.h"
#include "passes/sgpr_copies/repair.h"

enum {
  // A chain must be this much longer than its costs to stay scalar.
  MARGIN = 3,
  // Scores saturate, so that time stays linear. Each walk may take OWN_STEPS, and draws any more from a
  // reserve that grows with the function.
  OWN_STEPS = 64,
  RESERVE = 1 << 17,
  RESERVE_PER_INST = 8,
  MOST_SIBLINGS = 1024,
};

typedef struct {
  mf_inst copy;
  mf_ids chain;    // less what other copies have taken to the vector unit
  mf_inst busiest; // the first instruction of the chain that the most copies reach: they are its siblings
  uint32_t cost;   // its words, and the copies back to VGPRs
  uint32_t source; // the first candidate that copies the same value
  uint32_t counted;
  bool must_move, has_moved;
} candidate;

// `walked`, `chained` and `counted` hold the serial number of the last search that came by.
typedef struct {
  mf_ids reached_by;
  uint32_t walked, chained;
  bool needs_vgprs; // a copy to them, for a reader that takes nothing else
} inst_note;

struct mf_scores {
  mf_function *f;
  mf_arena *arena;
  MF_VECTOR(candidate) candidates;
  mf_ids note_numbers; // by instruction, from 1: few are ever reached
  MF_VECTOR(inst_note) notes;
  mf_ids stack, readers, chain;
  uint32_t serial;
  uint64_t reserve;
};

mf_scores *mf_scores_new(mf_function *f, mf_arena *arena) {
  mf_scores *s = MF_NEW(arena, mf_scores, 1);
  *s = (mf_scores){.f = f, .arena = arena, .reserve = RESERVE + (uint64_t)RESERVE_PER_INST * f->insts.count};
  return s;
}

// It lasts until the next instruction gets its first note.
static inst_note *note_of(mf_scores *s, mf_inst inst) {
  uint32_t *number = &s->note_numbers.items[inst];
  if (!*number) {
    MF_PUSH(s->arena, s->notes, (inst_note){0});
    *number = s->notes.count;
  }
  return &s->notes.items[*number - 1];
}

static bool returns_to_vgprs(mf_scores *s, mf_inst inst) {
  if (mf_opcode_of(s->f, inst) == MF_OP_REG_SEQUENCE)
    return mf_class_banks(mf_class_of(s->f, mf_result_of(s->f, inst))) == MF_BANK_VGPR;
  inst_note *note = note_of(s, inst);
  if (!note->needs_vgprs && mf_is_copy_to_vector(s->f, inst))
    note->needs_vgprs = !mf_keep_in_sgprs(s->f, inst);
  return note->needs_vgprs;
}

// There are no bundles yet, so the opcode tells.
static bool has_trait(const mf_scores *s, mf_inst inst, mf_trait trait) {
  return mf_opcode_is(mf_opcode_of(s->f, inst), trait);
}

static void reach(mf_scores *s, mf_inst reader) {
  inst_note *note = note_of(s, reader);
  if (note->chained != s->serial && has_trait(s, reader, MF_IS_SALU)) {
    note->chained = s->serial;
    MF_PUSH(s->arena, s->chain, reader);
  }
  MF_PUSH(s->arena, s->stack, reader);
}

// Gives what is left of the steps.
static uint64_t reach_readers(mf_scores *s, mf_inst inst, uint64_t steps) {
  mf_function *f = s->f;
  mf_reg result = mf_result_of(f, inst);
  if (result == MF_REG_SCC || (has_trait(s, inst, MF_IS_isCompare) && has_trait(s, inst, MF_IS_SALU))) {
    s->readers.count = 0;
    if (mf_scc_write_of(f, inst))
      mf_collect_readers(f, mf_scc_write_of(f, inst), s->arena, &s->readers);
    for (uint32_t index = 0; index < s->readers.count && steps; index++, steps--)
      if (!mf_scc_write_of(f, mf_owner_of(f, s->readers.items[index])))
        reach(s, mf_owner_of(f, s->readers.items[index]));
  } else if (mf_is_virtual(result) && mf_is_scalar_class(mf_class_of(f, result)) &&
             !has_trait(s, inst, MF_IS_VALU)) {
    for (mf_operand use = mf_vreg_at(f, result)->uses.first; use && steps;
         use = mf_operand_at(f, use)->next, steps--)
      reach(s, mf_owner_of(f, use));
  }
  return steps;
}

void mf_score_copy(mf_scores *s, mf_inst copy) {
  candidate c = {.copy = copy, .cost = mf_class_bits(mf_class_of(s->f, mf_result_of(s->f, copy))) / 32};
  MF_EXTEND(s->arena, s->note_numbers, s->f->insts.count);
  s->serial++;
  uint64_t steps = OWN_STEPS + s->reserve;
  MF_PUSH(s->arena, s->stack, copy);
  while (s->stack.count) {
    mf_inst inst = MF_POP(s->stack);
    inst_note *note = note_of(s, inst);
    if (note->walked == s->serial)
      continue;
    note->walked = s->serial;
    if (returns_to_vgprs(s, inst)) {
      c.cost++;
      continue;
    }
    steps = reach_readers(s, inst, steps);
  }
  if (steps < s->reserve)
    s->reserve = steps;
  MF_RESERVE(s->arena, c.chain, s->chain.count);
  MF_EACH_ITEM (inst, s->chain)
    MF_PUSH(s->arena, c.chain, *inst);
  s->chain.count = 0;
  MF_PUSH(s->arena, s->candidates, c);
}

// They are counted first, since lists that grow would be most of the pass's memory.
static void find_siblings(mf_scores *s) {
  MF_EACH_ITEM (c, s->candidates)
    MF_EACH_ITEM (inst, c->chain)
      note_of(s, *inst)->reached_by.capacity += note_of(s, *inst)->reached_by.capacity < MOST_SIBLINGS;
  MF_EACH_ITEM (note, s->notes)
    note->reached_by.items = MF_NEW(s->arena, uint32_t, note->reached_by.capacity);
  MF_EACH_ITEM (c, s->candidates)
    MF_EACH_ITEM (inst, c->chain) {
      mf_ids *siblings = &note_of(s, *inst)->reached_by;
      if (siblings->count < MOST_SIBLINGS)
        MF_PUSH(s->arena, *siblings, (uint32_t)(c - s->candidates.items));
    }
}

static const mf_ids *siblings_of(mf_scores *s, const candidate *c) {
  return &note_of(s, c->busiest)->reached_by;
}

// Selection takes the scalar unit only for uniform values, so a chain shows that one lane will do. But it has
// no other way to call.
static bool shows_uniformity(const mf_scores *s, const mf_ids *chain) {
  MF_EACH_ITEM (inst, *chain)
    if (!mf_is_returning_call(s->f, *inst))
      return true;
  return false;
}

// The siblings would have to read a lane too, once for each value that they copy.
static bool scores_too_low(mf_scores *s, candidate *c) {
  if (!shows_uniformity(s, &c->chain))
    return true;
  c->busiest = c->chain.items[0];
  MF_EACH_ITEM (inst, c->chain)
    if (note_of(s, *inst)->reached_by.count > siblings_of(s, c)->count)
      c->busiest = *inst;

  uint32_t needed = MARGIN + c->cost;
  s->serial++;
  for (uint32_t index = 0; index < siblings_of(s, c)->count && needed <= c->chain.count; index++) {
    const candidate *sibling = &s->candidates.items[siblings_of(s, c)->items[index]];
    uint32_t *counted = &s->candidates.items[sibling->source].counted;
    if (sibling != c && !sibling->has_moved && *counted != s->serial) {
      *counted = s->serial;
      needed++;
    }
  }
  c->must_move = needed > c->chain.count;
  return c->must_move;
}

static void find_sources(mf_scores *s) {
  mf_map firsts = {.arena = s->arena};
  for (uint32_t index = 0; index < s->candidates.count; index++) {
    candidate *c = &s->candidates.items[index];
    const mf_value *source = mf_value_of(s->f, mf_operand_of(s->f, c->copy, 1));
    uint64_t *first = mf_map_slot(&firsts, mf_pair(source->reg, source->subreg));
    if (!*first)
      *first = index + 1;
    c->source = (uint32_t)*first - 1;
  }
}

// Scoring a long chain again draws on the reserve too, or else cuts the chain short.
static void limit_rescoring(mf_scores *s, mf_ids *chain) {
  if (chain->count <= OWN_STEPS)
    return;
  if (chain->count <= s->reserve)
    s->reserve -= chain->count;
  else
    chain->count = OWN_STEPS;
}

// Its chain goes with it, and no longer counts for its siblings, whose scores may then be too low.
static void move_chain(mf_scores *s, candidate *moving_copy) {
  uint32_t taken = ++s->serial;
  MF_EACH_ITEM (inst, moving_copy->chain)
    note_of(s, *inst)->chained = taken;
  MF_EACH_ITEM (index, *siblings_of(s, moving_copy)) {
    candidate *sibling = &s->candidates.items[*index];
    if (sibling == moving_copy || sibling->has_moved || sibling->must_move)
      continue;
    limit_rescoring(s, &sibling->chain);
    uint32_t kept = 0;
    MF_EACH_ITEM (inst, sibling->chain)
      if (note_of(s, *inst)->chained != taken)
        sibling->chain.items[kept++] = *inst;
    sibling->chain.count = kept;
    if (scores_too_low(s, sibling))
      MF_PUSH(s->arena, s->stack, *index);
  }
  moving_copy->has_moved = true;
}

void mf_decide_copies(mf_scores *s, mf_ids *moving, mf_ids *staying) {
  find_sources(s);
  find_siblings(s);
  for (uint32_t index = 0; index < s->candidates.count; index++)
    if (scores_too_low(s, &s->candidates.items[index]))
      MF_PUSH(s->arena, s->stack, index);
  while (s->stack.count) {
    candidate *moving_copy = &s->candidates.items[MF_POP(s->stack)];
    if (!moving_copy->has_moved) {
      move_chain(s, moving_copy);
      MF_PUSH(s->arena, *moving, moving_copy->copy);
    }
  }
  MF_EACH_ITEM (c, s->candidates)
    if (!c->has_moved)
      MF_PUSH(s->arena, *staying, c->copy);
}
