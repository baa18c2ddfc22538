#include "builtins/queries.h"

#include <stdlib.h>

#include "analysis/values.h"
#include "builtins/edges.h"
#include "mir/envelope.h"
#include "mir/memory.h"
#include "mir/spell.h"
#include "target/conventions.h"
#include "target/operands.h"

// Instructions

// The filter of an instruction in a block's list rules out most physical registers.
static inline bool may_name(const mf_function *f, mf_inst inst, mf_reg reg, unsigned shift) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  return mf_is_virtual(reg) || !data->block || data->leader || data->filter >> shift & mf_filter_of(reg);
}

bool mf_reads_register(const mf_function *f, mf_inst inst, mf_reg reg) {
  if (!may_name(f, inst, reg, 0))
    return false;
  mf_cursor cursor = mf_operands_of(f, inst);
  for (mf_operand use = 0; (use = mf_next_such_operand(f, &cursor, mf_is_use_value));)
    if (mf_values_overlap(f, mf_value_of(f, use), &(mf_value){.reg = reg}))
      return true;
  return false;
}

static bool clobbers(const mf_function *f, const mf_value *mask, mf_reg reg) {
  const uint64_t *preserved = mf_preserved_units(f, mask);
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t n = 0; n < units.count; n++)
    if (!mf_bit(preserved, units.items[n]))
      return true;
  return false;
}

bool mf_writes_register(const mf_function *f, mf_inst inst, mf_reg reg) {
  if (!may_name(f, inst, reg, MF_FILTER_WRITE_SHIFT))
    return false;
  mf_cursor cursor = mf_operands_of(f, inst);
  for (mf_operand operand = 0; (operand = mf_next_operand(f, &cursor));) {
    const mf_value *value = mf_value_of(f, operand);
    if (mf_is_write(value) && mf_values_overlap(f, value, &(mf_value){.reg = reg}))
      return true;
    if (value->kind == MF_VALUE_REG_MASK && mf_is_physical(reg) && clobbers(f, value, reg))
      return true;
  }
  return false;
}

unsigned mf_result_count(const mf_function *f, mf_inst inst) {
  unsigned count = mf_explicit_count(f, inst);
  unsigned results = 0;
  while (results < count && mf_has_flag(f, mf_operand_of(f, inst, results), MF_DEF))
    results++;
  return results;
}

mf_operand mf_implicit_operand(const mf_function *f, mf_inst inst, mf_reg reg, unsigned flags) {
  MF_EACH_OPERAND (operand, f, inst)
    if (!((mf_value_of(f, operand)->flags ^ flags) & (MF_IMPLICIT | MF_DEF)) &&
        mf_implied_reg(f, mf_reg_of(f, operand)) == mf_implied_reg(f, reg))
      return operand;
  return 0;
}

unsigned mf_kinds_of_access(const mf_function *f, mf_inst inst) {
  unsigned kinds = 0;
  MF_EACH_MEMBER (member, f, inst) {
    mf_accesses accesses = mf_accesses_of(f, member);
    for (uint32_t n = 0; n < accesses.count; n++)
      kinds |= MF_SOME_ACCESS | (mf_is_ordered(&accesses.items[n]) ? MF_ORDERED_ACCESS : 0) |
               (accesses.items[n].flags & MF_ACCESS_INVARIANT ? 0 : MF_VARYING_ACCESS);
  }
  return kinds;
}

bool mf_access_same_object(const mf_function *f, mf_inst a, mf_inst b) {
  mf_accesses first = mf_accesses_of(f, a);
  mf_accesses second = mf_accesses_of(f, b);
  mf_spelling object = first.count == 1 && second.count == 1 ? first.items->pointer.object : 0;
  return object && object == second.items->pointer.object &&
         first.items->address_space == second.items->address_space &&
         !mf_text_is(mf_spelt(f, object), "poison") && !mf_text_is(mf_spelt(f, object), "undef");
}

// Operands

mf_operand mf_definition_of(mf_function *f, mf_operand use) {
  if (!mf_is_placed_read(f, use))
    return 0;
  // In SSA form the definition dominates the use, so there is no need of the dominator tree.
  mf_operand def = f->properties & MF_SSA ? mf_only_def(f, mf_reg_of(f, use)) : 0;
  return def && !mf_value_of(f, def)->subreg
             ? def
             : mf_sole_definition(f, *mf_value_of(f, use), mf_place_of(f, use));
}

mf_inst mf_defining_inst(mf_function *f, mf_operand use) {
  mf_operand def = mf_definition_of(f, use);
  return def && !mf_inst_at(f, mf_owner_of(f, def))->next_member ? mf_owner_of(f, def) : 0;
}

