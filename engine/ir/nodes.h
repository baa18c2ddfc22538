// The types of one machine function: blocks, instructions, operands and virtual registers. They stand for
// LLVM's MachineFunction, MachineBasicBlock, MachineInstr, MachineOperand and MachineRegisterInfo.
//
// A node is a 32-bit index into one of the function's arrays, and 0 is "none". Numbers are never reused,
// so a fact about nodes is an array. The function's arena owns everything. Creating a node may move its
// array: hold numbers across an edit, not pointers.
#ifndef MF_IR_NODES_H
#define MF_IR_NODES_H

#include "support/map.h"
#include "target/target.h"

typedef uint32_t mf_spelling; // text that passes only carry along, numbered by the function's `spellings`

// A virtual register is this plus its index in `vregs`.
#define MF_FIRST_VREG ((mf_reg)1 << 16)

typedef enum {
  MF_VALUE_REG, // $noreg is register 0
  MF_VALUE_IMM,
  MF_VALUE_BLOCK,
  MF_VALUE_SUBREG,   // %subreg.sub0, an immediate to LLVM; in `imm`
  MF_VALUE_REG_MASK, // what a call preserves
  // The rest are held as their spelling.
  MF_VALUE_FRAME_INDEX,
  MF_VALUE_GLOBAL,
  MF_VALUE_SYMBOL,
  MF_VALUE_METADATA,
  MF_VALUE_OTHER,
} mf_value_kind;

enum {
  MF_DEF = 1 << 0,
  MF_IMPLICIT = 1 << 1,
  MF_KILLED = 1 << 2,
  MF_DEAD = 1 << 3,
  MF_UNDEF = 1 << 4,
  MF_EARLY_CLOBBER = 1 << 5,
  MF_RENAMABLE = 1 << 6,
  MF_INTERNAL = 1 << 7,
  MF_DEBUG_USE = 1 << 8,
};

// What an operand says, apart from where it stands.
typedef struct {
  uint8_t kind;
  uint8_t tied; // one more than the index of the operand that it is tied to, on both ends
  uint16_t flags;
  mf_subreg subreg;
  uint16_t target_flags;
  union {
    struct {
      mf_reg reg;
      mf_operand seen_at; // the operand that it was copied from, for the checks of edit/change.h
    };
    int64_t imm;
    mf_block block;
    mf_spelling spelling;
  };
} mf_value;

typedef struct {
  mf_value value;
  mf_inst inst;
  mf_operand next; // in a list of its virtual register
} mf_operand_data;

// Bit numbers, in the order that MIR prints them.
typedef enum {
  MF_FRAME_SETUP,
  MF_FRAME_DESTROY,
  MF_NNAN,
  MF_NINF,
  MF_NSZ,
  MF_ARCP,
  MF_CONTRACT,
  MF_AFN,
  MF_REASSOC,
  MF_NUW,
  MF_NSW,
  MF_EXACT,
  MF_NOFPEXCEPT,
  MF_NOMERGE,
  MF_UNPREDICTABLE,
  MF_NOCONVERGENT,
  MF_NNEG,
  MF_DISJOINT,
  MF_NUSW,
  MF_SAMESIGN,
  MF_INBOUNDS,
  MF_INST_FLAG_COUNT
} mf_inst_flag;

// A Bloom filter of the physical registers that an instruction, block or function may read (the low byte) and
// write (the high byte), so that a search can skip most code. Edits only add bits. The registers that passes
// often ask about have bits of their own.
typedef uint16_t mf_register_filter;

enum {
  MF_FILTER_EXEC_OR_MODE = 1,
  MF_FILTER_SCC = 2,
  MF_FILTER_VCC = 4,
  MF_FILTER_OTHERS = 0xf8,
  MF_FILTER_WRITE_SHIFT = 8
};

static inline mf_register_filter mf_filter_of_other(unsigned unit) {
  return (mf_register_filter)(8 << unit / 64 % 5);
}

// A debug instruction is in no block's list: it is attached to the next real instruction, or to the block's
// end. Likewise, the members of a bundle are attached to its first instruction, the leader.
typedef struct {
  mf_opcode opcode;
  mf_register_filter filter; // a leader's covers its bundle
  uint32_t operand_count;
  mf_operand first_operand; // the others follow it
  uint32_t flags;
  mf_block block; // none before it is inserted and after it is erased
  mf_inst prev, next;
  mf_inst debug; // the first debug instruction before it: see MF_EACH_DEBUG
  mf_inst leader, next_member;
  uint32_t accesses; // its memory operands: see mir/memory.h
  mf_spelling debug_location, annotations;
  uint32_t offset; // in the source: its own text, or that of the instruction that it was made from
  uint64_t order;  // rises along a block, with gaps, like LLVM's SlotIndex
} mf_inst_data;

#define MF_CERTAIN 0x80000000U
#define MF_UNKNOWN_PROBABILITY UINT32_MAX

typedef struct {
  mf_block block;
  uint32_t probability; // of MF_CERTAIN
  uint32_t pred_index;  // of this edge among the predecessors of `block`
} mf_edge;

