// Says what a file is when it is not the AMDGPU MIR or the spec that it was given as, and how to get that.
#include <ctype.h>

#include "mir/module.h"
#include "support/pasted.h"
#include "support/scan.h"

#define MAKE_MIR "llc -mtriple=amdgcn-amd-amdhsa -mcpu=CPU -stop-before=PASS -o kernel.mir "

typedef enum {
  NOT_FOREIGN,
  BITCODE,
  OBJECT,
  ARCHIVE,
  WIDE_TEXT,
  IR,
  ASSEMBLY,
  SOURCE,
  LOG,
  DUMP,
  SLOT_INDEX,
  BARE_BODY,
  FENCE,
  SPEC,
  MESSAGE,
} foreign_kind;

typedef enum { STARTS_FILE, STARTS_LINE, IN_CODE } sign_place;

static const struct {
  char text[20];
  sign_place place;
  foreign_kind kind;
} signs[] = {
    {"BC\xc0\xde", STARTS_FILE, BITCODE},
    {"\xde\xc0\x17\x0b", STARTS_FILE, BITCODE},
    {"\177ELF", STARTS_FILE, OBJECT},
    {"__CLANG_OFFLOAD", STARTS_FILE, OBJECT},
    {"\x1f\x8b", STARTS_FILE, ARCHIVE},
    {"\3757zXZ", STARTS_FILE, ARCHIVE},
    {"\x28\xb5\x2f\xfd", STARTS_FILE, ARCHIVE},
    {"PK\3\4", STARTS_FILE, ARCHIVE},
    {"\xff\xfe", STARTS_FILE, WIDE_TEXT},
    {"\xfe\xff", STARTS_FILE, WIDE_TEXT},
    {"; ModuleID", STARTS_LINE, IR},
    {"source_filename", STARTS_LINE, IR},
    {"target datalayout", STARTS_LINE, IR},
    {"target triple", STARTS_LINE, IR},
    {"define ", STARTS_LINE, IR},
    {"declare ", STARTS_LINE, IR},
    {".text", STARTS_LINE, ASSEMBLY},
    {".section", STARTS_LINE, ASSEMBLY},
    {".globl", STARTS_LINE, ASSEMBLY},
    {".amdgcn_target", STARTS_LINE, ASSEMBLY},
    {"s_endpgm", STARTS_LINE, ASSEMBLY},
    {"#include", STARTS_LINE, SOURCE},
    {"#pragma", STARTS_LINE, SOURCE},
    {"#define", STARTS_LINE, SOURCE},
    {"__kernel", IN_CODE, SOURCE},
    {"kernel void", IN_CODE, SOURCE},
    {"__global", IN_CODE, SOURCE},
    {"__device__", IN_CODE, SOURCE},
    {"*** IR Dump", STARTS_LINE, LOG},
    {"; *** IR Dump", STARTS_LINE, LOG},
    {"# *** IR Dump", STARTS_LINE, LOG},
    {"# Machine code for", STARTS_LINE, DUMP},
    {"Function Live Ins:", STARTS_LINE, DUMP},
    {"bb.", STARTS_LINE, BARE_BODY},
    {"```", STARTS_LINE, FENCE},
    {"~~~", STARTS_LINE, FENCE},
    {"pass ", STARTS_LINE, SPEC},
    {"LLVM ERROR:", STARTS_LINE, MESSAGE},
    {"error: ", IN_CODE, MESSAGE},
};

// As in "16B\t%0 = COPY $vgpr0".
static bool has_slot_index(mf_text line) {
  size_t digits = strspn(line.start, "0123456789");
  return digits && line.start[digits] == 'B' && isspace((unsigned char)line.start[digits + 1]);
}

static foreign_kind kind_of(mf_text line, bool starts_file) {
  bool is_code = line.length && !strchr("#;@!", *line.start);
  for (unsigned n = 0; n < MF_COUNT(signs); n++)
    if (signs[n].place == IN_CODE
            ? is_code && mf_text_find(line, signs[n].text)
            : mf_text_starts(line, signs[n].text) && (starts_file || signs[n].place == STARTS_LINE))
      return signs[n].kind;
  return has_slot_index(line) ? SLOT_INDEX : NOT_FOREIGN;
}

static _Noreturn void advise(mf_reporter *reporter, mf_location location, foreign_kind kind) {
  const char *name = location.source->name;
  switch (kind) {
  case BITCODE:
    mf_fail(reporter, MF_NOWHERE, "%s is LLVM bitcode, not MIR; make MIR with: " MAKE_MIR "%s", name, name);
  case OBJECT:
    mf_fail(reporter, MF_NOWHERE,
            "%s is compiled code, not MIR; make MIR from its IR with: " MAKE_MIR "kernel.ll", name);
  case ARCHIVE: mf_fail(reporter, MF_NOWHERE, "%s is compressed; unpack it first", name);
  case WIDE_TEXT:
    mf_fail(reporter, MF_NOWHERE,
            "%s is UTF-16, and MIR is UTF-8; convert it with: iconv -f UTF-16 -t UTF-8 %s", name, name);
  case IR: mf_fail(reporter, location, "this is LLVM IR, not MIR; make MIR with: " MAKE_MIR "%s", name);
  case ASSEMBLY:
    mf_fail(reporter, location,
            "this is assembly, not MIR; make MIR from its IR with: " MAKE_MIR "kernel.ll");
  case SOURCE:
    mf_fail(reporter, location,
            "this is OpenCL or HIP source; run the passes inside its compiler, as in: "
            "mirflow -before=PASS -spec FILE -- clang-22 %s",
            name);
  case LOG:
    mf_fail(reporter, location,
            "this is a log of -print-after-all or its like, whose debugging dumps lack much of what MIR "
            "holds; make MIR with: " MAKE_MIR "kernel.ll");
  case DUMP:
  case SLOT_INDEX:
    mf_fail(reporter, location,
            "this is llc's debugging dump%s, which lacks much of what MIR holds; make MIR with: " MAKE_MIR
            "kernel.ll",
            kind == SLOT_INDEX ? " with its slot indexes" : "");
  case FENCE: mf_fail(reporter, location, "this is a Markdown code fence; keep only the lines inside it");
  case MESSAGE:
    mf_fail(reporter, location, "this is an error message, not MIR; the program that wrote it failed");
  case SPEC: mf_fail(reporter, location, "this is a spec, not MIR; run it with: -spec %s", name);
  default:
    mf_fail(reporter, location,
            "these blocks are in no function; indent them, after 'name: f' and 'body: |'");
  }
}

