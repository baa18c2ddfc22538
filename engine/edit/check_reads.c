// The check that each read which a change adds, alters or moves gets the value that it is meant to.
#include "analysis/active_lanes.h"
#include "analysis/cfg.h"
#include "analysis/values.h"
#include "edit/pending.h"

static bool is_stale(mf_change *change, const mf_touch *read, const char *reason) {
  return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, read->value, reason);
}

// A definition that runs at most once gives one value wherever it is known.
static bool is_constant_at(mf_function *f, mf_value value, mf_place place) {
  mf_operand def = mf_only_def(f, value.reg);
  return def && mf_sole_definition(f, value, place) && !mf_loop_header(f, mf_place_of_value(f, def).block);
}

// No new write precedes the read. One in the definition's place can still reach it, but not from the same
// gap.
static bool is_lost(const mf_change *change, mf_operand def, const mf_touch *read) {
  mf_function *f = change->f;
  mf_place after = mf_place_of_value(f, def);
  mf_place wanted = read->value.seen_at ? mf_place_of(f, read->value.seen_at) : read->place;
  return mf_is_to_go(change, def) &&
         (!mf_is_rewritten_in_place(change, def) ||
          (mf_same_place(mf_gap_at(change, after), mf_gap_at(change, read->place)) &&
           mf_place_dominates(f, after, wanted)));
}

// Whether the value that the read is after comes from a definition that goes, with none in its stead.
static bool wants_lost_def(mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  mf_operand def = mf_only_def(f, read->value.reg);
  if (def)
    return mf_is_to_go(change, def);
  if (seen && mf_has_flag(f, seen, MF_DEF))
    return mf_is_to_go(change, seen) && mf_values_overlap(f, mf_value_of(f, seen), &read->value);
  bool may_be_lost = false;
  MF_EACH_ITEM (lost, change->lost_defs)
    may_be_lost |= mf_values_overlap(f, mf_value_of(f, *lost), &read->value) && is_lost(change, *lost, read);
  if (!may_be_lost)
    return false;
  if (!seen) {
    def = mf_last_definition(f, read->value, read->place);
    return def && is_lost(change, def, read) && !mf_is_marked(&change->dropped_writes, def);
  }
  change->scratch.count = 0;
  mf_collect_inputs(f, seen, f->arena, &change->scratch);
  MF_EACH_ITEM (input, change->scratch)
    if (is_lost(change, *input, read))
      return true;
  return false;
}

// Whether the read is meant to get what the change itself writes before it.
static bool is_meant_for(const mf_change *change, const mf_touch *write, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  mf_operand old = write->value.seen_at;
  if (write->is_implied || old == seen)
    return !write->is_implied;
  bool is_result = mf_has_flag(f, seen, MF_DEF);
  mf_operand def = is_result ? seen : mf_last_definition(f, read->value, mf_place_of(f, seen));
  if (old && mf_has_flag(f, old, MF_DEF) && mf_is_to_go(change, old))
    return def && mf_owner_of(f, def) == mf_owner_of(f, old);
  return is_result || (def && mf_is_to_go(change, def));
}

static bool covers(const mf_function *f, const mf_value *write, const mf_value *read) {
  return mf_is_virtual(write->reg)
             ? !(mf_lanes_of(f, read) & ~mf_lanes_of(f, write))
             : mf_reg_contains(mf_implied_reg(f, write->reg), mf_implied_reg(f, read->reg));
}

static bool may_lie_between(mf_function *f, mf_place upper, mf_place place, mf_place lower) {
  mf_block loop = mf_loop_header(f, lower.block);
  if (!mf_place_dominates(f, upper, place) || mf_same_place(upper, place))
    return false;
  return !mf_place_dominates(f, lower, place) || (loop && !mf_loop_contains(f, loop, upper.block));
}

// Whether a new write of the register may get between the place where it was seen and the read, on some
// paths.
static bool is_overwritten_on_a_path(const mf_change *change, const mf_touch *read, mf_place seen) {
  mf_function *f = change->f;
  MF_EACH_ITEM (write, change->writes) {
    if (!mf_values_overlap(f, &write->value, &read->value) || mf_only_def(f, read->value.reg) ||
        (write->is_implied && read->value.reg == MF_REG_SCC))
      continue;
    bool is_raised = mf_place_dominates(f, read->place, seen);
    if (is_raised ? write->inst != read->inst && may_lie_between(f, read->place, write->place, seen) &&
                        !mf_same_place(mf_gap_at(change, write->place), mf_gap_at(change, read->place))
                  : seen.block != read->place.block && may_lie_between(f, seen, write->place, read->place))
      return true;
  }
  return false;
}

static bool has_vector_result(const mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_is_write(mf_value_of(f, operand)) && mf_is_vector_reg(f, mf_reg_of(f, operand)))
      return true;
  return false;
}

