// Of two equal initialisations, one that the other dominates can go if nothing else is written in between.
// If neither dominates, one can stand for both in the nearest block that dominates the two.
#include "passes/sgpr_copies/m0.h"

#include <stdlib.h>

#include "analysis/accesses.h"
#include "analysis/cfg.h"
#include "analysis/effects.h"
#include "analysis/values.h"
#include "ir/mutate.h"

enum {
  LONGEST_RISE = 50,
  // So that time stays linear, each initialisation may take OWN_STEPS to look for partners, and draws any
  // more from one reserve.
  OWN_STEPS = 256,
  RESERVE = 1 << 20,
};

#define NO_CONSTANT UINT64_MAX

// Writes of one constant that follow each other in a block, or one write of anything else.
typedef struct {
  uint64_t constant;
  uint32_t count;
} streak;

typedef struct {
  uint32_t first_streak, end_streak;
  uint32_t calls;
  uint32_t searched;  // the serial number of the last search that came by
  bool carries_value; // that $m0 has at its start, for a reader there or later
  uint64_t carried;
} block_note;

typedef struct {
  mf_inst inst;
  uint32_t constant;
  uint32_t rank; // in the layout
  uint32_t streak, calls_before;
  bool is_merged;
} init;

typedef struct {
  mf_function *f;
  mf_arena *arena;
  MF_VECTOR(init) inits;
  MF_VECTOR(streak) streaks;
  block_note *blocks;
  mf_ids passed; // the blocks whose starts lie between the pair at hand
  uint32_t serial;
  uint64_t steps;
  bool has_one_constant; // $m0 never holds anything else
} merger;

// An initialisation has two operands: $m0 and an integer.
static uint64_t constant_written(const mf_function *f, mf_inst inst) {
  if (mf_inst_at(f, inst)->operand_count != 2)
    return NO_CONSTANT;
  mf_operand first = mf_operand_of(f, inst, 0);
  mf_operand written = mf_reg_of(f, first) == MF_REG_M0 ? first : first + 1;
  const mf_value *constant = mf_value_of(f, written == first ? first + 1 : first);
  bool is_init =
      mf_reg_of(f, written) == MF_REG_M0 && mf_has_flag(f, written, MF_DEF) && constant->kind == MF_VALUE_IMM;
  return is_init ? (uint32_t)constant->imm : NO_CONSTANT;
}

static void add_to_streak(merger *m, block_note *note, uint64_t constant) {
  bool is_first = note->first_streak == note->end_streak;
  if (is_first)
    note->first_streak = m->streaks.count;
  if (is_first || MF_LAST(m->streaks).constant != constant) {
    MF_PUSH(m->arena, m->streaks, (streak){constant, 0});
    note->end_streak = m->streaks.count;
  }
  MF_LAST(m->streaks).count++;
}

static void survey(merger *m) {
  const mf_function *f = m->f;
  m->blocks = MF_NEW(m->arena, block_note, f->blocks.count);
  m->has_one_constant = true;
  MF_RESERVE(m->arena, m->streaks, 1);
  MF_EACH_BLOCK (block, f) {
    block_note *note = &m->blocks[block];
    MF_EACH_INST (inst, f, block) {
      if (mf_touches_value(f, inst, mf_use(MF_REG_M0), MF_DEF)) {
        uint64_t constant = constant_written(f, inst);
        add_to_streak(m, note, constant);
        m->has_one_constant &= constant == m->streaks.items[0].constant;
        if (constant != NO_CONSTANT)
          MF_PUSH(m->arena, m->inits,
                  (init){inst, (uint32_t)constant, m->inits.count, m->streaks.count - 1, note->calls, false});
      } else if (mf_inst_is(f, inst, MF_IS_isCall)) {
        note->calls++;
        m->has_one_constant = false;
      }
    }
  }
}

static mf_block block_of(const merger *m, const init *i) { return mf_inst_at(m->f, i->inst)->block; }

static bool writes_another(const merger *m, mf_block block, uint32_t constant) {
  const block_note *note = &m->blocks[block];
  uint32_t count = note->end_streak - note->first_streak;
  return count > 1 || (count == 1 && m->streaks.items[note->first_streak].constant != constant);
}

