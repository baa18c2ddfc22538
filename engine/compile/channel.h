// How mirflow and its plugin talk, across however many programs stand between them. The options go out in
// one variable of the environment, and another names a file to which the plugin appends its answers.
#ifndef MF_COMPILE_CHANNEL_H
#define MF_COMPILE_CHANNEL_H

#include "compile/tool.h"
#include "support/buffer.h"

#define MF_OPTIONS_VARIABLE "MIRFLOW_OPTIONS"

typedef enum {
  MF_PLUGIN_LOADED = 1 << 0,
  MF_PLUGIN_PLACED = 1 << 1, // our passes are in a pipeline for the GPU
  MF_PLUGIN_FAILED = 1 << 2, // and it has said why
  // These two say what the lines since the last event are.
  MF_PLUGIN_PRINTED = 1 << 3,
  MF_PLUGIN_COUNTED = 1 << 4, // see compare/clauses.h
} mf_plugin_event;

// For mirflow.

typedef struct {
  mf_shared_file file;
  mf_command variables; // for the program that is to load the plugin
} mf_channel;

typedef struct {
  unsigned events; // as bits
  mf_text clause_counts;
} mf_plugin_answers;

mf_channel mf_open_channel(mf_arena *arena, mf_command options);
// The plugin's messages go to the log, and what specs printed goes to the log's reporter.
mf_plugin_answers mf_close_channel(const mf_channel *channel, mf_buffer *log);

// For the plugin. They do nothing in a program that mirflow did not start, and are then false.

void mf_send_event(mf_plugin_event event);
bool mf_send_text(mf_text text);
bool mf_send_lines(mf_arena *arena, mf_plugin_event kind, mf_text lines);

#endif
