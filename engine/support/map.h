// Hash tables in an arena. Each starts zeroed but for its arena.
#ifndef MF_SUPPORT_MAP_H
#define MF_SUPPORT_MAP_H

#include "support/vector.h"

// From any number but UINT64_MAX to a number. A missing key has the value 0.
typedef struct {
  mf_arena *arena;
  struct mf_map_entry *entries;
  uint32_t count, capacity;
} mf_map;

uint64_t mf_map_get(const mf_map *map, uint64_t key);
// Adds the key if it is missing. Valid until the next mf_map_slot.
uint64_t *mf_map_slot(mf_map *map, uint64_t key);

static inline uint64_t mf_pair(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

// A string interner. It numbers distinct texts from 1, in order of arrival. It keeps the views, not copies.
typedef struct {
  mf_arena *arena;
  MF_VECTOR(mf_text) texts;
  uint32_t *slots;
  uint32_t capacity;
} mf_names;

uint32_t mf_names_add(mf_names *names, mf_text text);
// 0 if it is missing.
uint32_t mf_names_find(const mf_names *names, mf_text text);
static inline mf_text mf_names_text(const mf_names *names, uint32_t id) { return names->texts.items[id - 1]; }

#endif
