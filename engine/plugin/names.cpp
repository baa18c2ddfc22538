#include "plugin/names.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace mirflow {

void Names::lack(const char *kind, const char *name) {
  if (fault.empty())
    fault = (Twine("it has no ") + kind + " '" + name + "'").str();
}

Error Names::takeError() {
  return fault.empty() ? Error::success() : createStringError(std::exchange(fault, ""));
}

unsigned Names::opcode(const char *name) {
  unsigned found = 0;
  if (target.parseInstrName(name, found))
    lack("instruction", name);
  return found;
}

Register Names::reg(const char *name) {
  Register found;
  if (name && target.getRegisterByName(name, found))
    lack("register", name);
  return found;
}

unsigned Names::subreg(const char *name) {
  unsigned found = name ? target.getSubRegIndex(name) : 0;
  if (name && !found)
    lack("sub-register index", name);
  return found;
}

unsigned Names::targetFlag(const char *name) {
  unsigned found = 0;
  if (name && target.getDirectTargetFlag(name, found))
    lack("target flag", name);
  return found;
}

const TargetRegisterClass *Names::regClass(const char *name) {
  const TargetRegisterClass *found = target.getRegClass(name);
  if (!found)
    lack("register class", name);
  return found;
}

// For "!7" and "@0".
void Names::learnNumbers(Module &module) {
  if (numbersOf == &printer.slots())
    return;
  numbersOf = &printer.slots();
  numbers = SlotMapping();
  ModuleSlotTracker::MachineMDNodeListType nodes;
  numbersOf->collectMDNodes(nodes, 0, UINT_MAX);
  for (auto [number, node] : nodes)
    numbers.MetadataNodes[number].reset(const_cast<MDNode *>(node));
  for (GlobalValue &global : concat<GlobalValue>(module.globals(), module.aliases(), module.ifuncs(), module))
    if (!global.hasName())
      numbers.GlobalValues.add(numbers.GlobalValues.getNext(), &global);
}

MachineInstr *Names::parse(MachineFunction &function, const Twine &text) {
  learnNumbers(*function.getFunction().getParent());
  std::string body = ("bb.0:\nKILL " + text + "\n").str();
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(body), SMLoc());
  PerFunctionMIParsingState state(function, sources, numbers, target);
  const MachineFrameInfo &frame = function.getFrameInfo();
  for (int index = frame.getObjectIndexBegin(); index < frame.getObjectIndexEnd(); index++)
    (index < 0 ? state.FixedStackObjectSlots[index - frame.getObjectIndexBegin()]
               : state.StackObjectSlots[index]) = index;

  MachineBasicBlock *block = state.MBBSlots[0] = function.CreateMachineBasicBlock();
  SMDiagnostic failure;
  MachineInstr *parsed = nullptr;
  if (!parseMachineInstructions(state, body, failure))
    parsed = block->remove(&block->front());
  else if (fault.empty())
    fault = ("it cannot read '" + text + "': " + failure.getMessage()).str();
  function.deleteMachineBasicBlock(block);
  return parsed;
}

} // namespace mirflow
