// A change as it is collected, checked and made. Every check looks at the function as it was before, so a
// refusal has nothing to undo. No other folder includes this.
#ifndef MF_EDIT_PLAN_H
#define MF_EDIT_PLAN_H

#include "edit/change.h"
#include "support/buffer.h"

typedef enum {
  MF_EDIT_INSERT,
  MF_EDIT_ERASE,
  MF_EDIT_ERASE_IF_UNUSED,
  MF_EDIT_MOVE,
  MF_EDIT_SET_OPERAND,
  MF_EDIT_SET_OPCODE,
  MF_EDIT_SET_FLAGS,
  MF_EDIT_CLEAR_FLAGS,
  MF_EDIT_RELY_ON,
  MF_EDIT_END_BLOCK,
} mf_edit_kind;

typedef struct {
  mf_edit_kind kind;
  mf_inst inst;
  mf_operand operand;
  mf_place place;   // where it takes effect
  unsigned number;  // an opcode or flags
  unsigned toggled; // those of the flags that it changes
  mf_value value;
  mf_inst restore_scc_after; // if $scc is saved before this instruction
} mf_edit;

#define MF_LAST_TOUCH UINT32_MAX

// A register that the change reads or writes. Those at one place happen in the order of their edits,
// and those of the instruction that already stands there come last.
typedef struct {
  mf_value value;
  mf_place place;
  uint32_t edit; // or MF_LAST_TOUCH
  bool is_implied;
} mf_touch;
typedef MF_VECTOR(mf_touch) mf_touches;

typedef struct {
  mf_reg vreg;
  mf_class class;
  bool is_narrowed; // to suit an operand, so that it still suits the others
} mf_new_class;

// What mf_settle_blocks must look at: the block may have gained or lost its way to `target`.
typedef struct {
  mf_block block, target;
} mf_doubt;

struct mf_change {
  mf_function *f;
  mf_inst origin;
  bool defers_classes, sets_opcodes;
  MF_VECTOR(mf_edit) edits;
  MF_VECTOR(mf_new_class) classes; // the last for a register counts
  mf_ids new_vregs, new_blocks;

  // A node is marked if its entry equals `serial`.
  uint32_t serial;
  mf_ids erased_insts, replaced_operands, dropped_writes, searched_merges;

  mf_touches reads, writes, losses;
  mf_ids lost_defs, scratch;

  mf_verdict verdict;
  mf_buffer message;

  // These outlast the change, until mf_settle_blocks.
  mf_ids block_ends, unsettled, falling;
  MF_VECTOR(mf_doubt) doubts;
};

static inline void mf_mark_node(mf_change *change, mf_ids *marks, uint32_t node) {
  MF_EXTEND(change->f->arena, *marks, (size_t)node + 1);
  marks->items[node] = change->serial;
}
static inline bool mf_is_marked(const mf_change *change, const mf_ids *marks, uint32_t node) {
  return node < marks->count && marks->items[node] == change->serial;
}
static inline bool mf_is_to_be_erased(const mf_change *change, mf_inst inst) {
  return mf_is_marked(change, &change->erased_insts, inst);
}
// Whether the operand goes with its instruction, or is replaced.
static inline bool mf_is_to_go(const mf_change *change, mf_operand operand) {
  return mf_is_to_be_erased(change, mf_owner_of(change->f, operand)) ||
         mf_is_marked(change, &change->replaced_operands, operand);
}

// The place that this one becomes when the erased instructions are gone.
static inline mf_place mf_past_erased(const mf_change *change, mf_place place) {
  while (place.before && mf_is_to_be_erased(change, place.before))
    place = mf_after(change->f, place.before);
  return place;
}

mf_opcode mf_planned_opcode(const mf_change *change, mf_inst inst);

// Each notes the first refusal, and returns false.
bool mf_refuse_change(mf_change *change, mf_verdict verdict, const char *reason);
bool mf_refuse_value(mf_change *change, mf_verdict verdict, mf_value culprit, const char *reason);
bool mf_refuse_inst(mf_change *change, mf_opcode opcode, const char *reason);

// The checks, in their order. The first may add to `classes`, and the last may have $scc saved.
bool mf_check_fit(mf_change *change);
bool mf_check_legal(mf_change *change);
bool mf_check_values(mf_change *change);
bool mf_check_clobbers(mf_change *change);

void mf_make_edits(mf_change *change);

// Whether the instruction has an implicit operand for this register that an opcode implies.
bool mf_has_implied(const mf_function *f, mf_inst inst, mf_reg reg, bool is_def);

// Tell mf_settle_blocks of an instruction that is about to leave its place or change, or has just arrived.
void mf_note_departure(mf_change *change, mf_inst inst);
void mf_note_arrival(mf_change *change, mf_inst inst);
void mf_note_new_block(mf_change *change, mf_block block);

#endif
