#include "passes/kills/split.h"

#include "edit/change.h"

static mf_opcode terminator_for(mf_opcode kill) {
  switch (kill) {
  case MF_OP_SI_KILL_I1_PSEUDO: return MF_OP_SI_KILL_I1_TERMINATOR;
  case MF_OP_SI_KILL_F32_COND_IMM_PSEUDO: return MF_OP_SI_KILL_F32_COND_IMM_TERMINATOR;
  default: return 0;
  }
}

static void end_block_with(mf_function *f, mf_inst kill, mf_opcode terminator) {
  mf_change *change = mf_change_begin(f, kill);
  mf_change_set_opcode(change, kill, terminator);
  mf_change_end_block(change, kill);
  if (mf_change_commit(change) != MF_COMMITTED)
    mf_fail(f->reporter, mf_inst_location(f, kill), "this kill cannot end its block: %s",
            mf_change_refusal(change, f->arena));
}

void mf_split_kill_blocks(mf_function *f, const mf_run_settings *settings) {
  (void)settings;
  MF_EACH_BLOCK (block, f) {
    MF_EACH_INST (inst, f, block) {
      mf_opcode terminator = terminator_for(mf_opcode_of(f, inst));
      if (terminator)
        end_block_with(f, inst, terminator);
    }
  }
  mf_update_cfg(f);
}
