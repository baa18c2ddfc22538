// Sets up malloc for one run on a large file, where page faults would otherwise be a third of the time.
#ifndef MF_CLI_HEAP_H
#define MF_CLI_HEAP_H

// Only advice: whatever fails changes nothing but speed. Free the result, which may be NULL, at the end.
void *mf_prepare_heap_for(const char *path);

#endif
