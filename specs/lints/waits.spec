pass lint-waits "Warns of a wait that is missing or too weak"

# For final code. After its warning a missing wait counts as being there, so one slip gives one warning.

import wait-counters

# Also list the waits that are stronger than the next instruction needs.
option strong = false

def is_entry_convention =
  func.cc is amdgpu_kernel | spir_kernel | amdgpu_vs | amdgpu_gs | amdgpu_ps | amdgpu_cs | amdgpu_hs
    | amdgpu_ls | amdgpu_es

state written(Counter) : min 0..63   # by the waits since the last real instruction
state caller_left : Counter          # what a caller may still have in flight

def is_real(i: inst) = not i.isMeta and not i.counters and i is not BUNDLE
def spelt(c: Counter, count: int) = "{c.name}({count})"

action apply_written() {
  for c in written { retire(c, written(c)), if written(c) == 0 { set caller_left = caller_left - c } }
}

action warn_of_missing(c: Counter) {
  let o = due_to(c),
  let wait = if written(c) != none then "the wait for {spelt(c, written(c))} must be for {spelt(c, due(c))}"
             else "a wait for {spelt(c, due(c))} is missing",
  if not o { report warning "{wait}: '{origin(outstanding(c))}' may still be in flight" }
  else if c & (expcnt | xcnt) and not origin(o.reg.behind(c)).LDSDIR {
    report warning "{wait}: {o.reg} may not yet have been read by '{origin(o.reg.behind(c))}'"
  }
  else { report warning "{wait}: {o.reg} may not yet have been written by '{origin(o.reg.behind(c))}'" }
}

# A wait beside one of these may order memory for other waves, which no register shows.
def may_be_fence(i: inst) =
  not i or i.hasSideEffects or i.isTerminator or i.isCall or i.ordered_access or i.mayStore or is_inline_asm(i)
def is_beside_fence(i: inst) = may_be_fence(i) or may_be_fence(first(x in i.earlier if is_real(x)))

action warn_if_strong(c: Counter) {
  let wait = "the wait for {spelt(c, written(c))} before this",
  if not written(c) < outstanding(c) { report warning "{wait} has nothing to wait for" }
  else if due(c) == none { report warning "{wait} is not yet needed" }
  else if written(c) < due(c) { report warning "{wait} need only be for {spelt(c, due(c))}" }
}

transfer {
  entry: func if is_callable and not is_entry_convention =>
    inherit_stores(), set caller_left = loadcnt | dscnt | scalar_counter
  note: inst i if i.counters => for c in i.counters { set written(c) += i.allows(c) }

  run needs

  too_strong: inst i if strong and written and is_real(i) and not caller_left and not is_beside_fence(i) =>
    for c in written { if written(c) < c.limit { warn_if_strong(c) } }

  wait: inst i if written and is_real(i) => apply_written()
  own_field: inst i if i.VINTERP => set written(expcnt) += i.waitexp.imm

  arguments: inst i if caller_left and is_real(i) and (any(i.explicit_operands.reg) or i.isReturn) =>
    report warning "a wait for {spelt(first(caller_left), 0)} is missing: the caller may have left loads in flight",
    set caller_left = none

  missing: inst i for c in due if due(c) < outstanding(c) and not written(c) <= due(c)
                                  and not (c == xcnt and is_vector_memory(i)) => warn_of_missing(c)
  mend: inst i if (due or written) and is_real(i) =>
    for c in due { retire(c, due(c)) },
    forget(due), forget(due_to), forget(written)

  run issues

  # It comes after the wait, and writes no register.
  write_back: `S_DCACHE_WB` as i if i.next is SI_RETURN_TO_EPILOG => retire(scalar_counter, 0)
  last: block if written => apply_written(), forget(written)
}

# Tests

test "a wait that is too weak" gfx1200 {
    $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
    S_WAIT_KMCNT 1
    $sgpr3 = S_NOT_B32 $sgpr2
  ! warning: the wait for kmcnt(1) must be for kmcnt(0): $sgpr2 may not yet have been written by '$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0'
}

test "a wait that is too strong" gfx1200 strong=true {
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0 :: (load (s32), addrspace 1)
    $vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0 :: (load (s32), addrspace 1)
    S_WAIT_LOADCNT 0
    $vgpr4 = V_NOT_B32_e32 $vgpr2
  ! warning: the wait for loadcnt(0) before this need only be for loadcnt(1)
}
