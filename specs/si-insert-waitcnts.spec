pass si-insert-waitcnts "Waits for loads, stores and exports before their registers are used"

# wait-counters.spec says what must be waited for. This puts each wait as late and makes it as weak as it can be, and
# merges it with those that are there already.

import wait-counters

def optimizes = not attribute("optnone")

# A function cannot know what its caller left in flight, so it starts by waiting for all of it.
rewrite if is_callable {
  entry: func let start = first(i in func.entry.insts if not i.isMeta).before or func.entry.end =>
    if not has_split_counters { at start `S_WAITCNT 0` }
    else {
      at start `S_WAIT_LOADCNT_DSCNT 0`,
      for c in kmcnt | (if feature("image-insts") then expcnt | samplecnt | bvhcnt) { at start `{lone_wait(c)} 0` }
    }
}

# Waits that the code has already

def is_mergeable(i: inst) =
  i.counters and i is not S_WAITCNT_VMCNT | S_WAITCNT_LGKMCNT | S_WAITCNT_EXPCNT or i is S_WAITCNT_lds_direct
def is_real(i: inst) = not i.isMeta and not is_mergeable(i) and not (has_split_counters and i is S_WAITCNT)

# The waits since the last real instruction, which the next new one merges with. What they ask for is in `due`.
state inst.is_merging : bool
state has_waits : bool

# Writing what is due

def field_due(c: Counter) = field(c, min(due(c) or c.limit, c.limit))
def joint_bits(these: Counter) =
  field_due(dscnt) | field_due(these & (loadcnt | storecnt)) | (if these has expcnt then field_due(expcnt) else 0)

# gfx12 can wait for LDS and for either loads or stores at once.
def pair_due = if has_split_counters and due has dscnt and due & (loadcnt | storecnt)
               then dscnt | (due & loadcnt or storecnt)

action reuse(w: inst, bits: int) {
  if hardened(w.opcode) { set w.opcode = hardened(w.opcode) },
  if w.simm16.imm != bits { set w.simm16 = bits },
  forget(due(w.counters))
}

action write_due(p: place) {
  for w in holders(is_merging) {
    let these = joint_counters(w.opcode),
    if not these { keep }
    else if (if has_split_counters then due has these else due & these != none) { reuse(w, joint_bits(these)) }
    else { erase w }
  },
  for w in holders(is_merging) {
    if joint_counters(w.opcode) { keep }
    else if due - pair_due & w.counters { reuse(w, due(w.counters)) }
    else { erase w }
  },
  if has_split_counters {
    let pair = pair_due,
    if pair { at p `{if pair has loadcnt then S_WAIT_LOADCNT_DSCNT else S_WAIT_STORECNT_DSCNT} {joint_bits(pair)}` },
    for c in due - pair { at p `{lone_wait(c)} {due(c)}` }
  } else {
    if due - storecnt { at p `S_WAITCNT {joint_bits(loadcnt | dscnt | expcnt)}` },
    if due has storecnt { at p `S_WAITCNT_VSCNT undef $sgpr_null, {due(storecnt)}` }
  },
  forget(due), forget(due_to), forget(is_merging), forget(has_waits)
}

# A wait that one round of the transfer has planned stays in later ones, since the states after it rest on it.
fact inst.planned(Counter) : min 0..63
fact block.planned_last(Counter) : min 0..63

# Loops
#
# A wait inside a loop for a value from before it would also wait, in every round, for the loop's own accesses. If the
# loop has no other need to wait on that counter, it is better to drain it once, in the preheader.

def loop_ahead(b: block) =
  let h = only(b.succs) in
  if h.loop == h and all(p in h.preds: if p == b then not h.loop_contains(b) else h.dominates(p)) then h

flags Role { is_used, is_loaded, is_read_from_lds }
state reg.role : Role
state must_wait_inside : Counter
fact block.has_chosen : bool
fact block.drains(Counter) : bool

def vgpr_uses(i: inst) = each(o in i.uses if o.in_vgprs)
# llc sees a bundle only by its header, which shows what the members read, but not that they load or store.
def vector_accesses(h: block) = each(i in h.loop_blocks.insts if is_vector_memory(i) and not i.bundle)
def stores_to_lds(b: block) = last(i in b.insts if i.DS and i.mayStore and not i.bundle or i is S_BARRIER).DS

