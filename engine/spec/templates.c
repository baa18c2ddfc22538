// Lowers a template to statements that gather the operands of each line, then insert its instruction.
#include "spec/lower.h"

mf_term mf_needed(mf_compiler *c, mf_term term, const mf_syntax *where) {
  mf_datum pair[2];
  if (!mf_constant_pair(c, term, pair) || !pair[0])
    term.code = MF_EMIT(c, NEED, .a = term.code, .c = mf_emit_site(c, where->location));
  return term;
}

// Evaluates the code among the statements, and keeps its result.
static mf_term bind(mf_compiler *c, mf_ids *statements, mf_term term) {
  uint32_t slot = mf_new_slot(c);
  MF_PUSH(c->arena, *statements, MF_EMIT(c, BIND, .a = term.code, .c = slot));
  return mf_slot_term(c, term.type, slot);
}

static mf_term lower_hole(mf_compiler *c, mf_ids *statements, const mf_syntax *hole) {
  if (hole->value)
    return mf_lower(c, hole->value);
  if (mf_find_local(c, hole->name))
    mf_spec_error(c, hole->location,
                  "'%.*s' is bound already; write {%.*s} to use it, or give the new register another name",
                  MF_TEXT_ARGS(hole->name), MF_TEXT_ARGS(hole->name));
  mf_term class = mf_needed(c, mf_lower_as(c, hole->type, MF_TYPE(CLASS)), hole->type);
  mf_term reg =
      bind(c, statements,
           (mf_term){.code = mf_emit_hidden(c, MF_HIDDEN_NEW_REG, class.code, 0, 0), .type = MF_TYPE(REG)});
  mf_name_local(c, hole, reg);
  return reg;
}

static mf_term lower_value(mf_compiler *c, mf_ids *statements, const mf_syntax *operand) {
  const mf_syntax *syntax = operand->value;
  if (syntax->kind == MF_SYNTAX_ANY || syntax->kind == MF_SYNTAX_REST)
    mf_spec_error(c, syntax->location, "a template must say what each operand is");
  mf_term value =
      syntax->kind == MF_SYNTAX_HOLE ? lower_hole(c, statements, syntax) : mf_lower_mir_literal(c, syntax);
  value = mf_convert(c, value, MF_TYPE(VALUE), syntax);
  if (operand->part) {
    if (operand->part->kind == MF_SYNTAX_HOLE && !operand->part->value)
      mf_spec_error(c, operand->part->location, "a sub-register index is needed here");
    mf_term index = operand->part->kind == MF_SYNTAX_NAME
                        ? mf_lower_target_name(c, operand->part, MF_TYPE_SUBREG)
                        : mf_lower_as(c, operand->part->value, MF_TYPE(SUBREG));
    value.code = mf_emit_hidden(c, MF_HIDDEN_PART, value.code, index.code, 0);
  }
  return value;
}

// True if they end in `...`.
static bool lower_operands(mf_compiler *c, mf_ids *statements, mf_syntax *operands, unsigned role) {
  bool has_rest = false;
  for (mf_syntax *operand = operands; operand; operand = operand->next) {
    if (operand->value->kind == MF_SYNTAX_REST && !role) {
      has_rest = true;
      continue;
    }
    mf_term value = lower_value(c, statements, operand);
    uint32_t flags = (operand->detail & ~MF_SPLICED) | role;
    if (operand->value->kind == MF_SYNTAX_HOLE && !operand->value->value && !(flags & (MF_DEF | MF_UNDEF)))
      mf_spec_error(
          c, operand->location,
          "a new register holds nothing yet; make it the result of an earlier line, or mark it 'undef'");
    if (value.stages) {
      operand->detail |= MF_SPLICED;
      mf_stage *stages = NULL;
      mf_term put = mf_enter(c, &stages, value, operand);
      put.code = MF_EMIT(c, OPERAND, .detail = true, .a = put.code, .b = flags);
      MF_PUSH(c->arena, *statements, mf_fold_stages(c, stages, MF_FOLD_EVERY, put, operand).code);
    } else {
      uint32_t code = operand->value->kind == MF_SYNTAX_HOLE || operand->part
                          ? mf_needed(c, value, operand).code
                          : value.code;
      MF_PUSH(c->arena, *statements, MF_EMIT(c, OPERAND, .a = code, .b = flags));
    }
  }
  return has_rest;
}

static mf_term lower_opcode(mf_compiler *c, const mf_syntax *syntax) {
  if (syntax->next)
    mf_spec_error(c, syntax->next->location,
                  "a template has one opcode; to choose, write {if c then A else B}");
  if (syntax->kind == MF_SYNTAX_NAME)
    return mf_lower_target_name(c, syntax, MF_TYPE_OPCODE);
  if (!syntax->value)
    mf_spec_error(c, syntax->location, "an opcode is needed here; is an '=' missing?");
  return mf_lower_as(c, syntax->value, MF_TYPE(OPCODE));
}

static void require_pseudo(const mf_compiler *c, mf_term opcode, const mf_syntax *where) {
  mf_datum pair[2];
  if (!mf_constant_pair(c, opcode, pair) || !pair[0] || !mf_opcode_is_encoded((mf_opcode)pair[0]))
    return;
  const char *name = mf_target_string(MF_NAMES_OPCODE, (mf_opcode)pair[0]);
  mf_opcode pseudo = mf_opcode_map(MF_MAP_getPseudoOp, (mf_opcode)pair[0]);
  if (pseudo)
    mf_spec_error(c, where->location, "%s is an encoding, which llc picks as it emits code; write '%s'", name,
                  mf_target_string(MF_NAMES_OPCODE, pseudo));
  mf_spec_error(c, where->location,
                "%s is an encoding that only the assembler uses; a template needs a pseudo", name);
}

void mf_lower_template(mf_compiler *c, mf_ids *statements, const mf_syntax *insert, mf_term place) {
  place = bind(c, statements, place);
  mf_term inst = {.type = MF_TYPE(INST)};
  for (const mf_syntax *line = insert->lines; line; line = line->next) {
    mf_term opcode = lower_opcode(c, line->opcodes);
    require_pseudo(c, opcode, line->opcodes);
    lower_operands(c, statements, line->results, MF_DEF);
    bool fills_modifiers = lower_operands(c, statements, line->operands, 0);
    mf_check_line(c, line, opcode, fills_modifiers);
    inst.code = MF_EMIT(c, INSERT, .detail = fills_modifiers, .a = place.code,
                        .b = mf_needed(c, opcode, line->opcodes).code, .c = line->detail);
    inst = bind(c, statements, inst);
  }
  mf_name_local(c, insert, inst);
}
