// The half of analysis/values.h that goes from a definition to its readers, and from a read to its inputs.
#include "analysis/active_lanes.h"
#include "analysis/state.h"
#include "analysis/values.h"

// A search from one operand to those at the other end of its values. It gathers them in `all->found`.
typedef struct {
  mf_function *f;
  uint32_t limit;
  bool (*test)(const void *data, mf_operand use); // of readers, if there is one
  const void *data;
  struct mf_analyses *all;
  mf_track track;
  bool may_be_masked;
  mf_place start;
} collection;

static bool is_full(const collection *c) { return c->all->found.count >= c->limit; }

static void gather(collection *c, mf_operand operand) {
  mf_ids *found = &c->all->found;
  if (!found->count || MF_LAST(*found) != operand)
    MF_PUSH(c->f->arena, *found, operand);
}

static void visit_later(collection *c, mf_place place, mf_lanes lanes) {
  lanes = mf_mark(&c->all->collected, place.block, lanes);
  if (lanes)
    MF_PUSH(c->f->arena, c->all->to_collect, (mf_block_visit){place, lanes});
}

static mf_lanes lanes_ended_by(const collection *c, mf_operand write) {
  return c->may_be_masked && mf_is_masked_write(c->f, write) ? 0
                                                             : mf_effect_of(c->f, write, c->track.key).ended;
}

static mf_lanes surviving_lanes(const collection *c, mf_track track, mf_place from, mf_place to) {
  mf_access_position write = mf_position_at(from);
  while (track.lanes && (write = mf_next_write_before(c->f, track, write, to)).operand)
    track.lanes &= ~lanes_ended_by(c, write.operand);
  return track.lanes;
}

// A reader under the same mask as a later write gets all of its lanes from that.
static bool is_fed_by_another(const collection *c, mf_operand use) {
  mf_operand def = c->may_be_masked ? mf_whole_input(c->f, use) : 0;
  return def && def != mf_last_definition(c->f, *mf_value_of(c->f, use), c->start);
}

static inline void meet_read(collection *c, mf_operand use, mf_lanes lanes) {
  if (lanes && (!c->test || c->test(c->data, use)) && !is_fed_by_another(c, use))
    gather(c, use);
}

// Most values of physical registers end within a few instructions, where one scan finds reads and writes
// alike. It advances the visit.
static void scan_for_readers(collection *c, mf_block_visit *visit) {
  enum { MOST_STEPS = 24 };
  const mf_function *f = c->f;
  mf_track track = {c->track.key, visit->lanes};
  mf_register_filter filter = mf_filter_for(track, MF_USES);
  filter |= filter << MF_FILTER_WRITE_SHIFT;
  mf_unit_span span = mf_span_of(track);
  for (unsigned steps = 0; steps < MOST_STEPS && visit->place.before && visit->lanes && !is_full(c);
       steps++) {
    mf_inst inst = visit->place.before;
    mf_lanes ended = 0;
    MF_EACH_MEMBER (member, f, mf_inst_at(f, inst)->filter & filter ? inst : 0)
      MF_EACH_OPERAND (operand, f, member)
        if (mf_may_touch_span(mf_value_of(f, operand), span) && !mf_is_debug(f, member)) {
          mf_effect effect = mf_effect_of(f, operand, track.key);
          meet_read(c, operand, visit->lanes & effect.read);
          ended |= effect.ended;
        }
    visit->lanes &= ~ended;
    visit->place.before = mf_inst_at(f, inst)->next;
  }
}

// Gives the lanes that last to the block's end, if they may have more readers.
static mf_lanes search_for_readers(collection *c, mf_block_visit visit) {
  mf_function *f = c->f;
  mf_track track = {c->track.key, visit.lanes};
  if (!c->may_be_masked && !mf_is_track_live(f, c->track, visit.lanes, visit.place))
    return 0;
  mf_access_position read = mf_position_at(visit.place);
  while (track.lanes && !is_full(c) && (read = mf_next_access(f, track, MF_USES, read)).operand) {
    track.lanes = surviving_lanes(c, track, visit.place, (mf_place){read.block, read.owner});
    visit.place.before = read.owner;
    meet_read(c, read.operand, track.lanes & mf_effect_of(f, read.operand, track.key).read);
  }
  return is_full(c) ? 0 : surviving_lanes(c, track, visit.place, mf_block_end(visit.place.block));
}

static void visit_readers(collection *c, mf_block_visit visit) {
  mf_function *f = c->f;
  bool is_scanned = !mf_is_virtual(c->track.key) && !c->may_be_masked;
  if (is_scanned)
    scan_for_readers(c, &visit);
  if (!visit.lanes || is_full(c))
    return;
  if (!is_scanned || visit.place.before)
    visit.lanes = search_for_readers(c, visit);
  if (!visit.lanes ||
      (!c->may_be_masked && !mf_is_track_live(f, c->track, visit.lanes, mf_block_end(visit.place.block))))
    return;
  MF_EACH_ITEM (edge, mf_block_at(f, visit.place.block)->succs)
    visit_later(c, mf_block_start(f, edge->block), visit.lanes);
}

