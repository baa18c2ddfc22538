#include "tests/analysis/naive.h"

#include "analysis/graph.h"
#include "tests/harness/fixture.h"

bool naive_reaches(const mf_function *f, mf_block from, mf_block to, mf_block avoided) {
  bool reached[256] = {0};
  cr_assert_lt(f->blocks.count, MF_COUNT(reached));
  reached[from] = from != avoided;
  for (bool grew = true; grew;) {
    grew = false;
    MF_EACH_BLOCK (block, f)
      MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
        if (reached[block] && !reached[edge->block] && edge->block != avoided)
          grew = reached[edge->block] = true;
  }
  return reached[to];
}

// One lane of a virtual register, or one unit.
typedef struct {
  const mf_function *f;
  mf_reg vreg;
  unsigned number;
  MF_VECTOR(mf_place) work;
  bool seen[256];
} cell;

static bool names(const cell *c, const mf_value *value) {
  if (value->kind != MF_VALUE_REG)
    return false;
  if (c->vreg || mf_is_virtual(value->reg))
    return value->reg == c->vreg && mf_lanes_of(c->f, value) >> c->number & 1;
  mf_target_list units = mf_reg_units(value->reg);
  for (uint32_t index = 0; index < units.count; index++)
    if (units.items[index] == c->number)
      return true;
  return false;
}

static bool ends(const cell *c, const mf_value *value) {
  if (value->kind == MF_VALUE_REG_MASK)
    return !c->vreg && !(mf_preserved_units(c->f, value)[c->number / 64] >> c->number % 64 & 1);
  return mf_is_write(value) && (names(c, value) || (value->reg == c->vreg && value->flags & MF_UNDEF));
}

// False when there is no cell of that index.
static bool find_cell(const mf_function *f, mf_value value, mf_place start, unsigned index, cell *c) {
  *c = (cell){.f = f};
  MF_PUSH(fixture_arena(), c->work, start);
  if (mf_is_physical(value.reg)) {
    mf_target_list units = mf_reg_units(value.reg);
    c->number = index < units.count ? units.items[index] : 0;
    return index < units.count;
  }
  c->vreg = value.reg;
  for (; c->number < 64; c->number++)
    if (mf_lanes_of(f, &value) >> c->number & 1 && !index--)
      return true;
  return false;
}

static void visit(cell *c, mf_place place) {
  if (!c->seen[place.block])
    MF_PUSH(fixture_arena(), c->work, place);
  c->seen[place.block] = true;
}

static void add(mf_ids *ids, uint32_t id) {
  MF_EACH_ITEM (other, *ids)
    if (*other == id)
      return;
  MF_PUSH(fixture_arena(), *ids, id);
  mf_sort_ids(ids);
}

static bool is_ended_by(const cell *c, mf_inst inst, naive_inputs *found) {
  bool is_ended = false;
  bool is_defined = false;
  MF_EACH_MEMBER (member, c->f, inst)
    MF_EACH_OPERAND (operand, c->f, member) {
      const mf_value *value = mf_value_of(c->f, operand);
      is_ended |= ends(c, value);
      if (mf_is_write(value) && names(c, value)) {
        is_defined = true;
        add(&found->defs, operand);
      }
    }
  found->passes_write |= is_ended;
  found->from_outside |= is_ended && !is_defined;
  return is_ended;
}

static void search_back(cell *c, mf_place place, mf_place stop, bool from_entry, naive_inputs *found) {
  const mf_function *f = c->f;
  while (!mf_same_place(place, stop) && mf_inst_before(f, place)) {
    place.before = mf_inst_before(f, place);
    if (is_ended_by(c, place.before, found))
      return;
  }
  if (mf_same_place(place, stop))
    return;
  found->from_outside |= place.block == f->first_block;
  MF_EACH_ITEM (pred, mf_block_at(f, place.block)->preds)
    if (!from_entry || naive_reaches(f, f->first_block, *pred, 0))
      visit(c, mf_block_end(*pred));
}

naive_inputs naive_find_inputs(const mf_function *f, mf_value value, mf_place place, mf_place stop,
                               bool from_entry) {
  naive_inputs found = {0};
  cell c;
  for (unsigned index = 0; find_cell(f, value, place, index, &c); index++)
    while (c.work.count)
      search_back(&c, MF_POP(c.work), stop, from_entry, &found);
  return found;
}

static void add_reads(const cell *c, mf_inst inst, mf_block incoming, mf_ids *found) {
  MF_EACH_MEMBER (member, c->f, inst)
    MF_EACH_OPERAND (operand, c->f, member)
      if (mf_is_read(mf_value_of(c->f, operand)) && names(c, mf_value_of(c->f, operand)) &&
          mf_incoming_block(c->f, operand) == incoming)
        add(found, operand);
}

static void search_on(cell *c, mf_place place, mf_ids *found) {
  const mf_function *f = c->f;
  naive_inputs ignored = {0};
  for (mf_inst inst = place.before; inst; inst = mf_inst_at(f, inst)->next) {
    add_reads(c, inst, 0, found);
    if (is_ended_by(c, inst, &ignored))
      return;
  }
  MF_EACH_ITEM (edge, mf_block_at(f, place.block)->succs) {
    for (mf_inst phi = mf_block_at(f, edge->block)->first; mf_is_phi(f, phi); phi = mf_inst_at(f, phi)->next)
      add_reads(c, phi, place.block, found);
    visit(c, mf_block_start(f, edge->block));
  }
}

mf_ids naive_find_readers(const mf_function *f, mf_value value, mf_place place) {
  mf_ids found = {0};
  cell c;
  for (unsigned index = 0; find_cell(f, value, place, index, &c); index++)
    while (c.work.count)
      search_on(&c, MF_POP(c.work), &found);
  return found;
}
