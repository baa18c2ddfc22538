// A function's body, in one pass. References to blocks are resolved after it, when all labels are known.
#include "mir/reader.h"
#include "mir/spell.h"
#include "support/file.h"

typedef struct {
  mf_block from;
  uint32_t offset; // of the successor's name in the source; 0 only says that `from` has a list
  uint32_t weight;
} listed_edge;

typedef struct {
  mf_reader *r;
  mf_block block;
  mf_inst last_member; // while a bundle is open
  mf_text open_brace;
  const char *unreleased; // the text from here on may still be in memory
  MF_VECTOR(listed_edge) edges;
} body_reader;

// Gives back the memory of the text that reading has passed, a large piece at a time. The body is read more
// than once, so the position may move back.
static void release_text_before(body_reader *b, const char *position) {
  enum { STEP = 1 << 20 };
  if (position - b->unreleased >= STEP)
    mf_release_text(b->r->yaml.source, mf_text_between(b->unreleased, position));
  if (position - b->unreleased >= STEP || position < b->unreleased)
    b->unreleased = position;
}

// Labels

static bool is_numbered(mf_text ir_block) {
  char first = ir_block.start[strlen("%ir-block.")];
  return first >= '0' && first <= '9';
}

static void read_block_attributes(mf_reader *r, mf_block_data *data) {
  static const mf_word words[] = {"machine-block-address-taken",
                                  "ir-block-address-taken",
                                  "landing-pad",
                                  "inlineasm-br-indirect-target",
                                  "ehfunclet-entry",
                                  "ehscope-entry",
                                  "align",
                                  "bbsections",
                                  "bb_id",
                                  "call-frame-size",
                                  ""};
  enum { LAST_ENTERED_UNSEEN = 5 };
  mf_text found[MF_COUNT(words)] = {0};
  do {
    mf_text first = r->token.text;
    if (mf_accept(r, MF_TOKEN_IR_BLOCK)) {
      mf_text name = mf_plain_name(r->f->arena, mf_text_from(first, (uint32_t)strlen("%ir-block.")));
      data->ir_name = mf_spell(r, is_numbered(first) || !mf_is_bare_name(name) ? first : name);
      continue;
    }
    int index = mf_find_word(words, first);
    if (index < 0)
      mf_expected(r, "an attribute of a block, such as 'align 16'");
    do
      mf_advance(r);
    while (r->token.kind == MF_TOKEN_INTEGER || r->token.kind == MF_TOKEN_WORD ||
           r->token.kind == MF_TOKEN_IR_BLOCK);
    found[index] = mf_text_since(r, first.start);
    data->is_address_taken |= index <= LAST_ENTERED_UNSEEN;
  } while (mf_accept(r, ','));
  mf_expect(r, ')', "')'");
  for (unsigned index = 0; index < MF_COUNT(found); index++)
    if (found[index].length && !mf_text_is(found[index], "align 1")) {
      mf_put(&r->respelt, r->respelt.count ? ", " : "");
      mf_put_text(&r->respelt, found[index]);
    }
  if (r->respelt.count)
    data->attributes = mf_spell_respelt(r);
}

static void expect_no_bundle(const body_reader *b) {
  if (b->last_member)
    mf_refuse(b->r, b->open_brace, "this bundle is never closed");
}

static void read_label(body_reader *b) {
  mf_reader *r = b->r;
  mf_function *f = r->f;
  expect_no_bundle(b);
  mf_text label = r->token.text;
  uint32_t number = mf_checked_number(r, label, r->token.number);
  if (mf_find_numbered(&r->blocks_by_number, number))
    mf_refuse(r, label, "bb.%u is defined twice", number);
  uint32_t next_number = number < f->next_block_number ? f->next_block_number : number + 1;
  b->block = mf_new_block(f, b->block);
  mf_add_numbered(&r->blocks_by_number, number, b->block);
  f->next_block_number = next_number;

  mf_block_data *data = mf_block_at(f, b->block);
  data->number = number;
  data->offset = mf_locate(r->yaml.source, label).offset;
  const char *dot = memchr(label.start + strlen("bb."), '.', label.length - strlen("bb."));
  mf_text name = mf_text_between(dot ? dot + 1 : mf_text_end(label), mf_text_end(label));
  if (mf_text_starts(name, "%ir-block."))
    mf_refuse(r, name, "a reference to a block of the IR goes in parentheses, as in 'bb.1 (%%ir-block.0):'");
  if (name.length)
    data->ir_name = mf_spell(r, name);
  mf_advance(r);
  if (mf_accept(r, '('))
    read_block_attributes(r, data);
  mf_expect(r, ':', "':' after the block's label");
}

