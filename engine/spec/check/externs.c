// Declarations and calls of C, and the routines through which C calls the spec back.
#include "spec/check/checker.h"

static bool is_callback(const mf_syntax *type) { return type->detail; }

// As mf_extern spells it. Callbacks take no callbacks, so this recurs once at most.
static void put_signature(mf_checker *c, const mf_syntax *declared, bool takes_callbacks, mf_buffer *out);

static void put_type(mf_checker *c, const mf_syntax *syntax, bool may_be_callback, mf_buffer *out) {
  if (is_callback(syntax) && may_be_callback) {
    bool is_def = mf_text_is(syntax->name, "def");
    bool is_rules = mf_text_is(syntax->name, "rules") && mf_syntax_count(syntax->parameters) == 1;
    if ((!is_def && !is_rules && !mf_text_is(syntax->name, "action")) || is_def != !!syntax->type)
      mf_mistake(c, syntax->location, "a callback is 'def(types): type', 'action(types)' or 'rules(type)'");
    mf_put_text(out, syntax->name);
    put_signature(c, syntax, false, out);
    return;
  }
  mf_type type = mf_resolve_type(c, syntax);
  mf_put(out, type.base == MF_TYPE_FLAGS ? "flags" : mf_type_name(c, type));
}

static void put_signature(mf_checker *c, const mf_syntax *declared, bool takes_callbacks, mf_buffer *out) {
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

void mf_declare_extern(mf_checker *c, const mf_syntax *syntax) {
  uint32_t mistakes = c->tree->mistakes;
  if (mf_syntax_count(syntax->parameters) > MF_MAX_ARGUMENTS)
    mf_mistake(c, mf_name_location(syntax), "an extern takes at most %d arguments", MF_MAX_ARGUMENTS);
  mf_buffer signature = {.arena = c->arena};
  put_signature(c, syntax, !syntax->type, &signature);
  mf_symbol symbol = {.kind = MF_SYMBOL_EXTERN,
                      .syntax = syntax,
                      .number = c->tree->externs.count,
                      .signature = mf_buffer_string(&signature)};
  if (c->tree->mistakes != mistakes) {
    symbol.result = MF_TYPE(WRONG);
  } else if (syntax->type) {
    symbol.result = mf_resolve_type(c, syntax->type);
    symbol.subject = syntax->parameters ? mf_resolve_type(c, syntax->parameters->type) : MF_TYPE(VOID);
  }
  MF_PUSH(c->arena, c->tree->externs, mf_declare(c, symbol));
}

// Callbacks

static bool are_alike(mf_type a, mf_type b) {
  return mf_types_equal(a, b) || a.base == MF_TYPE_WRONG || b.base == MF_TYPE_WRONG;
}

static bool same_parameters(mf_checker *c, const mf_syntax *a, const mf_syntax *b) {
  while (a && b && are_alike(mf_resolve_type(c, a->type), mf_resolve_type(c, b->type))) {
    a = a->next;
    b = b->next;
  }
  return !a && !b;
}

static bool fits(mf_checker *c, const mf_symbol *symbol, const mf_syntax *type) {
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
           are_alike(symbol->subject, mf_resolve_type(c, type->parameters->type));
  default: return false;
  }
}

static mf_pieces names_that_fit(mf_checker *c, const mf_syntax *type) {
  mf_pieces names = {0};
  MF_EACH_ITEM (latest, c->tree->symbols)
    for (const mf_symbol *symbol = *latest; symbol; symbol = symbol->namesake)
      if (fits(c, symbol, type))
        MF_PUSH(c->arena, names, symbol->syntax->name);
  return names;
}

static mf_term *as_result(mf_checker *c, mf_expr body, mf_type result, const mf_syntax *name) {
  body = mf_collapse(c, result.shape ? mf_convert(c, body, result, name) : body, name);
  return (mf_type_is(result, MF_TYPE_BOOL) ? mf_as_condition(c, body, name)
                                           : mf_convert(c, body, result, name))
      .term;
}

