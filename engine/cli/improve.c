#include "cli/improve.h"

#include <ctype.h>
#include <unistd.h>

#include "support/file.h"
#include "support/scan.h"

// Takes the next word off `rest`, past blanks and comments. Double quotes let a word hold blanks. It is empty
// at the end of the file.
static mf_text take_word(mf_text *rest) {
  const char *start = rest->start;
  const char *end = mf_text_end(*rest);
  while (start < end && (isspace((unsigned char)*start) || *start == '#'))
    start += *start == '#' ? strcspn(start, "\n") : 1;
  const char *stop = start;
  for (bool is_quoted = false; stop < end && *stop != '\n' && (is_quoted || !isspace((unsigned char)*stop));)
    is_quoted ^= *stop++ == '"';
  *rest = mf_text_between(stop, end);
  return mf_text_between(start, stop);
}

static const char *unquoted(mf_arena *arena, mf_text word) {
  mf_buffer bare = {.arena = arena};
  for (mf_text part; mf_take_part(&word, "\"", &part);)
    mf_put_text(&bare, part);
  return mf_buffer_string(&bare);
}

// So that a set and its specs can be copied to any folder together.
static const char *prefer_beside(mf_arena *arena, const mf_source *file, mf_text spec) {
  const char *beside =
      mf_format(arena, "%.*s%.*s", MF_TEXT_ARGS(mf_folder_of(file->name)), MF_TEXT_ARGS(spec));
  return access(beside, F_OK) || mf_text_starts(spec, "/") ? mf_copy_text(arena, spec) : beside;
}

// One step for each pass of a -replace, since each may name a spec.
static void add_step(mf_arena *arena, mf_command_steps *steps, mf_command_step step) {
  mf_text rest = mf_text_of(step.text);
  if (step.kind == MF_STEP_SPEC)
    step.text = prefer_beside(arena, step.origin.source, rest);
  if (step.kind != MF_STEP_REPLACE)
    MF_PUSH(arena, *steps, step);
  for (mf_text spec; step.kind == MF_STEP_REPLACE && mf_take_part(&rest, ",", &spec);) {
    mf_text pass = mf_take_until(&spec, "=");
    step.text = spec.start ? mf_format(arena, "%.*s=%s", MF_TEXT_ARGS(pass),
                                       prefer_beside(arena, step.origin.source, spec))
                           : mf_copy_text(arena, pass);
    MF_PUSH(arena, *steps, step);
  }
}

mf_command_steps mf_read_improving_steps(mf_spec_finder *finder, const char *name) {
  mf_arena *arena = finder->arena;
  mf_reporter *reporter = mf_arena_reporter(arena);
  const mf_source *file = mf_find_spec(finder, name);
  if (strlen(file->text.start) != file->text.length)
    mf_fail(reporter, (mf_location){.source = file}, "this is not text; if it is UTF-16, save it as UTF-8");
  mf_command_steps steps = {0};
  mf_text rest = mf_without_byte_order_mark(file->text);
  for (mf_text word; (word = take_word(&rest)).length;) {
    mf_command_step step = {.origin = mf_locate(file, word)};
    mf_text value = mf_text_from(word, (uint32_t)strspn(word.start, "-"));
    mf_text option = mf_take_until(&value, "=");
    if (*word.start != '-' || !mf_find_pass_option(option, &step))
      mf_fail(reporter, step.origin,
              "expected -before, -after, -replace, -run-pass, -spec or -option, or a comment after '#'");
    if (!value.start)
      value = take_word(&rest);
    if (!value.length)
      mf_fail(reporter, step.origin, "-%.*s needs a value", MF_TEXT_ARGS(option));
    step.text = unquoted(arena, value);
    step.origin = mf_locate(file, value);
    add_step(arena, &steps, step);
  }
  return steps;
}

void mf_work_for_step(mf_reporter *reporter, const mf_command_step *step, void (*work)(void *data),
                      void *data) {
  uint32_t earlier = reporter->count;
  if (mf_attempt(reporter, work, data))
    return;
  if (reporter->count > earlier && !reporter->items[earlier].location.source)
    reporter->items[earlier].location = step->origin;
  mf_give_up(reporter);
}
