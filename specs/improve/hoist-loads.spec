pass hoist-loads "Starts a load in an earlier block, beside another, so that one wait serves both"

# The scheduler overlaps the loads of one block. This pass takes a load, with the code that computes its address, up
# to a block that runs whenever its own does. A load in the arm of an `if` goes there under a copy of that `if`:
#
#   if (a) x *= p[i];              if (b) t = q[i];
#   if (b) x *= q[i];      =>      if (a) x *= p[i];
#                                  if (b) x *= t;
#
# So no load runs that did not run before.

import copies
import headroom
import machine
import opcode-groups

stop if not func.ssa

def reach = 200            # how many instructions a load may pass
def longest_prelude = 16   # how many it may send ahead to run unconditionally

# Loads and branches

def is_vector_load(i: inst) = i.mayLoad and not i.mayStore and is_vmem(i)
def is_scalar_load(i: inst) = i.SMRD and i.mayLoad and not i.mayStore

# The one runs exactly when the other does, and for the same lanes. Between two arms, only the first arm's are on.
def lies_between_arms(b: block) = first(b.terminators) is SI_ELSE
def are_equivalent(upper: block, lower: block) =
  upper.dominates(lower) and lower.post_dominates(upper) and upper.loop == lower.loop
  and not (lies_between_arms(upper) or lies_between_arms(lower))

def scc_writer(branch: inst) = first(u in branch.uses if u is $scc).definition.inst

# The instruction whose sources decide the branch.
def test_of(branch: inst) =
  if branch is SI_IF then branch
  else let test = scc_writer(branch) in if (test.SOPC or test.SOP2) and all(u in test.uses: u.reg.virtual) then test

# The branch that alone leads to the block, if it can be copied.
def guard_of(b: block) =
  let branch = first(only(b.preds).terminators) in
  if b.loop == branch.block.loop and test_of(branch)
     and (branch is S_CBRANCH_SCC0 | S_CBRANCH_SCC1 or branch is SI_IF and branch.operand(2).target != b)
  then branch

# A sample that takes derivatives needs the helper lanes of its own place.
def is_candidate(i: inst) =
  (is_vector_load(i) and not i.WQM and (guard_of(i.block) or are_equivalent(i.block.dominator, i.block))
   or is_scalar_load(i) and i.invariant_access and are_equivalent(i.block.dominator, i.block))
  and i.removable and i.result.virtual and count(i.defs) == 1 and all(u in i.uses: u.reg.virtual or u.reg.reserved)

# 1. Trace the load's slice: the instructions that its address and its guard need.

fact func.load          : inst   # the one in hand
fact inst.guard         : inst   # of a load: the branch that is to be copied for it
fact inst.enters_if_scc : bool   # and whether that leads to it when $scc is set
fact inst.slice_of      : inst   # the last load that needed it
fact inst.owner         : inst   # a guarded load in its block, if nothing else needs it: it can stay under the guard
fact inst.stopped       : inst   # the last load that could not pass it

# A load stays in its loop.
def window(load: inst) = each(x before load within reach until x == load.block.loop.first)
def home(load: inst) = (load.guard or load).block
def readers_of(x: inst) = x.defs.reg.uses.inst

# A descriptor may come along, if it is then loaded no more often.
def can_move(x: inst, load: inst) =
  x.removable and not x.isConvergent and not x is PHI and all(u in x.uses: u.reg.virtual or u is $exec | $mode)
  and (not x.mayLoad
       or is_scalar_load(x) and x.invariant_access and (x.owner == load or are_equivalent(x.block, home(load))))

# The pseudos of control flow claim every effect. A kill does count: its lanes never ran the load.
def conflicts(x: inst, load: inst) =
  x is not SI_IF | SI_ELSE | SI_END_CF | SI_LOOP | SI_IF_BREAK
  and (x.hasSideEffects or x.writes($exec) or x.isTerminator and not x.isBranch
       or x.ordered_access or x.mayStore and x.may_alias(load))

rules trace {
  needed: inst x let load = func.load if any(r in readers_of(x): r.slice_of == load or r == test_of(load.guard))
    => set x.slice_of = load,
       if load.guard and x.block == load.block and all(r in readers_of(x): r.owner == load) { set x.owner = load }
}

rules find_stops {
  stops: inst x let load = func.load if (if x.slice_of == load then not can_move(x, load) else conflicts(x, load))
    => set x.stopped = load
}

