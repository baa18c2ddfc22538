// Interns strings, and formats values and places for messages.
#include <inttypes.h>

#include "builtins/memory.h"
#include "mir/mir.h"
#include "mir/spell.h"
#include "solver/sets.h"
#include "target/conventions.h"

mf_datum mf_intern(mf_run *run, mf_text text) {
  uint32_t known = mf_names_find(&run->strings, text);
  if (!known)
    known = mf_names_add(&run->strings, (mf_text){mf_copy_text(run->arena, text), text.length});
  return mf_from_string(mf_names_text(&run->strings, known).start);
}

mf_datum mf_end_text(mf_run *run, uint32_t start) {
  mf_text text = run->text.count > start ? mf_text_from(mf_buffer_text(&run->text), start) : mf_text_of("");
  run->text.count = start;
  return mf_intern(run, text);
}

mf_location mf_node_location(const mf_run *run, mf_base_type type, uint32_t node) {
  const mf_function *f = run->f;
  uint32_t id = node;
  if (type == MF_TYPE_REG && mf_is_virtual(id)) {
    type = MF_TYPE_OPERAND;
    id = mf_first_mention(f, id);
  }
  switch (id ? type : MF_TYPE_FUNC) {
  case MF_TYPE_BLOCK: return mf_block_location(f, id);
  case MF_TYPE_INST: return mf_inst_location(f, id);
  case MF_TYPE_OPERAND: return mf_inst_location(f, mf_operand_at(f, id)->inst);
  default: return f->location;
  }
}

static void show_flags(const mf_program *program, mf_type type, mf_datum flags, mf_buffer *out) {
  const mf_flags_type *declared = &program->flags_types[type.flags];
  for (uint32_t bit = 0; bit < declared->member_count; bit++)
    if (flags >> bit & 1)
      mf_putf(out, "%s%s", mf_program_text(program, program->members[declared->first_member + bit]),
              flags >> bit > 1 && bit + 1 < declared->member_count ? " | " : "");
}

static void show_place(const mf_function *f, mf_place place, mf_buffer *out) {
  mf_put(out, place.before ? "before " : "the end of ");
  if (place.before)
    mf_print_inst(f, place.before, out);
  else
    mf_print_value(f, mf_block_value(place.block), out);
}

// A run of equal bits on the left is cut to one: 0b0??00, 0b?1.
static void show_bits(mf_datum bits, mf_buffer *out) {
  char digits[64 + 1] = {0};
  for (int bit = 0; bit < 64; bit++)
    digits[63 - bit] = "?01"[(mf_known_zeros(bits) >> bit & 1) + 2 * (mf_known_ones(bits) >> bit & 1)];
  const char *first = digits;
  while (first[0] == first[1])
    first++;
  mf_putf(out, "0b%s", first);
}

static void show_number(mf_type_shape shape, mf_datum number, mf_buffer *out) {
  if (shape == MF_BITS)
    show_bits(number, out);
  else if (shape == MF_INTERVAL)
    mf_putf(out, "%" PRId64 "..%" PRId64, mf_low_end(number), mf_high_end(number));
  else
    mf_put_int(out, mf_to_int(number));
}

static void show_access(const mf_function *f, const mf_access *access, mf_buffer *out) {
  if (!access || !access->base) {
    mf_put(out, "an unknown address");
    return;
  }
  mf_put_text(out, mf_names_text(&f->spellings, access->base));
  mf_put_offset(out, access->offset);
}

static void show_one(const mf_run *run, mf_type type, mf_datum datum, mf_buffer *out) {
  const mf_function *f = run->f;
  uint32_t id = (uint32_t)datum;
  switch (type.base) {
  case MF_TYPE_FUNC: mf_put_text(out, f->name); break;
  case MF_TYPE_BLOCK: mf_print_value(f, mf_block_value(id), out); break;
  case MF_TYPE_INST: mf_print_inst(f, id, out); break;
  case MF_TYPE_OPERAND: mf_print_value(f, *mf_value_of(f, id), out); break;
  case MF_TYPE_REG: mf_print_value(f, mf_use(id), out); break;
  case MF_TYPE_VALUE: mf_print_value(f, mf_to_value(datum), out); break;
  case MF_TYPE_INT: show_number(type.shape, datum, out); break;
  case MF_TYPE_KEY: mf_putf(out, "key %u", id); break;
  case MF_TYPE_ACCESS: show_access(f, mf_to_access(f, datum), out); break;
  case MF_TYPE_OPCODE: mf_put_text(out, mf_target_name(MF_NAMES_OPCODE, id)); break;
  case MF_TYPE_CLASS: mf_put_text(out, mf_target_name(MF_NAMES_CLASS, id)); break;
  case MF_TYPE_SUBREG: mf_put_text(out, mf_target_name(MF_NAMES_SUBREG, id)); break;
  case MF_TYPE_CC: mf_put(out, mf_convention_at(id)->name); break;
  case MF_TYPE_PLACE: show_place(f, mf_to_place(datum), out); break;
  case MF_TYPE_LANES: mf_putf(out, "0x%" PRIx64, (uint64_t)datum); break;
  case MF_TYPE_STRING: mf_put(out, mf_to_string(datum)); break;
  case MF_TYPE_FLAGS: show_flags(run->program, type, datum, out); break;
  default: mf_put(out, "true"); break;
  }
}

void mf_show_datum(const mf_run *run, mf_type type, mf_datum datum, mf_buffer *out) {
  if (!datum) {
    mf_put(out, type.base == MF_TYPE_BOOL ? "false" : "none");
  } else if (datum == MF_MANY && (type.shape || type.base == MF_TYPE_MANY)) {
    mf_put(out, "many");
  } else if (type.shape == MF_SET) {
    for (uint32_t n = 0; mf_set_element(run, (uint32_t)datum, n); n++) {
      mf_put(out, n ? ", " : "{");
      show_one(run, type, mf_set_element(run, (uint32_t)datum, n), out);
    }
    mf_put_char(out, '}');
  } else {
    show_one(run, type, datum, out);
  }
}
