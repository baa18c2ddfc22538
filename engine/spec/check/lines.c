// What patterns and templates share: a line of MIR is checked against what its opcode takes.
#include <stdlib.h>

#include "builtins/edits.h"
#include "spec/check/checker.h"
#include "support/scan.h"
#include "target/suggest.h"

static mf_expr check_address(mf_checker *c, mf_text spelling) {
  mf_text name = mf_text_before(mf_text_from(spelling, 1), " ");
  mf_term *string = MF_MAKE(c, STRING, .type = MF_TYPE(STRING), .string = mf_copy_text(c->arena, name)).term;
  mf_expr address =
      mf_apply(c, (mf_term){.operation = *spelling.start == '@' ? MF_DO_global_named : MF_DO_symbol_named,
                            .a = string});
  if (mf_text_end(name) == mf_text_end(spelling))
    return address;
  int64_t offset = strtoll(mf_text_end(name) + strlen(" + "), NULL, 10);
  mf_expr bytes = mf_constant(c, MF_TYPE(INT), mf_from_int(mf_text_end(name)[1] == '-' ? -offset : offset));
  return MF_APPLY(c, displaced, .a = address.term, .b = bytes.term);
}

static mf_expr check_flagged(mf_checker *c, const mf_syntax *syntax) {
  uint32_t flag = mf_check_name_in(c, syntax, MF_NAMES_OPERAND_FLAG, "target flag");
  const mf_syntax *inner = syntax->value;
  if (inner->kind == MF_SYNTAX_HOLE ? !inner->value : inner->kind != MF_SYNTAX_ADDRESS)
    return mf_mistake(c, inner->location, "a target flag goes before a global or a symbol");
  mf_expr address = inner->kind == MF_SYNTAX_HOLE ? mf_check_as(c, inner->value, MF_TYPE(VALUE))
                                                  : check_address(c, inner->name);
  return MF_APPLY(c, with_target_flag, .k = flag, .a = address.term);
}

mf_expr mf_check_mir_literal(mf_checker *c, const mf_syntax *syntax) {
  if (syntax->kind == MF_SYNTAX_ADDRESS)
    return check_address(c, syntax->name);
  if (syntax->kind == MF_SYNTAX_FLAGGED)
    return check_flagged(c, syntax);
  return syntax->kind == MF_SYNTAX_SUBREG ? mf_check_target_name(c, syntax, MF_TYPE_SUBREG)
                                          : mf_check_scalar(c, syntax);
}

const mf_syntax *mf_rest_of(const mf_syntax *line) {
  for (const mf_syntax *operand = line->operands; operand; operand = operand->next)
    if (operand->value->kind == MF_SYNTAX_REST)
      return operand->value;
  return NULL;
}

bool mf_is_by_name(const mf_syntax *line) {
  for (const mf_syntax *operand = line->operands; operand; operand = operand->next)
    if (operand->name.length)
      return true;
  return mf_rest_of(line) && mf_rest_of(line)->value;
}

mf_named mf_name_of_operand(const mf_syntax *operand) {
  return operand->name.length ? (mf_named)mf_target_find(MF_NAMES_NAMED, operand->name) : 0;
}

// The explicit operands that one side of a line must give.
typedef struct {
  mf_opcode opcode;
  unsigned first, end;
  bool are_results, omits_modifiers;
} side;

static side sources_of(mf_opcode opcode, bool omits_modifiers) {
  return (side){opcode, mf_opcode_def_count(opcode), mf_opcode_operand_count(opcode), false, omits_modifiers};
}

// The first such operand from the index on.
static unsigned next_given(side s, unsigned index) {
  while (s.omits_modifiers && index < s.end && mf_is_modifier(mf_opcode_operand(s.opcode, index).name))
    index++;
  return index;
}

mf_operand_desc mf_desc_of_source(const mf_syntax *line, const mf_syntax *operand, mf_opcode opcode,
                                  bool omits_modifiers) {
  if (operand->name.length)
    return mf_opcode_operand(opcode, (unsigned)mf_opcode_named(opcode, mf_name_of_operand(operand)));
  side s = sources_of(opcode, omits_modifiers);
  unsigned index = next_given(s, s.first);
  for (const mf_syntax *earlier = line->operands; earlier != operand; earlier = earlier->next)
    index = earlier->detail & MF_SPLICED ? s.end : next_given(s, index + 1);
  return mf_opcode_operand(opcode, index);
}

static mf_text operand_name(side s, unsigned index) {
  mf_named name = mf_opcode_operand(s.opcode, index).name;
  return name ? mf_target_name(MF_NAMES_NAMED, name) : mf_text_of("_");
}

static bool check_kind(mf_checker *c, const mf_syntax *operand, side s, unsigned index) {
  mf_operand_desc desc = mf_opcode_operand(s.opcode, index);
  const char *needed = NULL;
  if (operand->value->kind == MF_SYNTAX_NUMBER && desc.type == MF_OPERAND_TYPE_REGISTER)
    needed = "a register";
  if (operand->value->kind == MF_SYNTAX_REGISTER && desc.type == MF_OPERAND_TYPE_IMMEDIATE &&
      !desc.is_register)
    needed = "an immediate";
  if (needed)
    mf_mistake(c, operand->location, "operand %u (%.*s) of %s is %s", index,
               MF_TEXT_ARGS(operand_name(s, index)), mf_target_string(MF_NAMES_OPCODE, s.opcode), needed);
  return !needed;
}

