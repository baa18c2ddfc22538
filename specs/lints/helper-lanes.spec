pass lint-helper-lanes "Warns of derivatives that lack helper lanes, and of stores that run with them"

# For code that has been through si-wqm. It reads the modes back from the writes of $exec.

import machine

flags Helpers { off, on }

def moves(i: inst) = i is COPY | S_MOV_B@ | S_MOV_B@_term | EXIT_STRICT_WWM | EXIT_STRICT_WQM
def origin(i: inst) = i.operand(1).inputs.inst
def turns_on(i: inst) = i is ENTER_STRICT_WWM | ENTER_STRICT_WQM or (i is S_WQM_B@ and i.result is $exec@)

# Its result is $exec as it was before.
def saves(i: inst) =
  i is ENTER_STRICT_WWM | ENTER_STRICT_WQM | S_AND_SAVEEXEC_B@ | S_AND_SAVEEXEC_B@_term | S_OR_SAVEEXEC_B@
  or (moves(i) and i.operand(1) is $exec@)

# The mask of live pixels is a copy of the first $exec, less the lanes that were killed since.
solve {
  fact inst.live_mask : bool

  first_mask: inst i if moves(i) and saves(i) and i.block == func.entry
                and not any(e in i.earlier: turns_on(e))
                => i.live_mask += true
  kept:       inst i if (moves(i) or i is S_ANDN2_B@) and not i.operand(1) is $exec@
                => i.live_mask += origin(i).live_mask
}

def turns_off(i: inst) =
  i is S_AND_B@ | S_AND_B@_term | S_AND_SAVEEXEC_B@ | S_AND_SAVEEXEC_B@_term and i.writes($exec)
  and any(u in i.uses: not u.reg.reserved and u.inputs.inst.live_mask)
def restores(i: inst) = moves(i) and i.result is $exec@ and any(d in origin(i): saves(d) or moves(d))

solve {
  fact inst.helpers : Helpers   # as it starts, on any path
  fact inst.saved   : Helpers   # in the mask that it saves

  launch:  inst i if not any(i.preceding)      => i.helpers += off
  enable:  inst i if turns_on(i)               => i.following.helpers += on
  disable: inst i if turns_off(i)              => i.following.helpers += off
  save:    inst i if saves(i)                  => i.saved += i.helpers
  copy:    inst i if moves(i) and not saves(i) => i.saved += origin(i).saved
  restore: inst i if restores(i)               => i.following.helpers += i.saved
  onward:  inst i if not (turns_on(i) or turns_off(i) or restores(i)) => i.following.helpers += i.helpers
}

def writes_each_lane(i: inst) =
  (i.isCompare and i.VALU) or (reads_exec(i) and any(d in i.defs: is_vector(d.class)))

solve {
  fact inst.lacks_helpers : bool   # its result is undefined in the helper lanes

  computed: inst i if i.helpers has off and writes_each_lane(i) => i.lacks_helpers += true
  derived:  inst i if i.helpers has on or writes_each_lane(i) or i.isMeta
              => i.lacks_helpers += sources(i).lacks_helpers
}

report warning inst i if i.WQM and func.cc == amdgpu_ps and sources(i).lacks_helpers:
  "this instruction takes a derivative of a value that was computed without helper lanes"

report warning inst i if i.DisableWQM and i.helpers has on:
  "this instruction writes memory or exports while helper lanes are on"

# Tests

test "a store with helpers on" gfx1100 amdgpu_ps {
    $exec_lo = S_WQM_B32 $exec_lo
    BUFFER_STORE_DWORD_OFFEN_exact %0, %1, %2, 0, 0, 0, 0
  ! warning: this instruction writes memory or exports while helper lanes are on
}

test "they were turned off again" gfx1100 amdgpu_ps {
  %live = COPY $exec_lo
  $exec_lo = S_WQM_B32 $exec_lo
  $exec_lo = S_AND_B32 $exec_lo, %live
  BUFFER_STORE_DWORD_OFFEN_exact %0, %1, %2, 0, 0, 0, 0
}
