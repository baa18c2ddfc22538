#include "solver/sieve.h"

// In a smaller function too few opcodes come twice.
enum { SMALLEST_SIEVED = 100 };

typedef struct {
  mf_run *run;
  uint32_t anchor; // its slot
  mf_opcode opcode;
} premise;

typedef struct {
  bool is_known;
  mf_datum value;
} forecast;

static const forecast unknown = {false, 0};

static forecast known(mf_datum value) { return (forecast){true, value}; }

static bool is_anchor(const premise *p, uint32_t at) {
  return p->run->code[at].kind == MF_CODE_SLOT && p->run->code[at].a == p->anchor;
}

static forecast foresee(const premise *p, uint32_t at);

static forecast foresee_choice(const premise *p, uint32_t condition, uint32_t yes, uint32_t no) {
  forecast holds = foresee(p, condition);
  if (holds.is_known)
    return foresee(p, holds.value ? yes : no);
  forecast first = foresee(p, yes);
  forecast second = first.is_known ? foresee(p, no) : unknown;
  return second.is_known && second.value == first.value ? first : unknown;
}

static forecast foresee_operator(const premise *p, const mf_code *code) {
  forecast a = foresee(p, code->a);
  if (!a.is_known)
    return unknown;
  switch (code->kind) {
  case MF_CODE_NOT: return known(!a.value);
  case MF_CODE_TRUTH: return known(a.value != 0);
  case MF_CODE_IS: return known(a.value == mf_pair(code->b, code->c));
  case MF_CODE_ONE_OF: return known(mf_find_entry(p->run, code->b, a.value) != NULL);
  case MF_CODE_OR_ELSE: return a.value ? a : foresee(p, code->b);
  default: break;
  }
  forecast b = foresee(p, code->b);
  return b.is_known ? known(a.value == b.value) : unknown;
}

// The code's value at any instruction with that opcode. Whatever has an effect is unknown.
static forecast foresee(const premise *p, uint32_t at) {
  const mf_code *code = &p->run->code[at];
  switch (code->kind) {
  case MF_CODE_CONSTANT: return known(mf_pair(code->a, code->b));
  case MF_CODE_WAVE: return foresee(p, p->run->f->subtarget.wave_size == 32 ? code->a : code->b);
  // A rewrite may change what is cached.
  case MF_CODE_CACHED: return p->run->solving ? known(mf_evaluate(p->run, at)) : unknown;
  case MF_CODE_OPCODE: return is_anchor(p, code->a) ? known(p->opcode) : unknown;
  case MF_CODE_HAS_OPCODE: return is_anchor(p, code->a) ? known(p->opcode == code->detail) : unknown;
  case MF_CODE_TRAIT: return is_anchor(p, code->a) ? known(mf_opcode_is(p->opcode, code->detail)) : unknown;
  case MF_CODE_LET: return foresee(p, code->b);
  case MF_CODE_IF: return foresee_choice(p, code->a, code->b, code->c);
  case MF_CODE_CHECK: return foresee_choice(p, code->a, code->b, 0);
  case MF_CODE_NOT:
  case MF_CODE_TRUTH:
  case MF_CODE_IS:
  case MF_CODE_ONE_OF:
  case MF_CODE_OR_ELSE:
  case MF_CODE_EQUAL: return foresee_operator(p, code);
  default: return unknown;
  }
}

uint64_t mf_possible_rules(mf_run *run, const mf_step *step, mf_opcode opcode) {
  uint64_t possible = 0;
  for (uint32_t n = 0; n < step->rule_count; n++) {
    const mf_rule *rule = &run->program->rules[step->first_rule + n];
    if (rule->anchor != MF_TYPE_INST || !(rule->opcodes & mf_opcode_bit(opcode)))
      continue;
    forecast outcome = foresee(&(premise){run, rule->slot, opcode}, rule->code);
    if (!outcome.is_known || outcome.value)
      possible |= UINT64_C(1) << n;
  }
  return possible;
}

void mf_start_sieve(mf_sieve *sieve, const mf_run *run, const mf_step *step) {
  sieve->step = step;
  // An observer is to hear of the rules that fail, too.
  sieve->is_on = run->f->insts.count >= SMALLEST_SIEVED && step->rule_count <= MF_SIEVED_RULES &&
                 !run->settings->observer;
  if (sieve->is_on)
    memset(sieve->opcodes, 0, sizeof sieve->opcodes);
}
