// A function's envelope is all that its YAML document says besides the code, such as the stack objects. It is
// kept for the printer and for mir/memory.h. The function's arena owns it.
#ifndef MF_MIR_ENVELOPE_H
#define MF_MIR_ENVELOPE_H

#include "mir/module.h"
#include "mir/yaml.h"

typedef struct {
  mf_text name;
  mf_text ir_name; // as the list gives it
  uint32_t id;
  bool is_fixed, is_spill_slot, is_immutable, is_aliased;
} mf_stack_object;

typedef struct {
  MF_VECTOR(mf_stack_object) objects; // the fixed ones first
  uint32_t fixed_count;
  mf_map by_id;       // from a pair of "is fixed" and id, to one more than an index
  mf_map by_first_id; // the same for the ids in the file; empty unless they have changed
} mf_stack;

typedef struct mf_envelope {
  mf_function *function; // for what is worked out lazily, on behalf of those who hold it as constant
  const mf_module *module;
  const mf_document *document;
  const mf_key_entry *entries[MF_KEY_UNKNOWN];

  bool is_printed;   // by llc, so what passes only carry along is already in llc's spelling
  bool is_older;     // an llc before LLVM 21 printed it
  bool names_blocks; // a key such as jumpTable names blocks by number, so they must keep their numbers
  mf_ids
      rounded_blocks; // their probabilities add up to just under one, which llc corrects when it reads them

  // The function's own fields of these names, as they were when it had been read.
  uint64_t version;
  uint32_t vreg_count, block_count, next_block_number;

  mf_map hints; // from a register to a pair: the spelling of its preferred-register, and its flag WWM_REG
  mf_map spelt_wide; // the operands that llc printed as $vcc in wave32
  mf_stack stack;
  mf_ids call_sites, called_globals; // the instruction of each item

  struct mf_memory_facts *memory;
} mf_envelope;

static inline mf_text mf_spelt(const mf_function *f, mf_spelling spelling) {
  return mf_names_text(&f->spellings, spelling);
}

// The successors that a block has when it lists none: those that it names, then the one that it falls into.
// `marks` has a number for each block, zeroed before the first call.
void mf_guess_successors(const mf_function *f, mf_block block, mf_block *marks, mf_arena *arena,
                         mf_ids *succs);
// Which of MF_SSA, MF_NO_PHIS and MF_NO_VREGS hold, of those that are asked.
uint32_t mf_true_properties(const mf_function *f, uint32_t asked);
// Appends every instruction in the order of the text, debug instructions and members of bundles too.
void mf_list_lines(const mf_function *f, mf_block block, mf_arena *arena, mf_ids *insts);

// Gives the stack objects the numbers that llc would. Doing it again changes nothing.
void mf_number_stack_as_llc(mf_function *f);

#endif
