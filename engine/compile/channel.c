// The file is text, in which an event is a NUL and then a byte.
#include "compile/channel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"

#define CHANNEL_VARIABLE "MIRFLOW_CHANNEL"

const char *mf_open_channel(mf_arena *arena, mf_command options) {
  mf_buffer line = {.arena = arena};
  MF_EACH_ITEM (word, options) {
    for (const char *at = *word; *at; at++) {
      if (strchr(" \t\r\n\\'\"", *at))
        mf_put_char(&line, '\\');
      mf_put_char(&line, *at);
    }
    mf_put_char(&line, ' ');
  }
  const char *channel = mf_shared_file(arena, (mf_text){0});
  if (setenv(MF_OPTIONS_VARIABLE, mf_buffer_string(&line), true) || setenv(CHANNEL_VARIABLE, channel, true))
    mf_fail_out_of_memory(mf_arena_reporter(arena));
  return channel;
}

unsigned mf_read_channel(const char *channel, mf_buffer *log) {
  mf_text rest = mf_read_file(log->arena, channel)->text;
  unsigned events = 0;
  for (mf_text text; (text = mf_text_of(rest.start)).length + 1 < rest.length;
       rest = mf_text_from(rest, text.length + 2)) {
    mf_put_text(log, text);
    events |= (unsigned char)rest.start[text.length + 1];
  }
  mf_put_text(log, rest);
  return events;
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
