// A first-fit imitation of the greedy allocator: each register takes the lowest place that is free. Those
// that span blocks choose first, and then the local ones; within each, the widest first, and then the longest
// or, if local, the earliest.
#include "passes/scheduler/allocation.h"

#include <stdlib.h>

#include "passes/scheduler/machine.h"
#include "support/bitset.h"

enum { MOST_VGPRS = 1024, WIDEST_TUPLE = 32, LONGEST_CLAUSE = 15, LONGEST_LOCAL = 512, ADDRESS_REGS = 3 };

// Lanes that are live in a run of slots. There is a slot after each instruction and at each block's start.
typedef struct {
  mf_lanes lanes;
  uint32_t start, end, next;
} segment;

// A virtual VGPR.
typedef struct {
  union {
    mf_lanes live;     // during the walk
    uint64_t priority; // after it
  };
  uint32_t live_until;
  uint32_t segments;
  mf_reg twin;    // at the other end of a copy
  uint16_t place; // its first VGPR, plus one
  uint8_t width;  // 0 for a register of another file
  bool is_global;
} interval;

typedef struct {
  const mf_function *f;
  mf_arena *arena;
  uint32_t slot_count, slot;
  interval *intervals;
  MF_VECTOR(segment) segments;
  uint32_t physical_until[MOST_VGPRS];
  mf_ids live_physical;
  uint64_t *taken[MOST_VGPRS + WIDEST_TUPLE]; // the slots of each VGPR
  unsigned count;
  bool has_scattered_address; // an image instruction in the NSA encoding
} trial;

static interval *interval_of(const trial *r, mf_reg reg) {
  interval *found = mf_is_virtual(reg) ? &r->intervals[reg - MF_FIRST_VREG] : NULL;
  return found && found->width ? found : NULL;
}

static bool is_physical_vgpr(mf_reg reg) {
  return mf_is_physical(reg) && mf_class_banks(mf_reg_base_class(reg)) == MF_BANK_VGPR;
}

static uint64_t part_of_word(uint32_t word, uint32_t start, uint32_t end) {
  uint64_t bits = word == start / 64 ? UINT64_MAX << start % 64 : UINT64_MAX;
  return word == end / 64 ? bits & ~(UINT64_MAX << end % 64) : bits;
}

static void take(trial *r, unsigned vgpr, uint32_t start, uint32_t end) {
  if (!r->taken[vgpr])
    r->taken[vgpr] = mf_bitset_new(r->arena, (size_t)r->slot_count + 1);
  for (uint32_t word = start / 64; word <= end / 64; word++)
    r->taken[vgpr][word] |= part_of_word(word, start, end);
  r->count = vgpr < r->count ? r->count : vgpr + 1;
}

static bool is_taken(const trial *r, unsigned vgpr, uint32_t start, uint32_t end) {
  for (uint32_t word = start / 64; r->taken[vgpr] && word <= end / 64; word++)
    if (r->taken[vgpr][word] & part_of_word(word, start, end))
      return true;
  return false;
}

static void add_segment(trial *r, interval *i, mf_lanes lanes, uint32_t start, uint32_t end) {
  segment *latest = &r->segments.items[i->segments];
  if (latest->lanes == lanes && latest->start == end) {
    latest->start = start;
  } else {
    MF_PUSH(r->arena, r->segments, (segment){lanes, start, end, i->segments});
    i->segments = r->segments.count - 1;
  }
}

// The walk goes up, so these are the lanes that are live before the current slot.
static void set_live(trial *r, interval *i, mf_lanes lanes) {
  if (lanes == i->live)
    return;
  if (i->live && r->slot < i->live_until)
    add_segment(r, i, i->live, r->slot, i->live_until);
  i->live = lanes;
  i->live_until = r->slot;
}

static void end_physical(trial *r, unsigned vgpr) {
  take(r, vgpr, r->slot, r->physical_until[vgpr] ? r->physical_until[vgpr] : r->slot + 1);
  r->physical_until[vgpr] = 0;
}