# 2. Choose its target: the instruction before which it is to start.

fact inst.target : inst
fact block.fork  : inst   # where an earlier load of the block got its new `if`

# It is the first instruction of a conditional branch.
def opens_branch(x: inst) = x is SI_IF or x.SALU and x == scc_writer(first(x.block.terminators))

# Beside a load of its kind, or before an `if` that may hold one. The block may have to be split there, so no physical
# register must be live.
def is_site(x: inst, load: inst) =
  x.block != load.block
  and (if load.SMRD then is_scalar_load(x) else is_vector_load(x) or opens_branch(x) and x.block != home(load))
  and are_equivalent(x.block, home(load))
  and not ($scc.live_at(x.before) or $vcc.live_at(x.before) or $m0.live_at(x.before))

def is_reachable(x: inst, load: inst) = not any(y in window(load): y.stopped == load and x.dominates(y))

# The scheduler sees to the waits in the load's own block.
solve {
  fact inst.waits : bool
  reader: inst i if is_vector_load(i) for r in i.result.uses.inst if not only_copies(r) => r.waits += true
}
def waits_before(load: inst) = each(y in window(load) if y.waits and y.block != load.block)
def saves_a_wait(x: inst, load: inst) = any(y in waits_before(load): x.dominates(y))

# A scalar load joins the nearest other. A vector load goes as far as it can.
def best_target(load: inst) =
  if load.SMRD then first(x in window(load) if is_site(x, load) and is_reachable(x, load))
  else if any(x in window(load): x == load.block.fork) and is_reachable(load.block.fork, load) then load.block.fork
  else last(x in window(load) if is_site(x, load) and is_reachable(x, load) and saves_a_wait(x, load))

rules choose { target: inst load => set load.target = best_target(load) }

# 3. If there are registers for it, take the load there. A guarded one only gets an empty block for now, its new arm.
#    The part of the slice that it does not own is its prelude, and goes before that.

# The registers that a block has to spare. They are measured once, and only if some load has a target.
fact func.is_measured  : bool
fact block.spare_sgprs : int
fact block.spare_vgprs : int

def peak(b: block, bank: Banks) = max(b.start.pressure(bank), max(i in b.insts: i.pressure(bank)) or 0)

rules measure_block {
  spare: block b => set b.spare_sgprs = sgpr_allowance - peak(b, sgpr),
                    set b.spare_vgprs = vgpr_allowance - peak(b, vgpr)
}

rules measure {
  once: inst load if load.target and not func.is_measured
    => set func.is_measured, for b in func.blocks { then measure_block(b) }
}

def passed(load: inst) = each(x before load within reach until x == load.target)
def prelude(load: inst) =
  each(x after load.target within reach until x == load
       if x.slice_of == load and x.owner != load and load.target.dominates(x))

# The registers that are then live for longer.
def held(load: inst, bank: Banks) =
  (if load.result.class.banks has bank then dwords(load.result) else 0)
  + sum(x in prelude(load) if x.result.class.banks has bank and any(r in readers_of(x): r.slice_of != load):
        dwords(x.result))

fact inst.absent : reg     # of a guarded load: its value where the arm is skipped
fact inst.fork   : inst    # and the last instruction before that arm
fact inst.arm    : inst    # of a fork: a placeholder in its arm
fact inst.model  : inst    # and the first load that goes there

rules raise {
  raise: inst load with target = load.target if count(prelude(load)) <= longest_prelude and target.slice_of != load
    let sgprs = held(load, sgpr) let vgprs = held(load, vgpr)
    if all(b in passed(load).block: (sgprs == 0 or sgprs <= b.spare_sgprs) and (vgprs == 0 or vgprs <= b.spare_vgprs))
    => for b in passed(load).block {
         set b.spare_sgprs = b.spare_sgprs - sgprs, set b.spare_vgprs = b.spare_vgprs - vgprs
       },
       for x in prelude(load) { move x to target.before },
       if not load.guard {
         move load to target.before
       } else {
         before target `{absent: load.result.class} = IMPLICIT_DEF` as fork,
         set load.absent = absent,
         if target == load.block.fork {
           set load.fork = target
         } else {
           before target `{_placeholder: sreg_32} = IMPLICIT_DEF` as arm,
           end_block(fork), end_block(arm),
           set load.fork = fork, set load.block.fork = fork, set fork.arm = arm, set fork.model = load
         }
       }
}

