// Reasons why two accesses cannot touch the same bytes.
#include "analysis/alias.h"

// One of the places that an instruction touches, and how far its memory operand can be believed.
typedef struct {
  const mf_access *access;
  mf_address_space memory;
  bool writes, is_exact, has_scopes;
  mf_inst inst;
} place;

// Memories

// Buffers and constants lie in global memory, and a flat pointer reaches anything.
static mf_address_space named_memory(const mf_access *access) {
  switch (access->address_space) {
  case MF_SPACE_REGION:
  case MF_SPACE_LOCAL:
  case MF_SPACE_PRIVATE:
  case MF_SPACE_FLAT: return access->address_space;
  default: return access->address_space <= MF_SPACE_BUFFER_STRIDED_POINTER ? MF_SPACE_GLOBAL : MF_SPACE_FLAT;
  }
}

static const mf_access undescribed = {.size = MF_UNKNOWN_SIZE};

// Where the opcode and the memory operand disagree, neither is believed.
static mf_address_space memory_of(const mf_footprint *print, const mf_access *access) {
  if (access == &undescribed)
    return print->memory;
  mf_address_space named = named_memory(access);
  return print->memory == MF_SPACE_FLAT || print->memory == named ? named : MF_SPACE_FLAT;
}

// A transfer may describe one side only. The scopes that llc gives to variables in LDS stand on both.
static place side_of(const mf_footprint *print, bool is_lds) {
  const mf_access *access = &undescribed;
  unsigned found = 0;
  for (uint32_t at = 0; at < print->accesses.count; at++)
    if ((print->accesses.items[at].address_space == MF_SPACE_LOCAL) == is_lds)
      access = found++ ? &undescribed : &print->accesses.items[at];
  return (place){.access = access,
                 .memory = is_lds ? MF_SPACE_LOCAL : memory_of(print, access),
                 .writes = print->writes != is_lds,
                 .has_scopes = is_lds,
                 .inst = print->inst};
}

static uint32_t place_count(const mf_footprint *print) {
  return print->is_transfer ? 2 : print->accesses.count ? print->accesses.count : 1;
}

static place place_at(const mf_footprint *print, uint32_t index) {
  if (print->is_transfer)
    return side_of(print, index);
  const mf_access *access = print->accesses.count ? &print->accesses.items[index] : &undescribed;
  return (place){access, memory_of(print, access), print->writes, print->is_exact, true, print->inst};
}

// Objects

static bool is_noalias_argument_apart(const mf_pointer *argument, const mf_pointer *other) {
  return argument->object_kind == MF_OBJECT_NOALIAS_ARGUMENT && other->object_kind != MF_OBJECT_UNKNOWN &&
         other->object != argument->object;
}

static bool is_whole_global(const mf_access *access) {
  return access->pointer.object_kind == MF_OBJECT_GLOBAL && access->pointer.object == access->base;
}

// No pointer leads to an argument that came on the stack. Only a tail call writes there, to pass its own.
static bool is_stack_argument_apart(const mf_function *f, const place *argument, const place *other) {
  if (!argument->access->is_immutable || argument->access->is_aliased || argument->writes ||
      other->access == &undescribed || other->access->base_kind > MF_BASE_IR)
    return false;
  mf_block block = mf_inst_at(f, other->inst)->block;
  return block && !mf_inst_is(f, mf_block_at(f, block)->last, MF_IS_isCall);
}

// All variables in LDS of unknown size start at one address.
static bool in_other_objects(const place *a, const place *b) {
  return (a->access->is_spill_slot && b->access->base_kind) ||
         (b->access->is_spill_slot && a->access->base_kind) ||
         (is_whole_global(a->access) && is_whole_global(b->access) && a->memory != MF_SPACE_LOCAL) ||
         is_noalias_argument_apart(&a->access->pointer, &b->access->pointer) ||
         is_noalias_argument_apart(&b->access->pointer, &a->access->pointer);
}

// Offsets

// Addresses wrap around at `mask` + 1.
static bool spans_apart(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size, uint64_t mask) {
  return ((b - a) & mask) >= a_size && ((a - b) & mask) >= b_size;
}

// The memory operand of a buffer access names the resource, and not the address within it.
static bool has_true_offset(const place *p) {
  return p->is_exact && p->access->base_kind != MF_BASE_CUSTOM &&
         p->access->address_space < MF_SPACE_BUFFER_FAT_POINTER;
}

