// The scanner of specs.
#include "spec/scanner.h"

#include <errno.h>
#include <stdlib.h>

#include "grammar/spec_parser.h"
#include "mir/spell.h"
#include "spec/operations.h"
#include "spec/test_block.h"

/*!re2c
  re2c:define:YYCTYPE = "unsigned char";
  re2c:define:YYCURSOR = s->cursor;
  re2c:define:YYMARKER = marker;
  re2c:define:YYCTXMARKER = context;
  re2c:yyfill:enable = 0;

  blank = [ \t\r\f];
  comment = "#" [^\n\x00]*;
  word = [A-Za-z_@] [A-Za-z0-9_@]*;
  dashed = [A-Za-z_] [A-Za-z0-9_@-]*;
  number = [0-9] [A-Za-z0-9_]*;
*/

static mf_text token_text(const mf_scanner *s, size_t skipped) {
  return mf_text_between(s->start + skipped, s->cursor);
}

static _Noreturn void fail(const mf_scanner *s, const char *message) {
  mf_fail(mf_arena_reporter(s->arena), mf_locate(s->source, token_text(s, 0)), "%s", message);
}

static _Noreturn void fail_unclosed(mf_scanner *s, const char *message) {
  s->start = s->modes[s->depth].opening;
  s->cursor = s->start + 1;
  fail(s, message);
}

static _Noreturn void fail_on_character(const mf_scanner *s) {
  if ((unsigned char)*s->start > '~')
    fail(s, "only comments and strings may hold characters outside ASCII");
  fail(s, *s->start ? "this character means nothing here" : "a spec is UTF-8 text, and this is a NUL byte");
}

static bool at_end(const mf_scanner *s) { return s->start == s->source->text.start + s->source->text.length; }

static int end_inside(mf_scanner *s, const char *message) {
  if (!s->expected || !at_end(s))
    fail_unclosed(s, message);
  s->cursor = s->start;
  return T_YYEOF;
}

static int enter(mf_scanner *s, mf_scanner_mode mode, int token) {
  if (++s->depth == MF_MAX_SCANNER_DEPTH)
    fail(s, "holes are nested too deeply");
  s->modes[s->depth].mode = mode;
  s->modes[s->depth].opening = s->start;
  return token;
}

static int leave(mf_scanner *s, int token) {
  s->depth--;
  return token;
}

static int with_text(const mf_scanner *s, mf_semantic_value *value, size_t skipped, int token) {
  value->text = token_text(s, skipped);
  return token;
}

static int with_number(mf_semantic_value *value, int64_t number, int token) {
  value->number = number;
  return token;
}

static int number(const mf_scanner *s, mf_semantic_value *value) {
  const char *digits = s->start + (*s->start == '-');
  char *end = NULL;
  errno = 0;
  uint64_t bits = strtoull(s->start, &end, digits[0] == '0' && digits[1] == 'x' ? 16 : 10);
  if (end != s->cursor || errno)
    fail(s, errno ? "this number does not fit in 64 bits" : "this is no number; write 12 or 0xc");
  return with_number(value, (int64_t)bits, T_NUMBER);
}

// Words that begin a statement or an action are free to be names wherever none can begin.
static bool expects_name(const mf_scanner *s, int keyword) {
  if (s->depth || s->parentheses || s->in_name_list)
    return true;
  switch (s->previous) {
  case T_ERASE: return keyword != T_MUST;
  case T_TRANSFER: return keyword != T_BACKWARD;
  case T_YYEOF: case T_NAME: case T_NUMBER: case T_REGISTER: case T_ARROW: case T_KEEP: case T_REWRITE:
  case T_ALL:
  case '{': case '}': case ')': case ',': case '`': case '"':
    return false;
  default: return true;
  }
}

// A soft keyword can be a name. A hard one can be a name only after a dot.
static int soft(mf_scanner *s, mf_semantic_value *value, int keyword) {
  if (!expects_name(s, keyword))
    return keyword;
  if (s->start[-1] == '\n')
    s->unindented_keyword = s->start;
  return with_text(s, value, 0, T_NAME);
}

