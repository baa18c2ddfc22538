// Memory. Only the words that a run writes are kept; the others are a function of their spot.
#include "execute/wave.h"

enum { MOST_CELLS = 1 << 19, MOST_EVENTS = 1 << 14 };

mf_memory_cell *mf_find_cell(const mf_trace *trace, mf_spot spot) {
  uint64_t number = mf_map_get(&trace->cell_numbers, spot);
  return number ? &trace->cells.items[number - 1] : NULL;
}

static uint32_t *recent_cell(mf_wave *w, mf_spot spot) {
  return &w->recent_cells[(spot / 4 + (spot >> 32) * 251) % MF_COUNT(w->recent_cells)];
}

// It spares most searches of the map.
static inline mf_memory_cell *find_recent_cell(mf_wave *w, mf_spot spot) {
  uint32_t index = *recent_cell(w, spot);
  mf_memory_cell *cell = index < w->trace->cells.count ? &w->trace->cells.items[index] : NULL;
  return cell && cell->spot == spot ? cell : NULL;
}

static inline const mf_memory_cell *find_cell(mf_wave *w, mf_spot spot) {
  const mf_memory_cell *cell = find_recent_cell(w, spot);
  return cell ? cell : mf_find_cell(w->trace, spot);
}

static mf_scalar unwritten(mf_wave *w, mf_spot spot) {
  bool is_own_stack = mf_space_of(spot) == MF_IN_SCRATCH && (uint32_t)spot >= w->abi->own_stack;
  return (mf_scalar){mf_input_word(&w->launch, spot, w->trace->barriers),
                     is_own_stack && w->is_careful ? UINT32_MAX : 0};
}

static mf_scalar load_word(mf_wave *w, mf_spot spot, uint32_t bits, unsigned lane) {
  const mf_memory_cell *cell = w->written_regions & mf_region_bit(spot) ? find_cell(w, spot) : NULL;
  mf_scalar word = cell ? (mf_scalar){cell->value, cell->undefined} : unwritten(w, spot);
  if (w->is_careful && mf_races_at(w, spot, bits, lane, false, false))
    word.undefined = UINT32_MAX;
  return word;
}

mf_scalar mf_load_bytes(mf_wave *w, mf_spot spot, unsigned bytes, unsigned lane) {
  unsigned shift = spot % 4 * 8;
  uint64_t mask = mf_low_bits(8 * bytes);
  mf_scalar both = load_word(w, spot & -4ULL, (uint32_t)(mask << shift), lane);
  if (mask << shift >> 32) {
    mf_scalar next = load_word(w, mf_spot_after(spot & -4ULL, 4), mask << shift >> 32, lane);
    both = (mf_scalar){both.bits | next.bits << 32, both.undefined | next.undefined << 32};
  }
  return (mf_scalar){both.bits >> shift & mask, both.undefined >> shift & mask};
}

bool mf_load_row(mf_wave *w, const mf_spot *spots, unsigned offset, uint64_t lanes, mf_lane_row values) {
  if (!mf_input_row(&w->launch, spots, offset, lanes, w->trace->barriers, values))
    return false;
  if (w->written_regions & mf_region_bit(spots[mf_lowest_lane(lanes)] + offset))
    MF_EACH_WORD_BIT (lane, lanes) {
      const mf_memory_cell *cell = find_cell(w, spots[lane] + offset);
      if (cell)
        values[lane] = cell->value;
    }
  return true;
}

// `bits` are about to be written.
static mf_memory_cell *find_or_add_cell(mf_wave *w, mf_spot spot, uint32_t bits) {
  mf_trace *trace = w->trace;
  uint64_t *number = mf_map_slot(&trace->cell_numbers, spot);
  if (!*number) {
    mf_scalar old = bits == UINT32_MAX ? (mf_scalar){0} : unwritten(w, spot);
    MF_RESERVE(w->run_arena, trace->cells, trace->cells.count + 1);
    trace->cells.items[trace->cells.count++] =
        (mf_memory_cell){.value = old.bits, .undefined = old.undefined};
    *number = trace->cells.count;
    w->written_regions |= mf_region_bit(spot);
    trace->addresses += mf_space_of(spot) == MF_IN_SCRATCH ? 0 : mf_mix(spot);
    if (trace->cells.count > MOST_CELLS)
      mf_stop(w, MF_RAN_TOO_LONG, "it writes too much memory");
  }
  return &trace->cells.items[*recent_cell(w, spot) = *number - 1];
}

static inline void store_word(mf_wave *w, mf_spot spot, uint32_t bits, unsigned lane, mf_scalar value) {
  mf_trace *trace = w->trace;
  mf_memory_cell *cell = find_recent_cell(w, spot);
  cell = cell ? cell : find_or_add_cell(w, spot, bits);
  if (w->is_careful && mf_races_at(w, spot, bits, lane, true, (cell->value ^ value.bits) & bits))
    value.undefined = UINT32_MAX;
  *cell = (mf_memory_cell){.spot = spot,
                           .value = (cell->value & ~bits) | (value.bits & bits),
                           .undefined = (cell->undefined & ~bits) | (value.undefined & bits),
                           .written = cell->written | bits,
                           .barriers = trace->barriers,
                           .uop = w->uop - w->x->uops.items,
                           .count = cell->count + 1,
                           .lane = lane};
  if (w->options.keeps_history && mf_space_of(spot) == MF_IN_GLOBAL)
    store_word(w, mf_spot_at(MF_IN_HISTORY, mf_hash_pair(spot, cell->count) << 2), bits, lane, value);
}

void mf_store_bytes(mf_wave *w, mf_spot spot, unsigned bytes, unsigned lane, mf_scalar value) {
  unsigned shift = spot % 4 * 8;
  uint64_t mask = mf_low_bits(8 * bytes) << shift;
  value = (mf_scalar){value.bits << shift, value.undefined << shift};
  store_word(w, spot & -4ULL, (uint32_t)mask, lane, value);
  if (mask >> 32)
    store_word(w, mf_spot_after(spot & -4ULL, 4), mask >> 32, lane,
               (mf_scalar){value.bits >> 32, value.undefined >> 32});
}

void mf_add_event(mf_wave *w, unsigned lane, mf_spot spot, mf_scalar value) {
  bool is_own_stack =
      mf_space_of(spot) == MF_IN_SCRATCH && (uint32_t)spot >= MF_CALLERS_STACK * w->abi->has_caller;
  w->trace->addresses += is_own_stack ? 0 : mf_mix(spot);
  MF_PUSH(
      w->run_arena, w->trace->events[lane],
      (mf_event){is_own_stack ? MF_OWN_STACK : spot, value.bits, value.undefined, w->uop - w->x->uops.items});
  if (w->trace->events[lane].count > MOST_EVENTS)
    mf_stop(w, MF_RAN_TOO_LONG, "it makes too many volatile accesses");
}
