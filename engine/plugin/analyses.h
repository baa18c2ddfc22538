// Keeps the analyses that LLVM holds at a site true across the edits. Most are run again. Those that hold the
// state of register allocation cannot be, and are repaired in place.
#ifndef MF_PLUGIN_ANALYSES_H
#define MF_PLUGIN_ANALYSES_H

#include "plugin/edits.h"
#include "plugin/print.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/CodeGen/Register.h"
#include "llvm/Pass.h"
#include "llvm/Support/Error.h"

namespace mirflow {

class Analyses {
public:
  Analyses(llvm::Pass &running, llvm::MachineFunction &edited) : site(running), function(edited) {}

  // Before the edits, and after them.
  llvm::Error prepare(const Printed &printed, const mf_edits &edits);
  llvm::Error renew();

private:
  llvm::Pass *find(const char *name) const;
  void rerun(llvm::Pass &analysis);
  void splitIntervals();
  llvm::Error reassign();

  llvm::Pass &site;
  llvm::MachineFunction &function;
  llvm::SmallPtrSet<llvm::Pass *, 8> renewed;
  llvm::DenseMap<llvm::Register, llvm::MCRegister> assignments;
  bool keepsIndexes = false;
};

} // namespace mirflow

#endif
