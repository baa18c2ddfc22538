// The straight-line pieces of a generated shader. Each random choice is a statement of its own, since C
// leaves the order of arguments open.
#include "tests/wave/generator.h"
#include "tests/wave/shader.h"

static unsigned choose(shader *s, unsigned first, unsigned end) {
  return first + random_below(&s->random, end - first);
}

static const char *vector_operation(shader *s) {
  static const char *const names[] = {"V_ADD_U32_e32", "V_XOR_B32_e32", "V_SUB_U32_e32"};
  return RANDOM_ITEM(&s->random, names);
}

static const char *scalar_operation(shader *s) {
  static const char *const names[] = {"S_ADD_I32", "S_XOR_B32", "S_SUB_I32"};
  return RANDOM_ITEM(&s->random, names);
}

// So that a later store shows whether the register held the right value.
static void mix_into(shader *s, unsigned first, unsigned end, unsigned reg) {
  unsigned variable = choose(s, first, end);
  const char *operation = vector_operation(s);
  assign(s, variable, "%s %%%u, %%%u" VALU, operation, reg, s->now.regs[variable]);
}

// True in about one lane of `range`, and often the same across a quad.
static unsigned rare_condition(shader *s, unsigned range) {
  unsigned source = pick(s, STEERING, DATA);
  if (one_in(&s->random, 2))
    source = define(s, VGPR, "V_ADD_U32_e32 %%%u, %%%u" VALU, pick(s, SCALARS, MASKS), s->per_quad);
  unsigned bits = define(s, VGPR, "V_LSHRREV_B32_e32 %u, %%%u" VALU, choose(s, 0, 16), source);
  bits = define(s, VGPR, "V_AND_B32_e32 %u, %%%u" VALU, range - 1, bits);
  return define(s, MASK, "V_CMP_EQ_U32_e64 0, %%%u" VALU, bits);
}

unsigned divergent_condition(shader *s) {
  unsigned mask = one_in(&s->random, 4) ? pick(s, MASKS, VARIABLE_COUNT) : rare_condition(s, 2);
  while (one_in(&s->random, 3)) {
    const char *operation = one_in(&s->random, 2) ? "S_AND_B@" : "S_OR_B@";
    switch (random_below(&s->random, 4)) {
    case 0: mask = define(s, MASK, "S_AND_B@ %%%u, $exec~" SALU, mask); break;
    case 1: mask = define(s, MASK, "%s %%%u, %%%u" SALU, operation, mask, mask); break;
    case 2: mask = define(s, MASK, "S_XOR_B@ %%%u, -1" SALU, mask); break;
    default: mask = define(s, MASK, "%s %%%u, %%%u" SALU, operation, pick(s, MASKS, VARIABLE_COUNT), mask);
    }
  }
  return mask;
}

void compare_scalars(shader *s) {
  unsigned bits = define(s, SGPR, "S_AND_B32 %%%u, 24" SALU, pick(s, SCALARS, MASKS));
  const char *comparison = one_in(&s->random, 2) ? "S_CMP_LT_U32" : "S_CMP_GE_U32";
  emit(s, "%s %%%u, 16, implicit-def $scc", comparison, bits);
}

unsigned uniform_condition(shader *s) {
  compare_scalars(s);
  return define(s, MASK, "S_CSELECT_B@ -1, 0, implicit $scc");
}

void emit_store(shader *s, unsigned reg) {
  emit(s, "BUFFER_STORE_DWORD_OFFSET_exact %%%u, %%%u, 0, %u, 0, 0" VALU " :: (store (s32), addrspace 8)",
       reg, s->buffer, 4 * choose(s, 0, SLOT_COUNT));
}

static void store_variable(shader *s) { emit_store(s, pick(s, STEERING, SCALARS)); }
static void steer_on(shader *s) {
  mix_into(s, STEERING, DATA, one_in(&s->random, 2) ? pick(s, SCALARS, MASKS) : s->per_quad);
}
static void compute_data(shader *s) { mix_into(s, DATA, SCALARS, pick(s, STEERING, MASKS)); }

static void overwrite_data(shader *s) {
  unsigned source = pick(s, STEERING, DATA);
  assign(s, choose(s, DATA, SCALARS), "V_ADD_U32_e32 7, %%%u" VALU, source);
}

