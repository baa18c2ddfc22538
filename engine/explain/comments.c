#include "explain/comments.h"

#include "explain/views.h"

struct mf_comment {
  mf_buffer text;
  const char *pass; // the last that added to it
};

static void add_finding(void *data, mf_finding finding) {
  mf_comments *comments = data;
  const mf_function *f = comments->explainer.f;
  const uint32_t key = mf_row_key(finding.row);
  MF_EXTEND(f->arena, comments->rows, key + 1);
  struct mf_comment *comment = &comments->rows.items[key];
  comment->text.arena = f->arena;
  if (comment->pass != comments->pass)
    mf_putf(&comment->text, "%s%s: ", comment->text.count ? "; " : "", comments->pass);
  else if (comment->text.count)
    mf_put(&comment->text, ", ");
  comment->pass = comments->pass;
  mf_put_equation(&comments->explainer, finding, &comment->text);
}

static void gather(void *data, mf_run *run) {
  mf_comments *comments = data;
  comments->explainer.run = run;
  for (uint32_t fact = 0; fact < mf_run_program_of(run)->facts_count; fact++)
    mf_visit_findings(run, fact, (mf_finding_visitor){add_finding, comments});
  mf_visit_keyed_facts(run, (mf_finding_visitor){add_finding, comments});
}

static void gather_states(void *data, mf_run *run, mf_block block, mf_inst inst) {
  mf_comments *comments = data;
  comments->explainer.run = run;
  mf_visit_states(run, (mf_row){block, inst}, (mf_finding_visitor){add_finding, comments});
}

static void start(void *data, const mf_scene *scene) {
  mf_comment_style *style = data;
  uint32_t with_facts = 0;
  for (const mf_pass *pass = scene->passes; pass < scene->passes + scene->pass_count; pass++)
    with_facts += pass->program && (pass->program->facts_count || pass->program->states_count);
  style->names_passes = with_facts > 1;
  style->lines = mf_index_lines(style->arena, scene);
}

static void observe(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  const mf_comment_style *style = watch->data;
  mf_comments *comments = watch->state;
  comments->explainer = (mf_explainer){.f = watch->f, .lines = style->lines};
  comments->pass = style->names_passes ? pass->name : NULL;
  comments->observer = (mf_observer){
      .data = comments, .reached = gather_states, .finished = gather, .next = settings->observer};
  settings->observer = &comments->observer;
}

mf_watcher mf_watch_comments(mf_arena *arena, mf_pieces *pieces) {
  mf_comment_style *style = MF_NEW(arena, mf_comment_style, 1);
  *style = (mf_comment_style){.arena = arena, .pieces = pieces};
  return (mf_watcher){
      .data = style, .state_size = sizeof(mf_comments), .start = start, .before_pass = observe};
}

mf_text mf_comment_on(const mf_comments *comments, mf_row row) {
  const uint32_t key = mf_row_key(row);
  return key < comments->rows.count ? mf_buffer_text(&comments->rows.items[key].text) : (mf_text){0};
}

static void put_comment(void *data, mf_block block, mf_inst inst, mf_buffer *out) {
  mf_put_text(out, mf_comment_on(data, (mf_row){block, inst}));
}

static void print_with_comments(const mf_watch *watch, mf_print_options *options) {
  options->comment = put_comment;
  options->data = watch->state;
}

mf_watcher mf_watch_facts(mf_arena *arena) {
  mf_watcher watcher = mf_watch_comments(arena, NULL);
  watcher.before_print = print_with_comments;
  return watcher;
}
