#include "plugin/apply.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace mirflow {
namespace {

// An instruction as it is to be, in LLVM's terms. All are worked out before any is made, since they copy from
// the old ones.
struct Draft {
  const mf_inst_edit *edit;
  unsigned opcode;
  SmallVector<MachineOperand, 8> operands;
  SmallVector<MachineMemOperand *, 1> accesses;
  DebugLoc location;
};

class Editor {
public:
  Editor(MachineFunction &edited, const Printed &printed, const mf_edits &all, Names &lookup)
      : function(edited), registers(edited.getRegInfo()), edits(all), names(lookup), insts(printed.insts),
        blocks(printed.blocks) {
    insts.resize(edits.inst_limit);
    blocks.resize(edits.block_limit);
  }

  Error apply() {
    editRegisters();
    createBlocks();
    std::vector<Draft> drafts;
    for (const mf_inst_edit &edit : ArrayRef(edits.insts, edits.inst_count))
      drafts.push_back(draft(edit));
    if (names.hasFailed())
      return names.takeError();
    for (const Draft &each : drafts)
      make(each);
    editLines();
    editBlocks();
    return names.takeError();
  }

private:
  ArrayRef<mf_block_edit> blockEdits() const { return {edits.blocks, edits.block_count}; }

  // Registers

  void editRegisters() {
    for (const mf_vreg_edit &edit : ArrayRef(edits.vregs, edits.vreg_count)) {
      const TargetRegisterClass *regClass = names.regClass(edit.class_name);
      if (regClass && edit.is_new) {
        newVregs[edit.vreg] = registers.createVirtualRegister(regClass);
        function.getProperties().resetNoVRegs();
      } else if (regClass) {
        registers.setRegClass(Register::index2VirtReg(edit.vreg), regClass);
      }
    }
    for (const mf_vreg_edit &edit : ArrayRef(edits.vregs, edits.vreg_count))
      if (edit.has_hint)
        registers.setRegAllocationHint(vregOf(edit.vreg), 0,
                                       edit.preferred_physical ? names.reg(edit.preferred_physical)
                                                               : vregOf(edit.preferred_vreg));
  }

  Register vregOf(uint32_t number) const {
    return newVregs.lookup_or(number, Register::index2VirtReg(number));
  }

  // Operands

  // `take` copies what it needs from the instruction that holds it.
  template <typename Take> void withHolder(const mf_carried &carried, const char *prefix, Take take) {
    if (carried.inst) {
      take(*insts[carried.inst], carried.index);
    } else if (MachineInstr *parsed = names.parse(function, Twine(prefix) + carried.text)) {
      take(*parsed, 0);
      function.deleteMachineInstr(parsed);
    }
  }

  MachineOperand operandOf(const mf_operand_edit &edit) {
    if (edit.kind == MF_EDIT_REG) {
      Register reg = edit.is_virtual ? vregOf(edit.vreg) : names.reg(edit.physical);
      return MachineOperand::CreateReg(reg, edit.is_def, edit.is_implicit, edit.is_killed, edit.is_dead,
                                       edit.is_undef, edit.is_early_clobber, names.subreg(edit.subreg), false,
                                       edit.is_internal, edit.is_renamable && reg.isPhysical());
    }
    MachineOperand operand = MachineOperand::CreateImm(edit.subreg ? names.subreg(edit.subreg) : edit.number);
    if (edit.kind == MF_EDIT_BLOCK)
      operand = MachineOperand::CreateMBB(blocks[edit.number]);
    else if (edit.kind == MF_EDIT_CARRIED)
      withHolder(edit.carried, "", [&](MachineInstr &holder, unsigned n) { operand = holder.getOperand(n); });
    operand.setTargetFlags(names.targetFlag(edit.target_flag));
    return operand;
  }

