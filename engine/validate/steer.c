// Finds an input that gives a computed value, by propagation-based local search, as some SMT solvers do: it
// picks one source that can give the wanted result, and goes on to the operation that computed that source.
// It knows no inverse of any operation. It tries a candidate in each lane of the executor's own loops.
#include <stdlib.h>

#include "execute/floats.h"
#include "validate/mutate.h"

enum { CANDIDATES = MF_MAX_LANES, LONGEST_PATH = 64, MOST_REFINEMENTS = 10, EVALUATION_COST = 24 };

static const mf_tape_entry *entry_at(const mf_steering *s, mf_tape_link link) {
  return &s->trace->tape.items[link.entry];
}

// `source` counts words here, as the tape does.
static mf_number_type type_of(const mf_tape_entry *entry, unsigned source) {
  return mf_meanings[entry->meaning].sources[source / 2];
}

static mf_result_part main_part(const mf_tape_entry *entry) {
  return mf_meanings[entry->meaning].result == MF_AS_BIT ? MF_CARRY_RESULT : MF_LOW_RESULT;
}

// The results of the entry, with each candidate in place of one source.
static void try_candidates(const mf_steering *s, const mf_tape_entry *entry, unsigned source,
                           const uint32_t *candidates, mf_result_part part, uint32_t *results) {
  mf_lane_row rows[MF_TAPE_SOURCES];
  mf_sources sources = {0};
  mf_results out = {0};
  for (unsigned n = 0; n < MF_TAPE_SOURCES && type_of(entry, n); n++) {
    for (unsigned lane = 0; lane < CANDIDATES; lane++)
      rows[n][lane] = entry->sources[n];
    (n % 2 ? sources.high : sources.low)[n / 2] = n == source ? candidates : rows[n];
  }
  mf_evaluate(entry->meaning, &sources, s->trace->mode, CANDIDATES, &out);
  memcpy(results,
         part == MF_LOW_RESULT    ? out.low
         : part == MF_HIGH_RESULT ? out.high
                                  : out.carry,
         sizeof out.low);
  *s->work += EVALUATION_COST;
}

// Candidates

// Those that would be right for a sum, a product, a shift or logic, and then some at random.
static void guess(const mf_steering *s, const mf_tape_entry *entry, unsigned source, uint32_t result,
                  uint32_t wanted, uint32_t *candidates) {
  uint32_t own = entry->sources[source];
  uint32_t other = entry->sources[source < 2 ? source + 2 : source % 2];
  unsigned shift = other % 32;
  float x = mf_float_value(own);
  float now = mf_float_value(result);
  float goal = mf_float_value(wanted);
  const float floats[] = {goal * 2,
                          goal / 2,
                          goal + 0.25F,
                          goal - 0.25F,
                          -goal,
                          x + (goal - now),
                          x - (goal - now),
                          x * goal / now,
                          goal / mf_float_value(other),
                          -x,
                          0.5F,
                          1,
                          -0.5F,
                          (float)(int32_t)wanted};
  const uint32_t integers[] = {wanted,
                               wanted + 1,
                               wanted - 1,
                               ~wanted,
                               own + (wanted - result),
                               own - (wanted - result),
                               own ^ wanted ^ result,
                               wanted << shift,
                               wanted >> shift,
                               wanted << shift | wanted >> -shift % 32,
                               wanted / (other ? other : 1),
                               0,
                               1,
                               UINT32_MAX};
  mf_number_type type = type_of(entry, source);
  unsigned count = 0;
  candidates[count++] = wanted;
  for (unsigned n = 0; n < (type == MF_AS_F32 ? MF_COUNT(floats) : MF_COUNT(integers)); n++)
    candidates[count++] = type == MF_AS_F32 ? mf_float_bits(floats[n]) : integers[n];
  for (; count < CANDIDATES; count++) {
    uint64_t random = mf_roll(s->dice);
    mf_style tame = type == MF_AS_F32   ? MF_UNIT_FLOATS + count % 2
                    : type == MF_AS_F16 ? MF_MODEST_HALVES
                                        : MF_TAME_MIXTURE;
    candidates[count] = count >= CANDIDATES - 8          ? mf_draw(MF_WILD_MIXTURE, random, 6)
                        : count % 4 || type == MF_AS_F32 ? mf_draw(tame, random, 4)
                                                         : wanted + mf_draw(MF_SIGNED_INTEGERS, random, 4);
  }
  for (unsigned n = 0; type == MF_AS_BIT && n < CANDIDATES; n++)
    candidates[n] = !own;
}

