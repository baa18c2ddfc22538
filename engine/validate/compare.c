// Compares what two runs left to be seen.
#include "validate/trial.h"

static bool is_visible(const mf_pairing *pair, mf_spot spot) {
  return mf_space_of(spot) != MF_IN_SCRATCH || (pair->abi->has_caller && (uint32_t)spot < MF_CALLERS_STACK);
}

static const mf_uop *uop_at(const mf_trace *trace, uint32_t index) { return &trace->x->uops.items[index]; }

static mf_mismatch mismatch_of_cells(mf_mismatch_kind kind, const mf_trace *const traces[2],
                                     const mf_memory_cell *const cells[2]) {
  mf_mismatch found = {.kind = kind};
  for (int side = MF_AFTER; side >= MF_BEFORE; side--)
    if (cells[side]) {
      found.lane = cells[side]->lane;
      found.spots[MF_BEFORE] = found.spots[MF_AFTER] = cells[side]->spot;
      found.values[side] = cells[side]->value;
      found.uops[side] = uop_at(traces[side], cells[side]->uop);
    }
  return found;
}

// A store of an undefined value may be left out.
static mf_mismatch_kind compare_cell(const mf_memory_cell *before, const mf_memory_cell *after) {
  uint32_t defined = before->written & ~before->undefined;
  if (defined & ~(after ? after->written : 0))
    return MF_LOST_WRITE;
  if (!after || !defined)
    return MF_NO_MISMATCH;
  if ((before->value ^ after->value) & ~before->undefined)
    return MF_OTHER_VALUE;
  return mf_space_of(before->spot) <= MF_IN_GDS && before->barriers != after->barriers ? MF_PASSED_BARRIER
                                                                                       : MF_NO_MISMATCH;
}

static mf_mismatch compare_memory(const mf_pairing *pair, const mf_trace *before, const mf_trace *after) {
  const mf_trace *const traces[] = {before, after};
  uint32_t twin_count = 0;
  MF_EACH_ITEM (cell, before->cells) {
    // Mostly, both write in the same order.
    size_t index = cell - before->cells.items;
    const mf_memory_cell *twin = index < after->cells.count && after->cells.items[index].spot == cell->spot
                                     ? &after->cells.items[index]
                                     : mf_find_cell(after, cell->spot);
    twin_count += twin != NULL;
    mf_mismatch_kind kind = is_visible(pair, cell->spot) ? compare_cell(cell, twin) : MF_NO_MISMATCH;
    if (kind)
      return mismatch_of_cells(kind, traces, (const mf_memory_cell *[]){cell, twin});
  }
  if (!pair->options->allows_effects && twin_count < after->cells.count)
    MF_EACH_ITEM (cell, after->cells)
      if (is_visible(pair, cell->spot) && !mf_find_cell(before, cell->spot))
        return mismatch_of_cells(MF_EXTRA_WRITE, traces, (const mf_memory_cell *[]){NULL, cell});
  return (mf_mismatch){0};
}

static bool is_same_event(const mf_trace *const traces[2], const mf_event *before, const mf_event *after) {
  return before->spot == after->spot && !((before->value ^ after->value) & ~before->undefined) &&
         uop_at(traces[MF_BEFORE], before->uop)->kind == uop_at(traces[MF_AFTER], after->uop)->kind;
}

static mf_mismatch compare_events(const mf_pairing *pair, const mf_trace *const traces[2], unsigned lane) {
  bool allows_more = pair->options->allows_effects;
  for (uint32_t at[2] = {0, 0};; at[MF_AFTER]++) {
    const mf_event *events[2];
    for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
      events[side] =
          at[side] < traces[side]->events[lane].count ? &traces[side]->events[lane].items[at[side]] : NULL;
    if (!events[MF_BEFORE] && (allows_more || !events[MF_AFTER]))
      return (mf_mismatch){0};
    if (events[MF_BEFORE] && events[MF_AFTER] && is_same_event(traces, events[MF_BEFORE], events[MF_AFTER])) {
      at[MF_BEFORE]++;
    } else if (!allows_more || !events[MF_AFTER]) {
      mf_mismatch found = {.kind = MF_OTHER_EVENT, .lane = lane};
      for (unsigned side = MF_BEFORE; side <= MF_AFTER; side++)
        if (events[side]) {
          found.spots[side] = events[side]->spot;
          found.values[side] = events[side]->value;
          found.uops[side] = uop_at(traces[side], events[side]->uop);
        }
      return found;
    }
  }
}

mf_mismatch mf_compare_traces(const mf_pairing *pair, const mf_trace *before, const mf_trace *after) {
  if (after->ending != MF_FINISHED)
    return (mf_mismatch){MF_OTHER_ENDING, .uops = {before->last, after->last}};
  mf_mismatch found = compare_memory(pair, before, after);
  for (unsigned lane = 0; !found.kind && lane < MF_MAX_LANES; lane++)
    found = compare_events(pair, (const mf_trace *[]){before, after}, lane);
  if (!found.kind && (pair->options->allows_effects ? after->barriers < before->barriers
                                                    : after->barriers != before->barriers))
    return (mf_mismatch){MF_OTHER_BARRIERS, .values = {before->barriers, after->barriers}};
  return found;
}

// A number that may be either of two may be any between them, and a little beyond. A sign says nothing of the
// bits below it, in a word or in a half.
static uint32_t loose_bits(uint32_t a, uint32_t b) {
  uint32_t signs = (a ^ b) & 0x80008000;
  uint32_t others = (a ^ b) & ~signs;
  return signs | (others ? UINT32_MAX >> __builtin_clz(others) : 0);
}

bool mf_loosen_trace(mf_arena *arena, mf_trace *trace, const mf_trace *variant) {
  MF_EACH_ITEM (cell, trace->cells) {
    const mf_memory_cell *other = mf_find_cell(variant, cell->spot);
    cell->undefined |= other && other->barriers == cell->barriers
                           ? loose_bits(cell->value, other->value) | other->undefined
                           : UINT32_MAX;
    // The low word of a double that came out exact this time.
    mf_memory_cell *low =
        cell->spot % 8 && other && cell->value != other->value ? mf_find_cell(trace, cell->spot - 4) : NULL;
    if (low && !(low->value & 0xffff))
      low->undefined = UINT32_MAX;
  }
  MF_EACH_ITEM (other, variant->cells) {
    uint64_t *number = mf_map_slot(&trace->cell_numbers, other->spot);
    if (!*number) {
      MF_PUSH(arena, trace->cells, *other);
      MF_LAST(trace->cells).undefined = UINT32_MAX;
      *number = trace->cells.count;
    }
  }
  for (unsigned lane = 0; lane < MF_MAX_LANES; lane++) {
    if (trace->events[lane].count != variant->events[lane].count)
      return false;
    for (uint32_t n = 0; n < trace->events[lane].count; n++) {
      mf_event *event = &trace->events[lane].items[n];
      const mf_event *other = &variant->events[lane].items[n];
      if (event->spot != other->spot)
        return false;
      event->undefined |= loose_bits(event->value, other->value) | other->undefined;
    }
  }
  return variant->ending == MF_FINISHED && trace->barriers == variant->barriers;
}
