// Dependences through registers, and their live ranges.
//
// A piece is what no operand of the region takes apart: a run of a virtual register's lanes, or a unit of the
// physical ones.
#include "passes/scheduler/graph.h"
#include "passes/scheduler/machine.h"

#define NO_RANGE UINT32_MAX

// A cell of a list of nodes. Cell 0 ends every list.
typedef struct {
  mf_node node;
  uint32_t next;
} cell;

typedef struct {
  mf_lanes lanes;
  mf_node writer;
  uint32_t readers;  // since that write
  uint32_t clobbers; // dead writes since then, which may pass one another
  uint32_t range;
} piece;

typedef struct {
  mf_graph_builder *builder;
  mf_region *region;
  MF_VECTOR(piece) pieces;
  MF_VECTOR(cell) cells;
  mf_map piece_of_unit;
  mf_ids last_toucher; // of each range
} tracker;

static void push_node(tracker *t, uint32_t *list, mf_node node) {
  if (*list && t->cells.items[*list].node == node)
    return;
  MF_PUSH(t->builder->scratch, t->cells, (cell){node, *list});
  *list = t->cells.count - 1;
}

static void empty_before(tracker *t, uint32_t *list, mf_node node) {
  for (; *list; *list = t->cells.items[*list].next)
    mf_depend(t->builder, t->cells.items[*list].node, node, 0);
}

static void write_piece(tracker *t, piece *p, mf_node node) {
  mf_depend(t->builder, p->writer, node, 0);
  empty_before(t, &p->readers, node);
  empty_before(t, &p->clobbers, node);
  p->writer = node;
}

static void read_piece(tracker *t, piece *p, mf_node node) {
  if (p->clobbers)
    write_piece(t, p, t->cells.items[p->clobbers].node);
  if (p->writer != MF_NO_NODE)
    mf_depend(t->builder, p->writer, node, t->region->nodes[p->writer].latency);
  push_node(t, &p->readers, node);
}

// A dead write follows only the last reader, and that follows the others, so that the dependences stay linear
// in number.
static void clobber_piece(tracker *t, piece *p, mf_node node) {
  mf_node last_reader = p->readers ? t->cells.items[p->readers].node : p->writer;
  if (p->readers)
    empty_before(t, &t->cells.items[p->readers].next, last_reader);
  mf_depend(t->builder, last_reader, node, 0);
  push_node(t, &p->clobbers, node);
}

static piece *piece_of_unit(tracker *t, mf_unit unit) {
  uint64_t *slot = mf_map_slot(&t->piece_of_unit, unit);
  if (!*slot) {
    MF_PUSH(t->builder->scratch, t->pieces, (piece){.lanes = 1, .writer = MF_NO_NODE, .range = NO_RANGE});
    *slot = t->pieces.count;
  }
  return &t->pieces.items[*slot - 1];
}

static void start_range(tracker *t, mf_reg reg, piece *p) {
  mf_file file =
      mf_is_virtual(reg) ? t->builder->tracked[reg - MF_FIRST_VREG].file : mf_file_of(mf_reg_base_class(reg));
  p->range = t->region->ranges.count;
  MF_PUSH(
      t->builder->scratch, t->region->ranges,
      (mf_range){
          .reg = reg, .lanes = p->lanes, .file = file, .weight = (uint8_t)__builtin_popcountll(p->lanes)});
  MF_PUSH(t->builder->scratch, t->last_toucher, MF_NO_NODE);
}

static void touch(tracker *t, uint32_t range, mf_node node) {
  if (range == NO_RANGE || t->last_toucher.items[range] == node)
    return;
  t->last_toucher.items[range] = node;
  t->region->ranges.items[range].touches++;
  MF_PUSH(t->builder->scratch, t->region->touched, range);
}

// Without liveness, a value is taken to come from outside if no node wrote it, and to leave if none reads it.
static void hold_physical(tracker *t, const mf_value *value, piece *p, mf_node node) {
  if (p->range == NO_RANGE || (value->flags & MF_DEF && p->writer != node)) {
    start_range(t, value->reg, p);
    mf_range *range = &MF_LAST(t->region->ranges);
    range->crosses[MF_TOP] = !(value->flags & MF_DEF);
    t->region->pressure_at[MF_TOP].of[range->file] += range->crosses[MF_TOP];
  }
  t->region->ranges.items[p->range].crosses[MF_BOTTOM] = (value->flags & (MF_DEF | MF_DEAD)) == MF_DEF;
  touch(t, p->range, node);
}

