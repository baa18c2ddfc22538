#include "validate/goals.h"

#include <sys/param.h>

#include "support/bitset.h"

mf_exploration mf_start_exploration(mf_arena *arena, const mf_executable *before,
                                    const mf_change_kind *changes) {
  mf_exploration explored = {before, changes,
                             .attempts = mf_allocate(arena, before->uops.count, sizeof *explored.attempts)};
  for (mf_context context = 0; context < MF_CONTEXT_COUNT; context++)
    explored.seen[context] = MF_NEW(arena, mf_coverage, before->uops.count);
  return explored;
}

void mf_forget_infections(mf_exploration *explored) {
  uint32_t count = explored->before->uops.count;
  memset(explored->seen[MF_AFTER_ESCAPE], 0, count * sizeof(mf_coverage));
  memset(explored->seen[MF_WHEN_INFECTED], 0, count * sizeof(mf_coverage));
  for (uint32_t n = 0; n < count; n++)
    explored->attempts[n][true] = 0;
}

static bool is_compare(const mf_tape_entry *entry) { return mf_meanings[entry->meaning].result == MF_AS_BIT; }

static bool is_altered(const mf_exploration *explored, const mf_tape_entry *entry) {
  return explored->changes[explored->before->uops.items[entry->uop].origin] == MF_ALTERED;
}

// Infection

// A bit for each word of the sources.
static unsigned infected_sources(const mf_infection *infection, const mf_tape_entry *entry) {
  unsigned sources = 0;
  for (unsigned n = 0; n < MF_TAPE_SOURCES; n++)
    sources |= (entry->links[n].part == MF_LOW_RESULT && infection->is_infected[entry->links[n].entry]) << n;
  return sources;
}

static bool combines_masks(const mf_executable *x, const mf_tape_entry *entry, const bool *is_mask) {
  for (unsigned n = 0; x->uops.items[entry->uop].lanes == MF_ON_SCALARS && n < MF_TAPE_SOURCES; n++)
    if (mf_meanings[entry->meaning].sources[n / 2] != MF_AS_BIT &&
        (entry->links[n].part == MF_CARRY_RESULT || is_mask[entry->links[n].entry]))
      return true;
  return false;
}

static size_t bit_of_value(uint32_t value, size_t size) { return (mf_mix(value) >> 32) * size >> 32; }

mf_infection mf_find_infection(mf_arena *arena, const mf_exploration *explored, const mf_trace *before,
                               const mf_trace *after) {
  mf_infection infection = {before, MF_NEW(arena, bool, before->tape.count),
                            MF_NEW(arena, bool, before->tape.count), 0};
  // A mask has the bits of other lanes too, so it is never infected.
  for (uint32_t n = 1; n < before->tape.count; n++)
    infection.is_mask[n] = combines_masks(before->x, &before->tape.items[n], infection.is_mask);
  if (!after)
    return infection;
  size_t size = 128 * (size_t)after->tape.count;
  uint64_t *computed = MF_NEW(arena, uint64_t, size / 64);
  MF_EACH_ITEM (entry, after->tape)
    mf_bit_set(computed, bit_of_value(entry->results[MF_LOW_RESULT], size));
  // A full tape lacks the end of its run.
  uint32_t count = after->tape.count == MF_LONGEST_TAPE ? before->tape.count / 2 : before->tape.count;
  for (uint32_t n = 1; n < count; n++) {
    const mf_tape_entry *entry = &before->tape.items[n];
    if (infection.is_mask[n])
      continue;
    bool takes_infected = infected_sources(&infection, entry);
    infection.is_infected[n] = (entry->input_count || takes_infected) && !is_compare(entry) &&
                               !mf_bit(computed, bit_of_value(entry->results[MF_LOW_RESULT], size));
    if (!infection.escape && (takes_infected || infection.is_infected[n]) && !is_altered(explored, entry))
      infection.escape = n;
  }
  return infection;
}

// Coverage

unsigned mf_merge_coverage(mf_coverage *seen, const mf_trace *trace) {
  unsigned witness = 0;
  uint8_t *old = (uint8_t *)seen;
  const uint8_t *fresh = (const uint8_t *)trace->coverage;
  size_t size = trace->x->uops.count * sizeof *seen;
  for (size_t start = 0; start < size; start += sizeof(uint64_t)) {
    uint64_t words[2] = {0, 1};
    if (start + sizeof *words <= size) {
      memcpy(&words[0], old + start, sizeof *words);
      memcpy(&words[1], fresh + start, sizeof *words);
    }
    for (size_t n = start; words[1] & ~words[0] && n < MIN(start + sizeof *words, size); n++)
      if (fresh[n] && !old[n]) {
        witness = fresh[n];
        old[n] = UINT8_MAX;
      }
  }
  return witness;
}

