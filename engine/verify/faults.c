// The wording that all faults share.
#include "mir/mir.h"
#include "verify/verifier.h"

const char *mf_shown(const mf_verifier *v, mf_value value) {
  mf_buffer text = {.arena = v->arena};

  mf_print_value(v->f, value, &text);
  return mf_buffer_string(&text);
}

static const char *about_operand(const mf_verifier *v, unsigned index, const char *message) {
  if (index == MF_NO_INDEX)
    return message;
  mf_named name = index < v->explicit_count ? mf_opcode_operand(v->opcode, index).name : 0;
  const char *role = name ? mf_target_string(MF_NAMES_NAMED, name) : mf_format(v->arena, "operand %u", index);
  return mf_format(v->arena, "%s of %s, %s, %s", role, mf_shown_opcode(v->opcode),
                   mf_shown(v, *mf_value_at(v, index)), message);
}

static void add_fault(const mf_verifier *v, mf_inst_fault fault) {
  if (v->collected)
    MF_PUSH(v->arena, *v->collected, fault);
  else if (fault.severity <= v->mildest)
    mf_report(v->reporter, fault.severity, mf_inst_location(v->f, v->inst), "%s", fault.message);
}

void mf_fault(const mf_verifier *v, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = mf_vformat(v->arena, format, arguments);
  va_end(arguments);
  add_fault(v, (mf_inst_fault){message, format, MF_ERROR});
}

void mf_operand_fault(const mf_verifier *v, unsigned index, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = mf_vformat(v->arena, format, arguments);
  va_end(arguments);
  add_fault(v, (mf_inst_fault){about_operand(v, index, message), format, MF_ERROR});
}

// One opcode that is missing, or one number that does not fit, is no reason for another.
void mf_encoding_fault(const mf_verifier *v, mf_severity severity, unsigned index, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = mf_vformat(v->arena, format, arguments);
  va_end(arguments);
  const char *kind = index == MF_NO_INDEX
                         ? message
                         : mf_format(v->arena, "%lld %s", (long long)mf_number_at(v, index), format);
  add_fault(v, (mf_inst_fault){about_operand(v, index, message), kind, severity});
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
