#include "compile/abi.h"

#include <stdlib.h>

#include "support/scan.h"

#define BEGIN_FUNCTION "; -- Begin function "

typedef enum { UNIMPORTANT, ABI_FIELD, SPILL_COUNT } line_kind;

typedef struct {
  mf_text function, line;
} field;

typedef MF_VECTOR(field) field_list;

// These follow from register allocation and from the code. With calls, the descriptor's uses_dynamic_stack is
// a formula, whose value the metadata has.
static const char *const may_differ[] = {"_next_free_",
                                         "_accum_offset",
                                         "_reserve_",
                                         "gpr_count:",
                                         "private_segment_fixed_size",
                                         "_enable_private_segment",
                                         "_private_segment_wavefront_offset",
                                         "_inst_pref_size",
                                         "amdhsa_uses_dynamic_stack",
                                         ".scratch_",
                                         "stack_frame_size",
                                         "backend_stack_size",
                                         "PGM_RSRC1",
                                         "PGM_RSRC2)",
                                         "PGM_RSRC2_",
                                         "TMPRING",
                                         "SCRATCH_EN",
                                         NULL};

// llc's comments spell out the bits of a shader's resource registers.
static const char *const telling_comments[] = {
    "; COMPUTE_PGM_RSRC2:", "; FloatMode:", "; IeeeMode:", "; LDSByteSize:", NULL};

// Mesa's section is pairs of a register's address and its value.
static line_kind kind_of_mesa_register(mf_text address) {
  enum { SPILLED_SGPRS = 4, SPILLED_VGPRS = 8, PS_INPUT_ENA = 0x286cc, PS_INPUT_ADDR = 0x286d0 };
  mf_text number = mf_value_after(address, ".long");
  switch (number.length ? strtol(number.start, NULL, 10) : 0) {
  case SPILLED_SGPRS:
  case SPILLED_VGPRS: return SPILL_COUNT;
  case PS_INPUT_ENA:
  case PS_INPUT_ADDR: return ABI_FIELD;
  default: return UNIMPORTANT;
  }
}

typedef struct {
  mf_text rest, function;
  enum { IN_CODE, IN_MESA_SECTION, IN_METADATA } place;
} assembly_walk;

static line_kind kind_in_mesa_section(assembly_walk *walk, mf_text *line) {
  if (!mf_text_starts(*line, "\t.long")) {
    walk->place = IN_CODE;
    return UNIMPORTANT;
  }
  line_kind kind = kind_of_mesa_register(*line);
  return mf_take_part(&walk->rest, "\n", line) ? kind : UNIMPORTANT;
}

static line_kind kind_in_metadata(assembly_walk *walk, mf_text line) {
  if (mf_text_is(line, "..."))
    walk->place = IN_CODE;
  else if (mf_text_starts(line, "  - ."))
    walk->function = mf_value_after(walk->rest, "\n    .name:");
  else if (!mf_text_starts(line, " "))
    walk->function = (mf_text){0};
  return mf_text_find(line, "gpr_spill_count:") ? SPILL_COUNT : ABI_FIELD;
}

static line_kind kind_in_code(assembly_walk *walk, mf_text line) {
  if (mf_text_find(line, BEGIN_FUNCTION)) {
    walk->function = mf_value_after(line, BEGIN_FUNCTION);
  } else if (mf_text_starts(line, "\t.section\t.AMDGPU.config")) {
    walk->place = IN_MESA_SECTION;
    walk->function = mf_value_after(walk->rest, BEGIN_FUNCTION);
  } else if (mf_text_is(line, "---")) {
    walk->place = IN_METADATA;
  }
  return mf_text_starts(line, "\t\t.amdhsa_") || mf_text_has_any(line, telling_comments) ? ABI_FIELD
                                                                                         : UNIMPORTANT;
}

static line_kind kind_of(assembly_walk *walk, mf_text *line) {
  if (walk->place == IN_MESA_SECTION)
    return kind_in_mesa_section(walk, line);
  return walk->place == IN_METADATA ? kind_in_metadata(walk, *line) : kind_in_code(walk, *line);
}

static int in_order_of_text(const void *a, const void *b) {
  const char *left = ((const field *)a)->line.start;
  const char *right = ((const field *)b)->line.start;
  return (left > right) - (left < right);
}

static int in_order_of_function(const void *a, const void *b) {
  mf_text left = ((const field *)a)->function;
  mf_text right = ((const field *)b)->function;
  if (left.length != right.length)
    return left.length < right.length ? -1 : 1;
  int order = left.length ? memcmp(left.start, right.start, left.length) : 0;
  return order ? order : in_order_of_text(a, b);
}

// Sorted, because llc prints callees first when it starts from IR, and not when it starts from MIR.
static field_list fields_of(mf_arena *arena, mf_text assembly, line_kind kind) {
  field_list fields = {0};
  assembly_walk walk = {.rest = assembly};
  for (mf_text line; mf_take_part(&walk.rest, "\n", &line);)
    if (kind_of(&walk, &line) == kind && !mf_text_has_any(line, may_differ))
      MF_PUSH(arena, fields, (field){walk.function, line});
  if (fields.count)
    qsort(fields.items, fields.count, sizeof(field), in_order_of_function);
  return fields;
}

static field field_at(field_list fields, uint32_t index) {
  return index < fields.count ? fields.items[index] : (field){.line = mf_text_of("nothing")};
}

void mf_check_abi(mf_arena *arena, mf_text assembly, mf_text reference) {
  field_list ours = fields_of(arena, assembly, ABI_FIELD);
  field_list theirs = fields_of(arena, reference, ABI_FIELD);
  for (uint32_t n = 0; n < ours.count || n < theirs.count; n++) {
    mf_text got = mf_text_unindented(field_at(ours, n).line);
    mf_text wanted = mf_text_unindented(field_at(theirs, n).line);
    if (!mf_text_equal(got, wanted))
      mf_fail(
          mf_arena_reporter(arena), MF_NOWHERE,
          "llc lost some of its state on resuming, and the code would be wrong: '%.*s' has '%.*s' where an "
          "unbroken run has '%.*s'",
          MF_TEXT_ARGS(field_at(theirs, n).function), MF_TEXT_ARGS(got), MF_TEXT_ARGS(wanted));
  }
}

void mf_restore_spill_counts(mf_text assembly, mf_text reference, mf_buffer *out) {
  typedef struct {
    field ours; // first, for the sort
    mf_text theirs;
  } patch;
  field_list ours = fields_of(out->arena, assembly, SPILL_COUNT);
  field_list theirs = fields_of(out->arena, reference, SPILL_COUNT);
  if (ours.count != theirs.count)
    mf_fail(mf_arena_reporter(out->arena), MF_NOWHERE, "llc lost the spill counts on resuming");
  patch *patches = MF_NEW(out->arena, patch, ours.count);
  for (uint32_t n = 0; n < ours.count; n++)
    patches[n] = (patch){ours.items[n], theirs.items[n].line};
  qsort(patches, ours.count, sizeof(patch), in_order_of_text);
  const char *done = assembly.start;
  for (uint32_t n = 0; n < ours.count; n++) {
    mf_put_text(out, mf_text_between(done, patches[n].ours.line.start));
    mf_put_text(out, patches[n].theirs);
    done = mf_text_end(patches[n].ours.line);
  }
  mf_put_text(out, mf_text_between(done, mf_text_end(assembly)));
}

uint32_t mf_count_assembled_functions(mf_text assembly) { return mf_text_count(assembly, BEGIN_FUNCTION); }
