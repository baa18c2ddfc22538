// Chooses the inputs. It starts with random ones, keeps those that reach something new, and changes them as a
// fuzzer does: by what the code compared them with, or blindly.
#include <sys/param.h>

#include "validate/trial.h"

// Work is counted in steps, so that the verdict does not depend on the clock.
enum {
  LEAST_WORK = 150000,
  WORK_PER_UOP = 400,
  MOST_WORK = 12000000,
  LEAST_INPUTS = 48,
  PATIENCE = 4, // times the work, while something has not been reached
  MOST_GIVEN = 64,
  MOST_FORCED = 16,
};

// An input that reached something first, and what its run showed.
typedef struct {
  mf_input input;
  mf_givens reads;
  MF_VECTOR(struct near_miss {
    uint32_t uop;
    mf_comparison comparison;
  }) misses; // compares with one outcome so far
} parent;

typedef struct {
  mf_arena *arena;
  mf_pairing pair;
  mf_judgement judgement;
  uint64_t random;
  uint8_t *ran[2];
  uint8_t *outcomes; // of each compare of BEFORE
  uint8_t *is_target;
  MF_VECTOR(parent) parents;
  mf_input suspect; // it seemed to differ, but was undefined
  unsigned suspicion;
  uint32_t tried, too_long;
  bool is_undecided, has_news, is_forcing;
} search;

static uint64_t random_bits(search *s) { return s->random = mf_hash_pair(s->random, 1); }
static uint32_t random_below(search *s, uint32_t end) { return (random_bits(s) >> 16) % end; }

// Inputs

// Where helper lanes become explicit, a wave operation may see them on one side alone.
static uint64_t allowed_lanes(const search *s, uint64_t lanes) {
  const mf_executable *before = s->pair.sides[MF_BEFORE];
  return before->implies_helpers && before->sees_lanes ? mf_whole_quads(lanes) : lanes;
}

static uint64_t random_lanes(search *s) {
  unsigned size = s->pair.sides[MF_BEFORE]->wave_size;
  uint64_t lanes = random_bits(s);
  switch (random_below(s, 8)) {
  case 0: break;
  case 1: lanes = mf_whole_quads(lanes & random_bits(s) & random_bits(s)); break;
  case 2: lanes = mf_low_bits(1 + lanes % size); break;
  case 3: lanes = mf_lane_bit(lanes % size); break;
  default: lanes = UINT64_MAX;
  }
  return allowed_lanes(s, lanes);
}

static mf_input fresh_input(search *s) {
  static const mf_theme themes[] = {MF_TAME, MF_WILD, MF_TAME, MF_MIXED, MF_TAME, MF_MIXED};
  mf_input input = {.seed = random_bits(s), .theme = themes[random_below(s, MF_COUNT(themes))]};
  input.lanes = random_lanes(s);
  input.watched_lane = random_below(s, MF_MAX_LANES);
  return input;
}

static mf_input copy_of(mf_arena *arena, const mf_input *input) {
  mf_input copy = *input;
  copy.given = (mf_givens){0};
  memset(&copy.forced, 0, sizeof copy.forced);
  MF_EACH_ITEM (given, input->given)
    if (input->given.items + input->given.count - given < MOST_GIVEN)
      MF_PUSH(arena, copy.given, *given);
  MF_EACH_ITEM (forced, input->forced)
    MF_PUSH(arena, copy.forced, *forced);
  return copy;
}

// Mostly one of the last few before the compare, or one of the first, which are the arguments.
static const mf_given *pick_read(search *s, const parent *p, uint32_t count) {
  uint32_t distance = random_below(s, random_below(s, 4) ? MIN(count, 24) : count);
  return &p->reads.items[random_below(s, 2) ? distance : count - 1 - distance];
}

static void change_blindly(search *s, mf_arena *arena, const mf_given *read, mf_input *input) {
  mf_given given = {read->spot,
                    mf_draw(random_below(s, MF_STYLE_COUNT), random_bits(s), random_below(s, 10))};
  switch (random_below(s, 6)) {
  case 0: given = (mf_given){mf_style_spot(read->spot), (uint32_t)random_bits(s) & 0xff00ffff}; break;
  case 1:
  case 2: given = (mf_given){mf_style_spot(read->spot), (uint32_t)random_bits(s)}; break;
  case 3: given.value = read->value + random_below(s, 9) - 4; break;
  default: break;
  }
  MF_PUSH(arena, input->given, given);
}

