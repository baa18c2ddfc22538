// The edges `inputs` and `readers`. A question is at first answered by a search. The graph of reaching
// definitions is built once those searches have cost a fair part of it, so a spec that asks little never pays
// for it.
#include "analysis/values.h"
#include "solver/state.h"

// A step may use the graph until its first edit.
bool mf_graph_neighbours(const mf_run *run, uint32_t node, bool wants_inputs, const uint32_t **first,
                         const uint32_t **end) {
  if (!run->graph || run->graph_version != run->f->version)
    return false;
  const uint32_t *starts = wants_inputs ? run->graph->input_starts : run->graph->reader_starts;
  const uint32_t *nodes = wants_inputs ? run->graph->inputs : run->graph->readers;
  *first = nodes ? nodes + starts[node] : NULL;
  *end = nodes ? nodes + starts[node + 1] : NULL;
  return true;
}

mf_cursor mf_start_reaching(mf_run *run, uint32_t k, mf_operand operand, bool wants_inputs) {
  mf_function *f = run->f;
  mf_ids *list = &run->lists[k >> 1];
  bool stops_at_merges = k & 1;
  bool needs_search = !mf_only_def(f, mf_reg_of(f, operand));
  if (needs_search && !run->graph && run->graph_version == f->version)
    run->graph = mf_reaching_if_it_pays(f);
  list->count = 0;
  const uint32_t *node = NULL;
  const uint32_t *end = NULL;
  if (needs_search && mf_graph_neighbours(run, operand, wants_inputs, &node, &end)) {
    for (; node != end && *node < run->graph->first_merge; node++)
      MF_PUSH(run->arena, *list, *node);
    // As a search gives them.
    if (node == end) {
      mf_sort_ids(list);
      return mf_cursor_at(0);
    }
    if (stops_at_merges)
      return (mf_cursor){.at = *node, .steps = MF_SHORT_LOOP};
    list->count = 0;
  }
  (wants_inputs ? mf_collect_inputs : mf_collect_readers)(f, operand, run->arena, list);
  return mf_cursor_at(0);
}
