// Evaluates code, with one small function for each kind, so that none pays for the registers of another. Its
// recursion is as deep as the spec is nested, which the compiler bounds.
#include "solver/state.h"
#include "spec/arithmetic.h"

// Words

static inline bool ask(mf_run *run, const mf_code *code, const mf_spec_word *word, mf_question *question) {
  mf_datum subject = mf_evaluate(run, code->a);
  if (!subject && !(word->traits & MF_WORD_SUBJECT_MAY_BE_NONE))
    return false;
  mf_datum second = code->b ? mf_evaluate(run, code->b) : 0;
  if (code->b && !second && !(word->traits & MF_WORD_SECOND_MAY_BE_NONE))
    return false;
  mf_datum third = code->c ? mf_evaluate(run, code->c) : 0;
  *question = (mf_question){run->f, run->arena, run->change, subject, second, third, 0, NULL};
  return !code->c || third || word->traits & MF_WORD_THIRD_MAY_BE_NONE;
}

static mf_datum word(mf_run *run, const mf_code *code) {
  const mf_spec_word *asked = mf_word_at(code->detail);
  return ask(run, code, asked, &run->question) ? asked->answer(&run->question) : 0;
}

static mf_datum property(mf_run *run, const mf_code *code) {
  mf_datum subject = mf_evaluate(run, code->a);
  if (!subject)
    return 0;
  run->question = (mf_question){run->f, run->arena, run->change, .subject = subject};
  return mf_word_at(code->detail)->answer(&run->question);
}

// The commonest words have kinds of their own.

static mf_datum opcode(mf_run *run, const mf_code *code) {
  mf_inst inst = (mf_inst)mf_evaluate(run, code->a);
  return inst ? mf_opcode_of(run->f, inst) : 0;
}

static mf_datum has_opcode(mf_run *run, const mf_code *code) {
  mf_inst inst = (mf_inst)mf_evaluate(run, code->a);
  return mf_opcode_of(run->f, inst) == code->detail;
}

static mf_datum trait(mf_run *run, const mf_code *code) {
  mf_inst inst = (mf_inst)mf_evaluate(run, code->a);
  if (inst && mf_opcode_tells_traits(run->f, inst))
    return mf_opcode_is(mf_opcode_of(run->f, inst), code->detail);
  return inst && mf_inst_is(run->f, inst, code->detail);
}

static mf_datum owner(mf_run *run, const mf_code *code) {
  mf_operand operand = (mf_operand)mf_evaluate(run, code->a);
  return operand ? mf_owner_of(run->f, operand) : 0;
}

static mf_datum reg(mf_run *run, const mf_code *code) {
  mf_operand operand = (mf_operand)mf_evaluate(run, code->a);
  return operand ? mf_reg_of(run->f, operand) : 0;
}

static mf_datum operand_flags(mf_run *run, const mf_code *code) {
  mf_operand operand = (mf_operand)mf_evaluate(run, code->a);
  return operand && (mf_value_of(run->f, operand)->flags & code->detail) == code->detail;
}

static mf_datum is_virtual(mf_run *run, const mf_code *code) {
  return mf_is_virtual((mf_reg)mf_evaluate(run, code->a));
}

static mf_datum verb(mf_run *run, const mf_code *code) {
  const mf_spec_word *asked = mf_word_at(code->detail);
  mf_question question;
  if (!ask(run, code, asked, &question))
    return true;
  if (asked->traits & MF_WORD_AFTER_COMMIT)
    MF_PUSH(run->arena, run->deferred,
            (mf_deferred){code, question.subject, question.second, question.third});
  else
    asked->answer(&question);
  return true;
}

// Leaves and choices

static mf_datum constant(mf_run *run, const mf_code *code) {
  (void)run;
  return mf_pair(code->a, code->b);
}

static mf_datum variable(mf_run *run, const mf_code *code) { return run->slots[code->a]; }

static mf_datum string(mf_run *run, const mf_code *code) {
  return mf_from_string(mf_program_text(run->program, code->a));
}

static mf_datum by_wave(mf_run *run, const mf_code *code) {
  return mf_evaluate(run, run->f->subtarget.wave_size == 32 ? code->a : code->b);
}