static int hard(const mf_scanner *s, mf_semantic_value *value, int keyword) {
  return s->previous == '.' ? with_text(s, value, 0, T_NAME) : keyword;
}

// A word before a colon names a rule, unless it ends the condition of a `report`.
static int before_colon(const mf_scanner *s, mf_semantic_value *value) {
  const char *rest = strchr(s->cursor, ':') + 1;
  bool is_label = s->braces && !s->depth && !s->parentheses && s->previous != '.' &&
                  rest[strspn(rest, " \t\r\n")] != '"';
  return with_text(s, value, 0, is_label ? T_LABEL : T_NAME);
}

static int close_brace(mf_scanner *s) {
  if (s->depth)
    return leave(s, '}');
  s->braces -= s->braces > 0;
  s->in_name_list = false;
  return '}';
}

static bool skip_test(mf_scanner *s) {
  const char *word = s->start;
  if (!mf_starts_test(s->source, word))
    return false;
  const char *end = mf_text_end(s->source->text);
  if (s->expected && mf_end_of_test_lines(s->source, word) == end) {
    s->expected->is_in_test = true;
    s->cursor = end;
    return true;
  }
  s->start = s->cursor; // so that the parser starts again past this line, if the test is not closed
  s->cursor = mf_text_end(mf_test_block(mf_arena_reporter(s->arena), s->source, word));
  return true;
}

