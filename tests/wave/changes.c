// Tries careless changes at random. Whichever of them the checks let through must leave the shader valid, and
// its stores as they were.
#include "analysis/active_lanes.h"
#include "analysis/effects.h"
#include "analysis/values.h"
#include "edit/change.h"
#include "tests/harness/random.h"
#include "tests/wave/pipeline.h"

TestSuite(wave_changes, .init = fixture_set_up, .fini = fixture_tear_down);

enum { TRIES = 600 };

static bool is_load(const mf_function *f, mf_inst inst) {
  return mf_opcode_of(f, inst) == MF_OP_BUFFER_LOAD_DWORD_OFFSET;
}
static bool is_store(const mf_function *f, mf_inst inst) {
  return mf_opcode_of(f, inst) == MF_OP_BUFFER_STORE_DWORD_OFFSET_exact;
}

// It does nothing but give a virtual register its value, so a copy of that value can stand for it.
static bool only_computes(const mf_function *f, mf_inst inst) {
  return mf_is_virtual(mf_result_of(f, inst)) && !mf_value_of(f, mf_operand_of(f, inst, 0))->subreg &&
         mf_is_removable(f, inst) && !mf_changes_exec(f, inst) && !mf_is_pin(f, mf_operand_of(f, inst, 2)) &&
         mf_opcode_of(f, inst) != MF_OP_IMPLICIT_DEF;
}

// Some way from the instruction in the layout, and not among terminators.
static mf_place place_near(const mf_function *f, random_source *random, mf_inst inst) {
  mf_place place = mf_before(f, inst);
  bool forward = one_in(random, 2);
  for (unsigned steps = random_below(random, one_in(random, 2) ? 5 : 40); steps; steps--) {
    const mf_block_data *block = mf_block_at(f, place.block);
    if (forward)
      place = place.before ? mf_after(f, place.before)
                           : mf_block_start(f, block->next ? block->next : place.block);
    else if (mf_inst_before(f, place))
      place.before = mf_inst_before(f, place);
    else if (block->prev)
      place = mf_block_end(block->prev);
  }
  return mf_is_terminator(f, mf_inst_before(f, place)) ? mf_before_terminators(f, place.block) : place;
}

static void erase(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  if (one_in(random, 2))
    mf_change_erase_if_unused(change, inst);
  else if (!mf_side_effect_of(f, inst))
    mf_change_erase(change, inst);
}

static void move(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  mf_change_move(change, inst, place_near(f, random, inst));
}

static void clobber_scc(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  const mf_value values[] = {mf_def(mf_change_new_vreg(change, MF_CLASS_SReg_32)),
                             mf_imm(one_in(random, 2) ? -1 : 0)};
  mf_change_insert(change, place_near(f, random, inst), MF_OP_S_NOT_B32, values, MF_COUNT(values));
}

static void propagate_copy(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  (void)random;
  mf_operand result = mf_operand_of(f, inst, 0);
  if (mf_opcode_of(f, inst) != MF_OP_COPY || !mf_is_virtual(mf_reg_of(f, result)))
    return;
  mf_change_replace_reads(change, result, mf_read_of(f, result + 1));
  mf_change_erase(change, inst);
}

// As a template would, it leaves the implicit operands to the opcode. With no `result`, it has the old one.
static void write_anew(mf_change *change, const mf_function *f, mf_inst inst, mf_place place, mf_reg result) {
  mf_value values[16];
  unsigned count = mf_explicit_count(f, inst);
  for (unsigned index = 0; index < count; index++)
    values[index] = mf_read_of(f, mf_operand_of(f, inst, index));
  if (result)
    values[0] = mf_def(result);
  mf_change_insert(change, place, mf_opcode_of(f, inst), values, count);
}

static void rewrite_elsewhere(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  write_anew(change, f, inst, place_near(f, random, inst), 0);
  mf_change_erase(change, inst);
}

static void move_two(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  mf_inst next = mf_inst_at(f, inst)->next;
  mf_place place = place_near(f, random, inst);
  if (!next || mf_is_terminator(f, next))
    return;
  bool swaps = one_in(random, 3);
  mf_change_move(change, swaps ? next : inst, place);
  mf_change_move(change, swaps ? inst : next, one_in(random, 3) ? place_near(f, random, inst) : place);
}

static mf_operand random_source_of(const mf_function *f, random_source *random, mf_inst inst) {
  unsigned count = mf_explicit_count(f, inst);
  mf_operand use = count ? mf_operand_of(f, inst, random_below(random, count)) : 0;
  return mf_is_read(mf_value_of(f, use)) ? use : 0;
}

// Careless in taking the last write for the whole value.
static mf_inst computation_of(mf_function *f, mf_operand use) {
  mf_operand def = use ? mf_last_definition(f, *mf_value_of(f, use), mf_place_of(f, use)) : 0;
  return def && !mf_index_of(f, def) && only_computes(f, mf_owner_of(f, def)) ? mf_owner_of(f, def) : 0;
}