// An input that was one side of the compare becomes the other. Failing that, one moves by the gap between
// them.
static void change_by_compare(search *s, mf_arena *arena, const parent *p, const mf_comparison *compare,
                              mf_input *input) {
  uint32_t count = MIN(compare->read_count, p->reads.count);
  unsigned side = random_below(s, 2);
  uint32_t gap =
      compare->sources[!side] - compare->sources[side] + (random_below(s, 2) ? 0 : random_below(s, 3) - 1);
  const mf_given *match = NULL;
  for (uint32_t n = 0, matches = 0; n < count; n++)
    if (p->reads.items[n].value == compare->sources[side] && !random_below(s, ++matches))
      match = &p->reads.items[n];
  if (!count)
    return;
  const mf_given *read = match ? match : pick_read(s, p, count);
  if (match || random_below(s, 2))
    MF_PUSH(arena, input->given,
            (mf_given){read->spot, read->value + (match ? gap : gap << random_below(s, 2) * 2)});
  else
    change_blindly(s, arena, read, input);
}

static bool is_settled(const search *s, uint32_t uop) { return s->outcomes[uop] == 3; }

static const struct near_miss *pick_miss(search *s, parent *p) {
  while (p->misses.count) {
    struct near_miss *miss = &p->misses.items[random_below(s, p->misses.count)];
    if (!is_settled(s, miss->uop))
      return miss;
    *miss = MF_POP(p->misses);
  }
  return NULL;
}

// Only a compare that the pass left as it was can be forced on both sides.
static bool can_force(const search *s, mf_inst inst) {
  const mf_function *before = mf_function_of(s->pair.sides[MF_BEFORE]);
  const mf_function *after = mf_function_of(s->pair.sides[MF_AFTER]);
  return inst < after->insts.count && mf_is_placed(after, inst) &&
         mf_opcode_of(before, inst) == mf_opcode_of(after, inst);
}

static void force(search *s, mf_arena *arena, const struct near_miss *miss, mf_input *input) {
  const mf_executable *x = s->pair.sides[MF_BEFORE];
  const mf_uop *uop = &x->uops.items[miss->uop];
  if (uop->origin < x->inst_count && input->forced.count < MOST_FORCED &&
      can_force(s, mf_origin_of(x, uop)->inst))
    MF_PUSH(arena, input->forced, (mf_forced){mf_origin_of(x, uop)->inst, miss->comparison.outcomes == 1});
}

// The same difference may show where less is undefined: in fewer lanes, or with tamer values.
static mf_input tamer_suspect(search *s, mf_arena *arena) {
  mf_input input = copy_of(arena, &s->suspect);
  s->suspicion--;
  if (random_below(s, 2) && input.theme)
    input.theme--;
  else
    input.lanes = allowed_lanes(s, (uint64_t)(random_below(s, 2) ? 1 : 15) << (input.watched_lane & -4));
  return input;
}

static mf_input next_input(search *s, mf_arena *arena) {
  if (s->suspicion)
    return tamer_suspect(s, arena);
  if (!s->parents.count || s->tried < LEAST_INPUTS / 2 || (!s->is_forcing && !random_below(s, 3)))
    return fresh_input(s);
  uint32_t recent = random_below(s, 2) ? MIN(s->parents.count, 4) : s->parents.count;
  parent *p = &s->parents.items[s->parents.count - 1 - random_below(s, recent)];
  mf_input input = copy_of(arena, &p->input);
  const struct near_miss *miss = random_below(s, 4) ? pick_miss(s, p) : NULL;
  if (miss && s->is_forcing)
    force(s, arena, miss, &input);
  else if (miss)
    change_by_compare(s, arena, p, &miss->comparison, &input);
  else if (s->is_forcing || !p->reads.count || !random_below(s, 4))
    input = (mf_input){.seed = random_bits(s),
                       .lanes = random_lanes(s),
                       .theme = fresh_input(s).theme,
                       .given = input.given,
                       .forced = input.forced};
  else
    for (unsigned changes = 1 + random_below(s, 3); changes--;)
      change_blindly(s, arena, pick_read(s, p, p->reads.count), &input);
  return input;
}

// What was reached

static bool merge(uint8_t *all, const uint8_t *ran, uint32_t count) {
  uint8_t news = 0;
  for (uint32_t n = 0; n < count; n++) {
    news |= ran[n] & ~all[n];
    all[n] |= ran[n];
  }
  return news;
}

