// Decodes functions block by block. PHIs become copies, as phi-node-elimination will make them.
#include "execute/decoder.h"
#include "execute/layout.h"
#include "execute/signature.h"
#include "mir/envelope.h"
#include "target/conventions.h"

mf_uop *mf_add_uop(mf_decoder *d, mf_uop uop) {
  mf_executable *x = d->x;
  uop.origin = x->origins.count ? x->origins.count - 1 : 0;
  uop.is_first = x->origins.count && MF_LAST(x->origins).first_uop == x->uops.count;
  if (uop.lanes == MF_ON_ACTIVE)
    uop.lanes = d->strictness[d->inst];
  MF_PUSH(d->arena, x->uops, uop);
  return &MF_LAST(x->uops);
}

mf_uop *mf_emit_copy(mf_decoder *d, mf_slot to, mf_slot from) {
  return mf_add_uop(d, (mf_uop){.kind = MF_UOP_COPY, .results = {to}, .sources = {from}});
}

mf_uop *mf_emit_compute(mf_decoder *d, mf_meaning meaning, mf_slot result, mf_slot a, mf_slot b, mf_slot c) {
  bool is_vector = mf_is_vector(result) || mf_is_vector(a) || mf_is_vector(b) || mf_is_vector(c);
  return mf_add_uop(d, (mf_uop){.kind = MF_UOP_COMPUTE,
                                .lanes = is_vector ? MF_ON_ACTIVE : MF_ON_SCALARS,
                                .meaning = meaning,
                                .results = {result},
                                .sources = {a, b, c}});
}

void mf_emit_jump(mf_decoder *d, mf_uop_kind kind, mf_slot condition, mf_block target) {
  MF_PUSH(d->scratch, d->jumps, d->x->uops.count);
  mf_add_uop(d, (mf_uop){.kind = kind, .number = target, .offset = (int32_t)target, .sources = {condition}});
}

static void select_inst(mf_decoder *d, mf_inst inst) {
  d->inst = inst;
  d->opcode = mf_opcode_of(d->f, inst);
  d->next_temporary = 0;
  uint64_t *known = mf_map_slot(&d->names, d->opcode);
  if (!*known) {
    mf_opcode_name *name = MF_NEW(d->scratch, mf_opcode_name, 1);
    mf_parse_opcode_name(mf_target_name(MF_NAMES_OPCODE, d->opcode), name);
    *known = (uintptr_t)name;
  }
  d->name = (const mf_opcode_name *)(uintptr_t)*known; // NOLINT(performance-no-int-to-ptr)
}

static void decode_inst(mf_decoder *d, mf_inst inst) {
  select_inst(d, inst);
  if (d->opcode == MF_OP_BUNDLE)
    return;
  uint32_t first = d->x->uops.count;
  MF_PUSH(d->arena, d->x->origins, (mf_uop_origin){d->f, inst, first});
  // Of the encodings, llc selects only scalar loads: those of gfx7 with a long offset.
  bool is_known = (!mf_opcode_is_encoded(d->opcode) || mf_opcode_is(d->opcode, MF_IS_SMRD)) &&
                  (mf_decode_alu(d) || mf_decode_move(d) || mf_decode_control(d) ||
                   mf_decode_across_lanes(d) || mf_decode_uninterpreted(d) || mf_decode_access(d));
  if (!is_known) {
    d->x->uops.count = first;
    mf_add_uop(d, (mf_uop){.kind = MF_UOP_UNKNOWN});
  }
  d->past_pc += 4;
  MF_EACH_OPERAND (operand, d->f, inst)
    d->past_pc += mf_value_of(d->f, operand)->target_flags ? 4 : 0;
}

// PHIs. Each has words of its own, which every predecessor writes for its active lanes.

typedef struct {
  mf_slot *incoming;   // by the instruction
  mf_ids *inputs_from; // by the block
} phi_table;

static phi_table list_phis(mf_decoder *d) {
  const mf_function *f = d->f;
  phi_table phis = {MF_NEW(d->scratch, mf_slot, f->insts.count), MF_NEW(d->scratch, mf_ids, f->blocks.count)};
  MF_EACH_BLOCK (block, f)
    for (mf_inst phi = mf_block_at(f, block)->first; phi && mf_is_phi(f, phi);
         phi = mf_inst_at(f, phi)->next) {
      mf_slot result = mf_slot_of(d, mf_operand_of(f, phi, 0));
      result.word = mf_new_words(d, result.count, mf_is_vector(result)).word;
      phis.incoming[phi] = result;
      for (unsigned index = 1; index + 1 < mf_inst_at(f, phi)->operand_count; index += 2)
        MF_PUSH(d->scratch, phis.inputs_from[mf_incoming_block(f, mf_operand_of(f, phi, index))],
                mf_operand_of(f, phi, index));
    }
  return phis;
}

