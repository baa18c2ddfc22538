// Lowers terms to instructions. A term that is none does not give a value, but jumps, as in Icon's
// goal-directed evaluation. So what uses a value need not test it, and conditions are nothing but the flow of
// control.
#include "spec/lower/assembler.h"
#include "spec/plan/plan.h"

// Where the value is not wanted, the slot that these give means nothing.
static mf_slot lower(mf_assembler *as, const mf_term *term, mf_label otherwise, bool wants_value);
static mf_slot lower_uncached(mf_assembler *as, const mf_term *term, mf_label otherwise, bool wants_value);

mf_slot mf_lower_value(mf_assembler *as, const mf_term *term, mf_label otherwise) {
  return lower(as, term, otherwise, true);
}

void mf_lower_test(mf_assembler *as, const mf_term *term, mf_label otherwise) {
  lower(as, term, otherwise, false);
}

static void perform(mf_assembler *as, const mf_term *action) {
  mf_label next = mf_new_label(as);
  mf_lower_test(as, action, next);
  mf_place_label(as, next);
}

static mf_slot tested(mf_assembler *as, mf_slot slot, mf_label otherwise) {
  mf_compute(as, (mf_instruction){MF_DO_test, .a = slot, .otherwise = otherwise}, MF_AS_WORD);
  return slot;
}

// Gives a slot that holds none for those who have jumped to the label. It is a copy, since later code may
// reuse what the first one holds.
static mf_slot catch_none(mf_assembler *as, mf_slot value, mf_label failed) {
  if (!mf_is_label_used(as, failed) || mf_pass_none_on(as, value, failed))
    return value;
  mf_slot slot = mf_new_slot(as, value == MF_NONE_SLOT ? MF_AS_WORD : as->slots.items[value]);
  MF_EMIT(as, copy, .result = slot, .a = value);
  mf_label end = mf_new_label(as);
  mf_emit_cold_path(as, failed, (mf_instruction){MF_DO_copy, slot, MF_NONE_SLOT, .otherwise = end});
  mf_place_label(as, end);
  return slot;
}

// The slot may hold none, unless `is_sure` is set.
static mf_slot lower_or_none(mf_assembler *as, const mf_term *term, bool *is_sure) {
  *is_sure = term && term->kind == MF_TERM_VARIABLE && term->variable->is_sure;
  if (!term || (mf_is_plain_constant(term) && !*term->constant))
    return MF_NONE_SLOT;
  if (term->kind == MF_TERM_VARIABLE)
    return term->variable->slot;
  if (term->kind == MF_TERM_LOOP && !term->plan->is_cached)
    return mf_lower_loop(as, term);
  mf_label failed = mf_new_label(as);
  mf_slot slot = mf_lower_value(as, term, failed);
  *is_sure = !mf_is_label_used(as, failed);
  return catch_none(as, slot, failed);
}

static mf_slot lower_maybe(mf_assembler *as, const mf_term *term) {
  bool is_sure = false;
  return lower_or_none(as, term, &is_sure);
}

// Leaves

static mf_slot load(mf_assembler *as, const mf_datum *datum, mf_type type, mf_label otherwise,
                    bool wants_value) {
  if (!*datum)
    MF_EMIT(as, jump, .otherwise = otherwise);
  if (!*datum || !wants_value)
    return MF_NONE_SLOT;
  return mf_compute(as, (mf_instruction){MF_DO_constant, .k = mf_add_constant(as, datum)},
                    mf_storage_of(type));
}

static mf_slot load_true(mf_assembler *as, bool wants_value) {
  static const mf_datum truth = true;
  return load(as, &truth, MF_TYPE(BOOL), MF_ONWARD, wants_value);
}

// One of the ways to a result, which they all leave in one slot.
static void end_branch(mf_assembler *as, mf_slot result, mf_slot value, mf_label end) {
  if (result)
    MF_EMIT(as, copy, .result = result, .a = value, .otherwise = end);
  else if (end != MF_ONWARD)
    MF_EMIT(as, jump, .otherwise = end);
}

static mf_slot lower_constant(mf_assembler *as, const mf_term *term, mf_label otherwise, bool wants_value) {
  if (mf_is_plain_constant(term))
    return load(as, term->constant, term->type, otherwise, wants_value);
  mf_slot in_wave32 = load(as, &term->constant[0], term->type, otherwise, true);
  mf_slot in_wave64 = load(as, &term->constant[1], term->type, otherwise, true);
  return mf_compute(as, (mf_instruction){MF_DO_by_wave_size, .a = in_wave32, .b = in_wave64},
                    mf_storage_of(term->type));
}

// Control

// Whether the term is none if the variable is, and finds that out before it does anything else.
static bool fails_without(const mf_term *term, const mf_variable *variable) {
  while (term && !term->plan &&
         ((term->kind == MF_TERM_IF && !term->c) || term->kind == MF_TERM_FACT ||
          term->kind == MF_TERM_LOOK_UP ||
          (term->kind == MF_TERM_APPLY && !mf_signatures[term->operation].parameters[0].may_be_none)))
    term = term->a;
  return term && term->kind == MF_TERM_VARIABLE && term->variable == variable;
}

