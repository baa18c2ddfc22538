#include "cli/comparing.h"

#include <errno.h>
#include <fts.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/builds.h"
#include "cli/home.h"
#include "cli/output.h"
#include "cli/overwrite.h"
#include "cli/progress.h"
#include "compare/comparison.h"
#include "driver/threads.h"
#include "support/file.h"
#include "support/scan.h"

#define FAIL(arena, ...) mf_fail(mf_arena_reporter(arena), MF_NOWHERE, __VA_ARGS__)

// Both compilations end with this, after the last pass of llc.
#define MEASURING_OPTIONS "-after=stack-frame-layout", ("-run-pass=" MF_MEASURING_PASS)

// One compilation of one file. Each has a reporter of its own, so that its failure is not the others'.
typedef struct {
  const mf_options *options;
  const mf_command *plugin_options;
  const char *path;
  off_t size; // -1 for a pipe or a device
  mf_reporter reporter;
  mf_arena *arena, *scratch; // the first outlives the compilation
  bool has_failed;
  mf_buffer log;
  mf_measured_functions functions;
  mf_text clause_counts;
} compilation;

typedef struct {
  compilation before, after;
} compared_file;

typedef struct {
  compilation **by_size; // the largest go first, so that the threads end together
  uint32_t count;
  atomic_uint done;
  mf_progress *progress;
} job_list;

// The inputs

static int compare_names(const FTSENT **left, const FTSENT **right) {
  return strcmp((*left)->fts_name, (*right)->fts_name);
}

// What cannot be read is added too, so that it is reported as any bad file is.
static void add_modules_in(mf_arena *arena, mf_command *paths, const char *folder) {
  uint32_t earlier = paths->count;
  FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, compare_names);
  if (!walk)
    FAIL(arena, "cannot read '%s': %s", folder, strerror(errno));
  for (const FTSENT *entry = NULL; (entry = fts_read(walk));)
    if (entry->fts_info == FTS_DNR ||
        (entry->fts_info != FTS_D && entry->fts_info != FTS_DP && mf_is_named_as_ir(entry->fts_name)))
      MF_PUSH(arena, *paths, mf_copy_text(arena, mf_text_of(entry->fts_path)));
  fts_close(walk);
  if (paths->count == earlier)
    FAIL(arena, "the folder '%s' has no .ll or .bc file", folder);
}

static mf_command list_modules(mf_arena *arena, const mf_options *options) {
  mf_command paths = {0};
  MF_EACH_ITEM (input, options->inputs) {
    struct stat status;
    if (!stat(*input, &status) && S_ISDIR(status.st_mode))
      add_modules_in(arena, &paths, *input);
    else
      MF_PUSH(arena, paths, *input);
  }
  if (!paths.count)
    FAIL(arena, "-compare needs files of IR, or folders that hold them");
  return paths;
}

// Compiling

static void compile_and_measure(void *data) {
  compilation *own = data;
  mf_arena *arena = own->scratch = mf_arena_child(own->arena);
  if (own->size < 0)
    FAIL(arena, "-compare reads each input twice, and '%s' is no regular file", own->path);
  const mf_source *input = mf_read_file(arena, own->path);
  mf_refuse_empty(&own->reporter, input);
  mf_compilation job = mf_compilation_of(arena, own->options, input);
  if (job.is_mir)
    FAIL(arena, "%s is MIR, and -compare takes IR", own->path);
  job.product = MF_TO_ASSEMBLY;
  job.plugin_options = *own->plugin_options;
  mf_compiled compiled = mf_compile(&job, &own->log);
  own->functions = mf_measure_assembly(own->arena, compiled.code, own->options->comparison_page);
  own->clause_counts = mf_text_of(mf_copy_text(own->arena, compiled.clause_counts));
  mf_check_warnings(&own->reporter, own->options, own->reporter.warnings);
}

// The diagnostics point into the input, so they become text while that is still there.
static void log_messages(void *data) {
  compilation *own = data;
  mf_buffer printed = {.arena = own->scratch ? own->scratch : own->arena};
  mf_take_printed_lines(&own->reporter, &printed);
  mf_take_cycles(&own->functions, mf_buffer_text(&printed), &own->log);
  mf_render_diagnostics(&own->reporter,
                        own->options->diagnostics ? mf_style_of(own->options) : MF_RENDER_PLAIN, &own->log);
}

static void run_job(void *data, uint32_t index) {
  job_list *jobs = data;
  compilation *own = jobs->by_size[index];
  mf_show_progress(jobs->progress, "comparing: %u of %u compilations done", jobs->done, jobs->count);
  own->has_failed = !mf_attempt(&own->reporter, compile_and_measure, own);
  mf_attempt(&own->reporter, log_messages, own);
  mf_reporter_clear(&own->reporter);
  mf_arena_free(own->scratch);
  mf_show_progress(jobs->progress, "comparing: %u of %u compilations done", ++jobs->done, jobs->count);
}

static int compare_sizes(const void *left, const void *right) {
  const compilation *a = *(compilation *const *)left;
  const compilation *b = *(compilation *const *)right;
  return (a->size < b->size) - (a->size > b->size);
}

