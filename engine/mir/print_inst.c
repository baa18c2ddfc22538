// Instructions and their operands, as llc prints them.
#include "ir/assembly.h"
#include "mir/access.h"
#include "mir/printer.h"
#include "mir/spell.h"
#include "target/operands.h"

void mf_put_reg(const mf_function *f, mf_reg reg, mf_buffer *out) {
  if (!mf_is_virtual(reg)) {
    mf_put_char(out, '$');
    mf_put_text(out, reg ? mf_target_name(MF_NAMES_REG, reg) : mf_text_of("noreg"));
    return;
  }
  mf_spelling name = mf_extras_of(f, reg)->name;
  mf_put_char(out, '%');
  if (name)
    mf_put_text(out, mf_spelt(f, name));
  else
    mf_put_int(out, mf_vreg_at(f, reg)->number);
}

mf_text mf_class_or_bank(const mf_function *f, mf_reg vreg) {
  const mf_vreg_data *data = mf_vreg_at(f, vreg);
  if (data->class)
    return mf_target_name(MF_NAMES_CLASS, data->class);
  mf_spelling bank = mf_extras_of(f, vreg)->bank;
  return bank ? mf_spelt(f, bank) : mf_text_of("_");
}

void mf_print_block_name(const mf_function *f, mf_block block, mf_buffer *out) {
  mf_put(out, "bb.");
  mf_put_int(out, mf_block_at(f, block)->number);
}

// LLVM hides the flag where the opcode asks more of its registers than their classes say.
static bool shows_renamable(mf_opcode opcode, const mf_value *value) {
  return mf_is_physical(value->reg) &&
         !mf_opcode_is(opcode,
                       value->flags & MF_DEF ? MF_IS_hasExtraDefRegAllocReq : MF_IS_hasExtraSrcRegAllocReq);
}

static void put_reg_flags(mf_opcode opcode, const mf_value *value, bool is_leading, mf_buffer *out) {
  unsigned flags = value->flags;
  if (flags & MF_IMPLICIT && flags & MF_DEF)
    mf_put(out, "implicit-def ");
  else if (flags & MF_IMPLICIT)
    mf_put(out, "implicit ");
  else if (flags & MF_DEF && !is_leading)
    mf_put(out, "def ");
  if (flags & MF_INTERNAL)
    mf_put(out, "internal ");
  if (flags & MF_DEAD)
    mf_put(out, "dead ");
  if (flags & MF_KILLED)
    mf_put(out, "killed ");
  if (flags & MF_UNDEF)
    mf_put(out, "undef ");
  if (flags & MF_EARLY_CLOBBER)
    mf_put(out, "early-clobber ");
  if (flags & MF_RENAMABLE && shows_renamable(opcode, value))
    mf_put(out, "renamable ");
}

static void put_reg_and_part(const mf_function *f, mf_reg reg, mf_subreg subreg, mf_buffer *out) {
  mf_put_reg(f, reg, out);
  if (subreg) {
    mf_put_char(out, '.');
    mf_put_text(out, mf_target_name(MF_NAMES_SUBREG, subreg));
  }
}

void mf_print_value(const mf_function *f, mf_value value, mf_buffer *out) {
  if (value.target_flags)
    mf_putf(out, "target-flags(%s) ", mf_target_string(MF_NAMES_OPERAND_FLAG, value.target_flags));
  switch (value.kind) {
  case MF_VALUE_REG: put_reg_and_part(f, value.reg, value.subreg, out); break;
  case MF_VALUE_IMM: mf_put_int(out, value.imm); break;
  case MF_VALUE_BLOCK:
    mf_put_char(out, '%');
    mf_print_block_name(f, value.block, out);
    break;
  case MF_VALUE_SUBREG:
    mf_put(out, "%subreg.");
    mf_put_text(out, mf_target_name(MF_NAMES_SUBREG, (uint32_t)value.imm));
    break;
  default: mf_put_text(out, mf_spelt(f, value.spelling));
  }
}

