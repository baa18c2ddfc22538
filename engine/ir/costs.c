#include "ir/costs.h"

#include "ir/bus.h"
#include "ir/timing.h"
#include "target/operands.h"

static bool emits_nothing(mf_opcode opcode) {
  return opcode == MF_OP_BUNDLE || mf_opcode_is(opcode, MF_IS_isMeta);
}

// Equal literals share their place. One takes 8 bytes only if 4 cannot say it.
static int literal_bytes(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  for (unsigned index = 0; index < mf_opcode_operand_count(opcode); index++) {
    mf_operand operand = mf_operand_of(f, inst, index);
    unsigned type = mf_opcode_operand(opcode, index).type;
    if (mf_operand_is_fixed_literal(type) && !mf_opcode_is(opcode, MF_IS_isPseudo))
      return 0; // it is part of the opcode's own size
    if (mf_operand_is_fixed_literal(type))
      return type == MF_OPERAND_TYPE_KIMM64 ? 8 : 4;
    if (!operand || !mf_is_literal(f, operand))
      continue;
    uint64_t bits = (uint64_t)mf_immediate_at(f, inst, index);
    bool is_wide = type == MF_OPERAND_TYPE_REG_IMM_FP64
                       ? (uint32_t)bits != 0
                       : type == MF_OPERAND_TYPE_REG_IMM_INT64 && bits > INT32_MAX;
    return is_wide && mf_has_feature(&f->subtarget, MF_FEATURE_64_bit_literals) ? 8 : 4;
  }
  return 0;
}

// Each address after the first takes a byte, up to a whole word.
static int address_bytes(mf_opcode opcode) {
  int first = mf_opcode_is(opcode, MF_IS_MIMG) ? mf_opcode_named(opcode, MF_NAMED_vaddr0) : -1;
  return first < 0 ? 0 : (mf_opcode_named(opcode, MF_NAMED_srsrc) - first + 2) / 4 * 4;
}

// LLVM gives a pseudo no size, or that of its oldest encoding, where generations differ. 0 if it has none.
static int opcode_bytes(const mf_subtarget *subtarget, mf_opcode opcode) {
  int described = mf_opcode_info_of(opcode)->bytes;
  bool is_before_gfx8 = subtarget->generation < 8;
  if (!mf_opcode_is(opcode, MF_IS_isPseudo))
    return described;
  if (mf_opcode_is(opcode, MF_IS_FLAT) || mf_opcode_is(opcode, MF_IS_MUBUF) ||
      mf_opcode_is(opcode, MF_IS_MTBUF))
    return subtarget->generation < 12 ? 8 : 12;
  if (mf_opcode_is(opcode, MF_IS_SMRD) || opcode == MF_OP_V_READLANE_B32 || opcode == MF_OP_V_WRITELANE_B32)
    return is_before_gfx8 ? 4 : 8;
  if (!described && (mf_opcode_is(opcode, MF_IS_VINTRP) || mf_opcode_is(opcode, MF_IS_LDSDIR)))
    return 4;
  return mf_opcode_is(opcode, MF_IS_EXP) ? 8 : described;
}

int64_t mf_bytes_of(const mf_function *f, mf_inst inst) {
  int64_t bytes = 0;
  MF_EACH_MEMBER (member, f, inst) {
    mf_opcode opcode = mf_opcode_of(f, member);
    if (emits_nothing(opcode))
      continue;
    int own = opcode_bytes(&f->subtarget, opcode);
    if (!own)
      return -1;
    bytes += own + literal_bytes(f, member) + address_bytes(opcode);
  }
  return bytes;
}

static int32_t busy_cycles(const mf_timing *timing) {
  int32_t cycles = 1;
  for (unsigned resource = 0; resource < MF_MAX_RESOURCES; resource++)
    if (timing->busy[resource] > cycles)
      cycles = timing->busy[resource];
  return cycles;
}

// The members of a bundle issue one after the other. -1 if the model leaves one out.
MF_ALWAYS_INLINE int32_t cycles_of(const mf_function *f, mf_inst inst, bool until_done) {
  int32_t issued = 0;
  int32_t done = 0;
  MF_EACH_MEMBER (member, f, inst) {
    mf_opcode opcode = mf_opcode_of(f, member);
    if (emits_nothing(opcode))
      continue;
    const mf_timing *timing = mf_opcode_timing(&f->subtarget, opcode, mf_timing_variant_of(f, member));
    if (!timing->micro_ops && !timing->latency)
      return -1;
    if (issued + timing->latency > done)
      done = issued + timing->latency;
    if (!until_done || mf_inst_at(f, member)->next_member)
      issued += busy_cycles(timing);
  }
  return until_done ? done : issued;
}

int64_t mf_latency_of(const mf_function *f, mf_inst inst) { return cycles_of(f, inst, true); }
int64_t mf_issue_cycles_of(const mf_function *f, mf_inst inst) { return cycles_of(f, inst, false); }

int64_t mf_probability_of(const mf_function *f, mf_block from, mf_block to) {
  const mf_edge *edge = mf_find_edge(f, from, to);
  if (!edge)
    return -1;
  if (mf_block_at(f, from)->succs.count == 1)
    return MF_CERTAIN;
  return edge->probability == MF_UNKNOWN_PROBABILITY ? mf_unknown_probability(f, from) : edge->probability;
}
