#include "plugin/diff.h"

#include "mir/envelope.h"
#include "mir/globals.h"
#include "mir/tokens.h"

// Snapshots

mf_inst mf_inst_at_offset(const mf_function *snapshot, uint32_t offset) {
  mf_inst low = 0;
  for (mf_inst high = snapshot->insts.count; high - low > 1;) {
    mf_inst middle = (low + high) / 2;
    *(mf_inst_at(snapshot, middle)->offset <= offset ? &low : &high) = middle;
  }
  uint32_t start = mf_inst_at(snapshot, low)->offset;
  return memchr(snapshot->location.source->text.start + start, '\n', offset - start) ? 0 : low;
}

// What passes carry along

typedef struct {
  const mf_function *old, *f;
  mf_arena *arena;

  MF_VECTOR(mf_vreg_edit) vregs;
  MF_VECTOR(mf_inst_edit) insts;
  MF_VECTOR(mf_block_edit) blocks;
  mf_ids erased_insts, erased_blocks;
  bool changes_blocks, changes_cfg;

  mf_ids old_lines, lines;
  bool is_indexed;
  mf_map holders;        // from a role and a spelling, to an old node that has it and its index there
  mf_names access_texts; // the spellings of single memory operands
} differ;

typedef enum { AS_OPERAND, AS_ACCESS, AS_LOCATION, AS_ANNOTATIONS, AS_IR_BLOCK } spelling_role;

static bool is_carried(const mf_value *value) { return value->kind >= MF_VALUE_REG_MASK; }

// Takes the first memory operand off a list of them.
static mf_text take_access(mf_text *rest) {
  mf_token token = {.next = rest->start};
  const char *start = NULL;
  int depth = 0;
  do {
    mf_scan_body(&token);
    start = !start && token.kind == '(' ? token.text.start : start;
    depth += (token.kind == '(') - (token.kind == ')');
  } while (token.next < mf_text_end(*rest) && (depth || !start));
  *rest = mf_text_between(token.next, mf_text_end(*rest));
  return mf_text_between(start, token.next);
}

static mf_text text_of(const mf_function *f, mf_spelling spelling) {
  return spelling ? mf_spelt(f, spelling) : (mf_text){0};
}

static void hold(differ *d, spelling_role role, uint32_t spelling, uint32_t node, uint32_t index) {
  uint64_t *slot = spelling ? mf_map_slot(&d->holders, mf_pair(role, spelling)) : NULL;
  if (slot && !*slot)
    *slot = mf_pair(node, index);
}

static void index_holders(differ *d) {
  for (mf_inst inst = 1; inst < d->old->insts.count; inst++) {
    const mf_inst_data *data = mf_inst_at(d->old, inst);
    MF_EACH_OPERAND (operand, d->old, inst)
      if (is_carried(mf_value_of(d->old, operand)))
        hold(d, AS_OPERAND, mf_value_of(d->old, operand)->spelling, inst, mf_index_of(d->old, operand));
    uint32_t index = 0;
    for (mf_text rest = text_of(d->f, data->accesses); rest.length;)
      hold(d, AS_ACCESS, mf_names_add(&d->access_texts, take_access(&rest)), inst, index++);
    hold(d, AS_LOCATION, data->debug_location, inst, 0);
    hold(d, AS_ANNOTATIONS, data->annotations, inst, 0);
  }
  for (mf_block block = 1; block < d->old->blocks.count; block++)
    hold(d, AS_IR_BLOCK, mf_block_at(d->old, block)->ir_name, block, 0);
  d->is_indexed = true;
}

static mf_carried holder_of(differ *d, spelling_role role, uint32_t spelling) {
  if (!d->is_indexed)
    index_holders(d);
  uint64_t found = mf_map_get(&d->holders, mf_pair(role, spelling));
  return (mf_carried){(uint32_t)(found >> 32), (uint32_t)found, NULL};
}

static mf_carried carry(differ *d, spelling_role role, mf_text text) {
  if (!d->is_indexed)
    index_holders(d);
  mf_carried carried =
      holder_of(d, role, mf_names_find(role == AS_ACCESS ? &d->access_texts : &d->f->spellings, text));
  carried.text = carried.inst ? NULL : mf_copy_text(d->arena, text);
  return carried;
}