static void load(shader *s) {
  unsigned loaded =
      define(s, VGPR, "BUFFER_LOAD_DWORD_OFFSET %%%u, 0, %u, 0, 0" VALU " :: (load (s32), addrspace 8)",
             s->buffer, 4 * choose(s, 0, SLOT_COUNT));
  mix_into(s, DATA, SCALARS, loaded);
}

static void sample(shader *s) {
  bool steers = s->has_whole_quads && one_in(&s->random, 2);
  unsigned texel = define(s, VGPR,
                          "IMAGE_SAMPLE_V1_V1%s %%%u, %%%u, %%%u, 1, %s0, 0, 0, 0, 0, 0, 0" VALU
                          " :: (dereferenceable invariant load (s32), addrspace 8)",
                          s->is_gfx10 ? "_gfx10" : "", pick(s, STEERING, steers ? DATA : SCALARS), s->image,
                          s->sampler, s->is_gfx10 ? "0, " : "");
  if (steers)
    mix_into(s, STEERING, DATA, texel);
  else if (one_in(&s->random, 2))
    mix_into(s, DATA, SCALARS, texel);
  else
    emit_store(s, texel);
}

static void ask_for_mode(shader *s) {
  if (one_in(&s->random, 2)) {
    const char *pseudo = one_in(&s->random, 2) ? "WQM" : "SOFT_WQM";
    mix_into(s, DATA, SCALARS, define(s, VGPR, "%s %%%u" VALU, pseudo, pick(s, STEERING, SCALARS)));
    return;
  }
  unsigned constant = define(s, VGPR, "V_MOV_B32_e32 %u" VALU, choose(s, 1, 60));
  unsigned sum = define(s, VGPR, "V_ADD_U32_e32 5, %%%u" VALU, constant);
  emit(s, "early-clobber %%%u:" VGPR " = STRICT_%s %%%u" VALU, s->next_reg,
       one_in(&s->random, 2) ? "WWM" : "WQM", sum);
  mix_into(s, DATA, SCALARS, s->next_reg++);
}

static void select_by(shader *s, unsigned mask, unsigned first, unsigned end) {
  mix_into(s, first, end,
           define(s, VGPR, "V_CNDMASK_B32_e64 0, 3, 0, %%%u, %%%u" VALU, pick(s, STEERING, DATA), mask));
}

static void select_lanes(shader *s) { select_by(s, divergent_condition(s), STEERING, SCALARS); }
static void ask_who_lives(shader *s) {
  select_by(s, define(s, MASK, "SI_LIVE_MASK implicit $exec"), DATA, SCALARS);
}

static void set_mask(shader *s) {
  unsigned mask = divergent_condition(s);
  assign(s, choose(s, MASKS, VARIABLE_COUNT), "S_XOR_B@ %%%u, -1" SALU, mask);
}

// One half of the pair is never read, and may never be written.
static void go_through_pair(shader *s) {
  unsigned kept = choose(s, 0, 2);
  unsigned source = pick(s, STEERING, SCALARS);
  unsigned other = one_in(&s->random, 2) ? define(s, VGPR, "IMPLICIT_DEF") : pick(s, STEERING, SCALARS);
  unsigned pair = s->next_reg;
  if (s->is_ssa) {
    define(s, "vreg_64", "REG_SEQUENCE %%%u, %%subreg.sub%u, %%%u, %%subreg.sub%u", source, kept, other,
           !kept);
    pair = define(s, "vreg_64", "COPY %%%u", pair);
  } else {
    emit(s, "undef %%%u.sub%u:vreg_64 = COPY %%%u", s->next_reg++, kept, source);
    emit(s, "%%%u.sub%u:vreg_64 = COPY %%%u", pair, !kept, other);
  }
  mix_into(s, DATA, SCALARS, define(s, VGPR, "COPY %%%u.sub%u", pair, kept));
}

