pass break-long-clauses "Ends a clause before a load that overwrites an address from further back than llc looks"

# XNACK replays a whole clause, so all its addresses must survive it. llc's hazard pass sees to that only among five
# instructions, and gathering loads makes longer clauses.

import hazard-terms

stop if not func.allocated or not func.may_replay or func.attribute("optnone")

def seen_by_llc = 4

run open_bundles()

rewrite {
  break: inst y if y.SMRD or is_vmem(y) if any(x in clause_of(y): x.distance >= seen_by_llc and clobbers(y, x))
    => before y `S_NOP 0`
}

test "the seventh load overwrites the address of the first" gfx900 +xnack {
    $sgpr10 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
    $sgpr11 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 0
    $sgpr12 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 8, 0
    $sgpr13 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 16, 0
    $sgpr14 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 24, 0
    $sgpr15 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 32, 0
  + S_NOP 0
    $sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 40, 0
}

test "a short clause is left to llc" gfx900 +xnack {
  $sgpr10 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
  $sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 40, 0
}
