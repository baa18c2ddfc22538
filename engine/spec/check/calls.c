// Checks `x.name(y)` and `name(x, y)`: finds what the name means for the type of x, and applies it.
#include "spec/check/checker.h"

// One of the three is set.
typedef struct {
  mf_symbol *symbol;
  mf_builtin builtin;
  const mf_operation *path;
} callee;

// An instruction's `inputs` and `readers` are short for a path through its operands.
enum { PATH_LENGTH = 3 };
static const mf_operation *path_named(mf_text name) {
  static const mf_operation inputs[PATH_LENGTH] = {MF_DO_inst_uses, MF_DO_inputs, MF_DO_owner};
  static const mf_operation readers[PATH_LENGTH] = {MF_DO_inst_defs, MF_DO_readers, MF_DO_owner};
  if (mf_text_is(name, "inputs"))
    return inputs;
  return mf_text_is(name, "readers") ? readers : NULL;
}

// The spec's own names come before the built-in ones, and an exact type before one that needs converting.
static bool find_callee(const mf_checker *c, mf_text name, mf_type subject, callee *found) {
  *found = (callee){0};
  for (int exactly = 1; exactly >= 0; exactly--) {
    bool (*fits)(mf_type, mf_type) = exactly ? mf_types_equal : mf_converts;
    for (found->symbol = mf_find_symbol(c, name); found->symbol; found->symbol = found->symbol->namesake)
      if (found->symbol->subject.base && fits(subject, found->symbol->subject))
        return true;
    if (fits(subject, MF_TYPE(INST)) && (found->path = path_named(name)))
      return true;
    if (mf_find_builtin(name, subject, fits, &found->builtin))
      return true;
  }
  return false;
}

// A call that is wrong may have more mistakes in its other arguments.
static mf_expr check_the_rest(mf_checker *c, const mf_syntax *call) {
  for (const mf_syntax *argument = call->arguments; argument && argument->next; argument = argument->next)
    if (argument->next->kind != MF_SYNTAX_NAME || !mf_find_symbol(c, argument->next->name))
      mf_check_expr(c, argument->next);
  return mf_wrong(c);
}

static mf_expr referring(mf_checker *c, const mf_syntax *call, const mf_symbol *symbol, mf_type receiver,
                         mf_expr result) {
  mf_add_reference(
      c, call,
      (mf_reference){MF_REFERS_TO_MEMBER, .symbol = symbol, .type = result.type, .receiver = receiver});
  return result;
}

static mf_expr unknown_callee(mf_checker *c, const mf_syntax *call, mf_type subject) {
  referring(c, call, NULL, subject, mf_wrong(c));
  if (mf_may_be_declared_unseen(c, call->name) || mf_is_unknown_again(c, mf_name_location(call)))
    return check_the_rest(c, call);
  mf_suggestion suggestion = {.typed = call->name};
  MF_EACH_ITEM (name, c->names.texts)
    if (!mf_text_equal(*name, call->name))
      mf_suggest(&suggestion, *name);
  mf_builtin_names builtins = mf_list_builtins(c->arena);
  MF_EACH_ITEM (builtin, builtins)
    if (builtin->signature->parameters[0].base == subject.base)
      mf_suggest(&suggestion, builtin->name);
  const char *hint = mf_suggestion_hint(&suggestion, c->arena);
  callee other;
  for (unsigned base = MF_TYPE_VALUE; base >= MF_TYPE_FUNC; base--)
    if (find_callee(c, call->name, (mf_type){.base = (uint8_t)base}, &other))
      hint = mf_format(c->arena, "; that is asked of %s", mf_base_type_name(base));
  mf_mistake(c, mf_name_location(call), "there is no '%.*s' for %s%s", MF_TEXT_ARGS(call->name),
             mf_type_name(c, subject), hint);
  return check_the_rest(c, call);
}

static bool has_argument_count(mf_checker *c, const mf_syntax *call, uint32_t expected) {
  uint32_t given = mf_syntax_count(call->arguments);
  if (given != expected)
    mf_mistake(c, mf_name_location(call),
               "'%.*s' takes %u argument%s, counting what stands before a '.', and has %u",
               MF_TEXT_ARGS(call->name), expected, expected == 1 ? "" : "s", given);
  return given == expected;
}

// What the spec declares

mf_symbol *mf_find_fact(const mf_checker *c, mf_text name, mf_type node) {
  mf_symbol *symbol = mf_find_symbol(c, name);
  while (symbol && (symbol->kind != MF_SYMBOL_FACT ||
                    (symbol->subject.base != node.base && symbol->subject.base != MF_TYPE_WRONG)))
    symbol = symbol->namesake;
  return symbol;
}

