// Diagnostics as text, for people and for tools.
#ifndef MF_SUPPORT_RENDER_H
#define MF_SUPPORT_RENDER_H

#include "support/buffer.h"

// Remembers where the lines of each source start. Start with (mf_line_index){.arena = arena}.
typedef struct {
  mf_arena *arena;
  MF_VECTOR(struct mf_source_lines) sources;
} mf_line_index;

// The location must have a source.
mf_position mf_position_of(mf_line_index *index, mf_location location);

typedef enum {
  MF_RENDER_PLAIN, // file:line:column, the message, the line and a caret
  MF_RENDER_COLOR, // the same, for a terminal
  MF_RENDER_JSON,  // one object on each line
} mf_render_style;

// Puts all that the reporter holds, but for errors past the first twenty in the styles for people.
void mf_render_diagnostics(const mf_reporter *reporter, mf_render_style style, mf_buffer *out);

// Moves the lines that specs have printed out of the reporter.
void mf_take_printed_lines(mf_reporter *reporter, mf_buffer *out);

// Puts the text and a newline, with '?' for each character that could steer a terminal.
void mf_put_printable_line(mf_buffer *out, const char *text);

// With its quotes. A byte that is not UTF-8 becomes U+FFFD.
void mf_put_json_string(mf_buffer *out, mf_text text);

#endif
