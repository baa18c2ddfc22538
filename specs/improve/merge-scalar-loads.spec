pass merge-scalar-loads "Loads kernel arguments at the entry, and merges scalar loads across the gaps between them"

# llc loads each argument in the block that first needs it, and waits for it there. Loaded together, they cost one
# wait in all, and fewer instructions.

import headroom

stop if not func.ssa

table load_of {
  1 => S_LOAD_DWORD_IMM, 2 => S_LOAD_DWORDX2_IMM, 3 => S_LOAD_DWORDX3_IMM,
  4 => S_LOAD_DWORDX4_IMM, 8 => S_LOAD_DWORDX8_IMM, 16 => S_LOAD_DWORDX16_IMM
}

# A load that may be replayed must not overwrite its own address.
table replayable_load_of {
  2 => S_LOAD_DWORDX2_IMM_ec, 3 => S_LOAD_DWORDX3_IMM_ec, 4 => S_LOAD_DWORDX4_IMM_ec,
  8 => S_LOAD_DWORDX8_IMM_ec, 16 => S_LOAD_DWORDX16_IMM_ec
}

def offset_unit = if func.generation < 8 then 1 else 4
def page = 1024

# A plain load reads the dwords from `low` up to `high`, within a page's length of its base.
fact inst.low  : int
fact inst.high : int
def size(load: inst) = load.high - load.low

rewrite {
  plain: inst i if i.SMRD let width = dwords(i.result) let low = i.offset.imm / offset_unit
    if i.opcode == load_of(width) or i.opcode == replayable_load_of(width)
    if i.access and not i.ordered_access and i.cpol is 0 and i.sbase.reg.virtual and not i.sbase.subreg
    if i.offset.imm >= 0 and i.offset.imm % offset_unit == 0 and low + width <= page
    => set i.low = low, set i.high = low + width
}

def is_plain_load(i: inst) = i.SMRD and i.low != none

stop if count(i in func.insts if is_plain_load(i)) < 2

def reads_arguments(load: inst) =
  let copy = load.sbase.reg.definition.inst in
  copy is COPY and copy.block == func.entry and load.invariant_access
  and "{copy.operand(1).reg}" == func.info("argumentInfo.kernargSegmentPtr.reg")

# 1. Gather the loads of each base behind a leader, as far as there are SGPRs to hold them.

solve {
  fact block.fullest : max 0..255   # the most SGPRs that are live in it, or on a way to it
  own:    inst i  => i.block.fullest += i.pressure(sgpr) or 255
  onward: block b => b.succs.fullest += b.fullest
}

# The segment holds the declared arguments, and all up to any load that is sure to be good.
let arguments_end =
  max(max(i in func.insts if is_plain_load(i) and reads_arguments(i)
            and (i.block == func.entry or i.access.dereferenceable): i.high) or 0,
      (func.info("explicitKernArgSize").number or 0) / 4)

# A group's loads stand side by side. It is known by the result of its first.
fact reg.members    : set inst
fact inst.group     : reg
fact func.arguments : reg   # their group
fact func.spent     : int

def is_affordable(load: inst) = load.block.fullest + (func.spent or 0) + size(load) <= sgpr_allowance
def behind(group: reg) = group.definition.inst.after

action enrol(load: inst, group: reg) {
  set load.group = group, set group.members = group.members | load, set func.spent = (func.spent or 0) + size(load)
}

def longest_load = 16
def nearby = 32

rewrite {
  argument: inst i if is_plain_load(i) and reads_arguments(i) and i.high <= arguments_end and is_affordable(i)
    let group = func.arguments or i.result
    => cannot_fault(i), move i to behind(func.arguments or i.sbase.reg), enrol(i, group), set func.arguments = group

  neighbour: inst i if is_plain_load(i) and is_affordable(i)
    for x in each(x before i within nearby)
    if x.block == i.block and x.group and x.group != func.arguments and x.sbase.reg == i.sbase.reg
       and x.dominates(i) and max(x.high, i.high) - min(x.low, i.low) <= longest_load
    => move i to behind(x.group), enrol(i, x.group)

  alone: inst i if is_plain_load(i) => set i.group = i.result, set i.result.members = i
}

# 2. Cover each group with wide loads, from its lowest address up.

# A group is no longer than a page, so each byte between its ends shares a page with one of them, and cannot fault.
fact reg.readable : interval

fact inst.covered : bool
def waiting(group: reg) = each(m in group.members if not m.covered)

# A member must fall on a part of the wide register that is aligned as its own register has to be.
def alignment(load: inst) = if size(load) > 2 then 4 else size(load)
def fits(load: inst, from: int, width: int) =
  load.high <= from + width and load.low >= from and (load.low - from) % alignment(load) == 0