// Computes one of the instruction's sources again, at it or somewhere near.
static void recompute(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  mf_operand use = random_source_of(f, random, inst);
  mf_inst source = computation_of(f, use);
  if (!source)
    return;
  mf_value fresh = mf_use(mf_change_new_vreg(change, mf_class_of(f, mf_reg_of(f, use))));
  fresh.subreg = mf_value_of(f, use)->subreg;
  write_anew(change, f, source, one_in(random, 3) ? place_near(f, random, inst) : mf_before(f, inst),
             fresh.reg);
  mf_change_set_operand(change, use, fresh);
  mf_change_erase_if_unused(change, source);
}

static void fold_constant(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  mf_operand use = random_source_of(f, random, inst);
  mf_inst source = computation_of(f, use);
  if (mf_opcode_of(f, source) == MF_OP_V_MOV_B32_e32 && !mf_reg_of(f, mf_operand_of(f, source, 1)))
    mf_change_set_operand(change, use, mf_imm(mf_immediate_at(f, source, 1)));
}

// ~(c ? a : b) is c ? ~a : ~b. Nothing of the select is copied, and the new one stands somewhere near.
static void fold_not_of_select(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  mf_inst select =
      mf_opcode_of(f, inst) == MF_OP_S_NOT_B32 ? computation_of(f, mf_operand_of(f, inst, 1)) : 0;
  if (mf_opcode_of(f, select) != MF_OP_S_CSELECT_B32 || mf_reg_of(f, mf_operand_of(f, select, 2)))
    return;
  const mf_value values[] = {mf_read_of(f, mf_operand_of(f, inst, 0)), mf_imm(~mf_immediate_at(f, select, 1)),
                             mf_imm(~mf_immediate_at(f, select, 2))};
  mf_change_insert(change, place_near(f, random, inst), MF_OP_S_CSELECT_B32, values, MF_COUNT(values));
  mf_change_erase(change, inst);
}

static bool agree_from(const mf_function *f, mf_inst a, mf_inst b, unsigned first) {
  for (unsigned index = first; index < mf_explicit_count(f, a); index++)
    if (!mf_values_equal(mf_value_of(f, mf_operand_of(f, a, index)),
                         mf_value_of(f, mf_operand_of(f, b, index))))
      return false;
  return mf_explicit_count(f, a) == mf_explicit_count(f, b);
}

// Gives the readers the result of an instruction that looks the same, or what was stored where it loads.
static void reuse_twin(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  mf_inst twin = 0;
  for (mf_inst other = 1; only_computes(f, inst) && other < inst; other++)
    if (mf_is_placed(f, other) && agree_from(f, inst, other, 1) && (!twin || one_in(random, 2)) &&
        (mf_opcode_of(f, other) == mf_opcode_of(f, inst) ? only_computes(f, other)
                                                         : is_load(f, inst) && is_store(f, other)))
      twin = other;
  if (!twin)
    return;
  const mf_value values[] = {mf_read_of(f, mf_operand_of(f, inst, 0)),
                             mf_read_of(f, mf_operand_of(f, twin, 0))};
  if (one_in(random, 2))
    mf_change_replace_reads(change, mf_operand_of(f, inst, 0), values[1]);
  else
    mf_change_insert(change, mf_before(f, inst), MF_OP_COPY, values, MF_COUNT(values));
  mf_change_erase(change, inst);
}

static unsigned verdicts[MF_REFUSED_MALFORMED + 1];

static void change_at_random(uint64_t seed) {
  static void (*const kinds[])(mf_change * change, mf_function * f, random_source * random, mf_inst inst) = {
      erase,     move,          move_two,           rewrite_elsewhere, clobber_scc, propagate_copy,
      recompute, fold_constant, fold_not_of_select, reuse_twin,        reuse_twin};
  static const char *const stages[] = {"split-kill-blocks", "split-kill-blocks,si-lower-control-flow",
                                       "split-kill-blocks,si-lower-control-flow,si-wqm"};
  random_source random = {~seed};
  unsigned stage = random_below(&random, MF_COUNT(stages));
  shader_run run = start_shader_run(seed, stage < 2 ? LANE_SHADER : PLAIN_SHADER);
  run_passes(&run, stages[stage]);
  mf_function *f = without_phis(&run);
  for (unsigned count = 0; count < TRIES; count++) {
    mf_inst inst = random_below(&random, f->insts.count);
    if (!mf_is_placed(f, inst) || mf_is_terminator(f, inst))
      continue;
    mf_change *change = mf_change_begin(f, inst);
    RANDOM_ITEM(&random, kinds)(change, f, &random, inst);
    verdicts[mf_change_commit(change)]++;
  }
  mf_update_cfg(f);
  replace_shader(&run, f);
  run_passes(&run, "none");
}

Test(wave_changes, whatever_is_committed_is_right) { try_seeds(change_at_random); }

Test(wave_changes, the_changes_meet_every_kind_of_verdict) {
  for (uint64_t seed = 1; seed <= QUICK_SEEDS / 10; seed++)
    change_at_random(seed);
  for (mf_verdict verdict = MF_COMMITTED; verdict <= MF_REFUSED_ORDER; verdict++)
    cr_assert_gt(verdicts[verdict], 0, "no change had verdict %d", verdict);
}
