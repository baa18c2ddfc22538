// The names of operands and of their types, which LLVM's libraries hold only as numbers.
#include "extract.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

// In the order of MCOI::OperandType and then AMDGPU::OperandType.
static const char *const type_names =
    "UNKNOWN IMMEDIATE REGISTER MEMORY PCREL UNUSED GENERIC_0 GENERIC_1 GENERIC_2 GENERIC_3 GENERIC_4 "
    "GENERIC_5 GENERIC_IMM_0 REG_IMM_INT32 REG_IMM_INT64 REG_IMM_INT16 REG_IMM_FP32 REG_IMM_FP64 "
    "REG_IMM_BF16 REG_IMM_FP16 REG_IMM_V2BF16 REG_IMM_V2FP16 REG_IMM_V2FP16_SPLAT REG_IMM_V2INT16 "
    "REG_IMM_NOINLINE_V2FP16 REG_IMM_V2INT32 REG_IMM_V2FP32 REG_INLINE_C_INT16 REG_INLINE_C_INT32 "
    "REG_INLINE_C_INT64 REG_INLINE_C_BF16 REG_INLINE_C_FP16 REG_INLINE_C_FP32 REG_INLINE_C_FP64 "
    "REG_INLINE_C_V2INT16 REG_INLINE_C_V2BF16 REG_INLINE_C_V2FP16 INLINE_SPLIT_BARRIER_INT32 KIMM32 KIMM16 "
    "KIMM64 REG_INLINE_AC_INT32 REG_INLINE_AC_FP32 REG_INLINE_AC_FP64 INLINE_C_AV64_PSEUDO INPUT_MODS "
    "SDWA_VOPC_DST";

static const struct {
  const char *name, *opcode;
  int16_t index;
} named_operands[] = {
#include "operand-names.inc"
};

Words words_of(StringRef list) {
  Words words;
  for (StringRef word : split(list, ' '))
    words.push_back(word.str());
  return words;
}

const Words &operand_types() {
  static const Words types = words_of(type_names);
  return types;
}

const std::string &type_name(const MCOperandInfo &operand) {
  require(operand.OperandType < operand_types().size(),
          text("operand type {0} has a name", +operand.OperandType));
  return operand_types()[operand.OperandType];
}

bool is_field(const MCOperandInfo &operand) {
  return operand.RegClass < 0 && is_contained({"UNKNOWN", "IMMEDIATE", "INPUT_MODS"}, type_name(operand));
}

const std::map<AMDGPU::OpName, std::string> &Machine::operand_names() const {
  static const auto names = [&] {
    std::map<AMDGPU::OpName, std::string> all{{AMDGPU::getOperandIdxName(TargetOpcode::PHI, 0), ""}};
    for (auto [name, opcode, index] : named_operands) {
      std::optional<unsigned> bearer = opcode_named(opcode);
      require(bearer && all.emplace(AMDGPU::getOperandIdxName(bearer.value_or(0), index), name).second,
              text("operand {0} of {1} is {2}", index, opcode, name));
    }
    return all;
  }();
  return names;
}

StringRef Machine::operand_name(unsigned opcode, size_t index) const {
  auto name = operand_names().find(AMDGPU::getOperandIdxName(opcode, static_cast<int16_t>(index)));
  if (name == operand_names().end())
    require(false, text("operand {0} of {1} has a known name", index, instructions->getName(opcode)));
  return name->second;
}
