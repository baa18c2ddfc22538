// Tries one input, and keeps what it showed.
#include <sys/param.h>

#include "validate/search.h"

enum {
  TAMINGS = 3, // of an input on which the sides differ, but BEFORE is undefined
  MOST_EXTRA_STEPS = 4000000,
};

// What was reached

void mf_count_reached(mf_search *s) {
  mf_judgement *j = &s->judgement;
  const mf_executable *after = s->pair.sides[MF_AFTER];
  uint32_t run_count = j->run_count;
  j->run_count = j->changed_count = j->changes_missed = 0;
  for (uint32_t n = 0; n < after->inst_count; n++)
    j->run_count += s->seen_after[after->origins.items[n].first_uop][MF_RAN] != 0;
  for (uint32_t n = 0; n < mf_before_of(s)->inst_count; n++)
    if (s->explored.changes[n]) {
      j->changed_count++;
      j->changes_missed +=
          !s->explored.seen[MF_IN_ANY_RUN][mf_before_of(s)->origins.items[n].first_uop][MF_RAN];
    }
  if (j->run_count > run_count)
    s->last_discovery = s->pair.work;
}

static uint32_t reach_of(const mf_search *s, const mf_trace *before) {
  uint32_t count = 0;
  bool ran_change = false;
  for (uint32_t n = 0; n < before->x->uops.count; n++)
    if (before->coverage[n][MF_RAN]) {
      count++;
      ran_change |= s->explored.changes[before->x->uops.items[n].origin] != MF_UNCHANGED;
    }
  return count + (ran_change ? before->x->uops.count : 0);
}

static void keep(mf_search *s, mf_parents *among, const mf_input *input, const mf_trace *before) {
  MF_PUSH(s->arena, *among,
          (mf_parent){mf_copy_input(s->arena, input), before->steps * MF_BROOD, reach_of(s, before)});
  MF_LAST(*among).input.extra_steps = before->steps;
}

static mf_infection learn(mf_search *s, const mf_input *input, const mf_trace *const traces[2],
                          mf_arena *arena) {
  const mf_trace *before = traces[MF_BEFORE];
  unsigned witness_after = mf_merge_coverage(s->seen_after, traces[MF_AFTER]);
  unsigned witness = mf_merge_coverage(s->explored.seen[MF_IN_ANY_RUN], before);
  if (witness || witness_after || !s->kept.count) {
    mf_count_reached(s);
    keep(s, &s->kept, input, before);
    MF_LAST(s->kept).input.watched_lane = (witness ? witness : witness_after) - 1;
  }
  if (!before->tape.count)
    return (mf_infection){0};
  mf_infection infection = mf_find_infection(arena, &s->explored, before, traces[MF_AFTER]);
  if (s->explored.has_few_changes && mf_note_infection(&s->explored, &infection)) {
    keep(s, &s->escaped, input, before);
    s->has_escaped = true;
    s->last_discovery = s->pair.work;
  }
  return infection;
}

// One input

static void note_discarded(mf_search *s, const mf_trace *before) {
  if (!s->judgement.reason && before->ending != MF_FINISHED)
    mf_explain_ending(s->arena, before, MF_BEFORE, &s->judgement);
}

mf_attempted_input mf_try_and_learn(mf_search *s, const mf_input *input, mf_arena *arena,
                                    mf_infection *infection) {
  mf_attempted_input tried = mf_try_input(&s->pair, input, arena);
  s->judgement.excused_count += tried.seemed_to_differ;
  s->judgement.excuse = tried.seemed_to_differ ? tried.excuse : s->judgement.excuse;
  if (tried.result == MF_AGREED) {
    s->judgement.input_count++;
    *infection = learn(s, input, tried.traces, arena);
  } else if (tried.result == MF_DISAGREED) {
    s->judgement.agreement = MF_DIFFERS;
    s->judgement.counterexample = mf_copy_input(s->arena, input);
  } else if (tried.result == MF_DISCARDED) {
    note_discarded(s, tried.traces[MF_BEFORE]);
  } else if (!s->is_undecided) {
    unsigned side = tried.traces[MF_AFTER] ? MF_AFTER : MF_BEFORE;
    mf_explain_ending(s->arena, tried.traces[side], side, &s->judgement);
    s->is_undecided = true;
  }
  return tried;
}

bool mf_covers(mf_coverage *coverage, const mf_trace *trace) {
  for (uint32_t n = 0; n < trace->x->uops.count; n++)
    if (trace->coverage[n][MF_RAN] && !coverage[n][MF_RAN])
      return false;
  return true;
}

static bool ran_too_long(const mf_attempted_input *tried) {
  return tried->traces[MF_BEFORE]->ending == MF_RAN_TOO_LONG;
}

// False if no loop could be cut short.
static bool shorten(mf_search *s, mf_arena *arena, mf_input *input) {
  *input = mf_copy_input(arena, input);
  return mf_steer_to_shorten(
      &(mf_steering){&s->dice, arena, mf_record_before(&s->pair, input, arena), input, &s->pair.work});
}

// Loops that leave early may be just those in which nothing much happens, so long runs get a share of the
// work: they are cut short, or given more steps.
static void retry_long_run(mf_search *s, mf_arena *arena, mf_input *input, mf_attempted_input *tried) {
  bool is_promising =
      !s->judgement.input_count || !mf_covers(s->explored.seen[MF_IN_ANY_RUN], tried->traces[MF_BEFORE]);
  if (s->long_run_work > s->pair.work / (s->judgement.input_count ? 4 : 2))
    return;
  uint64_t start = s->pair.work;
  uint64_t most = MIN(start / 16 + 1, MOST_EXTRA_STEPS);
  bool shortens = mf_roll_below(&s->dice, is_promising ? 2 : 4);
  for (unsigned n = 0; shortens && n < MF_SHORTENINGS && ran_too_long(tried) && shorten(s, arena, input); n++)
    *tried = mf_try_and_learn(s, input, arena, &(mf_infection){0});
  for (unsigned n = 0;
       !shortens && ran_too_long(tried) && input->extra_steps < most &&
       (!n || (is_promising && n < 2) || !s->judgement.input_count || !mf_roll_below(&s->dice, 4));
       n++) {
    input->extra_steps += 3 * mf_step_limit(&s->pair, input);
    *tried = mf_try_and_learn(s, input, arena, &(mf_infection){0});
  }
  s->long_run_work += s->pair.work - start;
}

// A difference on an undefined input may also show where less is undefined.
void mf_pursue_input(mf_search *s, mf_input input) {
  mf_arena *arena = mf_arena_child(s->arena);
  mf_attempted_input tried = mf_try_and_learn(s, &input, arena, &(mf_infection){0});
  if (ran_too_long(&tried))
    retry_long_run(s, arena, &input, &tried);
  input.watched_lane = tried.first_lane;
  bool is_excused = tried.seemed_to_differ && (tried.result == MF_DISCARDED || s->explored.has_few_changes);
  for (unsigned n = 0; is_excused && n < TAMINGS && !mf_has_found_difference(s); n++) {
    mf_input tamer = mf_tamer_input(&s->dice, arena, mf_before_of(s), &input);
    mf_try_and_learn(s, &tamer, arena, &(mf_infection){0});
  }
  mf_arena_free(arena);
}
