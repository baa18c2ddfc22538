// Prints a machine function as MIR, with the keys that passes read.
//
// LLVM's printMIR numbers the metadata of the whole module anew for each function, which takes quadratic
// time. This numbers it once, and leaves the spelling of all but the commonest pieces to LLVM.
#ifndef MF_PLUGIN_PRINT_H
#define MF_PLUGIN_PRINT_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/Allocator.h"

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

// The names of registers and classes as MIR spells them, in lower case. LLVM converts one at each mention.
class LowerCaseNames {
public:
  llvm::StringRef operator()(const char *name) {
    auto [entry, isNew] = names.try_emplace(name);
    if (isNew)
      entry->second = llvm::StringRef(llvm::StringRef(name).lower()).copy(memory);
    return entry->second;
  }

private:
  llvm::BumpPtrAllocator memory;
  llvm::DenseMap<const void *, llvm::StringRef> names; // by the address in LLVM's tables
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
  void printSignature(const llvm::Function &function, llvm::StringRef name, llvm::raw_ostream &out);
  void printRegisters(const llvm::MachineFunction &function, llvm::raw_ostream &out);
  void printBody(llvm::MachineFunction &function, Printed &printed);
  void collectOwnNodes(const llvm::MDNode *node);

  llvm::Module &module;
  llvm::DenseMap<const llvm::Function *, unsigned> sizes; // when the module was numbered
  bool isModulePrinted = false;
  std::unique_ptr<llvm::ModuleSlotTracker> tracker;
  llvm::AbstractSlotTrackerStorage *numbering = nullptr;
  LowerCaseNames lowerCase;
  llvm::DenseMap<llvm::AttributeSet, std::string> attributeTexts;
  unsigned moduleNodeCount = 0;
  llvm::SetVector<const llvm::MDNode *> ownNodes; // of the function: those that are not in the module
};

// MIR's flags of an instruction as the bits of edits.h. LLVM has two more among them, for bundles.
inline uint32_t flagsForMirflow(uint32_t flags) { return (flags & 3) | flags >> 4 << 2; }
inline uint32_t flagsForLlvm(uint32_t flags) { return (flags & 3) | flags >> 2 << 4; }

} // namespace mirflow

#endif