static void visit_physical(tracker *t, const mf_value *value, mf_node node) {
  // Only a boundary writes $exec, and a write to a constant register is lost.
  if (value->reg == MF_REG_EXEC || mf_reg_is_constant(value->reg))
    return;
  bool takes_room =
      (mf_is_read(value) || mf_is_write(value)) && mf_is_ordinary_physical(t->builder->f, value->reg);
  mf_target_list units = mf_reg_units(value->reg);
  for (uint32_t index = 0; index < units.count; index++) {
    piece *p = piece_of_unit(t, units.items[index]);
    if (takes_room)
      hold_physical(t, value, p, node);
    if (!(value->flags & MF_DEF))
      read_piece(t, p, node);
    else if (value->flags & MF_DEAD && !mf_is_reserved(t->builder->f, value->reg))
      clobber_piece(t, p, node);
    else
      write_piece(t, p, node);
  }
}

static uint32_t end_of_pieces(const mf_mention *mention) {
  return mention->first_piece + (uint32_t)__builtin_popcountll(mention->cuts);
}

static void visit_virtual(tracker *t, const mf_value *value, mf_node node) {
  const mf_mention *mention =
      &t->builder->mentions.items[t->builder->tracked[value->reg - MF_FIRST_VREG].mention];
  mf_lanes lanes = mf_lanes_of(t->builder->f, value);
  for (uint32_t index = mention->first_piece, end = end_of_pieces(mention); index < end; index++) {
    piece *p = &t->pieces.items[index];
    if (!(p->lanes & lanes)) {
      if (value->flags & MF_DEF && value->flags & MF_UNDEF && p->writer != node)
        p->range = NO_RANGE;
    } else if (!(value->flags & MF_DEF)) {
      read_piece(t, p, node);
      touch(t, mf_is_read(value) ? p->range : NO_RANGE, node);
    } else if (p->writer != node) {
      write_piece(t, p, node);
      start_range(t, value->reg, p);
      touch(t, p->range, node);
    }
  }
}

static void visit_operands(tracker *t, mf_node node, unsigned def_flag) {
  const mf_function *f = t->builder->f;
  MF_EACH_MEMBER (member, f, t->region->nodes[node].inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (!mf_reg_of(f, operand) || (value->flags & MF_DEF) != def_flag)
        continue;
      if (mf_is_virtual(value->reg))
        visit_virtual(t, value, node);
      else
        visit_physical(t, value, node);
    }
}

static void cut_into_pieces(tracker *t, mf_mention *mention) {
  mf_lanes all = t->builder->tracked[mention->reg - MF_FIRST_VREG].lanes;
  for (mf_end end = MF_TOP; end <= MF_BOTTOM; end++)
    mention->cuts |= mention->live_at[end] ^ mention->live_at[end] << 1;
  mention->cuts = (mention->cuts | (all ^ all << 1)) & all;
  mention->first_piece = t->pieces.count;
  for (mf_lanes cuts = mention->cuts; cuts; cuts &= cuts - 1) {
    mf_lanes later = cuts & (cuts - 1);
    piece p = {.lanes = ((later & -later) - (cuts & -cuts)) & all, .writer = MF_NO_NODE, .range = NO_RANGE};
    if (p.lanes & mention->live_at[MF_TOP]) {
      start_range(t, mention->reg, &p);
      MF_LAST(t->region->ranges).crosses[MF_TOP] = true;
    }
    MF_PUSH(t->builder->scratch, t->pieces, p);
  }
}

static void mark_live_out(tracker *t, const mf_mention *mention) {
  for (uint32_t index = mention->first_piece, end = end_of_pieces(mention); index < end; index++) {
    const piece *p = &t->pieces.items[index];
    if (p->range == NO_RANGE || !(p->lanes & mention->live_at[MF_BOTTOM]))
      continue;
    t->region->ranges.items[p->range].crosses[MF_BOTTOM] = true;
    if (p->writer == MF_NO_NODE)
      continue;
    mf_node_data *data = &t->region->nodes[p->writer];
    data->margin[MF_BOTTOM] = mf_greater(data->margin[MF_BOTTOM], data->latency - (int32_t)mention->distance);
  }
}

