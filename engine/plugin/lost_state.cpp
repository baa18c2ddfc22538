// The back end's own record of a function has no installed header. Where that must change, the step of LLVM
// that once changed it is done again, and the code which it makes is thrown away.
#include "plugin/lost_state.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace mirflow {

Error refusal(const Function &function, const Twine &reason) {
  std::string name;
  raw_string_ostream out(name);
  function.printAsOperand(out, false);
  return createStringError("cannot resume: " + name + " " + reason);
}

// The frame

// Accesses may already reach one object from the address of another. Nothing says whether any does, and
// keeping the objects together costs at most the padding before the first.
void restoreLocalStackBlock(MachineFunction &function) {
  MachineFrameInfo &frame = function.getFrameInfo();
  for (int n = 0; n < frame.getLocalFrameObjectCount(); n++) {
    Align alignment = frame.getObjectAlign(frame.getLocalFrameObjectMap(n).first);
    frame.setLocalFrameMaxAlign(std::max(frame.getLocalFrameMaxAlign(), alignment));
    frame.setUseLocalStackAllocationBlock(true);
  }
}

static void writePrologueAgain(MachineFunction &function) {
  MachineBasicBlock *scratch = function.CreateMachineBasicBlock();
  function.push_front(scratch);
  function.getSubtarget().getFrameLowering()->emitPrologue(function, *scratch);
  scratch->eraseFromParent();
}

// Writing a prologue records that a callable function realigns its stack, and what a compute shader reserves
// for its dynamic VGPRs. Both add to the scratch memory that is asked for.
Error restorePrologueState(MachineFunction &function) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  CallingConv::ID convention = function.getFunction().getCallingConv();
  bool hasDynamicVgprs =
      function.getFunction().getFnAttributeAsParsedInteger("amdgpu-dynamic-vgpr-block-size");
  bool realigns = isCallableCC(convention) && subtarget.getRegisterInfo()->hasStackRealignment(function);
  // Its prologue takes the place of an instruction that is gone by now.
  if (realigns && convention == CallingConv::AMDGPU_Gfx_WholeWave)
    return refusal(function.getFunction(),
                   "is a whole-wave function that realigns its stack, and would get too "
                   "little scratch memory; stop llc before register allocation");
  if (realigns || (convention == CallingConv::AMDGPU_CS && hasDynamicVgprs))
    writePrologueAgain(function);
  return Error::success();
}

// LDS

static SetVector<const GlobalVariable *> ldsUsedBy(const Function &function) {
  SetVector<const Value *> values;
  for (const Instruction &instruction : instructions(function))
    for (const Value *operand : instruction.operands())
      if (isa<GlobalVariable, ConstantExpr, ConstantAggregate>(operand))
        values.insert(operand);
  SetVector<const GlobalVariable *> variables;
  for (size_t n = 0; n < values.size(); n++) {
    const auto *variable = dyn_cast<GlobalVariable>(values[n]);
    if (variable && variable->getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS)
      variables.insert(variable);
    else if (isa<ConstantExpr, ConstantAggregate>(values[n]))
      values.insert_range(cast<Constant>(values[n])->operand_values());
  }
  return variables;
}

static bool isNamedBarrier(const GlobalVariable &variable) {
  Type *type = variable.getValueType();
  while (type->isAggregateType() && type->getNumContainedTypes())
    type = type->getContainedType(0);
  return type->isTargetExtTy() && type->getTargetExtName() == "amdgcn.named.barrier" &&
         variable.isAbsoluteSymbolRef();
}

static bool isDynamic(const GlobalVariable &variable) {
  return variable.hasExternalLinkage() && !variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

static void lowerAddressAgain(MachineFunction &function, MachineModuleInfo &info,
                              const GlobalVariable &variable) {
  OptimizationRemarkEmitter remarks(&function.getFunction(), nullptr);
  SelectionDAG dag(function.getTarget(), function.getTarget().getOptLevel());
  dag.init(function, remarks, nullptr, nullptr, nullptr, nullptr, nullptr, info, nullptr);
  dag.getTargetLoweringInfo().LowerOperation(dag.getGlobalAddress(&variable, SDLoc(), MVT::i32), dag);
}

// Selection counts the named barriers, and notes dynamic LDS, as it lowers their addresses.
void restoreLdsUses(MachineFunction &function, MachineModuleInfo &info) {
  Module &module = *function.getFunction().getParent();
  for (const GlobalVariable *variable : ldsUsedBy(function.getFunction())) {
    if (isNamedBarrier(*variable)) {
      lowerAddressAgain(function, info, *variable);
    } else if (isDynamic(*variable) && !function.getProperties().hasSelected()) {
      // One that needs no alignment cannot move the end of the static LDS, which the MIR has right.
      auto *unaligned = new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0),
                                           false, GlobalValue::ExternalLinkage, nullptr, "", nullptr,
                                           GlobalValue::NotThreadLocal, AMDGPUAS::LOCAL_ADDRESS);
      lowerAddressAgain(function, info, *unaligned);
      unaligned->eraseFromParent();
    }
  }
}

// Instructions

