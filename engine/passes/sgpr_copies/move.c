// The order in which instructions move to the vector unit: first in, first out. The spec expands each.
#include "analysis/values.h"
#include "passes/sgpr_copies/repair.h"
#include "target/encodings.h"

// A buffer instruction or a call waits until all of its operands are where they will stay, so that it needs
// one loop.
void mf_queue_move(mf_repair *r, mf_inst inst) {
  MF_EXTEND(r->arena, r->is_queued, r->f->insts.count);
  if (r->is_queued.items[inst])
    return;
  r->is_queued.items[inst] = true;
  mf_ids *queue = mf_is_returning_call(r->f, inst)               ? &r->call_queue
                  : mf_named_operand(r->f, inst, MF_NAMED_srsrc) ? &r->buffer_queue
                                                                 : &r->queue;
  MF_PUSH(r->arena, *queue, inst);
}

static bool names_vector_regs(const mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_in_vector_regs(f, operand))
      return true;
  return false;
}

static void note_readers(mf_repair *r, mf_inst inst, mf_reg result) {
  r->readers.count = r->scc_readers.count = 0;
  if (result)
    MF_EACH_USE (use, r->f, result)
      MF_PUSH(r->arena, r->readers, use);
  mf_operand scc = mf_scc_write_of(r->f, inst);
  if (scc && !mf_has_flag(r->f, scc, MF_DEAD))
    mf_collect_readers(r->f, scc, r->arena, &r->scc_readers);
}

// The result becomes a new register, whose class its new definition decides. llc renumbers it too, and the
// allocator breaks ties by number.
static void renew_result(mf_function *f, mf_reg result) {
  mf_class needed = mf_needed_class(f, mf_only_def(f, result));
  mf_class class = mf_class_of(f, result);
  mf_rename(f, result,
            mf_new_vreg(f, mf_is_vector_class(needed) && !mf_is_vector_class(class) ? needed : class));
}

// What an expansion made is either a simpler scalar step, which moves in its turn, or in its final form.
static void follow_up_expansion(mf_repair *r, mf_inst first, mf_inst end) {
  for (mf_inst made = first; made < end; made++) {
    if (!mf_is_placed(r->f, made) || mf_takes_any_bank(r->f, made))
      continue;
    if (!mf_inst_is(r->f, made, MF_IS_SALU))
      mf_legalize(r, made);
    else if (names_vector_regs(r->f, made))
      mf_queue_move(r, made);
  }
}

// A reader that cannot take the value from VGPRs moves too.
static void update_reader(mf_repair *r, mf_operand use) {
  mf_function *f = r->f;
  mf_inst reader = mf_operand_at(f, use)->inst;
  if (!mf_is_placed(f, reader) || !mf_reg_of(f, use))
    return;
  mf_class wanted =
      mf_takes_any_bank(f, reader) ? mf_class_of(f, mf_result_of(f, reader)) : mf_needed_class(f, use);
  if (wanted && !mf_is_vector_class(wanted)) {
    mf_queue_move(r, reader);
    return;
  }
  mf_narrow(f, mf_reg_of(f, use), wanted);
  mf_fit_halves(f, use);
}

static void move_inst(mf_repair *r, mf_inst inst) {
  mf_function *f = r->f;
  mf_reg result = mf_result_of(f, inst);
  bool is_scalar = mf_inst_is(f, inst, MF_IS_SALU);
  if (mf_is_physical(result) || (!is_scalar && mf_is_vector_class(mf_class_of(f, result)))) {
    mf_legalize(r, inst);
    return;
  }
  if (result && !mf_only_def(f, result))
    mf_fail(f->reporter, mf_inst_location(f, inst),
            "this result must move to VGPRs, but is defined more than once; the pass needs SSA form");
  r->has_foreign_code |= !mf_opcode_exists(&f->subtarget, mf_opcode_of(f, inst));
  mf_inst carry_source = 0;
  if (is_scalar) {
    carry_source = (mf_inst)MF_CALL(r->run, r->spec.carry_source, inst);
    MF_CALL(r->run, r->spec.prepare, inst);
  }
  note_readers(r, inst, result);
  mf_inst first_made = f->insts.count;
  if (!MF_CALL(r->run, r->spec.expand, inst)) {
    mf_legalize(r, inst);
    return;
  }
  if (mf_only_def(f, result))
    renew_result(f, result);
  follow_up_expansion(r, first_made, f->insts.count);
  if (mf_is_placed(f, inst))
    mf_legalize(r, inst);

  MF_EACH_ITEM (use, r->scc_readers)
    if (mf_reg_of(f, *use) != MF_REG_SCC)
      mf_queue_move(r, mf_owner_of(f, *use));
  if (carry_source)
    mf_queue_move(r, carry_source);
  MF_EACH_ITEM (use, r->readers)
    update_reader(r, *use);
}

static void drain(mf_repair *r, mf_ids *queue) {
  for (uint32_t turn = 0; turn < queue->count; turn++) {
    mf_inst inst = queue->items[turn];
    r->is_queued.items[inst] = false;
    if (mf_is_placed(r->f, inst))
      move_inst(r, inst);
  }
  queue->count = 0;
}

void mf_move_queued(mf_repair *r) {
  drain(r, &r->queue);
  drain(r, &r->buffer_queue);
}

// One at a time, since the results of one may have to move, and be the arguments of the next.
void mf_legalize_queued_calls(mf_repair *r) {
  for (uint32_t turn = 0; turn < r->call_queue.count; turn++) {
    mf_inst call = r->call_queue.items[turn];
    r->is_queued.items[call] = false;
    mf_legalize(r, call);
    mf_move_queued(r);
  }
}
