# For import: what several passes need to know about the machine.

# Registers

# One bit for each lane of the wave. Vector instructions take only the narrower class.
def lane_mask = sreg_@
def lane_mask_operand = if @ == 32 then sreg_32_xm0_xexec else sreg_64_xexec

def is_scalar(c: class) = c.banks == sgpr
def is_vector(c: class) = c.banks & (vgpr | agpr) != none

def is_full_copy(i: inst) = i is COPY and not i.operand(0).subreg and not i.operand(1).subreg

# The instruction that puts a constant in a register of this class.
def move_for(c: class) =
  if c.banks == agpr then COPY
  else if c.bits == 16 and not is_scalar(c) then V_MOV_B16_t16_e64
  else if c.bits == 32 then (if is_scalar(c) then S_MOV_B32 else V_MOV_B32_e32)
  else if c.bits == 64 then (if is_scalar(c) then S_MOV_B64 else V_MOV_B64_PSEUDO)
  else COPY

# The instructions that compute its operands. Reserved registers such as $exec hold the wave's state, and do not count.
def sources(i: inst) = each(u in i.uses if not u.reg.reserved).inputs.inst

# The exec mask

# What it does depends on which lanes are on. A copy into a vector register does, without saying so.
def reads_exec(i: inst) =
  if i.isMeta then false
  else if i is COPY | SUBREG_TO_REG then not is_scalar(i.result.class) or i.reads($exec)
  else i.isCall or not i.SALU or i.reads($exec)

def is_barrier(i: inst) =
  i is S_BARRIER | S_BARRIER_WAIT | S_BARRIER_SIGNAL_M0 | S_BARRIER_SIGNAL_IMM
     | S_BARRIER_SIGNAL_ISFIRST_M0 | S_BARRIER_SIGNAL_ISFIRST_IMM | DS_GWS_INIT | DS_GWS_BARRIER

def is_inline_asm(i: inst) = i is INLINEASM | INLINEASM_BR

# It acts even when no lane is on: on memory, on the rest of the GPU, or on a lane that holds nothing.
def acts_without_lanes(i: inst) =
  (i.SMRD and i.mayStore) or i.EXP or i.isReturn or i.isCall or is_inline_asm(i) or is_barrier(i)
  or i is S_SENDMSG | S_SENDMSGHALT | S_TRAP | S_WAIT_EVENT | DS_ORDERED_COUNT
  or i is V_READFIRSTLANE_B32 | V_READLANE_B32 | V_WRITELANE_B32
  or i is SI_SPILL_S32_TO_VGPR | SI_RESTORE_S32_FROM_VGPR
  or i.writes($mode)

# Effects

# Without memory operands, an access may be volatile for all that we know.
def may_be_ordered(i: inst) = (i.mayLoad or i.mayStore) and (i.ordered_access or not i.has_accesses)

# A label or the like, which marks a position in the code for something outside it.
def is_marker(i: inst) =
  i is EH_LABEL | GC_LABEL | ANNOTATION_LABEL | CFI_INSTRUCTION | JUMP_TABLE_DEBUG_INFO
     | LOCAL_ESCAPE | FAKE_USE
