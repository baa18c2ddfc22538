// A physical register is read only where some of it is live: listed as a live-in or defined in the block, and
// neither killed, dead nor clobbered since.
#include "mir/envelope.h"
#include "mir/tokens.h"
#include "verify/verifier.h"

typedef struct {
  mf_block block; // the rest holds only within it
  uint16_t defined_by, ended_by;
} unit_state;

typedef struct {
  const mf_verifier *v;
  mf_block block;
  unit_state *units;
  mf_ids defined; // the units that a register mask may clobber: those whose `block` is this one
} walk;

static bool is_live(const walk *w, mf_unit unit) {
  return w->units[unit].block == w->block && !w->units[unit].ended_by;
}

static void define(walk *w, mf_reg reg) {
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t at = 0; at < units.count; at++) {
    unit_state *unit = &w->units[units.items[at]];
    bool is_known = unit->block == w->block;
    if (!is_known)
      MF_PUSH(w->v->arena, w->defined, units.items[at]);
    bool is_within_tuple = is_known && mf_reg_contains(unit->defined_by, reg) &&
                           !mf_reg_contains(unit->ended_by, unit->defined_by);
    *unit = (unit_state){w->block, is_within_tuple ? unit->defined_by : reg, 0};
  }
}

static void end(walk *w, mf_reg reg) {
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t at = 0; at < units.count; at++) {
    unit_state *unit = &w->units[units.items[at]];
    if (!mf_reg_contains(unit->ended_by, reg))
      unit->ended_by = reg;
  }
}

static void clobber(walk *w, const uint64_t *preserved) {
  uint32_t kept = 0;
  MF_EACH_ITEM (unit, w->defined) {
    if (mf_bit(preserved, *unit))
      w->defined.items[kept++] = *unit;
    else
      w->units[*unit].block = 0;
  }
  w->defined.count = kept;
}

// To LLVM, killing each part of a tuple leaves the tuple itself alive, and its passes write such code.
static bool has_live_part(const walk *w, mf_reg reg) {
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t at = 0; at < units.count; at++) {
    const unit_state *unit = &w->units[units.items[at]];
    if (unit->block == w->block && !mf_reg_contains(unit->ended_by, reg) &&
        !mf_reg_contains(unit->ended_by, unit->defined_by))
      return true;
  }
  return false;
}

// Such a read stands for all of its parts, and is checked itself.
static bool reads_larger_register(const mf_function *f, mf_inst inst, mf_reg reg) {
  MF_EACH_OPERAND (operand, f, inst) {
    mf_reg other = mf_reg_of(f, operand);
    if (mf_has_flag(f, operand, MF_IMPLICIT) && mf_is_physical(other) && other != reg &&
        mf_reg_contains(other, reg))
      return true;
  }
  return false;
}

// A function that realigns its stack may keep the old stack pointer in $sgpr34, which LLVM then reserves. MIR
// does not say when, so this goes by the alignment of the frame.
static bool may_be_base_pointer(const mf_function *f, mf_reg reg) {
  enum { STACK_ALIGNMENT = 16 };
  static const char key[] = "maxAlignment:";
  const mf_key_entry *frame = f->envelope->entries[MF_KEY_FRAME_INFO];
  const char *found =
      reg == MF_REG_SGPR34 && frame ? memmem(frame->start, frame->length, key, strlen(key)) : NULL;
  return found && (mf_leading_number(mf_skip_blanks(found + strlen(key))) > STACK_ALIGNMENT ||
                   mf_find_attribute(f, mf_text_of("stackrealign")));
}

static void check_read(const walk *w, mf_inst inst, mf_reg reg) {
  const mf_verifier *v = w->v;
  if (reg == MF_REG_EXEC || has_live_part(w, reg) || mf_is_reserved(v->f, reg) ||
      reads_larger_register(v->f, inst, reg) || may_be_base_pointer(v->f, reg))
    return;
  bool has_ended = w->units[mf_reg_units(reg).items[0]].block == w->block;
  mf_fault_at(v, MF_ERROR, inst, "%s is read here, but %s", mf_shown_reg(v, reg),
              has_ended
                  ? "an earlier instruction marks it killed or dead"
                  : "it is no live-in of the block, or a call clobbers it, and nothing defines it before");
}

static bool is_physical_write(const mf_value *value) {
  return mf_is_write(value) && mf_is_physical(value->reg);
}

// A bundle reads everything before it writes anything.
static void step(walk *w, mf_inst leader) {
  const mf_function *f = w->v->f;
  MF_EACH_MEMBER (inst, f, leader)
    MF_EACH_OPERAND (operand, f, inst)
      if (mf_is_read(mf_value_of(f, operand)) && mf_is_physical(mf_reg_of(f, operand)) &&
          !mf_is_debug(f, inst))
        check_read(w, inst, mf_reg_of(f, operand));
  MF_EACH_MEMBER (inst, f, leader)
    MF_EACH_OPERAND (operand, f, inst) {
      const mf_value *value = mf_value_of(f, operand);
      if (value->kind == MF_VALUE_REG_MASK)
        clobber(w, mf_preserved_units(f, value));
      else if (value->flags & (mf_is_read(value) ? MF_KILLED : MF_DEAD) && mf_is_physical(value->reg))
        end(w, value->reg);
    }
  MF_EACH_MEMBER (inst, f, leader)
    MF_EACH_OPERAND (operand, f, inst)
      if (is_physical_write(mf_value_of(f, operand)) && !mf_has_flag(f, operand, MF_DEAD))
        define(w, mf_reg_of(f, operand));
}

// Other live-ins may be undefined on some paths, but nothing saves or stands in for $scc.
static void check_scc_live_ins(const mf_verifier *v, const uint64_t *leaves_scc) {
  MF_EACH_BLOCK (block, v->f)
    MF_EACH_ITEM (live, mf_block_at(v->f, block)->live_ins) {
      if (live->reg != MF_REG_SCC)
        continue;
      MF_EACH_ITEM (pred, mf_block_at(v->f, block)->preds)
        if (!mf_bit(leaves_scc, *pred))
          mf_block_fault(v, block, "$scc is a live-in of %s, but is not live at the end of %s",
                         mf_shown_block(v, block), mf_shown_block(v, *pred));
      break;
    }
}

void mf_check_physical_liveness(const mf_verifier *v) {
  walk w = {.v = v, .units = MF_NEW(v->arena, unit_state, MF_UNIT_COUNT)};
  uint64_t *leaves_scc = mf_bitset_new(v->arena, v->f->blocks.count);
  MF_EACH_BLOCK (block, v->f) {
    w.block = block;
    w.defined.count = 0;
    MF_EACH_ITEM (live, mf_block_at(v->f, block)->live_ins)
      define(&w, live->reg);
    // $exec and $mode are always live, and much code names no other physical register.
    MF_EACH_INST (inst, v->f, block)
      if (mf_inst_at(v->f, inst)->filter & ~MF_FILTER_EXEC_OR_MODE)
        step(&w, inst);
    if (is_live(&w, mf_reg_units(MF_REG_SCC).items[0]))
      mf_bit_set(leaves_scc, block);
  }
  check_scc_live_ins(v, leaves_scc);
}
