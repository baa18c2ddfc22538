#include "cli/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum {
  HUGE_PAGE = 2 << 20,
  SMALL_FILE = 64 << 10, // clearing a huge page costs more than all its faults
  HEAP_PER_BYTE = 12,    // the text, its functions and the output
  MOST_FROM_HEAP = 32 << 20,
  LARGEST_STEP = 256 << 20,
};

void *mf_prepare_heap_for(const char *path) {
  struct stat status;
  if (!path || stat(path, &status) || status.st_size < SMALL_FILE)
    return NULL;
  int step =
      status.st_size < LARGEST_STEP / HEAP_PER_BYTE ? (int)status.st_size * HEAP_PER_BYTE : LARGEST_STEP;
  // The heap grows in one step and never shrinks, so each function reuses the pages of the one before.
  mallopt(M_MMAP_THRESHOLD, MOST_FROM_HEAP);
  mallopt(M_TRIM_THRESHOLD, INT32_MAX);
  mallopt(M_TOP_PAD, step + HUGE_PAGE);

  // This block, never touched, fills the heap up to where huge pages can start.
  char *filler = malloc(HUGE_PAGE);
  if (!filler)
    return NULL;
  size_t gap = HUGE_PAGE - (uintptr_t)filler % HUGE_PAGE;
  madvise(filler + gap, (size_t)step + HUGE_PAGE, MADV_HUGEPAGE);
  char *trimmed = realloc(filler, gap);
  return trimmed ? trimmed : filler;
}
