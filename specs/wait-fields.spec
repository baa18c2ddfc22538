# The counters that a wave can wait for, and how each generation spells a wait.

# By their names on gfx12. Before it there are only the first three, as vmcnt, lgkmcnt and expcnt, and from gfx10 on
# storecnt, as vscnt. Only gfx1250 has xcnt.
flags Counter { loadcnt, dscnt, expcnt, storecnt, samplecnt, bvhcnt, kmcnt, xcnt }

def has_split_counters = func.generation >= 12

table older_name { loadcnt => "vmcnt", dscnt => "lgkmcnt", expcnt => "expcnt", storecnt => "vscnt" }
def name(c: Counter) = if has_split_counters then "{c}" else older_name(c)

# The largest count that its field holds. The counter goes no higher, so that count waits for nothing.
def limit(c: Counter) =
  if c == loadcnt and func.generation < 9 or c == dscnt and func.generation < 10 then 15
  else if c & (expcnt | bvhcnt) then 7
  else if c == kmcnt then 31
  else 63

# Waits for one counter

table lone_counter {
  S_WAITCNT_VMCNT | S_WAIT_LOADCNT | S_WAIT_LOADCNT_soft => loadcnt,
  S_WAITCNT_LGKMCNT | S_WAIT_DSCNT | S_WAIT_DSCNT_soft => dscnt,
  S_WAITCNT_EXPCNT | S_WAIT_EXPCNT => expcnt,
  S_WAITCNT_VSCNT | S_WAITCNT_VSCNT_soft | S_WAIT_STORECNT | S_WAIT_STORECNT_soft => storecnt,
  S_WAIT_SAMPLECNT | S_WAIT_SAMPLECNT_soft => samplecnt,
  S_WAIT_BVHCNT | S_WAIT_BVHCNT_soft => bvhcnt,
  S_WAIT_KMCNT | S_WAIT_KMCNT_soft => kmcnt,
  S_WAIT_XCNT | S_WAIT_XCNT_soft => xcnt,
}

table lone_wait {
  loadcnt => S_WAIT_LOADCNT, dscnt => S_WAIT_DSCNT, expcnt => S_WAIT_EXPCNT, storecnt => S_WAIT_STORECNT,
  samplecnt => S_WAIT_SAMPLECNT, bvhcnt => S_WAIT_BVHCNT, kmcnt => S_WAIT_KMCNT, xcnt => S_WAIT_XCNT,
}

# Waits for several

table joint_counters {
  S_WAITCNT | S_WAITCNT_soft => loadcnt | dscnt | expcnt,
  S_WAIT_LOADCNT_DSCNT => loadcnt | dscnt,
  S_WAIT_STORECNT_DSCNT => storecnt | dscnt,
}

# The lowest bit of the counter's field. gfx9 and gfx10 keep two more bits of vmcnt at the top.
def position(c: Counter) =
  if has_split_counters then (if c == dscnt then 0 else 8)
  else if func.generation == 11 then (if c == loadcnt then 10 else if c == dscnt then 4 else 0)
  else if c == loadcnt then 0 else if c == dscnt then 8 else 4
def is_in_two_parts(c: Counter) = c == loadcnt and func.generation is 9 | 10

def field(c: Counter, n: int) = if is_in_two_parts(c) then n & 15 | n >> 4 << 14 else n << c.position
def count_in(bits: int, c: Counter) =
  if is_in_two_parts(c) then bits & 15 | (bits >> 14 & 3) << 4 else bits >> c.position & c.limit

# Any wait

# What it waits for. A count that a register adds to is unknown, and so is what gfx12 makes of the older S_WAITCNT.
def counters(i: inst) =
  (lone_counter(i.opcode) or joint_counters(i.opcode)) &
  (if not (i.SOPK and i.sdst is not $sgpr_null or has_split_counters and i is S_WAITCNT | S_WAITCNT_soft)
   then loadcnt | dscnt | expcnt | storecnt | samplecnt | bvhcnt | kmcnt | xcnt)

# How many operations of that counter it lets stay outstanding.
def allows(i: inst, c: Counter) = if lone_counter(i.opcode) then i.simm16.imm else count_in(i.simm16.imm, c)

# A soft wait is one that a memory fence asks for. It may go if nothing is outstanding, and must not reach the
# assembler.
table hardened {
  S_WAITCNT_soft => S_WAITCNT, S_WAITCNT_VSCNT_soft => S_WAITCNT_VSCNT, S_WAIT_LOADCNT_soft => S_WAIT_LOADCNT,
  S_WAIT_DSCNT_soft => S_WAIT_DSCNT, S_WAIT_STORECNT_soft => S_WAIT_STORECNT, S_WAIT_SAMPLECNT_soft => S_WAIT_SAMPLECNT,
  S_WAIT_BVHCNT_soft => S_WAIT_BVHCNT, S_WAIT_KMCNT_soft => S_WAIT_KMCNT, S_WAIT_XCNT_soft => S_WAIT_XCNT,
}

# Tests

test "one number holds vmcnt(0), expcnt(7), lgkmcnt(63)" gfx1100 in si-insert-waitcnts {
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0
  + S_WAITCNT 1015
    $vgpr3 = V_NOT_B32_e32 $vgpr2
}
