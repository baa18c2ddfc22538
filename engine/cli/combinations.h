// Refuses options that are each valid, but make no sense together.
#ifndef MF_CLI_COMBINATIONS_H
#define MF_CLI_COMBINATIONS_H

#include "cli/options.h"

void mf_check_combination(mf_reporter *reporter, const mf_options *options);

#endif
