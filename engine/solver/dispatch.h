// The one opcode dispatch: which rules of a group are worth running at a node.
#ifndef MF_SOLVER_DISPATCH_H
#define MF_SOLVER_DISPATCH_H

#include "solver/state.h"

const mf_dispatcher *mf_dispatcher_of(mf_run *run, uint32_t group);
uint64_t mf_run_filter(mf_run *run, const mf_dispatcher *dispatcher, mf_inst inst);

static inline uint64_t mf_rules_at_inst(mf_run *run, const mf_dispatcher *dispatcher, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(run->f, inst);
  const struct mf_dispatch_entry *entry = &dispatcher->entries[data->opcode & dispatcher->mask];
  return entry->opcode == data->opcode && !data->next_member ? entry->rules
                                                             : mf_run_filter(run, dispatcher, inst);
}

static inline uint64_t mf_rules_at(mf_run *run, const mf_dispatcher *dispatcher, uint32_t node) {
  return dispatcher->entries ? mf_rules_at_inst(run, dispatcher, node) : dispatcher->group->unfiltered;
}

// Goes through the group's rules that are in the mask, in their order, as pointers to their numbers.
#define MF_EACH_RULE(rule, program, group, mask)                                                             \
  for (const uint32_t *first_ = (program)->members + (group)->first_member,                                  \
                      *end_ = first_ + (group)->member_count, *(rule) = NULL;                                \
       first_ < end_; first_ += end_ - first_ < 64 ? end_ - first_ : 64)                                     \
    for (uint64_t left_ = (mask);                                                                            \
         left_ && __builtin_ctzll(left_) < end_ - first_ && ((rule) = first_ + __builtin_ctzll(left_));      \
         left_ &= left_ - 1)

#endif
