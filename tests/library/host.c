// Runs the tables of halve.spec, and holds the procedure that it calls. This is both C and C++.
#include <mirflow-tables.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" const mf_program halve_program;
#else
extern const mf_program halve_program;
#endif

#define HALVING(X) X(wait, "def(inst): int") X(halving, "rules(inst)")

static mf_datum halve_long_waits(mf_run *run, const mf_datum *arguments) {
  MF_ARGUMENTS(HALVING) spec;
  memcpy(&spec, arguments, sizeof spec);
  const mf_function *f = mf_run_function(run);
  for (mf_inst inst = mf_first_inst(f, mf_first_block(f)), next = 0; inst; inst = next) {
    next = mf_inst_after(f, inst);
    if (mf_opcode_of(f, inst) == MF_OP_S_NOP && mf_to_int(MF_CALL(run, spec.wait, inst)) > 4)
      MF_CALL(run, spec.halving, inst);
  }
  return 0;
}

int main(void) {
  static const mf_extern externs[] = {{"halve_long_waits", MF_SIGNATURE(HALVING), halve_long_waits},
                                      {NULL, NULL, NULL}};
  mf_session *session = mf_session_new();
  const char *output = NULL;
  if (mf_session_set_target(session, "", "gfx900", "") && mf_session_add_externs(session, externs) &&
      mf_session_add_program(session, &halve_program))
    output = mf_session_run(session, "in.mir", "name: f\nbody: |\n  bb.0:\n    S_NOP 4\n    S_NOP 6\n");
  bool is_right = output && strstr(output, "S_NOP 4\n    S_NOP 3\n");
  if (!is_right)
    (void)fputs(output ? output : mf_session_messages(session), stderr);
  mf_session_free(session);
  return !is_right;
}