// In SSA form the source may come by way of a VGPR, which makes the scalar code after it illegal.
static void compute_scalar(shader *s) {
  unsigned source = pick(s, SCALARS, MASKS);
  if (s->is_ssa && one_in(&s->random, 3)) {
    source = define(s, VGPR, "V_ADD_U32_e64 %%%u, 9, 0" VALU, source);
    source = define(s, SGPR, "COPY %%%u", source);
  }
  while (one_in(&s->random, 2))
    source = define(s, SGPR, "%s %%%u, 45" SALU, scalar_operation(s), source);
  unsigned variable = choose(s, SCALARS, MASKS);
  assign(s, variable, "S_ADD_I32 %%%u, %%%u" SALU, source, s->now.regs[variable]);
}

static void kill_by_compare(shader *s) {
  // The low bits of the exponent are left to chance, so that some are NaNs.
  unsigned number = define(s, VGPR, "V_OR_B32_e32 %u, %%%u" VALU, one_in(&s->random, 2) ? 0x7e000000 : 0,
                           pick(s, STEERING, DATA));
  emit(s, "SI_KILL_F32_COND_IMM_PSEUDO %%%u, 0, %u, implicit-def dead $vcc" VALU, number, choose(s, 2, 15));
  s->has_whole_quads = false;
}

static void kill_by_mask(shader *s) {
  const char *pseudo = one_in(&s->random, 2) ? "SI_KILL_I1_PSEUDO" : "SI_DEMOTE_I1";
  unsigned victims = rare_condition(s, 8);
  if (one_in(&s->random, 8))
    emit(s, "%s %d, 0" STEERS, pseudo, one_in(&s->random, 2) ? -1 : 0);
  else if (one_in(&s->random, 2))
    emit(s, "%s %%%u, -1" STEERS, pseudo, victims);
  else
    emit(s, "%s %%%u, 0" STEERS, pseudo, define(s, MASK, "S_XOR_B@ %%%u, -1" SALU, victims));
  s->has_whole_quads = false;
}

// Whatever the passes put between the compare and the select must leave $scc alone.
static void keep_scc_live(shader *s) {
  static void (*const between[])(shader * s) = {sample, store_variable, ask_for_mode, compute_data};
  compare_scalars(s);
  while (!one_in(&s->random, 3))
    (one_in(&s->random, 12) ? kill_by_compare : RANDOM_ITEM(&s->random, between))(s);
  unsigned chosen = define(s, SGPR, "S_CSELECT_B32 11, %%%u, implicit $scc", pick(s, SCALARS, MASKS));
  mix_into(s, STEERING, SCALARS, chosen);
}

// A kill in between splits the block, across which the register is then live. PHIs do not allow that.
static void keep_physical_live(shader *s) {
  static void (*const between[])(shader * s) = {sample, store_variable, kill_by_mask, compute_scalar};
  if (s->is_ssa)
    return;
  emit(s, "$vgpr9 = COPY %%%u", pick(s, STEERING, SCALARS));
  emit(s, "$sgpr9 = COPY %%%u", s->per_wave);
  while (!one_in(&s->random, 3))
    RANDOM_ITEM(&s->random, between)(s);
  mix_into(s, DATA, SCALARS, define(s, VGPR, "V_ADD_U32_e32 $sgpr9, $vgpr9" VALU));
}

// The first lane that is on may be a helper.
static void read_first_lane(shader *s) {
  unsigned spread = define(s, VGPR, "V_MOV_B32_e32 %%%u" VALU, pick(s, SCALARS, MASKS));
  if (one_in(&s->random, 2))
    store_variable(s);
  mix_into(s, STEERING, SCALARS, define(s, "sreg_32_xm0", "V_READFIRSTLANE_B32 %%%u" VALU, spread));
}

// Should it have to move to the vector unit, it is split into halves.
static void compute_wide_scalar(shader *s) {
  static const char *const names[] = {"S_AND_B64", "S_OR_B64", "S_XOR_B64", "S_ANDN2_B64", "S_XNOR_B64"};
  unsigned wide = s->next_reg;
  unsigned low = pick(s, SCALARS, MASKS);
  if (s->is_ssa) {
    define(s, "sreg_64", "REG_SEQUENCE %%%u, %%subreg.sub0, %%%u, %%subreg.sub1", low,
           pick(s, SCALARS, MASKS));
  } else {
    emit(s, "undef %%%u.sub0:sreg_64 = COPY %%%u", s->next_reg++, low);
    emit(s, "%%%u.sub1:sreg_64 = COPY %%%u", wide, pick(s, SCALARS, MASKS));
  }
  wide = define(s, "sreg_64", "%s %%%u, -6" SALU, RANDOM_ITEM(&s->random, names), wide);
  unsigned variable = choose(s, SCALARS, MASKS);
  assign(s, variable, "S_ADD_I32 %%%u.sub%u, %%%u" SALU, wide, choose(s, 0, 2), s->now.regs[variable]);
}

