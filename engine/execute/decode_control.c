// Decodes branches, calls, the pseudos of masks and kills, the mode, and what changes no value.
#include "execute/decoder.h"
#include "mir/envelope.h"

#define MASK(d, name, result, a, b) mf_emit_compute(d, MF_MASK_MEANING(d, name), result, a, b, MF_NO_SLOT)

static mf_block target_of(const mf_decoder *d) {
  MF_EACH_OPERAND (operand, d->f, d->inst)
    if (mf_value_of(d->f, operand)->kind == MF_VALUE_BLOCK)
      return mf_value_of(d->f, operand)->block;
  return 0;
}

static bool emit_branch(mf_decoder *d, mf_uop_kind kind, mf_slot condition) {
  MF_EACH_OPERAND (operand, d->f, d->inst)
    if (mf_has_flag(d->f, operand, MF_UNDEF) && !mf_is_exec(mf_reg_of(d->f, operand)) &&
        mf_has_flag(d->f, operand, MF_IMPLICIT))
      condition = mf_new_words(d, 1, false);
  if (target_of(d))
    mf_emit_jump(d, kind, condition, target_of(d));
  return target_of(d);
}

// Masks

static mf_slot new_mask(mf_decoder *d) { return mf_temporary(d, d->exec.count, false); }

// SI_IF and SI_ELSE: the lanes of the source go on, and the result holds the other active ones.
static bool decode_split(mf_decoder *d) {
  mf_slot going_on = new_mask(d);
  if (d->opcode == MF_OP_SI_ELSE)
    MASK(d, V_OR, d->exec, d->exec, mf_slot_at(d, 1));
  MASK(d, V_AND, going_on, d->exec, mf_slot_at(d, 1));
  MASK(d, V_XOR, mf_slot_at(d, 0), d->exec, going_on);
  mf_emit_copy(d, d->exec, going_on);
  return emit_branch(d, MF_UOP_JUMP_IF_ZERO, d->exec);
}

// A demoted lane goes on as a helper, as long as its quad has a live one.
static void emit_kill(mf_decoder *d, mf_slot condition, bool kills_where_set) {
  mf_slot victims = new_mask(d);
  mf_emit_compute(d, kills_where_set ? MF_MASK_MEANING(d, V_AND) : MF_MASK_MEANING(d, S_ANDN2), victims,
                  d->exec, condition, MF_NO_SLOT);
  MASK(d, S_ANDN2, d->live, d->live, victims);
  if (d->opcode == MF_OP_SI_DEMOTE_I1) {
    MASK(d, S_WQM, victims, d->live, MF_NO_SLOT);
    MASK(d, V_AND, d->exec, d->exec, victims);
  } else {
    MASK(d, S_ANDN2, d->exec, d->exec, victims);
  }
  d->has_kills = true;
}

static void decode_kill_by_compare(mf_decoder *d) {
  // LLVM's codes from 16 up do not care about NaNs, and llc takes them for the ordered ones.
  mf_slot survivors = new_mask(d);
  mf_uop *compare = mf_emit_compute(d, MF_DO_V_CMP_F32, MF_NO_SLOT, mf_slot_at(d, 0), mf_slot_at(d, 1),
                                    mf_constant_slot(d, mf_number_at(d, 2) & 15));
  compare->results[1] = survivors;
  compare->lanes = MF_ON_ACTIVE;
  emit_kill(d, survivors, false);
}

static void enter_strict(mf_decoder *d, mf_meaning meaning, mf_slot lanes) {
  mf_emit_copy(d, mf_slot_at(d, 0), d->exec);
  mf_emit_compute(d, meaning, d->exec, lanes, MF_NO_SLOT, MF_NO_SLOT)->results[1] = d->scc;
}

static void decode_exec_from_input(mf_decoder *d) {
  mf_slot count = mf_temporary(d, 1, false);
  mf_emit_compute(d, MF_DO_V_BFE_U32, count, mf_slot_at(d, 0), mf_slot_at(d, 1), mf_constant_slot(d, 7));
  mf_emit_compute(d, MF_MASK_MEANING(d, V_BFM), d->exec, count, MF_NO_SLOT, MF_NO_SLOT);
  mf_slot is_whole = mf_temporary(d, 1, false);
  mf_emit_compute(d, MF_DO_V_CMP_U32, MF_NO_SLOT, count, mf_constant_slot(d, d->x->wave_size),
                  mf_constant_slot(d, MF_EQUAL))
      ->results[1] = is_whole;
  mf_emit_compute(d, MF_MASK_MEANING(d, S_CSELECT), d->exec, mf_constant_slot(d, UINT64_MAX), d->exec,
                  is_whole);
}

