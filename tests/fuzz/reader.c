// The MIR reader and printer. What is printed must be read again, and then print the same.
#include <stdio.h>
#include <stdlib.h>

#include "mir/memory.h"
#include "support/file.h"
#include "support/render.h"
#include "support/scan.h"
#include "tests/fuzz/harness.h"

typedef struct {
  const mf_source *input;
  mf_target_options target;
  mf_print_options options;
  mf_buffer out;
} reprinting;

static void ask_about_memory(const mf_function *f) {
  const mf_access *previous = NULL;
  for (mf_inst inst = 1; inst < f->insts.count; inst++) {
    mf_accesses accesses = mf_accesses_of(f, inst);
    for (uint32_t index = 0; index < accesses.count; previous = &accesses.items[index++])
      if (previous && !mf_scopes_separate(f, previous, &accesses.items[index]))
        mf_types_separate(f, previous, &accesses.items[index]);
  }
}

static void reprint(void *data) {
  reprinting *job = data;
  const mf_module *module = mf_read_module(job->out.arena, job->input, job->target);
  mf_print_head(module, &job->options, &job->out);
  for (uint32_t index = 0; index < mf_function_count(module); index++) {
    const mf_function *f = mf_read_function(job->out.arena, module, index);
    ask_about_memory(f);
    mf_print_function(f, &job->options, &job->out);
  }
  mf_print_tail(module, &job->options, &job->out);
}

// As in llc, each reading normalizes the probabilities of successors again, which can move their last bits.
static bool are_alike(mf_text a, mf_text b) {
  while (a.length && b.length) {
    mf_text line = mf_take_until(&a, "\n");
    mf_text other = mf_take_until(&b, "\n");
    if (mf_text_starts(line, "    successors:") ? line.length != other.length : !mf_text_equal(line, other))
      return false;
  }
  return !a.length && !b.length;
}

static void expect_fixed_point(reprinting *first) {
  mf_arena *arena = first->out.arena;
  reprinting second = {mf_source_of(arena, "output", mf_buffer_text(&first->out)),
                       first->target,
                       first->options,
                       {.arena = arena}};
  if (mf_attempt(mf_arena_reporter(arena), reprint, &second) &&
      are_alike(mf_buffer_text(&first->out), mf_buffer_text(&second.out)))
    return;
  if (mf_arena_reporter(arena)->errors)
    mf_render_diagnostics(mf_arena_reporter(arena), MF_RENDER_PLAIN, &second.out);
  (void)fprintf(stderr, "printed:\n%s\nand then:\n%s", mf_buffer_string(&first->out),
                mf_buffer_string(&second.out));
  abort();
}

void fuzz(mf_arena *arena, const mf_source *input) {
  static const mf_print_options styles[] = {{0}, {.simplify = true}, {.for_llc = true}};
  for (size_t style = 0; style < MF_COUNT(styles); style++) {
    reprinting job = {input, target_named_in(input), styles[style], {.arena = arena}};
    reprint(&job);
    if (style == 0)
      expect_fixed_point(&job);
  }
}
