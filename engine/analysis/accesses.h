// The nearest read or write of a register within a block, in logarithmic time at worst, through any edits.
//
// Virtual and physical registers are both seen as tracks: some of the 64 lanes of a key. A virtual register
// is its own key. The key of a physical one is a group of 64 units, with a lane for each.
#ifndef MF_ANALYSIS_ACCESSES_H
#define MF_ANALYSIS_ACCESSES_H

#include "ir/ir.h"

// Most instructions read $exec or $mode. They have a key apart, so that questions about $scc do not meet
// them.
enum { MF_UNIT_GROUPS = (MF_UNIT_COUNT + 63) / 64, MF_BUSY_KEY = MF_UNIT_GROUPS, MF_PHYSICAL_KEYS };

typedef struct {
  uint32_t key;
  mf_lanes lanes;
} mf_track;

// A register's units are consecutive, and at most 64.
typedef struct {
  unsigned count;
  mf_track items[2];
} mf_tracks;

// The tracks that make up the value: none if it is no register.
static inline mf_tracks mf_tracks_of(const mf_function *f, const mf_value *value) {
  if (value->kind != MF_VALUE_REG || !value->reg)
    return (mf_tracks){0};
  if (mf_is_virtual(value->reg))
    return (mf_tracks){1, {{value->reg, mf_lanes_of(f, value)}}};
  if (value->reg == MF_REG_MODE)
    return (mf_tracks){1, {{MF_BUSY_KEY, 0x10}}};
  // Instructions name all of $exec in wave32 too, but its upper half plays no part.
  if (value->reg == MF_REG_EXEC)
    return (mf_tracks){1, {{MF_BUSY_KEY, f->subtarget.wave_size == 32 ? 0x3 : 0xf}}};
  if (value->reg == MF_REG_EXEC_LO || value->reg == MF_REG_EXEC_HI)
    return (mf_tracks){1, {{MF_BUSY_KEY, value->reg == MF_REG_EXEC_LO ? 0x3 : 0xc}}};
  const mf_reg_info *info = &mf_reg_infos[value->reg];
  mf_lanes units = MF_ALL_LANES >> (64 - info->unit_count);
  uint32_t key = info->first_unit / 64;
  unsigned shift = info->first_unit % 64;
  mf_lanes spilled = units >> 1 >> (63 - shift);
  return (mf_tracks){spilled ? 2 : 1, {{key, units << shift}, {key + 1, spilled}}};
}

#define MF_EACH_TRACK(track, tracks)                                                                         \
  for (const mf_track *(track) = (tracks).items; (track) < (tracks).items + (tracks).count; (track)++)

static inline bool mf_values_overlap(const mf_function *f, const mf_value *a, const mf_value *b) {
  if (a->kind != MF_VALUE_REG || b->kind != MF_VALUE_REG)
    return false;
  if (mf_is_virtual(a->reg | b->reg))
    return a->reg == b->reg && mf_lanes_of(f, a) & mf_lanes_of(f, b);
  return mf_regs_overlap(a->reg, b->reg);
}
// Whether an operand of the instruction or bundle has all of the flags, and overlaps the value.
bool mf_touches_value(const mf_function *f, mf_inst inst, mf_value value, unsigned flags);

// Lanes of one key. An `undef` write and a call's mask end values without defining new ones. A whole virtual
// register counts as all 64 lanes, so that its class does not matter.
typedef struct {
  mf_lanes read, ended, defined;
} mf_effect;

// The lanes of the key that the value names.
static inline mf_lanes mf_lanes_in_key(const mf_function *f, const mf_value *value, uint32_t key) {
  if (value->kind != MF_VALUE_REG)
    return 0;
  if (mf_is_virtual(value->reg))
    return value->reg == key ? mf_subreg_lanes(value->subreg) : 0;
  mf_tracks tracks = mf_tracks_of(f, value);
  MF_EACH_TRACK (track, tracks)
    if (track->key == key)
      return track->lanes;
  return 0;
}

// The register units from the first to the last of a physical track.
typedef struct {
  unsigned first, end;
} mf_unit_span;

