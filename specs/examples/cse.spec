pass cse "Removes an instruction whose value an earlier one has computed"

stop if not func.ssa

# Its result follows from its operands. A vector instruction may be reused wherever its lanes serve, which the
# engine checks.
def is_pure(i: inst) =
  i.removable and not (i.isConvergent or i.isMeta or i is PHI | COPY) and (not i.mayLoad or i.invariant_access)
  and i.result.virtual and all(d in i.defs: d.index == 0 or d.dead)
  and all(u in i.uses: u.reg.virtual or u is $exec | $mode)

def computation(i: inst) = key(i.opcode, i.flags, i.result.class, each(o in i.operands if not o.def))

# Dominators come early in the layout, so an instruction has met its twin's operands under their final names.
fact key.latest : inst

rewrite {
  reuse: inst i if is_pure(i) with twin = computation(i).latest if twin.dominates(i)
    => replace i.result by twin.result, erase
  note: inst i if is_pure(i) => set computation(i).latest = i
}

test "the second sum is the first" gfx900 {
    %2 = V_ADD_U32_e64 %0, %1, 0
  - %3 = V_ADD_U32_e64 %0, %1, 0
  - %4 = V_MUL_LO_U32_e64 %2, %3
  + %4 = V_MUL_LO_U32_e64 %2, %2
}
