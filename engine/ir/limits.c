#include "ir/limits.h"

#include <limits.h>
#include <stdlib.h>

#include "target/conventions.h"

// Reads "least" or "least,most". A missing attribute is all zero.
static mf_bounds bounds_in(const mf_function *f, const mf_attribute *attribute, unsigned usual_most) {
  if (!attribute)
    return (mf_bounds){0};
  char *rest = mf_copy_text(f->arena, attribute->value);
  unsigned least = (unsigned)strtoul(rest, &rest, 0);
  return (mf_bounds){least, *rest == ',' ? (unsigned)strtoul(rest + 1, NULL, 0) : usual_most};
}

static mf_bounds attribute_bounds(const mf_function *f, const char *key, unsigned usual_most) {
  return bounds_in(f, mf_find_attribute(f, mf_text_of(key)), usual_most);
}

mf_requests mf_requests_of(const mf_function *f) {
  const mf_attribute *agprs = mf_find_attribute(f, mf_text_of("amdgpu-agpr-alloc"));
  return (mf_requests){
      .work_group_size = attribute_bounds(f, "amdgpu-flat-work-group-size", 0),
      .waves = attribute_bounds(f, "amdgpu-waves-per-eu", mf_processor_of(&f->subtarget)->max_waves),
      .sgprs = attribute_bounds(f, "amdgpu-num-sgpr", 0).least,
      .vgprs = attribute_bounds(f, "amdgpu-num-vgpr", 0).least,
      .allots_agprs = agprs,
      .agprs = bounds_in(f, agprs, UINT_MAX),
      .vgpr_block = attribute_bounds(f, "amdgpu-dynamic-vgpr-block-size", 0).least,
      .lds_bytes = bounds_in(f, mf_find_info(f, mf_text_of("ldsSize")), 0).least,
      .is_graphics_shader = mf_convention_named(f->calling_convention)->purpose == MF_FOR_STAGE,
  };
}

mf_limits mf_function_limits(const mf_function *f) {
  mf_requests requests = mf_requests_of(f);
  return mf_limits_of(&f->subtarget, &requests);
}
