#include "edit/bundles.h"

#include "analysis/accesses.h"
#include "edit/by_name.h"
#include "edit/repair_liveness.h"
#include "ir/bundles.h"
#include "mir/envelope.h"
#include "target/limits.h"

static mf_inst first_member(const mf_function *f, mf_inst leader) {
  return mf_opcode_of(f, leader) == MF_OP_BUNDLE ? mf_inst_at(f, leader)->next_member : leader;
}

static bool contains(const mf_value *whole, const mf_value *part) {
  return whole->reg == part->reg ||
         (mf_is_physical(whole->reg) && mf_is_physical(part->reg) && mf_reg_contains(whole->reg, part->reg));
}

static bool is_written_before(const mf_function *f, mf_inst leader, mf_operand use) {
  mf_inst own = mf_operand_at(f, use)->inst;
  for (mf_inst member = first_member(f, leader); member != own; member = mf_inst_at(f, member)->next_member)
    MF_EACH_OPERAND (def, f, member)
      if (mf_is_write(mf_value_of(f, def)) && mf_reg_of(f, def) == mf_reg_of(f, use))
        return true;
  return false;
}

static bool has_all_units(const uint64_t *units, mf_reg reg) {
  const mf_reg_info *info = &mf_reg_infos[reg];
  for (unsigned n = 0; n < info->unit_count; n++)
    if (!mf_bit(units, info->first_unit + n))
      return false;
  return true;
}

static bool concerns_header(const mf_function *f, mf_operand operand) {
  return mf_reg_of(f, operand) && !mf_has_flag(f, operand, MF_INTERNAL) &&
         !mf_is_debug(f, mf_operand_at(f, operand)->inst);
}

// Whether an operand of the header stands for one of a member.
static bool sums_up(const mf_function *f, mf_operand summary, mf_operand operand) {
  const mf_value *whole = mf_value_of(f, summary);
  const mf_value *value = mf_value_of(f, operand);
  return mf_reg_of(f, summary) && !((whole->flags ^ value->flags) & MF_DEF) &&
         (!(whole->flags & MF_UNDEF) || value->flags & (MF_UNDEF | MF_DEF)) && contains(whole, value);
}

// A header may also list the parts of what a member names.
static bool is_borne_out(const mf_function *f, mf_inst header, mf_operand summary) {
  const mf_value *listed = mf_value_of(f, summary);
  MF_EACH_MEMBER (member, f, first_member(f, header))
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (concerns_header(f, operand) && !((listed->flags ^ value->flags) & MF_DEF) &&
          contains(value, listed))
        return true;
    }
  return !mf_reg_of(f, summary);
}

static void list_in_header(mf_function *f, mf_inst header, mf_operand operand) {
  unsigned defs = 0;
  MF_EACH_OPERAND (summary, f, header) {
    if (sums_up(f, summary, operand))
      return;
    defs += mf_has_flag(f, summary, MF_DEF);
  }
  const mf_value *value = mf_value_of(f, operand);
  unsigned index = value->flags & MF_DEF ? defs : mf_inst_at(f, header)->operand_count;
  unsigned flags = value->flags & (value->flags & MF_DEF ? MF_DEF | MF_EARLY_CLOBBER : MF_UNDEF);
  mf_insert_operand(f, header, index, mf_with_flags(mf_use(value->reg), MF_IMPLICIT | flags));
  mf_repair_operand_liveness(f, mf_operand_of(f, header, index));
}

// A physical register may be written part by part.
static void mark_internal_reads(mf_function *f, mf_inst leader) {
  uint64_t written[(MF_UNIT_COUNT + 63) / 64] = {0};
  MF_EACH_MEMBER (member, f, first_member(f, leader)) {
    MF_EACH_OPERAND (use, f, mf_is_debug(f, member) ? 0 : member) {
      mf_reg reg = mf_has_flag(f, use, MF_DEF) ? 0 : mf_reg_of(f, use);
      bool is_internal =
          reg && (mf_is_virtual(reg) ? is_written_before(f, leader, use) : has_all_units(written, reg));
      if (reg && is_internal != mf_has_flag(f, use, MF_INTERNAL))
        mf_set_flags(f, use, MF_INTERNAL, is_internal);
    }
    MF_EACH_OPERAND (def, f, member)
      if (mf_is_write(mf_value_of(f, def)) && mf_is_physical(mf_reg_of(f, def)))
        mf_add_reg_units(written, mf_reg_of(f, def));
  }
}

