// The checks that instructions stand where they may, and that operands suit their opcodes.
#include "edit/pending.h"
#include "ir/assembly.h"
#include "verify/verify.h"

static mf_class pending_class(const mf_change *change, mf_reg vreg) {
  for (uint32_t index = change->classes.count; index--;)
    if (change->classes.items[index].vreg == vreg)
      return change->classes.items[index].class;
  return mf_class_of(change->f, vreg);
}

mf_opcode mf_pending_opcode(const mf_change *change, mf_inst inst) {
  MF_EACH_EDIT (edit, change, MF_EDIT_SET_OPCODE)
    if (edit->inst == inst)
      return (mf_opcode)edit->number;
  return mf_opcode_of(change->f, inst);
}

// The largest subclass of `class` in which that part of a register is of the wanted class, or none.
static mf_class narrowed(mf_class class, mf_subreg subreg, mf_class wanted) {
  if (!subreg)
    return wanted ? mf_class_common(class, wanted) : class;
  return wanted ? mf_class_with_part_in(class, subreg, wanted) : mf_class_with_part(class, subreg);
}

static bool fit_class(mf_change *change, mf_value value, mf_class wanted) {
  if (change->defers_classes || !value.reg)
    return true;
  if (mf_is_physical(value.reg))
    return !wanted || mf_class_takes(wanted, value.reg) ||
           mf_refuse_value(change, MF_REFUSED_CLASS, value, "is not of the class that its operand needs");
  mf_class class = pending_class(change, value.reg);
  // A boolean that has no class yet will be a lane mask.
  if (class == MF_CLASS_VReg_1 && mf_class_banks(wanted) == MF_BANK_SGPR &&
      mf_class_bits(wanted) == change->f->subtarget.wave_size)
    return true;
  mf_class fitting = class ? narrowed(class, value.subreg, wanted) : 0;
  if (fitting == class)
    return true;
  if (!fitting)
    return mf_refuse_value(change, MF_REFUSED_CLASS, value,
                           "cannot be given the class that its operand needs");
  MF_PUSH(change->f->arena, change->classes, (mf_new_class){value.reg, fitting, .is_narrowed = true});
  return true;
}

static bool has_frame_index(const mf_function *f, mf_inst inst, mf_named name) {
  return inst && name && mf_value_of(f, mf_named_operand(f, inst, name))->kind == MF_VALUE_FRAME_INDEX;
}

// llc turns a frame index into a register where it is the address of an access to the stack, and in the few
// other operands where llc puts one itself.
static bool takes_frame_index(const mf_change *change, mf_inst inst, mf_opcode opcode, mf_operand_desc desc) {
  if (mf_class_bits(mf_desc_class(&change->f->subtarget, desc)) != 32)
    return false;
  if (desc.name == MF_NAMED_vaddr || desc.name == MF_NAMED_saddr)
    return mf_opcode_is(opcode, MF_IS_MUBUF) || mf_opcode_is(opcode, MF_IS_FlatScratch) ||
           mf_opcode_is(opcode, MF_IS_Spill);
  return has_frame_index(change->f, mf_inst_at(change->f, inst)->block ? inst : change->origin, desc.name);
}

static bool fit_operand(mf_change *change, mf_inst inst, mf_opcode opcode, unsigned index, mf_value value) {
  bool is_register = value.kind == MF_VALUE_REG;
  if (index >= mf_opcode_operand_count(opcode))
    return !is_register || fit_class(change, value, 0);
  mf_operand_desc desc = mf_opcode_operand(opcode, index);
  bool is_def = index < mf_opcode_def_count(opcode);
  if (value.kind == MF_VALUE_FRAME_INDEX && !is_def && takes_frame_index(change, inst, opcode, desc))
    return true;
  if (!is_register && (is_def || (desc.type == MF_OPERAND_TYPE_REGISTER && !change->defers_classes)))
    return mf_refuse_inst(change, opcode, "is given something else where it needs a register");
  if (is_register && desc.type == MF_OPERAND_TYPE_IMMEDIATE)
    return mf_refuse_inst(change, opcode, "is given a register where it needs an immediate");
  if (is_register && is_def != !!(value.flags & MF_DEF))
    return mf_refuse_inst(change, opcode, "has another number of results");
  return !is_register ||
         fit_class(change, value, mf_opcode_operand_class(&change->f->subtarget, opcode, index));
}