static void visit_physical(trial *r, const mf_value *value) {
  unsigned first = mf_reg_index(value->reg);
  for (unsigned vgpr = first; vgpr < first + (mf_reg_units(value->reg).count + 1) / 2; vgpr++) {
    if (value->flags & MF_DEF) {
      end_physical(r, vgpr);
    } else if (!r->physical_until[vgpr]) {
      r->physical_until[vgpr] = r->slot;
      MF_PUSH(r->arena, r->live_physical, vgpr);
    }
  }
}

static void visit(trial *r, mf_inst inst, bool (*is_wanted)(const mf_value *)) {
  MF_EACH_OPERAND (operand, r->f, inst) {
    const mf_value *value = mf_value_of(r->f, operand);
    if (!is_wanted(value))
      continue;
    interval *i = interval_of(r, value->reg);
    if (is_physical_vgpr(value->reg))
      visit_physical(r, value);
    if (!i)
      continue;
    mf_lanes lanes = mf_lanes_of(r->f, value);
    if (!(value->flags & MF_DEF)) {
      set_live(r, i, i->live | lanes);
      continue;
    }
    bool is_whole = !(lanes & ~i->live);
    set_live(r, i, value->flags & MF_UNDEF ? 0 : i->live & ~lanes);
    if (!is_whole || value->flags & MF_EARLY_CLOBBER)
      add_segment(r, i, lanes, r->slot - (value->flags & MF_EARLY_CLOBBER ? 1 : 0), r->slot + 1);
  }
}

static void pair_up(trial *r, mf_inst copy) {
  const mf_value *ends[] = {mf_value_of(r->f, mf_operand_of(r->f, copy, 0)),
                            mf_value_of(r->f, mf_operand_of(r->f, copy, 1))};
  for (int end = 0; end < 2 && ends[1]->kind == MF_VALUE_REG && ends[0]->subreg == ends[1]->subreg; end++) {
    interval *i = interval_of(r, ends[end]->reg);
    mf_reg other = ends[1 - end]->reg;
    if (i && (is_physical_vgpr(other) || (!i->twin && interval_of(r, other))))
      i->twin = other;
  }
}

static bool is_clause_load(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  return inst && mf_is_vector_memory(opcode) && !mf_opcode_is(opcode, MF_IS_mayStore);
}

static void hold_clause(trial *r, mf_inst last) {
  const mf_function *f = r->f;
  if (!is_clause_load(f, last) || !is_clause_load(f, mf_inst_at(f, last)->prev) ||
      is_clause_load(f, mf_inst_at(f, last)->next))
    return;
  r->slot++;
  for (int length = 0; length < LONGEST_CLAUSE && is_clause_load(f, last); length++) {
    visit(r, last, mf_is_read);
    last = mf_inst_at(f, last)->prev;
  }
  r->slot--;
}

static void cross_edge(trial *r, mf_live_list list, bool is_entering) {
  for (const mf_live_in *item = list.items; list.count--; item++) {
    interval *i = interval_of(r, item->reg);
    if (i) {
      i->is_global = true;
      set_live(r, i, is_entering ? item->lanes : 0);
    }
  }
}

static void walk_block(trial *r, const mf_liveness *liveness, mf_block block, bool holds_clauses) {
  cross_edge(r, mf_live_at_end(liveness, block), true);
  MF_EACH_INST_BACKWARD (inst, r->f, block) {
    r->slot--;
    if (holds_clauses)
      hold_clause(r, inst);
    if (mf_opcode_is(mf_opcode_of(r->f, inst), MF_IS_MIMG) && mf_named_operand(r->f, inst, MF_NAMED_vaddr1))
      r->has_scattered_address = true;
    if (mf_opcode_of(r->f, inst) == MF_OP_COPY)
      pair_up(r, inst);
    visit(r, inst, mf_is_write);
    visit(r, inst, mf_is_read);
  }
  r->slot--;
  cross_edge(r, mf_live_at_start(liveness, block), false);
  while (r->live_physical.count) {
    unsigned vgpr = MF_POP(r->live_physical);
    if (r->physical_until[vgpr])
      end_physical(r, vgpr);
  }
}

static bool fits(const trial *r, const interval *i, unsigned place) {
  for (const segment *s = &r->segments.items[i->segments]; s->lanes; s = &r->segments.items[s->next])
    for (unsigned dword = 0; dword < i->width; dword++)
      if (s->lanes >> 2 * dword & 3 && is_taken(r, place + dword, s->start, s->end))
        return false;
  return true;
}

