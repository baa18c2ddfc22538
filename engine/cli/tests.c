#include "cli/tests.h"

#include <unistd.h>

#include "cli/output.h"
#include "cli/setup.h"
#include "support/file.h"
#include "testing/run.h"

typedef struct {
  const mf_source *source;
  mf_pass pass;
} loaded_spec;

typedef struct {
  const mf_options *options;
  mf_arena *arena;
  mf_buffer *out, *log;
  mf_spec_finder *finder;
  MF_VECTOR(loaded_spec) loaded;
  uint32_t test_count;
} tester;

typedef struct {
  tester *all;
  const char *path;
  const mf_source *source;
  bool is_done; // every test was run
  uint32_t passed, validated, updated, failed;
  mf_buffer new_text;     // with the updates so far
  const char *copied_end; // of the old text that is in it
} file_run;

typedef struct {
  file_run *file;
  const mf_test *test;
  mf_pass pass;
  mf_arena *arena;
  mf_test_result result;
} test_job;

// One test

// A spec that is only imported has no name, but its steps can be tested all the same.
static mf_pass pass_of(tester *all, const mf_source *source) {
  MF_EACH_ITEM (known, all->loaded)
    if (known->source == source)
      return known->pass;
  mf_pass pass = mf_pass_of_program(mf_load_spec(all->finder, source));
  pass.name = *pass.name ? pass.name : basename(source->name);
  pass.is_loaded = true;
  MF_PUSH(all->arena, all->loaded, (loaded_spec){source, pass});
  return pass;
}

static const mf_source *spec_under_test(const tester *all, const mf_test *test) {
  if (!test->spec.length)
    return test->source;
  mf_importer importer = mf_importer_of(all->finder);
  const mf_source *source = importer.find(importer.data, test->source, test->spec);
  if (!source)
    mf_fail(mf_arena_reporter(all->arena), mf_locate(test->source, test->spec),
            "there is no %.*s.spec beside this file, nor among the shipped specs", MF_TEXT_ARGS(test->spec));
  return source;
}

// The test's first line has the last word over the command line.
static mf_pipeline *pipeline_for(const test_job *job) {
  const mf_test *test = job->test;
  mf_options options = *job->file->all->options;
  options.validate = true;
  mf_pipeline *pipeline = mf_empty_pipeline(job->arena, &options);
  MF_PUSH(job->arena, pipeline->passes, job->pass);
  mf_finish_pipelines(job->arena, (mf_pipelines){.items = &pipeline, .count = 1}, &options);
  MF_EACH_ITEM (option, test->options)
    mf_set_option(pipeline, option->key, option->value);
  mf_check_pipeline(pipeline);
  mf_target_options *target = &pipeline->target;
  target->cpu = test->processor.length ? test->processor : target->cpu;
  target->triple = test->triple.length ? test->triple : target->triple;
  target->features = test->features.count ? mf_buffer_text(&test->features) : target->features;
  if (!target->cpu.length)
    mf_fail(mf_arena_reporter(job->arena), MF_NOWHERE, "name a processor after the title, such as gfx1100");
  return pipeline;
}

static void run_job(void *data) {
  test_job *job = data;
  mf_buffer log = {.arena = job->arena};
  job->result = mf_run_test(job->test, pipeline_for(job), &log);
  mf_put_text(job->file->all->log, mf_buffer_text(&log));
}

static void update(file_run *file, const test_job *job) {
  mf_put_text(&file->new_text, mf_text_between(file->copied_end, job->test->block.start));
  mf_put_updated_test(job->test, &job->result, &file->new_text);
  file->copied_end = mf_text_end(job->test->block);
  file->updated++;
}

