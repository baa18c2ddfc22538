#include "passes/scheduler/groups.h"

#include "passes/scheduler/machine.h"

static unsigned accessed_groups(mf_opcode opcode, unsigned any, unsigned reads, unsigned writes) {
  return any | (mf_opcode_is(opcode, MF_IS_mayLoad) ? reads : 0) |
         (mf_opcode_is(opcode, MF_IS_mayStore) ? writes : 0);
}

static unsigned groups_of_opcode(mf_opcode opcode) {
  if (mf_opcode_is(opcode, MF_IS_isMeta))
    return 0;
  if (mf_opcode_is(opcode, MF_IS_DS))
    return accessed_groups(opcode, MF_GROUP_DS, MF_GROUP_DS_READ, MF_GROUP_DS_WRITE);
  if (mf_is_vector_memory(opcode))
    return accessed_groups(opcode, MF_GROUP_VMEM, MF_GROUP_VMEM_READ, MF_GROUP_VMEM_WRITE);
  if (mf_is_matrix(opcode))
    return MF_GROUP_ALU | MF_GROUP_MATRIX;
  if (mf_opcode_is(opcode, MF_IS_TRANS))
    return MF_GROUP_ALU | MF_GROUP_TRANS;
  if (mf_opcode_is(opcode, MF_IS_VALU))
    return MF_GROUP_ALU | MF_GROUP_VALU;
  return mf_opcode_is(opcode, MF_IS_SALU) ? MF_GROUP_ALU | MF_GROUP_SALU : 0;
}

unsigned mf_groups_of(const mf_function *f, mf_inst inst) {
  unsigned groups = 0;
  MF_EACH_MEMBER (member, f, inst)
    groups |= groups_of_opcode(mf_opcode_of(f, member));
  return groups;
}

// A mask names what may pass. To name a family is to name its members, and to name a member exempts it.
unsigned mf_groups_stopped_by(const mf_function *f, mf_inst inst) {
  static const struct {
    uint16_t family, members;
  } families[] = {
      {MF_GROUP_ALU, MF_GROUP_VALU | MF_GROUP_SALU | MF_GROUP_MATRIX | MF_GROUP_TRANS},
      {MF_GROUP_VMEM, MF_GROUP_VMEM_READ | MF_GROUP_VMEM_WRITE},
      {MF_GROUP_DS, MF_GROUP_DS_READ | MF_GROUP_DS_WRITE},
  };
  if (mf_opcode_of(f, inst) != MF_OP_SCHED_BARRIER)
    return 0;
  unsigned passing = (unsigned)mf_immediate_at(f, inst, 0);
  for (size_t index = 0; index < MF_COUNT(families); index++) {
    if (passing & families[index].family)
      passing |= families[index].members;
    else if (passing & families[index].members)
      passing |= families[index].family;
  }
  return ~passing & ((1U << MF_GROUP_COUNT) - 1);
}
