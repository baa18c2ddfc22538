#include "spec/lower/assembler.h"

// Looking further back for a result would make a long routine quadratic.
enum { MAX_LOOK_BACK = 48 };

// The results that are known at a place form a list, and all the lists a tree. Number 0 is its root.
struct mf_available {
  mf_instruction instruction;
  uint32_t earlier;
};

struct mf_label_state {
  uint32_t position;
  uint32_t available; // on all of the jumps to it so far
  uint32_t uses;
  bool is_placed;
};

struct mf_cold_path {
  mf_label label;
  mf_instruction instruction;
};

// Labels

mf_label mf_new_label(mf_assembler *as) {
  MF_PUSH(as->arena, as->labels, (struct mf_label_state){0});
  return as->labels.count - 1;
}

bool mf_is_label_used(const mf_assembler *as, mf_label label) { return as->labels.items[label].uses; }

static uint32_t common_results(const mf_assembler *as, uint32_t a, uint32_t b) {
  while (a != b)
    if (a > b)
      a = as->results.items[a].earlier;
    else
      b = as->results.items[b].earlier;
  return a;
}

// A jump backwards comes from a place that its target dominates, and so knows no less.
static void note_jump(mf_assembler *as, mf_label label, uint32_t available) {
  struct mf_label_state *state = &as->labels.items[label];
  if (label == MF_ONWARD || state->is_placed)
    return;
  state->available = state->uses ? common_results(as, state->available, available) : available;
  state->uses++;
}

void mf_place_label(mf_assembler *as, mf_label label) {
  if (as->is_reachable)
    note_jump(as, label, as->available);
  struct mf_label_state *state = &as->labels.items[label];
  state->position = as->instructions.count;
  state->is_placed = true;
  as->is_reachable = state->uses;
  as->available = state->available;
}

mf_label mf_label_here(mf_assembler *as) {
  mf_label label = mf_new_label(as);
  mf_place_label(as, label);
  return label;
}

// Instructions

mf_slot mf_new_slot(mf_assembler *as, mf_storage storage) {
  MF_PUSH(as->arena, as->slots, (uint8_t)storage);
  return as->slots.count - 1;
}

static bool always_leaves(mf_instruction instruction) {
  return instruction.operation == MF_DO_return || instruction.operation == MF_DO_jump ||
         (instruction.operation == MF_DO_copy && instruction.otherwise != MF_ONWARD);
}

static void append(mf_assembler *as, mf_instruction instruction) {
  if (!instruction.result)
    instruction.result = MF_SPARE_SLOT;
  MF_PUSH(as->arena, as->instructions, instruction);
}

void mf_emit(mf_assembler *as, mf_instruction instruction) {
  if (!as->is_reachable)
    return;
  note_jump(as, instruction.otherwise, as->available);
  append(as, instruction);
  as->is_reachable = !always_leaves(instruction);
}

static bool do_the_same(mf_instruction a, mf_instruction b) {
  return a.operation == b.operation && a.a == b.a && a.b == b.b && a.c == b.c && a.k == b.k;
}

mf_slot mf_compute(mf_assembler *as, mf_instruction instruction, mf_storage storage) {
  bool is_pure = !mf_operation_has(instruction.operation, MF_HAS_EFFECT);
  uint32_t at = as->available;
  for (unsigned looked = 0; is_pure && at && looked < MAX_LOOK_BACK;
       looked++, at = as->results.items[at].earlier)
    if (do_the_same(as->results.items[at].instruction, instruction))
      return as->results.items[at].instruction.result;
  if (!as->is_reachable)
    return MF_NONE_SLOT;
  if (instruction.operation != MF_DO_test)
    instruction.result = mf_new_slot(as, storage);
  mf_emit(as, instruction);
  if (is_pure) {
    MF_PUSH(as->arena, as->results, (struct mf_available){instruction, as->available});
    as->available = as->results.count - 1;
  }
  return instruction.result;
}

bool mf_pass_none_on(mf_assembler *as, mf_slot slot, mf_label label) {
  const struct mf_available *latest = &as->results.items[as->available];
  if (!as->is_reachable || as->labels.items[label].uses != 1 || latest->instruction.otherwise != label ||
      latest->instruction.result != slot || MF_LAST(as->instructions).result != slot)
    return false;
  MF_LAST(as->instructions).otherwise = MF_ONWARD;
  as->available = latest->earlier; // what is available is not none
  return true;
}