static mf_slot lower_let(mf_assembler *as, const mf_term *term, mf_label otherwise, bool wants_value) {
  mf_variable *variable = term->variable;
  variable->is_sure = fails_without(term->b, variable);
  variable->slot = variable->is_sure ? mf_lower_value(as, term->a, otherwise)
                                     : lower_or_none(as, term->a, &variable->is_sure);
  return term->b ? lower(as, term->b, otherwise, wants_value) : MF_NONE_SLOT;
}

// An `if` with an `else`, or an `or`.
static mf_slot lower_choice(mf_assembler *as, const mf_term *term, mf_label otherwise, bool wants_value) {
  bool is_or = term->kind == MF_TERM_OR;
  mf_slot result = wants_value ? mf_new_slot(as, mf_storage_of(term->type)) : MF_NONE_SLOT;
  mf_label second = mf_new_label(as);
  mf_label end = mf_new_label(as);
  mf_slot first = lower(as, term->a, second, is_or && wants_value);
  end_branch(as, result, is_or ? first : lower(as, term->b, otherwise, wants_value), end);
  mf_place_label(as, second);
  end_branch(as, result, lower(as, is_or ? term->b : term->c, otherwise, wants_value), MF_ONWARD);
  mf_place_label(as, end);
  return result;
}

static mf_slot lower_not(mf_assembler *as, const mf_term *term, mf_label otherwise, bool wants_value) {
  mf_label holds = mf_new_label(as);
  mf_lower_test(as, term->a, holds);
  MF_EMIT(as, jump, .otherwise = otherwise);
  mf_place_label(as, holds);
  return load_true(as, wants_value);
}

// If the term is none, that is put down to its place in the spec, by `operation`.
static mf_slot lower_blamed(mf_assembler *as, const mf_term *term, mf_operation operation, mf_label otherwise,
                            bool wants_value) {
  mf_label failed = mf_new_label(as);
  mf_slot value = lower(as, term->a, failed, wants_value);
  if (mf_is_label_used(as, failed))
    mf_emit_cold_path(
        as, failed,
        (mf_instruction){operation, .k = mf_add_site(as, term->location), .otherwise = otherwise});
  return value;
}

static mf_slot lower_change(mf_assembler *as, const mf_term *term, mf_label otherwise) {
  mf_slot origin = lower_maybe(as, term->b);
  if (term->k)
    MF_EMIT(as, begin_required_change, .a = origin, .k = mf_add_site(as, term->location));
  else
    MF_EMIT(as, begin_change, .a = origin);
  as->refused = otherwise;
  perform(as, term->a);
  return mf_compute(as, (mf_instruction){MF_DO_commit, .otherwise = otherwise}, MF_AS_WORD);
}

// Operations

static mf_slot lower_operation(mf_assembler *as, const mf_term *term, mf_label otherwise) {
  const mf_signature *signature = &mf_signatures[term->operation];
  mf_instruction instruction = {term->operation, .k = term->k,
                                .otherwise = signature->result.is_sure ? MF_ONWARD : otherwise};
  if (term->operation == MF_DO_equal_to_some && mf_is_plain_constant(term->b) &&
      *term->b->constant <= UINT32_MAX)
    return mf_compute(as,
                      (mf_instruction){MF_DO_is_number, .a = mf_lower_value(as, term->a, otherwise),
                                       .k = (uint32_t)*term->b->constant, .otherwise = otherwise},
                      MF_AS_WORD);
  mf_slot *arguments[] = {&instruction.a, &instruction.b, &instruction.c};
  MF_EACH_PART (part, term) {
    mf_operation_type parameter = signature->parameters[part - term->parts];
    if (parameter.base == MF_TYPE_VOID)
      perform(as, *part);
    else
      *arguments[part - term->parts] =
          parameter.may_be_none ? lower_maybe(as, *part) : mf_lower_value(as, *part, otherwise);
  }
  if (term->type.base)
    return mf_compute(as, instruction, mf_storage_of(term->type));
  mf_emit(as, instruction);
  return MF_NONE_SLOT;
}

// A test for one of a few opcodes compares them all at once, as the 16-bit parts of a constant.
static mf_datum packed_opcodes(const mf_term *look_up) {
  const mf_tree_table *table = look_up->table;
  if (!mf_type_is(look_up->a->type, MF_TYPE_OPCODE) || table->entries.count > 8)
    return 0;
  mf_datum packed = 0;
  MF_EACH_ITEM (entry, table->entries) {
    if (entry->constant != true)
      return 0;
    packed = packed << 16 | entry->key;
  }
  return packed;
}

static mf_slot lower_look_up(mf_assembler *as, const mf_term *term, mf_label otherwise) {
  mf_instruction instruction = {MF_DO_is_among, .a = mf_lower_value(as, term->a, otherwise),
                                .otherwise = otherwise};
  mf_datum *packed = MF_NEW(as->arena, mf_datum, 1);
  if ((*packed = packed_opcodes(term))) {
    instruction.b = load(as, packed, MF_TYPE(INT), otherwise, true);
  } else {
    instruction.operation = MF_DO_look_up;
    instruction.k = mf_add_table(as, term->table);
  }
  return mf_compute(as, instruction, mf_storage_of(term->type));
}

