#include "solver/dispatch.h"

#include "builtins/queries.h"

// A large function has a few hundred distinct opcodes.
enum { SMALLEST_CACHE = 32, LARGEST_CACHE = 1024 };

const mf_dispatcher *mf_dispatcher_of(mf_run *run, uint32_t group) {
  mf_dispatcher *dispatcher = &run->dispatchers[group];
  if (dispatcher->group)
    return dispatcher;
  dispatcher->group = &run->program->groups[group];
  if (dispatcher->group->filter) {
    uint32_t size = SMALLEST_CACHE;
    while (size < LARGEST_CACHE && size < run->f->insts.count / 2)
      size *= 2;
    dispatcher->mask = size - 1;
    dispatcher->entries = MF_NEW(run->arena, struct mf_dispatch_entry, size);
  }
  return dispatcher;
}

// An observer is to hear of the clauses that a trait stops, too.
uint64_t mf_run_filter(mf_run *run, const mf_dispatcher *dispatcher, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(run->f, inst);
  run->admitted = dispatcher->group->unfiltered;
  mf_invoke(run, dispatcher->group->filter,
            (const mf_datum[]){opcode, mf_opcode_tells_traits(run->f, inst) && !run->is_observed});
  if (!mf_inst_at(run->f, inst)->next_member)
    dispatcher->entries[opcode & dispatcher->mask] = (struct mf_dispatch_entry){run->admitted, opcode};
  return run->admitted;
}
