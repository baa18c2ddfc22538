// Lowers `x.name(y)` and `name(x, y)`: finds what the name means for the type of x, and applies it.
#include "spec/lower.h"
#include "support/scan.h"
#include "target/suggest.h"

// One of the two is set. A word of a family also has the number of its member.
typedef struct {
  mf_symbol *symbol;
  mf_word_match word;
} callee;

static bool accepts(mf_type parameter, mf_type argument, bool exactly) {
  return parameter.base && (exactly ? mf_types_equal(argument, parameter) : mf_converts(argument, parameter));
}

// The spec's own names come before the vocabulary, and an exact type before one that needs converting.
static bool find_callee(const mf_compiler *c, mf_text name, mf_type subject, callee *found) {
  *found = (callee){0};
  for (int exactly = 1; exactly >= 0; exactly--) {
    for (found->symbol = mf_find_symbol(c, name); found->symbol; found->symbol = found->symbol->namesake)
      if (accepts(found->symbol->subject, subject, exactly))
        return true;
    if (mf_match_word(name, subject, exactly ? mf_types_equal : mf_converts, &found->word))
      return true;
  }
  return false;
}

static _Noreturn void fail_unknown(const mf_compiler *c, const mf_syntax *call, mf_type subject) {
  mf_suggestion suggestion = {.typed = call->name};
  MF_EACH_ITEM (symbol, c->symbols)
    if (!mf_text_equal((*symbol)->syntax->name, call->name))
      mf_suggest(&suggestion, (*symbol)->syntax->name);
  mf_suggest_words(&suggestion, subject);
  const char *hint = mf_suggestion_hint(&suggestion, c->arena);
  callee other;
  for (unsigned base = MF_TYPE_VALUE; base >= MF_TYPE_FUNC; base--)
    if (find_callee(c, call->name, (mf_type){.base = (uint8_t)base}, &other))
      hint = mf_format(c->arena, "; that is asked of %s", mf_base_type_name(base));
  mf_spec_error(c, mf_name_location(call), "there is no '%.*s' for %s%s", MF_TEXT_ARGS(call->name),
                mf_type_name(c, subject), hint);
}

static void check_argument_count(const mf_compiler *c, const mf_syntax *call, uint32_t expected) {
  uint32_t given = mf_syntax_count(call->arguments);
  if (given != expected)
    mf_spec_error(c, mf_name_location(call),
                  "'%.*s' takes %u argument%s, counting what stands before a '.', and has %u",
                  MF_TEXT_ARGS(call->name), expected, expected == 1 ? "" : "s", given);
}

// Facts

mf_symbol *mf_find_fact(const mf_compiler *c, mf_text name, mf_type node) {
  mf_symbol *symbol = mf_find_symbol(c, name);
  while (symbol && (symbol->kind != MF_SYMBOL_FACT || symbol->subject.base != node.base))
    symbol = symbol->namesake;
  return symbol;
}

mf_term mf_read_fact(mf_compiler *c, const mf_symbol *fact, mf_term node, const mf_syntax *where) {
  mf_term read = {.type = fact->result};
  mf_code_kind kind = MF_CODE_FACT;
  if (c->is_solving && fact->index >= c->first_growing_fact) {
    read.growing = where;
    read.is_dormant =
        mf_is_anchor(c, node.code) || (c->rule.anchor == MF_TYPE_FUNC && node.type.base == MF_TYPE_FUNC);
    kind = read.is_dormant ? MF_CODE_ANCHOR_FACT : MF_CODE_WATCHED_FACT;
    if (read.is_dormant)
      c->rule.anchor_facts |= UINT64_C(1) << (fact->index - c->first_growing_fact);
  }
  read.code = mf_emit(c, (mf_code){.kind = kind, .a = node.code, .b = fact->index});
  return read;
}

// Defs and actions

