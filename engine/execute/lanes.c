// Runs the operations that pick a lane or a register by a number.
#include "execute/wave.h"

enum { NO_LANE = MF_MAX_LANES, ROW = 16 };

static unsigned lane_by_dpp(uint32_t control, unsigned lane, unsigned wave_size) {
  unsigned row = lane & -ROW;
  unsigned column = lane % ROW;
  unsigned amount = control % ROW;
  switch (control >> 4) {
  case 0x10: return column + amount < ROW ? lane + amount : NO_LANE; // row_shl
  case 0x11: return column >= amount ? lane - amount : NO_LANE;      // row_shr
  case 0x12: return row + (column - amount) % ROW;                   // row_ror
  case 0x15: return row + amount;                                    // row_share
  case 0x16: return lane ^ amount;                                   // row_xmask
  default: break;
  }
  switch (control) {
  case 0x130: return lane + 1 < wave_size ? lane + 1 : NO_LANE; // wave_shl
  case 0x134: return (lane + 1) % wave_size;                    // wave_rol
  case 0x138: return lane ? lane - 1 : NO_LANE;                 // wave_shr
  case 0x13c: return (lane - 1) % wave_size;                    // wave_ror
  case 0x140: return lane ^ 15;                                 // row_mirror
  case 0x141: return lane ^ 7;                                  // row_half_mirror
  case 0x142: return row ? row - 1 : NO_LANE;                   // row_bcast:15
  case 0x143: return lane >= 32 ? 31 : NO_LANE;                 // row_bcast:31
  default: return (lane & -4U) + (control >> lane % 4 * 2 & 3); // quad_perm
  }
}

// From gfx10 on, LDS permutes within 32 lanes.
static unsigned lane_by_address(const mf_wave *w, const mf_uop *uop, unsigned lane, uint32_t address) {
  unsigned span = mf_function_of(w->x)->subtarget.generation / 2 == 5 ? 32 : w->size;
  return (lane & -span) + (address + uop->number) / 4 % span;
}

static unsigned source_lane(const mf_wave *w, const mf_uop *uop, unsigned lane, uint64_t picker) {
  uint32_t pattern = uop->number;
  switch (uop->variety) {
  case MF_DPP: return lane_by_dpp(pattern, lane, w->size);
  case MF_DPP8: return (lane & -8U) + (pattern >> lane % 8 * 3 & 7);
  case MF_SWIZZLE:
    return pattern & 0x8000 ? lane_by_dpp(pattern & 0xff, lane, w->size)
                            : (lane & 32) + ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  case MF_GATHER: return lane_by_address(w, uop, lane, (uint32_t)picker);
  case MF_ROW:
  case MF_OTHER_ROW:
    picker >>= uop->sources[1].count > 1 ? lane % ROW * 4 : 0;
    return ((lane & -ROW) ^ (uop->variety == MF_OTHER_ROW ? ROW : 0)) + picker % ROW;
  default: return (lane ^ pattern) % w->size;
  }
}

// LLVM keeps a virtual register's value only in the lanes that are active.
static uint32_t undefined_of_lane(mf_slot source, const uint32_t *undefined, unsigned lane, uint64_t active) {
  return source.flags & MF_SLOT_VIRTUAL && source.flags & MF_SLOT_VECTOR && !(active >> lane & 1)
             ? UINT32_MAX
             : undefined[lane];
}

