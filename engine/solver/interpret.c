// Runs a routine from its instructions. No routine is ever entered twice at once, so its slots are its own.
#include "solver/execute.h"

static mf_slot_contents *slots_of(mf_run *run) {
  if (!run->slots) {
    run->slots = mf_reallocate(run->arena, NULL, 0, run->program->slots_count * sizeof *run->slots);
    run->slots[MF_NONE_SLOT].datum = 0;
  }
  return run->slots;
}

// Gives the next instruction.
#define GIVE(value) ((slots[at->result].datum = (value)) ? at + 1 : code + at->otherwise)

// NOLINTNEXTLINE(readability-function-size): it has a case for each row
mf_datum mf_interpret(mf_run *run, uint32_t routine, const mf_datum *arguments) {
  const mf_routine *called = &run->program->routines[routine];
  const mf_instruction *const code = run->program->instructions;
  mf_slot_contents *const slots = slots_of(run);
  for (uint32_t n = 0; n < called->parameter_count; n++)
    slots[called->first_slot + n].datum = arguments[n];
  for (const mf_instruction *at = code + called->first_instruction;;)
    switch (at->operation) {
    case MF_DO_return: return slots[at->a].datum;
    case MF_DO_jump: at = code + at->otherwise; break;
    case MF_DO_test: at = GIVE(slots[at->a].datum); break;
    case MF_DO_copy:
      slots[at->result].datum = slots[at->a].datum;
      at = code + at->otherwise;
      break;
    case MF_DO_constant:
      slots[at->result].datum = run->program->constants[at->k];
      at++;
      break;
#define FUNCTION(id, ...)                                                                                    \
  case MF_DO_##id:                                                                                           \
    at = GIVE(mf_do_##id(run, at->k, slots[at->a].datum, slots[at->b].datum, slots[at->c].datum));           \
    break;
#define START(id, ...)                                                                                       \
  case MF_DO_##id:                                                                                           \
    slots[at->result].cursor = mf_do_##id(run, at->k, slots[at->a].datum);                                   \
    at++;                                                                                                    \
    break;
#define STEP(id, ...)                                                                                        \
  case MF_DO_##id:                                                                                           \
    at = GIVE(mf_do_##id(run, at->k, &slots[at->a].cursor));                                                 \
    break;
#include "builtins/all.def"
    default: __builtin_unreachable();
    }
}

mf_cursor mf_start_edge(mf_run *run, mf_operation edge, uint32_t k, uint32_t source) {
  switch (edge) {
#define FUNCTION(...)
#define START(id, ...)                                                                                       \
  case MF_DO_##id:                                                                                           \
    return mf_do_##id(run, k, source);
#define STEP(...)
#include "builtins/all.def"
  default: __builtin_unreachable();
  }
}

uint32_t mf_step_edge(mf_run *run, mf_operation edge, uint32_t k, mf_cursor *cursor) {
  switch (edge) {
#define FUNCTION(...)
#define START(id, ...)                                                                                       \
  case MF_DO_##id:                                                                                           \
    return (uint32_t)mf_do_next_##id(run, k, cursor);
#define STEP(...)
#include "builtins/all.def"
  default: __builtin_unreachable();
  }
}