// Before the terminators or, for what one of them defines, just before its jump.
static void feed_phis(mf_decoder *d, const phi_table *phis, mf_block block, mf_reg only) {
  MF_EACH_ITEM (input, phis->inputs_from[block])
    if (!only || mf_reg_of(d->f, *input) == only)
      mf_emit_copy(d, phis->incoming[mf_operand_at(d->f, *input)->inst], mf_slot_of(d, *input));
}

static void feed_phis_from(mf_decoder *d, const phi_table *phis, mf_block block, mf_inst terminator) {
  mf_reg result = mf_result_of(d->f, terminator);
  if (!mf_is_virtual(result) || !phis->inputs_from[block].count)
    return;
  if (!d->jumps.count || MF_LAST(d->jumps) + 1 != d->x->uops.count) {
    feed_phis(d, phis, block, result);
    return;
  }
  mf_uop jump = MF_POP(d->x->uops);
  d->jumps.count--;
  feed_phis(d, phis, block, result);
  mf_emit_jump(d, jump.kind, jump.sources[0], jump.number);
}

// The lanes that SI_ELSE and SI_END_CF bring back are active from the start of the block, unless the block
// itself computes their mask.
static void rejoin_lanes(mf_decoder *d, mf_block block, mf_inst first) {
  const mf_function *f = d->f;
  for (mf_inst inst = first; inst; inst = mf_inst_at(f, inst)->next) {
    mf_opcode opcode = mf_opcode_of(f, inst);
    if (opcode != MF_OP_SI_ELSE && opcode != MF_OP_SI_END_CF)
      continue;
    mf_operand mask = mf_operand_of(f, inst, opcode == MF_OP_SI_ELSE);
    bool is_computed_here = !mf_is_virtual(mf_reg_of(f, mask)) && inst != first;
    if (mf_is_virtual(mf_reg_of(f, mask)))
      MF_EACH_DEF (def, f, mf_reg_of(f, mask)) {
        const mf_inst_data *writer = mf_inst_at(f, mf_owner_of(f, def));
        is_computed_here |= writer->block == block && !mf_opcode_is_phi(writer->opcode) &&
                            writer->order < mf_inst_at(f, inst)->order;
      }
    if (!is_computed_here)
      mf_emit_compute(d, MF_MASK_MEANING(d, V_OR), d->exec, d->exec, mf_slot_of(d, mask), MF_NO_SLOT);
  }
}

static bool is_join(const mf_function *f, mf_block block) {
  MF_EACH_INST (inst, f, block) {
    mf_opcode opcode = mf_opcode_of(f, inst);
    if (opcode == MF_OP_SI_ELSE || opcode == MF_OP_SI_END_CF ||
        (mf_is_exec(mf_result_of(f, inst)) && (opcode == MF_OP_S_OR_B32 || opcode == MF_OP_S_OR_B64)))
      return true;
  }
  return false;
}

// A shader may just end, with its integers in the first SGPRs and its floats in the first VGPRs.
static void run_into_epilogue(mf_decoder *d) {
  enum { MOST_RESULTS = 64 };
  mf_uop exit = {.kind = MF_UOP_RETURN, .offset = (int32_t)d->x->returned.count};
  mf_slot next[] = {mf_slot_of_reg(d, MF_REG_SGPR0), mf_slot_of_reg(d, MF_REG_VGPR0)};
  mf_argument_parts parts = mf_result_parts_of(d->scratch, d->f);
  MF_EACH_ITEM (part, parts)
    for (unsigned bits = 0; bits + 32 <= part->bits && exit.number < MOST_RESULTS;
         bits += 32, exit.number++) {
      MF_PUSH(d->arena, d->x->returned, next[part->kind == MF_FLOAT_PART]);
      next[part->kind == MF_FLOAT_PART].word++;
    }
  // Otherwise the block is one that is never reached, unless the function is a fragment with no other end.
  bool is_fragment = !d->has_exit && !mf_block_at(d->f, d->f->last_block)->ir_name;
  bool has_epilogue =
      exit.number && !d->has_return && !mf_has_caller(mf_convention_named(d->f->calling_convention));
  mf_add_uop(d, is_fragment || has_epilogue ? exit : (mf_uop){.kind = MF_UOP_UNREACHABLE});
}

