#include "passes/scheduler/effects.h"

#include "ir/assembly.h"
#include "ir/memory.h"
#include "passes/scheduler/machine.h"

static bool is_constant(const mf_access *access) {
  return access->flags & MF_ACCESS_INVARIANT || access->address_space == MF_SPACE_CONSTANT ||
         access->address_space == MF_SPACE_CONSTANT_32BIT;
}

static mf_side_effect effect_of_access(const mf_access *access) {
  if (mf_is_ordered(access))
    return MF_FENCES;
  if (access->flags & MF_ACCESS_STORE)
    return MF_WRITES;
  if (!is_constant(access))
    return MF_READS;
  return access->flags & MF_ACCESS_INVARIANT && access->flags & MF_ACCESS_DEREFERENCEABLE ? MF_NO_EFFECT
                                                                                          : MF_MAY_TRAP;
}

static mf_side_effect effect_on_memory(const mf_function *f, mf_inst inst, bool may_store) {
  mf_accesses accesses = mf_accesses_of(f, inst);
  mf_side_effect effect = MF_NO_EFFECT;
  for (uint32_t index = 0; index < accesses.count; index++) {
    mf_side_effect one = effect_of_access(&accesses.items[index]);
    effect = one > effect ? one : effect;
  }
  bool is_described = accesses.count && (!may_store || effect >= MF_WRITES);
  return is_described ? effect : MF_FENCES;
}

static mf_side_effect effect_of_member(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  switch (opcode) {
  case MF_OP_BUNDLE:
  case MF_OP_SCHED_BARRIER:
  case MF_OP_SCHED_GROUP_BARRIER:
  case MF_OP_IGLP_OPT: return MF_NO_EFFECT;
  case MF_OP_ATOMIC_FENCE:
  case MF_OP_WAVE_BARRIER:
  case MF_OP_S_BARRIER:
  case MF_OP_S_BARRIER_SIGNAL_IMM:
  case MF_OP_S_BARRIER_WAIT: return MF_FENCES;
  case MF_OP_INLINEASM:
    return mf_immediate_at(f, inst, 1) & (MF_ASM_SIDE_EFFECTS | MF_ASM_MAY_LOAD | MF_ASM_MAY_STORE)
               ? MF_UNKNOWN_EFFECT
               : MF_NO_EFFECT;
  default: break;
  }
  if (mf_opcode_is(opcode, MF_IS_EXP))
    return MF_WRITES;
  if (mf_opcode_is(opcode, MF_IS_hasSideEffects))
    return MF_UNKNOWN_EFFECT;
  if (mf_opcode_is(opcode, MF_IS_mayLoad) || mf_opcode_is(opcode, MF_IS_mayStore))
    return effect_on_memory(f, inst, mf_opcode_is(opcode, MF_IS_mayStore));
  bool is_strict = !(mf_inst_at(f, inst)->flags & 1U << MF_NOFPEXCEPT);
  return is_strict && mf_opcode_is(opcode, MF_IS_mayRaiseFPException) ? MF_MAY_TRAP : MF_NO_EFFECT;
}

mf_side_effect mf_side_effect_of(const mf_function *f, mf_inst inst) {
  mf_side_effect effect = MF_NO_EFFECT;
  bool may_trap = false;
  MF_EACH_MEMBER (member, f, inst) {
    mf_side_effect one = effect_of_member(f, member);
    effect = one > effect ? one : effect;
    may_trap |= one == MF_MAY_TRAP;
  }
  return may_trap && effect == MF_FENCES ? MF_UNKNOWN_EFFECT : effect;
}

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
