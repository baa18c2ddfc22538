// Alias analysis: whether one instruction may write bytes that another touches. LLVM's counterpart is
// MachineInstr::mayAlias. Unlike that, it believes a memory operand only as far as the opcode bears it out.
//
// A lane is a thread, as in LLVM: one that reads what another wrote needs a fence or a barrier between them.
#ifndef MF_ANALYSIS_ALIAS_H
#define MF_ANALYSIS_ALIAS_H

#include "mir/memory.h"

// What a register, or a value of the IR, that two instructions both name holds when each of them runs.
typedef enum {
  MF_ANY_VALUES,  // it may have been written between them, or they may run in different rounds of a loop
  MF_SAME_VALUES, // the caller knows that neither is so
} mf_shared_values;

// What is known of the bytes that an instruction touches. It holds until the instruction changes.
typedef struct {
  mf_inst inst;
  mf_accesses accesses;
  uint32_t bytes;     // that each lane touches from its address on; 0 if the opcode does not say
  uint32_t offset;    // that it adds to its address registers
  uint8_t addressing; // how it uses those; 0 if `offset` and `bytes` do not give the place
  uint8_t memory;     // the mf_address_space to which the opcode is bound, or MF_SPACE_FLAT
  bool touches, writes, is_export;
  bool is_transfer; // it also touches LDS, which it writes unless it `writes` the other memory
  bool is_exact;    // the memory operands cover all that it touches
} mf_footprint;

// The instruction need be in no block.
mf_footprint mf_footprint_of(const mf_function *f, mf_inst inst);
// Of loads and stores, or bundles of them. For other effects, ask mf_must_keep_order.
bool mf_may_alias(const mf_function *f, const mf_footprint *a, const mf_footprint *b,
                  mf_shared_values values);

#endif