static int scan_code(mf_scanner *s, mf_semantic_value *value) {
  const char *marker = NULL;
  const char *context = NULL;
  for (;;) {
    s->start = s->cursor;
    /*!re2c
      (blank | "\n" | comment)+ { continue; }
      word / blank* ":" { return before_colon(s, value); }

      "and"   { return hard(s, value, T_AND); }
      "else"  { return hard(s, value, T_ELSE); }
      "for"   { return hard(s, value, T_FOR); }
      "has"   { return hard(s, value, T_HAS); }
      "if"    { return hard(s, value, T_IF); }
      "in"    { return hard(s, value, T_IN); }
      "is"    { return hard(s, value, T_IS); }
      "let"   { return hard(s, value, T_LET); }
      "not"   { return hard(s, value, T_NOT); }
      "or"    { return hard(s, value, T_OR); }
      "then"  { return hard(s, value, T_THEN); }
      "with"  { return hard(s, value, T_WITH); }

      "action"         { return soft(s, value, T_ACTION); }
      "after"          { return soft(s, value, T_AFTER); }
      "all"            { return s->previous == T_REWRITE ? T_ALL : with_text(s, value, 0, T_NAME); }
      "as"             { return soft(s, value, T_AS); }
      "at"             { return soft(s, value, T_AT); }
      "backward"       { return soft(s, value, T_BACKWARD); }
      "before"         { return soft(s, value, T_BEFORE); }
      "by"             { return soft(s, value, T_BY); }
      "def"            { return soft(s, value, T_DEF); }
      "erase"          { return soft(s, value, T_ERASE); }
      "extern"         { return soft(s, value, T_EXTERN); }
      "fact"           { return soft(s, value, T_FACT); }
      "flags"          { return soft(s, value, T_FLAGS); }
      "import"         { return soft(s, value, T_IMPORT); }
      "keep"           { return soft(s, value, T_KEEP); }
      "move"           { return soft(s, value, T_MOVE); }
      "must"           { return soft(s, value, T_MUST); }
      "option"         { return soft(s, value, T_OPTION); }
      "pass"           { return soft(s, value, T_PASS); }
      "repeat"         { return soft(s, value, T_REPEAT); }
      "replace"        { return soft(s, value, T_REPLACE); }
      "report"         { return soft(s, value, T_REPORT); }
      "rewrite"        { return soft(s, value, T_REWRITE); }
      "rules"          { return soft(s, value, T_RULES); }
      "run"            { return soft(s, value, T_RUN); }
      "set"            { return soft(s, value, T_SET); }
      "solve"          { return soft(s, value, T_SOLVE); }
      "stop"           { return soft(s, value, T_STOP); }
      "table"          { return soft(s, value, T_TABLE); }
      "to"             { return soft(s, value, T_TO); }
      "when"           { return soft(s, value, T_WHEN); }
      "while"          { return soft(s, value, T_WHILE); }

      // These are names, unless what follows leaves no doubt.
      "state" / blank+ word ([.(] | blank* ":") { return soft(s, value, T_STATE); }
      "transfer" / (blank+ word)? blank* "{" { return soft(s, value, T_TRANSFER); }
      "print" / blank* ["`] { return soft(s, value, T_PRINT); }
      "print" / blank+ ("func" | "block" | "inst" | "operand" | "reg") [ \t\r\n:] { return soft(s, value, T_PRINT); }

      "test" / blank* ["] {
        if (skip_test(s))
          continue;
        return with_text(s, value, 0, T_NAME);
      }

      word     { return with_text(s, value, 0, T_NAME); }
      "$" word { return with_text(s, value, 1, T_REGISTER); }
      number   { return number(s, value); }

      "=>" { return T_ARROW; }
      "+=" { return T_ADD; }
      "==" { return T_EQUAL; }
      "!=" { return T_UNEQUAL; }
      "<=" { return T_AT_MOST; }
      ">=" { return T_AT_LEAST; }
      "<<" { return T_SHIFT_LEFT; }
      ">>" { return T_SHIFT_RIGHT; }
      "("  { s->parentheses++; return '('; }
      ")"  { s->parentheses -= s->parentheses > 0; return ')'; }
      "{"  { s->braces++; return '{'; }
      "}"  { return close_brace(s); }
      "`"  { return enter(s, MF_IN_MIR, '`'); }
      ["]  { return enter(s, MF_IN_STRING, '"'); }
      [-+*/%&|^~<>=.,:] { return *s->start; }

      "&&" { fail(s, "write 'and'"); }
      "||" { fail(s, "write 'or'"); }
      "!"  { fail(s, "write 'not'"); }
      "["  { fail(s, "there is no indexing; write i.operand(0), i.src0 or first(x in c)"); }
      "//" { fail(s, "a comment starts with '#'"); }
      ";"  { fail(s, "nothing ends in ';': actions are parted by ',', and a comment starts with '#'"); }
      *    {
        if (!at_end(s))
          fail_on_character(s);
        s->cursor = s->start;
        return T_YYEOF;
      }
    */
  }
}

// After `pass` and `import`.
static int scan_dashed_name(mf_scanner *s, mf_semantic_value *value) {
  for (;;) {
    s->start = s->cursor;
    /*!re2c
      blank+ { continue; }
      [A-Za-z0-9_] [A-Za-z0-9_/-]* { return with_text(s, value, 0, T_NAME); }
      * { fail(s, "expected a name here, without quotes or '.spec'"); }
    */
  }
}

static int mir_word(const mf_scanner *s, mf_semantic_value *value) {
  mf_text word = token_text(s, 0);
  uint32_t flags = mf_operand_flags_named(word);
  if (flags)
    return with_number(value, flags, T_OPERAND_FLAG);
  flags = mf_inst_flag_named(word);
  return flags ? with_number(value, flags, T_INST_FLAG) : with_text(s, value, 0, T_NAME);
}

static int delay(const mf_scanner *s, mf_semantic_value *value) {
  int64_t bits = mf_read_delay(token_text(s, 0));
  if (bits < 0)
    fail(s, "expected a delay such as .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1");
  return with_number(value, bits, T_NUMBER);
}