// One word of one dword rules out most places, at a fraction of the cost of the whole test.
static unsigned lowest_place(const trial *r, const interval *i, unsigned step) {
  const segment *first = &r->segments.items[i->segments];
  uint64_t *const *taken = r->taken + __builtin_ctzll(first->lanes) / 2;
  uint32_t word = first->start / 64;
  uint64_t slots = part_of_word(word, first->start, first->end);
  unsigned place = 0;
  while (place < MOST_VGPRS && ((taken[place] && taken[place][word] & slots) || !fits(r, i, place)))
    place += step;
  return place;
}

static void assign(trial *r, interval *i, unsigned alignment) {
  const interval *twin = interval_of(r, i->twin);
  unsigned place = twin ? twin->place - 1U : i->twin ? mf_reg_index(i->twin) : MOST_VGPRS;
  unsigned step = i->width > 1 ? alignment : 1;
  if (place >= MOST_VGPRS || place % step || !fits(r, i, place))
    place = lowest_place(r, i, step);
  i->place = (uint16_t)(place + 1);
  for (const segment *s = &r->segments.items[i->segments]; s->lanes; s = &r->segments.items[s->next])
    for (unsigned dword = 0; dword < i->width; dword++)
      if (s->lanes >> 2 * dword & 3)
        take(r, place + dword, s->start, s->end);
}

static uint64_t priority_of(const trial *r, const interval *i) {
  uint32_t length = 0;
  for (uint32_t at = i->segments; at; at = r->segments.items[at].next)
    length += r->segments.items[at].end - r->segments.items[at].start;
  bool is_global = i->is_global || length > LONGEST_LOCAL || i->width >= WIDEST_TUPLE / 2;
  uint32_t class = (uint32_t)mf_is_physical(i->twin) << 9 | is_global << 8 | i->width;
  return mf_pair(class, is_global ? length : r->slot_count - r->segments.items[i->segments].start);
}

static int compare_priorities(const void *first, const void *second, void *intervals) {
  const interval *a = (const interval *)intervals + *(const uint32_t *)first;
  const interval *b = (const interval *)intervals + *(const uint32_t *)second;
  return a->priority != b->priority ? (a->priority > b->priority ? -1 : 1) : (a < b ? -1 : 1);
}

static void assign_all(trial *r) {
  uint32_t *order = MF_NEW(r->arena, uint32_t, r->f->vregs.count);
  uint32_t count = 0;
  for (uint32_t index = 0; index < r->f->vregs.count; index++)
    if (r->intervals[index].segments) {
      r->intervals[index].priority = priority_of(r, &r->intervals[index]);
      order[count++] = index;
    }
  qsort_r(order, count, sizeof *order, compare_priorities, r->intervals);
  unsigned alignment = mf_has_feature(&r->f->subtarget, MF_FEATURE_vgpr_align2) ? 2 : 1;
  for (uint32_t position = 0; position < count; position++)
    assign(r, &r->intervals[order[position]], alignment);
}

unsigned mf_predict_vgprs(const mf_function *f, const mf_liveness *liveness, bool holds_clauses) {
  mf_arena *arena = mf_arena_child(f->arena);
  trial *r = MF_NEW(arena, trial, 1);
  r->f = f;
  r->arena = arena;
  r->slot = r->slot_count = f->insts.count + f->blocks.count;
  r->intervals = MF_NEW(arena, interval, f->vregs.count);
  MF_EXTEND(arena, r->segments, 1);
  for (uint32_t index = 0; index < f->vregs.count; index++) {
    mf_class class = f->vregs.items[index].class;
    r->intervals[index].width =
        mf_file_of(class) == MF_VGPRS ? (uint8_t)((mf_class_bits(class) + 31) / 32) : 0;
  }
  for (mf_block block = f->last_block; block; block = mf_block_at(f, block)->prev)
    walk_block(r, liveness, block, holds_clauses);
  assign_all(r);
  // Once clauses have lowered llc's own estimate of the waves, it takes more registers to make such addresses
  // consecutive.
  unsigned count = r->count + (holds_clauses && r->has_scattered_address ? ADDRESS_REGS : 0);
  mf_arena_free(arena);
  return count;
}
