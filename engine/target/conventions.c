#include "target/conventions.h"

#define SAVES_NOTHING MF_REGMASK_csr_amdgpu_noregs, MF_REGMASK_csr_amdgpu_noregs
#define SAVES_USUAL MF_REGMASK_csr_amdgpu, MF_REGMASK_csr_amdgpu_gfx90ainsts
#define SAVES_GFX MF_REGMASK_csr_amdgpu_si_gfx, MF_REGMASK_csr_amdgpu_si_gfx_gfx90ainsts
#define SAVES_CHAIN MF_REGMASK_csr_amdgpu_cs_chainpreserve, MF_REGMASK_csr_amdgpu_cs_chainpreserve

static const mf_convention conventions[] = {
    {"", MF_FOR_COMPUTE, SAVES_USUAL},
    {"ccc", MF_FOR_COMPUTE, SAVES_USUAL},
    {"fastcc", MF_FOR_COMPUTE, SAVES_USUAL},
    {"coldcc", MF_FOR_COMPUTE, SAVES_USUAL},
    {"spir_kernel", MF_FOR_COMPUTE, SAVES_NOTHING},
    {"amdgpu_kernel", MF_FOR_COMPUTE, SAVES_NOTHING},
    {"amdgpu_vs", MF_FOR_STAGE, SAVES_NOTHING},
    {"amdgpu_gs", MF_FOR_STAGE, SAVES_NOTHING},
    {"amdgpu_ps", MF_FOR_STAGE, SAVES_NOTHING},
    {"amdgpu_cs", MF_FOR_GRAPHICS, SAVES_NOTHING},
    {"amdgpu_hs", MF_FOR_STAGE, SAVES_NOTHING},
    {"amdgpu_ls", MF_FOR_STAGE, SAVES_NOTHING},
    {"amdgpu_es", MF_FOR_STAGE, SAVES_NOTHING},
    {"amdgpu_gfx", MF_FOR_GRAPHICS, SAVES_GFX},
    {"amdgpu_gfx_whole_wave", MF_FOR_GRAPHICS, SAVES_GFX},
    {"amdgpu_cs_chain", MF_FOR_GRAPHICS, SAVES_NOTHING},
    {"amdgpu_cs_chain_preserve", MF_FOR_GRAPHICS, SAVES_CHAIN},
};

uint32_t mf_find_convention(mf_text name) {
  for (uint32_t number = 1; number < MF_COUNT(conventions); number++)
    if (mf_text_is(name, conventions[number].name))
      return number;
  return 0;
}

const mf_convention *mf_convention_at(uint32_t number) {
  return number < MF_COUNT(conventions) ? &conventions[number] : NULL;
}
