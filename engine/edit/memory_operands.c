#include "edit/memory_operands.h"

#include "analysis/alias.h"
#include "ir/mutate.h"
#include "target/families.h"

enum { MOST_COPIES = 4 };

// It has a say in which bytes are touched. The footprint covers what the cache policy has to do with that.
static bool is_address(const mf_function *f, mf_operand operand) {
  mf_opcode opcode = mf_opcode_of(f, mf_operand_at(f, operand)->inst);
  unsigned index = mf_index_of(f, operand);
  if (index < mf_opcode_def_count(opcode) || index >= mf_opcode_operand_count(opcode))
    return false;
  mf_operand_desc desc = mf_opcode_operand(opcode, index);
  // The memory operand of an image names only the resource.
  if (mf_opcode_named(opcode, MF_NAMED_dmask) >= 0)
    return desc.name == MF_NAMED_srsrc || desc.name == MF_NAMED_rsrc;
  return desc.tied_to < 0 && desc.name != MF_NAMED_vdata && desc.name != MF_NAMED_sdata &&
         desc.name != MF_NAMED_data0 && desc.name != MF_NAMED_data1 && desc.name != MF_NAMED_cpol;
}

static mf_value behind_copies(const mf_function *f, mf_value value) {
  for (unsigned steps = 0; steps < MOST_COPIES && value.kind == MF_VALUE_REG && !value.subreg; steps++) {
    mf_operand def = mf_only_def(f, value.reg);
    mf_inst inst = mf_operand_at(f, def)->inst;
    if (!def || mf_value_of(f, def)->subreg || mf_explicit_count(f, inst) != 2 ||
        (mf_opcode_of(f, inst) != MF_OP_COPY && !mf_inst_is(f, inst, MF_IS_isMoveImm)))
      break;
    value = *mf_value_of(f, def + 1);
  }
  return value;
}

static bool are_same(const mf_function *f, mf_value a, mf_value b) {
  a = behind_copies(f, a);
  b = behind_copies(f, b);
  return mf_values_equal(&a, &b);
}

static bool is_offset(mf_named name) {
  return name == MF_NAMED_offset || name == MF_NAMED_offset0 || name == MF_NAMED_offset1;
}

static bool has_address_of(const mf_function *f, mf_inst inst, mf_inst other, bool but_for_offset) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  MF_EACH_OPERAND (operand, f, inst) {
    unsigned index = mf_index_of(f, operand);
    if (!is_address(f, operand) || (but_for_offset && is_offset(mf_opcode_operand(opcode, index).name)))
      continue;
    mf_operand twin = opcode == mf_opcode_of(f, other)
                          ? mf_operand_of(f, other, index)
                          : mf_named_operand(f, other, mf_opcode_operand(opcode, index).name);
    if (!twin || !are_same(f, *mf_value_of(f, operand), *mf_value_of(f, twin)))
      return false;
  }
  return true;
}

// Whether the two make the same bytes of the same operands.
static bool address_alike(mf_opcode opcode, const mf_footprint *a, mf_opcode other, const mf_footprint *b) {
  bool is_understood =
      a->addressing || (a->bytes && mf_opcode_is(opcode, MF_IS_SMRD) && mf_opcode_is(other, MF_IS_SMRD));
  return a->bytes == b->bytes && a->addressing == b->addressing && a->memory == b->memory &&
         (opcode == other || is_understood || opcode == mf_opcode_without_nsa(other));
}

static bool suits(const mf_function *f, mf_inst inst, mf_accesses accesses) {
  unsigned foreign = (mf_inst_is(f, inst, MF_IS_mayLoad) ? 0 : MF_ACCESS_LOAD) |
                     (mf_inst_is(f, inst, MF_IS_mayStore) ? 0 : MF_ACCESS_STORE);
  for (uint32_t index = 0; index < accesses.count; index++)
    if (accesses.items[index].flags & foreign)
      return false;
  return accesses.count;
}

