// Lowers a pattern to the same tests and variables that a spec could write out by hand.
#include "spec/lower.h"
#include "target/commute.h"

typedef struct {
  mf_compiler *c;
  mf_stage **stages;
  mf_term inst;
  uint32_t order; // the slot that says which way round the sources are taken, if they commute
  bool is_anchor;
} matcher;

static mf_term hidden(mf_compiler *c, mf_hidden_word word, uint32_t subject, uint32_t second,
                      uint32_t third) {
  return (mf_term){.code = mf_emit_hidden(c, word, subject, second, third),
                   .type = {.base = mf_word_at(word)->result}};
}

static uint32_t number(mf_compiler *c, int64_t value) {
  return mf_constant(c, MF_TYPE(INT), mf_from_int(value)).code;
}

static void check(const matcher *m, mf_term condition, const mf_syntax *where) {
  mf_add_check(m->c, m->stages, condition, where->location);
}

// The variable that a hole binds, or NULL if it holds an expression or a name that is bound already.
static const mf_syntax *fresh_name(const mf_compiler *c, const mf_syntax *hole) {
  if (hole->kind != MF_SYNTAX_HOLE)
    return NULL;
  if (!hole->value)
    mf_spec_error(c, hole->location,
                  "only a template makes a new register; test a class with 'if %.*s.class is ...'",
                  MF_TEXT_ARGS(hole->name));
  if (hole->value->kind != MF_SYNTAX_NAME || mf_find_local(c, hole->value->name))
    return NULL;
  const mf_symbol *symbol = mf_find_symbol(c, hole->value->name);
  return symbol && symbol->syntax->kind == MF_SYNTAX_LET ? NULL : hole->value;
}

static mf_term lower_expected(mf_compiler *c, const mf_syntax *value) {
  mf_term term =
      value->kind == MF_SYNTAX_HOLE ? mf_lower_scalar(c, value->value) : mf_lower_mir_literal(c, value);
  mf_require_settled(c, term, value, "in a pattern");
  return term;
}

static mf_term says(mf_compiler *c, mf_term operand, mf_term expected, const mf_syntax *where) {
  if (mf_type_is(expected.type, MF_TYPE_OPERAND))
    return hidden(c, MF_HIDDEN_SAME_READ, expected.code, operand.code, 0);
  if (mf_type_is(expected.type, MF_TYPE_INT) || where->kind == MF_SYNTAX_REGISTER) {
    mf_hidden_word word = expected.type.base == MF_TYPE_INT ? MF_HIDDEN_IMM : MF_HIDDEN_REG;
    if (expected.type.base != MF_TYPE_VALUE)
      return mf_lower_one_of(c, hidden(c, word, operand.code, 0, 0), &expected, 1);
  }
  return hidden(c, MF_HIDDEN_VALUES_EQUAL, mf_convert(c, operand, MF_TYPE(VALUE), where).code,
                mf_convert(c, expected, MF_TYPE(VALUE), where).code, 0);
}

static void match_operand(const matcher *m, const mf_syntax *syntax, mf_term operand, bool is_def) {
  mf_compiler *c = m->c;
  if (syntax->part)
    mf_spec_error(c, syntax->part->location,
                  "a hole of a pattern takes the operand whole; test its '.subreg' with 'if'");
  operand = mf_hold(c, m->stages, operand);
  if (syntax->detail)
    check(m,
          hidden(c, MF_HIDDEN_HAS_FLAGS, operand.code, mf_constant(c, MF_TYPE(INT), syntax->detail).code, 0),
          syntax);
  const mf_syntax *name = fresh_name(c, syntax->value);
  if (name)
    mf_name_local(c, name, operand);
  else if (syntax->value->kind != MF_SYNTAX_ANY && !(syntax->detail & MF_IMPLICIT))
    check(m, says(c, operand, lower_expected(c, syntax->value), syntax->value), syntax);
  if (m->is_anchor && is_def && syntax->value->kind == MF_SYNTAX_REGISTER)
    MF_PUSH(c->arena, c->rule.spelt_writes, c->code.items[operand.code].a);
}

static void match_implicit(const matcher *m, const mf_syntax *syntax) {
  mf_compiler *c = m->c;
  if (syntax->value->kind != MF_SYNTAX_REGISTER)
    mf_spec_error(c, syntax->location, "a pattern names an implicit operand by its physical register");
  mf_term reg = mf_lower_target_name(c, syntax->value, MF_TYPE_REG);
  uint32_t flags = mf_constant(c, MF_TYPE(INT), syntax->detail).code;
  match_operand(m, syntax, hidden(c, MF_HIDDEN_IMPLICIT_OPERAND, m->inst.code, reg.code, flags),
                syntax->detail & MF_DEF);
}

// Gives the index after the last of them.
static int64_t match_side(const matcher *m, const mf_syntax *operands, int64_t index, bool are_results) {
  mf_compiler *c = m->c;
  for (const mf_syntax *syntax = operands; syntax; syntax = syntax->next) {
    if (syntax->detail & MF_IMPLICIT) {
      match_implicit(m, syntax);
    } else if (syntax->value->kind == MF_SYNTAX_REST) {
      if (are_results)
        mf_spec_error(c, syntax->location, "'...' stands only after the opcode");
    } else {
      uint32_t order = m->order && !are_results ? mf_slot_term(c, MF_TYPE(INT), m->order).code : 0;
      if (syntax->value->kind != MF_SYNTAX_ANY || syntax->detail || syntax->part)
        match_operand(m, syntax, hidden(c, MF_HIDDEN_OPERAND_IN_ORDER, m->inst.code, number(c, index), order),
                      are_results);
      index++;
    }
  }
  return index;
}

