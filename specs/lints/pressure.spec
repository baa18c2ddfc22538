pass report-pressure "Says where each bank of registers is fullest, with what, and how many must go to gain a wave"

# False leaves out the notes on each live value.
option list_values = true

def peak(bank: Banks) = max(i in func.insts: i.pressure(bank))
def fullest(bank: Banks) = argmax(i in func.insts: i.pressure(bank))
def bank_of(r: reg) = if r.class.banks has vgpr then vgpr else r.class.banks
table plural { sgpr => "SGPRs", vgpr => "VGPRs", agpr => "AGPRs" }

# After allocation a wave pays for all up to its highest register, gaps included. Special registers such as $vcc
# have no number, and are not counted.
def is_numbered(r: reg) = sgpr_32.contains(r) or vgpr_32.contains(r) or agpr_32.contains(r)
def is_allocated = not any(func.regs)
def used(bank: Banks) =
  max(r in func.insts.operands.reg.units if is_numbered(r) and bank_of(r) == bank: r.number + 1) or 0
def needed(bank: Banks) = if is_allocated then used(bank) else peak(bank)

let sgprs = needed(sgpr)
let vgprs = needed(vgpr)
let agprs = needed(agpr)
let waves = occupancy(sgprs, vgprs, agprs)

# The waves that a bank allows once so many of its registers go. VGPRs and AGPRs may share a file.
def waves_without(bank: Banks, n: int) =
  if bank == sgpr then occupancy(sgprs - n, 0, 0)
  else if bank == vgpr then occupancy(0, vgprs - n, agprs)
  else occupancy(0, vgprs, agprs - n)

def must_go(bank: Banks, have: int) = first(n in range(0, have + 1) if waves_without(bank, n) > waves)

def advice(bank: Banks, have: int) =
  let n = must_go(bank, have) in
  if have > bank.limit then "; {have - bank.limit} must go, or they spill"
  else if n > 0 then "; {n} must go for {waves + 1} waves"
  else ""

def words(r: reg, gap: place) = (r.live_lanes(gap).bits + 31) / 32
def writer_at(r: reg, gap: place) = (r.definition_at(gap) or r.definition or first(r.defs)).inst

action describe(bank: Banks, have: int, i: inst) {
  let gap = if i.before.pressure(bank) > i.after.pressure(bank) then i.before else i.after,
  let given = if is_allocated then ", of {have} allocated" else "",
  report remark at i
    "{func.name}: {i.pressure(bank)} {plural(bank)} are live here, in {i.block}{given}{advice(bank, have)}",
  for r in gap.live {
    if list_values and bank_of(r) == bank {
      if writer_at(r, gap) { report note at writer_at(r, gap) "{r} holds {words(r, gap)} of them, and is made here" }
      else { report note at i.block "{r} holds {words(r, gap)} of them, and comes from outside or by several ways" }
    }
  }
}

rewrite all {
  too_large: func if any(func.insts) and peak(sgpr) == none
    => report warning "{func.name} has too many values across too many blocks for its pressure to be measured"
  summary: func if peak(sgpr) != none
    let needs = "{sgprs} SGPRs, {vgprs} VGPRs, {agprs} AGPRs {if is_allocated then "allocated" else "live"}"
    => print "{func.name}: {needs}: {waves} waves of at most {occupancy(0, 0, 0)}"
  scalar: func if peak(sgpr) > 0 => describe(sgpr, sgprs, fullest(sgpr))
  vector: func if peak(vgpr) > 0 => describe(vgpr, vgprs, fullest(vgpr))
  matrix: func if peak(agpr) > 0 => describe(agpr, agprs, fullest(agpr))
}

# Tests

test "a tuple and a word are live together" gfx1100 {
  ! print: test: 0 SGPRs, 5 VGPRs, 0 AGPRs live: 16 waves of at most 16
    %0:vreg_128 = IMPLICIT_DEF
  ! note: %0 holds 4 of them, and is made here
    %1 = V_MOV_B32_e32 0
  ! remark: test: 5 VGPRs are live here, in %bb.0
  ! note: %1 holds 1 of them, and is made here
    DS_WRITE_B128_gfx9 %1, %0, 0, 0
}
