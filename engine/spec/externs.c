// Declarations and calls of C, and the routines through which C calls the spec back.
#include "spec/lower.h"

static bool is_callback(const mf_syntax *type) { return type->detail; }

// As mf_extern spells it. Callbacks take no callbacks, so this recurs once at most.
static void put_signature(mf_compiler *c, const mf_syntax *declared, bool takes_callbacks, mf_buffer *out);

static void put_type(mf_compiler *c, const mf_syntax *syntax, bool may_be_callback, mf_buffer *out) {
  if (is_callback(syntax) && may_be_callback) {
    bool is_def = mf_text_is(syntax->name, "def");
    bool is_rules = mf_text_is(syntax->name, "rules") && mf_syntax_count(syntax->parameters) == 1;
    if ((!is_def && !is_rules && !mf_text_is(syntax->name, "action")) || is_def != !!syntax->type)
      mf_spec_error(c, syntax->location,
                    "a callback is 'def(types): type', 'action(types)' or 'rules(type)'");
    mf_put_text(out, syntax->name);
    put_signature(c, syntax, false, out);
    return;
  }
  mf_type type = mf_resolve_type(c, syntax);
  mf_put(out, type.base == MF_TYPE_FLAGS ? "flags" : mf_type_name(c, type));
}

static void put_signature(mf_compiler *c, const mf_syntax *declared, bool takes_callbacks, mf_buffer *out) {
  mf_put_char(out, '(');
  for (const mf_syntax *parameter = declared->parameters; parameter; parameter = parameter->next) {
    // A procedure's are spelled as MF_SIGNATURE does.
    bool is_named = takes_callbacks && parameter->name.length;
    if (is_named)
      mf_putf(out, "%.*s: ", MF_TEXT_ARGS(parameter->name));
    put_type(c, parameter->type, takes_callbacks, out);
    mf_put(out, parameter->next || is_named ? ", " : "");
  }
  mf_put_char(out, ')');
  if (declared->type) {
    mf_put(out, ": ");
    put_type(c, declared->type, false, out);
  }
}

void mf_declare_extern(mf_compiler *c, const mf_syntax *syntax) {
  if (mf_syntax_count(syntax->parameters) > MF_MAX_ARGUMENTS)
    mf_spec_error(c, mf_name_location(syntax), "an extern takes at most %d arguments", MF_MAX_ARGUMENTS);
  mf_buffer signature = {.arena = c->arena};
  put_signature(c, syntax, !syntax->type, &signature);
  mf_symbol symbol = {.kind = MF_SYMBOL_EXTERN, .syntax = syntax, .index = c->externs.count};
  if (syntax->type) {
    symbol.result = mf_resolve_type(c, syntax->type);
    symbol.subject = syntax->parameters ? mf_resolve_type(c, syntax->parameters->type) : MF_TYPE(VOID);
  }
  mf_declare(c, symbol);
  MF_PUSH(c->arena, c->externs,
          (mf_declared_extern){mf_emit_text(c, syntax->name), mf_emit_site(c, mf_name_location(syntax)),
                               mf_emit_text(c, mf_buffer_text(&signature))});
}

// Callbacks

// Terms for parameters that lie in consecutive new slots.
static mf_term *lower_parameters(mf_compiler *c, const mf_syntax *parameters, mf_routine *routine) {
  *routine =
      (mf_routine){.first_slot = c->slot_is_growing.count, .parameter_count = mf_syntax_count(parameters)};
  mf_term *terms = MF_NEW(c->arena, mf_term, routine->parameter_count);
  for (mf_term *term = terms; parameters; parameters = parameters->next)
    *term++ = mf_slot_term(c, mf_resolve_type(c, parameters->type), mf_new_slot(c));
  return terms;
}

static bool same_parameters(mf_compiler *c, const mf_syntax *a, const mf_syntax *b) {
  while (a && b && mf_types_equal(mf_resolve_type(c, a->type), mf_resolve_type(c, b->type))) {
    a = a->next;
    b = b->next;
  }
  return !a && !b;
}

static bool fits(mf_compiler *c, const mf_symbol *symbol, const mf_syntax *type) {
  bool wants_def = mf_text_is(type->name, "def");
  switch (symbol->kind) {
  case MF_SYMBOL_DEF: return wants_def && same_parameters(c, symbol->syntax->parameters, type->parameters);
  case MF_SYMBOL_ACTION:
    return mf_text_is(type->name, "action") &&
           same_parameters(c, symbol->syntax->parameters, type->parameters);
  case MF_SYMBOL_FACT:
  case MF_SYMBOL_RULES:
    return (symbol->kind == MF_SYMBOL_FACT ? wants_def : mf_text_is(type->name, "rules")) &&
           mf_syntax_count(type->parameters) == 1 &&
           mf_types_equal(symbol->subject, mf_resolve_type(c, type->parameters->type));
  default: return false;
  }
}

