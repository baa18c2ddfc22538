// Finds names and mapped opcodes.
#include "target/encodings.h"

static uint32_t probe(mf_name_space space, mf_name_hash table, mf_text name, uint32_t hash) {
  for (uint32_t at = hash;; at++) {
    uint32_t slot = mf_name_slots[table.first_slot + (at & table.mask)];
    uint32_t id = slot & ~MF_NAME_TAG;
    if (!id || (!((slot ^ hash) & MF_NAME_TAG) && mf_text_equal(name, mf_target_name(space, id))))
      return id;
  }
}

uint32_t mf_target_find(mf_name_space space, mf_text name) {
  uint32_t hash = mf_text_hash(name);
  uint32_t id = probe(space, mf_name_tables[space].common, name, hash);
  return id ? id : probe(space, mf_name_tables[space].rare, name, hash);
}

mf_opcode mf_opcode_map(uint32_t map, mf_opcode opcode) {
  uint32_t low = mf_map_starts[map];
  uint32_t high = mf_map_starts[map + 1];
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    mf_opcode key = mf_map_pairs[middle] >> 16;
    if (key == opcode)
      return (mf_opcode)mf_map_pairs[middle];
    if (key < opcode)
      low = middle + 1;
    else
      high = middle;
  }
  return 0;
}

mf_opcode mf_commuted_opcode(const mf_subtarget *subtarget, mf_opcode opcode) {
  mf_opcode reverse = mf_opcode_map(MF_MAP_getCommuteRev, opcode);
  if (!reverse)
    reverse = mf_opcode_map(MF_MAP_getCommuteOrig, opcode);
  if (!reverse)
    return opcode;
  return mf_opcode_exists(subtarget, reverse) ? reverse : 0;
}
