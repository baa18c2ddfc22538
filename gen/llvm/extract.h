// The maintainer's tool that asks LLVM about AMDGPU and writes gen/facts. docs/target.md has the format.
// It runs once and frees nothing.
#ifndef MF_GEN_LLVM_EXTRACT_H
#define MF_GEN_LLVM_EXTRACT_H

#include "private.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCInst.h"
#include "llvm/Support/FormatVariadic.h"

#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

using Words = std::vector<std::string>;

template <typename... Values> std::string text(const char *format, Values... values) {
  return llvm::formatv(format, values...).str();
}

// One file of facts.
class Facts {
public:
  Facts(const std::string &path, const char *subject);
  // Folds a long statement into indented lines. A list with no words is left out.
  void say(const std::string &head, const Words &words);
  void say(const std::string &statement) { file << statement << '\n'; }

private:
  std::ofstream file;
};

void start_llvm();

// A subtarget, with an empty function to build sample instructions in.
struct Machine {
  explicit Machine(llvm::StringRef processor, llvm::StringRef features = "");
  // The first operands are these registers, and the others this number.
  llvm::MachineInstr &sample(unsigned opcode, const Words &names, int64_t number) const;
  // The opcode that llc emits for it: itself if it has no encodings, and -1 if it has none here.
  int encoded(unsigned opcode) const { return si_instructions->pseudoToMCOpcode(static_cast<int>(opcode)); }
  // Where that operand of a pseudo is in its encoding.
  std::optional<unsigned> encoded_index(unsigned opcode, unsigned index, unsigned encoded) const;
  // With a register of its class in each operand that takes one, and 0 in each field.
  llvm::MCInst encoded_sample(unsigned encoded) const;
  std::optional<unsigned> opcode_named(llvm::StringRef name) const;
  const std::map<llvm::AMDGPU::OpName, std::string> &operand_names() const;
  // Empty if it has none.
  llvm::StringRef operand_name(unsigned opcode, size_t index) const;

  const llvm::TargetSubtargetInfo *subtarget;
  const llvm::TargetInstrInfo *instructions;
  const llvm::TargetRegisterInfo *registers;
  const llvm::SIInstrInfo *si_instructions;
  const llvm::SIRegisterInfo *si_registers;
  llvm::MachineFunction *function;
};

// What the opcodes need to know of the processors.
struct Processors {
  std::vector<Machine> families; // one for each way in which some processor encodes the pseudos
  unsigned mode_count = 0;       // of the hardware modes, on which an operand's class may depend
};

void require(bool holds, const std::string &assumption);

Words words_of(llvm::StringRef list);
const Words &operand_types();
const std::string &type_name(const llvm::MCOperandInfo &operand);
// An immediate with bits of its own in the instruction, where a source has a register or a constant.
bool is_field(const llvm::MCOperandInfo &operand);

// For each opcode that has any, how many of its first sources commute.
std::map<unsigned, unsigned> commuting_sources(const llvm::MCInstrInfo &info);

Processors write_processors(const std::string &folder);
void write_schedules(const std::string &folder);
void write_registers(const std::string &folder);
// Gives the number of each opcode's `encodings`.
std::vector<unsigned> write_encodings(const std::string &folder, const Processors &processors,
                                      const std::string &assembler_library);
void write_opcodes(const std::string &folder, const Processors &processors,
                   const std::vector<unsigned> &encodings);
void write_maps(const std::string &folder, const Processors &processors);

#endif