static mf_datum choice(mf_run *run, const mf_code *code) {
  uint32_t chosen = mf_evaluate(run, code->a) ? code->b : code->c;
  return chosen ? mf_evaluate(run, chosen) : 0;
}

static mf_datum or_else(mf_run *run, const mf_code *code) {
  mf_datum first = mf_evaluate(run, code->a);
  return first ? first : mf_evaluate(run, code->b);
}

static mf_datum check(mf_run *run, const mf_code *code) {
  if (mf_evaluate(run, code->a))
    return mf_evaluate(run, code->b);
  // Of the ways to match, the one that got furthest tells most.
  if (code->c > run->trial.site)
    run->trial.site = code->c;
  return false;
}

static mf_datum assign(mf_run *run, const mf_code *code) {
  run->slots[code->c] = mf_evaluate(run, code->a);
  return true;
}

static mf_datum let(mf_run *run, const mf_code *code) {
  assign(run, code);
  return mf_evaluate(run, code->b);
}

static mf_datum cached(mf_run *run, const mf_code *code) {
  mf_cache *cache = &run->caches[code->b];
  if (cache->epoch == run->epoch)
    return cache->value;
  uint32_t premise_count = run->premises.count;
  cache->value = mf_evaluate(run, code->a);
  // Facts that were read must be read again by the next to ask, to be among its premises.
  cache->epoch = run->premises.count == premise_count ? run->epoch : 0;
  return cache->value;
}

// Tables and operators

const mf_entry *mf_find_entry(const mf_run *run, uint32_t table, mf_datum key) {
  const mf_entry *low = run->program->entries + run->program->tables[table].first_entry;
  for (uint32_t count = run->program->tables[table].entry_count; count > 1; count -= count / 2)
    if (low[count / 2].key <= key)
      low += count / 2;
  return low->key == key ? low : NULL;
}

static mf_datum look_up(mf_run *run, const mf_code *code) {
  const mf_entry *entry = mf_find_entry(run, code->b, mf_evaluate(run, code->a));
  return entry ? mf_evaluate(run, entry->code) : 0;
}

static mf_datum one_of(mf_run *run, const mf_code *code) {
  return mf_find_entry(run, code->b, mf_evaluate(run, code->a)) != NULL;
}

static mf_datum negation(mf_run *run, const mf_code *code) { return !mf_evaluate(run, code->a); }
static mf_datum truth(mf_run *run, const mf_code *code) { return mf_evaluate(run, code->a) != 0; }

static mf_datum equal(mf_run *run, const mf_code *code) {
  mf_datum a = mf_evaluate(run, code->a);
  return a == mf_evaluate(run, code->b);
}

static mf_datum is_constant(mf_run *run, const mf_code *code) {
  return mf_evaluate(run, code->a) == mf_pair(code->b, code->c);
}

static mf_datum join(mf_run *run, const mf_code *code) {
  mf_datum a = mf_evaluate(run, code->a);
  return mf_join(run, code->detail, a, mf_evaluate(run, code->b));
}

static mf_datum includes(mf_run *run, const mf_code *code) {
  mf_datum a = mf_evaluate(run, code->a);
  return mf_join(run, code->detail, a, mf_evaluate(run, code->b)) == a;
}

static mf_datum meet(mf_run *run, const mf_code *code) {
  mf_datum a = mf_evaluate(run, code->a);
  return a ? a & mf_evaluate(run, code->b) : 0;
}

static mf_datum without(mf_run *run, const mf_code *code) {
  mf_datum a = mf_evaluate(run, code->a);
  mf_datum b = a ? mf_evaluate(run, code->b) : 0;
  return code->detail ? mf_set_without(run, a, b) : a & ~b;
}

static mf_datum arithmetic(mf_run *run, const mf_code *code) {
  mf_datum a = mf_evaluate(run, code->a);
  if (!a)
    return 0;
  mf_datum b = mf_evaluate(run, code->b);
  return code->c && b && (a == MF_MANY || b == MF_MANY) ? MF_MANY : mf_calculate(code->detail, a, b);
}

