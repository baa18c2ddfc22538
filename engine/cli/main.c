#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/builds.h"
#include "cli/comparing.h"
#include "cli/heap.h"
#include "cli/home.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/overwrite.h"
#include "cli/queries.h"
#include "cli/setup.h"
#include "cli/tests.h"
#include "cli/validation.h"
#include "compile/launch.h"
#include "lsp/server.h"
#include "support/file.h"

typedef struct {
  int argc;
  char **argv;
  mf_reporter reporter;
  mf_arena *arena;
  mf_options options;
  mf_buffer log;
  mf_mapped_input mapped;
  void *heap_filler;
  int status; // if nothing fails: that of a launched command, or a verdict
} command;

static const mf_source *read_input(command *run, bool may_map) {
  const char *path = mf_input_path(&run->options);
  bool is_mapped = may_map && mf_map_input(&run->mapped, path);
  if (path)
    return is_mapped ? &run->mapped.source : mf_read_file(run->arena, path);
  if (!run->options.input && isatty(STDIN_FILENO)) {
    mf_put_usage(&run->log);
    mf_fail(&run->reporter, MF_NOWHERE, "there is no input");
  }
  const mf_source *input =
      is_mapped ? &run->mapped.source : mf_read_descriptor(run->arena, STDIN_FILENO, "<stdin>");
  mf_protect_piped_input(run->arena, &run->options, input);
  return input;
}

static void check_warnings(command *run) {
  mf_check_warnings(&run->reporter, &run->options, run->reporter.warnings);
}

static mf_pieces transform(command *run) {
  mf_pieces graph = {0};
  const mf_pipeline *pipeline = mf_set_up_pipeline(run->arena, &run->options, &graph);
  mf_pieces mir = mf_run_pipeline(pipeline, read_input(run, true), &run->log);
  mir = mf_guard_result(&run->mapped, mir, &run->reporter);
  return run->options.dot ? graph : mir;
}

static mf_text compile(command *run) {
  const mf_source *input = read_input(run, false);
  mf_refuse_empty(&run->reporter, input);
  return mf_compile_as_asked(&run->options, input, &run->log);
}

static mf_text validate(command *run) {
  mf_buffer verdicts = {.arena = run->arena};
  run->status = mf_validate_files(&run->options, read_input(run, false), &verdicts, &run->log) ? EXIT_SUCCESS
                                                                                               : EXIT_FAILURE;
  return mf_buffer_text(&verdicts);
}

static mf_text test(command *run) {
  mf_buffer summary = {.arena = run->arena};
  mf_test_specs(&run->options, &summary, &run->log);
  return mf_buffer_text(&summary);
}

static void serve_editor(command *run) {
  if (run->options.input || run->options.output || run->options.steps.count)
    mf_fail(&run->reporter, MF_NOWHERE,
            "-lsp talks to an editor on standard input and output, and takes no options but the target's");
  bool has_shut_down = mf_serve_lsp(run->arena, stdin, stdout, mf_shipped_specs_folder(run->arena, NULL),
                                    mf_target_of(&run->options));
  run->status = has_shut_down ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void execute(void *data) {
  command *run = data;
  mf_parse_options(run->arena, run->argc, run->argv, &run->options);
  mf_check_triple(run->arena, mf_target_of(&run->options).triple, MF_NOWHERE);
  mf_protect_named_files(run->arena, &run->options);
  if (run->options.lsp) {
    serve_editor(run);
    return;
  }
  if (run->options.launched.count) {
    run->status = mf_launch_as_asked(&run->options, &run->log);
    check_warnings(run);
    return;
  }
  if (run->options.compare && !mf_is_query(&run->options)) {
    run->status = mf_compare_as_asked(&run->options, &run->log) ? EXIT_SUCCESS : EXIT_FAILURE;
    check_warnings(run);
    return;
  }
  if (!run->options.compile)
    run->heap_filler = mf_prepare_heap_for(&run->options);
  mf_pieces result = {0};
  if (mf_is_query(&run->options))
    MF_PUSH(run->arena, result, mf_answer_query(run->arena, &run->options));
  else if (run->options.test)
    MF_PUSH(run->arena, result, test(run));
  else if (run->options.validate_against)
    MF_PUSH(run->arena, result, validate(run));
  else if (run->options.compile)
    MF_PUSH(run->arena, result, compile(run));
  else
    result = transform(run);
  check_warnings(run);
  if (!run->options.check_spec)
    mf_write_output(run->arena, run->options.output, result);
}

// What specs print must not get into the result, so it stays among the messages if that takes standard
// output.
static bool is_standard_output_taken(const mf_options *options) {
  return options->launched.count ? mf_launch_takes_standard_output(options->launched)
                                 : mf_is_standard_output(options->output) ||
                                       (options->html && mf_is_standard_output(options->html));
}

static void show_printed_lines(void *data) {
  command *run = data;
  mf_buffer lines = {.arena = run->arena};
  mf_pieces pieces = {0};
  if (!is_standard_output_taken(&run->options))
    mf_take_printed_lines(&run->reporter, &lines);
  MF_PUSH(run->arena, pieces, mf_buffer_text(&lines));
  if (lines.count)
    mf_write_output(run->arena, NULL, pieces);
}

static void show_messages(void *data) {
  command *run = data;
  if (run->reporter.count || run->reporter.out_of_memory)
    mf_render_diagnostics(&run->reporter, mf_style_of(&run->options), &run->log);
  mf_write_all(STDERR_FILENO, mf_buffer_text(&run->log));
}

static int out_of_memory(void) {
  mf_write_all(STDERR_FILENO, mf_text_of("mirflow: error: out of memory\n"));
  return EXIT_FAILURE;
}

int main(int argc, char **argv) {
  // A closed pipe and a file past its limit are errors like any other.
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  command run = {.argc = argc, .argv = argv};
  run.arena = run.log.arena = mf_arena_new(&run.reporter);
  if (!run.arena)
    return out_of_memory();
  int status = mf_attempt(&run.reporter, execute, &run) ? run.status : EXIT_FAILURE;
  if (!mf_attempt(&run.reporter, show_printed_lines, &run))
    status = EXIT_FAILURE;
  if (!mf_attempt(&run.reporter, show_messages, &run))
    status = out_of_memory();
  mf_arena_free(run.arena);
  free(run.heap_filler);
  mf_reporter_clear(&run.reporter);
  return status;
}
