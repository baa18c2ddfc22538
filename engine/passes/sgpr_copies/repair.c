// One walk in layout order finds the copies. It scores each at once, since a score depends on the classes
// that earlier copies have left. Then those with a low score move to the vector unit, and the others read one
// lane.
#include "passes/sgpr_copies/repair.h"

#include "edit/deferral.h"
#include "ir/assembly.h"
#include "passes/sgpr_copies/score.h"
#include "target/encodings.h"
#include "verify/verify.h"

typedef struct {
  mf_repair *repair;
  mf_scores *scores;
  mf_ids copies_to_vector; // that could not become scalar yet
  mf_map is_exposed;       // the copies that were scored when they were made
} survey;

static void visit_copy_to_scalar(survey *s, mf_inst copy) {
  mf_repair *r = s->repair;
  mf_reg result = mf_result_of(r->f, copy);
  mf_reg source = mf_reg_of(r->f, mf_operand_of(r->f, copy, 1));
  if (mf_is_physical(result)) {
    if (result == MF_REG_M0 || !MF_CALL(r->run, r->spec.fold_constant, copy))
      mf_legalize(r, copy);
  } else if (mf_is_physical(source) || mf_class_banks(mf_class_of(r->f, source)) == MF_BANK_AGPR) {
    mf_queue_move(r, copy);
    mf_move_queued(r);
  } else if (!MF_CALL(r->run, r->spec.fold_constant, copy) && !mf_map_get(&s->is_exposed, copy)) {
    mf_score_copy(s->scores, copy);
  }
}

static void expose_copies(survey *s, mf_inst inst) {
  mf_repair *r = s->repair;
  MF_EACH_OPERAND (input, r->f, inst) {
    if (!mf_is_per_lane(r->f, input) || !mf_is_virtual(mf_reg_of(r->f, input)) ||
        !MF_CALL(r->run, r->spec.expose_copy, input))
      continue;
    mf_inst made = mf_owner_of(r->f, mf_only_def(r->f, mf_reg_of(r->f, input)));
    if (mf_opcode_of(r->f, made) == MF_OP_COPY) {
      mf_score_copy(s->scores, made);
      *mf_map_slot(&s->is_exposed, made) = true;
    }
  }
}

// No verifier holds inline assembly to its constraints, so it may come with a vector register in place.
static bool breaks_constraint(const mf_function *f, mf_inst assembly) {
  MF_EACH_OPERAND (operand, f, assembly)
    if (mf_is_per_lane(f, operand) && mf_is_scalar_class(mf_needed_class(f, operand)))
      return true;
  return false;
}

static void visit(survey *s, mf_inst inst) {
  mf_function *f = s->repair->f;
  mf_opcode opcode = mf_opcode_of(f, inst);
  if (opcode == MF_OP_COPY) {
    if (mf_is_copy_to_scalar(f, inst))
      visit_copy_to_scalar(s, inst);
    else if (mf_is_copy_to_vector(f, inst) && !mf_keep_in_sgprs(f, inst))
      MF_PUSH(s->repair->arena, s->copies_to_vector, inst);
  } else if (mf_takes_any_bank(f, inst)) {
    if (mf_in_sgprs(f, mf_operand_of(f, inst, 0)))
      expose_copies(s, inst);
  } else if (opcode == MF_OP_V_WRITELANE_B32) {
    mf_legalize_lane_write(s->repair, inst);
  } else if (mf_is_asm(opcode) && breaks_constraint(f, inst)) {
    mf_legalize(s->repair, inst);
  }
}

static void repair_scored_copies(survey *s) {
  mf_repair *r = s->repair;
  mf_ids moving = {0};
  mf_ids staying = {0};
  mf_decide_copies(s->scores, &moving, &staying);
  MF_EACH_ITEM (copy, moving)
    mf_queue_move(r, *copy);
  mf_move_queued(r);
  mf_legalize_queued_calls(r);
  mf_close_waterfalls(r);
  MF_EACH_ITEM (copy, staying)
    if (mf_is_placed(r->f, *copy) && mf_is_copy_to_scalar(r->f, *copy))
      mf_copy_first_lane(r->f, *copy);
  // Their readers may have fewer scalar operands now.
  MF_EACH_ITEM (copy, s->copies_to_vector)
    if (mf_is_placed(r->f, *copy) && mf_is_copy_to_vector(r->f, *copy))
      mf_keep_in_sgprs(r->f, *copy);
}

// si-i1-copies has yet to give such a boolean its class.
static bool names_boolean(const mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_class_at(f, operand) == MF_CLASS_VReg_1)
      return true;
  return false;
}

// NULL if there is none.
static const char *fault_of(const mf_repair *r, mf_form_cache *forms, mf_inst inst, bool is_new) {
  mf_opcode opcode = mf_opcode_of(r->f, inst);
  if (mf_is_copy_to_scalar(r->f, inst))
    return "a COPY cannot move a vector register to SGPRs";
  if (is_new && !r->has_foreign_code && !mf_opcode_exists(&r->f->subtarget, opcode))
    return mf_format(r->arena, "this processor has no %s", mf_target_string(MF_NAMES_OPCODE, opcode));
  return mf_fault_in_inst(r->f, forms, inst);
}

static void check_legal(const mf_repair *r, mf_form_cache *forms, mf_inst inst, bool is_new) {
  const char *fault = mf_is_placed(r->f, inst) ? fault_of(r, forms, inst, is_new) : NULL;
  if (fault && !names_boolean(r->f, inst))
    mf_fail(r->f->reporter, mf_inst_location(r->f, inst),
            "the repair of an SGPR copy leaves illegal code here: %s", fault);
}

void mf_repair_copies(mf_repair *r) {
  mf_function *f = r->f;
  survey s = {.repair = r, .scores = mf_scores_new(f, r->arena), .is_exposed.arena = r->arena};
  mf_inst first_made = f->insts.count;
  uint32_t vreg_count = f->vregs.count;
  // A value changes its bank before its readers do, so the code is legal again only when all have followed.
  mf_defer_classes(f, true);
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, block)
      if (mf_is_placed(f, inst))
        visit(&s, inst);
  repair_scored_copies(&s);
  mf_defer_classes(f, false);

  if (f->vregs.count != vreg_count)
    f->properties &= ~(uint32_t)MF_NO_VREGS;
  if (f->properties & MF_FAILS_VERIFICATION)
    return;
  mf_form_cache forms = {.arena = r->arena};
  MF_EACH_ITEM (inst, r->legalized)
    if (*inst < first_made)
      check_legal(r, &forms, *inst, false);
  for (mf_inst inst = first_made; inst < f->insts.count; inst++)
    check_legal(r, &forms, inst, true);
}
