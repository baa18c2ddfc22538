// The checks that a change leaves every reader the value that it had, or the one that the change means it to
// have.
#include "analysis/cfg.h"
#include "analysis/reaching.h"
#include "analysis/values.h"
#include "edit/plan.h"

enum { FEW_DEFS = 16 };

// As mf_holds_same_value, but the writes that the change takes away do not count.
static bool will_hold(const mf_change *change, mf_value value, mf_place a, mf_place b) {
  mf_function *f = change->f;
  if (mf_holds_same_value(f, value, a, b))
    return true;
  mf_place upper = mf_place_dominates(f, a, b) ? a : b;
  mf_place lower = mf_same_place(upper, a) ? b : a;
  for (bool advanced = true; advanced;) {
    advanced = false;
    MF_EACH_ITEM (def, change->lost_defs) {
      mf_place before = mf_before(f, mf_owner_of(f, *def));
      if (!mf_values_overlap(f, mf_value_of(f, *def), &value) || !mf_place_dominates(f, upper, before) ||
          !mf_place_dominates(f, mf_place_of_value(f, *def), lower) ||
          !mf_holds_same_value(f, value, upper, before))
        continue;
      upper = mf_place_of_value(f, *def);
      if (mf_holds_same_value(f, value, upper, lower))
        return true;
      advanced = true;
    }
  }
  return false;
}

// A definition that runs at most once gives one value wherever it is known.
static bool is_constant_at(mf_function *f, mf_value value, mf_place place) {
  mf_operand def = mf_only_def(f, value.reg);
  return def && mf_sole_definition(f, value, place) && !mf_loop_header(f, mf_place_of_value(f, def).block);
}

// The change's own write whose value the read gets, or NULL.
static const mf_touch *own_write_for(const mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  const mf_touch *last = NULL;
  MF_EACH_ITEM (write, change->writes) {
    if (!mf_values_overlap(f, &write->value, &read->value))
      continue;
    bool is_earlier = mf_same_place(write->place, read->place)
                          ? write->edit < read->edit
                          : mf_place_dominates(f, write->place, read->place);
    if (is_earlier && will_hold(change, read->value, write->place, read->place) &&
        (!last || mf_place_dominates(f, last->place, write->place)))
      last = write;
  }
  return last;
}

// Whether the definition could stand at the place for this reader.
static bool serves_from(const mf_change *change, mf_operand def, mf_place place, mf_operand use) {
  mf_function *f = change->f;
  bool is_raised = mf_place_dominates(f, place, mf_before(f, mf_owner_of(f, def)));
  if (!is_raised && !mf_place_dominates(f, place, mf_place_of(f, use)))
    return false;
  return mf_only_def(f, mf_reg_of(f, def)) ||
         will_hold(change, *mf_value_of(f, def), place,
                   is_raised ? mf_before(f, mf_owner_of(f, def)) : mf_place_of_value(f, def));
}

// Whether the change writes, in the definition's stead, all that the reader takes from it. A physical write
// is intended wherever it stands. With no reader, the write must stand right beside the definition.
static bool is_replaced_for(const mf_change *change, mf_operand def, mf_operand use) {
  const mf_function *f = change->f;
  mf_place own = mf_past_erased(change, mf_before(f, mf_owner_of(f, def)));
  mf_tracks tracks = mf_tracks_of(f, mf_value_of(f, def));
  MF_EACH_TRACK (track, tracks) {
    mf_lanes lanes =
        track->lanes & (use ? mf_lanes_in_key(f, mf_value_of(f, use), track->key) : MF_ALL_LANES);
    MF_EACH_ITEM (write, change->writes) {
      mf_lanes written = write->is_implied ? 0 : lanes & mf_lanes_in_key(f, &write->value, track->key);
      if (written &&
          (mf_is_physical(write->value.reg) || mf_same_place(mf_past_erased(change, write->place), own) ||
           (use && serves_from(change, def, write->place, use))))
        lanes &= ~written;
    }
    if (lanes)
      return false;
  }
  return true;
}

static bool is_lost_for(const mf_change *change, mf_operand def, mf_operand use) {
  return mf_is_to_go(change, def) && !is_replaced_for(change, def, use);
}

// Whether the value that the read is after comes from a definition that goes, with none in its stead.
static bool wants_lost_def(mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  mf_operand def = mf_only_def(f, read->value.reg);
  if (def || !seen)
    return def && mf_is_to_go(change, def) && (!seen || seen == def || !is_replaced_for(change, def, seen));
  if (mf_has_flag(f, seen, MF_DEF))
    return mf_is_to_go(change, seen) && mf_values_overlap(f, mf_value_of(f, seen), &read->value);
  bool may_be_lost = false;
  MF_EACH_ITEM (lost, change->lost_defs)
    may_be_lost |=
        mf_values_overlap(f, mf_value_of(f, *lost), &read->value) && is_lost_for(change, *lost, seen);
  change->scratch.count = 0;
  if (may_be_lost)
    mf_collect_inputs(f, seen, f->arena, &change->scratch);
  MF_EACH_ITEM (input, change->scratch)
    if (is_lost_for(change, *input, seen))
      return true;
  return false;
}

