pass si-fix-sgpr-copies "Repairs copies from vector to scalar registers after instruction selection"

# A VGPR holds a value for each lane and an SGPR one for the whole wave, so no instruction copies the one
# to the other. Instruction selection writes such copies all the same, wherever a uniform value happens to
# come from the vector unit. There are two repairs:
#
#   - the scalar instructions that read the copy move to the vector unit, and their readers after them;
#   - or V_READFIRSTLANE takes the value from one lane, and they all stay where they are.
#
# A reader that has no vector form reads one lane too or, if the lanes may differ, runs in a loop over them.
#
# The steps below call C to decide what happens where, and C calls back rules and actions that write the code:
# vector-expansions.spec has what each instruction becomes, and waterfall.spec the loop.

option merge_m0 = true             # runs step 5
option find_wanted_banks = false   # solves `wanted_in` in every function, for a spec that imports this one

# GlobalISel chooses banks before it selects, and writes no such copies.
stop if func.selected

import machine
import register-banks
import vector-expansions
import waterfall

# 1. Copies of constants need neither repair

def sgprs_like(r: reg) = if r.class.bits == 32 then sgpr_32 else sgpr.class_for(r.class.bits)

# S_MOV_B64 holds a literal of only 32 bits.
def scalar_move(r: reg) =
  if r.class.bits != 64 then S_MOV_B32
  else if constant(r) == none or constant(r) >> 32 == 0 or constant(r).is_inline(64)
          or func.feature("64-bit-literals") then S_MOV_B64
  else S_MOV_B64_IMM_PSEUDO

table scalar_twin {
  V_MOV_B32_e32 | AV_MOV_B32_IMM_PSEUDO => S_MOV_B32,
  V_MOV_B64_PSEUDO                      => S_MOV_B64_IMM_PSEUDO
}

rules fold_constant {
  to_physical: `{result} = COPY {source}` if result.reg.physical and not source.subreg
    with move = constant_move(source.reg)
    => `{result} = {scalar_move(source.reg)} {move.src0}`, erase_if_unused(move)

  to_virtual: `_ = COPY {source}` as i if not source.subreg
    with twin = scalar_twin(constant_move(source.reg).opcode) with number = constant(source.reg)
    => set i.opcode = twin, set source = number
}

# A PHI, REG_SEQUENCE or mode marker with a scalar result hides a copy in each vector input.
rules expose_copy {
  of_constant: operand u with move = constant_move(u.reg)
    => at input_place(u) `{scalar: sgprs_like(u.reg)} = {scalar_move(u.reg)} {move.src0}`,
       set u.reg = scalar, erase_if_unused(move)

  of_value: operand u
    => at input_place(u) `{scalar: sgprs_like(u.reg)} = COPY {u.reg}`,
       set u.reg = scalar, set scalar.undefined = holds_nothing(u.reg)
}

# 2. The others are repaired

# When a value moves to VGPRs, so must each reader that cannot take it from there. Some cannot follow. These read
# one lane instead: an operand that the hardware or inline assembly takes only from SGPRs, and a value that goes
# to the state of the wave, are uniform by their nature. Any other is an error.
def may_read_one_lane(i: inst) =
  not i.SALU or i.result.physical or i.writes($exec) or not (i.result or scc_write(i))
  or i is S_BITREPLICATE_B64_B32 | S_QUADMASK_B32 | S_QUADMASK_B64 | S_WQM_B32 | S_WQM_B64
        | S_INVERSE_BALLOT_U32 | S_INVERSE_BALLOT_U64

extern repair_copies(
  fold_constant: rules(inst), expose_copy: rules(operand), constant: def(reg): int,
  carry_source: def(inst): inst, prepare: rules(inst), expand: rules(inst),
  may_read_one_lane: def(inst): bool, copy_input: action(operand, class),
  open_loop: action(operand, inst, inst), compare_lanes: action(operand, inst, value, value, int),
  pick_lanes: action(operand, inst, inst), close_loop: action(operand, block))

run repair_copies(fold_constant, expose_copy, constant, carry_source, prepare, expand, may_read_one_lane,
                  copy_input, open_loop, compare_lanes, pick_lanes, close_loop)

# 3. What is left to tidy

# Whether every reader of a copy to VGPRs could read its SGPR instead.
extern readers_take_sgpr(inst): bool

action read_whole(u: operand, r: reg) { if u.subreg { set u = r } else { set u.reg = r } }

