// One machine function: blocks, instructions, operands and virtual registers.
//
// A node is a 32-bit index into one of the function's arrays, and 0 is "none". Numbers are never reused,
// so a fact about nodes is an array. The function's arena owns everything. Creating a node may move its
// array: hold numbers across an edit, not pointers. This header only reads; ir/mutate.h writes.
#ifndef MF_IR_IR_H
#define MF_IR_IR_H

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

// Which physical registers something may read, in the low byte, and may write, in the high one, so that a
// search can pass over most code at a glance. Edits only add bits. Registers that passes often ask about have
// their own.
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

// A debug instruction is in no block's list: it hangs on the next real instruction, or on the block's end.
// So does the inside of a bundle, which hangs on the bundle's first instruction, its leader.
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
  uint64_t order;  // rises along a block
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

typedef struct {
  uint32_t number; // as in %7
  mf_class class;  // none for a generic register
  uint8_t may_be;  // MF_KILLED and MF_DEAD, unless no operand has that flag
  bool may_be_written_in_parts;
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
  mf_ids samples; // of the instructions that were read, at least one of each opcode and kinds of operands

  uint64_t version, cfg_version; // rise with every edit, and with every edit of blocks or edges
  struct mf_envelope *envelope;  // the rest of its document, for the printer
  struct mf_unit_sets *unit_sets;
  struct mf_analyses *analyses;
  struct mf_change *change;
  struct mf_open_bundles *open_bundles; // while they are: see ir/bundles.h
  MF_VECTOR(bool) joins_previous;
  // If set, it is told of each operand of a real instruction: before it leaves its place or changes, and
  // after it has arrived.
  void (*observer)(struct mf_function *f, mf_operand operand, bool arrived);
};

// A gap between instructions: just before one or, with none, at the block's end.
typedef struct {
  mf_block block;
  mf_inst before;
} mf_place;

static inline mf_block_data *mf_block_at(const mf_function *f, mf_block block) {
  return &f->blocks.items[block];
}
static inline mf_inst_data *mf_inst_at(const mf_function *f, mf_inst inst) { return &f->insts.items[inst]; }
static inline mf_operand_data *mf_operand_at(const mf_function *f, mf_operand operand) {
  return &f->operands.items[operand];
}
static inline mf_vreg_data *mf_vreg_at(const mf_function *f, mf_reg reg) {
  return &f->vregs.items[reg - MF_FIRST_VREG];
}

static inline const mf_vreg_extras *mf_extras_of(const mf_function *f, mf_reg vreg) {
  static const mf_vreg_extras none = {0};
  return vreg - MF_FIRST_VREG < f->vreg_extras.count ? &f->vreg_extras.items[vreg - MF_FIRST_VREG] : &none;
}

static inline bool mf_is_virtual(mf_reg reg) { return reg >= MF_FIRST_VREG; }
static inline bool mf_is_physical(mf_reg reg) { return reg && reg < MF_FIRST_VREG; }
// The mask of active lanes, in either wave size.
static inline bool mf_is_exec(mf_reg reg) { return reg == MF_REG_EXEC || reg == MF_REG_EXEC_LO; }

// The bits of a read of a physical register.
static inline mf_register_filter mf_filter_of(mf_reg reg) {
  if (mf_is_exec(reg) || reg == MF_REG_MODE || reg == MF_REG_EXEC_HI)
    return MF_FILTER_EXEC_OR_MODE;
  if (reg == MF_REG_SCC || mf_regs_overlap(reg, MF_REG_VCC))
    return reg == MF_REG_SCC ? MF_FILTER_SCC : MF_FILTER_VCC;
  const mf_reg_info *info = &mf_reg_infos[reg];
  return mf_filter_of_other(info->first_unit) | mf_filter_of_other(info->first_unit + info->unit_count - 1);
}

