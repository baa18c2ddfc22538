// samples PROCESSOR FEATURES [fields]
// For check.py: each opcode as a line of MIR and as the assembly that llc would print for it. With `fields`,
// one opcode of each layout, with many numbers in each of its fields. The columns, between tabs, are
//   opcode, encoded opcode or -, name of the field or -, its index when encoded, its number, MIR, assembly
#include "extract.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

class Sampler {
public:
  Sampler(StringRef processor, StringRef features);
  void write_all(bool with_fields);

private:
  void write(unsigned opcode, bool with_fields);
  MCRegister free_register(const TargetRegisterClass &choices, const MCInst &inst, unsigned bank) const;
  int64_t plain_number(unsigned opcode, StringRef name) const;
  MCInst sample(unsigned opcode) const;
  std::string as_mir(const MCInst &inst) const;
  std::string as_assembly(const MCInst &inst) const;
  void write_field(MCInst pseudo, unsigned index, MCInst encoded, unsigned place) const;
  std::string layout(unsigned opcode, unsigned encoded) const;

  Machine machine;
  const MCInstrInfo &info = *machine.instructions;
  MCInstPrinter *printer;
  std::set<std::string> layouts;
};

} // namespace

Sampler::Sampler(StringRef processor, StringRef features) : machine(processor, features) {
  const TargetMachine &target = machine.function->getTarget();
  printer = target.getTarget().createMCInstPrinter(target.getTargetTriple(), 0, *target.getMCAsmInfo(), info,
                                                   *machine.registers);
}

// A vector register if the class has any, so that the constant bus is never full. It starts in that bank of
// four if it can, as the halves of a dual instruction need.
MCRegister Sampler::free_register(const TargetRegisterClass &choices, const MCInst &inst,
                                  unsigned bank) const {
  auto rank = [&](MCRegister reg) {
    StringRef name = machine.registers->getName(reg);
    bool is_taken = any_of(inst, [&](const MCOperand &operand) {
      return operand.isReg() && machine.registers->regsOverlap(operand.getReg(), reg);
    });
    return std::tuple(!name.starts_with("VGPR"), is_taken,
                      machine.si_registers->getHWRegIndex(reg) % 4 != bank);
  };
  constexpr size_t enough = 400;
  return *min_element(choices.getRegisters().take_front(enough),
                      [&](MCRegister one, MCRegister other) { return rank(one) < rank(other); });
}

// The first dimension whose address has as many dwords as the opcode takes.
static int64_t fitting_dimension(const AMDGPU::MIMGInfo &image) {
  for (uint8_t encoding = 0; const auto *dimension = AMDGPU::getMIMGDimInfoByEncoding(encoding); encoding++)
    if (AMDGPU::getAddrSizeMIMGOp(AMDGPU::getMIMGBaseOpcodeInfo(image.base_opcode), dimension, false, true) ==
        image.address_dwords)
      return encoding;
  return 0;
}

// A number that the assembler takes in that field.
int64_t Sampler::plain_number(unsigned opcode, StringRef name) const {
  constexpr int64_t whole_dword = 6;
  constexpr int64_t row_share = 0x150;
  StringRef spelling = info.getName(opcode);
  if (const AMDGPU::MIMGInfo *image = AMDGPU::getMIMGInfo(opcode)) {
    const auto &base = *AMDGPU::getMIMGBaseOpcodeInfo(image->base_opcode);
    if (name == "dmask")
      return base.gather4 || base.msaa ? 1 : (1 << std::min<int>(image->data_dwords, 4)) - 1;
    if (name == "dim")
      return fitting_dimension(*image);
    if (name == "cpol")
      return base.atomic && !base.no_return;
    return (name == "tfe" && image->data_dwords == 5) || (name == "a16" && base.a16);
  }
  if (name == "dpp_ctrl")
    return machine.subtarget->checkFeatures("+dpp-64bit") ? row_share : 0;
  if (name == "src0_sel" || name == "src1_sel" || name == "dst_sel")
    return whole_dword;
  if (name == "gds")
    return spelling.contains("_GWS_") || spelling.contains("_GS_REG_");
  return name == "cpol" && spelling.contains("_RTN");
}

MCInst Sampler::sample(unsigned opcode) const {
  MCInst inst = machine.encoded_sample(opcode);
  const MCInstrDesc &description = info.get(opcode);
  MCInst made;
  made.setOpcode(opcode);
  for (auto [index, operand] : enumerate(description.operands())) {
    StringRef name = machine.operand_name(opcode, index);
    if (int tied = description.getOperandConstraint(index, MCOI::TIED_TO); tied >= 0)
      made.addOperand(made.getOperand(tied));
    else if (inst.getOperand(index).isReg())
      made.addOperand(MCOperand::createReg(
          free_register(*machine.registers->getRegClass(machine.instructions->getOpRegClassID(operand)), made,
                        name.contains('Y') ? 1 : 0)));
    else
      made.addOperand(MCOperand::createImm(plain_number(opcode, name)));
  }
  return made;
}

