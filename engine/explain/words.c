#include "explain/words.h"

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

// The same for what has been put since `start`. That only shrinks it, so it can be done in place.
static void flatten_from(mf_buffer *out, uint32_t start) {
  mf_text text = {out->items + start, out->count - start};
  out->count = start;
  mf_put_on_one_line(out, text);
}

// Nodes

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

uint32_t mf_line_of_row(const mf_speaker *speaker, mf_row row) {
  const mf_function *f = speaker->f;
  uint32_t offset = row.inst ? mf_inst_at(f, row.inst)->offset : mf_block_at(f, row.block)->offset;
  return offset ? mf_position_of(speaker->lines, (mf_location){f->location.source, offset, 0}).line : 0;
}

void mf_put_row(const mf_function *f, mf_row row, mf_buffer *out) {
  const uint32_t start = out->count;
  if (row.inst)
    mf_print_inst(f, row.inst, out);
  else {
    mf_print_block_name(f, row.block, out);
    mf_put_char(out, ':');
  }
  flatten_from(out, start);
}

static void put_reg(const mf_function *f, mf_reg reg, mf_buffer *out) { mf_print_value(f, mf_use(reg), out); }

static void put_inst(const mf_speaker *speaker, mf_inst inst, bool by_opcode, mf_buffer *out) {
  const mf_function *f = speaker->f;
  mf_operand first = mf_operand_of(f, inst, 0);
  if (!by_opcode && mf_is_write(mf_value_of(f, first)) && mf_is_virtual(mf_reg_of(f, first)))
    put_reg(f, mf_reg_of(f, first), out);
  else
    mf_putf(out, "the %.*s", MF_TEXT_ARGS(mf_target_name(MF_NAMES_OPCODE, mf_opcode_of(f, inst))));
  uint32_t line = mf_line_of_row(speaker, row_of_inst(f, inst));
  if (line)
    mf_putf(out, " on line %u", line);
}

void mf_put_node(const mf_speaker *speaker, mf_typed_node node, bool by_opcode, mf_buffer *out) {
  const mf_function *f = speaker->f;
  switch (node.type) {
  case MF_TYPE_FUNC: mf_put(out, "the function"); break;
  case MF_TYPE_KEY: mf_putf(out, "key %u", node.id); break;
  case MF_TYPE_BLOCK: mf_print_block_name(f, node.id, out); break;
  case MF_TYPE_INST: put_inst(speaker, node.id, by_opcode, out); break;
  case MF_TYPE_OPERAND:
    mf_putf(out, "operand %u of ", mf_index_of(f, node.id));
    put_inst(speaker, mf_operand_at(f, node.id)->inst, true, out);
    break;
  default: put_reg(f, node.id, out);
  }
}

// Facts

typedef struct {
  mf_run *run;
  uint32_t fact;
  mf_base_type type;
  void (*visit)(void *data, mf_finding finding);
  void *data;
} fact_walk;

static void offer(const fact_walk *walk, uint32_t node) {
  mf_datum value = mf_fact_of(walk->run, walk->fact, node);
  if (value)
    walk->visit(walk->data, (mf_finding){walk->fact, {walk->type, node}, value});
}

static void offer_contents(const fact_walk *walk, const mf_function *f, mf_block block) {
  MF_EACH_INST (inst, f, block)
    if (walk->type == MF_TYPE_INST)
      offer(walk, inst);
    else
      MF_EACH_MEMBER (member, f, inst)
        MF_EACH_OPERAND (operand, f, member)
          offer(walk, operand);
}

static void offer_registers(const fact_walk *walk, const mf_function *f) {
  mf_ids physical = {0};
  MF_EACH_ITEM (reg, *mf_physical_nodes(walk->run))
    MF_PUSH(mf_run_arena(walk->run), physical, *reg);
  mf_sort_ids(&physical);
  MF_EACH_ITEM (reg, physical)
    offer(walk, *reg);
  for (uint32_t n = 0; n < f->vregs.count; n++)
    offer(walk, MF_FIRST_VREG + n);
}

void mf_visit_findings(mf_run *run, uint32_t fact, void (*visit)(void *data, mf_finding finding),
                       void *data) {
  const mf_function *f = mf_run_function(run);
  const fact_walk walk = {run, fact, mf_run_program_of(run)->facts[fact].node, visit, data};
  // A key has no place in the code. Its facts show in the reasons for others.
  if (walk.type == MF_TYPE_KEY)
    return;
  if (walk.type == MF_TYPE_FUNC)
    offer(&walk, MF_THE_FUNCTION);
  else if (walk.type == MF_TYPE_REG)
    offer_registers(&walk, f);
  else
    MF_EACH_BLOCK (block, f)
      if (walk.type == MF_TYPE_BLOCK)
        offer(&walk, block);
      else
        offer_contents(&walk, f, block);
}

bool mf_is_mark(const mf_program *program, uint32_t fact) {
  for (const mf_step *step = program->steps; step < program->steps + program->steps_count; step++)
    if (step->kind == MF_STEP_SOLVE && fact - step->first_fact < step->fact_count)
      return false;
  return true;
}

