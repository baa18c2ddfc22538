#include "compile/restore.h"

#include <stdlib.h>

#include "compile/stand_ins.h"
#include "mir/envelope.h"
#include "support/scan.h"
#include "verify/verify.h"

// NULL if the function lacks the key.
static mf_yaml *parse_key(const mf_function *f, mf_key key, mf_yaml_parser *parser) {
  const mf_key_entry *entry = f->envelope->entries[key];
  *parser = (mf_yaml_parser){.arena = f->arena, .source = f->envelope->module->source};
  return entry ? mf_parse_yaml(parser, mf_entry_text(entry)) : NULL;
}

static void replace_key(mf_function *f, mf_key key, const char *lines) {
  mf_key_entry *entry = MF_NEW(f->arena, mf_key_entry, 1);
  *entry = (mf_key_entry){.start = lines, .length = (uint32_t)strlen(lines), .key = (uint8_t)key};
  f->envelope->entries[key] = entry;
}

// User SGPRs

// The user SGPRs that llc counts as it reads argumentInfo.
static const struct {
  const char *key;
  long count;
} named_user_sgprs[] = {
    {"privateSegmentBuffer", 4}, {"dispatchPtr", 2},     {"queuePtr", 2},          {"kernargSegmentPtr", 2},
    {"dispatchID", 2},           {"flatScratchInit", 2}, {"implicitBufferPtr", 2},
};

static long count_named_user_sgprs(mf_yaml *arguments) {
  long count = 0;
  for (size_t n = 0; n < MF_COUNT(named_user_sgprs); n++)
    count += mf_yaml_child(arguments, named_user_sgprs[n].key) ? named_user_sgprs[n].count : 0;
  return count;
}

static mf_text info_at(const mf_function *f, const char *key) {
  const mf_attribute *found = mf_find_info(f, mf_text_of(key));
  return found ? found->value : mf_text_of("");
}

// 0 if the key is missing, or holds something else than the prefix and a number.
static long number_at(const mf_function *f, const char *key, const char *prefix) {
  mf_text value = info_at(f, key);
  return mf_text_starts(value, prefix) ? strtol(mf_copy_text(f->arena, value) + strlen(prefix), NULL, 10) : 0;
}

// The first system SGPR follows the last user SGPR. With none, the registers that a dispatch fills tell the
// same.
static long count_user_sgprs(const mf_function *f) {
  static const char *const first_system_sgprs[] = {"argumentInfo.workGroupIDX.reg",
                                                   "argumentInfo.privateSegmentWaveByteOffset.reg"};
  for (size_t n = 0; n < MF_COUNT(first_system_sgprs); n++)
    if (mf_text_starts(info_at(f, first_system_sgprs[n]), "$sgpr"))
      return number_at(f, first_system_sgprs[n], "$sgpr");
  return number_at(f, "numWaveDispatchSGPRs", "");
}

static void drop(mf_yaml *node) {
  if (node)
    node->is_dropped = true;
}

// Each member goes on a line of its own, so that more can follow.
static void put_members(mf_buffer *out, mf_yaml *map, const char *indent) {
  MF_EACH_CHILD (member, map) {
    mf_buffer lines = {.arena = out->arena};
    if (!member->is_dropped)
      mf_put_yaml(&lines, member);
    for (mf_text rest = mf_buffer_text(&lines), line; mf_take_part(&rest, "\n", &line);)
      mf_putf(out, "%s%.*s\n", indent, MF_TEXT_ARGS(line));
  }
}

// llc forgets the user SGPRs that have no name: the padding that gfx11 needs, and preloaded arguments where
// the MIR is Triton's. It counts both once they are called preloaded, and only a processor that can preload
// makes more of that.
static void put_arguments_of_kernel(mf_buffer *out, const mf_function *f, mf_yaml *info, mf_yaml *arguments) {
  long named = count_named_user_sgprs(arguments);
  long unnamed = count_user_sgprs(f) - named;
  if (unnamed <= number_at(f, "numKernargPreloadSGPRs", ""))
    return;
  drop(mf_yaml_child(info, "numKernargPreloadSGPRs"));
  drop(mf_yaml_child(arguments, "firstKernArgPreloadReg"));
  drop(arguments);
  mf_putf(out, "  numKernargPreloadSGPRs: %ld\n  argumentInfo:\n", unnamed);
  mf_putf(out, "    firstKernArgPreloadReg: { reg: '$sgpr%ld' }\n", named);
  put_members(out, arguments, "    ");
}

static void restore_user_sgprs(mf_function *f) {
  mf_yaml_parser parser;
  mf_yaml *info = parse_key(f, MF_KEY_MACHINE_FUNCTION_INFO, &parser);
  mf_yaml *arguments = info ? mf_yaml_child(info, "argumentInfo") : NULL;
  if (!arguments)
    return;
  mf_buffer out = {.arena = f->arena};
  mf_put(&out, "machineFunctionInfo:\n");
  // llc would count a callable function's arguments as user SGPRs, and under PAL add them to its shader's.
  // Its calling convention says where they are.
  if (!mf_yaml_boolean(&parser, mf_yaml_child(info, "isEntryFunction")))
    drop(arguments);
  else if (mf_text_is(f->calling_convention, "amdgpu_kernel") ||
           mf_text_is(f->calling_convention, "spir_kernel"))
    put_arguments_of_kernel(&out, f, info, arguments);
  put_members(&out, info, "  ");
  replace_key(f, MF_KEY_MACHINE_FUNCTION_INFO, mf_buffer_string(&out));
}

// The frame

