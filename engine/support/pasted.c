#include "support/pasted.h"

#include "support/scan.h"

mf_text mf_line_around(mf_location place) {
  mf_text text = place.source->text;
  const char *line_feed = memrchr(text.start, '\n', place.offset);
  return mf_text_unindented(
      mf_text_before(mf_text_between(line_feed ? line_feed + 1 : text.start, mf_text_end(text)), "\n"));
}

static void note_pasted(mf_reporter *reporter, mf_location error) {
  static const struct {
    char bytes[4], what[64];
  } traces[] = {
      {"\xc2\xa0", "a no-break space, as web pages have; type a plain space"},
      {"\xe2\x80\x8b", "a zero-width space; delete it"},
      {"\xe2\x80\x9c", "a curly quotation mark; type a straight one"},
      {"\xe2\x80\x98", "a curly quotation mark; type a straight one"},
      {MF_BYTE_ORDER_MARK, "a byte order mark, as joining two files leaves; delete it"},
      {"\033[", "a terminal's colour code; save the text without colours"},
  };
  mf_text line = mf_line_around(error);
  for (unsigned index = 0; index < MF_COUNT(traces); index++) {
    const char *found = mf_text_find(line, traces[index].bytes);
    if (found)
      mf_report(reporter, MF_NOTE, mf_locate(error.source, (mf_text){found, 1}), "this is %s",
                traces[index].what);
  }
}

void mf_read_or_explain(mf_reporter *reporter, void (*read)(void *data), void *data) {
  if (mf_attempt(reporter, read, data))
    return;
  if (reporter->count && reporter->items[reporter->count - 1].location.source)
    note_pasted(reporter, reporter->items[reporter->count - 1].location);
  mf_give_up(reporter);
}
