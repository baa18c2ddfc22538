// Operands that name globals and symbols, and the globals that passes add to a module.
#ifndef MF_MIR_GLOBALS_H
#define MF_MIR_GLOBALS_H

#include "mir/mir.h"

enum { MF_MAX_GLOBAL_BYTES = 1 << 30, MF_GLOBAL_ALIGNMENT = 16 };

// "@name" or "&name", by its kind.
mf_value mf_address_named(mf_function *f, mf_value_kind kind, mf_text name);
// In the module's IR, or among those that this function has added.
bool mf_has_global(const mf_function *f, mf_text name);
// So many zeros in global memory, unless the module has that name already. Fails on a bad name or size.
void mf_add_global(mf_function *f, mf_text name, int64_t bytes);

// Adds a copy to the list, unless it is there. Fails if it is there with another size.
void mf_collect_global(mf_arena *arena, mf_new_globals *list, mf_new_global global);
// Their definitions, as lines that follow the module's IR. If it has none, they come with its functions.
void mf_put_new_globals(const mf_module *module, const mf_new_globals *list, mf_buffer *out);

#endif
