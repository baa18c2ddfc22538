// A waterfall loop, for an instruction that needs in SGPRs what may differ from lane to lane:
//
//   entry:   save $exec, and $scc if it is live
//   header:  read the operands from the first active lane; turn off the lanes whose operands differ
//   body:    the instruction; turn on the lanes that are still waiting, and repeat if there are any
//   rest:    restore $scc and $exec
#include "analysis/values.h"
#include "edit/blocks.h"
#include "passes/sgpr_copies/repair.h"

typedef struct {
  mf_function *f;
  mf_inst first; // of the body: the entry's end and the header go before it
  mf_reg alike;  // the lanes that agree with the first in all that was compared so far
} header;

static mf_opcode by_wave(const mf_function *f, mf_opcode wave32, mf_opcode wave64) {
  return f->subtarget.wave_size == 32 ? wave32 : wave64;
}

static mf_reg new_mask(mf_function *f) { return mf_new_vreg(f, mf_lane_mask_class(f)); }

static void compare_with_first(header *h, mf_opcode compare, mf_value first, mf_value each) {
  mf_reg equal = new_mask(h->f);
  MF_BUILD_BEFORE(h->f, h->first, compare, mf_def(equal), first, each);
  if (h->alike) {
    mf_reg both = new_mask(h->f);
    MF_BUILD_BEFORE(h->f, h->first, by_wave(h->f, MF_OP_S_AND_B32, MF_OP_S_AND_B64), mf_def(both),
                    mf_use(h->alike), mf_use(equal));
    equal = both;
  }
  h->alike = equal;
}

static mf_value words_of(const mf_function *f, mf_value whole, unsigned first, unsigned count) {
  return 32 * count < mf_bits_of(f, whole) ? mf_part_of(whole, mf_subreg_at(32 * first, 32 * count)) : whole;
}

// Compares two words at a time.
static void make_uniform(header *h, mf_operand operand) {
  mf_function *f = h->f;
  mf_class class = mf_class_at(f, operand);
  mf_value whole = mf_whole_of(f, operand);
  if (mf_class_banks(class) != MF_BANK_VGPR)
    whole = mf_copy_to(f, h->first, mf_class_in(f, MF_BANK_VGPR, class), whole);
  else if (mf_class_bits(class) == 16)
    whole = mf_widen_half(f, h->first, whole);
  unsigned count = mf_bits_of(f, whole) / 32;
  mf_value words[MF_MOST_WORDS] = {0};
  for (unsigned word = 0; word < count; word++) {
    words[word] = mf_first_lane(f, h->first, MF_CLASS_SReg_32_XM0, words_of(f, whole, word, 1));
    if (word % 2) {
      mf_reg pair = mf_new_vreg(f, MF_CLASS_SGPR_64);
      mf_join_words(f, h->first, pair, &words[word - 1], 2);
      compare_with_first(h, MF_OP_V_CMP_EQ_U64_e64, mf_use(pair), words_of(f, whole, word - 1, 2));
    } else if (word + 1 == count) {
      compare_with_first(h, MF_OP_V_CMP_EQ_U32_e64, words[word], words_of(f, whole, word, 1));
    }
  }
  mf_reg uniform = words[0].reg;
  if (count > 1) {
    uniform = mf_new_vreg(f, mf_class_in(f, MF_BANK_SGPR, class));
    mf_join_words(f, h->first, uniform, words, count);
  }
  mf_repoint(f, operand, uniform);
  mf_set_flags(f, operand, MF_KILLED, true);
}

static bool copies_result_of(const mf_function *f, mf_inst inst, mf_inst call) {
  if (mf_opcode_of(f, inst) == MF_OP_COPY)
    MF_EACH_OPERAND (operand, f, call)
      if (mf_has_flag(f, operand, MF_DEF) && mf_reg_of(f, operand) == mf_reg_of(f, mf_operand_of(f, inst, 1)))
        return true;
  return false;
}

// From the setting up of its frame to the copies of its results.
static void find_call_sequence(const mf_function *f, mf_inst call, mf_inst *first, mf_inst *last) {
  while (*first && mf_opcode_of(f, *first) != MF_OP_ADJCALLSTACKUP)
    *first = mf_inst_at(f, *first)->prev;
  while (*last && mf_opcode_of(f, *last) != MF_OP_ADJCALLSTACKDOWN)
    *last = mf_inst_at(f, *last)->next;
  if (!*first || !*last)
    mf_fail(f->reporter, mf_inst_location(f, call),
            "this SI_CALL_ISEL needs a loop over its callees, but is not between ADJCALLSTACKUP and "
            "ADJCALLSTACKDOWN");
  while (copies_result_of(f, mf_inst_at(f, *last)->next, call))
    *last = mf_inst_at(f, *last)->next;
}

