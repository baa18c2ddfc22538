// Memory operands as text, and what is worked out about them on demand. The function's arena owns it all.
#ifndef MF_MIR_ACCESS_H
#define MF_MIR_ACCESS_H

#include "mir/memory.h"
#include "mir/reader.h"

// The metadata that a memory operand can carry, in the order that llc prints it.
typedef enum {
  MF_TBAA,
  MF_ALIAS_SCOPE,
  MF_NOALIAS,
  MF_NOALIAS_SPACES,
  MF_RANGE,
  MF_METADATA_KINDS
} mf_metadata_kind;

// A memory operand with all that printing it needs.
typedef struct {
  mf_access access; // but for what is interned or lazy: its base, pointer and metadata
  mf_text type;     // empty if only the size was given
  mf_text base;
  const mf_stack_object *object;
  uint64_t base_alignment;
  bool has_space;
  mf_text metadata[MF_METADATA_KINDS];
} mf_written_access;

// Puts the memory operands, without the parts that llc prints but cannot read.
void mf_put_accesses_for_llc(const mf_function *f, mf_spelling accesses, mf_buffer *out);

typedef struct {
  uint32_t node; // if the element is one
  uint64_t number;
} mf_metadata_element;

typedef struct {
  MF_VECTOR(mf_metadata_element) elements;
  bool is_parsed;
} mf_metadata_node;

typedef struct mf_memory_facts {
  MF_VECTOR(mf_accesses) by_spelling;
  bool has_locals;
  mf_text unsearched_body; // for allocas, which join the locals only when a name is missing
  mf_definitions locals;   // the IR function's values, by their plain names
  uint32_t parameter_count;
  mf_names node_names;
  MF_VECTOR(mf_metadata_node) nodes;
  mf_map type_verdicts, scope_verdicts; // by pair of nodes
  bool has_own_nodes;
  mf_definitions own_nodes; // machineMetadataNodes
} mf_memory_facts;

mf_memory_facts *mf_memory_facts_of(const mf_function *f);

// Each takes the base of a memory operand: %ir.p, @global or a constant in backquotes.
mf_pointer mf_trace_pointer(const mf_function *f, mf_text base);
uint32_t mf_pointer_space(const mf_function *f, mf_text base);

#endif
