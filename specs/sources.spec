# For import: what lies behind a chain of whole copies.
#
#   r.source             the virtual register at the start of the chain; none if the copies form a cycle
#   constant_behind(r)   the number that is moved into it, or none

import machine

def copied_from(r: reg) =
  let copy = r.definition.inst in
  if is_full_copy(copy) and copy.operand(1).reg.definition then copy.operand(1).reg

solve {
  fact reg.source : flat reg

  start:  reg r if not copied_from(r) => r.source += r
  onward: reg r                       => r.source += copied_from(r).source
}

def constant_behind(r: reg) =
  let start = r.source.definition.inst in if start.isMoveImm and not start.operand(0).subreg then start.src0.imm

test "two copies lead back to the move" gfx1100 {
    %0 = S_MOV_B32 7
  ! facts: %0.source = %0
    %1 = COPY %0
  ! facts: %1.source = %0
    %2 = COPY %1
  ! facts: %2.source = %0
}
