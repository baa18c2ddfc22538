// What LLVM 22 knows of AMDGPU, as queries over tables that are generated at build time.
// Everything here is constant and lives as long as the program. Number 0 of each kind is "none".
#ifndef MF_TARGET_TARGET_H
#define MF_TARGET_TARGET_H

#include "support/bitset.h"
#include "target/tables.h"
// Generated. MF_OP_S_AND_B32, MF_REG_EXEC_LO, MF_CLASS_SReg_32, MF_SUBREG_sub0, MF_NAMED_src0,
// MF_FEATURE_wavefrontsize32, MF_IS_mayLoad, MF_IS_VALU, MF_MAP_getVOPe32 and their like, in LLVM's
// spelling, with MF_OPCODE_COUNT, MF_REG_COUNT, MF_CLASS_COUNT, MF_SUBREG_COUNT, MF_UNIT_COUNT,
// MF_NAMED_COUNT, MF_FEATURE_COUNT, MF_TRAIT_COUNT and MF_MAP_COUNT.
#include "target/names.h"

#define MF_ALL_LANES (~(mf_lanes)0)

typedef struct {
  const uint16_t *items;
  uint32_t count;
} mf_target_list;

// Names

uint32_t mf_target_find(mf_name_space space, mf_text name);

// A NUL follows the text.
static inline mf_text mf_target_name(mf_name_space space, uint32_t id) {
  const uint32_t *start = &mf_name_starts[mf_name_tables[space].first_name + id];
  return (mf_text){mf_name_spellings + start[0], start[1] - start[0] - 1};
}

static inline const char *mf_target_string(mf_name_space space, uint32_t id) {
  return mf_target_name(space, id).start;
}
// One more than the highest number.
static inline uint32_t mf_target_count(mf_name_space space) { return mf_name_tables[space].count; }

// Subtargets

enum { MF_FEATURE_WORDS = (MF_FEATURE_COUNT + 63) / 64 };

typedef struct mf_subtarget {
  uint16_t processor;
  uint8_t generation; // 6 to 12
  uint8_t wave_size;
  uint8_t mode;   // LLVM's hardware mode, on which the class of an operand may depend
  uint8_t family; // of processors that encode the pseudos alike
  bool is_hsa;
  bool may_replay; // accesses that fault, so XNACK is supported and not turned off
  uint64_t features[MF_FEATURE_WORDS];
} mf_subtarget;

// Fails on an unknown processor, and takes none to mean the generic one. `features` is a list such as
// "+wavefrontsize64,-xnack"; an unknown one gets a warning.
mf_subtarget mf_subtarget_make(mf_text triple, mf_text cpu, mf_text features, mf_reporter *reporter,
                               mf_location location);

static inline bool mf_has_feature(const mf_subtarget *subtarget, uint32_t feature) {
  return mf_bit(subtarget->features, feature);
}

// Those that a processor has by default.
static inline const uint64_t *mf_features_of(uint32_t processor) {
  return mf_feature_sets + ((size_t)(MF_FEATURE_COUNT + processor) * MF_FEATURE_WORDS);
}

static inline const mf_processor_info *mf_processor_of(const mf_subtarget *subtarget) {
  return &mf_processor_infos[subtarget->processor];
}

// Whether 16-bit values live in halves of VGPRs.
static inline bool mf_uses_true16(const mf_subtarget *subtarget) {
  return mf_has_feature(subtarget, MF_FEATURE_true16) && mf_has_feature(subtarget, MF_FEATURE_real_true16);
}

// Opcodes

static inline const mf_opcode_info *mf_opcode_info_of(mf_opcode opcode) {
  return &mf_opcode_infos[mf_opcode_kinds[opcode]];
}
static inline bool mf_opcode_is(mf_opcode opcode, mf_trait trait) {
  return mf_bit(mf_opcode_info_of(opcode)->traits, trait);
}
// Of the explicit operands; a variadic opcode may have more.
static inline unsigned mf_opcode_operand_count(mf_opcode opcode) {
  return mf_opcode_info_of(opcode)->operand_count;
}
static inline unsigned mf_opcode_def_count(mf_opcode opcode) { return mf_opcode_info_of(opcode)->def_count; }

// Past the count, an operand of which nothing is known.
static inline mf_operand_desc mf_opcode_operand(mf_opcode opcode, unsigned index) {
  const mf_opcode_info *info = mf_opcode_info_of(opcode);
  return index < info->operand_count ? mf_operand_descs[info->first_operand + index]
                                     : (mf_operand_desc){.tied_to = -1};
}

