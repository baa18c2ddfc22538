// Holds the table of meanings against something that we did not write. The same IR runs on the host's
// processor, by lli, and on the executor, as llc compiles it for each family of GPUs: once for the vector
// unit, and once for the scalar one.
#include <stdlib.h>

#include "execute/execute.h"
#include "support/file.h"
#include "tests/harness/random.h"
#include "tests/harness/shell.h"

TestSuite(host, .init = shell_set_up, .fini = shell_tear_down);

enum { INPUTS = 256, ARGUMENTS = 3 };

typedef struct {
  const char *name, *suffix; // as IR spells the type, and as the names of intrinsics do
  unsigned bits;
} type;

// Each computes %r from %a, %b and %c. T is their type, S its suffix, and N its elements' size less one.
#define CALL1(name) "%r = call T @llvm." name ".S(T %a)"
#define CALL2(name) "%r = call T @llvm." name ".S(T %a, T %b)"
#define CALL3(name) "%r = call T @llvm." name ".S(T %a, T %b, T %c)"
#define SHIFT(name) "%n = and T %b, N\n%r = " name " T %a, %n"
#define DIVIDE(name) "%h = lshr T %b, ONE\n%d = or T %h, ONE\n%r = " name " T %a, %d"
#define SELECT(test) "%t = " test " T %a, %b\n%r = select BOOL %t, T %c, T %a"
#define THEN(first, second) "%x = " first " T %a, %b\n%r = " second " T %x, %c"
#define CALLS(first, second)                                                                                 \
  "%x = call T @llvm." first ".S(T %a, T %b)\n%r = call T @llvm." second ".S(T %x, T %c)"

static const type integer_types[] = {{"i16", "i16", 16},
                                     {"i32", "i32", 32},
                                     {"i64", "i64", 64},
                                     {"<2 x i16>", "v2i16", 32},
                                     {"<4 x i8>", "v4i8", 32}};
static const char *const integer_bodies[] = {THEN("add", "add"),
                                             THEN("sub", "xor"),
                                             THEN("mul", "add"),
                                             THEN("and", "or"),
                                             THEN("xor", "add"),
                                             THEN("or", "or"),
                                             THEN("xor", "xor"),
                                             SHIFT("shl"),
                                             SHIFT("lshr"),
                                             SHIFT("ashr"),
                                             DIVIDE("udiv"),
                                             DIVIDE("srem"),
                                             SELECT("icmp eq"),
                                             SELECT("icmp ne"),
                                             SELECT("icmp ult"),
                                             SELECT("icmp sle"),
                                             SELECT("icmp sgt"),
                                             SELECT("icmp uge"),
                                             CALLS("umin", "umin"),
                                             CALLS("smax", "smax"),
                                             CALLS("smin", "smax"),
                                             CALLS("umax", "umin"),
                                             CALL2("uadd.sat"),
                                             CALL2("usub.sat"),
                                             CALL2("sadd.sat"),
                                             CALL2("ssub.sat"),
                                             CALL1("ctpop"),
                                             CALL1("bitreverse"),
                                             CALL3("fshl"),
                                             CALL3("fshr"),
                                             "%r = call T @llvm.ctlz.S(T %a, i1 0)",
                                             "%r = call T @llvm.cttz.S(T %a, i1 0)",
                                             "%r = call T @llvm.abs.S(T %a, i1 0)",
                                             "%x = xor T %b, %c\n%y = and T %a, %x\n%r = xor T %y, %c"};

static const type float_types[] = {{"half", "f16", 16},
                                   {"float", "f32", 32},
                                   {"double", "f64", 64},
                                   {"<2 x half>", "v2f16", 32},
                                   {"<2 x float>", "v2f32", 64}};
static const char *const float_bodies[] = {
    "%r = fadd T %a, %b",
    "%r = fsub T %a, %b",
    "%r = fmul T %a, %b",
    "%r = fdiv T %a, %b",
    "%x = call T @llvm.fabs.S(T %a)\n%y = fneg T %b\n%r = fmul T %x, %y",
    CALL3("fma"),
    CALL1("sqrt"),
    CALL1("floor"),
    CALL1("ceil"),
    CALL1("trunc"),
    CALL1("roundeven"),
    CALL1("round"),
    CALL2("copysign"),
    CALLS("minimum", "maximum"),
    CALLS("maximum", "maximum"),
    SELECT("fcmp olt"),
    SELECT("fcmp uge"),
    SELECT("fcmp one"),
    SELECT("fcmp ueq"),
    SELECT("fcmp uno"),
    SELECT("fcmp oge"),
    "%t = call BOOL @llvm.is.fpclass.S(T %a, i32 341)\n%r = select BOOL %t, T %b, T %c"};