typedef struct {
  mf_reg reg;
  mf_lanes lanes;
} mf_live_in;

typedef struct {
  mf_inst first, last;
  mf_inst debug; // the first debug instruction after `last`
  mf_block prev, next;
  uint32_t number; // as in bb.7
  uint32_t offset; // in the source
  mf_spelling ir_name, attributes;
  bool is_erased, is_address_taken;
  mf_register_filter filter;
  MF_VECTOR(mf_edge) succs;
  mf_ids preds;
  MF_VECTOR(mf_live_in) live_ins;
} mf_block_data;

// Oldest first, which for a function just read is the order of the text.
typedef struct {
  mf_operand first, last;
  uint32_t count;
} mf_operand_list;

// In `may_be`: an operand of the register has changed since its live range was last refreshed.
enum { MF_EDITED = 1 };

typedef struct {
  uint32_t number; // as in %7
  mf_class class;  // none for a generic register
  uint8_t may_be;  // MF_KILLED and MF_DEAD: if one is clear, no operand has that flag; and MF_EDITED
  bool may_be_written_in_parts; // if false, no definition names a sub-register
  mf_operand_list defs, uses;
} mf_vreg_data;

// The properties of a virtual register that most functions never use. They are kept in an array of their own,
// which stays empty in those functions.
typedef struct {
  mf_spelling name;
  mf_reg preferred;       // a hint that a pass has given to the register allocator
  mf_spelling bank, type; // of GlobalISel
  mf_operand_list debug_uses;
} mf_vreg_extras;

// An entry of the function's `liveins`.
typedef struct {
  mf_reg physical, virtual;
} mf_argument;

typedef struct {
  mf_text key, value;
} mf_attribute;

enum {
  MF_TRACKS_LIVENESS = 1 << 0,
  MF_SSA = 1 << 1,
  MF_NO_PHIS = 1 << 2,
  MF_NO_VREGS = 1 << 3,
  MF_LEGALIZED = 1 << 4,
  MF_REG_BANK_SELECTED = 1 << 5,
  MF_SELECTED = 1 << 6,
  MF_FAILED_ISEL = 1 << 7,
  MF_FAILS_VERIFICATION = 1 << 8,
  MF_SAVES_FOR_CALLER = 1 << 9, // the code that saves and restores callee-saved registers is in place
};

// A global that a pass has added to the module: see mir/globals.h.
typedef struct {
  const char *name;
  uint32_t bytes;
} mf_new_global;

typedef struct {
  mf_new_global *items;
  uint32_t count, capacity;
  mf_names names;
} mf_new_globals;

struct mf_function {
  // mirflow.h repeats the name and the start of the subtarget, so these two come first.
  mf_text name;
  mf_subtarget subtarget;
  mf_arena *arena;
  mf_reporter *reporter;
  mf_location location; // of its name
  uint32_t properties;
  mf_register_filter filter;
  mf_text calling_convention;         // as LLVM IR spells it: "amdgpu_ps", "ccc"
  MF_VECTOR(mf_attribute) attributes; // of the IR function, without quotes; optnone has no value
  MF_VECTOR(mf_attribute) info;       // machineFunctionInfo's scalars; a nested key reads "mode.ieee"
  MF_VECTOR(mf_argument) arguments;

  MF_VECTOR(mf_block_data) blocks;
  MF_VECTOR(mf_inst_data) insts;
  MF_VECTOR(mf_operand_data) operands;
  MF_VECTOR(mf_vreg_data) vregs;
  MF_VECTOR(mf_vreg_extras) vreg_extras; // may be shorter than `vregs`: see mf_extras_of
  // The lists of operands are linked forwards only, until searching them costs too much: see ir/operands.c.
  mf_ids previous_operands;
  uint64_t list_search_steps;
  mf_block first_block, last_block;
  uint32_t next_block_number, next_vreg_number;
  mf_names spellings;
  mf_new_globals new_globals;
  mf_ids samples; // instructions of the input: at least one for each opcode and kinds of operands

  bool was_read_with_classes;     // each virtual register of the input had one
  uint64_t refreshed_cfg_version; // one more than `cfg_version` was when live ranges were last refreshed
  uint64_t version, cfg_version;  // rise with every edit, and with every edit of blocks or edges
  uint64_t idle_versions;         // those that only opened and closed bundles
  struct mf_envelope *envelope;   // the rest of its document, for the printer
  struct mf_unit_sets *unit_sets;
  struct mf_analyses *analyses;
  struct mf_change *change;
  struct mf_open_bundles *open_bundles; // only while bundles are open: see ir/bundles.h
  MF_VECTOR(bool) joins_previous;       // likewise
  MF_VECTOR(bool) is_unedited;          // by instruction, while edits are tracked: see ir/mutate.h
  // If set, it is told of each operand of a real instruction: before it leaves its place or changes, and
  // after it has arrived.
  void (*observer)(struct mf_function *f, mf_operand operand, bool arrived);
};

// A gap between instructions: just before one or, with none, at the block's end.
typedef struct {
  mf_block block;
  mf_inst before;
} mf_place;

#endif
