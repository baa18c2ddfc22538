// Chooses which inputs to try. It starts with random ones, keeps those that get further than any before, and
// changes them.
#include <sys/param.h>

#include "validate/goals.h"

// Work is counted in steps, so that the verdict does not depend on the clock.
enum {
  LEAST_WORK = 200000,
  WORK_PER_UOP = 2000,
  MOST_WORK = 8000000,
  OVERTIME = 4, // times the work, while something has not been reached
  PURSUIT = 32, // the same, while a change has not been reached or a value has escaped from one
  MOST_PURSUIT = 64000000,
  FEW = 8,
  LEAST_INPUTS = 48,
  BROOD = 8,   // the inputs that are made from one run
  TAMINGS = 3, // of an input on which the sides differ, but BEFORE is undefined
  MOST_FORCED = 16,
  MOST_EXTRA_STEPS = 4000000,
  SHORTENINGS = 3,
  MOST_EXCUSES = 8,
};

typedef struct {
  mf_input input;
  uint64_t work; // that it and its children have taken
} parent;

typedef MF_VECTOR(parent) parents;

typedef struct {
  mf_arena *arena;
  mf_pairing pair;
  mf_judgement judgement;
  mf_dice dice;
  mf_exploration explored;
  mf_coverage *seen_after;
  parents kept, escaped;   // inputs that showed something new: at all, and once a value had escaped
  uint64_t patient_work;   // on inputs that needed a higher limit of steps
  uint64_t last_discovery; // the work until then
  uint32_t excuses_at_restart;
  bool has_escaped, is_undecided, is_forcing;
} search;

static const mf_executable *before_of(const search *s) { return s->pair.sides[MF_BEFORE]; }

// What was reached

static void count_reached(search *s) {
  mf_judgement *j = &s->judgement;
  const mf_executable *after = s->pair.sides[MF_AFTER];
  uint32_t run_count = j->run_count;
  j->run_count = j->changed_count = j->changes_missed = 0;
  for (uint32_t n = 0; n < after->inst_count; n++)
    j->run_count += s->seen_after[after->origins.items[n].first_uop][MF_RAN] != 0;
  for (uint32_t n = 0; n < before_of(s)->inst_count; n++)
    if (s->explored.changes[n]) {
      j->changed_count++;
      j->changes_missed += !s->explored.seen[MF_IN_ANY_RUN][before_of(s)->origins.items[n].first_uop][MF_RAN];
    }
  if (j->run_count > run_count)
    s->last_discovery = s->pair.work;
}

static void keep(search *s, parents *among, const mf_input *input, const mf_trace *before) {
  MF_PUSH(s->arena, *among, (parent){mf_copy_input(s->arena, input), before->steps * BROOD});
  MF_LAST(*among).input.extra_steps = before->steps;
}

