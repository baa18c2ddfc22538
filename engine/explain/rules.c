#include "explain/rules.h"

#include "support/scan.h"

mf_text mf_text_of_rule(const mf_explainer *explainer, uint32_t rule) {
  const mf_program *program = mf_run_program_of(explainer->run);
  return mf_text_at(mf_site_location(program, program->rules[rule].site));
}

void mf_put_file_and_line(const mf_explainer *explainer, mf_location location, mf_buffer *out) {
  const char *slash = strrchr(location.source->name, '/');
  mf_put_on_one_line(out, mf_text_of(slash ? slash + 1 : location.source->name));
  mf_putf(out, ":%u", mf_position_of(explainer->lines, location).line);
}

void mf_put_rule_name(const mf_explainer *explainer, uint32_t rule, mf_buffer *out) {
  const mf_program *program = mf_run_program_of(explainer->run);
  mf_putf(out, "%s (", mf_program_text(program, program->rules[rule].name));
  mf_put_file_and_line(explainer, mf_site_location(program, program->rules[rule].site), out);
  mf_put_char(out, ')');
}

void mf_put_rule_text(const mf_explainer *explainer, uint32_t rule, mf_buffer *out) {
  const mf_program *program = mf_run_program_of(explainer->run);
  const mf_location location = mf_site_location(program, program->rules[rule].site);
  mf_put_file_and_line(explainer, location, out);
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

static void put_obstacle(const mf_explainer *explainer, const mf_trial *trial, mf_buffer *out) {
  const mf_program *program = mf_run_program_of(explainer->run);
  mf_location site = mf_site_location(program, trial->site);
  bool is_pattern = is_in_pattern(mf_site_location(program, program->rules[trial->rule].site), site);
  const char *quote = mf_text_starts(mf_text_at(site), "`") ? "" : "`";
  mf_put(out, quote);
  mf_put_on_one_line(out, mf_text_at(site));
  mf_putf(out, "%s does not %s", quote, is_pattern ? "match" : "hold");
}

void mf_put_outcome(const mf_explainer *explainer, const mf_trial *trial, mf_buffer *out) {
  if (trial->outcome == MF_FIRED)
    mf_put(out, "fired");
  else if (trial->outcome == MF_REFUSED) {
    mf_put(out, "was refused: ");
    mf_put_on_one_line(out, mf_text_of(trial->refusal));
  } else {
    mf_put(out, "did not fire: ");
    put_obstacle(explainer, trial, out);
  }
}

uint32_t mf_first_rule_number(const mf_scene *scene, const mf_pass *pass) {
  uint32_t number = 0;
  for (const mf_pass *earlier = scene->passes; earlier < pass; earlier++)
    number += mf_rule_count(earlier);
  return number;
}

bool mf_is_solving_rule(const mf_program *program, uint32_t rule) {
  for (const mf_step *step = program->steps; step < program->steps + program->steps_count; step++)
    if (step->kind == MF_STEP_SOLVE && rule - step->first_rule < step->rule_count)
      return true;
  return false;
}

bool mf_passed_opcode_test(const mf_program *program, const mf_trial *trial) {
  return (trial->outcome != MF_STOPPED || trial->site) && !mf_is_solving_rule(program, trial->rule);
}

static mf_text comment_in(mf_text line) {
  line = mf_text_unindented(line);
  return mf_text_starts(line, "#") ? mf_text_from(line, 1) : (mf_text){0};
}

static const char *start_of_line(const char *file, const char *at) {
  const char *newline = memrchr(file, '\n', at - file);
  return newline ? newline + 1 : file;
}

void mf_put_spec_comment(mf_location declaration, mf_buffer *out) {
  const mf_text file = declaration.source->text;
  const mf_text text = mf_text_at(declaration);
  const char *line = start_of_line(file.start, text.start);
  const char *first = line;
  while (first > file.start && comment_in(mf_text_between(start_of_line(file.start, first - 1), first)).start)
    first = start_of_line(file.start, first - 1);

  const uint32_t start = out->count;
  for (mf_text above = mf_text_between(first, line), each; mf_take_part(&above, "\n", &each);)
    mf_putf(out, "%.*s ", MF_TEXT_ARGS(comment_in(each)));
  mf_put_text(out, comment_in(mf_text_before(mf_text_between(mf_text_end(text), mf_text_end(file)), "\n")));
  mf_flatten_from(out, start);
}
