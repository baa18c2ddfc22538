// Blocks, with their lists and their instructions.
#include "mir/printer.h"
#include "mir/spell.h"

typedef struct {
  const mf_function *f;
  const mf_print_options *options;
  mf_buffer *out;
  mf_block *marks;
  mf_ids guessed;
} body_printer;

static void put_hex(mf_buffer *out, uint64_t number, unsigned digit_count, const char *digits) {
  mf_put(out, "0x");
  while (digit_count--)
    mf_put_char(out, digits[number >> 4 * digit_count & 0xf]);
}

// Whatever the comment holds, it stays on its line.
static void end_line(const body_printer *p, mf_block block, mf_inst inst) {
  mf_buffer *out = p->out;
  if (p->options->comment) {
    uint32_t bare = out->count;
    mf_put(out, " ; ");
    uint32_t start = out->count;
    p->options->comment(p->options->data, block, inst, out);
    for (uint32_t at = start; at < out->count; at++)
      if ((unsigned char)out->items[at] < ' ')
        out->items[at] = ' ';
    if (out->count == start)
      out->count = bare;
  }
  mf_put_char(out, '\n');
  mf_drain_function_text(p->f, out);
}

static void put_label(const body_printer *p, mf_block block) {
  const mf_block_data *data = mf_block_at(p->f, block);
  mf_buffer *out = p->out;
  mf_text name = data->ir_name ? mf_spelt(p->f, data->ir_name) : (mf_text){0};
  mf_put(out, "  ");
  mf_print_block_name(p->f, block, out);
  bool is_reference = mf_text_starts(name, "%ir-block.");
  if (name.length && !is_reference && (!p->options->for_llc || mf_is_bare_name(name))) {
    mf_put_char(out, '.');
    mf_put_text(out, name);
  }
  if (is_reference || data->attributes) {
    mf_put(out, " (");
    mf_put_text(out, is_reference ? name : (mf_text){0});
    if (data->attributes) {
      mf_put(out, is_reference ? ", " : "");
      mf_put_text(out, mf_spelt(p->f, data->attributes));
    }
    mf_put_char(out, ')');
  }
  mf_put_char(out, ':');
  end_line(p, block, 0);
}

// Successors

static bool has_equal_probabilities(const mf_block_data *data) {
  MF_EACH_ITEM (edge, data->succs)
    if (edge->probability != data->succs.items->probability)
      return false;
  return true;
}

static bool has_guessable_successors(body_printer *p, mf_block block) {
  const mf_block_data *data = mf_block_at(p->f, block);
  mf_guess_successors(p->f, block, p->marks, p->f->arena, &p->guessed);
  if (p->guessed.count != data->succs.count)
    return false;
  for (uint32_t index = 0; index < data->succs.count; index++)
    if (p->guessed.items[index] != data->succs.items[index].block)
      return false;
  return true;
}

static bool put_successors(body_printer *p, mf_block block) {
  const mf_block_data *data = mf_block_at(p->f, block);
  bool shows_probabilities = data->succs.count && !(p->options->simplify && has_equal_probabilities(data));
  if (!shows_probabilities && has_guessable_successors(p, block))
    return false;
  uint32_t share = mf_unknown_probability(p->f, block);
  mf_put(p->out, "    successors:");
  MF_EACH_ITEM (edge, data->succs) {
    mf_put(p->out, edge == data->succs.items ? " %" : ", %");
    mf_print_block_name(p->f, edge->block, p->out);
    if (shows_probabilities) {
      mf_put_char(p->out, '(');
      put_hex(p->out, edge->probability == MF_UNKNOWN_PROBABILITY ? share : edge->probability, 8,
              "0123456789abcdef");
      mf_put_char(p->out, ')');
    }
  }
  mf_put_char(p->out, '\n');
  return true;
}

static bool put_live_ins(const body_printer *p, const mf_block_data *data) {
  MF_EACH_ITEM (live, data->live_ins) {
    if (live == data->live_ins.items)
      mf_put(p->out, "    liveins: ");
    else
      mf_put(p->out, ", ");
    mf_put_reg(p->f, live->reg, p->out);
    if (live->lanes != MF_ALL_LANES) {
      mf_put_char(p->out, ':');
      put_hex(p->out, live->lanes, 16, "0123456789ABCDEF");
    }
  }
  if (data->live_ins.count)
    mf_put_char(p->out, '\n');
  return data->live_ins.count;
}

// Instructions

static void put_statement(const body_printer *p, mf_block block, mf_inst leader) {
  bool is_bundle = mf_inst_at(p->f, leader)->next_member;
  MF_EACH_MEMBER (inst, p->f, leader) {
    if (p->options->for_llc && mf_is_lost_debug(p->f, inst))
      continue;
    mf_put(p->out, "    ");
    if (inst != leader)
      mf_put(p->out, "  ");
    mf_put_inst(p->f, inst, p->options->for_llc, p->out);
    if (is_bundle && inst == leader)
      mf_put(p->out, " {");
    end_line(p, block, inst);
  }
  if (is_bundle)
    mf_put(p->out, "    }\n");
}

static void put_block(body_printer *p, mf_block block) {
  const mf_block_data *data = mf_block_at(p->f, block);
  put_label(p, block);
  bool has_lists = put_successors(p, block);
  has_lists |= put_live_ins(p, data);
  if (has_lists && (data->first || data->debug))
    mf_put(p->out, "  \n");
  for (mf_place place = mf_block_start(p->f, block);; place = mf_after(p->f, place.before)) {
    MF_EACH_DEBUG (debug, p->f, place)
      put_statement(p, block, debug);
    if (!place.before)
      return;
    put_statement(p, block, place.before);
  }
}

void mf_put_body(const mf_function *f, const mf_print_options *options, mf_buffer *out) {
  body_printer p = {f, options, out, .marks = MF_NEW(f->arena, mf_block, f->blocks.count)};
  MF_EACH_BLOCK (block, f) {
    if (block != f->first_block)
      mf_put(out, "  \n");
    put_block(&p, block);
  }
}
