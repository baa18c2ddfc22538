// Cutting a function into regions, and finding what orders each of them.
#ifndef MF_PASSES_SCHEDULER_GRAPH_H
#define MF_PASSES_SCHEDULER_GRAPH_H

#include "analysis/liveness.h"
#include "passes/scheduler/region.h"
#include "passes/scheduler/scheduler.h"

typedef MF_VECTOR(mf_region) mf_regions;

// In layout order, and in the arena. Each starts with a legal order: the incoming one, unless the code or the
// steering asks for another.
mf_regions mf_find_regions(mf_function *f, mf_arena *arena, const mf_liveness *liveness,
                           const mf_steering *steering);

// The rest is for the files that build one region.

// What a walk up the function knows of a virtual register.
typedef struct {
  mf_lanes lanes, live;
  uint8_t file;
  mf_block live_in_block; // `live` holds only there
  uint32_t read_at;       // the number of instructions that had been walked at its last read
  uint32_t mention;       // its index in `mentions`, if that names it
} mf_tracked_reg;

// A virtual register of the region.
typedef struct {
  mf_reg reg;
  mf_lanes cuts; // each lane at which some operand's part starts or stops
  mf_lanes live_at[2];
  uint32_t distance; // from the region's end to the next read
  uint32_t first_piece;
} mf_mention;

typedef struct {
  mf_function *f;
  mf_arena *arena, *scratch;
  mf_region *region;
  mf_tracked_reg *tracked;
  MF_VECTOR(mf_mention) mentions;
  mf_dependences dependences;
  uint32_t *latest_from; // each node's latest dependence, plus one
  mf_dependences weak_dependences;
} mf_graph_builder;

// Either node may be MF_NO_NODE.
void mf_depend(mf_graph_builder *builder, mf_node before, mf_node after, int32_t latency);
// A dependence that is dropped if it would close a cycle, like the artificial edges of LLVM's IGroupLP.
void mf_depend_weakly(mf_graph_builder *builder, mf_node before, mf_node after);
// Turns the dependences so far into links.
void mf_link_nodes(mf_graph_builder *builder);

void mf_order_registers(mf_graph_builder *builder);
void mf_order_memory(mf_graph_builder *builder);
void mf_obey_sched_barriers(mf_graph_builder *builder);
// These need links.
void mf_order_pipelines(mf_graph_builder *builder);
void mf_apply_steering(mf_graph_builder *builder, const mf_steering *steering);
// Sets the region's first order.
void mf_accept_weak_dependences(mf_graph_builder *builder);

#endif