bool mf_is_same_read(mf_function *f, mf_operand bound, mf_operand other) {
  const mf_value *value = mf_value_of(f, bound);
  if (!mf_values_equal(value, mf_value_of(f, other)))
    return false;
  mf_inst inst = mf_owner_of(f, bound);
  if (!mf_reg_of(f, bound) || inst == mf_owner_of(f, other))
    return true;
  // An operand that `with` followed needs no second look.
  if (mf_is_write(mf_value_of(f, other)) && mf_definition_of(f, bound) == other)
    return true;
  return mf_is_placed(f, inst) &&
         mf_holds_same_value(f, *value, mf_place_of_value(f, bound), mf_place_of_value(f, other));
}

// Registers and values

bool mf_registers_overlap(const mf_function *f, mf_reg a, mf_reg b) {
  return mf_values_overlap(f, &(mf_value){.reg = a}, &(mf_value){.reg = b});
}

bool mf_is_owed_to_caller(const mf_function *f, mf_reg reg) {
  if (!(f->properties & MF_SAVES_FOR_CALLER) || !mf_is_physical(reg))
    return false;
  uint32_t mask = mf_preserved_mask(&f->subtarget, mf_convention_named(f->calling_convention));
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t n = 0; n < units.count; n++)
    if (mf_mask_preserves_unit(mask, units.items[n]))
      return true;
  return false;
}

// As llc prints them, the parts of an integer are sign-extended.
static int64_t part_of_integer(int64_t whole, mf_subreg index) {
  unsigned offset = mf_subreg_offset(index);
  unsigned spare = mf_subreg_bits(index) < 64 ? 64 - mf_subreg_bits(index) : 0;
  return (int64_t)((uint64_t)(whole >> (offset < 64 ? offset : 63)) << spare) >> spare;
}

mf_datum mf_part_of_value(mf_value whole, mf_subreg index) {
  if (whole.kind == MF_VALUE_IMM)
    return mf_from_value(mf_imm(part_of_integer(whole.imm, index)));
  if (!mf_names_register(whole))
    return 0;
  mf_value part = mf_part_of(whole, index);
  return (mf_is_virtual(part.reg) ? part.subreg : part.reg) ? mf_from_value(part) : 0;
}

// It is spelt as its name and then any offset: "@table + 4". A name with a space in it ends in a quote.
mf_datum mf_displaced(mf_function *f, mf_value address, int64_t bytes) {
  if (address.kind != MF_VALUE_GLOBAL && address.kind != MF_VALUE_SYMBOL)
    return 0;
  mf_text name = mf_spelt(f, address.spelling);
  const char *digits = memrchr(name.start, ' ', name.length);
  uint64_t offset = 0;
  if (digits && mf_text_end(name)[-1] >= '0' && mf_text_end(name)[-1] <= '9') {
    offset = strtoull(digits, NULL, 10) * (digits[-1] == '-' ? UINT64_MAX : 1);
    name = mf_text_between(name.start, digits - strlen(" +"));
  }
  mf_buffer text = {.arena = f->arena};
  mf_put_text(&text, name);
  mf_put_offset(&text, (int64_t)(offset + (uint64_t)bytes));
  address.spelling = mf_names_add(&f->spellings, mf_text_of(mf_buffer_string(&text)));
  return mf_from_value(address);
}

bool mf_are_coalescible(const mf_function *f, mf_value a, mf_value b) {
  mf_class a_class = mf_names_register(a) ? mf_class_of(f, a.reg) : 0;
  mf_class b_class = mf_names_register(b) ? mf_class_of(f, b.reg) : 0;
  if (!a_class || !b_class)
    return false;
  if (a.subreg && b.subreg)
    return mf_class_joining(a_class, a.subreg, b_class, b.subreg);
  if (a.subreg)
    return mf_class_with_part_in(a_class, a.subreg, b_class);
  return b.subreg ? mf_class_with_part_in(b_class, b.subreg, a_class) : mf_class_common(a_class, b_class);
}

// Numbers

bool mf_is_inline_at_width(const mf_function *f, int64_t number, int64_t bits) {
  unsigned type = bits == 16   ? MF_OPERAND_TYPE_REG_IMM_INT16
                  : bits == 64 ? MF_OPERAND_TYPE_REG_IMM_INT64
                               : MF_OPERAND_TYPE_REG_IMM_INT32;
  return mf_is_inline_constant(&f->subtarget, number, type);
}

mf_datum mf_number_in(const char *text) {
  char *end = NULL;
  long long value = strtoll(text, &end, 0);
  return end != text && !*end ? mf_from_int(value) : 0;
}

mf_reg mf_dword_around(mf_reg reg) {
  if (mf_is_virtual(reg) || mf_reg_infos[reg].unit_count != 1)
    return reg;
  for (unsigned back = 0; back < 2 && back <= mf_reg_infos[reg].first_unit; back++) {
    mf_target_list starting = mf_regs_starting_at((mf_unit)(mf_reg_infos[reg].first_unit - back));
    MF_EACH_ITEM (whole, starting)
      if (mf_reg_part(*whole, back ? MF_SUBREG_hi16 : MF_SUBREG_lo16) == reg)
        return *whole;
  }
  return reg;
}
