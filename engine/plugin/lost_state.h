// What LLVM knows of a function and does not print as MIR, worked out again from what it does print.
#ifndef MF_PLUGIN_LOST_STATE_H
#define MF_PLUGIN_LOST_STATE_H

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/Support/Error.h"

namespace mirflow {

// Before the prologue is written.
void restoreLocalStackBlock(llvm::MachineFunction &function);
void forgetCallClobbers(llvm::MachineFunction &function);
// After it.
llvm::Error restorePrologueState(llvm::MachineFunction &function);

void restoreLdsUses(llvm::MachineFunction &function, llvm::MachineModuleInfo &info);
void restoreInstructions(llvm::MachineFunction &function);

// Makes llc compile every machine function of the module, or fails if one that it needs is missing.
llvm::Error restoreCallGraph(llvm::Module &module, llvm::MachineModuleInfo &info);
// After register allocation: fails if a callee overwrites a register that the function counts on.
llvm::Error checkCalleesSave(const llvm::MachineFunction &function, const llvm::MachineModuleInfo &info);

llvm::Error refusal(const llvm::Function &function, const llvm::Twine &reason);

} // namespace mirflow

#endif
