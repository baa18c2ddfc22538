// The reason for a fact as a chain of links, each of which names one more cause:
//
//   asked has wqm
//     because %7 on line 45 reads it
//     which the IMAGE_SAMPLE_V4_V2 on line 52 reads
//
// A growth is one step by which a rule raised a fact in its lattice. The chain ends at a rule that read no
// fact. Links point into the run, and are valid until its next solve.
#ifndef MF_EXPLAIN_CHAIN_H
#define MF_EXPLAIN_CHAIN_H

#include "explain/findings.h"
#include "explain/relation.h"

typedef struct {
  const mf_reason *reason; // NULL if there is none
  mf_datum part;           // of what it added: some flags or lanes, or else the whole value
} mf_growth;

// A growth is one link or, where it takes the rule's anchor to join its two ends, two.
typedef struct {
  mf_growth growth; // none past the end of the chain
  mf_typed_node effect, cause;
  mf_relation relation;
  bool is_second_half;
  mf_growth behind; // that at the cause, if the chain goes on from one there
  bool is_last;
} mf_chain_link;

// Takes one of the parts of `finding`'s value that have a reason of their own out of it, and into `part`. The
// link has no reason if a clause set the value, as for a state.
mf_chain_link mf_take_first_link(const mf_explainer *explainer, mf_finding *finding, mf_finding *part);
mf_chain_link mf_next_link(const mf_explainer *explainer, const mf_chain_link *link);

// Equal for equal links.
uint64_t mf_link_key(const mf_chain_link *link);

// The instruction at which the chain ends goes by its opcode, since that is mostly what the last rule is
// about.
void mf_put_cause(const mf_explainer *explainer, const mf_chain_link *link, mf_buffer *out);

// A chain says "because" until it has left its first node, and goes on with "which". `cause` stands for the
// cause's name. A last link that has no cause but its rule has no words.
void mf_put_link(const mf_explainer *explainer, const mf_chain_link *link, bool opens, mf_text cause,
                 mf_buffer *out);

#endif
