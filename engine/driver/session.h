// The library's front door. A session holds a list of passes and runs it on one file after another.
//
// It owns all that it returns, and copies all that it is given but externs and programs. It serves one thread
// at a time, and sessions share nothing. After a call that fails, it is as it was, and its messages say why.
#ifndef MF_DRIVER_SESSION_H
#define MF_DRIVER_SESSION_H

#include "driver/pipeline.h"

typedef struct mf_session mf_session;

// NULL when there is no memory.
mf_session *mf_session_new(void);
void mf_session_free(mf_session *session);

// As -mtriple, -mcpu and -mattr. Each may be "".
bool mf_session_set_target(mf_session *session, const char *triple, const char *cpu, const char *features);
// As -run-pass, -spec and -option.
bool mf_session_add_passes(mf_session *session, const char *names);
bool mf_session_add_spec(mf_session *session, const char *path);
bool mf_session_set_option(mf_session *session, const char *name, const char *value);
// A spec that is in no file. Messages call it by the name.
bool mf_session_add_spec_text(mf_session *session, const char *name, const char *text);
// The tables that -emit-c prints.
bool mf_session_add_program(mf_session *session, const mf_program *program);
// C for the specs to call.
bool mf_session_add_externs(mf_session *session, const mf_extern *table);
// For its `verify`, `threads` and `print`.
mf_pipeline *mf_session_pipeline(mf_session *session);

// The MIR after the passes, or NULL on an error. It lasts until the session's next run.
const char *mf_session_run(mf_session *session, const char *name, const char *mir);

// The errors and warnings of the last call that could fail: as values, and as the program would print them.
const mf_reporter *mf_session_diagnostics(const mf_session *session);
const char *mf_session_messages(mf_session *session);

#endif