static inline mf_class mf_desc_class(const mf_subtarget *subtarget, mf_operand_desc desc) {
  return mf_operand_classes[(desc.class_row * MF_MODE_COUNT) + subtarget->mode];
}

// What the operand must be on this subtarget, or none.
static inline mf_class mf_opcode_operand_class(const mf_subtarget *subtarget, mf_opcode opcode,
                                               unsigned index) {
  return mf_desc_class(subtarget, mf_opcode_operand(opcode, index));
}

// The operand's index, or -1.
static inline int mf_opcode_named(mf_opcode opcode, mf_named name) {
  const mf_opcode_info *info = mf_opcode_info_of(opcode);
  for (int index = 0; index < info->operand_count; index++)
    if (mf_operand_descs[info->first_operand + index].name == name)
      return index;
  return -1;
}

// As LLVM describes them: $vcc, in wave32 too.
static inline mf_target_list mf_opcode_implicit_defs(mf_opcode opcode) {
  const mf_opcode_info *info = mf_opcode_info_of(opcode);
  return (mf_target_list){mf_implicit_regs + info->first_implicit, info->implicit_defs};
}

static inline mf_target_list mf_opcode_implicit_uses(mf_opcode opcode) {
  const mf_opcode_info *info = mf_opcode_info_of(opcode);
  return (mf_target_list){mf_implicit_regs + info->first_implicit + info->implicit_defs, info->implicit_uses};
}

// Whether it is one generation's encoding of a pseudo, such as V_ADD_NC_U32_e64_gfx12. llc picks those as it
// emits code, and none of its passes knows them. Image and dual instructions have no pseudos.
static inline bool mf_opcode_is_encoded(mf_opcode opcode) {
  return !mf_opcode_is(opcode, MF_IS_isPseudo) && !mf_opcode_info_of(opcode)->image &&
         !mf_opcode_is(opcode, MF_IS_VOPD);
}

static inline const mf_timing *mf_opcode_timing(const mf_subtarget *subtarget, mf_opcode opcode,
                                                mf_timing_variant variant) {
  return &mf_timings[mf_processor_of(subtarget)->first_timing +
                     (mf_opcode_info_of(opcode)->schedule * MF_TIMING_VARIANT_COUNT) + variant];
}

// All zero unless it is an image instruction.
static inline mf_image_info mf_opcode_image(mf_opcode opcode) {
  return mf_image_infos[mf_opcode_info_of(opcode)->image];
}

mf_opcode mf_opcode_map(uint32_t map, mf_opcode opcode);
// The opcode for its first two sources swapped: its reverse, or itself; none if the subtarget lacks that.
mf_opcode mf_commuted_opcode(const mf_subtarget *subtarget, mf_opcode opcode);

// Sub-register indices. No index stands for the whole register, in all of these.

static inline mf_lanes mf_subreg_lanes(mf_subreg subreg) { return mf_subreg_infos[subreg].lanes; }
static inline unsigned mf_subreg_bits(mf_subreg subreg) { return mf_subreg_infos[subreg].bits; }
static inline unsigned mf_subreg_offset(mf_subreg subreg) { return mf_subreg_infos[subreg].offset; }
// The index of these bits, or none.
mf_subreg mf_subreg_at(unsigned offset, unsigned bits);
// None if `inner` does not lie within `outer`.
mf_subreg mf_subreg_compose(mf_subreg outer, mf_subreg inner);

// Lanes of the part as lanes of the whole register, and back. A 16-bit part has one lane, the lowest.
static inline mf_lanes mf_lanes_widen(mf_subreg subreg, mf_lanes lanes) {
  const mf_subreg_info *info = &mf_subreg_infos[subreg];
  if (info->bits == MF_UNIT_BITS)
    return lanes ? info->lanes : 0;
  return lanes << info->offset / MF_UNIT_BITS & info->lanes;
}

static inline mf_lanes mf_lanes_narrow(mf_subreg subreg, mf_lanes lanes) {
  const mf_subreg_info *info = &mf_subreg_infos[subreg];
  if (info->bits == MF_UNIT_BITS)
    return (lanes & info->lanes) != 0;
  return (lanes & info->lanes) >> info->offset / MF_UNIT_BITS;
}

// Physical registers

// They are consecutive numbers, from the low bits up.
static inline mf_target_list mf_reg_units(mf_reg reg) {
  return (mf_target_list){mf_unit_numbers + mf_reg_infos[reg].first_unit, mf_reg_infos[reg].unit_count};
}

