// Call frames: on every path, ADJCALLSTACKUP and ADJCALLSTACKDOWN take turns and agree on the size.
#include <inttypes.h>

#include "analysis/cfg.h"
#include "verify/verifier.h"

typedef struct {
  bool is_known, is_open;
  uint64_t size;
} call_frame;

static call_frame step(const mf_verifier *v, mf_inst inst, call_frame frame) {
  const mf_function *f = v->f;
  if (mf_opcode_of(f, inst) == MF_OP_ADJCALLSTACKUP) {
    if (frame.is_open)
      mf_fault_at(v, MF_ERROR, inst, "this opens a call frame within another");
    return (call_frame){true, true,
                        (uint64_t)mf_immediate_at(f, inst, 0) + (uint64_t)mf_immediate_at(f, inst, 1)};
  }
  if (mf_opcode_of(f, inst) == MF_OP_ADJCALLSTACKDOWN) {
    if (!frame.is_open)
      mf_fault_at(v, MF_ERROR, inst, "this closes a call frame, but none is open");
    else if (frame.size != (uint64_t)mf_immediate_at(f, inst, 0))
      mf_fault_at(v, MF_ERROR, inst, "the call frame that this closes has %" PRIu64 " bytes", frame.size);
    return (call_frame){.is_known = true};
  }
  if (frame.is_open && !mf_inst_at(f, inst)->next && mf_inst_is(f, inst, MF_IS_isReturn))
    mf_fault_at(v, MF_ERROR, inst, "this returns with a call frame open");
  return frame;
}

void mf_check_call_frames(const mf_verifier *v) {
  mf_function *f = v->f;
  call_frame *at_start = MF_NEW(v->arena, call_frame, f->blocks.count);
  at_start[f->first_block].is_known = true;
  MF_EACH_ITEM (block, *mf_reverse_post_order(f)) {
    call_frame frame = at_start[*block];
    MF_EACH_INST (inst, f, *block)
      frame = step(v, inst, frame);
    MF_EACH_ITEM (edge, mf_block_at(f, *block)->succs) {
      call_frame *next = &at_start[edge->block];
      if (!next->is_known)
        *next = frame;
      else if (next->is_open != frame.is_open || next->size != frame.size)
        mf_block_fault(v, edge->block, "the paths to %s disagree on its call frame",
                       mf_shown_block(v, edge->block));
    }
  }
}
