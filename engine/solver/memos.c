// Results that are remembered for an epoch: of a term that reads no variable, or of a long loop at one
// source.
#include "solver/state.h"

enum { MAX_PREMISES = 8 };

struct mf_memo_table {
  mf_map numbers; // a memo and a source, to an entry
  MF_VECTOR(mf_memo_entry) entries;
  MF_VECTOR(mf_premise) premises;
};

mf_arena *mf_epoch_arena(mf_run *run) {
  if (!run->epoch_arena)
    run->epoch_arena = mf_arena_child(run->arena);
  return run->epoch_arena;
}

void mf_forget(mf_run *run) {
  mf_arena_free(run->epoch_arena);
  run->epoch_arena = NULL;
  run->memo_table = NULL;
  run->summaries = NULL;
}

static struct mf_memo_table *table_of(mf_run *run) {
  if (!run->memo_table) {
    run->memo_table = MF_NEW(mf_epoch_arena(run), struct mf_memo_table, 1);
    run->memo_table->numbers.arena = run->epoch_arena;
  }
  return run->memo_table;
}

static mf_memo_entry *entry_of(mf_run *run, uint32_t memo, uint32_t source) {
  if (!source)
    return &run->memos[memo];
  struct mf_memo_table *table = table_of(run);
  uint64_t *number = mf_map_slot(&table->numbers, mf_pair(memo, source));
  if (!*number) {
    MF_PUSH(run->epoch_arena, table->entries, (mf_memo_entry){0});
    *number = table->entries.count;
  }
  return &table->entries.items[*number - 1];
}

bool mf_recall_slowly(mf_run *run, uint32_t memo, uint32_t source) {
  const mf_memo_entry *entry = entry_of(run, memo, source);
  if (entry->epoch < run->epoch)
    return false;
  for (uint32_t n = 0; n < entry->premise_count; n++)
    MF_PUSH(run->arena, run->premises, run->memo_table->premises.items[entry->first_premise + n]);
  run->recalled = entry->value;
  return true;
}

void mf_remember(mf_run *run, uint32_t memo, uint32_t source, mf_datum value, uint32_t first_premise) {
  mf_memo_entry *entry = entry_of(run, memo, source);
  *entry = (mf_memo_entry){.value = value, .epoch = run->epoch};
  if (run->premises.count <= first_premise)
    return;
  struct mf_memo_table *table = table_of(run);
  entry->first_premise = table->premises.count;
  entry->premise_count = run->premises.count - first_premise;
  if (entry->premise_count > MAX_PREMISES)
    entry->premise_count = MAX_PREMISES;
  for (uint32_t n = run->premises.count - entry->premise_count; n < run->premises.count; n++)
    MF_PUSH(run->epoch_arena, table->premises, run->premises.items[n]);
}
