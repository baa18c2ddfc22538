#include "extract.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

void require(bool holds, const std::string &assumption) {
  if (!holds)
    reportFatalUsageError(Twine("this LLVM breaks an assumption: ") + assumption);
}

Facts::Facts(const std::string &path, const char *subject) : file(path) {
  if (!file)
    reportFatalUsageError(Twine("cannot write ") + path);
  say(text(
      "# {0}.\n# From LLVM {1} (see NOTICE) by `make facts`. Do not edit. docs/target.md has the format.",
      subject, LLVM_VERSION_STRING));
}

void Facts::say(const std::string &head, const Words &words) {
  constexpr size_t width = 120;
  if (words.empty())
    return;
  std::string line = head;
  for (const std::string &word : words) {
    if (line.size() + word.size() >= width) {
      say(line);
      line = " ";
    }
    line += ' ' + word;
  }
  say(line);
}

Machine::Machine(StringRef processor, StringRef features) {
  Triple triple("amdgcn--");
  std::string error;
  TargetMachine *machine =
      TargetRegistry::lookupTarget(triple, error)->createTargetMachine(triple, processor, features, {}, {});
  auto *context = new LLVMContext;
  Function *declared = Function::Create(FunctionType::get(Type::getVoidTy(*context), false),
                                        Function::ExternalLinkage, "sample", new Module("samples", *context));
  function = &(new MachineModuleInfo(machine))->getOrCreateMachineFunction(*declared);
  function->push_back(function->CreateMachineBasicBlock());
  subtarget = &function->getSubtarget();
  instructions = subtarget->getInstrInfo();
  registers = subtarget->getRegisterInfo();
  si_instructions = reinterpret_cast<const SIInstrInfo *>(instructions);
  si_registers = reinterpret_cast<const SIRegisterInfo *>(registers);
}

MachineInstr &Machine::sample(unsigned opcode, const Words &names, int64_t number) const {
  const MCInstrDesc &description = instructions->get(opcode);
  MachineInstrBuilder built = BuildMI(&function->front(), DebugLoc(), description);
  for (const std::string &name : names) {
    MCRegister reg = 1;
    while (name != registers->getName(reg))
      reg = reg.id() + 1;
    built.addReg(reg, getDefRegState(&name == &names.front()));
  }
  for (size_t index = names.size(); index < description.NumOperands; index++)
    built.addImm(number);
  return *built;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    errs() << "usage: extract FOLDER\n";
    return 1;
  }
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  write_registers(argv[1]);
  write_schedules(argv[1]);
  Processors processors = write_processors(argv[1]);
  write_opcodes(argv[1], processors);
  write_maps(argv[1], processors);
}