# Decides which counters the preheader `b` drains for the loop at `h`.
action choose_drains(b: block, h: block) {
  for i in h.loop_blocks.insts {
    for o in i.vgpr_uses {
      if o.reg.role has is_loaded { set must_wait_inside += loadcnt },
      if o.reg.role has is_read_from_lds { set must_wait_inside += dscnt },
      set o.reg.role += is_used
    },
    if i.mayLoad and not i.bundle {
      for o in i.defs {
        if is_vector_memory(i) {
          if o.reg.role has is_used { set must_wait_inside += loadcnt },
          set o.reg.role += is_loaded
        } else if i.DS and not i.mayStore { set o.reg.role += is_read_from_lds }
      }
    }
  },
  if not must_wait_inside has loadcnt and any(r in holders(role): r.role has is_used and r.behind & vector_counters)
     and (if any(h.vector_accesses.mayLoad) then feature("vmem-write-vgpr-in-order")
          else not feature("vscnt") and any(h.vector_accesses.mayStore)) {
    set b.drains(vector_counters)
  },
  if has_split_counters and not must_wait_inside has dscnt and not any(h.loop_blocks.stores_to_lds)
     and any(r in holders(role): r.role has is_used and r.behind & (vector_counters | dscnt) == dscnt) {
    set b.drains(dscnt)
  },
  forget(role), forget(must_wait_inside)
}

action leave(b: block) {
  if not b.has_chosen and outstanding & (vector_counters | (if has_split_counters then dscnt)) and b.loop_ahead {
    choose_drains(b, b.loop_ahead)
  },
  if b.loop_ahead { set b.has_chosen },
  await_all(b.drains)
}

# The waits

def next_real(i: inst) = first(x after i by 0 until not x.isMeta if not x.isMeta)

# An invalidate carries no data, so a fence in a loop need not wait for that of the round before.
fact inst.found_no_loads : bool
action await_for_fence(i: inst, c: Counter) {
  if c == loadcnt and not outstanding has c { set i.found_no_loads }
  else if not (i.found_no_loads and kinds(c) == cache_invalidate) { await(c, i.allows(c)) }
}

fact inst.has_stores_in_flight : bool
fact inst.is_amid_scalar_loads : bool
fact inst.is_last : bool

transfer {
  entry: func if is_callable => inherit_stores()

  # A fence's wait for the copies into LDS.
  copies: `S_WAITCNT_lds_direct` as i =>
    if not has_split_counters { for copy in holders(behind_copy) { await_copy(copy) } },
    set i.is_merging, set has_waits
  merge: inst i if i.counters and is_mergeable(i) =>
    for c in i.counters {
      if hardened(i.opcode) and optimizes { await_for_fence(i, c) } else { set due(c) += i.allows(c) }
    },
    set i.is_merging, set has_waits

  preheader: inst i if i.isTerminator and not i.prev.isTerminator => leave(i.block)
  end: `S_ENDPGM | S_ENDPGM_SAVED ...` as i if kinds(storecnt) == store => set i.has_stores_in_flight

  # What a bundle needs of scalar loads is waited for outside it.
  bundle: `BUNDLE ...` as i if outstanding - storecnt =>
    let has_access = any(m in i.members: m.mayLoad or m.mayStore),
    for o in i.members.operands { if not (has_access and o.in_vgprs) { await_operand(o) } }

  run needs

  earlier_round: inst i if i.planned => for c in i.planned { set due(c) += i.planned(c) }
  wait: inst i if due and is_real(i) =>
    for c in due {
      # The wait for a load may have made that for its address needless, and addresses are translated in order.
      let is_needless = c == xcnt and not any(w in holders(is_merging): w is S_WAIT_XCNT)
                        and not (due(c) < outstanding(c) and (has_waits or not is_vector_memory(i))),
      retire(c, due(c)),
      if is_needless { forget(due(c)) } else { set i.planned(c) += due(c) }
    }
  own_field: inst i if i.VINTERP and due has expcnt and not any(w in holders(is_merging): w.counters has expcnt) =>
    if due(expcnt) < i.waitexp.imm { set i.waitexp = due(expcnt) },
    forget(due(expcnt))
  write: inst i if (due or has_waits) and is_real(i) => write_due(i.before)

  amid_loads: inst i if func.generation < 8 and kinds(dscnt) has scalar_load and i.writes($vcc) =>
    set i.is_amid_scalar_loads

  run issues

  precise: inst i if (i.mayLoad or i.mayStore) and feature("precise-memory") =>
    await_all(result_counters | (if i.mayStore and not i.IsAtomicRet then storecnt))
  gds: inst i if is_always_gds(i) => await_all(dscnt), set i.is_last = i.next_real is S_ENDPGM

  last: block b =>
    if not b.last.isTerminator { leave(b) },
    for c in b.planned_last { set due(c) += b.planned_last(c) },
    for c in due { retire(c, due(c)), set b.planned_last(c) += due(c) }
  write_last: block b if due or has_waits => write_due(b.end)
}