  static void changeInPlace(MachineOperand &operand, const MachineOperand &to) {
    if (!operand.isReg()) {
      to.isMBB() ? operand.setMBB(to.getMBB()) : operand.setImm(to.getImm());
      operand.setTargetFlags(to.getTargetFlags());
      return;
    }
    operand.setReg(to.getReg());
    operand.setSubReg(to.getSubReg());
    operand.isDef() ? operand.setIsDead(false) : operand.setIsKill(false);
    operand.setIsDef(to.isDef());
    operand.isDef() ? operand.setIsDead(to.isDead()) : operand.setIsKill(to.isKill());
    operand.setIsUndef(to.isUndef());
    operand.setIsInternalRead(to.isInternalRead());
    if (to.getReg().isPhysical())
      operand.setIsRenamable(to.isRenamable());
  }

  // LLVM sets these by the opcode as operands are added, and the edit has the last word.
  static void constrain(MachineInstr &inst, const mf_inst_edit &edit) {
    for (unsigned n = 0; n < edit.operand_count; n++) {
      MachineOperand &operand = inst.getOperand(n);
      if (operand.isReg() && operand.isTied() && inst.findTiedOperandIdx(n) + 1 != edit.operands[n].tied)
        inst.untieRegOperand(n);
      if (operand.isReg() && operand.isDef())
        operand.setIsEarlyClobber(edit.operands[n].is_early_clobber);
    }
    for (unsigned n = 0; n < edit.operand_count; n++)
      if (edit.operands[n].tied && !edit.operands[n].is_def && !inst.getOperand(n).isTied())
        inst.tieOperands(edit.operands[n].tied - 1, n);
  }

  // Instructions

  Draft draft(const mf_inst_edit &edit) {
    Draft made{&edit, edit.origin ? insts[edit.origin]->getOpcode() : names.opcode(edit.opcode), {}, {}, {}};
    for (const mf_operand_edit &operand : ArrayRef(edit.operands, edit.operand_count))
      made.operands.push_back(operandOf(operand));
    for (const mf_carried &access : ArrayRef(edit.accesses, edit.access_count))
      withHolder(access, ":: ", [&](MachineInstr &holder, unsigned n) {
        made.accesses.push_back(holder.memoperands()[n]);
      });
    if (edit.location_of)
      made.location = insts[edit.location_of]->getDebugLoc();
    return made;
  }

  void editOperands(MachineInstr &inst, const Draft &made) {
    const mf_inst_edit &edit = *made.edit;
    while (inst.getNumOperands() > edit.kept_count)
      inst.removeOperand(inst.getNumOperands() - 1);
    inst.setDesc(function.getSubtarget().getInstrInfo()->get(made.opcode));
    for (unsigned n = 0; n < edit.operand_count; n++) {
      if (n >= edit.kept_count)
        inst.addOperand(function, made.operands[n]);
      else if (edit.operands[n].is_changed)
        changeInPlace(inst.getOperand(n), made.operands[n]);
      if (made.operands[n].isRegMask() && n >= edit.kept_count)
        registers.addPhysRegsUsedFromRegMask(made.operands[n].getRegMask());
    }
    constrain(inst, edit);
  }

  void make(const Draft &made) {
    const mf_inst_edit &edit = *made.edit;
    MachineInstr *&inst = insts[edit.inst];
    if (!inst)
      inst = function.CreateMachineInstr(function.getSubtarget().getInstrInfo()->get(made.opcode), {}, true);
    editOperands(*inst, made);
    inst->setDebugLoc(made.location);
    if (edit.has_new_accesses)
      inst->setMemRefs(function, made.accesses);
    if (edit.annotations_of)
      inst->cloneInstrSymbols(function, *insts[edit.annotations_of]);
    // What MIR does not show comes from the instruction that it stands for.
    const MachineInstr &origin = *(edit.origin ? insts[edit.origin] : inst);
    inst->setFlags(flagsForLlvm(edit.flags) | (origin.getFlags() & MachineInstr::LRSplit));
    inst->setAsmPrinterFlag(origin.getAsmPrinterFlags());
    if (inst->isPHI())
      function.getProperties().resetNoPHIs();
  }

