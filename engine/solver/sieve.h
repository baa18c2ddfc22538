// Which of a step's rules can do anything at an instruction, as far as its opcode tells. Most rules are about
// a few opcodes or traits, and most functions use few opcodes, so each is worked out once and kept.
#ifndef MF_SOLVER_SIEVE_H
#define MF_SOLVER_SIEVE_H

#include "solver/state.h"

enum { MF_SIEVE_SIZE = 509, MF_SIEVED_RULES = 64 };

// A cache by opcode. The caller owns it, for one step.
struct mf_sieve {
  const mf_step *step;
  bool is_on;
  mf_opcode opcodes[MF_SIEVE_SIZE];
  uint64_t rules[MF_SIEVE_SIZE];
};

void mf_start_sieve(mf_sieve *sieve, const mf_run *run, const mf_step *step);
// Each gives a bit for each of the step's rules that may do something there.
uint64_t mf_possible_rules(mf_run *run, const mf_step *step, mf_opcode opcode);

static inline uint64_t mf_sift(mf_sieve *sieve, mf_run *run, mf_inst inst) {
  if (!sieve->is_on || !mf_opcode_tells_traits(run->f, inst))
    return UINT64_MAX;
  mf_opcode opcode = mf_opcode_of(run->f, inst);
  unsigned index = opcode % MF_SIEVE_SIZE;
  if (sieve->opcodes[index] != opcode) {
    sieve->opcodes[index] = opcode;
    sieve->rules[index] = mf_possible_rules(run, sieve->step, opcode);
  }
  return sieve->rules[index];
}

static inline bool mf_passes_sieve(const mf_sieve *sieve, uint64_t sifted, uint32_t rule) {
  return sifted >> (rule - sieve->step->first_rule) % MF_SIEVED_RULES & 1;
}

#endif
