// Sets up malloc for one run, of which page faults would otherwise be a third.
#ifndef MF_CLI_HEAP_H
#define MF_CLI_HEAP_H

#include "cli/options.h"

// Only advice: whatever fails changes nothing but speed. Free the result, which may be NULL, at the end.
void *mf_prepare_heap_for(const mf_options *options);

#endif