static mf_datum single(mf_run *run, const mf_code *code) {
  mf_datum flat = mf_evaluate(run, code->a);
  return flat == MF_MANY ? 0 : flat;
}

static mf_datum singleton(mf_run *run, const mf_code *code) {
  return mf_singleton(run, mf_evaluate(run, code->a));
}

static mf_datum to_int(mf_run *run, const mf_code *code) {
  mf_datum count = mf_evaluate(run, code->a);
  return count == MF_MANY ? 0 : mf_from_int((int64_t)count);
}

static mf_datum format(mf_run *run, const mf_code *code) {
  mf_buffer text = {.arena = run->arena};
  const uint32_t *pieces = &run->program->lists[code->a];
  for (uint32_t n = 1; n <= *pieces; n++) {
    const mf_code *piece = &run->code[pieces[n]];
    mf_type type = {(uint8_t)piece->detail, (uint8_t)piece->b, (uint16_t)piece->c};
    mf_show_datum(run, type, mf_evaluate(run, piece->a), &text);
  }
  return mf_from_string(mf_buffer_string(&text));
}

static mf_datum sequence(mf_run *run, const mf_code *code) {
  const uint32_t *statements = &run->program->lists[code->a];
  for (uint32_t n = 1; n <= *statements; n++)
    if (!mf_evaluate(run, statements[n]))
      return false;
  return true;
}

const mf_evaluator mf_evaluators[] = {
    [MF_CODE_CONSTANT] = constant,
    [MF_CODE_SLOT] = variable,
    [MF_CODE_GLOBAL] = variable,
    [MF_CODE_STRING] = string,
    [MF_CODE_WAVE] = by_wave,
    [MF_CODE_LET] = let,
    [MF_CODE_IF] = choice,
    [MF_CODE_CHECK] = check,
    [MF_CODE_CACHED] = cached,
    [MF_CODE_OR_ELSE] = or_else,
    [MF_CODE_NOT] = negation,
    [MF_CODE_TRUTH] = truth,
    [MF_CODE_EQUAL] = equal,
    [MF_CODE_IS] = is_constant,
    [MF_CODE_ONE_OF] = one_of,
    [MF_CODE_LOOK_UP] = look_up,
    [MF_CODE_ARITHMETIC] = arithmetic,
    [MF_CODE_JOIN] = join,
    [MF_CODE_MEET] = meet,
    [MF_CODE_WITHOUT] = without,
    [MF_CODE_INCLUDES] = includes,
    [MF_CODE_SINGLE] = single,
    [MF_CODE_SINGLETON] = singleton,
    [MF_CODE_TO_INT] = to_int,
    [MF_CODE_OPCODE] = opcode,
    [MF_CODE_HAS_OPCODE] = has_opcode,
    [MF_CODE_TRAIT] = trait,
    [MF_CODE_OWNER] = owner,
    [MF_CODE_REG] = reg,
    [MF_CODE_OPERAND_FLAGS] = operand_flags,
    [MF_CODE_VIRTUAL] = is_virtual,
    [MF_CODE_WORD] = word,
    [MF_CODE_PROPERTY] = property,
    [MF_CODE_EXTERN] = mf_call_extern,
    [MF_CODE_LOOP] = mf_run_loop,
    [MF_CODE_FORMAT] = format,
    [MF_CODE_FACT] = mf_read,
    [MF_CODE_ANCHOR_FACT] = mf_read,
    [MF_CODE_WATCHED_FACT] = mf_read_and_watch,
    [MF_CODE_ADD] = mf_add,
    [MF_CODE_SEQUENCE] = sequence,
    [MF_CODE_BIND] = assign,
    [MF_CODE_FIRE] = mf_perform,
    [MF_CODE_OPERAND] = mf_perform,
    [MF_CODE_INSERT] = mf_perform,
    [MF_CODE_VERB] = verb,
    [MF_CODE_NEED] = mf_perform,
    [MF_CODE_MARK] = mf_perform,
    [MF_CODE_THEN] = mf_perform,
    [MF_CODE_REPORT] = mf_perform,
};