mf_term mf_expand(mf_compiler *c, mf_symbol *symbol, const mf_term *arguments, const mf_syntax *where) {
  if (symbol->is_being_lowered)
    mf_spec_error(c, mf_name_location(where), "'%.*s' uses itself; what needs recursion is a fact in a solve",
                  MF_TEXT_ARGS(where->name));
  symbol->is_used = symbol->is_being_lowered = true;
  mf_local *callers = c->locals;
  c->locals = NULL;
  mf_stage *stages = NULL;
  for (const mf_syntax *parameter = symbol->syntax->parameters; parameter && arguments;
       parameter = parameter->next)
    mf_name_local(c, parameter, mf_hold(c, &stages, *arguments++));
  mf_term body = {.type = MF_TYPE(VOID)};
  if (symbol->kind == MF_SYMBOL_ACTION)
    body.code = mf_lower_actions(c, symbol->syntax->body);
  else
    body = mf_lower(c, symbol->syntax->body);
  mf_leave_scope(c, NULL);
  c->locals = callers;
  symbol->is_being_lowered = false;
  return mf_inside(c, stages, body);
}

static mf_term apply_def(mf_compiler *c, mf_symbol *symbol, mf_term subject, const mf_syntax *call) {
  mf_term *arguments = MF_NEW(c->arena, mf_term, mf_syntax_count(call->arguments));
  uint32_t count = 0;
  const mf_syntax *argument = call->arguments;
  for (const mf_syntax *parameter = symbol->syntax->parameters; parameter; parameter = parameter->next) {
    arguments[count] = count ? mf_lower_as(c, argument, mf_resolve_type(c, parameter->type)) : subject;
    count++;
    argument = argument->next;
  }
  return mf_expand(c, symbol, arguments, call);
}

static mf_term apply_symbol(mf_compiler *c, mf_symbol *symbol, mf_term subject, const mf_syntax *call) {
  if (symbol->kind == MF_SYMBOL_RULES)
    mf_spec_error(c, call->location, "rules run after the clause is committed; write 'then %.*s(...)'",
                  MF_TEXT_ARGS(call->name));
  bool has_one = symbol->kind == MF_SYMBOL_FACT || symbol->kind == MF_SYMBOL_TABLE;
  check_argument_count(c, call, has_one ? 1 : mf_syntax_count(symbol->syntax->parameters));
  subject = mf_convert(c, subject, symbol->subject, call->arguments);
  switch (symbol->kind) {
  case MF_SYMBOL_FACT: return mf_read_fact(c, symbol, subject, call);
  case MF_SYMBOL_TABLE:
    mf_require_settled(c, subject, call, "as the key of a table");
    return (mf_term){.code = MF_EMIT(c, LOOK_UP, .a = subject.code, .b = symbol->index),
                     .type = symbol->result,
                     .ruled_out = subject.is_anchor_opcode ? symbol->ruled_out : 0};
  case MF_SYMBOL_EXTERN: return mf_lower_extern_call(c, symbol, &subject, call);
  default: return apply_def(c, symbol, subject, call);
  }
}

// Words of the vocabulary

static void check_word_allowed(mf_compiler *c, const mf_spec_word *word, const mf_syntax *call) {
  const char *fault = NULL;
  if (word->traits & MF_WORD_ONLY_IN_SOLVE && !c->is_solving && c->rule.anchor)
    fault = "would be worked out again after each edit; ask it in a solve, and keep the answer as a fact";
  if (word->traits & MF_WORD_CREATES && !c->may_create)
    fault = "changes the function, so it belongs in a 'let' step or in an action";
  if (word->result == MF_TYPE_VOID && c->is_repeating && !(word->traits & MF_WORD_REPEATABLE))
    fault = "cannot stand inside 'repeat', where clauses may only erase and turn flags on";
  if (fault)
    mf_spec_error(c, mf_name_location(call), "'%.*s' %s", MF_TEXT_ARGS(call->name), fault);
  // Each evaluation makes another, so nothing around it may be cached.
  if (word->traits & MF_WORD_CREATES)
    c->lowest_slot = 0;
}

