pass detect-dead-lanes "Follows sub-register lanes through copies, and marks operands dead and undef"

import copies

def is_read(u: operand) = u.use and not u.undef
def is_copy(i: inst) = only_copies(i) and i.result.definition != none

# No register can hold both ends, as from an SGPR to a VGPR. The copy stays a real move, of all its lanes.
def crosses(u: operand) =
  let result = u.inst.result in
  u.reg.physical or (u.reg.class != result.class and not coalescible(u.reg.part(taken(u)), result.part(slot(u))))

repeat {
  solve {
    fact reg.defined : lanes

    unknown:  reg r if not r.definition => r.defined += r.lanes
    computed: reg r with d = r.definition if not (d.dead or is_copy(d.inst) or d.inst is IMPLICIT_DEF)
                => r.defined += r.lanes
    copied:   inst i if is_copy(i) for u in i.uses if is_read(u)
                => i.result.defined += (if crosses(u) then filled(u) else to_result(u, u.reg.defined))
  }

  def holds_something(u: operand) = u.reg.defined & u.lanes != none

  solve {
    fact reg.used : lanes

    consumed: inst i if not (is_copy(i) or i is KILL) for u in i.uses if is_read(u) and u.reg.virtual
                => u.reg.used += u.lanes
    passed:   inst i if is_copy(i) for u in i.uses if is_read(u) and not crosses(u)
                => u.reg.used += to_source(u, i.result.used)
    moved:    inst i if is_copy(i) for u in i.uses
                if is_read(u) and u.reg.virtual and crosses(u) and (i.result.used & filled(u) or not holds_something(u))
                => u.reg.used += u.lanes
  }

  def feeds_nothing(u: operand) = is_copy(u.inst) and not u.inst.result.used & filled(u)

  rewrite {
    unused_result: operand d if d.def and d.reg.virtual and not d.dead and not d.reg.used => set d.dead

    # A move that is cut off no longer defines its result, so the facts are solved again.
    unused_move: operand u if is_read(u) and feeds_nothing(u) and holds_something(u) and crosses(u)
      => set u.undef

    empty_input: operand u
      if is_read(u) and u.reg.virtual and (not u.reg.defined & u.reg.used & u.lanes or feeds_nothing(u))
      => set u.undef
  }
} while unused_move
