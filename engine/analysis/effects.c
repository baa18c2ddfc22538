#include "analysis/effects.h"

#include "ir/assembly.h"
#include "target/families.h"

// GlobalISel calls the loads of stack arguments invariant, although a tail call stores its own over them.
static bool is_invariant(const mf_access *access) {
  return access->flags & MF_ACCESS_INVARIANT && access->address_space != MF_SPACE_PRIVATE &&
         access->base_kind != MF_BASE_STACK_OBJECT;
}

static mf_side_effect effect_of_access(const mf_access *access) {
  if (mf_is_ordered(access))
    return MF_FENCES;
  if (access->flags & MF_ACCESS_STORE)
    return MF_STORES;
  if (!is_invariant(access))
    return MF_LOADS;
  return access->flags & MF_ACCESS_DEREFERENCEABLE ? MF_NO_EFFECT : MF_MAY_TRAP;
}

static mf_side_effect stronger(mf_side_effect a, mf_side_effect b) { return a > b ? a : b; }

static mf_side_effect effect_on_memory(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  bool may_store = mf_opcode_is(opcode, MF_IS_mayStore);
  // The memory operand of an atomic that came from an intrinsic gives no ordering.
  if (may_store && mf_opcode_is(opcode, MF_IS_mayLoad) && !mf_is_lds_transfer(opcode))
    return MF_FENCES;
  mf_accesses accesses = mf_accesses_of(f, inst);
  mf_side_effect effect = MF_NO_EFFECT;
  for (uint32_t index = 0; index < accesses.count; index++)
    effect = stronger(effect, effect_of_access(&accesses.items[index]));
  bool is_described = accesses.count && (!may_store || effect >= MF_STORES);
  return is_described ? effect : MF_FENCES;
}

static bool always_writes_exec(mf_opcode opcode) {
  mf_target_list defs = mf_opcode_implicit_defs(opcode);
  for (uint32_t index = 0; index < defs.count; index++)
    if (defs.items[index] == MF_REG_EXEC)
      return true;
  return false;
}

static bool may_raise(const mf_function *f, mf_inst inst) {
  return mf_opcode_is(mf_opcode_of(f, inst), MF_IS_mayRaiseFPException) &&
         !(mf_inst_at(f, inst)->flags & 1U << MF_NOFPEXCEPT);
}

static mf_side_effect effect_of_member(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  switch (opcode) {
  case MF_OP_SCHED_BARRIER:
  case MF_OP_SCHED_GROUP_BARRIER:
  case MF_OP_IGLP_OPT:
  case MF_OP_SI_BR_UNDEF:
  case MF_OP_SI_LIVE_MASK:
  case MF_OP_SI_MASKED_UNREACHABLE: return MF_NO_EFFECT;
  case MF_OP_ATOMIC_FENCE:
  case MF_OP_WAVE_BARRIER:
  case MF_OP_S_BARRIER:
  case MF_OP_S_BARRIER_SIGNAL_IMM:
  case MF_OP_S_BARRIER_WAIT: return MF_FENCES;
  // LLVM's tables give these no side effect.
  case MF_OP_S_SETVSKIP:
  case MF_OP_S_WAIT_IDLE:
  case MF_OP_S_WAITCNT_DEPCTR:
  case MF_OP_S_WAITCNT_lds_direct: return MF_UNKNOWN_EFFECT;
  case MF_OP_INLINEASM:
    return mf_immediate_at(f, inst, 1) & (MF_ASM_SIDE_EFFECTS | MF_ASM_MAY_LOAD | MF_ASM_MAY_STORE)
               ? MF_UNKNOWN_EFFECT
               : MF_NO_EFFECT;
  default: break;
  }
  if (mf_is_kill(opcode))
    return MF_LOADS;
  if (mf_opcode_is(opcode, MF_IS_isCall))
    return MF_UNKNOWN_EFFECT;
  if (mf_opcode_is(opcode, MF_IS_hasSideEffects))
    return always_writes_exec(opcode) ? MF_NO_EFFECT : MF_UNKNOWN_EFFECT;
  // These two never have a memory operand.
  if (mf_opcode_is(opcode, MF_IS_EXP))
    return MF_STORES;
  if (mf_opcode_is(opcode, MF_IS_LDSDIR))
    return MF_LOADS;
  if (mf_opcode_is(opcode, MF_IS_mayLoad) || mf_opcode_is(opcode, MF_IS_mayStore))
    return effect_on_memory(f, inst);
  return may_raise(f, inst) ? MF_MAY_TRAP : MF_NO_EFFECT;
}