static void add_job(mf_arena *arena, job_list *jobs, compilation *own, const mf_options *options,
                    const mf_command *plugin_options, const char *path) {
  struct stat status;
  *own = (compilation){.options = options, .plugin_options = plugin_options, .path = path};
  if (!stat(path, &status))
    own->size = S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ? status.st_size : -1;
  own->arena = own->log.arena = mf_arena_child_for(arena, &own->reporter);
  jobs->by_size[jobs->count++] = own;
}

static compared_file *compile_all(mf_arena *arena, const mf_options *options) {
  mf_our_passes *ours = mf_place_passes(arena, options);
  if (!ours->placed->passes.count)
    FAIL(arena, "-compare needs passes to judge: give -improve, -replace, or -before=PASS and a -spec");
  // What every compilation needs is looked for once, so that its lack is one error.
  mf_find_plugin(arena);
  if (options->llc)
    mf_check_llc(&(mf_llvm){.arena = arena, .llc = options->llc});
  else
    mf_find_llc(arena);
  mf_command plain = {0};
  mf_command with_passes = mf_hand_over(ours, options, &(mf_command){0});
  MF_ADD_WORDS(arena, &plain, "-compare", MEASURING_OPTIONS);
  MF_ADD_WORDS(arena, &with_passes, MEASURING_OPTIONS);

  uint32_t count = options->inputs.count;
  compared_file *files = MF_NEW(arena, compared_file, count);
  job_list jobs = {.by_size = MF_NEW(arena, compilation *, (size_t)count * 2),
                   .progress = mf_start_progress(arena, 0)};
  for (uint32_t n = 0; n < count; n++) {
    add_job(arena, &jobs, &files[n].after, options, &with_passes, options->inputs.items[n]);
    add_job(arena, &jobs, &files[n].before, options, &plain, options->inputs.items[n]);
  }
  qsort((void *)jobs.by_size, jobs.count, sizeof(compilation *), compare_sizes);
  mf_run_jobs(arena, options->threads, jobs.count, run_job, &jobs);
  mf_clear_progress(jobs.progress);
  return files;
}

// Reporting

// Not every message names its file. What -validate says of the measuring pass is left out.
static void log_under_heading(mf_buffer *log, const compilation *own) {
  bool needs_heading = own->options->inputs.count > 1 && mf_style_of(own->options) != MF_RENDER_JSON;
  for (mf_text rest = mf_buffer_text(&own->log), line; mf_take_part(&rest, "\n", &line);) {
    if (mf_text_starts(line, MF_MEASURING_PASS ": "))
      continue;
    if (needs_heading)
      mf_put_printable_line(log, mf_format(log->arena, "In %s:", own->path));
    needs_heading = false;
    mf_putf(log, "%.*s\n", MF_TEXT_ARGS(line));
  }
}

static void add_file(mf_comparison *comparison, compared_file *file, mf_buffer *log) {
  const char *path = file->after.path;
  // If plain llc fails too, the passes are not to blame, and their messages would only mislead.
  const compilation *telling = file->before.has_failed ? &file->before : &file->after;
  log_under_heading(log, telling);
  if (file->before.has_failed || file->after.has_failed) {
    MF_PUSH(log->arena, comparison->failures, (mf_failed_file){path, mf_buffer_text(&telling->log)});
    return;
  }
  comparison->file_count++;
  mf_add_clause_counts(&comparison->counts, file->after.clause_counts);
  // No machine pass adds, drops or reorders functions.
  for (uint32_t n = 0; n < file->before.functions.count && n < file->after.functions.count; n++)
    MF_PUSH(log->arena, comparison->functions,
            (mf_compared_function){path, &file->before.functions.items[n], &file->after.functions.items[n]});
}

static void write_report(const char *path, void (*put)(mf_buffer *, const mf_comparison *),
                         const mf_comparison *comparison, mf_arena *arena) {
  mf_buffer report = {.arena = arena};
  put(&report, comparison);
  mf_write_output(arena, path, (mf_pieces){.items = (mf_text[]){mf_buffer_text(&report)}, .count = 1});
}

bool mf_compare_as_asked(const mf_options *asked, mf_buffer *log) {
  mf_arena *arena = log->arena;
  mf_options options = *asked;
  options.inputs = list_modules(arena, asked);
  options.input = options.inputs.items[0];
  mf_protect_named_files(arena, &options);
  compared_file *files = compile_all(arena, &options);
  mf_comparison comparison = {.counts.arena = arena};
  for (uint32_t n = 0; n < options.inputs.count; n++)
    add_file(&comparison, &files[n], log);
  if (!comparison.file_count)
    FAIL(arena, "no file could be compared");
  if (mf_writes_text_report(&options))
    write_report(options.output, mf_put_comparison_text, &comparison, arena);
  if (options.json)
    write_report(options.json, mf_put_comparison_json, &comparison, arena);
  if (options.comparison_page)
    write_report(options.comparison_page, mf_put_comparison_page, &comparison, arena);
  return !comparison.failures.count;
}
