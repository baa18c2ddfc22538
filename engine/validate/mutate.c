#include "validate/mutate.h"

#include <sys/param.h>

enum { MOST_GIVEN = 128 };

// Where helper lanes become explicit, a wave operation may see them on one side alone.
static uint64_t allowed_lanes(const mf_executable *before, uint64_t lanes) {
  if (before->needs_whole_wave)
    return UINT64_MAX;
  return before->implies_helpers && before->sees_lanes ? mf_whole_quads(lanes) : lanes;
}

mf_input mf_fresh_input(mf_dice *dice, const mf_executable *before) {
  static const mf_theme themes[] = {MF_TAME, MF_WILD, MF_TAME, MF_MIXED, MF_TAME, MF_MIXED};
  mf_input input = {.seed = mf_roll(dice)};
  uint64_t lanes = mf_roll(dice);
  input.theme = themes[mf_roll_below(dice, MF_COUNT(themes))];
  input.watched_lane = mf_roll_below(dice, before->wave_size);
  // Where a kill or a branch splits a quad, its derivatives are undefined, and the run shows little.
  input.shared_bits = mf_roll_below(dice, 4) ? 16 + mf_roll_below(dice, 8) : 0;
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
  mf_input copy = {input->seed,         input->lanes,       input->theme,
                   input->watched_lane, input->shared_bits, .extra_steps = input->extra_steps};
  MF_EACH_ITEM (given, input->given)
    if (input->given.items + input->given.count - given <= MOST_GIVEN)
      MF_PUSH(arena, copy.given, *given);
  MF_EACH_ITEM (forced, input->forced)
    MF_PUSH(arena, copy.forced, *forced);
  return copy;
}

mf_input mf_tamer_input(mf_dice *dice, mf_arena *arena, const mf_executable *before, const mf_input *input) {
  mf_input tamer = mf_copy_input(arena, input);
  uint64_t lane = mf_lane_bit(tamer.watched_lane);
  tamer.shared_bits = mf_roll_below(dice, 2) ? 32 : 24;
  if (tamer.theme && !mf_roll_below(dice, 3))
    tamer.theme--;
  else
    tamer.lanes = allowed_lanes(before, mf_roll_below(dice, 2) ? lane : mf_whole_quads(lane));
  return tamer;
}

static mf_given changed_blindly(mf_dice *dice, mf_spot spot, uint32_t value) {
  const uint32_t wild_choice = 0xff00ffff;
  uint64_t random = mf_roll(dice);
  mf_style style = mf_roll_below(dice, mf_roll_below(dice, 2) ? MF_RISING_INTEGERS : MF_STYLE_COUNT);
  uint32_t drawn = mf_draw(style, random, mf_roll_below(dice, 10));
  switch (mf_roll_below(dice, 9)) {
  case 0: return (mf_given){mf_style_spot(spot), (uint32_t)random & wild_choice};
  case 1: return (mf_given){mf_style_spot(spot), (uint32_t)random};
  case 2: return (mf_given){mf_fill_spot(spot), drawn};
  case 3: return (mf_given){spot, value + random % 9 - 4};
  case 4: return (mf_given){spot, value ^ 1U << 31};
  case 5: return (mf_given){spot, value + ((uint32_t)(random % 17 - 8) << 23)}; // a float's exponent
  default: return (mf_given){spot, drawn};
  }
}

void mf_mutate_blindly(mf_dice *dice, mf_arena *arena, const mf_trace *trace, mf_input *input) {
  enum { ARGUMENTS = 24 };
  mf_ids reads = {0};
  MF_EACH_ITEM (entry, trace->tape)
    if (!entry->meaning && entry->input_count)
      MF_PUSH(arena, reads, entry - trace->tape.items);
  if (!reads.count || mf_roll_below(dice, 2)) {
    // What was given stays, with other values around it.
    mf_input fresh = mf_fresh_input(dice, trace->x);
    if (mf_roll_below(dice, 3)) {
      input->seed = fresh.seed;
      input->theme = fresh.theme;
    } else {
      input->lanes = fresh.lanes;
      input->watched_lane = fresh.watched_lane;
    }
    return;
  }
  for (unsigned changes = 1 + mf_roll_below(dice, 4); changes--;) {
    uint32_t index = mf_roll_below(dice, mf_roll_below(dice, 2) ? MIN(reads.count, ARGUMENTS) : reads.count);
    const mf_tape_entry *read = &trace->tape.items[reads.items[index]];
    MF_PUSH(arena, input->given, changed_blindly(dice, read->spot, read->results[MF_LOW_RESULT]));
  }
}
