// The target's names as candidates for a misspelt one.
#ifndef MF_TARGET_SUGGEST_H
#define MF_TARGET_SUGGEST_H

#include "support/suggest.h"
#include "target/target.h"

static inline void mf_suggest_target_names(mf_suggestion *suggestion, mf_name_space space) {
  for (uint32_t id = 1; id < mf_target_count(space); id++)
    mf_suggest(suggestion, mf_target_name(space, id));
}

#endif
