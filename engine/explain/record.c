#include "explain/record.h"

#include "explain/chain.h"

// Stands for the cause in the text of a link, where the viewer puts a name that can be clicked.
#define CAUSE "\a"

// The items of the tables. Each field is a number, and most are those of texts.

typedef struct {
  uint32_t name, summary, rows_end, noted_end;
} stage_item;

typedef struct {
  uint32_t key, text, line, depth;
} row_item;

typedef struct {
  uint32_t name, place, comment, text;
} declaration_item;

// The first kinds are the outcomes of clauses. The last are the fates of instructions, in their order.
enum { NOTE_FACT = MF_REFUSED + 1, NOTE_ANCHOR, NOTE_FATE };

typedef struct {
  uint32_t earlier, kind, declaration, text, detail, link;
} note_item;

typedef struct {
  uint32_t next, cause_key, cause, opening, onward, declaration;
} link_item;

typedef struct {
  uint32_t stage, severity, line, place, text;
} message_item;

struct mf_record {
  mf_explainer explainer;
  mf_arena *arena;
  mf_observer observer;
  const mf_pass *pass; // that is running, or NULL
  mf_buffer text;      // that is being made
  mf_buffer actions;   // of the clause at hand, on states
  mf_names texts;
  MF_VECTOR(stage_item) stages;
  MF_VECTOR(row_item) rows;
  MF_VECTOR(declaration_item) declarations;
  MF_VECTOR(note_item) notes;
  MF_VECTOR(link_item) links;
  MF_VECTOR(message_item) messages;
  mf_ids noted;
  uint32_t change_count, diagnostics_seen;
  mf_row reached_row;
  // Of this pass: the last note of each of a row's two lists. Clauses that did not fire have the second to
  // themselves, since many rows can then share it.
  mf_ids last_notes;
  mf_map known_declarations, known_links, known_origins;
  mf_names known_notes;
  MF_VECTOR(mf_chain_link) pending;
};

// Numbers what `text` holds, and empties it. The empty text is 0.
static uint32_t take_text(mf_record *own) {
  const mf_text text = mf_buffer_text(&own->text);
  if (!text.length)
    return 0;
  const uint32_t known = mf_names_find(&own->texts, text);
  own->text.count = 0;
  return known ? known : mf_names_add(&own->texts, (mf_text){mf_copy_text(own->arena, text), text.length});
}

static uint32_t number_of(mf_record *own, mf_text text) {
  mf_put_text(&own->text, text);
  return take_text(own);
}

static const mf_program *program_of(const mf_record *own) { return own->pass->program; }

// Declarations

// `name` is the number of a text.
static uint32_t declaration_at(mf_record *own, uint32_t site, uint32_t name) {
  uint64_t *known = mf_map_slot(&own->known_declarations, mf_pair(site, name));
  if (*known)
    return (uint32_t)*known;
  const mf_location location = mf_site_location(program_of(own), site);
  declaration_item item = {name, .text = number_of(own, mf_text_at(location))};
  mf_put_file_and_line(&own->explainer, location, &own->text);
  item.place = take_text(own);
  mf_put_spec_comment(location, &own->text);
  item.comment = take_text(own);
  MF_PUSH(own->arena, own->declarations, item);
  return (uint32_t)(*known = own->declarations.count);
}

static uint32_t declaration_of_rule(mf_record *own, uint32_t index) {
  const mf_rule *rule = &program_of(own)->rules[index];
  return declaration_at(own, rule->site,
                        number_of(own, mf_text_of(mf_program_text(program_of(own), rule->name))));
}

// Reasons

static uint32_t add_link(mf_record *own, const mf_chain_link *link, uint32_t next) {
  link_item item = {next, mf_row_key(mf_row_of(own->explainer.f, link->cause)),
                    .declaration = declaration_of_rule(own, link->growth.reason->rule)};
  mf_put_cause(&own->explainer, link, &own->text);
  item.cause = take_text(own);
  mf_put_link(&own->explainer, link, true, mf_text_of(CAUSE), &own->text);
  item.opening = take_text(own);
  mf_put_link(&own->explainer, link, false, mf_text_of(CAUSE), &own->text);
  item.onward = take_text(own);
  MF_PUSH(own->arena, own->links, item);
  return own->links.count;
}

static uint32_t add_chain(mf_record *own, mf_chain_link link) {
  uint32_t next = 0;
  for (; link.growth.reason && !(next = (uint32_t)mf_map_get(&own->known_links, mf_link_key(&link)));
       link = mf_next_link(&own->explainer, &link))
    MF_PUSH(own->arena, own->pending, link);
  while (own->pending.count) {
    link = MF_POP(own->pending);
    next = add_link(own, &link, next);
    *mf_map_slot(&own->known_links, mf_link_key(&link)) = next;
  }
  return next;
}

