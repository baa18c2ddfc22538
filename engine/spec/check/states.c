// Checks the states that a transfer takes through the blocks, and the facts with keys, which are kept alike.
#include "spec/check/checker.h"

static void check_lattice(mf_checker *c, const mf_syntax *syntax, mf_symbol *symbol, mf_state *state) {
  bool is_least = mf_text_is(syntax->name, "min");
  if (syntax->kind == MF_SYNTAX_BOUNDS) {
    mf_check_bounds(c, syntax);
    symbol->result = MF_TYPE(INT);
    state->order = is_least ? MF_LEAST : MF_GREATEST;
    state->low = (uint32_t)syntax->left->number;
    state->high = (uint32_t)syntax->right->number;
    return;
  }
  symbol->result = mf_resolve_type(c, syntax);
  state->shape = symbol->result.shape;
  if ((!mf_is_lattice(symbol->result) || mf_is_extreme(symbol->result)) &&
      symbol->result.base != MF_TYPE_WRONG)
    symbol->result =
        mf_mistake(c, syntax->location,
                   "this needs a lattice: bool, lanes, flags, 'flat T', 'set T' or a bounded integer")
            .type;
}

void mf_declare_state(mf_checker *c, const mf_syntax *syntax) {
  mf_symbol symbol = {.kind = MF_SYMBOL_STATE, .syntax = syntax, .number = c->tree->states.count};
  mf_type node = syntax->anchor ? mf_resolve_type(c, syntax->anchor) : MF_TYPE(FUNC);
  if (!mf_is_node_type(node) && node.base != MF_TYPE_WRONG)
    node = mf_mistake(c, syntax->location, "this is about a func, block, inst, operand or reg").type;
  mf_state state = {.node = node.base, .key_count = 1, .flows = syntax->detail};
  if (syntax->body) {
    symbol.key = mf_resolve_type(c, syntax->body);
    if (symbol.key.base == MF_TYPE_FLAGS && symbol.key.flags)
      state.key_count = mf_syntax_count(c->tree->flags_types.items[symbol.key.flags - 1]->syntax->items);
    else if (symbol.key.base == MF_TYPE_FLAGS)
      state.key_count = (uint32_t)__builtin_popcount(MF_BANK_SGPR | MF_BANK_VGPR | MF_BANK_AGPR);
    else if (symbol.key.base != MF_TYPE_WRONG)
      symbol.key = mf_mistake(c, syntax->location, "the keys are the members of a flags type").type;
  }
  if (c->is_solving)
    mf_mistake(c, syntax->location, "a fact in a solve has no keys");
  if (symbol.number == UINT16_MAX)
    mf_fail(mf_arena_reporter(c->arena), syntax->location, "a spec has at most %d states", UINT16_MAX);
  symbol.subject = syntax->anchor ? node : symbol.key;
  check_lattice(c, syntax->type, &symbol, &state);
  MF_PUSH(c->arena, c->tree->states, (mf_tree_state){mf_declare(c, symbol), state});
}

// Shared clauses

static mf_syntax **append_copy(mf_checker *c, mf_syntax **end, const mf_syntax *clause) {
  mf_ascend(c, mf_descend(c, clause));
  *end = MF_NEW(c->arena, mf_syntax, 1);
  **end = *clause;
  (*end)->next = NULL;
  return &(*end)->next;
}

mf_syntax *mf_with_shared_clauses(mf_checker *c, const mf_syntax *clauses, bool allows_them) {
  mf_syntax *first = NULL;
  for (mf_syntax **end = &first; clauses; clauses = clauses->next) {
    mf_symbol *shared = mf_find_symbol(c, clauses->name);
    if (clauses->kind != MF_SYNTAX_RUN) {
      end = append_copy(c, end, clauses);
    } else if (allows_them && shared && shared->kind == MF_SYMBOL_SHARED) {
      shared->is_used = true;
      mf_refer(c, clauses, shared, MF_TYPE(VOID));
      for (const mf_syntax *clause = shared->syntax->items; clause; clause = clause->next)
        end = append_copy(c, end, clause);
    } else {
      const char *hint = mf_refer_to_choices(c, clauses, mf_names_of_kind(c, MF_SYMBOL_SHARED));
      if (!allows_them || !mf_may_be_declared_unseen(c, clauses->name))
        mf_mistake(c, clauses->location,
                   "only a transfer can run clauses, those of an earlier 'transfer name { ... }'%s", hint);
    }
  }
  return first;
}

void mf_declare_shared_clauses(mf_checker *c, const mf_syntax *syntax) {
  mf_syntax *whole = MF_NEW(c->arena, mf_syntax, 1);
  *whole = *syntax;
  whole->items = mf_with_shared_clauses(c, syntax->items, true);
  mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_SHARED, .syntax = whole});
}

// A mention names a state, and may add a node and keys: `r.age(loads)`, `r.age`, `age(loads)` or `age`.

typedef struct {
  const mf_symbol *symbol;
  mf_term *node; // NULL if none is named
  mf_term *keys;
  bool has_keys; // else `keys` is all of them
} mention;

static const mf_symbol *state_named(const mf_checker *c, const mf_syntax *syntax) {
  if (syntax->kind != MF_SYNTAX_CALL && (syntax->kind != MF_SYNTAX_NAME || mf_find_local(c, syntax->name)))
    return NULL;
  const mf_symbol *symbol = mf_find_symbol(c, syntax->name);
  return symbol && symbol->kind == MF_SYMBOL_STATE ? symbol : NULL;
}

static const mf_state *declaration_of(const mf_checker *c, const mf_symbol *symbol) {
  return &c->tree->states.items[symbol->number].state;
}

