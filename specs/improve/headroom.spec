# For import: how many registers a pass may spend on starting loads early.
#
# Pressure before scheduling says little about the waves that the function will get. So the only registers that count
# as free are those that it could have with all of its waves, less a margin for what later passes add.

stop if func.attribute("optnone")

# Across a call, or in a callee, a longer life costs a saved register.
stop if any(i in func.insts: i.isCall or i is SI_RETURN)

def keeps_all_waves(sgprs: int, vgprs: int) = occupancy(sgprs, vgprs, 0) == occupancy(0, 0, 0)

def sgpr_allowance = last(n in range(0, sgpr.limit + 1) if keeps_all_waves(n, 0)) * 3 / 4
def vgpr_allowance = last(n in range(0, vgpr.limit + 1) if keeps_all_waves(0, n)) * 7 / 8

def dwords(r: reg) = (r.class.bits + 31) / 32
