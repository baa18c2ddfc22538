// What the scheduler knows of one instruction, from the target's scheduling model.
#ifndef MF_PASSES_SCHEDULER_MACHINE_H
#define MF_PASSES_SCHEDULER_MACHINE_H

#include "ir/timing.h"
#include "passes/scheduler/region.h"

// The subtarget whose timings stand for those of the function: the generic processor has none of its own.
mf_subtarget mf_timed_subtarget(const mf_function *f);
mf_node_data mf_describe_node(const mf_function *f, const mf_subtarget *timed, mf_inst inst);

bool mf_is_vector_memory(mf_opcode opcode);

#endif
