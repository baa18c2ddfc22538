// What the scheduler knows of one instruction, from the target's scheduling model.
#ifndef MF_PASSES_SCHEDULER_MACHINE_H
#define MF_PASSES_SCHEDULER_MACHINE_H

#include "ir/timing.h"
#include "passes/scheduler/region.h"

// The subtarget whose timings stand for those of the function: the generic processor has none of its own.
mf_subtarget mf_timed_subtarget(const mf_function *f);
mf_node_data mf_describe_node(const mf_function *f, const mf_subtarget *timed, mf_inst inst);
mf_file mf_file_of(mf_class class);

// One that the allocator could give to a virtual register, such as an argument's. $vcc is too often implied.
bool mf_is_ordinary_physical(const mf_function *f, mf_reg reg);

bool mf_is_vector_memory(mf_opcode opcode);

#endif
