// What an instruction's memory operands (LLVM's MachineMemOperand) say, and what the embedded LLVM IR says of
// their pointers.
//
// An instruction's `accesses` is the spelling of all its memory operands, so copying that number copies them.
// The text is taken apart, and the IR looked at, only when someone first asks. The function's arena owns
// the answers, which never move.
#ifndef MF_MIR_MEMORY_H
#define MF_MIR_MEMORY_H

#include "ir/ir.h"

enum {
  MF_ACCESS_LOAD = 1 << 0,
  MF_ACCESS_STORE = 1 << 1,
  MF_ACCESS_VOLATILE = 1 << 2,
  MF_ACCESS_NON_TEMPORAL = 1 << 3,
  MF_ACCESS_DEREFERENCEABLE = 1 << 4,
  MF_ACCESS_INVARIANT = 1 << 5,
  MF_ACCESS_NO_CLOBBER = 1 << 6,  // "amdgpu-noclobber"
  MF_ACCESS_LAST_USE = 1 << 7,    // "amdgpu-last-use"
  MF_ACCESS_COOPERATIVE = 1 << 8, // "amdgpu-cooperative"
};

typedef enum {
  MF_NOT_ATOMIC,
  MF_UNORDERED,
  MF_MONOTONIC,
  MF_ACQUIRE,
  MF_RELEASE,
  MF_ACQ_REL,
  MF_SEQ_CST,
} mf_ordering;

typedef enum {
  MF_SPACE_FLAT,
  MF_SPACE_GLOBAL,
  MF_SPACE_REGION,
  MF_SPACE_LOCAL,
  MF_SPACE_CONSTANT,
  MF_SPACE_PRIVATE,
  MF_SPACE_CONSTANT_32BIT,
  MF_SPACE_BUFFER_FAT_POINTER,
  MF_SPACE_BUFFER_RESOURCE,
  MF_SPACE_BUFFER_STRIDED_POINTER,
} mf_address_space;

static inline unsigned mf_pointer_bits(uint64_t address_space) {
  switch (address_space) {
  case MF_SPACE_REGION:
  case MF_SPACE_LOCAL:
  case MF_SPACE_PRIVATE:
  case MF_SPACE_CONSTANT_32BIT: return 32;
  case MF_SPACE_BUFFER_FAT_POINTER: return 160;
  case MF_SPACE_BUFFER_RESOURCE: return 128;
  case MF_SPACE_BUFFER_STRIDED_POINTER: return 192;
  default: return 64;
  }
}

// What follows `from` or `into`. All but the first two are LLVM's pseudo source values.
typedef enum {
  MF_BASE_NONE,
  MF_BASE_IR,           // %ir.p, @global or a constant in backquotes
  MF_BASE_STACK_OBJECT, // %stack.0, %fixed-stack.0
  MF_BASE_STACK,
  MF_BASE_CONSTANT, // got, constant-pool, jump-table
  MF_BASE_CUSTOM,   // custom "GWSResource", call-entry
} mf_base_kind;

// What a pointer leads back to, through getelementptr and casts.
typedef enum {
  MF_OBJECT_UNKNOWN, // a load, a PHI, a select, a call or a constant such as poison
  MF_OBJECT_ARGUMENT,
  MF_OBJECT_NOALIAS_ARGUMENT,
  MF_OBJECT_GLOBAL,
  MF_OBJECT_ALLOCA,
  MF_OBJECT_KERNEL_ARGUMENTS, // llvm.amdgcn.kernarg.segment.ptr
} mf_object_kind;

// Values are named by spellings of the function: two are the same value exactly when the numbers are equal.
typedef struct {
  uint8_t object_kind;
  bool is_constant;   // the object is a `constant` global, or a noalias argument that is only read
  mf_spelling object; // none without an IR value
} mf_pointer;

#define MF_UNKNOWN_SIZE UINT64_MAX

typedef struct {
  uint16_t flags;
  uint8_t ordering, failure_ordering;
  uint8_t base_kind;
  bool is_spill_slot, is_immutable, is_aliased; // of a stack object, as the frame describes it
  uint32_t address_space;
  uint64_t size, alignment; // in bytes
  mf_spelling base;
  int64_t offset; // from the base
  mf_pointer pointer;
  mf_text sync_scope;
  mf_text tbaa, alias_scope, noalias; // metadata as it is spelt: "!7", or empty
} mf_access;

typedef struct {
  const mf_access *items;
  uint32_t count;
} mf_accesses;

// Of the instruction alone: ask each member of a bundle.
mf_accesses mf_accesses_of(const mf_function *f, mf_inst inst);
// For an instruction's `accesses`: one memory operand that tells the kind, size, alignment and address space.
mf_spelling mf_spell_access_without_pointer(mf_function *f, const mf_access *access);
// The memory operand of a part of the access `whole`. It keeps the pointer, and starts `start` bytes further
// on. Only the flags and the size are taken from `part`.
mf_spelling mf_spell_part_of_access(mf_function *f, mf_spelling whole, int64_t start, const mf_access *part);
// Whether !alias.scope and !noalias prove that the two touch different memory, and whether !tbaa does.
bool mf_scopes_separate(const mf_function *f, const mf_access *a, const mf_access *b);
bool mf_types_separate(const mf_function *f, const mf_access *a, const mf_access *b);

static inline bool mf_is_ordered(const mf_access *access) {
  return access->flags & MF_ACCESS_VOLATILE || access->ordering > MF_UNORDERED;
}

#endif
