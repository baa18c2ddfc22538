// The kinds of instruction that SCHED_BARRIER and SCHED_GROUP_BARRIER name.
#ifndef MF_PASSES_SCHEDULER_GROUPS_H
#define MF_PASSES_SCHEDULER_GROUPS_H

#include "ir/ir.h"

// The bits of their masks.
enum {
  MF_GROUP_ALU = 1 << 0,
  MF_GROUP_VALU = 1 << 1,
  MF_GROUP_SALU = 1 << 2,
  MF_GROUP_MATRIX = 1 << 3,
  MF_GROUP_VMEM = 1 << 4,
  MF_GROUP_VMEM_READ = 1 << 5,
  MF_GROUP_VMEM_WRITE = 1 << 6,
  MF_GROUP_DS = 1 << 7,
  MF_GROUP_DS_READ = 1 << 8,
  MF_GROUP_DS_WRITE = 1 << 9,
  MF_GROUP_TRANS = 1 << 10,
  MF_GROUP_COUNT = 11,
};

unsigned mf_groups_of(const mf_function *f, mf_inst inst);
// The groups that may not pass the instruction: none, unless it is a SCHED_BARRIER.
unsigned mf_groups_stopped_by(const mf_function *f, mf_inst inst);

#endif