static void decode_block(mf_decoder *d, const phi_table *phis, mf_block block) {
  const mf_function *f = d->f;
  mf_inst inst = mf_block_at(f, block)->first;
  // At the head of a loop, the lanes that have left keep their values.
  mf_lane_choice lanes = inst && mf_is_phi(f, inst) && is_join(f, block) ? MF_ON_ALL : MF_ON_ACTIVE;
  for (; inst && mf_is_phi(f, inst); inst = mf_inst_at(f, inst)->next) {
    select_inst(d, inst);
    MF_PUSH(d->arena, d->x->origins, (mf_uop_origin){f, inst, d->x->uops.count});
    mf_emit_copy(d, mf_slot_at(d, 0), phis->incoming[inst])->lanes = lanes;
  }
  d->inst = 0;
  rejoin_lanes(d, block, inst);
  for (; inst && !mf_is_terminator(f, inst); inst = mf_inst_at(f, inst)->next)
    MF_EACH_MEMBER (member, f, inst)
      decode_inst(d, member);
  d->inst = 0;
  feed_phis(d, phis, block, 0);
  for (; inst; inst = mf_inst_at(f, inst)->next) {
    MF_EACH_MEMBER (member, f, inst)
      decode_inst(d, member);
    feed_phis_from(d, phis, block, inst);
  }
  mf_block next = mf_block_at(f, block)->next;
  if (next && mf_find_edge(f, block, next))
    mf_emit_jump(d, MF_UOP_JUMP, MF_NO_SLOT, next);
  else if (next)
    mf_add_uop(d, (mf_uop){.kind = MF_UOP_UNREACHABLE});
  else
    run_into_epilogue(d);
}

// Until si-wqm has run, what STRICT_WWM and STRICT_WQM read is meant to be computed in more lanes.
static void mark_strict_inputs(mf_decoder *d, mf_inst root, mf_lane_choice lanes) {
  const mf_function *f = d->f;
  mf_ids work = {0};
  MF_PUSH(d->scratch, work, root);
  while (work.count) {
    mf_inst inst = MF_POP(work);
    if (mf_opcode_of(f, inst) == MF_OP_V_SET_INACTIVE_B32)
      continue;
    MF_EACH_OPERAND (operand, f, inst)
      if (mf_is_read(mf_value_of(f, operand)) && mf_is_virtual(mf_reg_of(f, operand)))
        MF_EACH_DEF (def, f, mf_reg_of(f, operand)) {
          mf_inst writer = mf_operand_at(f, def)->inst;
          if (d->strictness[writer] != lanes && d->strictness[writer] != MF_ON_ALL) {
            d->strictness[writer] = lanes;
            MF_PUSH(d->scratch, work, writer);
          }
        }
  }
}

static bool is_on(const mf_function *f, const char *attribute) {
  const mf_attribute *found = mf_find_attribute(f, mf_text_of(attribute));
  return found && mf_text_is(found->value, "true");
}

static void start_function(mf_decoder *d, const mf_function *f) {
  d->f = f;
  d->has_exit = d->has_return = false;
  d->inst = d->saved.count = d->jumps.count = 0;
  d->frame_addresses = d->spill_slots = (mf_map){.arena = d->scratch};
  d->flags = is_on(f, "no-nans-fp-math") << MF_NNAN | is_on(f, "no-infs-fp-math") << MF_NINF |
             is_on(f, "no-signed-zeros-fp-math") << MF_NSZ;
  d->strictness = MF_NEW(d->scratch, uint8_t, f->insts.count);
  mf_find_vector_regs(d);
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, block)
      if (mf_opcode_of(f, inst) == MF_OP_STRICT_WWM || mf_opcode_of(f, inst) == MF_OP_STRICT_WQM)
        mark_strict_inputs(d, inst, mf_opcode_of(f, inst) == MF_OP_STRICT_WWM ? MF_ON_ALL : MF_ON_QUADS);
}

static void decode_function(mf_decoder *d, const mf_function *f) {
  start_function(d, f);
  mf_emit_prologue(d);
  phi_table phis = list_phis(d);
  uint32_t *starts = MF_NEW(d->scratch, uint32_t, f->blocks.count);
  MF_EACH_BLOCK (block, f) {
    starts[block] = d->x->uops.count;
    decode_block(d, &phis, block);
  }
  mf_add_uop(d, (mf_uop){.kind = MF_UOP_UNKNOWN});
  MF_EACH_ITEM (jump, d->jumps)
    d->x->uops.items[*jump].number = starts[d->x->uops.items[*jump].number];
}

static const mf_function *read_named_function(mf_arena *arena, const mf_module *module, mf_text name) {
  if (module->find_sibling && !(module = module->find_sibling(module->loader_data, name)))
    return NULL;
  MF_EACH_ITEM (document, module->documents)
    if (mf_text_equal(document->name, name))
      return mf_read_function(arena, module, document - module->documents.items);
  return NULL;
}

