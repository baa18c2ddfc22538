#include "compile/restore.h"

#include <ctype.h>
#include <stdlib.h>

#include "support/scan.h"

#define FUNCTION_START "\n---\nname:"

enum { STACK_ALIGNMENT = 16 };

// The user SGPRs that llc counts as it reads argumentInfo.
static const struct {
  const char *key;
  long count;
} user_sgprs[] = {
    {" privateSegmentBuffer:", 4}, {" dispatchPtr:", 2}, {" queuePtr:", 2},
    {" kernargSegmentPtr:", 2},    {" dispatchID:", 2},  {" flatScratchInit:", 2},
    {" implicitBufferPtr:", 2},
};

static long number_in(mf_text text) { return text.length ? strtol(text.start, NULL, 10) : 0; }
static long number_after(mf_text text, const char *key) { return number_in(mf_value_after(text, key)); }

// `function` is a document from just after its "name:".
static mf_text name_of(mf_text function) { return mf_text_unindented(mf_text_before(function, "\n")); }
static mf_text info_of(mf_text function) {
  return mf_text_before(mf_text_after(function, "\nmachineFunctionInfo:"), "\nbody:");
}

static bool is_entry(mf_text info) { return mf_text_is(mf_value_after(info, " isEntryFunction:"), "true"); }
// Every kernel is given its work-item ID, and no shader is.
static bool is_kernel(mf_text info) { return is_entry(info) && mf_text_find(info, " workItemIDX:"); }

// The first system SGPR follows the last user SGPR. Where the IDs come in trap registers, the count of the
// registers that a dispatch fills tells the same.
static long true_user_sgprs(mf_text info) {
  mf_text first_system = mf_text_after(mf_value_after(info, " workGroupIDX:"), "$sgpr");
  return first_system.length ? number_in(first_system) : number_after(info, " numWaveDispatchSGPRs:");
}

static long named_user_sgprs(mf_text info) {
  long count = 0;
  for (size_t n = 0; n < MF_COUNT(user_sgprs); n++)
    count += mf_text_find(info, user_sgprs[n].key) ? user_sgprs[n].count : 0;
  return count;
}

// Copies a text with some of its spans replaced, from left to right.
typedef struct {
  mf_buffer *out;
  const char *copied;
} patcher;

// The caller then puts what takes the span's place.
static void cut_out(patcher *patch, mf_text span) {
  mf_put_text(patch->out, mf_text_between(patch->copied, span.start));
  patch->copied = mf_text_end(span);
}

// As llc reads stack objects it closes the gaps between their numbers, but not in this one reference.
static void renumber_scavenging_slot(patcher *patch, mf_text function) {
  mf_text slot = mf_text_before(mf_text_after(info_of(function), " '%stack."), "'");
  if (!slot.length)
    return;
  mf_text objects = mf_text_after(function, "\nstack:");
  const char *own = mf_format(patch->out->arena, "- { id: %ld,", number_in(slot));
  cut_out(patch, slot);
  mf_put_int(patch->out, mf_text_count(mf_text_before(objects, own), "- { id: "));
}

// llc forgets the user SGPRs that have no name: the padding that gfx11 needs, and preloaded arguments where
// the MIR is Triton's. It counts both once they are called preloaded, and only a processor that can preload
// makes more of that.
static void patch_info(patcher *patch, mf_text function) {
  mf_text info = info_of(function);
  long named = named_user_sgprs(info);
  long unnamed = true_user_sgprs(info) - named;
  mf_text arguments = mf_text_after(info, "\n  argumentInfo:");
  mf_text count = mf_value_after(arguments, "\n  numKernargPreloadSGPRs:");
  bool has_lost_sgprs = is_kernel(info) && count.length && unnamed > number_in(count);
  if (has_lost_sgprs && !mf_text_find(arguments, " firstKernArgPreloadReg:")) {
    cut_out(patch, (mf_text){arguments.start, 0});
    mf_putf(patch->out, "\n    firstKernArgPreloadReg: { reg: '$sgpr%ld' }", named);
  }
  renumber_scavenging_slot(patch, function);
  if (has_lost_sgprs) {
    cut_out(patch, count);
    mf_put_int(patch->out, unnamed);
  }
}

// Until finalize-isel, a placeholder stands for a kernel's scratch descriptor, and llc's verifier refuses it.
// Where the kernel is handed a descriptor and has a stack, that one is certain to take its place.
static mf_text name_scratch_descriptor(mf_arena *arena, mf_text function) {
  static const char placeholder[] = "$private_rsrc_reg";
  mf_text handed = mf_value_after(info_of(function), " privateSegmentBuffer:");
  bool has_stack =
      mf_text_find(function, "\nstack:\n") || mf_text_is(mf_value_after(function, " hasCalls:"), "true");
  if (!handed.length || !has_stack || !mf_text_find(mf_text_after(function, "\nbody:"), placeholder))
    return function;
  mf_buffer named = {.arena = arena};
  for (mf_text part; mf_take_part(&function, placeholder, &part);) {
    mf_put_text(&named, part);
    if (function.start)
      mf_put_text(&named, mf_text_before(mf_text_after(handed, "'"), "'"));
  }
  return mf_buffer_text(&named);
}

