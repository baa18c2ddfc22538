// How each family of processors encodes each opcode: the features that it needs there, and the bits of each
// immediate that the encoding holds.
#include "predicates.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCFixup.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Regex.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

class Family {
public:
  explicit Family(const Machine &known)
      : machine(known), emitter(known.function->getTarget().getTarget().createMCCodeEmitter(
                            *known.instructions, known.function->getContext())) {}

  // The bits of the operand that change the instruction's bytes.
  uint32_t held_bits(unsigned encoded, unsigned index) const {
    MCInst inst = machine.encoded_sample(encoded);
    inst.getOperand(index).setImm(0);
    SmallString<32> plain = bytes(inst);
    uint32_t bits = 0;
    for (uint32_t bit = 1; bit; bit <<= 1) {
      inst.getOperand(index).setImm(bit);
      bits |= bytes(inst) != plain ? bit : 0;
    }
    constexpr uint32_t scale_offset = 1 << 11;
    if (machine.operand_name(encoded, index) == "cpol" &&
        !AMDGPU::supportsScaleOffset(*machine.instructions, encoded))
      bits &= ~scale_offset;
    return bits;
  }

  const Machine &member() const { return machine; }

private:
  SmallString<32> bytes(const MCInst &inst) const {
    SmallString<32> code;
    SmallVector<MCFixup> fixups;
    emitter->encodeInstruction(inst, code, fixups, *machine.subtarget);
    return code;
  }

  const Machine &machine;
  MCCodeEmitter *emitter;
};

} // namespace

// Pseudos that llc turns into another one, late or as it emits code.
static constexpr std::pair<const char *, const char *> renamings[] = {
    {"_(term|return|soft)$", ""},
    {"^V_FMA_MIX_(B?F16)_t16$", "V_FMA_MIXLO_\\1"},
    {"^V_MOV_B32_indirect_.*", "V_MOV_B32_e32"},
    {"^V_MOV_B64_DPP_PSEUDO$", "V_MOV_B32_dpp"},
    {"^V_MAX_BF16_PSEUDO_e64$", "V_PK_MAX_NUM_BF16"},
    {"^S_MUL_.*_PSEUDO$", "S_MUL_U64"}};

// The opcode whose encodings this one ends up with.
static unsigned stand_in(const Machine &machine, unsigned opcode) {
  if (const AMDGPU::True16D16Info *halves = AMDGPU::getT16D16Helper(opcode))
    return halves->low;
  std::string name = machine.instructions->getName(opcode).str();
  for (auto [pattern, replacement] : renamings)
    name = Regex(pattern).sub(replacement, name);
  return machine.opcode_named(name).value_or(opcode);
}

// TableGen makes a pseudo for each form of each instruction, also for forms that no processor has. They are
// told from the pseudos that llc expands by having a format, such as VOP3 or MUBUF.
static bool is_expanded(const MCInstrInfo &info, unsigned opcode) {
  constexpr uint64_t formats = 0x33fefffc; // SOP1 to VINTERP of SIInstrFlags, but for TRANS and Spill
  static const Regex exceptions("_PSEUDO|_INDIRECT_REG_|^V_SET_INACTIVE_|_lds_direct$");
  return !(info.get(opcode).TSFlags & formats) || exceptions.match(info.getName(opcode));
}

static bool is_wide_dpp(const Machine &machine, unsigned encoded) {
  return machine.instructions->getName(encoded).contains("_dpp") &&
         any_of(machine.encoded_sample(encoded), [&](const MCOperand &operand) {
           return operand.isReg() && StringRef(machine.registers->getName(operand.getReg())) == "VGPR0_VGPR1";
         });
}

// An encoding that only llc uses is spelt like another one in assembly, and needs what that needs.
static Condition condition_of(const Machine &machine, const std::map<unsigned, Condition> &conditions,
                              unsigned encoded) {
  static const Regex variant("_NORTN|_pad_s_nop");
  auto found = conditions.find(encoded);
  if (found == conditions.end())
    found = conditions.find(
        machine.opcode_named(variant.sub("", machine.instructions->getName(encoded))).value_or(encoded));
  Condition condition = found == conditions.end() ? Condition{} : found->second;
  // The assembler checks this one in code.
  if (is_wide_dpp(machine, encoded))
    condition.insert({"dpp-64bit"});
  return condition;
}

static Words field_words(const Family &family, unsigned opcode, unsigned encoded) {
  const MCInstrInfo &info = *family.member().instructions;
  Words words;
  for (unsigned index = 0; index < info.get(opcode).NumOperands; index++) {
    std::optional<unsigned> place = family.member().encoded_index(opcode, index, encoded);
    if (place && is_field(info.get(opcode).operands()[index]) &&
        is_field(info.get(encoded).operands()[*place]))
      words.push_back(text("{0}={1:x}", index, family.held_bits(encoded, *place)));
  }
  return words;
}

static Words clause_words(const Condition &condition) {
  Words words;
  for (const Clause &clause : condition)
    words.push_back(join(clause, "|"));
  return words;
}

// What it needs and its fields, each with the families that it holds for.
using Forms = std::map<std::pair<Words, Words>, Words>;

std::vector<unsigned> write_encodings(const std::string &folder, const Processors &processors,
                                      const std::string &assembler_library) {
  const Machine &any = processors.families.front();
  std::map<unsigned, Condition> conditions = read_conditions(any, assembler_library);
  std::vector<Family> families(processors.families.begin(), processors.families.end());
  Facts facts(folder + "/encodings.txt", "What opcodes need of a subtarget, and the bits of their fields");
  std::map<Forms, unsigned> numbers;
  std::vector<unsigned> encodings(any.instructions->getNumOpcodes());
  for (unsigned opcode = 0; opcode < encodings.size(); opcode++) {
    Forms forms;
    unsigned pseudo = stand_in(any, opcode);
    for (const Family &family : families) {
      int encoded = family.member().encoded(pseudo);
      std::string name = family.member().subtarget->getCPU().str();
      if (encoded >= 0 && !any.instructions->get(encoded).isPseudo())
        forms[{clause_words(condition_of(any, conditions, encoded)), field_words(family, opcode, encoded)}]
            .push_back(name);
      else if (encoded >= 0 && is_expanded(*any.instructions, pseudo))
        forms[{}].push_back(name);
    }
    auto [known, is_new] = numbers.try_emplace(forms, numbers.size());
    encodings[opcode] = known->second;
    if (!is_new)
      continue;
    facts.say(text("\nencodings {0} # {1}", known->second, any.instructions->getName(opcode)));
    for (const auto &[form, names] : forms) {
      facts.say("on", names);
      facts.say("needs", form.first);
      facts.say("fields", form.second);
    }
  }
  return encodings;
}