// The lists at the top of a block

static void read_successors(body_reader *b) {
  mf_reader *r = b->r;
  MF_PUSH(r->scratch, b->edges, (listed_edge){.from = b->block});
  if (r->token.kind == MF_TOKEN_NEWLINE)
    return;
  do {
    mf_text name = mf_expect(r, MF_TOKEN_BLOCK, "a block such as %bb.1").text;
    listed_edge edge = {.from = b->block, .offset = mf_locate(r->yaml.source, name).offset};
    if (mf_accept(r, '(')) {
      mf_token weight = mf_expect(r, MF_TOKEN_INTEGER, "a weight");
      if (weight.number > UINT32_MAX)
        mf_refuse(r, weight.text, "a weight has at most 32 bits");
      edge.weight = (uint32_t)weight.number;
      mf_expect(r, ')', "')'");
    }
    MF_PUSH(r->scratch, b->edges, edge);
  } while (mf_accept(r, ','));
}

static void read_live_ins(body_reader *b) {
  mf_reader *r = b->r;
  if (r->token.kind == MF_TOKEN_NEWLINE)
    return;
  do {
    mf_live_in live = {mf_read_physical(r), MF_ALL_LANES};
    if (mf_accept(r, ':'))
      live.lanes = mf_expect(r, MF_TOKEN_INTEGER, "a lane mask").number;
    MF_PUSH(r->f->arena, mf_block_at(r->f, b->block)->live_ins, live);
  } while (mf_accept(r, ','));
}

static void read_list(body_reader *b, void (*read_items)(body_reader *)) {
  mf_reader *r = b->r;
  if (mf_block_at(r->f, b->block)->first)
    mf_refuse(r, r->token.text, "'%.*s' must come before the block's instructions",
              MF_TEXT_ARGS(r->token.text));
  mf_advance(r);
  mf_expect(r, ':', "':'");
  read_items(b);
  mf_expect(r, MF_TOKEN_NEWLINE, "','");
}

// Instructions

static void read_statement(body_reader *b) {
  mf_reader *r = b->r;
  mf_inst inst = mf_read_inst(r);
  if (b->last_member) {
    mf_append_member(r->f, b->last_member, inst);
    b->last_member = inst;
  } else {
    mf_append(r->f, b->block, inst);
  }
  if (r->token.kind == '{') {
    if (b->last_member || mf_is_debug(r->f, inst))
      mf_refuse(r, r->token.text, "a bundle cannot start inside another, or at a debug instruction");
    b->last_member = inst;
    b->open_brace = r->token.text;
    mf_advance(r);
  } else if (r->token.kind != '}' && !mf_accept(r, MF_TOKEN_NEWLINE)) {
    mf_expected(r, "the end of the instruction");
  }
}

static void read_next(body_reader *b) {
  mf_reader *r = b->r;
  if (r->token.kind == MF_TOKEN_NEWLINE) {
    mf_advance(r);
  } else if (r->token.kind == MF_TOKEN_LABEL) {
    read_label(b);
  } else if (!b->block) {
    mf_expected(r, "a label such as 'bb.0:'");
  } else if (r->token.kind == '}' && b->last_member) {
    b->last_member = 0;
    mf_advance(r);
  } else if (mf_at_word(r, "successors")) {
    read_list(b, read_successors);
  } else if (mf_at_word(r, "liveins")) {
    read_list(b, read_live_ins);
  } else {
    read_statement(b);
  }
}

