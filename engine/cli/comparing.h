// -compare: compiles each input twice, by plain llc and with the passes, and reports how the code differs.
#ifndef MF_CLI_COMPARING_H
#define MF_CLI_COMPARING_H

#include "cli/options.h"

// Writes the reports. False if an input had to be left out; its messages are in the log.
bool mf_compare_as_asked(const mf_options *asked, mf_buffer *log);

#endif
