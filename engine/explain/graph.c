// -dot: the control-flow graph for Graphviz, with a cluster for each function and a table for each block.
#include "explain/comments.h"
#include "explain/views.h"

typedef struct {
  mf_comments comments;
  mf_buffer text;
} drawing;

// Labels are in Graphviz's dialect of HTML, where a backslash too has a meaning.
static void put_escaped(mf_buffer *out, mf_text text) {
  for (uint32_t n = 0; n < text.length; n++) {
    const unsigned char byte = text.start[n];
    if (byte < ' ')
      mf_put_char(out, ' ');
    else if (byte == '\\')
      mf_put(out, "\\\\");
    else if (strchr("<>&\"[]", byte))
      mf_putf(out, "&#%u;", byte);
    else
      mf_put_char(out, (char)byte);
  }
}

static void put_cell(mf_buffer *out, const char *color, mf_text text) {
  mf_putf(out, "<td align=\"left\" bgcolor=\"%s\">", color);
  put_escaped(out, text);
  mf_put(out, "</td>");
}

static void put_row(drawing *own, const mf_function *f, mf_row row, mf_buffer *scratch) {
  const mf_text facts = mf_comment_on(&own->comments, row);
  const char *color = facts.length ? "#fdf1c7" : "white";
  scratch->count = 0;
  mf_put_row(f, row, scratch);
  mf_put(&own->text, "      <tr>");
  put_cell(&own->text, row.inst ? color : "#dde5f0", mf_buffer_text(scratch));
  put_cell(&own->text, row.inst ? color : "#dde5f0", facts);
  mf_put(&own->text, "</tr>\n");
}

// The function's offset in the input keeps its names apart from those of the others.
static void draw(const mf_watch *watch, mf_print_options *options) {
  (void)options;
  const mf_function *f = watch->f;
  const uint32_t id = f->location.offset;
  drawing *own = watch->state;
  mf_buffer *out = &own->text;
  mf_buffer scratch = {.arena = f->arena};
  out->arena = watch->kept;
  mf_putf(out, "  subgraph cluster_%u {\n    label=<", id);
  put_escaped(out, f->name);
  mf_put(out, ">\n");
  MF_EACH_BLOCK (block, f) {
    mf_putf(out, "    f%u_b%u [label=<<table border=\"1\" cellborder=\"0\" cellspacing=\"0\">\n", id, block);
    put_row(own, f, (mf_row){block, 0}, &scratch);
    MF_EACH_INST (inst, f, block)
      put_row(own, f, (mf_row){block, inst}, &scratch);
    mf_put(out, "    </table>>]\n");
    MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
      mf_putf(out, "    f%u_b%u -> f%u_b%u\n", id, block, id, edge->block);
  }
  mf_put(out, "  }\n");
}

static void finish(void *data, void *states, uint32_t count, mf_buffer *log) {
  mf_pieces *pieces = ((mf_comment_style *)data)->pieces;
  const drawing *drawings = states;
  MF_PUSH(log->arena, *pieces,
          mf_text_of("digraph mir {\n"
                     "  graph [fontname=monospace, color=gray]\n"
                     "  node [shape=plain, fontname=monospace, fontsize=10]\n"));
  for (uint32_t n = 0; n < count; n++)
    MF_PUSH(log->arena, *pieces, mf_buffer_text(&drawings[n].text));
  MF_PUSH(log->arena, *pieces, mf_text_of("}\n"));
}

mf_watcher mf_watch_graph(mf_arena *arena, mf_pieces *pieces) {
  mf_watcher watcher = mf_watch_comments(arena, pieces);
  watcher.state_size = sizeof(drawing);
  watcher.before_print = draw;
  watcher.finish = finish;
  return watcher;
}