// Instructions

static const char *name_of(mf_name_space space, uint32_t id) {
  return id ? mf_target_string(space, id) : NULL;
}

static bool is_same_value(const mf_value *a, const mf_value *b) {
  return mf_values_equal(a, b) && a->flags == b->flags && a->tied == b->tied &&
         a->target_flags == b->target_flags;
}

// LLVM keeps a register operand in its use list while its flags change.
static bool can_change_in_place(const mf_value *a, const mf_value *b) {
  if (a->kind != b->kind || a->tied != b->tied || (a->flags ^ b->flags) & MF_IMPLICIT)
    return false;
  return !is_carried(a) || is_same_value(a, b);
}

static mf_operand_edit describe_register(const mf_function *f, const mf_value *value) {
  bool is_virtual = mf_is_virtual(value->reg);
  return (mf_operand_edit){
      .kind = MF_EDIT_REG,
      .is_virtual = is_virtual,
      .is_def = value->flags & MF_DEF,
      .is_implicit = value->flags & MF_IMPLICIT,
      .is_killed = value->flags & MF_KILLED,
      .is_dead = value->flags & MF_DEAD,
      .is_undef = value->flags & MF_UNDEF,
      .is_early_clobber = value->flags & MF_EARLY_CLOBBER,
      .is_renamable = value->flags & MF_RENAMABLE,
      .is_internal = value->flags & MF_INTERNAL,
      .vreg = is_virtual ? mf_vreg_at(f, value->reg)->number : 0,
      .tied = value->tied,
      .physical = is_virtual ? NULL : name_of(MF_NAMES_REG, value->reg),
      .subreg = name_of(MF_NAMES_SUBREG, value->subreg),
  };
}

static mf_operand_edit describe_operand(differ *d, const mf_value *value) {
  if (value->kind == MF_VALUE_REG)
    return describe_register(d->f, value);
  mf_operand_edit edit = {.target_flag = name_of(MF_NAMES_OPERAND_FLAG, value->target_flags)};
  if (is_carried(value)) {
    edit.kind = MF_EDIT_CARRIED;
    edit.carried = carry(d, AS_OPERAND, mf_spelt(d->f, value->spelling));
  } else {
    edit.kind = value->kind == MF_VALUE_BLOCK ? MF_EDIT_BLOCK : MF_EDIT_IMM;
    edit.number = value->kind == MF_VALUE_BLOCK ? value->block : value->imm;
    edit.subreg = value->kind == MF_VALUE_SUBREG ? name_of(MF_NAMES_SUBREG, (uint32_t)value->imm) : NULL;
  }
  return edit;
}

static void describe_operands(differ *d, const mf_inst_data *was, mf_inst_edit *edit) {
  mf_operand_edit *operands = MF_NEW(d->arena, mf_operand_edit, edit->operand_count);
  for (uint32_t n = 0; n < edit->operand_count; n++) {
    const mf_value *value = mf_value_of(d->f, mf_operand_of(d->f, edit->inst, n));
    const mf_value *old = n < was->operand_count ? mf_value_of(d->old, was->first_operand + n) : NULL;
    operands[n] = describe_operand(d, value);
    operands[n].is_changed = !old || !is_same_value(old, value);
    edit->kept_count += edit->kept_count == n && old && can_change_in_place(old, value);
  }
  edit->operands = operands;
}

static void describe_accesses(differ *d, mf_spelling spelling, mf_inst_edit *edit) {
  MF_VECTOR(mf_carried) accesses = {0};
  for (mf_text rest = text_of(d->f, spelling); rest.length;)
    MF_PUSH(d->arena, accesses, carry(d, AS_ACCESS, take_access(&rest)));
  edit->has_new_accesses = true;
  edit->accesses = accesses.items;
  edit->access_count = accesses.count;
}

