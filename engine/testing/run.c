#include "testing/run.h"

#include "driver/function.h"
#include "explain/views.h"
#include "ir/copy.h"
#include "support/diff.h"
#include "support/render.h"
#include "testing/complete.h"
#include "verify/verify.h"

typedef struct {
  const mf_test *test;
  mf_pipeline *pipeline;
  mf_arena *arena;
  mf_reporter *reporter;
  mf_fragment input, subject, output; // the pass edits `subject`, a second reading of the input
  const mf_function *completed;       // `subject` before the pass
  mf_watcher_states states;
  mf_function_run job;
  bool has_pass_ended;
  mf_test_outcome expected;
  mf_test_result result;
} test_run;

// Reports

// The last line of the input that starts at or before the place in the spec, or NULL.
static const mf_test_line *input_line_at(const mf_test *test, const char *place) {
  const mf_test_line *found = NULL;
  MF_EACH_ITEM (line, test->lines)
    if (mf_is_listed_input(line) && line->whole.start <= place)
      found = line;
  return found;
}

static const mf_test_line *line_of(const test_run *run, mf_location location) {
  return input_line_at(run->test, mf_text_at(mf_relocate(&run->subject, location)).start);
}

// Those of one line stay in their order.
static void add_report(const test_run *run, mf_test_outcome *outcome, const mf_test_line *line, char *text) {
  char *end = text + strlen(text);
  for (char *at = text; (at = strpbrk(at, "\r\n"));)
    *at = ' ';
  while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
    *--end = '\0';
  uint32_t index = outcome->reports.count;
  MF_EXTEND(run->arena, outcome->reports, index + 1);
  for (; index && (uintptr_t)outcome->reports.items[index - 1].line > (uintptr_t)line; index--)
    outcome->reports.items[index] = outcome->reports.items[index - 1];
  outcome->reports.items[index] = (mf_test_report){line, text};
}

// One that has no place in the input goes to the end, unless it is a note on another.
static void take_reports(test_run *run) {
  const mf_test_line *last = input_line_at(run->test, mf_text_end(run->test->block));
  const mf_test_line *line = last;
  bool has_notes = mf_expects_kind(run->test, "note");
  MF_EACH_ITEM (each, *run->reporter) {
    if (each->location.source == &run->subject.source)
      line = line_of(run, each->location);
    else if (each->severity != MF_NOTE)
      line = last;
    if (each->severity != MF_NOTE || has_notes)
      add_report(run, &run->result.actual, line,
                 mf_format(run->arena, "%s: %s", mf_severity_name(each->severity), each->message));
  }
  mf_reporter_clear(run->reporter);
}

static void take_facts_at(test_run *run, const mf_print_options *print, mf_block block, mf_inst inst) {
  const mf_function *f = run->job.f;
  mf_buffer facts = {.arena = run->arena};
  print->comment(print->data, block, inst, &facts);
  if (facts.count)
    add_report(run, &run->result.actual,
               line_of(run, inst ? mf_inst_location(f, inst) : mf_block_location(f, block)),
               mf_format(run->arena, "facts: %s", mf_buffer_string(&facts)));
}

// Of the blocks and instructions that the test spells out.
static void take_facts(test_run *run) {
  mf_print_options print = mf_end_function(&run->job);
  const mf_function *input = run->input.f;
  MF_EACH_BLOCK (block, input) {
    take_facts_at(run, &print, block, 0);
    MF_EACH_INST (inst, input, block)
      take_facts_at(run, &print, block, inst);
  }
}

// The input

static void read_side(test_run *run, mf_fragment *fragment, mf_line_marker side) {
  mf_read_fragment(run->arena, fragment, run->test, side, run->pipeline->target,
                   side == MF_IN_OUTPUT ? run->input.f : NULL);
}

static void prepare_input(void *data) {
  test_run *run = data;
  read_side(run, &run->input, MF_IN_INPUT);
  if (run->reporter->warnings)
    mf_fail(run->reporter, mf_locate(run->test->source, run->test->title), "this test's target is not known");
  read_side(run, &run->subject, MF_IN_INPUT);
  mf_complete_function(run->subject.f);
  mf_verify(run->subject.f);
  if (run->reporter->errors)
    return;
  run->completed = mf_copy_function(mf_arena_child(run->arena), run->subject.f);
  run->result.input = mf_list_function(run->input.f, (mf_listing_options){.input = &run->input});
  uint32_t count = 0;
  MF_EACH_ITEM (line, run->test->lines)
    count += mf_is_listed_input(line);
  if (count != run->result.input.lines.count)
    mf_fail(run->reporter, mf_locate(run->test->source, run->test->title),
            "give each instruction, label and closing brace of this test a line of its own");
}

// The pass

// This is the first watcher to see the result, so the reporter holds only what the pass has said.
static void note_end_of_pass(const mf_watch *watch, const mf_pass *pass) {
  (void)pass;
  test_run *run = *(test_run *const *)watch->data;
  if (run->reporter->errors)
    mf_give_up(run->reporter);
  take_reports(run);
  run->has_pass_ended = true;
}

static void run_pass(void *data) {
  test_run *run = data;
  mf_run_on_function(&run->job, run->pipeline->passes.items);
}

