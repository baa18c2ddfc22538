// Errors and warnings as values with a place, and exceptions: mf_fail throws, and mf_attempt catches.
//
// All memory belongs to arenas, so mf_fail can leave any depth of calls for the nearest mf_attempt and
// leak nothing. A reporter starts zeroed, and serves one thread at a time.
#ifndef MF_SUPPORT_DIAGNOSTICS_H
#define MF_SUPPORT_DIAGNOSTICS_H

#include <stdarg.h>

#include "support/text.h"

#define MF_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

#define MF_NOWHERE ((mf_location){0})

static inline const char *mf_severity_name(mf_severity severity) {
  static const char *const names[] = {"error", "warning", "note", "remark", "print"};
  return names[severity];
}

void mf_report(mf_reporter *reporter, mf_severity severity, mf_location location, const char *format, ...)
    MF_PRINTF(4, 5);
void mf_vreport(mf_reporter *reporter, mf_severity severity, mf_location location, const char *format,
                va_list arguments) MF_PRINTF(4, 0);

// Reports an error and gives up.
_Noreturn void mf_fail(mf_reporter *reporter, mf_location location, const char *format, ...) MF_PRINTF(3, 4);
// Returns from the nearest mf_attempt, once the error and its notes are reported.
_Noreturn void mf_give_up(mf_reporter *reporter);
_Noreturn void mf_fail_out_of_memory(mf_reporter *reporter);

// Calls work(data). False if it reported an error.
bool mf_attempt(mf_reporter *reporter, void (*work)(void *data), void *data);

// Appends everything that `from` holds to `to`, and leaves `from` empty.
void mf_reporter_move(mf_reporter *to, mf_reporter *from);
void mf_reporter_clear(mf_reporter *reporter);

static inline mf_location mf_locate(const mf_source *source, mf_text span) {
  return (mf_location){source, (uint32_t)(span.start - source->text.start), span.length};
}
static inline mf_text mf_text_at(mf_location location) {
  return (mf_text){location.source->text.start + location.offset, location.length};
}

#endif
