// Turns a template into actions that gather the operands of each line, then insert its instruction.
#include "spec/check/checker.h"

void mf_require_source(mf_checker *c, mf_expr value, const mf_syntax *where) {
  if (value.modifier)
    mf_mistake(
        c, where->location,
        "the pattern binds this to the modifier %s, and a source is needed here; a pattern takes every "
        "operand in turn, so write '_' or 0 there for each modifier",
        mf_target_string(MF_NAMES_NAMED, value.modifier));
}

static mf_expr check_hole(mf_checker *c, mf_terms *actions, const mf_syntax *hole) {
  if (hole->value)
    return mf_check_expr(c, hole->value);
  if (mf_find_local(c, hole->name))
    mf_mistake(c, hole->location,
               "'%.*s' is bound already; write {%.*s} to use it, or give the new register another name",
               MF_TEXT_ARGS(hole->name), MF_TEXT_ARGS(hole->name));
  mf_expr class = mf_needed(c, mf_check_as(c, hole->type, MF_TYPE(CLASS)), hole->type);
  mf_expr reg = mf_bind(c, actions, MF_APPLY(c, new_reg, .a = class.term));
  mf_name_local(c, hole, reg);
  return reg;
}

static mf_expr check_part(mf_checker *c, const mf_syntax *part) {
  if (part->kind == MF_SYNTAX_NAME)
    return mf_check_target_name(c, part, MF_TYPE_SUBREG);
  return part->value ? mf_check_as(c, part->value, MF_TYPE(SUBREG))
                     : mf_mistake(c, part->location, "a sub-register index is needed here");
}

static mf_expr check_value(mf_checker *c, mf_terms *actions, const mf_syntax *operand) {
  const mf_syntax *syntax = operand->value;
  if (syntax->kind == MF_SYNTAX_ANY || syntax->kind == MF_SYNTAX_REST)
    return mf_mistake(c, syntax->location, "a template must say what each operand is");
  mf_expr value =
      syntax->kind == MF_SYNTAX_HOLE ? check_hole(c, actions, syntax) : mf_check_mir_literal(c, syntax);
  value = mf_convert(c, value, MF_TYPE(VALUE), syntax);
  if (operand->part)
    value.term = MF_APPLY(c, value_part, .a = value.term, .b = check_part(c, operand->part).term).term;
  return value;
}

static mf_expr gather_operand(mf_checker *c, mf_terms *actions, mf_syntax *operand, unsigned role) {
  mf_expr value = check_value(c, actions, operand);
  uint32_t flags = (operand->detail & ~MF_SPLICED) | role;
  if (operand->value->kind == MF_SYNTAX_HOLE && !operand->value->value && !(flags & (MF_DEF | MF_UNDEF)))
    mf_mistake(c, operand->location,
               "a new register holds nothing yet; make it the result of an earlier line, or mark it 'undef'");
  // What is wrong may have been meant as a collection.
  if (value.stages || (mf_is_wrong(value) && operand->value->kind == MF_SYNTAX_HOLE)) {
    operand->detail |= MF_SPLICED;
    mf_stage *stages = NULL;
    mf_expr splice = MF_APPLY(c, splice_operand, .a = mf_enter(c, &stages, value, operand).term, .k = flags);
    MF_PUSH(c->arena, *actions, mf_fold_stages(c, stages, MF_FOLD_EACH, splice, operand).term);
  } else {
    MF_PUSH(c->arena, *actions,
            MF_APPLY(c, add_operand, .a = mf_needed(c, value, operand).term, .k = flags).term);
  }
  return value;
}

static void require_pseudo(mf_checker *c, mf_opcode opcode, const mf_syntax *where) {
  if (!opcode || !mf_opcode_is_encoded(opcode))
    return;
  const char *name = mf_target_string(MF_NAMES_OPCODE, opcode);
  mf_opcode pseudo = mf_opcode_map(MF_MAP_getPseudoOp, opcode);
  if (pseudo)
    mf_mistake(c, where->location, "%s is an encoding, which llc picks as it emits code; write '%s'", name,
               mf_target_string(MF_NAMES_OPCODE, pseudo));
  else
    mf_mistake(c, where->location,
               "%s is an encoding that only the assembler uses; a template needs a pseudo", name);
}

