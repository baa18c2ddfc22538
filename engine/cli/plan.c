#include "cli/plan.h"

#include "cli/setup.h"
#include "compile/compile.h"
#include "support/scan.h"

#define TRITON_TRAILER "\n========== SCHEDULING DAG"

// At one position, what follows the pass before comes first, and a replacement comes last.
typedef enum { AFTER_PREVIOUS, BEFORE_NEXT, INSTEAD_OF_NEXT, SLOTS_AT_A_POSITION } slot_kind;

typedef struct {
  mf_arena *arena;
  const mf_options *options;
  mf_llvm llvm;
  mf_compile_plan plan;
  mf_pipeline **slots; // for each position and kind; NULL where nothing runs
  mf_pipeline *loose;  // the passes that follow no -before or -after
} planner;

#define FAIL(planner, ...) mf_fail(mf_arena_reporter((planner)->arena), MF_NOWHERE, __VA_ARGS__)

static bool has_suffix(const char *path, const char *suffix) {
  const char *dot = path ? strrchr(path, '.') : NULL;
  return dot && !strcmp(dot, suffix);
}

static bool is_bitcode(mf_text text) { return mf_text_starts(text, "BC\xc0\xde"); }

static bool is_mir(const mf_options *options, const mf_source *input) {
  if (options->language)
    return !strcmp(options->language, "mir");
  return has_suffix(input->name, ".mir") ||
         (!is_bitcode(input->text) && mf_text_find(input->text, "\nbody:") &&
          mf_text_find(input->text, "\nname:"));
}

// llc would compile for the host, or for no processor in particular, and say nothing.
static mf_target_options choose_target(const planner *p, const mf_source *input) {
  mf_target_options target = mf_target_of(p->options);
  mf_text triple = mf_text_before(mf_value_after(input->text, "target triple = \""), "\"");
  if (!target.triple.length)
    target.triple = triple.length || !target.allows_generic ? triple : mf_text_of("amdgcn");
  if (!target.triple.length && !is_bitcode(input->text))
    FAIL(p, "%s has no target triple of AMDGPU; give one, such as -mtriple=amdgcn-amd-amdhsa", input->name);
  mf_check_triple(p->arena, target.triple, MF_NOWHERE);
  if (!target.cpu.length)
    target.cpu = mf_text_before(mf_value_after(input->text, "\"target-cpu\"=\""), "\"");
  if (!target.cpu.length)
    FAIL(p, "-compile needs a processor; give one, such as -mcpu=gfx942");
  mf_subtarget_make(target.triple, target.cpu, target.features, mf_arena_reporter(p->arena), MF_NOWHERE);
  return target;
}

static int find_position(const planner *p, const char *name) {
  return mf_find_llc_pass(p->arena, p->llvm.passes, mf_text_of(name));
}

static int choose_start(const planner *p, const mf_source *input) {
  const char *before = p->options->start_before;
  const char *after = p->options->start_after;
  if (before && after)
    FAIL(p, "give -start-before or -start-after, not both");
  if (!is_mir(p->options, input)) {
    if (before || after)
      FAIL(p, "-start-%s is for MIR, and %s is IR", before ? "before" : "after", input->name);
    return MF_BEFORE_SELECTION;
  }
  if (!before && !after && !mf_text_find(input->text, TRITON_TRAILER))
    FAIL(p, "%s is MIR, so say with -start-before=PASS which of llc's passes comes next", input->name);
  int start = after ? find_position(p, after) + 1 : find_position(p, before ? before : "machine-scheduler");
  mf_check_resumable(p->arena, p->llvm.passes, start);
  return start;
}

static mf_product choose_product(const mf_options *options) {
  if (options->stop_before)
    return MF_TO_MIR;
  if (has_suffix(options->output, ".hsaco"))
    return MF_TO_CODE_OBJECT;
  return has_suffix(options->output, ".o") ? MF_TO_OBJECT : MF_TO_ASSEMBLY;
}

static mf_pipeline *new_pipeline(const planner *p) {
  mf_pipeline *pipeline = mf_empty_pipeline(p->arena, p->options);
  pipeline->target = p->llvm.target;
  pipeline->print = (mf_print_options){.for_llc = true};
  return pipeline;
}

static bool is_on_the_way(const planner *p, int position, slot_kind kind) {
  return position >= p->plan.start && position + (kind == INSTEAD_OF_NEXT) <= p->plan.end;
}

static mf_pipeline *pipeline_at(planner *p, int position, slot_kind kind) {
  mf_check_resumable(p->arena, p->llvm.passes, position);
  if (kind == INSTEAD_OF_NEXT)
    mf_check_resumable(p->arena, p->llvm.passes, position + 1);
  mf_pipeline **slot = &p->slots[position * SLOTS_AT_A_POSITION + kind];
  return *slot ? *slot : (*slot = new_pipeline(p));
}

static mf_pipeline *pipeline_beside(planner *p, mf_command_step step) {
  slot_kind kind = step.kind == MF_STEP_AFTER ? AFTER_PREVIOUS : BEFORE_NEXT;
  int position = find_position(p, step.text) + (kind == AFTER_PREVIOUS);
  if (!is_on_the_way(p, position, kind))
    FAIL(p, "%s is not between the start and the end of this compilation", step.text);
  return pipeline_at(p, position, kind);
}

static bool moves_the_place(mf_command_step step) {
  return step.kind == MF_STEP_BEFORE || step.kind == MF_STEP_AFTER || step.kind == MF_STEP_REPLACE;
}