static bool note(mf_coverage seen, mf_run_feature feature) {
  bool is_new = !seen[feature];
  seen[feature] = UINT8_MAX;
  return is_new;
}

static bool has_equal_sources(const mf_tape_entry *compare) {
  return compare->sources[0] == compare->sources[2];
}

static bool note_outcome(mf_coverage seen, const mf_tape_entry *compare) {
  bool is_new = note(seen, compare->results[MF_CARRY_RESULT] ? MF_WAS_TRUE : MF_WAS_FALSE);
  return (has_equal_sources(compare) && note(seen, MF_HAD_EQUAL_SOURCES)) || is_new;
}

bool mf_note_infection(mf_exploration *explored, const mf_infection *infection) {
  const mf_tape *tape = &infection->before->tape;
  bool is_new = false;
  for (uint32_t n = infection->escape; n && n < tape->count; n++) {
    const mf_tape_entry *entry = &tape->items[n];
    is_new |= infection->is_infected[n] && note(explored->seen[MF_WHEN_INFECTED][entry->uop], MF_RAN);
    is_new |= n == infection->escape && note(explored->seen[MF_AFTER_ESCAPE][entry->uop], MF_RAN);
    if (!is_compare(entry))
      continue;
    is_new |= note_outcome(explored->seen[MF_AFTER_ESCAPE][entry->uop], entry);
    is_new |= infected_sources(infection, entry) &&
              note_outcome(explored->seen[MF_WHEN_INFECTED][entry->uop], entry);
  }
  return is_new;
}

// Goals

// A random one of the set bits.
static unsigned pick_bit(mf_dice *dice, unsigned bits) {
  for (unsigned skipped = bits & (bits - 1) ? mf_roll_below(dice, __builtin_popcount(bits)) : 0; skipped--;)
    bits &= bits - 1;
  return __builtin_ctz(bits);
}

static unsigned missing_outcomes(const mf_coverage seen) {
  return !seen[MF_WAS_FALSE] << MF_WAS_FALSE | !seen[MF_WAS_TRUE] << MF_WAS_TRUE |
         !seen[MF_HAD_EQUAL_SOURCES] << MF_HAD_EQUAL_SOURCES;
}

// False if the entry offers none.
static bool find_goal(mf_dice *dice, const mf_exploration *explored, const mf_infection *infection,
                      mf_goal *goal) {
  const mf_tape_entry *entry = &infection->before->tape.items[goal->entry];
  unsigned infected = infected_sources(infection, entry);
  goal->is_after_escape = infection->escape && goal->entry >= infection->escape;
  if (infection->is_mask[goal->entry]) {
    const uint8_t *seen = explored->seen[MF_IN_ANY_RUN][entry->uop];
    *goal = (mf_goal){goal->entry, MF_TURN_COMPARE, MF_WAS_TRUE, false};
    return explored->before->uops.items[entry->uop].may_join_conditions &&
           !(seen[MF_WAS_FALSE] && seen[MF_WAS_TRUE]);
  }
  if (is_compare(entry)) {
    mf_context context = !goal->is_after_escape ? MF_IN_ANY_RUN
                         : infected             ? MF_WHEN_INFECTED
                                                : MF_AFTER_ESCAPE;
    unsigned missing = missing_outcomes(explored->seen[context][entry->uop]);
    if (mf_meanings[entry->meaning].sources[2] == MF_AS_NO) // a test of a class or a bit
      missing &= ~(1U << MF_HAD_EQUAL_SOURCES);
    if (missing) {
      goal->kind = MF_TURN_COMPARE;
      goal->detail = pick_bit(dice, missing);
      return true;
    }
  }
  if (infected && !infection->is_infected[goal->entry]) {
    goal->kind = MF_EXPOSE_SOURCE;
    goal->detail = pick_bit(dice, infected);
    return goal->is_after_escape;
  }
  goal->kind = MF_VARY_SOURCES;
  return is_altered(explored, entry) && explored->has_few_changes;
}

// An operation in a loop offers one goal: that of its first turn, or of any.
mf_goals mf_list_goals(mf_dice *dice, mf_arena *arena, const mf_exploration *explored,
                       const mf_infection *infection) {
  const mf_tape *tape = &infection->before->tape;
  struct {
    uint32_t goal, turns;
  } *offers = mf_allocate(arena, explored->before->uops.count, sizeof *offers);
  mf_goals goals = {0};
  bool takes_first = mf_roll_below(dice, 2);
  for (uint32_t n = 1; n < tape->count; n++) {
    mf_goal goal = {.entry = n};
    uint32_t uop = tape->items[n].uop;
    if (!tape->items[n].meaning || !tape->items[n].input_count ||
        !find_goal(dice, explored, infection, &goal))
      continue;
    if (!offers[uop].turns++) {
      offers[uop].goal = goals.count;
      MF_PUSH(arena, goals, goal);
    } else if (goal.is_after_escape > goals.items[offers[uop].goal].is_after_escape ||
               (!takes_first && !mf_roll_below(dice, offers[uop].turns))) {
      goals.items[offers[uop].goal] = goal;
    }
  }
  return goals;
}