static mf_fact_access access_to(const mf_assembler *as, const mf_term *term) {
  return mf_access_to(term->symbol->number, &as->facts.items[term->symbol->number]);
}

// An element of a summary is brought up to date apart from its rule, so it must watch all that it reads.
static mf_operation way_to_read(const mf_assembler *as, mf_dependency dependency) {
  if (dependency == MF_BY_WATCH || (as->is_element && dependency != MF_NOT_GROWING))
    return MF_DO_read_and_watch;
  return dependency == MF_BY_PATH ? MF_DO_read_and_flag : MF_DO_read_fact;
}

static mf_slot lower_access(mf_assembler *as, const mf_term *term, mf_label otherwise) {
  mf_slot node = mf_lower_value(as, term->a, otherwise);
  if (term->kind == MF_TERM_ADD) {
    mf_slot value = mf_lower_value(as, term->b, otherwise);
    mf_operation add = term->symbol->subject.base == MF_TYPE_KEY ? MF_DO_add_at_key : MF_DO_add_to_fact;
    mf_emit(as, (mf_instruction){add, .a = node, .b = value, .k = access_to(as, term)});
    return MF_NONE_SLOT;
  }
  mf_instruction instruction = {way_to_read(as, term->dependency), .a = node, .k = access_to(as, term),
                                .otherwise = otherwise};
  return mf_compute(as, instruction, mf_storage_of(term->type));
}

static mf_slot lower_cached(mf_assembler *as, const mf_term *term, mf_label otherwise) {
  const mf_term_plan *plan = term->plan;
  mf_slot result = mf_new_slot(as, mf_storage_of(term->type));
  mf_label unknown = mf_new_label(as);
  mf_label end = mf_new_label(as);
  MF_EMIT(as, recall, .k = plan->cache, .otherwise = unknown);
  MF_EMIT(as, recalled, .result = result, .otherwise = otherwise);
  MF_EMIT(as, jump, .otherwise = end);
  mf_place_label(as, unknown);
  mf_slot premises =
      plan->reads_facts ? mf_compute(as, (mf_instruction){MF_DO_premise_count, .k = 0}, MF_AS_DATUM) : 0;
  mf_label failed = mf_new_label(as);
  mf_slot value = catch_none(as, lower_uncached(as, term, failed, true), failed);
  if (plan->is_fixed)
    MF_EMIT(as, remember_for_good, .k = plan->cache, .b = value);
  else
    MF_EMIT(as, remember, .k = plan->cache, .b = value, .c = premises);
  MF_EMIT(as, test, .result = result, .a = value, .otherwise = otherwise);
  mf_place_label(as, end);
  return result;
}

static mf_slot lower_uncached(mf_assembler *as, const mf_term *term, mf_label otherwise, bool wants_value) {
  switch (term->kind) {
  case MF_TERM_CONSTANT: return lower_constant(as, term, otherwise, wants_value);
  case MF_TERM_STRING:
    return mf_compute(as, (mf_instruction){MF_DO_string, .k = mf_add_text(as, mf_text_of(term->string))},
                      MF_AS_MASK);
  case MF_TERM_VARIABLE:
    return term->variable->is_sure ? term->variable->slot : tested(as, term->variable->slot, otherwise);
  case MF_TERM_LET: return lower_let(as, term, otherwise, wants_value);
  case MF_TERM_IF:
    if (term->c)
      return lower_choice(as, term, otherwise, wants_value);
    mf_lower_test(as, term->a, otherwise);
    return lower(as, term->b, otherwise, wants_value);
  case MF_TERM_GUARD:
    lower_blamed(as, term, MF_DO_blame, otherwise, false);
    return lower(as, term->b, otherwise, wants_value);
  case MF_TERM_OR: return lower_choice(as, term, otherwise, wants_value);
  case MF_TERM_NOT: return lower_not(as, term, otherwise, wants_value);
  case MF_TERM_APPLY: return lower_operation(as, term, otherwise);
  case MF_TERM_LOOP:
    return term->type.base ? tested(as, mf_lower_loop(as, term), otherwise) : mf_lower_loop(as, term);
  case MF_TERM_SEQUENCE:
    perform(as, term->a);
    perform(as, term->b);
    return MF_NONE_SLOT;
  case MF_TERM_CHANGE: return lower_change(as, term, otherwise);
  case MF_TERM_NEED: return lower_blamed(as, term, MF_DO_refuse, as->refused, wants_value);
  case MF_TERM_LOOK_UP: return lower_look_up(as, term, otherwise);
  default: return lower_access(as, term, otherwise);
  }
}

static mf_slot lower(mf_assembler *as, const mf_term *term, mf_label otherwise, bool wants_value) {
  return term->plan && term->plan->is_cached ? lower_cached(as, term, otherwise)
                                             : lower_uncached(as, term, otherwise, wants_value);
}
