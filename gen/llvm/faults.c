// list-faults PROCESSOR FEATURES <FILE
// For check.py: a line for each instruction of a function, with all that would keep an edit from making it.
// The program itself would stop at twenty errors, and keeps quiet about what llc's own output has.
#include <stdio.h>
#include <unistd.h>

#include "mir/mir.h"
#include "support/file.h"
#include "verify/verify.h"

typedef struct {
  mf_arena *arena;
  mf_target_options target;
} job;

static void list_faults(void *data) {
  const job *asked = data;
  const mf_source *source = mf_read_descriptor(asked->arena, STDIN_FILENO, "<stdin>");
  mf_function *f = mf_read_function(asked->arena, mf_read_module(asked->arena, source, asked->target), 0);
  MF_EACH_INST (inst, f, f->first_block) {
    mf_inst_faults faults = mf_faults_in_inst(f, inst);
    MF_EACH_ITEM (fault, faults)
      (void)printf("%s\t", fault->message);
    (void)putchar('\n');
  }
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  mf_reporter reporter = {0};
  job asked = {mf_arena_new(&reporter), {.cpu = mf_text_of(argv[1]), .features = mf_text_of(argv[2])}};
  bool succeeded = asked.arena && mf_attempt(&reporter, list_faults, &asked);
  if (reporter.count)
    (void)fprintf(stderr, "%s\n", reporter.items[0].message);
  mf_reporter_clear(&reporter);
  mf_arena_free(asked.arena);
  return succeeded ? 0 : 2;
}
