# What is in flight at each point, and what an instruction must wait for. si-insert-waitcnts and lint-waits share it.
#
# A memory instruction does not stall the wave. It raises a counter, which falls again when it completes, and a wait
# holds the wave until a counter is down to some count. If a counter's operations complete in order, then to wait
# until n are left is to wait for all but the last n. So all that a register needs to know is how many operations
# have been issued behind the one that it awaits.
#
# A transfer that imports this runs the clauses `needs`, which put the wait that an instruction needs into `due`. It
# then inserts or checks that wait, and runs the clauses `issues`, which count the instruction itself.

import constants
import machine
import opcode-groups
import wait-fields

# Operations of different kinds overtake each other.
flags Kind {
  vector_access, cache_invalidate, store, scratch_store, lds, gds, scalar_load, message, barrier_answer,
  export, position_export, parameter_export, gds_data, store_data, parameter_load, vector_address, scalar_address,
}
# The ways through the texture unit. Results that take one way arrive in order.
flags Path { plain_path, sampler_path, ray_path }

state outstanding(Counter) : max 0..63
state kinds(Counter) : Kind

# How many operations were issued after the one that is awaited: the largest count that a wait for it may have.
state reg.behind(Counter) : min 0..63
state inst.behind_copy : min 0..63       # of each copy from memory into LDS, on loadcnt
state behind_flat(Counter) : min 0..63   # of the last flat access, which may go to LDS or to memory
state behind_gds : min 0..63             # of the last access to GDS, on dscnt

state reg.path : Path                    # of the load that wrote it last
state inst.is_reading : bool             # of a scalar load that is in flight
state asked_barrier : flat int           # whose answer is on its way to $scc

# The wait that the instruction at hand needs, and the operand that needs it most, if any does.
state due(Counter) : min 0..63
state due_to(Counter) : flat operand

# Kinds of instruction

def scalar_counter = if has_split_counters then kmcnt else dscnt
def vector_counters = loadcnt | samplecnt | bvhcnt
# Nothing but a fence waits for stores, or for addresses.
def result_counters = vector_counters | dscnt | expcnt | kmcnt

def may_touch(i: inst, space: int) = not i.has_accesses or any(m in i.accesses: m.address_space is flat_space | space)
def only_touches(i: inst, space: int) = i.has_accesses and all(m in i.accesses: m.address_space == space)

def is_cache_control(i: inst) = i.MUBUF and not i.mayLoad and not i.mayStore
def is_vector_memory(i: inst) =
  if i.FLAT then i.VM_CNT and (i.FlatGlobal or i.FlatScratch or not i.only_touches(lds_space))
  else (is_image(i) or is_buffer(i)) and not is_cache_control(i)
def may_reach_lds(i: inst) = i.FLAT and i.LGKM_CNT and not feature("tgsplit") and i.may_touch(lds_space)
def may_reach_scratch(i: inst) =
  i.FlatScratch or is_buffer(i) and i.may_touch(scratch_space)
  or is_generic_flat(i) and not attribute("amdgpu-no-flat-scratch-init") and i.may_touch(scratch_space)
def copies_to_lds(i: inst) = is_lds_dma(i) and i is not BUFFER_STORE_LDS_DWORD
def is_always_gds(i: inst) = i.GWS or i is DS_ORDERED_COUNT | DS_ADD_GS_REG_RTN | DS_SUB_GS_REG_RTN
def leaves_for_caller(i: inst) = i is SI_RETURN | SI_RETURN_TO_EPILOG | SI_WHOLE_WAVE_FUNC_RETURN | S_SETPC_B64_return
def message_id(o: operand) = o.imm & 15
def tests_vccz(i: inst) = i is S_CBRANCH_VCCZ | S_CBRANCH_VCCNZ and not i.operand(1).undef

def path_of(i: inst) =
  if i.ImageBVH then ray_path
  else if i.ImageSampler or i.ImageMSAA or i.VSAMPLE then
    # It may find that one texel will do, and skip the sampler.
    sampler_path | (if feature("point-sample-accel") then plain_path)
  else plain_path