static void report_count(mf_checker *c, const mf_syntax *line, side s, unsigned given) {
  mf_buffer names = {.arena = c->arena};
  unsigned count = 0;
  for (unsigned index = next_given(s, s.first); index < s.end; index = next_given(s, index + 1))
    mf_putf(&names, "%s%.*s", count++ ? ", " : " (", MF_TEXT_ARGS(operand_name(s, index)));
  mf_mistake(c, line->location, "%s has %u %s%s%s%s, but this has %u",
             mf_target_string(MF_NAMES_OPCODE, s.opcode), count, s.are_results ? "result" : "source operand",
             count == 1 ? "" : "s", mf_buffer_string(&names), count ? ")" : "", given);
}

// After one mistake the operands may be out of step, so these stop there, and give false.
static bool check_side(mf_checker *c, const mf_syntax *line, side s) {
  unsigned index = next_given(s, s.first);
  unsigned given = 0;
  for (const mf_syntax *operand = s.are_results ? line->results : line->operands; operand;
       operand = operand->next) {
    bool is_rest = operand->value->kind == MF_SYNTAX_REST;
    if (index <= s.end && (operand->detail & MF_SPLICED || (is_rest && !s.omits_modifiers)))
      return true;
    if (is_rest || operand->detail & (MF_IMPLICIT | MF_SPLICED))
      continue;
    if (index < s.end && !check_kind(c, operand, s, index))
      return false;
    index = next_given(s, index + 1);
    given++;
  }
  bool fits = index == s.end || (index > s.end && mf_opcode_is(s.opcode, MF_IS_isVariadic));
  if (!fits)
    report_count(c, line, s, given);
  return fits;
}

static bool check_order(mf_checker *c, const mf_syntax *line) {
  for (const mf_syntax *result = line->results; result; result = result->next)
    if (result->detail & MF_IMPLICIT || result->name.length) {
      mf_mistake(c, result->location,
                 result->name.length ? "an operand with a name goes after the opcode"
                                     : "implicit operands come last, as in MIR");
      return false;
    }
  bool past_explicit = false;
  for (const mf_syntax *operand = line->operands; operand; operand = operand->next) {
    if (past_explicit && !(operand->detail & (MF_IMPLICIT | MF_SPLICED))) {
      mf_mistake(c, operand->location, "only implicit operands can follow '...' or an implicit operand");
      return false;
    }
    past_explicit |= operand->detail & MF_IMPLICIT || operand->value->kind == MF_SYNTAX_REST;
  }
  return true;
}

// The opcode is none if it is computed.
static void check_name(mf_checker *c, const mf_syntax *line, const mf_syntax *operand, mf_opcode opcode) {
  mf_add_reference(c, operand,
                   (mf_reference){MF_REFERS_TO_TARGET, .space = MF_NAMES_NAMED, .opcode = opcode});
  mf_named name = mf_name_of_operand(operand);
  int index = name && opcode ? mf_opcode_named(opcode, name) : -1;
  bool may_be_missing = !opcode || mf_is_modifier(name) || operand->value->kind == MF_SYNTAX_ANY;
  if (index >= 0) {
    check_kind(c, operand, sources_of(opcode, false), (unsigned)index);
  } else if (!name || !may_be_missing) {
    mf_suggestion suggestion = {.typed = operand->name};
    for (unsigned other = 0; opcode && other < mf_opcode_operand_count(opcode); other++)
      mf_suggest(&suggestion, operand_name(sources_of(opcode, false), other));
    if (!opcode)
      mf_suggest_target_names(&suggestion, MF_NAMES_NAMED);
    mf_mistake(c, mf_name_location(operand), "%s has %s operand '%.*s'%s",
               opcode ? mf_target_string(MF_NAMES_OPCODE, opcode) : "no opcode", opcode ? "no" : "an",
               MF_TEXT_ARGS(operand->name), mf_suggestion_hint(&suggestion, c->arena));
  }
  for (const mf_syntax *earlier = line->operands; earlier != operand; earlier = earlier->next)
    if (mf_text_equal(earlier->name, operand->name))
      mf_mistake(c, mf_name_location(operand), "this operand is named twice");
}

static void check_names(mf_checker *c, const mf_syntax *line, mf_opcode opcode) {
  for (const mf_syntax *operand = line->operands; operand; operand = operand->next) {
    bool needs_name = !(operand->detail & MF_IMPLICIT) && operand->value->kind != MF_SYNTAX_REST;
    if (needs_name != (operand->name.length > 0))
      mf_mistake(c, operand->location,
                 needs_name ? "this line goes by name, so this operand needs one too, as in 'src0: {x}'"
                            : "only an explicit operand has a name");
    else if (needs_name)
      check_name(c, line, operand, opcode);
  }
  if (!mf_rest_of(line))
    mf_mistake(c, line->location,
               "a line that goes by name ends in '...', for the operands that it leaves out");
}

void mf_check_line(mf_checker *c, const mf_syntax *line, mf_expr opcode, bool omits_modifiers) {
  const mf_datum *opcodes = mf_constants_of(opcode);
  if (!check_order(c, line))
    return;
  if (mf_is_by_name(line))
    check_names(c, line, opcodes ? (mf_opcode)*opcodes : 0);
  if (mf_is_by_name(line) || !opcodes)
    return;
  for (int wave = 0; wave <= (opcodes[0] != opcodes[1]); wave++) {
    mf_opcode known = (mf_opcode)opcodes[wave];
    if (!check_side(c, line, (side){known, 0, mf_opcode_def_count(known), true, false}) ||
        !check_side(c, line, sources_of(known, omits_modifiers)))
      return;
  }
}
