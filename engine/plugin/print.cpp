// The module's IR, and the keys of a function's document.
#include "plugin/print.h"

#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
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

// Most registers have lost all their operands by the time of allocation, and are left out.
void describeRegisters(const MachineFunction &function, yaml::MachineFunction &keys) {
  const MachineRegisterInfo &registers = function.getRegInfo();
  const TargetRegisterInfo *target = registers.getTargetRegisterInfo();
  DenseSet<Register> arguments;
  for (auto [physical, copy] : registers.liveins()) {
    keys.LiveIns.push_back({textOf(printReg(physical, target)), copy ? textOf(printReg(copy)) : ""});
    arguments.insert(copy);
  }
  for (unsigned index = 0, count = registers.getNumVirtRegs(); index < count; index++) {
    Register reg = Register::index2VirtReg(index);
    // The last one is listed anyway, so that new registers get the numbers that LLVM will give them.
    if (registers.reg_empty(reg) && !arguments.contains(reg) && index + 1 < count)
      continue;
    yaml::VirtualRegisterDefinition &item = keys.VirtualRegisters.emplace_back();
    item.ID = index;
    item.Class = textOf(printRegClassOrBank(reg, registers, target));
    for (StringRef flag : target->getVRegFlagsOfReg(reg, function))
      item.RegisterFlags.emplace_back(flag.str());
  }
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

} // namespace

std::string Printer::printModule() {
  sizes.clear();
  for (const Function &function : module)
    if (!function.isDeclaration())
      sizes[&function] = function.getInstructionCount();
  tracker = std::make_unique<ModuleSlotTracker>(&module);
  tracker->setProcessHook([this](AbstractSlotTrackerStorage *storage, const Module *, bool) {
    numbering = storage;
    moduleNodeCount = storage->getNextMetadataSlot();
  });
  std::string text;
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
    printed.ir = printModule();
  tracker->getMachine();
  tracker->incorporateFunction(ir);
  tracker->getLocalSlot(&ir.front()); // the first question makes it number things
  printed.name = ir.getName().str();
  if (!ir.hasName()) {
    raw_string_ostream name(printed.name);
    ir.printAsOperand(name, false, *tracker);
    printed.name.erase(0, 1);
  }

  yaml::MachineFunction keys;
  keys.Name = printed.name;
  describeProperties(function, keys);
  describeRegisters(function, keys);
  describeFrame(function.getFrameInfo(), keys);
  describeSavedRegisters(function, keys);
  keys.MachineFuncInfo.reset(function.getTarget().convertFuncInfoToYAML(function));
  ownNodes.clear();
  keys.Body.Value.Value = printBody(function, printed);
  for (const MDNode *node : ownNodes) {
    raw_string_ostream text(keys.MachineMetadataNodes.emplace_back().Value);
    node->print(text, *tracker, &module);
  }

  raw_string_ostream text(printed.mir);
  yaml::Output document(text);
  document.setWriteDefaultValues(true);
  document << keys;
  return printed;
}

} // namespace mirflow
