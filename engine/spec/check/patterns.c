// Turns a pattern into the same tests and variables that a spec could write out by hand.
#include "builtins/edits.h"
#include "spec/check/checker.h"
#include "target/commute.h"

typedef struct {
  mf_checker *c;
  mf_stage **stages;
  const mf_syntax *line;
  mf_expr inst;
  bool is_anchor;
  mf_ids opcodes; // those that it may have, as far as they are constants
  bool has_any_opcode;
  mf_term *order; // which way round the sources are taken, if they may commute
} matcher;

static void require(const matcher *m, mf_expr condition, const mf_syntax *where) {
  mf_add_guard(m->c, m->stages, condition, where->location);
}

// The variable that a hole binds, or NULL if it holds an expression or a name that is bound already.
static const mf_syntax *fresh_name(mf_checker *c, const mf_syntax *hole) {
  if (hole->kind != MF_SYNTAX_HOLE)
    return NULL;
  if (!hole->value) {
    mf_mistake(c, hole->location,
               "only a template makes a new register; test a class with 'if %.*s.class is ...'",
               MF_TEXT_ARGS(hole->name));
    return hole;
  }
  if (hole->value->kind != MF_SYNTAX_NAME || mf_find_local(c, hole->value->name))
    return NULL;
  const mf_symbol *symbol = mf_find_symbol(c, hole->value->name);
  return symbol && symbol->syntax->kind == MF_SYNTAX_LET ? NULL : hole->value;
}

static mf_expr check_expected(mf_checker *c, const mf_syntax *value) {
  if (value->kind == MF_SYNTAX_HOLE && !value->value)
    return mf_mistake(c, value->location, "only a template makes a new register");
  mf_expr expected =
      value->kind == MF_SYNTAX_HOLE ? mf_check_scalar(c, value->value) : mf_check_mir_literal(c, value);
  mf_forbid_growing(c, &expected, value, "in a pattern");
  return expected;
}

// Whether the operand is the expected register, number or other value.
static mf_expr says(mf_checker *c, mf_expr operand, mf_expr expected, const mf_syntax *where) {
  if (mf_type_is(expected.type, MF_TYPE_OPERAND))
    return MF_APPLY(c, same_read, .a = expected.term, .b = operand.term);
  if (mf_type_is(expected.type, MF_TYPE_INT))
    return mf_one_of(c, MF_APPLY(c, imm, .a = operand.term), &expected, 1);
  if (where->kind == MF_SYNTAX_REGISTER && expected.type.base == MF_TYPE_REG)
    return mf_one_of(c, MF_APPLY(c, reg, .a = operand.term), &expected, 1);
  return MF_APPLY(c, equal_values, .a = mf_convert(c, operand, MF_TYPE(VALUE), where).term,
                  .b = mf_convert(c, expected, MF_TYPE(VALUE), where).term);
}

static void match_operand(const matcher *m, const mf_syntax *syntax, mf_expr operand, bool is_def) {
  mf_checker *c = m->c;
  if (syntax->part)
    mf_mistake(c, syntax->part->location,
               "a hole of a pattern takes the operand whole; test its '.subreg' with 'if'");
  operand = mf_hold(c, m->stages, operand);
  if (syntax->detail)
    require(m, MF_APPLY(c, operand_flags, .a = operand.term, .k = syntax->detail), syntax);
  const mf_syntax *name = fresh_name(c, syntax->value);
  if (name)
    mf_name_local(c, name, operand);
  else if (syntax->value->kind != MF_SYNTAX_ANY && !(syntax->detail & MF_IMPLICIT))
    require(m, says(c, operand, check_expected(c, syntax->value), syntax->value), syntax);
  if (m->is_anchor && is_def && syntax->value->kind == MF_SYNTAX_REGISTER)
    MF_PUSH(c->arena, c->rule.spelt_writes, operand.term);
}

