#include "cli/progress.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "support/file.h"

#define ERASE_LINE "\r\033[K"

// Times are in tenths of a second.
struct mf_progress {
  uint64_t start, quiet_until;
  _Atomic uint64_t shown_at; // 0 if never
};

static uint64_t tenths_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 10 + (uint64_t)time.tv_nsec / 100000000;
}

mf_progress *mf_start_progress(mf_arena *arena, unsigned quiet_seconds) {
  if (!isatty(STDERR_FILENO))
    return NULL;
  mf_progress *progress = MF_NEW(arena, mf_progress, 1);
  progress->start = tenths_now();
  progress->quiet_until = progress->start + (uint64_t)quiet_seconds * 10;
  return progress;
}

void mf_show_progress(mf_progress *progress, const char *format, ...) {
  uint64_t now = tenths_now();
  if (!progress || now < progress->quiet_until || atomic_exchange(&progress->shown_at, now) == now)
    return;
  char message[128];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  dprintf(STDERR_FILENO, ERASE_LINE "%s, %" PRIu64 " s", message, (now - progress->start) / 10);
}

void mf_clear_progress(mf_progress *progress) {
  if (progress && progress->shown_at)
    mf_write_all(STDERR_FILENO, mf_text_of(ERASE_LINE));
}
