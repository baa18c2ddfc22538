// One walk up the function cuts it into regions, and knows what is live at the ends of each.
#include "analysis/effects.h"
#include "passes/scheduler/graph.h"
#include "passes/scheduler/machine.h"

// A longer run is cut, so that no step can cost more than a constant for each instruction.
enum { LONGEST_REGION = 8192 };
_Static_assert(LONGEST_REGION <= UINT16_MAX, "a link holds the number of a node");

typedef struct {
  mf_graph_builder builder;
  const mf_steering *steering;
  mf_subtarget timed;
  mf_regions regions;
  mf_block block;
  uint32_t walked;
  mf_pressure pressure;
} walk;

static mf_tracked_reg *tracked(const walk *w, mf_reg reg) {
  mf_tracked_reg *known = &w->builder.tracked[reg - MF_FIRST_VREG];
  if (known->live_in_block != w->block)
    known->live = 0;
  known->live_in_block = w->block;
  return known;
}

static void set_live(walk *w, mf_tracked_reg *known, mf_lanes lanes) {
  if (lanes == known->live)
    return;
  int32_t change = __builtin_popcountll(lanes) - __builtin_popcountll(known->live);
  w->pressure.of[known->file] += change;
  known->live = lanes;
}

static void mention(walk *w, mf_reg reg, mf_tracked_reg *known, mf_lanes lanes, uint32_t region_end) {
  mf_graph_builder *builder = &w->builder;
  if (known->mention >= builder->mentions.count || builder->mentions.items[known->mention].reg != reg) {
    known->mention = builder->mentions.count;
    MF_PUSH(builder->arena, builder->mentions,
            (mf_mention){.reg = reg,
                         .live_at[MF_BOTTOM] = known->live,
                         .distance = known->read_at ? region_end - known->read_at : 0});
  }
  builder->mentions.items[known->mention].cuts |= lanes ^ lanes << 1;
}

// Steps over the instruction's writes, or over its reads.
static void step_over(walk *w, mf_inst inst, unsigned def_flag, uint32_t region_end) {
  const mf_function *f = w->builder.f;
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (!mf_is_virtual(mf_reg_of(f, operand)) || (value->flags & MF_DEF) != def_flag)
        continue;
      mf_tracked_reg *known = tracked(w, value->reg);
      mf_lanes lanes = mf_lanes_of(f, value) & known->lanes;
      mention(w, value->reg, known, lanes, region_end);
      if (def_flag) {
        set_live(w, known, value->flags & MF_UNDEF ? 0 : known->live & ~lanes);
      } else if (mf_is_read(value)) {
        set_live(w, known, known->live | lanes);
        known->read_at = w->walked;
      }
    }
}

static void step_up(walk *w, mf_inst inst, uint32_t region_end) {
  w->walked++;
  step_over(w, inst, MF_DEF, region_end);
  if (!mf_is_phi(w->builder.f, inst))
    step_over(w, inst, 0, region_end);
}

static void build(walk *w, mf_region *region, mf_inst first) {
  mf_graph_builder *builder = &w->builder;
  builder->region = region;
  builder->scratch = mf_arena_child(builder->arena);
  builder->dependences.count = builder->weak_dependences.count = 0;
  builder->latest_from = MF_NEW(builder->scratch, uint32_t, region->count);
  region->nodes = MF_NEW(builder->arena, mf_node_data, region->count);
  for (mf_node node = 0; node < region->count; node++, first = mf_inst_at(builder->f, first)->next)
    region->nodes[node] = mf_describe_node(builder->f, &w->timed, first);
  mf_order_registers(builder);
  mf_order_memory(builder);
  mf_obey_sched_barriers(builder);
  mf_link_nodes(builder);
  mf_order_pipelines(builder);
  if (w->steering)
    mf_apply_steering(builder, w->steering);
  mf_accept_weak_dependences(builder);
  mf_arena_free(builder->scratch);
}

// Takes the region that ends with `last`, and returns the instruction before it.
static mf_inst take_region(walk *w, mf_inst last) {
  const mf_function *f = w->builder.f;
  mf_region region = {.block = w->block};
  uint32_t end = w->walked;
  mf_inst first = last;
  w->builder.mentions.count = 0;
  for (; last && region.count < LONGEST_REGION && !mf_is_boundary(f, last);
       last = mf_inst_at(f, last)->prev) {
    step_up(w, last, end);
    region.count++;
    first = last;
  }
  region.pressure_at[MF_TOP] = w->pressure;
  MF_EACH_ITEM (mentioned, w->builder.mentions)
    mentioned->live_at[MF_TOP] = tracked(w, mentioned->reg)->live;
  build(w, &region, first);
  MF_PUSH(w->builder.arena, w->regions, region);
  return last;
}

static void walk_block(walk *w, mf_block block, mf_live_list live) {
  const mf_function *f = w->builder.f;
  w->block = block;
  w->pressure = (mf_pressure){0};
  for (const mf_live_in *item = live.items; live.count--; item++) {
    mf_tracked_reg *known = tracked(w, item->reg);
    set_live(w, known, item->lanes & known->lanes);
  }
  for (mf_inst inst = mf_block_at(f, block)->last; inst;) {
    if (mf_is_boundary(f, inst)) {
      step_up(w, inst, w->walked);
      inst = mf_inst_at(f, inst)->prev;
    } else {
      inst = take_region(w, inst);
    }
  }
}

static mf_tracked_reg *track_regs(const mf_function *f, mf_arena *arena) {
  mf_tracked_reg *all = MF_NEW(arena, mf_tracked_reg, f->vregs.count);
  for (uint32_t index = 0; index < f->vregs.count; index++) {
    mf_class class = f->vregs.items[index].class;
    all[index] = (mf_tracked_reg){.lanes = class ? mf_class_lanes(class) : 1, .file = mf_file_of(class)};
  }
  return all;
}

mf_regions mf_find_regions(mf_function *f, mf_arena *arena, const mf_liveness *liveness,
                           const mf_steering *steering) {
  walk w = {.builder = {.f = f, .arena = arena, .tracked = track_regs(f, arena)},
            .steering = steering,
            .timed = mf_timed_subtarget(f)};
  for (mf_block block = f->last_block; block; block = mf_block_at(f, block)->prev)
    walk_block(&w, block, mf_live_at_end(liveness, block));
  for (uint32_t low = 0, high = w.regions.count; low + 1 < high; low++, high--) {
    mf_region swapped = w.regions.items[low];
    w.regions.items[low] = w.regions.items[high - 1];
    w.regions.items[high - 1] = swapped;
  }
  mf_discard(w.builder.tracked, f->vregs.count * sizeof *w.builder.tracked);
  return w.regions;
}
