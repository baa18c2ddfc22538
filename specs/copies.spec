# For import: how the lanes of a register (its 16-bit parts, as in LLVM's LaneBitmask) pass through the instructions
# that only copy them. `u` is an operand that one of those reads.

def only_copies(i: inst) = i is COPY | PHI | REG_SEQUENCE | INSERT_SUBREG | EXTRACT_SUBREG

# The part of the operand's register that is copied, and the part of the result where it lands.
def taken(u: operand) = if u.inst is EXTRACT_SUBREG then u.subreg.compose(u.next.subreg) else u.subreg
def slot(u: operand) =
  if u.inst is REG_SEQUENCE or (u.inst is INSERT_SUBREG and u.index == 2) then u.next.subreg
  else u.inst.operand(0).subreg

# The lanes of the result that come from the operand.
def filled(u: operand) =
  if u.inst is INSERT_SUBREG and u.index == 1 then u.inst.result.lanes - u.inst.operand(3).subreg.lanes
  else slot(u).widen(all_lanes) & u.inst.result.lanes

# Lanes of the operand's register as lanes of the result, and the reverse.
def to_result(u: operand, these: lanes) = slot(u).widen(taken(u).narrow(these)) & filled(u)
def to_source(u: operand, these: lanes) = taken(u).widen(slot(u).narrow(these & filled(u))) & u.reg.lanes
