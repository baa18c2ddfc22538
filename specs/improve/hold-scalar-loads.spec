pass hold-scalar-loads "Keeps the unread parts of a wide scalar load allocated until it has arrived"

# The allocator may give away a part that nobody reads as soon as the load has been issued. The next write of that
# register then has to wait for the load, which is often the next load's. A KILL reads the whole, and is no code.

import headroom

# Most such loads are those of the arguments, at the very start, where little else is live.
def reach = 48
def is_early(x: inst) = x.block == func.entry and not any(y before x within reach: y.slack == 1)

stop if sum(x in func.entry.insts if x.SMRD and is_early(x): dwords(x.result)) > sgpr_allowance

def unread_lanes(load: inst) = load.result.lanes - join(u in load.result.uses: u.lanes)

# Scalar loads return in any order, so the first wait for one is a wait for all.
def waits(x: inst) = x is not KILL and any(u in x.uses: u.reg.definition.inst.SMRD)

rewrite {
  hold: inst load if load.SMRD and is_early(load)
    if load.result.definition.inst == load and not load.sdst.subreg and load.next and unread_lanes(load) != none
    with arrival = last(x after load within reach until waits(x) or x.isTerminator or not x.next)
    => before arrival `KILL {load.result}`
}

test "the gap in the first load is not given to the second" gfx1030 {
    %1:sgpr_128 = S_LOAD_DWORDX4_IMM %0, 0, 0 :: (load (s128), addrspace 4)
    %2:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 64, 0 :: (load (s32), addrspace 4)
  + KILL %1
    %3 = S_ADD_I32 %1.sub0, %2
    %4 = S_ADD_I32 %1.sub3, %3
}

test "a load that is read whole needs nothing" gfx1030 {
  %1:sreg_64_xexec = S_LOAD_DWORDX2_IMM %0, 0, 0 :: (load (s64), addrspace 4)
  %2 = S_ADD_I32 %1.sub0, %1.sub1
}