static bool decode_mask_pseudo(mf_decoder *d) {
  mf_slot first = mf_slot_at(d, 0);
  switch (d->opcode) {
  case MF_OP_SI_IF:
  case MF_OP_SI_ELSE: return decode_split(d);
  case MF_OP_SI_IF_BREAK: {
    mf_slot leaving = new_mask(d);
    MASK(d, V_AND, leaving, d->exec, mf_slot_at(d, 1));
    MASK(d, V_OR, first, leaving, mf_slot_at(d, 2));
    break;
  }
  case MF_OP_SI_LOOP: MASK(d, S_ANDN2, d->exec, d->exec, first); // fall through
  case MF_OP_SI_WATERFALL_LOOP: return emit_branch(d, MF_UOP_JUMP_UNLESS_ZERO, d->exec);
  case MF_OP_SI_END_CF: MASK(d, V_OR, d->exec, d->exec, first); break;
  case MF_OP_SI_DEMOTE_I1:
  case MF_OP_SI_KILL_I1_PSEUDO:
  case MF_OP_SI_KILL_I1_TERMINATOR: emit_kill(d, first, mf_number_at(d, 1)); break;
  case MF_OP_SI_KILL_F32_COND_IMM_PSEUDO:
  case MF_OP_SI_KILL_F32_COND_IMM_TERMINATOR: decode_kill_by_compare(d); break;
  case MF_OP_SI_LIVE_MASK:
  case MF_OP_SI_PS_LIVE: mf_emit_copy(d, first, d->live); break;
  case MF_OP_ENTER_STRICT_WWM: enter_strict(d, MF_MASK_MEANING(d, V_NOT), MF_NO_SLOT); break;
  case MF_OP_ENTER_STRICT_WQM: enter_strict(d, MF_MASK_MEANING(d, S_WQM), d->exec); break;
  case MF_OP_EXIT_STRICT_WWM:
  case MF_OP_EXIT_STRICT_WQM: mf_emit_copy(d, first, mf_slot_at(d, 1)); break;
  case MF_OP_SI_INIT_EXEC: mf_emit_copy(d, d->exec, first); break;
  case MF_OP_SI_INIT_EXEC_FROM_INPUT: decode_exec_from_input(d); break;
  case MF_OP_SI_EARLY_TERMINATE_SCC0:
    mf_add_uop(
        d, (mf_uop){.kind = MF_UOP_JUMP_UNLESS_ZERO, .number = d->x->uops.count + 2, .sources = {d->scc}});
    mf_add_uop(d, (mf_uop){.kind = MF_UOP_END});
    break;
  default: return false;
  }
  return true;
}

// The mode

static void set_mode_bits(mf_decoder *d, mf_slot value, unsigned first, unsigned count) {
  mf_slot shifted = mf_temporary(d, 1, false);
  mf_emit_compute(d, MF_DO_V_LSHL_B32, shifted, value, mf_constant_slot(d, first), MF_NO_SLOT);
  mf_emit_compute(d, MF_DO_V_BFI_B32, d->mode, mf_constant_slot(d, mf_low_bits(count) << first), shifted,
                  d->mode);
}

static bool decode_hardware_reg(mf_decoder *d) {
  enum { MODE = 1 };
  int64_t field = mf_number_named(d, MF_NAMED_simm16);
  unsigned first = field >> 6 & 31;
  unsigned count = (field >> 11 & 31) + 1;
  if ((field & 63) != MODE)
    return false;
  if (mf_stem_starts(d, "S_SETREG"))
    set_mode_bits(d, mf_slot_at(d, 0), first, count);
  else
    mf_emit_compute(d, MF_DO_S_BFE_U32, mf_slot_at(d, 0), d->mode, mf_constant_slot(d, count << 16 | first),
                    MF_NO_SLOT);
  return true;
}

