// The control flow of a generated shader, in the structured form that LLVM gives it.
#include "tests/wave/generator.h"

#include "tests/wave/shader.h"

enum { MOST_DEPTH = 4 };

typedef enum { DIVERGENT_IF, DIVERGENT_ELSE, DIVERGENT_LOOP, UNIFORM_IF, UNIFORM_LOOP } region_kind;

// A construct whose body is being generated.
typedef struct {
  region_kind kind;
  variables before;
  unsigned entered_from, first_block, exit;
  unsigned mask, counter;
  // A loop's header needs values from its end, so its PHIs are made last, and put before the rest.
  variables at_header;
  mf_buffer text_before;
} region;

static void start_block(shader *s, unsigned block) {
  mf_putf(&s->text, "  bb.%u:\n", block);
  s->block = block;
}

static bool is_divergent(const region *r) { return r->kind < UNIFORM_IF; }
static unsigned carried_count(const region *r) { return is_divergent(r) ? SCALARS : VARIABLE_COUNT; }

static void copy_scalars(shader *s) {
  for (unsigned variable = SCALARS; !s->is_ssa && variable < VARIABLE_COUNT; variable++)
    s->now.regs[variable] = define(s, class_of_variable(variable), "COPY %%%u", s->now.regs[variable]);
}

// Starts the block where the body meets the path around it.
static void join(shader *s, const region *r) {
  unsigned last = s->block;
  start_block(s, r->exit);
  for (unsigned variable = 0; variable < VARIABLE_COUNT; variable++) {
    if (variable >= carried_count(r))
      s->now.regs[variable] = r->before.regs[variable];
    else if (s->now.regs[variable] != r->before.regs[variable])
      assign(s, variable, "PHI %%%u, %%bb.%u, %%%u, %%bb.%u", r->before.regs[variable], r->entered_from,
             s->now.regs[variable], last);
  }
}

static void enter_side(shader *s, region *r) {
  r->before = s->now;
  r->entered_from = s->block;
  r->first_block = s->next_block++;
  emit(s, "S_BRANCH %%bb.%u", r->first_block);
  start_block(s, r->first_block);
  if (is_divergent(r))
    copy_scalars(s);
}

// The shape that the ANDN2 fold looks for, at times with the condition written again before the branch.
static void branch_on_negated_select(shader *s, unsigned target) {
  unsigned condition = uniform_condition(s);
  unsigned selected = define(s, VGPR, "V_CNDMASK_B32_e64 0, 0, 0, 1, %%%u" VALU, condition);
  if (!s->is_ssa && one_in(&s->random, 3)) {
    emit(s, "%%%u:" MASK " = S_XOR_B@ %%%u, -1" SALU, condition, condition);
    emit_store(s, define(s, VGPR, "V_CNDMASK_B32_e64 0, 5, 0, 6, %%%u" VALU, condition));
  }
  while (one_in(&s->random, 4))
    emit_statement(s);
  unsigned test = define(s, MASK, "V_CMP_NE_U32_e64 1, %%%u" VALU, selected);
  if (one_in(&s->random, 6))
    emit_store(s, define(s, VGPR, "V_CNDMASK_B32_e64 0, 7, 0, 8, %%%u" VALU, test));
  while (one_in(&s->random, 5))
    emit_statement(s);
  emit(s, "$vcc~ = S_AND_B@ $exec~, %%%u" SALU, test);
  emit(s, "S_CBRANCH_VCC%s %%bb.%u, implicit $vcc", one_in(&s->random, 2) ? "NZ" : "Z", target);
}

static void open_if(shader *s, region *r) {
  if (is_divergent(r)) {
    r->mask = define(s, MASK, "SI_IF %%%u, %%bb.%u" STEERS, divergent_condition(s), r->exit);
  } else if (one_in(&s->random, 2)) {
    branch_on_negated_select(s, r->exit);
  } else {
    compare_scalars(s);
    emit(s, "S_CBRANCH_SCC%u %%bb.%u, implicit $scc", random_below(&s->random, 2), r->exit);
  }
  enter_side(s, r);
}

static void open_else(shader *s, region *r) {
  join(s, r);
  r->kind = DIVERGENT_ELSE;
  r->exit = s->next_block++;
  r->mask = define(s, MASK, "SI_ELSE %%%u, %%bb.%u" STEERS, r->mask, r->exit);
  enter_side(s, r);
}

