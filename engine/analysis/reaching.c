// This is much like the construction of SSA form by Braun and others, where a draft is a PHI that may prove
// needless.
//
// The lanes of each register are cut into atoms, which every write covers whole or not at all. One walk then
// links each read to the last writes of its atoms in its block, or else to a draft at the block's start. That
// is linked in turn to the end of a distant dominator, or to the ends of the predecessors. Last, each cycle
// of drafts becomes one merge, and drafts with a single input are removed.
#include "analysis/reaching.h"

#include "analysis/active_lanes.h"
#include "analysis/cfg.h"
#include "analysis/graph.h"
#include "analysis/state.h"
#include "analysis/values.h"
#include "support/bitset.h"

// A source is a definition or, from `first_draft` on, a draft. The first draft stands for the outside.
typedef uint32_t source;

typedef struct {
  mf_lanes cuts; // the first lane of each atom
  mf_lanes read, written;
  uint32_t first_atom;
} key_data;

typedef struct {
  source source;
  mf_block block; // in which `source` is current
  mf_ids writer_ranks;
} atom_data;

typedef struct {
  uint32_t atom;
  mf_block block; // at whose start it stands
  mf_inst inst;   // or whose writes it joins
} draft_data;

typedef struct {
  mf_function *f;
  mf_arena *arena;
  source first_draft;
  uint32_t *key_of_vreg; // only of those with several definitions
  MF_VECTOR(key_data) keys;
  atom_data *atoms;
  uint32_t atom_count;
  mf_ids current_atoms, phi_inputs;
  mf_map at_end; // from an atom and a block to a source
  MF_VECTOR(draft_data) drafts;
  mf_arcs reads, draft_inputs; // to sources
  mf_arcs arcs;                // of the finished graph
  uint32_t node_count;
  uint64_t *from_outside;
} builder;

// NULL for a virtual register that needs no atoms.
static key_data *key_at(const builder *b, uint32_t key) {
  if (!mf_is_virtual(key))
    return &b->keys.items[key];
  uint32_t index = b->key_of_vreg[key - MF_FIRST_VREG];
  return index ? &b->keys.items[index] : NULL;
}

static mf_lanes run_starts(mf_lanes lanes) { return lanes & ~(lanes << 1); }

// Each of these lanes lies in an atom that `lanes` overlap, and each such atom has one.
static mf_lanes one_lane_per_atom(const key_data *key, mf_lanes lanes) {
  return (lanes & key->cuts) | run_starts(lanes);
}

static uint32_t atom_of_first(const key_data *key, mf_lanes lanes) {
  return key->first_atom + (uint32_t)__builtin_popcountll(key->cuts & (lanes ^ (lanes - 1)));
}

static void cut_operand(builder *b, mf_operand operand) {
  const mf_value *value = mf_value_of(b->f, operand);
  if (value->kind == MF_VALUE_REG_MASK) {
    const uint64_t *preserved = mf_preserved_units(b->f, value);
    for (uint32_t key = 0; key < MF_UNIT_GROUPS; key++)
      b->keys.items[key].cuts |= preserved[key] ^ preserved[key] << 1;
  }
  if (value->kind != MF_VALUE_REG || (mf_is_virtual(value->reg) && !key_at(b, value->reg)))
    return;
  mf_tracks tracks = mf_tracks_of(b->f, value);
  MF_EACH_TRACK (track, tracks) {
    key_data *key = key_at(b, track->key);
    if (mf_is_write(value)) {
      key->cuts |= track->lanes ^ track->lanes << 1;
      key->written |= track->lanes;
    } else {
      key->read |= track->lanes;
    }
  }
}

static void cut_atoms(builder *b) {
  const mf_function *f = b->f;
  MF_EXTEND(b->arena, b->keys, MF_PHYSICAL_KEYS);
  b->key_of_vreg = MF_NEW(b->arena, uint32_t, f->vregs.count);
  for (uint32_t index = 0; index < f->vregs.count; index++)
    if (f->vregs.items[index].defs.count > 1) {
      b->key_of_vreg[index] = b->keys.count;
      MF_PUSH(b->arena, b->keys, (key_data){0});
    }
  for (mf_inst inst = 1; inst < f->insts.count; inst++)
    if (mf_inst_at(f, inst)->block && !mf_is_debug(f, inst))
      MF_EACH_OPERAND (operand, f, inst)
        cut_operand(b, operand);
  MF_EACH_ITEM (key, b->keys) {
    key->first_atom = b->atom_count;
    b->atom_count += (uint32_t)__builtin_popcountll(key->cuts) + 1;
  }
  b->atoms = MF_NEW(b->arena, atom_data, b->atom_count);
}

