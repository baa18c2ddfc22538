#include "tests/analysis/random_function.h"

#include "edit/blocks.h"
#include "tests/harness/fixture.h"

// Each has two definitions in a last, unreachable block that edits leave alone, so that none is taken for a
// register in SSA form.
enum { VREG_COUNT = 3 };

static mf_block random_block(const mf_function *f, random_source *random) {
  mf_block block = 0;
  do
    block = 1 + random_below(random, f->blocks.count - 1);
  while (block == f->last_block);
  return block;
}

static void add_random_edge(mf_function *f, random_source *random, mf_block from) {
  mf_block to = random_block(f, random);
  if (!mf_find_edge(f, from, to))
    mf_add_edge(f, from, to, MF_UNKNOWN_PROBABILITY);
}

mf_function *random_graph(random_source *random, uint32_t block_count) {
  mf_function *f = mf_function_new(fixture_arena());
  for (uint32_t count = 0; count <= block_count; count++)
    mf_new_block(f, f->last_block);
  uint32_t sparseness = 1 + random_below(random, 4);
  for (mf_block block = 1; block <= block_count; block++) {
    if (block < block_count && !one_in(random, 6))
      mf_add_edge(f, block, block + 1, MF_UNKNOWN_PROBABILITY);
    while (one_in(random, sparseness + 1))
      add_random_edge(f, random, block);
  }
  return f;
}

static mf_value random_vreg_part(random_source *random) {
  static const mf_subreg parts[] = {
      0, 0, MF_SUBREG_sub0, MF_SUBREG_sub1, MF_SUBREG_sub0_sub1, MF_SUBREG_sub1_sub2, MF_SUBREG_sub3};
  mf_value value = mf_use(MF_FIRST_VREG + random_below(random, VREG_COUNT));
  value.subreg = RANDOM_ITEM(random, parts);
  return value;
}

mf_value random_value(const mf_function *f, random_source *random) {
  static const char *const names[] = {
      "scc",
      "vcc",
      "vcc_lo",
      "vcc_hi",
      "sgpr0",
      "sgpr0_sgpr1",
      "sgpr40",
      "vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7_vgpr8_vgpr9_vgpr10_vgpr11_vgpr12_vgpr13_vgpr14_vgpr15",
      "vgpr15"};
  if (f->vregs.count && one_in(random, 2))
    return random_vreg_part(random);
  return mf_use(mf_target_find(MF_NAMES_REG, mf_text_of(RANDOM_ITEM(random, names))));
}

mf_place random_place(const mf_function *f, random_source *random) {
  mf_place start = mf_after_phis(f, random_block(f, random));
  uint32_t count = 1;
  for (mf_inst inst = start.before; inst; inst = mf_inst_at(f, inst)->next)
    count++;
  for (uint32_t steps = random_below(random, count); steps; steps--)
    start = mf_after(f, start.before);
  return start;
}

static mf_value random_operand(mf_function *f, random_source *random) {
  if (one_in(random, 40))
    return (mf_value){.kind = MF_VALUE_REG_MASK,
                      .spelling = mf_names_add(&f->spellings, mf_text_of("csr_amdgpu"))};
  mf_value value = random_value(f, random);
  return mf_with_flags(value, (one_in(random, 3) ? MF_DEF : 0) | (one_in(random, 8) ? MF_UNDEF : 0));
}

static mf_inst random_inst(mf_function *f, random_source *random, mf_opcode opcode) {
  mf_value values[3];
  unsigned count = random_below(random, MF_COUNT(values) + 1);
  for (unsigned index = 0; index < count; index++)
    values[index] = random_operand(f, random);
  return mf_new_inst(f, opcode, values, count);
}

static void insert_something(mf_function *f, random_source *random) {
  mf_place place = random_place(f, random);
  const mf_ids *preds = &mf_block_at(f, place.block)->preds;
  if (preds->count && one_in(random, 10)) {
    MF_BUILD(f, mf_block_start(f, place.block), 0, MF_OP_PHI, mf_def(random_vreg_part(random).reg),
             random_vreg_part(random), mf_block_value(preds->items[0]));
    return;
  }
  mf_inst inst = random_inst(f, random, one_in(random, 10) ? MF_OP_DBG_VALUE : MF_OP_KILL);
  mf_insert(f, place, inst);
  if (!mf_is_debug(f, inst) && one_in(random, 20))
    mf_append_member(f, inst, random_inst(f, random, MF_OP_KILL));
}

// A long run that touches nothing, so that searches go past their short scans.
static void insert_filler(mf_function *f, random_source *random) {
  mf_place place = random_place(f, random);
  for (unsigned count = 0; count < 60; count++)
    MF_BUILD(f, place, 0, MF_OP_S_NOP, mf_imm(0));
}

mf_function *random_function(random_source *random) {
  mf_function *f = random_graph(random, 1 + random_below(random, 12));
  for (unsigned count = 0; count < VREG_COUNT; count++) {
    mf_reg vreg = mf_new_vreg(f, MF_CLASS_VReg_128);
    MF_BUILD(f, mf_block_end(f->last_block), 0, MF_OP_IMPLICIT_DEF, mf_def(vreg));
    MF_BUILD(f, mf_block_end(f->last_block), 0, MF_OP_IMPLICIT_DEF, mf_def(vreg));
  }
  for (unsigned count = random_below(random, one_in(random, 2) ? 20 : 150); count; count--)
    insert_something(f, random);
  for (unsigned count = random_below(random, 3); count; count--)
    insert_filler(f, random);
  return f;
}

static void swap_with_next(mf_function *f, mf_inst inst) {
  mf_inst next = mf_inst_at(f, inst)->next;
  if (next)
    mf_reorder(f, mf_after(f, next), (const mf_inst[]){next, inst}, 2);
}

void edit_at_random(mf_function *f, random_source *random) {
  mf_inst inst = random_place(f, random).before;
  unsigned count = mf_inst_at(f, inst)->operand_count;
  unsigned index = count ? random_below(random, count) : 0;
  switch (count ? random_below(random, 30) : 0) {
  case 1: mf_split_blocks(f, &inst, 1); break;
  case 2: add_random_edge(f, random, random_block(f, random)); break;
  case 3: swap_with_next(f, inst); break;
  case 4:
  case 5: mf_move(f, inst, random_place(f, random)); break;
  case 6:
  case 7: mf_insert_operand(f, inst, index, random_operand(f, random)); break;
  case 8:
  case 9: mf_remove_operand(f, inst, index); break;
  case 10:
  case 11: mf_set_value(f, mf_operand_of(f, inst, index), random_operand(f, random)); break;
  case 12: mf_set_flags(f, mf_operand_of(f, inst, index), MF_UNDEF, one_in(random, 2)); break;
  default:
    if (count && one_in(random, 2))
      mf_erase(f, inst);
    else
      insert_something(f, random);
  }
}