void restoreInstructions(MachineFunction &function) {
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instruction : block.instrs()) {
      if (MDNode *mmra = instruction.getHeapAllocMarker()) {
        instruction.setHeapAllocMarker(function, nullptr);
        instruction.setMMRAMetadata(function, mmra);
      }
      // The parser reserves the registers of whole-wave mode, some of which were free when they were
      // allocated.
      for (MachineOperand &operand : instruction.operands())
        if (operand.isReg() && operand.getReg().isPhysical() &&
            function.getRegInfo().isReserved(operand.getReg()))
          operand.setIsRenamable(false);
    }
}

// Calls

// The parser counts as used all that a call may overwrite. An unbroken run does so only as it allocates
// registers, when it knows what each callee really uses.
void forgetCallClobbers(MachineFunction &function) {
  const_cast<BitVector &>(function.getRegInfo().getUsedPhysRegsMask()).reset();
}

struct Call {
  const Function *callee;
  const uint32_t *preserved; // a register mask
};

static SmallVector<Call> directCallsOf(const MachineFunction &function) {
  SmallVector<Call> calls;
  for (const MachineBasicBlock &block : function)
    for (const MachineInstr &instruction : block.instrs()) {
      if (!instruction.isCall(MachineInstr::IgnoreBundle))
        continue;
      Call call = {};
      for (const MachineOperand &operand : instruction.operands())
        if (operand.isGlobal())
          call.callee = dyn_cast<Function>(operand.getGlobal());
        else if (operand.isRegMask())
          call.preserved = operand.getRegMask();
      if (call.callee && call.preserved)
        calls.push_back(call);
    }
  return calls;
}

// A function that is let off saving registers lists no VGPR as saved. One that does may still borrow another
// for a moment, without it being live.
static bool keepsConvention(const MachineFunction &callee) {
  return !TargetFrameLowering::isSafeForNoCSROpt(callee.getFunction()) ||
         any_of(callee.getFrameInfo().getCalleeSavedInfo(), [&](const CalleeSavedInfo &saved) {
           return StringRef(callee.getSubtarget().getRegisterInfo()->getName(saved.getReg()))
               .starts_with("VGPR");
         });
}

// A register is saved by reading it, so a saved one is live into the function.
static MCRegister firstUnsavedRegister(const MachineFunction &callee, const uint32_t *preserved) {
  const MachineRegisterInfo &registers = callee.getRegInfo();
  for (const MCPhysReg *reg = registers.getCalleeSavedRegs(); *reg; reg++) {
    auto overlaps = [&](const MachineBasicBlock::RegisterMaskPair &live) {
      return registers.getTargetRegisterInfo()->regsOverlap(live.PhysReg, *reg);
    };
    if (!MachineOperand::clobbersPhysReg(preserved, *reg) && !registers.isReserved(*reg) &&
        registers.isPhysRegModified(*reg) && none_of(callee.front().liveins(), overlaps))
      return *reg;
  }
  return MCRegister();
}

Error checkCalleesSave(const MachineFunction &function, const MachineModuleInfo &info) {
  DenseSet<std::pair<const Function *, const uint32_t *>> checked;
  for (Call call : directCallsOf(function)) {
    const MachineFunction *callee = info.getMachineFunction(*call.callee);
    if (!callee || !checked.insert({call.callee, call.preserved}).second || keepsConvention(*callee))
      continue;
    if (MCRegister reg = firstUnsavedRegister(*callee, call.preserved))
      return refusal(*call.callee,
                     Twine("overwrites ") + callee->getSubtarget().getRegisterInfo()->getName(reg) +
                         ", which its caller counts on, since llc was stopped in the middle of "
                         "interprocedural register allocation; stop it with -enable-ipra=false");
  }
  return Error::success();
}

// llc compiles the functions that the IR can reach from outside, and lets a callee save no registers if the
// IR shows all of its callers. Where the machine code knows better, the function is marked as used.
Error restoreCallGraph(Module &module, MachineModuleInfo &info) {
  CallGraph graph(module);
  DenseSet<const Function *> reached;
  for (const CallGraphNode *node : depth_first(&graph))
    reached.insert(node->getFunction());
  SetVector<const Function *> used;
  for (const Function &each : module) {
    const MachineFunction *function = info.getMachineFunction(each);
    if (!function)
      continue;
    if (each.isDeclarationForLinker())
      return refusal(each, "is only declared in the IR, so llc would drop its machine function");
    if (!reached.contains(&each))
      used.insert(&each);
    DenseSet<const Function *> known;
    for (const CallGraphNode::CallRecord &call : *graph[&each])
      known.insert(call.second->getFunction());
    for (Call call : directCallsOf(*function))
      if (call.callee->hasLocalLinkage() && !known.contains(call.callee))
        used.insert(call.callee);
  }
  for (const Function *each : used)
    for (const CallGraphNode *node : depth_first(graph[each]))
      reached.insert(node->getFunction());
  SmallVector<GlobalValue *> marked;
  for (Function &each : module) {
    if (reached.contains(&each) && !each.isDeclarationForLinker() && !info.getMachineFunction(each))
      return refusal(each, "is defined in the IR and has no machine function, so llc would leave it empty");
    if (used.contains(&each))
      marked.push_back(&each);
  }
  if (!marked.empty())
    appendToCompilerUsed(module, marked);
  return Error::success();
}

} // namespace mirflow
