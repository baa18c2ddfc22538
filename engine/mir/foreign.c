// Says what a file is when it is not AMDGPU MIR, and how to get that.
#include "mir/module.h"
#include "support/scan.h"

#define MAKE_MIR "llc -mtriple=amdgcn-amd-amdhsa -mcpu=CPU -stop-before=PASS -o kernel.mir "

static const struct {
  char start[20];
  bool starts_file; // and not just any line
  enum { BITCODE, OBJECT, ARCHIVE, WIDE_TEXT, IR, ASSEMBLY, DUMP, BARE_BODY } kind;
} signs[] = {
    {"BC\xc0\xde", true, BITCODE},
    {"\xde\xc0\x17\x0b", true, BITCODE},
    {"\177ELF", true, OBJECT},
    {"\x1f\x8b", true, ARCHIVE},
    {"\3757zXZ", true, ARCHIVE},
    {"\xff\xfe", true, WIDE_TEXT},
    {"\xfe\xff", true, WIDE_TEXT},
    {"; ModuleID", false, IR},
    {"source_filename", false, IR},
    {"target datalayout", false, IR},
    {"target triple", false, IR},
    {"define ", false, IR},
    {"declare ", false, IR},
    {".text", false, ASSEMBLY},
    {".section", false, ASSEMBLY},
    {".globl", false, ASSEMBLY},
    {".amdgcn_target", false, ASSEMBLY},
    {"s_endpgm", false, ASSEMBLY},
    {"# Machine code for", false, DUMP},
    {"bb.", false, BARE_BODY},
};

static _Noreturn void advise(mf_reporter *reporter, mf_location location, unsigned sign) {
  const char *name = location.source->name;
  if (signs[sign].starts_file)
    location = MF_NOWHERE;
  switch (signs[sign].kind) {
  case BITCODE:
    mf_fail(reporter, location, "%s is LLVM bitcode, not MIR; make MIR with: " MAKE_MIR "%s", name, name);
  case IR: mf_fail(reporter, location, "this is LLVM IR, not MIR; make MIR with: " MAKE_MIR "%s", name);
  case OBJECT:
    mf_fail(reporter, location,
            "%s is compiled code, not MIR; make MIR from its IR with: " MAKE_MIR "kernel.ll", name);
  case ASSEMBLY:
    mf_fail(reporter, location,
            "this is assembly, not MIR; make MIR from its IR with: " MAKE_MIR "kernel.ll");
  case DUMP:
    mf_fail(reporter, location,
            "this is llc's debugging dump, which lacks much of what MIR holds; make MIR with: " MAKE_MIR
            "kernel.ll");
  case ARCHIVE: mf_fail(reporter, location, "%s is compressed; unpack it first", name);
  case WIDE_TEXT:
    mf_fail(reporter, location,
            "%s is UTF-16, and MIR is UTF-8; convert it with: iconv -f UTF-16 -t UTF-8 %s", name, name);
  default:
    mf_fail(reporter, location,
            "these blocks are in no function; indent them, after 'name: f' and 'body: |'");
  }
}

void mf_refuse_foreign(mf_reporter *reporter, const mf_source *source) {
  const char *end = mf_text_end(source->text);
  for (const char *line = source->text.start; line < end; line = mf_line_after(line, end)) {
    mf_text text = mf_text_between(mf_skip_blanks(line), mf_line_after(line, end) - 1);
    if (mf_text_starts(text, "---") || mf_text_starts(text, "name:") || mf_text_starts(text, "body:"))
      return;
    for (unsigned sign = 0; sign < MF_COUNT(signs); sign++)
      if (mf_text_starts(text, signs[sign].start) && (line == source->text.start || !signs[sign].starts_file))
        advise(reporter, mf_locate(source, text), sign);
  }
}

static bool says_nothing(mf_text line) {
  if (mf_text_starts(line, "---") || mf_text_starts(line, "..."))
    line = mf_text_from(line, 3);
  while (line.length && strchr(" \t\r\f|", *line.start))
    line = mf_text_from(line, 1);
  return !line.length || *line.start == '#' || *line.start == ';' || mf_text_starts(line, "%YAML");
}

void mf_refuse_empty(mf_reporter *reporter, const mf_source *source) {
  for (mf_text rest = mf_without_byte_order_mark(source->text), line; mf_take_part(&rest, "\n", &line);)
    if (!says_nothing(line))
      return;
  mf_fail(reporter, MF_NOWHERE, "%s is empty%s; did the program that writes it fail?", source->name,
          source->text.length ? " but for blanks and comments" : "");
}

static void note_invisible(mf_reporter *reporter, mf_location error) {
  static const struct {
    char bytes[4], what[64];
  } invisibles[] = {
      {"\xc2\xa0", "a no-break space, as web pages have; type a plain space"},
      {"\xe2\x80\x8b", "a zero-width space; delete it"},
      {MF_BYTE_ORDER_MARK, "a byte order mark, as joining two files leaves; delete it"},
      {"\033[", "a terminal's colour code; save the text without colours"},
  };
  mf_text text = error.source->text;
  const char *line_feed = memrchr(text.start, '\n', error.offset);
  mf_text line = mf_text_between(line_feed ? line_feed : text.start,
                                 mf_line_after(text.start + error.offset, mf_text_end(text)));
  for (unsigned index = 0; index < MF_COUNT(invisibles); index++) {
    const char *found = mf_text_find(line, invisibles[index].bytes);
    if (found)
      mf_report(reporter, MF_NOTE, mf_locate(error.source, (mf_text){found, 1}), "this is %s",
                invisibles[index].what);
  }
}

void mf_read_or_explain(mf_reporter *reporter, void (*read)(void *data), void *data) {
  if (mf_attempt(reporter, read, data))
    return;
  if (reporter->count && reporter->items[reporter->count - 1].location.source)
    note_invisible(reporter, reporter->items[reporter->count - 1].location);
  mf_give_up(reporter);
}
