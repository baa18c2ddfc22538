// A region: the instructions between two boundaries, with what orders them and what they keep in registers.
//
// Nodes are numbered from 0 in the incoming order, and an order is an array of node numbers. Dependences and
// live ranges read the same from either end, so one scheduler serves both directions. An arena owns it all.
#ifndef MF_PASSES_SCHEDULER_REGION_H
#define MF_PASSES_SCHEDULER_REGION_H

#include "analysis/pressure.h"

typedef uint32_t mf_node;

#define MF_NO_NODE UINT32_MAX

// An end of a region, and the direction of work that starts there.
typedef enum { MF_TOP, MF_BOTTOM } mf_end;

static inline mf_end mf_other_end(mf_end end) { return end == MF_TOP ? MF_BOTTOM : MF_TOP; }

// Neighbouring accesses of one kind form a clause, which the hardware issues without a break.
typedef enum {
  MF_NO_CLAUSE,
  MF_SCALAR_LOAD,
  MF_LDS_LOAD,
  MF_VECTOR_LOAD,
  MF_LDS_STORE,
  MF_VECTOR_STORE,
} mf_clause_kind;

// Besides the wave's issue slot, these can be busy.
typedef enum { MF_NO_PIPE, MF_VECTOR_PIPE, MF_MATRIX_PIPE, MF_PIPE_COUNT } mf_pipe;

typedef struct {
  mf_inst inst;
  uint8_t clause_kind, pipe;
  bool belongs_at[2];   // a copy of a physical register, which costs nothing if it stays at that end
  uint16_t issue, busy; // cycles for which it holds the wave, and its pipe
  int32_t latency;      // cycles until its result is there
  int32_t margin[2]; // cycles from each end, for a source that is still on its way or a result that is needed
                     // beyond
  int32_t priority;  // from a spec; higher goes first
  mf_pressure transient; // registers that it needs only while it runs
} mf_node_data;

typedef struct {
  mf_node before, after;
  int32_t latency;
} mf_dependence;

typedef MF_VECTOR(mf_dependence) mf_dependences;

// A dependence, as seen from one of its nodes.
typedef struct {
  uint16_t node;
  int16_t latency;
} mf_link;

// Lanes of a register that hold one value. It is live from the first node that touches it to the last.
typedef struct {
  mf_reg reg;
  mf_lanes lanes;
  uint32_t touches;
  uint8_t file, weight;
  bool crosses[2];
} mf_range;

typedef struct {
  mf_block block;
  uint32_t count;
  mf_node_data *nodes;
  mf_node *order;   // a legal one of low pressure, from which each search starts
  mf_pressure peak; // of that order
  bool is_steered;  // some node has a priority

  // Each node's links, to the nodes that must be nearer to that end.
  mf_link *links[2];
  uint32_t *first_link[2];

  MF_VECTOR(mf_range) ranges;
  mf_ids touched; // each node's ranges
  uint32_t *first_touched;
  mf_pressure pressure_at[2];
} mf_region;

#define MF_EACH_LINK(link, region, node, end)                                                                \
  for (const mf_link *(link) = (region)->links[end] + (region)->first_link[end][node],                       \
                     *link##_end = (region)->links[end] + (region)->first_link[end][(node) + 1];             \
       (link) < link##_end; (link)++)
// `range` points at the number of each range that the node touches.
#define MF_EACH_RANGE(range, region, node)                                                                   \
  for (const uint32_t *(range) = (region)->touched.items + (region)->first_touched[node],                    \
                      *range##_end = (region)->touched.items + (region)->first_touched[(node) + 1];          \
       (range) < range##_end; (range)++)

static inline mf_node *mf_incoming_order(const mf_region *region, mf_arena *arena) {
  mf_node *order = MF_NEW(arena, mf_node, region->count);
  for (mf_node node = 0; node < region->count; node++)
    order[node] = node;
  return order;
}

// The node at that position, counted from that end.
static inline mf_node mf_node_at(const mf_region *region, const mf_node *order, mf_end from,
                                 uint32_t position) {
  return order[from == MF_TOP ? position : region->count - 1 - position];
}

// A number that compares as the pair does.
static inline int64_t mf_ranked(int32_t first, int32_t second) { return first * ((int64_t)1 << 32) + second; }

#endif
