// Here a register is live or not as a whole, and a write of one part reads the rest unless it is `undef`.
#include "edit/refresh.h"

#include "analysis/accesses.h"
#include "analysis/cfg.h"
#include "analysis/graph.h"

// What one block has to do with the register at hand.
typedef struct {
  mf_reg vreg; // the rest is stale unless this is that register
  mf_inst last_writer;
  uint32_t live_in; // a value, or none
} block_data;

// The values of one register: one for each instruction that writes it, and one for each block it is live
// into.
typedef struct {
  mf_function *f;
  mf_arena *arena;
  mf_reg vreg;
  block_data *block_data;
  uint32_t *written; // by each instruction: a value, or none
  mf_ids sets, is_read, blocks, operands, webs, renamed, writer_ranks;
  mf_place *debug_places; // by instruction
} web_finder;

static block_data *data_of(const web_finder *w, mf_block block) {
  if (w->block_data[block].vreg != w->vreg)
    w->block_data[block] = (block_data){.vreg = w->vreg};
  return &w->block_data[block];
}

static uint32_t new_value(web_finder *w) {
  MF_PUSH(w->arena, w->is_read, false);
  MF_PUSH(w->arena, w->sets, w->sets.count);
  return w->sets.count - 1;
}

// None if the block does not write the register before the place, and is not known to get it from another.
static uint32_t value_at(const web_finder *w, mf_place place) {
  const block_data *data = data_of(w, place.block);
  mf_inst writer = data->last_writer;
  if (writer && mf_inst_at(w->f, writer)->order >= mf_place_order(w->f, place))
    writer =
        mf_previous_access(w->f, (mf_track){w->vreg, MF_ALL_LANES}, MF_DEFS, mf_position_at(place)).owner;
  return writer ? w->written[writer] : data->live_in;
}

static uint32_t read_at(web_finder *w, mf_place place) {
  uint32_t value = value_at(w, place);
  if (!value) {
    value = data_of(w, place.block)->live_in = new_value(w);
    MF_PUSH(w->arena, w->blocks, place.block);
  }
  w->is_read.items[value] = true;
  return value;
}

static void add_def(web_finder *w, mf_operand def) {
  mf_inst writer = mf_owner_of(w->f, def);
  block_data *data = data_of(w, mf_inst_at(w->f, writer)->block);
  if (!w->written[writer])
    w->written[writer] = new_value(w);
  if (mf_inst_at(w->f, writer)->order > mf_inst_at(w->f, data->last_writer)->order)
    data->last_writer = writer;
  MF_PUSH(w->arena, w->operands, def);
}

static void join(web_finder *w, uint32_t a, uint32_t b) {
  uint32_t root = mf_find_set(w->sets.items, b);
  w->sets.items[mf_find_set(w->sets.items, a)] = root;
}

static void connect_blocks(web_finder *w) {
  mf_function *f = w->f;
  w->writer_ranks.count = 0;
  MF_EACH_DEF (def, f, w->vreg)
    MF_PUSH(w->arena, w->writer_ranks, mf_block_rank(f, mf_place_of(f, def).block));
  mf_sort_ids(&w->writer_ranks);
  // A debug use may stand in any block on the way.
  bool may_skip = !mf_vreg_at(f, w->vreg)->debug_uses.count;
  while (w->blocks.count) {
    mf_block block = MF_POP(w->blocks);
    uint32_t value = w->block_data[block].live_in;
    mf_block dominator = may_skip ? mf_skip_to_dominator(f, block, &w->writer_ranks) : 0;
    if (dominator)
      join(w, read_at(w, mf_block_end(dominator)), value);
    else
      MF_EACH_ITEM (pred, mf_block_at(f, block)->preds)
        join(w, read_at(w, mf_block_end(*pred)), value);
  }
}

static void connect_values(web_finder *w) {
  mf_function *f = w->f;
  w->sets.count = w->is_read.count = 1;
  w->operands.count = 0;
  MF_EACH_DEF (def, f, w->vreg)
    add_def(w, def);
  MF_EACH_USE (use, f, w->vreg)
    MF_PUSH(w->arena, w->operands, use);
  MF_EACH_ITEM (operand, w->operands) {
    if (!mf_needs_old_value(mf_value_of(f, *operand)))
      continue;
    mf_place place = mf_place_of(f, *operand);
    uint32_t value = read_at(w, place);
    if (w->written[place.before])
      join(w, value, w->written[place.before]);
  }
  if (w->blocks.count)
    connect_blocks(w);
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
    return w->written[mf_owner_of(f, operand)];
  return value_at(w, mf_is_debug(f, inst) ? place_of_debug(w, inst) : mf_place_of(f, operand));
}

// The web of the last definition keeps the register, as in llc.
static void split_webs(web_finder *w) {
  mf_function *f = w->f;
  MF_EACH_DEBUG_USE (use, f, w->vreg)
    MF_PUSH(w->arena, w->operands, use);
  w->webs.count = 0;
  MF_EXTEND(w->arena, w->webs, w->sets.count);
  uint32_t last = w->written[mf_owner_of(f, mf_vreg_at(f, w->vreg)->defs.last)];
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
    if (!w->is_read.items[w->written[mf_owner_of(f, def)]]) {
      mf_set_flags(f, def, MF_DEAD, true);
      has_dead_def = true;
    }
  if (has_dead_def)
    split_webs(w);
  MF_EACH_ITEM (operand, w->operands)
    w->written[mf_owner_of(f, *operand)] = 0;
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
  for (mf_operand operand = 1; operand < f->operands.count; operand++)
    if (mf_has_flag(f, operand, MF_KILLED) && mf_is_physical(mf_reg_of(f, operand)) &&
        is_argument(f, mf_reg_of(f, operand)))
      mf_set_flags(f, operand, MF_KILLED, false);
}

void mf_refresh_liveness(mf_function *f) {
  clear_kills_of_arguments(f);
  mf_arena *arena = mf_arena_child(f->arena);
  web_finder w = {.f = f,
                  .arena = arena,
                  .block_data = MF_NEW(arena, block_data, f->blocks.count),
                  .written = MF_NEW(arena, uint32_t, f->insts.count)};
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
