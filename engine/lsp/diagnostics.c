// The mistakes and warnings of a document. One that lies in an imported spec shows at the import.
#include "lsp/checked.h"
#include "lsp/features.h"
#include "lsp/positions.h"
#include "support/render.h"

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2 };

// The name in the `import` that first read the source.
static mf_location import_of(const mf_tree *tree, const mf_source *source) {
  MF_EACH_ITEM (reference, tree->references)
    if (reference->kind == MF_REFERS_TO_IMPORT && reference->declared.source == source)
      return reference->at;
  return MF_NOWHERE;
}

static mf_text span_in_document(const mf_checked *spec, mf_location place) {
  while (place.source && place.source != spec->source)
    place = import_of(spec->tree, place.source);
  return mf_text_at(place.source ? place : (mf_location){.source = spec->source});
}

static void relate(const mf_checked *spec, json_t *related, const mf_diagnostic *note) {
  json_t *location =
      note->location.source ? mf_location_in_workspace(spec->workspace, spec->arena, note->location) : NULL;
  if (location)
    json_array_append_new(related, json_pack("{s:o, s:o}", "location", location, "message",
                                             mf_json_text(spec->arena, mf_text_of(note->message))));
}

// Its notes follow it, up to `end`.
static json_t *diagnostic_of(const mf_checked *spec, mf_line_index *lines, const mf_diagnostic *first,
                             const mf_diagnostic *end) {
  mf_buffer message = {.arena = spec->arena};
  json_t *related = json_array();
  const mf_source *source = first->location.source;
  if (source && source != spec->source) {
    mf_putf(&message, "in %s:%u: ", basename(source->name), mf_position_of(lines, first->location).line);
    relate(spec, related, first);
  }
  mf_put(&message, first->message);
  for (const mf_diagnostic *note = first + 1; note < end && note->severity == MF_NOTE; note++)
    relate(spec, related, note);
  return json_pack("{s:o, s:i, s:s, s:o, s:o}", "range",
                   mf_range_of(spec->source->text, span_in_document(spec, first->location)), "severity",
                   first->severity == MF_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING, "source", "mirflow",
                   "message", mf_json_text(spec->arena, mf_buffer_text(&message)), "relatedInformation",
                   related);
}

json_t *mf_list_diagnostics(const mf_question *question) {
  mf_checked spec = mf_check_in_workspace(question->workspace, question->arena, question->source);
  mf_check_syntax_of_tests(&spec);
  mf_line_index lines = {.arena = question->arena};
  json_t *list = json_array();
  MF_EACH_ITEM (diagnostic, spec.diagnostics)
    if (diagnostic->severity != MF_NOTE)
      json_array_append_new(
          list, diagnostic_of(&spec, &lines, diagnostic, spec.diagnostics.items + spec.diagnostics.count));
  return list;
}