static bool starts_with_word(const char *at, const char *const *words) {
  size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_-");
  while (*words && !mf_text_is((mf_text){at, (uint32_t)length}, *words))
    words++;
  return *words;
}

// As in "(i32)" and "(<2 x bf16>)".
static bool is_typed_by_kind(const char *at) {
  if (*at == '<')
    at += 1 + strspn(at + 1, "0123456789 x");
  size_t letters = strspn(at, "ibf");
  return letters && isdigit((unsigned char)at[letters]);
}

// What the text at that place is, if only a later LLVM writes it.
static const char *later_syntax_at(mf_location place) {
  static const char *const asm_words[] = {"sideeffect", "mayload",    "maystore",     "isconvergent",
                                          "alignstack", "attdialect", "inteldialect", "unwind",
                                          "regdef",     "regdef-ec",  "reguse",       "clobber",
                                          "imm",        "mem",        "tiedto",       NULL};
  static const char *const flags[] = {"lr-split", NULL};
  const char *at = mf_text_at(place).start;
  mf_text line = mf_line_around(place);
  if (mf_text_find(line, "INLINEASM") && starts_with_word(at, asm_words))
    return "a symbolic INLINEASM operand";
  if (mf_text_find(line, "CFI_INSTRUCTION") && !strncmp(at, "llvm_", strlen("llvm_")))
    return "this frame directive";
  if (place.offset && at[-1] == '(' && is_typed_by_kind(at))
    return "a type such as i32 or f32, in the place of s32,";
  return starts_with_word(at, flags) ? "this flag" : NULL;
}

void mf_refuse_foreign_line(mf_reporter *reporter, mf_location place) {
  mf_text line = mf_line_around(place);
  foreign_kind kind = kind_of(line, false);
  if (kind == FENCE || kind == SLOT_INDEX || kind == LOG || kind == DUMP)
    advise(reporter, mf_locate(place.source, line), kind);
  const char *syntax = later_syntax_at(place);
  if (syntax)
    mf_fail(reporter, place, "%s is syntax of an LLVM after 22; make the file again with llc 22", syntax);
}

// Judges by the first line that shows what the file is, and sets `line` to that.
static foreign_kind kind_of_file(const mf_source *source, mf_text *line) {
  for (mf_text rest = source->text; mf_take_part(&rest, "\n", line);) {
    bool starts_file = line->start == source->text.start;
    *line = mf_text_unindented(*line);
    if (mf_text_starts(*line, "---") || mf_text_starts(*line, "name:") || mf_text_starts(*line, "body:"))
      break;
    foreign_kind kind = kind_of(*line, starts_file);
    if (kind)
      return kind;
  }
  return NOT_FOREIGN;
}

void mf_refuse_foreign(mf_reporter *reporter, const mf_source *source) {
  mf_text line;
  foreign_kind kind = kind_of_file(source, &line);
  if (kind)
    advise(reporter, mf_locate(source, line), kind);
}

void mf_refuse_as_ir(mf_reporter *reporter, const mf_source *source) {
  mf_text line;
  foreign_kind kind = kind_of_file(source, &line);
  if (kind && kind != IR && kind != BITCODE)
    advise(reporter, mf_locate(source, line), kind);
}

static bool says_nothing(mf_text line) {
  if (mf_text_starts(line, "---") || mf_text_starts(line, "..."))
    line = mf_text_from(line, 3);
  // After a bar come the indicators of a block scalar, as in "|-".
  for (const char *skipped = " \t\r\f|"; line.length && strchr(skipped, *line.start);
       line = mf_text_from(line, 1))
    if (*line.start == '|')
      skipped = " \t\r\f|+-123456789";
  return !line.length || *line.start == '#' || *line.start == ';' || mf_text_starts(line, "%YAML");
}

void mf_refuse_empty(mf_reporter *reporter, const mf_source *source) {
  for (mf_text rest = mf_without_byte_order_mark(source->text), line; mf_take_part(&rest, "\n", &line);)
    if (!says_nothing(line) || mf_text_after(line, "\r").length)
      return;
  mf_fail(reporter, MF_NOWHERE, "%s is empty%s; did the program that writes it fail?", source->name,
          source->text.length ? " but for blanks and comments" : "");
}

void mf_refuse_as_spec(mf_reporter *reporter, const mf_source *source) {
  mf_text line = {0};
  for (mf_text rest = source->text; mf_take_part(&rest, "\n", &line) && says_nothing(line);)
    if (mf_text_starts(line, "---"))
      break;
  if (mf_text_starts(line, "---") || mf_text_starts(line, "name:"))
    mf_fail(reporter, mf_locate(source, line), "this is MIR, not a spec; give it with no -spec before it");
  if (line.length && kind_of(line, false) == FENCE)
    advise(reporter, mf_locate(source, line), FENCE);
}