# The way from an SGPR to an AGPR leads through a VGPR.
action copy_part(u: operand, bank: Banks) {
  before u.inst `{part: vgpr.class_for(u.class.bits)} = COPY {u}`,
  if bank == agpr {
    let write = if u.class.bits == 32 then V_ACCVGPR_WRITE_B32_e64 else COPY,
    before u.inst `{accumulator: agpr.class_for(u.class.bits)} = {write} killed {part}`, read_whole(u, accumulator)
  } else {
    read_whole(u, part)
  }
}

rewrite {
  # $scc is one bit for the wave, and a boolean in a register has one for each lane.
  from_scc: `{result} = COPY $scc`
    => `{mask: lane_mask_operand} = S_CSELECT_B@ -1, 0
        {result} = COPY {mask}`

  to_scc: `$scc = COPY {mask}`
    => `{_active: lane_mask} = S_AND_B@ {mask}, $exec@, implicit-def $scc`

  # A scalar tuple that is only copied to vector registers is built there, where its constants can fold.
  vector_tuple: `{tuple} = REG_SEQUENCE ...` as i if is_scalar(tuple.class)
    with use = only(tuple.reg.uses) with `{copy} = COPY _` at use.inst as copier
    if copy.reg.virtual and is_vector(copy.class) and copy.class != vreg_1
    => if readers_take_sgpr(copier) {
         set copy.reg.class = sgprs_like(copy.reg)
       } else if not use.subreg {
         for u in i.uses { copy_part(u, copy.class.banks) },
         set tuple = copy.reg, erase copier
       }
}

# 4. PHIs go where their readers want them

def passes_on(i: inst) = i is COPY | REG_SEQUENCE

# A value that is copied to AGPRs is wanted there. Any other is wanted where it is.
def wanted_by(u: operand) =
  if u.inst is COPY and u.inst.result.class.banks == agpr then agpr else u.class.banks

def feeds_only_agprs(phi: inst) =
  phi.result.class.banks != agpr and any(phi.result.uses) and all(u in phi.result.uses: wanted_by(u) == agpr)

solve if func.feature("mai-insts") {
  fact func.may_accumulate : bool
  candidate: inst i if i is PHI and feeds_only_agprs(i) => func.may_accumulate += true
}

# The banks that a register's readers want, seen through copies and REG_SEQUENCEs: `has vgpr` if one of them
# wants VGPRs, and `== agpr` if all want AGPRs. The ways to them may meet again or go round.
solve if func.may_accumulate or find_wanted_banks {
  fact reg.wanted_in : Banks
  direct:   operand u if u.use and u.reg.virtual         => u.reg.wanted_in += wanted_by(u)
  through:  inst i if passes_on(i)                       => i.uses.reg.wanted_in += i.result.wanted_in
  physical: inst i if passes_on(i) and i.result.physical => i.uses.reg.wanted_in += i.result.class.banks
}

# The direct readers are asked afresh, since a PHI that moves to AGPRs gives its inputs new ones.
rules choose_bank {
  accumulate: inst phi if feeds_only_agprs(phi)
    and all(u in phi.result.uses if passes_on(u.inst): u.inst.result.wanted_in - agpr == none)
    => set phi.result.class = agpr.class_for(phi.result.class.bits)
}

# Asks for each PHI's bank, and again for those that feed one that moved. Then copies its inputs there.
extern legalize_phis(may_accumulate: bool, choose_bank: rules(inst), copy_input: action(operand, class))
run legalize_phis(func.may_accumulate, choose_bank, copy_input)

# 5. Instruction selection sets $m0 before each instruction that reads it. Mostly once is enough.

# Merges equal initialisations, and lifts the others within their scheduling regions.
extern merge_m0_inits()
run merge_m0_inits() if merge_m0

# Tests

test "a short chain moves to the vector unit" gfx1100 {
  - %1:sreg_32 = COPY %0:vgpr_32
  - %2 = S_NOT_B32 %1
  - %3 = COPY %2
  + %4 = V_NOT_B32_e32 %0
  + %3 = COPY %4
    DS_WRITE_B32_gfx9 %0, %3, 0, 0
}

test "a constant needs no repair" gfx1100 {
    %0 = V_MOV_B32_e32 7
  - %1:sreg_32 = COPY %0
  + %1 = S_MOV_B32 7
    %2 = S_NOT_B32 %1
}
