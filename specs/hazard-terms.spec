# The terms in which hazards.spec is written, and what is done about a hazard. Throughout, `x` is the first
# instruction of a pair and `y` the second.

import machine
import opcode-groups

fact func.only_warns : bool   # lint-hazards sets it

# Processors

def gfx908  = feature("mai-insts") and not feature("gfx90a-insts")
def gfx90a  = feature("gfx90a-insts") and not feature("gfx940-insts")
def cdna2   = feature("gfx90a-insts")   # and later
def cdna3   = feature("gfx940-insts")   # and later
def gfx950  = feature("gfx950-insts")
def gfx1250 = feature("gfx1250-insts")

# Kinds of instruction

def is_memory(i: inst) = is_vmem(i) or i.DS
def is_cmpx(i: inst) = (i.VOPC or i.isCompare and (i.VOP3 or i.SDWA)) and i.writes($exec)
def is_permlane(i: inst) =
  i is V_PERMLANE16_B32_e64 | V_PERMLANEX16_B32_e64 | V_PERMLANE16_VAR_B32_e64 | V_PERMLANEX16_VAR_B32_e64
     | V_PERMLANE16_SWAP_B32_e32 | V_PERMLANE16_SWAP_B32_e64 | V_PERMLANE32_SWAP_B32_e32 | V_PERMLANE32_SWAP_B32_e64
     | V_PERMLANE64_B32 | V_PERMLANE_BCAST_B32_e64 | V_PERMLANE_UP_B32_e64 | V_PERMLANE_DOWN_B32_e64
     | V_PERMLANE_XOR_B32_e64 | V_PERMLANE_IDX_GEN_B32_e64
def emits_nothing(i: inst) = i.isMeta or i is BUNDLE

# Dependences

def inputs_of(i: inst) = each(u in i.explicit_operands if u.use)
def results_of(i: inst) = each(d in i.explicit_operands if d.def)
def meets(a: operand, b: operand) = a.reg.overlaps(b.reg)
def touches(i: inst, r: reg) = i.reads(r) or i.writes(r)

def feeds_any(x: inst, y: inst) = any(u in inputs_of(y): x.writes(u.reg))
def feeds(x: inst, y: inst, bank: Banks) = any(u in inputs_of(y) if u.class.banks == bank: x.writes(u.reg))
def overwrites(y: inst, o: operand) = any(d in results_of(y): meets(d, o))

# Distances. Each instruction that is issued is one wait state. Inline assembly may be empty.

def wait_states(i: inst) =
  if i is S_NOP then i.simm16.imm + 1 else if emits_nothing(i) or is_inline_asm(i) then 0 else 1

# What stands fewer than `n` wait states, or `n` vector instructions, before `y`.
def within(y: inst, n: int) = each(x before y within n by wait_states(x))
def valus(i: inst) = if i.VALU then 1
def within_valus(y: inst, n: int) = each(x before y within n by valus(x))

# S_WAITCNT_DEPCTR waits until the counters whose fields are 0 have drained.

def va_vdst = 0xf000   # VALU writes of VGPRs
def va_sdst = 0x0e00   # VALU writes of SGPRs
def vm_vsrc = 0x001c   # memory instructions' reads of their sources
def va_vcc  = 0x0002   # VALU writes of $vcc
def sa_sdst = 0x0001   # SALU writes of SGPRs
def all_fields = 0xffff
def no_wait = if feature("gfx10_b-encoding") then 0xff9f else 0xff1f

def drains(i: inst, fields: int) = i is S_WAITCNT_DEPCTR and i.simm16.imm & fields == 0
def drains_all(i: inst) = i is S_WAITCNT and i.simm16.imm == 0
# These wait for all VALU results of their own accord.
def drains_valu(i: inst) = is_memory(i) or i.EXP or drains(i, va_vdst)

# Remedies

action warn(x: inst, hazard: string, remedy: string) {
  report warning "{hazard}: this needs {remedy} after {x.opcode}",
  report note at x "this is the {x.opcode}"
}

# Wait states serve all hazards at once, so only the greatest need of an instruction counts.
fact inst.missing : int
fact inst.cause   : inst
fact inst.hazard  : string

action lacks(y: inst, states: int, x: inst, hazard: string) {
  if states > (y.missing or 0) { set y.missing = states, set y.cause = x, set y.hazard = hazard }
}
action pad(x: inst, y: inst, hazard: string) { lacks(y, x.slack, x, hazard) }

# The most wait states that one S_NOP before `y` gives. Inside a bundle llc keeps to the oldest limit.
def longest_nop(y: inst) =
  if func.generation < 8 or y.bundle and y.bundle != y then 8 else if func.generation < 12 then 16 else 128

action insert_nops(y: inst, states: int) {
  if func.only_warns {
    warn(y.cause, y.hazard, "{states} more wait state{if states > 1 then "s" else ""}")
  } else {
    let most = longest_nop(y),
    for _k in range(0, (states - 1) / most) { before y `S_NOP {most - 1}` },
    before y `S_NOP {(states - 1) % most}`
  }
}

action drain(x: inst, y: inst, fields: int, hazard: string) {
  if func.only_warns { warn(x, hazard, "an S_WAITCNT_DEPCTR {no_wait & ~fields}") }
  else { before y `S_WAITCNT_DEPCTR {no_wait & ~fields}` }
}

action insert_vector_nops(x: inst, y: inst, n: int, hazard: string) {
  if func.only_warns { warn(x, hazard, "{n} more VALU instruction{if n > 1 then "s" else ""}, such as V_NOP,") }
  else { for _k in range(0, n) { before y `V_NOP_e32` } }
}

# With XNACK, a run of scalar or of vector memory instructions is a clause, all of which may be issued again. So none
# may overwrite what one of them reads. A counter cannot hold more than 63 of them.
def same_clause(x: inst, y: inst) = if y.SMRD then x.SMRD else is_vmem(x)
def clause_of(y: inst) =
  each(x before y within 63 by wait_states(x) until not same_clause(x, y) and not emits_nothing(x) if same_clause(x, y))
def clobbers(x: inst, y: inst) = any(d in x.defs: y.reads(d.reg))