const mf_goal *mf_choose_goal(mf_dice *dice, mf_exploration *explored, const mf_tape *tape,
                              const mf_goals *goals) {
  const mf_goal *best = NULL;
  uint32_t least = UINT32_MAX;
  MF_EACH_ITEM (goal, *goals) {
    uint32_t attempts = explored->attempts[tape->items[goal->entry].uop][goal->is_after_escape];
    uint32_t cost = (attempts + 1) * (goal->is_after_escape || goal->kind == MF_VARY_SOURCES ? 1 : 4) *
                    (4 + mf_roll_below(dice, 8));
    best = cost <= least ? goal : best;
    least = MIN(cost, least);
  }
  if (best) {
    uint16_t *attempts = &explored->attempts[tape->items[best->entry].uop][best->is_after_escape];
    *attempts += *attempts < UINT16_MAX;
  }
  return best;
}

bool mf_steer_to_goal(const mf_steering *s, const mf_goal *goal) {
  const mf_tape_entry *entry = &s->trace->tape.items[goal->entry];
  switch (goal->kind) {
  case MF_TURN_COMPARE: return mf_steer_compare(s, entry, goal->detail);
  case MF_EXPOSE_SOURCE: return mf_steer_to_expose(s, entry, goal->detail);
  default: return mf_steer_to_vary(s, entry);
  }
}

static bool tests_for_match(const mf_tape *tape, const mf_tape_entry *entry) {
  uint32_t condition = entry->sources[4];
  return is_compare(entry) && (condition == MF_EQUAL || condition == (MF_LESS | MF_GREATER)) &&
         tape->items[entry->links[0].entry].input_count && tape->items[entry->links[2].entry].input_count;
}

uint32_t mf_steer_to_matches(const mf_steering *s, mf_coverage *seen, uint32_t start) {
  enum { MOST_MATCHED = 12 };
  const mf_tape *tape = &s->trace->tape;
  mf_map met = {.arena = s->arena};
  uint32_t first = 0;
  for (uint32_t n = start; n < tape->count && met.count < MOST_MATCHED; n++) {
    const mf_tape_entry *entry = &tape->items[n];
    if (tests_for_match(tape, entry) && !seen[entry->uop][MF_HAD_EQUAL_SOURCES] &&
        !(*mf_map_slot(&met, entry->uop))++ && mf_steer_compare(s, entry, MF_HAD_EQUAL_SOURCES))
      first = first ? first : n;
  }
  return first;
}

// It takes a compare that ran many times, and nearly always came out one way.
bool mf_steer_to_shorten(const mf_steering *s) {
  enum { FEWEST_TURNS = 4, TRIES = 32 };
  const mf_tape *tape = &s->trace->tape;
  struct {
    uint32_t first, outcomes[2];
  } *turns = mf_allocate(s->arena, s->trace->x->uops.count, sizeof *turns);
  mf_ids compares = {0};
  for (uint32_t n = 1; n < tape->count; n++) {
    const mf_tape_entry *entry = &tape->items[n];
    if (!is_compare(entry) || !entry->input_count || mf_is_float(mf_meanings[entry->meaning].sources[0]))
      continue;
    uint32_t *outcomes = turns[entry->uop].outcomes;
    outcomes[entry->results[MF_CARRY_RESULT] & 1]++;
    if (!turns[entry->uop].first || (outcomes[0] + outcomes[1] < FEWEST_TURNS && !mf_roll_below(s->dice, 4)))
      turns[entry->uop].first = n;
    if (outcomes[0] + outcomes[1] == FEWEST_TURNS)
      MF_PUSH(s->arena, compares, entry->uop);
  }
  const mf_tape_entry *best = NULL;
  for (unsigned n = 0, least = UINT32_MAX; compares.count && n < TRIES; n++) {
    uint32_t uop = compares.items[mf_roll_below(s->dice, compares.count)];
    const mf_tape_entry *entry = &tape->items[turns[uop].first];
    bool outcome = entry->results[MF_CARRY_RESULT];
    // A loop's bound seldom has many inputs behind it.
    unsigned cost = entry->input_count * (1 + mf_roll_below(s->dice, 8));
    if (turns[uop].outcomes[!outcome] <= turns[uop].outcomes[outcome] / FEWEST_TURNS && cost < least) {
      best = entry;
      least = cost;
    }
  }
  return best && mf_steer_compare(s, best, best->results[MF_CARRY_RESULT] ? MF_WAS_FALSE : MF_WAS_TRUE);
}
