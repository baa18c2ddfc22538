#include "analysis/values.h"

#include "analysis/active_lanes.h"
#include "analysis/cfg.h"
#include "analysis/origins.h"

// The instruction's first definition of all of the track. In a bundle that is the header's; without a header,
// no other member may write the track.
static mf_operand covering_def(const mf_function *f, mf_inst inst, mf_track track) {
  mf_operand found = 0;
  unsigned writers = 0;
  MF_EACH_MEMBER (member, f, inst) {
    mf_lanes written = 0;
    MF_EACH_OPERAND (operand, f, member) {
      mf_lanes defined = mf_effect_of(f, operand, track.key).defined & track.lanes;
      found = !found && defined == track.lanes ? operand : found;
      written |= defined;
      if (mf_is_phi(f, member))
        break;
    }
    writers += written != 0;
  }
  return writers == 1 || mf_opcode_of(f, inst) == MF_OP_BUNDLE ? found : 0;
}

static bool is_defined_before(mf_function *f, mf_operand def, mf_place place) {
  return mf_place_dominates(f, mf_after(f, mf_owner_of(f, def)), place);
}

mf_operand mf_last_definition(mf_function *f, mf_value value, mf_place place) {
  mf_operand def = value.kind == MF_VALUE_REG ? mf_only_def(f, value.reg) : 0;
  if (def) {
    const mf_value *written = mf_value_of(f, def);
    bool covers = !written->subreg || !(mf_lanes_of(f, &value) & ~mf_lanes_of(f, written));
    return covers && is_defined_before(f, def, place) ? def : 0;
  }
  mf_tracks tracks = mf_tracks_of(f, &value);
  MF_EACH_TRACK (track, tracks) {
    mf_operand found = covering_def(f, mf_origin_inst(mf_origin_at(f, *track, place)), *track);
    if (!found || (def && found != def))
      return 0;
    def = found;
  }
  return def;
}

bool mf_writes_all_lanes_for(mf_function *f, mf_operand def, mf_place place) {
  mf_reg reg = mf_reg_of(f, def);
  return mf_only_def(f, reg) || !mf_is_vector_reg(f, reg) ||
         mf_lanes_served(f, mf_before(f, mf_owner_of(f, def)), place);
}

mf_operand mf_sole_definition(mf_function *f, mf_value value, mf_place place) {
  mf_operand def = mf_last_definition(f, value, place);
  return def && mf_writes_all_lanes_for(f, def, place) ? def : 0;
}

mf_operand mf_whole_input(mf_function *f, mf_operand use) {
  mf_operand def = mf_sole_definition(f, *mf_value_of(f, use), mf_place_of(f, use));
  return def && !mf_inst_at(f, mf_owner_of(f, def))->next_member ? def : 0;
}

static bool is_unwritten_between(mf_function *f, mf_track track, mf_place upper, mf_place lower) {
  if (upper.block == lower.block)
    return mf_surviving_lanes(f, track, upper, lower) == track.lanes;
  return !mf_next_access(f, track, MF_DEFS, mf_position_at(upper)).operand &&
         !mf_previous_access(f, track, MF_DEFS, mf_position_at(lower)).operand &&
         mf_origin_at(f, track, upper) == mf_origin_at(f, track, lower);
}

bool mf_holds_same_value(mf_function *f, mf_value value, mf_place a, mf_place b) {
  if (value.kind != MF_VALUE_REG || mf_same_place(a, b))
    return true;
  bool a_is_upper = mf_place_dominates(f, a, b);
  mf_place upper = a_is_upper ? a : b;
  mf_place lower = a_is_upper ? b : a;
  if (!a_is_upper && !mf_place_dominates(f, b, a))
    return false;
  mf_operand def = mf_only_def(f, value.reg);
  bool is_elsewhere = def && upper.block == lower.block && mf_place_of(f, def).block != upper.block;
  if (is_elsewhere || (def && is_defined_before(f, def, upper)))
    return true;
  mf_tracks tracks = mf_tracks_of(f, &value);
  MF_EACH_TRACK (track, tracks)
    if (!is_unwritten_between(f, *track, upper, lower))
      return false;
  return true;
}

bool mf_is_live(mf_function *f, mf_value value, mf_place place) {
  mf_tracks tracks = mf_tracks_of(f, &value);
  MF_EACH_TRACK (track, tracks)
    if (mf_is_track_live(f, *track, track->lanes, place))
      return true;
  return false;
}