static bool is_same_inst(const differ *d, const mf_inst_data *was, const mf_inst_data *now) {
  if (was->opcode != now->opcode || was->flags != now->flags || was->operand_count != now->operand_count ||
      was->accesses != now->accesses || was->debug_location != now->debug_location ||
      was->annotations != now->annotations)
    return false;
  for (uint32_t n = 0; n < now->operand_count; n++)
    if (!is_same_value(mf_value_of(d->old, was->first_operand + n),
                       mf_value_of(d->f, now->first_operand + n)))
      return false;
  return true;
}

static void compare_inst(differ *d, mf_inst inst) {
  bool is_old = inst < d->old->insts.count;
  const mf_inst_data *was = mf_inst_at(d->old, is_old ? inst : 0);
  const mf_inst_data *now = mf_inst_at(d->f, inst);
  if (is_old && is_same_inst(d, was, now))
    return;
  mf_inst origin = is_old ? inst : mf_inst_at_offset(d->old, now->offset);
  mf_inst_edit edit = {
      .inst = inst,
      .origin = mf_opcode_of(d->old, origin) == now->opcode ? origin : 0,
      .opcode = name_of(MF_NAMES_OPCODE, now->opcode),
      .flags = now->flags,
      .operand_count = now->operand_count,
      .location_of = holder_of(d, AS_LOCATION, now->debug_location).inst,
      .annotations_of = holder_of(d, AS_ANNOTATIONS, now->annotations).inst,
  };
  describe_operands(d, was, &edit);
  if (was->accesses != now->accesses)
    describe_accesses(d, now->accesses, &edit);
  MF_PUSH(d->arena, d->insts, edit);
}

// Blocks

static bool has_same_lines(const differ *d) {
  if (d->old_lines.count != d->lines.count)
    return false;
  for (uint32_t n = 0; n < d->lines.count; n++) {
    mf_inst inst = d->lines.items[n];
    if (d->old_lines.items[n] != inst || mf_inst_at(d->old, inst)->leader != mf_inst_at(d->f, inst)->leader)
      return false;
  }
  return true;
}

static void compare_lines(differ *d, mf_block was, mf_block_edit *edit, uint64_t *remains) {
  d->old_lines.count = d->lines.count = 0;
  if (was)
    mf_list_lines(d->old, was, d->arena, &d->old_lines);
  mf_list_lines(d->f, edit->block, d->arena, &d->lines);
  MF_EACH_ITEM (inst, d->lines) {
    mf_bit_set(remains, *inst);
    compare_inst(d, *inst);
  }
  if (has_same_lines(d))
    return;
  mf_line_edit *lines = MF_NEW(d->arena, mf_line_edit, d->lines.count);
  for (uint32_t n = 0; n < d->lines.count; n++)
    lines[n] = (mf_line_edit){d->lines.items[n], mf_inst_at(d->f, d->lines.items[n])->leader};
  edit->has_new_lines = true;
  edit->lines = lines;
  edit->line_count = d->lines.count;
}

static void compare_edges(const differ *d, const mf_block_data *was, mf_block_edit *edit) {
  const mf_block_data *now = mf_block_at(d->f, edit->block);
  mf_edge_edit *edges = MF_NEW(d->arena, mf_edge_edit, now->succs.count);
  edit->has_new_edges = was->succs.count != now->succs.count;
  for (uint32_t n = 0; n < now->succs.count; n++) {
    edges[n] = (mf_edge_edit){now->succs.items[n].block, now->succs.items[n].probability};
    edit->has_new_edges = edit->has_new_edges || was->succs.items[n].block != edges[n].block ||
                          was->succs.items[n].probability != edges[n].probability;
  }
  edit->edges = edges;
  edit->edge_count = now->succs.count;
}

static void compare_live_ins(const differ *d, const mf_block_data *was, mf_block_edit *edit) {
  const mf_block_data *now = mf_block_at(d->f, edit->block);
  mf_live_in_edit *live_ins = MF_NEW(d->arena, mf_live_in_edit, now->live_ins.count);
  edit->has_new_live_ins = was->live_ins.count != now->live_ins.count;
  for (uint32_t n = 0; n < now->live_ins.count; n++) {
    mf_live_in live = now->live_ins.items[n];
    live_ins[n] = (mf_live_in_edit){name_of(MF_NAMES_REG, live.reg), live.lanes};
    edit->has_new_live_ins = edit->has_new_live_ins || was->live_ins.items[n].reg != live.reg ||
                             was->live_ins.items[n].lanes != live.lanes;
  }
  edit->live_ins = live_ins;
  edit->live_in_count = now->live_ins.count;
}

