// A pending change: the edits that have been collected, and what the checks derive from them. Every check
// looks at the function as it was before, so a refusal has nothing to undo. No other folder includes this.
#ifndef MF_EDIT_PENDING_H
#define MF_EDIT_PENDING_H

#include "edit/change.h"
#include "ir/forms.h"
#include "support/bitset.h"
#include "support/buffer.h"

typedef enum __attribute__((packed)) {
  MF_EDIT_INSERT,
  MF_EDIT_ERASE,
  MF_EDIT_ERASE_IF_UNUSED,
  MF_EDIT_MOVE,
  MF_EDIT_SET_OPERAND,
  MF_EDIT_SET_OPCODE,
  MF_EDIT_SET_FLAGS,
  MF_EDIT_CLEAR_FLAGS,
  MF_EDIT_END_BLOCK,
} mf_edit_kind;

// Kept small, since one change may erase a whole function.
typedef struct {
  mf_edit_kind kind;
  bool keeps_value; // the new value of an operand is known to equal the old
  uint16_t toggled; // those of the flags that it changes
  mf_inst inst;
  mf_operand operand;
  mf_place place;            // where it takes effect
  bool has_legal_form;       // an instruction just like the new one has been found legal
  mf_inst restore_scc_after; // if $scc is saved before this instruction
  union {
    mf_value value;  // of MF_EDIT_SET_OPERAND
    unsigned number; // of the other kinds: an opcode or flags
  };
} mf_edit;

#define MF_LAST_TURN UINT32_MAX

// A touch is a read or a write of a register by a new, moved or altered instruction.
typedef struct {
  mf_value value;
  mf_place place;
  mf_inst inst;
  uint32_t turn; // orders the touches at one place
  uint32_t edit;
  mf_operand operand;
  bool is_implied;      // a write that only the opcode asks for
  bool is_carried_over; // from an erased instruction in the same gap, so that liveness stays as it is
} mf_touch;
typedef MF_VECTOR(mf_touch) mf_touches;

// An instruction whose effect is to happen at another place. With no `new`, it is a load whose readers get
// what is known of the memory there.
typedef struct {
  mf_inst old, new;
  mf_place place;
  uint32_t turn;
} mf_relocation;

typedef struct {
  mf_reg vreg;
  mf_class class;
  bool is_narrowed; // to suit an operand, so that it still suits the others
} mf_new_class;

// An edge whose branch or fall-through may be gone, for mf_update_cfg to look at.
typedef struct {
  mf_block block, target;
} mf_suspect_edge;

// A set of nodes that is emptied in time proportional to its size.
typedef struct {
  MF_VECTOR(uint64_t) bits;
  mf_ids members;
} mf_node_set;

struct mf_change {
  mf_function *f;
  mf_inst origin;
  bool defers_classes, drops_writes, writes_exec;
  unsigned edit_kinds; // a bit for each that is among the edits
  MF_VECTOR(mf_edit) edits;
  MF_VECTOR(mf_new_class) classes; // the last for a register counts
  mf_ids new_vregs, new_blocks;

  mf_node_set erased_insts, departing_insts, replaced_operands, implied_writes, dropped_writes,
      searched_merges, safe_loads;
  mf_map apart; // from a pair of instructions to the `serial` of the change that said so
  uint32_t serial;

  mf_touches reads, writes, losses;
  mf_ids lost_defs, readers, scratch;
  MF_VECTOR(mf_relocation) relocations;

  // Of edit/ancestors.c.
  mf_ids ancestors, kept_physical;
  mf_node_set kept_vregs;
  bool has_kept_registers;
  mf_operand masked_input; // a read that the last ancestors bypass, and whose definition is a masked write
  bool minds_masks;        // the new code obeys $exec, so that is worth finding out

  mf_verdict verdict;
  mf_buffer message;

  // These outlast the change, until mf_update_cfg.
  mf_ids block_ends, edited_blocks, may_fall_through;
  MF_VECTOR(mf_suspect_edge) suspect_edges;

  mf_form_cache forms; // for as long as the function lives
};

// What the checks have found out about a form.
enum { MF_FORM_FITS = 1, MF_FORM_IS_LEGAL = 2 };

static inline bool mf_has_edit(const mf_change *change, mf_edit_kind kind) {
  return change->edit_kinds >> kind & 1;
}