static source new_draft(builder *b, uint32_t atom, mf_block block) {
  MF_PUSH(b->arena, b->drafts, (draft_data){atom, block, 0});
  return b->first_draft + b->drafts.count - 1;
}

static void make_current(builder *b, uint32_t atom, mf_block block, source current) {
  if (b->atoms[atom].block != block)
    MF_PUSH(b->arena, b->current_atoms, atom);
  b->atoms[atom].source = current;
  b->atoms[atom].block = block;
}

static source source_in(builder *b, uint32_t atom, mf_block block) {
  if (b->atoms[atom].block != block)
    make_current(b, atom, block, new_draft(b, atom, block));
  return b->atoms[atom].source;
}

static source source_at_end(builder *b, uint32_t atom, mf_block block) {
  uint64_t *found = mf_map_slot(&b->at_end, mf_pair(atom, block));
  if (!*found)
    *found = new_draft(b, atom, block);
  return (source)*found;
}

static void link_to_only_def(builder *b, mf_operand use) {
  const mf_value *value = mf_value_of(b->f, use);
  mf_operand def = mf_only_def(b->f, value->reg);
  mf_subreg part = mf_value_of(b->f, def)->subreg;
  if (def && (!part || mf_lanes_of(b->f, value) & mf_subreg_lanes(part)))
    MF_PUSH(b->arena, b->arcs, (mf_arc){use, def});
  if (!def || (part && mf_lanes_of(b->f, value) & ~mf_subreg_lanes(part)))
    mf_bit_set(b->from_outside, use);
}

static inline void link_read(builder *b, mf_operand use, mf_block block,
                             source (*find)(builder *b, uint32_t atom, mf_block block)) {
  mf_tracks tracks = mf_tracks_of(b->f, mf_value_of(b->f, use));
  MF_EACH_TRACK (track, tracks) {
    const key_data *key = key_at(b, track->key);
    if (track->lanes & ~key->written)
      mf_bit_set(b->from_outside, use);
    for (mf_lanes lanes = one_lane_per_atom(key, track->lanes & key->written); lanes; lanes &= lanes - 1)
      MF_PUSH(b->arena, b->reads, (mf_arc){use, find(b, atom_of_first(key, lanes), block)});
  }
}

static bool is_written_by(const builder *b, source current, mf_inst inst) {
  if (current < b->first_draft)
    return mf_owner_of(b->f, current) == inst;
  return b->drafts.items[current - b->first_draft].inst == inst;
}

// With no definition, the lanes get their value from outside. That yields to a definition beside it.
static void write_lanes(builder *b, mf_inst inst, mf_operand write, mf_track track, mf_operand def) {
  const key_data *key = key_at(b, track.key);
  mf_block block = mf_inst_at(b->f, inst)->block;
  bool is_masked = mf_is_masked_write(b->f, write);
  for (mf_lanes lanes = one_lane_per_atom(key, track.lanes & key->read); lanes; lanes &= lanes - 1) {
    uint32_t atom = atom_of_first(key, lanes);
    source current = is_masked ? source_in(b, atom, block) : b->atoms[atom].source;
    if (!is_masked && (b->atoms[atom].block != block || !is_written_by(b, current, inst))) {
      make_current(b, atom, block, def ? def : b->first_draft);
    } else if (def && def != current) {
      source both = b->atoms[atom].source = new_draft(b, atom, 0);
      MF_LAST(b->drafts).inst = inst;
      MF_PUSH(b->arena, b->draft_inputs, (mf_arc){both, current});
      MF_PUSH(b->arena, b->draft_inputs, (mf_arc){both, def});
    }
  }
}

