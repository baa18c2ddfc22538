pass detect-dead-lanes "Follows sub-register lanes through copies, and marks operands dead and undef"

# The operands of a copy

def is_copy(i: inst) =
  i is COPY | PHI | REG_SEQUENCE | INSERT_SUBREG | EXTRACT_SUBREG and i.result.definition != none

def is_read(u: operand) = u.use and not u.undef

# The part of the result that the operand fills, and the part of the operand that fills it.
def slot(u: operand) = if u.inst is REG_SEQUENCE | INSERT_SUBREG then u.next.subreg_index
def taken(u: operand) = if u.inst is EXTRACT_SUBREG then u.subreg.compose(u.next.subreg) else u.subreg

# The lanes of the result that come from the operand.
def filled(u: operand) =
  if u.inst is INSERT_SUBREG and u.index == 1 then u.inst.result.lanes - u.inst.operand(3).subreg.lanes
  else slot(u).widen(all_lanes) & u.inst.result.lanes

# Lanes of the operand's register as lanes of the result, and back.
def forward(u: operand, these: lanes) = slot(u).widen(taken(u).narrow(these)) & filled(u)
def back(u: operand, these: lanes) = taken(u).widen(slot(u).narrow(these & filled(u))) & u.reg.lanes

# No register can hold both ends, so the copy stays a real move, and its lanes do not correspond.
def crosses(u: operand) = u.reg.physical or not coalescible(u.reg.class, taken(u), u.inst.result.class, slot(u))

repeat {
  solve {
    fact reg.defined : lanes
    fact reg.used    : lanes

    unknown:  reg r if not r.definition => r.defined += r.lanes
    computed: reg r with d = r.definition if not (d.dead or is_copy(d.inst) or d.inst is IMPLICIT_DEF)
                => r.defined += r.lanes
    consumed: operand u if is_read(u) and u.reg.virtual and not (is_copy(u.inst) or u.inst is KILL)
                => u.reg.used += u.lanes

    copied:   inst i if is_copy(i) for u in i.uses if is_read(u) and not crosses(u)
                => i.result.defined += forward(u, u.reg.defined), u.reg.used += back(u, i.result.used)
    moved:    inst i if is_copy(i) for u in i.uses if is_read(u) and crosses(u)
                => i.result.defined += filled(u), u.reg.used += (if i.result.used & filled(u) then u.lanes)
  }

  rewrite {
    unused_result: operand d if d.def and d.reg.virtual and not d.dead and not d.reg.used => set d.dead

    unused_move: operand u
      if is_read(u) and u.reg.virtual and is_copy(u.inst) and not u.inst.result.used & filled(u)
      and u.reg.defined & u.lanes and crosses(u)
      => set u.undef

    unused_input: operand u
      if is_read(u) and u.reg.virtual and is_copy(u.inst) and not u.inst.result.used & filled(u)
      => set u.undef

    undefined_input: operand u
      if is_read(u) and u.reg.virtual and not u.reg.defined & u.reg.used & u.lanes
      => set u.undef
  }
} while unused_move