// `first` is its first argument, if that has been checked.
static mention check_mention(mf_checker *c, const mf_symbol *symbol, const mf_syntax *syntax,
                             const mf_expr *first, bool names_node) {
  const mf_state *state = declaration_of(c, symbol);
  mf_refer(c, syntax, symbol, symbol->result);
  if (state->flows && !c->is_transferring && !c->is_checking_unused)
    mf_mistake(c, mf_name_location(syntax),
               "'%.*s' is a state, so only a transfer sees it; keep it in a fact",
               MF_TEXT_ARGS(syntax->name));
  mention found = {symbol,
                   .keys = mf_constant(c, MF_TYPE(LANES), (UINT64_C(1) << state->key_count % 64) - 1).term};
  const mf_syntax *argument = syntax->kind == MF_SYNTAX_CALL ? syntax->arguments : NULL;
  if (!symbol->syntax->anchor) {
    found.node = mf_constant(c, MF_TYPE(FUNC), MF_THE_FUNCTION).term;
  } else if (names_node && argument) {
    found.node =
        (first ? mf_convert(c, *first, symbol->subject, argument) : mf_check_as(c, argument, symbol->subject))
            .term;
    argument = argument->next;
    first = NULL;
  } else if (names_node) {
    found.node = mf_mistake(c, syntax->location, "say whose '%.*s' is meant, as in x.%.*s",
                            MF_TEXT_ARGS(syntax->name), MF_TEXT_ARGS(syntax->name))
                     .term;
  }
  if (argument && symbol->key.base) {
    found.keys =
        (first ? mf_convert(c, *first, symbol->key, argument) : mf_check_as(c, argument, symbol->key)).term;
    found.has_keys = true;
    argument = argument->next;
  }
  if (argument)
    mf_mistake(c, argument->location, "'%.*s' takes no such argument here", MF_TEXT_ARGS(syntax->name));
  return found;
}

mf_expr mf_read_state_at(mf_checker *c, const mf_symbol *symbol, const mf_syntax *syntax,
                         const mf_expr *first) {
  mention read = check_mention(c, symbol, syntax, first, true);
  if (symbol->key.base && !read.has_keys)
    return MF_APPLY(c, state_keys, .k = symbol->number, .a = read.node, .type = symbol->key);
  return MF_APPLY(c, read_state, .k = symbol->number, .a = read.node, .b = read.keys, .type = symbol->result);
}

// A clause of a rewrite may be refused, and these act at once.
static void require_transfer(mf_checker *c, const mf_syntax *action) {
  if (!c->is_transferring && !c->is_checking_unused)
    mf_mistake(c, action->location, "only a clause of a transfer can change this");
}

mf_term *mf_check_state_setting(mf_checker *c, const mf_syntax *action) {
  const mf_symbol *symbol = state_named(c, action->left);
  if (!symbol)
    return action->detail
               ? mf_mistake(c, action->location, "'+=' joins a value into a state, or a fact with keys").term
               : NULL;
  require_transfer(c, action);
  mention target = check_mention(c, symbol, action->left, NULL, true);
  mf_expr value = action->right ? mf_check_as(c, action->right, symbol->result)
                                : mf_convert(c, mf_constant(c, MF_TYPE(BOOL), true), symbol->result, action);
  return mf_apply(c, (mf_term){.operation = action->detail ? MF_DO_join_state : MF_DO_set_state,
                               .k = symbol->number,
                               .a = target.node,
                               .b = target.keys,
                               .c = value.term})
      .term;
}

// What is said of a state as a whole

static mf_expr check_holders(mf_checker *c, const mf_symbol *symbol, const mf_syntax *call) {
  if (check_mention(c, symbol, call->arguments, NULL, false).has_keys || !symbol->syntax->anchor)
    return mf_mistake(c, call->location, "'holders' takes the bare name of a state that nodes have");
  mf_stage *stages = NULL;
  mf_expr source = mf_constant(c, MF_TYPE(INST), symbol->number + 1);
  mf_expr holder = mf_add_loop(c, &stages, source, MF_DO_holders, symbol->subject);
  holder.stages = stages;
  return holder;
}

static mf_expr check_state_action(mf_checker *c, const mf_symbol *symbol, const mf_syntax *call,
                                  bool advances) {
  require_transfer(c, call);
  const mf_syntax *number = call->arguments->next;
  mf_term term = {.k = symbol->number, .a = check_mention(c, symbol, call->arguments, NULL, false).keys};
  if ((advances && !number) || (number && !declaration_of(c, symbol)->order))
    return mf_mistake(c, call->location, "this takes a state that is a bounded integer, and a number");
  term.operation = advances ? MF_DO_advance_state : number ? MF_DO_forget_state_from : MF_DO_forget_state;
  term.b = number ? mf_check_as(c, number, MF_TYPE(INT)).term : NULL;
  return mf_apply(c, term);
}

mf_expr mf_check_state_call(mf_checker *c, const mf_syntax *call) {
  const mf_symbol *symbol = mf_find_symbol(c, call->name) ? NULL : state_named(c, call->arguments);
  if (!symbol)
    return (mf_expr){0};
  uint32_t count = mf_syntax_count(call->arguments);
  if (count <= 2 && (mf_text_is(call->name, "advance") || mf_text_is(call->name, "forget")))
    return check_state_action(c, symbol, call, mf_text_is(call->name, "advance"));
  if (count == 1 && mf_text_is(call->name, "holders"))
    return check_holders(c, symbol, call);
  if (count != 1 || !mf_text_is(call->name, "origin"))
    return (mf_expr){0};
  mention read = check_mention(c, symbol, call->arguments, NULL, true);
  return MF_APPLY(c, state_origin, .k = symbol->number, .a = read.node, .b = read.keys);
}
