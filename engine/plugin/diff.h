// Works out what passes did to a function by comparing it with a copy. The function's arena owns both the
// copy and the edits.
#ifndef MF_PLUGIN_DIFF_H
#define MF_PLUGIN_DIFF_H

#include "ir/ir.h"
#include "plugin/edits.h"

// The instruction of the snapshot whose text holds that offset, or none.
mf_inst mf_inst_at_offset(const mf_function *snapshot, uint32_t offset);

// NULL if there are none.
const mf_edits *mf_find_edits(const mf_function *snapshot, const mf_function *f);

#endif
