// The sets of lanes that scalar registers hold, and what each instruction makes of $exec.
#include "analysis/masks.h"

#include "analysis/cfg.h"
#include "analysis/values.h"

// Control flow saves and restores a mask in a few steps. A longer chain computes some condition.
enum { MOST_STEPS = 6 };

bool mf_is_whole_exec(const mf_function *f, mf_reg reg) {
  return reg == MF_REG_EXEC || (reg == MF_REG_EXEC_LO && f->subtarget.wave_size == 32);
}

static mf_lane_set unknown_lanes(mf_masks *m) { return mf_some_lanes_of(&m->all, MF_WHOLE_WAVE); }
static mf_inst inst_of(const mf_function *f, mf_operand operand) { return mf_operand_at(f, operand)->inst; }
static mf_mask_opcode meaning_of(const mf_function *f, mf_inst inst) {
  return mf_inst_at(f, inst)->next_member ? (mf_mask_opcode){0} : mf_mask_opcode_of(mf_opcode_of(f, inst));
}

static bool is_mask_sized(const mf_function *f, const mf_value *value) {
  return value->kind == MF_VALUE_REG && value->reg && mf_bits_of(f, *value) == f->subtarget.wave_size &&
         mf_class_banks(mf_class_of(f, value->reg)) == MF_BANK_SGPR;
}

// The one definition of just this mask, or none.
static mf_operand definition_at(mf_masks *m, mf_value value, mf_place place) {
  if (!is_mask_sized(m->f, &value) || value.flags & MF_UNDEF)
    return 0;
  mf_tracks tracks = mf_tracks_of(m->f, &value);
  MF_EACH_TRACK (track, tracks)
    *mf_map_slot(&m->followed, track->key) |= track->lanes;
  mf_operand def = mf_sole_definition(m->f, value, place);
  return def && mf_values_equal(mf_value_of(m->f, def), &value) ? def : 0;
}

// The source of a plain copy, or of a PHI with one input; or none.
static mf_operand copied_by(const mf_function *f, mf_operand def) {
  mf_inst inst = inst_of(f, def);
  bool copies = mf_is_phi(f, inst) ? mf_inst_at(f, inst)->operand_count == 3
                                   : meaning_of(f, inst).operation == MF_MASK_MOVE;
  return copies && !mf_index_of(f, def) ? def + 1 : 0;
}

static uint32_t evaluation_of(const mf_masks *m, mf_operand def) {
  return m->blocks[mf_inst_at(m->f, inst_of(m->f, def))->block].evaluation;
}

static mf_lane_set name_result(mf_masks *m, mf_operand def, mf_lane_set set) {
  *mf_map_slot(&m->values, def) = mf_pair(evaluation_of(m, def), set);
  return set;
}

static mf_lane_set lanes_read(mf_masks *m, mf_operand source, unsigned steps);

// A mask that is computed for $exec narrows $exec, whichever source that is.
static mf_lane_set combine_sources(mf_masks *m, mf_inst inst, mf_lane_set on, unsigned steps) {
  mf_mask_opcode meaning = meaning_of(m->f, inst);
  mf_lane_set a = lanes_read(m, mf_operand_of(m->f, inst, 1), steps);
  if (meaning.operation == MF_MASK_MOVE)
    return a;
  mf_lane_set b = meaning.saves_exec ? on : lanes_read(m, mf_operand_of(m->f, inst, 2), steps);
  bool swaps = b == on && meaning.operation != MF_MASK_AND_NOT;
  return mf_combine_lanes(&m->all, meaning.operation, swaps ? b : a, swaps ? a : b);
}

static mf_lane_set lanes_written(mf_masks *m, mf_operand def, unsigned steps) {
  const mf_function *f = m->f;
  mf_inst inst = inst_of(f, def);
  uint64_t known = mf_map_get(&m->values, def);
  if (known && known >> 32 == evaluation_of(m, def))
    return (mf_lane_set)known;
  mf_lane_set on = mf_exec_state_at(m, mf_before(f, mf_owner_of(f, def))).on;
  mf_mask_opcode meaning = meaning_of(f, inst);
  if (steps && copied_by(f, def))
    return name_result(m, def, lanes_read(m, copied_by(f, def), steps - 1));
  if (steps && !mf_index_of(f, def) && !meaning.saves_exec && meaning.operation >= MF_MASK_AND &&
      meaning.operation <= MF_MASK_XOR)
    return name_result(m, def, combine_sources(m, inst, on, steps - 1));
  bool is_compare = mf_inst_is(f, inst, MF_IS_VALU) && mf_inst_is(f, inst, MF_IS_isCompare);
  return name_result(m, def, mf_some_lanes_of(&m->all, is_compare ? on : MF_WHOLE_WAVE));
}

static mf_lane_set lanes_read(mf_masks *m, mf_operand source, unsigned steps) {
  const mf_value *value = mf_value_of(m->f, source);
  if (value->kind == MF_VALUE_IMM && value->imm == -1)
    return MF_WHOLE_WAVE;
  if (mf_is_whole_exec(m->f, mf_reg_of(m->f, source)))
    return mf_exec_state_at(m, mf_place_of(m->f, source)).on;
  mf_operand def = definition_at(m, *value, mf_place_of(m->f, source));
  return def ? lanes_written(m, def, steps) : unknown_lanes(m);
}

mf_lane_set mf_lanes_read(mf_masks *m, mf_operand source) { return lanes_read(m, source, MOST_STEPS); }

// Loops

typedef struct {
  mf_value value;
  mf_operand def; // none if several reach
} mask_source;

