# For import: how many registers a pass may spend on starting loads early.
#
# Pressure before scheduling says little about the waves that the function will get. So the only registers that count
# as free are those that it could have with all of its waves, less a margin for what later passes add.

stop if func.attribute("optnone")

# Across a call, or in a callee, a longer life costs a saved register.
stop if any(i in func.insts: i.isCall or i is SI_RETURN)

let all_waves = occupancy(0, 0, 0)
def sgprs_too_many = first(n in range(0, sgpr.limit) if occupancy(sgpr.limit - n, 0, 0) == all_waves)

let sgpr_allowance = (sgpr.limit - sgprs_too_many) * 3 / 4
let vgpr_allowance = min(vgpr.limit, func.vgprs_for(all_waves)) * 7 / 8

def dwords(r: reg) = (r.class.bits + 31) / 32
