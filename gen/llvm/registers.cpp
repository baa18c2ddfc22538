// Sub-register indices, registers, register masks and classes.
#include "extract.h"

#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace {

// A name such as vgpr4_vgpr5 or sgpr7_lo16. Any other is all prefix, with no width.
struct Spelling {
  explicit Spelling(StringRef llvm_name);
  std::string brief() const;

  std::string prefix, suffix;
  unsigned first = 0, width = 0;
};

using Span = std::pair<unsigned, unsigned>; // the first unit, and how many

class Registers {
public:
  Registers();
  void write_subregs(Facts &facts) const;
  void write_registers(Facts &facts) const;
  void write_irregular_parts(Facts &facts) const;
  void write_masks(Facts &facts) const;
  void write_class(Facts &facts, const TargetRegisterClass &set) const;

private:
  std::string name(unsigned reg) const { return reg ? Spelling(info.getName(reg)).brief() : "-"; }
  bool repeats(unsigned reg, unsigned step) const;
  Words runs(function_ref<bool(unsigned)> holds) const;
  void write_parts(Facts &facts, const TargetRegisterClass &set) const;

  Machine machine{"generic"};
  const TargetRegisterInfo &info = *machine.registers;
  std::vector<Span> spans{1};
  std::map<Span, unsigned> by_span;
};

} // namespace

Spelling::Spelling(StringRef llvm_name) : prefix(llvm_name.lower()) {
  static const Regex numbered("^(agpr|sgpr|vgpr|ttmp)([0-9]+)");
  std::string whole = prefix;
  SmallVector<StringRef> match;
  if (!numbered.match(whole, &match))
    return;
  prefix = match[1];
  first = std::stoul(match[2].str());
  StringRef rest = StringRef(whole).drop_front(match[0].size());
  for (width = 1; rest.consume_front(text("_{0}{1}", prefix, first + width));)
    width++;
  suffix = rest;
}

std::string Spelling::brief() const {
  if (width > 1)
    return text("{0}[{1}:{2}]{3}", prefix, first, first + width - 1, suffix);
  return width ? text("{0}[{1}]{2}", prefix, first, suffix) : prefix;
}

// Numbers the units afresh, from 1, so that those of each register are consecutive.
Registers::Registers() {
  std::map<MCRegUnit, unsigned> numbers;
  auto number_units = [&](MCRegister reg) {
    for (MCRegUnit unit : info.regunits(reg))
      numbers.emplace(unit, numbers.size() + 1);
  };
  for (unsigned reg = 1; reg < info.getNumRegs(); reg++) {
    for (MCPhysReg pair : info.superregs(reg))
      if (!Spelling(info.getName(reg)).width)
        for (MCPhysReg part : info.subregs(pair))
          number_units(part);
    number_units(reg);
    std::vector<unsigned> units;
    for (MCRegUnit unit : info.regunits(reg))
      units.push_back(numbers[unit]);
    sort(units);
    require(units.back() - units.front() + 1 == units.size(), "consecutive units in " + name(reg));
    spans.emplace_back(units.front(), units.size());
    by_span.emplace(spans.back(), reg);
  }
}

void Registers::write_subregs(Facts &facts) const {
  for (unsigned index = 1; index < info.getNumSubRegIndices(); index++)
    facts.say(text("subreg {0} offset={1} bits={2} lanes={3:x}", info.getSubRegIndexName(index),
                   info.getSubRegIdxOffset(index), info.getSubRegIdxSize(index),
                   info.getSubRegIndexLaneMask(index).getAsInteger()));
}

// Whether `reg` is the register before it, moved up by `step` dwords.
bool Registers::repeats(unsigned reg, unsigned step) const {
  Spelling moved(info.getName(reg - 1));
  moved.first += step;
  return moved.width && moved.brief() == name(reg) &&
         spans[reg] == Span(spans[reg - 1].first + (2 * step), spans[reg - 1].second) &&
         machine.si_registers->getHWRegIndex(reg) == machine.si_registers->getHWRegIndex(reg - 1) + step;
}

void Registers::write_registers(Facts &facts) const {
  for (unsigned reg = 1, count = 1; reg < info.getNumRegs(); reg += count) {
    unsigned step = reg + 1 < info.getNumRegs() ? (spans[reg + 1].first - spans[reg].first) / 2 : 0;
    for (count = 1; reg + count < info.getNumRegs() && repeats(reg + count, step);)
      count++;
    facts.say(text("register {0} unit={1} units={2} index={3}{4}{5}", name(reg), spans[reg].first,
                   spans[reg].second, machine.si_registers->getHWRegIndex(reg),
                   info.isConstantPhysReg(reg) ? " constant=1" : "",
                   count > 1 ? text(" repeat={0} step={1}", count, step) : ""));
  }
}

// As a rule a part is the smaller register that has exactly its units. These are the exceptions.
void Registers::write_irregular_parts(Facts &facts) const {
  for (unsigned reg = 1; reg < info.getNumRegs(); reg++) {
    Words exceptions;
    for (unsigned index = 1; index < info.getNumSubRegIndices(); index++) {
      auto [first, count] = spans[reg];
      unsigned offset = info.getSubRegIdxOffset(index) / 16;
      unsigned size = info.getSubRegIdxSize(index) / 16;
      auto found =
          size < count && offset + size <= count ? by_span.find({first + offset, size}) : by_span.end();
      if (unsigned part = info.getSubReg(reg, index); part != (found == by_span.end() ? 0 : found->second))
        exceptions.insert(exceptions.end(), {info.getSubRegIndexName(index), name(part)});
    }
    facts.say("irregular " + name(reg), exceptions);
  }
}

