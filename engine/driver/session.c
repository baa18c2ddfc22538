#include "public/session.h"

#include <stdlib.h>

#include "driver/pipeline.h"
#include "spec/program.h"
#include "support/file.h"
#include "support/render.h"

struct mf_session {
  mf_reporter reporter;
  mf_arena *arena;
  mf_pipeline pipeline;
  mf_pipeline_options options;
  mf_arena *last_run;
  mf_line_index lines; // of the sources that the diagnostics name
  mf_text output;
  mf_buffer messages;
};

// The arguments of a call, on their way through mf_attempt.
typedef struct {
  mf_session *session;
  const char *strings[3];
  const void *table;
} call;

static bool attempt(void (*work)(void *data), call arguments) {
  mf_session *session = arguments.session;
  const uint32_t pass_count = session->pipeline.passes.count;
  mf_reporter_clear(&session->reporter);
  mf_arena_free(session->lines.arena);
  session->lines = (mf_line_index){0};
  if (mf_attempt(&session->reporter, work, &arguments))
    return true;
  session->pipeline.passes.count = pass_count;
  return false;
}

static mf_text kept_string(const call *arguments, int index) {
  return mf_text_of(mf_copy_text(arguments->session->arena, mf_text_of(arguments->strings[index])));
}

const char *mf_version(void) { return PACKAGE_VERSION; }

static void set_up(void *data) {
  mf_session *session = ((call *)data)->session;
  session->pipeline = mf_pipeline_make(session->arena);
  session->messages.arena = session->arena;
}

mf_session *mf_session_new(void) {
  mf_session *session = calloc(1, sizeof *session);
  if (session && (session->arena = mf_arena_new(&session->reporter)) &&
      attempt(set_up, (call){.session = session}))
    return session;
  mf_session_free(session);
  return NULL;
}

void mf_session_free(mf_session *session) {
  if (!session)
    return;
  mf_arena_free(session->arena);
  mf_reporter_clear(&session->reporter);
  free(session);
}

static void set_target(void *data) {
  const call *arguments = data;
  mf_check_triple(arguments->session->arena, mf_text_of(arguments->strings[0]), MF_NOWHERE);
  arguments->session->pipeline.target = (mf_target_options){.triple = kept_string(arguments, 0),
                                                            .cpu = kept_string(arguments, 1),
                                                            .features = kept_string(arguments, 2)};
}

bool mf_session_set_target(mf_session *session, const char *triple, const char *cpu, const char *features) {
  return attempt(set_target, (call){session, .strings = {triple, cpu, features}});
}

static void add_passes(void *data) {
  const call *arguments = data;
  mf_add_passes(&arguments->session->pipeline, arguments->strings[0]);
}

bool mf_session_add_passes(mf_session *session, const char *names) {
  return attempt(add_passes, (call){session, .strings = {names}});
}

static void add_spec(void *data) {
  const call *arguments = data;
  mf_pipeline *pipeline = &arguments->session->pipeline;
  const char *name = arguments->strings[0];
  const char *text = arguments->strings[1];
  // A file may have been mended since it was last read.
  pipeline->specs.files.count = 0;
  mf_add_spec(pipeline, text ? mf_source_of(pipeline->arena, name, mf_text_of(text))
                             : mf_find_spec(&pipeline->specs, name));
}

bool mf_session_add_spec(mf_session *session, const char *path) {
  return attempt(add_spec, (call){session, .strings = {path}});
}

bool mf_session_add_spec_text(mf_session *session, const char *name, const char *text) {
  return attempt(add_spec, (call){session, .strings = {name, text}});
}

static void set_option(void *data) {
  const call *arguments = data;
  mf_set_option(&arguments->session->pipeline, kept_string(arguments, 0), kept_string(arguments, 1));
}

bool mf_session_set_option(mf_session *session, const char *name, const char *value) {
  return attempt(set_option, (call){session, .strings = {name, value}});
}

static void add_program(void *data) {
  const call *arguments = data;
  mf_session *session = arguments->session;
  const mf_program *program = arguments->table;
  if (strcmp(program->version, mf_version()) != 0)
    mf_fail(&session->reporter, MF_NOWHERE,
            "these tables are not those of mirflow %s; print them again with its -emit-c", mf_version());
  MF_PUSH(session->arena, session->pipeline.passes, mf_pass_of_program(program));
}

bool mf_session_add_program(mf_session *session, const mf_program *program) {
  return attempt(add_program, (call){session, .table = program});
}

static void add_externs(void *data) {
  const call *arguments = data;
  mf_add_externs(&arguments->session->pipeline, arguments->table);
}

bool mf_session_add_externs(mf_session *session, const mf_extern *table) {
  return attempt(add_externs, (call){session, .table = table});
}

mf_pipeline_options *mf_session_pipeline(mf_session *session) { return &session->options; }

static void run(void *data) {
  const call *arguments = data;
  mf_session *session = arguments->session;
  mf_arena *previous = session->last_run;
  session->last_run = mf_arena_child(session->arena);
  // The input may be the previous run's output.
  const mf_source *input =
      mf_source_of(session->last_run, arguments->strings[0], mf_text_of(arguments->strings[1]));
  mf_arena_free(previous);
  mf_buffer log = {.arena = session->last_run};
  session->pipeline.verify = session->options.verify;
  session->pipeline.threads = session->options.threads;
  session->pipeline.print.simplify = session->options.print.simplify;
  session->pipeline.print.for_llc = session->options.print.for_llc;
  session->output = mf_join_pieces(log.arena, mf_run_pipeline(&session->pipeline, input, &log));
}

const char *mf_session_run(mf_session *session, const char *name, const char *mir) {
  return attempt(run, (call){session, .strings = {name, mir}}) ? session->output.start : NULL;
}

const mf_reporter *mf_session_diagnostics(const mf_session *session) { return &session->reporter; }

static void render_messages(void *data) {
  mf_session *session = data;
  session->messages.count = 0;
  mf_render_diagnostics(&session->reporter, MF_RENDER_PLAIN, &session->messages);
  mf_buffer_string(&session->messages);
}

const char *mf_session_messages(mf_session *session) {
  return mf_attempt(&session->reporter, render_messages, session) ? session->messages.items
                                                                  : "mirflow: error: out of memory\n";
}

typedef struct {
  mf_session *session;
  mf_location location;
  mf_position position;
} position_query;

static void find_position(void *data) {
  position_query *query = data;
  mf_session *session = query->session;
  if (!session->lines.arena)
    session->lines.arena = mf_arena_child(session->arena);
  query->position = mf_position_of(&session->lines, query->location);
}

mf_position mf_session_position(mf_session *session, mf_location location) {
  position_query query = {.session = session, .location = location};
  if (location.source)
    mf_attempt(&session->reporter, find_position, &query);
  return query.position;
}