// The counter's low bits count up to 0, so that a lane with rubbish in it leaves the loop too.
static void open_loop(shader *s, region *r) {
  r->mask = define(s, MASK, "S_MOV_B@ 0");
  r->counter = is_divergent(r) ? define(s, VGPR, "V_LSHRREV_B32_e32 3, %%%u" VALU,
                                        one_in(&s->random, 2) ? s->per_quad : pick(s, STEERING, DATA))
                               : define(s, SGPR, "S_LSHR_B32 %%%u, 3" SALU, pick(s, SCALARS, MASKS));
  r->before = s->now;
  r->entered_from = s->block;
  start_block(s, r->first_block = s->next_block++);
  for (unsigned variable = 0; s->is_ssa && variable < carried_count(r); variable++)
    s->now.regs[variable] = s->next_reg++;
  r->at_header = s->now;
  r->text_before = s->text;
  s->text = (mf_buffer){.arena = s->text.arena};
  if (is_divergent(r))
    copy_scalars(s);
}

static void emit_loop_phi(shader *s, const region *r, const char *class, const unsigned regs[3]) {
  if (s->is_ssa)
    emit(s, "%%%u:%s = PHI %%%u, %%bb.%u, %%%u, %%bb.%u", regs[0], class, regs[1], r->entered_from, regs[2],
         s->block);
}

// A value that goes round the loop: at the header, before the loop, and at its end.
static void carry(shader *s, unsigned first, unsigned regs[3]) {
  regs[0] = s->is_ssa ? s->next_reg++ : first;
  regs[1] = first;
  regs[2] = s->is_ssa ? s->next_reg++ : first;
}

static void branch_back(shader *s, const region *r, const unsigned counter[3], const unsigned left[3]) {
  if (is_divergent(r)) {
    emit(s, "%%%u:" VGPR " = V_ADD_U32_e32 1, %%%u" VALU, counter[2], counter[0]);
    unsigned low = define(s, VGPR, "V_AND_B32_e32 3, %%%u" VALU, counter[2]);
    unsigned leaves = define(s, MASK, "V_CMP_EQ_U32_e64 0, %%%u" VALU, low);
    if (one_in(&s->random, 3))
      leaves = define(s, MASK, "S_OR_B@ %%%u, %%%u" SALU, leaves, divergent_condition(s));
    emit(s, "%%%u:" MASK " = SI_IF_BREAK %%%u, %%%u" SALU, left[2], leaves, left[0]);
    emit(s, "SI_LOOP %%%u, %%bb.%u" STEERS, left[2], r->first_block);
  } else {
    emit(s, "%%%u:" SGPR " = S_ADD_I32 %%%u, 1" SALU, counter[2], counter[0]);
    emit(s, "S_CMP_LG_U32 %%%u, 0, implicit-def $scc", define(s, SGPR, "S_AND_B32 %%%u, 3" SALU, counter[2]));
    emit(s, "S_CBRANCH_SCC1 %%bb.%u, implicit $scc", r->first_block);
  }
  emit(s, "S_BRANCH %%bb.%u", r->exit);
}

static void close_loop(shader *s, region *r) {
  unsigned counter[3];
  unsigned left[3];
  carry(s, r->counter, counter);
  carry(s, r->mask, left);
  branch_back(s, r, counter, left);
  mf_buffer body = s->text;
  s->text = r->text_before;
  emit_loop_phi(s, r, is_divergent(r) ? VGPR : SGPR, counter);
  if (is_divergent(r))
    emit_loop_phi(s, r, MASK, left);
  for (unsigned variable = 0; variable < VARIABLE_COUNT; variable++) {
    const unsigned regs[] = {r->at_header.regs[variable], r->before.regs[variable], s->now.regs[variable]};
    if (variable < carried_count(r))
      emit_loop_phi(s, r, class_of_variable(variable), regs);
    else
      s->now.regs[variable] = r->before.regs[variable];
  }
  mf_put_text(&s->text, mf_buffer_text(&body));
  start_block(s, r->exit);
  r->mask = left[2];
}

static bool is_loop(const region *r) { return r->kind == DIVERGENT_LOOP || r->kind == UNIFORM_LOOP; }

