// Scalar and vector arithmetic. An opcode's name says what it does: V_ or S_, an operation, then a type.
#include <math.h>

#include "tests/wave/wave.h"

static uint64_t first(uint64_t a, uint64_t b) {
  (void)b;
  return a;
}
static uint64_t inverse(uint64_t a, uint64_t b) {
  (void)b;
  return ~a;
}
static uint64_t quads(uint64_t a, uint64_t b) {
  (void)b;
  return whole_quads(a);
}
static uint64_t add(uint64_t a, uint64_t b) { return a + b; }
static uint64_t subtract(uint64_t a, uint64_t b) { return a - b; }
static uint64_t subtract_first(uint64_t a, uint64_t b) { return b - a; }
static uint64_t multiply(uint64_t a, uint64_t b) { return a * b; }
static uint64_t both(uint64_t a, uint64_t b) { return a & b; }
static uint64_t either(uint64_t a, uint64_t b) { return a | b; }
static uint64_t differ(uint64_t a, uint64_t b) { return a ^ b; }
static uint64_t agree(uint64_t a, uint64_t b) { return ~(a ^ b); }
static uint64_t without(uint64_t a, uint64_t b) { return a & ~b; }
static uint64_t shift_first(uint64_t a, uint64_t b) { return (uint32_t)a >> b % 32; }
static uint64_t shift_second(uint64_t a, uint64_t b) { return shift_first(b, a); }

typedef uint64_t operation(uint64_t a, uint64_t b);

static operation *operation_named(const char *name) {
  static const struct {
    const char *name;
    operation *apply;
  } all[] = {
      {"MOV_", first},        {"NOT_", inverse},
      {"WQM_", quads},        {"ADD_", add},
      {"SUB_", subtract},     {"SUBREV_", subtract_first},
      {"MUL_", multiply},     {"AND_", both},
      {"OR_", either},        {"XOR_", differ},
      {"XNOR_", agree},       {"ANDN2_", without},
      {"LSHR_", shift_first}, {"LSHRREV_", shift_second},
  };
  for (size_t index = 0; index < MF_COUNT(all); index++)
    if (mf_text_starts(mf_text_of(name), all[index].name))
      return all[index].apply;
  return NULL;
}

static unsigned outcomes_named(const char *name) {
  static const char *const by_outcomes[] = {"F_", "EQ_",  "GT_",  "GE_",  "LT_",  "LE_",  "LG_", "O_",
                                            "U_", "NLG_", "NLE_", "NLT_", "NGE_", "NGT_", "NEQ_"};
  for (unsigned outcomes = 0; outcomes < MF_COUNT(by_outcomes); outcomes++)
    if (mf_text_starts(mf_text_of(name), by_outcomes[outcomes]))
      return outcomes;
  return LESS | GREATER; // NE
}

static float as_float(uint64_t bits) {
  return (union {
           uint32_t bits;
           float number;
         }){(uint32_t)bits}
      .number;
}

unsigned compare_floats(uint64_t a, uint64_t b) {
  if (isunordered(as_float(a), as_float(b)))
    return UNORDERED;
  return as_float(a) < as_float(b) ? LESS : as_float(a) > as_float(b) ? GREATER : EQUAL;
}

static unsigned compare_unsigned(uint64_t a, uint64_t b) {
  return (uint32_t)a < (uint32_t)b ? LESS : (uint32_t)a > (uint32_t)b ? GREATER : EQUAL;
}

typedef struct {
  wave *w;
  mf_inst inst;
  const char *name; // after the V_ or S_
  bool is_vector;
  datum a, b;
} computation;

static mf_value named_or(const computation *c, mf_named name, mf_value otherwise) {
  mf_operand operand = mf_named_operand(c->w->f, c->inst, name);
  return operand ? *mf_value_of(c->w->f, operand) : otherwise;
}

