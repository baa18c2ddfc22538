#include "validate/mutate.h"

#include <sys/param.h>

#include "support/bitset.h"

enum { MOST_GIVEN = 96, LONGEST_WALK = 200 };

// Where helper lanes become explicit, a wave operation may see them on one side alone.
static uint64_t allowed_lanes(const mf_executable *before, uint64_t lanes) {
  return before->implies_helpers && before->sees_lanes ? mf_whole_quads(lanes) : lanes;
}

mf_input mf_fresh_input(mf_dice *dice, const mf_executable *before) {
  static const mf_theme themes[] = {MF_TAME, MF_WILD, MF_TAME, MF_MIXED, MF_TAME, MF_MIXED};
  mf_input input = {.seed = mf_roll(dice)};
  uint64_t lanes = mf_roll(dice);
  input.theme = themes[mf_roll_below(dice, MF_COUNT(themes))];
  input.watched_lane = mf_roll_below(dice, before->wave_size);
  switch (mf_roll_below(dice, 10)) {
  case 0: break;
  case 1: lanes = mf_whole_quads(lanes & mf_mix(lanes) & mf_roll(dice)); break;
  case 2: lanes = mf_low_bits(1 + lanes % before->wave_size); break;
  case 3: lanes = mf_lane_bit(input.watched_lane); break;
  default: lanes = UINT64_MAX;
  }
  input.lanes = allowed_lanes(before, lanes);
  return input;
}

mf_input mf_copy_input(mf_arena *arena, const mf_input *input) {
  mf_input copy = {input->seed, input->lanes, input->theme, input->watched_lane, .patience = input->patience};
  MF_EACH_ITEM (given, input->given)
    if (input->given.items + input->given.count - given <= MOST_GIVEN)
      MF_PUSH(arena, copy.given, *given);
  MF_EACH_ITEM (forced, input->forced)
    MF_PUSH(arena, copy.forced, *forced);
  return copy;
}

mf_input mf_tamer_input(mf_dice *dice, mf_arena *arena, const mf_executable *before, const mf_input *input) {
  mf_input tamer = mf_copy_input(arena, input);
  if (mf_roll_below(dice, 3) || !tamer.theme)
    tamer.lanes =
        allowed_lanes(before, mf_roll_below(dice, 2) ? mf_lane_bit(tamer.watched_lane)
                                                     : mf_whole_quads(mf_lane_bit(tamer.watched_lane)));
  else
    tamer.theme--;
  return tamer;
}

// The frontier

// Small numbers turn up in any run, so they say nothing.
static bool is_common(uint32_t value) { return value + 1 < 3; }

void mf_find_frontier(mf_arena *arena, const mf_trace *after, uint8_t *is_lost, mf_leads *leads) {
  const mf_trace *before = leads->trace;
  size_t size = 64 * (size_t)after->x->uops.count;
  uint64_t *computed = MF_NEW(arena, uint64_t, after->x->uops.count);
  uint8_t *holds_lost = MF_NEW(arena, uint8_t, before->x->words.count);
  for (uint32_t n = 0; n < after->x->uops.count; n++)
    if (after->ran[n])
      mf_bit_set(computed, (mf_mix(after->samples[n].result) >> 32) * size >> 32);
  for (uint32_t n = 0; n < before->x->uops.count; n++) {
    const mf_uop *uop = &before->x->uops.items[n];
    uint32_t result = before->samples[n].result;
    bool takes_lost = false;
    if (!before->ran[n])
      continue;
    for (unsigned source = 0; source < MF_MAX_SOURCES; source++)
      takes_lost |= holds_lost[uop->sources[source].word];
    if (uop->kind == MF_UOP_COMPUTE && uop->results[0].count) {
      bool is_move = !mf_meanings[uop->meaning].sources[1];
      is_lost[n] = !is_common(result) && (takes_lost || !is_move) &&
                   !mf_bit(computed, (mf_mix(result) >> 32) * size >> 32);
    }
    if (takes_lost && !is_lost[n] && uop->kind == MF_UOP_COMPUTE)
      MF_PUSH(arena, leads->frontier, n);
    if (uop->results[0].count)
      holds_lost[uop->results[0].word] = uop->kind == MF_UOP_COPY ? takes_lost : is_lost[n];
  }
}

