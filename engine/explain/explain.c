// -explain: follows a few rows through the passes, and logs what happens to them as it happens. So the
// explanation is there even if a pass then fails.
#include "explain/chain.h"
#include "explain/views.h"
#include "explain/where.h"

enum { MOST_ROWS = 16, LINKS_AT_EACH_END = 6, RULE_COLUMN = 70 };

typedef struct {
  mf_arena *arena;
  const char *text;
  mf_where where;
  mf_line_index *lines;
} question;

// A row that is being followed.
typedef struct {
  mf_row row;
  mf_text text; // as last seen; empty once it is erased
} subject;

typedef struct {
  mf_explainer explainer;
  mf_observer observer;
  mf_buffer *log;
  bool found;
  MF_VECTOR(subject) subjects;
  const char *pass;
  uint32_t heading;      // one more than the index of the subject that the log is about
  uint32_t insts_seen;   // those with higher numbers are new
  uint64_t version_seen; // of the function
  mf_trial open;         // the innermost clause being tried
  bool is_open;          // and not logged yet
  mf_buffer actions;     // what it has done to states, as lines of the log
} inquiry;

// The log

static mf_text text_of_row(const mf_function *f, mf_row row) {
  mf_buffer text = {.arena = f->arena};
  if (row.inst ? mf_inst_at(f, row.inst)->block != 0 : !mf_block_at(f, row.block)->is_erased)
    mf_put_row(f, row, &text);
  return mf_buffer_text(&text);
}

// Logs a heading, unless the log is about that subject already.
static void log_heading(inquiry *own, const subject *about) {
  const uint32_t index = (uint32_t)(about - own->subjects.items) + 1;
  if (own->heading == index)
    return;
  own->heading = index;
  const mf_function *f = own->explainer.f;
  mf_put_on_one_line(own->log, mf_text_of(f->location.source->name));
  mf_putf(own->log, ":%u: %s, in ", mf_line_of_row(&own->explainer, about->row), own->pass);
  mf_put_on_one_line(own->log, f->name);
  mf_putf(own->log, ": %.*s\n", MF_TEXT_ARGS(about->text));
}

static subject *subject_at(const inquiry *own, mf_row row) {
  const uint32_t key = mf_row_key(row);
  MF_EACH_ITEM (each, own->subjects)
    if (mf_row_key(each->row) == key)
      return each;
  return NULL;
}

// Facts

static void log_cause(const inquiry *own, mf_buffer *words, uint32_t rule) {
  mf_putf(own->log, "    %-*s  ", RULE_COLUMN, mf_buffer_string(words));
  mf_put_rule_name(&own->explainer, rule, own->log);
  mf_put_char(own->log, '\n');
}

static void log_origin(const inquiry *own, mf_finding state) {
  mf_buffer words = {.arena = own->explainer.f->arena};
  mf_put(&words, "which comes from ");
  mf_put_origin(&own->explainer, state, &words);
  log_cause(own, &words, state.clause);
}

static void log_link(const inquiry *own, const mf_chain_link *link, bool opens) {
  mf_buffer cause = {.arena = own->explainer.f->arena};
  mf_put_cause(&own->explainer, link, &cause);
  mf_buffer words = {.arena = cause.arena};
  mf_put_link(&own->explainer, link, opens, mf_buffer_text(&cause), &words);
  if (words.count)
    log_cause(own, &words, link->growth.reason->rule);
}

static void log_chain(const inquiry *own, mf_chain_link first) {
  uint32_t length = 0;
  for (mf_chain_link link = first; link.growth.reason; link = mf_next_link(&own->explainer, &link))
    length++;
  const uint32_t skipped = length > 2 * LINKS_AT_EACH_END + 1 ? length - 2 * LINKS_AT_EACH_END : 0;
  uint32_t index = 0;
  bool opens = true;
  for (mf_chain_link link = first; link.growth.reason; link = mf_next_link(&own->explainer, &link), index++) {
    if (index < LINKS_AT_EACH_END || index >= LINKS_AT_EACH_END + skipped)
      log_link(own, &link, opens);
    else if (index == LINKS_AT_EACH_END + skipped - 1) {
      mf_putf(own->log, "    and so on for %u steps, to ", skipped);
      mf_put_node(&own->explainer, link.cause, false, own->log);
      mf_put_char(own->log, '\n');
    }
    opens &= mf_nodes_equal(link.effect, link.cause);
    if (link.is_last) {
      mf_put(own->log, "    by the rule at ");
      mf_put_rule_text(&own->explainer, link.growth.reason->rule, own->log);
      mf_put_char(own->log, '\n');
    }
  }
}

