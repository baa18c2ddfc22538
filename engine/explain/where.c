#include "explain/where.h"

#include <stdlib.h>

#include "analysis/accesses.h"

mf_where mf_parse_where(mf_arena *arena, const char *text) {
  char *end = NULL;
  const long line = strtol(text, &end, 10);
  if (!*end && line > 0 && line <= INT32_MAX)
    return (mf_where){.line = (uint32_t)line};
  const char *colon = strrchr(text, ':');
  const char *name = colon ? colon + 1 : text;
  name += mf_text_starts(mf_text_of(name), "%bb.");
  if ((*name != '%' && *name != '$' && !mf_text_starts(mf_text_of(name), "bb.")) || !name[1])
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "-explain takes a line, a register or a block, such as 52, %%7, main:%%7 or bb.2, not '%s'",
            text);
  return (mf_where){.function = mf_text_between(text, colon ? colon : text), .name = mf_text_of(name)};
}

// The virtual or physical register of that name, or none.
static mf_reg find_reg(const mf_function *f, mf_text name, mf_buffer *scratch) {
  if (mf_text_starts(name, "$"))
    return mf_target_find(MF_NAMES_REG, (mf_text){name.start + 1, name.length - 1});
  for (mf_reg reg = MF_FIRST_VREG; reg < MF_FIRST_VREG + f->vregs.count; reg++) {
    scratch->count = 0;
    mf_print_value(f, mf_use(reg), scratch);
    if (mf_text_equal(mf_buffer_text(scratch), name))
      return reg;
  }
  return 0;
}

static bool is_named(const mf_function *f, mf_block block, mf_text name, mf_buffer *scratch) {
  scratch->count = 0;
  mf_print_block_name(f, block, scratch);
  return mf_text_equal(mf_buffer_text(scratch), name);
}

static bool is_on_line(const mf_explainer *explainer, mf_row row, uint32_t line) {
  if (!row.inst)
    return mf_line_of_row(explainer, row) == line;
  MF_EACH_MEMBER (member, explainer->f, row.inst)
    if (mf_line_of_row(explainer, (mf_row){row.block, member}) == line)
      return true;
  return false;
}

// A pass may treat a bundle as one instruction, or open it.
static void add_with_members(const mf_explainer *explainer, uint32_t line, mf_row row, mf_rows *rows) {
  MF_EACH_MEMBER (member, explainer->f, row.inst)
    if (member == row.inst || !line || mf_line_of_row(explainer, (mf_row){row.block, member}) == line)
      MF_PUSH(explainer->f->arena, *rows, (mf_row){row.block, member});
}

void mf_find_rows(const mf_explainer *explainer, const mf_where *where, mf_rows *rows) {
  const mf_function *f = explainer->f;
  if (where->function.length && !mf_text_equal(where->function, f->name))
    return;
  mf_buffer scratch = {.arena = f->arena};
  const mf_reg reg = where->line ? 0 : find_reg(f, where->name, &scratch);
  MF_EACH_BLOCK (block, f) {
    const mf_row label = {block, 0};
    if (where->line ? is_on_line(explainer, label, where->line) : is_named(f, block, where->name, &scratch))
      MF_PUSH(f->arena, *rows, label);
    MF_EACH_INST (inst, f, block) {
      const mf_row row = {block, inst};
      if (where->line ? is_on_line(explainer, row, where->line)
                      : reg && mf_touches_value(f, inst, mf_use(reg), MF_DEF))
        add_with_members(explainer, where->line, row, rows);
    }
  }
}