static void compare(const computation *c) {
  unsigned outcomes = outcomes_named(c->name + strlen("CMP_"));
  unsigned (*order)(uint64_t a, uint64_t b) = strstr(c->name, "_F32") ? compare_floats : compare_unsigned;
  uint64_t holds = 0;
  for (unsigned lane = 0; lane < c->w->size; lane++)
    holds |= order(c->a.lanes[lane], c->b.lanes[lane]) & outcomes ? lane_bit(lane) : 0;
  if (c->is_vector)
    write_scalar(c->w, named_or(c, MF_NAMED_sdst, vcc_of(c->w)), holds & read_exec(c->w));
  else
    write_scalar(c->w, mf_use(MF_REG_SCC), holds & 1);
}

static void select_lanes(const computation *c, uint64_t takes_b) {
  datum result = {.defined = (c->a.defined & ~takes_b) | (c->b.defined & takes_b)};
  for (unsigned lane = 0; lane < c->w->size; lane++)
    result.lanes[lane] = takes_b & lane_bit(lane) ? c->b.lanes[lane] : c->a.lanes[lane];
  write_value(c->w, operand_of(c->w, c->inst, 0), &result, read_exec(c->w));
}

// The programs read no carry and no overflow, so those only have to be destroyed.
static void write_side_results(const computation *c, uint64_t result) {
  const mf_function *f = c->w->f;
  MF_EACH_OPERAND (operand, f, c->inst) {
    mf_value value = *mf_value_of(f, operand);
    if (mf_is_write(&value) && value.reg == MF_REG_SCC)
      write_scalar(c->w, value, result != 0);
    else if (mf_is_write(&value) && c->is_vector && !is_vector(c->w, &value))
      write_scalar(c->w, value, mf_mix(result));
  }
}

static void calculate(const computation *c, operation *apply) {
  wave *w = c->w;
  uint64_t width = strstr(c->name, "_B64") ? UINT64_MAX : UINT32_MAX;
  datum result = {.defined = c->a.defined & c->b.defined};
  for (unsigned lane = 0; lane < w->size; lane++)
    result.lanes[lane] = apply(c->a.lanes[lane], c->b.lanes[lane]) & width;
  write_value(w, operand_of(w, c->inst, 0), &result, read_exec(w));
  write_side_results(c, result.lanes[0]);
}

static void save_exec(const computation *c, operation *apply) {
  uint64_t old = read_exec(c->w);
  write_scalar(c->w, operand_of(c->w, c->inst, 0), old);
  write_exec(c->w, apply(c->a.lanes[0], old));
  write_side_results(c, read_exec(c->w));
}

bool compute(wave *w, mf_inst inst) {
  mf_text opcode = mf_target_name(MF_NAMES_OPCODE, mf_opcode_of(w->f, inst));
  if (!mf_text_starts(opcode, "V_") && !mf_text_starts(opcode, "S_"))
    return false;
  char name[64] = {0};
  memcpy(name, opcode.start + 2, opcode.length < sizeof name ? opcode.length - 2 : 0);
  computation c = {.w = w, .inst = inst, .name = name, .is_vector = opcode.start[0] == 'V'};
  unsigned first_source = mf_opcode_def_count(mf_opcode_of(w->f, inst));
  c.a = read_value(w, named_or(&c, MF_NAMED_src0, operand_of(w, inst, first_source)));
  c.b = read_value(w, named_or(&c, MF_NAMED_src1, mf_imm(0)));
  operation *apply = operation_named(name);
  if (strstr(name, "CMP_") == name)
    compare(&c);
  else if (strstr(name, "CNDMASK_") == name)
    select_lanes(&c, read_scalar(w, named_or(&c, MF_NAMED_src2, vcc_of(w))));
  else if (strstr(name, "CSELECT_") == name)
    select_lanes(&c, read_scalar(w, mf_use(MF_REG_SCC)) ? 0 : UINT64_MAX);
  else if (apply)
    (strstr(name, "SAVEEXEC") ? save_exec : calculate)(&c, apply);
  else
    return false;
  return true;
}