static void match_implicit(const matcher *m, const mf_syntax *syntax) {
  mf_checker *c = m->c;
  if (syntax->value->kind == MF_SYNTAX_REGISTER) {
    mf_term *reg = mf_check_target_name(c, syntax->value, MF_TYPE_REG).term;
    match_operand(m, syntax, MF_APPLY(c, implicit_operand, .a = m->inst.term, .b = reg, .k = syntax->detail),
                  syntax->detail & MF_DEF);
    return;
  }
  mf_expr wrong =
      mf_mistake(c, syntax->location, "a pattern names an implicit operand by its physical register");
  if (fresh_name(c, syntax->value))
    mf_name_local(c, fresh_name(c, syntax->value), wrong);
}

// Its term also says whether it is sure to be an immediate.
static mf_expr source_at(const matcher *m, const mf_syntax *syntax, uint32_t index) {
  mf_named name = mf_name_of_operand(syntax);
  mf_operation as_written = name ? MF_DO_named_operand : MF_DO_nth_operand;
  mf_operation in_order = name ? MF_DO_named_in_order : MF_DO_operand_in_order;
  mf_expr operand = mf_apply(m->c, (mf_term){.operation = m->order ? in_order : as_written,
                                             .a = m->inst.term,
                                             .b = m->order,
                                             .k = name ? name : index});
  operand.term->is_immediate = !m->has_any_opcode;
  MF_EACH_ITEM (opcode, m->opcodes) {
    mf_operand_desc desc = mf_desc_of_source(m->line, syntax, (mf_opcode)*opcode, false);
    operand.term->is_immediate &= desc.type == MF_OPERAND_TYPE_IMMEDIATE && !desc.is_register;
    if (mf_is_modifier(desc.name))
      operand.modifier = desc.name;
  }
  return operand;
}

// A modifier that the opcode lacks is as good as 0, so one pattern serves shapes with and without it.
static void match_named(const matcher *m, const mf_syntax *syntax) {
  mf_expr operand = mf_hold(m->c, m->stages, source_at(m, syntax, 0));
  if (mf_is_modifier(mf_name_of_operand(syntax)) && syntax->value->kind == MF_SYNTAX_NUMBER &&
      !syntax->value->number) {
    require(m, MF_APPLY(m->c, is_unset, .a = operand.term), syntax);
    return;
  }
  require(m, operand, syntax);
  match_operand(m, syntax, operand, false);
}

// Gives the index after the last of them.
static uint32_t match_side(const matcher *m, const mf_syntax *operands, uint32_t index, bool are_results) {
  for (const mf_syntax *syntax = operands; syntax; syntax = syntax->next) {
    if (syntax->detail & MF_IMPLICIT) {
      match_implicit(m, syntax);
    } else if (syntax->value->kind == MF_SYNTAX_REST) {
      if (are_results)
        mf_mistake(m->c, syntax->location, "'...' stands only after the opcode");
      if (syntax->value->value)
        mf_mistake(m->c, syntax->location, "only a template takes the rest from an instruction; write '...'");
    } else if (syntax->name.length) {
      match_named(m, syntax);
    } else {
      if (syntax->value->kind != MF_SYNTAX_ANY || syntax->detail || syntax->part)
        match_operand(m, syntax,
                      are_results ? MF_APPLY(m->c, nth_operand, .a = m->inst.term, .k = index)
                                  : source_at(m, syntax, index),
                      are_results);
      index++;
    }
  }
  return index;
}

