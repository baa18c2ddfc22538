// A function in the short form of a test. Two functions count as equal if their listings are.
//
// A listing leaves out implied operands, `killed` and `renamable`, live-ins, the odds of edges, and the
// classes and successors that reading it would infer.
#ifndef MF_TESTING_LISTING_H
#define MF_TESTING_LISTING_H

#include "testing/fragment.h"

typedef struct {
  mf_text text;
  unsigned depth; // of indentation: one inside a block that has a label, and one inside a bundle
} mf_listed_line;

typedef struct {
  MF_VECTOR(mf_listed_line) lines;
  mf_pieces new_names; // of the registers that the input lacks, in the order of their first mention
} mf_listing;

typedef struct {
  const mf_fragment *input; // as it was read
  // The input after mf_complete_function, if the function is an edit of that. What was added to it is left
  // out as long as it is unchanged.
  const mf_function *completed;
  // If set, new registers take these names in turn, and then the next free numbers.
  const mf_pieces *new_names;
} mf_listing_options;

// It strips the function of what it leaves out. The function's arena owns the result.
mf_listing mf_list_function(mf_function *f, mf_listing_options options);

#endif