# Most loads have nowhere to go, which is cheaper to find out than their slices.
rules try_load {
  search: inst load if any(x in window(load): is_site(x, load)) and (load.SMRD or any(waits_before(load)))
    => set func.load = load, set load.slice_of = load, set load.owner = load,
       for x in window(load) {
         then trace(x), then find_stops(x),
         if x.slack == 1 { set x.stopped = load }   # nothing is known of what lies beyond
       },
       then choose(load), then measure(load), then raise(load)
}

rewrite {
  candidate: inst load if is_candidate(load)
    let guard = if not are_equivalent(load.block.dominator, load.block) then guard_of(load.block)
    let top = (guard or load).block
    if are_equivalent(top.dominator, top) or any(x in top.insts: is_vector_load(x))
    => set load.guard = guard,
       set load.enters_if_scc = (guard is S_CBRANCH_SCC1) == (guard.operand(0).target == load.block),
       then try_load(load)
}

# 4. Give each new arm its branch, and only then its loads, which therefore run just when they did.

fact inst.has_branch : bool

def owned_by(load: inst) = each(x after load.guard within 2 * reach until x == load if x.owner == load)

rewrite {
  divergent: inst fork with guard = fork.model.guard if guard is SI_IF
    let join = fork.arm.block.next let mask = guard.operand(1)
    => after fork `{skipped: lane_mask_operand} = SI_IF {mask}, {join}, implicit-def dead $exec, implicit-def dead $scc
                   S_BRANCH {fork.arm.block}`,
       at join.start `SI_END_CF {skipped}, implicit-def dead $exec, implicit-def dead $scc`,
       set fork.has_branch

  uniform: inst fork with test = scc_writer(fork.model.guard)
    => if test.result {
         after fork `{_unused: test.result.class} = {test.opcode} {test.src0}, {test.src1}, implicit-def $scc`
       } else {
         after fork `{test.opcode} {test.src0}, {test.src1}, implicit-def $scc`
       },
       after fork `{if fork.model.enters_if_scc then S_CBRANCH_SCC0 else S_CBRANCH_SCC1} {fork.arm.block.next}`,
       set fork.has_branch
}

rewrite {
  enter: inst load with fork = load.fork if fork.has_branch
    let arm = fork.arm.block
    => for x in owned_by(load) { cannot_fault(x), move x to arm.end },
       at arm.next.start `{merged: load.result.class} = PHI {load.absent}, {fork.block}, {load.result}, {arm}`,
       replace load.operand(0) by merged
}

# Tests

test "a load after an if starts beside the one before it" gfx1030 {
    bb.0:
  +   %3 = V_LSHLREV_B64_e64 2, %0
  +   %4 = GLOBAL_LOAD_DWORD %3, 0, 0 :: (load (s32), addrspace 1)
      %2 = GLOBAL_LOAD_DWORD %0, 0, 0 :: (load (s32), addrspace 1)
      S_CMP_EQ_U32 %1, 0
      S_CBRANCH_SCC1 %bb.2
    bb.1:
      DS_WRITE_B32_gfx9 %5, %2, 0, 0 :: (store (s32), addrspace 3)
    bb.2:
  -   %3:vreg_64 = V_LSHLREV_B64_e64 2, %0
  -   %4 = GLOBAL_LOAD_DWORD %3, 0, 0 :: (load (s32), addrspace 1)
}

test "it stays behind a store that may write its bytes" gfx1030 {
  bb.0:
  %2 = GLOBAL_LOAD_DWORD %0, 0, 0 :: (load (s32), addrspace 1)
  S_CMP_EQ_U32 %1, 0
  S_CBRANCH_SCC1 %bb.2
  bb.1:
  GLOBAL_STORE_DWORD %5, %2, 0, 0 :: (store (s32), addrspace 1)
  bb.2:
  %4 = GLOBAL_LOAD_DWORD %0, 4, 0 :: (load (s32), addrspace 1)
}