static void run_test(file_run *file, const mf_test *test) {
  tester *all = file->all;
  mf_reporter *reporter = MF_NEW(all->arena, mf_reporter, 1);
  test_job job = {.file = file,
                  .test = test,
                  .pass = pass_of(all, spec_under_test(all, test)),
                  .arena = mf_arena_child_for(all->arena, reporter),
                  .result.verdict = MF_TEST_IS_BROKEN};
  mf_attempt(reporter, run_job, &job);
  if (job.result.verdict == MF_TEST_PASSES) {
    file->passed++;
    file->validated += job.result.is_validated;
  } else if (job.result.verdict == MF_TEST_IS_OUTDATED && all->options->update) {
    mf_reporter_clear(reporter);
    update(file, &job);
  } else {
    file->failed++;
  }
  MF_EACH_ITEM (each, *reporter)
    if (!each->location.source && each->severity != MF_NOTE)
      each->location = mf_locate(test->source, test->title);
  mf_reporter_move(mf_arena_reporter(all->arena), reporter);
  mf_arena_free(job.arena);
}

// One file

static void save(file_run *file) {
  mf_arena *arena = file->all->arena;
  if (!mf_text_equal(mf_read_file(arena, file->path)->text, file->source->text))
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "'%s' was changed while its tests ran, so it is not updated", file->path);
  mf_put_text(&file->new_text, mf_text_between(file->copied_end, mf_text_end(file->source->text)));
  mf_pieces pieces = {0};
  MF_PUSH(arena, pieces, mf_buffer_text(&file->new_text));
  mf_write_output(arena, file->path, pieces);
}

static void put_summary(const file_run *file, mf_buffer *out) {
  if (!file->passed && !file->updated && !file->failed) {
    mf_putf(out, "%s: no tests\n", file->path);
    return;
  }
  mf_putf(out, "%s: %u passed", file->path, file->passed);
  if (file->validated)
    mf_putf(out, " (%u validated)", file->validated);
  if (file->updated)
    mf_putf(out, ", %u updated", file->updated);
  if (file->failed)
    mf_putf(out, ", %u failed", file->failed);
  mf_put_char(out, '\n');
}

static void run_file(void *data) {
  file_run *file = data;
  tester *all = file->all;
  file->source = mf_find_spec(all->finder, file->path);
  file->copied_end = file->source->text.start;
  if (all->options->update && access(file->path, F_OK))
    mf_fail(mf_arena_reporter(all->arena), MF_NOWHERE,
            "-update rewrites only a file that is named by its path, and '%s' is a shipped spec", file->path);
  pass_of(all, file->source);
  mf_tests tests = mf_read_tests(all->arena, file->source);
  all->test_count += tests.count;
  MF_EACH_ITEM (test, tests)
    run_test(file, test);
  file->is_done = true;
}

static void finish_file(void *data) {
  file_run *file = data;
  if (file->updated)
    save(file);
  put_summary(file, file->all->out);
}

static bool is_named_earlier(const file_run *files, const file_run *file) {
  while (files->source != file->source)
    files++;
  return files < file;
}

void mf_test_specs(const mf_options *options, mf_buffer *out, mf_buffer *log) {
  mf_arena *arena = out->arena;
  mf_reporter *reporter = mf_arena_reporter(arena);
  tester all = {options, arena, out, log, .finder = &mf_empty_pipeline(arena, options)->specs};
  file_run *files = MF_NEW(arena, file_run, options->inputs.count);
  for (uint32_t n = 0; n < options->inputs.count; n++) {
    files[n] = (file_run){.all = &all, .path = options->inputs.items[n], .new_text.arena = arena};
    mf_attempt(reporter, run_file, &files[n]);
  }
  // Files are replaced only now. The finder knows them by inode, and a new file may get that of an old one.
  for (uint32_t n = 0; n < options->inputs.count; n++)
    if (files[n].is_done && !is_named_earlier(files, &files[n]))
      mf_attempt(reporter, finish_file, &files[n]);
  if (!all.test_count && !reporter->errors)
    mf_report(reporter, MF_ERROR, MF_NOWHERE, "there is no test to run");
}