static inline mf_opcode mf_opcode_of(const mf_function *f, mf_inst inst) {
  return mf_inst_at(f, inst)->opcode;
}
// Whether it is in a block: not before it is inserted, nor after it is erased.
static inline bool mf_is_placed(const mf_function *f, mf_inst inst) { return mf_inst_at(f, inst)->block; }
static inline mf_operand mf_operand_of(const mf_function *f, mf_inst inst, unsigned index) {
  return index < mf_inst_at(f, inst)->operand_count ? mf_inst_at(f, inst)->first_operand + index : 0;
}
static inline const mf_value *mf_value_of(const mf_function *f, mf_operand operand) {
  return &mf_operand_at(f, operand)->value;
}
// None for an operand that is no register.
static inline mf_reg mf_reg_of(const mf_function *f, mf_operand operand) {
  const mf_value *value = mf_value_of(f, operand);
  return value->kind == MF_VALUE_REG ? value->reg : 0;
}
// 0 for an operand that is missing or no number.
static inline int64_t mf_immediate_at(const mf_function *f, mf_inst inst, unsigned index) {
  const mf_value *value = mf_value_of(f, mf_operand_of(f, inst, index));
  return value->kind == MF_VALUE_IMM ? value->imm : 0;
}
// The register of its first explicit definition, or none.
static inline mf_reg mf_result_of(const mf_function *f, mf_inst inst) {
  mf_operand first = mf_operand_of(f, inst, 0);
  return (mf_value_of(f, first)->flags & (MF_DEF | MF_IMPLICIT)) == MF_DEF ? mf_reg_of(f, first) : 0;
}
// The instruction in a block's list that the operand belongs to: its own, or its bundle's leader.
static inline mf_inst mf_owner_of(const mf_function *f, mf_operand operand) {
  mf_inst inst = mf_operand_at(f, operand)->inst;
  return mf_inst_at(f, inst)->leader ? mf_inst_at(f, inst)->leader : inst;
}

static inline bool mf_opcode_is_debug(mf_opcode opcode) {
  return opcode == MF_OP_DBG_VALUE || opcode == MF_OP_DBG_VALUE_LIST || opcode == MF_OP_DBG_INSTR_REF ||
         opcode == MF_OP_DBG_PHI || opcode == MF_OP_DBG_LABEL;
}
static inline bool mf_opcode_is_phi(mf_opcode opcode) { return opcode == MF_OP_PHI || opcode == MF_OP_G_PHI; }
static inline bool mf_is_debug(const mf_function *f, mf_inst inst) {
  return mf_opcode_is_debug(mf_opcode_of(f, inst));
}
static inline bool mf_is_phi(const mf_function *f, mf_inst inst) {
  return mf_opcode_is_phi(mf_opcode_of(f, inst));
}
static inline unsigned mf_index_of(const mf_function *f, mf_operand operand) {
  return operand - mf_inst_at(f, mf_operand_at(f, operand)->inst)->first_operand;
}
static inline bool mf_has_flag(const mf_function *f, mf_operand operand, unsigned flags) {
  return mf_value_of(f, operand)->flags & flags;
}
// Whether it takes a register's value from before its instruction or bundle.
static inline bool mf_is_read(const mf_value *value) {
  return value->kind == MF_VALUE_REG && value->reg && !(value->flags & (MF_DEF | MF_UNDEF | MF_INTERNAL));
}
static inline bool mf_is_write(const mf_value *value) {
  return value->kind == MF_VALUE_REG && value->reg && value->flags & MF_DEF;
}
// Where a register counts as a whole, a write of one part reads the rest too.
static inline bool mf_needs_old_value(const mf_value *value) {
  return !(value->flags & (MF_UNDEF | MF_INTERNAL)) && (!(value->flags & MF_DEF) || value->subreg);
}
// Whether the definition is that of `COPY $exec, implicit-def $exec`, which only holds the copy in place.
static inline bool mf_is_pin(const mf_function *f, mf_operand def) {
  return mf_is_exec(mf_reg_of(f, def)) && mf_has_flag(f, def, MF_IMPLICIT) &&
         mf_opcode_of(f, mf_operand_at(f, def)->inst) == MF_OP_COPY;
}
// The definition of a virtual register that has exactly one, or none.
static inline mf_operand mf_only_def(const mf_function *f, mf_reg reg) {
  return mf_is_virtual(reg) && mf_vreg_at(f, reg)->defs.count == 1 ? mf_vreg_at(f, reg)->defs.first : 0;
}
// Its first definition or, failing that, its first use; or none.
static inline mf_operand mf_first_mention(const mf_function *f, mf_reg vreg) {
  return mf_vreg_at(f, vreg)->defs.first ? mf_vreg_at(f, vreg)->defs.first : mf_vreg_at(f, vreg)->uses.first;
}

