pass report-loops "Says what each loop is made of, and where it waits and spills"

import opcode-groups
import wait-fields

run open_bundles()

# A pseudo of the allocator's or, once those are lowered, an access to a spill slot or a move to or from a lane.
def is_spill(i: inst) = i.Spill or i.accesses.is_spill or i is SI_SPILL_S32_TO_VGPR | SI_RESTORE_S32_FROM_VGPR

flags Kind { valu, matrix, salu, scalar_loads, vector_memory, lds, branches, waits, nops, spills, others }

def kind(i: inst) =
  if i.isMeta or i is BUNDLE | PHI then none
  else if is_spill(i) then spills
  else if i.counters then waits
  else if i is S_NOP | V_NOP_e32 then nops
  else if i.isBranch then branches
  else if is_mfma(i) or is_wmma(i) then matrix
  else if is_vmem(i) then vector_memory
  else if i.DS then lds
  else if i.SMRD then scalar_loads
  else if i.VALU then valu
  else if i.SALU then salu
  else others

table name {
  valu => "VALU", matrix => "matrix", salu => "SALU", scalar_loads => "SMEM", vector_memory => "VMEM", lds => "LDS",
  branches => "branch", waits => "wait", nops => "nop", spills => "spill", others => "other",
}

solve {
  fact block.depth : max 1..1000
  outer: block h if h.loop == h and not h.outer_loop => h.depth += 1
  inner: block h if h.loop == h                      => h.depth += h.outer_loop.depth + 1
}

# Inner loops count too, but their waits and spills are pointed out only once.
def body(h: block) = h.loop_blocks.insts
def mix(h: block) = each(k in join(i in body(h): kind(i)): "{count(i in body(h) if kind(i) == k)} {name(k)}")

rewrite {
  loop: block h if h.loop == h =>
    let size = count(i in body(h) if kind(i)),
    report remark "{func.name}: the loop at {h}, of depth {h.depth}, has {size} instructions: {mix(h)}",
    for i in body(h) {
      if i.block.loop == h and kind(i) == waits { report note at i "it waits here" },
      if i.block.loop == h and kind(i) == spills {
        report note at i "it {if i.mayLoad or i is SI_RESTORE_S32_FROM_VGPR then "reloads" else "spills"} here"
      }
    }
}

# Tests

test "a loop that waits for its load" gfx1200 {
    bb.0:
    bb.1:
  ! remark: test: the loop at %bb.1, of depth 1, has 4 instructions: 1 SALU, 1 SMEM, 1 branch, 1 wait
      $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
      S_WAIT_KMCNT 0
  !   note: it waits here
      S_CMP_EQ_U32 $sgpr2, 0
      S_CBRANCH_SCC1 %bb.1
}
