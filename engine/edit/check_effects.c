// The check that an effect which changes its place still happens as often, for the same lanes, and in the
// same order with all that could tell. The effects are those of analysis/effects.h, and writes of $exec.
#include "analysis/active_lanes.h"
#include "analysis/cfg.h"
#include "analysis/effects.h"
#include "edit/pending.h"

// It keeps a pass that moves every access linear.
enum { MOST_PASSED = 20000 };

typedef struct {
  mf_change *change;
  const mf_relocation *moved;
  bool has_effect, changes_exec;
  mf_shared_values values;
  unsigned passed;
} passage;

static bool is_declared_apart(const mf_change *change, mf_inst a, mf_inst b) {
  return mf_map_get(&change->apart, mf_pair(a < b ? a : b, a < b ? b : a)) == change->serial;
}

// LLVM gives these side effects to hold them in place, but they change only when things happen.
static bool only_paces(mf_opcode opcode) {
  return opcode == MF_OP_S_NOP || opcode == MF_OP_V_NOP_e32 || opcode == MF_OP_S_SLEEP ||
         opcode == MF_OP_S_SETPRIO || opcode == MF_OP_S_DELAY_ALU || opcode == MF_OP_S_CLAUSE ||
         opcode == MF_OP_S_INST_PREFETCH;
}

// Code that can only trap may run at any time at which it would have run anyway.
static bool is_ordered(const mf_function *f, mf_inst inst) {
  return !only_paces(mf_opcode_of(f, inst)) && mf_side_effect_of(f, inst) > MF_MAY_TRAP;
}

static bool refuse_passing(mf_change *change, mf_inst moved, mf_inst passed, const char *why) {
  const mf_function *f = change->f;
  mf_refuse_inst_as(change, MF_REFUSED_ORDER, mf_opcode_of(f, moved), "would pass ");
  mf_putf(&change->message, "%s, %s", mf_target_string(MF_NAMES_OPCODE, mf_opcode_of(f, passed)), why);
  return false;
}

static bool may_pass(const passage *j, mf_inst other) {
  mf_change *change = j->change;
  const mf_function *f = change->f;
  mf_inst old = j->moved->old;
  if (j->changes_exec && (mf_obeys_exec(f, other) || mf_changes_exec(f, other)))
    return refuse_passing(change, old, other, "which depends on $exec");
  if (!j->has_effect || !mf_has_effect(f, other) || !is_ordered(f, other) ||
      !mf_must_keep_order(f, old, other, j->values) || is_declared_apart(change, old, other) ||
      is_declared_apart(change, j->moved->new, other))
    return true;
  bool are_accesses = mf_side_effect_of(f, old) <= MF_STORES && mf_side_effect_of(f, other) <= MF_STORES;
  return refuse_passing(change, old, other,
                        are_accesses ? "which may touch the same memory"
                                     : "and the two must keep their order");
}

// What departs too is compared at its new place, if it has one.
static bool may_pass_run(passage *j, mf_inst first, mf_inst end) {
  const mf_function *f = j->change->f;
  for (mf_inst inst = first; inst != end; inst = mf_inst_at(f, inst)->next) {
    if (++j->passed > MOST_PASSED)
      return mf_refuse_inst_as(j->change, MF_REFUSED_ORDER, mf_opcode_of(f, j->moved->old),
                               "would pass too many instructions to check");
    if (inst != j->moved->old && inst != j->moved->new && !mf_is_to_depart(j->change, inst) &&
        !may_pass(j, inst))
      return false;
  }
  return true;
}

// Every path from the last time that control was at `upper`.
static bool may_pass_blocks(passage *j, mf_place upper, mf_place lower, mf_arena *arena) {
  const mf_function *f = j->change->f;
  mf_map seen = {.arena = arena};
  mf_ids work = {0};
  MF_PUSH(arena, work, lower.block);
  if (!may_pass_run(j, upper.before, 0) || !may_pass_run(j, mf_block_at(f, lower.block)->first, lower.before))
    return false;
  while (work.count) {
    mf_block block = MF_POP(work);
    MF_EACH_ITEM (pred, mf_block_at(f, block)->preds) {
      if (*pred == upper.block || (*mf_map_slot(&seen, *pred))++)
        continue;
      j->passed++;
      if (!may_pass_run(j, mf_block_at(f, *pred)->first, 0))
        return false;
      MF_PUSH(arena, work, *pred);
    }
  }
  return true;
}

static bool check_passage(passage *j) {
  mf_function *f = j->change->f;
  mf_place old = mf_before(f, j->moved->old);
  bool is_raised = mf_place_dominates(f, j->moved->place, old);
  mf_place upper = is_raised ? j->moved->place : old;
  mf_place lower = is_raised ? old : j->moved->place;
  if (upper.block == lower.block)
    return may_pass_run(j, upper.before, lower.before);
  // A load may go to another path, if memory is the same on both as where they part.
  bool is_on_path = mf_place_dominates(f, upper, lower);
  bool is_load = !j->changes_exec && mf_side_effect_of(f, j->moved->old) == MF_LOADS;
  mf_block fork = !is_on_path && is_load ? mf_fork_between(f, upper.block, lower.block) : 0;
  if (!is_on_path && !fork)
    return mf_refuse_inst_as(j->change, MF_REFUSED_ORDER, mf_opcode_of(f, j->moved->old),
                             "would run on another path");
  mf_arena *scratch = mf_arena_child(f->arena);
  bool is_free = is_on_path ? may_pass_blocks(j, upper, lower, scratch)
                            : may_pass_blocks(j, mf_block_end(fork), upper, scratch) &&
                                  may_pass_blocks(j, mf_block_end(fork), lower, scratch);
  mf_arena_free(scratch);
  return is_free;
}

