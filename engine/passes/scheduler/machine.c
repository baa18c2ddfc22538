#include "passes/scheduler/machine.h"

#include "mir/memory.h"

mf_subtarget mf_timed_subtarget(const mf_function *f) {
  mf_subtarget timed = f->subtarget;
  if (!mf_opcode_timing(&timed, MF_OP_S_MOV_B32, MF_TIMING_PLAIN)->latency)
    timed.processor = (uint16_t)mf_target_find(MF_NAMES_PROCESSOR, mf_text_of("bonaire"));
  return timed;
}

bool mf_is_vector_memory(mf_opcode opcode) {
  return mf_opcode_is(opcode, MF_IS_FLAT) || mf_opcode_is(opcode, MF_IS_MUBUF) ||
         mf_opcode_is(opcode, MF_IS_MTBUF) || mf_opcode_is(opcode, MF_IS_MIMG) ||
         mf_opcode_is(opcode, MF_IS_VIMAGE) || mf_opcode_is(opcode, MF_IS_VSAMPLE);
}

static mf_clause_kind clause_kind_of(mf_opcode opcode) {
  bool has_result = mf_opcode_def_count(opcode);
  if (mf_opcode_is(opcode, MF_IS_SMRD))
    return has_result ? MF_SCALAR_LOAD : MF_NO_CLAUSE;
  if (mf_opcode_is(opcode, MF_IS_DS))
    return has_result ? MF_LDS_LOAD : MF_LDS_STORE;
  if (mf_is_vector_memory(opcode))
    return has_result ? MF_VECTOR_LOAD : MF_VECTOR_STORE;
  return MF_NO_CLAUSE;
}

// A copy becomes one move for each dword. The allocator removes one from or to an argument's register, so
// long as that register is not held across other code.
static void describe_copy(const mf_function *f, const mf_subtarget *timed, mf_node_data *data) {
  mf_operand result = mf_operand_of(f, data->inst, 0);
  mf_reg to = mf_reg_of(f, result);
  data->belongs_at[MF_TOP] = mf_is_ordinary_physical(f, mf_reg_of(f, mf_operand_of(f, data->inst, 1)));
  data->belongs_at[MF_BOTTOM] = mf_is_ordinary_physical(f, to);
  if (data->belongs_at[MF_TOP] || data->belongs_at[MF_BOTTOM])
    return;
  mf_class class = mf_class_of(f, to);
  unsigned bits = mf_bits_of(f, *mf_value_of(f, result));
  bool is_scalar = mf_file_of(class) == MF_SGPRS;
  data->issue = (uint16_t)mf_greater(1, (int32_t)bits / (is_scalar ? 64 : 32));
  data->latency =
      mf_opcode_timing(timed, MF_OP_COPY, is_scalar ? MF_TIMING_PLAIN : MF_TIMING_VECTOR)->latency +
      data->issue - 1;
}

static bool is_volatile(const mf_function *f, mf_inst inst) {
  mf_accesses accesses = mf_accesses_of(f, inst);
  return accesses.count && accesses.items[0].flags & MF_ACCESS_VOLATILE;
}

static void add_member(const mf_function *f, const mf_subtarget *timed, mf_inst member, mf_node_data *data) {
  mf_opcode opcode = mf_opcode_of(f, member);
  if (opcode == MF_OP_BUNDLE || mf_opcode_is(opcode, MF_IS_isMeta))
    return;
  const mf_timing *timing = mf_opcode_timing(timed, opcode, mf_timing_variant_of(f, member));
  uint8_t matrix = timing->busy[MF_RESOURCE_HWXDL];
  data->latency = mf_greater(data->latency, data->issue + mf_greater(1, timing->latency));
  data->issue++;
  data->clause_kind = clause_kind_of(opcode);
  data->pipe = matrix ? MF_MATRIX_PIPE : timing->busy[MF_RESOURCE_HWVALU] ? MF_VECTOR_PIPE : MF_NO_PIPE;
  data->busy = matrix ? matrix : timing->busy[MF_RESOURCE_HWVALU];
  // Where ALU results take several cycles, one more leaves room for what llc moves and inserts later.
  data->latency += !data->clause_kind && timed->generation >= 10;
}

mf_node_data mf_describe_node(const mf_function *f, const mf_subtarget *timed, mf_inst inst) {
  mf_node_data data = {.inst = inst};
  if (mf_opcode_of(f, inst) == MF_OP_COPY && !mf_inst_at(f, inst)->next_member) {
    describe_copy(f, timed, &data);
    return data;
  }
  MF_EACH_MEMBER (member, f, inst)
    add_member(f, timed, member, &data);
  // llc waits for a volatile access at once, so nothing can hide it.
  if ((data.clause_kind == MF_VECTOR_LOAD || data.clause_kind == MF_VECTOR_STORE) && is_volatile(f, inst)) {
    data.issue = (uint16_t)data.latency;
    data.clause_kind = MF_NO_CLAUSE;
  }
  return data;
}
