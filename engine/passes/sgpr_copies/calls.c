// A call whose callee or `inreg` arguments differ from lane to lane runs once for each distinct set of them.
// The loop holds the call's frame, the writes of its arguments, which each call destroys, and the copies of
// its results.
#include "analysis/values.h"
#include "passes/sgpr_copies/repair.h"

typedef struct {
  mf_repair *repair;
  mf_function *f;
  mf_inst call, frame_setup;
  mf_ids preamble; // the frame's setup and the writes of arguments, from the last to the first
  mf_ids varying;  // the operands to loop over
  mf_map is_varying;
} call_site;

static _Noreturn void fail_to_loop(const mf_function *f, mf_inst call, const char *reason) {
  mf_fail(f->reporter, mf_inst_location(f, call),
          "this call needs a loop over values that differ between lanes, but %s", reason);
}

// The first of the readers of its physical result that is a call which returns. Sets whether that is alone.
static mf_inst reading_call(mf_repair *r, mf_inst writer, bool *is_alone) {
  mf_ids readers = {0};
  mf_reg result = mf_result_of(r->f, writer);
  // $exec is no argument, and nearly everything reads it.
  if (mf_is_physical(result) && !mf_regs_overlap(result, MF_REG_EXEC))
    mf_collect_readers(r->f, mf_operand_of(r->f, writer, 0), r->arena, &readers);
  mf_inst call = 0;
  *is_alone = true;
  MF_EACH_ITEM (use, readers) {
    mf_inst reader = mf_owner_of(r->f, *use);
    call = !call && mf_is_returning_call(r->f, reader) ? reader : call;
    *is_alone &= reader == call;
  }
  return call;
}

mf_inst mf_call_fed_by(mf_repair *r, mf_inst copy) {
  const mf_function *f = r->f;
  mf_operand source = mf_operand_of(f, copy, 1);
  // Any lane will do for an argument that is left undefined.
  if (mf_has_flag(f, source, MF_UNDEF) ||
      mf_opcode_of(f, mf_owner_of(f, mf_only_def(f, mf_reg_of(f, source)))) == MF_OP_IMPLICIT_DEF)
    return 0;
  bool is_alone = false;
  mf_inst call = reading_call(r, copy, &is_alone);
  if (call && (!is_alone || mf_inst_at(f, call)->block != mf_inst_at(f, copy)->block))
    fail_to_loop(f, call, "one of them is set in another block, or has other readers too");
  return call;
}

// The loop's header reads whole registers, and no round may depend on one that the last call destroyed.
static void detach_source(mf_function *f, mf_inst copy) {
  mf_operand source = mf_operand_of(f, copy, 1);
  mf_value value = mf_read_of(f, source);
  if (mf_is_virtual(value.reg) ? !value.subreg || !mf_is_copy_to_scalar(f, copy)
                               : mf_is_reserved(f, value.reg))
    return;
  unsigned banks = mf_in_sgprs(f, source) ? MF_BANK_SGPR : MF_BANK_VGPR;
  mf_reread(f, source, mf_copy_to(f, copy, mf_class_for(&f->subtarget, banks, mf_bits_of(f, value)), value));
}

static void add_varying(call_site *site, mf_operand operand) {
  MF_PUSH(site->repair->arena, site->varying, operand);
  *mf_map_slot(&site->is_varying, mf_reg_of(site->f, operand)) = true;
}

static bool ends_call(const mf_function *f, mf_inst inst) {
  return mf_opcode_of(f, inst) == MF_OP_ADJCALLSTACKDOWN || mf_inst_is(f, inst, MF_IS_isCall);
}

static void find_preamble(call_site *site) {
  mf_function *f = site->f;
  for (mf_inst inst = mf_inst_at(f, site->call)->prev; inst && !ends_call(f, inst);
       inst = mf_inst_at(f, inst)->prev) {
    bool is_alone = false;
    if (mf_opcode_of(f, inst) == MF_OP_ADJCALLSTACKUP)
      site->frame_setup = inst;
    else if (reading_call(site->repair, inst, &is_alone) != site->call || !is_alone)
      continue;
    MF_PUSH(site->repair->arena, site->preamble, inst);
  }
}