// Whether the read is meant to get what the change itself writes before it.
static bool is_meant_for(const mf_change *change, const mf_touch *write, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  if (write->is_implied)
    return false;
  if (write->value.seen_at == seen || mf_has_flag(f, seen, MF_DEF))
    return true;
  mf_operand def = mf_sole_definition(f, read->value, mf_place_of(f, seen));
  return def && mf_is_to_go(change, def);
}

static bool is_new(const mf_change *change, mf_reg reg) {
  return change->new_vregs.count && reg >= change->new_vregs.items[0];
}

static bool is_vector(const mf_function *f, mf_reg reg) {
  mf_class class = mf_class_of(f, reg);
  return class != MF_CLASS_VReg_1 && mf_class_banks(class) & (MF_BANK_VGPR | MF_BANK_AGPR);
}

static bool has_result(const mf_function *f, mf_inst inst, bool of_vector) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_is_write(mf_value_of(f, operand)) && is_vector(f, mf_reg_of(f, operand)) == of_vector)
      return true;
  return false;
}

// Lanes leave a loop in different rounds, and a vector result keeps what the scalar was in each lane's last
// one. The scalar itself holds only the last of all.
static bool outlives_its_rounds(const mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  mf_place source = mf_place_of(f, seen);
  if (source.block == read->place.block || mf_has_flag(f, seen, MF_DEF) || is_vector(f, read->value.reg) ||
      !has_result(f, mf_owner_of(f, seen), true))
    return false;
  mf_operand def = mf_sole_definition(f, read->value, source);
  mf_block loop = mf_loop_header(f, def ? mf_place_of_value(f, def).block : source.block);
  return loop && !mf_loop_contains(f, loop, read->place.block) &&
         !mf_holds_same_value(f, mf_use(MF_REG_EXEC), source, read->place);
}

// While there are PHIs, a value that the allocator could place crosses edges only in a virtual register.
static bool crosses_too_early(const mf_function *f, const mf_touch *read) {
  mf_reg reg = read->value.reg;
  return !(f->properties & MF_NO_PHIS) && mf_is_physical(reg) && !mf_is_reserved(f, reg) &&
         mf_class_is_allocatable(mf_reg_base_class(reg)) &&
         mf_place_of(f, read->value.seen_at).block != read->place.block;
}

static bool check_read(mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  const mf_touch *write = own_write_for(change, read);
  if (write) {
    return !seen || is_new(change, read->value.reg) || is_meant_for(change, write, read) ||
           mf_refuse_value(change, MF_REFUSED_STALE_VALUE, read->value,
                           "is overwritten by the change itself");
  }
  if (is_new(change, read->value.reg)) {
    MF_EACH_ITEM (other, change->writes)
      if (other->value.reg == read->value.reg && other->place.block != read->place.block)
        return true;
    return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, read->value, "is read before it is written");
  }
  if (wants_lost_def(change, read))
    return mf_refuse_value(change, MF_REFUSED_STILL_READ, read->value,
                           "is read by the change that erases its definition");
  if (seen && crosses_too_early(f, read))
    return mf_refuse_value(change, MF_REFUSED_ILLEGAL, read->value,
                           "cannot live into another block while the function has PHIs");
  if (seen && outlives_its_rounds(change, read))
    return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, read->value,
                           "changes in a loop that lanes leave at different times");
  if (!seen || will_hold(change, read->value, mf_place_of_value(f, seen), read->place) ||
      is_constant_at(f, read->value, read->place))
    return true;
  return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, read->value,
                         mf_only_def(f, read->value.reg) ? "is not defined there yet"
                                                         : "is written again on the way");
}

// A scalar result is a lane mask, or is read from the active lanes. A convergent one comes from other lanes.
static bool depends_on_exec(const mf_function *f, mf_inst inst) {
  return has_result(f, inst, false) || mf_inst_is(f, inst, MF_IS_isConvergent);
}

static bool check_reliance(mf_change *change, const mf_edit *edit) {
  mf_function *f = change->f;
  MF_EACH_OPERAND (operand, f, edit->inst) {
    mf_value value = *mf_value_of(f, operand);
    if (!mf_is_read(&value) || !(value.flags & MF_IMPLICIT))
      continue;
    if ((value.reg == MF_REG_MODE || (mf_is_exec(value.reg) && depends_on_exec(f, edit->inst))) &&
        !will_hold(change, value, edit->place, mf_place_of(f, operand)))
      return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, value,
                             "is written on the way, and a matched result depends on it");
  }
  return true;
}

static bool is_left_behind(const mf_change *change, mf_operand def, mf_operand use) {
  return !mf_is_to_go(change, use) && !is_replaced_for(change, def, use);
}

