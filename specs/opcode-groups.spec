# For import: the groups of instructions that the ISA manuals name, and that no single trait of LLVM's gives.

# Memory

def is_image(i: inst) = i.MIMG or i.VIMAGE or i.VSAMPLE
def is_buffer(i: inst) = i.MUBUF or i.MTBUF
def is_vmem(i: inst) = is_buffer(i) or i.FLAT or is_image(i)
# Its address may lie in any address space.
def is_generic_flat(i: inst) = i.FLAT and not i.FlatGlobal and not i.FlatScratch
# It copies between memory and LDS, past the VGPRs.
def is_lds_dma(i: inst) = i.VALU and (i.MUBUF or i.FLAT)

# Matrices

def is_agpr_move(i: inst) = i is V_ACCVGPR_READ_B32_e64 | V_ACCVGPR_WRITE_B32_e64
def is_mfma(i: inst) = i.IsMAI and not is_agpr_move(i)
def is_wmma(i: inst) = i.IsWMMA or i.IsSWMMAC

# Hardware registers. One operand names the register, and a field of it by its lowest bit and its width.

def is_getreg(i: inst) = i is S_GETREG_B32 | S_GETREG_B32_const
def is_setreg(i: inst) = i is S_SETREG_B32 | S_SETREG_B32_mode | S_SETREG_IMM32_B32 | S_SETREG_IMM32_B32_mode

def hwreg(id: int, start: int, width: int) = id | start << 6 | (width - 1) << 11
def hwreg_id(i: inst) = i.simm16.imm & 63
def hwreg_start(i: inst) = i.simm16.imm >> 6 & 31
def hwreg_width(i: inst) = (i.simm16.imm >> 11 & 31) + 1

def hwreg_mode = 1
def hwreg_status = 2
def hwreg_trap_status = 3
def hwreg_private_state = 4            # from gfx12 on, like the next two
def hwreg_private_exceptions = 17
def hwreg_user_exceptions = 18
def hwreg_scratch_base_low = 20
def hwreg_scratch_base_high = 21
