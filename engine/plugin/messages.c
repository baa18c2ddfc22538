// Diagnostics go through LLVM's, so that a compiler shows them as its own. Under -compile, and as JSON, they
// keep mirflow's form. Either way, one about an instruction points at its source, if that is known.
#include <unistd.h>

#include "compile/channel.h"
#include "plugin/diff.h"
#include "plugin/state.h"
#include "support/file.h"
#include "support/scan.h"

static bool is_in_function(const mf_plugin *plugin, mf_location location) {
  return plugin->snapshot && location.source == plugin->snapshot->location.source;
}

static mf_inst inst_at(const mf_plugin *plugin, mf_location location) {
  return is_in_function(plugin, location) ? mf_inst_at_offset(plugin->snapshot, location.offset) : 0;
}

// For LLVM

static void put_for_llvm(mf_buffer *out, mf_line_index *lines, const mf_diagnostic *diagnostic) {
  mf_putf(out, "%s%s", out->count ? "\n  note: " : "", diagnostic->message);
  if (!diagnostic->location.source)
    return;
  mf_position position = mf_position_of(lines, diagnostic->location);
  mf_putf(out, "\n    %s:%u:%u: %.*s", diagnostic->location.source->name, position.line, position.column,
          MF_TEXT_ARGS(mf_text_unindented(position.text)));
}

static void make_message(mf_plugin *plugin, mf_line_index *lines, const mf_diagnostic *first,
                         const mf_diagnostic *end) {
  mf_buffer text = {.arena = lines->arena};
  for (const mf_diagnostic *diagnostic = first; diagnostic < end; diagnostic++)
    put_for_llvm(&text, lines, diagnostic);
  MF_PUSH(
      plugin->arena, plugin->messages,
      (mf_message){first->severity == MF_ERROR, inst_at(plugin, first->location), mf_buffer_string(&text)});
}

// Each error or warning takes its notes along. Gives the rest, which clang would take for warnings.
static mf_reporter make_messages(mf_plugin *plugin, mf_arena *arena) {
  const mf_reporter *reporter = &plugin->reporter;
  mf_line_index lines = {.arena = arena};
  mf_reporter rest = {.items = MF_NEW(arena, mf_diagnostic, reporter->count)};
  for (uint32_t start = 0, end = 1; start < reporter->count; start = end++) {
    while (end < reporter->count && reporter->items[end].severity == MF_NOTE)
      end++;
    if (reporter->items[start].severity <= MF_WARNING)
      make_message(plugin, &lines, reporter->items + start, reporter->items + end);
    else
      while (start < end)
        rest.items[rest.count++] = reporter->items[start++];
  }
  if (reporter->out_of_memory)
    MF_PUSH(plugin->arena, plugin->messages, (mf_message){.is_error = true, .text = "out of memory"});
  return rest;
}

// In mirflow's form

// The file may have changed, or be on another machine. So a source is made up that has the position, and
// nothing there, which shows no excerpt.
static mf_location source_location(mf_arena *arena, mf_source_line place) {
  uint32_t size = place.line - 1 + (place.column ? place.column - 1 : 0);
  char *text = MF_NEW(arena, char, (size_t)size + 1);
  memset(text, ' ', size);
  memset(text, '\n', place.line - 1);
  mf_source *source = MF_NEW(arena, mf_source, 1);
  *source = (mf_source){.name = place.file, .text = {text, size}};
  return (mf_location){source, size, 0};
}

static void render(mf_plugin *plugin, mf_arena *arena, mf_reporter shown) {
  enum { LAST_LINE = 1 << 24 };
  MF_VECTOR(mf_diagnostic) items = {0};
  MF_EACH_ITEM (diagnostic, shown) {
    mf_inst inst = diagnostic->severity == MF_NOTE ? 0 : inst_at(plugin, diagnostic->location);
    mf_source_line place = inst ? plugin->handed->locate(plugin->handed->data, inst) : (mf_source_line){0};
    MF_PUSH(arena, items, *diagnostic);
    if (place.line && place.line < LAST_LINE) {
      MF_LAST(items).location = source_location(arena, place);
      MF_PUSH(arena, items,
              (mf_diagnostic){MF_NOTE, diagnostic->location, mf_format(arena, "in this instruction")});
    }
  }
  shown.items = items.items;
  shown.count = items.count;
  mf_render_diagnostics(&shown, mf_style_of(&plugin->options), &plugin->log);
}

void mf_deliver_messages(mf_plugin *plugin) {
  const mf_options *options = &plugin->options;
  mf_arena *arena = plugin->scratch ? plugin->scratch : plugin->arena;
  mf_buffer printed = {.arena = arena};
  mf_take_printed_lines(&plugin->reporter, &printed);
  if (printed.count && !mf_send_lines(arena, MF_PLUGIN_PRINTED, mf_buffer_text(&printed)))
    mf_put_text(&plugin->log, mf_buffer_text(&printed));
  bool keeps_form = options->compile || mf_style_of(options) == MF_RENDER_JSON;
  if (plugin->reporter.count || plugin->reporter.out_of_memory)
    render(plugin, arena, keeps_form ? plugin->reporter : make_messages(plugin, arena));
  if (plugin->log.count && !(options->compile && mf_send_text(mf_buffer_text(&plugin->log))))
    mf_write_all(STDERR_FILENO, mf_buffer_text(&plugin->log));
  plugin->log.count = 0;
  if (plugin->reporter.errors)
    mf_send_event(MF_PLUGIN_FAILED);
}
