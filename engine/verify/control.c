// Terminators, and whether a block's successors are where they go.
#include "support/scan.h"
#include "verify/verifier.h"

// How a block ends, where that is plain: at most a conditional branch, and then perhaps an unconditional one.
typedef struct {
  bool is_plain;
  mf_inst conditional, unconditional;
} block_exit;

static bool is_conditional_branch(mf_opcode opcode) {
  return opcode == MF_OP_S_CBRANCH_SCC0 || opcode == MF_OP_S_CBRANCH_SCC1 || opcode == MF_OP_S_CBRANCH_VCCZ ||
         opcode == MF_OP_S_CBRANCH_VCCNZ || opcode == MF_OP_S_CBRANCH_EXECZ ||
         opcode == MF_OP_S_CBRANCH_EXECNZ;
}

// Such as S_XOR_B64_term, which is a terminator only so that nothing is put after it.
static bool only_writes_mask(mf_opcode opcode) {
  return mf_text_find(mf_target_name(MF_NAMES_OPCODE, opcode), "_term");
}

static block_exit exit_of(const mf_function *f, mf_inst inst) {
  block_exit exit = {0};
  while (inst && only_writes_mask(mf_opcode_of(f, inst)))
    inst = mf_inst_at(f, inst)->next;
  if (is_conditional_branch(mf_opcode_of(f, inst))) {
    exit.conditional = inst;
    inst = mf_inst_at(f, inst)->next;
  }
  exit.unconditional = mf_opcode_of(f, inst) == MF_OP_S_BRANCH ? inst : 0;
  exit.is_plain = !inst || exit.unconditional;
  return exit;
}

static mf_block target_of(const mf_function *f, mf_inst branch) {
  return branch ? mf_value_of(f, mf_operand_of(f, branch, 0))->block : 0;
}

// The first terminator, or none.
static mf_inst check_terminators(const mf_verifier *v, mf_block block) {
  mf_inst first = 0;
  MF_EACH_INST (inst, v->f, block) {
    if (mf_is_terminator(v->f, inst))
      first = first ? first : inst;
    else if (first)
      mf_fault_at(v, MF_ERROR, inst, "%s is no terminator, and follows the terminator %s",
                  mf_shown_opcode(mf_opcode_of(v->f, inst)), mf_shown_opcode(mf_opcode_of(v->f, first)));
  }
  return first;
}

// llc checks only plain exits, so the others get a warning.
static void check_targets(const mf_verifier *v, mf_inst first, const mf_block *leads_from, block_exit exit) {
  const mf_function *f = v->f;
  for (mf_inst inst = first; inst; inst = mf_inst_at(f, inst)->next) {
    mf_block block = mf_inst_at(f, inst)->block;
    bool is_checked = exit.is_plain && (inst == exit.conditional || inst == exit.unconditional);
    MF_EACH_OPERAND (operand, f, inst) {
      const mf_value *value = mf_value_of(f, operand);
      if (value->kind == MF_VALUE_BLOCK && leads_from[value->block] != block)
        mf_fault_at(v, is_checked ? MF_ERROR : MF_WARNING, inst,
                    "this branches to %s, which is no successor of %s", mf_shown_block(v, value->block),
                    mf_shown_block(v, block));
    }
  }
}

static bool is_entered_otherwise(const mf_function *f, mf_block block) {
  mf_spelling attributes = mf_block_at(f, block)->attributes;
  if (!attributes)
    return false;
  mf_text text = mf_names_text(&f->spellings, attributes);
  return mf_text_find(text, "landing-pad") || mf_text_find(text, "inlineasm-br");
}

static void check_plain_exit(const mf_verifier *v, mf_block block, const mf_block *leads_from,
                             block_exit exit) {
  const mf_function *f = v->f;
  const mf_block_data *data = mf_block_at(f, block);
  if (exit.unconditional && mf_falls_through(f, block))
    mf_fault_at(v, MF_ERROR, data->last, "this follows an unconditional branch");
  else if (!exit.unconditional && !mf_falls_through(f, block))
    mf_fault_at(v, MF_ERROR, data->last, "control cannot pass this, but no terminator ends the block");
  if (exit.conditional && !exit.unconditional) {
    if (!data->next)
      mf_fault_at(v, MF_ERROR, exit.conditional, "if this is not taken, control falls out of the function");
    else if (leads_from[data->next] != block)
      mf_block_fault(v, block, "%s falls through to %s, which is not among its successors",
                     mf_shown_block(v, block), mf_shown_block(v, data->next));
  }
  mf_block otherwise = exit.unconditional ? target_of(f, exit.unconditional) : data->next;
  MF_EACH_ITEM (edge, data->succs)
    if (edge->block != target_of(f, exit.conditional) && edge->block != otherwise &&
        !is_entered_otherwise(f, edge->block))
      mf_block_fault(v, block, "%s neither branches nor falls through to its successor %s",
                     mf_shown_block(v, block), mf_shown_block(v, edge->block));
}

// While there are PHIs, values cross edges in virtual registers.
static void check_live_ins(const mf_verifier *v, mf_block block) {
  const mf_function *f = v->f;
  if ((f->properties & (MF_NO_PHIS | MF_TRACKS_LIVENESS)) != MF_TRACKS_LIVENESS || block == f->first_block)
    return;
  MF_EACH_ITEM (live, mf_block_at(f, block)->live_ins)
    if (mf_class_is_allocatable(mf_reg_base_class(live->reg)) && !mf_is_reserved(f, live->reg) &&
        !is_entered_otherwise(f, block))
      mf_block_fault(v, block, "while a function has PHIs, only its entry can have %s as a live-in",
                     mf_shown_reg(v, live->reg));
}

void mf_check_control_flow(const mf_verifier *v) {
  const mf_function *f = v->f;
  mf_block *leads_from = MF_NEW(v->arena, mf_block, f->blocks.count);
  MF_EACH_BLOCK (block, f) {
    MF_EACH_ITEM (edge, mf_block_at(f, block)->succs) {
      if (leads_from[edge->block] == block)
        mf_block_fault(v, block, "%s lists its successor %s twice", mf_shown_block(v, block),
                       mf_shown_block(v, edge->block));
      leads_from[edge->block] = block;
    }
    mf_inst first = check_terminators(v, block);
    block_exit exit = exit_of(f, first);
    check_targets(v, first, leads_from, exit);
    if (exit.is_plain)
      check_plain_exit(v, block, leads_from, exit);
    check_live_ins(v, block);
  }
}
