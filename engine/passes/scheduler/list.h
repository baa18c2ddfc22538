// List scheduling. Each call starts from a legal order, its guide, and makes another: from one end, and by
// one heuristic.
#ifndef MF_PASSES_SCHEDULER_LIST_H
#define MF_PASSES_SCHEDULER_LIST_H

#include "passes/scheduler/region.h"

// Which of the nodes that may go next does go. The guide breaks ties.
typedef enum {
  MF_NO_GROWTH,     // one that needs no more registers
  MF_LEAST_GROWTH,  // the one that needs fewest
  MF_DEPTH_FIRST,   // the same, and then the one that was freed last
  MF_NO_STALL,      // the one that stalls least
  MF_CRITICAL_PATH, // the same, and then the one with most cycles ahead of it
} mf_heuristic;

typedef struct {
  uint8_t from, heuristic;
  // Sets of mf_clause_kind, as bits.
  uint8_t gathered; // these wait until nothing else can go, and then go together
  uint8_t kept;     // the guide's clauses of these stay whole
} mf_tactic;

typedef struct {
  const mf_node *guide;
  mf_tactic tactic;
  mf_pressure limit;
  bool is_bound; // never pass the limit, which the guide must respect; if false, it is only a hint
} mf_list_terms;

// Takes its working memory from `scratch`.
void mf_list_schedule(mf_arena *scratch, const mf_region *region, const mf_list_terms *terms, mf_node *order);

#endif
