#include "cli/builds.h"

#include <sys/stat.h>

#include "cli/home.h"
#include "cli/output.h"
#include "cli/placing.h"
#include "compile/compile.h"
#include "compile/launch.h"
#include "support/file.h"
#include "support/scan.h"

#define TRITON_TRAILER "\n========== SCHEDULING DAG"

#define FAIL(arena, ...) mf_fail(mf_arena_reporter(arena), MF_NOWHERE, __VA_ARGS__)

// Whether another process finds the same bytes under that name.
static bool can_be_read_again(const char *path) {
  struct stat status;
  return path && !mf_names_descriptor(path) && !stat(path, &status) && S_ISREG(status.st_mode);
}

// A pipe gives its spec only once, so the plugin's options are changed to name a copy of it.
static void hand_over_copy(mf_arena *arena, const mf_source *spec, mf_command *words) {
  MF_EACH_ITEM (word, *words) {
    mf_text rest = mf_text_of(*word);
    mf_text head = mf_take_until(&rest, mf_format(arena, "=%s", spec->name));
    if (rest.start && (!rest.length || *rest.start == ','))
      *word = mf_format(arena, "%.*s=%s%.*s", MF_TEXT_ARGS(head), mf_share_text(arena, spec->text).path,
                        MF_TEXT_ARGS(rest));
  }
}

mf_command mf_hand_over(const mf_our_passes *ours, const mf_options *options, mf_command *files) {
  mf_arena *arena = ours->placed->arena;
  mf_command words = {0};
  MF_EACH_ITEM (word, options->for_plugin)
    MF_PUSH(arena, words, *word);
  const mf_spec_finder *finders[] = {&ours->placed->specs, &ours->unplaced->specs};
  for (size_t n = 0; n < MF_COUNT(finders); n++)
    MF_EACH_ITEM (file, finders[n]->files)
      if (can_be_read_again(file->source->name))
        MF_PUSH(arena, *files, mf_absolute_path(arena, file->source->name));
      else
        hand_over_copy(arena, file->source, &words);
  return words;
}

int mf_launch_as_asked(const mf_options *options, mf_buffer *log) {
  mf_launch launch = {.command = options->launched};
  launch.plugin_options = mf_hand_over(mf_place_passes(log->arena, options), options, &launch.spec_files);
  launch.plugin = mf_find_plugin(log->arena);
  return mf_run_launch(&launch, log);
}

// -compile

static bool is_mir(const mf_options *options, const mf_source *input) {
  if (options->language)
    return !strcmp(options->language, "mir");
  return mf_has_suffix(input->name, ".mir") ||
         (!mf_is_bitcode(input->text) && mf_text_find(input->text, "\nbody:") &&
          mf_text_find(input->text, "\nname:"));
}

static mf_llvm choose_llvm(mf_arena *arena, const mf_options *options, const mf_source *input) {
  mf_llvm llvm = {.arena = arena, .llc = options->llc, .target = mf_target_of(options)};
  mf_choose_target(&llvm, input);
  if (!llvm.llc)
    llvm.llc = mf_find_llc(arena);
  MF_EACH_ITEM (step, options->steps)
    if (step->kind == MF_STEP_LLC_OPTION)
      MF_PUSH(arena, llvm.llc_options, step->text);
  return llvm;
}

static void choose_start(mf_arena *arena, mf_options *options, const mf_compilation *job) {
  bool has_start = options->start_before || options->start_after;
  if (!job->is_mir && has_start)
    FAIL(arena, "-start-%s is for MIR, and %s is IR", options->start_before ? "before" : "after",
         job->input->name);
  if (!job->is_mir || has_start)
    return;
  if (!mf_text_find(job->input->text, TRITON_TRAILER))
    FAIL(arena, "%s is MIR, so say with -start-before=PASS which of llc's passes comes next",
         job->input->name);
  options->start_before = "machine-scheduler";
  MF_PUSH(arena, options->for_plugin, "-start-before=machine-scheduler");
}

static mf_product choose_product(const mf_options *options) {
  if (options->stop_before)
    return MF_TO_MIR;
  if (mf_has_suffix(options->output, ".hsaco"))
    return MF_TO_CODE_OBJECT;
  return mf_has_suffix(options->output, ".o") ? MF_TO_OBJECT : MF_TO_ASSEMBLY;
}

static mf_text run_on_text(mf_pipeline *pipeline, const mf_compilation *job, mf_text mir, mf_buffer *log) {
  pipeline->target = job->llvm.target;
  pipeline->print = (mf_print_options){.for_llc = true};
  return mf_join_pieces(log->arena,
                        mf_run_pipeline(pipeline, mf_source_of(log->arena, job->input->name, mir), log));
}

static void run_unplaced_passes(const mf_our_passes *ours, const mf_options *options, mf_compilation *job,
                                mf_buffer *log) {
  job->input =
      mf_source_of(log->arena, job->input->name, run_on_text(ours->unplaced, job, job->input->text, log));
  if (ours->watched == ours->unplaced && options->print_facts)
    mf_put_text(log, job->input->text);
}

mf_compilation mf_compilation_of(mf_arena *arena, const mf_options *options, const mf_source *input) {
  mf_compilation job = {.llvm = choose_llvm(arena, options, input),
                        .input = input,
                        .is_mir = is_mir(options, input),
                        .product = choose_product(options)};
  job.path = !job.is_mir && mf_input_path(options) && can_be_read_again(input->name) ? input->name : NULL;
  job.plugin = mf_find_plugin(arena);
  return job;
}

mf_text mf_compile_as_asked(const mf_options *asked, const mf_source *input, mf_buffer *log) {
  mf_arena *arena = log->arena;
  mf_options options = *asked;
  mf_compilation job = mf_compilation_of(arena, &options, input);
  choose_start(arena, &options, &job);
  const mf_our_passes *ours = mf_place_passes(arena, &options);
  job.plugin_options = mf_hand_over(ours, &options, &(mf_command){0});
  // The plugin writes its messages into a file, and cannot see where they end up.
  if (mf_style_of(&options) == MF_RENDER_COLOR)
    MF_PUSH(arena, job.plugin_options, "-diagnostics=color");
  if (ours->unplaced->passes.count)
    run_unplaced_passes(ours, &options, &job, log);
  mf_text code = mf_compile(&job, log).code;
  return job.product == MF_TO_MIR ? run_on_text(mf_empty_pipeline(arena, &options), &job, code, log) : code;
}