static mf_term name_in_string(mf_compiler *c, const mf_syntax *string, mf_name_space space) {
  if (string->kind != MF_SYNTAX_STRING || !string->items || string->items->next ||
      string->items->kind != MF_SYNTAX_TEXT)
    mf_spec_error(c, string->location, "a name in quotes is needed here");
  mf_suggestion suggestion = {.typed = string->items->name};
  uint32_t found = mf_target_find(space, suggestion.typed);
  if (found)
    return mf_constant(c, MF_TYPE(INT), found);
  mf_suggest_target_names(&suggestion, space);
  mf_spec_error(c, string->location, "LLVM knows no '%.*s'%s", MF_TEXT_ARGS(suggestion.typed),
                mf_suggestion_hint(&suggestion, c->arena));
}

// `rest` is the arguments after the subject.
static mf_term apply_word(mf_compiler *c, mf_word_match match, mf_term subject, const mf_syntax *rest,
                          const mf_syntax *call) {
  const mf_spec_word *word = mf_word_at(match.index);
  check_word_allowed(c, word, call);
  check_argument_count(c, call, (rest != call->arguments) + !!word->parameters[1] + !!word->parameters[2]);
  subject = mf_convert(c, subject, (mf_type){.base = word->parameters[0]}, call);
  mf_require_settled(c, subject, call, "by this word");
  mf_term result = {.type = {.base = word->result}};
  uint32_t codes[] = {subject.code, match.constant ? mf_constant(c, MF_TYPE(INT), match.constant).code : 0,
                      0};
  for (int n = 1; rest; n++, rest = rest->next) {
    mf_term argument = word->traits & MF_WORD_TAKES_NAME
                           ? name_in_string(c, rest, word->constant)
                           : mf_lower_as(c, rest, (mf_type){.base = word->parameters[n]});
    if (!(word->traits & MF_WORD_MONOTONE))
      mf_require_settled(c, argument, call, "by this word");
    else
      result = (mf_term){.type = result.type, .growing = argument.growing, .is_dormant = argument.is_dormant};
    codes[n] = argument.code;
  }
  if (word->traits & MF_WORD_EDGE) {
    mf_stage *stages = NULL;
    result = mf_add_loop(c, &stages, subject, match.index, result.type);
    result.stages = stages;
  } else if (word->traits & MF_WORD_IS_OPCODE) {
    result.is_anchor_opcode = mf_is_anchor(c, subject.code);
    result.code = MF_EMIT(c, OPCODE, .a = subject.code);
  } else {
    mf_code_kind kind = word->result == MF_TYPE_VOID ? MF_CODE_VERB : MF_CODE_WORD;
    result.code = mf_emit(c, (mf_code){(uint16_t)kind, match.index, codes[0], codes[1], codes[2]});
  }
  if (word->traits & MF_WORD_NAMES_REGISTER)
    result.seen_at = subject.type.base == MF_TYPE_OPERAND
                         ? subject.code
                         : mf_emit_hidden(c, MF_HIDDEN_OPERAND_IN_ORDER, subject.code,
                                          mf_constant(c, MF_TYPE(INT), mf_from_int(0)).code, 0);
  return result;
}

// A word such as an instruction's `inputs` is short for a path of others.
static mf_term apply_path(mf_compiler *c, const char *path, mf_term subject, const mf_syntax *call) {
  check_argument_count(c, call, 1);
  for (mf_text rest = mf_text_of(path), word; mf_take_part(&rest, ".", &word);) {
    mf_stage *stages = NULL;
    if (subject.stages)
      subject = mf_enter(c, &stages, subject, call);
    mf_word_match match;
    mf_match_word(word, subject.type, mf_types_equal, &match);
    subject = mf_inside(c, stages, apply_word(c, match, subject, NULL, call));
  }
  return subject;
}