// Floats in their order, so that a search by halves works for both kinds. It is its own inverse.
static uint32_t ordinal(uint32_t bits, bool is_float) {
  return is_float && bits >> 31 ? bits ^ INT32_MAX : bits;
}

static uint64_t distance(uint32_t a, uint32_t b, bool is_float) {
  if (is_float && a != b && isnan(mf_float_value(a)))
    return UINT64_MAX;
  return is_float ? llabs((int64_t)(int32_t)ordinal(a, true) - (int32_t)ordinal(b, true))
                  : llabs((int32_t)(a - b));
}

typedef struct {
  unsigned source;
  uint32_t value;
  uint64_t distance;
} solution;

// The value of one source that brings the result closest to what is wanted, and away from what it is.
static solution solve_for(const mf_steering *s, const mf_tape_entry *entry, unsigned source,
                          mf_result_part part, uint32_t wanted) {
  bool gives_float = mf_meanings[entry->meaning].result == MF_AS_F32 && part == MF_LOW_RESULT;
  bool takes_float = type_of(entry, source) == MF_AS_F32;
  solution best = {source, entry->sources[source], UINT64_MAX};
  mf_lane_row candidates;
  mf_lane_row results;
  guess(s, entry, source, entry->results[part], wanted, candidates);
  for (unsigned round = 0; best.distance && round < MOST_REFINEMENTS; round++) {
    uint64_t last = best.distance;
    try_candidates(s, entry, source, candidates, part, results);
    for (unsigned n = 0; n < CANDIDATES; n++)
      if (results[n] != entry->results[part] && distance(results[n], wanted, gives_float) < best.distance)
        best = (solution){source, candidates[n], distance(results[n], wanted, gives_float)};
    if (best.distance == last || type_of(entry, source) == MF_AS_BIT)
      break;
    for (unsigned n = 0; n < CANDIDATES; n++)
      candidates[n] =
          ordinal(ordinal(best.value, takes_float) + (n % 2 ? 1U << n / 2 : -(1U << n / 2)), takes_float);
  }
  return best;
}

// The sources that some input decides, in the order in which to try them. Mostly the one with the fewest
// inputs behind it comes first, since a change that takes a short path has few other effects.
static unsigned order_sources(const mf_steering *s, const mf_tape_entry *entry,
                              unsigned order[MF_TAPE_SOURCES]) {
  uint32_t keys[MF_TAPE_SOURCES];
  unsigned count = 0;
  bool is_random = !mf_roll_below(s->dice, 3);
  for (unsigned source = 0; source < MF_TAPE_SOURCES; source++) {
    uint32_t inputs = entry_at(s, entry->links[source])->input_count;
    if (!inputs)
      continue;
    uint32_t key = (is_random ? 0 : inputs) << 8 | mf_roll_below(s->dice, 256);
    unsigned at = count++;
    for (; at && keys[at - 1] > key; at--) {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    }
    keys[at] = key;
    order[at] = source;
  }
  return count;
}

// Propagation

static bool set_source(const mf_steering *s, const mf_tape_entry *entry, unsigned source, uint32_t value,
                       unsigned depth);

static bool flip_condition(const mf_steering *s, mf_tape_link link, unsigned depth);
static bool steer_compare(const mf_steering *s, const mf_tape_entry *compare, mf_run_feature outcome,
                          unsigned depth);

static bool give(const mf_steering *s, const mf_tape_entry *input, uint32_t value) {
  mf_spot spot = input->spot;
  bool may_fill = mf_space_of(spot) != MF_IN_REGISTER;
  if (may_fill && !mf_roll_below(s->dice, mf_space_of(spot) == MF_IN_FUNCTION ? 3 : 5))
    MF_PUSH(s->arena, s->input->given, (mf_given){mf_fill_spot(spot), value});
  MF_PUSH(s->arena, s->input->given, (mf_given){spot, value});
  return true;
}

static bool is_nan(uint32_t bits) { return isnan(mf_float_value(bits)); }

// A NaN spreads through all that follows, so only the operation that made it can mend it.
static mf_tape_link origin_of_nan(const mf_steering *s, mf_tape_link link) {
  for (unsigned source = 0; source < MF_TAPE_SOURCES && link.part == MF_LOW_RESULT;) {
    const mf_tape_entry *entry = entry_at(s, link);
    bool is_float =
        type_of(entry, source) == MF_AS_F32 || (entry->meaning == MF_DO_V_CNDMASK_B32 && source < 4);
    if (is_float && is_nan(entry->results[MF_LOW_RESULT]) && is_nan(entry->sources[source]) &&
        entry_at(s, entry->links[source])->input_count) {
      link = entry->links[source];
      source = 0;
    } else {
      source += 2;
    }
  }
  return link;
}

