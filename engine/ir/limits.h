// What a function's attributes and calling convention allow it of the hardware.
#ifndef MF_IR_LIMITS_H
#define MF_IR_LIMITS_H

#include "ir/ir.h"
#include "target/limits.h"

mf_requests mf_requests_of(const mf_function *f);
mf_limits mf_function_limits(const mf_function *f);

#endif
