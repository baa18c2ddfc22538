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

// Showing keys

uint32_t mf_key_count(const mf_run *run) { return run->keys.texts.count; }

static mf_datum value_that_says(mf_datum part) {
  mf_value value = {.kind = (uint8_t)((part >> 96) - 1),
                    .subreg = (uint16_t)(part >> 80),
                    .target_flags = (uint16_t)(part >> 64)};
  if (value.kind == MF_VALUE_IMM || value.kind == MF_VALUE_SUBREG)
    value.imm = (int64_t)part;
  else
    value.reg = (mf_reg)part;
  return mf_from_value(value);
}

// Returns the bytes that follow the part. A key does not keep the type of its flags, so they show as a mask.
static mf_text show_part(const mf_run *run, mf_text bytes, mf_buffer *out) {
  const uint8_t tag = (uint8_t)bytes.start[0];
  mf_datum part = 0;
  if (tag == MF_TYPE_STRING) {
    mf_putf(out, "\"%s\"", bytes.start + 1);
    return mf_text_from(bytes, (uint32_t)strlen(bytes.start) + 1);
  }
  memcpy(&part, bytes.start + 1, sizeof part);
  if (tag == MF_TYPE_KEY)
    mf_putf(out, "key#%u", (uint32_t)part);
  else
    mf_show_datum(run, (mf_type){.base = tag == MF_TYPE_FLAGS ? MF_TYPE_LANES : tag},
                  tag == MF_TYPE_VALUE ? value_that_says(part) : part, out);
  return mf_text_from(bytes, 1 + sizeof part);
}

void mf_show_key(const mf_run *run, uint32_t key, mf_buffer *out) {
  mf_putf(out, "key#%u(", key);
  for (mf_text bytes = mf_names_text(&run->keys, key); bytes.length; mf_put(out, bytes.length ? ", " : ""))
    bytes = show_part(run, bytes, out);
  mf_put_char(out, ')');
}