// Edges

mf_block mf_find_block(const mf_reader *r, const char *reference) {
  mf_token token = {.next = reference};
  mf_scan_body(&token);
  mf_block block = mf_find_numbered(&r->blocks_by_number, mf_checked_number(r, token.text, token.number));
  if (!block)
    mf_refuse(r, token.text, "this function has no block bb.%u", (uint32_t)token.number);
  return block;
}

static mf_block block_named_at(body_reader *b, uint32_t offset) {
  const char *reference = b->r->yaml.source->text.start + offset;
  release_text_before(b, reference);
  return mf_find_block(b->r, reference);
}

static void resolve_branches(body_reader *b) {
  const mf_reader *r = b->r;
  MF_EACH_ITEM (inst, r->branches)
    MF_EACH_OPERAND (operand, r->f, *inst) {
      mf_value *value = &mf_operand_at(r->f, operand)->value;
      if (value->kind == MF_VALUE_BLOCK)
        value->block = block_named_at(b, value->block);
    }
}

// Equal shares, rounded down, may fall just short of one. Scaling them again would change what was printed.
static bool is_one_but_for_rounding(const mf_block_data *data) {
  uint64_t sum = 0;
  MF_EACH_ITEM (edge, data->succs)
    sum += edge->probability;
  return sum < MF_CERTAIN && MF_CERTAIN - sum < data->succs.count;
}

static void add_edges(body_reader *b) {
  mf_function *f = b->r->f;
  mf_block *marks = MF_NEW(b->r->scratch, mf_block, f->blocks.count);
  mf_ids guessed = {0};
  uint32_t next = 0;
  MF_EACH_BLOCK (block, f) {
    if (next == b->edges.count || b->edges.items[next].from != block) {
      mf_guess_successors(f, block, marks, b->r->scratch, &guessed);
      MF_EACH_ITEM (succ, guessed)
        mf_add_edge(f, block, *succ, MF_UNKNOWN_PROBABILITY);
    }
    for (; next < b->edges.count && b->edges.items[next].from == block; next++) {
      listed_edge edge = b->edges.items[next];
      if (edge.offset)
        mf_add_edge(f, block, block_named_at(b, edge.offset), edge.weight);
    }
    if (is_one_but_for_rounding(mf_block_at(f, block)))
      MF_PUSH(f->arena, f->envelope->rounded_blocks, block);
    else
      mf_normalize_probabilities(f, block);
  }
}

// Where the lines after "body: |" start.
static const char *first_line(mf_reader *r, const mf_key_entry *entry) {
  mf_token token = {.next = entry->start};
  mf_scan_yaml(&token, false);
  const char *style = mf_skip_blanks(token.next);
  const char *line = mf_line_after(style, entry->start + entry->length);
  if (*style == '|')
    return line;
  if (*style == '>' || mf_yaml_text(r->f->arena, mf_parse_key(r, MF_KEY_BODY)).length ||
      line < entry->start + entry->length)
    mf_refuse(r, (mf_text){style, 1}, "expected '|', and the body on the lines after it");
  return line;
}

void mf_read_body(mf_reader *r, const mf_key_entry *entry) {
  // Generous, since pages that are never touched cost nothing and growing touches them twice.
  enum { BYTES_PER_INST = 40, BYTES_PER_OPERAND = 10, ROOM_FOR_PASSES = 16 };
  mf_function *f = r->f;
  MF_RESERVE(f->arena, f->insts, entry->length / BYTES_PER_INST + ROOM_FOR_PASSES);
  MF_RESERVE(f->arena, f->operands, entry->length / BYTES_PER_OPERAND + ROOM_FOR_PASSES);

  body_reader b = {.r = r, .unreleased = entry->start};
  const char *end = entry->start + entry->length;
  for (mf_start_at(r, first_line(r, entry)); r->token.text.start < end;) {
    release_text_before(&b, r->token.text.start);
    read_next(&b);
  }
  expect_no_bundle(&b);
  resolve_branches(&b);
  add_edges(&b);
}
