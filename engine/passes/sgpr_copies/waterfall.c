// Puts together a waterfall loop from the parts in specs/waterfall.spec: it compares each word of each
// operand, and makes the blocks.
#include "edit/blocks.h"
#include "passes/sgpr_copies/repair.h"

static mf_value words_of(const mf_function *f, mf_value whole, unsigned first, unsigned count) {
  return 32 * count < mf_bits_of(f, whole) ? mf_part_of(whole, mf_subreg_at(32 * first, 32 * count)) : whole;
}

// Compares two words at a time.
static void make_uniform(mf_repair *r, mf_inst first, mf_operand operand) {
  mf_function *f = r->f;
  mf_class class = mf_class_at(f, operand);
  mf_value whole = mf_whole_of(f, operand);
  if (mf_class_banks(class) != MF_BANK_VGPR)
    whole = mf_copy_to(f, first, mf_class_in(f, MF_BANK_VGPR, class), whole);
  else if (mf_class_bits(class) == 16)
    whole = mf_widen_half(f, first, whole);
  unsigned count = mf_bits_of(f, whole) / 32;
  mf_value words[MF_MOST_WORDS] = {0};
  for (unsigned word = 0; word < count; word += 2) {
    unsigned width = word + 1 < count ? 2 : 1;
    for (unsigned next = word; next < word + width; next++)
      words[next] = mf_first_lane(f, first, MF_CLASS_SReg_32_XM0, words_of(f, whole, next, 1));
    mf_value scalar = words[word];
    if (width == 2) {
      scalar = mf_use(mf_new_vreg(f, MF_CLASS_SGPR_64));
      mf_join_words(f, first, scalar.reg, &words[word], 2);
    }
    MF_CALL(r->run, r->spec.compare_lanes, operand, first, mf_from_value(scalar),
            mf_from_value(words_of(f, whole, word, width)), mf_from_int(width));
  }
  mf_reg uniform = words[0].reg;
  if (count > 1) {
    uniform = mf_new_vreg(f, mf_class_in(f, MF_BANK_SGPR, class));
    mf_join_words(f, first, uniform, words, count);
  }
  mf_repoint(f, operand, uniform);
  mf_set_flags(f, operand, MF_KILLED, true);
}

// The next round reads them again.
static void clear_kills(mf_function *f, mf_inst first, mf_inst last) {
  for (mf_inst inst = first; inst != mf_inst_at(f, last)->next; inst = mf_inst_at(f, inst)->next)
    MF_EACH_OPERAND (operand, f, inst)
      mf_set_flags(f, operand, MF_KILLED, false);
}

void mf_add_waterfall(mf_repair *r, mf_inst first, mf_inst last, const mf_operand *operands, unsigned count) {
  mf_function *f = r->f;
  mf_waterfall loop;
  clear_kills(f, first, last);
  MF_CALL(r->run, r->spec.open_loop, operands[0], first, last);
  loop.entry_end = mf_inst_at(f, first)->prev;
  for (unsigned index = 0; index < count; index++)
    make_uniform(r, first, operands[index]);
  MF_CALL(r->run, r->spec.pick_lanes, operands[0], first, last);
  loop.header_end = mf_inst_at(f, first)->prev;
  loop.body_end = mf_inst_at(f, last)->next;
  MF_PUSH(r->arena, r->waterfalls, loop);
}

static mf_block block_after(const mf_function *f, mf_inst end) {
  return mf_block_at(f, mf_inst_at(f, end)->block)->next;
}

// The edge back comes first among the successors, where llc has it.
static void close_loop(mf_repair *r, const mf_waterfall *loop) {
  mf_function *f = r->f;
  mf_block header = block_after(f, loop->entry_end);
  mf_block latch = mf_inst_at(f, loop->body_end)->block;
  mf_block rest = block_after(f, loop->body_end);
  mf_remove_edge(f, latch, rest);
  mf_add_edge(f, latch, header, MF_UNKNOWN_PROBABILITY);
  mf_add_edge(f, latch, rest, MF_UNKNOWN_PROBABILITY);
  MF_CALL(r->run, r->spec.close_loop, mf_operand_of(f, loop->body_end, 0), header);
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
    close_loop(r, loop);
}