def is_callable = info("isEntryFunction") != "true"

def in_vgprs(o: operand) = is_vector(o.class)
# On some processors a write of half a register rewrites the other half.
def tracked(o: operand) = if feature("d16-write-vgpr32") then o.reg.dword else o.reg

run open_bundles()
let has_images = not has_split_counters and any(i in func.insts: is_image(i))

# Waiting

# Scalar loads overtake even each other. All that loadcnt counts is in order.
def is_in_order(c: Counter) =
  c == loadcnt or not kinds(c) & (scalar_load | scalar_address) and count(kinds(c)) <= 1

action drop(c: Counter, left: int) {
  set outstanding(c) = if left > 0 then left,
  forget(behind(c), left), forget(behind_flat(c), left),
  if c == loadcnt { forget(behind_copy, left) },
  if left == 0 {
    set kinds(c) = none,
    if c == loadcnt { forget(path) },
    if c == scalar_counter { forget(is_reading), forget(asked_barrier) }
  }
}

# What a wait does. A load that has completed has also had its address translated.
action retire(c: Counter, left: int) {
  if c == dscnt { forget(behind_gds, left) },
  if left < outstanding(c) and (left == 0 or c.is_in_order) {
    drop(c, left),
    let translated = if c == kmcnt and left == 0 then scalar_address
                     else if c == loadcnt and not outstanding has storecnt then vector_address,
    if left < outstanding(xcnt) and kinds(xcnt) == translated {
      drop(xcnt, left)
    }
  }
}

action await(c: Counter, left: int) { if left < outstanding(c) { set due(c) += left } }
action await_all(these: Counter) { for c in these & outstanding { set due(c) = 0 } }

# The count to wait for, to be sure of an operation that has so many others behind it. Before gfx10 a flat access
# raises two counters, and may lower the one that it does not need out of order.
def count_for(c: Counter, others: int) =
  if not c.is_in_order or c & (loadcnt | dscnt) and func.generation < 10 and behind_flat then 0
  else min(others, c.limit - 1)

# What operands wait for

# Two loads that take the same path write in order.
def follows_in_order(o: operand) =
  o.def and feature("vmem-write-vgpr-in-order") and is_vector_memory(o.inst) and not is_generic_flat(o.inst)
  and (not has_images or count(o.inst.path_of | o.reg.path) == 1)

# The counters on which the operand's register is not ready. On expcnt and xcnt it has yet to be read, so only a write
# must wait. The implicit VGPRs of an access are there for liveness alone.
def waits_on(o: operand) =
  let busy = o.reg.behind in
  if busy and not (o.tied and o.use and o.inst.TiedSourceNotRead)
     and not (o.implicit and o.in_vgprs and (o.inst.mayLoad or o.inst.mayStore))
  then busy - (if o.use then xcnt | (if not kinds(expcnt) has parameter_load then expcnt))
            - (if busy & vector_counters and o.follows_in_order then vector_counters)

# A callee waits for everything itself, so a call needs only its target and a place for the return address.
def is_needed(o: operand) = not o.inst.isCall or o == o.inst.src0 or o == o.inst.dst

action await_operand(o: operand) {
  for c in o.waits_on {
    let left = count_for(c, o.reg.behind(c)),
    if o.is_needed and not due(c) <= left { set due(c) = left, set due_to(c) = o }
  }
}

# Lanes read what other lanes have copied, so only alias scopes can tell two accesses apart.
def may_see(i: inst, copy: inst) =
  not any(m in copy.accesses: m.address_space == lds_space) or not i.has_accesses
  or any(m in i.accesses: any(n in copy.accesses if n.address_space == lds_space: not scopes_separate(m, n)))

def may_overwrite(i: inst, load: inst) =
  any(m in i.accesses if m.stores:
      any(n in load.accesses if not n.invariant: same_pointer(m, n) or not m.base and not n.base))

