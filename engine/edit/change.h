// The checked edit interface, for rewrites and C passes alike. A change collects edits, then either makes
// them all or is refused and makes none. The checks ask one question of the change, however it was put: does
// each read, explicit or implicit, of a register or of memory, still see the same value in each lane that
// matters? docs/language.md lists the refusals.
//
// A register with a `seen_at` means what it held at that operand: what it read there, or what it wrote. That
// also tells which old instructions a new one descends from, and so which state and memory it is meant to
// see.
//
// A write that the caller spells out is intended. Committing keeps the `killed`, `dead` and `undef` flags,
// register classes, implicit operands, memory operands, bundles' headers, live-ins, successors, PHI inputs
// and the function's properties valid, and changes them only where the edits made them wrong. The function
// owns its one change.
#ifndef MF_EDIT_CHANGE_H
#define MF_EDIT_CHANGE_H

#include "ir/mutate.h"

typedef struct mf_change mf_change;

// Drops whatever was collected and not committed. New instructions take their source position and debug
// location from `origin`, if there is one.
mf_change *mf_change_begin(mf_function *f, mf_inst origin);

// Drops it too. Call this if you made a register or a block and will not commit.
void mf_change_abandon(mf_change *change);

// A register or block that exists only if the change is committed.
mf_reg mf_change_new_vreg(mf_change *change, mf_class class);
mf_block mf_change_new_block(mf_change *change, mf_block prev);

// `values` are as for mf_build. Instructions for one place go there in the order given; the place may be
// before an instruction that the change erases. The result has its number at once, so that its flags and
// accesses can be set, and it can be the subject of mf_change_end_block.
mf_inst mf_change_insert(mf_change *change, mf_place place, mf_opcode opcode, const mf_value *values,
                         unsigned count);
// Its physical writes are not intended to go: they must be unread, or written again by the change.
void mf_change_erase(mf_change *change, mf_inst inst);
// If its instruction is erased, the loss of this write of a physical register is intended.
void mf_change_drop_write(mf_change *change, mf_operand def);
// After the other edits, in the order given, if it is removable and nothing reads its results any more.
void mf_change_erase_if_unused(mf_change *change, mf_inst inst);
void mf_change_move(mf_change *change, mf_inst inst, mf_place place);

// The operand keeps its role (definition, implicit, tied).
void mf_change_set_operand(mf_change *change, mf_operand operand, mf_value value);
// The explicit operands must fit. Implicit ones that the new opcode needs are added.
void mf_change_set_opcode(mf_change *change, mf_inst inst, mf_opcode opcode);
void mf_change_set_flags(mf_change *change, mf_operand operand, unsigned flags, bool on);
void mf_change_set_class(mf_change *change, mf_reg vreg, mf_class class);
// Every read that the definition reaches gets the value instead, which must be the same at each.
void mf_change_replace_reads(mf_change *change, mf_operand def, mf_value value);

// The caller knows that the two touch no memory in common, so the one may pass the other.
void mf_change_no_alias(mf_change *change, mf_inst a, mf_inst b);
// The caller knows that the old load's address is good wherever the change takes it.
void mf_change_cannot_fault(mf_change *change, mf_inst load);

// The block is to end after this instruction. So it is, without asking, where a terminator is followed by an
// instruction that is none. The splits wait for mf_update_cfg, so that many in one block cost one walk.
void mf_change_end_block(mf_change *change, mf_inst inst);

typedef enum {
  MF_COMMITTED,
  MF_REFUSED_STALE_VALUE,
  MF_REFUSED_STILL_READ,
  MF_REFUSED_CLOBBER,
  MF_REFUSED_ORDER,
  MF_REFUSED_CLASS,
  MF_REFUSED_ILLEGAL,
  MF_REFUSED_MALFORMED, // such as a wrong operand count or kind for an opcode chosen at run time
} mf_verdict;

// What a change does to one instruction. One that is to be erased if unused counts as erased.
typedef struct {
  enum { MF_IS_INSERTED, MF_IS_ERASED, MF_IS_EDITED } fate;
  mf_inst inst;
} mf_inst_fate;
typedef MF_VECTOR(mf_inst_fate) mf_inst_fates;

// Before the commit: appends an item for each edit.
void mf_change_list_fates(const mf_change *change, mf_arena *arena, mf_inst_fates *fates);

mf_verdict mf_change_commit(mf_change *change);
// Why the last commit was refused, such as "%3 is written again on the way", in the arena.
const char *mf_change_refusal(const mf_change *change, mf_arena *arena);

// Makes the splits that committed changes asked for, and adds the edges of the branches that they inserted.
// Call it before asking about the CFG again; the rewriter does at the end of each step.
void mf_update_cfg(mf_function *f);

#endif
