#include "passes/sgpr_copies/externs.h"

#include "passes/sgpr_copies/m0.h"
#include "passes/sgpr_copies/repair.h"

#define PHI_PARAMETERS(X)                                                                                    \
  X(may_accumulate, "bool") X(choose_bank, "rules(inst)") X(copy_input, "action(operand, class)")

static mf_repair start_repair(mf_run *run) {
  return (mf_repair){.run = run, .f = mf_run_function(run), .arena = mf_run_arena(run)};
}

static mf_datum repair_copies(mf_run *run, const mf_datum *arguments) {
  mf_repair r = start_repair(run);
  memcpy(&r.spec, arguments, sizeof r.spec);
  mf_repair_copies(&r);
  return 0;
}

static mf_datum readers_take_sgpr(mf_run *run, const mf_datum *arguments) {
  return mf_readers_take_sgpr(mf_run_function(run), (mf_inst)arguments[0]);
}

static mf_datum legalize_phis(mf_run *run, const mf_datum *arguments) {
  MF_ARGUMENTS(PHI_PARAMETERS) spec;
  memcpy(&spec, arguments, sizeof spec);
  mf_repair r = start_repair(run);
  r.spec.copy_input = spec.copy_input;
  mf_legalize_phis(&r, spec.may_accumulate, spec.choose_bank);
  return 0;
}

static mf_datum merge_m0_inits(mf_run *run, const mf_datum *arguments) {
  (void)arguments;
  mf_merge_m0_inits(mf_run_function(run), mf_run_arena(run));
  return 0;
}

const mf_extern mf_sgpr_copies_externs[] = {
    {"repair_copies", MF_SIGNATURE(MF_REPAIR_PARAMETERS), repair_copies},
    {"readers_take_sgpr", "(inst): bool", readers_take_sgpr},
    {"legalize_phis", MF_SIGNATURE(PHI_PARAMETERS), legalize_phis},
    {"merge_m0_inits", "()", merge_m0_inits},
    {0},
};