typedef struct {
  const mf_function *f;
  mf_buffer *out;
  const mf_inst_data *data;
  bool for_llc;
  int8_t shows_ties;      // -1 until a tied use is met
  unsigned printed_types; // a generic instruction shows each of its types once
  uint32_t next_group;    // the next operand of inline assembly that describes those after it
} inst_printer;

static const mf_value *value_at(const inst_printer *p, uint32_t index) {
  return mf_value_of(p->f, p->data->first_operand + index);
}

// Ties are shown, all of them, when the opcode does not imply them.
static bool shows_ties(inst_printer *p) {
  if (p->shows_ties < 0) {
    p->shows_ties = 0;
    for (uint32_t index = 0; index < p->data->operand_count; index++) {
      const mf_value *value = value_at(p, index);
      if (value->kind == MF_VALUE_REG && !(value->flags & MF_DEF) &&
          value->tied - 1 != mf_opcode_operand(p->data->opcode, index).tied_to)
        p->shows_ties = 1;
    }
  }
  return p->shows_ties;
}

static bool shows_type(inst_printer *p, uint32_t index) {
  unsigned generic = mf_operand_type_variable(mf_opcode_operand(p->data->opcode, index).type);
  if (generic >= MF_TYPE_VARIABLES || mf_opcode_is(p->data->opcode, MF_IS_isVariadic))
    return true;
  bool is_first = !(p->printed_types >> generic & 1);
  p->printed_types |= 1U << generic;
  return is_first;
}

static bool has_vcc(mf_target_list regs) {
  for (uint32_t index = 0; index < regs.count; index++)
    if (regs.items[index] == MF_REG_VCC)
      return true;
  return false;
}

static bool is_spelt_wide(const inst_printer *p, uint32_t index) {
  mf_opcode opcode = p->data->opcode;
  if (p->for_llc && has_vcc(value_at(p, index)->flags & MF_DEF ? mf_opcode_implicit_defs(opcode)
                                                               : mf_opcode_implicit_uses(opcode)))
    return true;
  return mf_map_get(&p->f->envelope->spelt_wide, p->data->first_operand + index);
}

static void put_register(inst_printer *p, uint32_t index, bool is_leading) {
  const mf_value *value = value_at(p, index);
  mf_buffer *out = p->out;
  if (value->flags)
    put_reg_flags(p->data->opcode, value, is_leading, out);
  bool is_wide = value->reg == MF_REG_VCC_LO && value->flags & MF_IMPLICIT && is_spelt_wide(p, index);
  put_reg_and_part(p->f, is_wide ? MF_REG_VCC : value->reg, value->subreg, out);
  const mf_vreg_extras *vreg = mf_is_virtual(value->reg) ? mf_extras_of(p->f, value->reg) : NULL;
  // `registers:` leaves out named registers, so their definitions must say it wherever they stand.
  if (vreg &&
      (is_leading || !mf_vreg_at(p->f, value->reg)->defs.count || (vreg->name && value->flags & MF_DEF))) {
    mf_put_char(out, ':');
    mf_put_text(out, mf_class_or_bank(p->f, value->reg));
  }
  if (value->tied && !(value->flags & MF_DEF) && shows_ties(p))
    mf_putf(out, "(tied-def %d)", value->tied - 1);
  if (vreg && vreg->type && shows_type(p, index)) {
    mf_put_char(out, '(');
    mf_put_text(out, mf_spelt(p->f, vreg->type));
    mf_put_char(out, ')');
  }
}

static void put_asm_comment(inst_printer *p, uint32_t index) {
  int64_t bits = value_at(p, index)->imm;
  (index == 1 ? mf_put_asm_effects : mf_put_asm_group)(p->out, bits);
  p->next_group += 1 + (index == 1 ? 0 : mf_asm_group_size(bits));
}