static region open_region(shader *s) {
  static const region_kind kinds[] = {DIVERGENT_IF, DIVERGENT_IF, DIVERGENT_IF, DIVERGENT_LOOP,
                                      UNIFORM_IF,   UNIFORM_IF,   UNIFORM_LOOP};
  region r = {.kind = RANDOM_ITEM(&s->random, kinds), .exit = s->next_block++};
  (is_loop(&r) ? open_loop : open_if)(s, &r);
  s->has_whole_quads &= r.kind == UNIFORM_IF;
  return r;
}

// False if the region goes on, with its other side.
static bool close_region(shader *s, region *r) {
  if (r->kind == DIVERGENT_IF && one_in(&s->random, 2)) {
    open_else(s, r);
    return false;
  }
  if (is_loop(r))
    close_loop(s, r);
  else
    join(s, r);
  if (is_divergent(r))
    emit(s, "SI_END_CF %%%u" STEERS, r->mask);
  return true;
}

static void emit_body(shader *s) {
  region regions[MOST_DEPTH];
  unsigned depth = 0;
  for (unsigned budget = 4 + random_below(&s->random, 40); budget || depth; budget -= budget > 0) {
    if (depth && (!budget || one_in(&s->random, 4)))
      depth -= close_region(s, &regions[depth - 1]);
    else if (depth < MOST_DEPTH && one_in(&s->random, 4))
      regions[depth++] = open_region(s);
    else
      emit_statement(s);
  }
}

#define BUFFER "$sgpr4_sgpr5_sgpr6_sgpr7"
#define SAMPLER "$sgpr12_sgpr13_sgpr14_sgpr15"
#define IMAGE "$sgpr16_sgpr17_sgpr18_sgpr19_sgpr20_sgpr21_sgpr22_sgpr23"

static void emit_arguments(shader *s) {
  start_block(s, s->next_block++);
  emit(s, "liveins: $vgpr0, $vgpr1, $sgpr0, $sgpr1, " BUFFER ", " IMAGE ", " SAMPLER);
  unsigned per_lane = s->per_lane = define(s, VGPR, "COPY $vgpr0");
  s->per_quad = define(s, VGPR, "COPY $vgpr1");
  for (unsigned variable = SCALARS; variable < MASKS; variable++)
    s->now.regs[variable] = define(s, SGPR, "COPY $sgpr%u", variable - SCALARS);
  s->per_wave = define(s, SGPR, "COPY $sgpr1");
  s->buffer = define(s, "sgpr_128", "COPY " BUFFER);
  s->image = define(s, "sgpr_256", "COPY " IMAGE);
  s->sampler = define(s, "sgpr_128", "COPY " SAMPLER);
  for (unsigned variable = 0; variable < SCALARS; variable++)
    s->now.regs[variable] = define(s, VGPR, "V_LSHRREV_B32_e32 %u, %%%u" VALU, variable, per_lane);
  for (unsigned variable = MASKS; variable < VARIABLE_COUNT; variable++)
    s->now.regs[variable] = define(s, MASK, "V_CMP_LT_U32_e64 %%%u, %%%u" VALU, s->now.regs[SCALARS],
                                   variable == MASKS ? per_lane : s->per_quad);
}

const char *generate_shader(mf_arena *arena, uint64_t seed, shader_style style) {
  shader s = {.text.arena = arena,
              .random = {seed},
              .is_ssa = style == SSA_SHADER,
              .sees_lanes = style == LANE_SHADER,
              .has_whole_quads = true};
  s.is_gfx10 = !one_in(&s.random, 3);
  s.wave_size = s.is_gfx10 && one_in(&s.random, 2) ? 32 : 64;
  mf_putf(&s.text,
          "--- |\n  define amdgpu_ps void @shader() #0 {\n    unreachable\n  }\n"
          "  attributes #0 = { \"target-cpu\"=\"%s\" \"target-features\"=\"+wavefrontsize%u\" }\n"
          "...\n---\nname: shader\ntracksRegLiveness: true\nbody: |\n",
          s.is_gfx10 ? "gfx1030" : "gfx900", s.wave_size);
  emit_arguments(&s);
  emit_body(&s);
  // Without the last stores, the ends of the last regions are idle.
  bool stores_last = !one_in(&s.random, 4);
  for (unsigned variable = 0; stores_last && variable < SCALARS; variable++)
    if (!one_in(&s.random, 3))
      emit_store(&s, s.now.regs[variable]);
  emit(&s, "S_ENDPGM 0");
  mf_put(&s.text, "...\n");
  return mf_buffer_string(&s.text);
}