static mask_source behind_copies(mf_masks *m, mf_value value, mf_place place) {
  mask_source found = {value, definition_at(m, value, place)};
  for (unsigned steps = 0; steps < MOST_STEPS && found.def && copied_by(m->f, found.def); steps++) {
    mf_operand source = copied_by(m->f, found.def);
    found.value = *mf_value_of(m->f, source);
    found.def = definition_at(m, found.value, mf_place_of(m->f, source));
  }
  return found;
}

static mask_source source_of(mf_masks *m, mf_operand use) {
  return behind_copies(m, *mf_value_of(m->f, use), mf_place_of(m->f, use));
}

// What a variable of the loop, be it a PHI or a register with several definitions, gets from the block.
static mask_source input_from(mf_masks *m, mask_source variable, mf_block pred) {
  const mf_function *f = m->f;
  if (!variable.def)
    return behind_copies(m, variable.value, mf_block_end(pred));
  MF_EACH_OPERAND (input, f, inst_of(f, variable.def))
    if (mf_value_of(f, input)->kind == MF_VALUE_REG && mf_incoming_block(f, input) == pred)
      return source_of(m, input);
  return (mask_source){0};
}

// Whether the source is 0 in the first round, and `gathered` of the round before in the others.
static bool carries(mf_masks *m, mf_operand source, mf_operand gathered, mf_block header, mf_block latch) {
  mask_source variable = source_of(m, source);
  MF_EACH_ITEM (pred, mf_block_at(m->f, header)->preds) {
    mask_source input = input_from(m, variable, *pred);
    if (*pred == latch ? input.def != gathered : input.value.kind != MF_VALUE_IMM || input.value.imm)
      return false;
  }
  return true;
}

// Whether the definition gathers the lanes that have left the loop, in this round and in all before it.
static bool gathers_leavers(mf_masks *m, mf_operand def, mf_block header, mf_block latch) {
  mf_mask_operation operation = def ? meaning_of(m->f, inst_of(m->f, def)).operation : MF_MASK_UNKNOWN;
  if (operation == MF_MASK_IF_BREAK)
    return carries(m, def + 2, def, header, latch);
  for (unsigned side = 1; operation == MF_MASK_OR && side <= 2; side++)
    if (carries(m, def + side, def, header, latch))
      return mf_lanes_lie_within(&m->all, mf_lanes_read(m, def + 3 - side), m->blocks[header].at_start.on);
  return false;
}

static bool ends_round(const mf_function *f, mf_inst inst, mf_block header) {
  mf_inst next = mf_inst_at(f, inst)->next;
  return mf_find_edge(f, mf_inst_at(f, inst)->block, header) &&
         (meaning_of(f, inst).branch || (next && meaning_of(f, next).branch));
}

// The lanes that stay in a loop and those that have left it make up those that entered.
static mf_lane_set without_lanes(mf_masks *m, mf_inst inst, mf_operand removed, mf_exec_state before) {
  mf_function *f = m->f;
  mf_block latch = mf_inst_at(f, inst)->block;
  mf_block header = mf_loop_header(f, latch);
  mf_operand gathered = header && ends_round(f, inst, header) ? source_of(m, removed).def : 0;
  const mf_block_masks *loop = &m->blocks[header];
  if (!gathers_leavers(m, gathered, header, latch) || loop->loop_effect == MF_LOOP_SCRAMBLES ||
      !mf_lanes_lie_within(&m->all, before.on, loop->at_start.on))
    return mf_combine_lanes(&m->all, MF_MASK_AND_NOT, before.on, mf_lanes_read(m, removed));
  mf_lane_set whole = loop->entering.on;
  if (before.on != loop->at_start.on)
    whole = mf_some_lanes_of(&m->all, whole);
  mf_lane_set staying = mf_some_lanes_of(&m->all, before.on);
  mf_pair_lane_sets(&m->all, staying, name_result(m, gathered, mf_some_lanes_of(&m->all, whole)), whole);
  return staying;
}

// Instructions that change $exec

mf_lane_set mf_lanes_after(mf_masks *m, mf_inst inst, mf_exec_state before) {
  const mf_function *f = m->f;
  mf_mask_opcode meaning = meaning_of(f, inst);
  mf_operand first = mf_operand_of(f, inst, 0);
  switch (meaning.operation) {
  case MF_MASK_KILL: return before.on;
  case MF_MASK_LAUNCH: return unknown_lanes(m);
  case MF_MASK_LOOP: return without_lanes(m, inst, first, before);
  case MF_MASK_END_CF: return mf_combine_lanes(&m->all, MF_MASK_OR, before.on, mf_lanes_read(m, first));
  case MF_MASK_IF:
    return mf_other_lanes(&m->all, name_result(m, first, mf_some_lanes_of(&m->all, before.on)));
  default: break;
  }
  if (mf_inst_is(f, inst, MF_IS_VALU) && mf_inst_is(f, inst, MF_IS_isCompare))
    return mf_some_lanes_of(&m->all, before.on);
  if (!is_mask_sized(f, mf_value_of(f, first)))
    return unknown_lanes(m);
  if (meaning.operation == MF_MASK_ELSE) {
    mf_lane_set waiting = mf_combine_lanes(&m->all, MF_MASK_AND, before.on, mf_lanes_read(m, first + 1));
    name_result(m, first, mf_combine_lanes(&m->all, MF_MASK_AND_NOT, before.on, waiting));
    return waiting;
  }
  if (meaning.saves_exec)
    name_result(m, first, before.on);
  else if (!mf_is_whole_exec(f, mf_reg_of(f, first)))
    return unknown_lanes(m);
  if (meaning.operation == MF_MASK_AND_NOT && mf_is_whole_exec(f, mf_reg_of(f, first + 1)) &&
      !meaning.saves_exec)
    return without_lanes(m, inst, first + 2, before);
  return meaning.operation ? combine_sources(m, inst, before.on, MOST_STEPS) : unknown_lanes(m);
}