static bool is_lost(const mf_function *f, const mf_value *value) {
  return value->kind == MF_VALUE_METADATA && mf_is_lost_metadata(mf_spelt(f, value->spelling));
}

bool mf_is_lost_debug(const mf_function *f, mf_inst inst) {
  if (!mf_is_debug(f, inst))
    return false;
  MF_EACH_OPERAND (operand, f, inst)
    if (is_lost(f, mf_value_of(f, operand)))
      return true;
  mf_spelling location = mf_inst_at(f, inst)->debug_location;
  return location && mf_is_lost_metadata(mf_spelt(f, location));
}

static void put_operand(inst_printer *p, uint32_t index) {
  const mf_value *value = value_at(p, index);
  if (value->kind == MF_VALUE_REG)
    put_register(p, index, false);
  else if (value->kind == MF_VALUE_IMM && p->data->opcode == MF_OP_S_DELAY_ALU)
    mf_put_delay(p->out, value->imm);
  else
    mf_print_value(p->f, *value, p->out);
  if (index == p->next_group && value->kind == MF_VALUE_IMM)
    put_asm_comment(p, index);
}

// Before the first of the things that follow the opcode there is no comma.
static void put_separator(mf_buffer *out, bool *is_first) {
  if (*is_first)
    mf_put_char(out, ' ');
  else
    mf_put(out, ", ");
  *is_first = false;
}

// llc cannot read an mmra, which only ever lets it synchronise less.
static void put_annotations(const inst_printer *p, bool *is_first) {
  for (mf_text rest = mf_spelt(p->f, p->data->annotations), annotation;
       mf_take_part(&rest, ", ", &annotation);) {
    if (!p->for_llc || !(mf_text_starts(annotation, "mmra") || mf_is_lost_metadata(annotation))) {
      put_separator(p->out, is_first);
      mf_put_text(p->out, annotation);
    }
  }
}

static void put_trailers(const inst_printer *p, bool is_first) {
  const mf_inst_data *data = p->data;
  if (data->annotations)
    put_annotations(p, &is_first);
  if (data->debug_location && !(p->for_llc && mf_is_lost_metadata(mf_spelt(p->f, data->debug_location)))) {
    put_separator(p->out, &is_first);
    mf_put(p->out, "debug-location ");
    mf_put_text(p->out, mf_spelt(p->f, data->debug_location));
  }
  if (data->accesses) {
    mf_put(p->out, " :: ");
    if (p->for_llc)
      mf_put_accesses_for_llc(p->f, data->accesses, p->out);
    else
      mf_put_text(p->out, mf_spelt(p->f, data->accesses));
  }
}

void mf_put_inst(const mf_function *f, mf_inst inst, bool for_llc, mf_buffer *out) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  inst_printer p = {
      f, out, data, for_llc, .shows_ties = -1, .next_group = mf_is_asm(data->opcode) ? 1 : UINT32_MAX};
  uint32_t index = 0;
  for (; index < data->operand_count && (value_at(&p, index)->flags & (MF_DEF | MF_IMPLICIT)) == MF_DEF;
       index++) {
    if (index)
      mf_put(out, ", ");
    put_register(&p, index, true);
  }
  if (index)
    mf_put(out, " = ");
  for (uint32_t flags = data->flags; flags; flags &= flags - 1) {
    mf_put(out, mf_inst_flag_words[__builtin_ctz(flags)]);
    mf_put_char(out, ' ');
  }
  mf_put_text(out, mf_target_name(MF_NAMES_OPCODE, data->opcode));
  bool is_first = true;
  for (; index < data->operand_count; index++)
    if (!for_llc || !is_lost(f, value_at(&p, index))) {
      put_separator(out, &is_first);
      put_operand(&p, index);
    }
  put_trailers(&p, is_first);
}

void mf_print_inst(const mf_function *f, mf_inst inst, mf_buffer *out) { mf_put_inst(f, inst, false, out); }