// The reason for a state is a chain of one link.
static uint32_t add_origin(mf_record *own, mf_finding state) {
  uint64_t *known = mf_map_slot(&own->known_origins, mf_pair(state.origin, state.clause));
  if (*known)
    return (uint32_t)*known;
  link_item item = {.cause_key = state.origin ? mf_row_key((mf_row){.inst = state.origin}) : 0,
                    .opening = number_of(own, mf_text_of("which comes from " CAUSE)),
                    .declaration = declaration_of_rule(own, state.clause)};
  mf_put_origin(&own->explainer, state, &own->text);
  item.cause = take_text(own);
  MF_PUSH(own->arena, own->links, item);
  return (uint32_t)(*known = own->links.count);
}

// Notes

static void add_note(mf_record *own, mf_row row, note_item note) {
  const uint32_t list = 2 * mf_row_key(row) + (note.kind == MF_STOPPED);
  MF_EXTEND(own->arena, own->last_notes, list + 1);
  note.earlier = own->last_notes.items[list];
  const mf_text bytes = {(const char *)&note, sizeof note};
  uint32_t number = mf_names_find(&own->known_notes, bytes);
  if (!number) {
    MF_PUSH(own->arena, own->notes, note);
    number = mf_names_add(&own->known_notes, (mf_text){mf_copy_text(own->arena, bytes), bytes.length});
  }
  own->last_notes.items[list] = number;
}

static void note_finding(void *data, mf_finding finding) {
  mf_record *own = data;
  mf_put_fact_name(&own->explainer, finding, &own->text);
  note_item note = {.kind = NOTE_FACT,
                    .declaration =
                        declaration_at(own, mf_site_of_finding(program_of(own), finding), take_text(own))};
  for (mf_finding part; finding.value;) {
    const mf_chain_link first = mf_take_first_link(&own->explainer, &finding, &part);
    note.link = part.is_state ? add_origin(own, part) : add_chain(own, first);
    mf_put_owner(&own->explainer, part, &own->text);
    mf_put_statement(&own->explainer, part, &own->text);
    note.text = take_text(own);
    mf_put_fact_value(&own->explainer, part, &own->text);
    note.detail = take_text(own);
    add_note(own, part.row, note);
  }
}

// The observer

static mf_record *record_for(void *data, mf_run *run) {
  mf_record *own = data;
  own->explainer.run = run;
  return own;
}

static void solved(void *data, mf_run *run, const mf_step *step) {
  mf_record *own = record_for(data, run);
  own->known_links = (mf_map){.arena = mf_run_arena(run)};
  for (uint32_t n = 0; n < step->fact_count; n++)
    mf_visit_findings(run, step->first_fact + n, (mf_finding_visitor){note_finding, own});
}

static void reached(void *data, mf_run *run, mf_block block, mf_inst inst) {
  mf_record *own = record_for(data, run);
  own->reached_row = (mf_row){block, inst};
  mf_visit_states(run, own->reached_row, (mf_finding_visitor){note_finding, own});
}

static void finished(void *data, mf_run *run) {
  mf_visit_marks(run, (mf_finding_visitor){note_finding, record_for(data, run)});
}

static void acted_on_state(void *data, mf_run *run, const mf_state_action *action) {
  mf_record *own = record_for(data, run);
  mf_put(&own->actions, own->actions.count ? ", " : "");
  mf_put_state_action(&own->explainer, own->reached_row, action, &own->actions);
}

static void tried(void *data, mf_run *run, const mf_trial *trial) {
  mf_record *own = record_for(data, run);
  if (!mf_passed_opcode_test(program_of(own), trial))
    return;
  note_item note = {.kind = trial->outcome, .declaration = declaration_of_rule(own, trial->rule)};
  note.detail = number_of(own, mf_buffer_text(&own->actions));
  own->actions.count = 0;
  mf_put_outcome(&own->explainer, trial, &own->text);
  note.text = take_text(own);
  add_note(own, mf_row_of(own->explainer.f, mf_anchor_of(program_of(own), trial->rule, trial->anchor)), note);
}

static uint32_t author_of(mf_record *own, const mf_commit_report *report) {
  if (report->anchor)
    return declaration_of_rule(own, report->clause);
  return declaration_at(own, report->site,
                        number_of(own, mf_text_at(mf_site_location(program_of(own), report->site))));
}

// The notes of one change share a number, by which the viewer finds what an instruction replaced.
static void committed(void *data, mf_run *run, const mf_commit_report *report) {
  mf_record *own = record_for(data, run);
  const mf_function *f = own->explainer.f;
  note_item note = {.kind = NOTE_ANCHOR, .declaration = author_of(own, report), .link = ++own->change_count};
  if (report->anchor)
    add_note(own, mf_row_of(f, mf_anchor_of(program_of(own), report->clause, report->anchor)), note);
  MF_EACH_ITEM (item, report->fates) {
    note.kind = NOTE_FATE + item->fate;
    if (item->fate != MF_IS_ERASED || !mf_is_placed(f, item->inst))
      add_note(own, (mf_row){.inst = item->inst}, note);
  }
}

// Stages

