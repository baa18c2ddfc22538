#include "compile/route.h"

#include <stdlib.h>

#include "support/scan.h"
#include "support/suggest.h"

// llc runs these whenever a pass needs them. The last one only deletes unreachable blocks, for livevars.
static const char *const analyses[] = {"amdgpu-resource-usage",
                                       "edge-bundles",
                                       "lazy-machine-block-freq",
                                       "livedebugvars",
                                       "liveintervals",
                                       "liveregmatrix",
                                       "livestacks",
                                       "livevars",
                                       "machine-block-freq",
                                       "machine-cycles",
                                       "machine-loops",
                                       "machine-opt-remark-emitter",
                                       "machine-trace-metrics",
                                       "machinedomtree",
                                       "machinepostdomtree",
                                       "slotindexes",
                                       "spill-code-placement",
                                       "stack-frame-layout",
                                       "virtregmap",
                                       "unreachable-mbb-elimination",
                                       NULL};

// llc hangs these on the pass before them, and never gets to them when it is told to start there.
static const char *const attached[] = {"si-opt-vgpr-liverange",
                                       "si-lower-control-flow",
                                       "rewrite-partial-reg-uses",
                                       "amdgpu-pre-ra-optimizations",
                                       "si-wqm",
                                       "si-optimize-exec-masking-pre-ra",
                                       "si-form-memory-clauses",
                                       NULL};

static const char *const first_after_selection[] = {"si-fix-sgpr-copies", "finalize-isel", NULL};

static bool is_among(mf_text name, const char *const *names) {
  while (*names && !mf_text_is(name, *names))
    names++;
  return *names;
}

static mf_llc_passes printed_passes(mf_arena *arena, mf_text printed) {
  mf_llc_passes passes = {0};
  for (mf_text rest = mf_value_after(printed, "Pass Arguments:"), word; mf_take_part(&rest, " ", &word);) {
    mf_text name = mf_text_after(word, "-");
    if (name.length && !is_among(name, analyses))
      MF_PUSH(arena, passes, name);
  }
  return passes;
}

mf_llc_passes mf_parse_llc_passes(mf_arena *arena, mf_text printed) {
  mf_llc_passes passes = {0};
  mf_llc_passes all = printed_passes(arena, printed);
  MF_EACH_ITEM (name, all)
    if ((passes.count || is_among(*name, first_after_selection)) && !mf_text_is(*name, "machineverifier"))
      MF_PUSH(arena, passes, *name);
  if (!passes.count)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "llc does not list the machine passes of AMDGPU");
  return passes;
}

// -1 if the pass does not run so often.
static int position_of(mf_llc_passes passes, mf_text name, long instance) {
  for (int n = 0; n < (int)passes.count; n++)
    if (mf_text_equal(passes.items[n], name) && instance-- == 0)
      return n;
  return -1;
}

static int first_position(mf_llc_passes passes, const char *name) {
  return position_of(passes, mf_text_of(name), 0);
}

int mf_find_llc_pass(mf_arena *arena, mf_llc_passes passes, mf_text name) {
  char *end = NULL;
  long instance = strtol(mf_copy_text(arena, mf_text_after(name, ",")), &end, 10);
  int position = *end ? -1 : position_of(passes, mf_text_before(name, ","), instance);
  if (position >= 0)
    return position;
  mf_suggestion suggestion = {.typed = name};
  MF_EACH_ITEM (pass, passes)
    mf_suggest(&suggestion, *pass);
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "llc runs no machine pass '%.*s' in this compilation%s",
          MF_TEXT_ARGS(name), mf_suggestion_hint(&suggestion, arena));
}

bool mf_is_after_allocation(mf_llc_passes passes, int position) {
  return position > first_position(passes, "prologepilog");
}

void mf_check_resumable(mf_arena *arena, mf_llc_passes passes, int position) {
  if (position == (int)passes.count)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "llc cannot go on after its last pass; name an earlier one");
  if (position > first_position(passes, "amdgpu-pre-ra-long-branch-reg") + 1 &&
      !mf_is_after_allocation(passes, position))
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "llc cannot go on before %.*s, since MIR does not hold the state of register allocation; the "
            "nearest places are after amdgpu-pre-ra-long-branch-reg and after prologepilog",
            MF_TEXT_ARGS(passes.items[position]));
}

static bool follows(mf_llc_passes passes, int position, const char *name) {
  return position > 0 && mf_text_is(passes.items[position - 1], name);
}

// Starting at the scheduler with the scheduler off gets to the passes that hang on it.
static bool starts_at_idle_scheduler(mf_llc_passes passes, mf_leg leg) {
  return leg.from != leg.to && follows(passes, leg.from, "machine-scheduler");
}

static bool is_attached(mf_llc_passes passes, int position) {
  return position >= 0 && position < (int)passes.count &&
         (is_among(passes.items[position], attached) ||
          (mf_text_is(passes.items[position], "dead-mi-elimination") &&
           follows(passes, position, "detect-dead-lanes")));
}

static bool needs_run_pass(mf_llc_passes passes, mf_leg leg) {
  return leg.from == leg.to || (is_attached(passes, leg.from) && !starts_at_idle_scheduler(passes, leg));
}

mf_leg mf_next_leg(mf_llc_passes passes, int from, int to) {
  mf_leg leg = {from, to};
  if (needs_run_pass(passes, leg))
    for (leg.to = from; leg.to < to && is_attached(passes, leg.to);)
      leg.to++;
  return leg;
}

static const char *option_at(mf_arena *arena, const char *option, mf_llc_passes passes, int position) {
  mf_text name = passes.items[position];
  int instance = 0;
  while (position_of(passes, name, instance) != position)
    instance++;
  return mf_format(arena, "-%s=%.*s,%d", option, MF_TEXT_ARGS(name), instance);
}

void mf_add_leg_options(mf_arena *arena, mf_llc_passes passes, mf_leg leg, mf_command *command) {
  MF_PUSH(arena, *command, leg.from == MF_BEFORE_SELECTION ? "-x=ir" : "-x=mir");
  if (leg.from == leg.to)
    MF_PUSH(arena, *command, "-run-pass=none");
  if (needs_run_pass(passes, leg)) {
    for (int n = leg.from; n < leg.to; n++)
      MF_PUSH(arena, *command, mf_format(arena, "-run-pass=%.*s", MF_TEXT_ARGS(passes.items[n])));
    return;
  }
  bool is_idle = starts_at_idle_scheduler(passes, leg);
  if (is_idle)
    MF_PUSH(arena, *command, "-enable-misched=false");
  if (leg.from != MF_BEFORE_SELECTION)
    MF_PUSH(arena, *command, option_at(arena, "start-before", passes, leg.from - is_idle));
  if (leg.to < (int)passes.count)
    MF_PUSH(arena, *command, option_at(arena, "stop-before", passes, leg.to));
}

void mf_check_leg(mf_arena *arena, mf_llc_passes passes, mf_leg leg, mf_text printed) {
  int next = leg.from == MF_BEFORE_SELECTION ? 0 : leg.from - starts_at_idle_scheduler(passes, leg);
  mf_llc_passes ran = printed_passes(arena, printed);
  MF_EACH_ITEM (name, ran) {
    if (next < leg.to && mf_text_equal(*name, passes.items[next]))
      next++;
    else if (position_of(passes, *name, 0) >= 0)
      mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "llc ran %.*s out of its turn", MF_TEXT_ARGS(*name));
  }
  if (next < leg.to)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "llc skipped %.*s", MF_TEXT_ARGS(passes.items[next]));
}