static void put_function(mf_buffer *out, mf_text function) {
  function = name_scratch_descriptor(out->arena, function);
  patcher patch = {out, function.start};
  patch_info(&patch, function);
  cut_out(&patch, (mf_text){mf_text_end(function), 0});
}

// The inside of IR's @"...", from a YAML scalar.
static const char *ir_name(mf_arena *arena, mf_text scalar) {
  mf_buffer name = {.arena = arena};
  bool is_quoted = mf_text_starts(scalar, "'") || mf_text_starts(scalar, "\"");
  for (uint32_t at = is_quoted; at + is_quoted < scalar.length; at++) {
    at += is_quoted && scalar.start[at] == (scalar.start[0] == '"' ? '\\' : '\'');
    char character = scalar.start[at];
    if (character == '"' || character == '\\')
      mf_putf(&name, "\\%02X", character);
    else
      mf_put_char(&name, character);
  }
  return mf_buffer_string(&name);
}

static bool mentions(mf_text code, const char *global) {
  for (mf_text rest = mf_text_after(code, global); rest.length; rest = mf_text_after(rest, global))
    if (!isalnum((unsigned char)*rest.start) && !strchr("._$-", *rest.start))
      return true;
  return false;
}

static mf_text ir_body(mf_arena *arena, mf_text ir, const char *name) {
  const char *heads[] = {mf_format(arena, " @%s(", name), mf_format(arena, " @\"%s\"(", name), NULL};
  for (mf_text rest = mf_text_after(ir, "\n  define "), code; mf_take_part(&rest, "\n  define ", &code);)
    if (mf_text_has_any(mf_text_before(code, "\n"), heads))
      return mf_text_before(code, "\n  }");
  return (mf_text){0};
}

typedef MF_VECTOR(const char *) global_names;

// Dynamic LDS shows in a function's dynLDSAlign, but for these, whose alignment is the default.
static global_names unaligned_dynamic_lds(mf_arena *arena, mf_text ir) {
  global_names names = {0};
  for (mf_text rest = mf_text_before(ir, "\n  define "), line; mf_take_part(&rest, "\n", &line);)
    if (mf_text_find(line, " = external ") && mf_text_find(line, " addrspace(3) global [0 x ") &&
        number_after(line, ", align ") <= 1)
      MF_PUSH(arena, names, mf_copy_text(arena, mf_text_before(mf_text_unindented(line), " = ")));
  return names;
}

static bool uses_dynamic_lds(mf_arena *arena, mf_text ir, global_names unaligned, mf_text function) {
  if (number_after(info_of(function), " dynLDSAlign:") > 1)
    return true;
  MF_EACH_ITEM (global, unaligned)
    if (mentions(ir_body(arena, ir, ir_name(arena, name_of(function))), *global))
      return true;
  return false;
}

// llc forgets that a kernel uses dynamic LDS, and so drops a hidden argument. A global of this name tells it.
static void put_dynamic_lds_marks(mf_buffer *out, mf_text ir, mf_text functions) {
  global_names unaligned = unaligned_dynamic_lds(out->arena, ir);
  for (mf_text function; mf_take_part(&functions, FUNCTION_START, &function);) {
    if (!is_kernel(info_of(function)) || !uses_dynamic_lds(out->arena, ir, unaligned, function))
      continue;
    const char *mark = mf_format(out->arena, "llvm.amdgcn.%s.dynlds", ir_name(out->arena, name_of(function)));
    if (!mf_text_find(ir, mark))
      mf_putf(out, "\n  @\"%s\" = external addrspace(3) global [0 x i8]", mark);
  }
}

void mf_restore_state(mf_text mir, mf_buffer *out) {
  mf_text ir = mf_text_before(mir, "\n...\n");
  mf_text functions = mf_text_after(mir, FUNCTION_START);
  mf_put_text(out, ir);
  if (mf_text_find(mf_value_after(ir, "target triple = "), "amdhsa"))
    put_dynamic_lds_marks(out, ir, functions);
  mf_put_text(out, mf_text_before(mf_text_from(mir, ir.length), FUNCTION_START));
  for (mf_text function; mf_take_part(&functions, FUNCTION_START, &function);) {
    mf_put(out, FUNCTION_START);
    put_function(out, function);
  }
}

mf_text mf_find_realigned_function(mf_text mir) {
  for (mf_text rest = mf_text_after(mir, FUNCTION_START), function;
       mf_take_part(&rest, FUNCTION_START, &function);)
    if (number_after(function, "\n  maxAlignment:") > STACK_ALIGNMENT && !is_entry(info_of(function)))
      return name_of(function);
  return (mf_text){0};
}

uint32_t mf_count_machine_functions(mf_text mir) { return mf_text_count(mir, FUNCTION_START); }
