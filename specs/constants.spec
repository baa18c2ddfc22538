# For import: names for the numbers that stand in the fields of instructions.

# The `tgt` of an export

def export_color(n: int) = n  # MRT0 to MRT7
def export_depth = 8
def export_null = 9           # before gfx11
def export_position(n: int) = 12 + n
def export_primitive = 20
def export_dual_source(n: int) = 21 + n
def export_parameter(n: int) = 32 + n

# The address spaces of memory operands

def flat_space = 0
def global_space = 1
def lds_space = 3
def constant_space = 4
def scratch_space = 5

# The messages of S_SENDMSG

def message_gs_done = 3         # before gfx11
def message_dealloc_vgprs = 3   # from gfx11 on

# The bits of `srcN_modifiers`

def modifier_neg = 1
def modifier_abs = 2
def modifier_sext = 16
def modifier_op_sel = 4      # the high half of the source; if packed, for the low half of the result
def modifier_op_sel_hi = 8   # packed: the same for the high half of the result
def modifier_neg_hi = 2      # packed
def modifier_result_hi = 8   # not packed, and of the first source: it writes the high half of the result

# `omod`

def omod_times_2 = 1
def omod_times_4 = 2
def omod_half = 3

# `srcN_sel` and `dst_sel` of SDWA, and `dst_unused`

def sdwa_byte(n: int) = n
def sdwa_word(n: int) = 4 + n
def sdwa_dword = 6
def sdwa_pad = 0
def sdwa_sign_extend = 1
def sdwa_preserve = 2

# `dpp_ctrl`

def dpp_quad_perm(a: int, b: int, c: int, d: int) = a | b << 2 | c << 4 | d << 6
def dpp_row_shl(n: int) = 0x100 + n
def dpp_row_shr(n: int) = 0x110 + n
def dpp_row_ror(n: int) = 0x120 + n
def dpp_row_mirror = 0x140
def dpp_row_half_mirror = 0x141
def dpp_row_share(n: int) = 0x150 + n
def dpp_row_xmask(n: int) = 0x160 + n

# The bits of `cpol`, before gfx12

def cache_glc = 1
def cache_slc = 2
def cache_dlc = 4
def cache_scc = 16

# LLVM's condition codes (ISD::CondCode), as in SI_KILL_F32_COND_IMM_TERMINATOR. If an operand is a NaN, one with
# an `o` is false, one with a `u` is true, and one with neither may be either.

def cond_oeq = 1
def cond_ogt = 2
def cond_oge = 3
def cond_olt = 4
def cond_ole = 5
def cond_one = 6
def cond_o = 7
def cond_uo = 8
def cond_ueq = 9
def cond_ugt = 10
def cond_uge = 11
def cond_ult = 12
def cond_ule = 13
def cond_une = 14
def cond_eq = 17
def cond_gt = 18
def cond_ge = 19
def cond_lt = 20
def cond_le = 21
def cond_ne = 22

# The integers that need no literal

def least_inline = -16
def greatest_inline = 64

# The second source of S_BFE

def bit_field(offset: int, width: int) = width << 16 | offset

# What `probability` gives for an edge that is always taken.
def certain = 0x80000000
