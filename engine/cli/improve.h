// Reads the file of -improve: a list of passes and their places, spelled as on the command line.
#ifndef MF_CLI_IMPROVE_H
#define MF_CLI_IMPROVE_H

#include "cli/options.h"
#include "driver/specs.h"

// The steps in the file that `name` stands for, each with its `origin`. The finder's arena owns them.
mf_command_steps mf_read_improving_steps(mf_spec_finder *finder, const char *name);

// Calls work(data) on behalf of the step. If the step comes from a file, an error without a place of its own
// points at the step.
void mf_work_for_step(mf_reporter *reporter, const mf_command_step *step, void (*work)(void *data),
                      void *data);

#endif
