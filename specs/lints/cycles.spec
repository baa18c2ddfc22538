pass report-cycles "Prints the cycles that final code takes, by a model of one wave"

# The wave runs through the blocks once, in the order of the layout, and issues one instruction in a cycle. It stalls
# for an operand that an ALU has yet to deliver, for a busy unit, and at a wait. Latencies are those of LLVM's
# scheduling model, in which every access to one kind of memory takes equally long. No other wave hides them, so the
# figure is for comparing two versions of a function, and is not the time on a GPU.

import wait-counters

flags Unit { vector_unit, matrix_unit }

fact func.clock : int
fact func.weighted : int         # the same, with the cycles in a loop counted once for each round
fact reg.ready_at : int
fact key.free_at : int           # of key(unit)
fact key.issued : int            # of key(counter): how many operations it has seen
fact key.done_at : int           # of key(counter, n): when the first n of those are all done

# Each of up to three loops around the block is taken to run eight times.
def rounds(b: block) =
  if b.loop.outer_loop.outer_loop then 512 else if b.loop.outer_loop then 64 else if b.loop then 8 else 1

def now = func.clock or 0
def all_but_done_at(c: Counter, left: int) = key(c, key(c).issued - left).done_at or 0

def unit(i: inst) = if i.passes != none then matrix_unit else if i.VALU then vector_unit

def raised_counters(i: inst) =
  (if i.SMRD then scalar_counter) | (if i.DS and i.LGKM_CNT or may_reach_lds(i) then dscnt)
  | (if i.EXP or i.LDSDIR then expcnt) | (if is_vector_memory(i) then vector_counter(i))

def starts_at(i: inst) =
  max(max(now, key(i.unit).free_at or 0),
      max(max(r in i.uses.reg.units: r.ready_at) or 0, max(c in i.counters: all_but_done_at(c, i.allows(c))) or 0))

action go_on_at(b: block, time: int) {
  set func.clock = time, set func.weighted = (func.weighted or 0) + (time - now) * b.rounds
}

rewrite {
  issue: inst i if not i.isMeta and i is not BUNDLE =>
    let start = starts_at(i),
    let done = start + (i.latency or 1),
    go_on_at(i.block, start + 1 + (if i is S_NOP then i.simm16.imm else 0)),
    if i.unit { set key(i.unit).free_at = start + (i.issue_cycles or 1) },
    # The result of an access is awaited by a wait, and not by its reader.
    for r in i.defs.reg.units { set r.ready_at = if not i.raised_counters then done },
    for c in i.raised_counters {
      let number = (key(c).issued or 0) + 1,
      set key(c).issued = number, set key(c, number).done_at = max(done, all_but_done_at(c, 0))
    }
}

print "{now} cycles, {func.weighted or 0} with loops, in {func.name}"

test "the wave stalls at the wait for a load" gfx1200 {
  ! print: 327 cycles, 327 with loops, in test
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0
    S_WAIT_LOADCNT 0
    $vgpr3 = V_NOT_B32_e32 $vgpr2
}
