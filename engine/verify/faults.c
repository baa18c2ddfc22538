// The wording that all faults share.
#include "mir/mir.h"
#include "verify/verifier.h"

const char *mf_shown(const mf_verifier *v, mf_value value) {
  mf_buffer text = {.arena = v->arena};

  mf_print_value(v->f, value, &text);
  return mf_buffer_string(&text);
}

void mf_fault(const mf_verifier *v, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  mf_vreport(v->reporter, MF_ERROR, mf_inst_location(v->f, v->inst), format, arguments);
  va_end(arguments);
}

void mf_operand_fault(const mf_verifier *v, unsigned index, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = mf_vformat(v->arena, format, arguments);
  va_end(arguments);
  mf_named name = index < v->explicit_count ? mf_opcode_operand(v->opcode, index).name : 0;
  const char *role = name ? mf_target_string(MF_NAMES_NAMED, name) : mf_format(v->arena, "operand %u", index);
  mf_fault(v, "%s of %s, %s, %s", role, mf_shown_opcode(v->opcode), mf_shown(v, *mf_value_at(v, index)),
           message);
}

void mf_fault_at(const mf_verifier *v, mf_severity severity, mf_inst inst, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  mf_vreport(v->reporter, severity, mf_inst_location(v->f, inst), format, arguments);
  va_end(arguments);
}

void mf_block_fault(const mf_verifier *v, mf_block block, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  mf_vreport(v->reporter, MF_ERROR, mf_block_location(v->f, block), format, arguments);
  va_end(arguments);
}