// Until si-mode-register has run, the rounding is an operand.
static void decode_rounded_truncation(mf_decoder *d) {
  bool is_half = mf_stem_has(d, "_F16");
  mf_slot saved = mf_temporary(d, 1, false);
  mf_slot result = mf_slot_at(d, 0);
  // Only the form for true16 names its operands.
  int named_source = mf_opcode_named(d->opcode, MF_NAMED_src0);
  mf_slot source = mf_slot_at(d, named_source < 0 ? 1 : (unsigned)named_source);
  int64_t rounding = mf_number_at(d, mf_opcode_operand_count(d->opcode) - 1) & 3;
  mf_emit_copy(d, saved, d->mode);
  set_mode_bits(d, mf_constant_slot(d, rounding | rounding << 2), 0, 4);
  mf_emit_compute(d, is_half ? MF_DO_V_CVT_F16_F32 : MF_DO_V_CVT_F32_F64,
                  is_half ? mf_bits_of_slot(result, 0, 16) : result, source, MF_NO_SLOT, MF_NO_SLOT);
  if (is_half && d->f->subtarget.generation < 10) // as V_CVT_F16_F32 does there
    mf_emit_copy(d, mf_bits_of_slot(result, 16, 16), mf_constant_slot(d, 0));
  mf_emit_copy(d, d->mode, saved);
}

// Calls and ends

// Its implicit reads are the function's results. Tests also hang them on S_ENDPGM.
static void emit_exit(mf_decoder *d, mf_uop_kind kind) {
  mf_uop exit = {.kind = kind, .offset = (int32_t)d->x->returned.count};
  MF_EACH_OPERAND (operand, d->f, d->inst) {
    const mf_value *value = mf_value_of(d->f, operand);
    bool is_result = value->flags & MF_IMPLICIT || d->opcode == MF_OP_SI_RETURN_TO_EPILOG;
    if (is_result && mf_is_read(value) && !mf_is_exec(value->reg) && value->reg != MF_REG_MODE) {
      MF_PUSH(d->arena, d->x->returned, mf_slot_of(d, operand));
      exit.number++;
    }
  }
  d->has_exit = true;
  d->has_return |= kind == MF_UOP_RETURN;
  if (kind == MF_UOP_RETURN)
    mf_emit_epilogue(d);
  mf_add_uop(d, exit);
}

static void emit_call(mf_decoder *d, mf_uop_kind kind, mf_slot callee) {
  mf_slot address = mf_temporary(d, 2, mf_is_vector(callee));
  mf_emit_copy(d, address, callee);
  if (kind == MF_UOP_TAIL_CALL)
    mf_emit_epilogue(d);
  mf_add_uop(d, (mf_uop){.kind = kind, .sources = {address}});
}

// Waits, hints, and what maintains caches.
static bool changes_no_value(const mf_decoder *d) {
  static const char starts[][sizeof "CONVERGENCECTRL"] = {
      "S_WAIT",     "S_NOP",     "V_NOP",       "DS_NOP",         "S_CLAUSE",      "S_DELAY_ALU",
      "S_SETPRIO",  "S_SLEEP",   "S_INST_PREF", "S_PREFETCH",     "S_VERSION",     "S_CODE_END",
      "S_DCACHE_",  "S_ICACHE_", "S_GL1_INV",   "BUFFER_GL",      "BUFFER_INV",    "BUFFER_WB",
      "GLOBAL_INV", "GLOBAL_WB", "SCHED_",      "IGLP_OPT",       "ADJCALLSTACK",  "S_WAKEUP",
      "S_INCPERF",  "S_DECPERF", "V_PIPEFLUSH", "SI_MASKED_UNRE", "S_BARRIER_SIG", "CONVERGENCECTRL"};
  for (unsigned n = 0; n < MF_COUNT(starts); n++)
    if (mf_stem_starts(d, starts[n]))
      return !mf_stem_has(d, "ISFIRST");
  return mf_opcode_is(d->opcode, MF_IS_isMeta) && !mf_result_of(d->f, d->inst);
}

// One that is empty or a comment, and has no operands, only keeps code in its place.
static bool is_idle_assembly(const mf_decoder *d) {
  const mf_value *text = mf_value_of(d->f, mf_operand_of(d->f, d->inst, 0));
  if (text->kind != MF_VALUE_SYMBOL || mf_explicit_count(d->f, d->inst) > 3)
    return false;
  mf_text spelt = mf_spelt(d->f, text->spelling);
  return mf_text_is(spelt, "&\"\"") ||
         (mf_text_starts(spelt, "&\";") && !memchr(spelt.start, '\\', spelt.length));
}