// Where types are mixed.
static const struct {
  type type;
  const char *body;
} others[] = {
    {{"i32", "i32", 32}, CALL1("bswap")},
    {{"i32", "i32", 32},
     "%x = sext T %a to i64\n%y = sext T %b to i64\n%z = mul i64 %x, %y\n%h = lshr i64 %z, 32\n%r = trunc "
     "i64 %h to T"},
    {{"i32", "i32", 32}, "%x = and T %a, 16777215\n%y = lshr T %b, 8\n%z = mul T %x, %y\n%r = add T %z, %c"},
    {{"i32", "i32", 32}, "%x = ashr T %a, 8\n%y = ashr T %b, 9\n%r = mul T %x, %y"},
    {{"i32", "i32", 32}, "%x = shl T %a, 5\n%y = ashr T %x, 20\n%z = shl T %b, 3\n%r = add T %y, %z"},
    {{"i32", "i32", 32}, "%x = sitofp T %a to float\n%r = bitcast float %x to T"},
    {{"i32", "i32", 32},
     "%x = and T %a, 65280\n%y = lshr T %x, 8\n%z = uitofp T %y to float\n%r = bitcast float %z to T"},
    {{"i32", "i32", 32}, "%x = bitcast T %a to float\n%r = call T @llvm.fptosi.sat.i32.f32(float %x)"},
    {{"i32", "i32", 32}, "%x = bitcast T %a to float\n%r = call T @llvm.fptoui.sat.i32.f32(float %x)"},
    {{"i64", "i64", 64}, "%x = uitofp T %a to double\n%r = bitcast double %x to T"},
    {{"i64", "i64", 64}, "%x = bitcast T %a to double\n%r = call T @llvm.fptosi.sat.i64.f64(double %x)"},
    {{"i16", "i16", 16}, "%x = sitofp T %a to half\n%r = bitcast half %x to T"},
    {{"float", "f32", 32}, "%x = fptrunc T %a to half\n%r = fpext half %x to T"},
    {{"double", "f64", 64}, "%x = fptrunc T %a to float\n%r = fpext float %x to T"},
    {{"float", "f32", 32},
     "%x = bitcast T %b to i32\n%n = ashr i32 %x, 23\n%r = call T @llvm.ldexp.f32.i32(T %a, i32 %n)"},
    {{"float", "f32", 32}, "%x = call {T, i32} @llvm.frexp.f32.i32(T %a)\n%r = extractvalue {T, i32} %x, 0"},
    {{"float", "f32", 32},
     "%x = fptrunc T %a to half\n%y = fpext half %x to T\n%r = call T @llvm.fma.f32(T %y, T %b, T %c)"},
};

typedef struct {
  type type;
  const char *body;
} operation;

typedef MF_VECTOR(operation) operations;

static operations list_operations(void) {
  operations all = {0};
  for (size_t t = 0; t < MF_COUNT(integer_types); t++)
    for (size_t n = 0; n < MF_COUNT(integer_bodies); n++)
      MF_PUSH(fixture_arena(), all, (operation){integer_types[t], integer_bodies[n]});
  for (size_t t = 0; t < MF_COUNT(float_types); t++)
    for (size_t n = 0; n < MF_COUNT(float_bodies); n++)
      MF_PUSH(fixture_arena(), all, (operation){float_types[t], float_bodies[n]});
  for (size_t n = 0; n < MF_COUNT(others); n++)
    MF_PUSH(fixture_arena(), all, (operation){others[n].type, others[n].body});
  return all;
}

static void put_lines(mf_buffer *out, const char *lines, type t) {
  unsigned count = *t.name == '<' ? (unsigned)(t.name[1] - '0') : 1;
  for (const char *at = lines; *at; at++)
    if (*at == 'T' || *at == 'S') {
      mf_put(out, *at == 'T' ? t.name : t.suffix);
    } else if (*at == 'B') {
      mf_putf(out, count > 1 ? "<%u x i1>" : "i%u", count);
      at += strlen("OOL");
    } else if (*at == 'N' || *at == 'O') {
      unsigned number = *at == 'N' ? t.bits / count - 1 : 1;
      mf_put(out, count > 1 ? mf_format(out->arena, "splat (i%u %u)", t.bits / count, number)
                            : mf_format(out->arena, "%u", number));
      at += *at == 'O' ? strlen("NE") : 0;
    } else {
      mf_put_char(out, *at);
    }
  mf_put_char(out, '\n');
}