static inline mf_unit_span mf_span_of(mf_track track) {
  if (track.key != MF_BUSY_KEY)
    return track.lanes ? (mf_unit_span){(64 * track.key) + (unsigned)__builtin_ctzll(track.lanes),
                                        (64 * track.key) + 64 - (unsigned)__builtin_clzll(track.lanes)}
                       : (mf_unit_span){0};
  return (mf_unit_span){0, MF_UNIT_COUNT};
}

static inline bool mf_reg_meets_span(mf_reg physical, mf_unit_span span) {
  const mf_reg_info *info = &mf_reg_infos[physical];
  return info->first_unit < span.end && (unsigned)info->first_unit + info->unit_count > span.first;
}

// A quick test for scans: false if the value has nothing to do with those units.
static inline bool mf_may_touch_span(const mf_value *value, mf_unit_span span) {
  if (value->kind != MF_VALUE_REG)
    return value->kind == MF_VALUE_REG_MASK;
  return !mf_is_virtual(value->reg) && mf_reg_meets_span(value->reg, span);
}

static inline mf_effect mf_effect_of(const mf_function *f, mf_operand operand, uint32_t key) {
  const mf_value *value = mf_value_of(f, operand);
  if (value->kind == MF_VALUE_REG_MASK)
    return (mf_effect){.ended = key < MF_UNIT_GROUPS ? ~mf_preserved_units(f, value)[key] : 0};
  mf_lanes lanes = mf_lanes_in_key(f, value, key);
  if (!(value->flags & MF_DEF))
    return (mf_effect){.read = value->flags & (MF_UNDEF | MF_INTERNAL) ? 0 : lanes};
  if (!lanes || (key == MF_BUSY_KEY && mf_is_pin(f, operand)))
    return (mf_effect){0};
  return (mf_effect){.ended = value->flags & MF_UNDEF && mf_is_virtual(key) ? MF_ALL_LANES : lanes,
                     .defined = lanes};
}

// Accesses are ordered by instruction, then by operand. A PHI reads after all else in the incoming block, and
// has no `owner` there.
typedef struct {
  mf_block block;
  mf_inst owner;
  mf_operand operand;
} mf_access_position;

mf_access_position mf_position_of_access(const mf_function *f, mf_operand operand);

static inline uint64_t mf_access_order(const mf_function *f, mf_access_position position) {
  return position.owner ? mf_inst_at(f, position.owner)->order : UINT64_MAX;
}

static inline bool mf_access_precedes(const mf_function *f, mf_access_position a, mf_access_position b) {
  return a.owner == b.owner ? a.operand < b.operand : mf_access_order(f, a) < mf_access_order(f, b);
}

// Just before every access that follows the place.
static inline mf_access_position mf_position_at(mf_place place) {
  return (mf_access_position){place.block, place.before, 0};
}

typedef enum { MF_USES, MF_DEFS } mf_access_kind;

// An instruction or block whose filter has none of these bits has no such access of a physical track.
mf_register_filter mf_filter_for(mf_track track, mf_access_kind kind);

// The nearest that reads or ends a lane of the track; its `operand` is none if there is none. Given a
// `bound`, the search may give up after that instruction.
mf_access_position mf_nearest_access(mf_function *f, mf_track track, mf_access_kind kind,
                                     mf_access_position from, bool forward, mf_inst bound);

static inline mf_access_position mf_next_access(mf_function *f, mf_track track, mf_access_kind kind,
                                                mf_access_position from) {
  return mf_nearest_access(f, track, kind, from, true, 0);
}
static inline mf_access_position mf_previous_access(mf_function *f, mf_track track, mf_access_kind kind,
                                                    mf_access_position from) {
  return mf_nearest_access(f, track, kind, from, false, 0);
}

// The next write after `from` that comes before the place, in their block.
static inline mf_access_position mf_next_write_before(mf_function *f, mf_track track, mf_access_position from,
                                                      mf_place end) {
  mf_access_position write = mf_nearest_access(f, track, MF_DEFS, from, true, end.before);
  return write.operand && mf_access_precedes(f, write, mf_position_at(end)) ? write : (mf_access_position){0};
}

// The lanes of the track that no instruction ends between two places of one block.
mf_lanes mf_surviving_lanes(mf_function *f, mf_track track, mf_place from, mf_place to);

// What first happens to each lane between a place and its block's end.
typedef struct {
  mf_lanes read, untouched;
} mf_fate;

mf_fate mf_fate_of(mf_function *f, mf_track track, mf_place from);

#endif
