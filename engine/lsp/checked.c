#include "lsp/checked.h"

#include "driver/specs.h"
#include "mir/mir.h"
#include "support/pasted.h"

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

mf_checked mf_check_in_workspace(const mf_workspace *workspace, mf_arena *scratch, const mf_source *source) {
  static const mf_tree empty;
  mf_checked spec = {scratch, workspace, source, &empty, .diagnostics = {0}};
  mf_reporter *reporter = mf_arena_reporter(scratch);
  mf_attempt(reporter, check_and_explain, &spec);
  if (reporter->out_of_memory)
    mf_give_up(reporter);
  MF_EACH_ITEM (item, *reporter)
    MF_PUSH(
        scratch, spec.diagnostics,
        (mf_diagnostic){item->severity, item->location, mf_copy_text(scratch, mf_text_of(item->message))});
  mf_reporter_clear(reporter);
  return spec;
}

const mf_symbol *mf_symbol_named(const mf_tree *tree, mf_text name) {
  MF_EACH_ITEM (symbol, tree->symbols)
    if (mf_text_equal((*symbol)->syntax->name, name))
      return *symbol;
  return NULL;
}