// The edits of one kind, in their order.
#define MF_EACH_EDIT(edit, change, wanted)                                                                   \
  for (mf_edit * (edit) = (change)->edits.items,                                                             \
                 *edit##_end = mf_has_edit(change, wanted) ? (edit) + (change)->edits.count : (edit);        \
       (edit) != edit##_end; (edit)++)                                                                       \
    if ((edit)->kind == (wanted))

void mf_mark_node(mf_change *change, mf_node_set *set, uint32_t node);
static inline bool mf_is_marked(const mf_node_set *set, uint32_t node) {
  return node / 64 < set->bits.count && mf_bit(set->bits.items, node);
}
static inline bool mf_is_to_be_erased(const mf_change *change, mf_inst inst) {
  return mf_is_marked(&change->erased_insts, inst);
}
// Erased or moved.
static inline bool mf_is_to_depart(const mf_change *change, mf_inst inst) {
  return mf_is_marked(&change->departing_insts, inst);
}
// Whether the operand departs with its instruction, or is replaced.
static inline bool mf_is_to_go(const mf_change *change, mf_operand operand) {
  return mf_is_to_depart(change, mf_owner_of(change->f, operand)) ||
         mf_is_marked(&change->replaced_operands, operand);
}
static inline bool mf_is_new_vreg(const mf_change *change, mf_reg reg) {
  return change->new_vregs.count && reg >= change->new_vregs.items[0];
}

// The place that this one becomes when the departing instructions are gone.
static inline mf_place mf_gap_at(const mf_change *change, mf_place place) {
  while (place.before && mf_is_to_depart(change, place.before))
    place = mf_after(change->f, place.before);
  return place;
}

// The flag on a reserved register means nothing, and that on a virtual one is as quickly checked as believed.
static inline bool mf_is_flagged_unread(const mf_function *f, mf_operand def) {
  const mf_value *value = mf_value_of(f, def);
  return value->flags & MF_DEAD && mf_is_physical(value->reg) && !mf_is_reserved(f, value->reg);
}

// Where the lanes are on that take part in a read. Those of a PHI are on before its incoming block branches.
static inline mf_place mf_lanes_place(const mf_function *f, mf_inst reader, mf_place place) {
  return mf_is_phi(f, reader) ? mf_before_terminators(f, place.block) : place;
}

mf_opcode mf_pending_opcode(const mf_change *change, mf_inst inst);

// Each notes the first refusal, and returns false.
bool mf_refuse_change(mf_change *change, mf_verdict verdict, const char *reason);
bool mf_refuse_value(mf_change *change, mf_verdict verdict, mf_value culprit, const char *reason);
bool mf_refuse_inst(mf_change *change, mf_opcode opcode, const char *reason);
bool mf_refuse_inst_as(mf_change *change, mf_verdict verdict, mf_opcode opcode, const char *reason);

// The steps of a commit, in their order. The first may add to `classes`, and the last may arrange for $scc to
// be saved.
bool mf_check_fit(mf_change *change);
void mf_list_touches(mf_change *change);
void mf_list_relocations(mf_change *change);
bool mf_check_legal(mf_change *change);
bool mf_check_reads(mf_change *change);
bool mf_check_writes(mf_change *change);
bool mf_check_state(mf_change *change);
bool mf_check_effects(mf_change *change);
bool mf_check_clobbers(mf_change *change);

// From edit/touches.c.

const mf_edit *mf_move_of(const mf_change *change, mf_inst inst);
// As mf_holds_same_value, but the writes that the change takes away do not count. Nor do its own at `b`.
bool mf_will_hold(const mf_change *change, mf_value value, mf_place a, mf_place b);
// The nearest block that dominates both. None if it is one of them, or if the three are not in one loop.
mf_block mf_fork_between(mf_function *f, mf_block a, mf_block b);
bool mf_touch_precedes(const mf_change *change, const mf_touch *a, const mf_touch *b);
// The change's own write whose value the read gets, or NULL.
const mf_touch *mf_own_write_for(const mf_change *change, const mf_touch *read);
bool mf_is_in_place(const mf_change *change, const mf_touch *write, mf_operand def);
bool mf_is_rewritten_in_place(const mf_change *change, mf_operand def);

// From edit/ancestors.c.

// Of an insertion or a new operand, nearest first. Valid until the next call.
const mf_ids *mf_ancestors_of(mf_change *change, const mf_edit *edit);
// The first operand that overlaps the value, among the erased instruction's ancestors other than itself.
mf_operand mf_mention_in_ancestors(mf_change *change, const mf_edit *erasure, const mf_value *value);
// Whether the new code reads the register.
bool mf_is_kept(mf_change *change, mf_reg reg);
// The instruction that the value was copied from, or none.
mf_inst mf_lender_of(const mf_change *change, const mf_value *value);
bool mf_borrows_from(const mf_change *change, mf_inst inst, mf_inst lender);

// From edit/relocations.c.

// By its opcode alone.
bool mf_has_effect(const mf_function *f, mf_inst inst);
// If the one is a load and the other an access, the change takes it that memory is the same at both.
void mf_note_same_memory(mf_change *change, mf_inst load, mf_inst other);

// Shared by the checks.

// Its result has a bit for each lane, and $exec goes into it: a compare, a carry, or arithmetic on $exec.
bool mf_makes_mask_of_exec(const mf_function *f, mf_inst inst);
// That, or it reads other lanes. A write of $exec does not count: edit/check_effects.c keeps its order.
bool mf_depends_on_exec(const mf_function *f, mf_inst inst);
// The instruction's readers would get the same from it if it ran for the lanes that are on at the place.
bool mf_check_same_lanes(mf_change *change, mf_inst inst, mf_place place);
// The operand's register holds at the place what it did at the operand.
bool mf_check_unchanged(mf_change *change, mf_operand old, mf_place place);
// For an insertion or a new operand that has ancestors.
bool mf_check_substitutes(mf_change *change, const mf_edit *edit, const mf_ids *ancestors);
// The instruction's first read that overlaps the value, or none.
mf_operand mf_read_in(const mf_function *f, mf_inst inst, const mf_value *value);
// Whether the change spells out a write of the lost definition's register.
bool mf_has_stand_in(const mf_change *change, mf_operand def);
bool mf_keeps_reader(mf_change *change, mf_operand def);
// While there are PHIs, a value that the allocator could place crosses edges only in a virtual register. It
// refuses the change if so.
bool mf_crosses_too_early(mf_change *change, mf_value value, mf_block from, mf_block to);

void mf_make_edits(mf_change *change);

// Whether the instruction has an implicit operand for this register that an opcode implies.
bool mf_has_implied(const mf_function *f, mf_inst inst, mf_reg reg, bool is_def);

// Tell mf_update_cfg of an instruction that is about to leave its place or change, or has just arrived.
void mf_note_departure(mf_change *change, mf_inst inst);
void mf_note_arrival(mf_change *change, mf_inst inst);
void mf_note_new_block(mf_change *change, mf_block block);

// Whether the change needs no checks but those of fit and legality.
bool mf_is_reencoding(const mf_change *change);
// What mf_make_edits would do for such a one.
void mf_make_reencoding(mf_change *change);

#endif