static bool set_result(const mf_steering *s, mf_tape_link link, uint32_t wanted, unsigned depth) {
  link = origin_of_nan(s, link);
  const mf_tape_entry *entry = entry_at(s, link);
  if (!entry->meaning)
    return give(s, entry, wanted);
  unsigned order[MF_TAPE_SOURCES];
  solution best = {.distance = UINT64_MAX};
  // A float need not be exact.
  uint64_t tolerance = mf_meanings[entry->meaning].result == MF_AS_F32 ? 1 << 12 : 0;
  for (unsigned n = 0, count = order_sources(s, entry, order); n < count && best.distance > tolerance; n++) {
    solution each = solve_for(s, entry, order[n], link.part, wanted);
    best = each.distance < best.distance ? each : best;
  }
  return best.distance != UINT64_MAX && set_source(s, entry, best.source, best.value, depth);
}

// Logic on masks: it flips one source that decides the watched lane's bit or, if none does alone, both.
static bool flip_logic(const mf_steering *s, const mf_tape_entry *entry, unsigned depth) {
  unsigned half = mf_number_bits(mf_meanings[entry->meaning].result) == 64 ? s->trace->watched_lane / 32 : 0;
  uint32_t bit = 1U << s->trace->watched_lane % 32;
  unsigned order[MF_TAPE_SOURCES];
  unsigned count = order_sources(s, entry, order);
  for (unsigned n = 0; n < count; n++) {
    bool is_condition = type_of(entry, order[n]) == MF_AS_BIT;
    mf_lane_row flipped = {entry->sources[order[n]] ^ (is_condition ? 1 : bit)};
    mf_lane_row results;
    try_candidates(s, entry, order[n], flipped, half, results);
    if ((*results ^ entry->results[half]) & bit)
      return flip_condition(s, entry->links[order[n]], depth + 1);
  }
  bool is_flipped = false;
  for (unsigned n = 0; n < count; n++)
    if (order[n] % 2 == half)
      is_flipped |= flip_condition(s, entry->links[order[n]], depth + LONGEST_PATH / 6);
  return is_flipped;
}

// The watched lane's bit of a mask, or $scc.
static bool flip_condition(const mf_steering *s, mf_tape_link link, unsigned depth) {
  const mf_tape_entry *entry = entry_at(s, link);
  if (depth >= LONGEST_PATH)
    return false;
  if (!entry->meaning)
    return give(s, entry, entry->results[MF_LOW_RESULT] ? 0 : UINT32_MAX);
  if (link.part != MF_CARRY_RESULT)
    return flip_logic(s, entry, depth);
  if (main_part(entry) != MF_CARRY_RESULT)
    return set_result(s, link, !entry->results[link.part], depth);
  return steer_compare(s, entry, entry->results[MF_CARRY_RESULT] ? MF_WAS_FALSE : MF_WAS_TRUE, depth);
}

// It undoes the modifiers of the source.
static bool set_source(const mf_steering *s, const mf_tape_entry *entry, unsigned source, uint32_t value,
                       unsigned depth) {
  mf_tape_link link = entry->links[source];
  if (depth >= LONGEST_PATH)
    return false;
  if (type_of(entry, source) == MF_AS_BIT)
    return flip_condition(s, link, depth + 1);
  mf_slot slot = s->trace->x->uops.items[entry->uop].sources[source / 2];
  unsigned bits = mf_number_bits(type_of(entry, source));
  uint32_t old = entry_at(s, link)->results[link.part];
  if (slot.flags & MF_SLOT_NEG && (bits < 64 || source % 2))
    value ^= bits == 16 ? 1U << 15 : 1U << 31;
  if (slot.bits) {
    uint32_t mask = mf_low_bits(slot.bits) << slot.shift;
    value = (old & ~mask) | (value << slot.shift & mask);
  }
  return set_result(s, link, value, depth + 1);
}

// Goals

