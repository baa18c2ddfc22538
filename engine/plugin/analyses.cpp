#include "plugin/analyses.h"

#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/IR/Function.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

namespace mirflow {
namespace {

// Those that follow from the code alone.
const char *const rerunnable[] = {"machinedomtree",
                                  "machinepostdomtree",
                                  "machine-domfrontier",
                                  "machine-loops",
                                  "machine-cycles",
                                  "machine-block-freq",
                                  "lazy-machine-block-freq",
                                  "machine-opt-remark-emitter",
                                  "machine-trace-metrics",
                                  "machine-uniformity",
                                  "reaching-defs-analysis",
                                  "edge-bundles",
                                  "spill-code-placement",
                                  "livevars",
                                  "slotindexes",
                                  "liveintervals"};

AnalysisID idOf(const char *name) {
  const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(StringRef(name));
  return info ? info->getTypeInfo() : nullptr;
}

auto virtualRegisters(const MachineFunction &function) {
  return map_range(seq(function.getRegInfo().getNumVirtRegs()), Register::index2VirtReg);
}

// LiveVariables can be computed only in SSA form, and two-address lowering still asks it after that. Its
// kills are the flags, and a register is alive through each block on the way up from a use to a definition.
void recomputeLiveVariables(MachineFunction &function, LiveVariables &live) {
  for (Register reg : virtualRegisters(function))
    live.getVarInfo(reg) = LiveVariables::VarInfo();
  DenseSet<std::pair<const MachineBasicBlock *, Register>> defines;
  std::vector<std::pair<MachineBasicBlock *, Register>> liveIn;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &inst : instructionsWithoutDebug(block.instr_begin(), block.instr_end())) {
      for (const MachineOperand &operand : inst.operands()) {
        if (!operand.isReg() || !operand.getReg().isVirtual())
          continue;
        std::vector<MachineInstr *> &kills = live.getVarInfo(operand.getReg()).Kills;
        if ((operand.isKill() || operand.isDead()) && (kills.empty() || kills.back() != &inst))
          kills.push_back(&inst);
        if (operand.readsReg() && !defines.contains({&block, operand.getReg()}))
          liveIn.emplace_back(&block, operand.getReg());
      }
      for (const MachineOperand &def : inst.all_defs())
        defines.insert({&block, def.getReg()});
    }
  while (!liveIn.empty()) {
    auto [block, reg] = liveIn.back();
    liveIn.pop_back();
    for (MachineBasicBlock *pred : block->predecessors())
      if (!defines.contains({pred, reg}) && live.getVarInfo(reg).AliveBlocks.test_and_set(pred->getNumber()))
        liveIn.emplace_back(pred, reg);
  }
}

// Keeps the index of each instruction that is still in order, and gives the others new ones.
void repairIndexes(MachineFunction &function, SlotIndexes &indexes) {
  for (MachineBasicBlock &block : function) {
    SlotIndex last = indexes.getMBBStartIdx(&block);
    for (MachineInstr &inst : block.instrs()) {
      if (!indexes.hasIndex(inst))
        continue;
      SlotIndex index = indexes.getInstructionIndex(inst, true);
      if (inst.isBundledWithPred() || index <= last || index >= indexes.getMBBEndIdx(&block))
        indexes.removeMachineInstrFromMaps(inst, true);
      else
        last = index;
    }
  }
  for (MachineBasicBlock &block : function)
    for (MachineInstr &inst : block)
      if (!inst.isDebugOrPseudoInstr() && !indexes.hasIndex(inst))
        indexes.insertMachineInstrInMaps(inst);
}

// Only the spiller knew when each slot is live. With each live throughout, no two come to share memory.
void widenSpillSlots(LiveStacks &stacks, SlotIndexes &indexes) {
  for (auto &[slot, interval] : stacks) {
    interval.clear();
    VNInfo *value = interval.getNextValue(indexes.getZeroIndex(), stacks.getVNInfoAllocator());
    interval.addSegment({indexes.getZeroIndex(), indexes.getLastIndex(), value});
  }
}

} // namespace

Pass *Analyses::find(const char *name) const {
  AnalysisID id = idOf(name);
  return id ? site.getResolver()->getAnalysisIfAvailable(id) : nullptr;
}

