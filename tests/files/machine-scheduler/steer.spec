pass steer "Puts subtractions first, and asks for one order that can be had and one that cannot"

extern schedule(priority: def(inst): int, follows: def(inst): inst, precedes: def(inst): inst)

def priority(i: inst) = if i is V_SUB_U32_e32 then 1 else 0
def follows(i: inst) = if i.mayLoad then first(x in i.later if x is V_XOR_B32_e32)
def precedes(i: inst) = if i is V_OR_B32_e32 then first(x in i.earlier if x.mayLoad)

run schedule(priority, follows, precedes)
