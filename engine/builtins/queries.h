// The built-in functions whose meaning does not fit in their row. None of them changes the function.
#ifndef MF_BUILTINS_QUERIES_H
#define MF_BUILTINS_QUERIES_H

#include "builtins/datum.h"

// Instructions

// A bundle has the traits of its members too, and inline assembly those that an operand gives it.
static inline bool mf_opcode_tells_traits(const mf_function *f, mf_inst inst) {
  return !mf_inst_at(f, inst)->next_member && mf_opcode_of(f, inst) != MF_OP_INLINEASM;
}

bool mf_reads_register(const mf_function *f, mf_inst inst, mf_reg reg);
// A call's mask writes what it does not preserve.
bool mf_writes_register(const mf_function *f, mf_inst inst, mf_reg reg);
// Its leading explicit definitions.
unsigned mf_result_count(const mf_function *f, mf_inst inst);
// The operand for that register, in the role that the flags give.
mf_operand mf_implicit_operand(const mf_function *f, mf_inst inst, mf_reg reg, unsigned flags);

enum { MF_SOME_ACCESS = 1, MF_ORDERED_ACCESS = 2, MF_VARYING_ACCESS = 4 };
unsigned mf_kinds_of_access(const mf_function *f, mf_inst inst);
// Whether each has one memory operand, and the two point into one object of the IR.
bool mf_access_same_object(const mf_function *f, mf_inst a, mf_inst b);

// Operands

static inline mf_operand mf_sibling(const mf_function *f, mf_operand operand, unsigned index) {
  return mf_operand_of(f, mf_operand_at(f, operand)->inst, index);
}

// The part of a register, or the index that the value itself is.
static inline mf_subreg mf_subreg_named_by(const mf_value *value) {
  if (value->kind == MF_VALUE_SUBREG)
    return (uint64_t)value->imm < MF_SUBREG_COUNT ? (mf_subreg)value->imm : 0;
  return value->subreg;
}

static inline mf_lanes mf_lanes_named(const mf_function *f, mf_reg reg, mf_subreg part) {
  return mf_lanes_of(f, &(mf_value){.subreg = part, .reg = reg});
}

static inline mf_class mf_class_of_operand(const mf_function *f, mf_operand operand) {
  mf_class whole = mf_reg_of(f, operand) ? mf_class_of(f, mf_reg_of(f, operand)) : 0;
  mf_subreg part = mf_value_of(f, operand)->subreg;
  return whole && part ? mf_class_part(whole, part) : whole;
}

// The 32-bit register of which it is a half, or else itself.
mf_reg mf_dword_around(mf_reg reg);

static inline bool mf_is_placed_read(const mf_function *f, mf_operand operand) {
  return mf_is_read(mf_value_of(f, operand)) && mf_is_placed(f, mf_owner_of(f, operand));
}
static inline bool mf_is_placed_write(const mf_function *f, mf_operand operand) {
  return mf_is_write(mf_value_of(f, operand)) && mf_is_placed(f, mf_owner_of(f, operand));
}

// The one definition that the read gets its value from, and its instruction unless that is a bundle.
mf_operand mf_definition_of(mf_function *f, mf_operand use);
mf_inst mf_defining_inst(mf_function *f, mf_operand use);
// Whether `other` says what `bound` does, and a register holds the same value at both.
bool mf_is_same_read(mf_function *f, mf_operand bound, mf_operand other);

// Registers, values and places

bool mf_registers_overlap(const mf_function *f, mf_reg a, mf_reg b);
bool mf_is_owed_to_caller(const mf_function *f, mf_reg reg);

static inline bool mf_names_register(mf_value value) { return value.kind == MF_VALUE_REG && value.reg; }
static inline mf_value mf_seen_at(mf_value value, mf_operand operand) {
  if (value.kind == MF_VALUE_REG)
    value.seen_at = operand;
  return value;
}
// None if it has no such part.
mf_datum mf_part_of_value(mf_value whole, mf_subreg index);
// The address that many bytes further on. None unless it is a global or a symbol.
mf_datum mf_displaced(mf_function *f, mf_value address, int64_t bytes);
// Whether one register could hold both.
bool mf_are_coalescible(const mf_function *f, mf_value a, mf_value b);

static inline bool mf_place_exists(const mf_function *f, mf_place place) {
  return place.before ? mf_inst_at(f, place.before)->block == place.block
                      : !mf_block_at(f, place.block)->is_erased;
}
static inline mf_datum mf_unless_erased(const mf_function *f, mf_place place) {
  return mf_block_at(f, place.block)->is_erased ? 0 : mf_from_place(place);
}

// Numbers

bool mf_is_inline_at_width(const mf_function *f, int64_t number, int64_t bits);
// None unless the whole string is one.
mf_datum mf_number_in(const char *text);

// None of a register, which takes no such flag.
static inline mf_datum mf_with_target_flag(mf_value value, uint32_t flag) {
  value.target_flags = (uint16_t)flag;
  return value.kind == MF_VALUE_REG ? 0 : mf_from_value(value);
}

#endif
