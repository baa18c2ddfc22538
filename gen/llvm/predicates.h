// Subtarget predicates, in conjunctive normal form.
#ifndef MF_GEN_LLVM_PREDICATES_H
#define MF_GEN_LLVM_PREDICATES_H

#include "extract.h"

using Clause = std::set<std::string>; // one of these must hold: `dot1-insts`, `!gfx90a-insts`
using Condition = std::set<Clause>;

// For each opcode that the assembler knows. The path is that of libLLVMAMDGPUAsmParser.a.
std::map<unsigned, Condition> read_conditions(const Machine &machine, const std::string &assembler_library);

#endif
