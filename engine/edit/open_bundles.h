// Lets a pass see and edit the inside of bundles, by opening them for a while: see ir/bundles.h. The analyses
// and the checks then treat members as they do any instruction. A header has no operands meanwhile.
#ifndef MF_EDIT_OPEN_BUNDLES_H
#define MF_EDIT_OPEN_BUNDLES_H

#include "ir/ir.h"

// Each does nothing if they are so already. A bundle that was left alone closes just as it was.
void mf_open_bundles(mf_function *f);
void mf_close_bundles(mf_function *f);

// These open the bundles. The first takes in the whole of any bundle that it meets, and fails unless the two
// stand in that order in one block.
void mf_make_bundle(mf_function *f, mf_inst first, mf_inst last);
void mf_dissolve_bundle(mf_function *f, mf_inst inst);

#endif