static inline mf_value mf_use(mf_reg reg) { return (mf_value){.kind = MF_VALUE_REG, .reg = reg}; }
static inline mf_value mf_def(mf_reg reg) {
  return (mf_value){.kind = MF_VALUE_REG, .flags = MF_DEF, .reg = reg};
}
static inline mf_value mf_imm(int64_t imm) { return (mf_value){.kind = MF_VALUE_IMM, .imm = imm}; }
static inline mf_value mf_block_value(mf_block block) {
  return (mf_value){.kind = MF_VALUE_BLOCK, .block = block};
}
static inline mf_value mf_with_flags(mf_value value, unsigned flags) {
  value.flags |= flags;
  return value;
}
// A read of what the operand reads or writes. A register remembers where it was seen.
mf_value mf_read_of(const mf_function *f, mf_operand operand);

static inline mf_place mf_block_start(const mf_function *f, mf_block block) {
  return (mf_place){block, mf_block_at(f, block)->first};
}
static inline mf_place mf_block_end(mf_block block) { return (mf_place){block, 0}; }
static inline mf_place mf_before(const mf_function *f, mf_inst inst) {
  return (mf_place){mf_inst_at(f, inst)->block, inst};
}
static inline mf_place mf_after(const mf_function *f, mf_inst inst) {
  return (mf_place){mf_inst_at(f, inst)->block, mf_inst_at(f, inst)->next};
}

static inline bool mf_same_place(mf_place a, mf_place b) {
  return a.block == b.block && a.before == b.before;
}
// The instruction just before the place, or none.
static inline mf_inst mf_inst_before(const mf_function *f, mf_place place) {
  return place.before ? mf_inst_at(f, place.before)->prev : mf_block_at(f, place.block)->last;
}
// Rises along a block.
static inline uint64_t mf_place_order(const mf_function *f, mf_place place) {
  return place.before ? mf_inst_at(f, place.before)->order : UINT64_MAX - 1;
}
// The first debug instruction in the gap, or none.
static inline mf_inst mf_debug_at(const mf_function *f, mf_place place) {
  return place.before ? mf_inst_at(f, place.before)->debug : mf_block_at(f, place.block)->debug;
}

// The block that a PHI's input comes from; none for any other operand.
mf_block mf_incoming_block(const mf_function *f, mf_operand operand);
// Where the operand is read or written: just before its instruction, or at the end of its incoming block.
mf_place mf_place_of(const mf_function *f, mf_operand operand);
// Where its register holds what the operand read or wrote.
mf_place mf_place_of_value(const mf_function *f, mf_operand operand);
// Whether control can leave the block other than by a branch, if a block follows.
bool mf_falls_through(const mf_function *f, mf_block block);
// NULL if there is none.
mf_edge *mf_find_edge(const mf_function *f, mf_block from, mf_block to);

mf_place mf_after_phis(const mf_function *f, mf_block block);
mf_place mf_before_terminators(const mf_function *f, mf_block block);

