// Which sources of an opcode can change places while the opcode stays. LLVM's isCommutable says something
// else: that its own code may try to swap two, perhaps by way of another opcode.
#include "extract.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

// What an opcode computes, whatever its form: V_SUB_F16 for V_SUB_F16_t16_e64.
static std::string operation(StringRef name) { return name.take_until(isLower).rtrim('_').str(); }

std::map<unsigned, unsigned> commuting_sources(const MCInstrInfo &info) {
  // The minimum and maximum of three floats are not among these, since a signalling NaN gives another result
  // as the last source than as one of the first two.
  const Regex all_three("^V_(PK_)?((ADD|OR|XOR|MINIMUM|MAXIMUM)3_|(MIN|MAX|MED)3_([IU]|NUM))");
  // These commute, and LLVM has no use for that.
  const Regex unmarked("^V_(XNOR_|ADD_I16|PK_FMAC_|M(IN|AX)3_F|M(IN|AX)(IMUM)?M(IN|AX)(IMUM)?_|"
                       "DOT[248]_[A-Z0-9]+_(B?F16|[IU]+[0-9]+|FP8_FP8|BF8_BF8)$)");
  // These do not, though they are marked.
  const Regex mismarked("^(V_PK_MOV|V_INTERP|S_ADDK|S_MULK)_");

  std::set<std::string> marked;
  std::set<std::string> reversible;
  for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++) {
    if (info.get(opcode).isPseudo() && info.get(opcode).isCommutable())
      marked.insert(operation(info.getName(opcode)));
    for (int other : {AMDGPU::getCommuteRev(opcode), AMDGPU::getCommuteOrig(opcode)})
      if (static_cast<unsigned>(other) < info.getNumOpcodes() && static_cast<unsigned>(other) != opcode)
        reversible.insert(operation(info.getName(opcode)));
  }
  std::map<unsigned, unsigned> counts;
  for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++) {
    std::string name = operation(info.getName(opcode));
    // DPP takes only its first source from another lane.
    if (!info.get(opcode).isPseudo() || info.getName(opcode).contains("_dpp") || reversible.count(name) ||
        mismarked.match(name))
      continue;
    if (all_three.match(name))
      counts[opcode] = 3;
    else if (marked.count(name) || unmarked.match(name))
      counts[opcode] = 2;
  }
  return counts;
}