static bool fit_inst(mf_change *change, mf_inst inst, mf_opcode opcode) {
  const mf_function *f = change->f;
  unsigned count = mf_explicit_count(f, inst);
  // A call's mask is in no opcode's description.
  count -= count && mf_value_of(f, mf_operand_of(f, inst, count - 1))->kind == MF_VALUE_REG_MASK;
  if (count < mf_opcode_operand_count(opcode))
    return mf_refuse_inst(change, opcode, "is given too few operands");
  if (count > mf_opcode_operand_count(opcode) && !mf_opcode_is(opcode, MF_IS_isVariadic))
    return mf_refuse_inst(change, opcode, "is given too many operands");
  for (unsigned index = 0; index < count; index++) {
    mf_operand operand = mf_operand_of(f, inst, index);
    if (!mf_is_marked(&change->replaced_operands, operand) &&
        !fit_operand(change, inst, opcode, index, *mf_value_of(f, operand)))
      return false;
  }
  return true;
}

// Once a class is to change, the form no longer says what the instruction will be.
static bool fit_new_inst(mf_change *change, mf_edit *edit) {
  mf_opcode opcode = mf_opcode_of(change->f, edit->inst);
  if (change->defers_classes || change->classes.count)
    return fit_inst(change, edit->inst, opcode);
  uint8_t *findings = mf_findings_of_form(&change->forms, change->f, edit->inst);
  edit->has_legal_form = *findings & MF_FORM_IS_LEGAL;
  if (*findings & MF_FORM_FITS)
    return true;
  bool fits = fit_inst(change, edit->inst, opcode);
  *findings |= fits && !change->classes.count ? MF_FORM_FITS : 0;
  return fits;
}

static bool fit_place(mf_change *change, mf_inst inst, mf_place place) {
  const mf_function *f = change->f;
  mf_opcode opcode = mf_opcode_of(f, inst);
  if (!place.block || mf_block_at(f, place.block)->is_erased || mf_inst_at(f, place.before)->leader)
    return mf_refuse_inst(change, opcode, "has no place to go: it is gone, or inside a bundle");
  if (!mf_is_phi(f, inst))
    return !mf_is_phi(f, mf_gap_at(change, place).before) ||
           mf_refuse_inst(change, opcode, "cannot stand before a PHI");
  mf_inst prev = mf_inst_before(f, place);
  return !prev || mf_is_phi(f, prev) || mf_is_to_be_erased(change, prev) ||
         mf_refuse_inst(change, opcode, "must stand at the start of its block");
}

static bool follows_terminator(const mf_change *change, mf_place place) {
  mf_inst prev = place.block ? mf_inst_before(change->f, place) : 0;
  return mf_is_terminator(change->f, prev) && !mf_is_to_be_erased(change, prev);
}

static bool fit_edit(mf_change *change, mf_edit *edit) {
  const mf_function *f = change->f;
  mf_opcode opcode = mf_opcode_of(f, edit->inst);
  if ((edit->kind == MF_EDIT_ERASE || edit->kind == MF_EDIT_MOVE) && mf_inst_at(f, edit->inst)->leader)
    return mf_refuse_inst(change, opcode, "is inside a bundle, which goes whole");
  switch (edit->kind) {
  case MF_EDIT_INSERT:
    if (opcode == MF_OP_BUNDLE)
      return mf_refuse_inst(change, opcode, "would be a header without members");
    return fit_place(change, edit->inst, edit->place) && fit_new_inst(change, edit);
  case MF_EDIT_MOVE:
    if (!mf_is_terminator(f, edit->inst) && follows_terminator(change, edit->place))
      return mf_refuse_inst(change, opcode, "cannot move behind a terminator");
    return (!mf_is_to_be_erased(change, edit->inst) ||
            mf_refuse_inst(change, opcode, "is both moved and erased")) &&
           fit_place(change, edit->inst, edit->place);
  case MF_EDIT_SET_OPCODE:
    if (mf_opcode_is_debug(opcode) || mf_opcode_is_debug((mf_opcode)edit->number) ||
        mf_is_phi(f, edit->inst) != mf_opcode_is_phi((mf_opcode)edit->number))
      return mf_refuse_inst(change, opcode, "cannot turn into or out of a PHI or a debug instruction");
    return fit_inst(change, edit->inst, (mf_opcode)edit->number);
  case MF_EDIT_SET_OPERAND:
    if (mf_is_phi(f, edit->inst) && edit->value.kind != mf_value_of(f, edit->operand)->kind)
      return mf_refuse_inst(change, opcode, "takes only pairs of a register and a block");
    if (mf_is_asm(opcode) && edit->value.kind == MF_VALUE_REG)
      return fit_class(change, edit->value, mf_needed_class(f, edit->operand));
    return mf_is_debug(f, edit->inst) ||
           fit_operand(change, edit->inst, mf_pending_opcode(change, edit->inst),
                       mf_index_of(f, edit->operand), edit->value);
  default: return true;
  }
}

bool mf_check_fit(mf_change *change) {
  MF_EACH_ITEM (edit, change->edits)
    if (!fit_edit(change, edit))
      return false;
  return true;
}
