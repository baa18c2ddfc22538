// Prints a machine function as MIR, with the keys that passes read.
//
// LLVM's printMIR numbers the metadata of the whole module anew for each function, which takes quadratic
// time. This numbers it once, and leaves the spelling of each piece to LLVM.
#ifndef MF_PLUGIN_PRINT_H
#define MF_PLUGIN_PRINT_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/ModuleSlotTracker.h"

#include <string>
#include <vector>

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace mirflow {

struct Printed {
  std::string name, mir;
  // By the numbers of edits.h, so each starts with a null.
  std::vector<llvm::MachineInstr *> insts{nullptr};
  std::vector<llvm::MachineBasicBlock *> blocks{nullptr};
};

class Printer {
public:
  explicit Printer(llvm::Module &printed) : module(printed) {}

  Printed print(llvm::MachineFunction &function);
  // With the same numbers as the functions. Empty if an earlier call gave it.
  std::string printModuleOnce();
  bool hasOneFunction() const { return sizes.size() == 1; }
  // The numbers in the text.
  llvm::ModuleSlotTracker &slots() { return *tracker; }

private:
  void numberModule();
  void printBody(llvm::MachineFunction &function, Printed &printed);
  void collectOwnNodes(const llvm::MDNode *node);

  llvm::Module &module;
  llvm::DenseMap<const llvm::Function *, unsigned> sizes; // when the module was numbered
  bool isModulePrinted = false;
  std::unique_ptr<llvm::ModuleSlotTracker> tracker;
  llvm::AbstractSlotTrackerStorage *numbering = nullptr;
  unsigned moduleNodeCount = 0;
  llvm::SetVector<const llvm::MDNode *> ownNodes; // of the function: those that are not in the module
};

// MIR's flags of an instruction as the bits of edits.h. LLVM has two more among them, for bundles.
inline uint32_t flagsForMirflow(uint32_t flags) { return (flags & 3) | flags >> 4 << 2; }
inline uint32_t flagsForLlvm(uint32_t flags) { return (flags & 3) | flags >> 2 << 4; }

} // namespace mirflow

#endif