static bool have_one_base(const place *a, const place *b) {
  return a->access->base_kind && a->access->base_kind == b->access->base_kind &&
         a->access->base == b->access->base;
}

static bool apart_from_one_base(const place *a, const place *b, mf_shared_values values) {
  bool never_moves = a->access->base_kind == MF_BASE_STACK_OBJECT || is_whole_global(a->access);
  return (values == MF_SAME_VALUES || never_moves) && has_true_offset(a) && has_true_offset(b) &&
         spans_apart((uint64_t)a->access->offset, a->access->size, (uint64_t)b->access->offset,
                     b->access->size, UINT32_MAX);
}

static bool is_address(mf_named name) {
  return name == MF_NAMED_addr || name == MF_NAMED_vaddr || name == MF_NAMED_saddr ||
         name == MF_NAMED_srsrc || name == MF_NAMED_soffset;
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

static bool apart_from_one_address(const mf_function *f, const mf_footprint *a, const mf_footprint *b) {
  return a->addressing && a->addressing == b->addressing && a->memory == b->memory &&
         spans_apart(a->offset, a->bytes, b->offset, b->bytes,
                     a->memory == MF_SPACE_LOCAL ? UINT16_MAX : UINT32_MAX) &&
         has_address_of(f, a->inst, b->inst) &&
         (mf_opcode_of(f, a->inst) == mf_opcode_of(f, b->inst) || has_address_of(f, b->inst, a->inst));
}

// All reasons together

// A scope may be declared anew in each round of a loop, and then speaks of that round alone.
static bool places_apart(const mf_function *f, const place *a, const place *b, mf_shared_values values) {
  if ((!a->writes && !b->writes) ||
      (a->memory != b->memory && a->memory != MF_SPACE_FLAT && b->memory != MF_SPACE_FLAT))
    return true;
  if (have_one_base(a, b))
    return apart_from_one_base(a, b, values);
  return in_other_objects(a, b) || is_stack_argument_apart(f, a, b) || is_stack_argument_apart(f, b, a) ||
         (values == MF_SAME_VALUES && a->has_scopes && b->has_scopes &&
          mf_scopes_separate(f, a->access, b->access)) ||
         (a->is_exact && b->is_exact && mf_types_separate(f, a->access, b->access));
}

// Then the instructions' own offsets are not believed against them.
static bool claim_one_address(const place *a, const place *b) {
  return have_one_base(a, b) && a->access->offset == b->access->offset;
}

static bool members_alias(const mf_function *f, const mf_footprint *a, const mf_footprint *b,
                          mf_shared_values values) {
  if (!a->touches || !b->touches)
    return false;
  // An export touches no memory, but the last one may release the wave's outputs.
  if (a->is_export || b->is_export)
    return (a->writes || a->is_transfer) && (b->writes || b->is_transfer);
  for (uint32_t i = 0; i < place_count(a); i++) {
    place first = place_at(a, i);
    for (uint32_t j = 0; j < place_count(b); j++) {
      place second = place_at(b, j);
      if (!places_apart(f, &first, &second, values))
        return values != MF_SAME_VALUES || claim_one_address(&first, &second) ||
               !apart_from_one_address(f, a, b);
    }
  }
  return false;
}

static bool aliases_any_member(const mf_function *f, const mf_footprint *a, const mf_footprint *bundle,
                               mf_shared_values values) {
  bool found = members_alias(f, a, bundle, values);
  MF_EACH_MEMBER (member, f, mf_inst_at(f, bundle->inst)->next_member) {
    mf_footprint b = mf_footprint_of(f, member);
    found = found || members_alias(f, a, &b, values);
  }
  return found;
}

bool mf_may_alias(const mf_function *f, const mf_footprint *a, const mf_footprint *b,
                  mf_shared_values values) {
  // A bundle may write an address register between its own accesses.
  if (mf_inst_at(f, a->inst)->next_member || mf_inst_at(f, b->inst)->next_member)
    values = MF_ANY_VALUES;
  bool found = aliases_any_member(f, a, b, values);
  MF_EACH_MEMBER (member, f, mf_inst_at(f, a->inst)->next_member) {
    mf_footprint print = mf_footprint_of(f, member);
    found = found || aliases_any_member(f, &print, b, values);
  }
  return found;
}