static mf_infection learn(search *s, const mf_input *input, const mf_trace *const traces[2],
                          mf_arena *arena) {
  const mf_trace *before = traces[MF_BEFORE];
  unsigned witness_after = mf_merge_coverage(s->seen_after, traces[MF_AFTER]);
  unsigned witness = mf_merge_coverage(s->explored.seen[MF_IN_ANY_RUN], before);
  if (witness || witness_after || !s->kept.count) {
    count_reached(s);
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

static void note_discarded(search *s, const mf_trace *before) {
  if (!s->judgement.reason && before->ending != MF_FINISHED)
    mf_explain_ending(s->arena, before, MF_BEFORE, &s->judgement);
}

// `infection` is filled in if the input counts, and tapes are being recorded.
static mf_attempted_input try_once(search *s, const mf_input *input, mf_arena *arena,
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

static bool is_over(const search *s) { return s->judgement.agreement == MF_DIFFERS; }

static bool runs_all_of(mf_coverage *coverage, const mf_trace *trace) {
  for (uint32_t n = 0; n < trace->x->uops.count; n++)
    if (trace->coverage[n][MF_RAN] && !coverage[n][MF_RAN])
      return false;
  return true;
}

static bool ran_too_long(const mf_attempted_input *tried) {
  return tried->traces[MF_BEFORE]->ending == MF_RAN_TOO_LONG;
}

// False if no loop could be cut short.
static bool shorten(search *s, mf_arena *arena, mf_input *input) {
  *input = mf_copy_input(arena, input);
  return mf_steer_to_shorten(
      &(mf_steering){&s->dice, arena, mf_record_before(&s->pair, input, arena), input, &s->pair.work});
}

// Loops that leave early may be just those in which nothing much happens, so long runs get a share of the
// work: they are cut short, or given more steps.
static void try_again(search *s, mf_arena *arena, mf_input *input, mf_attempted_input *tried) {
  bool is_desperate =
      !s->judgement.input_count || !runs_all_of(s->explored.seen[MF_IN_ANY_RUN], tried->traces[MF_BEFORE]);
  if (s->patient_work > s->pair.work / (is_desperate ? 2 : 4))
    return;
  uint64_t start = s->pair.work;
  uint64_t most = MIN(start / 16 + 1, MOST_EXTRA_STEPS);
  bool shortens = mf_roll_below(&s->dice, is_desperate ? 2 : 4);
  for (unsigned n = 0; shortens && n < SHORTENINGS && ran_too_long(tried) && shorten(s, arena, input); n++)
    *tried = try_once(s, input, arena, &(mf_infection){0});
  for (unsigned n = 0;
       !shortens && ran_too_long(tried) && input->extra_steps < most && (n < 2 || is_desperate); n++) {
    input->extra_steps += 3 * mf_step_limit(&s->pair, input);
    *tried = try_once(s, input, arena, &(mf_infection){0});
  }
  s->patient_work += s->pair.work - start;
}

// A difference on an undefined input may also show where less is undefined.
static void try_input(search *s, mf_input input) {
  mf_arena *arena = mf_arena_child(s->arena);
  mf_attempted_input tried = try_once(s, &input, arena, &(mf_infection){0});
  if (ran_too_long(&tried))
    try_again(s, arena, &input, &tried);
  input.watched_lane = tried.first_lane;
  for (unsigned n = 0; n < TAMINGS && tried.seemed_to_differ && !is_over(s) &&
                       s->explored.has_few_changes + (tried.result == MF_DISCARDED);
       n++) {
    mf_input tamer = mf_tamer_input(&s->dice, arena, before_of(s), &input);
    try_once(s, &tamer, arena, &(mf_infection){0});
  }
  mf_arena_free(arena);
}

// New inputs from old ones

// Only a compare that the pass left as it was can be forced on both sides.
static bool force(search *s, mf_arena *arena, const mf_tape_entry *compare, bool outcome, mf_input *input) {
  const mf_uop *uop = &before_of(s)->uops.items[compare->uop];
  mf_inst inst = mf_origin_of(before_of(s), uop)->inst;
  if (uop->origin >= before_of(s)->inst_count || input->forced.count == MOST_FORCED)
    return false;
  MF_PUSH(arena, input->forced, (mf_forced){.inst = inst, .outcome = outcome});
  return true;
}

static bool is_in_both(const search *s, const mf_tape_entry *entry) {
  const mf_function *before = mf_function_of(before_of(s));
  const mf_function *after = mf_function_of(s->pair.sides[MF_AFTER]);
  const mf_uop_origin *origin = mf_origin_of(before_of(s), &before_of(s)->uops.items[entry->uop]);
  return origin->f == before && origin->inst < after->insts.count && mf_is_placed(after, origin->inst) &&
         mf_opcode_of(before, origin->inst) == mf_opcode_of(after, origin->inst);
}

static void try_child(search *s, mf_arena *arena, const mf_input *mother, const mf_trace *trace,
                      const mf_goals *goals) {
  enum { GOALS_TRIED = 4 };
  mf_input input = mf_copy_input(arena, mother);
  const mf_steering steering = {&s->dice, arena, trace, &input, &s->pair.work};
  bool is_changed = false;
  for (unsigned n = mf_roll_below(&s->dice, 5) ? GOALS_TRIED : 0; n && goals->count && !is_changed; n--) {
    const mf_goal *goal = mf_choose_goal(&s->dice, &s->explored, &trace->tape, goals);
    const mf_tape_entry *entry = &trace->tape.items[goal->entry];
    mf_coverage *seen = s->explored.seen[goal->is_after_escape ? MF_AFTER_ESCAPE : MF_IN_ANY_RUN];
    bool is_turn = goal->kind == MF_TURN_COMPARE && mf_meanings[entry->meaning].result == MF_AS_BIT;
    unsigned way = is_turn ? mf_roll_below(&s->dice, 8) : 8;
    if (s->is_forcing && way < 6 && is_in_both(s, entry)) {
      is_changed = force(s, arena, entry, !entry->results[MF_CARRY_RESULT], &input);
    } else {
      is_changed =
          way < 2 ? mf_steer_to_matches(&steering, seen, goal->entry) : mf_steer_to_goal(&steering, goal);
    }
  }
  if (!is_changed)
    mf_mutate_blindly(&s->dice, arena, trace, &input);
  try_input(s, input);
}

// Of a few parents, it takes the one that has had least of the work: a new one, or one whose runs are short.
static uint32_t choose_parent(mf_dice *dice, const parents *among) {
  uint32_t recent = 1U << mf_roll_below(dice, 4);
  uint32_t chosen = among->count - 1 - mf_roll_below(dice, MIN(among->count, recent));
  for (unsigned n = 0; n < 2; n++) {
    uint32_t other = mf_roll_below(dice, among->count);
    chosen = among->items[other].work < among->items[chosen].work / 2 ? other : chosen;
  }
  return chosen;
}

// Makes a parent's loops short, as far as it still runs the same code. Its children then cost less.
static void trim(search *s, parent *trimmed) {
  mf_arena *arena = mf_arena_child(s->arena);
  const mf_trace *trace = mf_record_before(&s->pair, &trimmed->input, arena);
  for (unsigned n = 0; n < SHORTENINGS && trace->steps > 2ULL * trace->x->uops.count; n++) {
    mf_input input = mf_copy_input(arena, &trimmed->input);
    if (!mf_steer_to_shorten(&(mf_steering){&s->dice, arena, trace, &input, &s->pair.work}))
      break;
    const mf_trace *shorter = mf_record_before(&s->pair, &input, arena);
    if (shorter->steps < trace->steps * 3 / 4 && shorter->ending == MF_FINISHED &&
        runs_all_of(shorter->coverage, trace)) {
      trimmed->input = mf_copy_input(s->arena, &input);
      trace = shorter;
    }
  }
  trimmed->input.extra_steps = trace->steps;
  mf_arena_free(arena);
}

static void breed(search *s, parents *among) {
  uint32_t chosen = choose_parent(&s->dice, among);
  if (among->items[chosen].input.extra_steps > 2ULL * before_of(s)->uops.count + 500)
    trim(s, &among->items[chosen]);
  mf_arena *arena = mf_arena_child(s->arena);
  uint64_t start = s->pair.work;
  mf_input input = among->items[chosen].input;
  mf_infection infection = {0};
  s->pair.records_tapes = true;
  if (s->explored.has_few_changes) {
    s->judgement.input_count -= try_once(s, &input, arena, &infection).result == MF_AGREED;
  } else {
    infection = mf_find_infection(arena, &s->explored, mf_record_before(&s->pair, &input, arena), NULL);
  }
  s->pair.records_tapes = infection.escape || (s->explored.has_few_changes && mf_roll_below(&s->dice, 2));
  mf_goals goals =
      infection.before ? mf_list_goals(&s->dice, arena, &s->explored, &infection) : (mf_goals){0};
  for (unsigned n = 0; infection.before && n < BROOD && !is_over(s); n++)
    try_child(s, arena, &input, infection.before, &goals);
  among->items[chosen].work += s->pair.work - start;
  mf_arena_free(arena);
}

// The search

// How long the search goes on after its last discovery, and in all. Both grow where a mistake may be hiding.
static bool is_worth_more(const search *s, uint64_t start, uint64_t work) {
  const mf_judgement *j = &s->judgement;
  uint64_t effort = MAX(s->pair.options->effort, 1);
  uint64_t spent = s->pair.work - start;
  uint64_t idle = s->pair.work - MAX(s->last_discovery, start);
  bool is_incomplete = j->changes_missed || (!s->pair.options->is_edit && j->run_count < j->inst_count);
  if (!j->input_count && !s->is_undecided)
    return spent < effort * 2 * MOST_WORK;
  if (spent < work || (j->input_count < LEAST_INPUTS && !s->is_undecided && spent < effort * MOST_WORK / 2))
    return true;
  if (s->explored.has_few_changes && (s->has_escaped || j->changes_missed) && !s->is_forcing)
    return spent < MIN(PURSUIT * work, effort * MOST_PURSUIT);
  if (j->changed_count <= FEW && j->changed_count && !s->is_forcing)
    return spent < OVERTIME * work - effort * (OVERTIME - 1) * LEAST_WORK;
  return is_incomplete && spent < OVERTIME * work && (spent < 2 * work || idle < work);
}

// The inputs that led on from an escape may all come from one that is undefined, or is a dead end.
static void restart_if_stuck(search *s, uint64_t work) {
  if (!s->escaped.count || (s->judgement.excused_count < s->excuses_at_restart + MOST_EXCUSES &&
                            s->pair.work < s->last_discovery + work))
    return;
  s->escaped.count = 0;
  s->excuses_at_restart = s->judgement.excused_count;
  mf_forget_infections(&s->explored);
}

// Fresh inputs get a third of the work. Once a value has escaped, the inputs that showed that get most.
static void explore(search *s, uint64_t work) {
  const mf_validation_options *options = s->pair.options;
  uint64_t start = s->pair.work;
  for (uint64_t fresh_work = 0; !is_over(s) && is_worth_more(s, start, work);) {
    uint64_t now = s->pair.work;
    if (!s->kept.count || (!s->is_forcing && (s->escaped.count ? 5 : 3) * fresh_work <= now - start)) {
      s->pair.records_tapes = s->explored.has_few_changes && !mf_roll_below(&s->dice, 4);
      try_input(s, mf_fresh_input(&s->dice, before_of(s)));
      fresh_work += s->pair.work - now;
    } else {
      breed(s, s->escaped.count && !s->is_forcing && mf_roll_below(&s->dice, 4) ? &s->escaped : &s->kept);
    }
    restart_if_stuck(s, work);
    if (options->progress)
      options->progress(options->data, mf_function_of(s->pair.sides[MF_AFTER]), &s->judgement);
  }
}

static search start(mf_arena *arena, const mf_function *before, const mf_function *after,
                    const mf_validation_options *options) {
  search s = {.arena = arena, .pair = mf_pair_up(arena, before, after, options), .dice = {options->seed}};
  const mf_executable *const *sides = s.pair.sides;
  s.explored = mf_start_exploration(arena, sides[MF_BEFORE],
                                    mf_find_changes(arena, sides[MF_BEFORE], sides[MF_AFTER]));
  s.seen_after = MF_NEW(arena, mf_coverage, sides[MF_AFTER]->uops.count);
  s.judgement.inst_count = sides[MF_AFTER]->inst_count;
  count_reached(&s);
  s.explored.has_few_changes = s.judgement.changed_count <= sides[MF_BEFORE]->inst_count / 4 + 4;
  return s;
}

static mf_judgement conclude(search *s) {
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
  search s = start(arena, before, after, options);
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
  search s = start(arena, before, after, options);
  try_once(&s, input, arena, &(mf_infection){0});
  if (s.judgement.agreement == MF_DIFFERS)
    mf_describe_difference(&s.pair, input, &s.judgement);
  return conclude(&s);
}
