// The module's IR, and the keys of a function's document.
#include "plugin/print.h"

#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirflow {
namespace {

std::string textOf(const Printable &piece) {
  std::string text;
  raw_string_ostream(text) << piece;
  return text;
}

void describeProperties(const MachineFunction &function, yaml::MachineFunction &keys) {
  const MachineFunctionProperties &properties = function.getProperties();
  keys.Alignment = function.getAlignment();
  keys.Legalized = properties.hasLegalized();
  keys.RegBankSelected = properties.hasRegBankSelected();
  keys.Selected = properties.hasSelected();
  keys.FailedISel = properties.hasFailedISel();
  keys.FailsVerification = properties.hasFailsVerification();
  keys.TracksRegLiveness = properties.hasTracksLiveness();
  keys.NoPHIs = properties.hasNoPHIs();
  keys.IsSSA = properties.hasIsSSA();
  keys.NoVRegs = properties.hasNoVRegs();
}

void describeArguments(const MachineRegisterInfo &registers, yaml::MachineFunction &keys) {
  for (auto [physical, copy] : registers.liveins())
    keys.LiveIns.push_back(
        {textOf(printReg(physical, registers.getTargetRegisterInfo())), copy ? textOf(printReg(copy)) : ""});
}

template <typename Object> Object describeObject(const MachineFrameInfo &frame, int index) {
  Object object;
  object.ID = index < 0 ? index - frame.getObjectIndexBegin() : index;
  object.Type = frame.isSpillSlotObjectIndex(index) ? Object::SpillSlot : Object::DefaultType;
  object.Offset = frame.isDeadObjectIndex(index) ? 0 : frame.getObjectOffset(index);
  object.Size = frame.getObjectSize(index);
  object.Alignment = frame.getObjectAlign(index);
  object.StackID = static_cast<TargetStackID::Value>(frame.getStackID(index));
  return object;
}

// Dead objects are listed too, since a memory operand may still name one.
void describeFrame(const MachineFrameInfo &frame, yaml::MachineFunction &keys) {
  keys.FrameInfo.StackSize = frame.getStackSize();
  keys.FrameInfo.MaxAlignment = frame.getMaxAlign().value();
  keys.FrameInfo.HasCalls = frame.hasCalls();
  keys.FrameInfo.AdjustsStack = frame.adjustsStack();
  keys.FrameInfo.IsCalleeSavedInfoValid = frame.isCalleeSavedInfoValid();
  for (const auto &point : frame.getSavePoints())
    keys.FrameInfo.SavePoints.push_back({textOf(printMBBReference(*point.first)), {}});
  for (const auto &point : frame.getRestorePoints())
    keys.FrameInfo.RestorePoints.push_back({textOf(printMBBReference(*point.first)), {}});
  for (int index = frame.getObjectIndexBegin(); index < 0; index++) {
    auto &object =
        keys.FixedStackObjects.emplace_back(describeObject<yaml::FixedMachineStackObject>(frame, index));
    object.IsImmutable = frame.isImmutableObjectIndex(index);
    object.IsAliased = frame.isAliasedObjectIndex(index);
  }
  for (int index = 0; index < frame.getObjectIndexEnd(); index++) {
    auto &object = keys.StackObjects.emplace_back(describeObject<yaml::MachineStackObject>(frame, index));
    if (const AllocaInst *variable = frame.getObjectAllocation(index))
      object.Name = variable->getName().str();
  }
}

void describeSavedRegisters(const MachineFunction &function, yaml::MachineFunction &keys) {
  const MachineRegisterInfo &registers = function.getRegInfo();
  const TargetRegisterInfo *target = registers.getTargetRegisterInfo();
  if (registers.isUpdatedCSRsInitialized()) {
    keys.CalleeSavedRegisters.emplace();
    for (const MCPhysReg *reg = registers.getCalleeSavedRegs(); *reg; reg++)
      keys.CalleeSavedRegisters->emplace_back(textOf(printReg(*reg, target)));
  }
  for (const CalleeSavedInfo &saved : function.getFrameInfo().getCalleeSavedInfo())
    if (!saved.isSpilledToReg() && static_cast<size_t>(saved.getFrameIdx()) < keys.StackObjects.size())
      keys.StackObjects[saved.getFrameIdx()].CalleeSavedRegister = textOf(printReg(saved.getReg(), target));
}

// LLVM spells a calling convention only as part of a function.
std::string conventionOf(const Function &function) {
  Module scratch("", function.getContext());
  Function *sample = Function::Create(FunctionType::get(Type::getVoidTy(scratch.getContext()), false),
                                      GlobalValue::ExternalLinkage, "sample", scratch);
  sample->setCallingConv(function.getCallingConv());
  std::string text;
  raw_string_ostream(text) << *sample;
  return StringRef(text).split("declare ").second.split("void ").first.str();
}

} // namespace

