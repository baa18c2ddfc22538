// Here a register is live or not as a whole, and a write of one part reads the rest unless it is `undef`.
#include "edit/live_ranges.h"

#include "analysis/graph.h"
#include "analysis/origins.h"
#include "analysis/values.h"

// The values of one register, numbered from 1: one for each instruction that writes it, and one for each
// block where several meet that are read. A web is a set of values that must share a register.
typedef struct {
  mf_function *f;
  mf_arena *arena;
  mf_reg vreg;
  mf_map value_of_origin;
  mf_ids sets, is_read, meetings, operands;
  mf_reg *last_vreg_in;   // by block: the last register that was found to be written there
  mf_place *debug_places; // by instruction
} web_finder;

static mf_origin origin_at(const web_finder *w, mf_place place) {
  return mf_origin_at(w->f, (mf_track){w->vreg, MF_ALL_LANES}, place);
}

static uint32_t value_of(web_finder *w, mf_origin origin) {
  uint64_t *value = mf_map_slot(&w->value_of_origin, origin);
  if (!*value) {
    *value = w->sets.count;
    MF_PUSH(w->arena, w->is_read, false);
    MF_PUSH(w->arena, w->sets, w->sets.count);
    if (mf_origin_block(origin))
      MF_PUSH(w->arena, w->meetings, mf_origin_block(origin));
  }
  return (uint32_t)*value;
}

static uint32_t read_at(web_finder *w, mf_place place) {
  uint32_t value = value_of(w, origin_at(w, place));
  w->is_read.items[value] = true;
  return value;
}

static uint32_t written_by(web_finder *w, mf_operand operand) {
  return value_of(w, mf_owner_of(w->f, operand));
}

static void join(web_finder *w, uint32_t a, uint32_t b) {
  uint32_t root = mf_find_set(w->sets.items, b);
  w->sets.items[mf_find_set(w->sets.items, a)] = root;
}

static void connect_values(web_finder *w) {
  mf_function *f = w->f;
  w->value_of_origin = (mf_map){.arena = w->arena};
  w->sets.count = w->is_read.count = 1;
  w->operands.count = 0;
  MF_EACH_DEF (def, f, w->vreg) {
    written_by(w, def);
    MF_PUSH(w->arena, w->operands, def);
  }
  MF_EACH_USE (use, f, w->vreg)
    MF_PUSH(w->arena, w->operands, use);
  MF_EACH_ITEM (operand, w->operands) {
    if (!mf_needs_old_value(mf_value_of(f, *operand)))
      continue;
    mf_place place = mf_place_of(f, *operand);
    uint32_t value = read_at(w, place);
    uint32_t result = (uint32_t)mf_map_get(&w->value_of_origin, place.before);
    if (result)
      join(w, value, result);
  }
  while (w->meetings.count) {
    mf_block block = MF_POP(w->meetings);
    MF_EACH_ITEM (pred, mf_block_at(f, block)->preds) {
      uint32_t input = read_at(w, mf_block_end(*pred));
      join(w, input, value_of(w, mf_meeting_at(block)));
    }
  }
}

static mf_place place_of_debug(web_finder *w, mf_inst inst) {
  const mf_function *f = w->f;
  if (!w->debug_places) {
    w->debug_places = MF_NEW(w->arena, mf_place, f->insts.count);
    MF_EACH_BLOCK (block, f)
      for (mf_place place = mf_block_start(f, block);; place = mf_after(f, place.before)) {
        MF_EACH_DEBUG (debug, f, place)
          w->debug_places[debug] = place;
        if (!place.before)
          break;
      }
  }
  mf_inst leader = mf_inst_at(f, inst)->leader;
  return leader ? mf_after(f, leader) : w->debug_places[inst];
}

// None for an operand that belongs to no web.
static uint32_t value_named_by(web_finder *w, mf_operand operand) {
  mf_function *f = w->f;
  mf_inst inst = mf_operand_at(f, operand)->inst;
  mf_origin origin = mf_is_debug(f, inst)                  ? origin_at(w, place_of_debug(w, inst))
                     : mf_is_read(mf_value_of(f, operand)) ? origin_at(w, mf_place_of(f, operand))
                                                           : mf_owner_of(f, operand);
  return (uint32_t)mf_map_get(&w->value_of_origin, origin);
}

// The web of the last definition keeps the register, as in llc.
static void split_webs(web_finder *w) {
  mf_function *f = w->f;
  MF_EACH_DEBUG_USE (use, f, w->vreg)
    MF_PUSH(w->arena, w->operands, use);
  mf_reg *webs = MF_NEW(w->arena, mf_reg, w->sets.count);
  mf_reg *renamed = MF_NEW(w->arena, mf_reg, w->operands.count);
  webs[0] = webs[mf_find_set(w->sets.items, written_by(w, mf_vreg_at(f, w->vreg)->defs.last))] = w->vreg;
  for (uint32_t index = 0; index < w->operands.count; index++) {
    mf_reg *web = &webs[mf_find_set(w->sets.items, value_named_by(w, w->operands.items[index]))];
    renamed[index] = *web = *web ? *web : mf_new_vreg(f, mf_class_of(f, w->vreg));
  }
  for (uint32_t index = 0; index < w->operands.count; index++) {
    mf_value value = *mf_value_of(f, w->operands.items[index]);
    value.reg = renamed[index];
    mf_set_value(f, w->operands.items[index], value);
  }
}

