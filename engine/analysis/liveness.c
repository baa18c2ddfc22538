#include "analysis/liveness.h"

#include "analysis/ranges.h"

enum { FREE_ITEMS = 1 << 20, ITEMS_PER_INST = 32 };

// Block b has two lists: number 2b for its start, and the next for its end.
struct mf_liveness {
  const uint32_t *starts;
  mf_live_in *items;
};

// Consecutive items mostly have the same register and lanes, which are kept once for each such run.
typedef struct {
  mf_live_in item;
  uint32_t count;
} run;

typedef struct {
  mf_arena *arena;
  mf_ids lists; // the list to which each item belongs
  MF_VECTOR(run) runs;
} unsorted;

static void add_item(unsorted *all, uint32_t list, mf_reg vreg, mf_lanes lanes) {
  if (!lanes)
    return;
  if (!all->runs.count || MF_LAST(all->runs).item.reg != vreg || MF_LAST(all->runs).item.lanes != lanes)
    MF_PUSH(all->arena, all->runs, (run){.item = {vreg, lanes}});
  MF_LAST(all->runs).count++;
  MF_PUSH(all->arena, all->lists, list);
}

// A counting sort, which keeps the registers of each list in rising order.
static const mf_liveness *sort_into_lists(mf_arena *arena, const unsorted *all, uint32_t list_count) {
  uint32_t *starts = MF_NEW(arena, uint32_t, (size_t)list_count + 2);
  mf_liveness *liveness = MF_NEW(arena, mf_liveness, 1);
  *liveness = (mf_liveness){starts, MF_NEW(arena, mf_live_in, all->lists.count)};
  MF_EACH_ITEM (list, all->lists)
    starts[*list + 2]++;
  for (uint32_t list = 0; list < list_count; list++)
    starts[list + 2] += starts[list + 1];
  const mf_ids lists = all->lists;
  uint32_t next = 0;
  MF_EACH_ITEM (each, all->runs)
    for (uint32_t end = next + each->count; next < end; next++)
      liveness->items[starts[lists.items[next] + 1]++] = each->item;
  return liveness;
}

const mf_liveness *mf_compute_liveness(mf_function *f, mf_arena *arena) {
  size_t most_items = FREE_ITEMS + (size_t)ITEMS_PER_INST * f->insts.count;
  unsorted all = {.arena = mf_arena_child(arena)};
  for (mf_reg vreg = MF_FIRST_VREG; vreg < MF_FIRST_VREG + f->vregs.count; vreg++) {
    if (mf_is_local(f, vreg))
      continue;
    mf_value whole = mf_use(vreg);
    mf_live_range range = mf_find_range(f, (mf_track){vreg, mf_lanes_of(f, &whole)});
    MF_EACH_ITEM (block, *range.blocks) {
      add_item(&all, 2 * *block, vreg, mf_marked(range.at_start, *block));
      add_item(&all, 2 * *block + 1, vreg, mf_marked(range.at_end, *block));
    }
    if (all.lists.count > most_items) {
      mf_arena_free(all.arena);
      return NULL;
    }
  }
  const mf_liveness *liveness = sort_into_lists(arena, &all, 2 * f->blocks.count);
  mf_arena_free(all.arena);
  return liveness;
}

static mf_live_list list_at(const mf_liveness *liveness, uint32_t list) {
  const uint32_t *start = &liveness->starts[list];
  return (mf_live_list){liveness->items + start[0], start[1] - start[0]};
}

mf_live_list mf_live_at_start(const mf_liveness *liveness, mf_block block) {
  return list_at(liveness, 2 * block);
}

mf_live_list mf_live_at_end(const mf_liveness *liveness, mf_block block) {
  return list_at(liveness, 2 * block + 1);
}

mf_lanes mf_lanes_in(mf_live_list list, mf_reg vreg) {
  for (uint32_t low = 0, high = list.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (list.items[middle].reg == vreg)
      return list.items[middle].lanes;
    if (list.items[middle].reg < vreg)
      low = middle + 1;
    else
      high = middle;
  }
  return 0;
}
