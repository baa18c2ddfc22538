// Most of LLVM sees a bundle only by its header, whose operands sum up those of the members.
#ifndef MF_EDIT_BUNDLES_H
#define MF_EDIT_BUNDLES_H

#include "ir/ir.h"

// Brings the header, and the members' `internal` flags, into line with the members' operands, as LLVM's
// finalizeBundle would. Operands that are still right stay as they are.
void mf_renew_bundle(mf_function *f, mf_inst leader);
// The same, where members have come or gone. A header with no operands gets just those of LLVM's, and any
// header gets its members' memory operands.
void mf_finalize_bundle(mf_function *f, mf_inst leader);

#endif