// An upper bound, where the opcode does not say.
static uint64_t bytes_of_data(const mf_function *f, mf_inst inst) {
  uint64_t bytes = 0;
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_reg_of(f, operand) && !mf_has_flag(f, operand, MF_IMPLICIT) && !is_address(f, operand))
      bytes += mf_bits_of(f, *mf_value_of(f, operand)) / 8;
  return bytes;
}

// False if the two differ in what llc must not lose. Without memory operands it assumes the worst.
static bool merge_into(mf_access *merged, const mf_access *access) {
  unsigned promises = MF_ACCESS_INVARIANT | MF_ACCESS_NON_TEMPORAL;
  unsigned duties = MF_ACCESS_LOAD | MF_ACCESS_STORE | MF_ACCESS_VOLATILE | MF_ACCESS_COOPERATIVE;
  bool agree = !((merged->flags ^ access->flags) & duties) &&
               merged->address_space == access->address_space && merged->ordering == access->ordering &&
               merged->failure_ordering == access->failure_ordering &&
               mf_text_equal(merged->sync_scope, access->sync_scope);
  merged->flags &= (access->flags & promises) | duties;
  return agree;
}

// How many bytes after the old access the new one starts, or less than 0 if that is not known.
static int64_t distance_from(const mf_function *f, const mf_footprint *own, const mf_footprint *old) {
  bool are_scalar = mf_inst_is(f, own->inst, MF_IS_SMRD) && mf_inst_is(f, old->inst, MF_IS_SMRD);
  if (own->addressing != old->addressing || !(own->addressing || are_scalar) ||
      !has_address_of(f, own->inst, old->inst, own->addressing) ||
      !has_address_of(f, old->inst, own->inst, own->addressing))
    return -1;
  return (int32_t)(own->offset - old->offset);
}

static bool share_object(const mf_access *a, const mf_access *b) {
  return a->base && b->base &&
         (a->base == b->base || (a->pointer.object_kind && a->pointer.object == b->pointer.object));
}

// Where accesses to one object are merged or split, the new one is at a known distance from an old pointer.
static mf_spelling describe_by_pointer(mf_function *f, const mf_footprint *own, const mf_footprint *olds,
                                       uint32_t count, const mf_access *merged) {
  int64_t covered = 0;
  for (const mf_footprint *old = olds; old < olds + count; old++) {
    const mf_access *access = old->accesses.items;
    if (old->accesses.count != 1 || access->size != old->bytes || access->ordering ||
        !share_object(access, olds->accesses.items))
      return 0;
    covered += old->bytes;
  }
  for (const mf_footprint *old = olds; own->bytes && old < olds + count; old++) {
    int64_t start = distance_from(f, own, old);
    if (start >= 0 && start + own->bytes <= covered)
      return mf_spell_part_of_access(f, mf_inst_at(f, old->inst)->accesses, start, merged);
  }
  return 0;
}

static mf_spelling describe_vaguely(mf_function *f, mf_inst inst, const mf_footprint *olds, uint32_t count) {
  mf_footprint own = mf_footprint_of(f, inst);
  if (!suits(f, inst, olds[0].accesses) || own.is_transfer)
    return 0;
  mf_access merged = olds[0].accesses.items[0];
  for (const mf_footprint *old = olds; old < olds + count; old++) {
    if (!old->accesses.count || old->memory != own.memory)
      return 0;
    for (uint32_t index = 0; index < old->accesses.count; index++)
      if (!merge_into(&merged, &old->accesses.items[index]))
        return 0;
  }
  merged.size = own.bytes ? own.bytes : bytes_of_data(f, inst);
  merged.alignment = merged.ordering ? merged.size : 1;
  // An instruction that was altered no longer has the operands that its old pointer went with.
  mf_spelling precise = olds->inst == inst ? 0 : describe_by_pointer(f, &own, olds, count, &merged);
  return precise || !merged.size ? precise : mf_spell_access_without_pointer(f, &merged);
}

