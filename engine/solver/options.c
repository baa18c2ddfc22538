// Gives a spec's options their values.
#include <errno.h>
#include <stdlib.h>

#include "solver/state.h"
#include "support/scan.h"

static bool is_named(const mf_program *program, const mf_spec_option *option, mf_text name) {
  return mf_text_spells(name, mf_program_text(program, option->name));
}

bool mf_program_has_option(const mf_program *program, mf_text name) {
  for (uint32_t n = 0; n < program->options_count; n++)
    if (is_named(program, &program->options[n], name))
      return true;
  return false;
}

static mf_datum parse(const mf_spec_option *option, mf_attribute given, mf_arena *arena) {
  const char *text = mf_copy_text(arena, given.value);
  if (option->type == MF_TYPE_STRING)
    return mf_from_string(text);
  if (option->type == MF_TYPE_BOOL) {
    bool is_true = true;
    if (!*text || mf_scan_boolean(given.value, &is_true))
      return is_true;
  } else {
    char *end = NULL;
    errno = 0;
    long long number = strtoll(text, &end, 0);
    if (*text && !*end && !errno)
      return mf_from_int(number);
  }
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "the option '%.*s' takes %s, and not '%s'",
          MF_TEXT_ARGS(given.key), option->type == MF_TYPE_BOOL ? "true or false" : "an integer", text);
}

bool mf_given_option(const mf_program *program, uint32_t index, const mf_run_settings *settings,
                     mf_arena *arena, mf_datum *value) {
  bool is_given = false;
  for (uint32_t n = 0; n < settings->option_count; n++)
    if (is_named(program, &program->options[index], settings->options[n].key)) {
      *value = parse(&program->options[index], settings->options[n], arena);
      is_given = true;
    }
  return is_given;
}
