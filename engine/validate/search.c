// Decides how long to search, and gives the verdict.
#include "validate/search.h"

#include <sys/param.h>

// Work is counted in steps, so that the verdict does not depend on the clock.
enum {
  LEAST_WORK = 200000,
  WORK_PER_UOP = 2000,
  MOST_WORK = 8000000,
  OVERTIME = 4, // times the usual work, while some code has not been reached
  PURSUIT = 96, // the same, while one of few changes has not been reached, or a value has escaped from one
  MOST_PURSUIT = 384000000,
  HANDFUL = 8, // of changed instructions, which are worth more than the usual work in any case
  LEAST_INPUTS = 48,
  MOST_EXCUSES = 8,
};

// The search goes on beyond the usual `work` wherever a mistake may be hiding.
static bool is_worth_more(const mf_search *s, uint64_t start, uint64_t work) {
  const mf_judgement *j = &s->judgement;
  uint64_t effort = MAX(s->pair.options->effort, 1);
  uint64_t spent = s->pair.work - start;
  uint64_t idle = s->pair.work - MAX(s->last_discovery, start);
  bool is_incomplete = j->changes_missed || (!s->pair.options->is_edit && j->run_count < j->inst_count);
  if (s->is_undecided)
    return spent < work;
  if (!j->input_count && s->long_run_work)
    return spent < effort * 2 * MOST_WORK;
  if (spent < work ||
      (j->input_count < LEAST_INPUTS && spent < MIN(work * 4 * OVERTIME, effort * MOST_WORK / 2)))
    return true;
  // An escape is a sign of a mistake, and code that was not reached is not. A pass is judged in many
  // functions, and by force where that is needed, so it gets less than two files that may differ in just this
  // place.
  bool is_edit = s->pair.options->is_edit;
  if (s->explored.has_few_changes && (s->has_escaped || (j->changes_missed && !is_edit)) && !s->is_forcing)
    return spent < MIN(PURSUIT * work, effort * MOST_PURSUIT) / (is_edit ? 12 : s->has_escaped ? 1 : 3);
  if (j->changed_count <= HANDFUL && j->changed_count && !s->is_forcing)
    return spent < work + (is_edit ? 2 : 3 * OVERTIME) * (work - effort * LEAST_WORK);
  return is_incomplete && spent < OVERTIME * work && (spent < 2 * work || idle < work);
}

// The inputs that led on from an escape may all come from one that is undefined, or is a dead end.
static void restart_if_stuck(mf_search *s, uint64_t work) {
  if (!s->escaped.count || (s->judgement.excused_count < s->excuses_at_restart + MOST_EXCUSES &&
                            s->pair.work < s->last_discovery + work))
    return;
  s->escaped.count = 0;
  s->excuses_at_restart = s->judgement.excused_count;
  mf_forget_infections(&s->explored);
}

// It may take as many steps as one of those that were kept.
static mf_input fresh_input(mf_search *s) {
  mf_input input = mf_fresh_input(&s->dice, mf_before_of(s));
  if (s->kept.count)
    input.extra_steps = s->kept.items[mf_roll_below(&s->dice, s->kept.count)].input.extra_steps;
  return input;
}

// Fresh inputs get a third of the work. Once a value has escaped, the inputs that showed that get most.
static void explore(mf_search *s, uint64_t work) {
  const mf_validation_options *options = s->pair.options;
  uint64_t start = s->pair.work;
  for (uint64_t fresh_work = 0; !mf_has_found_difference(s) && is_worth_more(s, start, work);) {
    uint64_t now = s->pair.work;
    if (!s->kept.count || (!s->is_forcing && (s->escaped.count ? 5 : 3) * fresh_work <= now - start)) {
      s->pair.records_tapes = s->explored.has_few_changes && !mf_roll_below(&s->dice, 4);
      mf_pursue_input(s, fresh_input(s));
      fresh_work += s->pair.work - now;
    } else {
      mf_breed(s, s->escaped.count && !s->is_forcing && mf_roll_below(&s->dice, 4) ? &s->escaped : &s->kept);
    }
    restart_if_stuck(s, work);
    if (options->progress)
      options->progress(options->data, mf_function_of(s->pair.sides[MF_AFTER]), &s->judgement);
  }
}

