pass illegal-expansion

import vector-expansions
import waterfall

rules no_copy { never: inst i if not i.block => keep }
rules no_input { unexposed: operand u if not u.inst => keep }
def always(_i: inst) = true

rules careless {
  two_literals: `{result} = S_NOT_B32 _` => `{result} = S_ADD_I32 1000, 2000`, set result.reg.class = sreg_32
  too_new: `{result} = S_BREV_B32 {a}` => `{result} = V_PRNG_B32_e32 {a}`
  other: inst i => then expand(i)
}

extern repair_copies(
  rules(inst), rules(operand), def(reg): int, def(inst): inst, rules(inst), rules(inst), def(inst): bool,
  action(operand, class), action(operand, inst, inst), action(operand, inst, value, value, int),
  action(operand, inst, inst), action(operand, block))

run repair_copies(no_copy, no_input, constant, carry_source, prepare, careless, always, copy_input,
                  open_loop, compare_lanes, pick_lanes, close_loop)
