pass lint-helper-lanes "Warns of derivatives that lack helper lanes, and of stores that run with them"

# For code that has been through si-wqm. It reads the modes back from the writes of $exec.

import machine

flags Helpers { off, on }

# The mask of live pixels is a copy of the first $exec, less the lanes that were killed since.
solve {
  fact inst.live_mask : bool

  first_mask: `_ = COPY {mask}` as i if mask is $exec@ and not any(d in mask.inputs: d.inst is S_WQM_B@)
                and i.block == func.entry => i.live_mask += true
  killed:     inst i if i is S_ANDN2_B@ | COPY => i.live_mask += i.operand(1).inputs.inst.live_mask
}

def turns_on(i: inst) = i is ENTER_STRICT_WWM | ENTER_STRICT_WQM or (i is S_WQM_B@ and i.writes($exec))
def turns_off(i: inst) =
  i is S_AND_B@ | S_AND_B@_term | S_AND_SAVEEXEC_B@ | S_AND_SAVEEXEC_B@_term and i.writes($exec)
  and any(u in i.uses: not u.reg.reserved and u.inputs.inst.live_mask)
def restores(i: inst) = i is COPY | EXIT_STRICT_WWM | EXIT_STRICT_WQM and i.writes($exec)

solve {
  fact inst.helpers : Helpers   # as it starts, on any path

  launch:  inst i if not any(i.preceding) => i.helpers += off
  enable:  inst i if turns_on(i)          => i.following.helpers += on
  disable: inst i if turns_off(i)         => i.following.helpers += off
  restore: inst i if restores(i)          => i.following.helpers += i.operand(1).inputs.inst.helpers
  onward:  inst i if not (turns_on(i) or turns_off(i) or restores(i)) => i.following.helpers += i.helpers
}

def sources(i: inst) = each(u in i.uses if not u.reg.reserved).inputs.inst
def writes_each_lane(i: inst) =
  (i.isCompare and i.VALU) or (reads_exec(i) and any(d in i.defs: is_vector(d.class)))

solve {
  fact inst.lacks_helpers : bool   # its result is undefined in the helper lanes

  computed: inst i if i.helpers has off and writes_each_lane(i) => i.lacks_helpers += true
  derived:  inst i if i.helpers has on or writes_each_lane(i) or i.isMeta => i.lacks_helpers += sources(i).lacks_helpers
}

report warning inst i if i.WQM and func.cc == amdgpu_ps and sources(i).lacks_helpers:
  "this instruction takes a derivative of a value that was computed without helper lanes"

report warning inst i if i.DisableWQM and i.helpers has on:
  "this instruction writes memory or exports while helper lanes are on"