static uint32_t lower_callback(mf_compiler *c, const mf_syntax *type, const mf_syntax *name) {
  mf_symbol *symbol = name->kind == MF_SYNTAX_NAME ? mf_find_symbol(c, name->name) : NULL;
  while (symbol && !fits(c, symbol, type))
    symbol = symbol->namesake;
  if (!symbol)
    mf_spec_error_with_note(c, name->location,
                            "this must be the name of something declared with the type below", type->location,
                            "the extern asks for this");
  if (symbol->kind == MF_SYMBOL_RULES)
    return symbol->index;
  mf_routine routine;
  mf_term *parameters = lower_parameters(c, type->parameters, &routine);
  c->may_create = symbol->kind == MF_SYMBOL_ACTION;
  mf_term body = symbol->kind == MF_SYMBOL_FACT ? mf_read_fact(c, symbol, parameters[0], name)
                                                : mf_expand(c, symbol, parameters, name);
  if (symbol->kind == MF_SYMBOL_ACTION) {
    // As in a clause, new instructions take their source position from the operand that it is about.
    bool is_about_operand = routine.parameter_count && mf_type_is(parameters[0].type, MF_TYPE_OPERAND);
    uint32_t origin = is_about_operand ? mf_emit_hidden(c, MF_HIDDEN_OWNER, parameters[0].code, 0, 0) : 0;
    routine.code = MF_EMIT(c, FIRE, .detail = true, .a = body.code, .b = origin,
                           .c = mf_emit_site(c, mf_name_location(symbol->syntax)));
  } else {
    mf_type result = mf_resolve_type(c, type->type);
    body = mf_collapse(c, result.shape ? mf_convert(c, body, result, name) : body, name);
    routine.code = (mf_type_is(result, MF_TYPE_BOOL) ? mf_as_condition(c, body, name)
                                                     : mf_convert(c, body, result, name))
                       .code;
  }
  MF_PUSH(c->arena, c->routines, routine);
  return c->routines.count - 1;
}

mf_term mf_lower_extern_call(mf_compiler *c, const mf_symbol *callee, const mf_term *first,
                             const mf_syntax *call) {
  if (!callee->result.base && call != c->procedure_call)
    mf_spec_error(c, call->location, "a procedure is called by a step of its own: 'run %.*s(...)'",
                  MF_TEXT_ARGS(call->name));
  const mf_syntax *parameter = callee->syntax->parameters;
  if (mf_syntax_count(parameter) != mf_syntax_count(call->arguments))
    mf_spec_error_with_note(c, call->location, "this call has the wrong number of arguments",
                            callee->syntax->location, "the extern is declared here");
  mf_ids codes = {0};
  for (const mf_syntax *argument = call->arguments; argument;
       argument = argument->next, parameter = parameter->next) {
    mf_term term;
    if (is_callback(parameter->type))
      term = mf_constant(c, MF_TYPE(INT), lower_callback(c, parameter->type, argument));
    else
      term = first && !codes.count ? *first : mf_lower_as(c, argument, mf_resolve_type(c, parameter->type));
    mf_require_settled(c, term, argument, "by C");
    MF_PUSH(c->arena, codes, term.code);
  }
  return (mf_term){.code = MF_EMIT(c, EXTERN, .detail = !callee->result.base, .a = mf_emit_list(c, codes),
                                   .b = callee->index),
                   .type = callee->result};
}

void mf_check_unused(mf_compiler *c, mf_symbol *symbol) {
  uint32_t code_count = c->code.count;
  uint32_t loop_count = c->loops.count;
  // It may be meant for a solve, for a clause or for a `let` step, so each of their rights is granted.
  c->rule = (mf_rule_context){.anchor = MF_TYPE_INST, .slot = mf_new_slot(c)};
  c->may_create = c->is_solving = true;
  c->first_growing_fact = c->facts.count;
  mf_routine routine;
  mf_expand(c, symbol, lower_parameters(c, symbol->syntax->parameters, &routine), symbol->syntax);
  c->code.count = code_count;
  c->loops.count = loop_count;
}