static void refresh_webs(web_finder *w) {
  mf_function *f = w->f;
  connect_values(w);
  bool has_dead_def = false;
  MF_EACH_DEF (def, f, w->vreg)
    if (!w->is_read.items[written_by(w, def)]) {
      mf_set_flags(f, def, MF_DEAD, true);
      has_dead_def = true;
    }
  if (has_dead_def)
    split_webs(w);
}

static mf_block block_of(const mf_function *f, mf_operand operand) {
  return mf_inst_at(f, mf_operand_at(f, operand)->inst)->block;
}

static bool is_read_outside(const mf_function *f, mf_reg vreg, mf_block block) {
  MF_EACH_USE (use, f, vreg)
    if (block_of(f, use) != block && mf_is_read(mf_value_of(f, use)))
      return true;
  return false;
}

static bool is_tied_to_itself(const mf_function *f, mf_operand def) {
  const mf_value *use =
      mf_value_of(f, mf_operand_of(f, mf_operand_at(f, def)->inst, mf_value_of(f, def)->tied - 1U));
  return mf_is_read(use) && use->reg == mf_reg_of(f, def);
}

// Most definitions are plainly needed: by the next write of a part, or by a reader. That saves finding the
// webs. It takes the definitions of each block to be listed together and in order, as they are after reading.
static bool has_no_dead_def(web_finder *w) {
  mf_function *f = w->f;
  mf_block first = block_of(f, mf_vreg_at(f, w->vreg)->defs.first);
  MF_EACH_DEF (def, f, w->vreg) {
    mf_operand next = mf_operand_at(f, def)->next;
    mf_block block = block_of(f, def);
    if (block_of(f, next) == block) {
      if (mf_inst_at(f, mf_owner_of(f, next))->order <= mf_inst_at(f, mf_owner_of(f, def))->order)
        return false;
      if (mf_needs_old_value(mf_value_of(f, next)) || is_tied_to_itself(f, next))
        continue;
    } else if (w->last_vreg_in[block] == w->vreg) {
      return false;
    } else {
      w->last_vreg_in[block] = w->vreg;
    }
    bool is_only_last = !next && block == first && is_read_outside(f, w->vreg, block);
    if (!is_only_last && !mf_is_live(f, *mf_value_of(f, def), mf_place_of_value(f, def)))
      return false;
  }
  return true;
}

static bool has_read(const mf_function *f, mf_reg vreg) {
  MF_EACH_USE (use, f, vreg)
    if (mf_needs_old_value(mf_value_of(f, use)))
      return true;
  return false;
}

static bool is_argument(const mf_function *f, mf_reg reg) {
  MF_EACH_ITEM (live, mf_block_at(f, f->first_block)->live_ins)
    if (mf_regs_overlap(live->reg, reg))
      return true;
  return false;
}

// Of the physical registers, llc follows only those that the function starts with.
static void clear_kills_of_arguments(mf_function *f) {
  mf_register_filter arguments = 0;
  MF_EACH_ITEM (live, mf_block_at(f, f->first_block)->live_ins)
    arguments |= mf_filter_of(live->reg);
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, mf_block_at(f, block)->filter & arguments ? block : 0)
      MF_EACH_MEMBER (member, f, mf_inst_at(f, inst)->filter & arguments ? inst : 0)
        MF_EACH_OPERAND (operand, f, member)
          if (mf_has_flag(f, operand, MF_KILLED) && mf_is_physical(mf_reg_of(f, operand)) &&
              is_argument(f, mf_reg_of(f, operand)))
            mf_set_flags(f, operand, MF_KILLED, false);
}

void mf_refresh_and_split_live_ranges(mf_function *f) {
  clear_kills_of_arguments(f);
  mf_arena *arena = mf_arena_child(f->arena);
  web_finder w = {.f = f, .arena = arena, .last_vreg_in = MF_NEW(arena, mf_reg, f->blocks.count)};
  MF_EXTEND(arena, w.sets, 1);
  MF_EXTEND(arena, w.is_read, 1);
  // A second refresh looks only at the registers that have been edited since the first.
  bool has_same_cfg = f->refreshed_cfg_version == f->cfg_version + 1;
  f->refreshed_cfg_version = f->cfg_version + 1;
  mf_reg end = MF_FIRST_VREG + f->vregs.count;
  for (w.vreg = MF_FIRST_VREG; w.vreg < end; w.vreg++) {
    mf_vreg_data *data = mf_vreg_at(f, w.vreg);
    if (has_same_cfg && !(data->may_be & MF_EDITED))
      continue;
    if (data->may_be & MF_KILLED)
      MF_EACH_USE (use, f, w.vreg)
        mf_set_flags(f, use, MF_KILLED, false);
    data->may_be &= ~MF_KILLED;
    if (data->defs.count > 1 && !has_no_dead_def(&w))
      refresh_webs(&w);
    else if (data->defs.count == 1 && !has_read(f, w.vreg))
      mf_set_flags(f, data->defs.first, MF_DEAD, true);
    mf_vreg_at(f, w.vreg)->may_be &= ~MF_EDITED;
  }
  mf_arena_free(arena);
}
