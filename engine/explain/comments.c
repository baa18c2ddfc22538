#include "explain/comments.h"

#include "explain/views.h"

struct mf_comment {
  mf_buffer text;
  const char *pass; // the last that added to it
};

static void add_finding(void *data, mf_finding finding) {
  mf_comments *comments = data;
  const mf_function *f = comments->speaker.f;
  const uint32_t key = mf_row_key(mf_row_of(f, finding.node));
  MF_EXTEND(f->arena, comments->rows, key + 1);
  struct mf_comment *comment = &comments->rows.items[key];
  comment->text.arena = f->arena;
  if (comment->pass != comments->pass)
    mf_putf(&comment->text, "%s%s: ", comment->text.count ? "; " : "", comments->pass);
  else if (comment->text.count)
    mf_put(&comment->text, ", ");
  comment->pass = comments->pass;
  mf_put_owner(f, finding.node, &comment->text);
  mf_put_equation(&comments->speaker, finding, &comment->text);
}

static void gather(void *data, mf_run *run) {
  mf_comments *comments = data;
  comments->speaker.run = run;
  for (uint32_t fact = 0; fact < mf_run_program_of(run)->facts_count; fact++)
    mf_visit_findings(run, fact, add_finding, comments);
}

static void start(void *data, const mf_scene *scene) {
  mf_comment_style *style = data;
  uint32_t with_facts = 0;
  for (uint32_t n = 0; n < scene->pass_count; n++)
    with_facts += scene->passes[n].program && scene->passes[n].program->facts_count;
  style->names_passes = with_facts > 1;
  style->lines = mf_index_lines(style->arena, scene);
}

static void observe(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  const mf_comment_style *style = watch->data;
  mf_comments *comments = watch->state;
  comments->speaker = (mf_speaker){.f = watch->f, .lines = style->lines};
  comments->pass = style->names_passes ? pass->name : NULL;
  comments->observer = (mf_observer){.data = comments, .finished = gather, .next = settings->observer};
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
