// A function's blocks and instructions.
#include "plugin/bridge.h"
#include "plugin/print.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace mirflow {
namespace {

class BodyPrinter {
public:
  BodyPrinter(const MachineFunction &printed, ModuleSlotTracker &tracker, LowerCaseNames &names,
              std::string &text)
      : function(printed), slots(tracker), lowerCase(names), out(text),
        registers(*function.getSubtarget().getRegisterInfo()),
        instructions(*function.getSubtarget().getInstrInfo()) {
    out.SetBuffered();
    for (auto [mask, name] : zip(registers.getRegMasks(), registers.getRegMaskNames()))
      masks[mask] = StringRef(name).lower();
  }
  ~BodyPrinter() { out.flush(); }

  void printHead(const MachineBasicBlock &block) {
    block.printName(out << "  ", MachineBasicBlock::PrintNameIr | MachineBasicBlock::PrintNameAttributes,
                    &slots);
    out << ":\n    successors: ";
    ListSeparator edges;
    for (auto edge = block.succ_begin(); edge != block.succ_end(); ++edge)
      out << edges << printMBBReference(**edge) << '('
          << format_hex(block.getSuccProbability(edge).getNumerator(), 10) << ')';
    out << "\n    liveins: ";
    ListSeparator liveIns;
    for (const auto &live : block.liveins_dbg()) {
      out << liveIns << '$' << lowerCase(registers.getName(live.PhysReg));
      if (!live.LaneMask.all())
        out << ":0x" << PrintLaneMask(live.LaneMask);
    }
    out << '\n';
  }

  void printLine(const MachineInstr &inst) {
    out.indent(inst.isBundledWithPred() ? 6 : 4);
    unsigned index = printDefinitions(inst);
    uint32_t flags = flagsForMirflow(inst.getFlags());
    for (unsigned bit = 0; flags >> bit && *mf_inst_flag_word(bit); bit++)
      if (flags >> bit & 1)
        out << mf_inst_flag_word(bit) << ' ';
    out << instructions.getName(inst.getOpcode());
    separator = " ";
    for (; index < inst.getNumOperands(); index++)
      printOperand(inst, index, false);
    printTrailers(inst);
    if (inst.isBundledWithPred() != inst.isBundledWithSucc())
      out << (inst.isBundledWithSucc() ? " {" : "\n    }");
    out << '\n';
  }

private:
  raw_ostream &next() { return out << std::exchange(separator, ", "); }

  unsigned printDefinitions(const MachineInstr &inst) {
    unsigned count = 0;
    separator = "";
    showsTies = inst.hasComplexRegisterTies();
    for (const MachineOperand &operand : inst.operands()) {
      if (!operand.isReg() || !operand.isDef() || operand.isImplicit())
        break;
      printOperand(inst, count++, true);
    }
    out << (count ? " = " : "");
    return count;
  }

  void printOperand(const MachineInstr &inst, unsigned index, bool isLeading) {
    const MachineOperand &operand = inst.getOperand(index);
    next();
    if (operand.isRegMask()) {
      out << maskText(operand.getRegMask());
    } else if (operand.isImm() && inst.isOperandSubregIdx(index)) {
      MachineOperand::printSubRegIdx(out, operand.getImm(), &registers);
    } else if (operand.isImm() && !operand.getTargetFlags() && inst.getNumOperands() > 1) {
      out << operand.getImm(); // a lone one, such as that of S_DELAY_ALU, may have a spelling in words
    } else if (operand.isReg() && !(showsTies && operand.isTied()) && isPlain(operand.getReg())) {
      printRegister(operand, isLeading);
    } else {
      bool isTiedUse = showsTies && operand.isReg() && operand.isTied() && operand.isUse();
      operand.print(out, slots, LLT(), index, !isLeading, false, showsTies,
                    isTiedUse ? inst.findTiedOperandIdx(index) : 0, &registers);
    }
  }