mf_expr mf_fact_at(mf_checker *c, const mf_symbol *fact, mf_expr node, const mf_syntax *where) {
  bool grows = c->is_solving && fact->number >= c->first_growing_fact;
  // A `min` or a `max` that has stopped growing is an integer like any other.
  mf_type type = mf_is_extreme(fact->result) && !grows ? MF_TYPE(INT) : fact->result;
  mf_expr read = MF_MAKE(c, FACT, .type = type, .symbol = fact, .a = node.term,
                         .dependency = grows ? MF_BY_WATCH : MF_NOT_GROWING);
  read.growing = grows ? where : NULL;
  return read;
}

mf_expr mf_expand(mf_checker *c, mf_symbol *symbol, const mf_expr *arguments, const mf_syntax *where) {
  if (symbol->is_being_checked)
    return mf_mistake(c, mf_name_location(where),
                      "'%.*s' uses itself; what needs recursion is a fact in a solve",
                      MF_TEXT_ARGS(where->name));
  symbol->is_used = symbol->is_being_checked = true;
  mf_local *callers = c->locals;
  c->locals = NULL;
  mf_stage *stages = NULL;
  for (const mf_syntax *parameter = symbol->syntax->parameters; parameter && arguments;
       parameter = parameter->next)
    mf_name_local(c, parameter, mf_hold(c, &stages, *arguments++));
  mf_expr body = symbol->kind == MF_SYMBOL_ACTION
                     ? (mf_expr){.term = mf_check_actions(c, symbol->syntax->body)}
                     : mf_check_expr(c, symbol->syntax->body);
  mf_leave_scope(c, NULL);
  c->locals = callers;
  symbol->is_being_checked = false;
  if (!mf_is_wrong(body)) {
    symbol->result = body.type;
    symbol->gives_collection = body.stages;
  }
  return mf_inside(c, stages, body);
}

static mf_expr apply_def(mf_checker *c, mf_symbol *symbol, mf_expr subject, const mf_syntax *call) {
  mf_expr *arguments = MF_NEW(c->arena, mf_expr, mf_syntax_count(call->arguments));
  uint32_t count = 0;
  const mf_syntax *argument = call->arguments;
  for (const mf_syntax *parameter = symbol->syntax->parameters; parameter; parameter = parameter->next) {
    arguments[count] = count ? mf_check_as(c, argument, mf_resolve_type(c, parameter->type)) : subject;
    count++;
    argument = argument->next;
  }
  return mf_expand(c, symbol, arguments, call);
}

static mf_expr apply_symbol(mf_checker *c, mf_symbol *symbol, mf_expr subject, const mf_syntax *call) {
  if (symbol->kind == MF_SYMBOL_RULES)
    return mf_mistake(c, call->location, "rules run after the clause is committed; write 'then %.*s(...)'",
                      MF_TEXT_ARGS(call->name));
  if (symbol->kind == MF_SYMBOL_STATE)
    return mf_read_state_at(c, symbol, call, &subject);
  bool has_one = symbol->kind == MF_SYMBOL_FACT || symbol->kind == MF_SYMBOL_TABLE;
  if (!has_argument_count(c, call, has_one ? 1 : mf_syntax_count(symbol->syntax->parameters)))
    return check_the_rest(c, call);
  subject = mf_convert(c, subject, symbol->subject, call->arguments);
  switch (symbol->kind) {
  case MF_SYMBOL_FACT: return mf_fact_at(c, symbol, subject, call);
  case MF_SYMBOL_TABLE:
    mf_forbid_growing(c, &subject, call, "as the key of a table");
    return MF_MAKE(c, LOOK_UP, .type = symbol->result, .a = subject.term, .table = symbol->table);
  case MF_SYMBOL_EXTERN: return mf_check_extern_call(c, symbol, &subject, call);
  default: return apply_def(c, symbol, subject, call);
  }
}

// What is built in

