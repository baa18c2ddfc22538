// The check that a write which an opcode only implies destroys nothing, and where $scc is to be saved
// instead.
#include "analysis/values.h"
#include "edit/pending.h"

static bool loses_neighbour_that_writes(const mf_change *change, const mf_touch *write, mf_place end) {
  const mf_function *f = change->f;
  for (mf_inst inst = mf_inst_before(f, end); inst && mf_is_to_depart(change, inst);
       inst = mf_inst_at(f, inst)->prev)
    if (mf_touches_value(f, inst, write->value, MF_DEF))
      return true;
  return false;
}

static bool follows_spelled_write(const mf_change *change, const mf_touch *write, mf_place end) {
  MF_EACH_ITEM (earlier, change->writes)
    if (!earlier->is_implied && mf_values_overlap(change->f, &earlier->value, &write->value) &&
        mf_touch_precedes(change, earlier, write) && mf_same_place(mf_gap_at(change, earlier->place), end))
      return true;
  return false;
}

// Whether the value before it is wanted after the run of new instructions that this write is part of.
static bool destroys_value(const mf_change *change, const mf_touch *write) {
  mf_function *f = change->f;
  mf_place end = mf_gap_at(change, write->place);
  // What a departing neighbour wrote is the business of edit/check_writes.c, unless it has been written
  // again.
  if (loses_neighbour_that_writes(change, write, end) && !follows_spelled_write(change, write, end))
    return false;
  mf_tracks tracks = mf_tracks_of(f, &write->value);
  MF_EACH_TRACK (track, tracks) {
    mf_lanes lanes = track->lanes;
    MF_EACH_ITEM (later, change->writes)
      if (!later->is_implied && !mf_touch_precedes(change, later, write) &&
          mf_same_place(mf_gap_at(change, later->place), end))
        lanes &= ~mf_lanes_in_key(f, &later->value, track->key);
    if (mf_is_track_live(f, *track, lanes, end))
      return true;
  }
  return false;
}

static bool branches_to_reader(mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_value_of(f, operand)->kind == MF_VALUE_BLOCK &&
        mf_is_live(f, mf_use(MF_REG_SCC), mf_block_start(f, mf_value_of(f, operand)->block)))
      return true;
  return false;
}

// $scc is saved before the write, and restored after the last instruction of its run that has to do with it.
// Returns that instruction's edit, or NULL if a branch would get past the restoring.
static const mf_edit *preserve_scc(mf_change *change, const mf_touch *write) {
  mf_function *f = change->f;
  mf_edit *first = &change->edits.items[write->edit];
  const mf_edit *last = first;
  bool has_branched = branches_to_reader(f, first->inst);
  if (has_branched)
    return NULL;
  for (mf_edit *edit = first + 1; edit < change->edits.items + change->edits.count; edit++) {
    if (edit->kind != MF_EDIT_INSERT || !mf_same_place(edit->place, write->place))
      continue;
    has_branched |= branches_to_reader(f, edit->inst);
    if (!mf_touches_value(f, edit->inst, write->value, 0))
      continue;
    if (has_branched)
      return NULL;
    last = edit;
  }
  first->restore_scc_after = last->inst;
  return last;
}

bool mf_check_clobbers(mf_change *change) {
  const mf_edit *restorer = NULL;
  MF_EACH_ITEM (write, change->writes) {
    if (!write->is_implied || !destroys_value(change, write))
      continue;
    bool can_save = write->value.reg == MF_REG_SCC && !(change->f->properties & MF_NO_VREGS);
    if (can_save && restorer && &change->edits.items[write->edit] <= restorer &&
        mf_same_place(restorer->place, write->place))
      continue;
    if (!can_save || !(restorer = preserve_scc(change, write)))
      return mf_refuse_value(
          change, MF_REFUSED_CLOBBER, write->value,
          "is live there, and an opcode would overwrite it; spell the write out if it is meant");
  }
  return true;
}
