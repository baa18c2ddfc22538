// How mirflow and its plugin talk, across however many programs stand between them. The options go out in
// one variable of the environment, and another names a file to which the plugin appends its answers.
#ifndef MF_COMPILE_CHANNEL_H
#define MF_COMPILE_CHANNEL_H

#include "compile/tool.h"
#include "support/buffer.h"

#define MF_OPTIONS_VARIABLE "MIRFLOW_OPTIONS"

typedef enum {
  MF_PLUGIN_LOADED = 1 << 0,
  MF_PLUGIN_PLACED = 1 << 1,  // our passes are in a pipeline for the GPU
  MF_PLUGIN_FAILED = 1 << 2,  // and it has said why
  MF_PLUGIN_PRINTED = 1 << 3, // the text since the last event
} mf_plugin_event;

// For mirflow. It sets the environment for the programs that it starts, and returns the channel.
const char *mf_open_channel(mf_arena *arena, mf_command options);
// The events so far, as bits. The texts go to the log, and what specs printed to its reporter.
unsigned mf_read_channel(const char *channel, mf_buffer *log);

// For the plugin. They do nothing in a program that mirflow did not start, and are then false.
void mf_send_event(mf_plugin_event event);
bool mf_send_text(mf_text text);
bool mf_send_printed_lines(mf_arena *arena, mf_text lines);

#endif
