// Here a register is live or not as a whole, and a write of one part reads the rest unless it is `undef`.
#include "edit/refresh.h"

#include "analysis/accesses.h"
#include "analysis/graph.h"

// The values of one register: one for each instruction that writes it, and one for each block it is live
// into.
typedef struct {
  mf_function *f;
  mf_arena *arena;
  mf_reg vreg;
  mf_map value_at; // from the register and an instruction or block, to a value
  mf_ids sets, is_read, blocks, operands, webs, renamed;
  mf_place *debug_places; // by instruction
} web_finder;

static uint64_t key_of(const web_finder *w, uint32_t node, bool is_block) {
  return mf_pair(w->vreg, node * 2 + is_block);
}

static uint32_t value_of(web_finder *w, uint32_t node, bool is_block) {
  uint64_t *value = mf_map_slot(&w->value_at, key_of(w, node, is_block));
  if (!*value) {
    *value = w->sets.count;
    MF_PUSH(w->arena, w->sets, w->sets.count);
    MF_PUSH(w->arena, w->is_read, false);
    if (is_block)
      MF_PUSH(w->arena, w->blocks, node);
  }
  return (uint32_t)*value;
}

static mf_inst last_writer(const web_finder *w, mf_place place) {
  return mf_previous_access(w->f, (mf_track){w->vreg, MF_ALL_LANES}, MF_WRITES, mf_position_at(place)).owner;
}

static uint32_t read_at(web_finder *w, mf_place place) {
  mf_inst writer = last_writer(w, place);
  uint32_t value = value_of(w, writer ? writer : place.block, !writer);
  w->is_read.items[value] = true;
  return value;
}

// None if there is none.
static uint32_t written_by(const web_finder *w, mf_inst inst) {
  return (uint32_t)mf_map_get(&w->value_at, key_of(w, inst, false));
}

static void join(web_finder *w, uint32_t a, uint32_t b) {
  uint32_t root = mf_find_set(w->sets.items, b);
  w->sets.items[mf_find_set(w->sets.items, a)] = root;
}

static bool takes_value(const mf_value *value) {
  return !(value->flags & (MF_UNDEF | MF_INTERNAL)) && (!(value->flags & MF_DEF) || value->subreg);
}

static void connect_values(web_finder *w) {
  mf_function *f = w->f;
  w->sets.count = w->is_read.count = 1;
  w->operands.count = 0;
  MF_EACH_DEF (def, f, w->vreg) {
    value_of(w, mf_owner_of(f, def), false);
    MF_PUSH(w->arena, w->operands, def);
  }
  MF_EACH_USE (use, f, w->vreg)
    MF_PUSH(w->arena, w->operands, use);
  MF_EACH_ITEM (operand, w->operands) {
    if (!takes_value(mf_value_of(f, *operand)))
      continue;
    mf_place place = mf_place_of(f, *operand);
    uint32_t value = read_at(w, place);
    if (written_by(w, place.before))
      join(w, value, written_by(w, place.before));
  }
  while (w->blocks.count) {
    mf_block block = MF_POP(w->blocks);
    MF_EACH_ITEM (pred, mf_block_at(f, block)->preds) {
      uint32_t value = read_at(w, mf_block_end(*pred));
      join(w, value, value_of(w, block, true));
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
  if (!mf_is_debug(f, inst) && !mf_is_read(mf_value_of(f, operand)))
    return written_by(w, mf_owner_of(f, operand));
  mf_place place = mf_is_debug(f, inst) ? place_of_debug(w, inst) : mf_place_of(f, operand);
  mf_inst writer = last_writer(w, place);
  return (uint32_t)mf_map_get(&w->value_at, key_of(w, writer ? writer : place.block, !writer));
}

// The web of the last definition keeps the register, as in llc.
static void split_webs(web_finder *w) {
  mf_function *f = w->f;
  MF_EACH_DEBUG_USE (use, f, w->vreg)
    MF_PUSH(w->arena, w->operands, use);
  w->webs.count = 0;
  MF_EXTEND(w->arena, w->webs, w->sets.count);
  uint32_t last = written_by(w, mf_owner_of(f, mf_vreg_at(f, w->vreg)->defs.last));
  w->webs.items[0] = w->webs.items[mf_find_set(w->sets.items, last)] = w->vreg;
  MF_EACH_ITEM (operand, w->operands) {
    mf_reg *web = &w->webs.items[mf_find_set(w->sets.items, value_named_by(w, *operand))];
    if (!*web)
      *web = mf_new_vreg(f, mf_class_of(f, w->vreg));
    MF_PUSH(w->arena, w->renamed, *web);
  }
  for (uint32_t index = 0; index < w->operands.count; index++) {
    mf_value value = *mf_value_of(f, w->operands.items[index]);
    value.reg = w->renamed.items[index];
    mf_set_value(f, w->operands.items[index], value);
  }
  w->renamed.count = 0;
}

static void refresh_webs(web_finder *w) {
  mf_function *f = w->f;
  connect_values(w);
  bool has_dead_def = false;
  MF_EACH_DEF (def, f, w->vreg)
    if (!w->is_read.items[written_by(w, mf_owner_of(f, def))]) {
      mf_set_flags(f, def, MF_DEAD, true);
      has_dead_def = true;
    }
  if (has_dead_def)
    split_webs(w);
}

static bool has_read(const mf_function *f, mf_reg vreg) {
  MF_EACH_USE (use, f, vreg)
    if (takes_value(mf_value_of(f, use)))
      return true;
  return false;
}

void mf_refresh_liveness(mf_function *f) {
  mf_arena *arena = mf_arena_child(f->arena);
  web_finder w = {.f = f, .arena = arena, .value_at.arena = arena};
  MF_EXTEND(arena, w.sets, 1);
  MF_EXTEND(arena, w.is_read, 1);
  mf_reg end = MF_FIRST_VREG + f->vregs.count;
  for (w.vreg = MF_FIRST_VREG; w.vreg < end; w.vreg++) {
    mf_vreg_data *data = mf_vreg_at(f, w.vreg);
    if (data->may_be & MF_KILLED)
      MF_EACH_USE (use, f, w.vreg)
        mf_set_flags(f, use, MF_KILLED, false);
    data->may_be &= ~MF_KILLED;
    if (data->defs.count > 1)
      refresh_webs(&w);
    else if (data->defs.count && !has_read(f, w.vreg))
      mf_set_flags(f, data->defs.first, MF_DEAD, true);
  }
  mf_arena_free(arena);
}