static void compare_block(differ *d, mf_block block, uint64_t *remains) {
  mf_block was = block < d->old->blocks.count ? block : 0;
  mf_block_edit edit = {.block = block};
  if (!was)
    edit.ir_block_of = holder_of(d, AS_IR_BLOCK, mf_block_at(d->f, block)->ir_name).inst;
  compare_lines(d, was, &edit, remains);
  compare_edges(d, mf_block_at(d->old, was), &edit);
  compare_live_ins(d, mf_block_at(d->old, was), &edit);
  d->changes_cfg |=
      !was || edit.has_new_edges || mf_block_at(d->old, was)->next != mf_block_at(d->f, block)->next;
  d->changes_blocks |= edit.has_new_lines || edit.has_new_live_ins;
  MF_PUSH(d->arena, d->blocks, edit);
}

// The function

// A clause that was refused may leave a register behind that nothing mentions.
static void compare_vregs(differ *d) {
  for (uint32_t n = 0; n < d->f->vregs.count; n++) {
    const mf_vreg_data *vreg = &d->f->vregs.items[n];
    const mf_vreg_extras *extras = mf_extras_of(d->f, MF_FIRST_VREG + n);
    bool is_new = n >= d->old->vregs.count;
    if (is_new ? !vreg->defs.count && !vreg->uses.count && !extras->debug_uses.count
               : vreg->class == d->old->vregs.items[n].class && !extras->preferred)
      continue;
    mf_value hint = mf_use(extras->preferred);
    mf_operand_edit preferred = describe_register(d->f, &hint);
    MF_PUSH(d->arena, d->vregs,
            (mf_vreg_edit){vreg->number, is_new, name_of(MF_NAMES_CLASS, vreg->class), extras->preferred != 0,
                           preferred.physical, preferred.vreg});
  }
}

const mf_edits *mf_find_edits(const mf_function *snapshot, const mf_function *f) {
  differ d = {.old = snapshot, .f = f, .arena = f->arena};
  d.holders.arena = d.access_texts.arena = f->arena;
  uint64_t *remains = mf_bitset_new(f->arena, f->insts.count);
  compare_vregs(&d);
  MF_EACH_BLOCK (block, f)
    compare_block(&d, block, remains);
  for (mf_inst inst = 1; inst < snapshot->insts.count; inst++)
    if (!mf_bit(remains, inst))
      MF_PUSH(f->arena, d.erased_insts, inst);
  for (mf_block block = 1; block < snapshot->blocks.count; block++)
    if (mf_block_at(f, block)->is_erased)
      MF_PUSH(f->arena, d.erased_blocks, block);
  mf_global_edit *globals = MF_NEW(f->arena, mf_global_edit, f->new_globals.count);
  for (uint32_t n = 0; n < f->new_globals.count; n++)
    globals[n] =
        (mf_global_edit){f->new_globals.items[n].name, f->new_globals.items[n].bytes, MF_GLOBAL_ALIGNMENT};
  mf_edits edits = {.inst_limit = f->insts.count,
                    .block_limit = f->blocks.count,
                    .changes_cfg = d.changes_cfg || d.erased_blocks.count,
                    .vreg_count = d.vregs.count,
                    .inst_count = d.insts.count,
                    .block_count = d.blocks.count,
                    .erased_inst_count = d.erased_insts.count,
                    .erased_block_count = d.erased_blocks.count,
                    .global_count = f->new_globals.count,
                    .globals = globals,
                    .vregs = d.vregs.items,
                    .insts = d.insts.items,
                    .blocks = d.blocks.items,
                    .erased_insts = d.erased_insts.items,
                    .erased_blocks = d.erased_blocks.items};
  bool has_any =
      edits.changes_cfg || d.changes_blocks || edits.vreg_count || edits.inst_count || edits.global_count;
  return has_any ? memcpy(MF_NEW(f->arena, mf_edits, 1), &edits, sizeof edits) : NULL;
}
