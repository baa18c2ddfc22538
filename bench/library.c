// usage: library PROCESSOR PASSES FILE
// Runs passes through libmirflow, so that the benchmark can time it.
#include <stdio.h>
#include <stdlib.h>

#include "public/session.h"
#include "support/file.h"

typedef struct {
  mf_arena *arena;
  mf_session *session;
  char **arguments;
} job;

static void run(void *data) {
  const job *j = data;
  const mf_source *input = mf_read_file(j->arena, j->arguments[2]);
  if (!mf_session_set_target(j->session, "", j->arguments[0], "") ||
      !mf_session_add_passes(j->session, j->arguments[1]) ||
      !mf_session_run(j->session, input->name, input->text.start))
    mf_give_up(mf_arena_reporter(j->arena));
}

int main(int argc, char **argv) {
  mf_reporter reporter = {0};
  job j = {mf_arena_new(&reporter), mf_session_new(), argv + 1};
  bool has_run = argc == 4 && j.arena && j.session && mf_attempt(&reporter, run, &j);
  if (!has_run)
    (void)fputs("library: the passes did not run\n", stderr);
  mf_session_free(j.session);
  mf_arena_free(j.arena);
  mf_reporter_clear(&reporter);
  return has_run ? EXIT_SUCCESS : EXIT_FAILURE;
}
