// Takes up a compilation from MIR, in the place of llc's own -start-before, and gives LLVM back the state
// that MIR leaves out. docs/resuming.md goes through that state. The text comes from compile/restore.h.
#ifndef MF_PLUGIN_RESUME_H
#define MF_PLUGIN_RESUME_H

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Pass.h"

#include <memory>
#include <vector>

namespace mirflow {

// For any module, before llc reads its machine functions, which it finds by their names.
void nameUnnamedFunction(llvm::Module &module);

// Stands by as the pipeline is built. It does nothing unless it is told to start.
class Resumption {
public:
  // Takes over a pass that comes before the start.
  void skip(llvm::StringRef name, llvm::Pass *pass);
  // Adds a pass that restores the state of each function or ends llc with the reason why it cannot, and those
  // skipped passes that the rest still depend on. Only the first call counts.
  void start(llvm::legacy::PassManagerBase &manager);
  // For each pass that has been added.
  void follow(llvm::StringRef name, llvm::legacy::PassManagerBase &manager) const;

private:
  std::vector<std::pair<llvm::StringRef, std::unique_ptr<llvm::Pass>>> skipped;
  bool hasStarted = false;
};

} // namespace mirflow

#endif
