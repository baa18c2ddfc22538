// A subtarget of LLVM, and sample instructions for it.
#include "extract.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

void require(bool holds, const std::string &assumption) {
  if (!holds)
    reportFatalUsageError(Twine("this LLVM breaks an assumption: ") + assumption);
}

void start_llvm() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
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

std::optional<unsigned> Machine::encoded_index(unsigned opcode, unsigned index, unsigned encoded) const {
  StringRef name = operand_name(opcode, index);
  unsigned count = instructions->get(encoded).NumOperands;
  if (name.empty())
    return index < count ? std::optional(index) : std::nullopt;
  for (unsigned place = 0; place < count; place++)
    if (operand_name(encoded, place) == name)
      return place;
  return std::nullopt;
}

MCInst Machine::encoded_sample(unsigned encoded) const {
  MCInst inst;
  inst.setOpcode(encoded);
  for (const MCOperandInfo &operand : instructions->get(encoded).operands()) {
    int number = operand.RegClass < 0 ? -1 : instructions->getOpRegClassID(operand);
    inst.addOperand(number < 0 ? MCOperand::createImm(0)
                               : MCOperand::createReg(registers->getRegClass(number)->getRegister(0)));
  }
  return inst;
}

std::optional<unsigned> Machine::opcode_named(StringRef name) const {
  static const StringMap<unsigned> opcodes = [&] {
    StringMap<unsigned> all;
    for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); opcode++)
      all[instructions->getName(opcode)] = opcode;
    return all;
  }();
  auto found = opcodes.find(name);
  return found == opcodes.end() ? std::nullopt : std::optional(found->second);
}
