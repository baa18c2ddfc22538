#include "explain/rows.h"

mf_line_index *mf_index_lines(mf_arena *arena, const mf_scene *scene) {
  mf_line_index *lines = MF_NEW(arena, mf_line_index, 1);
  lines->arena = arena;
  mf_position_of(lines, (mf_location){.source = scene->input});
  for (const mf_pass *pass = scene->passes; pass < scene->passes + scene->pass_count; pass++)
    for (uint32_t n = 0; pass->program && n < pass->program->sources_count; n++)
      mf_position_of(lines, (mf_location){.source = &pass->program->sources[n]});
  return lines;
}

void mf_put_on_one_line(mf_buffer *out, mf_text text) {
  const uint32_t start = out->count;
  bool owes_space = false;
  for (uint32_t n = 0; n < text.length; n++) {
    if ((unsigned char)text.start[n] <= ' ') {
      owes_space = out->count > start;
      continue;
    }
    if (owes_space)
      mf_put_char(out, ' ');
    mf_put_char(out, text.start[n]);
    owes_space = false;
  }
}

// The text only shrinks, so this can be done in place.
void mf_flatten_from(mf_buffer *out, uint32_t start) {
  mf_text text = {out->items + start, out->count - start};
  out->count = start;
  mf_put_on_one_line(out, text);
}

static mf_row row_of_inst(const mf_function *f, mf_inst inst) {
  return (mf_row){mf_inst_at(f, inst)->block, inst};
}

mf_row mf_row_of(const mf_function *f, mf_typed_node node) {
  switch (node.type) {
  case MF_TYPE_KEY:
  case MF_TYPE_FUNC: return (mf_row){f->first_block, 0};
  case MF_TYPE_BLOCK: return (mf_row){node.id, 0};
  case MF_TYPE_INST: return row_of_inst(f, node.id);
  case MF_TYPE_OPERAND: return row_of_inst(f, mf_owner_of(f, node.id));
  default: break;
  }
  if (!mf_is_virtual(node.id))
    return (mf_row){f->first_block, 0};
  mf_operand mention = mf_first_mention(f, node.id);
  return mention ? row_of_inst(f, mf_owner_of(f, mention)) : (mf_row){0};
}

uint32_t mf_line_of_row(const mf_explainer *explainer, mf_row row) {
  const mf_function *f = explainer->f;
  uint32_t offset = row.inst ? mf_inst_at(f, row.inst)->offset : mf_block_at(f, row.block)->offset;
  return offset ? mf_position_of(explainer->lines, (mf_location){f->location.source, offset, 0}).line : 0;
}

void mf_put_row(const mf_function *f, mf_row row, mf_buffer *out) {
  const uint32_t start = out->count;
  if (row.inst)
    mf_print_inst(f, row.inst, out);
  else {
    mf_print_block_name(f, row.block, out);
    mf_put_char(out, ':');
  }
  mf_flatten_from(out, start);
}

static void put_reg(const mf_function *f, mf_reg reg, mf_buffer *out) { mf_print_value(f, mf_use(reg), out); }

static void put_inst(const mf_explainer *explainer, mf_inst inst, bool by_opcode, mf_buffer *out) {
  const mf_function *f = explainer->f;
  mf_operand first = mf_operand_of(f, inst, 0);
  if (!by_opcode && mf_is_write(mf_value_of(f, first)) && mf_is_virtual(mf_reg_of(f, first)))
    put_reg(f, mf_reg_of(f, first), out);
  else
    mf_putf(out, "the %.*s", MF_TEXT_ARGS(mf_target_name(MF_NAMES_OPCODE, mf_opcode_of(f, inst))));
  uint32_t line = mf_line_of_row(explainer, row_of_inst(f, inst));
  if (line)
    mf_putf(out, " on line %u", line);
}

void mf_put_node(const mf_explainer *explainer, mf_typed_node node, bool by_opcode, mf_buffer *out) {
  const mf_function *f = explainer->f;
  switch (node.type) {
  case MF_TYPE_FUNC: mf_put(out, "the function"); break;
  case MF_TYPE_KEY: mf_putf(out, "key#%u", node.id); break;
  case MF_TYPE_BLOCK: mf_print_block_name(f, node.id, out); break;
  case MF_TYPE_INST: put_inst(explainer, node.id, by_opcode, out); break;
  case MF_TYPE_OPERAND:
    mf_putf(out, "operand %u of ", mf_index_of(f, node.id));
    put_inst(explainer, mf_operand_at(f, node.id)->inst, true, out);
    break;
  default: put_reg(f, node.id, out);
  }
}