// The depth is 0 for a label, 1 for an instruction, and 2 within a bundle.
static void add_row(mf_record *own, mf_row row, uint32_t depth) {
  const mf_function *f = own->explainer.f;
  mf_put_row(f, row, &own->text);
  if (!row.inst)
    MF_EACH_ITEM (edge, mf_block_at(f, row.block)->succs) {
      mf_put(&own->text, edge == mf_block_at(f, row.block)->succs.items ? " \u2192 " : ", ");
      mf_print_block_name(f, edge->block, &own->text);
    }
  const row_item item = {mf_row_key(row), take_text(own), mf_line_of_row(&own->explainer, row), depth};
  MF_PUSH(own->arena, own->rows, item);
}

static void add_stage(mf_record *own, const char *name, const char *summary) {
  const mf_function *f = own->explainer.f;
  MF_EACH_BLOCK (block, f) {
    add_row(own, (mf_row){block, 0}, 0);
    MF_EACH_INST (inst, f, block)
      MF_EACH_MEMBER (member, f, inst)
        if (!mf_is_debug(f, member))
          add_row(own, (mf_row){block, member}, member == inst ? 1 : 2);
  }
  for (uint32_t list = 0; list < own->last_notes.count; list++)
    if (own->last_notes.items[list]) {
      MF_PUSH(own->arena, own->noted, list / 2);
      MF_PUSH(own->arena, own->noted, own->last_notes.items[list]);
    }
  own->last_notes.count = 0;
  const stage_item stage = {number_of(own, mf_text_of(name)),
                            number_of(own, mf_text_of(summary ? summary : "")), own->rows.count,
                            own->noted.count / 2};
  MF_PUSH(own->arena, own->stages, stage);
}

// The new diagnostics belong to the last stage. The verifier's come only after the pass has ended.
static void add_messages(mf_record *own) {
  const mf_function *f = own->explainer.f;
  for (; own->diagnostics_seen < f->reporter->count; own->diagnostics_seen++) {
    const mf_diagnostic diagnostic = f->reporter->items[own->diagnostics_seen];
    message_item item = {own->stages.count - 1, diagnostic.severity,
                         .text = number_of(own, mf_text_of(diagnostic.message))};
    if (diagnostic.location.source == f->location.source)
      item.line = mf_position_of(own->explainer.lines, diagnostic.location).line;
    else if (diagnostic.location.source)
      mf_put_file_and_line(&own->explainer, diagnostic.location, &own->text);
    item.place = take_text(own);
    MF_PUSH(own->arena, own->messages, item);
  }
}

mf_record *mf_open_record(const mf_watch *watch, mf_line_index *lines) {
  mf_arena *arena = watch->f->arena;
  mf_record *own = MF_NEW(arena, mf_record, 1);
  own->explainer = (mf_explainer){.f = watch->f, .lines = lines};
  own->arena = own->text.arena = own->actions.arena = own->texts.arena = own->known_notes.arena = arena;
  own->diagnostics_seen = watch->first_diagnostic;
  add_stage(own, "input", NULL);
  return own;
}

void mf_record_pass(mf_record *record, const mf_pass *pass, mf_run_settings *settings) {
  add_messages(record);
  record->pass = pass;
  record->known_declarations = record->known_origins = (mf_map){.arena = record->arena};
  record->observer = (mf_observer){.data = record,
                                   .wants_reasons = true,
                                   .solved = solved,
                                   .tried = tried,
                                   .committed = committed,
                                   .acted_on_state = acted_on_state,
                                   .reached = reached,
                                   .finished = finished,
                                   .next = settings->observer};
  settings->observer = &record->observer;
}

void mf_end_recorded_pass(mf_record *record) {
  if (record->pass)
    add_stage(record, record->pass->name, record->pass->summary);
  record->pass = NULL;
}

bool mf_record_has_changes(const mf_record *record) {
  const uint32_t count = record->stages.items[0].rows_end;
  const uint32_t last =
      record->stages.count > 1 ? record->stages.items[record->stages.count - 2].rows_end : 0;
  return record->rows.count - last != count ||
         (count && memcmp(record->rows.items, record->rows.items + last, count * sizeof(row_item)) != 0);
}

// JSON

static void put_table(mf_buffer *out, const char *name, const void *items, size_t size) {
  mf_putf(out, ",\n\"%s\":[", name);
  for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
    uint32_t field = 0;
    memcpy(&field, (const char *)items + at, sizeof field);
    mf_put(out, at ? "," : "");
    mf_put_int(out, field);
  }
  mf_put_char(out, ']');
}

#define PUT_TABLE(table)                                                                                     \
  put_table(out, #table, record->table.items, record->table.count * sizeof *record->table.items)

void mf_put_record(mf_record *record, mf_buffer *out) {
  add_messages(record);
  mf_put(out, "{\"texts\":[\"\"");
  MF_EACH_ITEM (text, record->texts.texts) {
    mf_put(out, ",\n");
    mf_put_json_string(out, *text);
  }
  mf_put_char(out, ']');
  PUT_TABLE(stages);
  PUT_TABLE(rows);
  PUT_TABLE(declarations);
  PUT_TABLE(noted);
  PUT_TABLE(notes);
  PUT_TABLE(links);
  PUT_TABLE(messages);
  mf_put_char(out, '}');
}