// Gives its routine.
static uint32_t check_callback(mf_checker *c, const mf_syntax *type, const mf_syntax *name) {
  mf_symbol *symbol = name->kind == MF_SYNTAX_NAME ? mf_find_symbol(c, name->name) : NULL;
  while (symbol && !fits(c, symbol, type))
    symbol = symbol->namesake;
  if (!symbol) {
    const char *hint =
        name->kind == MF_SYNTAX_NAME ? mf_refer_to_choices(c, name, names_that_fit(c, type)) : "";
    if (name->kind != MF_SYNTAX_NAME || !mf_may_be_declared_unseen(c, name->name))
      mf_mistake_with_note(
          c, name->location,
          mf_format(c->arena, "this must be the name of something declared with the type below%s", hint),
          type->location, "the extern asks for this");
    return 0;
  }
  mf_refer(c, name, symbol, symbol->result);
  if (symbol->kind == MF_SYMBOL_RULES)
    return symbol->routine;
  mf_tree_routine routine = {0};
  mf_expr *parameters = mf_new_parameters(c, type->parameters, &routine.parameters);
  c->may_create = symbol->kind == MF_SYMBOL_ACTION;
  c->rule.reports = false;
  mf_expr body = symbol->kind == MF_SYMBOL_FACT ? mf_fact_at(c, symbol, parameters[0], name)
                                                : mf_expand(c, symbol, parameters, name);
  if (symbol->kind == MF_SYMBOL_ACTION) {
    // As in a clause, new instructions take their source position from the operand that it is about.
    bool is_about_operand = routine.parameters.count && mf_type_is(parameters[0].type, MF_TYPE_OPERAND);
    routine.body = MF_MAKE(c, CHANGE, .type = MF_TYPE(BOOL), .k = true, .a = body.term,
                           .b = is_about_operand ? MF_APPLY(c, owner, .a = parameters[0].term).term : NULL,
                           .location = mf_name_location(symbol->syntax))
                       .term;
  } else {
    routine.body = as_result(c, body, mf_resolve_type(c, type->type), name);
  }
  routine.reports = c->rule.reports;
  return mf_add_routine(c->tree, routine);
}

mf_expr mf_check_extern_call(mf_checker *c, const mf_symbol *callee, const mf_expr *first,
                             const mf_syntax *call) {
  // Its arguments may be the only uses of variables.
  if (callee->result.base == MF_TYPE_WRONG) {
    c->tree->mistakes++;
    return mf_wrong(c);
  }
  if (!callee->result.base && call != c->procedure_call)
    return mf_mistake(c, call->location, "a procedure is called by a step of its own: 'run %.*s(...)'",
                      MF_TEXT_ARGS(call->name));
  const mf_syntax *parameter = callee->syntax->parameters;
  if (mf_syntax_count(parameter) != mf_syntax_count(call->arguments))
    return mf_mistake_with_note(c, call->location, "this call has the wrong number of arguments",
                                callee->syntax->location, "the extern is declared here");
  mf_terms pushes = {0};
  for (const mf_syntax *argument = call->arguments; argument;
       argument = argument->next, parameter = parameter->next) {
    mf_expr value;
    if (is_callback(parameter->type))
      value = mf_constant(c, MF_TYPE(INST), check_callback(c, parameter->type, argument));
    else
      value = first && !pushes.count ? *first : mf_check_as(c, argument, mf_resolve_type(c, parameter->type));
    mf_forbid_growing(c, &value, argument, "by C");
    MF_PUSH(c->arena, pushes, MF_APPLY(c, push_argument, .a = value.term).term);
  }
  mf_expr result = MF_MAKE(c, APPLY, .operation = MF_DO_call_extern, .type = callee->result,
                           .k = callee->number, .a = mf_sequence(c, pushes));
  // To C, any number but 0 is true.
  if (mf_type_is(result.type, MF_TYPE_BOOL)) {
    result.type = result.term->type = MF_TYPE(VALUE);
    return mf_presence_of(c, result);
  }
  return result;
}
