// From the names and spellings of MIR to LLVM's own objects, mostly through its parser of MIR. That
// parser's tables of opcodes and registers take a fifth of a small compilation to build, so they are avoided.
#ifndef MF_PLUGIN_NAMES_H
#define MF_PLUGIN_NAMES_H

#include "plugin/print.h"

#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/Support/Error.h"

namespace mirflow {

class Names {
public:
  Names(const llvm::TargetSubtargetInfo &subtarget, Printer &source);

  // A null name gives 0. So does one that this LLVM lacks, which takeError then reports.
  unsigned opcode(const char *name);
  llvm::Register reg(const char *name);
  unsigned subreg(const char *name);
  unsigned targetFlag(const char *name);
  const llvm::TargetRegisterClass *regClass(const char *name);

  // An instruction with these operands or memory operands, which is in no block. The caller deletes it.
  llvm::MachineInstr *parse(llvm::MachineFunction &function, const llvm::Twine &text);

  bool hasFailed() const { return !fault.empty(); }
  // The first failure since the last call.
  llvm::Error takeError();

private:
  void lack(const char *kind, const char *name);
  void learnNumbers(llvm::Module &module);

  const llvm::TargetInstrInfo &instructions;
  const llvm::TargetRegisterInfo &registers;
  llvm::StringMap<unsigned> opcodes; // those that have been asked for
  llvm::PerTargetMIParsingState target;
  Printer &printer;
  llvm::SlotMapping numbers;
  const llvm::ModuleSlotTracker *numbersOf = nullptr;
  std::string fault;
};

} // namespace mirflow

#endif
