// The tokens of a machine function's body.
#include "mir/tokens.h"

#include <errno.h>
#include <stdlib.h>

#include "ir/ir.h"

static uint64_t number_after(const char *start, const char *prefix) {
  return mf_leading_number(start + strlen(prefix));
}

// Anything from the least signed number to the greatest unsigned one fits.
static int long_integer(const char *start, int base, uint64_t *number) {
  errno = 0;
  *number = *start == '-' ? (uint64_t)strtoll(start, NULL, base) : strtoull(start, NULL, base);
  return errno ? MF_TOKEN_WIDE_INTEGER : MF_TOKEN_INTEGER;
}

void mf_scan_body(mf_token *token) {
  const unsigned char *YYCURSOR = (const unsigned char *)token->next;
  const unsigned char *YYMARKER = NULL;
  uint64_t number = 0;
  for (;;) {
    YYCURSOR += *YYCURSOR == ' ';
    const char *start = (const char *)YYCURSOR;
    /*!re2c
      re2c:define:YYCTYPE = "unsigned char";
      re2c:yyfill:enable = 0;
      re2c:flags:bit-vectors = 1;

      digits = [0-9]+;
      hex = [0-9a-fA-F];
      in_line = [^\n\x00];
      undotted = [-a-zA-Z0-9_$\x80-\xff];
      name = (undotted | ".")+;
      string = ["] (in_line \ ["])* ["];
      ir_name = name | string;
      numbered = digits ("." name)?;
      in_label = in_line \ [ \t:(;];
      blank = [ \t];
      comment = [/][*] (in_line \ [*] | [*]+ (in_line \ [/*]))* [*]+ [/];

      blank+ | [;#] in_line* | comment { continue; }

      [\x00]          { YYCURSOR--; MF_TAKE(MF_TOKEN_END, 0); }
      "\n" " "* | [-+,=:(){}] { MF_TAKE(*start, 0); }
      "::"            { MF_TAKE(MF_TOKEN_COLONS, 0); }

      "implicit"      { MF_TAKE(MF_TOKEN_REG_FLAG, MF_IMPLICIT); }
      "implicit-def"  { MF_TAKE(MF_TOKEN_REG_FLAG, MF_IMPLICIT | MF_DEF); }
      "def"           { MF_TAKE(MF_TOKEN_REG_FLAG, MF_DEF); }
      "dead"          { MF_TAKE(MF_TOKEN_REG_FLAG, MF_DEAD); }
      "killed"        { MF_TAKE(MF_TOKEN_REG_FLAG, MF_KILLED); }
      "undef"         { MF_TAKE(MF_TOKEN_REG_FLAG, MF_UNDEF); }
      "internal"      { MF_TAKE(MF_TOKEN_REG_FLAG, MF_INTERNAL); }
      "early-clobber" { MF_TAKE(MF_TOKEN_REG_FLAG, MF_EARLY_CLOBBER); }
      "debug-use"     { MF_TAKE(MF_TOKEN_REG_FLAG, MF_DEBUG_USE); }
      "renamable"     { MF_TAKE(MF_TOKEN_REG_FLAG, MF_RENAMABLE); }

      "bb." digits ("." ((" "* | ":"*) in_label)*)? { MF_TAKE(MF_TOKEN_LABEL, number_after(start, "bb.")); }
      [a-zA-Z_] name?          { MF_TAKE(MF_TOKEN_WORD, 0); }
      "." name                 { MF_TAKE(MF_TOKEN_SUFFIX, 0); }
      string                   { MF_TAKE(MF_TOKEN_STRING, 0); }

      "$" undotted+            { MF_TAKE(MF_TOKEN_PHYSICAL, 0); }
      "%" digits               { MF_TAKE(MF_TOKEN_VIRTUAL, number_after(start, "%")); }
      "%" (undotted \ [0-9]) undotted* { MF_TAKE(MF_TOKEN_NAMED_VIRTUAL, 0); }
      "%bb." numbered          { MF_TAKE(MF_TOKEN_BLOCK, number_after(start, "%bb.")); }
      "%stack." numbered       { MF_TAKE(MF_TOKEN_STACK, number_after(start, "%stack.")); }
      "%fixed-stack." digits   { MF_TAKE(MF_TOKEN_FIXED_STACK, number_after(start, "%fixed-stack.")); }
      ("%const." | "%jump-table.") digits { MF_TAKE(MF_TOKEN_POOL_ENTRY, 0); }
      "%subreg." name          { MF_TAKE(MF_TOKEN_SUBREG, 0); }
      "%ir-block." ir_name     { MF_TAKE(MF_TOKEN_IR_BLOCK, 0); }
      "%ir." (ir_name | "<badref>" | "<unknown>") { MF_TAKE(MF_TOKEN_IR_VALUE, 0); }
      "`" (in_line \ "`")* "`" { MF_TAKE(MF_TOKEN_IR_CONSTANT, 0); }
      "@" ir_name              { MF_TAKE(MF_TOKEN_GLOBAL, 0); }
      "&" ir_name              { MF_TAKE(MF_TOKEN_SYMBOL, 0); }
      "<mcsymbol " ir_name? ">" { MF_TAKE(MF_TOKEN_MC_SYMBOL, 0); }
      "!" digits | "<0x" hex+ ">" { MF_TAKE(MF_TOKEN_METADATA, 0); }
      "!" [a-zA-Z] name?       { MF_TAKE(MF_TOKEN_METADATA_WORD, 0); }
      "<" digits " x " [sp] digits ">" { MF_TAKE(MF_TOKEN_VECTOR_TYPE, 0); }
      "<" blank* digits blank* "x" blank* [sp] digits blank* ">" { MF_TAKE(MF_TOKEN_LOOSE_VECTOR_TYPE, 0); }

      [0-9]{1,18}              { MF_TAKE(MF_TOKEN_INTEGER, mf_leading_number(start)); }
      "-" [0-9]{1,18}          { MF_TAKE(MF_TOKEN_INTEGER, -number_after(start, "-")); }
      "-"? digits              { int kind = long_integer(start, 10, &number); MF_TAKE(kind, number); }
      "0" [xX] hex+            { int kind = long_integer(start, 16, &number); MF_TAKE(kind, number); }
      "0x" [HKLMR] hex+ | "-"? digits "." [0-9]* ([eE] [-+]? digits)? { MF_TAKE(MF_TOKEN_FLOAT, 0); }

      *                        { MF_TAKE(MF_TOKEN_STRAY, 0); }
    */
  }
}