  bool isPlain(Register reg) const {
    const MachineRegisterInfo &info = function.getRegInfo();
    return reg.isPhysical() ||
           (reg.isVirtual() && info.getRegClassOrNull(reg) && info.getVRegName(reg).empty());
  }

  // The same text as from MachineOperand::print, in a third of the time.
  void printRegister(const MachineOperand &operand, bool isLeading) {
    auto printIf = [this](bool holds, StringRef word) {
      if (holds)
        out << word;
    };
    Register reg = operand.getReg();
    printIf(operand.isImplicit() && operand.isUse(), "implicit ");
    printIf(operand.isImplicit() && operand.isDef(), "implicit-def ");
    printIf(!operand.isImplicit() && operand.isDef() && !isLeading, "def ");
    printIf(operand.isInternalRead(), "internal ");
    printIf(operand.isDead(), "dead ");
    printIf(operand.isKill(), "killed ");
    printIf(operand.isUndef(), "undef ");
    printIf(operand.isEarlyClobber(), "early-clobber ");
    printIf(reg.isPhysical() && operand.isRenamable(), "renamable ");
    if (reg.isPhysical())
      out << '$' << lowerCase(registers.getName(reg));
    else
      out << '%' << reg.virtRegIndex();
    if (operand.getSubReg())
      out << '.' << registers.getSubRegIndexName(operand.getSubReg());
    if (reg.isVirtual() && (isLeading || function.getRegInfo().def_empty(reg)))
      out << ':' << lowerCase(registers.getRegClassName(function.getRegInfo().getRegClass(reg)));
  }

  // The mask of a known callee. llc lists its thousands of tuples too, which say nothing more.
  const std::string &maskText(const uint32_t *mask) {
    auto [entry, isNew] = masks.try_emplace(mask);
    if (!isNew)
      return entry->second;
    raw_string_ostream text(entry->second);
    ListSeparator commas(",");
    text << "CustomRegMask(";
    for (unsigned reg = 1; reg < registers.getNumRegs(); reg++)
      if (!MachineOperand::clobbersPhysReg(mask, reg) && hasNItemsOrLess(registers.subregs(reg), 2))
        text << commas << printReg(reg, &registers);
    text << ')';
    return entry->second;
  }

  void printSymbol(const char *word, MCSymbol *symbol) {
    if (symbol)
      MachineOperand::printSymbol(next() << word << ' ', *symbol);
  }

  void printNode(const char *word, const MDNode *node) {
    if (node)
      node->printAsOperand(next() << word << ' ', slots);
  }

  void printTrailers(const MachineInstr &inst) {
    printSymbol("pre-instr-symbol", inst.getPreInstrSymbol());
    printSymbol("post-instr-symbol", inst.getPostInstrSymbol());
    printNode("heap-alloc-marker", inst.getHeapAllocMarker());
    printNode("pcsections", inst.getPCSections());
    printNode("mmra", inst.getMMRAMetadata());
    printNode("debug-location", inst.getDebugLoc().getAsMDNode());
    separator = " :: ";
    for (const MachineMemOperand *access : inst.memoperands())
      access->print(next(), slots, scopeNames, function.getFunction().getContext(), &function.getFrameInfo(),
                    &instructions);
  }

  const MachineFunction &function;
  ModuleSlotTracker &slots;
  LowerCaseNames &lowerCase;
  raw_string_ostream out;
  const TargetRegisterInfo &registers;
  const TargetInstrInfo &instructions;
  DenseMap<const uint32_t *, std::string> masks;
  SmallVector<StringRef> scopeNames;
  StringRef separator;
  bool showsTies = false;
};

} // namespace

void Printer::printBody(MachineFunction &function, Printed &printed) {
  BodyPrinter body(function, *tracker, lowerCase, printed.mir);
  for (MachineBasicBlock &block : function) {
    printed.blocks.push_back(&block);
    body.printHead(block);
    for (MachineInstr &inst : block.instrs()) {
      printed.insts.push_back(&inst);
      body.printLine(inst);
    }
  }
}

} // namespace mirflow