void mf_run_shuffle(mf_wave *w, const mf_uop *uop) {
  uint64_t active = mf_lanes_chosen(w, uop);
  uint64_t written = 0;
  uint64_t unsure = 0;
  uint8_t from[MF_MAX_LANES];
  mf_lane_row spare[3];
  const uint32_t *low = mf_read_word(w, uop->sources[1], 0, MF_VALUES, spare[0]);
  const uint32_t *high = mf_read_word(w, uop->sources[1], 1, MF_VALUES, spare[1]);
  memset(from, NO_LANE, sizeof from);
  MF_EACH_WORD_BIT (lane, active) {
    if (w->is_careful && mf_read_word(w, uop->sources[1], 0, MF_UNDEFINED, spare[2])[lane])
      unsure |= uop->variety == MF_SCATTER ? UINT64_MAX : mf_lane_bit(lane);
    if (uop->variety == MF_SCATTER) {
      from[lane_by_address(w, uop, lane, low[lane])] = lane;
    } else {
      unsigned source = source_lane(w, uop, lane, mf_pair(high[lane], low[lane]));
      from[lane] =
          source != NO_LANE && (active >> source & 1 || uop->offset & MF_FETCH_INACTIVE) ? source : NO_LANE;
    }
    if (uop->offset >> (4 + lane / ROW) & uop->offset >> lane / 4 % 4 & 1 &&
        (from[lane] != NO_LANE || uop->offset & MF_BOUND_CTRL))
      written |= mf_lane_bit(lane);
  }
  w->shuffled = written;
  mf_slot source = uop->sources[0];
  mf_slot result = uop->results[0];
  source.bits = result.bits = 0;
  for (unsigned index = 0; index < result.count; index++) {
    mf_lane_row moved[2] = {0};
    const uint32_t *values = mf_read_word(w, source, index, MF_VALUES, spare[0]);
    const uint32_t *undefined = w->is_careful ? mf_read_word(w, source, index, MF_UNDEFINED, spare[1]) : NULL;
    MF_EACH_WORD_BIT (lane, written) {
      moved[0][lane] = from[lane] == NO_LANE ? 0 : values[from[lane]];
      if (undefined)
        moved[1][lane] = unsure >> lane & 1      ? UINT32_MAX
                         : from[lane] == NO_LANE ? 0
                                                 : undefined_of_lane(source, undefined, from[lane], active);
    }
    mf_write_word(w, result, index, moved[0], moved[1], w->all_lanes);
  }
}

void mf_run_lane_move(mf_wave *w, const mf_uop *uop) {
  mf_lane_row spare;
  uint64_t active = mf_lanes_chosen(w, uop);
  mf_scalar picker =
      uop->sources[1].count ? mf_read_scalar(w, uop->sources[1]) : (mf_scalar){mf_lowest_lane(active), 0};
  unsigned lane = picker.bits % w->size;
  uint32_t unsure = picker.undefined % w->size ? UINT32_MAX : 0;
  if (uop->kind == MF_UOP_WRITE_LANE) {
    mf_scalar value = mf_read_scalar(w, uop->sources[0]);
    mf_row_of_word(w, uop->results[0].word, MF_VALUES)[lane] = value.bits;
    if (w->is_careful)
      mf_row_of_word(w, uop->results[0].word, MF_UNDEFINED)[lane] = value.undefined;
    if (unsure)
      memset(mf_row_of_word(w, uop->results[0].word, MF_UNDEFINED), UINT8_MAX, sizeof(mf_lane_row));
    return;
  }
  mf_scalar value = {mf_read_word(w, uop->sources[0], 0, MF_VALUES, spare)[lane], unsure};
  if (w->is_careful)
    value.undefined |= undefined_of_lane(
        uop->sources[0], mf_read_word(w, uop->sources[0], 0, MF_UNDEFINED, spare), lane, active);
  mf_write_scalar(w, uop->results[0], value);
}

// Before the loop that llc builds for it, each lane may have an index of its own.
void mf_run_indexed(mf_wave *w, const mf_uop *uop) {
  bool is_write = uop->kind == MF_UOP_WRITE_INDEXED;
  mf_slot registers = is_write ? uop->results[0] : uop->sources[0];
  mf_slot value = is_write ? uop->sources[0] : uop->results[0];
  mf_lane_row spare[2];
  const uint32_t *indices = mf_read_word(w, uop->sources[1], 0, MF_VALUES, spare[0]);
  const uint32_t *undefined =
      w->is_careful ? mf_read_word(w, uop->sources[1], 0, MF_UNDEFINED, spare[1]) : NULL;
  value.count = is_write && value.flags & MF_SLOT_VECTOR ? 1 : value.count;
  for (uint64_t left = registers.flags & MF_SLOT_VECTOR ? mf_lanes_chosen(w, uop) : 1, alike = 0; left;
       left &= ~alike) {
    uint32_t index = indices[mf_lowest_lane(left)];
    bool is_unsure = false;
    alike = 0;
    MF_EACH_WORD_BIT (lane, left)
      if (indices[lane] == index) {
        alike |= mf_lane_bit(lane);
        is_unsure |= undefined && undefined[lane];
      }
    index += uop->offset;
    mf_slot picked = {registers.word + index, registers.flags & MF_SLOT_VECTOR ? 1 : value.count,
                      .flags = registers.flags};
    bool is_inside = index < registers.count && index + picked.count <= registers.count;
    if (is_inside)
      mf_copy_words(w, is_write ? picked : value, is_write ? value : picked, alike);
    if (is_write && (is_unsure || !is_inside))
      mf_stop_as_undefined(w, "an index lies past its registers");
    else if (is_unsure || !is_inside)
      mf_undefine(w, value, alike);
  }
}
