pass si-late-branch-lowering "Lowers early exits, returns to an epilog and chain calls"

# These are the ways to leave a shader that wait until its blocks are in their final order.

import constants

# The operand without its flags. Once two instructions share a register, it is `renamable` in neither.
def bare(o: operand) = if o.reg then o.reg else o

rewrite {
  fall_through: `S_BRANCH {next}` as i if next.target == i.block.next => erase

  # A chain call never returns, and says which lanes the callee starts with.
  must chain_call: `SI_CS_CHAIN_TC_W@ {address}, {callee}, {offset}, {active}, ...` as i
    => `$exec@ = S_MOV_B@ {bare(active)}
        SI_TCRETURN_CHAIN {address}, {callee}, {offset}, {i.implicit_operands}`

  # This one asks for registers first. If it does not get them, it calls another address, with other lanes.
  must growing_chain_call:
    `SI_CS_CHAIN_TC_W@_DVGPR {address}, {callee}, {offset}, {active}, {vgprs}, {or_active}, {or_address}, ...`
    as i
    => `S_ALLOC_VGPR {bare(vgprs)}
        {address.reg} = S_CSELECT_B64 {address.reg}, {bare(or_address)}
        $exec@ = S_CSELECT_B@ {bare(active)}, {bare(or_active)}
        SI_TCRETURN_CHAIN {address}, {callee}, {offset}, {i.implicit_operands}`
}

# When a kill leaves no lane alive, the wave skips to an exit that all such kills share.

def exports_color = func.attribute("amdgpu-color-export").number != 0  # it does, unless it says not
def exports_depth = (func.attribute("amdgpu-depth-export").number or 0) != 0

# The hardware waits for a pixel shader's last export. From gfx10 on it can be told not to.
def must_export = func.cc == amdgpu_ps and (exports_color or exports_depth or func.generation < 10)

def empty_export_target =
  if func.generation < 11 then export_null else if exports_color then export_color(0) else export_depth

action end_wave(exit: block) {
  at exit.end `$exec@ = S_MOV_B@ 0`,
  if must_export {
    at exit.end `EXP_DONE tgt: {empty_export_target}, en: 0, vm: 1, compr: 0,
                          src0: undef $vgpr0, src1: undef $vgpr0, src2: undef $vgpr0, src3: undef $vgpr0, ...`
  },
  at exit.end `S_ENDPGM 0`
}

fact inst.has_branch : bool

when any(i in func.insts: i is SI_EARLY_TERMINATE_SCC0) {
  let exit = new_block()
  run end_wave(exit)

  # A geometry shader has messages to send, lanes or no lanes.
  when func.cc != amdgpu_gs {
    # A branch in the middle of a block splits it. The pseudos are erased only afterwards, since their operands
    # decide the order of the new block's live-ins, which is then llc's.
    rewrite {
      must exit_midway: `SI_EARLY_TERMINATE_SCC0` as i if i.next and not i.next.isTerminator
        => before i `S_CBRANCH_SCC0 {exit}`, set i.has_branch
    }

    rewrite {
      must exit_at_end: `SI_EARLY_TERMINATE_SCC0` as i if not i.has_branch => `S_CBRANCH_SCC0 {exit}`
    }
  }

  rewrite {
    must spent: `SI_EARLY_TERMINATE_SCC0` => erase
  }
}

# The driver puts the epilog right after the shader, so a return to it must run off the end.

when any(i in func.blocks.terminators: i is SI_RETURN_TO_EPILOG and i != func.last.last) {
  let epilog = new_block()

  rewrite {
    must return_to_epilog: `SI_RETURN_TO_EPILOG ...` => `S_BRANCH {epilog}`
  }
}

# Tests

test "a pixel shader that exits early still exports" gfx1100 amdgpu_ps {
    $sgpr0 = S_ANDN2_B32 $sgpr0, $sgpr1
  - SI_EARLY_TERMINATE_SCC0
  + S_CBRANCH_SCC0 %bb.1
  + bb.2:
    $vgpr0 = V_MOV_B32_e32 0
    S_ENDPGM 0
  + bb.1:
  + $exec_lo = S_MOV_B32 0
  + EXP_DONE 0, undef $vgpr0, undef $vgpr0, undef $vgpr0, undef $vgpr0, 1, 0, 0
  + S_ENDPGM 0
}

test "a branch to the next block goes" gfx1100 {
    bb.0:
  -   S_BRANCH %bb.1
    bb.1:
      S_ENDPGM 0
}
