// Gives specs a function of its own, cycles(inst), and runs a spec on the MIR of standard input.
//
//   cc cost-model.c $(pkg-config --cflags --libs mirflow) -o cost-model
//   ./cost-model slow-instructions.spec < ../shader.mir
#include <mirflow.h>
#include <stdio.h>
#include <stdlib.h>

static mf_datum cycles(mf_run *run, const mf_datum *arguments) {
  const mf_function *f = mf_run_function(run);
  mf_inst inst = (mf_inst)arguments[0];
  if (mf_inst_is(f, inst, MF_IS_mayLoad))
    return mf_from_int(300);
  return mf_from_int(mf_inst_is(f, inst, MF_IS_VALU) ? f->subtarget.wave_size / 16 : 1);
}

static const mf_extern externs[] = {{"cycles", "(inst): int", cycles}, {NULL, NULL, NULL}};

static bool run_spec(mf_session *session, const char *spec, const char *mir) {
  const char *output = NULL;
  if (mf_session_add_externs(session, externs) && mf_session_add_spec(session, spec))
    output = mf_session_run(session, "<stdin>", mir);
  (void)fputs(mf_session_messages(session), stderr);
  return output && fputs(output, stdout) >= 0;
}

int main(int argc, char **argv) {
  char *mir = NULL;
  size_t capacity = 0;
  mf_session *session = mf_session_new();
  bool is_ready = session && argc == 2 && getdelim(&mir, &capacity, '\0', stdin) > 0;
  if (!is_ready)
    (void)fputs("usage: cost-model SPEC < MIR\n", stderr);
  bool has_run = is_ready && run_spec(session, argv[1], mir);
  mf_session_free(session);
  free(mir);
  return has_run ? EXIT_SUCCESS : EXIT_FAILURE;
}