static int scan_mir(mf_scanner *s, mf_semantic_value *value) {
  const char *marker = NULL;
  for (;;) {
    s->start = s->cursor;
    /*!re2c
      (blank | comment)+ { continue; }
      "\n" {
        if (s->previous == ',' || s->previous == '|')
          continue;
        return T_NEWLINE;
      }
      "_"             { return '_'; }
      "..."           { return T_ELLIPSIS; }
      word / ":"      { return with_text(s, value, 0, T_OPERAND_NAME); }
      dashed          { return mir_word(s, value); }
      "$" word        { return with_text(s, value, 1, T_REGISTER); }
      "%subreg." word { return with_text(s, value, strlen("%subreg."), T_SUBREG); }
      [@&] [A-Za-z_.$] [A-Za-z0-9_.$]* (" " [+-] " " [0-9]{1,18})? { return with_text(s, value, 0, T_ADDRESS); }
      "target-flags(" dashed ")" {
        value->text = mf_text_between(s->start + strlen("target-flags("), s->cursor - 1);
        return T_TARGET_FLAG;
      }
      ".id0_" word    { return delay(s, value); }
      "-"? number     { return number(s, value); }
      "{"             { return enter(s, MF_IN_CODE, '{'); }
      "`"             { return leave(s, '`'); }
      [=,.|]          { return *s->start; }
      "%" [A-Za-z0-9_.]* { fail(s, "a spec names a virtual register or a block by a variable, such as {x}"); }
      "-"? [0-9]+ "." [0-9] { fail(s, "MIR has a float as its bits: 1.0 is 0x3f800000 in 32 bits"); }
      ";"             { fail(s, "each instruction has a line of its own, and a comment starts with '#'"); }
      ":"             {
        if (s->previous == T_OPERAND_NAME)
          return ':';
        fail(s, "a class goes in the hole of a new register, {x: vgpr_32}; to test one, write 'if x.class is vgpr_32'");
      }
      "=>"            { fail_unclosed(s, "this '`' is not closed"); }
      * {
        if (at_end(s))
          return end_inside(s, "this '`' is not closed");
        fail_on_character(s);
      }
    */
  }
}

static int scan_string(mf_scanner *s, mf_semantic_value *value) {
  s->start = s->cursor;
  /*!re2c
    [^"{\\\n\x00]+ { return with_text(s, value, 0, T_TEXT); }
    [\\] ["{}\\]   { return with_text(s, value, 1, T_TEXT); }
    [\\]           { fail(s, "a backslash goes only before one of \" { } \\"); }
    "{"            { return enter(s, MF_IN_CODE, '{'); }
    ["]            { return leave(s, '"'); }
    *              { return end_inside(s, "this string does not end on its line"); }
  */
}

static int scan(mf_scanner *s, mf_semantic_value *value) {
  if (s->previous == T_PASS || s->previous == T_IMPORT)
    return scan_dashed_name(s, value);
  switch (s->modes[s->depth].mode) {
  case MF_IN_MIR: return scan_mir(s, value);
  case MF_IN_STRING: return scan_string(s, value);
  default: return scan_code(s, value);
  }
}

static int scan_past_broken_clauses(mf_scanner *s, mf_semantic_value *value) {
  int token = scan(s, value);
  MF_EACH_ITEM (clause, s->broken_clauses)
    if (s->start == clause->start) {
      s->cursor = mf_text_end(*clause);
      token = scan(s, value);
    }
  return token;
}

int mf_spec_lex(mf_semantic_value *value, mf_location *location, mf_scanner *s) {
  if (s->previous == T_LABEL || (s->previous == T_FACT && s->braces))
    s->clause = s->start;
  const char *gap = s->cursor;
  s->previous = scan_past_broken_clauses(s, value);
  if (s->previous == T_YYEOF && s->expected) {
    const char *line_feed = strrchr(gap, '\n');
    s->expected->is_in_comment = strchr(line_feed ? line_feed : gap, '#');
    s->previous = T_MF_SPEC_UNDEF;
  }
  s->in_name_list |= s->previous == T_FLAGS || s->previous == T_TABLE;
  *location = mf_locate(s->source, token_text(s, 0));
  return s->previous;
}
