// Checks a whole spec, and keeps count of its mistakes and its size.
#include "spec/check/checker.h"

enum { MAX_DEPTH = 400 };

mf_expr mf_wrong(mf_checker *c) { return mf_constant(c, MF_TYPE(WRONG), 0); }

static uint64_t hash_of(mf_location place) { return mf_mix(mf_mix((uintptr_t)place.source) ^ place.offset); }

// A def is checked at each use, and so is a mistake in it.
static bool is_news(mf_checker *c, mf_location location, const char *message) {
  return !(*mf_map_slot(&c->reported, (hash_of(location) ^ mf_text_hash(mf_text_of(message))) >> 1))++;
}

bool mf_is_unknown_again(mf_checker *c, mf_location name) {
  bool is_again = (*mf_map_slot(&c->unknown_names, hash_of(name) >> 1))++;
  c->tree->mistakes += is_again;
  return is_again;
}

static void report(mf_checker *c, mf_severity severity, mf_location location, const char *message,
                   mf_location note_location, const char *note) {
  mf_reporter *reporter = mf_arena_reporter(c->arena);
  c->tree->mistakes += severity == MF_ERROR;
  if (!is_news(c, location, message))
    return;
  if (severity == MF_ERROR && c->reported.count > MF_MAX_MISTAKES)
    mf_fail(reporter, location, "there are more than %d mistakes; the rest is not checked", MF_MAX_MISTAKES);
  mf_report(reporter, severity, location, "%s", message);
  if (note)
    mf_report(reporter, MF_NOTE, note_location, "%s", note);
}

mf_expr mf_mistake(mf_checker *c, mf_location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = mf_vformat(c->arena, format, arguments);
  va_end(arguments);
  return mf_mistake_with_note(c, location, message, MF_NOWHERE, NULL);
}

mf_expr mf_mistake_with_note(mf_checker *c, mf_location location, const char *message,
                             mf_location note_location, const char *note) {
  report(c, MF_ERROR, location, message, note_location, note);
  return mf_wrong(c);
}

void mf_warn(mf_checker *c, mf_location location, const char *message, mf_location note_location,
             const char *note) {
  report(c, MF_WARNING, location, message, note_location, note);
}

bool mf_may_be_declared_unseen(const mf_checker *c, mf_text name) {
  MF_EACH_ITEM (text, c->skipped)
    if (memmem(text->start, text->length, name.start, name.length))
      return true;
  return c->lacks_import;
}

mf_location mf_descend(mf_checker *c, const mf_syntax *syntax) {
  if (++c->depth > MAX_DEPTH)
    mf_fail(mf_arena_reporter(c->arena), syntax->location,
            "this is nested more than %d deep, with the defs that it uses", MAX_DEPTH);
  if (++c->size > MF_MAX_SIZE)
    mf_fail(mf_arena_reporter(c->arena), syntax->location,
            "the spec has more than %d operations, with each def written out at each use", MF_MAX_SIZE);
  mf_location outer = c->here;
  c->here = syntax->location;
  return outer;
}

void mf_ascend(mf_checker *c, mf_location outer) {
  c->depth--;
  c->here = outer;
}

void mf_check_source(mf_checker *c, const mf_source *source) {
  MF_PUSH(c->arena, c->tree->sources, source);
  uint32_t gaps = c->skipped.count;
  const mf_syntax *items = mf_parse_spec(c->arena, source, &c->skipped);
  c->tree->mistakes += c->skipped.count - gaps;
  mf_check_items(c, items);
}

static mf_tree *check_spec(mf_arena *arena, const mf_source *source, mf_importer importer,
                           bool is_for_editor) {
  mf_tree *tree = MF_NEW(arena, mf_tree, 1);
  *tree = (mf_tree){.arena = arena, .summary = ""};
  mf_checker c = {.arena = arena,
                  .tree = tree,
                  .importer = importer,
                  .keeps_references = is_for_editor,
                  .names.arena = arena,
                  .reported.arena = arena,
                  .unknown_names.arena = arena};
  mf_add_routine(tree, (mf_tree_routine){0});
  mf_check_source(&c, source);
  mf_check_unused(&c, source);
  if (!tree->mistakes) {
    mf_warn_of_none_comparisons(&c);
    mf_warn_of_quadratic_loops(&c);
  }
  return tree;
}

mf_tree *mf_check_spec(mf_arena *arena, const mf_source *source, mf_importer importer) {
  return check_spec(arena, source, importer, false);
}

mf_tree *mf_check_spec_for_editor(mf_arena *arena, const mf_source *source, mf_importer importer) {
  return check_spec(arena, source, importer, true);
}
