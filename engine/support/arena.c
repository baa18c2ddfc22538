#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <unistd.h>

// A large allocation has a chunk to itself, so that it grows in place. Under ASan all do, so that
// overruns and stale pointers are seen.
#ifdef MF_HAS_ADDRESS_SANITIZER
enum { LARGE = 1 };
#else
enum { LARGE = 4096 };
#endif
enum { FIRST_BLOCK = 1024, CHUNK_SIZE = 16384, ALIGNMENT = 8, WORTH_HUGE_PAGES = 6 << 20 };

typedef struct chunk {
  LIST_ENTRY(chunk) link;
} chunk;

struct mf_arena {
  char *free;
  size_t room;
  mf_reporter *reporter;
  LIST_HEAD(, chunk) chunks;
  LIST_HEAD(, mf_arena) children;
  LIST_ENTRY(mf_arena) siblings;
  bool is_child;
};

// Most scratch arenas need no more room than comes with them, in a block that malloc recycles quickly.
mf_arena *mf_arena_new(mf_reporter *reporter) {
  mf_arena *arena = malloc(FIRST_BLOCK);
  if (arena)
    *arena = (mf_arena){(char *)(arena + 1), FIRST_BLOCK - sizeof *arena, .reporter = reporter};
  return arena;
}

mf_arena *mf_arena_child(mf_arena *parent) { return mf_arena_child_for(parent, parent->reporter); }

mf_arena *mf_arena_child_for(mf_arena *parent, mf_reporter *reporter) {
  mf_arena *child = mf_arena_new(reporter);
  if (!child)
    mf_fail_out_of_memory(parent->reporter);
  child->is_child = true;
  LIST_INSERT_HEAD(&parent->children, child, siblings);
  return child;
}

void mf_arena_free(mf_arena *arena) {
  if (!arena)
    return;
  for (mf_arena *child = LIST_FIRST(&arena->children), *next = NULL; child; child = next) {
    next = LIST_NEXT(child, siblings);
    mf_arena_free(child);
  }
  for (chunk *held = LIST_FIRST(&arena->chunks), *next = NULL; held; held = next) {
    next = LIST_NEXT(held, link);
    free(held);
  }
  if (arena->is_child)
    LIST_REMOVE(arena, siblings);
  free(arena);
}

mf_reporter *mf_arena_reporter(const mf_arena *arena) { return arena->reporter; }

static void *adopt(mf_arena *arena, chunk *fresh) {
  if (!fresh)
    mf_fail_out_of_memory(arena->reporter);
  LIST_INSERT_HEAD(&arena->chunks, fresh, link);
  return fresh + 1;
}

// Faulting a large array in by small pages takes longer than most passes do. The advice covers whole pages,
// since malloc can move a mapping only while it is in one piece.
static void *adopt_large(mf_arena *arena, chunk *fresh, size_t size) {
  if (fresh && size >= WORTH_HUGE_PAGES) {
    size_t lead = (uintptr_t)fresh % (size_t)getpagesize();
    (void)madvise((char *)fresh - lead, lead + sizeof(chunk) + size, MADV_HUGEPAGE);
  }
  return adopt(arena, fresh);
}

static void *take_small(mf_arena *arena, size_t size) {
  size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (size >= arena->room) {
    arena->free = adopt(arena, malloc(sizeof(chunk) + CHUNK_SIZE));
    arena->room = CHUNK_SIZE;
  }
  void *memory = arena->free;
  arena->free += size;
  arena->room -= size;
  return memory;
}

void *mf_allocate(mf_arena *arena, size_t count, size_t size) {
  size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX / 2)
    mf_fail_out_of_memory(arena->reporter);
  if (total >= LARGE)
    return adopt_large(arena, calloc(1, sizeof(chunk) + total), total);
  return memset(take_small(arena, total), 0, total);
}

void *mf_reallocate(mf_arena *arena, void *memory, size_t old_size, size_t new_size) {
  if (old_size >= LARGE) {
    chunk *old = (chunk *)memory - 1;
    LIST_REMOVE(old, link);
    chunk *moved = realloc(old, sizeof(chunk) + new_size);
    if (!moved)
      adopt(arena, old);
    return adopt_large(arena, moved, new_size);
  }
  void *fresh = new_size >= LARGE ? adopt_large(arena, malloc(sizeof(chunk) + new_size), new_size)
                                  : take_small(arena, new_size);
  return old_size ? memcpy(fresh, memory, old_size) : fresh;
}

void mf_discard(void *memory, size_t size) {
  if (size < LARGE)
    return;
  chunk *held = (chunk *)memory - 1;
  LIST_REMOVE(held, link);
  free(held);
}

// Only a huge page holds memory that was never written.
void mf_release_tail(void *memory, size_t used, size_t size) {
  if (size < WORTH_HUGE_PAGES)
    return;
  size_t page = (size_t)getpagesize();
  size_t first = used + (-((uintptr_t)memory + used) & (page - 1));
  if (first < size)
    (void)madvise((char *)memory + first, (size - first) / page * page, MADV_DONTNEED);
}

void *mf_take_over(mf_arena *arena, void *memory, size_t size) {
  return size ? mf_reallocate(arena, memory, size, size) : NULL;
}

char *mf_copy_text(mf_arena *arena, mf_text text) {
  char *copy = MF_NEW(arena, char, (size_t)text.length + 1);
  return text.length ? memcpy(copy, text.start, text.length) : copy;
}

char *mf_vformat(mf_arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
  va_end(again);
  char *text = MF_NEW(arena, char, size);
  (void)vsnprintf(text, size, format, arguments);
  return text;
}

char *mf_format(mf_arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = mf_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}
