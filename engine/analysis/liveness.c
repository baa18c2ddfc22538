#include "analysis/liveness.h"

#include "analysis/graph.h"
#include "analysis/ranges.h"

enum { FREE_ITEMS = 1 << 20, ITEMS_PER_INST = 32 };

// Block b has two lists: number 2b for its start, and the next for its end.
struct mf_liveness {
  const uint32_t *starts;
  mf_live_in *items;
};

typedef struct {
  mf_arena *arena;
  MF_VECTOR(mf_live_in) items;
  mf_arcs lists; // from a list to an item
} unsorted;

static void add_item(unsorted *all, uint32_t list, mf_reg vreg, mf_lanes lanes) {
  if (!lanes)
    return;
  MF_PUSH(all->arena, all->lists, (mf_arc){list, all->items.count});
  MF_PUSH(all->arena, all->items, (mf_live_in){vreg, lanes});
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
    if (all.items.count > most_items) {
      mf_arena_free(all.arena);
      return NULL;
    }
  }
  mf_graph lists = mf_graph_of(arena, 2 * f->blocks.count, &all.lists);
  mf_liveness *liveness = MF_NEW(arena, mf_liveness, 1);
  *liveness = (mf_liveness){lists.starts, MF_NEW(arena, mf_live_in, all.items.count)};
  for (uint32_t index = 0; index < all.items.count; index++)
    liveness->items[index] = all.items.items[lists.targets[index]];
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
