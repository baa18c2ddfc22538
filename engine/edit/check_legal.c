// The check that each new or altered instruction is one that the processor has. The pending operands and
// classes are swapped into the function while the verifier looks, without telling use lists and analyses.
#include "edit/pending.h"
#include "verify/verify.h"

// Only a PHI or a list of implicit operands is longer, and a look at the whole for each edit is quadratic.
enum { MAX_OPERANDS = 64 };

// A boolean that has no class yet will be a lane mask, so it is judged as one.
static mf_inst_faults faults_with_lane_masks(mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  mf_reg booleans[MAX_OPERANDS];
  unsigned count = 0;
  for (unsigned index = 0; index < mf_opcode_operand_count(opcode); index++) {
    mf_reg reg = mf_reg_of(f, mf_operand_of(f, inst, index));
    if (mf_is_virtual(reg) && mf_class_of(f, reg) == MF_CLASS_VReg_1 &&
        mf_class_banks(mf_opcode_operand_class(&f->subtarget, opcode, index)) == MF_BANK_SGPR) {
      mf_vreg_at(f, reg)->class = f->subtarget.wave_size == 32 ? MF_CLASS_SGPR_32 : MF_CLASS_SGPR_64;
      booleans[count++] = reg;
    }
  }
  mf_inst_faults faults = mf_faults_in_inst(f, inst);
  while (count)
    mf_vreg_at(f, booleans[--count])->class = MF_CLASS_VReg_1;
  return faults;
}

static mf_inst_faults faults_of(mf_change *change, mf_inst inst) {
  mf_function *f = change->f;
  if (!inst || mf_inst_at(f, inst)->operand_count > MAX_OPERANDS || mf_is_debug(f, inst))
    return (mf_inst_faults){0};
  uint8_t *findings = mf_findings_of_form(&change->forms, f, inst);
  if (*findings & MF_FORM_IS_LEGAL)
    return (mf_inst_faults){0};
  mf_inst_faults faults = faults_with_lane_masks(f, inst);
  if (mf_opcode_is_encoded(mf_opcode_of(f, inst))) {
    const char *message = mf_format(f->arena, "%s is an encoding, where a pseudo is needed",
                                    mf_target_string(MF_NAMES_OPCODE, mf_opcode_of(f, inst)));
    MF_PUSH(f->arena, faults, (mf_inst_fault){message, message, MF_ERROR});
  }
  *findings |= faults.count ? 0 : MF_FORM_IS_LEGAL;
  return faults;
}

// Applying the edits tentatively

static void exchange_operand(mf_function *f, mf_edit *edit) {
  mf_value *held = &mf_operand_at(f, edit->operand)->value;
  mf_value old = *held;
  if (edit->kind == MF_EDIT_SET_OPERAND) {
    *held = edit->value;
    edit->value = old;
  } else {
    held->flags ^= edit->toggled;
  }
}

static void exchange_class(mf_function *f, mf_new_class *entry) {
  mf_class old = mf_vreg_at(f, entry->vreg)->class;
  mf_vreg_at(f, entry->vreg)->class = entry->class;
  entry->class = old;
}

static void apply_tentatively(mf_change *change) {
  MF_EACH_ITEM (entry, change->classes)
    exchange_class(change->f, entry);
  MF_EACH_ITEM (edit, change->edits) {
    if (!edit->operand)
      continue;
    unsigned flags = mf_value_of(change->f, edit->operand)->flags;
    if (edit->kind != MF_EDIT_SET_OPERAND)
      edit->toggled = (uint16_t)(edit->number & (edit->kind == MF_EDIT_SET_FLAGS ? ~flags : flags));
    exchange_operand(change->f, edit);
  }
}

static void take_back(mf_change *change) {
  for (uint32_t index = change->edits.count; index--;)
    if (change->edits.items[index].operand)
      exchange_operand(change->f, &change->edits.items[index]);
  for (uint32_t index = change->classes.count; index--;)
    exchange_class(change->f, &change->classes.items[index]);
}

// A copy in no block, with the ties and the implicit operands of its new opcode.
static mf_inst with_pending_opcode(const mf_change *change, mf_inst inst) {
  mf_function *f = change->f;
  mf_opcode opcode = mf_pending_opcode(change, inst);
  if (opcode == mf_opcode_of(f, inst) || mf_inst_at(f, inst)->operand_count > MAX_OPERANDS)
    return inst;
  mf_value values[MAX_OPERANDS];
  unsigned count = 0;
  MF_EACH_OPERAND (operand, f, inst)
    values[count++] = *mf_value_of(f, operand);
  return mf_describe(f, inst, opcode, values, count);
}

// Judging

static bool has_kind(mf_inst_faults faults, const char *kind) {
  MF_EACH_ITEM (fault, faults)
    if (strcmp(fault->kind, kind) == 0)
      return true;
  return false;
}

// A fault is not held against the change if the instruction had one of its kind before or, for a new
// instruction, if the one that it is made from had.
static bool judge(mf_change *change, mf_inst inst) {
  mf_function *f = change->f;
  if (mf_is_to_be_erased(change, inst))
    return true;
  mf_inst_faults faults = faults_of(change, with_pending_opcode(change, inst));
  if (!faults.count)
    return true;
  take_back(change);
  mf_inst_faults old_faults = faults_of(change, mf_inst_at(f, inst)->block ? inst : change->origin);
  apply_tentatively(change);
  MF_EACH_ITEM (fault, faults)
    if (!has_kind(old_faults, fault->kind))
      return mf_refuse_change(change, MF_REFUSED_ILLEGAL, fault->message);
  return true;
}

static bool judge_mentions(mf_change *change, mf_reg vreg) {
  MF_EACH_DEF (def, change->f, vreg)
    if (!judge(change, mf_operand_at(change->f, def)->inst))
      return false;
  MF_EACH_USE (use, change->f, vreg)
    if (!judge(change, mf_operand_at(change->f, use)->inst))
      return false;
  return true;
}

static bool needs_judging(const mf_change *change, const mf_edit *edit) {
  if (edit->kind == MF_EDIT_INSERT)
    return !edit->has_legal_form || change->classes.count;
  return edit->operand || edit->kind == MF_EDIT_SET_OPCODE;
}

static bool judge_all(mf_change *change) {
  MF_EACH_ITEM (edit, change->edits)
    if (needs_judging(change, edit) && !judge(change, edit->inst))
      return false;
  MF_EACH_ITEM (entry, change->classes)
    if (!entry->is_narrowed && entry->class != mf_class_of(change->f, entry->vreg) &&
        !judge_mentions(change, entry->vreg))
      return false;
  return true;
}

bool mf_check_legal(mf_change *change) {
  bool has_work = change->classes.count;
  MF_EACH_ITEM (edit, change->edits)
    has_work |= needs_judging(change, edit);
  if (change->defers_classes || !has_work)
    return true;
  // A new register takes this property away.
  uint32_t properties = change->f->properties;
  change->f->properties &= ~(uint32_t)MF_NO_VREGS;
  apply_tentatively(change);
  bool is_legal = judge_all(change);
  take_back(change);
  change->f->properties = properties;
  return is_legal;
}
