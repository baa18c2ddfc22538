// Runs a group's rules or clauses at a node, behind the one opcode dispatch.
#ifndef MF_SOLVER_DISPATCH_H
#define MF_SOLVER_DISPATCH_H

#include "solver/state.h"

// It does not change once it is made, so a loop may keep a copy.
const mf_dispatcher *mf_dispatcher_of(mf_run *run, uint32_t group);
uint64_t mf_run_filter(mf_run *run, const mf_group *group, mf_inst inst, struct mf_dispatch_entry *entry);

// The questions about an opcode whose answers are cached: each of the target's maps, and these.
enum { MF_IF_IT_EXISTS = MF_MAP_COUNT, MF_COMMUTED };
// Finds the answer, and puts it in the cache.
mf_opcode mf_answer_of_opcode(mf_run *run, uint32_t question, mf_opcode opcode);

// Those that are worth running at an instruction, of a group that has a filter.
static inline uint64_t mf_filtered_rules(mf_run *run, const mf_dispatcher *dispatcher, mf_inst inst,
                                         const mf_inst_data *data) {
  struct mf_dispatch_entry *entry = &dispatcher->entries[data->opcode & dispatcher->mask];
  return __builtin_expect(entry->opcode == data->opcode && !data->next_member, 1)
             ? entry->rules
             : mf_run_filter(run, dispatcher->group, inst, entry);
}

// The first instruction from this one on, in its block, that the group's filter admits; or none. Instructions
// mostly follow each other by number. The inner loop bets on that, so that the processor need not wait for
// each link before it loads the next instruction.
static inline mf_inst mf_first_admitted(mf_run *run, const mf_dispatcher *dispatcher, mf_inst inst) {
  while (inst) {
    const mf_inst_data *data = mf_inst_at(run->f, inst);
    for (;; data++) {
      if (mf_filtered_rules(run, dispatcher, inst, data))
        return inst;
      if (data->next != ++inst)
        break;
    }
    inst = data->next;
  }
  return 0;
}

// A step of a sweep over the function, with the cursor of mf_next_inst_anywhere.
static inline mf_inst mf_next_admitted(mf_run *run, const mf_dispatcher *dispatcher, mf_cursor *cursor) {
  const mf_dispatcher copy = *dispatcher; // which stays in registers
  while (!(cursor->at = mf_first_admitted(run, &copy, cursor->at)) && cursor->end) {
    cursor->at = mf_block_at(run->f, cursor->end)->first;
    cursor->end = mf_block_at(run->f, cursor->end)->next;
  }
  return mf_next_inst(run->f, cursor);
}

static inline uint64_t mf_rules_at(mf_run *run, const mf_dispatcher *dispatcher, uint32_t node) {
  return dispatcher->entries ? mf_filtered_rules(run, dispatcher, node, mf_inst_at(run->f, node))
                             : dispatcher->group->unfiltered;
}

// Runs those in the mask in their order. True as soon as one is a clause that fires and is the last
// to.
MF_ALWAYS_INLINE bool mf_run_rules(mf_run *run, const mf_dispatcher *dispatcher, uint32_t node,
                                   uint64_t rules) {
  const mf_datum argument = node;
  run->task.node = node;
  for (const struct mf_dispatch_target *targets = dispatcher->targets;; targets += 64) {
    for (uint64_t left = rules; left; left &= left - 1) {
      const struct mf_dispatch_target *target = &targets[__builtin_ctzll(left)];
      run->task.rule = target->rule;
      if (!(uint8_t)target->routine(run, &argument))
        continue;
      if (!dispatcher->group->fires_all || !mf_is_visited(run->f, dispatcher->group->anchor, node))
        return true;
      // It may have changed the opcode.
      rules = mf_rules_at(run, dispatcher, node);
      left = (rules | left) & -(left & -left);
      run->task.node = node;
    }
    if (__builtin_expect(targets == dispatcher->last_targets, 1))
      return false;
  }
}

#endif
