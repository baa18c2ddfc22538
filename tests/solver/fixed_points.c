// On random functions, the engine's facts equal those of a naive solver, whatever the order of work and
// rules.
#include "explain/findings.h"
#include "spec/operations.h"
#include "support/file.h"
#include "support/scan.h"
#include "tests/analysis/random_function.h"
#include "tests/harness/fixture.h"

TestSuite(fixed_points, .init = fixture_set_up, .fini = fixture_tear_down);

enum { SEEDS = 150 };

// Between them, the rules read and spread each lattice through merges, chains and long collections.
static const char declarations[] =
    "flags F { a, b, c }\n"
    "def seed(i: inst, n: int) = (count(i.earlier) + i.block.number * 7 + count(i.operands)) % n == 0\n"
    "solve {\n"
    "  fact inst.wanted: F     fact inst.dead: bool     fact inst.tainted: F   fact operand.used: lanes\n"
    "  fact block.seen: F      fact block.from: set block   fact inst.depth: flat int   fact reg.read: F\n"
    "  fact func.busy: F       fact inst.ahead: bool    fact block.calm: bool  fact inst.near: bool\n"
    "  fact reg.made: F        fact inst.passed: F      fact block.entered: F\n";
static const char rules[] =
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
    "  make:   inst i => i.defs.reg.made += i.wanted | i.uses.reg.made\n"
    "  pass:   inst i if i.result.read => i.passed += i.prev.passed | i.block.entered | i.result.made\n"
    "  enter:  block k => k.entered += k.preds.entered | k.last.tainted, k.first.tainted += k.entered - c\n";

typedef struct {
  mf_run *run;
  mf_buffer text;
} listing;

static void list_finding(void *data, mf_finding finding) {
  listing *out = data;
  const mf_program *program = mf_run_program_of(out->run);
  const mf_fact *fact = &program->facts[finding.fact];
  mf_putf(&out->text, "%s of %u: ", mf_program_text(program, fact->name), finding.node.id);
  mf_show_datum(out->run, fact->type, finding.value, &out->text);
  mf_put_char(&out->text, '\n');
}

static void list_facts(void *data, mf_run *run) {
  listing out = {run, {.arena = fixture_arena()}};
  for (uint32_t fact = 0; fact < mf_run_program_of(run)->facts_count; fact++)
    mf_visit_findings(run, fact, (mf_finding_visitor){list_finding, &out});
  *(const char **)data = mf_buffer_string(&out.text);
}

static const char *solved(const mf_program *program, mf_function *f, mf_run_settings settings,
                          bool wants_reasons) {
  const char *facts = NULL;
  mf_observer observer = {.data = (void *)&facts, .finished = list_facts, .wants_reasons = wants_reasons};
  settings.observer = &observer;
  mf_run_program(program, f, &settings);
  return facts;
}

#define COPY_OF(program, table)                                                                              \
  memcpy(mf_allocate(fixture_arena(), (program).table##_count, sizeof *(program).table), (program).table,    \
         (program).table##_count * sizeof *(program).table)

// It reads facts without asking to be woken, and never remembers a result.
static mf_instruction naive_instruction(mf_instruction instruction, uint32_t next) {
  if (instruction.operation == MF_DO_read_and_flag || instruction.operation == MF_DO_read_and_watch)
    instruction.operation = MF_DO_read_fact;
  if (instruction.operation == MF_DO_inputs || instruction.operation == MF_DO_readers)
    instruction.k = mf_edge_detail(instruction.k >> 1, false);
  if (instruction.operation == MF_DO_recall)
    instruction.operation = MF_DO_jump;
  return instruction.operation == MF_DO_is_short ? (mf_instruction){MF_DO_jump, .otherwise = next}
                                                 : instruction;
}

// Every rule at every node, so many times: no worklist, no dispatch and no summaries.
static const char *swept(mf_program program, mf_function *f, uint32_t times) {
  mf_instruction *instructions = COPY_OF(program, instructions);
  for (uint32_t n = 0; n < program.instructions_count; n++)
    instructions[n] = naive_instruction(instructions[n], n + 1);
  mf_fact *facts = COPY_OF(program, facts);
  for (uint32_t n = 0; n < program.facts_count; n++)
    facts[n].anchor_readers = 0;
  mf_step *solve = COPY_OF(program, steps);
  solve->group_count *= times;
  mf_group *groups = MF_NEW(fixture_arena(), mf_group, solve->group_count);
  for (uint32_t n = 0; n < solve->group_count; n++) {
    groups[n] = program.groups[n % program.groups_count];
    groups[n].starters = groups[n].unfiltered = (UINT64_C(1) << groups[n].member_count) - 1;
  }
  program.instructions = instructions;
  program.facts = facts;
  program.steps = solve;
  program.groups = groups;
  program.groups_count = solve->group_count;
  return solved(&program, f, (mf_run_settings){0}, true);
}

static const char *solved_naively(const mf_program *program, mf_function *f) {
  const char *before = "";
  for (uint32_t times = 4;; times *= 2) {
    const char *facts = swept(*program, f, times);
    if (strcmp(facts, before) == 0 && times > 4)
      return facts;
    before = facts;
  }
}

static const mf_program *with_rules_shuffled(random_source *random) {
  mf_pieces lines = {0};
  for (mf_text rest = mf_text_of(rules), line; mf_take_part(&rest, "\n", &line);)
    MF_PUSH(fixture_arena(), lines, line);
  mf_buffer text = {.arena = fixture_arena()};
  mf_put(&text, declarations);
  while (lines.count) {
    mf_text *chosen = &lines.items[random_below(random, lines.count)];
    mf_putf(&text, "%.*s\n", MF_TEXT_ARGS(*chosen));
    *chosen = MF_POP(lines);
  }
  mf_put(&text, "}");
  return mf_compile_spec(fixture_arena(), mf_source_of(fixture_arena(), "t.spec", mf_buffer_text(&text)),
                         (mf_importer){0});
}

static void compare_solvers(void *data) {
  (void)data;
  unsigned telling = 0;
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    random_source random = {seed};
    mf_function *f = random_function(&random);
    for (uint32_t edits = random_below(&random, 200); edits; edits--)
      edit_at_random(f, &random);
    const mf_program *program = with_rules_shuffled(&random);
    const char *expected = solved_naively(program, f);
    cr_assert(strcmp(solved(program, f, (mf_run_settings){0}, false), expected) == 0, "seed %u",
              (unsigned)seed);
    cr_assert(strcmp(solved(program, f, (mf_run_settings){.shuffle = seed}, seed % 2), expected) == 0,
              "seed %u, with shuffled work", (unsigned)seed);
    cr_assert(strcmp(solved(with_rules_shuffled(&random), f, (mf_run_settings){0}, seed % 2), expected) == 0,
              "seed %u, with shuffled rules", (unsigned)seed);
    telling += strstr(expected, "a | b | c") && strstr(expected, "dead of");
  }
  cr_assert_gt(telling, SEEDS / 4, "too few functions have facts of both kinds to tell the solvers apart");
}

Test(fixed_points, equal_those_of_a_naive_solver_in_any_order) { expect_success(compare_solvers, NULL); }
