#include "tests/mir/text.h"

#include "support/file.h"

typedef struct {
  mf_text file;
  mf_print_options options;
  mf_buffer out;
} reprinting;

static void reprint(void *data) {
  reprinting *job = data;
  mf_arena *arena = fixture_arena();
  const mf_module *module = mf_read_module(arena, mf_source_of(arena, "test.mir", job->file),
                                           (mf_target_options){.cpu = mf_text_of("gfx1100")});
  mf_print_head(module, &job->options, &job->out);
  for (uint32_t index = 0; index < mf_function_count(module); index++)
    mf_print_function(mf_read_function(arena, module, index), &job->options, &job->out);
  mf_print_tail(module, &job->options, &job->out);
}

const char *reprinted_text(mf_text file, mf_print_options options) {
  reprinting job = {file, options, {.arena = fixture_arena()}};
  bool is_read = mf_attempt(mf_arena_reporter(fixture_arena()), reprint, &job);
  return is_read ? mf_buffer_string(&job.out) : take_diagnostics();
}

const char *reprinted(const char *file) { return reprinted_text(mf_text_of(file), (mf_print_options){0}); }

const char *document_of(const mf_function *f) {
  mf_buffer out = {.arena = fixture_arena()};
  mf_print_function(f, &(mf_print_options){0}, &out);
  return mf_buffer_string(&out);
}