action await_copy(copy: inst) { await(loadcnt, count_for(loadcnt, copy.behind_copy)) }

transfer needs {
  registers: inst i if any(i.operands.reg.behind) and not i.isMeta => for o in i.operands { await_operand(o) }

  # An export, or an access to GDS, reads $exec only when its turn comes.
  exec_mask: inst i if kinds(expcnt) & (export | position_export | parameter_export | gds_data)
                       and not i.isMeta and not i.isCall and i.writes($exec) => await_all(expcnt)

  copied_lds: inst i if (i.DS or i.LDSDIR or is_generic_flat(i)) and (i.mayLoad or i.mayStore)
                        and any(holders(behind_copy)) and i.may_touch(lds_space) =>
    for copy in holders(behind_copy) { if may_see(i, copy) { await_copy(copy) } }

  # A store must not pass a scalar load of the same place.
  overwrite: inst i if i.mayStore and kinds(scalar_counter) has scalar_load
                    and any(load in holders(is_reading): may_overwrite(i, load)) => await(scalar_counter, 0)

  gds_order: inst i if is_always_gds(i) => await(dscnt, min(behind_gds, dscnt.limit - 1))

  # The caller expects its registers to be ready. An invalidate writes none.
  return: inst i if leaves_for_caller(i) =>
    await_all(result_counters - (if kinds(loadcnt) == cache_invalidate then loadcnt))

  # A load that is in flight could put an old line back.
  invalidate: inst i if i is BUFFER_WBINVL1 | BUFFER_WBINVL1_SC | BUFFER_WBINVL1_VOL | BUFFER_GL0_INV | BUFFER_GL1_INV
    => await_all(loadcnt)

  geometry_done: `S_SENDMSG | S_SENDMSGHALT {id}`
    if func.generation < 11 and message_id(id) == message_gs_done => await_all(loadcnt)

  # A wave that stands at a barrier cannot take a fault, unless it can back off.
  barrier: `S_BARRIER` if not feature("back-off-barrier") and not feature("auto-waitcnt-before-barrier") =>
    await_all(result_counters | storecnt)

  # Until gfx8, a scalar load that completes may corrupt vccz.
  vccz: inst i if tests_vccz(i) and func.generation < 8 and kinds(dscnt) has scalar_load => await_all(dscnt)
}

# Issuing

action count_one(c: Counter, kind: Kind) {
  set outstanding(c) = (outstanding(c) or 0) + 1, set kinds(c) += kind,
  advance(behind(c), 1), advance(behind_flat(c), 1),
  if c == loadcnt { advance(behind_copy, 1) },
  if c == dscnt { advance(behind_gds, 1) },
  # The wave stalls rather than have more exports in flight.
  if c == expcnt and outstanding(c) > c.limit { drop(c, c.limit) }
}

action issue_result(i: inst, c: Counter, kind: Kind) {
  count_one(c, kind),
  for o in i.defs { if not o.implicit { set o.tracked.behind(c) = 0 } }
}

# It reads its VGPRs some time after it has been issued.
action issue_late_read(i: inst, kind: Kind) {
  count_one(expcnt, kind),
  for o in i.uses { if o.in_vgprs { set o.tracked.behind(expcnt) = 0 } }
}

# Until its address is translated it may have to run again. Scalar and vector addresses never overlap, since the
# hardware waits between them.
action issue_address(i: inst, kind: Kind) {
  if feature("wait-xcnt") {
    if kinds(xcnt) - kind { drop(xcnt, 0) },
    count_one(xcnt, kind),
    for o in i.uses { set o.tracked.behind(xcnt) = 0 }
  }
}

def vector_counter(i: inst) =
  if feature("vscnt") and i.mayStore and (not i.mayLoad or i.IsAtomicNoRet) and not copies_to_lds(i) then storecnt
  else if not has_split_counters or i.path_of == plain_path then loadcnt
  else if i.ImageBVH then bvhcnt else samplecnt