// Everything goes in and out as 64 bits. The bits of a NaN are left open, so it comes out as 0.
static void put_function(mf_buffer *out, operation op, const char *name, bool is_scalar) {
  const char *place = is_scalar ? "inreg" : "";
  const char *widening = op.type.bits == 64 ? "bitcast" : "zext";
  mf_putf(out, "define %s i64 @%s(i64 %s %%a64, i64 %s %%b64, i64 %s %%c64) {\n",
          is_scalar ? "amdgpu_ps" : "", name, place, place, place);
  for (int argument = 'a'; argument <= 'c'; argument++)
    mf_putf(out, "%%%c.bits = %s i64 %%%c64 to i%u\n%%%c = bitcast i%u %%%c.bits to %s\n", argument,
            op.type.bits == 64 ? "bitcast" : "trunc", argument, op.type.bits, argument, op.type.bits,
            argument, op.type.name);
  put_lines(out, op.body, op.type);
  put_lines(out,
            strchr(op.type.suffix, 'f')
                ? "%nan = fcmp uno T %r, %r\n%result = select BOOL %nan, T zeroinitializer, T %r"
                : "%result = bitcast T %r to T",
            op.type);
  mf_putf(out, "%%bits = bitcast %s %%result to i%u\n%%wide = %s i%u %%bits to i64\nret i64 %%wide\n}\n",
          op.type.name, op.type.bits, widening, op.type.bits);
}

typedef uint64_t arguments[INPUTS][ARGUMENTS];

static void draw_arguments(arguments values) {
  static const mf_style styles[] = {MF_EDGE_VALUES, MF_RANDOM_BITS, MF_MODEST_FLOATS, MF_WILD_MIXTURE,
                                    MF_MODEST_HALVES};
  random_source random = {1};
  for (unsigned n = 0; n < INPUTS * ARGUMENTS; n++) {
    mf_style style = styles[n / ARGUMENTS % MF_COUNT(styles)];
    uint32_t high = mf_draw(style, random_bits(&random), 5);
    values[n / ARGUMENTS][n % ARGUMENTS] = mf_pair(high, mf_draw(style, random_bits(&random), 5));
  }
}

// A line for each input of each operation.
static const char *run_on_host(operations all, arguments values) {
  mf_buffer ir = {.arena = fixture_arena()};
  mf_putf(&ir, "@format = constant [6 x i8] c\"%%llx\\0A\\00\"\n@values = constant [%d x i64] [",
          INPUTS * ARGUMENTS);
  for (unsigned n = 0; n < INPUTS * ARGUMENTS; n++)
    mf_putf(&ir, "%si64 %lld", n ? ", " : "", (long long)values[n / ARGUMENTS][n % ARGUMENTS]);
  mf_putf(&ir, "]\ndeclare i32 @printf(ptr, ...)\n"
               "define void @print(ptr %%f) {\nentry:\nbr label %%loop\nloop:\n%%n = phi i64 [0, %%entry], "
               "[%%next, %%loop]\n");
  for (int n = 0; n < ARGUMENTS; n++)
    mf_putf(&ir,
            "%%p%d = getelementptr [3 x i64], ptr @values, i64 %%n, i64 %d\n%%v%d = load i64, ptr %%p%d\n", n,
            n, n, n);
  mf_putf(
      &ir,
      "%%r = call i64 %%f(i64 %%v0, i64 %%v1, i64 %%v2)\ncall i32 (ptr, ...) @printf(ptr @format, i64 %%r)\n"
      "%%next = add i64 %%n, 1\n%%more = icmp ult i64 %%next, %d\nbr i1 %%more, label %%loop, label %%end\n"
      "end:\nret void\n}\ndefine i32 @main() {\n",
      INPUTS);
  for (uint32_t n = 0; n < all.count; n++)
    mf_putf(&ir, "call void @print(ptr @f%u)\n", n);
  mf_put(&ir, "ret i32 0\n}\n");
  for (uint32_t n = 0; n < all.count; n++)
    put_function(&ir, all.items[n], mf_format(ir.arena, "f%u", n), false);
  write_file("host.ll", mf_buffer_string(&ir));
  return output_of("lli-22 -O0 host.ll");
}