static inline bool mf_regs_overlap(mf_reg a, mf_reg b) {
  return mf_reg_infos[a].first_unit < mf_reg_infos[b].first_unit + mf_reg_infos[b].unit_count &&
         mf_reg_infos[b].first_unit < mf_reg_infos[a].first_unit + mf_reg_infos[a].unit_count;
}

// Whether `part` is `whole` or lies within it.
static inline bool mf_reg_contains(mf_reg whole, mf_reg part) {
  return mf_reg_infos[whole].first_unit <= mf_reg_infos[part].first_unit &&
         mf_reg_infos[part].first_unit + mf_reg_infos[part].unit_count <=
             mf_reg_infos[whole].first_unit + mf_reg_infos[whole].unit_count;
}

// The registers whose first unit this is, the narrowest first. Those that overlap a register start at most
// MF_MAX_REG_UNITS - 1 units before it.
static inline mf_target_list mf_regs_starting_at(mf_unit unit) {
  return (mf_target_list){mf_unit_regs + mf_unit_reg_starts[unit],
                          (uint32_t)(mf_unit_reg_starts[unit + 1] - mf_unit_reg_starts[unit])};
}

// LLVM's base class of a physical register, or none.
static inline mf_class mf_reg_base_class(mf_reg reg) { return mf_reg_infos[reg].base_class; }
// 4 for $vgpr4_vgpr5.
static inline unsigned mf_reg_index(mf_reg reg) { return mf_reg_infos[reg].index; }
// Whether it always reads the same, as $sgpr_null does.
static inline bool mf_reg_is_constant(mf_reg reg) { return mf_reg_infos[reg].is_constant; }

mf_reg mf_reg_part(mf_reg reg, mf_subreg subreg);
// The register that starts where `first` does and ends where `last` does, or none.
mf_reg mf_reg_through(mf_reg first, mf_reg last);

// A mask is a number of MF_NAMES_MASK.
static inline bool mf_mask_preserves(uint32_t mask, mf_reg reg) {
  return mf_bit(mf_mask_words + (mask * mf_bitset_words(MF_REG_COUNT)), reg);
}

static inline bool mf_mask_preserves_unit(uint32_t mask, mf_unit unit) {
  return mf_mask_preserves(mask, mf_regs_starting_at(unit).items[0]);
}

// Classes. Where several would do, these give the largest, as LLVM does.

static inline unsigned mf_class_bits(mf_class class) { return mf_class_infos[class].bits; }
static inline mf_lanes mf_class_lanes(mf_class class) { return mf_class_infos[class].lanes; }
// The mf_bank bits of the registers that it holds.
static inline unsigned mf_class_banks(mf_class class) { return mf_class_infos[class].banks; }
static inline bool mf_class_is_allocatable(mf_class class) { return mf_class_infos[class].is_allocatable; }

// A bit set of MF_CLASS_COUNT bits, which has the class itself.
static inline const uint64_t *mf_subclasses(mf_class class) {
  return mf_subclass_words + (class * mf_bitset_words(MF_CLASS_COUNT));
}
static inline bool mf_class_is_subclass(mf_class sub, mf_class super) {
  return mf_bit(mf_subclasses(super), sub);
}

bool mf_class_contains(mf_class class, mf_reg reg);
mf_class mf_class_common(mf_class a, mf_class b);
// The class of that part of its registers, or none.
mf_class mf_class_part(mf_class class, mf_subreg subreg);
// Whether all of its registers have that part.
bool mf_class_has_part(mf_class class, mf_subreg subreg);
bool mf_class_has_part_in(mf_class class, mf_subreg subreg, mf_class part_class);
// The subclass whose registers all have that part (getSubClassWithSubReg).
mf_class mf_class_with_part(mf_class class, mf_subreg subreg);
// The subclass whose registers all have that part in `part_class` (getMatchingSuperRegClass).
mf_class mf_class_with_part_in(mf_class class, mf_subreg subreg, mf_class part_class);
// The class of the narrowest registers that hold one of `a` and one of `b` so that the two parts coincide
// (getCommonSuperRegClass).
mf_class mf_class_joining(mf_class a, mf_subreg a_part, mf_class b, mf_subreg b_part);
// The class of that size and those banks that LLVM gives a new register, or none.
mf_class mf_class_for(const mf_subtarget *subtarget, unsigned banks, unsigned bits);
// The same size in other banks (getEquivalentVGPRClass and its like): sgpr_32, where mf_class_for has
// sreg_32.
mf_class mf_class_equivalent(const mf_subtarget *subtarget, mf_class class, unsigned banks);
// Whether its tuples start where the subtarget wants them to.
bool mf_class_is_aligned(const mf_subtarget *subtarget, mf_class class);

#endif