static void match_opcode(matcher *m) {
  mf_checker *c = m->c;
  const mf_syntax *line = m->line;
  mf_expr opcode = MF_APPLY(c, opcode, .a = m->inst.term);
  const mf_syntax *name = line->opcodes->next ? NULL : fresh_name(c, line->opcodes);
  if (name) {
    mf_check_line(c, line, opcode, false);
    mf_name_local(c, name, mf_hold(c, m->stages, opcode));
    m->has_any_opcode = true;
    return;
  }
  mf_expr *choices = MF_NEW(c->arena, mf_expr, mf_syntax_count(line->opcodes));
  uint32_t count = 0;
  mf_location span = line->opcodes->location;
  for (const mf_syntax *syntax = line->opcodes; syntax; syntax = syntax->next) {
    mf_expr choice = syntax->kind == MF_SYNTAX_NAME
                         ? mf_check_target_name(c, syntax, MF_TYPE_OPCODE)
                         : mf_convert(c, check_expected(c, syntax), MF_TYPE(OPCODE), syntax);
    mf_check_line(c, line, choice, false);
    m->has_any_opcode |= !mf_constants_of(choice);
    for (int wave = 0; wave < 2 && mf_constants_of(choice); wave++)
      MF_PUSH(c->arena, m->opcodes, (uint32_t)mf_constants_of(choice)[wave]);
    choices[count++] = choice;
    span.length = syntax->location.offset + syntax->location.length - span.offset;
  }
  mf_add_guard(c, m->stages, mf_one_of(c, opcode, choices, count), span);
}

static bool is_variadic(mf_opcode opcode) { return mf_opcode_is(opcode, MF_IS_isVariadic); }
static bool commutes(mf_opcode opcode) { return mf_source_order_count(opcode) > 1; }

static bool may_have(const matcher *m, bool (*property)(mf_opcode)) {
  MF_EACH_ITEM (opcode, m->opcodes)
    if (property((mf_opcode)*opcode))
      return true;
  return m->has_any_opcode;
}

static void match_shape(const matcher *m) {
  mf_term shape = {.operation = MF_DO_has_shape, .a = m->inst.term, .k = mf_syntax_count(m->line->results)};
  int64_t count = shape.k;
  for (const mf_syntax *operand = m->line->operands; operand; operand = operand->next) {
    if (operand->value->kind == MF_SYNTAX_REST)
      shape.operation = MF_DO_starts_with_shape;
    else
      count += !(operand->detail & MF_IMPLICIT) && !operand->name.length;
  }
  shape.b = mf_constant(m->c, MF_TYPE(INT), mf_from_int(count)).term;
  require(m, mf_apply(m->c, shape), m->line);
}

// The instruction that a `with` pattern is about.
static mf_expr locate(const matcher *m, const mf_syntax *pattern) {
  mf_checker *c = m->c;
  if (pattern->value) {
    mf_expr inst = mf_hold(c, m->stages, mf_check_as(c, pattern->value, MF_TYPE(INST)));
    require(m, inst, pattern->value);
    return inst;
  }
  for (const mf_syntax *result = m->line->results; result; result = result->next) {
    if (result->value->kind != MF_SYNTAX_HOLE || fresh_name(c, result->value))
      continue;
    mf_expr use = mf_check_as(c, result->value->value, MF_TYPE(OPERAND));
    mf_expr inst = mf_hold(c, m->stages, MF_APPLY(c, defining_inst, .a = use.term));
    require(m, inst, result);
    return inst;
  }
  return mf_mistake(
      c, pattern->location,
      "no result of this pattern is bound yet, so there is nothing to follow; say where it is with 'at'");
}

void mf_check_pattern(mf_checker *c, mf_stage **stages, const mf_syntax *pattern, const mf_expr *anchor) {
  matcher m = {.c = c, .stages = stages, .line = pattern->lines, .is_anchor = anchor};
  if (m.line->next)
    mf_mistake(c, m.line->next->location, "a pattern is one instruction; reach others with 'with'");
  m.inst = anchor ? *anchor : locate(&m, pattern);
  match_opcode(&m);
  if (may_have(&m, is_variadic) && (m.line->results || !mf_is_by_name(m.line)))
    match_shape(&m);
  if (m.line->detail)
    require(&m, MF_APPLY(c, inst_flags, .a = m.inst.term, .k = m.line->detail), m.line);
  uint32_t result_count = match_side(&m, m.line->results, 0, true);
  if (may_have(&m, commutes))
    m.order = mf_add_loop(c, stages, m.inst, MF_DO_source_orders, MF_TYPE(INST)).term;
  match_side(&m, m.line->operands, result_count, false);
  mf_name_local(c, pattern, m.inst);
}
