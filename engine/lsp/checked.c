#include "lsp/checked.h"

#include "driver/specs.h"
#include "mir/mir.h"
#include "spec/test_block.h"
#include "support/pasted.h"
#include "support/scan.h"
#include "testing/fragment.h"

static void check(void *data) {
  mf_checked *spec = data;
  mf_spec_finder finder = {spec->arena, spec->workspace->specs_folder, .files = {0}};
  mf_substitute_spec(&finder, spec->source);
  MF_EACH_ITEM (document, spec->workspace->documents)
    mf_substitute_spec(&finder, document->source);
  mf_refuse_as_spec(mf_arena_reporter(spec->arena), spec->source);
  spec->tree = mf_check_spec_for_editor(spec->arena, spec->source, mf_importer_of(&finder));
}

static void check_and_explain(void *data) {
  mf_checked *spec = data;
  mf_read_or_explain(mf_arena_reporter(spec->arena), check, spec);
}

static bool is_known(const mf_checked *spec, const mf_diagnostic *item) {
  MF_EACH_ITEM (known, spec->diagnostics)
    if (item->severity != MF_NOTE && known->location.source == item->location.source &&
        known->location.offset == item->location.offset && !strcmp(known->message, item->message))
      return true;
  return false;
}

static void take_diagnostics(mf_checked *spec) {
  mf_reporter *reporter = mf_arena_reporter(spec->arena);
  if (reporter->out_of_memory)
    mf_give_up(reporter);
  MF_EACH_ITEM (item, *reporter)
    if (!is_known(spec, item))
      MF_PUSH(spec->arena, spec->diagnostics,
              (mf_diagnostic){item->severity, item->location,
                              mf_copy_text(spec->arena, mf_text_of(item->message))});
  mf_reporter_clear(reporter);
}

mf_checked mf_check_in_workspace(const mf_workspace *workspace, mf_arena *scratch, const mf_source *source) {
  static const mf_tree empty;
  mf_checked spec = {scratch, workspace, source, &empty, .diagnostics = {0}};
  mf_attempt(mf_arena_reporter(scratch), check_and_explain, &spec);
  take_diagnostics(&spec);
  return spec;
}

typedef struct {
  mf_arena *arena;
  const mf_checked *spec;
  const char *word;
  mf_test test;
  mf_fragment input, output;
} test_reading;

// A test that names no processor is for any, so the generic one will do.
static void read_test(void *data) {
  test_reading *job = data;
  const mf_test *test = &job->test;
  job->test = mf_read_test(job->arena, job->spec->source, job->word);
  mf_target_options target = {test->triple, test->processor, mf_buffer_text(&test->features),
                              .allows_generic = true};
  mf_read_fragment(job->arena, &job->input, test, MF_IN_INPUT, target, NULL);
  mf_read_fragment(job->arena, &job->output, test, MF_IN_OUTPUT, target, job->input.f);
}

void mf_check_syntax_of_tests(mf_checked *spec) {
  mf_reporter *reporter = mf_arena_reporter(spec->arena);
  mf_text text = mf_without_byte_order_mark(spec->source->text);
  for (const char *word = mf_next_test(spec->source, text.start);
       word && spec->diagnostics.count <= MF_MAX_MISTAKES;
       word = mf_next_test(spec->source, mf_line_after(word, mf_text_end(text)))) {
    test_reading job = {mf_arena_child(spec->arena), spec, .word = word};
    mf_attempt(reporter, read_test, &job);
    MF_EACH_ITEM (item, *reporter)
      item->location = item->location.source
                           ? mf_relocate(&job.output, mf_relocate(&job.input, item->location))
                           : mf_locate(spec->source, job.test.title);
    take_diagnostics(spec);
    mf_arena_free(job.arena);
  }
}

const mf_symbol *mf_symbol_named(const mf_tree *tree, mf_text name) {
  MF_EACH_ITEM (symbol, tree->symbols)
    if (mf_text_equal((*symbol)->syntax->name, name))
      return *symbol;
  return NULL;
}
