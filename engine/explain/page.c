// -html: one page, made of the viewer in page/ and a record of each function, which the viewer parses only
// when it needs it.
#include "explain/html.h"
#include "explain/record.h"
#include "explain/views.h"

extern const char mf_viewer[];

typedef struct {
  mf_arena *arena;
  const char *path;
  mf_file_writer *write;
  const mf_source *input;
  mf_line_index *lines;
} page;

typedef struct {
  mf_record *record; // while the function lasts
  mf_buffer html;    // empty if the function could not be read
  bool has_failed;
} section;

static void start(void *data, const mf_scene *scene) {
  page *whole = data;
  whole->input = scene->input;
  whole->lines = mf_index_lines(whole->arena, scene);
}

static mf_record *record_of(const mf_watch *watch) {
  section *own = watch->state;
  if (!own->record)
    own->record = mf_open_record(watch, ((const page *)watch->data)->lines);
  return own->record;
}

static void before_pass(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  mf_record_pass(record_of(watch), pass, settings);
}

static void after_pass(const mf_watch *watch, const mf_pass *pass) {
  (void)pass;
  mf_end_recorded_pass(record_of(watch));
}

// In a compilation a function comes once for each place, in a source whose name says which.
static mf_text title_of(const mf_watch *watch) {
  const mf_source *source = watch->f->location.source;
  return source == ((const page *)watch->data)->input ? watch->f->name : mf_text_of(source->name);
}

static void write_section(const mf_watch *watch, mf_print_options *options) {
  (void)options;
  section *own = watch->state;
  mf_buffer json = {.arena = watch->f->arena};
  own->html = (mf_buffer){.arena = watch->kept};
  mf_put(&json, "{\"name\":");
  mf_put_json_string(&json, title_of(watch));
  mf_putf(&json, ",\"hasFailed\":%d,\"hasChanged\":%d}", own->has_failed,
          mf_record_has_changes(record_of(watch)));
  mf_put_page_data(&own->html, "function", mf_buffer_text(&json));
  json.count = 0;
  mf_put_record(record_of(watch), &json);
  mf_put_page_data(&own->html, "record", mf_buffer_text(&json));
}

static void failed(const mf_watch *watch) {
  ((section *)watch->state)->has_failed = true;
  mf_end_recorded_pass(record_of(watch));
  write_section(watch, NULL);
}

static void finish(void *data, void *states, uint32_t count, mf_buffer *log) {
  const page *whole = data;
  const section *sections = states;
  mf_arena *arena = log->arena;
  mf_pieces pieces = {0};
  MF_PUSH(arena, pieces, mf_text_of(mf_viewer));
  uint32_t unread = 0;
  bool has_failure = false;
  for (uint32_t n = 0; n < count; n++) {
    MF_PUSH(arena, pieces, mf_buffer_text(&sections[n].html));
    unread += !sections[n].html.count;
    has_failure |= sections[n].has_failed;
  }
  // The page would have nothing to show of a mistake in the syntax.
  if (unread && !has_failure)
    return;
  mf_buffer json = {.arena = arena};
  mf_buffer html = {.arena = arena};
  mf_put(&json, "{\"name\":");
  mf_put_json_string(&json, mf_text_of(whole->input->name));
  mf_putf(&json, ",\"unread\":%u}", unread);
  mf_put_page_data(&html, "file", mf_buffer_text(&json));
  MF_PUSH(arena, pieces, mf_buffer_text(&html));
  whole->write(arena, whole->path, pieces);
}

mf_watcher mf_watch_page(mf_arena *arena, const char *path, mf_file_writer *write) {
  page *whole = MF_NEW(arena, page, 1);
  *whole = (page){.arena = arena, .path = path, .write = write};
  return (mf_watcher){.data = whole,
                      .state_size = sizeof(section),
                      .start = start,
                      .before_pass = before_pass,
                      .after_pass = after_pass,
                      .before_print = write_section,
                      .failed = failed,
                      .finish = finish};
}