test "a load under a uniform branch gets a copy of it" gfx1030 {
    bb.0:
  +   %7 = IMPLICIT_DEF
  +   %8 = S_AND_B32 %1, 1
  +   S_CBRANCH_SCC0 %bb.4
  + bb.3:
  +   %9:sreg_32 = IMPLICIT_DEF
  +   %4 = GLOBAL_LOAD_DWORD %3, 0, 0 :: (load (s32), addrspace 1)
  + bb.4:
  +   %10 = PHI %7, %bb.0, %4, %bb.3
      %2 = GLOBAL_LOAD_DWORD %0, 0, 0 :: (load (s32), addrspace 1)
      DS_WRITE_B32_gfx9 %5, %2, 0, 0 :: (store (s32), addrspace 3)
      %6 = S_AND_B32 %1, 1
      S_CBRANCH_SCC0 %bb.2
    bb.1:
  -   %4 = GLOBAL_LOAD_DWORD %3, 0, 0 :: (load (s32), addrspace 1)
  -   DS_WRITE_B32_gfx9 %5, %4, 4, 0 :: (store (s32), addrspace 3)
  +   DS_WRITE_B32_gfx9 %5, %10, 4, 0 :: (store (s32), addrspace 3)
    bb.2:
      S_ENDPGM 0
}

test "one under a divergent branch takes its address into the copy" gfx1030 {
    bb.0:
  +   %6 = V_CMP_LT_U32_e64 %1, %5
  +   %8 = IMPLICIT_DEF
  +   %9:sreg_32_xm0_xexec = SI_IF %6, %bb.4
  +   S_BRANCH %bb.3
  + bb.3:
  +   %10:sreg_32 = IMPLICIT_DEF
  +   %3 = V_LSHLREV_B64_e64 2, %0
  +   %4 = GLOBAL_LOAD_DWORD %3, 0, 0 :: (load (s32), addrspace 1)
  + bb.4:
  +   %11 = PHI %8, %bb.0, %4, %bb.3
  +   SI_END_CF %9
      %2 = GLOBAL_LOAD_DWORD %0, 0, 0 :: (load (s32), addrspace 1)
      DS_WRITE_B32_gfx9 %5, %2, 0, 0 :: (store (s32), addrspace 3)
  -   %6:sreg_32_xm0_xexec = V_CMP_LT_U32_e64 %1, %5
      %7:sreg_32_xm0_xexec = SI_IF %6, %bb.2
      S_BRANCH %bb.1
    bb.1:
  -   %3:vreg_64 = V_LSHLREV_B64_e64 2, %0
  -   %4 = GLOBAL_LOAD_DWORD %3, 0, 0 :: (load (s32), addrspace 1)
  -   DS_WRITE_B32_gfx9 %5, %4, 4, 0 :: (store (s32), addrspace 3)
  +   DS_WRITE_B32_gfx9 %5, %11, 4, 0 :: (store (s32), addrspace 3)
    bb.2:
      SI_END_CF %7
      S_ENDPGM 0
}

test "a branch on the loaded value has to wait for it" gfx1030 {
  bb.0:
  %2 = GLOBAL_LOAD_DWORD %0, 0, 0 :: (load (s32), addrspace 1)
  %6:sreg_32_xm0_xexec = V_CMP_LT_U32_e64 %1, %2
  %7:sreg_32_xm0_xexec = SI_IF %6, %bb.2
  S_BRANCH %bb.1
  bb.1:
  %4 = GLOBAL_LOAD_DWORD %3, 0, 0 :: (load (s32), addrspace 1)
  DS_WRITE_B32_gfx9 %5, %4, 4, 0 :: (store (s32), addrspace 3)
  bb.2:
  SI_END_CF %7
  S_ENDPGM 0
}

test "lanes that are killed on the way must not load" gfx1030 amdgpu_ps {
  bb.0:
  %2 = GLOBAL_LOAD_DWORD %0, 0, 0 :: (load (s32), addrspace 1)
  %6:sreg_32_xm0_xexec = V_CMP_LT_U32_e64 %5, %2
  SI_KILL_I1_TERMINATOR %6, 0
  S_BRANCH %bb.1
  bb.1:
  S_CMP_EQ_U32 %1, 0
  S_CBRANCH_SCC1 %bb.3
  bb.2:
  %4 = GLOBAL_LOAD_DWORD %3, 0, 0 :: (load (s32), addrspace 1)
  DS_WRITE_B32_gfx9 %5, %4, 4, 0 :: (store (s32), addrspace 3)
  bb.3:
  S_ENDPGM 0
}