static void visit_inputs(collection *c, mf_block_visit visit) {
  mf_function *f = c->f;
  mf_track track = {c->track.key, visit.lanes};
  mf_access_position write = mf_position_at(visit.place);
  // The writes of one instruction happen together.
  mf_lanes ended = 0;
  for (mf_inst owner = 0; track.lanes && (write = mf_previous_access(f, track, MF_DEFS, write)).operand;) {
    track.lanes &= write.owner == owner ? MF_ALL_LANES : ~ended;
    owner = write.owner;
    if (mf_effect_of(f, write.operand, track.key).defined & track.lanes)
      gather(c, write.operand);
    ended |= lanes_ended_by(c, write.operand);
  }
  MF_EACH_ITEM (pred, mf_block_at(f, visit.place.block)->preds)
    visit_later(c, mf_block_end(*pred), track.lanes & ~ended);
}

static mf_ids *walk(collection c, const mf_value *value, mf_place start,
                    void (*visit)(collection *c, mf_block_visit visit)) {
  mf_function *f = c.f;
  c.all = mf_analyses_of(f);
  c.may_be_masked = mf_may_be_masked(f, value);
  c.start = start;
  mf_tracks tracks = mf_tracks_of(f, value);
  c.all->found.count = 0;
  MF_EACH_TRACK (track, tracks) {
    c.track = *track;
    mf_clear_marks(f, &c.all->collected);
    c.all->to_collect.count = 0;
    visit(&c, (mf_block_visit){start, track->lanes});
    for (uint32_t next = 0; next < c.all->to_collect.count && !is_full(&c); next++)
      visit(&c, c.all->to_collect.items[next]);
    c.all->steps_without_graph += c.all->to_collect.count + c.all->found.count;
  }
  return &c.all->found;
}

static mf_ids *walk_to_readers(collection c, mf_operand def) {
  return walk(c, mf_value_of(c.f, def), mf_after(c.f, mf_owner_of(c.f, def)), visit_readers);
}

static void append_distinct(mf_ids *found, mf_arena *arena, mf_ids *out) {
  mf_sort_ids(found);
  for (uint32_t index = 0; index < found->count; index++)
    if (!index || found->items[index] != found->items[index - 1])
      MF_PUSH(arena, *out, found->items[index]);
}

static bool reads_from(const mf_function *f, mf_operand use, mf_operand def) {
  mf_reg reg = mf_reg_of(f, def);
  return mf_effect_of(f, use, reg).read & mf_effect_of(f, def, reg).defined;
}

// The first use from this one on that reads what the only definition of its register writes.
static mf_operand reader_from(const mf_function *f, mf_operand use, mf_operand def) {
  while (use && !reads_from(f, use, def))
    use = mf_operand_at(f, use)->next;
  return use;
}

static bool is_only_def(const mf_function *f, mf_operand def) {
  return mf_only_def(f, mf_reg_of(f, def)) == def;
}

static mf_operand first_reader(const mf_function *f, mf_operand def) {
  return reader_from(f, mf_vreg_at(f, mf_reg_of(f, def))->uses.first, def);
}

static mf_operand next_reader(const mf_function *f, mf_operand use, mf_operand def) {
  return reader_from(f, mf_operand_at(f, use)->next, def);
}

bool mf_is_live_in_any_lane(mf_function *f, mf_value value, mf_place place) {
  return mf_is_live(f, value, place) ||
         (mf_may_be_masked(f, &value) &&
          walk((collection){f, .limit = 1}, &value, place, visit_readers)->count);
}

bool mf_has_reader(mf_function *f, mf_operand def) {
  if (is_only_def(f, def))
    return first_reader(f, def);
  return mf_is_live_in_any_lane(f, *mf_value_of(f, def), mf_after(f, mf_owner_of(f, def)));
}

bool mf_has_such_reader(mf_function *f, mf_operand def, bool (*test)(const void *data, mf_operand use),
                        const void *data) {
  if (!is_only_def(f, def))
    return walk_to_readers((collection){f, .limit = 1, .test = test, .data = data}, def)->count;
  mf_operand use = first_reader(f, def);
  while (use && !test(data, use))
    use = next_reader(f, use, def);
  return use;
}

mf_operand mf_sole_reader(mf_function *f, mf_operand def) {
  if (is_only_def(f, def)) {
    mf_operand use = first_reader(f, def);
    return use && !next_reader(f, use, def) ? use : 0;
  }
  const mf_ids *found = walk_to_readers((collection){f, .limit = 2}, def);
  return found->count == 1 ? found->items[0] : 0;
}

void mf_collect_readers(mf_function *f, mf_operand def, mf_arena *arena, mf_ids *uses) {
  if (!is_only_def(f, def)) {
    append_distinct(walk_to_readers((collection){f, .limit = UINT32_MAX}, def), arena, uses);
    return;
  }
  for (mf_operand use = first_reader(f, def); use; use = next_reader(f, use, def))
    MF_PUSH(arena, *uses, use);
}

void mf_collect_inputs(mf_function *f, mf_operand use, mf_arena *arena, mf_ids *defs) {
  if (!mf_is_read(mf_value_of(f, use)))
    return;
  mf_operand def = mf_only_def(f, mf_reg_of(f, use));
  if (!def && mf_may_be_masked(f, mf_value_of(f, use)) && mf_whole_input(f, use))
    MF_PUSH(arena, *defs, mf_whole_input(f, use));
  else if (!def)
    append_distinct(
        walk((collection){f, .limit = UINT32_MAX}, mf_value_of(f, use), mf_place_of(f, use), visit_inputs),
        arena, defs);
  else if (reads_from(f, use, def))
    MF_PUSH(arena, *defs, def);
}