void mf_emit_cold_path(mf_assembler *as, mf_label label, mf_instruction instruction) {
  if (!mf_is_label_used(as, label))
    return;
  note_jump(as, instruction.otherwise, as->labels.items[label].available);
  MF_PUSH(as->arena, as->cold_paths, (struct mf_cold_path){label, instruction});
}

// Routines

void mf_begin_routine(mf_assembler *as) {
  as->results.count = as->labels.count = as->cold_paths.count = as->available = 0;
  MF_EXTEND(as->arena, as->results, 1);
  MF_EXTEND(as->arena, as->labels, MF_ONWARD + 1);
  as->is_reachable = true;
}

void mf_end_routine(mf_assembler *as, uint32_t first_instruction) {
  MF_EACH_ITEM (path, as->cold_paths) {
    as->labels.items[path->label].position = as->instructions.count;
    append(as, path->instruction);
    if (!always_leaves(path->instruction))
      append(as, (mf_instruction){MF_DO_jump, .otherwise = path->instruction.otherwise});
  }
  mf_instruction *code = as->instructions.items;
  for (uint32_t at = first_instruction; at < as->instructions.count; at++)
    code[at].otherwise = code[at].otherwise ? as->labels.items[code[at].otherwise].position : at + 1;
  // A jump to a jump goes straight there. No loop consists of jumps alone.
  for (uint32_t at = first_instruction; at < as->instructions.count; at++)
    while (code[at].operation != MF_DO_return && code[code[at].otherwise].operation == MF_DO_jump)
      code[at].otherwise = code[code[at].otherwise].otherwise;
}

// What instructions refer to

uint32_t mf_add_text(mf_assembler *as, mf_text text) {
  uint32_t start = as->text.count;
  MF_EXTEND(as->arena, as->text, (size_t)start + text.length + 1);
  if (text.length)
    memcpy(as->text.items + start, text.start, text.length);
  return start;
}

uint32_t mf_add_site(mf_assembler *as, mf_location location) {
  uint32_t source = 0;
  while (as->tree->sources.items[source] != location.source)
    source++;
  MF_PUSH(as->arena, as->sites, (mf_site){source, location.offset, location.length});
  return as->sites.count - 1;
}

uint32_t mf_add_constant(mf_assembler *as, const mf_datum *datum) {
  uint32_t number =
      *datum ? mf_names_add(&as->constant_numbers, (mf_text){(const char *)datum, sizeof *datum}) : 0;
  if (number == as->constants.count)
    MF_PUSH(as->arena, as->constants, *datum);
  return number;
}

// At most a quarter full, since most keys that are looked up are missing.
uint32_t mf_add_table(mf_assembler *as, mf_tree_table *table) {
  if (table->number)
    return table->number - 1;
  mf_table hashed = {as->entries.count, 1};
  while (hashed.mask / 4 < table->entries.count)
    hashed.mask = 2 * hashed.mask + 1;
  MF_EXTEND(as->arena, as->entries, (size_t)hashed.first_entry + hashed.mask + 1);
  mf_entry *entries = as->entries.items + hashed.first_entry;
  MF_EACH_ITEM (entry, table->entries) {
    uint32_t at = mf_table_hash((uint64_t)entry->key) & hashed.mask;
    while (entries[at].constant || entries[at].routine)
      at = (at + 1) & hashed.mask;
    entries[at] = (mf_entry){(uint64_t)entry->key, mf_add_constant(as, &entry->constant), entry->routine};
  }
  MF_PUSH(as->arena, as->tables, hashed);
  table->number = as->tables.count;
  return table->number - 1;
}

mf_storage mf_storage_of(mf_type type) {
  if (type.shape == MF_SET)
    return MF_AS_WORD;
  switch (type.base) {
  case MF_TYPE_INT:
  case MF_TYPE_MANY:
  case MF_TYPE_VALUE: return MF_AS_DATUM;
  case MF_TYPE_ACCESS:
  case MF_TYPE_PLACE: return type.shape ? MF_AS_DATUM : MF_AS_MASK;
  case MF_TYPE_LANES:
  case MF_TYPE_FLAGS:
  case MF_TYPE_STRING: return MF_AS_MASK;
  default: return MF_AS_WORD;
  }
}
