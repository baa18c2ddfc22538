#include "testing/fragment.h"

#include "ir/mutate.h"
#include "mir/module.h"
#include "mir/tokens.h"
#include "support/scan.h"
#include "target/conventions.h"
#include "testing/classes.h"

mf_text mf_vreg_spelling(const mf_function *f, mf_reg vreg) {
  mf_buffer text = {.arena = f->arena};
  mf_print_value(f, mf_use(vreg), &text);
  return mf_buffer_text(&text);
}

mf_reg *mf_find_namesakes(const mf_function *f, const mf_function *other) {
  mf_names names = {.arena = f->arena};
  for (uint32_t index = 0; other && index < other->vregs.count; index++)
    mf_names_add(&names, mf_vreg_spelling(other, MF_FIRST_VREG + index));
  mf_reg *namesakes = MF_NEW(f->arena, mf_reg, f->vregs.count);
  for (uint32_t index = 0; index < f->vregs.count; index++) {
    uint32_t found = mf_names_find(&names, mf_vreg_spelling(f, MF_FIRST_VREG + index));
    namesakes[index] = found ? MF_FIRST_VREG + found - 1 : 0;
  }
  return namesakes;
}

static bool starts_with_label(const mf_test *test, mf_line_marker side) {
  MF_EACH_ITEM (line, test->lines)
    if (mf_is_on_side(line, side))
      return mf_text_starts(line->text, "bb.");
  return false;
}

// Each stack object that either side names is as large as the largest register.
static void put_stack(const mf_test *test, mf_buffer *text) {
  mf_map seen = {.arena = text->arena};
  for (mf_text rest = test->block; (rest = mf_text_after(rest, "%stack.")).start;) {
    uint32_t id = (uint32_t)mf_leading_number(rest.start);
    mf_put(text, seen.count ? "" : "stack:\n");
    if (!(*mf_map_slot(&seen, id))++)
      mf_putf(text, "  - { id: %u, size: %d, alignment: 4 }\n", id, MF_MAX_REG_UNITS * MF_UNIT_BITS / 8);
  }
}

static void write_source(mf_arena *arena, mf_fragment *fragment, mf_line_marker side) {
  const mf_test *test = fragment->test;
  mf_text convention = test->convention.length ? test->convention : mf_text_of("amdgpu_kernel");
  mf_buffer text = {.arena = arena};
  mf_putf(&text, "--- |\n  define %.*s void @test() #0 { ret void }\n  attributes #0 = { nounwind %.*s }\n",
          MF_TEXT_ARGS(convention), MF_TEXT_ARGS(mf_buffer_text(&test->attributes)));
  mf_putf(&text, "---\nname: test\ntracksRegLiveness: true\nmachineFunctionInfo:\n  isEntryFunction: %s\n",
          mf_has_caller(mf_convention_named(convention)) ? "false" : "true");
  put_stack(test, &text);
  mf_put(&text, starts_with_label(test, side) ? "body: |\n" : "body: |\n  bb.0:\n");
  MF_EACH_ITEM (line, test->lines) {
    bool is_included = mf_is_on_side(line, side);
    MF_PUSH(arena, fragment->line_offsets, is_included ? text.count + strlen("  ") : 0);
    if (is_included)
      mf_putf(&text, "  %.*s\n", MF_TEXT_ARGS(line->text));
  }
  fragment->source = (mf_source){.name = test->source->name, .text = {mf_buffer_string(&text), text.count}};
}

static _Noreturn void fail_without_class(const mf_function *f, mf_reg vreg) {
  mf_text name = mf_vreg_spelling(f, vreg);
  mf_operand mention = mf_first_mention(f, vreg);
  mf_fail(f->reporter, mention ? mf_inst_location(f, mf_operand_at(f, mention)->inst) : f->location,
          "no opcode implies the class of %.*s; give it one, as in %.*s:vgpr_32", MF_TEXT_ARGS(name),
          MF_TEXT_ARGS(name));
}

static void give_classes(mf_function *f, const mf_function *input) {
  const mf_reg *namesakes = mf_find_namesakes(f, input);
  mf_class *classes = MF_NEW(f->arena, mf_class, f->vregs.count);
  for (uint32_t index = 0; index < f->vregs.count; index++) {
    classes[index] = mf_class_of(f, MF_FIRST_VREG + index);
    if (!classes[index] && namesakes[index])
      classes[index] = mf_class_of(input, namesakes[index]);
  }
  mf_infer_classes(f, classes);
  for (uint32_t index = 0; index < f->vregs.count; index++) {
    if (classes[index])
      mf_set_class(f, MF_FIRST_VREG + index, classes[index]);
    else if (!mf_is_generic_vreg(f, MF_FIRST_VREG + index))
      fail_without_class(f, MF_FIRST_VREG + index);
  }
}

void mf_read_fragment(mf_arena *arena, mf_fragment *fragment, const mf_test *test, mf_line_marker side,
                      mf_target_options target, const mf_function *input) {
  *fragment = (mf_fragment){.test = test};
  write_source(arena, fragment, side);
  mf_module *module = mf_read_module(arena, &fragment->source, target);
  module->may_omit_classes = true;
  fragment->f = mf_read_function(arena, module, 0);
  give_classes(fragment->f, input);
}

mf_location mf_relocate(const mf_fragment *fragment, mf_location location) {
  if (location.source != &fragment->source)
    return location;
  const mf_test *test = fragment->test;
  // What the test does not spell out lies at its title, or at its closing brace.
  mf_text place = location.offset == fragment->source.text.length ? (mf_text){mf_text_end(test->block) - 1, 1}
                                                                  : test->title;
  for (uint32_t n = 0; n < test->lines.count; n++) {
    uint32_t start = fragment->line_offsets.items[n];
    mf_text line = test->lines.items[n].text;
    if (start && location.offset >= start && location.offset <= start + line.length) {
      place = mf_text_from(line, location.offset - start);
      place.length = location.length < place.length ? location.length : place.length;
    }
  }
  return mf_locate(test->source, place);
}
