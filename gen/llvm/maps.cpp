// The maps from one opcode to another.
#include "extract.h"

using namespace llvm;

static void write_map(Facts &facts, const char *name, const MCInstrInfo &info,
                      function_ref<int(unsigned)> map) {
  facts.say(text("\nmap {0}", name));
  for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++)
    if (auto to = static_cast<unsigned>(map(opcode)); to < info.getNumOpcodes())
      facts.say(text("from {0} {1}", info.getName(opcode), info.getName(to)));
}

// S_MOV_B32 is taken to move a constant.
static int vector_opcode(const Machine &machine, unsigned opcode) {
  return static_cast<int>(machine.si_instructions->getVALUOp(machine.sample(opcode, {"EXEC_LO"}, 0)));
}

// The answer depends on the subtarget, so the variants hold what differs from gfx11 without true16.
static void write_vector_maps(Facts &facts) {
  Machine usual("gfx1100", "-real-true16");
  write_map(facts, "getVALUOp", *usual.instructions,
            [&](unsigned opcode) { return vector_opcode(usual, opcode); });
  auto write_variant = [&](const char *name, const Machine &machine) {
    write_map(facts, name, *usual.instructions, [&](unsigned opcode) {
      int to = vector_opcode(machine, opcode);
      return to == vector_opcode(usual, opcode) ? -1 : to;
    });
  };
  write_variant("getVALUOpWithCarry", Machine("gfx803"));
  write_variant("getVALUOpTrue16", Machine("gfx1100", "+real-true16"));
}

// Where several pseudos have one encoding, the shortest name is the plain one: S_WAITCNT, not S_WAITCNT_soft.
static void write_pseudo_map(Facts &facts, const Processors &processors) {
  const MCInstrInfo &info = *processors.families.front().instructions;
  std::vector<int> pseudos(info.getNumOpcodes(), -1);
  for (const Machine &family : processors.families)
    for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++)
      if (int encoded = family.encoded(opcode);
          encoded >= 0 && encoded != static_cast<int>(opcode) && !info.get(encoded).isPseudo() &&
          (pseudos[encoded] < 0 || info.getName(opcode).size() < info.getName(pseudos[encoded]).size()))
        pseudos[encoded] = static_cast<int>(opcode);
  write_map(facts, "getPseudoOp", info, [&](unsigned opcode) { return pseudos[opcode]; });
}

void write_maps(const std::string &folder, const Processors &processors) {
  Facts facts(folder + "/maps.txt", "Maps from one opcode to another");
  Machine machine("generic");
#define MF_WRITE_MAP(function) write_map(facts, #function, *machine.instructions, AMDGPU::function);
  MF_OPCODE_MAPS(MF_WRITE_MAP)
  write_vector_maps(facts);
  write_pseudo_map(facts, processors);
}