// How often it runs

static bool always_follows(mf_function *f, mf_place upper, mf_place lower) {
  return upper.block == lower.block || mf_post_dominates(f, lower.block, upper.block);
}

static bool runs_as_often(mf_function *f, mf_place a, mf_place b) {
  bool a_is_upper = mf_place_dominates(f, a, b);
  return a.block == b.block || (always_follows(f, a_is_upper ? a : b, a_is_upper ? b : a) &&
                                mf_loop_header(f, a.block) == mf_loop_header(f, b.block));
}

// An address of LDS or within a buffer cannot fault, and nor can one that is known to be good.
static bool may_fault(const mf_function *f, mf_inst load) {
  if (!mf_inst_is(f, load, MF_IS_mayLoad) || mf_inst_is(f, load, MF_IS_DS))
    return false;
  mf_accesses accesses = mf_accesses_of(f, load);
  for (uint32_t index = 0; index < accesses.count; index++)
    if (!(accesses.items[index].flags & MF_ACCESS_DEREFERENCEABLE) &&
        accesses.items[index].address_space < MF_SPACE_BUFFER_FAT_POINTER)
      return true;
  return !accesses.count;
}

static bool is_speculated(mf_function *f, mf_inst load, mf_place place) {
  mf_place old = mf_before(f, load);
  if (mf_place_dominates(f, old, place))
    return mf_obeys_exec(f, load) && !mf_lanes_served(f, old, place);
  return !always_follows(f, place, old) ||
         (mf_obeys_exec(f, load) &&
          (!mf_lanes_served(f, old, place) || mf_lanes_killed_between(f, place, old)));
}

static bool has_other_heir(const mf_change *change, const mf_relocation *moved) {
  MF_EACH_ITEM (other, change->relocations)
    if (other->old == moved->old && other->place.block != moved->place.block)
      return true;
  return false;
}

// A load whose description is missing counts as a fence, so it has to run as often.
static bool check_frequency(const passage *j) {
  mf_change *change = j->change;
  mf_function *f = change->f;
  mf_inst inst = j->moved->old;
  mf_place old = mf_before(f, inst);
  if (!j->moved->new)
    return !mf_obeys_exec(f, inst) || mf_lanes_served(f, j->moved->place, old) ||
           mf_refuse_inst_as(change, MF_REFUSED_ORDER, mf_opcode_of(f, inst),
                             "runs for lanes that the other access skips");
  if (!j->changes_exec && (!j->has_effect || mf_side_effect_of(f, inst) == MF_LOADS))
    return !may_fault(f, inst) || mf_is_marked(&change->safe_loads, inst) ||
           !is_speculated(f, inst, j->moved->place) ||
           mf_refuse_inst_as(change, MF_REFUSED_ORDER, mf_opcode_of(f, inst),
                             "would run where it did not before, and its address may be bad there");
  if (!runs_as_often(f, old, j->moved->place) && !has_other_heir(change, j->moved))
    return mf_refuse_inst_as(change, MF_REFUSED_ORDER, mf_opcode_of(f, inst), "would run more or less often");
  return j->changes_exec || !mf_obeys_exec(f, inst) || (change->writes_exec && j->moved->new != inst) ||
         mf_same_lanes_on(f, old, j->moved->place) ||
         mf_refuse_inst_as(change, MF_REFUSED_ORDER, mf_opcode_of(f, inst), "would act for other lanes");
}

static bool comes_first(mf_function *f, const mf_relocation *a, const mf_relocation *b) {
  return mf_same_place(a->place, b->place) ? a->turn < b->turn : mf_place_dominates(f, a->place, b->place);
}

static bool check_order_among_moved(const passage *j) {
  mf_function *f = j->change->f;
  const mf_relocation *moved = j->moved;
  MF_EACH_ITEM (other, j->change->relocations) {
    if (other->old == moved->old || other->new == moved->new || !other->new)
      continue;
    bool keeps_order = mf_inst_dominates(f, moved->old, other->old)   ? comes_first(f, moved, other)
                       : mf_inst_dominates(f, other->old, moved->old) ? comes_first(f, other, moved)
                                                                      : true;
    if (!keeps_order && !may_pass(j, other->old))
      return false;
  }
  return true;
}

static bool check_relocation(mf_change *change, const mf_relocation *moved) {
  mf_function *f = change->f;
  mf_place old = mf_before(f, moved->old);
  passage j = {change,
               moved,
               is_ordered(f, moved->old),
               mf_changes_exec(f, moved->old),
               old.block == moved->place.block ? MF_SAME_VALUES : MF_ANY_VALUES,
               0};
  bool stays = mf_same_place(mf_gap_at(change, old), mf_gap_at(change, moved->place));
  if (!stays && mf_inst_is(f, moved->old, MF_IS_isCall))
    return mf_refuse_inst(change, mf_opcode_of(f, moved->old), "is a call, which cannot move");
  if (!j.has_effect && !j.changes_exec)
    return stays || check_frequency(&j);
  return (stays || (check_passage(&j) && check_frequency(&j))) && check_order_among_moved(&j);
}

bool mf_check_effects(mf_change *change) {
  MF_EACH_ITEM (moved, change->relocations)
    if (!check_relocation(change, moved))
      return false;
  return true;
}
