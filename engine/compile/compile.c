#include "compile/compile.h"

#include <stdlib.h>

#include "compile/channel.h"
#include "compile/restore.h"

// llc makes many small allocations and then exits. With huge pages, a heap that grows in large steps and
// longer free lists, glibc saves it more time than the plugin takes. A user's own setting is left alone.
static void tune_malloc(mf_arena *arena, mf_command *variables) {
  if (!getenv("GLIBC_TUNABLES"))
    MF_PUSH(
        arena, *variables,
        "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc.tcache_count=4096");
}

static mf_command command_for(const mf_compilation *job) {
  mf_arena *arena = job->llvm.arena;
  mf_command command = mf_llc_command(&job->llvm);
  MF_ADD_WORDS(arena, &command, mf_format(arena, "-load-pass-plugin=%s", job->plugin),
               job->is_mir ? "-x=mir" : "-x=ir");
  if (job->product == MF_TO_OBJECT || job->product == MF_TO_CODE_OBJECT)
    MF_PUSH(arena, command, "-filetype=obj");
  // A stop at the last pass makes llc print MIR. The plugin leaves out the passes from the real stop on.
  if (job->product == MF_TO_MIR)
    MF_PUSH(arena, command, "-stop-after=stack-frame-layout");
  // With interprocedural allocation, a callee may save no registers, counting on callers that are compiled
  // after it. Callers that are stopped with their registers allocated would not know.
  if (job->product == MF_TO_MIR)
    MF_PUSH(arena, command, "-enable-ipra=false");
  if (job->path)
    MF_ADD_WORDS(arena, &command, "--", job->path);
  return command;
}

mf_compiled mf_compile(const mf_compilation *job, mf_buffer *log) {
  mf_arena *arena = job->llvm.arena;
  mf_text input = job->is_mir ? mf_prepare_resume(arena, job->input, job->llvm.target) : job->input->text;
  mf_command command = command_for(job);
  mf_channel channel = mf_open_channel(arena, job->plugin_options);
  tune_malloc(arena, &channel.variables);
  mf_tool_result result = mf_run_tool(arena, command, channel.variables, job->path ? (mf_text){0} : input);
  mf_plugin_answers answers = mf_close_channel(&channel, log);
  unsigned events = answers.events;
  if (events & MF_PLUGIN_FAILED)
    mf_give_up(mf_arena_reporter(arena));
  // Asking for the version takes as long as a small compilation, so only a failure pays for it.
  if (!(events & MF_PLUGIN_LOADED))
    mf_check_llc(&job->llvm);
  mf_text code = mf_output_of(arena, command, result, mf_format(arena, "on %s", job->input->name));
  if (!(events & MF_PLUGIN_PLACED))
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            events ? "%s did not run its usual pipeline for AMDGPU, so the passes had no place"
                   : "%s did not load the plugin, so the passes did not run",
            job->llvm.llc);
  return (mf_compiled){job->product == MF_TO_CODE_OBJECT ? mf_link_object(&job->llvm, code) : code,
                       answers.clause_counts};
}
