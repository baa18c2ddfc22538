// What LLVM 22 knows of AMDGPU, as queries over tables that are generated at build time.
// Everything here is constant and lives as long as the program. Number 0 of each kind is "none".
#ifndef MF_TARGET_TARGET_H
#define MF_TARGET_TARGET_H

#include "support/diagnostics.h"
// Generated. MF_OP_S_AND_B32, MF_REG_EXEC_LO, MF_CLASS_SReg_32, MF_SUBREG_sub0, MF_NAMED_src0,
// MF_FEATURE_wavefrontsize32, MF_IS_mayLoad, MF_IS_VALU, MF_MAP_getVOPe32 and their like, in LLVM's
// spelling, with MF_OPCODE_COUNT, MF_REG_COUNT, MF_CLASS_COUNT, MF_SUBREG_COUNT, MF_UNIT_COUNT,
// MF_NAMED_COUNT, MF_FEATURE_COUNT, MF_TRAIT_COUNT and MF_MAP_COUNT.
#include "target/names.h"

typedef uint16_t mf_opcode;
typedef uint16_t mf_class;
typedef uint16_t mf_subreg;
typedef uint64_t mf_lanes; // LLVM's lane masks: one bit for each 16 bits of a register
typedef uint32_t mf_reg;   // physical below MF_REG_COUNT; the IR numbers virtual ones
typedef uint16_t mf_unit;  // physical registers overlap exactly when they share a unit
typedef uint16_t mf_named; // the name of an operand
typedef uint16_t mf_trait; // a yes-or-no property of an opcode: MCInstrDesc's flags and the TSFlags

#define MF_ALL_LANES (~(mf_lanes)0)

typedef struct {
  const uint16_t *items;
  uint32_t count;
} mf_target_list;

// Names

typedef enum {
  MF_NAMES_OPCODE,
  MF_NAMES_REG,   // as MIR spells them, without the $
  MF_NAMES_CLASS, // as MIR spells them
  MF_NAMES_SUBREG,
  MF_NAMES_NAMED,
  MF_NAMES_TRAIT,
  MF_NAMES_FEATURE,
  MF_NAMES_MAP,
  MF_NAMES_PROCESSOR,
} mf_name_space;

uint32_t mf_target_find(mf_name_space space, mf_text name);
mf_text mf_target_name(mf_name_space space, uint32_t id);
// One more than the highest number.
uint32_t mf_target_count(mf_name_space space);

// Subtargets

typedef struct mf_subtarget {
  uint16_t processor;
  uint8_t generation; // 6 to 12
  uint8_t wave_size;
  uint64_t features[(MF_FEATURE_COUNT + 63) / 64];
} mf_subtarget;

// Fails on an unknown processor. `features` is a list such as "+wavefrontsize64,-xnack".
mf_subtarget mf_subtarget_make(mf_text triple, mf_text cpu, mf_text features, mf_reporter *reporter,
                               mf_location location);
bool mf_has_feature(const mf_subtarget *subtarget, uint32_t feature);

// Opcodes

typedef struct {
  mf_named name;
  uint8_t type;   // MF_OPERAND_TYPE_…, LLVM's operand type
  int8_t tied_to; // or -1
  bool is_register, is_early_clobber;
} mf_operand_desc;

bool mf_opcode_is(mf_opcode opcode, mf_trait trait);
// Of the explicit operands; a variadic opcode may have more.
unsigned mf_opcode_operand_count(mf_opcode opcode);
unsigned mf_opcode_def_count(mf_opcode opcode);
mf_operand_desc mf_opcode_operand(mf_opcode opcode, unsigned index);
// What the operand must be on this subtarget, or none.
mf_class mf_opcode_operand_class(const mf_subtarget *subtarget, mf_opcode opcode, unsigned index);
// The operand's index, or -1.
int mf_opcode_named(mf_opcode opcode, mf_named name);
// As LLVM describes them: $vcc, in wave32 too.
mf_target_list mf_opcode_implicit_defs(mf_opcode opcode);
mf_target_list mf_opcode_implicit_uses(mf_opcode opcode);
mf_opcode mf_opcode_map(uint32_t map, mf_opcode opcode);

// Registers

typedef enum { MF_BANK_SGPR = 1, MF_BANK_VGPR = 2, MF_BANK_AGPR = 4 } mf_bank;

mf_target_list mf_reg_units(mf_reg reg);
bool mf_regs_overlap(mf_reg a, mf_reg b);
mf_reg mf_reg_part(mf_reg reg, mf_subreg subreg);
// LLVM's base class of a physical register, or none.
mf_class mf_reg_base_class(mf_reg reg);

bool mf_class_contains(mf_class class, mf_reg reg);
bool mf_class_is_subclass(mf_class sub, mf_class super);
mf_class mf_class_common(mf_class a, mf_class b);
unsigned mf_class_bits(mf_class class);
mf_lanes mf_class_lanes(mf_class class);
// The mf_bank bits of the registers that it holds.
unsigned mf_class_banks(mf_class class);
// The class of that part of its registers, or none.
mf_class mf_class_part(mf_class class, mf_subreg subreg);
// The class of that size and those banks that LLVM gives a new register, or none.
mf_class mf_class_for(const mf_subtarget *subtarget, unsigned banks, unsigned bits);

// No index stands for the whole register, in all of these.
mf_lanes mf_subreg_lanes(mf_subreg subreg);
unsigned mf_subreg_bits(mf_subreg subreg);
unsigned mf_subreg_offset(mf_subreg subreg);
mf_subreg mf_subreg_compose(mf_subreg outer, mf_subreg inner);
// Lanes of the part as lanes of the whole register, and back.
mf_lanes mf_lanes_widen(mf_subreg subreg, mf_lanes lanes);
mf_lanes mf_lanes_narrow(mf_subreg subreg, mf_lanes lanes);

#endif