static mf_expr check_opcode(mf_checker *c, const mf_syntax *syntax) {
  if (syntax->next)
    return mf_mistake(c, syntax->next->location,
                      "a template has one opcode; to choose, write {if c then A else B}");
  if (syntax->kind != MF_SYNTAX_NAME && !syntax->value)
    return mf_mistake(c, syntax->location, "an opcode is needed here; is an '=' missing?");
  mf_expr opcode = syntax->kind == MF_SYNTAX_NAME ? mf_check_target_name(c, syntax, MF_TYPE_OPCODE)
                                                  : mf_check_as(c, syntax->value, MF_TYPE(OPCODE));
  if (mf_constants_of(opcode))
    require_pseudo(c, (mf_opcode)*mf_constants_of(opcode), syntax);
  return opcode;
}

static bool omits_modifiers(const mf_syntax *line) { return mf_rest_of(line) && !mf_is_by_name(line); }

// Of a computed opcode, all that is known is that '...' leaves no place for a modifier.
static bool is_source(const mf_syntax *line, const mf_syntax *operand, mf_expr opcode) {
  if (!mf_constants_of(opcode))
    return omits_modifiers(line);
  return mf_desc_of_source(line, operand, (mf_opcode)*mf_constants_of(opcode), omits_modifiers(line))
      .is_register;
}

static void gather_named(mf_checker *c, mf_terms *actions, const mf_syntax *operand) {
  mf_named name = mf_name_of_operand(operand);
  mf_expr value = operand->value->kind == MF_SYNTAX_ANY ? mf_constant(c, MF_TYPE(VALUE), 0)
                                                        : check_value(c, actions, operand);
  if (value.stages)
    value = mf_mistake(c, operand->location, "a name stands for one operand, and this is a collection");
  if (name == MF_NAMED_src0 || name == MF_NAMED_src1 || name == MF_NAMED_src2)
    mf_require_source(c, value, operand);
  MF_PUSH(c->arena, *actions,
          MF_APPLY(c, add_named_operand, .a = value.term, .k = (uint32_t)name << 16 | operand->detail).term);
}

static void arrange_by_name(mf_checker *c, mf_terms *actions, const mf_syntax *line, mf_expr opcode) {
  const mf_syntax *model = mf_rest_of(line) ? mf_rest_of(line)->value : NULL;
  mf_expr inst =
      model ? mf_needed(c, mf_check_as(c, model, MF_TYPE(INST)), model) : mf_constant(c, MF_TYPE(INST), 0);
  MF_PUSH(c->arena, *actions, MF_APPLY(c, arrange_by_name, .a = opcode.term, .b = inst.term).term);
}

static mf_expr check_template_line(mf_checker *c, mf_terms *actions, const mf_syntax *line, mf_expr place) {
  mf_expr opcode = check_opcode(c, line->opcodes);
  for (mf_syntax *result = line->results; result; result = result->next)
    gather_operand(c, actions, result, MF_DEF);
  for (mf_syntax *operand = line->operands; operand; operand = operand->next) {
    if (operand->value->kind == MF_SYNTAX_REST)
      continue;
    if (operand->name.length) {
      gather_named(c, actions, operand);
      continue;
    }
    mf_expr value = gather_operand(c, actions, operand, 0);
    if (value.modifier && is_source(line, operand, opcode))
      mf_require_source(c, value, operand);
  }
  mf_check_line(c, line, opcode, omits_modifiers(line));
  opcode = mf_needed(c, opcode, line->opcodes);
  if (mf_is_by_name(line)) {
    opcode = mf_bind(c, actions, opcode);
    arrange_by_name(c, actions, line, opcode);
  }
  return mf_bind(c, actions,
                 MF_APPLY(c, insert, .a = place.term, .b = opcode.term,
                          .c = mf_constant(c, MF_TYPE(BOOL), omits_modifiers(line)).term, .k = line->detail));
}

void mf_check_template(mf_checker *c, mf_terms *actions, const mf_syntax *insert, mf_expr place) {
  place = mf_bind(c, actions, place);
  mf_expr inst = mf_wrong(c);
  for (const mf_syntax *line = insert->lines; line; line = line->next)
    inst = check_template_line(c, actions, line, place);
  mf_name_local(c, insert, inst);
}
