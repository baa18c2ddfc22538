// Random functions for testing the analyses: any graph, and instructions that only read and write a few
// registers in overlapping parts. The fixture's arena owns them.
#ifndef MF_TESTS_RANDOM_FUNCTION_H
#define MF_TESTS_RANDOM_FUNCTION_H

#include "ir/mutate.h"
#include "tests/harness/random.h"

mf_function *random_graph(random_source *random, uint32_t block_count);
mf_function *random_function(random_source *random);
void edit_at_random(mf_function *f, random_source *random);

mf_value random_value(const mf_function *f, random_source *random);
mf_place random_place(const mf_function *f, random_source *random);

#endif