static mf_term apply_to_one(mf_compiler *c, callee found, mf_term subject, const mf_syntax *call) {
  if (found.symbol)
    return apply_symbol(c, found.symbol, subject, call);
  const char *path = mf_word_at(found.word.index)->path;
  return path ? apply_path(c, path, subject, call)
              : apply_word(c, found.word, subject, call->arguments->next, call);
}

static mf_term apply(mf_compiler *c, mf_term subject, const mf_syntax *call) {
  callee found;
  // What is asked of a set is asked of its elements, unless the name takes the set whole.
  bool takes_whole = !subject.stages && find_callee(c, call->name, subject.type, &found);
  if (takes_whole)
    return apply_to_one(c, found, subject, call);
  if (subject.stages || subject.type.shape == MF_SET) {
    mf_stage *stages = NULL;
    subject = mf_enter(c, &stages, subject, call->arguments);
    return mf_inside(c, stages, apply(c, subject, call));
  }
  // What is asked of the function need not say so, as in feature("dpp").
  if (subject.type.base == MF_TYPE_STRING &&
      mf_match_word(call->name, MF_TYPE(FUNC), mf_types_equal, &found.word))
    return apply_word(c, found.word, mf_constant(c, MF_TYPE(FUNC), MF_THE_FUNCTION), call->arguments, call);
  fail_unknown(c, call, subject.type);
}

static mf_term lower_without_arguments(mf_compiler *c, const mf_syntax *call) {
  for (mf_symbol *symbol = mf_find_symbol(c, call->name); symbol; symbol = symbol->namesake) {
    if (symbol->kind == MF_SYMBOL_EXTERN && !symbol->subject.base)
      return mf_lower_extern_call(c, symbol, NULL, call);
    if (symbol->kind <= MF_SYMBOL_ACTION && !symbol->subject.base)
      return mf_expand(c, symbol, NULL, call);
  }
  mf_word_match match;
  if (!mf_match_word(call->name, MF_TYPE(FUNC), mf_types_equal, &match))
    fail_unknown(c, call, MF_TYPE(FUNC));
  return apply_word(c, match, mf_constant(c, MF_TYPE(FUNC), MF_THE_FUNCTION), NULL, call);
}

static mf_term lower_any_call(mf_compiler *c, const mf_syntax *call) {
  if (!call->arguments)
    return lower_without_arguments(c, call);
  // The first argument of an extern may be the name of a def, which is no expression.
  const mf_symbol *symbol = mf_find_symbol(c, call->name);
  if (symbol && symbol->kind == MF_SYMBOL_EXTERN && !symbol->subject.base)
    return mf_lower_extern_call(c, symbol, NULL, call);
  mf_term subject = mf_lower(c, call->arguments);
  // `first(c)` is a quantifier, and `c.first` a word.
  bool is_written_first = mf_name_location(call).offset == call->location.offset;
  if (is_written_first && !call->arguments->next && mf_is_quantifier(call->name) &&
      !mf_find_symbol(c, call->name))
    return mf_quantify(c, call, subject);
  return apply(c, subject, call);
}

mf_term mf_lower_call(mf_compiler *c, const mf_syntax *syntax) {
  mf_term term = lower_any_call(c, syntax);
  if (term.type.base == MF_TYPE_VOID)
    mf_spec_error(c, mf_name_location(syntax), "'%.*s' is an action, and has no value",
                  MF_TEXT_ARGS(syntax->name));
  return term;
}

uint32_t mf_lower_command(mf_compiler *c, const mf_syntax *syntax) {
  mf_term term = lower_any_call(c, syntax);
  if (term.type.base != MF_TYPE_VOID)
    mf_spec_error(c, mf_name_location(syntax), "'%.*s' gives a value, and does nothing",
                  MF_TEXT_ARGS(syntax->name));
  return mf_fold_stages(c, term.stages, MF_FOLD_EVERY, term, syntax).code;
}
