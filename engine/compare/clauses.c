// A line of the text is "COUNT, PASS, CLAUSE, REASON" with tabs between them. No reason means that it fired.
#include "compare/clauses.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "compare/metrics.h"
#include "compile/channel.h"
#include "solver/observer.h"
#include "support/scan.h"

// Counting

typedef struct {
  mf_arena *arena;
  mf_names outcomes; // each is a line without its count
  MF_VECTOR(uint64_t) counts;
  mf_buffer line;
  // Of the pass at work.
  const mf_pass *pass;
  mf_observer observer;
} counter;

static bool starts_numbered_register(const char *text) {
  return *text == '%' ? isdigit((unsigned char)text[1])
                      : *text == '$' && text[1] && mf_text_starts(mf_text_of(text + 2), "gpr");
}

// So that refusals which differ only in a register's number count together.
static void put_general_reason(mf_buffer *out, const char *reason) {
  while (*reason) {
    if (starts_numbered_register(reason)) {
      mf_put(out, "a register");
      reason += strcspn(reason, " ,");
    } else {
      mf_put_char(out, isspace((unsigned char)*reason) ? ' ' : *reason);
      reason++;
    }
  }
}

static uint64_t *count_of(counter *c, const mf_pass *pass, uint32_t clause, const char *reason) {
  c->line.count = 0;
  mf_putf(&c->line, "%s\t%s\t", pass->name,
          mf_program_text(pass->program, pass->program->rules[clause].name));
  put_general_reason(&c->line, reason);
  uint32_t id = mf_names_find(&c->outcomes, mf_buffer_text(&c->line));
  if (!id)
    id = mf_names_add(&c->outcomes, mf_text_of(mf_copy_text(c->arena, mf_buffer_text(&c->line))));
  MF_EXTEND(c->arena, c->counts, id);
  return &c->counts.items[id - 1];
}

static void decided(void *data, mf_run *run, uint32_t clause, uint32_t anchor, bool has_fired) {
  (void)anchor;
  counter *c = data;
  ++*count_of(c, c->pass, clause, has_fired ? "" : mf_refusal_of(run));
}

static bool is_rule_of_solve(const mf_program *program, uint32_t rule) {
  for (const mf_step *step = program->steps; step < program->steps + program->steps_count; step++)
    if (step->kind == MF_STEP_SOLVE && rule - step->first_rule < step->rule_count)
      return true;
  return false;
}

static bool is_counted(const mf_pass *pass) {
  return pass->program && strcmp(pass->name, MF_MEASURING_PASS) != 0;
}

// Every clause gets a line, so that one which never matches is seen too.
static void start(void *data, const mf_scene *scene) {
  counter *c = data;
  for (const mf_pass *pass = scene->passes; pass < scene->passes + scene->pass_count; pass++)
    for (uint32_t rule = 0; is_counted(pass) && rule < pass->program->rules_count; rule++)
      if (!is_rule_of_solve(pass->program, rule))
        count_of(c, pass, rule, "");
}

static void observe(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  counter *c = (counter *)watch->data;
  if (!is_counted(pass))
    return;
  c->pass = pass;
  c->observer = (mf_observer){.data = c, .decided = decided, .next = settings->observer};
  settings->observer = &c->observer;
}

static void finish(void *data, void *states, uint32_t count, mf_buffer *log) {
  (void)states;
  (void)count;
  const counter *c = data;
  mf_buffer lines = {.arena = log->arena};
  for (uint32_t n = 0; n < c->counts.count; n++)
    mf_putf(&lines, "%" PRIu64 "\t%.*s\n", c->counts.items[n], MF_TEXT_ARGS(c->outcomes.texts.items[n]));
  mf_send_lines(log->arena, MF_PLUGIN_COUNTED, mf_buffer_text(&lines));
}

mf_watcher mf_watch_clauses(mf_arena *arena) {
  counter *c = MF_NEW(arena, counter, 1);
  c->arena = c->outcomes.arena = c->line.arena = arena;
  return (mf_watcher){.data = c, .start = start, .before_pass = observe, .finish = finish};
}

// Summing

static mf_clause_count *find_clause(mf_clause_counts *counts, mf_text key) {
  counts->keys.arena = counts->arena;
  uint32_t id = mf_names_find(&counts->keys, key);
  if (id)
    return &counts->clauses.items[id - 1];
  key.start = mf_copy_text(counts->arena, key);
  mf_names_add(&counts->keys, key);
  MF_PUSH(counts->arena, counts->clauses,
          (mf_clause_count){.pass = mf_text_before(key, "\t"), .name = mf_text_after(key, "\t")});
  return &MF_LAST(counts->clauses);
}

static void add_refusals(mf_arena *arena, mf_clause_count *clause, mf_text reason, uint64_t count) {
  uint32_t at = 0;
  while (at < clause->refusals.count && !mf_text_equal(clause->refusals.items[at].reason, reason))
    at++;
  if (at == clause->refusals.count)
    MF_PUSH(arena, clause->refusals, (mf_refusal_count){mf_text_of(mf_copy_text(arena, reason)), 0});
  mf_refusal_count *refusals = clause->refusals.items;
  mf_refusal_count grown = {refusals[at].reason, refusals[at].count + count};
  for (; at && refusals[at - 1].count < grown.count; at--)
    refusals[at] = refusals[at - 1];
  refusals[at] = grown;
  clause->refused += count;
}

void mf_add_clause_counts(mf_clause_counts *counts, mf_text sent) {
  for (mf_text line; mf_take_part(&sent, "\n", &line);) {
    uint64_t count = strtoull(mf_take_until(&line, "\t").start, NULL, 10);
    const char *pass = mf_take_until(&line, "\t").start;
    mf_clause_count *clause =
        find_clause(counts, mf_text_between(pass, mf_text_end(mf_take_until(&line, "\t"))));
    if (line.length)
      add_refusals(counts->arena, clause, line, count);
    else
      clause->fired += count;
  }
}
