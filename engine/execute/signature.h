// What the embedded LLVM IR says of a function's arguments and of globals.
#ifndef MF_EXECUTE_SIGNATURE_H
#define MF_EXECUTE_SIGNATURE_H

#include "ir/ir.h"

typedef enum { MF_INTEGER_PART, MF_FLOAT_PART, MF_POINTER_PART } mf_part_kind;

// A scalar, of which an argument has one or more.
typedef struct {
  uint8_t kind, address_space;
  bool is_in_sgpr, is_noalias, is_element, is_signed, is_extended;
  uint32_t bits;
  uint32_t offset; // among the arguments of a kernel
} mf_argument_part;

typedef MF_VECTOR(mf_argument_part) mf_argument_parts;

// None for a function that has no IR. Very long arrays are cut short.
mf_argument_parts mf_argument_parts_of(mf_arena *arena, const mf_function *f);
mf_argument_parts mf_result_parts_of(mf_arena *arena, const mf_function *f);
// False unless the function has !reqd_work_group_size.
bool mf_find_group_size(const mf_function *f, uint32_t size[3]);
// It leaves the address alone unless the global is in LDS.
void mf_find_lds_address(const mf_function *f, mf_text name, uint64_t *address);
// Whether the module has LDS that `ldsSize` does not count.
bool mf_may_have_dynamic_lds(const mf_function *f);

#endif