// Every function of the module that the code names may be called.
static void add_callees(mf_decoder *d, const mf_function *f) {
  for (mf_operand operand = 1; operand < f->operands.count; operand++) {
    if (mf_value_of(f, operand)->kind != MF_VALUE_GLOBAL)
      continue;
    int64_t offset = 0;
    mf_text name = mf_symbol_name(d, mf_value_of(f, operand), &offset);
    uint64_t address = mf_symbol_address(mf_symbol_number(name));
    bool is_listed = false;
    MF_EACH_ITEM (procedure, d->x->procedures)
      is_listed |= procedure->address == address;
    const mf_function *callee = is_listed ? NULL : read_named_function(d->arena, f->envelope->module, name);
    if (callee)
      MF_PUSH(d->arena, d->x->procedures, (mf_procedure){.f = callee, .address = address});
  }
}

static bool has_plain_sources(const mf_uop *uop) {
  bool is_plain = true;
  for (unsigned n = 0; n < MF_MAX_SOURCES; n++) {
    mf_slot source = uop->sources[n];
    unsigned bits = mf_number_bits(mf_meanings[uop->meaning].sources[n]);
    is_plain &= bits != 1 && bits != 64 && !source.bits && !(source.flags & (MF_SLOT_NEG | MF_SLOT_ABS)) &&
                (source.count || !source.word);
  }
  return is_plain;
}

static bool is_simple(const mf_decoder *d, const mf_uop *uop) {
  mf_slot result = uop->results[0];
  mf_slot source = uop->sources[0];
  if (!result.count || result.bits || result.flags & MF_SLOT_BOOLEANS ||
      result.word - mf_word_of_reg(MF_REG_EXEC) < 2 || result.word == d->mode.word)
    return false;
  if (uop->kind == MF_UOP_COPY)
    return !source.bits && source.count >= result.count && result.word - source.word >= source.count &&
           (mf_is_vector(result) || !mf_is_vector(source));
  return uop->kind == MF_UOP_COMPUTE && uop->has_plain_sources && !uop->results[1].count &&
         !uop->may_join_conditions && mf_number_bits(mf_meanings[uop->meaning].result) < 64;
}

const mf_executable *mf_decode(mf_arena *arena, const mf_function *f, mf_helper_lanes helpers) {
  mf_executable *x = MF_NEW(arena, mf_executable, 1);
  mf_arena *scratch = mf_arena_child(arena);
  mf_decoder d = {
      .arena = arena, .scratch = scratch, .x = x, .f = f, .constants.arena = scratch, .names.arena = scratch};
  x->wave_size = f->subtarget.wave_size;
  MF_EXTEND(arena, x->words, MF_FIRST_FREE_WORD);
  x->words.items[MF_WORD_ZERO].is_constant = true;
  d.exec = mf_slot_of_reg(&d, x->wave_size == 32 ? MF_REG_EXEC_LO : MF_REG_EXEC);
  d.vcc = mf_slot_of_reg(&d, mf_implied_reg(f, MF_REG_VCC));
  d.scc = mf_slot_of_reg(&d, MF_REG_SCC);
  d.mode = mf_slot_of_reg(&d, MF_REG_MODE);
  d.m0 = mf_slot_of_reg(&d, MF_REG_M0);
  d.live = (mf_slot){.word = MF_WORD_LIVE, .count = d.exec.count};
  MF_PUSH(arena, x->procedures,
          (mf_procedure){.f = f, .address = mf_symbol_address(mf_symbol_number(f->name))});
  for (uint32_t n = 0; n < x->procedures.count; n++) {
    const mf_function *each = x->procedures.items[n].f;
    x->procedures.items[n].first_uop = x->uops.count;
    decode_function(&d, each);
    x->procedures.items[n].has_own_words = !(each->properties & MF_NO_VREGS) || d.saved.count;
    x->inst_count = n ? x->inst_count : x->origins.count;
    add_callees(&d, each);
  }
  MF_EACH_ITEM (uop, x->uops) {
    uop->has_plain_sources = has_plain_sources(uop);
    uop->may_join_conditions = uop->lanes == MF_ON_SCALARS && (uop->meaning == MF_MASK_MEANING(&d, V_AND) ||
                                                               uop->meaning == MF_MASK_MEANING(&d, V_OR));
    uop->is_simple = is_simple(&d, uop);
  }
  bool is_before_wqm = !d.has_quads && (d.has_kills || (d.needs_quads && !(f->properties & MF_NO_VREGS)));
  x->implies_helpers = helpers == MF_GUESS_HELPERS
                           ? is_before_wqm && mf_text_is(f->calling_convention, "amdgpu_ps")
                           : helpers == MF_IMPLIED_HELPERS;
  x->has_explicit_helpers = d.has_quads;
  mf_arena_free(scratch);
  return x;
}