// It sets the source to one of the candidates whose bits are set. The first ones are the least extreme.
static bool set_one_of(const mf_steering *s, const mf_tape_entry *entry, unsigned source,
                       const uint32_t *candidates, uint64_t fitting, unsigned depth) {
  unsigned start = mf_roll_below(s->dice, mf_roll_below(s->dice, 2) ? 16 : CANDIDATES);
  return fitting &&
         set_source(s, entry, source,
                    candidates[__builtin_ctzll(fitting >> start ? fitting >> start << start : fitting)],
                    depth);
}

static bool steer_compare(const mf_steering *s, const mf_tape_entry *compare, mf_run_feature outcome,
                          unsigned depth) {
  unsigned order[MF_TAPE_SOURCES];
  for (unsigned n = 0, count = order_sources(s, compare, order); n < count && order[n] < 4; n++) {
    uint32_t other = compare->sources[order[n] ^ 2];
    mf_lane_row candidates;
    mf_lane_row results;
    uint64_t fitting = 0;
    guess(s, compare, order[n], compare->sources[order[n]], other, candidates);
    try_candidates(s, compare, order[n], candidates, MF_CARRY_RESULT, results);
    for (unsigned lane = 0; lane < CANDIDATES; lane++)
      if (outcome == MF_HAD_EQUAL_SOURCES ? candidates[lane] == other && other != compare->sources[order[n]]
                                          : results[lane] == (outcome == MF_WAS_TRUE))
        fitting |= mf_lane_bit(lane);
    if (set_one_of(s, compare, order[n], candidates, fitting, depth))
      return true;
  }
  return false;
}

bool mf_steer_compare(const mf_steering *s, const mf_tape_entry *compare, mf_run_feature outcome) {
  return main_part(compare) == MF_CARRY_RESULT ? steer_compare(s, compare, outcome, 0)
                                               : flip_logic(s, compare, 0);
}

// By about as much as a mistake might.
static uint32_t disturbed(uint32_t value, bool is_float) {
  return is_float ? mf_float_bits(value << 1 ? mf_float_value(value) * 0.75F : 0.25F) : value ^ 0x01010101;
}

bool mf_steer_to_expose(const mf_steering *s, const mf_tape_entry *entry, unsigned source) {
  unsigned order[MF_TAPE_SOURCES];
  bool is_float = type_of(entry, source) == MF_AS_F32 || entry->meaning == MF_DO_V_CNDMASK_B32;
  if (is_float && is_nan(entry->results[MF_LOW_RESULT]) && mf_roll_below(s->dice, 4))
    return set_result(s, (mf_tape_link){entry - s->trace->tape.items, MF_LOW_RESULT}, mf_float_bits(0.5F), 0);
  mf_tape_entry twin = *entry;
  twin.sources[source] = type_of(entry, source) == MF_AS_BIT ? !entry->sources[source]
                                                             : disturbed(entry->sources[source], is_float);
  for (unsigned n = 0, count = order_sources(s, entry, order); n < count; n++) {
    mf_lane_row candidates[2];
    mf_lane_row results[2];
    uint64_t fitting = 0;
    guess(s, entry, order[n], entry->results[MF_LOW_RESULT],
          entry->sources[order[n] == source ? source ^ 2 : source], *candidates);
    for (unsigned lane = 0; lane < CANDIDATES; lane++)
      candidates[1][lane] =
          order[n] == source ? disturbed(candidates[0][lane], is_float) : candidates[0][lane];
    try_candidates(s, entry, order[n], candidates[0], main_part(entry), results[0]);
    try_candidates(s, &twin, order[n], candidates[1], main_part(entry), results[1]);
    for (unsigned lane = 0; lane < CANDIDATES; lane++)
      fitting |= results[0][lane] != results[1][lane] ? mf_lane_bit(lane) : 0;
    // A source that does not matter passes with every candidate or with none.
    if ((~fitting || order[n] == source || type_of(entry, order[n]) == MF_AS_BIT ||
         mf_roll_below(s->dice, 2)) &&
        set_one_of(s, entry, order[n], *candidates, fitting, 0))
      return true;
  }
  return false;
}

bool mf_steer_to_vary(const mf_steering *s, const mf_tape_entry *entry) {
  unsigned order[MF_TAPE_SOURCES];
  unsigned count = entry->meaning ? order_sources(s, entry, order) : 0;
  if (!count)
    return false;
  unsigned source = order[mf_roll_below(s->dice, count)];
  mf_lane_row candidates;
  guess(s, entry, source, entry->results[MF_LOW_RESULT], entry->sources[source], candidates);
  return set_one_of(s, entry, source, candidates, UINT64_MAX, 0);
}
