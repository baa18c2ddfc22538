#include "cli/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  HUGE_PAGE = 2 << 20,
  SMALL_HEAP = 192 << 10, // clearing a huge page costs more than all its faults
  HEAP_PER_BYTE = 12,     // the text, its functions and the output
  HEAP_PER_SPEC = 512 << 10,
  MOST_FROM_HEAP = 32 << 20,
  // In a heap that large, the holes that growing arrays leave behind would be much of the memory.
  LARGE_HEAP = 48 << 20,
  MOST_FROM_LARGE_HEAP = 512 << 10,
  SPARE = 8, // room costs nothing until it is touched
  LARGEST_STEP = 1 << 30,
};

static uint64_t expected_heap(const mf_options *options) {
  struct stat status;
  const char *path = mf_input_path(options);
  if (path ? stat(path, &status) : fstat(STDIN_FILENO, &status))
    return 0;
  uint64_t size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size * HEAP_PER_BYTE : HUGE_PAGE;
  MF_EACH_ITEM (step, options->steps)
    size += step->kind == MF_STEP_SPEC ? HEAP_PER_SPEC : 0;
  return size;
}

// Even a small run fills most of the heap that malloc starts with, and one call is cheaper than a fault a
// page.
static void fault_in_heap(void) {
  size_t size = mallinfo2().arena & -(size_t)getpagesize();
  madvise((char *)sbrk(0) - size, size, MADV_POPULATE_WRITE);
}

void *mf_prepare_heap_for(const mf_options *options) {
  uint64_t size = expected_heap(options);
  if (size < SMALL_HEAP) {
    fault_in_heap();
    return NULL;
  }
  if (size >= LARGE_HEAP) {
    mallopt(M_MMAP_THRESHOLD, MOST_FROM_LARGE_HEAP);
    return NULL;
  }
  int step = size < LARGEST_STEP / SPARE ? (int)size * SPARE : LARGEST_STEP;
  // The heaps that threads would get have no huge pages.
  mallopt(M_ARENA_MAX, 1);
  // The heap grows in one step and never shrinks, so each function reuses the pages of the one before.
  mallopt(M_MMAP_THRESHOLD, MOST_FROM_HEAP);
  mallopt(M_TRIM_THRESHOLD, INT32_MAX);
  mallopt(M_TOP_PAD, step);

  // This block, never touched, comes to fill the heap up to where huge pages can start. It starts out long,
  // because malloc writes behind it, and where a small page lies no huge one can.
  char *filler = malloc(MOST_FROM_HEAP / 2);
  mallopt(M_TOP_PAD, HUGE_PAGE);
  if (!filler)
    return NULL;
  size_t gap = HUGE_PAGE - (uintptr_t)filler % HUGE_PAGE;
  madvise(filler + gap, (size_t)step + MOST_FROM_HEAP / 2 - HUGE_PAGE, MADV_HUGEPAGE);
  char *trimmed = realloc(filler, gap);
  return trimmed ? trimmed : filler;
}