// As LLVM asks it: of a bundle, whether any member has the trait.
bool mf_compound_is(const mf_function *f, mf_inst inst, mf_trait trait) __attribute__((pure));
static inline bool mf_inst_is(const mf_function *f, mf_inst inst, mf_trait trait) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  return data->next_member || data->opcode == MF_OP_INLINEASM ? mf_compound_is(f, inst, trait)
                                                              : mf_opcode_is(data->opcode, trait);
}
static inline bool mf_is_terminator(const mf_function *f, mf_inst inst) {
  return inst && mf_inst_is(f, inst, MF_IS_isTerminator);
}
mf_operand mf_named_operand(const mf_function *f, mf_inst inst, mf_named name);
unsigned mf_explicit_count(const mf_function *f, mf_inst inst);
// The same register and part, number, block or spelling, whatever the flags.
bool mf_values_equal(const mf_value *a, const mf_value *b);
// A virtual register's class, or a physical one's base class.
static inline mf_class mf_class_of(const mf_function *f, mf_reg reg) {
  return mf_is_virtual(reg) ? mf_vreg_at(f, reg)->class : mf_reg_base_class(reg);
}
// What the opcode asks for there or, in inline assembly, the constraint; or none.
mf_class mf_needed_class(const mf_function *f, mf_operand operand);
// The lanes of its register that the value names.
static inline mf_lanes mf_lanes_of(const mf_function *f, const mf_value *value) {
  if (value->subreg)
    return mf_subreg_lanes(value->subreg);
  mf_class class = mf_class_of(f, value->reg);
  return class ? mf_class_lanes(class) : MF_ALL_LANES;
}
// The size of the register, or of the part, that the value names.
unsigned mf_bits_of(const mf_function *f, mf_value value);
// That part of a register. With no such part, a virtual one has no index, and a physical one is $noreg.
mf_value mf_part_of(mf_value value, mf_subreg part);
// Whether it reads a register that takes a place on a vector instruction's constant bus.
bool mf_is_scalar_source(const mf_function *f, const mf_value *value);
// A register that an opcode implies, as this wave size spells it: $vcc is $vcc_lo in wave32.
mf_reg mf_implied_reg(const mf_function *f, mf_reg reg);
// The units that a register mask preserves, as a bit set. Every call restores $exec and $mode.
const uint64_t *mf_preserved_units(const mf_function *f, const mf_value *mask);
// Whether it overlaps a special register, one beyond the function's limits, or one that
// machineFunctionInfo sets aside.
bool mf_is_reserved(const mf_function *f, mf_reg reg);
// NULL if there is none.
const mf_attribute *mf_find_attribute(const mf_function *f, mf_text key);
const mf_attribute *mf_find_info(const mf_function *f, mf_text key);
// The text of the instruction, or of the one that it was made from.
mf_location mf_inst_location(const mf_function *f, mf_inst inst);
mf_location mf_block_location(const mf_function *f, mf_block block);

// Each loop reads the next node after its body. An erased instruction still knows the one that followed it.
#define MF_EACH_BLOCK(block, f)                                                                              \
  for (mf_block block = (f)->first_block; (block); (block) = mf_block_at(f, block)->next)
#define MF_EACH_INST(inst, f, block)                                                                         \
  for (mf_inst inst = mf_block_at(f, block)->first; (inst); (inst) = mf_inst_at(f, inst)->next)
#define MF_EACH_INST_BACKWARD(inst, f, block)                                                                \
  for (mf_inst inst = mf_block_at(f, block)->last; (inst); (inst) = mf_inst_at(f, inst)->prev)
#define MF_EACH_DEBUG(inst, f, place)                                                                        \
  for (mf_inst inst = mf_debug_at(f, place); (inst); (inst) = mf_inst_at(f, inst)->next)
// The instruction itself, then the inside of its bundle.
#define MF_EACH_MEMBER(member, f, inst)                                                                      \
  for (mf_inst member = (inst); (member); (member) = mf_inst_at(f, member)->next_member)
#define MF_EACH_OPERAND(operand, f, inst)                                                                    \
  for (mf_operand operand = mf_inst_at(f, inst)->first_operand,                                              \
                  operand##_end = (operand) + mf_inst_at(f, inst)->operand_count;                            \
       (operand) < operand##_end; (operand)++)
#define MF_EACH_USE(use, f, vreg)                                                                            \
  for (mf_operand use = mf_vreg_at(f, vreg)->uses.first; (use); (use) = mf_operand_at(f, use)->next)
#define MF_EACH_DEF(def, f, vreg)                                                                            \
  for (mf_operand def = mf_vreg_at(f, vreg)->defs.first; (def); (def) = mf_operand_at(f, def)->next)
#define MF_EACH_DEBUG_USE(use, f, vreg)                                                                      \
  for (mf_operand use = mf_extras_of(f, vreg)->debug_uses.first; (use); (use) = mf_operand_at(f, use)->next)

#endif
