#include "testing/listing.h"

#include "ir/mutate.h"
#include "mir/printer.h"
#include "mir/tokens.h"
#include "testing/classes.h"
#include "testing/complete.h"

typedef struct {
  mf_text name;     // empty until it is first mentioned
  mf_reg namesake;  // in the input
  bool needs_class; // since a reader would infer another
} listed_vreg;

typedef struct {
  mf_function *f;
  mf_listing_options options;
  listed_vreg *vregs;
  mf_map lists_successors; // the numbers of the blocks whose successors the input spells out
  bool has_first_label, has_labels;
  uint32_t next_number;
  mf_block *marks;
  mf_listing listing;
} lister;

// What is left out

static bool is_unchanged_addition(const lister *l, mf_inst inst) {
  const mf_function *old = l->options.completed;
  if (!old || inst < l->options.input->f->insts.count || inst >= old->insts.count ||
      mf_opcode_of(old, inst) != mf_opcode_of(l->f, inst) ||
      mf_inst_at(old, inst)->operand_count != mf_inst_at(l->f, inst)->operand_count)
    return false;
  MF_EACH_OPERAND (operand, l->f, inst) {
    const mf_value *now = mf_value_of(l->f, operand);
    const mf_value *then = mf_value_of(old, mf_operand_of(old, inst, mf_index_of(l->f, operand)));
    if (!mf_values_equal(now, then) || (now->flags ^ then->flags) & MF_UNDEF)
      return false;
  }
  return true;
}

static void strip_operands(mf_function *f, mf_inst inst) {
  for (unsigned index = mf_inst_at(f, inst)->operand_count; index--;) {
    mf_operand operand = mf_operand_of(f, inst, index);
    if (mf_is_implied_operand(f, operand))
      mf_remove_operand(f, inst, index);
    else if (mf_value_of(f, operand)->kind == MF_VALUE_REG)
      mf_set_flags(f, operand, MF_KILLED | MF_RENAMABLE, false);
  }
}

static void strip(const lister *l) {
  mf_function *f = l->f;
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, block) {
      if (is_unchanged_addition(l, inst))
        mf_erase(f, inst);
      else
        MF_EACH_MEMBER (member, f, inst)
          strip_operands(f, member);
    }
}

// A class that is written may imply others, so they are added one at a time.
static void choose_classes(lister *l) {
  const mf_function *f = l->f;
  mf_class *classes = MF_NEW(f->arena, mf_class, f->vregs.count);
  for (uint32_t wrong = 0; wrong < f->vregs.count;) {
    for (uint32_t index = 0; index < f->vregs.count; index++) {
      listed_vreg vreg = l->vregs[index];
      classes[index] = vreg.namesake ? mf_class_of(l->options.input->f, vreg.namesake) : 0;
      classes[index] = vreg.needs_class ? mf_class_of(f, MF_FIRST_VREG + index) : classes[index];
    }
    mf_infer_classes(f, classes);
    for (wrong = 0; wrong < f->vregs.count &&
                    (l->vregs[wrong].needs_class || classes[wrong] == mf_class_of(f, MF_FIRST_VREG + wrong));)
      wrong++;
    if (wrong < f->vregs.count)
      l->vregs[wrong].needs_class = true;
  }
}

// Instructions

static mf_text new_name(lister *l, mf_reg vreg) {
  const mf_pieces *given = l->options.new_names;
  uint32_t index = l->listing.new_names.count;
  mf_text name = !given                 ? mf_vreg_spelling(l->f, vreg)
                 : index < given->count ? given->items[index]
                                        : mf_text_of(mf_format(l->f->arena, "%%%u", l->next_number++));
  MF_PUSH(l->f->arena, l->listing.new_names, name);
  return name;
}

// A class stands at each definition or, with none, at each use.
static void put_vreg(lister *l, mf_operand operand, mf_buffer *out) {
  const mf_value *value = mf_value_of(l->f, operand);
  listed_vreg *vreg = &l->vregs[value->reg - MF_FIRST_VREG];
  if (!vreg->name.length)
    vreg->name = vreg->namesake ? mf_vreg_spelling(l->f, value->reg) : new_name(l, value->reg);
  mf_put_text(out, vreg->name);
  if (value->subreg)
    mf_putf(out, ".%s", mf_target_string(MF_NAMES_SUBREG, value->subreg));
  bool has_class_or_bank = vreg->needs_class || mf_extras_of(l->f, value->reg)->bank;
  if (has_class_or_bank && (value->flags & MF_DEF || !mf_vreg_at(l->f, value->reg)->defs.count))
    mf_putf(out, ":%.*s", MF_TEXT_ARGS(mf_class_or_bank(l->f, value->reg)));
}

// Moves past the next virtual register, with its part and its class. Returns where that starts.
static const char *pass_vreg(mf_token *token) {
  do
    mf_scan_body(token);
  while (token->kind != MF_TOKEN_VIRTUAL && token->kind != MF_TOKEN_NAMED_VIRTUAL &&
         token->kind != MF_TOKEN_END);
  token->next += strcspn(token->next, " ,(");
  return token->text.start;
}

