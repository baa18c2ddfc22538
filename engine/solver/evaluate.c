// Evaluates code. Its recursion is as deep as the spec is nested, which the compiler bounds.
#include "solver/state.h"
#include "spec/arithmetic.h"

// Most arguments are variables and constants, which are not worth a call.
static inline mf_datum argument(mf_run *run, uint32_t at) {
  const mf_code *code = &run->code[at];
  if (code->kind == MF_CODE_SLOT)
    return run->slots[code->a];
  return code->kind == MF_CODE_CONSTANT ? mf_pair(code->a, code->b) : mf_evaluate(run, at);
}

static inline bool ask(mf_run *run, const mf_code *code, const mf_spec_word *word, mf_question *question) {
  mf_datum subject = argument(run, code->a);
  if (!subject && !(word->traits & MF_WORD_SUBJECT_MAY_BE_NONE))
    return false;
  *question = (mf_question){.f = run->f, .arena = run->arena, .change = run->change, .subject = subject};
  if (!code->b)
    return true;
  question->second = argument(run, code->b);
  if (!question->second && !(word->traits & MF_WORD_SECOND_MAY_BE_NONE))
    return false;
  question->third = argument(run, code->c);
  return !code->c || question->third || word->traits & MF_WORD_THIRD_MAY_BE_NONE;
}

static mf_datum word(mf_run *run, const mf_code *code) {
  const mf_spec_word *asked = mf_word_at(code->detail);
  mf_question question;
  return ask(run, code, asked, &question) ? asked->answer(&question) : 0;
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

static const mf_entry *find_entry(const mf_run *run, uint32_t table, mf_datum key) {
  const mf_entry *low = run->program->entries + run->program->tables[table].first_entry;
  for (uint32_t count = run->program->tables[table].entry_count; count > 1; count -= count / 2)
    if (low[count / 2].key <= key)
      low += count / 2;
  return low->key == key ? low : NULL;
}

static mf_datum look_up(mf_run *run, const mf_code *code) {
  const mf_entry *entry = find_entry(run, code->b, argument(run, code->a));
  return entry ? argument(run, entry->code) : 0;
}

static mf_datum binary(mf_run *run, const mf_code *code) {
  mf_datum a = argument(run, code->a);
  if (!a && code->kind != MF_CODE_EQUAL && code->kind != MF_CODE_JOIN && code->kind != MF_CODE_INCLUDES)
    return 0;
  mf_datum b = argument(run, code->b);
  switch (code->kind) {
  case MF_CODE_EQUAL: return a == b;
  case MF_CODE_JOIN: return mf_join(run, code->detail, a, b);
  case MF_CODE_MEET: return a & b;
  case MF_CODE_WITHOUT: return a & ~b;
  case MF_CODE_INCLUDES: return mf_join(run, code->detail, a, b) == a;
  default: return code->c && b && (a == MF_MANY || b == MF_MANY) ? MF_MANY : mf_calculate(code->detail, a, b);
  }
}

static mf_datum format(mf_run *run, const mf_code *code) {
  mf_buffer text = {.arena = run->arena};
  const uint32_t *pieces = &run->program->lists[code->a];
  for (uint32_t n = 1; n <= *pieces; n++) {
    const mf_code *piece = &run->code[pieces[n]];
    mf_type type = {(uint8_t)piece->detail, (uint8_t)piece->b, (uint16_t)piece->c};
    mf_show_datum(run, type, argument(run, piece->a), &text);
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

static mf_datum single(mf_datum flat) { return flat == MF_MANY ? 0 : flat; }

static mf_datum opcode_of(const mf_run *run, mf_datum inst) {
  return inst ? mf_opcode_of(run->f, (mf_inst)inst) : 0;
}

// The kinds that choose what comes next go round this loop, so a chain of conditions costs no stack.
mf_datum mf_evaluate(mf_run *run, uint32_t at) {
  for (;;) {
    const mf_code *code = &run->code[at];
    mf_datum first = 0;
    switch ((mf_code_kind)code->kind) {
    case MF_CODE_WAVE: at = run->f->subtarget.wave_size == 32 ? code->a : code->b; break;
    case MF_CODE_IF: at = argument(run, code->a) ? code->b : code->c; break;
    case MF_CODE_LET:
      run->slots[code->c] = argument(run, code->a);
      at = code->b;
      break;
    case MF_CODE_CHECK:
      if (!argument(run, code->a)) {
        // Of the ways to match, the one that got furthest tells most.
        run->trial.site = code->c > run->trial.site ? code->c : run->trial.site;
        return false;
      }
      at = code->b;
      break;
    case MF_CODE_OR_ELSE:
      first = argument(run, code->a);
      if (first)
        return first;
      at = code->b;
      break;

    case MF_CODE_CONSTANT: return mf_pair(code->a, code->b);
    case MF_CODE_SLOT:
    case MF_CODE_GLOBAL: return run->slots[code->a];
    case MF_CODE_STRING: return mf_from_string(mf_program_text(run->program, code->a));
    case MF_CODE_CACHED: return cached(run, code);
    case MF_CODE_NOT: return !argument(run, code->a);
    case MF_CODE_TRUTH: return argument(run, code->a) != 0;
    case MF_CODE_ONE_OF: return find_entry(run, code->b, argument(run, code->a)) != NULL;
    case MF_CODE_LOOK_UP: return look_up(run, code);
    case MF_CODE_EQUAL:
    case MF_CODE_ARITHMETIC:
    case MF_CODE_JOIN:
    case MF_CODE_MEET:
    case MF_CODE_WITHOUT:
    case MF_CODE_INCLUDES: return binary(run, code);
    case MF_CODE_SINGLE: return single(argument(run, code->a));
    case MF_CODE_SINGLETON: return mf_singleton(run, argument(run, code->a));
    case MF_CODE_TO_INT:
      first = argument(run, code->a);
      return first == MF_MANY ? 0 : mf_from_int((int64_t)first);
    case MF_CODE_OPCODE: return opcode_of(run, argument(run, code->a));
    case MF_CODE_WORD: return word(run, code);
    case MF_CODE_EXTERN: return mf_call_extern(run, code);
    case MF_CODE_LOOP: return mf_run_loop(run, &run->program->loops[code->a]);
    case MF_CODE_FORMAT: return format(run, code);
    case MF_CODE_FACT:
    case MF_CODE_ANCHOR_FACT: return mf_read(run, code->b, argument(run, code->a));
    case MF_CODE_WATCHED_FACT: return mf_read_and_watch(run, code->b, argument(run, code->a));
    case MF_CODE_ADD: return mf_add(run, code->b, argument(run, code->a), argument(run, code->c));
    case MF_CODE_SEQUENCE: return sequence(run, code);
    case MF_CODE_BIND: run->slots[code->c] = argument(run, code->a); return true;
    case MF_CODE_VERB: return verb(run, code);
    default: return mf_perform(run, code);
    }
  }
}
