// Occupancy, the registers that a function may use, and those that it may not. A count of waves is for one
// SIMD, which LLVM calls an EU.
#ifndef MF_TARGET_LIMITS_H
#define MF_TARGET_LIMITS_H

#include "target/target.h"

typedef struct {
  unsigned least, most;
} mf_bounds;

// What a function says of itself. Zero means that it does not say.
typedef struct {
  mf_bounds work_group_size; // "amdgpu-flat-work-group-size"
  mf_bounds waves;           // "amdgpu-waves-per-eu"
  unsigned sgprs, vgprs;     // "amdgpu-num-sgpr" and "amdgpu-num-vgpr"
  bool allots_agprs;
  mf_bounds agprs;     // "amdgpu-agpr-alloc", with UINT_MAX for no upper bound
  unsigned vgpr_block; // "amdgpu-dynamic-vgpr-block-size"
  unsigned lds_bytes;
  bool is_graphics_shader; // whose work-group is one wave unless it says otherwise
} mf_requests;

typedef struct {
  mf_bounds waves;              // it must fit `least`, and gains nothing above `most`
  unsigned sgprs, vgprs, agprs; // how many of each the register allocator may use
  unsigned vgpr_block;          // a wave with dynamic VGPRs takes up to eight blocks of so many; otherwise 0
} mf_limits;

mf_limits mf_limits_of(const mf_subtarget *subtarget, const mf_requests *requests);

// The SGPRs that every function keeps for $vcc, $flat_scr and $xnack_mask.
unsigned mf_hidden_sgprs(const mf_subtarget *subtarget);

// These count hidden SGPRs and, from gfx90a on, the AGPRs that share the file of the VGPRs.
unsigned mf_waves_with_sgprs(const mf_subtarget *subtarget, unsigned sgprs);
unsigned mf_waves_with_vgprs(const mf_subtarget *subtarget, unsigned vgprs, unsigned block);
unsigned mf_vgprs_for_waves(const mf_subtarget *subtarget, unsigned waves, unsigned block);
// What was asked for, or the default if that makes no sense.
mf_bounds mf_work_group_size_of(const mf_subtarget *subtarget, const mf_requests *requests);
// The most that fit, at the best of the work-group's sizes.
unsigned mf_waves_with_lds(const mf_subtarget *subtarget, unsigned lds_bytes, mf_bounds work_group_size);

// Adds to a bit set of MF_UNIT_COUNT bits the special registers and those beyond the limits. The function's
// own, such as its stack pointer, are the caller's to add.
void mf_add_reserved_units(uint64_t *units, const mf_limits *limits);
void mf_add_reg_units(uint64_t *units, mf_reg reg);

#endif