static void check_allowed_here(mf_checker *c, const mf_signature *builtin, const mf_syntax *call) {
  const char *fault = NULL;
  if (builtin->traits & MF_ONLY_IN_SOLVE && !c->is_solving && c->rule.anchor.term)
    fault = "would be worked out again after each edit; ask it in a solve, and keep the answer as a fact";
  if (builtin->traits & MF_CREATES && !c->may_create)
    fault = "changes the function, so it belongs in a 'let' step or in an action";
  if (builtin->result.base == MF_TYPE_VOID && c->is_repeating && !(builtin->traits & MF_REPEATABLE))
    fault = "cannot stand inside 'repeat', where clauses may only erase and turn flags on";
  if (builtin->traits & MF_NEEDS_OPEN_BUNDLES && !c->has_open_bundles)
    fault = "needs the step 'run open_bundles()' before it";
  if (builtin == &mf_signatures[MF_DO_open_bundles] || builtin == &mf_signatures[MF_DO_close_bundles])
    c->has_open_bundles = builtin == &mf_signatures[MF_DO_open_bundles];
  if (fault)
    mf_mistake(c, mf_name_location(call), "'%.*s' %s", MF_TEXT_ARGS(call->name), fault);
}

static uint32_t feature_named(mf_checker *c, const mf_syntax *string) {
  if (string->kind != MF_SYNTAX_STRING || !string->items || string->items->next ||
      string->items->kind != MF_SYNTAX_TEXT) {
    mf_mistake(c, string->location, "a name in quotes is needed here");
    return 0;
  }
  return mf_check_name_in(c, string->items, MF_NAMES_FEATURE, "feature");
}

// `o.reg` and `i.result` remember the operand that they come from. If a template uses the register at another
// place, the edit is refused unless it holds the same value there.
static mf_expr apply_seen(mf_checker *c, mf_term term, mf_expr subject) {
  mf_stage *stages = NULL;
  term.a = mf_hold(c, &stages, subject).term;
  mf_expr reg = mf_apply(c, term);
  reg.seen_at = subject.type.base == MF_TYPE_OPERAND ? term.a : MF_APPLY(c, nth_operand, .a = term.a).term;
  return mf_inside(c, stages, reg);
}

// `rest` is the arguments after the subject.
static mf_expr apply_builtin(mf_checker *c, mf_builtin builtin, mf_expr subject, const mf_syntax *rest,
                             const mf_syntax *call) {
  const mf_signature *signature = &mf_signatures[builtin.operation];
  check_allowed_here(c, signature, call);
  if (signature->traits & MF_OF_WALK)
    return has_argument_count(c, call, 1) ? mf_apply(c, (mf_term){.operation = builtin.operation,
                                                                  .a = subject.term,
                                                                  .b = mf_walk_of(c, subject, call)})
                                          : check_the_rest(c, call);
  bool takes_feature = signature->traits & MF_TAKES_FEATURE;
  if (!has_argument_count(c, call,
                          (rest != call->arguments) + takes_feature + signature->parameters[1].exists +
                              signature->parameters[2].exists))
    return check_the_rest(c, call);
  subject = mf_convert(c, subject, (mf_type){.base = signature->parameters[0].base}, call);
  mf_forbid_growing(c, &subject, call, "by this function");
  mf_term term = {.operation = builtin.operation, .k = builtin.k, .a = subject.term};
  const mf_syntax *growing = NULL;
  for (int n = 1; rest; n++, rest = rest->next) {
    if (takes_feature) {
      term.k = feature_named(c, rest);
      continue;
    }
    mf_expr argument = mf_check_as(c, rest, (mf_type){.base = signature->parameters[n].base});
    if (!(signature->traits & MF_MONOTONE))
      mf_forbid_growing(c, &argument, call, "by this function");
    growing = argument.growing;
    term.parts[n] = argument.term;
  }
  if (signature->traits & MF_NAMES_REGISTER && !c->is_solving)
    return apply_seen(c, term, subject);
  mf_stage *stages = NULL;
  mf_expr result = signature->form == MF_EDGE ? mf_add_loop(c, &stages, subject, builtin.operation,
                                                            (mf_type){.base = signature->result.base})
                                              : mf_apply(c, term);
  result.stages = stages;
  result.growing = growing;
  return result;
}

static mf_expr apply_path(mf_checker *c, const mf_operation *path, mf_expr subject, const mf_syntax *call) {
  if (!has_argument_count(c, call, 1))
    return check_the_rest(c, call);
  for (int n = 0; n < PATH_LENGTH; n++) {
    mf_stage *stages = NULL;
    if (subject.stages)
      subject = mf_enter(c, &stages, subject, call);
    subject = mf_inside(c, stages, apply_builtin(c, (mf_builtin){path[n], 0}, subject, NULL, call));
  }
  return subject;
}

// Calls