std::string Sampler::as_mir(const MCInst &inst) const {
  const MCInstrDesc &description = info.get(inst.getOpcode());
  auto spelt = [&](MCRegister reg) { return '$' + StringRef(machine.registers->getName(reg)).lower(); };
  Words results;
  Words sources;
  for (auto [index, operand] : enumerate(inst)) {
    const MCOperandInfo &described = description.operands()[index];
    Words &side = index < description.NumDefs ? results : sources;
    if (operand.isReg())
      side.push_back(spelt(operand.getReg()));
    else if (described.RegClass >= 0) // its class has no registers in this hardware mode
      side.emplace_back("$noreg");
    else
      side.push_back(described.OperandType == MCOI::OPERAND_PCREL ? "%bb.0"
                                                                  : std::to_string(operand.getImm()));
  }
  for (MCPhysReg reg : description.implicit_defs())
    sources.push_back("implicit-def " + spelt(reg));
  for (MCPhysReg reg : description.implicit_uses())
    sources.push_back("implicit " + spelt(reg));
  return join(results, ", ") + (results.empty() ? "" : " = ") + info.getName(inst.getOpcode()).str() + ' ' +
         join(sources, ", ");
}

std::string Sampler::as_assembly(const MCInst &inst) const {
  std::string line;
  raw_string_ostream stream(line);
  printer->printInst(&inst, 0, "", *machine.subtarget, stream);
  return StringRef(line).trim().str();
}

// Each bit, and the ends of each range that a field of some processor has.
static std::vector<int64_t> numbers_for(StringRef name) {
  std::vector<int64_t> numbers{0};
  // The printer has no words for a select that is out of range, and gives up.
  int bits = name.ends_with("_sel") || name == "dst_unused" ? 2 : 13;
  for (int bit = 0; bit < bits; bit++)
    numbers.push_back(int64_t{1} << bit);
  if (name.starts_with("offset") || name == "simm16")
    for (int bit : {7, 8, 11, 12, 13, 15, 16, 19, 20, 21, 23, 24})
      for (int64_t number : {int64_t{1} << bit, (int64_t{1} << bit) - 1})
        numbers.insert(numbers.end(), {number, ~number});
  return numbers;
}

void Sampler::write_field(MCInst pseudo, unsigned index, MCInst encoded, unsigned place) const {
  StringRef name = machine.operand_name(pseudo.getOpcode(), index);
  int64_t kept = name == "cpol" ? pseudo.getOperand(index).getImm() : 0;
  for (int64_t number : numbers_for(name)) {
    pseudo.getOperand(index).setImm(number | kept);
    encoded.getOperand(place).setImm(number | kept);
    outs() << text("{0}\t{1}\t{2}\t{3}\t{4}\t{5}\t{6}\n", info.getName(pseudo.getOpcode()),
                   info.getName(encoded.getOpcode()), name.empty() ? "unnamed" : name, place, number | kept,
                   as_mir(pseudo), as_assembly(encoded));
  }
}

// Opcodes with the same format and operands differ in little but their number.
std::string Sampler::layout(unsigned opcode, unsigned encoded) const {
  std::string words = text("{0} {1}", info.get(opcode).TSFlags, info.get(encoded).Size);
  for (auto [index, operand] : enumerate(info.get(opcode).operands()))
    words += text(" {0}:{1}", machine.operand_name(opcode, index), +operand.OperandType);
  return words;
}

void Sampler::write(unsigned opcode, bool with_fields) {
  int encoded = machine.encoded(opcode);
  if (encoded < 0 && !with_fields)
    outs() << text("{0}\t-\t-\t0\t0\t{1}\t\n", info.getName(opcode), as_mir(machine.encoded_sample(opcode)));
  if (encoded < 0 || info.get(encoded).isPseudo() ||
      (with_fields && !layouts.insert(layout(opcode, encoded)).second))
    return;
  MCInst pseudo = sample(opcode);
  MCInst real = sample(encoded);
  outs() << text("{0}\t{1}\t-\t0\t0\t{2}\t{3}\n", info.getName(opcode), info.getName(encoded), as_mir(pseudo),
                 as_assembly(real));
  for (unsigned index = 0; with_fields && index < pseudo.size(); index++)
    if (auto place = machine.encoded_index(opcode, index, encoded);
        place && is_field(info.get(opcode).operands()[index]))
      write_field(pseudo, index, real, *place);
}

// Image and dual instructions have no pseudos.
void Sampler::write_all(bool with_fields) {
  for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++)
    if (info.get(opcode).isPseudo() || AMDGPU::getMIMGInfo(opcode) || AMDGPU::isVOPD(opcode))
      write(opcode, with_fields);
}

int main(int argc, char **argv) {
  if (argc < 3) {
    errs() << "usage: samples PROCESSOR FEATURES [fields]\n";
    return 1;
  }
  start_llvm();
  Sampler(argv[1], argv[2]).write_all(argc > 3);
}