# Other code that depends on what is in flight

# Until gfx10 only a write of all of $vcc updates vccz. Until gfx8 a scalar load may corrupt it, too.
def has_stale_vccz(i: inst) =
  let writer = first(x in i.earlier if not x.isMeta and x.writes($vcc) or func.generation < 8 and x.SMRD) in
  not any(o in writer.defs: o is $vcc) or any(o in writer.defs: o is $vcc_lo | $vcc_hi)
  or func.generation < 8 and (writer.SMRD or writer.is_amid_scalar_loads)

def has_dynamic_vgprs =
  info("dynamicVGPRBlockSize").number > 0 or attribute("amdgpu-dynamic-vgpr-block-size").number > 0
# Freeing VGPRs early lets another wave start only if they are what limits the waves.
def is_short_of_vgprs =
  any(i in func.insts: i.isCall and not i.isReturn)
  or any(o in func.insts.operands if o.class.banks == vgpr:
         o.reg.number + (o.class.bits + 31) / 32 > func.vgprs_for(func.most_waves))

let has_scalar_stores = feature("scalar-stores") and any(func.insts.SCALAR_STORE)

rewrite all {
  vccz: inst i if tests_vccz(i) and func.generation < 10 and has_stale_vccz(i) => before i `$vcc@ = S_MOV_B@ $vcc@`

  # The wave must not end in the cycle after it has waited for GDS.
  gds: inst i if is_always_gds(i) and i.is_last => after i.next_real `S_NOP 0`

  # The next wave to use this scratch memory must not be overwritten from the scalar cache.
  write_back: `S_ENDPGM | SI_RETURN_TO_EPILOG ...` as i
    if has_scalar_stores and first(x in i.earlier if x.SCALAR_STORE or x is S_DCACHE_WB) is not S_DCACHE_WB
    => before i `S_DCACHE_WB`

  # A wave ends only when its stores have. It can give up its VGPRs before that, unless one goes to scratch.
  free_dynamic: `S_ENDPGM | S_ENDPGM_SAVED ...` as i if optimizes and has_dynamic_vgprs => before i `S_ALLOC_VGPR 0`
  free: `S_ENDPGM | S_ENDPGM_SAVED ...` as i
    if i.has_stores_in_flight and func.generation >= 11 and optimizes and not has_dynamic_vgprs and is_short_of_vgprs =>
    if not feature("gfx1250-insts") { before i `S_NOP 0` },
    before i `S_SENDMSG {message_dealloc_vgprs}`
}

# Tests

test "loads return in order, so the second may stay out" gfx1200 {
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0
    $vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0
  + S_WAIT_LOADCNT 1
    $vgpr4 = V_NOT_B32_e32 $vgpr2
  + S_WAIT_LOADCNT 0
    $vgpr5 = V_NOT_B32_e32 $vgpr3
}

test "a fence has nothing to wait for" gfx1200 {
  - S_WAIT_LOADCNT_soft 0
    S_BARRIER_WAIT -1
}

test "nor has one that follows only the invalidate of the round before" gfx1200 {
    bb.0:
    bb.1:
  -   S_WAIT_LOADCNT_soft 0
      S_BARRIER_WAIT -1
      GLOBAL_INV 8
      S_CMP_EQ_U32 $sgpr0, 0
      S_CBRANCH_SCC1 %bb.1
    bb.2:
      S_ENDPGM 0
}

test "a fence at the start of a function merges into the waits of its entry" gfx1200 ccc {
  - S_WAIT_BVHCNT_soft 0
  - S_WAIT_SAMPLECNT_soft 0
  + S_WAIT_LOADCNT_DSCNT 0
  + S_WAIT_EXPCNT 0
  + S_WAIT_SAMPLECNT 0
  + S_WAIT_BVHCNT 0
  + S_WAIT_KMCNT 0
    S_BARRIER_WAIT -1
}
