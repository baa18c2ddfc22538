// What an instruction does besides computing registers, and which two may therefore not change places.
#ifndef MF_PASSES_SCHEDULER_EFFECTS_H
#define MF_PASSES_SCHEDULER_EFFECTS_H

#include "ir/ir.h"

// Rising in strength. A bundle has the effect that covers all of its members.
typedef enum {
  MF_NO_EFFECT,
  MF_MAY_TRAP,       // strict floating point, or a load of memory that never changes
  MF_READS,          // ordinary accesses, which pass each other unless they may alias
  MF_WRITES,         // an export too
  MF_FENCES,         // no ordinary access passes it
  MF_UNKNOWN_EFFECT, // nothing with an effect passes it
} mf_side_effect;

mf_side_effect mf_side_effect_of(const mf_function *f, mf_inst inst);
// Of two ordinary accesses: whether one may write what the other touches. The answer assumes that no
// register of their addresses is written between them, since such a write orders them anyway.
bool mf_may_conflict(const mf_function *f, mf_inst a, mf_inst b);

// The bits of the masks of SCHED_BARRIER and SCHED_GROUP_BARRIER.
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