// Finding an input that a value depends on

// The nearest earlier one that ran. NULL for what is still as it was at the start.
static const mf_uop *writer_of(const mf_trace *trace, const mf_uop *reader, uint32_t word) {
  for (const mf_uop *first = trace->x->uops.items; reader-- > first;)
    if (trace->ran[reader - first] && (word - reader->results[0].word < reader->results[0].count ||
                                       word - reader->results[1].word < reader->results[1].count))
      return reader;
  return NULL;
}

static bool is_variable(const mf_executable *x, mf_slot slot) {
  return slot.count && !x->words.items[slot.word].is_constant && slot.word != mf_word_of_reg(MF_REG_EXEC);
}

// A random one of the words that it reads, or none.
static uint32_t pick_word(mf_dice *dice, const mf_executable *x, const mf_uop *uop, uint32_t written) {
  uint32_t word = 0;
  for (unsigned n = 0, count = 0; n < MF_MAX_SOURCES; n++)
    if (is_variable(x, uop->sources[n]) && !mf_roll_below(dice, ++count))
      word = uop->sources[n].word + (uop->kind == MF_UOP_COPY ? written - uop->results[0].word
                                                              : mf_roll_below(dice, uop->sources[n].count));
  return word;
}

// It walks back from the word at random, to a load or an argument. NULL if it ends at a constant.
static const mf_given *walk_to_read(mf_dice *dice, const mf_trace *trace, const mf_uop *uop, uint32_t word) {
  for (unsigned steps = 0; word && steps < LONGEST_WALK; steps++) {
    uop = writer_of(trace, uop, word);
    if (!uop) {
      MF_EACH_ITEM (read, trace->reads)
        if (mf_space_of(read->spot) == MF_IN_REGISTER && (uint32_t)read->spot == 4 * word)
          return read;
      return NULL;
    }
    uint32_t index = trace->samples[uop - trace->x->uops.items].read_count + (word - uop->results[0].word);
    if (uop->kind == MF_UOP_LOAD && mf_roll_below(dice, 16))
      return index < trace->reads.count ? &trace->reads.items[index] : NULL;
    word = pick_word(dice, trace->x, uop, word);
  }
  return NULL;
}

// Changes

static void change_blindly(mf_dice *dice, mf_arena *arena, const mf_given *read, mf_input *input) {
  uint64_t random = mf_roll(dice);
  mf_style style = mf_roll_below(dice, mf_roll_below(dice, 2) ? MF_RISING_INTEGERS : MF_STYLE_COUNT);
  mf_given given = {read->spot, mf_draw(style, random, mf_roll_below(dice, 10))};
  switch (mf_roll_below(dice, 8)) {
  case 0: given = (mf_given){mf_style_spot(read->spot), (uint32_t)random & 0xff00ffff}; break; // a wild one
  case 1: given = (mf_given){mf_style_spot(read->spot), (uint32_t)random}; break;
  case 2: given.value = read->value + random % 9 - 4; break;
  case 3: given.value = read->value ^ 1U << 31; break;
  case 4: given.value = read->value + ((uint32_t)(random % 17 - 8) << 23); break; // a float's exponent
  default: break;
  }
  MF_PUSH(arena, input->given, given);
}

