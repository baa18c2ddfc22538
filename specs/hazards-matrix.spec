# How many wait states must follow an MFMA `x`, which computes D = A * B + C in `x.passes` passes. It reads C
# (src2) and writes D a piece in each pass, and no interlock covers either.

import hazard-terms

# It runs on the matrix cores proper. The others use the vector unit's multipliers.
def is_xdl(x: inst) = if cdna3 then x.IsGFX940XDL else not x.IsDGEMM
def is_4x4(x: inst) = x.passes == 4   # of the two shapes for doubles
def larger(a: int, b: int) = (a or 0).max(b or 0)

# Until all of D can be read or written again.
def result_ready(x: inst) =
  if x.IsDGEMM               then (if is_4x4(x) then 6 else 11)
  else if not is_xdl(x)      then x.passes + 2
  else if gfx950             then x.passes + (if x.passes == 2 then 3 else 4)
  else                            x.passes + 3

def result_readable(x: inst, y: inst) =
  if x.IsDGEMM and (is_memory(y) or y.EXP)       then (if is_4x4(x) then 9 else 18)
  else if x.IsDGEMM and gfx950 and not is_4x4(x) then 19
  else result_ready(x)

# Until the MFMA `y` can accumulate onto D. The very same registers are forwarded.
def accumulator_ready(x: inst, y: inst) =
  if x.result == y.src2.reg then
    (if x.IsDGEMM and y.IsDGEMM and is_4x4(x) and is_4x4(y) then 4
     else if cdna3 and x.passes == 2                        then 2)
  else if not is_xdl(x) and is_xdl(y) then 0
  else if x.IsDGEMM     then (if is_4x4(x) then 4 else if gfx950 then 17 else 9)
  else if gfx90a        then x.passes + (if y.IsDGEMM then 1 else 0)
  else if not is_xdl(x) then x.passes
  else if gfx950 and (is_xdl(y) or x.passes != 2) then x.passes + 2
  else                       x.passes + 1

def feeds_factor(x: inst, y: inst) = any(u in inputs_of(y) if u != y.src2: meets(u, x.vdst))

def after_mfma_on_cdna2(x: inst, y: inst) =
  if is_mfma(y) then
    larger(if feeds_factor(x, y)     then result_readable(x, y),
           if meets(x.vdst, y.src2)  then accumulator_ready(x, y))
  else if any(u in inputs_of(y): meets(u, x.vdst)) then result_readable(x, y)
  else if overwrites(y, x.vdst)                    then result_ready(x)
  else if overwrites(y, x.src2) and is_xdl(x)      then x.passes - 1

# On gfx908 C and D are in AGPRs, which only the matrix unit and its two moves can touch.
def after_mfma_on_gfx908(x: inst, y: inst) =
  if y is V_ACCVGPR_READ_B32_e64 then
    (if meets(x.vdst, y.src0)      then x.passes + 2)
  else if y is V_ACCVGPR_WRITE_B32_e64 then
    (if meets(x.vdst, y.vdst)      then x.passes - 1
     else if meets(x.src2, y.vdst) then x.passes - 3)
  else if feeds_factor(x, y)                                  then 4
  else if meets(x.vdst, y.src2) and x.result != y.src2.reg    then 2

def longest_mfma = 20
def mfmas_before(y: inst) = each(x in within(y, longest_mfma) if is_mfma(x))
def missing_after_mfma(x: inst, y: inst) =
  (if gfx908 then after_mfma_on_gfx908(x, y) else after_mfma_on_cdna2(x, y)) - x.distance

# Tests

test "the result of an MFMA of two passes" gfx942 in post-RA-hazard-rec {
    $vgpr4_vgpr5_vgpr6_vgpr7 = V_MFMA_F32_4X4X1F32_vgprcd_e64 $vgpr0, $vgpr1, 0, 0, 0, 0
  + S_NOP 3
    $vgpr0 = V_MOV_B32_e32 $vgpr4
}
