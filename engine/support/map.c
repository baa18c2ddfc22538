#include "support/map.h"

enum { FIRST_CAPACITY = 16 };

struct mf_map_entry {
  uint64_t stored_key; // the key plus one, so that zeroed entries are empty
  uint64_t value;
};

static struct mf_map_entry *find_entry(const mf_map *map, uint64_t stored_key) {
  uint32_t mask = map->capacity - 1;
  uint32_t at = (uint32_t)mf_mix(stored_key) & mask;
  while (map->entries[at].stored_key && map->entries[at].stored_key != stored_key)
    at = (at + 1) & mask;
  return &map->entries[at];
}

uint64_t mf_map_get(const mf_map *map, uint64_t key) {
  return map->count ? find_entry(map, key + 1)->value : 0;
}

static void grow_map(mf_map *map) {
  mf_map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  map->entries = MF_NEW(map->arena, struct mf_map_entry, map->capacity);
  for (uint32_t at = 0; at < old.capacity; at++)
    if (old.entries[at].stored_key)
      *find_entry(map, old.entries[at].stored_key) = old.entries[at];
  mf_discard(old.entries, old.capacity * sizeof *old.entries);
}

uint64_t *mf_map_slot(mf_map *map, uint64_t key) {
  if (map->count >= map->capacity - map->capacity / 4)
    grow_map(map);
  struct mf_map_entry *entry = find_entry(map, key + 1);
  map->count += !entry->stored_key;
  entry->stored_key = key + 1;
  return &entry->value;
}

static uint32_t *find_name(const mf_names *names, mf_text text) {
  uint32_t mask = names->capacity - 1;
  uint32_t at = mf_text_hash(text) & mask;
  while (names->slots[at] && !mf_text_equal(mf_names_text(names, names->slots[at]), text))
    at = (at + 1) & mask;
  return &names->slots[at];
}

uint32_t mf_names_find(const mf_names *names, mf_text text) {
  return names->capacity ? *find_name(names, text) : 0;
}

uint32_t mf_names_add(mf_names *names, mf_text text) {
  if (names->texts.count >= names->capacity / 2) {
    mf_discard(names->slots, names->capacity * sizeof *names->slots);
    names->capacity = names->capacity ? 2 * names->capacity : FIRST_CAPACITY;
    names->slots = MF_NEW(names->arena, uint32_t, names->capacity);
    for (uint32_t id = 1; id <= names->texts.count; id++)
      *find_name(names, mf_names_text(names, id)) = id;
  }
  uint32_t *slot = find_name(names, text);
  if (!*slot) {
    MF_PUSH(names->arena, names->texts, text);
    *slot = names->texts.count;
  }
  return *slot;
}
