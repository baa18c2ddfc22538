// -html: one page, made of the viewer in page/ and a record of each function in JSON, which the viewer reads
// only when that function is shown. page/viewer.js describes the record.
//
// Texts are numbered, chains share their tails, and rows with the same notes share those. So the record is
// linear in the size of the function.
#include "explain/chain.h"
#include "explain/views.h"

extern const char mf_viewer[];

// Stands for the cause in the words of a link, where the viewer puts a name that can be clicked.
#define CAUSE "\a"

typedef struct {
  mf_arena *arena;
  mf_scene scene;
  mf_line_index *lines;
  mf_pieces *pieces;
} page;

typedef struct {
  mf_speaker speaker;
  mf_observer observer;
  mf_buffer words; // the text being made
  mf_names texts;
  mf_ids stages, rows, notes, links, noted;
  mf_ids last_notes; // of each row, by its key, in this pass
  mf_map known_notes, known_links;
  MF_VECTOR(mf_chain_link) pending;
  mf_buffer json;
} record;

enum { NOTE_FIELDS = 5, LINK_FIELDS = 7 };
enum { NOTE_FACT = MF_REFUSED + 1 }; // the other kinds are the outcomes of clauses

static void push_fields(const record *own, mf_ids *table, const uint32_t *fields, size_t count) {
  for (size_t n = 0; n < count; n++)
    MF_PUSH(own->speaker.f->arena, *table, fields[n]);
}

// Numbers what `words` holds, and empties it.
static uint32_t take_words(record *own) {
  const mf_text text = mf_buffer_text(&own->words);
  const uint32_t known = mf_names_find(&own->texts, text);
  own->words.count = 0;
  return known ? known
               : mf_names_add(&own->texts, (mf_text){mf_copy_text(own->texts.arena, text), text.length});
}

// Reasons

static uint32_t link_words(record *own, const mf_chain_link *link, bool opens) {
  mf_put_link(&own->speaker, link, opens, mf_text_of(CAUSE), &own->words);
  return take_words(own);
}

static uint32_t rule_words(record *own, uint32_t rule,
                           void (*put)(const mf_speaker *, uint32_t, mf_buffer *)) {
  put(&own->speaker, rule, &own->words);
  return take_words(own);
}

static uint32_t add_link(record *own, const mf_chain_link *link, uint32_t next) {
  uint32_t fields[LINK_FIELDS] = {next, mf_row_key(mf_row_of(own->speaker.f, link->cause))};
  mf_put_cause(&own->speaker, link, &own->words);
  fields[2] = take_words(own);
  fields[3] = link_words(own, link, true);
  fields[4] = link_words(own, link, false);
  fields[5] = rule_words(own, link->growth.reason->rule, mf_put_rule_name);
  fields[6] = link->is_last ? rule_words(own, link->growth.reason->rule, mf_put_rule_text) : 0;
  push_fields(own, &own->links, fields, LINK_FIELDS);
  return own->links.count / LINK_FIELDS;
}

static uint32_t add_chain(record *own, mf_chain_link link) {
  uint32_t next = 0;
  for (; link.growth.reason && !(next = (uint32_t)mf_map_get(&own->known_links, mf_link_key(&link)));
       link = mf_next_link(&own->speaker, &link))
    MF_PUSH(own->speaker.f->arena, own->pending, link);
  while (own->pending.count) {
    link = MF_POP(own->pending);
    next = add_link(own, &link, next);
    *mf_map_slot(&own->known_links, mf_link_key(&link)) = next;
  }
  return next;
}

// Notes

// The title says which fact or clause it is about.
static void add_note(record *own, mf_typed_node node, uint32_t kind, uint32_t title, uint32_t text,
                     uint32_t link) {
  mf_arena *arena = own->speaker.f->arena;
  const uint32_t key = mf_row_key(mf_row_of(own->speaker.f, node));
  MF_EXTEND(arena, own->last_notes, key + 1);
  uint32_t *last = &own->last_notes.items[key];
  uint64_t unshared = 0;
  uint64_t *known = link ? &unshared : mf_map_slot(&own->known_notes, mf_pair(*last, text));
  if (!*known) {
    push_fields(own, &own->notes, (uint32_t[]){*last, kind, title, text, link}, NOTE_FIELDS);
    *known = own->notes.count / NOTE_FIELDS;
  }
  *last = (uint32_t)*known;
}

static void note_finding(void *data, mf_finding finding) {
  record *own = data;
  const mf_program *program = mf_run_program_of(own->speaker.run);
  mf_put(&own->words, mf_program_text(program, program->facts[finding.fact].name));
  const uint32_t title = take_words(own);
  for (mf_finding part; finding.value;) {
    const uint32_t link = add_chain(own, mf_take_first_link(&own->speaker, &finding, &part));
    mf_put_owner(own->speaker.f, part.node, &own->words);
    mf_put_statement(&own->speaker, part, &own->words);
    add_note(own, part.node, NOTE_FACT, title, take_words(own), link);
  }
}

static void solved(void *data, mf_run *run, const mf_step *step) {
  record *own = data;
  own->speaker.run = run;
  own->known_links = (mf_map){.arena = mf_run_arena(run)};
  for (uint32_t n = 0; n < step->fact_count; n++)
    mf_visit_findings(run, step->first_fact + n, note_finding, own);
}

static void finished(void *data, mf_run *run) {
  record *own = data;
  own->speaker.run = run;
  for (uint32_t fact = 0; fact < mf_run_program_of(run)->facts_count; fact++)
    if (mf_is_mark(mf_run_program_of(run), fact))
      mf_visit_findings(run, fact, note_finding, own);
}