static bool decode_by_name(mf_decoder *d) {
  if (mf_stem_starts(d, "S_CBRANCH_SCC") || mf_stem_starts(d, "S_CBRANCH_VCC") ||
      mf_stem_starts(d, "S_CBRANCH_EXEC"))
    return emit_branch(
        d, mf_stem_has(d, "NZ") || mf_stem_has(d, "1") ? MF_UOP_JUMP_UNLESS_ZERO : MF_UOP_JUMP_IF_ZERO,
        mf_stem_has(d, "SCC")   ? d->scc
        : mf_stem_has(d, "VCC") ? d->vcc
                                : d->exec);
  if (mf_stem_is(d, "S_BRANCH"))
    return emit_branch(d, MF_UOP_JUMP, MF_NO_SLOT);
  if (mf_stem_starts(d, "S_SETREG") || mf_stem_starts(d, "S_GETREG"))
    return decode_hardware_reg(d);
  if (mf_stem_starts(d, "S_ENDPGM"))
    emit_exit(d, MF_UOP_END);
  else if (mf_stem_starts(d, "FPTRUNC_ROUND"))
    decode_rounded_truncation(d);
  else
    return changes_no_value(d);
  return true;
}

static void decode_message(mf_decoder *d) {
  enum { DEALLOC_VGPRS = 3 };
  if (d->f->subtarget.generation < 11 || mf_number_at(d, 0) != DEALLOC_VGPRS)
    mf_add_uop(d, (mf_uop){.kind = MF_UOP_MESSAGE, .number = mf_number_at(d, 0), .sources = {d->m0}});
}

bool mf_decode_control(mf_decoder *d) {
  const mf_block_data *block = mf_block_at(d->f, mf_inst_at(d->f, d->inst)->block);
  switch (d->opcode) {
  case MF_OP_SI_BR_UNDEF: return emit_branch(d, MF_UOP_JUMP_UNLESS_ZERO, mf_new_words(d, 1, false));
  case MF_OP_S_SETPC_B64: // a long branch
    if (block->succs.count == 1)
      mf_emit_jump(d, MF_UOP_JUMP, MF_NO_SLOT, block->succs.items[0].block);
    return block->succs.count == 1;
  case MF_OP_SI_RETURN:
  case MF_OP_SI_RETURN_TO_EPILOG:
  case MF_OP_S_SETPC_B64_return: emit_exit(d, MF_UOP_RETURN); break;
  case MF_OP_SI_CALL_ISEL: emit_call(d, MF_UOP_CALL, mf_slot_at(d, 0)); break;
  case MF_OP_SI_CALL:
  case MF_OP_S_SWAPPC_B64: emit_call(d, MF_UOP_CALL, mf_slot_at(d, 1)); break;
  case MF_OP_SI_TCRETURN:
  case MF_OP_SI_TCRETURN_GFX: emit_call(d, MF_UOP_TAIL_CALL, mf_slot_at(d, 0)); break;
  case MF_OP_S_GETPC_B64:
  case MF_OP_S_GETPC_B64_pseudo:
    mf_emit_copy(d, mf_slot_at(d, 0), mf_constant_slot(d, 0));
    d->past_pc = -4U;
    break;
  case MF_OP_SI_PC_ADD_REL_OFFSET:
  case MF_OP_SI_PC_ADD_REL_OFFSET64: mf_emit_copy(d, mf_slot_at(d, 0), mf_slot_at(d, 1)); break;
  case MF_OP_GET_GROUPSTATICSIZE:
    mf_emit_copy(d, mf_slot_at(d, 0), mf_constant_slot(d, mf_info_number(d->f, "ldsSize", 0)));
    break;
  case MF_OP_S_ROUND_MODE: set_mode_bits(d, mf_slot_at(d, 0), MF_MODE_ROUND_F32, 4); break;
  case MF_OP_S_DENORM_MODE: set_mode_bits(d, mf_slot_at(d, 0), MF_MODE_DENORMALS_F32, 4); break;
  case MF_OP_S_BARRIER:
  case MF_OP_S_BARRIER_WAIT: mf_add_uop(d, (mf_uop){.kind = MF_UOP_BARRIER}); break;
  case MF_OP_WAVE_BARRIER:
  case MF_OP_ATOMIC_FENCE: mf_add_uop(d, (mf_uop){.kind = MF_UOP_FENCE}); break;
  case MF_OP_S_SENDMSG:
  case MF_OP_S_SENDMSGHALT: decode_message(d); break;
  case MF_OP_S_TRAP:
  case MF_OP_ENDPGM_TRAP:
  case MF_OP_SIMULATED_TRAP: mf_add_uop(d, (mf_uop){.kind = MF_UOP_UNREACHABLE}); break;
  case MF_OP_INLINEASM: return is_idle_assembly(d);
  default: return decode_mask_pseudo(d) || decode_by_name(d);
  }
  return true;
}
