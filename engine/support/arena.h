// Memory that is freed all at once. An allocation never returns NULL: it fails through the reporter.
#ifndef MF_SUPPORT_ARENA_H
#define MF_SUPPORT_ARENA_H

#include <stddef.h>

#include "support/diagnostics.h"

typedef struct mf_arena mf_arena;

// NULL when there is no memory, since a first arena is made before any mf_attempt.
mf_arena *mf_arena_new(mf_reporter *reporter);
// For scratch work: it may be freed early, and is freed with its parent at the latest.
mf_arena *mf_arena_child(mf_arena *parent);
// A child that fails through another reporter, so that another thread may use it.
mf_arena *mf_arena_child_for(mf_arena *parent, mf_reporter *reporter);
void mf_arena_free(mf_arena *arena);
mf_reporter *mf_arena_reporter(const mf_arena *arena);

// Zeroed memory, aligned to eight bytes.
void *mf_allocate(mf_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
// Keeps the contents of `memory`, which is NULL or has `old_size` bytes. The new part is not zeroed.
void *mf_reallocate(mf_arena *arena, void *memory, size_t old_size, size_t new_size)
    __attribute__((returns_nonnull));

// Says that memory of that size, from any arena, is no longer needed. If it is large, it is freed at once.
void mf_discard(void *memory, size_t size);

// Says that only the first `used` bytes of the memory matter for now. The system gets back the pages after
// them.
void mf_release_tail(void *memory, size_t used, size_t size);

// Makes memory of that size, from another arena, last as long as this one. It may move.
void *mf_take_over(mf_arena *arena, void *memory, size_t size);

#define MF_NEW(arena, type, count) ((type *)mf_allocate(arena, count, sizeof(type)))

char *mf_copy_text(mf_arena *arena, mf_text text);
char *mf_format(mf_arena *arena, const char *format, ...) MF_PRINTF(2, 3);
char *mf_vformat(mf_arena *arena, const char *format, va_list arguments) MF_PRINTF(2, 0);

#endif