void mf_put_owner(const mf_function *f, mf_typed_node node, mf_buffer *out) {
  if (node.type == MF_TYPE_FUNC)
    mf_put(out, "func.");
  else if (node.type == MF_TYPE_KEY)
    mf_putf(out, "key(%u).", node.id);
  else if (node.type == MF_TYPE_OPERAND)
    mf_putf(out, "operand(%u).", mf_index_of(f, node.id));
  else if (node.type == MF_TYPE_REG) {
    put_reg(f, node.id, out);
    mf_put_char(out, '.');
  }
}

static void put_value(const mf_speaker *speaker, mf_type type, mf_datum value, mf_buffer *out) {
  const bool is_one = value && value != MF_MANY && type.shape != MF_SET;
  const uint32_t start = out->count;
  if (is_one && mf_is_node_type(mf_type_shaped(type, MF_PLAIN)))
    mf_put_node(speaker, (mf_typed_node){type.base, (uint32_t)value}, false, out);
  else
    mf_show_datum(speaker->run, type, value, out);
  flatten_from(out, start);
}

static mf_type put_fact_name(const mf_speaker *speaker, uint32_t fact, mf_buffer *out) {
  const mf_program *program = mf_run_program_of(speaker->run);
  mf_put(out, mf_program_text(program, program->facts[fact].name));
  return program->facts[fact].type;
}

void mf_put_equation(const mf_speaker *speaker, mf_finding finding, mf_buffer *out) {
  mf_type type = put_fact_name(speaker, finding.fact, out);
  if (mf_type_is(type, MF_TYPE_BOOL))
    return;
  mf_put(out, " = ");
  put_value(speaker, type, finding.value, out);
}

void mf_put_statement(const mf_speaker *speaker, mf_finding finding, mf_buffer *out) {
  mf_type type = put_fact_name(speaker, finding.fact, out);
  if (mf_type_is(type, MF_TYPE_BOOL)) {
    mf_put(out, finding.value ? " holds" : " does not hold");
    return;
  }
  mf_put(out, finding.value && mf_is_mask_type(type) ? " has " : " is ");
  put_value(speaker, type, finding.value, out);
}

// Rules

mf_text mf_text_of_rule(const mf_speaker *speaker, uint32_t rule) {
  const mf_program *program = mf_run_program_of(speaker->run);
  return mf_text_at(mf_site_location(program, program->rules[rule].site));
}

static void put_file_and_line(const mf_speaker *speaker, mf_location location, mf_buffer *out) {
  const char *slash = strrchr(location.source->name, '/');
  mf_put_on_one_line(out, mf_text_of(slash ? slash + 1 : location.source->name));
  mf_putf(out, ":%u", mf_position_of(speaker->lines, location).line);
}

void mf_put_rule_name(const mf_speaker *speaker, uint32_t rule, mf_buffer *out) {
  const mf_program *program = mf_run_program_of(speaker->run);
  mf_putf(out, "%s (", mf_program_text(program, program->rules[rule].name));
  put_file_and_line(speaker, mf_site_location(program, program->rules[rule].site), out);
  mf_put_char(out, ')');
}

void mf_put_rule_text(const mf_speaker *speaker, uint32_t rule, mf_buffer *out) {
  const mf_program *program = mf_run_program_of(speaker->run);
  const mf_location location = mf_site_location(program, program->rules[rule].site);
  put_file_and_line(speaker, location, out);
  mf_put(out, ", ");
  mf_put_on_one_line(out, mf_text_at(location));
}

// Whether the site is a pattern or lies between the backticks of one.
static bool is_in_pattern(mf_location rule, mf_location site) {
  bool inside = false;
  for (uint32_t at = rule.offset; site.source == rule.source && at <= site.offset; at++)
    inside ^= rule.source->text.start[at] == '`';
  return inside;
}

static void put_obstacle(const mf_speaker *speaker, const mf_trial *trial, mf_buffer *out) {
  const mf_program *program = mf_run_program_of(speaker->run);
  mf_location site = mf_site_location(program, trial->site);
  bool is_pattern = is_in_pattern(mf_site_location(program, program->rules[trial->rule].site), site);
  const char *quote = mf_text_starts(mf_text_at(site), "`") ? "" : "`";
  mf_put(out, quote);
  mf_put_on_one_line(out, mf_text_at(site));
  mf_putf(out, "%s does not %s", quote, is_pattern ? "match" : "hold");
}

void mf_put_outcome(const mf_speaker *speaker, const mf_trial *trial, mf_buffer *out) {
  if (trial->outcome == MF_FIRED)
    mf_put(out, "fired");
  else if (trial->outcome == MF_REFUSED) {
    mf_put(out, "was refused: ");
    mf_put_on_one_line(out, mf_text_of(trial->refusal));
  } else {
    mf_put(out, "did not fire: ");
    put_obstacle(speaker, trial, out);
  }
}

bool mf_is_solving_rule(const mf_program *program, uint32_t rule) {
  for (const mf_step *step = program->steps; step < program->steps + program->steps_count; step++)
    if (step->kind == MF_STEP_SOLVE && rule - step->first_rule < step->rule_count)
      return true;
  return false;
}

bool mf_is_worth_telling(const mf_program *program, const mf_trial *trial) {
  return (trial->outcome != MF_STOPPED || trial->site) && !mf_is_solving_rule(program, trial->rule);
}
