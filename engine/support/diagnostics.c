#include "support/diagnostics.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void note_out_of_memory(mf_reporter *reporter) {
  reporter->out_of_memory = true;
  reporter->errors++;
}

// A warning with no place is about the whole run, so it is given once, however many functions meet its cause.
static bool is_repeated(const mf_reporter *reporter, mf_diagnostic diagnostic) {
  if (diagnostic.severity != MF_WARNING || diagnostic.location.source)
    return false;
  for (uint32_t n = 0; n < reporter->count; n++)
    if (!strcmp(reporter->items[n].message, diagnostic.message))
      return true;
  return false;
}

// Takes over the diagnostic's message.
static void keep(mf_reporter *reporter, mf_diagnostic diagnostic) {
  if (is_repeated(reporter, diagnostic)) {
    free(diagnostic.message);
    return;
  }
  if (reporter->count == reporter->capacity) {
    uint32_t capacity = 2 * reporter->capacity + 8;
    mf_diagnostic *items = reallocarray(reporter->items, capacity, sizeof *items);
    if (!items) {
      free(diagnostic.message);
      note_out_of_memory(reporter);
      return;
    }
    reporter->items = items;
    reporter->capacity = capacity;
  }
  reporter->items[reporter->count++] = diagnostic;
  reporter->errors += diagnostic.severity == MF_ERROR;
  reporter->warnings += diagnostic.severity == MF_WARNING;
}

void mf_vreport(mf_reporter *reporter, mf_severity severity, mf_location location, const char *format,
                va_list arguments) {
  char *message = NULL;
  if (vasprintf(&message, format, arguments) < 0)
    note_out_of_memory(reporter);
  else
    keep(reporter, (mf_diagnostic){severity, location, message});
}

void mf_report(mf_reporter *reporter, mf_severity severity, mf_location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  mf_vreport(reporter, severity, location, format, arguments);
  va_end(arguments);
}

void mf_fail(mf_reporter *reporter, mf_location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  mf_vreport(reporter, MF_ERROR, location, format, arguments);
  va_end(arguments);
  mf_give_up(reporter);
}

void mf_give_up(mf_reporter *reporter) { longjmp(*(jmp_buf *)reporter->escape, 1); }

void mf_fail_out_of_memory(mf_reporter *reporter) {
  note_out_of_memory(reporter);
  mf_give_up(reporter);
}

bool mf_attempt(mf_reporter *reporter, void (*work)(void *data), void *data) {
  jmp_buf escape;
  void *const outer = reporter->escape;
  const uint32_t errors = reporter->errors;
  reporter->escape = &escape;
  if (setjmp(escape)) {
    reporter->escape = outer;
    return false;
  }
  work(data);
  reporter->escape = outer;
  return reporter->errors == errors;
}

void mf_reporter_move(mf_reporter *to, mf_reporter *from) {
  for (uint32_t n = 0; n < from->count; n++)
    keep(to, from->items[n]);
  if (from->out_of_memory)
    note_out_of_memory(to);
  from->count = 0;
  mf_reporter_clear(from);
}

void mf_reporter_clear(mf_reporter *reporter) {
  for (uint32_t n = 0; n < reporter->count; n++)
    free(reporter->items[n].message);
  free(reporter->items);
  *reporter = (mf_reporter){.escape = reporter->escape};
}
