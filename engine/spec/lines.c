// What patterns and templates share: a line of MIR is checked against what its opcode takes.
#include "spec/lower.h"

mf_term mf_lower_mir_literal(mf_compiler *c, const mf_syntax *syntax) {
  return syntax->kind == MF_SYNTAX_SUBREG ? mf_lower_target_name(c, syntax, MF_TYPE_SUBREG)
                                          : mf_lower_scalar(c, syntax);
}

// The explicit operands that one side of a line must give.
typedef struct {
  mf_opcode opcode;
  unsigned first, end;
  bool are_results, omits_modifiers;
} side;

// The first such operand from the index on.
static unsigned next_given(side s, unsigned index) {
  while (s.omits_modifiers && index < s.end && mf_is_modifier(mf_opcode_operand(s.opcode, index).name))
    index++;
  return index;
}

static mf_text operand_name(side s, unsigned index) {
  mf_named name = mf_opcode_operand(s.opcode, index).name;
  return name ? mf_target_name(MF_NAMES_NAMED, name) : mf_text_of("_");
}

static void check_kind(const mf_compiler *c, const mf_syntax *operand, side s, unsigned index) {
  mf_operand_desc desc = mf_opcode_operand(s.opcode, index);
  const char *needed = NULL;
  if (operand->value->kind == MF_SYNTAX_NUMBER && desc.type == MF_OPERAND_TYPE_REGISTER)
    needed = "a register";
  if (operand->value->kind == MF_SYNTAX_REGISTER && desc.type == MF_OPERAND_TYPE_IMMEDIATE &&
      !desc.is_register)
    needed = "an immediate";
  if (needed)
    mf_spec_error(c, operand->location, "operand %u (%.*s) of %.*s is %s", index,
                  MF_TEXT_ARGS(operand_name(s, index)),
                  MF_TEXT_ARGS(mf_target_name(MF_NAMES_OPCODE, s.opcode)), needed);
}

static _Noreturn void fail_count(const mf_compiler *c, const mf_syntax *line, side s, unsigned given) {
  mf_buffer names = {.arena = c->arena};
  unsigned count = 0;
  for (unsigned index = next_given(s, s.first); index < s.end; index = next_given(s, index + 1))
    mf_putf(&names, "%s%.*s", count++ ? ", " : " (", MF_TEXT_ARGS(operand_name(s, index)));
  mf_spec_error(c, line->location, "%.*s has %u %s%s%s%s, but this has %u",
                MF_TEXT_ARGS(mf_target_name(MF_NAMES_OPCODE, s.opcode)), count,
                s.are_results ? "result" : "source operand", count == 1 ? "" : "s", mf_buffer_string(&names),
                count ? ")" : "", given);
}

static void check_side(const mf_compiler *c, const mf_syntax *line, side s) {
  unsigned index = next_given(s, s.first);
  unsigned given = 0;
  for (const mf_syntax *operand = s.are_results ? line->results : line->operands; operand;
       operand = operand->next) {
    bool is_rest = operand->value->kind == MF_SYNTAX_REST;
    if (index <= s.end && (operand->detail & MF_SPLICED || (is_rest && !s.omits_modifiers)))
      return;
    if (is_rest || operand->detail & (MF_IMPLICIT | MF_SPLICED))
      continue;
    if (index < s.end)
      check_kind(c, operand, s, index);
    index = next_given(s, index + 1);
    given++;
  }
  if (index < s.end || (index > s.end && !mf_opcode_is(s.opcode, MF_IS_isVariadic)))
    fail_count(c, line, s, given);
}

static void check_order(const mf_compiler *c, const mf_syntax *line) {
  for (const mf_syntax *result = line->results; result; result = result->next)
    if (result->detail & MF_IMPLICIT)
      mf_spec_error(c, result->location, "implicit operands come last, as in MIR");
  bool past_explicit = false;
  for (const mf_syntax *operand = line->operands; operand; operand = operand->next) {
    if (past_explicit && !(operand->detail & (MF_IMPLICIT | MF_SPLICED)))
      mf_spec_error(c, operand->location, "only implicit operands can follow '...' or an implicit operand");
    past_explicit |= operand->detail & MF_IMPLICIT || operand->value->kind == MF_SYNTAX_REST;
  }
}

void mf_check_line(const mf_compiler *c, const mf_syntax *line, mf_term opcode, bool omits_modifiers) {
  check_order(c, line);
  mf_datum pair[2];
  if (!mf_constant_pair(c, opcode, pair))
    return;
  for (int wave = 0; wave < 2; wave++) {
    mf_opcode known = (mf_opcode)pair[wave];
    unsigned results = mf_opcode_def_count(known);
    check_side(c, line, (side){known, 0, results, true, false});
    check_side(c, line, (side){known, results, mf_opcode_operand_count(known), false, omits_modifiers});
  }
}