static void link_write(builder *b, mf_inst inst, mf_operand operand) {
  const mf_value *value = mf_value_of(b->f, operand);
  if (value->kind == MF_VALUE_REG_MASK)
    for (uint32_t key = 0; key < MF_UNIT_GROUPS; key++)
      write_lanes(b, inst, operand, (mf_track){key, mf_effect_of(b->f, operand, key).ended}, 0);
  if (!mf_is_write(value) || mf_only_def(b->f, value->reg))
    return;
  mf_tracks tracks = mf_tracks_of(b->f, value);
  MF_EACH_TRACK (track, tracks) {
    if (value->flags & MF_UNDEF && mf_is_virtual(track->key))
      write_lanes(b, inst, operand, (mf_track){track->key, ~track->lanes}, 0);
    write_lanes(b, inst, operand, *track, operand);
  }
}

static void link_reads(builder *b, mf_inst inst, mf_block block) {
  MF_EACH_OPERAND (operand, b->f, inst) {
    const mf_value *value = mf_value_of(b->f, operand);
    if (!mf_is_read(value))
      continue;
    if (mf_is_virtual(value->reg) && !key_at(b, value->reg))
      link_to_only_def(b, operand);
    else if (mf_may_be_masked(b->f, value) && mf_whole_input(b->f, operand))
      MF_PUSH(b->arena, b->arcs, (mf_arc){operand, mf_whole_input(b->f, operand)});
    else if (mf_is_virtual(value->reg) && mf_incoming_block(b->f, operand))
      MF_PUSH(b->arena, b->phi_inputs, operand);
    else
      link_read(b, operand, block, source_in);
  }
}

static void link_block(builder *b, mf_block block) {
  const mf_function *f = b->f;
  MF_EACH_INST (inst, f, block) {
    MF_EACH_MEMBER (member, f, inst)
      if (!mf_is_debug(f, member))
        link_reads(b, member, block);
    MF_EACH_MEMBER (member, f, inst)
      MF_EACH_OPERAND (operand, f, member)
        link_write(b, inst, operand);
  }
  while (b->current_atoms.count) {
    uint32_t atom = MF_POP(b->current_atoms);
    source current = b->atoms[atom].source;
    *mf_map_slot(&b->at_end, mf_pair(atom, block)) = current;
    if (current < b->first_draft || !b->drafts.items[current - b->first_draft].block)
      MF_PUSH(b->arena, b->atoms[atom].writer_ranks, mf_block_rank(b->f, block));
  }
}

static void link_draft(builder *b, source draft, uint32_t atom, mf_block block) {
  mf_block dominator = mf_skip_to_dominator(b->f, block, &b->atoms[atom].writer_ranks);
  if (dominator) {
    MF_PUSH(b->arena, b->draft_inputs, (mf_arc){draft, source_at_end(b, atom, dominator)});
    return;
  }
  const mf_ids *preds = &mf_block_at(b->f, block)->preds;
  if (block == b->f->first_block || !preds->count)
    MF_PUSH(b->arena, b->draft_inputs, (mf_arc){draft, b->first_draft});
  MF_EACH_ITEM (pred, *preds)
    MF_PUSH(b->arena, b->draft_inputs, (mf_arc){draft, source_at_end(b, atom, *pred)});
}

static void link_drafts(builder *b) {
  for (uint32_t atom = 0; atom < b->atom_count; atom++)
    mf_sort_ids(&b->atoms[atom].writer_ranks);
  for (uint32_t index = 1; index < b->drafts.count; index++)
    if (b->drafts.items[index].block)
      link_draft(b, b->first_draft + index, b->drafts.items[index].atom, b->drafts.items[index].block);
}

// What a source amounts to in the finished graph.
typedef struct {
  uint32_t node; // or none
  bool from_outside;
} outcome;

typedef struct {
  builder *b;
  mf_components components;
  outcome *outcomes;     // of the components
  uint32_t *linked_from; // for each node, the last that took it as an input
} finisher;

