pass lint-undefined-lanes "Warns of reads of sub-registers that no instruction has written"

# IMPLICIT_DEF and `undef` say that any value will do, so they count as definitions. A copy may pass
# undefined lanes on, and a read may hold some, as when a 64-bit shift drops them: all must be undefined.

import copies

def is_read(u: operand) = u.use and not u.undef and not u.internal and u.reg.virtual
def follows(i: inst) = only_copies(i) and i.result.virtual

solve {
  fact operand.written : lanes   # of a definition's register

  computed: operand d if d.def and not follows(d.inst) => d.written += d.lanes
  given:    inst i if follows(i) for u in i.uses if not is_read(u) => i.operand(0).written += filled(u)
  copied:   inst i if follows(i) for u in i.uses if is_read(u)
              => i.operand(0).written += to_result(u, u.inputs.written)
}

report warning operand u if is_read(u) and not follows(u.inst) and not u.inputs.written & u.lanes:
  "this reads lanes of {u.reg} that no instruction has written"

test "only the low half was written" gfx1100 {
    undef %0.sub0:vreg_64 = V_MOV_B32_e32 0
    %1 = V_NOT_B32_e32 %0.sub0
    %2 = V_NOT_B32_e32 %0.sub1
  ! warning: this reads lanes of %0 that no instruction has written
}