Error Analyses::prepare(const Printed &printed, const mf_edits &edits) {
  // During allocation, debug values are out of the code and are held by slot indexes.
  keepsIndexes = find("livedebugvars") && function.getFunction().getSubprogram();
  if (keepsIndexes && edits.changes_cfg)
    return createStringError("during register allocation it cannot follow debug values across a change of "
                             "blocks; run the pass before or after allocation, or compile without -g");
  if (keepsIndexes)
    for (uint32_t inst : ArrayRef(edits.erased_insts, edits.erased_inst_count))
      site.getAnalysisIfAvailable<SlotIndexesWrapperPass>()->getSI().removeMachineInstrFromMaps(
          *printed.insts[inst], true);

  auto *matrix = site.getAnalysisIfAvailable<LiveRegMatrixWrapperLegacy>();
  if (!matrix)
    return Error::success();
  const VirtRegMap &map = site.getAnalysisIfAvailable<VirtRegMapWrapperLegacy>()->getVRM();
  LiveIntervals &intervals = site.getAnalysisIfAvailable<LiveIntervalsWrapperPass>()->getLIS();
  for (Register reg : virtualRegisters(function))
    if (intervals.hasInterval(reg) && map.hasPhys(reg)) {
      assignments[reg] = map.getPhys(reg);
      matrix->getLRM().unassign(intervals.getInterval(reg));
    }
  if (!assignments.empty() &&
      any_of(ArrayRef(edits.vregs, edits.vreg_count), [](const mf_vreg_edit &edit) { return edit.is_new; }))
    return createStringError(
        "its allocator has just run, so a new virtual register would get no physical one; "
        "run the pass before register allocation");
  return Error::success();
}

// First those that it was computed from, which LLVM may have let go since.
void Analyses::rerun(Pass &analysis) {
  if (!renewed.insert(&analysis).second)
    return;
  for (const char *name : rerunnable)
    if (Pass *input = idOf(name) ? analysis.getResolver()->findImplPass(idOf(name)) : nullptr)
      rerun(*input);
  analysis.releaseMemory();
  static_cast<FunctionPass &>(analysis).runOnFunction(function.getFunction());
}

// LLVM wants the values of a register to be connected.
void Analyses::splitIntervals() {
  auto *wrapper = site.getAnalysisIfAvailable<LiveIntervalsWrapperPass>();
  if (!wrapper)
    return;
  LiveIntervals &intervals = wrapper->getLIS();
  for (Register reg : virtualRegisters(function)) {
    SmallVector<LiveInterval *> parts;
    if (intervals.hasInterval(reg))
      intervals.splitSeparateComponents(intervals.getInterval(reg), parts);
    if (MCRegister physical = assignments.lookup(reg))
      for (const LiveInterval *part : parts)
        assignments[part->reg()] = physical;
  }
}

Error Analyses::reassign() {
  if (auto *map = site.getAnalysisIfAvailable<VirtRegMapWrapperLegacy>())
    map->getVRM().grow();
  auto *wrapper = site.getAnalysisIfAvailable<LiveRegMatrixWrapperLegacy>();
  if (!wrapper)
    return Error::success();
  LiveRegMatrix &matrix = wrapper->getLRM();
  LiveIntervals &intervals = site.getAnalysisIfAvailable<LiveIntervalsWrapperPass>()->getLIS();
  const MachineRegisterInfo &registers = function.getRegInfo();
  matrix.invalidateVirtRegs();
  for (Register reg : virtualRegisters(function)) {
    MCRegister physical = assignments.lookup(reg);
    if (!physical || registers.reg_nodbg_empty(reg))
      continue;
    if (!registers.getRegClass(reg)->contains(physical) ||
        matrix.checkInterference(intervals.getInterval(reg), physical) != LiveRegMatrix::IK_Free)
      return createStringError("%%%u no longer fits the physical register that the allocator has just given "
                               "it; run the pass before register allocation, or after virtregrewriter",
                               reg.virtRegIndex());
    matrix.assign(intervals.getInterval(reg), physical);
  }
  return Error::success();
}

Error Analyses::renew() {
  auto *indexes = site.getAnalysisIfAvailable<SlotIndexesWrapperPass>();
  if (keepsIndexes) {
    repairIndexes(function, indexes->getSI());
    renewed.insert(indexes);
  }
  auto *variables = site.getAnalysisIfAvailable<LiveVariablesWrapperPass>();
  if (variables && !function.getRegInfo().isSSA()) {
    recomputeLiveVariables(function, variables->getLV());
    renewed.insert(variables);
  }
  for (const char *name : rerunnable)
    if (Pass *analysis = find(name))
      rerun(*analysis);
  splitIntervals();
  if (auto *stacks = site.getAnalysisIfAvailable<LiveStacksWrapperLegacy>())
    widenSpillSlots(stacks->getLS(), indexes->getSI());
  return reassign();
}

} // namespace mirflow