// FIRST..LAST/STEP, in LLVM's order of the registers. A step is a power of two.
Words Registers::runs(function_ref<bool(unsigned)> holds) const {
  std::vector<unsigned> members;
  copy_if(seq(1U, info.getNumRegs()), std::back_inserter(members), holds);
  Words words;
  for (size_t first = 0, last = 0; first < members.size(); first = ++last) {
    unsigned step = first + 1 < members.size() ? members[first + 1] - members[first] : 0;
    while (isPowerOf2_32(step) && last + 1 < members.size() && members[last + 1] - members[last] == step)
      last++;
    words.push_back(name(members[first]) + (last > first ? ".." + name(members[last]) : "") +
                    (last > first && step > 1 ? text("/{0}", step) : ""));
  }
  return words;
}

void Registers::write_masks(Facts &facts) const {
  for (auto [mask_name, mask] : zip(info.getRegMaskNames(), info.getRegMasks())) {
    facts.say(text("\nmask {0}", StringRef(mask_name).lower()));
    facts.say("preserves",
              runs([bits = mask](unsigned reg) { return !MachineOperand::clobbersPhysReg(bits, reg); }));
  }
  Words banks;
  const RegisterBankInfo &bank_info = *machine.subtarget->getRegBankInfo();
  for (unsigned bank = 0; bank < bank_info.getNumRegBanks(); bank++)
    banks.push_back(StringRef(bank_info.getRegBank(bank).getName()).lower());
  facts.say("\nnames bank", banks);
}

// For each size of part, its class at each offset in turn. A tilde says that some registers lack the part,
// and a question mark that all have it, but not all in that class.
void Registers::write_parts(Facts &facts, const TargetRegisterClass &set) const {
  std::map<unsigned, Words> by_size;
  for (unsigned index = 1; index < info.getNumSubRegIndices(); index++) {
    const TargetRegisterClass *part = info.getSubRegisterClass(&set, index);
    bool all_have_it = info.getSubClassWithSubReg(&set, index) == &set;
    if (!part && !all_have_it)
      continue;
    const char *mark = all_have_it ? "?" : "~";
    if (part && info.getMatchingSuperRegClass(&set, part, index) == &set)
      mark = "";
    unsigned size = info.getSubRegIdxSize(index);
    size_t position = info.getSubRegIdxOffset(index) / std::min(size, 32U);
    Words &row = by_size[size];
    row.resize(std::max(row.size(), position + 1), "0");
    row[position] = text("{0}{1}", mark, part ? part->getID() + 1 : 0);
  }
  for (const auto &[size, row] : by_size)
    facts.say(text("parts {0}", size), row);
}

void Registers::write_class(Facts &facts, const TargetRegisterClass &set) const {
  // SIRCFlags: two bits of alignment, then one for each of VGPR, AGPR and SGPR.
  unsigned flags = set.TSFlags;
  facts.say(text("\nclass {0} number={1} bits={2} lanes={3:x} alignment={4} vgpr={5} agpr={6} sgpr={7} "
                 "allocatable={8} covered={9}",
                 info.getRegClassName(&set), set.getID() + 1, info.getRegSizeInBits(set).getFixedValue(),
                 set.getLaneMask().getAsInteger(), flags & 3, flags >> 2 & 1, flags >> 3 & 1, flags >> 4 & 1,
                 +set.isAllocatable(), +set.CoveredBySubRegs));
  facts.say("members", runs([&](unsigned reg) { return set.contains(reg); }));
  facts.say("base-of", runs([&](unsigned reg) { return info.getPhysRegBaseClass(reg) == &set; }));
  Words subclasses;
  for (const TargetRegisterClass *other : info.regclasses())
    if (set.hasSubClass(other))
      subclasses.push_back(std::to_string(other->getID() + 1));
  facts.say("subclasses", subclasses);
  write_parts(facts, set);
}

// The classes that new registers get, where tuples may start anywhere and where they are aligned.
static void write_choices(Facts &facts) {
  Machine unaligned("gfx908");
  Machine aligned("gfx90a");
  facts.say("");
  for (unsigned bits = 16; bits <= 1024; bits += 16) {
    Words names;
    for (const SIRegisterInfo *info : {unaligned.si_registers, aligned.si_registers})
      for (const TargetRegisterClass *set :
           {SIRegisterInfo::getSGPRClassForBitWidth(bits), info->getVGPRClassForBitWidth(bits),
            info->getAGPRClassForBitWidth(bits), info->getVectorSuperClassForBitWidth(bits)})
        names.emplace_back(set ? aligned.registers->getRegClassName(set) : "-");
    if (names[1] != "-")
      facts.say(text("choice {0}", bits), names);
  }
}

void write_registers(const std::string &folder) {
  Registers registers;
  Facts facts(folder + "/registers.txt", "Sub-register indices, registers and register masks");
  registers.write_subregs(facts);
  registers.write_registers(facts);
  registers.write_irregular_parts(facts);
  registers.write_masks(facts);
  Facts classes(folder + "/classes.txt", "Register classes");
  for (const TargetRegisterClass *set : Machine("generic").registers->regclasses())
    registers.write_class(classes, *set);
  write_choices(classes);
}
