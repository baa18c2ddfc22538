// A key is the number of a string of bytes, which spells its parts. So keys with equal parts are equal.
#include "solver/state.h"

static void add_bytes(mf_run *run, const void *bytes, uint32_t count) {
  mf_put_text(&run->text, (mf_text){bytes, count});
}

// What mf_values_equal compares.
static mf_datum what_it_says(mf_value value) {
  uint64_t contents =
      value.kind == MF_VALUE_IMM || value.kind == MF_VALUE_SUBREG ? (uint64_t)value.imm : value.reg;
  return MF_DATUM(mf_pair(value.kind + 1U, (uint32_t)value.subreg << 16 | value.target_flags), contents);
}

void mf_add_to_key(mf_run *run, mf_type type, mf_datum part) {
  uint8_t tag = part ? type.base : MF_TYPE_NONE;
  add_bytes(run, &tag, 1);
  if (tag == MF_TYPE_VALUE)
    part = what_it_says(mf_to_value(part));
  if (tag == MF_TYPE_STRING)
    add_bytes(run, mf_to_string(part), (uint32_t)strlen(mf_to_string(part)) + 1);
  else
    add_bytes(run, &part, sizeof part);
}

uint32_t mf_end_key(mf_run *run, uint32_t start) {
  mf_text bytes = mf_text_from(mf_buffer_text(&run->text), start);
  run->text.count = start;
  run->keys.arena = run->arena;
  uint32_t known = mf_names_find(&run->keys, bytes);
  return known ? known : mf_names_add(&run->keys, (mf_text){mf_copy_text(run->arena, bytes), bytes.length});
}