void mf_renew_bundle(mf_function *f, mf_inst leader) {
  mark_internal_reads(f, leader);
  if (mf_opcode_of(f, leader) != MF_OP_BUNDLE)
    return;
  for (unsigned index = mf_inst_at(f, leader)->operand_count; index--;)
    if (!is_borne_out(f, leader, mf_operand_of(f, leader, index)))
      mf_remove_operand(f, leader, index);
  MF_EACH_MEMBER (member, f, first_member(f, leader))
    MF_EACH_OPERAND (operand, f, member)
      if (concerns_header(f, operand))
        list_in_header(f, leader, operand);
}

// Each register once, with the liveness flag of its last mention. A read is undefined only if all are.
static void sum_up(mf_function *f, mf_inst header, unsigned role, mf_arena *scratch, mf_values *summaries) {
  uint32_t first = summaries->count;
  MF_EACH_MEMBER (member, f, first_member(f, header))
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if ((value->flags & MF_DEF) != role || !concerns_header(f, operand))
        continue;
      uint32_t index = first;
      while (index < summaries->count && summaries->items[index].reg != value->reg)
        index++;
      unsigned defs = mf_is_virtual(value->reg) ? MF_DEF | MF_EARLY_CLOBBER : MF_DEF;
      unsigned flags = value->flags & (role ? defs : MF_UNDEF);
      if (index == summaries->count)
        MF_PUSH(scratch, *summaries, mf_with_flags(mf_use(value->reg), MF_IMPLICIT | flags));
      mf_value *summary = &summaries->items[index];
      summary->flags &= (uint16_t) ~((MF_UNDEF & ~flags) | MF_DEAD);
      summary->flags |= value->flags & (value->subreg ? MF_KILLED : MF_KILLED | MF_DEAD);
    }
}

static void fill_header(mf_function *f, mf_inst header) {
  mf_arena *scratch = mf_arena_child(f->arena);
  mf_values summaries = {0};
  sum_up(f, header, MF_DEF, scratch, &summaries);
  sum_up(f, header, 0, scratch, &summaries);
  mf_give_operands(f, header, summaries.items, summaries.count);
  mf_arena_free(scratch);
}

// None if an access has none, since that may touch anything. Those of the first access are not repeated.
static mf_spelling merged_accesses(mf_function *f, mf_inst header) {
  mf_buffer text = {.arena = f->arena};
  mf_spelling first = 0;
  MF_EACH_MEMBER (member, f, first_member(f, header)) {
    mf_spelling own = mf_inst_at(f, member)->accesses;
    if (!mf_opcode_is(mf_opcode_of(f, member), MF_IS_mayLoad) &&
        !mf_opcode_is(mf_opcode_of(f, member), MF_IS_mayStore) && mf_opcode_of(f, member) != MF_OP_INLINEASM)
      continue;
    if (!own)
      return 0;
    if (own != first) {
      mf_put(&text, first ? ", " : "");
      mf_put_text(&text, mf_spelt(f, own));
    }
    first = first ? first : own;
  }
  return first ? mf_names_add(&f->spellings, mf_text_of(mf_buffer_string(&text))) : 0;
}

static void take_after_members(mf_function *f, mf_inst header) {
  mf_inst_data *data = mf_inst_at(f, header);
  MF_EACH_MEMBER (member, f, data->next_member) {
    data->flags |= mf_inst_at(f, member)->flags & (1U << MF_FRAME_SETUP | 1U << MF_FRAME_DESTROY);
    if (!data->debug_location && !mf_is_debug(f, member))
      data->debug_location = mf_inst_at(f, member)->debug_location;
  }
}

void mf_finalize_bundle(mf_function *f, mf_inst leader) {
  bool has_header = mf_opcode_of(f, leader) == MF_OP_BUNDLE;
  if (has_header && !mf_inst_at(f, leader)->operand_count) {
    mark_internal_reads(f, leader);
    fill_header(f, leader);
    take_after_members(f, leader);
  } else {
    mf_renew_bundle(f, leader);
  }
  if (has_header)
    mf_inst_at(f, leader)->accesses = merged_accesses(f, leader);
}
