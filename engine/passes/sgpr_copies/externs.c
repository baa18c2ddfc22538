#include "passes/sgpr_copies/externs.h"

#include "edit/deferral.h"
#include "passes/sgpr_copies/m0.h"
#include "passes/sgpr_copies/repair.h"
#include "passes/sgpr_copies/score.h"

// One walk in layout order finds the copies. It scores each at once, since a score depends on the classes
// that earlier walks have left.
typedef struct {
  mf_repair *repair;
  mf_scores *scores;
  mf_ids copies_to_vector; // that could not become scalar yet
  mf_map is_exposed;       // the copies that were scored when they were made
} survey;

static void meet_copy_to_scalar(survey *s, mf_inst copy) {
  mf_repair *r = s->repair;
  mf_reg result = mf_result_of(r->f, copy);
  mf_reg source = mf_reg_of(r->f, mf_operand_of(r->f, copy, 1));
  if (result == MF_REG_M0) {
    mf_copy_first_lane(r->f, copy);
  } else if (mf_is_physical(result)) {
    MF_CALL(r->run, r->spec.fold_constant, copy);
  } else if (mf_is_physical(source) || mf_class_banks(mf_class_of(r->f, source)) == MF_BANK_AGPR) {
    mf_queue_move(r, copy);
    mf_move_queued(r);
  } else if (!MF_CALL(r->run, r->spec.fold_constant, copy) && !mf_map_get(&s->is_exposed, copy)) {
    mf_score_copy(s->scores, copy);
  }
}

static void expose_copies(survey *s, mf_inst inst) {
  mf_repair *r = s->repair;
  if (!mf_in_sgprs(r->f, mf_operand_of(r->f, inst, 0)))
    return;
  MF_EACH_OPERAND (input, r->f, inst) {
    if (!mf_is_virtual(mf_reg_of(r->f, input)) || !mf_is_per_lane(r->f, input) ||
        !MF_CALL(r->run, r->spec.expose_copy, input))
      continue;
    mf_inst made = mf_owner_of(r->f, mf_only_def(r->f, mf_reg_of(r->f, input)));
    if (mf_opcode_of(r->f, made) == MF_OP_COPY) {
      mf_score_copy(s->scores, made);
      *mf_map_slot(&s->is_exposed, made) = true;
    }
  }
}

static void meet(survey *s, mf_inst inst) {
  mf_function *f = s->repair->f;
  switch (mf_opcode_of(f, inst)) {
  case MF_OP_COPY:
    if (mf_is_copy_to_scalar(f, inst))
      meet_copy_to_scalar(s, inst);
    else if (mf_is_copy_to_vector(f, inst) && !mf_keep_in_sgprs(f, inst))
      MF_PUSH(s->repair->arena, s->copies_to_vector, inst);
    break;
  case MF_OP_PHI:
  case MF_OP_REG_SEQUENCE:
  case MF_OP_INSERT_SUBREG:
  case MF_OP_WQM:
  case MF_OP_SOFT_WQM:
  case MF_OP_STRICT_WQM:
  case MF_OP_STRICT_WWM: expose_copies(s, inst); break;
  case MF_OP_V_WRITELANE_B32: mf_legalize_lane_write(s->repair, inst); break;
  default: break;
  }
}

static void settle_copies(survey *s) {
  mf_repair *r = s->repair;
  mf_ids moving = {0};
  mf_ids staying = {0};
  mf_decide_copies(s->scores, &moving, &staying);
  MF_EACH_ITEM (copy, moving)
    mf_queue_move(r, *copy);
  mf_move_queued(r);
  mf_close_waterfalls(r);
  MF_EACH_ITEM (copy, staying)
    if (mf_is_placed(r->f, *copy) && mf_is_copy_to_scalar(r->f, *copy))
      mf_copy_first_lane(r->f, *copy);
  // Their readers may have fewer scalar operands now.
  MF_EACH_ITEM (copy, s->copies_to_vector)
    if (mf_is_placed(r->f, *copy) && mf_is_copy_to_vector(r->f, *copy))
      mf_keep_in_sgprs(r->f, *copy);
}

static mf_repair start_repair(mf_run *run) {
  return (mf_repair){.run = run, .f = mf_run_function(run), .arena = mf_run_arena(run)};
}

static mf_datum repair_copies(mf_run *run, const mf_datum *arguments) {
  mf_repair r = start_repair(run);
  memcpy(&r.spec, arguments, sizeof r.spec);
  survey s = {.repair = &r, .scores = mf_scores_new(r.f, r.arena), .is_exposed.arena = r.arena};
  mf_defer_classes(r.f, true);
  MF_EACH_BLOCK (block, r.f)
    MF_EACH_INST (inst, r.f, block)
      if (mf_is_placed(r.f, inst))
        meet(&s, inst);
  settle_copies(&s);
  mf_defer_classes(r.f, false);
  return 0;
}

static void queue_feeding_phis(mf_repair *r, mf_inst phi) {
  MF_EACH_OPERAND (input, r->f, phi) {
    mf_inst feeder = mf_owner_of(r->f, mf_only_def(r->f, mf_reg_of(r->f, input)));
    if (feeder != phi && mf_is_phi(r->f, feeder))
      MF_PUSH(r->arena, r->queue, feeder);
  }
}

// A PHI changes its bank at most once, so this ends.
static mf_datum legalize_phis(mf_run *run, const mf_datum *arguments) {
  mf_repair r = start_repair(run);
  r.spec.copy_input = arguments[1];
  MF_EACH_BLOCK (block, r.f)
    for (mf_inst first = mf_block_at(r.f, block)->first; mf_opcode_of(r.f, first) == MF_OP_PHI;
         first = mf_inst_at(r.f, first)->next) {
      MF_PUSH(r.arena, r.queue, first);
      while (r.queue.count) {
        mf_inst phi = MF_POP(r.queue);
        if (MF_CALL(run, arguments[0], phi))
          queue_feeding_phis(&r, phi);
        if (mf_in_vector_regs(r.f, mf_operand_of(r.f, phi, 0)))
          mf_legalize(&r, phi);
      }
    }
  return 0;
}

static mf_datum readers_take_sgpr(mf_run *run, const mf_datum *arguments) {
  return mf_readers_take_sgpr(mf_run_function(run), (mf_inst)arguments[0]);
}

static mf_datum merge_m0_inits(mf_run *run, const mf_datum *arguments) {
  mf_merge_m0_inits(run, arguments[0]);
  return 0;
}

const mf_extern mf_sgpr_copies_externs[] = {
    {"repair_copies",
     "(rules(inst), rules(operand), def(operand): bool, def(inst): inst, rules(inst), rules(inst),"
     " def(inst): bool, action(operand, class), def(reg): int)",
     repair_copies},
    {"readers_take_sgpr", "(inst): bool", readers_take_sgpr},
    {"legalize_phis", "(rules(inst), action(operand, class))", legalize_phis},
    {"merge_m0_inits", "(def(inst): bool)", merge_m0_inits},
    {0},
};