void mf_inherit_accesses(mf_function *f, mf_inst heir, const mf_inst *olds, uint32_t count) {
  mf_footprint own = mf_footprint_of(f, heir);
  if (!own.touches)
    return;
  mf_footprint *prints = MF_NEW(f->arena, mf_footprint, count);
  for (uint32_t index = 0; index < count; index++)
    prints[index] = mf_footprint_of(f, olds[index]);
  bool is_same = count == 1 && suits(f, heir, prints[0].accesses) &&
                 address_alike(mf_opcode_of(f, heir), &own, mf_opcode_of(f, olds[0]), &prints[0]) &&
                 has_address_of(f, heir, olds[0], false) && has_address_of(f, olds[0], heir, false);
  mf_spelling accesses =
      is_same ? mf_inst_at(f, olds[0])->accesses : describe_vaguely(f, heir, prints, count);
  mf_inst_at(f, heir)->accesses = accesses;
}

void mf_describe_access(mf_function *f, mf_inst inst, int64_t address_space) {
  mf_footprint own = mf_footprint_of(f, inst);
  bool loads = mf_inst_is(f, inst, MF_IS_mayLoad);
  bool stores = mf_inst_is(f, inst, MF_IS_mayStore);
  mf_access access = {.flags = (loads ? MF_ACCESS_LOAD : 0) | (stores ? MF_ACCESS_STORE : 0),
                      .ordering = loads && stores ? MF_MONOTONIC : MF_NOT_ATOMIC,
                      .address_space = (uint32_t)address_space,
                      .size = own.bytes ? own.bytes : bytes_of_data(f, inst)};
  access.alignment = access.ordering ? access.size & -access.size : 1;
  if (address_space < 0 || address_space > MF_SPACE_BUFFER_STRIDED_POINTER || !access.flags || !access.size ||
      own.is_transfer || mf_inst_at(f, inst)->next_member)
    mf_fail(f->reporter, mf_inst_location(f, inst),
            "'describe_access' takes one load, store or atomic, and an address space from 0 to %d",
            MF_SPACE_BUFFER_STRIDED_POINTER);
  mf_spelling accesses = mf_spell_access_without_pointer(f, &access);
  mf_inst_at(f, inst)->accesses = accesses;
  mf_note_edit(f, inst);
  f->version++;
}

static void forget_place(mf_function *f, mf_inst inst, const mf_footprint *before) {
  mf_spelling accesses = describe_vaguely(f, inst, before, 1);
  mf_inst_at(f, inst)->accesses = accesses;
  mf_inst leader = mf_inst_at(f, inst)->leader;
  if (mf_opcode_of(f, leader) == MF_OP_BUNDLE)
    mf_inst_at(f, leader)->accesses = 0;
}

void mf_set_operand_of_access(mf_function *f, mf_operand operand, mf_value value, bool is_equal) {
  mf_inst inst = mf_operand_at(f, operand)->inst;
  if (is_equal || !mf_inst_at(f, inst)->accesses || mf_opcode_of(f, inst) == MF_OP_BUNDLE) {
    mf_set_value(f, operand, value);
    return;
  }
  mf_footprint before = mf_footprint_of(f, inst);
  bool moves = is_address(f, operand) && !are_same(f, *mf_value_of(f, operand), value);
  mf_set_value(f, operand, value);
  if (moves || mf_footprint_of(f, inst).addressing != before.addressing)
    forget_place(f, inst, &before);
}

void mf_set_opcode_of_access(mf_function *f, mf_inst inst, mf_opcode opcode) {
  mf_opcode old = mf_opcode_of(f, inst);
  mf_footprint before = mf_footprint_of(f, inst);
  mf_set_opcode(f, inst, opcode);
  mf_footprint after = mf_footprint_of(f, inst);
  if (before.accesses.count &&
      !(suits(f, inst, before.accesses) && address_alike(opcode, &after, old, &before)))
    forget_place(f, inst, &before);
}
