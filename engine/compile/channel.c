// The file is text, in which an event is a NUL and then a byte.
#include "compile/channel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"
#include "support/scan.h"

#define CHANNEL_VARIABLE "MIRFLOW_CHANNEL"

mf_channel mf_open_channel(mf_arena *arena, mf_command options) {
  mf_buffer line = {.arena = arena};
  mf_put(&line, MF_OPTIONS_VARIABLE "=");
  MF_EACH_ITEM (word, options) {
    for (const char *at = *word; *at; at++) {
      if (strchr(" \t\r\n\\'\"", *at))
        mf_put_char(&line, '\\');
      mf_put_char(&line, *at);
    }
    mf_put_char(&line, ' ');
  }
  mf_channel channel = {.file = mf_share_text(arena, (mf_text){0})};
  MF_ADD_WORDS(arena, &channel.variables, mf_buffer_string(&line),
               mf_format(arena, CHANNEL_VARIABLE "=%s", channel.file.path));
  return channel;
}

// Each ends in a newline.
static void report_lines(mf_reporter *reporter, mf_text lines) {
  while (lines.length) {
    mf_text line = mf_text_before(lines, "\n");
    mf_report(reporter, MF_PRINTED, MF_NOWHERE, "%.*s", MF_TEXT_ARGS(line));
    lines = mf_text_after(lines, "\n");
  }
}

mf_plugin_answers mf_close_channel(const mf_channel *channel, mf_buffer *log) {
  mf_text rest = mf_read_file(log->arena, channel->file.path)->text;
  close(channel->file.descriptor);
  mf_plugin_answers answers = {0};
  for (mf_text text; (text = mf_text_of(rest.start)).length + 1 < rest.length;
       rest = mf_text_from(rest, text.length + 2)) {
    unsigned event = (unsigned char)rest.start[text.length + 1];
    answers.events |= event;
    if (event == MF_PLUGIN_PRINTED)
      report_lines(mf_arena_reporter(log->arena), text);
    else if (event == MF_PLUGIN_COUNTED)
      answers.clause_counts = text;
    else
      mf_put_text(log, text);
  }
  mf_put_text(log, rest);
  return answers;
}

bool mf_send_text(mf_text text) {
  const char *channel = getenv(CHANNEL_VARIABLE);
  int file = channel ? open(channel, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  if (file < 0)
    return false;
  bool is_sent = mf_write_all(file, text);
  close(file);
  return is_sent;
}

void mf_send_event(mf_plugin_event event) { mf_send_text((mf_text){(char[]){0, (char)event}, 2}); }

// In one write, since several compilers may share the channel.
bool mf_send_lines(mf_arena *arena, mf_plugin_event kind, mf_text lines) {
  mf_buffer framed = {.arena = arena};
  mf_put_text(&framed, (mf_text){(char[]){0, MF_PLUGIN_LOADED}, 2});
  mf_put_text(&framed, lines);
  mf_put_text(&framed, (mf_text){(char[]){0, (char)kind}, 2});
  return mf_send_text(mf_buffer_text(&framed));
}
