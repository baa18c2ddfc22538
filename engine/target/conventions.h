// The calling conventions of AMDGPU, numbered from 1. All is constant.
#ifndef MF_TARGET_CONVENTIONS_H
#define MF_TARGET_CONVENTIONS_H

#include "target/target.h"

typedef enum {
  MF_FOR_COMPUTE,  // a kernel, or a function that kernels call
  MF_FOR_GRAPHICS, // a compute shader, or a function that shaders call
  MF_FOR_STAGE,    // a stage of the graphics pipeline
} mf_purpose;

typedef struct {
  char name[sizeof "amdgpu_cs_chain_preserve"]; // as LLVM IR spells it
  uint8_t purpose;
  uint8_t preserved, preserved_from_gfx90a; // the masks of what it saves for its caller
} mf_convention;

// 0 for a name that it does not know.
uint32_t mf_find_convention(mf_text name);
// NULL past the last. Number 0 has no name, and is otherwise like ccc.
const mf_convention *mf_convention_at(uint32_t number);

static inline const mf_convention *mf_convention_named(mf_text name) {
  return mf_convention_at(mf_find_convention(name));
}
static inline bool mf_has_caller(const mf_convention *convention) {
  return convention->preserved != MF_REGMASK_csr_amdgpu_noregs;
}
static inline uint32_t mf_preserved_mask(const mf_subtarget *subtarget, const mf_convention *convention) {
  return mf_has_feature(subtarget, MF_FEATURE_gfx90a_insts) ? convention->preserved_from_gfx90a
                                                            : convention->preserved;
}

#endif