// An input behind one side of a compare moves by the gap to the other side, as if it got there by sums or by
// XORs.
static void change_for(mf_dice *dice, mf_arena *arena, const mf_trace *trace, uint32_t index,
                       mf_input *input) {
  const mf_uop *uop = &trace->x->uops.items[index];
  const mf_sample *sample = &trace->samples[index];
  for (unsigned tries = 0; tries < 6; tries++) {
    unsigned side = mf_roll_below(dice, 2);
    uint32_t word = !sample->outcomes                           ? pick_word(dice, trace->x, uop, 0)
                    : is_variable(trace->x, uop->sources[side]) ? uop->sources[side].word
                                                                : 0;
    const mf_given *read = walk_to_read(dice, trace, uop, word);
    if (!read)
      continue;
    uint32_t own = sample->sources[side];
    uint32_t wanted = sample->sources[!side] + (mf_roll_below(dice, 4) ? 0 : mf_roll_below(dice, 3) - 1);
    bool is_float = mf_is_float(mf_meanings[uop->meaning].sources[0]);
    const uint32_t values[] = {read->value + (wanted - own), read->value - (wanted - own),
                               read->value ^ wanted ^ own, read->value + 4 * (wanted - own)};
    if (sample->outcomes && (read->value == own || (!is_float && mf_roll_below(dice, 3))))
      MF_PUSH(arena, input->given,
              (mf_given){read->spot, values[read->value == own ? 0 : mf_roll_below(dice, MF_COUNT(values))]});
    else
      change_blindly(dice, arena, read, input);
    return;
  }
}

static bool tests_equality(const mf_executable *x, const mf_uop *uop) {
  uint32_t condition = x->words.items[uop->sources[2].word].value;
  return !mf_is_float(mf_meanings[uop->meaning].sources[0]) &&
         (condition == MF_EQUAL || condition == (MF_LESS | MF_GREATER));
}

// A match of several words, as of a hash, needs them all at once. So from some compare on, each input that is
// tested for equality with something computed becomes that.
static void match_all(mf_dice *dice, mf_arena *arena, const mf_trace *trace, mf_input *input) {
  enum { MOST_MATCHED = 16 };
  const mf_executable *x = trace->x;
  for (uint32_t n = x->uops.count, left = mf_roll_below(dice, 2) ? 4 : MOST_MATCHED; left && n--;) {
    const mf_uop *uop = &x->uops.items[n];
    const mf_sample *sample = &trace->samples[n];
    if (!sample->outcomes || sample->sources[0] == sample->sources[1] || !tests_equality(x, uop) ||
        !is_variable(x, uop->sources[0]) || !is_variable(x, uop->sources[1]))
      continue;
    for (unsigned side = 0; side < 2; side++) {
      const mf_given *read = walk_to_read(dice, trace, uop, uop->sources[side].word);
      if (read && read->value == sample->sources[side] && !is_common(sample->sources[!side])) {
        MF_PUSH(arena, input->given, (mf_given){read->spot, sample->sources[!side]});
        left--;
        break;
      }
    }
  }
}

// Half of the time, one of the last few, which have got furthest.
static uint32_t pick_lead(mf_dice *dice, const mf_ids *leads) {
  return leads->items[leads->count - 1 -
                      mf_roll_below(dice, mf_roll_below(dice, 2) ? MIN(leads->count, 3) : leads->count)];
}

mf_input mf_mutated_input(mf_dice *dice, mf_arena *arena, const mf_leads *leads) {
  const mf_trace *trace = leads->trace;
  mf_input input = mf_copy_input(arena, leads->input);
  unsigned way = mf_roll_below(dice, 8);
  if (!mf_roll_below(dice, 6))
    match_all(dice, arena, trace, &input);
  if (input.given.count > leads->input->given.count)
    return input;
  if (way < 3 && leads->one_sided.count) {
    change_for(dice, arena, trace, pick_lead(dice, &leads->one_sided), &input);
  } else if (way < 6 && leads->frontier.count) {
    uint32_t lead = pick_lead(dice, &leads->frontier);
    for (unsigned changes = mf_roll_below(dice, 2) ? 1 : 3; changes--;)
      change_for(dice, arena, trace, lead, &input);
  } else if (way < 7 && trace->reads.count) {
    for (unsigned changes = 1 + mf_roll_below(dice, 4); changes--;)
      change_blindly(dice, arena,
                     &trace->reads.items[mf_roll_below(
                         dice, mf_roll_below(dice, 2) ? MIN(trace->reads.count, 24) : trace->reads.count)],
                     &input);
  } else {
    // What was given stays, with other values around it.
    mf_input fresh = mf_fresh_input(dice, trace->x);
    input.seed = mf_roll_below(dice, 2) ? fresh.seed : input.seed;
    input.lanes = fresh.lanes;
    input.watched_lane = fresh.watched_lane;
  }
  return input;
}