static mf_search start(mf_arena *arena, const mf_function *before, const mf_function *after,
                       const mf_validation_options *options) {
  mf_search s = {.arena = arena, .pair = mf_pair_up(arena, before, after, options), .dice = {options->seed}};
  const mf_executable *const *sides = s.pair.sides;
  s.explored = mf_start_exploration(arena, sides[MF_BEFORE],
                                    mf_find_changes(arena, sides[MF_BEFORE], sides[MF_AFTER]));
  s.seen_after = MF_NEW(arena, mf_coverage, sides[MF_AFTER]->uops.count);
  s.judgement.inst_count = sides[MF_AFTER]->inst_count;
  mf_count_reached(&s);
  s.explored.has_few_changes = s.judgement.changed_count <= sides[MF_BEFORE]->inst_count / 4 + 4;
  return s;
}

static mf_judgement conclude(mf_search *s) {
  mf_judgement *j = &s->judgement;
  if (j->agreement == MF_DIFFERS &&
      s->pair.sides[MF_BEFORE]->uninterpreted != s->pair.sides[MF_AFTER]->uninterpreted) {
    j->agreement = MF_CANNOT_TELL;
    j->reason = "the two use different samples or matrix products, which have no meaning here";
  } else if (j->agreement != MF_DIFFERS && (s->is_undecided || !j->input_count)) {
    j->agreement = MF_CANNOT_TELL;
    if (!s->is_undecided)
      j->reason =
          mf_format(s->arena, "no input counted: %s", j->reason ? j->reason : "the results are left open");
  }
  j->instructions = s->pair.instructions;
  return *j;
}

static const char *why_incomparable(const mf_function *before, const mf_function *after) {
  if (!before->first_block || !after->first_block)
    return "it has no code";
  return before->subtarget.wave_size != after->subtarget.wave_size ? "the two have different wave sizes"
                                                                   : NULL;
}

mf_judgement mf_validate(mf_arena *arena, const mf_function *before, const mf_function *after,
                         const mf_validation_options *options) {
  if (why_incomparable(before, after))
    return (mf_judgement){.agreement = MF_CANNOT_TELL, .reason = why_incomparable(before, after)};
  mf_search s = start(arena, before, after, options);
  uint64_t effort = MAX(options->effort, 1);
  uint64_t work =
      effort * MIN(LEAST_WORK + WORK_PER_UOP * (uint64_t)s.pair.sides[MF_BEFORE]->uops.count, MOST_WORK);
  s.pair.is_searching = true;
  explore(&s, work);
  s.is_forcing = true;
  if (options->is_edit && s.judgement.changes_missed && s.kept.count)
    explore(&s, work / 2);
  if (s.judgement.agreement == MF_DIFFERS)
    mf_explain_difference(&s.pair, s.judgement.counterexample, &s.judgement);
  if (options->progress)
    options->progress(options->data, after, NULL);
  return conclude(&s);
}

mf_judgement mf_validate_on(mf_arena *arena, const mf_function *before, const mf_function *after,
                            const mf_validation_options *options, const mf_input *input) {
  if (why_incomparable(before, after))
    return (mf_judgement){.agreement = MF_CANNOT_TELL, .reason = why_incomparable(before, after)};
  mf_search s = start(arena, before, after, options);
  mf_try_and_learn(&s, input, arena, &(mf_infection){0});
  if (s.judgement.agreement == MF_DIFFERS)
    mf_describe_difference(&s.pair, input, &s.judgement);
  return conclude(&s);
}