static void check_followed_by_pass(const planner *p, const mf_command_step *place) {
  for (const mf_command_step *step = place + 1;
       step <= &MF_LAST(p->options->steps) && !moves_the_place(*step); step++)
    if (step->kind == MF_STEP_PASSES || step->kind == MF_STEP_SPEC)
      return;
  FAIL(p, "-%s=%s must be followed by the -spec or -run-pass to run there",
       place->kind == MF_STEP_AFTER ? "after" : "before", place->text);
}

static void place_steps(planner *p) {
  mf_pipeline *current = p->loose;
  MF_EACH_ITEM (step, p->options->steps) {
    if (step->kind == MF_STEP_REPLACE) {
      current = p->loose;
    } else if (moves_the_place(*step)) {
      current = pipeline_beside(p, *step);
      check_followed_by_pass(p, step);
    }
    mf_add_step(current, *step);
  }
}

// The spec in that file if there is one, or a loose spec of that name, or else the built-in pass.
static mf_pass take_replacement(planner *p, mf_text name, mf_text file) {
  if (file.start) {
    mf_add_step(p->loose, (mf_command_step){MF_STEP_SPEC, mf_copy_text(p->arena, file)});
    return MF_POP(p->loose->passes);
  }
  MF_EACH_ITEM (pass, p->loose->passes)
    if (mf_text_is(name, pass->name)) {
      mf_pass taken = *pass;
      memmove(pass, pass + 1, (size_t)(&MF_LAST(p->loose->passes) - pass) * sizeof *pass);
      p->loose->passes.count--;
      return taken;
    }
  return mf_find_pass(p->arena, name);
}

// The request is PASS or PASS=FILE.
static void replace_every_run(planner *p, mf_text request) {
  mf_text name = mf_text_before(request, "=");
  mf_find_llc_pass(p->arena, p->llvm.passes, name);
  mf_pass pass = take_replacement(p, name, mf_text_after(request, "="));
  bool is_met = false;
  for (int position = 0; position < (int)p->llvm.passes.count; position++) {
    if (!mf_text_equal(p->llvm.passes.items[position], name) || !is_on_the_way(p, position, INSTEAD_OF_NEXT))
      continue;
    mf_pipeline *pipeline = pipeline_at(p, position, INSTEAD_OF_NEXT);
    if (pipeline->passes.count)
      FAIL(p, "%.*s is replaced twice", MF_TEXT_ARGS(name));
    MF_PUSH(p->arena, pipeline->passes, pass);
    is_met = true;
  }
  if (!is_met)
    FAIL(p, "%.*s is not between the start and the end of this compilation", MF_TEXT_ARGS(name));
}

static void place_replacements(planner *p) {
  MF_EACH_ITEM (step, p->options->steps)
    for (mf_text rest = mf_text_of(step->text), name;
         step->kind == MF_STEP_REPLACE && mf_take_part(&rest, ",", &name);)
      replace_every_run(p, name);
  if (p->loose->passes.count && p->plan.start == MF_BEFORE_SELECTION)
    FAIL(p, "say where %s runs: put -before=PASS or -after=PASS before it", p->loose->passes.items[0].name);
}

static void list_stops(planner *p) {
  mf_pipelines pipelines = {0};
  if (p->loose->passes.count) {
    MF_PUSH(p->arena, p->plan.stops, (mf_stop){p->plan.start, false, p->loose});
    MF_PUSH(p->arena, pipelines, p->loose);
  }
  for (int slot = 0; slot < (int)p->llvm.passes.count * SLOTS_AT_A_POSITION; slot++) {
    if (!p->slots[slot])
      continue;
    MF_PUSH(
        p->arena, p->plan.stops,
        (mf_stop){slot / SLOTS_AT_A_POSITION, slot % SLOTS_AT_A_POSITION == INSTEAD_OF_NEXT, p->slots[slot]});
    MF_PUSH(p->arena, pipelines, p->slots[slot]);
  }
  mf_finish_pipelines(p->arena, pipelines, p->options);
}

static void open_llvm(planner *p, const mf_source *input) {
  p->llvm = (mf_llvm){.arena = p->arena, .llc = p->options->llc, .target = choose_target(p, input)};
  MF_EACH_ITEM (step, p->options->steps)
    if (step->kind == MF_STEP_LLC_OPTION)
      MF_PUSH(p->arena, p->llvm.llc_options, step->text);
  mf_open_llvm(&p->llvm);
}

mf_text mf_compile_as_asked(const mf_options *options, const mf_source *input, mf_buffer *log) {
  planner p = {.arena = log->arena, .options = options};
  open_llvm(&p, input);
  p.loose = new_pipeline(&p);
  p.plan = (mf_compile_plan){
      .start = choose_start(&p, input),
      .end = options->stop_before ? find_position(&p, options->stop_before) : (int)p.llvm.passes.count,
      .product = choose_product(options),
      .no_passes = new_pipeline(&p),
  };
  if (p.plan.end < p.plan.start)
    FAIL(&p, "%s comes before the start of this compilation", options->stop_before);
  p.slots = MF_NEW(p.arena, mf_pipeline *, (size_t)p.llvm.passes.count * SLOTS_AT_A_POSITION);
  place_steps(&p);
  place_replacements(&p);
  list_stops(&p);
  return mf_compile(&p.llvm, &p.plan, input, log);
}
