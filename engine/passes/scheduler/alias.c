// Reasons why two accesses cannot touch the same bytes.
#include "ir/memory.h"
#include "passes/scheduler/effects.h"
#include "support/scan.h"

// Buffers and constants lie in global memory, and a flat pointer reaches anything.
static mf_address_space memory_of(const mf_access *access) {
  switch (access->address_space) {
  case MF_SPACE_REGION:
  case MF_SPACE_LOCAL:
  case MF_SPACE_PRIVATE: return access->address_space;
  case MF_SPACE_FLAT: return MF_SPACE_FLAT;
  default: return access->address_space <= MF_SPACE_BUFFER_STRIDED_POINTER ? MF_SPACE_GLOBAL : MF_SPACE_FLAT;
  }
}

static bool in_other_memories(const mf_access *a, const mf_access *b) {
  return memory_of(a) != memory_of(b) && memory_of(a) != MF_SPACE_FLAT && memory_of(b) != MF_SPACE_FLAT;
}

static bool spans_apart(int64_t a, uint64_t a_size, int64_t b, uint64_t b_size) {
  return a < b ? (uint64_t)b - (uint64_t)a >= a_size : (uint64_t)a - (uint64_t)b >= b_size;
}

// The memory operand of a buffer access names the resource, and not the address within it.
static bool has_true_offset(const mf_access *access) {
  return access->base_kind != MF_BASE_CUSTOM && access->address_space < MF_SPACE_BUFFER_FAT_POINTER;
}

static bool is_noalias_argument_apart(const mf_pointer *argument, const mf_pointer *other) {
  return argument->object_kind == MF_OBJECT_NOALIAS_ARGUMENT && other->object_kind != MF_OBJECT_UNKNOWN &&
         other->object != argument->object;
}

static bool is_whole_global(const mf_access *access) {
  return access->pointer.object_kind == MF_OBJECT_GLOBAL && access->pointer.object == access->base;
}

static bool in_other_objects(const mf_access *a, const mf_access *b) {
  return (a->is_spill_slot && b->base_kind) || (b->is_spill_slot && a->base_kind) ||
         (is_whole_global(a) && is_whole_global(b) && a->address_space != MF_SPACE_LOCAL) ||
         is_noalias_argument_apart(&a->pointer, &b->pointer) ||
         is_noalias_argument_apart(&b->pointer, &a->pointer);
}

static bool is_address(mf_named name) {
  return name == MF_NAMED_addr || name == MF_NAMED_vaddr || name == MF_NAMED_saddr ||
         name == MF_NAMED_srsrc || name == MF_NAMED_soffset || name == MF_NAMED_sbase;
}

// A buffer's `vaddr` is an index, an offset or a pointer, and only the opcode's name says which.
static unsigned addressing_of(mf_opcode opcode) {
  static const char modes[][8] = {"_OFFEN", "_IDXEN", "_BOTHEN", "_ADDR64"};
  mf_text name = mf_target_name(MF_NAMES_OPCODE, opcode);
  for (unsigned mode = 0; mode < MF_COUNT(modes); mode++)
    if (mf_text_find(name, modes[mode]))
      return mode + 1;
  return 0;
}

static bool has_address_of(const mf_function *f, mf_inst inst, mf_inst other) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  for (unsigned index = 0, count = mf_opcode_operand_count(opcode); index < count; index++) {
    mf_named name = mf_opcode_operand(opcode, index).name;
    if (!is_address(name))
      continue;
    mf_operand own = mf_operand_of(f, inst, index);
    mf_operand twin = mf_named_operand(f, other, name);
    if (!own || !twin || mf_has_flag(f, own, MF_UNDEF) ||
        !mf_values_equal(mf_value_of(f, own), mf_value_of(f, twin)))
      return false;
  }
  return true;
}

static bool has_same_address(const mf_function *f, mf_inst a, mf_inst b) {
  if (!has_address_of(f, a, b))
    return false;
  mf_opcode first = mf_opcode_of(f, a);
  mf_opcode second = mf_opcode_of(f, b);
  return first == second || (has_address_of(f, b, a) && (!mf_named_operand(f, a, MF_NAMED_srsrc) ||
                                                         addressing_of(first) == addressing_of(second)));
}

// The plain byte offset of an instruction that has an address to add it to, or NULL.
static const mf_value *offset_of(const mf_function *f, mf_inst inst) {
  const mf_value *offset = mf_value_of(f, mf_named_operand(f, inst, MF_NAMED_offset));
  bool has_base = mf_named_operand(f, inst, MF_NAMED_addr) || mf_named_operand(f, inst, MF_NAMED_vaddr) ||
                  mf_named_operand(f, inst, MF_NAMED_saddr) || mf_named_operand(f, inst, MF_NAMED_srsrc);
  bool is_plain = mf_accesses_of(f, inst).count == 1 && !mf_inst_is(f, inst, MF_IS_MTBUF);
  return offset->kind == MF_VALUE_IMM && has_base && is_plain ? offset : NULL;
}

static bool at_other_offsets(const mf_function *f, mf_inst a, const mf_access *of_a, mf_inst b,
                             const mf_access *of_b) {
  const mf_value *first = offset_of(f, a);
  const mf_value *second = first ? offset_of(f, b) : NULL;
  return second && of_a->address_space == of_b->address_space &&
         spans_apart(first->imm, of_a->size, second->imm, of_b->size) && has_same_address(f, a, b);
}

static bool are_apart(const mf_function *f, mf_inst a, const mf_access *of_a, mf_inst b,
                      const mf_access *of_b) {
  if (!((of_a->flags | of_b->flags) & MF_ACCESS_STORE) || in_other_memories(of_a, of_b))
    return true;
  if (of_a->base_kind && of_a->base_kind == of_b->base_kind && of_a->base == of_b->base) {
    if (of_a->offset == of_b->offset)
      return false;
    if (has_true_offset(of_a) && spans_apart(of_a->offset, of_a->size, of_b->offset, of_b->size))
      return true;
  } else if (in_other_objects(of_a, of_b) || mf_metadata_separates(f, of_a, of_b)) {
    return true;
  }
  return at_other_offsets(f, a, of_a, b, of_b);
}

static bool members_conflict(const mf_function *f, mf_inst a, mf_inst b) {
  mf_accesses first = mf_accesses_of(f, a);
  mf_accesses second = mf_accesses_of(f, b);
  for (uint32_t i = 0; i < first.count; i++)
    for (uint32_t j = 0; j < second.count; j++)
      if (!are_apart(f, a, &first.items[i], b, &second.items[j]))
        return true;
  return false;
}

bool mf_may_conflict(const mf_function *f, mf_inst a, mf_inst b) {
  // An export touches no memory, but the last one may release the wave's outputs.
  if (mf_inst_is(f, a, MF_IS_EXP) || mf_inst_is(f, b, MF_IS_EXP))
    return mf_side_effect_of(f, a) == mf_side_effect_of(f, b);
  MF_EACH_MEMBER (first, f, a)
    MF_EACH_MEMBER (second, f, b)
      if (members_conflict(f, first, second))
        return true;
  return false;
}
