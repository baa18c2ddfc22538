// Appends the instructions of a routine. It leaves out what cannot be reached, and what has been worked out
// on every path to the place: local value numbering, along the dominator tree. The tree's arena owns
// everything.
#ifndef MF_SPEC_LOWER_ASSEMBLER_H
#define MF_SPEC_LOWER_ASSEMBLER_H

#include "spec/tree.h"

typedef uint32_t mf_slot;
typedef uint32_t mf_label;

// As `otherwise`: the next instruction.
enum { MF_ONWARD };

#define MF_GROWING_TABLE(type, table) MF_VECTOR(type)(table);

typedef struct {
  const mf_tree *tree;
  mf_arena *arena;
  MF_PROGRAM_TABLES(MF_GROWING_TABLE)
  mf_names constant_numbers;

  // The routine at hand.
  bool is_element;
  mf_label refused; // where the change at hand goes if it is
  bool is_reachable;
  uint32_t available; // the latest of the results that are known here
  MF_VECTOR(struct mf_available) results;
  MF_VECTOR(struct mf_label_state) labels;
  MF_VECTOR(struct mf_cold_path) cold_paths;
} mf_assembler;

// assembler.c

void mf_begin_routine(mf_assembler *as);
// Turns the labels from that instruction on into places.
void mf_end_routine(mf_assembler *as, uint32_t first_instruction);

mf_slot mf_new_slot(mf_assembler *as, mf_storage storage);
mf_label mf_new_label(mf_assembler *as);
void mf_place_label(mf_assembler *as, mf_label label);
// The same for one that later code jumps back to.
mf_label mf_label_here(mf_assembler *as);
bool mf_is_label_used(const mf_assembler *as, mf_label label);

// Its `otherwise` is a label.
void mf_emit(mf_assembler *as, mf_instruction instruction);
#define MF_EMIT(as, id, ...) mf_emit(as, (mf_instruction){.operation = MF_DO_##id, __VA_ARGS__})
// Gives the slot of its result: a new one, or that of an earlier instruction that did the same.
mf_slot mf_compute(mf_assembler *as, mf_instruction instruction, mf_storage storage);
// Whoever has jumped to the label does the instruction, out of the way, and goes on at its `otherwise`.
void mf_emit_cold_path(mf_assembler *as, mf_label label, mf_instruction instruction);
// If only the last instruction jumps to the label, and it computes the slot, it goes on with none instead.
bool mf_pass_none_on(mf_assembler *as, mf_slot slot, mf_label label);

uint32_t mf_add_text(mf_assembler *as, mf_text text);
uint32_t mf_add_site(mf_assembler *as, mf_location location);
// The datum must stay where it is.
uint32_t mf_add_constant(mf_assembler *as, const mf_datum *datum);
uint32_t mf_add_table(mf_assembler *as, mf_tree_table *table);
mf_storage mf_storage_of(mf_type type);

// terms.c and loops.c

// Goes on with the term's value in the slot, or at the label if that is none.
mf_slot mf_lower_value(mf_assembler *as, const mf_term *term, mf_label otherwise);
// The same, where only that choice matters.
void mf_lower_test(mf_assembler *as, const mf_term *term, mf_label otherwise);
// The slot may hold none.
mf_slot mf_lower_loop(mf_assembler *as, const mf_term *term);

#endif
