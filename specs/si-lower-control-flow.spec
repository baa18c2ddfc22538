pass si-lower-control-flow "Turns structured control flow into arithmetic on the exec mask"

# A wave runs both sides of a divergent branch, each with only its own lanes on. So an `if` turns lanes off and
# saves them in a mask, and its end turns them on again. What is left of a branch skips code that no lane runs.

import machine

def is_structured(i: inst) = i is SI_IF | SI_ELSE | SI_IF_BREAK | SI_LOOP | SI_WATERFALL_LOOP | SI_END_CF
def is_mask_logic(i: inst) = i is S_AND_B32 | S_AND_B64 | S_OR_B32 | S_OR_B64

stop if not any(i in func.insts: is_structured(i))

# 1. An end turns lanes on at the top of its block, before anything that the register allocator may spill or copy.
# If its mask is not ready there, the block is split after it.

fact inst.ends_region : bool  # the OR of an SI_END_CF
fact block.ends       : set inst

# Blocks are split when the step is over. Until then, what follows an end that stayed in place counts as a new block.
def top_for(i: inst) = first(j in i.earlier if j.ends_region).after or i.block.start

rules split_at {
  must end_in_place: `SI_END_CF {saved}` as i
    => `$exec@ = S_OR_B@_term $exec@, {saved}` as end, end_block(end),
       set end.ends_region, set i.block.ends = i.block.ends | end
}

rewrite {
  late_mask: `SI_END_CF {saved}` as i
    if not saved.unchanged(i.block.start, i.before) and not saved.unchanged(top_for(i), i.before)
    => then split_at(i)
}

# 2. Find the ifs that may save the whole of $exec, and the mask logic that may merge.
#
# Saving all spares an XOR, but the end then turns on every lane that came in, even one that was killed meanwhile.

import layout

def kills_lanes(i: inst) =
  i is SI_KILL_I1_TERMINATOR | SI_KILL_F32_COND_IMM_TERMINATOR or (i is SI_DEMOTE_I1 and func.cc == amdgpu_ps)

solve {
  fact block.toward_kill : flat block  # the child in the dominator tree at or below which lanes are killed
  fact inst.near_pseudo  : bool        # mask logic just before a pseudo, or anywhere after one in its block

  kill:   inst i if kills_lanes(i) => i.block.dominator.toward_kill += i.block
  upward: block b if b.toward_kill => b.dominator.toward_kill += b
  near:   inst i if is_mask_logic(i)
    if is_structured(i.next) or i.next.ends_region or first(j in i.block.insts if is_structured(j)).dominates(i)
    => i.near_pseudo += true
}

# The saved mask must go straight to one end, with no kill on the way. llc also wants that end later in the layout.
def may_save_all(saved: operand) =
  let end = only(saved.reg.uses.inst) in
  let kill = saved.inst.block.toward_kill in
  (end is SI_END_CF or end.ends_region) and saved.inst.block.position < end.block.position
  and (not kill or kill == end.block)

# 3. Lower the other pseudos, and merge the masks around them.

fact inst.saves_all : bool  # the COPY of such an if

# The definition of a source of `i`, if it ran just before, for the same lanes.
def nearby(source: operand, i: inst) =
  let d = source.reg.definition.inst in
  if d.block == i.block and $exec@.unchanged(d.after, i.before) then d

# The operand is a mask that would still have the same value if `i` read it.
def is_term(u: operand, i: inst) =
  not u.implicit and (u.reg.virtual or u is $exec@) and u.unchanged(u.inst.before, i.before)

# The one mask that a source of `i` is made from.
def sole_term(source: operand, i: inst) =
  if not source.reg.virtual then source
  else let d = nearby(source, i) in
       if (d.opcode == i.opcode or is_full_copy(d)) and not source.subreg
       then only(u in d.uses if is_term(u, i))

rules merge_masks {
  # x & (x & y) is x & y, and so is x & (y & y). The same goes for |.
  absorb: `_ = S_AND_B32 | S_AND_B64 | S_OR_B32 | S_OR_B64 {kept}, {nested}` as outer
    if nested.reg.definition.inst.opcode == outer.opcode
    with `{nested} = S_AND_B32 | S_AND_B64 | S_OR_B32 | S_OR_B64 {repeated}, {other}` as inner
    if inner == nearby(nested, outer)
    with term = sole_term(kept, outer)
    if is_term(repeated, outer) and is_term(other, outer)
    if same(repeated, term) or same(repeated, other)
    => set outer.src0 = kept, set outer.src1 = other, erase_if_unused(inner)
}

# A new branch goes after the other terminators, but for an unconditional branch.
def branch_place(i: inst) = first(t in i.later if t is S_BRANCH).before or i.block.end

# The last write of a mask, if that comes too late for the top of the block that reads it.
def late_write(mask: operand) =
  if not mask.unchanged(mask.inst.block.after_phis, mask.inst.before)
  then first(j in mask.inst.earlier if j.writes(mask.reg))

# The lanes trade places. The AND leaves out any that this block itself turns off.
rules lower_else {
  must swap_sides: `{done} = SI_ELSE {waiting}, {join}` as i
    => at late_write(waiting).after or i.block.after_phis
         `{ran: lane_mask} = S_OR_SAVEEXEC_B@ {waiting}, implicit-def $exec`,
       `{done} = S_AND_B@ $exec@, {ran}
        $exec@ = S_XOR_B@_term $exec@, {done}`,
       at branch_place(i) `S_CBRANCH_EXECZ {join}`
}