// As llc reads the alignment of a stack argument it raises that of the frame, which then grows by padding.
static void keep_frame_alignment(mf_function *f) {
  mf_yaml_parser frame_parser;
  mf_yaml_parser parser;
  mf_yaml *frame = parse_key(f, MF_KEY_FRAME_INFO, &frame_parser);
  const mf_yaml *most = frame ? mf_yaml_child(frame, "maxAlignment") : NULL;
  if (!most || !f->envelope->stack.fixed_count)
    return;
  uint64_t limit = mf_yaml_number(&frame_parser, frame, "maxAlignment");
  mf_yaml *objects = parse_key(f, MF_KEY_FIXED_STACK, &parser);
  MF_EACH_CHILD (object, objects)
    if (limit && mf_yaml_child(object, "alignment") && mf_yaml_number(&parser, object, "alignment") > limit)
      mf_yaml_child(object, "alignment")->value = most->value;
  mf_buffer out = {.arena = f->arena};
  mf_put_yaml(&out, objects);
  replace_key(f, MF_KEY_FIXED_STACK, mf_buffer_string(&out));
}

// What LLVM's parser cannot read

static void disguise_mmras(mf_function *f) {
  MF_EACH_ITEM (inst, f->insts) {
    mf_text annotations = inst->annotations ? mf_spelt(f, inst->annotations) : (mf_text){0};
    if (mf_text_starts(annotations, "mmra !"))
      inst->annotations =
          mf_names_add(&f->spellings, mf_text_of(mf_format(f->arena, MF_STAND_IN_FOR_MMRA " %.*s",
                                                           MF_TEXT_ARGS(mf_text_after(annotations, " ")))));
  }
}

static void refuse_long_branches(const mf_function *f) {
  const mf_key_entry *body = f->envelope->entries[MF_KEY_BODY];
  const char *flag = body ? mf_text_find(mf_entry_text(body), MF_UNKNOWN_TARGET_FLAG) : NULL;
  if (flag)
    mf_fail(f->reporter, mf_locate(f->location.source, (mf_text){flag, sizeof MF_UNKNOWN_TARGET_FLAG - 1}),
            "cannot resume: MIR does not say where this long branch goes; stop llc before branch-relaxation");
}

static void name_if_unnamed(mf_function *f) {
  const mf_embedded *ir = &f->envelope->module->ir;
  bool is_unnamed = false;
  MF_EACH_ITEM (number, ir->unnamed)
    is_unnamed |= mf_text_equal(*number, f->name);
  if (!is_unnamed)
    return;
  if (ir->unnamed.count > 1)
    mf_fail(
        f->reporter, f->location,
        "cannot resume: several functions have no name, and MIR does not say which is which; name them in "
        "the IR, with opt -passes=name-anon-globals");
  f->name = mf_text_of(MF_NAME_OF_UNNAMED);
  replace_key(f, MF_KEY_NAME, "name: " MF_NAME_OF_UNNAMED "\n");
}

// The parser verifies every function but one that has this property, and llc's own code fails at some places.
// The plugin verifies where it should pass.
static void put_off_verifying(mf_function *f) {
  if (f->properties & MF_FAILED_ISEL)
    mf_fail(f->reporter, f->location, "cannot resume: GlobalISel gave up on '%.*s'", MF_TEXT_ARGS(f->name));
  f->properties |= MF_FAILED_ISEL;
}

static void warn_of_spill_counts(const mf_function *f) {
  bool has_spilled =
      mf_text_is(info_at(f, "hasSpilledSGPRs"), "true") || mf_text_is(info_at(f, "hasSpilledVGPRs"), "true");
  if (has_spilled && f->properties & MF_NO_VREGS && mf_text_is(info_at(f, "isEntryFunction"), "true"))
    mf_report(f->reporter, MF_WARNING, f->location,
              "MIR does not hold the number of spills, so the metadata of '%.*s' will say 0",
              MF_TEXT_ARGS(f->name));
}

static void prepare_function(mf_function *f) {
  mf_check_shape(f);
  refuse_long_branches(f);
  warn_of_spill_counts(f);
  restore_user_sgprs(f);
  keep_frame_alignment(f);
  // As llc reads stack objects it closes the gaps between their numbers, but not in the scavenging slot's.
  mf_number_stack_as_llc(f);
  disguise_mmras(f);
  name_if_unnamed(f);
  put_off_verifying(f);
}

// A declaration at the end of the IR holds the name, until the plugin hands it to the function.
static void put_head(mf_buffer *out, const mf_module *module, const mf_print_options *options) {
  mf_print_head(module, options, out);
  if (module->ir.unnamed.count != 1)
    return;
  int margin = (int)strspn(module->ir.text.start, " \t\n");
  out->count -= (uint32_t)strlen("...\n");
  mf_putf(out, "%*sdeclare void @" MF_NAME_OF_UNNAMED "()\n...\n", margin, "");
}

mf_text mf_prepare_resume(mf_arena *arena, const mf_source *mir, mf_target_options target) {
  const mf_module *module = mf_read_module(arena, mir, target);
  const mf_print_options options = {.for_llc = true};
  mf_buffer out = {.arena = arena};
  put_head(&out, module, &options);
  for (uint32_t n = 0; n < mf_function_count(module); n++) {
    mf_arena *own = mf_arena_child(arena);
    mf_function *f = mf_read_function(own, module, n);
    prepare_function(f);
    mf_print_function(f, &options, &out);
    mf_arena_free(own);
  }
  return mf_text_of(mf_buffer_string(&out));
}
