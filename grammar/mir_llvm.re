// The tokens of the LLVM IR in a MIR file: enough to find names, attributes, types and metadata.
#include "mir/tokens.h"

#include <stdlib.h>

void mf_scan_llvm(mf_token *token) {
  const unsigned char *YYCURSOR = (const unsigned char *)token->next;
  const unsigned char *YYMARKER = NULL;
  for (;;) {
    const char *start = (const char *)YYCURSOR;
    /*!re2c
      re2c:define:YYCTYPE = "unsigned char";
      re2c:yyfill:enable = 0;
      re2c:flags:bit-vectors = 1;

      digits = [0-9]+;
      in_line = [^\n\x00];
      name = [-a-zA-Z0-9_$.\x80-\xff]+;
      string = ["] (in_line \ ["])* ["];

      [ \t]+ | ";" in_line* { continue; }

      [\x00]                  { YYCURSOR--; MF_TAKE(MF_TOKEN_END, 0); }
      [\n,=:(){}<>[\]!`]      { MF_TAKE(*start, 0); }
      "-"? digits             { MF_TAKE(MF_TOKEN_INTEGER, (uint64_t)strtoll(start, NULL, 10)); }
      name                    { MF_TAKE(MF_TOKEN_WORD, 0); }
      string                  { MF_TAKE(MF_TOKEN_STRING, 0); }
      "%" (name | string)     { MF_TAKE(MF_TOKEN_LOCAL, 0); }
      "@" (name | string)     { MF_TAKE(MF_TOKEN_GLOBAL, 0); }
      "#" digits              { MF_TAKE(MF_TOKEN_GROUP, 0); }
      "!" digits              { MF_TAKE(MF_TOKEN_METADATA, 0); }
      "!" name                { MF_TAKE(MF_TOKEN_METADATA_WORD, 0); }
      *                       { MF_TAKE(MF_TOKEN_STRAY, 0); }
    */
  }
}
