#include "plugin/names.h"

#include "plugin/bridge.h"
#include "plugin/reveal.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace mirflow {

struct OpcodesOfParser {
  friend auto memberOf(OpcodesOfParser);
};
template struct Reveal<OpcodesOfParser, &PerTargetMIParsingState::Names2InstrOpCodes>;

// The parser fills its table of opcodes only if that is empty, and `parse` needs just this one.
Names::Names(const TargetSubtargetInfo &subtarget, Printer &source)
    : instructions(*subtarget.getInstrInfo()), registers(*subtarget.getRegisterInfo()), target(subtarget),
      printer(source) {
  (target.*memberOf(OpcodesOfParser()))["KILL"] = TargetOpcode::KILL;
}

void Names::lack(const char *kind, const char *name) {
  if (fault.empty())
    fault = (Twine("it has no ") + kind + " '" + name + "'").str();
}

Error Names::takeError() {
  return fault.empty() ? Error::success() : createStringError(std::exchange(fault, ""));
}

// TableGen numbers the generic opcodes first, then the target's pseudos by name, and then the others by name.
// The search at the end finds a generic one, and any that breaks this order.
static std::optional<unsigned> findOpcode(const TargetInstrInfo &instructions, StringRef name) {
  auto ofTarget = seq<unsigned>(TargetOpcode::GENERIC_OP_END + 1, instructions.getNumOpcodes());
  for (bool isReal : {false, true}) {
    auto found = partition_point(ofTarget, [&](unsigned opcode) {
      return std::pair(!instructions.get(opcode).isPseudo(), instructions.getName(opcode)) <
             std::pair(isReal, name);
    });
    if (found != ofTarget.end() && instructions.getName(*found) == name)
      return *found;
  }
  for (unsigned opcode : seq(instructions.getNumOpcodes()))
    if (instructions.getName(opcode) == name)
      return opcode;
  return std::nullopt;
}

unsigned Names::opcode(const char *name) {
  if (auto known = opcodes.find(name); known != opcodes.end())
    return known->second;
  if (std::optional<unsigned> found = findOpcode(instructions, name))
    return opcodes[name] = *found;
  lack("instruction", name);
  return 0;
}

Register Names::reg(const char *name) {
  if (!name)
    return {};
  Register found = mf_usual_register_number(name);
  bool isRight =
      found < registers.getNumRegs() && StringRef(registers.getName(found)).equals_insensitive(name);
  if (!isRight && target.getRegisterByName(name, found))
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