  // LLVM moves only whole bundles, so they are taken apart first.
  void editLines() {
    for (const mf_block_edit &edit : blockEdits())
      if (edit.has_new_lines)
        unbundle(*blocks[edit.block]);
    for (uint32_t block : ArrayRef(edits.erased_blocks, edits.erased_block_count))
      unbundle(*blocks[block]);
    for (uint32_t inst : ArrayRef(edits.erased_insts, edits.erased_inst_count)) {
      if (insts[inst]->shouldUpdateAdditionalCallInfo())
        function.eraseAdditionalCallInfo(insts[inst]);
      insts[inst]->eraseFromParent();
    }
    for (const mf_block_edit &edit : blockEdits())
      for (const mf_line_edit &line : ArrayRef(edit.lines, edit.line_count))
        append(*blocks[edit.block], insts[line.inst]);
    for (const mf_block_edit &edit : blockEdits())
      for (const mf_line_edit &line : ArrayRef(edit.lines, edit.line_count))
        if (line.is_bundled)
          insts[line.inst]->bundleWithPred();
  }

  static void unbundle(MachineBasicBlock &block) {
    for (MachineInstr &inst : block.instrs())
      if (inst.isBundledWithPred())
        inst.unbundleFromPred();
  }

  // A splice leaves the use lists as they are.
  static void append(MachineBasicBlock &block, MachineInstr *inst) {
    if (!inst->getParent())
      block.push_back(inst);
    else if (block.empty() || inst != &block.back())
      block.splice(block.end(), inst->getParent(), inst);
  }

  // Blocks

  // In the order in which they were made, which gives them their numbers.
  void createBlocks() {
    std::vector<const mf_block_edit *> made(edits.block_limit);
    for (const mf_block_edit &edit : blockEdits())
      made[edit.block] = blocks[edit.block] ? nullptr : &edit;
    for (const mf_block_edit *edit : made)
      if (edit) {
        const BasicBlock *ir = edit->ir_block_of ? blocks[edit->ir_block_of]->getBasicBlock() : nullptr;
        function.push_back(blocks[edit->block] = function.CreateMachineBasicBlock(ir));
      }
  }

  // An edge that stays keeps its place among the predecessors of its target.
  void editEdges(MachineBasicBlock &block, ArrayRef<mf_edge_edit> edges) {
    SmallDenseMap<MachineBasicBlock *, int> missing;
    for (const mf_edge_edit &edge : edges)
      missing[blocks[edge.block]]++;
    for (auto edge = block.succ_begin(); edge != block.succ_end();)
      edge = missing[*edge]-- > 0 ? std::next(edge) : block.removeSuccessor(edge);
    for (const mf_edge_edit &edge : edges)
      if (missing[blocks[edge.block]]-- > 0)
        block.addSuccessor(blocks[edge.block]);
    auto place = block.succ_begin();
    for (const mf_edge_edit &edge : edges) {
      *place = blocks[edge.block];
      block.setSuccProbability(place++, BranchProbability::getRaw(edge.probability));
    }
  }

  void editBlocks() {
    for (const mf_block_edit &edit : blockEdits()) {
      MachineBasicBlock &block = *blocks[edit.block];
      if (edit.has_new_edges)
        editEdges(block, {edit.edges, edit.edge_count});
      if (edit.has_new_live_ins) {
        block.clearLiveIns();
        for (const mf_live_in_edit &live : ArrayRef(edit.live_ins, edit.live_in_count))
          block.addLiveIn(names.reg(live.reg).asMCReg(), LaneBitmask(live.lanes));
      }
      if (edits.changes_cfg && &block != &function.back())
        function.splice(function.end(), &block);
    }
    ArrayRef erased(edits.erased_blocks, edits.erased_block_count);
    for (uint32_t block : erased)
      editEdges(*blocks[block], {});
    for (uint32_t block : erased)
      blocks[block]->eraseFromParent();
  }

  MachineFunction &function;
  MachineRegisterInfo &registers;
  const mf_edits &edits;
  Names &names;
  std::vector<MachineInstr *> insts;
  std::vector<MachineBasicBlock *> blocks;
  DenseMap<uint32_t, Register> newVregs;
};

} // namespace

Error applyEdits(MachineFunction &function, const Printed &printed, const mf_edits &edits, Names &names) {
  return Editor(function, printed, edits, names).apply();
}

} // namespace mirflow
