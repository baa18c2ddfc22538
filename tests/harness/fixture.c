#include "tests/harness/fixture.h"

#include "solver/run.h"
#include "spec/compile.h"
#include "support/file.h"
#include "support/render.h"

static mf_reporter reporter;
static mf_arena *arena;

void fixture_set_up(void) {
  arena = mf_arena_new(&reporter);
  cr_assert_not_null(arena);
}

void fixture_tear_down(void) {
  mf_arena_free(arena);
  mf_reporter_clear(&reporter);
}

mf_arena *fixture_arena(void) { return arena; }

const char *take_diagnostics(void) {
  mf_buffer text = {.arena = arena};
  mf_render_diagnostics(&reporter, MF_RENDER_PLAIN, &text);
  mf_reporter_clear(&reporter);
  return mf_buffer_string(&text);
}

const char *errors_of(void (*work)(void *data), void *data) {
  cr_assert(!mf_attempt(&reporter, work, data), "there was no error");
  return take_diagnostics();
}

void expect_success(void (*work)(void *data), void *data) {
  if (!mf_attempt(&reporter, work, data))
    cr_assert_fail("%s", take_diagnostics());
}

typedef struct {
  const char *cpu, *text;
  mf_function *f;
} reading;

static void read_first_function(void *data) {
  reading *job = data;
  mf_target_options target = {.triple = mf_text_of("amdgcn-amd-amdpal"), .cpu = mf_text_of(job->cpu)};
  const mf_source *source = mf_source_of(arena, "test.mir", mf_text_of(job->text));
  job->f = mf_read_function(arena, mf_read_module(arena, source, target), 0);
}

mf_function *function_from_file_text(const char *cpu, const char *text) {
  reading job = {.cpu = cpu, .text = text};
  expect_success(read_first_function, &job);
  return job.f;
}

mf_function *function_from_body(const char *cpu, const char *body) {
  mf_buffer file = {.arena = arena};
  mf_put(&file, "---\nname: test\ntracksRegLiveness: true\nbody: |\n");
  char *rest = mf_copy_text(arena, mf_text_of(body));
  for (const char *line = NULL; (line = strsep(&rest, "\n"));)
    mf_putf(&file, "  %s\n", line);
  return function_from_file_text(cpu, mf_buffer_string(&file));
}

const char *body_of(const mf_function *f) {
  mf_buffer document = {.arena = arena};
  mf_buffer body = {.arena = arena};
  mf_print_function(f, &(mf_print_options){.simplify = true}, &document);
  char *rest = strstr(mf_buffer_string(&document), "\nbody:");
  cr_assert_not_null(rest);
  for (const char *line = NULL; (line = strsep(&rest, "\n"));)
    if (line[0] == ' ' && line[strspn(line, " ")])
      mf_putf(&body, "%s\n", line + 2);
  return mf_buffer_string(&body);
}

mf_inst nth_inst(const mf_function *f, unsigned index) {
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, block)
      if (index-- == 0)
        return inst;
  cr_assert_fail("the function has too few instructions");
  return 0;
}

void run_spec_text(const char *text, mf_function *f) {
  const mf_source *source = mf_source_of(fixture_arena(), "t.spec", mf_text_of(text));
  mf_run_program(mf_compile_spec(fixture_arena(), source, (mf_importer){0}), f, &(mf_run_settings){0});
}
