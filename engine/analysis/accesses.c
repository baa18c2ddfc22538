#include "analysis/accesses.h"

#include "analysis/access_trees.h"

// Most answers lie close by, and are found by a scan. A scan is cut shortest where a search tree already
// exists.
enum { SHORT_LIST = 16, SHORT_SCAN = 256, SHORTEST_SCAN = 16, COST_OF_A_LOOK = 4 };

bool mf_touches_value(const mf_function *f, mf_inst inst, mf_value value, unsigned flags) {
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      if ((mf_value_of(f, operand)->flags & flags) == flags &&
          mf_values_overlap(f, mf_value_of(f, operand), &value))
        return true;
  return false;
}

mf_access_position mf_position_of_access(const mf_function *f, mf_operand operand) {
  mf_place place =
      mf_is_virtual(mf_reg_of(f, operand)) ? mf_place_of(f, operand) : mf_before(f, mf_owner_of(f, operand));
  return (mf_access_position){place.block, place.before, operand};
}

static mf_lanes lanes_of_special(mf_reg reg, uint32_t key) {
  const mf_reg_info *info = &mf_reg_infos[reg];
  return info->first_unit / 64 == key ? (((mf_lanes)1 << info->unit_count) - 1) << info->first_unit % 64 : 0;
}

mf_register_filter mf_filter_for(mf_track track, mf_access_kind kind) {
  mf_lanes scc = track.lanes & lanes_of_special(MF_REG_SCC, track.key);
  mf_lanes vcc = track.lanes & lanes_of_special(MF_REG_VCC, track.key);
  unsigned filter = track.key == MF_BUSY_KEY
                        ? MF_FILTER_EXEC_OR_MODE
                        : (scc ? MF_FILTER_SCC : 0) | (vcc ? MF_FILTER_VCC : 0) |
                              (track.lanes & ~(scc | vcc) ? mf_filter_of_other(64 * track.key) : 0);
  return (mf_register_filter)(filter << (kind == MF_DEFS ? MF_FILTER_WRITE_SHIFT : 0));
}

typedef struct {
  mf_function *f;
  mf_track track;
  mf_access_kind kind;
  bool forward;
  mf_inst bound;
  mf_access_position from, nearest;
} search;

static bool lies_beyond(const search *s, mf_access_position near, mf_access_position far) {
  return s->forward ? mf_access_precedes(s->f, near, far) : mf_access_precedes(s->f, far, near);
}

static void consider(search *s, mf_operand operand) {
  if (!(mf_accessed_lanes(s->f, operand, s->track.key, s->kind) & s->track.lanes))
    return;
  mf_access_position position = mf_position_of_access(s->f, operand);
  if (position.block == s->from.block && lies_beyond(s, s->from, position) &&
      (!s->nearest.operand || lies_beyond(s, position, s->nearest)))
    s->nearest = position;
}

static bool search_short_list(search *s) {
  const mf_vreg_data *vreg = mf_vreg_at(s->f, s->track.key);
  const mf_operand_list *list = s->kind == MF_USES ? &vreg->uses : &vreg->defs;
  if (list->count > SHORT_LIST)
    return false;
  uint64_t from = mf_access_order(s->f, s->from);
  for (mf_operand operand = list->first; operand; operand = mf_operand_at(s->f, operand)->next) {
    const mf_inst_data *inst = mf_inst_at(s->f, mf_owner_of(s->f, operand));
    bool may_lie_beyond =
        inst->block == s->from.block && (s->forward ? inst->order >= from : inst->order <= from);
    if (may_lie_beyond || mf_opcode_is_phi(inst->opcode))
      consider(s, operand);
  }
  return true;
}

static inline void consider_inst(search *s, mf_inst inst, mf_unit_span span) {
  const mf_function *f = s->f;
  unsigned role = s->kind == MF_DEFS ? MF_DEF : 0;
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (((value->flags & MF_DEF) == role || value->kind == MF_VALUE_REG_MASK) &&
          mf_may_touch_span(value, span) && !mf_is_debug(f, member))
        consider(s, operand);
    }
}

// False if it has grown long, and the search tree should answer instead.
static bool scan_block(search *s) {
  mf_function *f = s->f;
  mf_register_filter filter = mf_filter_for(s->track, s->kind);
  if (!(mf_block_at(f, s->from.block)->filter & filter))
    return true;
  mf_unit_span span = mf_span_of(s->track);
  mf_inst inst = s->from.owner || s->forward ? s->from.owner : mf_block_at(f, s->from.block)->last;
  unsigned limit = mf_has_access_tree(f, s->track.key, s->kind, s->from.block) ? SHORTEST_SCAN : SHORT_SCAN;
  for (unsigned cost = 0; inst; cost++) {
    const mf_inst_data *data = mf_inst_at(f, inst);
    if (cost >= limit) {
      if (mf_access_tree_pays(f, s->track.key, s->kind, s->from.block))
        return false;
      limit = UINT32_MAX;
    }
    if (data->filter & filter) {
      cost += COST_OF_A_LOOK;
      consider_inst(s, inst, span);
    }
    if (s->nearest.operand || inst == s->bound)
      break;
    inst = s->forward ? data->next : data->prev;
  }
  return true;
}

