// What passes did to a function, for the C++ that does the same to LLVM's.
//
// Instructions and blocks are numbered from 1 in the order of the text that was handed over, and new ones
// follow. Whatever belongs to the target goes by its name in MIR, since releases of LLVM number it anew.
#ifndef MF_PLUGIN_EDITS_H
#define MF_PLUGIN_EDITS_H

#include <stdbool.h>
#include <stdint.h>

// Something that passes only carry along, such as a symbol or a memory operand. Where the function had it
// before, LLVM's own is copied, with all that text does not show.
typedef struct {
  uint32_t inst, index; // of the operand that has it; `inst` is 0 if none does
  const char *text;
} mf_carried;

typedef enum { MF_EDIT_REG, MF_EDIT_IMM, MF_EDIT_BLOCK, MF_EDIT_CARRIED } mf_operand_edit_kind;

typedef struct {
  mf_operand_edit_kind kind;
  bool is_changed; // from the operand that was at its index
  const char *target_flag;

  bool is_virtual;
  bool is_def, is_implicit, is_killed, is_dead, is_undef, is_early_clobber, is_renamable, is_internal;
  uint32_t vreg;        // its number
  uint32_t tied;        // one more than the index of the operand that it is tied to
  const char *physical; // NULL for $noreg
  const char *subreg;

  int64_t number; // an immediate, or a block
  mf_carried carried;
} mf_operand_edit;

// A new instruction, or an old one as it is now.
typedef struct {
  uint32_t inst;
  uint32_t origin; // the old one that it was made from, if that has the same opcode
  const char *opcode;
  uint32_t flags;
  const mf_operand_edit *operands;
  uint32_t operand_count;
  uint32_t kept_count; // the leading operands that can change in place; the rest are made anew
  // The old instructions that have its debug location and its annotations, or 0 if it has none.
  uint32_t location_of, annotations_of;
  bool has_new_accesses;
  const mf_carried *accesses;
  uint32_t access_count;
} mf_inst_edit;

typedef struct {
  uint32_t inst;
  bool is_bundled; // with the one before
} mf_line_edit;

typedef struct {
  uint32_t block, probability;
} mf_edge_edit;

typedef struct {
  const char *reg;
  uint64_t lanes;
} mf_live_in_edit;

// Each list is whole, and is given only if it has changed.
typedef struct {
  uint32_t block;
  uint32_t ir_block_of; // for a new block, an old one that stands for the same block of the IR
  bool has_new_lines, has_new_edges, has_new_live_ins;
  uint32_t line_count, edge_count, live_in_count;
  const mf_line_edit *lines;
  const mf_edge_edit *edges;
  const mf_live_in_edit *live_ins;
} mf_block_edit;

typedef struct {
  uint32_t vreg;
  bool is_new;
  const char *class_name;
  bool has_hint; // for the register allocator: a physical register or, without one, a virtual one
  const char *preferred_physical;
  uint32_t preferred_vreg;
} mf_vreg_edit;

// Zeros in global memory. An earlier function may have asked for it too.
typedef struct {
  const char *name;
  uint32_t bytes, alignment;
} mf_global_edit;

typedef struct {
  uint32_t inst_limit, block_limit; // one more than the highest number
  bool changes_cfg;
  uint32_t vreg_count, inst_count, block_count, erased_inst_count, erased_block_count;
  uint32_t global_count;
  const mf_global_edit *globals;
  const mf_vreg_edit *vregs;
  const mf_inst_edit *insts;
  const mf_block_edit *blocks; // all that remain, in the order of the layout
  const uint32_t *erased_insts, *erased_blocks;
} mf_edits;

#endif