// Many definitions may share their readers, so a change looks behind each merge once. It writes nothing.
static bool keeps_reader_in(mf_change *change, const mf_reaching *graph, mf_operand def) {
  mf_arena *arena = change->f->arena;
  MF_PUSH(arena, change->scratch, def);
  while (change->scratch.count) {
    uint32_t node = MF_POP(change->scratch);
    for (uint32_t arc = graph->reader_starts[node]; arc < graph->reader_starts[node + 1]; arc++) {
      uint32_t reader = graph->readers[arc];
      if (reader < graph->first_merge) {
        if (!mf_is_to_go(change, reader))
          return true;
      } else if (!mf_is_marked(change, &change->searched_merges, reader - graph->first_merge)) {
        mf_mark_node(change, &change->searched_merges, reader - graph->first_merge);
        MF_PUSH(arena, change->scratch, reader);
      }
    }
  }
  return false;
}

static bool keeps_reader(mf_change *change, mf_operand def) {
  mf_function *f = change->f;
  if (change->writes.count && is_replaced_for(change, def, 0))
    return false;
  if (mf_only_def(f, mf_reg_of(f, def))) {
    MF_EACH_USE (use, f, mf_reg_of(f, def))
      if (mf_is_read(mf_value_of(f, use)) && is_left_behind(change, def, use))
        return true;
    return false;
  }
  change->scratch.count = 0;
  bool is_sweep = !change->writes.count && change->lost_defs.count > FEW_DEFS;
  const mf_reaching *graph = is_sweep ? mf_reaching_if_it_pays(f) : NULL;
  if (graph)
    return keeps_reader_in(change, graph, def);
  mf_collect_readers(f, def, f->arena, &change->scratch);
  MF_EACH_ITEM (use, change->scratch)
    if (is_left_behind(change, def, *use))
      return true;
  return false;
}

static bool check_moved_def(mf_change *change, mf_operand def, mf_place place) {
  mf_function *f = change->f;
  mf_value value = *mf_value_of(f, def);
  mf_place own = mf_place_of(f, def);
  if (mf_is_virtual(value.reg) && mf_vreg_at(f, value.reg)->may_be_written_in_parts &&
      !mf_only_def(f, value.reg) &&
      (own.block != place.block ||
       !will_hold(change, mf_use(value.reg), place,
                  mf_place_dominates(f, place, own) ? own : mf_place_of_value(f, def))))
    return mf_refuse_value(change, MF_REFUSED_CLOBBER, mf_use(value.reg),
                           "is written in parts, which must keep their order and their block");
  if (!mf_only_def(f, value.reg) && mf_is_live(f, value, place) && mf_sole_definition(f, value, place) != def)
    return mf_refuse_value(change, MF_REFUSED_CLOBBER, value, "is live where its definition would move to");
  change->scratch.count = 0;
  mf_collect_readers(f, def, f->arena, &change->scratch);
  MF_EACH_ITEM (use, change->scratch)
    if (!mf_is_to_go(change, *use) && !serves_from(change, def, place, *use))
      return mf_refuse_value(change, MF_REFUSED_STILL_READ, value,
                             "has a reader that the moved definition would miss");
  MF_EACH_ITEM (read, change->reads)
    if (mf_values_overlap(f, &read->value, &value) && read->value.seen_at &&
        mf_owner_of(f, read->value.seen_at) != mf_owner_of(f, def) &&
        mf_place_dominates(f, place, read->place) !=
            mf_place_dominates(f, mf_place_of_value(f, def), read->place))
      return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, value,
                             "is read by the change that moves its definition");
  return true;
}

static bool check_move(mf_change *change, const mf_edit *edit) {
  const mf_function *f = change->f;
  if (mf_same_place(edit->place, mf_before(f, edit->inst)) ||
      mf_same_place(edit->place, mf_after(f, edit->inst)))
    return true;
  // A copy of a vector does not say that it reads $exec.
  if (has_result(f, edit->inst, true) &&
      !will_hold(change, mf_use(MF_REG_EXEC), edit->place, mf_before(f, edit->inst)))
    return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, mf_use(MF_REG_EXEC), "is written on the way");
  MF_EACH_MEMBER (member, f, edit->inst)
    MF_EACH_OPERAND (operand, f, member) {
      if (mf_value_of(f, operand)->kind == MF_VALUE_REG_MASK)
        return mf_refuse_inst(change, mf_opcode_of(f, member), "is a call, which cannot move");
      if (mf_is_write(mf_value_of(f, operand)) && !check_moved_def(change, operand, edit->place))
        return false;
    }
  return true;
}

bool mf_check_values(mf_change *change) {
  MF_EACH_ITEM (read, change->reads)
    if (!check_read(change, read))
      return false;
  MF_EACH_ITEM (edit, change->edits)
    if ((edit->kind == MF_EDIT_RELY_ON && !check_reliance(change, edit)) ||
        (edit->kind == MF_EDIT_MOVE && !check_move(change, edit)))
      return false;
  MF_EACH_ITEM (def, change->lost_defs)
    if (!mf_is_marked(change, &change->dropped_writes, *def) && keeps_reader(change, *def))
      return mf_refuse_value(change, MF_REFUSED_STILL_READ, *mf_value_of(change->f, *def),
                             "still has a reader");
  return true;
}
