// Chooses which inputs to try. It starts with random ones, keeps those that get further than any before, and
// changes them.
#include <sys/param.h>

#include "validate/mutate.h"

// Work is counted in steps, so that the verdict does not depend on the clock.
enum {
  LEAST_WORK = 200000,
  WORK_PER_UOP = 2000,
  MOST_WORK = 32000000,
  OVERTIME = 4, // times the work, while something has not been reached
  LEAST_INPUTS = 48,
  BROOD = 6,   // the inputs that are made from one run
  TAMINGS = 3, // of an input on which the sides differ, but BEFORE is undefined
  MOST_FORCED = 16,
  MOST_PATIENCE = 2,
};

typedef struct {
  mf_input input;
  uint64_t work; // that it and its children have taken
} parent;

typedef struct {
  mf_arena *arena;
  mf_pairing pair;
  mf_judgement judgement;
  mf_dice dice;
  uint8_t *ran[2];
  uint8_t *outcomes, *lost; // of each operation of BEFORE, in all runs so far
  uint8_t *is_target;
  MF_VECTOR(parent) parents;
  uint64_t patient_work; // on inputs that needed a higher limit of steps
  bool is_undecided, has_reached_more, is_forcing;
} search;

static const mf_executable *before_of(const search *s) { return s->pair.sides[MF_BEFORE]; }

// What was reached

static bool merge(uint8_t *all, const uint8_t *news, uint32_t count) {
  uint8_t any = 0;
  for (uint32_t n = 0; n < count; n++) {
    any |= news[n] & ~all[n];
    all[n] |= news[n];
  }
  return any;
}

static void count_reached(search *s) {
  mf_judgement *j = &s->judgement;
  j->run_count = j->target_count = j->targets_missed = 0;
  for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
    for (uint32_t n = 0; n < s->pair.sides[side]->inst_count; n++) {
      const mf_uop_origin *origin = &s->pair.sides[side]->origins.items[n];
      if (side == MF_AFTER) {
        j->run_count += s->ran[side][origin->first_uop];
      } else if (s->is_target[origin->inst]) {
        j->target_count++;
        j->targets_missed += !s->ran[side][origin->first_uop];
      }
    }
}

static void learn(search *s, const mf_attempted_input *tried, mf_arena *arena, mf_leads *leads) {
  enum { BOTH_OUTCOMES = 3 };
  const mf_trace *before = leads->trace = tried->traces[MF_BEFORE];
  uint32_t count = before->x->uops.count;
  bool is_new = false;
  for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
    is_new |= merge(s->ran[side], tried->traces[side]->ran, s->pair.sides[side]->uops.count);
  if (is_new)
    count_reached(s);
  s->has_reached_more |= is_new;
  for (uint32_t n = 0; n < count; n++) {
    is_new |= (before->samples[n].outcomes & ~s->outcomes[n]) != 0;
    s->outcomes[n] |= before->samples[n].outcomes;
    if (before->samples[n].outcomes && s->outcomes[n] != BOTH_OUTCOMES)
      MF_PUSH(arena, leads->one_sided, n);
  }
  uint8_t *lost = MF_NEW(arena, uint8_t, count);
  mf_find_frontier(arena, tried->traces[MF_AFTER], lost, leads);
  if (merge(s->lost, lost, count) || is_new || !s->parents.count)
    MF_PUSH(s->arena, s->parents, (parent){mf_copy_input(s->arena, leads->input), before->steps * BROOD});
}

// One input

static void note_discarded(search *s, const mf_trace *before) {
  if (!s->judgement.reason && before->ending != MF_FINISHED)
    mf_explain_ending(s->arena, before, MF_BEFORE, &s->judgement);
}