// The printer's text, with each virtual register respelt.
static mf_text inst_text(lister *l, mf_inst inst, const char *ending) {
  mf_buffer printed = {.arena = l->f->arena};
  mf_buffer out = {.arena = l->f->arena};
  mf_print_inst(l->f, inst, &printed);
  mf_token token = {.next = mf_buffer_string(&printed)};
  MF_EACH_OPERAND (operand, l->f, inst)
    if (mf_is_virtual(mf_reg_of(l->f, operand))) {
      const char *from = token.next;
      mf_put_text(&out, mf_text_between(from, pass_vreg(&token)));
      put_vreg(l, operand, &out);
    }
  mf_putf(&out, "%s%s", token.next, ending);
  return mf_buffer_text(&out);
}

static void add_line(lister *l, mf_text text, unsigned depth) {
  MF_PUSH(l->f->arena, l->listing.lines, (mf_listed_line){text, depth});
}

static void list_inst(lister *l, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(l->f, inst);
  add_line(l, inst_text(l, inst, data->next_member && !data->leader ? " {" : ""),
           l->has_labels + (data->leader != 0));
  if (data->leader && !data->next_member)
    add_line(l, mf_text_of("}"), l->has_labels);
}

// Blocks

static mf_text block_list(const mf_function *f, mf_ids blocks) {
  mf_buffer out = {.arena = f->arena};
  MF_EACH_ITEM (block, blocks)
    *block = mf_block_at(f, *block)->number;
  mf_sort_ids(&blocks);
  mf_put(&out, "successors:");
  MF_EACH_ITEM (number, blocks)
    mf_putf(&out, "%s %%bb.%u", number == blocks.items ? "" : ",", *number);
  return mf_buffer_text(&out);
}

static void list_successors(lister *l, mf_block block) {
  const mf_function *f = l->f;
  mf_ids actual = {0};
  mf_ids guessed = {0};
  MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
    MF_PUSH(f->arena, actual, edge->block);
  mf_guess_successors(f, block, l->marks, f->arena, &guessed);
  mf_text text = block_list(f, actual);
  if (mf_map_get(&l->lists_successors, mf_block_at(f, block)->number) ||
      !mf_text_equal(text, block_list(f, guessed)))
    add_line(l, text, l->has_labels);
}

static void list_block(lister *l, mf_block block) {
  const mf_function *f = l->f;
  const mf_block_data *data = mf_block_at(f, block);
  bool is_added = l->options.completed && block >= l->options.input->f->blocks.count &&
                  block < l->options.completed->blocks.count;
  if (is_added && !data->first && !data->next)
    return;
  if (block != f->first_block || l->has_first_label)
    add_line(l, mf_text_of(mf_format(f->arena, "bb.%u:", data->number)), 0);
  list_successors(l, block);
  mf_ids insts = {0};
  mf_list_lines(f, block, f->arena, &insts);
  MF_EACH_ITEM (inst, insts)
    list_inst(l, *inst);
}

// What the input's text spells out, and which numbers are free for new registers.
static void study_test(lister *l) {
  uint64_t block = 0;
  bool is_first = true;
  MF_EACH_ITEM (line, l->options.input->test->lines) {
    if (!mf_is_listed_input(line))
      continue;
    if (mf_text_starts(line->text, "bb.")) {
      block = (uint32_t)mf_leading_number(line->text.start + strlen("bb."));
      l->has_first_label |= is_first;
      l->has_labels = true;
    } else if (mf_text_starts(line->text, "successors")) {
      *mf_map_slot(&l->lists_successors, block) = true;
    }
    is_first = false;
  }
  l->next_number = l->options.input->f->next_vreg_number;
  for (uint32_t n = 0; l->options.new_names && n < l->options.new_names->count; n++) {
    uint32_t number = (uint32_t)mf_leading_number(
        mf_copy_text(l->f->arena, mf_text_from(l->options.new_names->items[n], strlen("%"))));
    l->next_number = number && number >= l->next_number ? number + 1 : l->next_number;
  }
}

mf_listing mf_list_function(mf_function *f, mf_listing_options options) {
  lister l = {.f = f,
              .options = options,
              .vregs = MF_NEW(f->arena, listed_vreg, f->vregs.count),
              .lists_successors.arena = f->arena,
              .marks = MF_NEW(f->arena, mf_block, f->blocks.count)};
  const mf_reg *namesakes = mf_find_namesakes(f, options.input->f);
  for (uint32_t index = 0; index < f->vregs.count; index++)
    l.vregs[index].namesake = namesakes[index];
  study_test(&l);
  strip(&l);
  choose_classes(&l);
  MF_EACH_BLOCK (block, f)
    list_block(&l, block);
  return l.listing;
}