// Whether the constant survives every way from the end of `top`, which dominates `bottom`, to its start.
static bool survives_between(merger *m, mf_block top, mf_block bottom, uint32_t constant) {
  m->blocks[top].searched = ++m->serial;
  MF_PUSH(m->arena, m->passed, bottom);
  for (uint32_t next = m->passed.count - 1; next < m->passed.count; next++) {
    mf_block block = m->passed.items[next];
    MF_EACH_ITEM (pred, mf_block_at(m->f, block)->preds) {
      if (!m->steps)
        return false;
      m->steps--;
      block_note *note = &m->blocks[*pred];
      if (note->searched == m->serial)
        continue;
      if (note->calls || writes_another(m, *pred, constant))
        return false;
      note->searched = m->serial;
      MF_PUSH(m->arena, m->passed, *pred);
    }
  }
  return true;
}

// Whether the same constant, written in `top` after that many calls, would still be there at `later`.
static bool reaches(merger *m, mf_block top, uint32_t calls_before, const init *later) {
  mf_block bottom = block_of(m, later);
  return m->has_one_constant ||
         (!writes_another(m, top, later->constant) && m->blocks[top].calls == calls_before &&
          later->streak == m->blocks[bottom].first_streak && !later->calls_before &&
          survives_between(m, top, bottom, later->constant));
}

static void carry_through_passed(merger *m, uint32_t constant) {
  MF_EACH_ITEM (block, m->passed) {
    m->blocks[*block].carries_value = true;
    m->blocks[*block].carried = constant;
  }
}

static bool covers(merger *m, const init *earlier, const init *later) {
  if (block_of(m, earlier) == block_of(m, later))
    return earlier->streak == later->streak && earlier->calls_before == later->calls_before;
  m->passed.count = 0;
  if (!reaches(m, block_of(m, earlier), earlier->calls_before, later))
    return false;
  carry_through_passed(m, later->constant);
  return true;
}

static bool dominates(merger *m, const init *a, const init *b) {
  if (block_of(m, a) != block_of(m, b) && !mf_is_reachable(m->f, block_of(m, b)))
    return true;
  return mf_inst_dominates(m->f, a->inst, b->inst);
}

// None if the steps run out.
static mf_block common_dominator(merger *m, mf_block a, mf_block b) {
  for (; a && m->steps; a = mf_immediate_dominator(m->f, a), m->steps--)
    if (mf_dominates(m->f, a, b))
      return a;
  return 0;
}

// What restores $exec for the block comes first in it.
static mf_place after_prologue(const mf_function *f, mf_block block) {
  mf_place place = mf_after_phis(f, block);
  while (place.before && mf_opcode_of(f, place.before) != MF_OP_COPY &&
         !mf_inst_is(f, place.before, MF_IS_isTerminator) &&
         mf_touches_value(f, place.before, mf_use(MF_REG_EXEC), MF_DEF))
    place = mf_after(f, place.before);
  return place;
}

// Asked before anything moves, while the answers are cheap.
static void find_carried_values(merger *m) {
  mf_value m0 = mf_use(MF_REG_M0);
  MF_EACH_BLOCK (block, m->f) {
    block_note *note = &m->blocks[block];
    mf_place start = mf_block_start(m->f, block);
    note->carries_value = mf_is_live(m->f, m0, start);
    mf_operand def = note->carries_value ? mf_sole_definition(m->f, m0, start) : 0;
    note->carried = def ? constant_written(m->f, mf_owner_of(m->f, def)) : NO_CONSTANT;
  }
}

static void hoist(merger *m, init *i, mf_place place) {
  block_note *from = &m->blocks[block_of(m, i)];
  block_note *to = &m->blocks[place.block];
  if (!--m->streaks.items[i->streak].count)
    from->first_streak++;
  if (to->first_streak == to->end_streak)
    add_to_streak(m, to, i->constant);
  else
    m->streaks.items[to->first_streak].count++;
  i->streak = to->first_streak;
  mf_move(m->f, i->inst, place);
}