// If the input counts, `leads` says how to go on from it. The arena owns them.
static mf_attempted_input try_once(search *s, const mf_input *input, mf_arena *arena, mf_leads *leads) {
  mf_attempted_input tried = mf_try_input(&s->pair, input, arena);
  *leads = (mf_leads){.input = input};

  s->judgement.excused_count += tried.seemed_to_differ;
  s->judgement.excuse = tried.seemed_to_differ ? tried.excuse : s->judgement.excuse;
  if (tried.result == MF_AGREED) {
    s->judgement.input_count++;
    learn(s, &tried, arena, leads);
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

// A difference on an undefined input may also show where less is undefined.
static void try_input(search *s, mf_input input) {
  mf_arena *arena = mf_arena_child(s->arena);
  mf_leads leads;
  mf_attempted_input tried = try_once(s, &input, arena, &leads);
  // Loops that leave early may be just those in which nothing much happens, so long ones get a share of the
  // work.
  while (tried.traces[MF_BEFORE]->ending == MF_RAN_TOO_LONG && input.patience < MOST_PATIENCE &&
         s->patient_work < s->pair.work / 3 && (!input.patience || !s->judgement.input_count)) {
    uint64_t start = s->pair.work;
    input.patience++;
    tried = try_once(s, &input, arena, &leads);
    s->patient_work += s->pair.work - start;
  }
  input.watched_lane = tried.first_lane;
  for (unsigned n = 0; n < TAMINGS && tried.result == MF_DISCARDED && tried.seemed_to_differ && !is_over(s);
       n++) {
    mf_input tamer = mf_tamer_input(&s->dice, arena, before_of(s), &input);
    try_once(s, &tamer, arena, &leads);
  }
  mf_arena_free(arena);
}

// The search

// Only a compare that the pass left as it was can be forced on both sides.
static mf_input forced_input(search *s, mf_arena *arena, const mf_leads *leads) {
  const mf_function *before = mf_function_of(before_of(s));
  const mf_function *after = mf_function_of(s->pair.sides[MF_AFTER]);
  uint32_t index = leads->one_sided.items[mf_roll_below(&s->dice, leads->one_sided.count)];
  const mf_uop *uop = &before_of(s)->uops.items[index];
  mf_inst inst = mf_origin_of(before_of(s), uop)->inst;
  mf_input input = mf_copy_input(arena, leads->input);
  if (uop->origin < before_of(s)->inst_count && input.forced.count < MOST_FORCED &&
      inst < after->insts.count && mf_is_placed(after, inst) &&
      mf_opcode_of(before, inst) == mf_opcode_of(after, inst))
    MF_PUSH(arena, input.forced, (mf_forced){inst, leads->trace->samples[index].outcomes == 1});
  return input;
}

// Of a few parents, it takes the one that has had least of the work: a new one, or one whose runs are short.
static void breed(search *s) {
  uint32_t chosen = mf_roll_below(&s->dice, 2) ? s->parents.count - 1 : 0;
  for (unsigned n = 0; n < 3; n++) {
    uint32_t other = mf_roll_below(&s->dice, s->parents.count);
    chosen = s->parents.items[other].work < s->parents.items[chosen].work ? other : chosen;
  }
  mf_arena *arena = mf_arena_child(s->arena);
  uint64_t start = s->pair.work;
  mf_input input = s->parents.items[chosen].input;
  mf_leads leads;
  try_once(s, &input, arena, &leads);
  s->judgement.input_count -= leads.trace != NULL;
  for (unsigned n = 0; leads.trace && n < BROOD && !is_over(s); n++)
    try_input(s, s->is_forcing && leads.one_sided.count && n % 3 ? forced_input(s, arena, &leads)
                                                                 : mf_mutated_input(&s->dice, arena, &leads));
  s->parents.items[chosen].work += s->pair.work - start;
  mf_arena_free(arena);
}

static bool has_reached_all(const search *s) {
  return s->pair.options->targets.count ? !s->judgement.targets_missed
                                        : s->judgement.run_count == s->judgement.inst_count;
}

// Until the work is done, and then for a while after each discovery, within the limit. Fresh inputs get half.
static void explore(search *s, uint64_t work, uint64_t limit) {
  const mf_validation_options *options = s->pair.options;
  uint64_t start = s->pair.work;
  uint64_t end = start + work;
  for (uint64_t fresh_work = 0; !is_over(s) && s->pair.work < start + limit;) {
    uint64_t now = s->pair.work;
    bool is_done = now >= end && (s->judgement.input_count >= LEAST_INPUTS || s->is_undecided);
    if (is_done && (has_reached_all(s) || now >= end + work))
      break;
    s->has_reached_more = false;
    if (!s->parents.count || (!s->is_forcing && 2 * fresh_work <= now - start)) {
      try_input(s, mf_fresh_input(&s->dice, before_of(s)));
      fresh_work += s->pair.work - now;
    } else {
      breed(s);
    }
    if (s->has_reached_more && !has_reached_all(s))
      end = MAX(end, s->pair.work + work / 2);
    if (options->progress)
      options->progress(options->data, mf_function_of(s->pair.sides[MF_AFTER]), &s->judgement);
  }
}

static search start(mf_arena *arena, const mf_function *before, const mf_function *after,
                    const mf_validation_options *options) {
  search s = {.arena = arena, .pair = mf_pair_up(arena, before, after, options), .dice = {options->seed}};
  for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
    s.ran[side] = MF_NEW(arena, uint8_t, s.pair.sides[side]->uops.count);
  s.outcomes = MF_NEW(arena, uint8_t, s.pair.sides[MF_BEFORE]->uops.count);
  s.lost = MF_NEW(arena, uint8_t, s.pair.sides[MF_BEFORE]->uops.count);
  s.is_target = MF_NEW(arena, uint8_t, before->insts.count);
  MF_EACH_ITEM (target, options->targets)
    s.is_target[*target < before->insts.count ? *target : 0] = true;
  s.judgement.inst_count = s.pair.sides[MF_AFTER]->inst_count;
  count_reached(&s);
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
  uint64_t work = effort * MIN(LEAST_WORK + WORK_PER_UOP * (uint64_t)s.pair.sides[MF_BEFORE]->uops.count,
                               MOST_WORK / OVERTIME);
  explore(&s, work, MAX(OVERTIME * work, effort * MOST_WORK / 8));
  s.is_forcing = true;
  if (s.judgement.targets_missed && s.parents.count)
    explore(&s, work / 2, 2 * work);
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

  try_once(&s, input, arena, &(mf_leads){0});
  if (s.judgement.agreement == MF_DIFFERS)
    mf_describe_difference(&s.pair, input, &s.judgement);
  return conclude(&s);
}