mf_access_position mf_nearest_access(mf_function *f, mf_track track, mf_access_kind kind,
                                     mf_access_position from, bool forward, mf_inst bound) {
  search s = {f, track, kind, forward, bound, from, {0}};
  if (mf_is_virtual(track.key) ? search_short_list(&s) : scan_block(&s))
    return s.nearest;
  return mf_search_access_tree(f, track, kind, from, forward);
}

mf_lanes mf_surviving_lanes(mf_function *f, mf_track track, mf_place from, mf_place to) {
  mf_access_position write = mf_position_at(from);
  while (track.lanes && from.before != to.before &&
         (write = mf_next_write_before(f, track, write, to)).operand)
    track.lanes &= ~mf_effect_of(f, write.operand, track.key).ended;
  return track.lanes;
}

static inline void meet_fate(const mf_function *f, mf_inst inst, uint32_t key, mf_unit_span span,
                             mf_fate *fate) {
  mf_effect all = {0};
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (!mf_may_touch_span(value, span) || mf_is_debug(f, member))
        continue;
      mf_effect effect = mf_effect_of(f, operand, key);
      all.read |= effect.read;
      all.ended |= effect.ended;
    }
  fate->read |= fate->untouched & all.read;
  fate->untouched &= ~(all.read | all.ended);
}

// One look at each mention of a virtual register that has few, as far as its next write. Gives the place
// after that, if there is one.
static mf_place meet_next_write(const mf_function *f, uint32_t vreg, mf_place from, mf_fate *fate) {
  uint64_t start = mf_place_order(f, from);
  uint64_t end = UINT64_MAX;
  mf_inst writer = 0;
  MF_EACH_DEF (def, f, vreg) {
    const mf_inst_data *owner = mf_inst_at(f, mf_owner_of(f, def));
    if (owner->block == from.block && owner->order >= start && owner->order < end) {
      end = owner->order;
      writer = mf_owner_of(f, def);
    }
  }
  MF_EACH_USE (use, f, vreg) {
    const mf_inst_data *owner = mf_inst_at(f, mf_owner_of(f, use));
    if (mf_opcode_is_phi(owner->opcode)
            ? !writer && mf_incoming_block(f, use) == from.block
            : owner->block == from.block && owner->order >= start && owner->order <= end)
      fate->read |= fate->untouched & mf_effect_of(f, use, vreg).read;
  }
  fate->untouched &= ~fate->read;
  MF_EACH_DEF (def, f, vreg)
    if (mf_owner_of(f, def) == writer)
      fate->untouched &= ~mf_effect_of(f, def, vreg).ended;
  return writer ? mf_after(f, writer) : (mf_place){0};
}

mf_fate mf_fate_of(mf_function *f, mf_track track, mf_place from) {
  mf_fate fate = {0, track.lanes};
  if (!mf_is_virtual(track.key)) {
    if (!from.before)
      return fate;
    mf_register_filter filter = mf_filter_for(track, MF_USES);
    filter |= filter << MF_FILTER_WRITE_SHIFT;
    if (!(mf_block_at(f, from.block)->filter & filter))
      return fate;
    mf_unit_span span = mf_span_of(track);
    for (unsigned cost = 0; fate.untouched && from.before && cost < SHORT_SCAN; cost++) {
      if (mf_inst_at(f, from.before)->filter & filter) {
        meet_fate(f, from.before, track.key, span, &fate);
        cost += COST_OF_A_LOOK;
      }
      from.before = mf_inst_at(f, from.before)->next;
    }
    if (!from.before)
      return fate;
  } else if (mf_vreg_at(f, track.key)->uses.count + mf_vreg_at(f, track.key)->defs.count <= 2 * SHORT_LIST) {
    while (from.block && fate.untouched)
      from = meet_next_write(f, track.key, from, &fate);
    return fate;
  }
  for (mf_access_position read = mf_position_at(from); fate.untouched;) {
    track.lanes = fate.untouched;
    read = mf_next_access(f, track, MF_USES, read);
    fate.untouched = mf_surviving_lanes(f, track, from, (mf_place){from.block, read.owner});
    if (!read.operand)
      break;
    fate.read |= fate.untouched & mf_effect_of(f, read.operand, track.key).read;
    fate.untouched &= ~fate.read;
  }
  return fate;
}