def served(group: reg, from: int, width: int) = each(m in waiting(group) if fits(m, from, width))

# A load that is saved is worth so many dwords that nobody needs.
def worth = 7
def gain(group: reg, from: int, width: int) = sum(m in served(group, from, width): worth + size(m)) - worth - width

# Starting lower helps only to align a member, or to end where the group does.
def best_start(load: inst, width: int) =
  let latest = min(load.low, load.group.readable.high - width) in
  argmax(from in range(max(latest - 3, load.group.readable.low), latest + 1) if fits(load, from, width):
         gain(load.group, from, width))

def best_width(load: inst) =
  argmax(width in range(2, longest_load + 1) if load_of(width).exists: gain(load.group, best_start(load, width), width))

fact inst.from  : int   # the wide load that is to take its place
fact inst.width : int

rules widen {
  merge: inst load let from = load.from let width = load.width
    => let wide = new_reg(sgpr.class_for(width * 32)),
       if func.may_replay {
         before load `early-clobber {wide} = {replayable_load_of(width)} {load.sbase}, {from * offset_unit}, 0`
       } else {
         before load `{wide} = {load_of(width)} {load.sbase}, {from * offset_unit}, 0`
       },
       for m in served(load.group, from, width) {
         before load `{m.result} = COPY {wide}.{subreg_at((m.low - from) * 32, size(m) * 32)}`, erase m, set m.covered
       }
}

rules cover_lowest {
  choose: reg group with lowest = argmin(m in waiting(group): m.low)
    let width = best_width(lowest) let from = best_start(lowest, width)
    => if gain(group, from, width) > 0 { set lowest.from = from, set lowest.width = width, then widen(lowest) },
       set lowest.covered
}

rewrite {
  group: reg group if count(group.members) > 1
    => set group.readable =
         if group == func.arguments then interval(0, arguments_end)
         else interval(min(m in group.members: m.low), max(m in group.members: m.high)),
       for _m in group.members { then cover_lowest(group) }
}

# Tests. That of arguments needs a kernel's ABI, and is in tests/compile/improve.c.

test "two rows of a matrix become one load; the third would need bytes beyond it" gfx900 -xnack {
    %0:sreg_64 = S_LSHR_B64 %9, 16
  - %1:sreg_64_xexec = S_LOAD_DWORDX2_IMM %0, 0, 0 :: (load (s64), addrspace 4)
  - %2:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 8, 0 :: (load (s32), addrspace 4)
  - %3:sreg_64_xexec = S_LOAD_DWORDX2_IMM %0, 16, 0 :: (load (s64), addrspace 4)
  - %4:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 24, 0 :: (load (s32), addrspace 4)
  + %10 = S_LOAD_DWORDX8_IMM %0, 0, 0 :: (load (s256), align 1, addrspace 4)
  + %1 = COPY %10.sub0_sub1
  + %2 = COPY %10.sub2
  + %3 = COPY %10.sub4_sub5
  + %4 = COPY %10.sub6
  + %6 = S_LOAD_DWORD_IMM %0, 40, 0 :: (load (s32), addrspace 4)
    %5:sreg_64_xexec = S_LOAD_DWORDX2_IMM %0, 32, 0 :: (load (s64), addrspace 4)
  - %6:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 40, 0 :: (load (s32), addrspace 4)
}

test "a load that may be replayed keeps its address" gfx90a +xnack {
  - %1:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 4, 0 :: (load (s32), addrspace 4)
  - %2:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 16, 0 :: (load (s32), addrspace 4)
  + early-clobber %3 = S_LOAD_DWORDX4_IMM_ec %0, 4, 0 :: (load (s128), align 1, addrspace 4)
  + %1 = COPY %3.sub0
  + %2 = COPY %3.sub3
}

test "offsets count dwords before gfx8" gfx700 {
  - %1:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 1, 0 :: (load (s32), addrspace 4)
  - %2:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 4, 0 :: (load (s32), addrspace 4)
  + %3 = S_LOAD_DWORDX4_IMM %0, 1, 0 :: (load (s128), align 1, addrspace 4)
  + %1 = COPY %3.sub0
  + %2 = COPY %3.sub3
}

test "no load is wide enough without reading past the ends" gfx900 {
  %1:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 0, 0 :: (load (s32), addrspace 4)
  %2:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 8, 0 :: (load (s32), addrspace 4)
}

test "a load stays behind a store that may write its bytes" gfx900 {
  %1:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 0, 0 :: (load (s32), addrspace 1)
  GLOBAL_STORE_DWORD %3, %4, 0, 0 :: (store (s32), addrspace 1)
  %2:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %0, 4, 0 :: (load (s32), addrspace 1)
}
