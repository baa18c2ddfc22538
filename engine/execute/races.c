// Finds the cells whose value a compiler need not keep: where lanes race, and where accesses meet that the IR
// promises to be apart. It asks the metadata, and not the alias analysis, which is among what is being
// judged.
#include "execute/wave.h"

// The lanes in which one operation touched a cell since the last barrier or fence.
typedef struct touch {
  struct touch *next;
  const mf_uop *uop;
  uint64_t lanes;
  uint32_t bits, syncs;
  bool is_write;
} touch;

// A cell that more operations touch is seldom a private one.
enum { MOST_COMPARED = 32 };

static mf_accesses accesses_of(const mf_wave *w, const mf_uop *uop) {
  return mf_accesses_of(mf_origin_of(w->x, uop)->f, mf_origin_of(w->x, uop)->inst);
}

static bool are_distinct_objects(const mf_pointer *a, const mf_pointer *b) {
  return a->object_kind && b->object_kind && a->object != b->object &&
         (a->object_kind != MF_OBJECT_ARGUMENT || b->object_kind != MF_OBJECT_ARGUMENT);
}

static bool are_promised_apart(const mf_wave *w, const mf_uop *a, const mf_uop *b) {
  const mf_function *f = mf_origin_of(w->x, a)->f;
  if (a->is_invariant || b->is_invariant)
    return true;
  if (a == b || f != mf_origin_of(w->x, b)->f)
    return false;
  mf_accesses first = accesses_of(w, a);
  mf_accesses second = accesses_of(w, b);
  for (const mf_access *x = first.items; x && x < first.items + first.count; x++)
    for (const mf_access *y = second.items; y && y < second.items + second.count; y++)
      if (mf_scopes_separate(f, x, y) || mf_types_separate(f, x, y) ||
          are_distinct_objects(&x->pointer, &y->pointer))
        return true;
  return false;
}

static bool is_ordered(const mf_uop *uop) { return uop->kind == MF_UOP_ATOMIC || uop->is_volatile; }

// A lane that made the earlier access itself is ordered after it, and with that after the whole wave's.
static bool conflicts(const mf_wave *w, const touch *earlier, unsigned lane, bool is_write,
                      bool changes_value) {
  const mf_uop *uop = w->uop;
  // The scalar cache does not see stores.
  if (are_promised_apart(w, earlier->uop, uop) || (!is_write && uop->lanes == MF_ON_SCALARS))
    return true;
  if (earlier->syncs != w->syncs || earlier->lanes >> lane & 1 ||
      (is_ordered(earlier->uop) && is_ordered(uop)))
    return false;
  return !is_write || !earlier->is_write || changes_value;
}

bool mf_races_at(mf_wave *w, mf_spot cell, uint32_t bits, unsigned lane, bool is_write, bool changes_value) {
  if (w->options.races)
    return mf_map_get(w->options.races, cell);
  if (mf_space_of(cell) > MF_IN_SCRATCH)
    return false;
  touch **first = (touch **)mf_map_slot(&w->touches, cell);
  touch *own = NULL;
  unsigned count = 0;
  for (touch *earlier = *first; earlier && count++ < MOST_COMPARED; earlier = earlier->next) {
    if ((earlier->is_write || is_write) && earlier->bits & bits &&
        conflicts(w, earlier, lane, is_write, changes_value))
      *mf_map_slot(&w->trace->races, cell) = true;
    if (earlier->uop == w->uop && earlier->is_write == is_write && earlier->bits == bits &&
        earlier->syncs == w->syncs)
      own = earlier;
  }
  if (!own) {
    own = MF_NEW(w->run_arena, touch, 1);
    *own = (touch){*first, w->uop, .bits = bits, .syncs = w->syncs, .is_write = is_write};
    *first = own;
  }
  own->lanes |= w->uop->lanes == MF_ON_SCALARS ? w->exec : mf_lane_bit(lane);
  if (w->touches.count > 1 << 21)
    mf_stop(w, MF_RAN_TOO_LONG, "it touches too much memory");
  return false;
}
