// Tries careless changes at random. Whichever of them the checks let through must leave the shader valid, and
// its stores as they were.
#include "analysis/values.h"
#include "edit/change.h"
#include "tests/harness/random.h"
#include "tests/wave/journey.h"

TestSuite(wave_changes, .init = fixture_set_up, .fini = fixture_tear_down);

enum { TRIES = 150 };

// Memory, kills and control flow are for a pass to think about, not for the checks.
static bool only_computes(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  if (opcode != MF_OP_COPY && !mf_inst_is(f, inst, MF_IS_VALU) && !mf_inst_is(f, inst, MF_IS_SALU))
    return false;
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_is_write(mf_value_of(f, operand)) && mf_is_reserved(f, mf_reg_of(f, operand)))
      return false;
  return mf_inst_at(f, inst)->block && !mf_inst_is(f, inst, MF_IS_isTerminator) &&
         !mf_inst_is(f, inst, MF_IS_hasSideEffects);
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
  (void)f;
  (void)random;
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

// Computes one of the instruction's sources again, just before it.
static void recompute(mf_change *change, mf_function *f, random_source *random, mf_inst inst) {
  mf_operand use = mf_operand_of(f, inst, random_below(random, mf_explicit_count(f, inst)));
  mf_operand def =
      mf_is_read(mf_value_of(f, use)) ? mf_sole_definition(f, *mf_value_of(f, use), mf_before(f, inst)) : 0;
  mf_inst source = mf_operand_at(f, def)->inst;
  if (!mf_is_virtual(mf_reg_of(f, def)) || mf_index_of(f, def) || mf_value_of(f, def)->subreg ||
      !only_computes(f, source))
    return;
  mf_value values[16] = {mf_def(mf_change_new_vreg(change, mf_class_of(f, mf_reg_of(f, def))))};
  unsigned count = 1;
  MF_EACH_OPERAND (operand, f, source) {
    mf_value value = *mf_value_of(f, operand);
    if (operand != def && value.flags & MF_DEF && !(value.flags & MF_IMPLICIT))
      return;
    if (!(value.flags & MF_DEF) && (!(value.flags & MF_IMPLICIT) || !mf_is_reserved(f, value.reg)))
      values[count++] = mf_with_flags(mf_read_of(f, operand), value.flags & MF_IMPLICIT);
  }
  mf_value fresh = mf_use(values[0].reg);
  fresh.subreg = mf_value_of(f, use)->subreg;
  mf_change_rely_on(change, source, mf_before(f, inst));
  mf_change_insert(change, mf_before(f, inst), mf_opcode_of(f, source), values, count);
  mf_change_set_operand(change, use, fresh);
  mf_change_erase_if_unused(change, source);
}

static unsigned verdicts[MF_REFUSED_MALFORMED + 1];

static void change_at_random(uint64_t seed) {
  static void (*const kinds[])(mf_change * change, mf_function * f, random_source * random, mf_inst inst) = {
      erase, move, move, clobber_scc, propagate_copy, recompute, recompute};
  random_source random = {~seed};
  journey j = set_out(seed, false);
  run_passes(&j, one_in(&random, 2) ? "split-kill-blocks,si-lower-control-flow"
                                    : "split-kill-blocks,si-lower-control-flow,si-wqm");
  mf_function *f = runnable(&j);
  for (unsigned count = 0; count < TRIES; count++) {
    mf_inst inst = random_below(&random, f->insts.count);
    if (!only_computes(f, inst))
      continue;
    mf_change *change = mf_change_begin(f, inst);
    RANDOM_ITEM(&random, kinds)(change, f, &random, inst);
    verdicts[mf_change_commit(change)]++;
  }
  mf_settle_blocks(f);
  put_back(&j, f);
  run_passes(&j, "none");
}

Test(wave_changes, whatever_is_committed_is_right) { try_seeds(change_at_random); }

Test(wave_changes, the_changes_meet_every_kind_of_verdict) {
  for (uint64_t seed = 1; seed <= QUICK_SEEDS / 10; seed++)
    change_at_random(seed);
  for (mf_verdict verdict = MF_COMMITTED; verdict <= MF_REFUSED_CLOBBER; verdict++)
    cr_assert_gt(verdicts[verdict], 0, "no change had verdict %d", verdict);
}