// Where llc itself promises less than the host gives: it divides halves, and takes their roots, in floats.
static bool is_close_enough(operation op, uint64_t expected, uint64_t found) {
  if (!strstr(op.type.suffix, "f16") || (!strstr(op.body, "fdiv") && !strstr(op.body, "sqrt")))
    return expected == found;
  return abs((int16_t)(expected - found)) <= 1 && abs((int16_t)((expected >> 16) - (found >> 16))) <= 1;
}

static void check_function(const mf_function *f, operation op, bool is_scalar, arguments values,
                           const uint64_t *expected) {
  mf_arena *arena = mf_arena_child(fixture_arena());
  mf_wave *wave = mf_new_wave(arena, mf_decode(arena, f, MF_EXPLICIT_HELPERS), mf_abi_of(arena, f));
  unsigned lanes = is_scalar ? 1 : f->subtarget.wave_size;
  for (unsigned first = 0; first < INPUTS; first += lanes) {
    mf_input input = {.lanes = UINT64_MAX};
    for (unsigned lane = 0; lane < lanes; lane++)
      for (unsigned word = 0; word < 2 * ARGUMENTS; word++)
        MF_PUSH(
            arena, input.given,
            (mf_given){mf_register_spot(mf_word_of_reg(is_scalar ? MF_REG_SGPR0 : MF_REG_VGPR0) + word, lane),
                       values[first + lane][word / 2] >> word % 2 * 32});
    const mf_trace *trace = mf_execute(wave, &input, &(mf_run_options){.step_limit = 100000}, arena);
    cr_assert_eq(
        trace->ending, MF_FINISHED, "%s: %s stops at %s", op.type.name, op.body,
        mf_target_string(MF_NAMES_OPCODE, mf_opcode_of(f, mf_origin_of(trace->x, trace->last)->inst)));
    for (unsigned lane = 0; lane < lanes; lane++) {
      const uint64_t *in = values[first + lane];
      uint64_t found = mf_pair(mf_find_cell(trace, mf_lane_spot(MF_IN_RESULT, lane, 4))->value,
                               mf_find_cell(trace, mf_lane_spot(MF_IN_RESULT, lane, 0))->value);
      if (!is_close_enough(op, expected[first + lane], found)) {
        cr_expect_fail("%.*s, %s: %s\nof %lx, %lx and %lx is %lx on the host, and %lx here",
                       MF_TEXT_ARGS(f->name), op.type.name, op.body, in[0], in[1], in[2],
                       expected[first + lane], found);
        first = INPUTS;
        break;
      }
    }
  }
  mf_arena_free(arena);
}

static void check_processor(const char *processor) {
  need_program("llc-22");
  need_program("lli-22");
  static arguments values;
  operations all = list_operations();
  mf_buffer ir = {.arena = fixture_arena()};
  draw_arguments(values);
  for (uint32_t n = 0; n < 2 * all.count; n++)
    put_function(&ir, all.items[n / 2], mf_format(ir.arena, "%s%u", n % 2 ? "scalar" : "vector", n / 2),
                 n % 2);
  write_file("gpu.ll", mf_buffer_string(&ir));
  output_of("llc-22 -mtriple=amdgcn -mcpu=%s -stop-after=branch-relaxation gpu.ll -o gpu.mir", processor);
  const mf_module *module = mf_read_module(ir.arena, mf_read_file(ir.arena, "gpu.mir"),
                                           (mf_target_options){.cpu = mf_text_of(processor)});
  char *line = (char *)run_on_host(all, values);
  cr_assert_eq(mf_function_count(module), 2 * all.count);
  for (uint32_t n = 0; n < all.count; n++) {
    uint64_t expected[INPUTS];
    for (unsigned input = 0; input < INPUTS; input++)
      expected[input] = strtoull(line, &line, 16);
    for (unsigned is_scalar = 0; is_scalar < 2; is_scalar++)
      check_function(mf_read_function(ir.arena, module, 2 * n + is_scalar), all.items[n], is_scalar, values,
                     expected);
  }
}

Test(host, gfx803_computes_what_the_host_does) { check_processor("gfx803"); }
Test(host, gfx950_computes_what_the_host_does) { check_processor("gfx950"); }
Test(host, gfx1030_computes_what_the_host_does) { check_processor("gfx1030"); }
Test(host, gfx1100_computes_what_the_host_does) { check_processor("gfx1100"); }
Test(host, gfx1200_computes_what_the_host_does) { check_processor("gfx1200"); }
