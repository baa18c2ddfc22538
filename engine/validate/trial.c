// Most inputs need only a plain run of each side. Where those differ, BEFORE is run with care, to find what
// in it was undefined, and then in variants, to find what it left open.
#include "validate/trial.h"

enum {
  VARIANTS = 24,
  CAREFUL_COST = 12, // of a step, beside a plain one
  // AFTER may take this many times BEFORE's steps: a loop over the lanes may have replaced one instruction.
  SLOWEST = 200,
};

mf_pairing mf_pair_up(mf_arena *arena, const mf_function *before, const mf_function *after,
                      const mf_validation_options *options) {
  mf_pairing pair = {.arena = arena, .options = options, .abi = mf_abi_of(arena, before)};
  pair.sides[MF_BEFORE] = mf_decode(arena, before, options->helpers_before);
  // What has had its helper lanes made explicit never loses them again.
  bool stays_explicit =
      options->helpers_after == MF_GUESS_HELPERS && pair.sides[MF_BEFORE]->has_explicit_helpers;
  pair.sides[MF_AFTER] =
      mf_decode(arena, after, stays_explicit ? MF_EXPLICIT_HELPERS : options->helpers_after);
  for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
    pair.waves[side] = mf_new_wave(arena, pair.sides[side], pair.abi);

  return pair;
}

static mf_trace *run(mf_pairing *pair, unsigned side, const mf_input *input, mf_run_options options,
                     mf_arena *arena) {
  options.keeps_history = pair->options->compares_each_store;
  mf_trace *trace = mf_execute(pair->waves[side], input, &options, arena);
  pair->work += (trace->steps + trace->lane_accesses / 4) * (options.is_careful ? CAREFUL_COST : 1) +
                2ULL * trace->tape.count + 100 + trace->x->uops.count / 32;
  pair->instructions += trace->instructions;
  return trace;
}

const mf_trace *mf_record_before(mf_pairing *pair, const mf_input *input, mf_arena *arena) {
  return run(pair, MF_BEFORE, input,
             (mf_run_options){.step_limit = mf_step_limit(pair, input), .records_tape = true}, arena);
}

// With a forced compare, the sides can be held against each other only as far as they went the same way.
static bool went_apart(const mf_input *input, const mf_trace *before, const mf_trace *after) {
  return input->forced.count &&
         (before->path != after->path || (before->has_stray_store && before->addresses != after->addresses));
}

static void look_closely(mf_pairing *pair, const mf_input *input, mf_arena *arena,
                         mf_attempted_input *tried) {
  const mf_trace *after = tried->traces[MF_AFTER];
  mf_run_options options = {.step_limit = mf_step_limit(pair, input), .is_careful = true};
  mf_trace *before = run(pair, MF_BEFORE, input, options, arena);
  options.races = &before->races;
  if (before->races.count && before->ending == MF_FINISHED)
    before = run(pair, MF_BEFORE, input, options, arena);
  tried->result = MF_DISCARDED;
  tried->excuse = before->reason         ? before->reason
                  : options.races->count ? "lanes race"
                                         : "a value is undefined";
  if (before->ending != MF_FINISHED || went_apart(input, before, after)) {
    tried->traces[MF_BEFORE] = before->ending != MF_FINISHED ? before : tried->traces[MF_BEFORE];
    return;
  }
  options.step_limit *= 2;
  while ((tried->mismatch = mf_compare_traces(pair, before, after)).kind && before->had_choices &&
         options.variant++ < VARIANTS) {
    tried->excuse = "a result is left open";
    mf_arena *scratch = mf_arena_child(arena);
    bool is_comparable = mf_loosen_trace(arena, before, run(pair, MF_BEFORE, input, options, scratch));
    mf_arena_free(scratch);
    if (!is_comparable)
      return;
  }
  tried->result = tried->mismatch.kind ? MF_DISAGREED : MF_AGREED;
}

mf_attempted_input mf_try_input(mf_pairing *pair, const mf_input *input, mf_arena *arena) {
  mf_run_options options = {.step_limit = mf_step_limit(pair, input), .records_tape = pair->records_tapes};
  const mf_trace *before = run(pair, MF_BEFORE, input, options, arena);
  mf_attempted_input tried = {.result = before->ending == MF_MET_UNKNOWN ? MF_UNDECIDED : MF_DISCARDED,
                              .traces = {before}};
  if (before->ending != MF_FINISHED)
    return tried;
  options.step_limit += 4 * before->steps;
  options.reference = before;
  const mf_trace *after = tried.traces[MF_AFTER] = run(pair, MF_AFTER, input, options, arena);
  if (after->ending == MF_MET_UNKNOWN) {
    tried.result = MF_UNDECIDED;
    return tried;
  }
  mf_mismatch seeming = mf_compare_traces(pair, before, after);
  tried.seemed_to_differ = seeming.kind;
  tried.first_lane = seeming.lane;
  tried.result = MF_AGREED;
  if (tried.seemed_to_differ)
    look_closely(pair, input, arena, &tried);
  if (tried.result == MF_DISAGREED && after->ending == MF_RAN_TOO_LONG) {
    options.step_limit = SLOWEST * before->steps + mf_step_limit(pair, input);
    after = tried.traces[MF_AFTER] = run(pair, MF_AFTER, input, options, arena);
    // It may also have run out of memory or of calls, which shows nothing.
    if (after->ending == MF_RAN_TOO_LONG && after->steps <= options.step_limit)
      tried.result = MF_DISCARDED;
    else
      look_closely(pair, input, arena, &tried);
  }
  return tried;
}
