pass si-insert-hard-clauses "Marks runs of like memory instructions, so that no other wave's come between"

# Accesses that are issued back to back share cache lines. Up to gfx9 the hardware finds such runs itself. Later it
# needs an S_CLAUSE before each, and a bundle keeps other passes out.

import neighbours
import opcode-groups

# If it is not negative, it takes the place of the attribute of the same name.
option hard_clause_length_limit = -1

def longest =
  if feature("max-hard-clause-length-32") then 32 else if feature("max-hard-clause-length-63") then 63 else 0
let limit = longest.min(if hard_clause_length_limit >= 0 then hard_clause_length_limit
                        else attribute("amdgpu-hard-clause-length-limit").number or longest)
stop if limit < 2 or attribute("optnone")

# A clause holds one kind. gfx10 clauses only loads. Later processors clause stores too, and keep more kinds apart.
flags Kind { scalar, flat, vector, image, sample, ray, loads, stores }

def direction(i: inst) = if func.generation > 10 then (if i.mayLoad then loads) | (if i.mayStore then stores)
def kind(i: inst) =
  if not (i.mayLoad or i.mayStore and func.generation > 10) or i.bundle then none
  else if i.SMRD then scalar
  else if is_generic_flat(i) then flat | direction(i)
  else if i.MIMG and func.generation > 10 then
    (if i.ImageBVH then ray else if i.ImageSampler or i.ImageMSAA then sample else image | direction(i))
  else if i.MIMG and i.vaddr1 and feature("nsa-clause-bug") then none
  else if is_vmem(i) then vector | direction(i)

# Only accesses with one base are likely to be near each other. Those that copy to LDS have no data operand.
def base(i: inst) = i.sbase or i.srsrc or i.rsrc or (if i.FLAT then i.vaddr or i.saddr)
def has_address(i: inst) = (i.vdst or i.vdata or i.sdst or is_image(i)) and (base(i) or i.FLAT)
def is_near(a: inst, b: inst) =
  let x = base(a) in let y = base(b) in if x and y then same(x, y) or a.same_object(b) else not x and not y

# S_NOP may stand inside a clause, and counts towards its length.
def is_filler(i: inst) = (i is S_NOP or i.isMeta) and not i.bundle
def slots(i: inst) = if not i.isMeta then 1
def previous(i: inst) = first(j in i.earlier if not is_filler(j))
def continues(i: inst, sort: Kind) = kind(i) == sort and has_address(i) and is_near(i, previous(i))
def is_access(i: inst) = i.SMRD or is_vmem(i)

# The last access of the clause that starts at `i`. The walk ends on that one, or on the first that does not belong.
def last_member(i: inst, sort: Kind) =
  let reached = last(j after i within limit - 1 by slots(j)
                       until not j.next or not is_filler(j) and not continues(j, sort)) in
  if not is_filler(reached) and continues(reached, sort) then reached else previous(reached)

run open_bundles()
rewrite {
  clause: inst i if is_access(i) and is_access(first(j in i.later if not is_filler(j)))
    with sort = kind(i) if has_address(i) with end = last_member(i, sort) if end != i
    => before i `S_CLAUSE {count(j in between(i, end) if not j.isMeta) + 1}` as head,
       drop_location(head), make_bundle(head, end)
}

# Tests

test "two loads from one base" gfx1100 {
  + BUNDLE implicit-def $sgpr2, implicit-def $sgpr3, implicit $sgpr0_sgpr1 {
  +   S_CLAUSE 1
      $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
      $sgpr3 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 4, 0
  + }
}

test "a load and a store are of different kinds" gfx1100 {
  $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0
  GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr3, 4, 0
}
