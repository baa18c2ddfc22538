// The layout of the tables that gen/target writes at build time, for it and for the queries in this folder.
// They hold offsets and no pointers, so loading the program relocates nothing.
#ifndef MF_TARGET_TABLES_H
#define MF_TARGET_TABLES_H

#include "public/types.h"

typedef uint16_t mf_subreg; // LLVM's number
typedef uint64_t mf_lanes;  // LLVM's lane masks: one bit for each 16 bits of a register
typedef uint16_t mf_unit;   // physical registers overlap exactly when they share a unit
typedef uint16_t mf_named;  // the name of an operand

// Names

typedef enum {
  MF_NAMES_OPCODE,
  MF_NAMES_INTRINSIC,  // llvm.amdgcn.exp, without the types of an overload
  MF_NAMES_REG,        // as MIR spells them, without the $
  MF_NAMES_CLASS,      // as MIR spells them: vreg_64
  MF_NAMES_CLASS_LLVM, // the same numbers, as the comments on inline assembly spell them: VReg_64
  MF_NAMES_SUBREG,
  MF_NAMES_NAMED,
  MF_NAMES_TRAIT,
  MF_NAMES_FEATURE,
  MF_NAMES_MAP,
  MF_NAMES_PROCESSOR,
  MF_NAMES_MASK,         // csr_amdgpu
  MF_NAMES_BANK,         // GlobalISel's: sgpr, vcc
  MF_NAMES_OPERAND_TYPE, // REG_IMM_FP32
  MF_NAMES_OPERAND_FLAG, // amdgpu-rel32-lo
  MF_NAMES_MEMORY_FLAG,  // amdgpu-noclobber
  MF_NAMES_TARGET_INDEX,
  MF_NAMES_RESOURCE, // of the scheduling models: HWVALU
  MF_NAME_SPACE_COUNT
} mf_name_space;

// A slot holds a number, under these bits of its name's hash.
#define MF_NAME_TAG 0xffff0000U

typedef struct {
  uint32_t first_slot, mask;
} mf_name_hash;

typedef struct {
  uint32_t first_name, count;
  mf_name_hash common, rare; // the rare ones are the opcodes that are not pseudos
} mf_name_table;

extern const mf_name_table mf_name_tables[];
extern const uint32_t mf_name_slots[], mf_name_starts[];
extern const char mf_name_spellings[];

// Processors

enum { MF_MODE_COUNT = 5, MF_MAX_FAMILIES = 16, MF_MAX_RESOURCES = 12 };

// Registers for all the waves of one SIMD, the step in which a wave gets them, and the most that it can name.
typedef struct {
  uint16_t total, granule, addressable;
} mf_register_supply;

typedef struct {
  uint32_t lds_bytes;
  uint16_t first_timing;
  mf_register_supply sgprs, vgprs[2]; // these pairs are for wave32 and wave64
  uint8_t modes[2];
  uint8_t family; // processors of one family encode the same opcodes
  uint8_t max_waves;
} mf_processor_info;

// What an instruction's timing depends on besides its opcode.
typedef enum {
  MF_TIMING_PLAIN,
  MF_TIMING_VECTOR, // a COPY to a 32-bit VGPR, an AGPR write from a VGPR, a scaled MFMA on 8-bit floats
  MF_TIMING_WIDE,   // a COPY to a wider VGPR
  MF_TIMING_VARIANT_COUNT
} mf_timing_variant;

// In cycles. All zero for an opcode that the model leaves out.
typedef struct {
  uint16_t latency, result_latency; // of all that it writes, and of its first result
  uint8_t micro_ops;
  uint8_t read_delay;             // added to the latency of what its first source reads
  uint8_t busy[MF_MAX_RESOURCES]; // how long it holds each MF_RESOURCE_…
} mf_timing;

extern const mf_processor_info mf_processor_infos[];
extern const uint64_t mf_feature_sets[]; // what each feature implies, then what each processor has
extern const mf_timing mf_timings[];

// Opcodes