static void tried(void *data, mf_run *run, const mf_trial *trial) {
  record *own = data;
  const mf_program *program = mf_run_program_of(run);
  if (!mf_is_worth_telling(program, trial))
    return;
  own->speaker.run = run;
  const uint32_t title = rule_words(own, trial->rule, mf_put_rule_name);
  mf_putf(&own->words, "%s ", mf_program_text(program, program->rules[trial->rule].name));
  mf_put_outcome(&own->speaker, trial, &own->words);
  add_note(own, mf_anchor_of(program, trial->rule, trial->anchor), trial->outcome, title, take_words(own), 0);
}

// Stages

static void add_row(record *own, mf_row row) {
  const mf_function *f = own->speaker.f;
  mf_put_row(f, row, &own->words);
  if (!row.inst)
    MF_EACH_ITEM (edge, mf_block_at(f, row.block)->succs) {
      mf_put(&own->words, edge == mf_block_at(f, row.block)->succs.items ? " \u2192 " : ", ");
      mf_print_block_name(f, edge->block, &own->words);
    }
  const uint32_t fields[] = {mf_row_key(row), take_words(own), mf_line_of_row(&own->speaker, row)};
  push_fields(own, &own->rows, fields, MF_COUNT(fields));
}

static void add_stage(record *own, const char *name) {
  const mf_function *f = own->speaker.f;
  MF_EACH_BLOCK (block, f) {
    add_row(own, (mf_row){block, 0});
    MF_EACH_INST (inst, f, block)
      add_row(own, (mf_row){block, inst});
  }
  for (uint32_t key = 0; key < own->last_notes.count; key++)
    if (own->last_notes.items[key])
      push_fields(own, &own->noted, (uint32_t[]){key, own->last_notes.items[key]}, 2);
  own->last_notes.count = 0;
  mf_put(&own->words, name);
  const uint32_t fields[] = {take_words(own), own->rows.count, own->noted.count};
  push_fields(own, &own->stages, fields, MF_COUNT(fields));
}

static record *open_record(const mf_watch *watch) {
  record *own = watch->state;
  if (own->speaker.f)
    return own;
  own->speaker = (mf_speaker){.f = watch->f, .lines = ((const page *)watch->data)->lines};
  own->words.arena = own->texts.arena = own->known_notes.arena = watch->f->arena;
  add_stage(own, "input");
  return own;
}

static void before_pass(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  (void)pass;
  record *own = open_record(watch);
  own->observer = (mf_observer){.data = own,
                                .wants_reasons = true,
                                .solved = solved,
                                .tried = tried,
                                .finished = finished,
                                .next = settings->observer};
  settings->observer = &own->observer;
}

static void after_pass(const mf_watch *watch, const mf_pass *pass) { add_stage(watch->state, pass->name); }

// JSON

// With no '<', so that no text can end its script element.
static void put_string(mf_buffer *out, mf_text text, mf_buffer *scratch) {
  scratch->count = 0;
  mf_put_json_string(scratch, text);
  MF_EACH_ITEM (byte, *scratch)
    if (*byte == '<')
      mf_put(out, "\\u003c");
    else
      mf_put_char(out, *byte);
}

static void put_table(mf_buffer *out, const char *name, const mf_ids *table) {
  mf_putf(out, ",\n\"%s\":[", name);
  for (uint32_t n = 0; n < table->count; n++) {
    mf_put(out, n ? "," : "");
    mf_put_int(out, table->items[n]);
  }
  mf_put_char(out, ']');
}

static void put_name(mf_buffer *out, const char *class, mf_text name, mf_buffer *scratch) {
  mf_putf(out, "<script type=\"application/json\" class=\"%s\">", class);
  put_string(out, name, scratch);
  mf_put(out, "</script>\n");
}

static void write_record(const mf_watch *watch, mf_print_options *options) {
  (void)options;
  record *own = open_record(watch);
  mf_buffer *out = &own->json;
  out->arena = watch->kept;
  put_name(out, "function", watch->f->name, &own->words);
  mf_put(out, "<script type=\"application/json\" class=\"record\">{\"texts\":[\"\"");
  MF_EACH_ITEM (text, own->texts.texts) {
    mf_put(out, ",\n");
    put_string(out, *text, &own->words);
  }
  mf_put_char(out, ']');
  put_table(out, "stages", &own->stages);
  put_table(out, "rows", &own->rows);
  put_table(out, "noted", &own->noted);
  put_table(out, "notes", &own->notes);
  put_table(out, "links", &own->links);
  mf_put(out, "}</script>\n");
}

static void start(void *data, const mf_scene *scene) {
  page *whole = data;
  whole->scene = *scene;
  whole->lines = mf_index_lines(whole->arena, scene);
}

static void finish(void *data, void *states, uint32_t count, mf_buffer *log) {
  const page *whole = data;
  const record *records = states;
  mf_buffer title = {.arena = log->arena};
  put_name(&title, "file", mf_text_of(whole->scene.input->name), &(mf_buffer){.arena = log->arena});
  MF_PUSH(log->arena, *whole->pieces, mf_text_of(mf_viewer));
  MF_PUSH(log->arena, *whole->pieces, mf_buffer_text(&title));
  for (uint32_t n = 0; n < count; n++)
    MF_PUSH(log->arena, *whole->pieces, mf_buffer_text(&records[n].json));
}

mf_watcher mf_watch_page(mf_arena *arena, mf_pieces *pieces) {
  page *whole = MF_NEW(arena, page, 1);
  *whole = (page){.arena = arena, .pieces = pieces};
  return (mf_watcher){.data = whole,
                      .state_size = sizeof(record),
                      .start = start,
                      .before_pass = before_pass,
                      .after_pass = after_pass,
                      .before_print = write_record,
                      .finish = finish};
}
