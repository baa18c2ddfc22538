// The rows of a listing, and how explanations name them and the other nodes. Each name takes one line.
#ifndef MF_EXPLAIN_ROWS_H
#define MF_EXPLAIN_ROWS_H

#include "passes/watcher.h"
#include "solver/observer.h"
#include "support/render.h"

typedef struct {
  mf_base_type type;
  uint32_t id;
} mf_typed_node;

static inline bool mf_nodes_equal(mf_typed_node a, mf_typed_node b) {
  return a.type == b.type && a.id == b.id;
}

// What it takes to explain one run of one spec. The run is NULL for a pass in C.
typedef struct {
  mf_function *f;
  mf_run *run;
  mf_line_index *lines;
} mf_explainer;

// Indexes the lines of the input and of every spec. It never grows afterwards, so threads may share it.
mf_line_index *mf_index_lines(mf_arena *arena, const mf_scene *scene);

// An instruction or, if `inst` is 0, the label of a block.
typedef struct {
  mf_block block;
  mf_inst inst;
} mf_row;

// A virtual register is shown at its first definition, and a physical one or the function at the entry. All
// zero if there is no place.
mf_row mf_row_of(const mf_function *f, mf_typed_node node);
// Differs for each row of a function, and is small enough to index an array.
static inline uint32_t mf_row_key(mf_row row) { return row.inst ? 2 * row.inst : 2 * row.block + 1; }
// In the input, or 0 for what a pass made from nothing.
uint32_t mf_line_of_row(const mf_explainer *explainer, mf_row row);
void mf_put_row(const mf_function *f, mf_row row, mf_buffer *out);

// "%7 on line 45", "bb.2". With `by_opcode`, or with no result, "the IMAGE_SAMPLE_V4_V2 on line 52".
void mf_put_node(const mf_explainer *explainer, mf_typed_node node, bool by_opcode, mf_buffer *out);

// Puts each run of white space or control characters as one space.
void mf_put_on_one_line(mf_buffer *out, mf_text text);
// Does the same to what the buffer holds from `start` on.
void mf_flatten_from(mf_buffer *out, uint32_t start);

#endif