// The next round reads them again.
static void clear_kills(mf_function *f, mf_inst first, mf_inst last) {
  for (mf_inst inst = first; inst != mf_inst_at(f, last)->next; inst = mf_inst_at(f, inst)->next)
    MF_EACH_OPERAND (operand, f, inst)
      mf_set_flags(f, operand, MF_KILLED, false);
}

void mf_add_waterfall(mf_repair *r, mf_inst inst, const mf_operand *operands, unsigned count) {
  mf_function *f = r->f;
  header h = {f, inst, 0};
  mf_inst last = inst;
  if (mf_inst_is(f, inst, MF_IS_isCall))
    find_call_sequence(f, inst, &h.first, &last);
  clear_kills(f, h.first, last);
  mf_place rest = mf_after(f, last);
  mf_reg exec = f->subtarget.wave_size == 32 ? MF_REG_EXEC_LO : MF_REG_EXEC;
  mf_opcode move = by_wave(f, MF_OP_S_MOV_B32, MF_OP_S_MOV_B64);
  mf_waterfall loop;

  mf_reg saved_scc =
      mf_is_live(f, mf_use(MF_REG_SCC), mf_before(f, inst)) ? mf_new_vreg(f, MF_CLASS_SReg_32) : 0;
  if (saved_scc)
    MF_BUILD_BEFORE(f, h.first, MF_OP_S_CSELECT_B32, mf_def(saved_scc), mf_imm(1), mf_imm(0));
  mf_reg saved_exec = new_mask(f);
  loop.entry_end = MF_BUILD_BEFORE(f, h.first, move, mf_def(saved_exec), mf_use(exec));

  for (unsigned index = 0; index < count; index++)
    make_uniform(&h, operands[index]);
  mf_reg waiting = new_mask(f);
  loop.header_end =
      MF_BUILD_BEFORE(f, h.first, by_wave(f, MF_OP_S_AND_SAVEEXEC_B32, MF_OP_S_AND_SAVEEXEC_B64),
                      mf_def(waiting), mf_last_use(h.alike));

  // It becomes a terminator when its block ends.
  loop.body_end = MF_BUILD(f, rest, inst, by_wave(f, MF_OP_S_XOR_B32, MF_OP_S_XOR_B64), mf_def(exec),
                           mf_use(exec), mf_use(waiting));

  if (saved_scc)
    MF_BUILD(f, rest, inst, MF_OP_S_CMP_LG_U32, mf_last_use(saved_scc), mf_imm(0));
  MF_BUILD(f, rest, inst, move, mf_def(exec), mf_use(saved_exec));
  MF_PUSH(r->arena, r->waterfalls, loop);
}

static mf_block block_after(const mf_function *f, mf_inst end) {
  return mf_block_at(f, mf_inst_at(f, end)->block)->next;
}

static void close_loop(mf_function *f, const mf_waterfall *loop) {
  mf_block head = block_after(f, loop->entry_end);
  mf_block latch = mf_inst_at(f, loop->body_end)->block;
  mf_block rest = block_after(f, loop->body_end);
  mf_set_opcode(f, loop->body_end, by_wave(f, MF_OP_S_XOR_B32_term, MF_OP_S_XOR_B64_term));
  MF_BUILD(f, mf_block_end(latch), loop->body_end, MF_OP_SI_WATERFALL_LOOP, mf_block_value(head));
  mf_remove_edge(f, latch, rest);
  mf_add_edge(f, latch, head, MF_UNKNOWN_PROBABILITY);
  mf_add_edge(f, latch, rest, MF_UNKNOWN_PROBABILITY);
}

void mf_close_waterfalls(mf_repair *r) {
  mf_ids ends = {0};
  MF_EACH_ITEM (loop, r->waterfalls) {
    MF_PUSH(r->arena, ends, loop->entry_end);
    MF_PUSH(r->arena, ends, loop->header_end);
    MF_PUSH(r->arena, ends, loop->body_end);
  }
  mf_split_blocks(r->f, ends.items, ends.count);
  // These blocks stand for no block of the LLVM IR.
  MF_EACH_ITEM (end, ends)
    mf_block_at(r->f, block_after(r->f, *end))->ir_name = 0;
  MF_EACH_ITEM (loop, r->waterfalls)
    close_loop(r->f, loop);
}
