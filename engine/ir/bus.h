// The constant bus, over which SGPRs and literals reach a vector instruction. It carries one or two values.
// A bus points into the function's operands, and lasts until they change.
#ifndef MF_IR_BUS_H
#define MF_IR_BUS_H

#include "ir/ir.h"

// More than any instruction has sources.
enum { MF_BUS_CAPACITY = 8 };

typedef struct {
  const mf_value *values[MF_BUS_CAPACITY]; // all different
  unsigned count, limit;
} mf_bus;

// Whether the operand is a source that is neither a register nor an inline constant. A frame index is one.
bool mf_is_literal(const mf_function *f, mf_operand operand);
// The implicit read of $vcc, $m0 or the like that takes a place on the bus, or none.
mf_operand mf_implicit_bus_read(const mf_function *f, mf_inst inst);

mf_bus mf_empty_bus(const mf_function *f, mf_inst inst);
// All that a vector instruction puts on the bus, but for the operand `except`. It may be over its limit.
mf_bus mf_bus_of(const mf_function *f, mf_inst inst, mf_operand except);
// Adds the value unless it is there already. False, with nothing added, if the bus is full.
bool mf_bus_add(mf_bus *bus, const mf_value *value);

#endif