// Makes what the source amounts to an input of the node, once. True if part of it comes from outside.
static bool add_input(finisher *finish, uint32_t node, uint32_t taker, source from) {
  builder *b = finish->b;
  outcome input = from < b->first_draft ? (outcome){from, false}
                                        : finish->outcomes[finish->components.of_node[from - b->first_draft]];
  if (input.node && finish->linked_from[input.node] != taker) {
    finish->linked_from[input.node] = taker;
    MF_PUSH(b->arena, b->arcs, (mf_arc){node, input.node});
  }
  return input.from_outside;
}

static outcome finish_component(finisher *finish, const mf_graph *inputs, uint32_t component) {
  builder *b = finish->b;
  uint32_t first_arc = b->arcs.count;
  bool from_outside = false;
  MF_EACH_TARGET (draft, finish->components.members, component) {
    from_outside |= *draft == 0;
    MF_EACH_TARGET (input, *inputs, *draft)
      from_outside |= add_input(finish, b->node_count, b->first_draft + component, *input);
  }
  switch (b->arcs.count - first_arc) {
  case 0: return (outcome){0, true};
  case 1: return (outcome){MF_POP(b->arcs).to, from_outside};
  default: return (outcome){b->node_count++, from_outside};
  }
}

static void dissolve_drafts(builder *b) {
  mf_arcs between = {0};
  MF_EACH_ITEM (arc, b->draft_inputs) {
    arc->from -= b->first_draft;
    if (arc->to >= b->first_draft)
      MF_PUSH(b->arena, between, (mf_arc){arc->from, arc->to - b->first_draft});
  }
  mf_graph inputs = mf_graph_of(b->arena, b->drafts.count, &b->draft_inputs);
  finisher finish = {b, mf_find_components(b->arena, b->drafts.count, &between),
                     MF_NEW(b->arena, outcome, b->drafts.count),
                     MF_NEW(b->arena, uint32_t, (size_t)b->first_draft + b->drafts.count)};
  for (uint32_t component = 0; component < finish.components.members.node_count; component++)
    finish.outcomes[component] = finish_component(&finish, &inputs, component);
  MF_EACH_ITEM (read, b->reads)
    if (add_input(&finish, read->from, read->from, read->to))
      mf_bit_set(b->from_outside, read->from);
}

static const mf_reaching *build(mf_function *f, mf_arena *arena) {
  mf_arena *scratch = mf_arena_child(arena);
  builder b = {.f = f,
               .arena = scratch,
               .first_draft = f->operands.count,
               .at_end.arena = scratch,
               .node_count = f->operands.count,
               .from_outside = mf_bitset_new(arena, f->operands.count)};
  new_draft(&b, 0, 0);
  cut_atoms(&b);
  MF_EACH_BLOCK (block, f)
    link_block(&b, block);
  MF_EACH_ITEM (input, b.phi_inputs)
    link_read(&b, *input, mf_incoming_block(f, *input), source_at_end);
  link_drafts(&b);
  dissolve_drafts(&b);
  mf_graph inputs = mf_graph_of(arena, b.node_count, &b.arcs);
  mf_graph readers = mf_reversed_graph_of(arena, b.node_count, &b.arcs);
  mf_reaching *reaching = MF_NEW(arena, mf_reaching, 1);
  *reaching = (mf_reaching){b.first_draft,  b.node_count,    inputs.starts, inputs.targets,
                            readers.starts, readers.targets, b.from_outside};
  mf_arena_free(scratch);
  return reaching;
}

const mf_reaching *mf_reaching_definitions(mf_function *f) {
  struct mf_analyses *all = mf_analyses_of(f);
  if (!all->reaching || all->reaching_version != f->version) {
    mf_arena_free(all->reaching_arena);
    all->reaching = NULL;
    all->reaching_arena = mf_arena_child(f->arena);
    all->reaching = build(f, all->reaching_arena);
    all->reaching_version = f->version;
    all->steps_without_graph = 0;
  }
  return all->reaching;
}

const mf_reaching *mf_reaching_if_it_pays(mf_function *f) {
  enum { INSTS_PER_STEP = 4 };
  struct mf_analyses *all = mf_analyses_of(f);
  bool is_built = all->reaching && all->reaching_version == f->version;
  return is_built || ++all->steps_without_graph > f->insts.count / INSTS_PER_STEP ? mf_reaching_definitions(f)
                                                                                  : NULL;
}
