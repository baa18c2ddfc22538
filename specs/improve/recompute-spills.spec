pass recompute-spills "Computes a cheap value again at each reader, where the function would spill"

# Hoisting leaves rows of values such as base ^ 16, base ^ 32 and base ^ 48, which each hold a VGPR throughout a loop.
# llc's allocator spills them unless their sources happen to be live. One instruction is cheaper than a reload, and
# the row then holds only its base. This runs after scheduling, when the pressure is what the allocator will see.

import machine

stop if func.attribute("optnone")

def most_readers = 8

# This is much cheaper than measuring, and rules out most functions.
stop if sum(r in func.regs if r.class.banks has vgpr: r.class.bits) <= 32 * vgpr.limit

let fullest = argmax(i in func.insts: i.pressure(vgpr))
let excess = fullest.pressure(vgpr) - vgpr.limit
stop if not (excess > 0)

# It holds one value from its only definition on.
def is_constant(r: reg) = r.virtual and r.definition and not r.definition.subreg

def is_cheap(i: inst) =
  i.VALU and i.lanewise and i.removable and i.issue_cycles == 1 and count(i.defs) == 1
  and is_constant(i.result) and i.result.class.bits == 32 and i.result.class.banks has vgpr
  and all(u in i.uses: u is $exec or is_constant(u.reg) and not u.tied)

fact reg.is_in_the_way : bool   # it is live where the function is fullest
fact reg.row           : int    # how many cheap values that are in the way are made from it
fact func.freed        : int

def vector_sources(i: inst) = each(u in i.uses if is_vector(u.class)).reg

# A new copy fills only the lanes that are on, so a reader must look at no others.
def is_candidate(i: inst) =
  i.result.is_in_the_way and is_cheap(i) and count(i.result.uses) <= most_readers
  and all(u in i.result.uses: u.inst.block != i.block and not (u.tied or u.inst.isConvergent or is_inline_asm(u.inst)))

rewrite { mark: func => for r in fullest.before.live { set r.is_in_the_way } }
rewrite { count: inst i if is_candidate(i) => for r in vector_sources(i) { set r.row = (r.row or 0) + 1 } }

# A source that has to live longer must free more registers than its own.
def pays(i: inst) = all(r in vector_sources(i): r.is_in_the_way or r.row > count(vector_sources(i)))

fact reg.is_source : bool

rewrite backward {
  recompute: inst i if is_candidate(i) and not i.result.is_source and pays(i) and (func.freed or 0) < excess + 2
    => for reader in i.result.uses.inst { before reader `{i.opcode} ...{i}` },
       erase,
       for r in vector_sources(i) { set r.is_source },
       set func.freed = (func.freed or 0) + 1
}

test "a row of addresses leaves the fullest place" gfx900 "amdgpu-num-vgpr"="24" {
    bb.0:
  -   %1 = V_XOR_B32_e64 16, %0
  -   %2 = V_XOR_B32_e64 32, %0
    bb.1:
      %3:vreg_512 = IMPLICIT_DEF
      %4:vreg_256 = IMPLICIT_DEF
      S_NOP 0, implicit %3, implicit %4
  +   %1 = V_XOR_B32_e64 16, %0
      %5 = DS_READ_B32_gfx9 %1, 0, 0 :: (load (s32), addrspace 3)
  +   %2 = V_XOR_B32_e64 32, %0
      %6 = DS_READ_B32_gfx9 %2, 0, 0 :: (load (s32), addrspace 3)
}

test "with room enough it stays" gfx900 {
  bb.0:
  %1 = V_XOR_B32_e64 16, %0
  %2 = V_XOR_B32_e64 32, %0
  bb.1:
  %5 = DS_READ_B32_gfx9 %1, 0, 0 :: (load (s32), addrspace 3)
  %6 = DS_READ_B32_gfx9 %2, 0, 0 :: (load (s32), addrspace 3)
}
