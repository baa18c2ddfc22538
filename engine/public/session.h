// A session holds a list of passes, and runs it on one file after another.
//
// It owns all that it returns, and copies all that it is given but externs and programs. It serves one thread
// at a time, and sessions share nothing. After a call that fails, it is as it was, and its messages say why.
#ifndef MF_PUBLIC_SESSION_H
#define MF_PUBLIC_SESSION_H

#include "public/types.h"

typedef struct mf_session mf_session;

typedef struct {
  bool verify;      // as -verify-machineinstrs
  uint32_t threads; // at most; 0 for as many as there are cores
  struct {
    bool simplify, for_llc; // as -simplify-mir and -for-llc
  } print;
} mf_pipeline_options;

// The version of the library that was loaded, such as "1.2.3".
const char *mf_version(void);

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
// The tables that -emit-c prints. Fails if another version printed them.
bool mf_session_add_program(mf_session *session, const mf_program *program);
// C for the specs to call.
bool mf_session_add_externs(mf_session *session, const mf_extern *table);
// The caller may set these between runs.
mf_pipeline_options *mf_session_pipeline(mf_session *session);

// The MIR after the passes, or NULL on an error. It lasts until the session's next run.
const char *mf_session_run(mf_session *session, const char *name, const char *mir);

// The diagnostics of the last call that could fail: as values, and as the program would print them.
const mf_reporter *mf_session_diagnostics(const mf_session *session);
const char *mf_session_messages(mf_session *session);
// The line and column of one of those diagnostics. All zero if it has no place, or there is no memory.
mf_position mf_session_position(mf_session *session, mf_location location);

#endif
