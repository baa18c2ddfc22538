// How a spec steers the scheduler.
#include "passes/scheduler/graph.h"
#include "solver/extern.h"

// A node can go only after all that it needs, so those are as urgent as it is.
static void share_urgency(mf_region *region) {
  for (mf_node node = region->count; node--;) {
    int32_t priority = region->nodes[node].priority;
    MF_EACH_LINK (link, region, node, MF_TOP)
      if (priority > 0)
        region->nodes[link->node].priority = mf_greater(region->nodes[link->node].priority, priority);
  }
}

void mf_apply_steering(mf_graph_builder *builder, const mf_steering *steering) {
  mf_region *region = builder->region;
  mf_map node_of = {.arena = builder->scratch}; // plus one, so that a stranger is MF_NO_NODE
  for (mf_node node = 0; node < region->count; node++)
    *mf_map_slot(&node_of, region->nodes[node].inst) = node + 1;
  for (mf_node node = 0; node < region->count; node++) {
    mf_advice advice = steering->advise(steering->data, region->nodes[node].inst);
    region->nodes[node].priority = advice.priority;
    region->is_steered |= advice.priority != 0;
    mf_depend_weakly(builder, (mf_node)(mf_map_get(&node_of, advice.follows) - 1), node);
    mf_depend_weakly(builder, node, (mf_node)(mf_map_get(&node_of, advice.precedes) - 1));
  }
  share_urgency(region);
}

typedef struct {
  mf_run *run;
  mf_datum priority, follows, precedes;
} adviser;

static mf_advice ask_spec(void *data, mf_inst inst) {
  const adviser *spec = data;
  mf_datum answer = MF_CALL(spec->run, spec->priority, inst);
  int64_t priority = answer ? mf_to_int(answer) : 0;
  return (mf_advice){
      .priority = (int32_t)(priority > INT32_MAX    ? INT32_MAX
                            : priority < -INT32_MAX ? -INT32_MAX
                                                    : priority),
      .follows = (mf_inst)MF_CALL(spec->run, spec->follows, inst),
      .precedes = (mf_inst)MF_CALL(spec->run, spec->precedes, inst),
  };
}

static mf_datum schedule(mf_run *run, const mf_datum *arguments) {
  adviser spec = {run, arguments[0], arguments[1], arguments[2]};
  mf_schedule_function(mf_run_function(run), mf_run_settings_of(run), &(mf_steering){ask_spec, &spec});
  return 0;
}

const mf_extern mf_scheduler_externs[] = {
    {"schedule", "(def(inst): int, def(inst): inst, def(inst): inst)", schedule},
    {0},
};
