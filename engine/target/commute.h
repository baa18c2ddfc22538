// The orders in which an instruction's sources can stand without changing its opcode or its result.
#ifndef MF_TARGET_COMMUTE_H
#define MF_TARGET_COMMUTE_H

#include "target/target.h"

// 1, 2 if the first two sources commute, or 6 if all three do. Order 0 is the one that is written.
static inline unsigned mf_source_order_count(mf_opcode opcode) {
  unsigned sources = mf_opcode_info_of(opcode)->commuting;
  return sources == 3 ? 6 : sources == 2 ? 2 : 1;
}

// The index of the operand that stands at `index` in that order. A source takes its modifiers with it.
unsigned mf_index_in_order(mf_opcode opcode, unsigned order, unsigned index);
mf_named mf_name_in_order(unsigned order, mf_named name);

// An instruction that has one of these bits in that immediate has only the order that is written.
uint64_t mf_bits_that_fix_order(mf_opcode opcode, unsigned index);

#endif
