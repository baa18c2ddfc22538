pass detect-dead-lanes "Follows sub-register lanes through copies, and marks operands dead and undef"

# A lane here is a 16-bit part of a register. Those that are defined flow forward through copies, and those that are
# used flow backward. A read of no defined lane is `undef`, and a write of no used lane is `dead`.

import copies

def is_copy(i: inst) = only_copies(i) and i.result.definition != none

# No register can hold both ends, as from an SGPR to a VGPR. The copy stays a real move, of all its lanes.
def crosses(u: operand) =
  let result = u.inst.result in
  u.reg.physical
  or (u.reg.class != result.class and not coalescible(u.reg.part(taken(u)), result.part(slot(u))))

repeat {
  solve {
    fact reg.defined   : lanes
    fact operand.moved : bool   # crosses(u), computed once

    computed: reg r let d = r.definition if not (d.dead or only_copies(d.inst) or d.inst is IMPLICIT_DEF)
                => r.defined += r.lanes
    copied:   inst i if is_copy(i) for u in i.uses if not u.undef let real = crosses(u)
                => u.moved += real,
                   i.result.defined += (if real then filled(u) else to_result(u, u.reg.defined))
  }

  def holds_something(u: operand) = u.reg.defined & u.lanes != none

  solve {
    fact reg.used : lanes

    consumed: inst i if not (is_copy(i) or i is KILL) for u in i.uses if u.reg.virtual and not u.undef
                => u.reg.used += u.lanes
    passed:   inst i if is_copy(i) and i.result.used for u in i.uses if not (u.undef or u.moved)
                => u.reg.used += to_source(u, i.result.used)
    real:     inst i if is_copy(i) for u in i.uses
                if u.moved and u.reg.virtual and (i.result.used & filled(u) or not holds_something(u))
                => u.reg.used += u.lanes
  }

  def idle_inputs(i: inst) =
    each(u in i.uses if u.reg.virtual and not u.undef and not i.result.used & filled(u))

  # A move that is cut off no longer defines its result, so the facts are solved again.
  rewrite {
    cut_moves: inst i if is_copy(i) and not i.result.used has i.result.lanes
      => for u in each(u in idle_inputs(i) if u.moved and holds_something(u)) { set u.undef }
  }

  rewrite {
    trim: reg r if not r.defined & r.used has r.lanes
      => for d in each(d in r.defs if not r.used) { set d.dead },
         for u in each(u in r.uses if not r.defined & r.used & u.lanes) { set u.undef },
         if is_copy(r.definition.inst) { for u in idle_inputs(r.definition.inst) { set u.undef } }
  }
} while cut_moves

# Tests

test "nothing reads the high half" gfx1100 {
  - %1 = V_NOT_B32_e32 %0
  - %2 = REG_SEQUENCE %0, %subreg.sub0, %1, %subreg.sub1
  + dead %1 = V_NOT_B32_e32 %0
  + %2 = REG_SEQUENCE %0, %subreg.sub0, undef %1, %subreg.sub1
    %3 = V_BFREV_B32_e32 %2.sub0
}

test "nothing defines the high half" gfx1100 {
    %1:vgpr_32 = IMPLICIT_DEF
  - %2 = REG_SEQUENCE %0:vgpr_32, %subreg.sub0, %1, %subreg.sub1
  - %3 = V_BFREV_B32_e32 %2.sub1
  + %2 = REG_SEQUENCE undef %0, %subreg.sub0, undef %1, %subreg.sub1
  + %3 = V_BFREV_B32_e32 undef %2.sub1
}
