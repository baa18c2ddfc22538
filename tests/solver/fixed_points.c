// On random functions, the engine's facts equal those of a naive solver, whatever the order of work and
// rules.
#include "solver/state.h"
#include "solver/visit.h"
#include "support/file.h"
#include "tests/analysis/random_function.h"
#include "tests/harness/fixture.h"

TestSuite(fixed_points, .init = fixture_set_up, .fini = fixture_tear_down);

enum { SEEDS = 150 };

// Between them, the rules read and spread each lattice through merges, chains and long collections.
static const char spec[] =
    "flags F { a, b, c }\n"
    "def seed(i: inst, n: int) = (count(i.earlier) + i.block.number * 7 + count(i.operands)) % n == 0\n"
    "solve {\n"
    "  fact inst.wanted: F     fact inst.dead: bool     fact inst.tainted: F   fact operand.used: lanes\n"
    "  fact block.seen: F      fact block.from: set block   fact inst.depth: flat int   fact reg.read: F\n"
    "  fact func.busy: F       fact inst.ahead: bool    fact block.calm: bool  fact inst.near: bool\n"
    "  start:  inst i if seed(i, 11) => i.wanted += a, i.tainted += b, i.depth += i.block.number\n"
    "  want:   inst i => i.inputs.wanted += i.wanted\n"
    "  taint:  inst i => i.tainted += i.inputs.tainted | (if i.block.seen has (a | b) then c)\n"
    "  unused: inst i if not seed(i, 5) and all(r in i.readers: r.dead) => i.dead += true\n"
    "  lanes:  operand u if u.inst.wanted => u.inputs.used += u.lanes\n"
    "  gather: block k => k.seen += k.insts.wanted | k.insts.tainted\n"
    "  hand:   block k if k.calm => k.insts.wanted += k.seen & b\n"
    "  calm:   block k if all(i in k.insts: i.dead or i.tainted has b) => k.calm += true\n"
    "  reach:  block k if k.seen has a => k.succs.from += k.from | k\n"
    "  deepen: inst i => i.following.depth += i.depth * 1\n"
    "  read:   reg r => r.read += r.uses.inst.wanted, r.defs.inst.tainted += r.read - a\n"
    "  busy:   func => func.busy += join(i in func.insts if i.dead: i.tainted)\n"
    "  ahead:  inst i if any(j in i.later: j.tainted has c) and func.busy => i.ahead += true\n"
    "  near:   inst i if any(j in func.insts: j.dead and j.block == i.block) => i.earlier.near += true\n"
    "  each:   block k for i in k.insts if i.tainted has b => i.near += i.dead, k.succs.seen += i.wanted & "
    "k.seen\n"
    "  rest:   inst i if seed(i, 13) for j in i.later if j.near => j.tainted += j.wanted\n"
    "}\n";

typedef struct {
  mf_run *run;
  mf_buffer text;
} listing;

static void list_node(void *data, mf_base_type anchor, mf_datum node) {
  listing *out = data;
  const mf_program *program = out->run->program;
  for (uint32_t fact = 0; fact < program->facts_count; fact++) {
    if (program->facts[fact].node != anchor)
      continue;
    mf_putf(&out->text, "%s of %u: ", mf_program_text(program, program->facts[fact].name), (unsigned)node);
    mf_show_datum(out->run, program->facts[fact].type, mf_fact_of(out->run, fact, node), &out->text);
    mf_put_char(&out->text, '\n');
  }
}

static void visit_all(mf_run *run, void (*visit)(void *, mf_base_type, mf_datum), void *data) {
  mf_visit all = {visit, data, .wants = {false, true, true, true, true, true}, .opcodes = UINT64_MAX};
  mf_visit_nodes(run->f, run->arena, &all);
}

static void list_facts(void *data, mf_run *run) {
  listing out = {run, {.arena = fixture_arena()}};
  visit_all(run, list_node, &out);
  *(const char **)data = mf_buffer_string(&out.text);
}

static const char *solved(const mf_program *program, mf_function *f, uint64_t shuffle) {
  const char *facts = NULL;
  mf_observer observer = {.data = (void *)&facts, .finished = list_facts, .wants_reasons = shuffle % 2};
  mf_run_program(program, f, &(mf_run_settings){.shuffle = shuffle, .observer = &observer});
  return facts;
}

static void run_all_rules(void *data, mf_base_type anchor, mf_datum node) {
  mf_run *run = data;
  for (const mf_rule *rule = run->program->rules; rule < run->program->rules + run->program->rules_count;
       rule++)
    if (rule->anchor == anchor) {
      run->slots[rule->slot] = node;
      mf_evaluate(run, rule->code);
    }
}

#define COPY_OF(program, table)                                                                              \
  memcpy(mf_allocate(fixture_arena(), (program).table##_count, sizeof *(program).table), (program).table,    \
         (program).table##_count * sizeof *(program).table)

// Every rule at every node, until nothing grows: no worklist, no summaries and no graph.
static const char *solved_naively(mf_program program, mf_function *f) {
  mf_loop *loops = COPY_OF(program, loops);
  for (uint32_t n = 0; n < program.loops_count; n++)
    loops[n].is_summarized = false;
  mf_code *code = COPY_OF(program, code);
  for (uint32_t n = 0; n < program.code_count; n++)
    code[n].kind = code[n].kind == MF_CODE_WATCHED_FACT ? MF_CODE_FACT : code[n].kind;
  program.loops = loops;
  program.code = code;
  mf_run run;
  const mf_run_settings settings = {0};
  mf_start_run(&run, &program, f, &settings);
  run.graph_version = UINT64_MAX;
  for (uint64_t growths = UINT64_MAX; growths != run.growths;) {
    growths = run.growths;
    visit_all(&run, run_all_rules, &run);
  }
  const char *facts = NULL;
  list_facts((void *)&facts, &run);
  return facts;
}

static mf_program with_shuffled_rules(mf_program program, random_source *random) {
  mf_rule *rules = COPY_OF(program, rules);
  for (uint32_t n = 1; n < program.rules_count; n++) {
    uint32_t other = random_below(random, n + 1);
    mf_rule moved = rules[n];
    rules[n] = rules[other];
    rules[other] = moved;
  }
  program.rules = rules;
  return program;
}

static void compare_solvers(void *data) {
  (void)data;
  const mf_source *source = mf_source_of(fixture_arena(), "t.spec", mf_text_of(spec));
  const mf_program *program = mf_compile_spec(fixture_arena(), source, (mf_importer){0});
  unsigned telling = 0;
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    random_source random = {seed};
    mf_function *f = random_function(&random);
    for (uint32_t edits = random_below(&random, 200); edits; edits--)
      edit_at_random(f, &random);
    const char *expected = solved_naively(*program, f);
    mf_program shuffled = with_shuffled_rules(*program, &random);
    cr_assert(strcmp(solved(program, f, 0), expected) == 0, "seed %u", (unsigned)seed);
    cr_assert(strcmp(solved(program, f, seed), expected) == 0, "seed %u, with shuffled work", (unsigned)seed);
    cr_assert(strcmp(solved(&shuffled, f, 0), expected) == 0, "seed %u, with shuffled rules", (unsigned)seed);
    telling += strstr(expected, "a | b | c") && strstr(expected, "false");
  }
  cr_assert_gt(telling, SEEDS / 4, "too few functions have facts of both kinds to tell the solvers apart");
}

Test(fixed_points, equal_those_of_a_naive_solver_in_any_order) { expect_success(compare_solvers, NULL); }
