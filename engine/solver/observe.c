// Tells observers what happens, and puts values into words.
#include <inttypes.h>

#include "mir/mir.h"
#include "solver/state.h"
#include "target/conventions.h"

#define TELL(run, callback, ...)                                                                             \
  for (const mf_observer *observer = (run)->settings->observer; observer; observer = observer->next)         \
    if (observer->callback)                                                                                  \
  observer->callback(observer->data, __VA_ARGS__)

void mf_tell_trying(mf_run *run, uint32_t rule, mf_datum anchor) { TELL(run, trying, run, rule, anchor); }
void mf_tell_tried(mf_run *run, const mf_trial *trial) { TELL(run, tried, run, trial); }
void mf_tell_solved(mf_run *run, const mf_step *step) { TELL(run, solved, run, step); }
void mf_tell_finished(mf_run *run) { TELL(run, finished, run); }

const mf_program *mf_run_program_of(const mf_run *run) { return run->program; }

mf_location mf_node_location(const mf_run *run, mf_base_type type, mf_datum node) {
  const mf_function *f = run->f;
  uint32_t id = (uint32_t)node;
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
  const uint32_t *members = &program->lists[program->flags_types[type.flags].members];
  for (uint32_t bit = 0; bit < *members; bit++)
    if (flags >> bit & 1)
      mf_putf(out, "%s%s", mf_program_text(program, members[bit + 1]),
              flags >> bit > 1 && bit + 1 < *members ? " | " : "");
}

static void show_place(const mf_function *f, mf_place place, mf_buffer *out) {
  mf_put(out, place.before ? "before " : "the end of ");
  if (place.before)
    mf_print_inst(f, place.before, out);
  else
    mf_print_value(f, mf_block_value(place.block), out);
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
  case MF_TYPE_INT: mf_put_int(out, mf_to_int(datum)); break;
  case MF_TYPE_OPCODE: mf_put_text(out, mf_target_name(MF_NAMES_OPCODE, id)); break;
  case MF_TYPE_CLASS: mf_put_text(out, mf_target_name(MF_NAMES_CLASS, id)); break;
  case MF_TYPE_SUBREG: mf_put_text(out, mf_target_name(MF_NAMES_SUBREG, id)); break;
  case MF_TYPE_CC: mf_put(out, mf_convention_at(id)->name); break;
  case MF_TYPE_PLACE: show_place(f, mf_to_place(datum), out); break;
  case MF_TYPE_LANES: mf_putf(out, "0x%" PRIx64, datum); break;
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
    for (uint32_t n = 0; mf_set_element(run, datum, n); n++) {
      mf_put(out, n ? ", " : "{");
      show_one(run, type, mf_set_element(run, datum, n), out);
    }
    mf_put_char(out, '}');
  } else {
    show_one(run, type, datum, out);
  }
}