// What the pattern's opcodes leave to be found out at run time.
typedef struct {
  bool may_commute, may_differ_in_shape;
} opcode_doubts;

static opcode_doubts match_opcode(const matcher *m, const mf_syntax *line) {
  mf_compiler *c = m->c;
  mf_term opcode = {.code = MF_EMIT(c, OPCODE, .a = m->inst.code),
                    .type = MF_TYPE(OPCODE),
                    .is_anchor_opcode = m->is_anchor};
  const mf_syntax *name = line->opcodes->next ? NULL : fresh_name(c, line->opcodes);
  if (name) {
    mf_check_line(c, line, opcode, false);
    mf_name_local(c, name, mf_hold(c, m->stages, opcode));
    return (opcode_doubts){true, true};
  }
  opcode_doubts doubts = {0};
  mf_term *choices = MF_NEW(c->arena, mf_term, mf_syntax_count(line->opcodes));
  uint32_t count = 0;
  mf_location span = line->opcodes->location;
  for (const mf_syntax *syntax = line->opcodes; syntax; syntax = syntax->next) {
    mf_term choice = syntax->kind == MF_SYNTAX_NAME
                         ? mf_lower_target_name(c, syntax, MF_TYPE_OPCODE)
                         : mf_convert(c, lower_expected(c, syntax), MF_TYPE(OPCODE), syntax);
    mf_check_line(c, line, choice, false);
    mf_datum pair[2];
    bool is_known = mf_constant_pair(c, choice, pair);
    doubts.may_commute |= !is_known || mf_source_order_count((mf_opcode)pair[0]) > 1 ||
                          mf_source_order_count((mf_opcode)pair[1]) > 1;
    doubts.may_differ_in_shape |= !is_known || mf_opcode_is((mf_opcode)pair[0], MF_IS_isVariadic);
    choices[count++] = choice;
    span.length = syntax->location.offset + syntax->location.length - span.offset;
  }
  mf_add_check(c, m->stages, mf_lower_one_of(c, opcode, choices, count), span);
  return doubts;
}

static void match_shape(const matcher *m, const mf_syntax *line) {
  int64_t count = mf_syntax_count(line->results);
  uint32_t results = number(m->c, count);
  mf_hidden_word word = MF_HIDDEN_HAS_SHAPE;
  for (const mf_syntax *operand = line->operands; operand; operand = operand->next) {
    if (operand->value->kind == MF_SYNTAX_REST)
      word = MF_HIDDEN_STARTS_WITH_SHAPE;
    else
      count += !(operand->detail & MF_IMPLICIT);
  }
  check(m, hidden(m->c, word, m->inst.code, results, number(m->c, count)), line);
}

// The instruction that a `with` pattern is about.
static mf_term locate(const matcher *m, const mf_syntax *pattern) {
  mf_compiler *c = m->c;
  if (pattern->value) {
    mf_term inst = mf_hold(c, m->stages, mf_lower_as(c, pattern->value, MF_TYPE(INST)));
    check(m, inst, pattern->value);
    return inst;
  }
  for (const mf_syntax *result = pattern->lines->results; result; result = result->next) {
    if (result->value->kind != MF_SYNTAX_HOLE || fresh_name(c, result->value))
      continue;
    mf_term use = mf_lower_as(c, result->value->value, MF_TYPE(OPERAND));
    mf_term inst = mf_hold(c, m->stages, hidden(c, MF_HIDDEN_DEFINING_INST, use.code, 0, 0));
    check(m, inst, result);
    return inst;
  }
  mf_spec_error(
      c, pattern->location,
      "no result of this pattern is bound yet, so there is nothing to follow; say where it is with 'at'");
}

void mf_lower_pattern(mf_compiler *c, mf_stage **stages, const mf_syntax *pattern, const mf_term *anchor) {
  const mf_syntax *line = pattern->lines;
  if (line->next)
    mf_spec_error(c, line->next->location, "a pattern is one instruction; reach others with 'with'");
  matcher m = {.c = c, .stages = stages, .is_anchor = anchor};
  m.inst = anchor ? *anchor : locate(&m, pattern);
  opcode_doubts doubts = match_opcode(&m, line);
  if (doubts.may_differ_in_shape)
    match_shape(&m, line);
  if (line->detail)
    check(
        &m,
        hidden(c, MF_HIDDEN_HAS_INST_FLAGS, m.inst.code, mf_constant(c, MF_TYPE(INT), line->detail).code, 0),
        line);
  int64_t result_count = match_side(&m, line->results, 0, true);
  if (doubts.may_commute) {
    mf_add_loop(c, stages, m.inst, MF_HIDDEN_ORDERS, MF_TYPE(INT));
    m.order = (*stages)->slot;
    m.inst.code = mf_emit(c, c->code.items[m.inst.code]);
  }
  match_side(&m, line->operands, result_count, false);
  mf_name_local(c, pattern, m.inst);
}