// Lanes leave a loop in different rounds, and a vector result keeps what the scalar was in each lane's last
// one. The scalar itself holds only the last of all.
static bool outlives_its_rounds(const mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  mf_place source = mf_place_of(f, seen);
  if (source.block == read->place.block || mf_has_flag(f, seen, MF_DEF) ||
      mf_is_vector_reg(f, read->value.reg) || !has_vector_result(f, mf_owner_of(f, seen)))
    return false;
  mf_operand def = mf_sole_definition(f, read->value, source);
  mf_block loop = mf_loop_header(f, def ? mf_place_of_value(f, def).block : source.block);
  return loop && !mf_loop_contains(f, loop, read->place.block) &&
         !mf_place_dominates(f, read->place, source) && !mf_lanes_on_within(f, read->place, source);
}

bool mf_crosses_too_early(mf_change *change, mf_value value, mf_block from, mf_block to) {
  const mf_function *f = change->f;
  if (from == to || f->properties & MF_NO_PHIS || !mf_is_physical(value.reg) ||
      mf_is_reserved(f, value.reg) || !mf_class_is_allocatable(mf_reg_base_class(value.reg)))
    return false;
  return !mf_refuse_value(change, MF_REFUSED_ILLEGAL, value,
                          "cannot live into another block while the function has PHIs");
}

// A vector result that is taken as it is must have been computed in the reader's lanes.
static bool check_lanes(mf_change *change, const mf_touch *read, mf_place writer) {
  mf_function *f = change->f;
  if (mf_same_place(writer, read->place) || change->writes_exec || !mf_is_vector_reg(f, read->value.reg))
    return true;
  return mf_lanes_served(f, writer, mf_lanes_place(f, read->inst, read->place)) ||
         is_stale(change, read, "is not computed in all the lanes that would read it");
}

// The members of a bundle run in order, though the analyses see them all at once.
static bool is_written_earlier_in_bundle(const mf_function *f, const mf_touch *read) {
  mf_inst leader = mf_inst_at(f, read->inst)->leader;
  mf_operand seen = read->value.seen_at;
  if (!leader || !seen || (mf_owner_of(f, seen) == leader && mf_has_flag(f, seen, MF_DEF | MF_INTERNAL)))
    return false;
  for (mf_inst member = leader; member != read->inst; member = mf_inst_at(f, member)->next_member)
    MF_EACH_OPERAND (operand, f, member)
      if (mf_opcode_of(f, member) != MF_OP_BUNDLE && mf_is_write(mf_value_of(f, operand)) &&
          mf_values_overlap(f, mf_value_of(f, operand), &read->value))
        return true;
  return false;
}

static bool check_old_value(mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  mf_place source = mf_place_of_value(f, seen);
  if (mf_same_place(source, read->place) && !mf_has_flag(f, seen, MF_DEF))
    return true;
  if (mf_crosses_too_early(change, read->value, mf_place_of(f, seen).block, read->place.block))
    return false;
  if (outlives_its_rounds(change, read))
    return is_stale(change, read, "changes in a loop that lanes leave at different times");
  if (is_overwritten_on_a_path(change, read, source))
    return is_stale(change, read, "is overwritten by the change itself");
  if (mf_will_hold(change, read->value, source, read->place) || is_constant_at(f, read->value, read->place) ||
      (mf_is_exec(read->value.reg) && !change->writes_exec && mf_same_lanes_on(f, source, read->place)))
    return true;
  return is_stale(change, read,
                  mf_only_def(f, read->value.reg) ? "is not defined there yet"
                                                  : "is written again on the way");
}

// Writes on several paths, or in blocks that have no edges yet, are for the verifier to judge.
static bool may_be_written_first(const mf_change *change, const mf_touch *read) {
  unsigned writes = 0;
  MF_EACH_ITEM (write, change->writes)
    writes += write->value.reg == read->value.reg && write->place.block != read->place.block;
  return writes > !change->new_blocks.count;
}

static bool check_read(mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  bool is_new = mf_is_new_vreg(change, read->value.reg);
  const mf_touch *write = mf_own_write_for(change, read);
  if (write) {
    if (seen && !is_new && !is_meant_for(change, write, read))
      return is_stale(change, read, "is overwritten by the change itself");
    // A PHI serves the lanes of all its edges, though it stands before they are turned on again.
    return (mf_is_phi(f, write->inst) || check_lanes(change, read, write->place)) &&
           (!seen || is_new || mf_has_flag(f, seen, MF_DEF) || covers(f, &write->value, &read->value) ||
            check_old_value(change, read));
  }
  if (is_new)
    return may_be_written_first(change, read) || is_stale(change, read, "is read before it is written");
  if (change->lost_defs.count && wants_lost_def(change, read))
    return mf_refuse_value(change, MF_REFUSED_STILL_READ, read->value,
                           "is read by the change that erases its definition");
  if (is_written_earlier_in_bundle(f, read))
    return is_stale(change, read, "is written again on the way");
  return !seen || check_old_value(change, read);
}

bool mf_check_reads(mf_change *change) {
  MF_EACH_ITEM (read, change->reads)
    if (!check_read(change, read))
      return false;
  return true;
}
