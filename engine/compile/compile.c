#include "compile/compile.h"

#include "compile/abi.h"
#include "compile/restore.h"
#include "support/file.h"

typedef struct {
  mf_llvm *llvm;
  mf_arena *arena;
  const mf_compile_plan *plan;
  mf_buffer *log;
  const char *input_name;

  const mf_source *code; // IR, MIR or assembly
  int position;
  bool is_respelled, is_restored;
  uint32_t function_count;
  // Unbroken runs, from the IR and across register allocation, to set the result against.
  mf_llc_run plain, allocation;
} compilation;

static int last_position(const compilation *job) { return (int)job->llvm->passes.count; }

static void set_mir(compilation *job, mf_text text) {
  mf_text next = job->llvm->passes.items[job->position];
  mf_source *source = MF_NEW(job->arena, mf_source, 1);
  *source = (mf_source){mf_format(job->arena, "%s (before %.*s)", job->input_name, MF_TEXT_ARGS(next)), text};
  job->code = source;
}

static void run_ours(compilation *job, const mf_pipeline *pipeline) {
  set_mir(job, mf_join_pieces(job->arena, mf_run_pipeline(pipeline, job->code, job->log)));
  job->is_respelled = true;
}

static void take_mir_of_llc(compilation *job, mf_text mir) {
  mf_buffer restored = {.arena = job->arena};
  mf_restore_state(mir, &restored);
  set_mir(job, (mf_text){mf_buffer_string(&restored), restored.count});
  job->is_respelled = false;
  job->is_restored = true;
  job->function_count = mf_count_machine_functions(mir);
}

static void check_stack_alignment(const compilation *job) {
  mf_text name = mf_find_realigned_function(job->code->text);
  if (name.length)
    mf_fail(mf_arena_reporter(job->arena), MF_NOWHERE,
            "'%.*s' realigns its stack, and llc would give it too little scratch memory if it resumed after "
            "prologepilog; stop it only before register allocation",
            MF_TEXT_ARGS(name));
}

static void start_second_opinions(compilation *job, mf_leg leg) {
  mf_llc_passes passes = job->llvm->passes;
  mf_leg to_the_end = {leg.from, last_position(job)};
  if (leg.to == to_the_end.to || job->plan->product == MF_TO_MIR)
    return;
  if (leg.from == MF_BEFORE_SELECTION)
    mf_start_llc(job->llvm, &job->plain, to_the_end, job->code);
  else if (!mf_is_after_allocation(passes, leg.from) && mf_is_after_allocation(passes, leg.to))
    mf_start_llc(job->llvm, &job->allocation, to_the_end, job->code);
}

static void run_leg(compilation *job, mf_leg leg) {
  if (leg.from != MF_BEFORE_SELECTION && !job->is_respelled)
    run_ours(job, job->plan->no_passes);
  if (leg.from != leg.to && mf_is_after_allocation(job->llvm->passes, leg.from))
    check_stack_alignment(job);
  start_second_opinions(job, leg);
  job->code = mf_run_llc(job->llvm, leg, job->code);
  job->position = leg.to;
  if (leg.to < last_position(job))
    take_mir_of_llc(job, job->code->text);
}

// State is restored in MIR as llc prints it, so the user's goes through llc once with no pass.
static void reprint_input(compilation *job) {
  if (!job->is_respelled)
    run_ours(job, job->plan->no_passes);
  const mf_module *module = mf_read_module(job->arena, job->code, job->plan->no_passes->target);
  run_leg(job, (mf_leg){job->position, job->position});
  if (job->function_count != mf_function_count(module))
    mf_fail(mf_arena_reporter(job->arena), MF_NOWHERE,
            "llc drops a machine function of %s, as it does when the IR only declares it", job->input_name);
}

static void advance(compilation *job, int position) {
  if (job->position < position && job->position != MF_BEFORE_SELECTION && !job->is_restored)
    reprint_input(job);
  while (job->position < position)
    run_leg(job, mf_next_leg(job->llvm->passes, job->position, position));
}

static void check_assembly(compilation *job) {
  mf_text assembly = job->code->text;
  if (mf_count_assembled_functions(assembly) < job->function_count)
    mf_fail(mf_arena_reporter(job->arena), MF_NOWHERE, "llc dropped a function of %s on resuming",
            job->input_name);
  const mf_source *same_registers = NULL;
  if (job->plain.tool.process) {
    const mf_source *plain = mf_finish_llc(job->llvm, &job->plain);
    mf_check_abi(job->arena, assembly, plain->text);
    if (mf_is_after_allocation(job->llvm->passes, job->plan->stops.items[0].position))
      same_registers = plain;
  }
  if (job->allocation.tool.process)
    same_registers = mf_finish_llc(job->llvm, &job->allocation);
  if (same_registers) {
    mf_buffer restored = {.arena = job->arena};
    mf_restore_spill_counts(assembly, same_registers->text, &restored);
    job->code = mf_source_of(job->arena, job->code->name, mf_buffer_text(&restored));
  }
}

static void follow_plan(void *data) {
  compilation *job = data;
  const mf_compile_plan *plan = job->plan;
  MF_EACH_ITEM (stop, plan->stops) {
    advance(job, stop->position);
    job->position += stop->replaces;
    run_ours(job, stop->pipeline);
  }
  if (plan->product == MF_TO_MIR) {
    advance(job, plan->end);
    run_ours(job, plan->no_passes);
    return;
  }
  advance(job, last_position(job));
  check_assembly(job);
  if (plan->product != MF_TO_ASSEMBLY)
    job->code = mf_assemble(job->llvm, job->code->text);
  if (plan->product == MF_TO_CODE_OBJECT)
    job->code = mf_link_object(job->llvm, job->code->text);
}

mf_text mf_compile(mf_llvm *llvm, const mf_compile_plan *plan, const mf_source *input, mf_buffer *log) {
  compilation job = {.llvm = llvm,
                     .arena = llvm->arena,
                     .plan = plan,
                     .log = log,
                     .input_name = input->name,
                     .code = input,
                     .position = plan->start};
  if (mf_attempt(mf_arena_reporter(job.arena), follow_plan, &job))
    return job.code->text;
  mf_abandon_tool(&llvm->foreground);
  mf_abandon_tool(&job.plain.tool);
  mf_abandon_tool(&job.allocation.tool);
  mf_give_up(mf_arena_reporter(job.arena));
}