static mf_expr apply_to_one(mf_checker *c, callee found, mf_expr subject, const mf_syntax *call) {
  if (found.symbol)
    return apply_symbol(c, found.symbol, subject, call);
  return found.path ? apply_path(c, found.path, subject, call)
                    : apply_builtin(c, found.builtin, subject, call->arguments->next, call);
}

// What is asked of the function need not say so, as in feature("dpp").
static mf_expr apply_to_function(mf_checker *c, const mf_syntax *call, mf_type subject) {
  mf_builtin builtin;
  if ((call->arguments && subject.base != MF_TYPE_STRING) ||
      !mf_find_builtin(call->name, MF_TYPE(FUNC), mf_types_equal, &builtin))
    return unknown_callee(c, call, subject);
  mf_expr function = mf_constant(c, MF_TYPE(FUNC), MF_THE_FUNCTION);
  return referring(c, call, NULL, MF_TYPE(FUNC), apply_builtin(c, builtin, function, call->arguments, call));
}

static mf_expr apply(mf_checker *c, mf_expr subject, const mf_syntax *call) {
  if (mf_is_wrong(subject))
    return check_the_rest(c, call);
  // What is asked of a set is asked of its elements, unless the name takes the set whole.
  callee found;
  bool is_found = !subject.stages && find_callee(c, call->name, subject.type, &found);
  if (!subject.stages && subject.type.base == MF_TYPE_INT && subject.type.shape != MF_SET &&
      !(is_found && found.symbol)) {
    mf_expr number = mf_check_number_call(c, subject, call);
    if (number.term)
      return referring(c, call, NULL, subject.type, number);
  }
  if (is_found)
    return referring(c, call, found.symbol, subject.type, apply_to_one(c, found, subject, call));
  if (!subject.stages && subject.type.shape != MF_SET)
    return apply_to_function(c, call, subject.type);
  mf_stage *stages = NULL;
  subject = mf_enter(c, &stages, subject, call->arguments);
  return mf_inside(c, stages, apply(c, subject, call));
}

static mf_expr check_without_arguments(mf_checker *c, const mf_syntax *call) {
  for (mf_symbol *symbol = mf_find_symbol(c, call->name); symbol; symbol = symbol->namesake) {
    if (symbol->kind == MF_SYMBOL_EXTERN && !symbol->subject.base)
      return referring(c, call, symbol, MF_TYPE(VOID), mf_check_extern_call(c, symbol, NULL, call));
    if (symbol->kind <= MF_SYMBOL_ACTION && !symbol->subject.base)
      return referring(c, call, symbol, MF_TYPE(VOID), mf_expand(c, symbol, NULL, call));
  }
  return apply_to_function(c, call, MF_TYPE(FUNC));
}

static mf_expr check_any_call(mf_checker *c, const mf_syntax *call) {
  if (!call->arguments)
    return check_without_arguments(c, call);
  mf_expr of_state = mf_check_state_call(c, call);
  if (of_state.term)
    return of_state;
  // The first argument of an extern may be the name of a def, which is no expression.
  const mf_symbol *symbol = mf_find_symbol(c, call->name);
  if (symbol && symbol->kind == MF_SYMBOL_EXTERN && !symbol->subject.base)
    return referring(c, call, symbol, MF_TYPE(VOID), mf_check_extern_call(c, symbol, NULL, call));
  bool is_written_first = mf_name_location(call).offset == call->location.offset;
  if (is_written_first && !symbol && mf_text_is(call->name, "key"))
    return mf_check_key(c, call);
  mf_expr subject = mf_check_expr(c, call->arguments);
  // `first(c)` is a quantifier, and `c.first` a built-in function.
  if (is_written_first && !call->arguments->next && mf_is_quantifier(call->name) && !symbol)
    return mf_quantify(c, call, subject);
  return apply(c, subject, call);
}

mf_expr mf_check_value_call(mf_checker *c, const mf_syntax *syntax) {
  mf_expr result = check_any_call(c, syntax);
  if (result.type.base == MF_TYPE_VOID)
    return mf_mistake(c, mf_name_location(syntax), "'%.*s' is an action, and has no value",
                      MF_TEXT_ARGS(syntax->name));
  return result;
}

mf_term *mf_check_command(mf_checker *c, const mf_syntax *syntax) {
  mf_expr result = check_any_call(c, syntax);
  if (result.type.base != MF_TYPE_VOID && !mf_is_wrong(result))
    mf_mistake(c, mf_name_location(syntax), "'%.*s' gives a value, and does nothing",
               MF_TEXT_ARGS(syntax->name));
  return mf_fold_stages(c, result.stages, MF_FOLD_EACH, result, syntax).term;
}