static void log_statement(inquiry *own, const subject *about, mf_finding finding) {
  log_heading(own, about);
  mf_put(own->log, "  ");
  mf_put_owner(&own->explainer, finding, own->log);
  mf_put_statement(&own->explainer, finding, own->log);
  mf_put_char(own->log, '\n');
}

static void log_finding(void *data, mf_finding finding) {
  inquiry *own = data;
  const subject *about = subject_at(own, finding.row);
  for (mf_finding part; about && finding.value;) {
    mf_chain_link first = mf_take_first_link(&own->explainer, &finding, &part);
    log_statement(own, about, part);
    log_chain(own, first);
    if (part.is_state)
      log_origin(own, part);
  }
}

// That a fact does not hold is an answer too.
static void log_absence(inquiry *own, const subject *about, uint32_t fact) {
  const mf_typed_node node = {mf_run_program_of(own->explainer.run)->facts[fact].node,
                              about->row.inst ? about->row.inst : about->row.block};
  if (about->text.length && node.type == (about->row.inst ? MF_TYPE_INST : MF_TYPE_BLOCK) &&
      !mf_fact_of(own->explainer.run, fact, node.id))
    log_statement(own, about, (mf_finding){fact, node, .row = about->row});
}

// Edits

static void log_outcome(inquiry *own, const subject *about, const mf_trial *trial) {
  const mf_typed_node anchor =
      mf_anchor_of(mf_run_program_of(own->explainer.run), trial->rule, trial->anchor);
  log_heading(own, about);
  mf_put(own->log, "  ");
  mf_put_rule_name(&own->explainer, trial->rule, own->log);
  if (mf_row_key(about->row) != mf_row_key(mf_row_of(own->explainer.f, anchor)) ||
      anchor.type > MF_TYPE_INST) {
    mf_put(own->log, " at ");
    mf_put_node(&own->explainer, anchor, true, own->log);
  }
  mf_put_char(own->log, ' ');
  mf_put_outcome(&own->explainer, trial, own->log);
  mf_put_char(own->log, '\n');
  mf_put_text(own->log, mf_buffer_text(&own->actions));
}

static subject *first_changed(const inquiry *own) {
  MF_EACH_ITEM (each, own->subjects)
    if (!mf_text_equal(each->text, text_of_row(own->explainer.f, each->row)))
      return each;
  return NULL;
}

static void log_changed_rows(inquiry *own) {
  for (subject *changed = NULL; (changed = first_changed(own));) {
    mf_putf(own->log, "    - %.*s\n", MF_TEXT_ARGS(changed->text));
    changed->text = text_of_row(own->explainer.f, changed->row);
    if (changed->text.length)
      mf_putf(own->log, "    + %.*s\n", MF_TEXT_ARGS(changed->text));
  }
}

// What was made from a subject is followed from then on.
static void follow_new_insts(inquiry *own, uint32_t offset) {
  const mf_function *f = own->explainer.f;
  for (mf_inst inst = own->insts_seen; inst < f->insts.count && own->subjects.count < 2 * MOST_ROWS; inst++) {
    const mf_row row = {mf_inst_at(f, inst)->block, inst};
    if (row.block && mf_inst_at(f, inst)->offset == offset) {
      MF_PUSH(f->arena, own->subjects, (subject){row, text_of_row(f, row)});
      mf_putf(own->log, "    + %.*s\n", MF_TEXT_ARGS(MF_LAST(own->subjects).text));
    }
  }
}

// Logs the edits since the last call: those of a clause or, with none, those of C.
static void log_edits(inquiry *own, const mf_trial *trial, const subject *about) {
  const mf_function *f = own->explainer.f;
  if (!about && own->version_seen != f->version)
    about = first_changed(own);
  if (about) {
    if (trial)
      log_outcome(own, about, trial);
    else {
      log_heading(own, about);
      mf_put(own->log, "  outside any clause, the pass changed it\n");
    }
    log_changed_rows(own);
    if (about->row.inst)
      follow_new_insts(own, mf_inst_at(f, about->row.inst)->offset);
  }
  own->insts_seen = f->insts.count;
  own->version_seen = f->version;
}

static const subject *subject_of_trial(const inquiry *own, const mf_trial *trial) {
  return subject_at(own, mf_row_of(own->explainer.f, mf_anchor_of(mf_run_program_of(own->explainer.run),
                                                                  trial->rule, trial->anchor)));
}

// The observer

static void solved(void *data, mf_run *run, const mf_step *step) {
  inquiry *own = data;
  own->explainer.run = run;
  log_edits(own, NULL, NULL);
  for (uint32_t fact = step->first_fact; fact < step->first_fact + step->fact_count; fact++) {
    mf_visit_findings(run, fact, (mf_finding_visitor){log_finding, own});
    MF_EACH_ITEM (each, own->subjects)
      log_absence(own, each, fact);
  }
}

