// Bisects the firings of a spec, as llc's -opt-bisect-limit does its passes.
#include "ir/copy.h"
#include "solver/observer.h"
#include "validate/watcher.h"

typedef struct {
  const mf_function *before, *after;
  const mf_pass *pass;
  mf_run_settings settings;
  const mf_validation_options *options;
  const mf_input *input;

  // Of one run.
  mf_arena *arena;
  mf_function *f;
  uint64_t version;
  uint32_t count, stop; // of the firings that changed something
  bool differs;
  mf_blame blame;
} bisection;

static void note_firing(void *data, mf_run *run, uint32_t rule, uint32_t node, bool fired) {
  (void)run;
  bisection *b = data;
  if (!fired || b->f->version == b->version)
    return;
  b->version = b->f->version;
  if (++b->count != b->stop)
    return;
  const mf_rule *clause = &b->pass->program->rules[rule];
  b->blame = (mf_blame){clause, clause->anchor == MF_TYPE_INST      ? node
                                : clause->anchor == MF_TYPE_OPERAND ? mf_operand_at(b->f, node)->inst
                                                                    : 0};
  b->differs = mf_validate_on(b->arena, b->before, b->f, b->options, b->input).agreement == MF_DIFFERS;
  mf_give_up(b->f->reporter);
}

static void run_copy(void *data) {
  bisection *b = data;
  mf_function *f = b->f = mf_copy_function(b->arena, b->before);
  f->reporter = mf_arena_reporter(b->arena);
  mf_copy_envelope(f, b->after);
  b->version = f->version;
  b->count = 0;
  const mf_observer observer = {.data = b, .decided = note_firing};
  mf_run_settings settings = b->settings;
  settings.observer = &observer;
  settings.work_log = NULL;
  mf_run_pass(b->pass, f, &settings);
}

// What the pass reports has been reported once already.
static void run_until(bisection *b, uint32_t stop) {
  mf_reporter reporter = {0};
  b->arena = mf_arena_child_for(b->after->arena, &reporter);
  b->stop = stop;
  b->differs = false;
  mf_attempt(&reporter, run_copy, b);
  mf_arena_free(b->arena);
  mf_reporter_clear(&reporter);
}

mf_blame mf_blame_firing(const mf_function *before, const mf_function *after, const mf_pass *pass,
                         mf_run_settings settings, const mf_validation_options *options,
                         const mf_input *input) {
  mf_blame blame = {0};
  if (!pass->program)
    return blame;
  bisection b = {before, after, pass, settings, options, .input = input};
  run_until(&b, 0);
  for (uint32_t good = 0, bad = b.count + 1; bad - good > 1;) {
    uint32_t middle = good + (bad - good) / 2;
    run_until(&b, middle);
    *(b.differs ? &bad : &good) = middle;
    blame = b.differs ? b.blame : blame;
  }
  return blame;
}
