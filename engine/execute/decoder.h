// What the files that decode instructions share.
#ifndef MF_EXECUTE_DECODER_H
#define MF_EXECUTE_DECODER_H

#include "execute/executable.h"

enum { MF_MAX_STEM = 80 };

// What an opcode's name says, worked out once.
typedef struct {
  char stem[MF_MAX_STEM]; // without encodings: V_ADD_F16 for V_ADD_F16_t16_e64
  mf_meaning meaning;
  uint8_t condition; // of a compare: mf_compare_outcome bits
} mf_opcode_name;

typedef struct {
  mf_slot physical, copy;
} mf_saved_reg;

typedef struct {
  mf_arena *arena, *scratch;
  mf_executable *x;
  mf_map constants, names;

  // Of the procedure.
  const mf_function *f;
  mf_slot *vregs;
  mf_map frame_addresses, spill_slots; // from the spelling of a frame index, to a word
  MF_VECTOR(mf_saved_reg) saved;
  mf_ids jumps;        // whose `number` is still a block
  uint32_t flags;      // that the function's attributes give to every instruction
  uint8_t *strictness; // of each instruction: the mf_lane_choice that si-wqm will give it
  bool has_exit, has_return, has_kills, needs_quads, has_quads;
  mf_slot exec, live, scc, vcc, mode, m0;
  uint32_t past_pc; // bytes since S_GETPC_B64

  // Of the instruction.
  mf_inst inst;
  mf_opcode opcode;
  const mf_opcode_name *name;
  uint32_t next_temporary;
  mf_ids temporaries;
} mf_decoder;

// slots.c

mf_slot mf_new_words(mf_decoder *d, unsigned count, bool is_vector);
// It lasts for one instruction.
mf_slot mf_temporary(mf_decoder *d, unsigned count, bool is_vector);
mf_slot mf_constant_slot(mf_decoder *d, uint64_t bits);
mf_slot mf_slot_of_reg(mf_decoder *d, mf_reg reg);
// None for no operand.
mf_slot mf_slot_of(mf_decoder *d, mf_operand operand);
// A register that machineFunctionInfo names, or none.
mf_reg mf_info_reg(const mf_function *f, const char *key);
uint64_t mf_info_number(const mf_function *f, const char *key, uint64_t otherwise);
// The name of a global or a symbol, and the offset that follows it.
mf_text mf_symbol_name(mf_decoder *d, const mf_value *value, int64_t *offset);
void mf_find_vector_regs(mf_decoder *d);

static inline mf_slot mf_slot_at(mf_decoder *d, unsigned index) {
  return mf_slot_of(d, mf_operand_of(d->f, d->inst, index));
}
static inline mf_slot mf_slot_named(mf_decoder *d, mf_named name) {
  return mf_slot_of(d, mf_named_operand(d->f, d->inst, name));
}
static inline bool mf_has_named(const mf_decoder *d, mf_named name) {
  return mf_opcode_named(d->opcode, name) >= 0;
}
// 0 if there is none. No field has over 32 bits, and cutting a number to them keeps arithmetic from
// overflowing.
static inline int64_t mf_number_at(const mf_decoder *d, unsigned index) {
  return (int32_t)mf_immediate_at(d->f, d->inst, index);
}
static inline int64_t mf_number_named(const mf_decoder *d, mf_named name) {
  return mf_number_at(d, (unsigned)mf_opcode_named(d->opcode, name));
}

static inline mf_slot mf_words_of(mf_slot slot, unsigned first, unsigned count) {
  if (first >= slot.count)
    return (mf_slot){0};
  slot.word += first;
  slot.count = first + count <= slot.count ? count : slot.count - first;
  return slot;
}

// As a result, it keeps the rest of its word.
static inline mf_slot mf_bits_of_slot(mf_slot slot, unsigned first, unsigned bits) {
  slot = mf_words_of(slot, first / 32, (bits + 31) / 32);
  if (bits < 32) {
    slot.shift = (slot.shift + first) % 32;
    slot.bits = bits;
    slot.flags |= MF_SLOT_KEEP;
  }
  return slot;
}

// decode.c. The result is valid until the next operation is added.

mf_uop *mf_add_uop(mf_decoder *d, mf_uop uop);
mf_uop *mf_emit_copy(mf_decoder *d, mf_slot to, mf_slot from);
mf_uop *mf_emit_compute(mf_decoder *d, mf_meaning meaning, mf_slot result, mf_slot a, mf_slot b, mf_slot c);
void mf_emit_jump(mf_decoder *d, mf_uop_kind kind, mf_slot condition, mf_block target);

#define MF_NO_SLOT ((mf_slot){0})
// Of a mask, in this wave size.
#define MF_MASK_MEANING(d, name) ((d)->x->wave_size == 32 ? MF_DO_##name##_B32 : MF_DO_##name##_B64)

static inline bool mf_stem_is(const mf_decoder *d, const char *stem) { return !strcmp(d->name->stem, stem); }
static inline bool mf_stem_starts(const mf_decoder *d, const char *start) {
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an instruction that is being decoded has a name
  return !strncmp(d->name->stem, start, strlen(start));
}
static inline bool mf_stem_has(const mf_decoder *d, const char *part) { return strstr(d->name->stem, part); }

// decode_alu.c
void mf_parse_opcode_name(mf_text name, mf_opcode_name *parsed);

// Each is false if the instruction is not of its kind, or has no meaning.
bool mf_decode_alu(mf_decoder *d);
bool mf_decode_move(mf_decoder *d);
bool mf_decode_control(mf_decoder *d);
bool mf_decode_across_lanes(mf_decoder *d);
bool mf_decode_access(mf_decoder *d);
bool mf_decode_uninterpreted(mf_decoder *d);

// decode_lanes.c. The source as DPP gives it to each lane.
mf_slot mf_emit_dpp(mf_decoder *d, mf_slot source);
// decode_access.c. It gives the operation what the instruction's memory operands say.
mf_uop *mf_emit_access(mf_decoder *d, mf_uop uop);
// False if the atomic has no meaning.
bool mf_emit_atomic(mf_decoder *d, mf_uop uop, mf_slot data);
// decode_uninterpreted.c. The operation has its address.
bool mf_emit_transposing_load(mf_decoder *d, mf_uop uop);

// frames.c: the prologue and the epilogue of a function that has none yet.
void mf_emit_prologue(mf_decoder *d);
void mf_emit_epilogue(mf_decoder *d);

#endif