static void learn(search *s, const mf_input *input, const mf_attempted_input *tried) {
  const mf_trace *before = tried->traces[MF_BEFORE];
  bool is_new = false;
  for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
    is_new |= merge(s->ran[side], tried->traces[side]->ran, s->pair.sides[side]->uops.count);
  s->has_news = is_new;
  for (uint32_t n = 0; n < before->x->uops.count; n++) {
    is_new |= (before->comparisons[n].outcomes & ~s->outcomes[n]) != 0;
    s->outcomes[n] |= before->comparisons[n].outcomes;
  }
  if (!is_new && s->parents.count)
    return;
  parent p = {.input = copy_of(s->arena, input)};
  MF_EACH_ITEM (read, before->reads)
    MF_PUSH(s->arena, p.reads, *read);
  for (uint32_t n = 0; n < before->x->uops.count; n++)
    if (before->comparisons[n].outcomes && !is_settled(s, n))
      MF_PUSH(s->arena, p.misses, (struct near_miss){n, before->comparisons[n]});
  MF_PUSH(s->arena, s->parents, p);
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

static void note_discarded(search *s, const mf_input *input, const mf_attempted_input *tried,
                           bool was_suspect) {
  const mf_trace *before = tried->traces[MF_BEFORE];
  if (!s->judgement.reason && before->ending != MF_FINISHED)
    mf_explain_ending(s->arena, before, MF_BEFORE, &s->judgement);
  // Some functions need long to end on any input.
  if (before->ending == MF_RAN_TOO_LONG && !s->judgement.input_count && ++s->too_long % 8 == 0 &&
      s->too_long <= 24)
    s->pair.step_limit *= 4;
  if (tried->seemed_to_differ && !was_suspect) {
    s->suspect = copy_of(s->arena, input);
    s->suspect.watched_lane = tried->first_lane;
    s->suspicion = 3;
  }
}

static void try_input(search *s, const mf_input *given) {
  mf_arena *arena = mf_arena_child(s->arena);
  bool was_suspect = s->suspicion;
  mf_input input = given ? *given : next_input(s, arena);
  mf_attempted_input tried = mf_try_input(&s->pair, &input, arena);
  s->tried++;
  s->judgement.excused_count += tried.seemed_to_differ;
  s->judgement.excuse = tried.seemed_to_differ ? tried.excuse : s->judgement.excuse;
  if (tried.result == MF_AGREED) {
    s->judgement.input_count++;
    learn(s, &input, &tried);
    if (s->has_news)
      count_reached(s);
  } else if (tried.result == MF_DISAGREED) {
    s->judgement.agreement = MF_DIFFERS;
    s->judgement.counterexample = copy_of(s->arena, &input);
  } else if (tried.result == MF_DISCARDED) {
    note_discarded(s, &input, &tried, was_suspect);
  } else if (!s->is_undecided) {
    unsigned side = tried.traces[MF_AFTER] ? MF_AFTER : MF_BEFORE;
    mf_explain_ending(s->arena, tried.traces[side], side, &s->judgement);
    s->is_undecided = true;
  }
  mf_arena_free(arena);
}

static bool has_reached_all(const search *s) {
  return s->pair.options->targets.count ? !s->judgement.targets_missed
                                        : s->judgement.run_count == s->judgement.inst_count;
}

// Until the work is done, and then for as long again after each discovery, within the limit.
static void explore(search *s, uint64_t work, uint64_t limit) {
  const mf_validation_options *options = s->pair.options;
  uint64_t start = s->pair.work;
  uint64_t end = start + work;
  while (s->judgement.agreement != MF_DIFFERS && s->pair.work < start + limit) {
    bool is_done = s->pair.work >= end && (s->judgement.input_count >= LEAST_INPUTS || s->is_undecided);
    if (is_done && (has_reached_all(s) || s->pair.work >= end + work))
      break;
    s->has_news = false;
    try_input(s, NULL);
    if (s->has_news && !has_reached_all(s))
      end = MAX(end, s->pair.work + work / 2);
    if (options->progress)
      options->progress(options->data, mf_function_of(s->pair.sides[MF_AFTER]), &s->judgement);
  }
}

static search start(mf_arena *arena, const mf_function *before, const mf_function *after,
                    const mf_validation_options *options) {
  search s = {.arena = arena, .pair = mf_pair_up(arena, before, after, options), .random = options->seed};
  for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
    s.ran[side] = MF_NEW(arena, uint8_t, s.pair.sides[side]->uops.count);
  s.outcomes = MF_NEW(arena, uint8_t, s.pair.sides[MF_BEFORE]->uops.count);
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
                               MOST_WORK / PATIENCE);
  explore(&s, work, MAX(PATIENCE * work, effort * MOST_WORK / 3));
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
  s.pair.step_limit *= 64;
  try_input(&s, input);
  if (s.judgement.agreement == MF_DIFFERS)
    mf_describe_difference(&s.pair, input, &s.judgement);
  return conclude(&s);
}