// A clause inside another starts once that one has been committed, so that one is logged first.
static void trying(void *data, mf_run *run, uint32_t rule, uint32_t anchor) {
  inquiry *own = data;
  own->explainer.run = run;
  if (mf_is_solving_rule(mf_run_program_of(run), rule))
    return;
  if (own->is_open)
    log_edits(own, &own->open, subject_of_trial(own, &own->open));
  else
    log_edits(own, NULL, NULL);
  own->open = (mf_trial){.rule = rule, .anchor = anchor, .outcome = MF_FIRED};
  own->is_open = true;
  own->actions.count = 0;
}

static void acted_on_state(void *data, mf_run *run, const mf_state_action *action) {
  inquiry *own = data;
  const mf_typed_node anchor = mf_anchor_of(mf_run_program_of(run), own->open.rule, own->open.anchor);
  mf_put(&own->actions, "    ");
  mf_put_state_action(&own->explainer, mf_row_of(own->explainer.f, anchor), action, &own->actions);
  mf_put_char(&own->actions, '\n');
}

static void tried(void *data, mf_run *run, const mf_trial *trial) {
  inquiry *own = data;
  if (own->is_open && mf_passed_opcode_test(mf_run_program_of(run), trial))
    log_edits(own, trial, subject_of_trial(own, trial));
  own->is_open = false;
}

static void reached(void *data, mf_run *run, mf_block block, mf_inst inst) {
  inquiry *own = data;
  own->explainer.run = run;
  if (subject_at(own, (mf_row){block, inst}))
    mf_visit_states(run, (mf_row){block, inst}, (mf_finding_visitor){log_finding, own});
}

static void finished(void *data, mf_run *run) {
  inquiry *own = data;
  own->explainer.run = run;
  log_edits(own, NULL, NULL);
  mf_visit_marks(run, (mf_finding_visitor){log_finding, own});
}

// The watcher

static void start(void *data, const mf_scene *scene) {
  question *asked = data;
  if (!scene->pass_count)
    mf_fail(mf_arena_reporter(asked->arena), MF_NOWHERE, "-explain needs a pass; give -run-pass or -spec");
  asked->lines = mf_index_lines(asked->arena, scene);
}

static void before_pass(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  const question *asked = watch->data;
  mf_function *f = watch->f;
  inquiry *own = watch->state;
  *own = (inquiry){.explainer = {.f = f, .lines = asked->lines},
                   .log = watch->log,
                   .actions.arena = f->arena,
                   .found = own->found,
                   .insts_seen = f->insts.count,
                   .version_seen = f->version,
                   .pass = pass->name};
  mf_rows rows = {0};
  mf_find_rows(&own->explainer, &asked->where, &rows);
  if (!rows.count)
    return;
  own->found = true;
  for (uint32_t n = 0; n < rows.count && n < MOST_ROWS; n++)
    MF_PUSH(f->arena, own->subjects, (subject){rows.items[n], text_of_row(f, rows.items[n])});
  if (rows.count > MOST_ROWS)
    mf_putf(watch->log, "%s names %u instructions; these are the first %d\n", asked->text, rows.count,
            MOST_ROWS);
  own->observer = (mf_observer){.data = own,
                                .wants_reasons = true,
                                .solved = solved,
                                .trying = trying,
                                .tried = tried,
                                .acted_on_state = acted_on_state,
                                .reached = reached,
                                .finished = finished,
                                .next = settings->observer};
  settings->observer = &own->observer;
}

static void after_pass(const mf_watch *watch, const mf_pass *pass) {
  (void)pass;
  inquiry *own = watch->state;
  log_edits(own, NULL, NULL);
  if (own->subjects.count && !own->heading) {
    log_heading(own, own->subjects.items);
    mf_put(own->log, "  the pass has nothing to say about it\n");
  }
}

static void finish(void *data, void *states, uint32_t count, mf_buffer *log) {
  const question *asked = data;
  for (const inquiry *each = states; each < (inquiry *)states + count; each++)
    if (each->found)
      return;
  mf_fail(mf_arena_reporter(log->arena), MF_NOWHERE,
          asked->where.line ? "-explain: there is no instruction or block on line %s"
                            : "-explain: no function defines %s",
          asked->text);
}

mf_watcher mf_watch_place(mf_arena *arena, const char *where) {
  question *asked = MF_NEW(arena, question, 1);
  *asked = (question){.arena = arena, .text = where, .where = mf_parse_where(arena, where)};
  return (mf_watcher){.data = asked,
                      .state_size = sizeof(inquiry),
                      .start = start,
                      .before_pass = before_pass,
                      .after_pass = after_pass,
                      .finish = finish};
}