mf_side_effect mf_side_effect_of(const mf_function *f, mf_inst inst) {
  mf_side_effect effect = MF_NO_EFFECT;
  MF_EACH_MEMBER (member, f, inst)
    effect = stronger(effect, effect_of_member(f, member));
  return effect;
}

bool mf_must_keep_order(const mf_function *f, mf_inst a, mf_inst b, mf_shared_values values) {
  mf_side_effect of_a = mf_side_effect_of(f, a);
  mf_side_effect of_b = of_a ? mf_side_effect_of(f, b) : MF_NO_EFFECT;
  mf_side_effect most = stronger(of_a, of_b);
  if (!of_b || most <= MF_LOADS)
    return false;
  if (of_a == MF_MAY_TRAP || of_b == MF_MAY_TRAP)
    return most == MF_UNKNOWN_EFFECT;
  if (most > MF_STORES || mf_is_kill(mf_opcode_of(f, a)) || mf_is_kill(mf_opcode_of(f, b)))
    return true;
  mf_footprint first = mf_footprint_of(f, a);
  mf_footprint second = mf_footprint_of(f, b);
  return mf_may_alias(f, &first, &second, values);
}

// Something else finds its place in the code by it.
static bool is_marker(mf_opcode opcode) {
  return opcode == MF_OP_EH_LABEL || opcode == MF_OP_GC_LABEL || opcode == MF_OP_ANNOTATION_LABEL ||
         opcode == MF_OP_CFI_INSTRUCTION || opcode == MF_OP_JUMP_TABLE_DEBUG_INFO ||
         opcode == MF_OP_LOCAL_ESCAPE || opcode == MF_OP_FAKE_USE;
}

// Without memory operands, a load may be volatile for all that we know.
static bool may_be_ordered(const mf_function *f, mf_inst load) {
  mf_accesses accesses = mf_accesses_of(f, load);
  for (uint32_t index = 0; index < accesses.count; index++)
    if (mf_is_ordered(&accesses.items[index]))
      return true;
  return !accesses.count;
}

bool mf_is_removable(const mf_function *f, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst) {
    mf_opcode opcode = mf_opcode_of(f, member);
    if (mf_opcode_is(opcode, MF_IS_mayStore) || mf_opcode_is(opcode, MF_IS_hasSideEffects) ||
        mf_opcode_is(opcode, MF_IS_isCall) || mf_opcode_is(opcode, MF_IS_isTerminator) ||
        may_raise(f, member) || mf_is_asm(opcode) || is_marker(opcode) ||
        (mf_opcode_is(opcode, MF_IS_mayLoad) && may_be_ordered(f, member)))
      return false;
  }
  return true;
}

static bool ends_region(mf_opcode opcode) {
  switch (opcode) {
  case MF_OP_PHI:
  case MF_OP_G_PHI:
  case MF_OP_INLINEASM_BR:
  case MF_OP_S_SETREG_B32:
  case MF_OP_S_SETREG_IMM32_B32:
  case MF_OP_S_SETPRIO:
  case MF_OP_S_SETPRIO_INC_WG:
  case MF_OP_S_SET_GPR_IDX_ON:
  case MF_OP_S_SET_GPR_IDX_MODE:
  case MF_OP_S_SET_GPR_IDX_OFF: return true;
  default:
    return is_marker(opcode) || mf_opcode_is(opcode, MF_IS_isTerminator) ||
           mf_opcode_is(opcode, MF_IS_isCall);
  }
}

// A copy of a vector register obeys $exec without naming it, so no dependence would hold it in place.
static bool changes_exec(const mf_value *value) {
  return value->kind == MF_VALUE_REG_MASK ||
         (mf_is_write(value) && mf_is_physical(value->reg) && mf_regs_overlap(value->reg, MF_REG_EXEC));
}

bool mf_is_boundary(const mf_function *f, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst) {
    mf_opcode opcode = mf_opcode_of(f, member);
    if (ends_region(opcode) || (opcode == MF_OP_SCHED_BARRIER && !mf_immediate_at(f, member, 0)))
      return true;
    MF_EACH_OPERAND (operand, f, member)
      if (changes_exec(mf_value_of(f, operand)))
        return true;
  }
  return false;
}
