// Makes new inputs from those that were kept.
#include <sys/param.h>

#include "validate/search.h"

enum { MOST_FORCED = 16 };

// Only a compare that the pass left as it was can be forced on both sides.
static bool force_other_outcome(const mf_search *s, mf_arena *arena, const mf_tape_entry *compare,
                                mf_input *input) {
  const mf_function *before = mf_function_of(mf_before_of(s));
  const mf_function *after = mf_function_of(s->pair.sides[MF_AFTER]);
  const mf_uop_origin *origin = mf_origin_of(mf_before_of(s), &mf_before_of(s)->uops.items[compare->uop]);
  mf_inst inst = origin->inst;
  if (origin->f != before || input->forced.count == MOST_FORCED || inst >= after->insts.count ||
      !mf_is_placed(after, inst) || mf_opcode_of(before, inst) != mf_opcode_of(after, inst))
    return false;
  MF_PUSH(arena, input->forced, (mf_forced){inst, !compare->results[MF_CARRY_RESULT]});
  return true;
}

static bool aim_at_goal(mf_search *s, const mf_steering *steering, const mf_goal *goal) {
  const mf_tape_entry *entry = &steering->trace->tape.items[goal->entry];
  if (goal->kind != MF_TURN_COMPARE || mf_meanings[entry->meaning].result != MF_AS_BIT)
    return mf_steer_to_goal(steering, goal);
  if (s->is_forcing && mf_roll_below(&s->dice, 4) &&
      force_other_outcome(s, steering->arena, entry, steering->input))
    return true;
  mf_coverage *seen = s->explored.seen[goal->is_after_escape ? MF_AFTER_ESCAPE : MF_IN_ANY_RUN];
  return mf_roll_below(&s->dice, 4) ? mf_steer_to_goal(steering, goal)
                                    : mf_steer_to_matches(steering, seen, goal->entry);
}

// Four in five aim at a goal. The others, and those that find no way to one, are changed blindly.
static void try_child(mf_search *s, mf_arena *arena, const mf_input *parent, const mf_trace *trace,
                      const mf_goals *goals) {
  enum { GOALS_TRIED = 4 };
  mf_input input = mf_copy_input(arena, parent);
  const mf_steering steering = {&s->dice, arena, trace, &input, &s->pair.work};
  bool is_changed = false;
  for (unsigned n = mf_roll_below(&s->dice, 5) ? GOALS_TRIED : 0; n && goals->count && !is_changed; n--)
    is_changed = aim_at_goal(s, &steering, mf_choose_goal(&s->dice, &s->explored, &trace->tape, goals));
  if (!is_changed)
    mf_mutate_blindly(&s->dice, arena, trace, &input);
  mf_pursue_input(s, input);
}

// A recent one, unless another reaches more code or has had far less of the work.
static uint32_t choose_parent(mf_dice *dice, const mf_parents *among) {
  uint32_t recent = 1U << mf_roll_below(dice, 4);
  uint32_t chosen = among->count - 1 - mf_roll_below(dice, MIN(among->count, recent));
  bool wants_reach = !mf_roll_below(dice, 3);
  for (unsigned n = 0; n < 2; n++) {
    uint32_t index = mf_roll_below(dice, among->count);
    const mf_parent *other = &among->items[index];
    if (wants_reach ? other->reach > among->items[chosen].reach : other->work < among->items[chosen].work / 2)
      chosen = index;
  }
  return chosen;
}

// Makes a parent's loops short, as far as it still runs the same code. Its children then cost less.
static void trim(mf_search *s, mf_parent *trimmed) {
  mf_arena *arena = mf_arena_child(s->arena);
  const mf_trace *trace = mf_record_before(&s->pair, &trimmed->input, arena);
  for (unsigned n = 0; n < MF_SHORTENINGS && trace->steps > 2ULL * trace->x->uops.count; n++) {
    mf_input input = mf_copy_input(arena, &trimmed->input);
    if (!mf_steer_to_shorten(&(mf_steering){&s->dice, arena, trace, &input, &s->pair.work}))
      break;
    const mf_trace *shorter = mf_record_before(&s->pair, &input, arena);
    if (shorter->steps < trace->steps * 3 / 4 && shorter->ending == MF_FINISHED &&
        mf_covers(shorter->coverage, trace)) {
      trimmed->input = mf_copy_input(s->arena, &input);
      trace = shorter;
    }
  }
  trimmed->input.extra_steps = trace->steps;
  mf_arena_free(arena);
}

void mf_breed(mf_search *s, mf_parents *among) {
  uint32_t chosen = choose_parent(&s->dice, among);
  if (among->items[chosen].input.extra_steps > 2ULL * mf_before_of(s)->uops.count + 500)
    trim(s, &among->items[chosen]);
  mf_arena *arena = mf_arena_child(s->arena);
  uint64_t start = s->pair.work;
  mf_input input = among->items[chosen].input;
  mf_infection infection = {0};
  s->pair.records_tapes = true;
  if (s->explored.has_few_changes) {
    s->judgement.input_count -= mf_try_and_learn(s, &input, arena, &infection).result == MF_AGREED;
  } else {
    infection = mf_find_infection(arena, &s->explored, mf_record_before(&s->pair, &input, arena), NULL);
  }
  s->pair.records_tapes = infection.escape || (s->explored.has_few_changes && mf_roll_below(&s->dice, 2));
  mf_goals goals =
      infection.before ? mf_list_goals(&s->dice, arena, &s->explored, &infection) : (mf_goals){0};
  for (unsigned n = 0; infection.before && n < MF_BROOD && !mf_has_found_difference(s); n++)
    try_child(s, arena, &input, infection.before, &goals);
  among->items[chosen].work += s->pair.work - start;
  mf_arena_free(arena);
}