typedef struct {
  mf_named name;
  uint8_t type;   // MF_OPERAND_TYPE_…, LLVM's operand type
  int8_t tied_to; // or -1
  bool is_register, is_early_clobber;
  uint16_t class_row; // in mf_operand_classes, with a column for each hardware mode
} mf_operand_desc;

typedef struct {
  uint64_t traits[2];
  uint32_t first_operand;
  uint16_t first_implicit, encodings, image;
  uint8_t operand_count, def_count, implicit_defs, implicit_uses, schedule, bytes;
  uint8_t commuting; // how many of the first sources can change places
} mf_opcode_info;

typedef struct {
  uint8_t data_dwords, address_dwords, extra_arguments;
} mf_image_info;

typedef struct {
  uint8_t coordinates, gradients;
} mf_image_dimension;

extern const uint16_t mf_opcode_kinds[], mf_implicit_regs[];
extern const mf_opcode_info mf_opcode_infos[];
extern const mf_operand_desc mf_operand_descs[];
extern const mf_class mf_operand_classes[];
extern const mf_image_info mf_image_infos[];
extern const mf_image_dimension mf_image_dimensions[]; // by the value of a `dim` operand
extern const uint32_t mf_map_starts[], mf_map_pairs[]; // sorted, with the key in the high half

// Encodings

// How some families encode an opcode. A pseudo that llc expands has one for all, with no needs and no fields.
typedef struct {
  uint32_t first_need, first_field;
  uint16_t families;
  uint8_t need_count, field_count;
} mf_encoding;

// A need is a feature that must be on or off, or a run of those of which one must hold.
enum { MF_NEED_FEATURE = 0x3fff, MF_NEED_OFF = 0x4000, MF_NEED_OR_NEXT = 0x8000 };

// An operand that is always a number, and those of its bits that reach the encoding.
typedef struct {
  uint32_t bits;
  uint8_t index;
} mf_field;

extern const uint16_t mf_encoding_starts[], mf_needs[];
extern const mf_encoding mf_encodings[];
extern const mf_field mf_fields[];

// Registers

enum { MF_UNIT_BITS = 16, MF_MAX_REG_UNITS = 64 };

typedef struct {
  mf_lanes lanes;
  uint16_t offset, bits, rank;
} mf_subreg_info;

// The units of a register are consecutive, from its low bits up.
typedef struct {
  mf_unit first_unit;
  mf_class base_class;
  uint16_t index;
  uint8_t unit_count;
  bool is_constant : 1, is_irregular : 1;
} mf_reg_info;

typedef struct {
  uint16_t reg, subreg, part;
} mf_irregular_part;

extern const mf_subreg_info mf_subreg_infos[];
extern const mf_subreg mf_subregs_by_place[];
extern const mf_reg_info mf_reg_infos[];
extern const mf_irregular_part mf_irregular_parts[]; // ends with an empty one
extern const uint16_t mf_unit_numbers[], mf_unit_reg_starts[], mf_unit_regs[];
extern const uint64_t mf_mask_words[];

// Classes

typedef enum { MF_BANK_SGPR = 1, MF_BANK_VGPR = 2, MF_BANK_AGPR = 4 } mf_bank;

enum {
  MF_ALL_HAVE_PART = 0x8000, // marks on an entry of mf_class_parts
  MF_ALL_HAVE_PART_IN_CLASS = 0x4000,
  MF_CHOICES_PER_SIZE = 8, // SGPR, VGPR, AGPR and either vector; then the same, aligned
};

// The step is a power of two.
typedef struct {
  uint16_t first, last, step;
} mf_reg_run;

typedef struct {
  mf_lanes lanes;
  uint32_t first_part; // of a row in the order of the indices' ranks
  uint16_t part_count, first_run, run_count, bits;
  uint8_t banks, alignment;
  bool is_allocatable, is_covered; // by its sub-registers
} mf_class_info;

extern const mf_class_info mf_class_infos[];
extern const mf_class mf_class_choices[];
extern const mf_reg_run mf_class_runs[];
extern const uint64_t mf_subclass_words[];
extern const uint16_t mf_class_parts[];

#endif
