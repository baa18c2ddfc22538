#include "compile/compile.h"

#include "compile/channel.h"
#include "compile/restore.h"
#include "driver/pipeline.h"
#include "support/file.h"

// State is restored in MIR as llc prints it, so the user's goes through llc once with no pass.
static mf_text prepare_to_resume(const mf_compilation *job, mf_buffer *log) {
  mf_arena *arena = log->arena;
  mf_pipeline respell = mf_pipeline_make(arena);
  respell.target = job->llvm.target;
  respell.print.for_llc = true;
  mf_text mir = mf_join_pieces(arena, mf_run_pipeline(&respell, job->input, log));
  mf_command command = mf_llc_command(&job->llvm);
  MF_ADD_WORDS(arena, &command, "-x=mir", "-run-pass=none");
  mf_tool_result result = mf_run_tool(arena, command, mir);
  mf_check_llc(&job->llvm);
  mir = mf_output_of(arena, command, result, mf_format(arena, "on %s", job->input->name));
  if (mf_count_machine_functions(mir) != mf_function_count(mf_read_module(arena, job->input, respell.target)))
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "llc drops a machine function of %s, as it does when the IR only declares it", job->input->name);
  mf_text name = mf_find_realigned_function(mir);
  if (name.length && strstr(mir.start, "isCalleeSavedInfoValid: true"))
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "'%.*s' realigns its stack, and llc would give it too little scratch memory if it resumed after "
            "prologepilog; stop it only before register allocation",
            MF_TEXT_ARGS(name));
  mf_buffer restored = {.arena = arena};
  mf_restore_state(mir, &restored);
  const mf_source *source = mf_source_of(arena, job->input->name, mf_buffer_text(&restored));
  return mf_join_pieces(arena, mf_run_pipeline(&respell, source, log));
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
  // after it. Callers that were stopped and resumed would not know.
  if (job->product == MF_TO_MIR || job->is_mir)
    MF_PUSH(arena, command, "-enable-ipra=false");
  if (job->path)
    MF_ADD_WORDS(arena, &command, "--", job->path);
  return command;
}

mf_text mf_compile(const mf_compilation *job, mf_buffer *log) {
  mf_arena *arena = log->arena;
  mf_text input = job->is_mir ? prepare_to_resume(job, log) : job->input->text;
  mf_command command = command_for(job);
  const char *channel = mf_open_channel(arena, job->plugin_options);
  mf_tool_result result = mf_run_tool(arena, command, job->path ? (mf_text){0} : input);
  unsigned events = mf_read_channel(channel, log);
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
  return job->product == MF_TO_CODE_OBJECT ? mf_link_object(&job->llvm, code) : code;
}