static void find_varying(call_site *site) {
  mf_function *f = site->f;
  MF_EACH_OPERAND (operand, f, site->call)
    if (mf_is_per_lane(f, operand) && mf_is_scalar_class(mf_needed_class(f, operand)))
      add_varying(site, operand);
  for (uint32_t index = site->preamble.count; index--;) {
    mf_inst inst = site->preamble.items[index];
    if (mf_opcode_of(f, inst) == MF_OP_COPY)
      detach_source(f, inst);
    if (mf_is_copy_to_scalar(f, inst))
      add_varying(site, mf_operand_of(f, inst, 1));
  }
}

// Whether it gives the same whether it runs once before the loop, or in each round for that round's lanes.
static bool can_repeat(const call_site *site, mf_inst inst) {
  const mf_function *f = site->f;
  if (mf_inst_is(f, inst, MF_IS_isConvergent) || mf_inst_is(f, inst, MF_IS_hasSideEffects))
    return false;
  MF_EACH_OPERAND (operand, f, inst) {
    mf_reg reg = mf_reg_of(f, operand);
    if (mf_has_flag(f, operand, MF_DEF)) {
      if (mf_map_get(&site->is_varying, reg) || (mf_inst_is(f, inst, MF_IS_VALU) && mf_in_sgprs(f, operand)))
        return false;
    } else if (mf_is_exec(reg) ? !mf_has_flag(f, operand, MF_IMPLICIT)
                               : reg == MF_REG_M0 || (mf_is_physical(reg) && !mf_is_reserved(f, reg))) {
      return false;
    }
  }
  return true;
}

// Selection may compute anything after the frame's setup, even the arguments. The preamble sinks below what
// cannot be in the loop. Gives the loop's first instruction.
static mf_inst gather_preamble(const call_site *site) {
  mf_function *f = site->f;
  mf_inst first = site->call;
  bool is_cut_off = false;
  mf_inst inst = mf_inst_at(f, site->call)->prev;
  MF_EACH_ITEM (member, site->preamble) {
    for (; inst != *member; inst = mf_inst_at(f, inst)->prev) {
      is_cut_off = is_cut_off || !can_repeat(site, inst);
      first = is_cut_off ? first : inst;
      MF_EACH_OPERAND (operand, f, inst)
        mf_set_flags(f, operand, MF_KILLED, false);
    }
    inst = mf_inst_at(f, inst)->prev;
    if (is_cut_off && *member == site->frame_setup && mf_immediate_at(f, *member, 0))
      fail_to_loop(f, site->call, "moves the stack pointer before they are computed");
    if (is_cut_off)
      mf_move(f, *member, mf_before(f, first));
    first = *member;
  }
  return first;
}

static bool copies_result_of(const mf_function *f, mf_inst inst, mf_inst call) {
  return mf_opcode_of(f, inst) == MF_OP_COPY && mf_is_physical(mf_reg_of(f, mf_operand_of(f, inst, 1))) &&
         mf_touches_value(f, call, *mf_value_of(f, mf_operand_of(f, inst, 1)), MF_DEF);
}

// The loop's last instruction. A result in SGPRs is another in each round, so its copy moves to VGPRs.
static mf_inst gather_results(const call_site *site) {
  mf_function *f = site->f;
  mf_inst last = site->call;
  while (site->frame_setup && last && mf_opcode_of(f, last) != MF_OP_ADJCALLSTACKDOWN)
    last = mf_inst_at(f, last)->next;
  if (!last || mf_opcode_of(f, mf_inst_at(f, last)->next) == MF_OP_ADJCALLSTACKDOWN)
    fail_to_loop(f, site->call, "its ADJCALLSTACKUP and ADJCALLSTACKDOWN are not both in its block");
  while (copies_result_of(f, mf_inst_at(f, last)->next, site->call)) {
    last = mf_inst_at(f, last)->next;
    if (mf_is_virtual(mf_result_of(f, last)) && mf_in_sgprs(f, mf_operand_of(f, last, 0)))
      mf_queue_move(site->repair, last);
  }
  return last;
}

void mf_legalize_call(mf_repair *r, mf_inst call) {
  call_site site = {.repair = r, .f = r->f, .call = call, .is_varying.arena = r->arena};
  find_preamble(&site);
  find_varying(&site);
  if (site.varying.count)
    mf_add_waterfall(r, gather_preamble(&site), gather_results(&site), site.varying.items,
                     site.varying.count);
}