void Printer::printSignature(const Function &function, StringRef name, raw_ostream &out) {
  auto [attributes, isNew] = attributeTexts.try_emplace(function.getAttributes().getFnAttrs());
  if (isNew)
    attributes->second = attributes->first.getAsString();
  out << "--- |\n  define " << conventionOf(function);
  if (function.hasName()) {
    printEscapedString(name, out << "void @\"");
    out << '"';
  } else {
    out << "void @" << name;
  }
  out << "() " << attributes->second << " { unreachable }\n...\n";
}

// Most registers have lost all their operands by the time of allocation, and are left out.
void Printer::printRegisters(const MachineFunction &function, raw_ostream &out) {
  const MachineRegisterInfo &registers = function.getRegInfo();
  const TargetRegisterInfo *target = registers.getTargetRegisterInfo();
  DenseSet<Register> arguments(from_range, make_second_range(registers.liveins()));
  out << "registers:\n";
  for (unsigned index = 0, count = registers.getNumVirtRegs(); index < count; index++) {
    Register reg = Register::index2VirtReg(index);
    // The last one is listed anyway, so that new registers get the numbers that LLVM will give them.
    if (registers.reg_empty(reg) && !arguments.contains(reg) && index + 1 < count)
      continue;
    out << "  - { id: " << index << ", class: ";
    if (const TargetRegisterClass *regClass = registers.getRegClassOrNull(reg))
      out << lowerCase(target->getRegClassName(regClass));
    else
      out << printRegClassOrBank(reg, registers, target);
    out << ", preferred-register: '', flags: [ ";
    interleaveComma(target->getVRegFlagsOfReg(reg, function), out);
    out << " ] }\n";
  }
}

void Printer::numberModule() {
  isModulePrinted = false;
  sizes.clear();
  for (const Function &function : module)
    if (!function.isDeclaration())
      sizes[&function] = function.getInstructionCount();
  tracker = std::make_unique<ModuleSlotTracker>(&module);
  tracker->setProcessHook([this](AbstractSlotTrackerStorage *storage, const Module *, bool) {
    numbering = storage;
    moduleNodeCount = storage->getNextMetadataSlot();
  });
}

std::string Printer::printModuleOnce() {
  std::string text;
  if (!std::exchange(isModulePrinted, true))
    raw_string_ostream(text) << module;
  return text;
}

// Selection makes alias scopes of its own, as for the loads and stores of a memcpy.
void Printer::collectOwnNodes(const MDNode *node) {
  if (!node)
    return;
  numbering->createMetadataSlot(node);
  if (numbering->getMetadataSlot(node) >= static_cast<int>(moduleNodeCount) && ownNodes.insert(node))
    for (const Metadata *operand : node->operands())
      collectOwnNodes(dyn_cast_or_null<MDNode>(operand));
}

Printed Printer::print(MachineFunction &function) {
  Printed printed;
  const Function &ir = function.getFunction();
  // A few rare passes change a function's IR just before its selection, after others were compiled.
  if (sizes.lookup(&ir) != ir.getInstructionCount())
    numberModule();
  tracker->getMachine();
  tracker->incorporateFunction(ir);
  tracker->getLocalSlot(&ir.front()); // the first question makes it number things
  // YAML has no spelling for bytes that are not UTF-8.
  printed.name = json::isUTF8(ir.getName()) ? ir.getName().str() : json::fixUTF8(ir.getName());
  if (!ir.hasName()) {
    raw_string_ostream name(printed.name);
    ir.printAsOperand(name, false, *tracker);
    printed.name.erase(0, 1);
  }

  yaml::MachineFunction keys;
  keys.Name = printed.name;
  describeProperties(function, keys);
  describeArguments(function.getRegInfo(), keys);
  describeFrame(function.getFrameInfo(), keys);
  describeSavedRegisters(function, keys);
  keys.MachineFuncInfo.reset(function.getTarget().convertFuncInfoToYAML(function));
  ownNodes.clear();
  for (const MachineBasicBlock &block : function)
    for (const MachineInstr &inst : block.instrs())
      for (const MachineMemOperand *access : inst.memoperands()) {
        collectOwnNodes(access->getAAInfo().Scope);
        collectOwnNodes(access->getAAInfo().NoAlias);
      }
  for (const MDNode *node : ownNodes) {
    raw_string_ostream text(keys.MachineMetadataNodes.emplace_back().Value);
    node->print(text, *tracker, &module);
  }

  std::string text;
  raw_string_ostream stream(text);
  yaml::Output document(stream);
  document.setWriteDefaultValues(true);
  document << keys;

  // The two long keys would take YAML's writer longer than all the rest.
  auto [head, rest] = StringRef(text).split("registers:       []\n");
  raw_string_ostream out(printed.mir);
  out.SetBuffered();
  printSignature(ir, printed.name, out);
  printRegisters(function, out << head);
  out << rest.rsplit("\nbody:").first << "\nbody: |\n";
  out.flush();
  printBody(function, printed);
  return printed;
}

} // namespace mirflow
