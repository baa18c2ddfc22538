// Makes the edits in LLVM's function. The order of use lists steers register allocation, so an instruction
// stays the same MachineInstr, and an operand leaves its list only if its register changes.
#ifndef MF_PLUGIN_APPLY_H
#define MF_PLUGIN_APPLY_H

#include "plugin/edits.h"
#include "plugin/names.h"

namespace mirflow {

// After an error the function is half edited.
llvm::Error applyEdits(llvm::MachineFunction &function, const Printed &printed, const mf_edits &edits,
                       Names &names);

} // namespace mirflow

#endif