action issue_vector_access(i: inst) {
  let c = vector_counter(i),
  if c == storecnt {
    count_one(storecnt, if may_reach_scratch(i) then scratch_store else store)
  } else {
    issue_result(i, c, vector_access),
    if has_images { for o in i.defs { if not o.implicit { set o.tracked.path = i.path_of } } },
    if copies_to_lds(i) { set i.behind_copy = 0 }
  },
  # gfx6 reads the data of a store late.
  if func.generation == 6 and i.mayStore { count_one(expcnt, store_data), set i.operand(0).reg.behind(expcnt) = 0 },
  issue_address(i, vector_address)
}

# A caller may leave any number of stores in flight, and so may a callee.
action inherit_stores() {
  if feature("vscnt") { set outstanding(storecnt) = storecnt.limit, set kinds(storecnt) = store | scratch_store }
}

def export_kind(target: int) =
  if target >= export_parameter(0) and target <= export_parameter(31) then parameter_export
  else if target >= export_position(0) and target <= export_position(4) then position_export
  else export

transfer issues {
  lds_access: inst i if i.DS and i.LGKM_CNT =>
    if is_always_gds(i) or (i.gds.imm or 0) != 0 {
      issue_result(i, dscnt, gds), set behind_gds = 0, issue_late_read(i, gds_data)
    } else { issue_result(i, dscnt, lds) }

  global_invalidate: inst i if i is GLOBAL_INV               => count_one(loadcnt, cache_invalidate)
  global_write_back: inst i if i is GLOBAL_WB | GLOBAL_WBINV => count_one(storecnt, store)
  vector_memory: inst i if is_vector_memory(i) and i is not GLOBAL_INV | GLOBAL_WB | GLOBAL_WBINV =>
    issue_vector_access(i)

  flat_to_lds: inst i if may_reach_lds(i) =>
    issue_result(i, dscnt, lds),
    if is_vector_memory(i) and not copies_to_lds(i) { set behind_flat((loadcnt | dscnt) & outstanding) = 0 }

  scalar_memory: inst i if i.SMRD or i is S_GET_BARRIER_STATE_M0 | S_GET_BARRIER_STATE_IMM =>
    issue_result(i, scalar_counter, scalar_load),
    if i.SMRD { set i.is_reading, issue_address(i, scalar_address) }

  call:        inst i if i.isCall  => for c in result_counters & outstanding { retire(c, 0) }, inherit_stores()
  parameter:   inst i if i.LDSDIR  => issue_result(i, expcnt, parameter_load)
  interpolate: inst i if i.VINTERP => retire(expcnt, i.waitexp.imm)
  send_out:    inst i if i.EXP     => issue_late_read(i, export_kind(i.tgt.imm))
  send_message: inst i if i is S_SENDMSG | S_SENDMSGHALT | S_SENDMSG_RTN_B32 | S_SENDMSG_RTN_B64 =>
    issue_result(i, scalar_counter, message)

  ask_barrier: inst i if i is S_BARRIER_SIGNAL_ISFIRST_IMM | S_BARRIER_SIGNAL_ISFIRST_M0 | S_BARRIER_LEAVE =>
    count_one(kmcnt, barrier_answer), set $scc.behind(kmcnt) = 0,
    set asked_barrier = if i is S_BARRIER_SIGNAL_ISFIRST_IMM then i.operand(0).imm else many
  # A barrier that has been passed has answered.
  pass_barrier: `S_BARRIER_WAIT {id}` if asked_barrier == id.imm and kinds(kmcnt) == barrier_answer => drop(kmcnt, 0)
}

# Tests

test "scalar loads overtake each other, so the wait is for all" gfx1200 in si-insert-waitcnts {
    $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
    $sgpr3 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 4, 0
  + S_WAIT_KMCNT 0
    $sgpr4 = S_NOT_B32 $sgpr2
}

test "an export reads its data late" gfx1200 amdgpu_ps in si-insert-waitcnts {
    EXP 0, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 15
  + S_WAIT_EXPCNT 0
    $vgpr0 = V_MOV_B32_e32 0
}
