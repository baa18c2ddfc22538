#include "passes/scheduler/cost.h"

typedef struct {
  const mf_region *region;
  int32_t *issued_at;
  int32_t clock, free_at[MF_PIPE_COUNT];
  int32_t scalars_awaited_at, scalars_done_at;
} wave;

// Scalar loads return in any order, so a wait for one is a wait for all.
static int32_t operands_ready_at(wave *w, mf_node node) {
  int32_t ready_at = w->region->nodes[node].margin[MF_TOP];
  MF_EACH_LINK (link, w->region, node, MF_TOP) {
    int32_t issued_at = w->issued_at[link->node];
    ready_at = mf_greater(ready_at, issued_at + link->latency);
    if (link->latency && w->region->nodes[link->node].clause_kind == MF_SCALAR_LOAD &&
        issued_at >= w->scalars_awaited_at) {
      ready_at = mf_greater(ready_at, w->scalars_done_at);
      w->scalars_awaited_at = w->clock;
    }
  }
  return ready_at;
}

// Accesses in a clause share their cache lines and their slot in the memory pipeline.
static int32_t cost_of_new_clause(const mf_node_data *data) {
  return data->clause_kind ? data->latency / (data->clause_kind == MF_VECTOR_LOAD ? 4 : 10) : 0;
}

mf_duration mf_time_order(const mf_region *region, const mf_node *order, int32_t *issued_at) {
  wave w = {.region = region, .issued_at = issued_at};
  int32_t needed_until = 0;
  int32_t clauses = 0;
  mf_clause_kind clause = MF_NO_CLAUSE;
  for (uint32_t position = 0; position < region->count; position++) {
    const mf_node_data *data = &region->nodes[order[position]];
    int32_t start = mf_greater(w.clock, operands_ready_at(&w, order[position]));
    if (data->pipe) {
      start = mf_greater(start, w.free_at[data->pipe]);
      w.free_at[data->pipe] = start + data->busy;
    }
    if (data->clause_kind != clause || start >= w.clock + data->latency / 2)
      clauses += cost_of_new_clause(data);
    if (data->issue)
      clause = data->clause_kind;
    if (data->clause_kind == MF_SCALAR_LOAD)
      w.scalars_done_at = start + data->latency;
    issued_at[order[position]] = start;
    w.clock = start + data->issue;
    needed_until = mf_greater(needed_until, start + data->margin[MF_BOTTOM]);
  }
  return (mf_duration){w.clock, mf_greater(0, needed_until - w.clock), clauses};
}

int32_t mf_least_cycles(const mf_region *region, int32_t *ready_at) {
  int32_t issue_cycles = 0;
  int32_t chain = 0;
  for (uint32_t position = 0; position < region->count; position++) {
    mf_node node = region->order[position];
    ready_at[node] = region->nodes[node].margin[MF_TOP];
    MF_EACH_LINK (link, region, node, MF_TOP)
      ready_at[node] = mf_greater(
          ready_at[node], ready_at[link->node] + mf_greater(link->latency, region->nodes[link->node].issue));
    issue_cycles += region->nodes[node].issue;
    chain = mf_greater(chain, ready_at[node] + region->nodes[node].issue);
  }
  return mf_greater(issue_cycles, chain);
}

int32_t mf_least_clause_cycles(const mf_region *region) {
  unsigned seen = 0;
  int32_t cycles = 0;
  for (mf_node node = 0; node < region->count; node++) {
    const mf_node_data *data = &region->nodes[node];
    cycles += seen >> data->clause_kind & 1 ? 0 : cost_of_new_clause(data);
    seen |= 1U << data->clause_kind;
  }
  return cycles;
}

mf_profile mf_profile_order(const mf_region *region, const mf_node *order, uint32_t *seen) {
  memset(seen, 0, region->ranges.count * sizeof *seen);
  mf_pressure now = region->pressure_at[MF_TOP];
  mf_profile profile = {now, 0};
  for (uint32_t position = 0; position < region->count; position++) {
    mf_pressure before = now;
    MF_EACH_RANGE (index, region, order[position]) {
      const mf_range *range = &region->ranges.items[*index];
      if (!seen[*index]++ && !range->crosses[MF_TOP])
        now.of[range->file] += range->weight;
      if (seen[*index] == range->touches && !range->crosses[MF_BOTTOM])
        now.of[range->file] -= range->weight;
    }
    mf_pressure during =
        mf_pressure_sum(mf_pressure_max(before, now), region->nodes[order[position]].transient);
    profile.peak = mf_pressure_max(profile.peak, during);
    profile.area += now.of[MF_VGPRS];
  }
  return profile;
}