rewrite {
  plain_if: `{saved} = SI_IF {condition}, {join}` as i if may_save_all(saved)
    => `{saved} = COPY $exec@, implicit-def $exec@` as save,
       `{taken: lane_mask} = S_AND_B@ {saved}, {condition}, implicit-def dead $scc` as narrowing,
       `$exec@ = S_MOV_B@_term killed {taken}`,
       at branch_place(i) `S_CBRANCH_EXECZ {join}`,
       set save.saves_all, then merge_masks(narrowing)

  # The implicit write of $exec keeps the scheduler from parting what will become one S_AND_SAVEEXEC.
  must general_if: `{waiting} = SI_IF {condition}, {join}` as i
    => `{entered: lane_mask} = COPY $exec@, implicit-def $exec@`,
       `{taken: lane_mask} = S_AND_B@ {entered}, {condition}, implicit-def dead $scc` as narrowing,
       `{waiting} = S_XOR_B@ {taken}, {entered}, {each(d in i.defs if d is $scc)}
        $exec@ = S_MOV_B@_term killed {taken}`,
       at branch_place(i) `S_CBRANCH_EXECZ {join}`,
       then merge_masks(narrowing)

  # The vector code of an else's block is meant for the lanes of both sides, so its mask goes first if it can.
  lift_mask: `_ = SI_ELSE {waiting}, _` as i with source = late_write(waiting)
    if removable(source) and not reads_exec(source) and any(j in source.earlier: reads_exec(j))
    => move source to i.block.after_phis, then lower_else(i)

  plain_else: inst i if i is SI_ELSE => then lower_else(i)

  # A vector instruction has already cleared the bits of the lanes that are off.
  break_on_compare: `{left} = SI_IF_BREAK {condition}, {left_before}` as i if nearby(condition, i).VALU
    => `{left} = S_OR_B@ {condition}, {left_before}` as gathering,
       then merge_masks(gathering)

  must break_on_mask: `{left} = SI_IF_BREAK {condition}, {left_before}`
    => `{leaving: lane_mask} = S_AND_B@ $exec@, {condition}` as narrowing,
       `{left} = S_OR_B@ {leaving}, {left_before}` as gathering,
       then merge_masks(narrowing), then merge_masks(gathering)

  must loop_back: `SI_LOOP {left}, {header}` as i
    => `$exec@ = S_ANDN2_B@_term $exec@, {left}`,
       at branch_place(i) `S_CBRANCH_EXECNZ {header}`

  must waterfall: `SI_WATERFALL_LOOP {header}` => `S_CBRANCH_EXECNZ {header}`

  end_at_top: `SI_END_CF {saved}` as i
    => at i.block.after_phis `$exec@ = S_OR_B@ $exec@, {saved}` as end, erase,
       set end.ends_region, set i.block.ends = i.block.ends | end

  end_held_back: inst i if i is SI_END_CF => then split_at(i)

  merge: inst i if is_mask_logic(i) and i.near_pseudo => then merge_masks(i)
}

# 4. Drop redundant ends. An end is redundant if the end of an enclosing if follows, with nothing between them that
# depends on $exec, and restores the whole of $exec anyway.

solve {
  fact block.first_reader : flat inst  # of $exec, here or straight ahead

  here:  block b => b.first_reader += first(i in b.insts if reads_exec(i))
  ahead: block b if not any(i in b.insts: reads_exec(i)) => b.first_reader += only(b.succs).first_reader
}

def next_reader(i: inst) = first(j in i.later if reads_exec(j)) or only(i.block.succs).first_reader

def next_end(end: inst) = let next = next_reader(end) in if next.ends_region then next
def save_of(end: inst) = end.src1.reg.definition.inst

solve {
  fact inst.full_save : flat inst  # of an end: the first COPY of all of $exec that the ends right after it restore

  ahead: block b for i in b.ends with next = next_end(i)
    => i.full_save += if save_of(next).saves_all then save_of(next) else next.full_save
}

fact block.lost_an_end : bool

def is_redundant(i: inst) = i.full_save and all(d in i.src1.reg.defs: i.full_save.dominates(d.inst))

rewrite {
  redundant_ends: block b if any(i in b.ends: is_redundant(i))
    => for i in each(i in b.ends if is_redundant(i)) { drop_write(i.sdst), erase i }, set b.lost_an_end
}

rewrite backward {
  empty_block: block b if b.lost_an_end => bypass(b)
}

# Tests

test "an if saves all of $exec" gfx1100 {
    bb.0:
      %1 = V_CMP_EQ_U32_e64 0, %0
  -   %2 = SI_IF %1, %bb.2
  +   %2 = COPY $exec_lo, implicit-def $exec_lo
  +   %3 = S_AND_B32 %2, %1
  +   $exec_lo = S_MOV_B32_term %3
  +   S_CBRANCH_EXECZ %bb.2
    bb.1:
      DS_WRITE_B32_gfx9 %0, %0, 0, 0
    bb.2:
  -   SI_END_CF %2
  +   $exec_lo = S_OR_B32 $exec_lo, %2
      DS_WRITE_B32_gfx9 %0, %0, 4, 0
}

test "an end whose mask is made in its own block stays there, and splits the block" gfx1100 {
    %1 = S_AND_B32 %0, $exec_lo
  - SI_END_CF %1
  + $exec_lo = S_OR_B32_term $exec_lo, %1
  + bb.1:
    %2 = V_MOV_B32_e32 0
}