// A branch may read a register whose writes are all dead, with `undef`. It goes on seeing the same one.
static void keep_what_branches_read(tracker *t) {
  const mf_function *f = t->builder->f;
  mf_inst last = t->region->nodes[t->region->count - 1].inst;
  for (mf_inst inst = mf_inst_at(f, last)->next; inst && mf_inst_is(f, inst, MF_IS_isTerminator);
       inst = mf_inst_at(f, inst)->next)
    MF_EACH_OPERAND (operand, f, inst)
      if (mf_is_physical(mf_reg_of(f, operand)) && mf_has_flag(f, operand, MF_UNDEF) &&
          !mf_has_flag(f, operand, MF_DEF))
        visit_physical(t, mf_value_of(f, operand), MF_NO_NODE);
}

static bool clobbers_early(const mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_has_flag(f, operand, MF_EARLY_CLOBBER))
      return true;
  return false;
}

// A dead result needs a register for a moment, and an early one cannot take the place of a source.
static void count_transient(tracker *t, mf_node node, uint32_t first_written) {
  const mf_region *region = t->region;
  mf_pressure *transient = &region->nodes[node].transient;
  mf_pressure read = {0};
  mf_pressure written = {0};
  MF_EACH_RANGE (index, region, node) {
    const mf_range *range = &region->ranges.items[*index];
    bool is_dead = range->touches == 1 && !range->crosses[MF_TOP] && !range->crosses[MF_BOTTOM];
    (is_dead ? transient : *index < first_written ? &read : &written)->of[range->file] += range->weight;
  }
  if (clobbers_early(t->builder->f, region->nodes[node].inst))
    for (int file = 0; file < MF_FILE_COUNT; file++)
      transient->of[file] += mf_lesser(read.of[file], written.of[file]);
}

// Moves a finished vector into the arena, without its spare room.
#define KEEP(arena, vector)                                                                                  \
  ((vector).capacity = (vector).count,                                                                       \
   (vector).items = mf_take_over(arena, (vector).items, (vector).count * sizeof *(vector).items))

void mf_order_registers(mf_graph_builder *builder) {
  mf_region *region = builder->region;
  uint32_t regs = builder->mentions.count;
  tracker t = {
      .builder = builder,
      .region = region,
      .pieces = {MF_NEW(builder->scratch, piece, regs), 0, regs},
      .cells = {MF_NEW(builder->scratch, cell, region->count), 1, region->count},
      .piece_of_unit.arena = builder->scratch,
      .last_toucher = {MF_NEW(builder->scratch, uint32_t, regs), 0, regs},
  };
  region->ranges.capacity = regs;
  region->ranges.items = MF_NEW(builder->scratch, mf_range, regs);
  MF_RESERVE(builder->scratch, region->touched, 3 * (size_t)region->count);
  region->first_touched = MF_NEW(builder->arena, uint32_t, (size_t)region->count + 1);
  uint32_t *first_written = MF_NEW(builder->scratch, uint32_t, region->count);
  MF_EACH_ITEM (mention, builder->mentions)
    cut_into_pieces(&t, mention);
  for (mf_node node = 0; node < region->count; node++) {
    first_written[node] = region->ranges.count;
    visit_operands(&t, node, 0);
    visit_operands(&t, node, MF_DEF);
    region->first_touched[node + 1] = region->touched.count;
  }
  keep_what_branches_read(&t);
  MF_EACH_ITEM (mention, builder->mentions)
    mark_live_out(&t, mention);
  for (mf_node node = 0; node < region->count; node++)
    count_transient(&t, node, first_written[node]);
  region->pressure_at[MF_BOTTOM] = region->pressure_at[MF_TOP];
  MF_EACH_ITEM (range, region->ranges)
    region->pressure_at[MF_BOTTOM].of[range->file] +=
        (range->crosses[MF_BOTTOM] - range->crosses[MF_TOP]) * range->weight;
  KEEP(builder->arena, region->ranges);
  KEEP(builder->arena, region->touched);
}