// The next ones have few forms, so that a shader often computes the same twice.

static void store_scalar(shader *s, unsigned reg, const char *part) {
  emit_store(s, define(s, VGPR, "V_MOV_B32_e32 %%%u%s" VALU, reg, part));
}

static void take_ballot(shader *s) {
  unsigned ballot = define(s, MASK, "V_CMP_LT_U32_e64 %%%u, %%%u" VALU, s->per_quad, s->per_lane);
  if (one_in(&s->random, 2))
    store_scalar(s, ballot, s->wave_size == 64 ? ".sub0" : "");
  else
    select_by(s, ballot, STEERING, SCALARS);
}

static void read_varying_lane(shader *s) {
  store_scalar(s, define(s, "sreg_32_xm0", "V_READFIRSTLANE_B32 %%%u" VALU, s->per_lane), "");
}

static void select_by_scc(shader *s) {
  compare_scalars(s);
  unsigned chosen = define(s, SGPR, "S_CSELECT_B32 11, 12, implicit $scc");
  store_scalar(s, define(s, SGPR, "S_NOT_B32 %%%u" SALU, chosen), "");
}

static void select_by_vcc(shader *s) {
  emit(s, "V_CMP_LT_U32_e32 %%%u, %%%u, implicit-def $vcc~" VALU, s->per_quad, pick(s, STEERING, DATA));
  emit_store(s, define(s, VGPR, "V_CNDMASK_B32_e32 5, %%%u, implicit $vcc~" VALU, s->per_lane));
}

static void set_constant(shader *s) {
  assign(s, choose(s, DATA, SCALARS), "V_MOV_B32_e32 %u" VALU, choose(s, 1, 3));
}
static void copy_data(shader *s) { emit_store(s, define(s, VGPR, "COPY %%%u", pick(s, DATA, SCALARS))); }

static void mask_lanes(shader *s) {
  static void (*const inside[])(shader * s) = {set_constant, set_constant, store_variable,    compute_data,
                                               load,         take_ballot,  read_varying_lane, copy_data};
  unsigned saved =
      define(s, MASK, "S_AND_SAVEEXEC_B@ %%%u, implicit-def $exec" SALU VALU, rare_condition(s, 2));
  do
    RANDOM_ITEM(&s->random, inside)(s);
  while (one_in(&s->random, 2));
  if (one_in(&s->random, 2))
    emit(s, "$exec~ = S_MOV_B@ %%%u", saved);
  else
    emit(s, "$exec~ = S_OR_B@ $exec~, %%%u" SALU, saved);
  (one_in(&s->random, 2) ? copy_data : compute_data)(s);
}

void emit_statement(shader *s) {
  static void (*const of_lanes[])(shader *
                                  s) = {take_ballot,  read_varying_lane, select_by_scc, select_by_vcc,
                                        set_constant, mask_lanes,        mask_lanes,    load};
  if (s->sees_lanes && one_in(&s->random, 2)) {
    RANDOM_ITEM(&s->random, of_lanes)(s);
    return;
  }
  static void (*const common[])(shader *
                                s) = {store_variable,  store_variable, sample,         sample,       steer_on,
                                      compute_data,    overwrite_data, load,           select_lanes, set_mask,
                                      go_through_pair, compute_scalar, compute_scalar, keep_scc_live};
  static void (*const rare[])(shader * s) = {kill_by_mask,    kill_by_mask,       kill_by_compare,
                                             ask_for_mode,    ask_who_lives,      keep_physical_live,
                                             read_first_lane, compute_wide_scalar};
  (one_in(&s->random, 5) ? RANDOM_ITEM(&s->random, rare) : RANDOM_ITEM(&s->random, common))(s);
}