// A counterexample names the physical registers.
static void note_added_copies(const test_run *run) {
  const mf_function *f = run->completed;
  mf_buffer copies = {.arena = run->arena};
  for (mf_inst inst = run->input.f->insts.count; inst < f->insts.count; inst++)
    if (mf_opcode_of(f, inst) == MF_OP_COPY) {
      mf_put(&copies, copies.count ? ", " : "");
      mf_print_value(f, mf_use(mf_result_of(f, inst)), &copies);
      mf_put(&copies, " = COPY ");
      mf_print_value(f, *mf_value_of(f, mf_operand_of(f, inst, 1)), &copies);
    }
  if (copies.count)
    mf_report(run->reporter, MF_NOTE, MF_NOWHERE, "the test starts with %s", mf_buffer_string(&copies));
}

// False if the result is invalid, or computes something else. An error of the pass itself may be expected.
static bool transform(test_run *run, mf_buffer *log) {
  mf_pipeline *pipeline = run->pipeline;
  bool has_facts = mf_expects_kind(run->test, "facts");
  if (has_facts)
    MF_PUSH(run->arena, pipeline->watchers, mf_watch_facts(run->arena));
  MF_PUSH(run->arena, pipeline->watchers, (mf_watcher){.data = (void *)&run, .after_pass = note_end_of_pass});
  pipeline->verify = true;
  run->states = mf_start_watchers(run->arena, pipeline, &run->subject.source);
  mf_add_watched_functions(&run->states, 1);
  run->job = (mf_function_run){.states = &run->states, .log = log, .f = run->subject.f};
  bool has_succeeded = mf_attempt(run->reporter, run_pass, run);
  if (!run->has_pass_ended && !run->reporter->out_of_memory) {
    take_reports(run);
    return true;
  }
  run->result.is_validated =
      mf_edit_count(run->subject.f) != mf_edit_count(run->completed) && !run->reporter->warnings;
  if (!has_succeeded)
    note_added_copies(run);
  else if (has_facts)
    take_facts(run);
  return has_succeeded;
}

// The comparison

static void read_expected(void *data) {
  test_run *run = data;
  MF_EACH_ITEM (line, run->test->lines)
    if (line->marker == MF_REPORTED)
      add_report(run, &run->expected, input_line_at(run->test, line->whole.start),
                 mf_copy_text(run->arena, line->text));
  read_side(run, &run->output, MF_IN_OUTPUT);
  run->expected.code = mf_list_function(run->output.f, (mf_listing_options){.input = &run->input});
}

static mf_text text_of(const test_run *run, const mf_test_outcome *outcome) {
  mf_buffer text = {.arena = run->arena};
  mf_line_index lines = {.arena = run->arena};
  MF_EACH_ITEM (line, outcome->code.lines)
    mf_putf(&text, " %*s%.*s\n", 2 * (int)line->depth, "", MF_TEXT_ARGS(line->text));
  MF_EACH_ITEM (report, outcome->reports) {
    mf_text place = report->line ? report->line->text : run->test->title;
    mf_putf(&text, " ! %s (at line %u)\n", report->text,
            mf_position_of(&lines, mf_locate(run->test->source, place)).line);
  }
  return mf_buffer_text(&text);
}

// The watchers' last words say which clauses were refused, and why.
static void report_difference(test_run *run, mf_text expected, mf_text actual) {
  enum { CONTEXT = 3 };
  mf_buffer diff = {.arena = run->arena};
  mf_put_diff(&diff, expected, actual, CONTEXT);
  mf_report(run->reporter, MF_ERROR, mf_locate(run->test->source, run->test->title), "this test fails");
  mf_report(run->reporter, MF_NOTE, MF_NOWHERE,
            "it expects the lines with '-', and got those with '+':\n%.*s", (int)diff.count - 1, diff.items);
  mf_finish_watchers(&run->states, false, &(mf_buffer){.arena = run->arena});
}

static mf_test_verdict judge(test_run *run, mf_buffer *log) {
  if (!mf_attempt(run->reporter, prepare_input, run) || !transform(run, log))
    return MF_TEST_IS_BROKEN;
  bool is_readable = mf_attempt(run->reporter, read_expected, run);
  mf_listing_options options = {&run->input, run->completed, &run->expected.code.new_names};
  // After an error there is no output, which a test writes as code that stays.
  run->result.actual.code =
      run->has_pass_ended ? mf_list_function(run->subject.f, options) : run->result.input;
  if (!is_readable)
    return MF_TEST_IS_OUTDATED;
  mf_text expected = text_of(run, &run->expected);
  mf_text actual = text_of(run, &run->result.actual);
  if (mf_text_equal(expected, actual))
    return MF_TEST_PASSES;
  report_difference(run, expected, actual);
  return MF_TEST_IS_OUTDATED;
}

mf_test_result mf_run_test(const mf_test *test, mf_pipeline *pipeline, mf_buffer *log) {
  test_run run = {.test = test,
                  .pipeline = pipeline,
                  .arena = pipeline->arena,
                  .reporter = mf_arena_reporter(pipeline->arena)};
  run.result.verdict = judge(&run, log);
  MF_EACH_ITEM (each, *run.reporter)
    each->location =
        mf_relocate(&run.output, mf_relocate(&run.subject, mf_relocate(&run.input, each->location)));
  return run.result;
}
