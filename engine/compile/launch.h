// The launcher: runs a command of clang, llc or lld with the plugin loaded wherever it makes code for the
// GPU.
#ifndef MF_COMPILE_LAUNCH_H
#define MF_COMPILE_LAUNCH_H

#include "compile/tool.h"
#include "support/buffer.h"

// While this is set in its environment, clang's bitcode for the GPU is marked: see plugin/deferred.cpp.
#define MF_DEFERRED_VARIABLE "MIRFLOW_DEFERRED"

typedef struct {
  mf_command command;
  const char *plugin;
  mf_command plugin_options;
  mf_command spec_files; // on which the output depends
} mf_launch;

// The file of its -o, or NULL.
const char *mf_output_of_command(mf_command command);

// The command's exit status. Fails, and leaves no output, if the passes should have run and did not.
int mf_run_launch(const mf_launch *launch, mf_buffer *log);

// Whether the command's result may go there.
bool mf_launch_takes_standard_output(mf_command command);

#endif
