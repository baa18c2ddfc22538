// Attaches debug instructions to the real ones, and keeps them in place when those are reordered.
#include "ir/links.h"

mf_inst mf_join_debug(mf_function *f, mf_inst first, mf_inst second) {
  if (!first || !second)
    return first ? first : second;
  mf_inst middle = mf_inst_at(f, first)->prev;
  mf_inst_at(f, first)->prev = mf_inst_at(f, second)->prev;
  mf_inst_at(f, middle)->next = second;
  mf_inst_at(f, second)->prev = middle;
  return first;
}

mf_inst mf_take_debug(mf_function *f, mf_place place) {
  mf_inst first = mf_debug_at(f, place);
  *mf_debug_slot(f, place) = 0;
  return first;
}

void mf_tidy_debug(mf_function *f, mf_place place) {
  if (!mf_debug_at(f, place))
    return;
  mf_place home = place;
  if (place.before && mf_is_phi(f, place.before)) {
    while (home.before && mf_is_phi(f, home.before))
      home = mf_after(f, home.before);
    mf_inst moved = mf_take_debug(f, place);
    *mf_debug_slot(f, home) = mf_join_debug(f, moved, mf_debug_at(f, home));
  } else if (!place.before || mf_is_terminator(f, place.before)) {
    // Between a terminator and an ordinary instruction they stay: a split will make that a block's start.
    while (mf_is_terminator(f, mf_inst_before(f, home)))
      home.before = mf_inst_before(f, home);
    mf_inst moved = mf_take_debug(f, place);
    *mf_debug_slot(f, home) = mf_join_debug(f, mf_debug_at(f, home), moved);
  }
}

// The debug instructions of a region that is being reordered. A turn is an index into the new order, plus
// one.
typedef struct {
  mf_function *f;
  mf_map turn_of_inst, turn_of_def;
  mf_inst *chains; // the debug instructions that are to follow each turn
} followers;

static void follow(followers *all, mf_inst debug, uint64_t turn) {
  mf_function *f = all->f;
  MF_EACH_OPERAND (operand, f, debug) {
    uint64_t def_turn = mf_map_get(&all->turn_of_def, mf_reg_of(f, operand));
    turn = def_turn > turn ? def_turn : turn;
  }
  mf_inst_at(f, debug)->prev = debug;
  mf_inst_at(f, debug)->next = 0;
  all->chains[turn] = mf_join_debug(f, all->chains[turn], debug);
}

// Takes the debug instructions that follow each instruction of the region, and sorts them by turn.
static mf_inst *take_followers(mf_function *f, mf_arena *arena, mf_inst first, const mf_inst *insts,
                               uint32_t count) {
  followers all = {f, {.arena = arena}, {.arena = arena}, MF_NEW(arena, mf_inst, (size_t)count + 1)};
  for (uint32_t index = 0; index < count; index++)
    *mf_map_slot(&all.turn_of_inst, insts[index]) = index + 1;
  for (mf_inst inst = first; count--; inst = mf_inst_at(f, inst)->next) {
    uint64_t turn = mf_map_get(&all.turn_of_inst, inst);
    MF_EACH_OPERAND (operand, f, inst)
      if (mf_is_write(mf_value_of(f, operand)))
        *mf_map_slot(&all.turn_of_def, mf_reg_of(f, operand)) = turn;
    for (mf_inst debug = mf_take_debug(f, mf_after(f, inst)), next = 0; debug; debug = next) {
      next = mf_inst_at(f, debug)->next;
      follow(&all, debug, turn);
    }
  }
  return all.chains;
}

// The region keeps the span of its order keys.
static void rechain(mf_function *f, mf_inst first, mf_place end, const mf_inst *insts, uint32_t count) {
  uint64_t order = mf_inst_at(f, first)->order;
  uint64_t step = (mf_inst_at(f, mf_inst_before(f, end))->order - order) / (count - 1);
  mf_inst prev = mf_inst_at(f, first)->prev;
  for (uint32_t index = 0; index < count; index++)
    mf_tell_observer(f, insts[index], false);
  for (uint32_t index = 0; index < count; prev = insts[index++]) {
    mf_chain(f, end.block, prev, insts[index]);
    mf_inst_at(f, insts[index])->order = order + index * step;
  }
  mf_chain(f, end.block, prev, end.before);
  for (uint32_t index = 0; index < count; index++)
    mf_tell_observer(f, insts[index], true);
}

void mf_reorder(mf_function *f, mf_place end, const mf_inst *insts, uint32_t count) {
  if (count < 2)
    return;
  mf_place start = end;
  bool has_followers = false;
  for (uint32_t index = 0; index < count; index++) {
    has_followers |= mf_debug_at(f, start) != 0;
    start.before = mf_inst_before(f, start);
  }
  mf_inst opening = mf_take_debug(f, start);
  mf_arena *scratch = has_followers ? mf_arena_child(f->arena) : NULL;
  const mf_inst *chains = scratch ? take_followers(f, scratch, start.before, insts, count) : NULL;
  rechain(f, start.before, end, insts, count);
  mf_inst_at(f, insts[0])->debug = opening;
  for (uint32_t index = 0; chains && index < count; index++)
    *mf_debug_slot(f, mf_after(f, insts[index])) = chains[index + 1];
  mf_arena_free(scratch);
}
