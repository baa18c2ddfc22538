pass dead-mi-elimination "Erases instructions that have no effect and whose results nothing reads"

import machine

stop if func.attribute("optnone")

def may_go(i: inst) = (removable(i) or i is LIFETIME_START | LIFETIME_END) and i.block.reachable

# A physical register may have readers that no operand shows: a successor that lists it as a live-in, the caller, or,
# if it is reserved, the hardware.
def handed_on(d: operand) =
  any(r in d.inst.block.succs.live_ins: r.overlaps(d.reg)) and d.unchanged(d.inst.after, d.inst.block.end)
def overwritten(d: operand) = let last = d.definition_at(d.inst.block.end) in last and last.inst != d.inst
def handed_back(d: operand) = d.reg.owed_to_caller and d.inst.block.last.isReturn and not overwritten(d)
def read_unseen(d: operand) = d.reg.reserved or handed_on(d) or handed_back(d)

# An instruction goes once all of its readers do, so a cycle of instructions that read each other stays.
solve {
  fact inst.unused   : bool
  fact reg.unread    : bool
  fact inst.isolated : bool  # it updates a register that nothing else reads

  register: reg r if all(u in r.uses: u.inst.unused or u.inst == r.definition.inst) => r.unread += true

  update: reg r if not r.definition with own = only(u in r.uses if u.inst.result == r: u.inst)
    if all(u in r.uses: u.inst.unused or u.inst == own) => own.isolated += true

  instruction: inst i
    if all(d in i.defs if d.reg.virtual: d.dead or d.reg.unread or (i.isolated and d.reg == i.result))
    if may_go(i)
    if all(d in i.defs if d.reg.physical: not read_unseen(d) and all(u in d.readers: u.inst.unused))
    => i.unused += true
}

# All at once, since a reader may stand before or after what it reads.
rewrite {
  must sweep: func => for i in each(i in func.insts if i.unused) { erase i }
}

test "a chain goes whole, and what a store reads stays" gfx1100 {
  - %1 = V_NOT_B32_e32 %0
  - %2 = V_NOT_B32_e32 %1
    %3 = V_BFREV_B32_e32 %0
    DS_WRITE_B32_gfx9 %0, %3, 0, 0
    S_ENDPGM 0
}

test "a load without a memory operand may be volatile" gfx1100 {
    %1 = GLOBAL_LOAD_DWORD %0, 0, 0
  - %2 = GLOBAL_LOAD_DWORD %0, 4, 0 :: (load (s32), addrspace 1)
    S_ENDPGM 0
}