static bool hoist_for_both(merger *m, const init *first, init *second) {
  mf_block top = common_dominator(m, block_of(m, first), block_of(m, second));
  // Another path through that block may need what $m0 holds there.
  if (!top || (m->blocks[top].carries_value && m->blocks[top].carried != first->constant))
    return false;
  m->passed.count = 0;
  if (!reaches(m, top, 0, first) || !reaches(m, top, 0, second))
    return false;
  carry_through_passed(m, first->constant);
  hoist(m, second, after_prologue(m->f, top));
  second->is_merged &= first->is_merged;
  return true;
}

// Merges into it the later ones that it covers. True if it meets one that can take its own place.
static bool gives_way(merger *m, init *first, const init *end) {
  for (init *second = first + 1; second < end && m->steps; second++) {
    m->steps--;
    if (dominates(m, first, second))
      second->is_merged = second->is_merged || covers(m, first, second);
    else if (dominates(m, second, first) ? covers(m, second, first) : hoist_for_both(m, first, second))
      return true;
  }
  return false;
}

// The one after an initialisation that gave way does not look for partners itself. llc skips it too, and
// which ones remain depends on that.
static void merge_equals(merger *m, init *first, init *end, uint64_t *reserve) {
  for (; first < end; first++) {
    m->steps = OWN_STEPS + *reserve;
    if (gives_way(m, first, end))
      first++->is_merged = true;
    if (m->steps < *reserve)
      *reserve = m->steps;
  }
}

static int compare_inits(const void *left, const void *right) {
  const init *a = left;
  const init *b = right;
  uint64_t a_key = mf_pair(a->constant, a->rank);
  uint64_t b_key = mf_pair(b->constant, b->rank);
  return (a_key > b_key) - (a_key < b_key);
}

static void merge(merger *m) {
  qsort(m->inits.items, m->inits.count, sizeof(init), compare_inits);
  if (!m->has_one_constant)
    find_carried_values(m);
  uint64_t reserve = RESERVE;
  init *end = m->inits.items;
  for (init *first = end; first < m->inits.items + m->inits.count; first = end) {
    while (end < m->inits.items + m->inits.count && end->constant == first->constant)
      end++;
    merge_equals(m, first, end, &reserve);
  }
}

// A value now lasts longer than its flags may say.
static void clear_flags(mf_function *f) {
  for (mf_operand operand = 1; operand < f->operands.count; operand++)
    if (mf_reg_of(f, operand) == MF_REG_M0)
      mf_set_flags(f, operand, MF_KILLED | MF_DEAD, false);
}

static void lift(mf_function *f, mf_inst inst) {
  mf_inst passed = inst;
  for (unsigned count = 0; count < LONGEST_RISE; count++) {
    mf_inst above = mf_inst_at(f, passed)->prev;
    if (!above || mf_is_boundary(f, above) || mf_touches_value(f, above, mf_use(MF_REG_M0), 0))
      break;
    passed = above;
  }
  if (passed != inst)
    mf_move(f, inst, mf_before(f, passed));
}

// Few functions have one.
static bool has_init(const mf_function *f) {
  unsigned writes_m0 = (unsigned)mf_filter_of(MF_REG_M0) << MF_FILTER_WRITE_SHIFT;
  for (mf_inst inst = 1; f->filter & writes_m0 && inst < f->insts.count; inst++)
    if (mf_inst_at(f, inst)->filter & writes_m0 && constant_written(f, inst) != NO_CONSTANT)
      return true;
  return false;
}

void mf_merge_m0_inits(mf_function *f, mf_arena *scratch) {
  merger m = {.f = f, .arena = scratch};
  if (!has_init(m.f))
    return;
  survey(&m);
  if (m.inits.count > 1)
    merge(&m);
  bool has_merged = false;
  MF_EACH_ITEM (i, m.inits)
    if (i->is_merged) {
      mf_erase(m.f, i->inst);
      has_merged = true;
    }
  if (has_merged)
    clear_flags(m.f);
  MF_EACH_ITEM (i, m.inits)
    if (!i->is_merged)
      lift(f, i->inst);
}
