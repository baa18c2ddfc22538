// The tokens of the YAML around a machine function's body.
#include "mir/tokens.h"

/*!re2c
  re2c:define:YYCTYPE = "unsigned char";
  re2c:yyfill:enable = 0;
  re2c:flags:bit-vectors = 1;
  re2c:flags:tags = 1;

  blank = [ \t];
  in_line = [^\n\x00];
  visible = in_line \ blank;
  comment = "#" in_line*;
  quoted = ['] (in_line \ ['] | "''")* ['] | ["] (in_line \ ["\\] | [\\] in_line)* ["];

  // A plain scalar ends before ": " and " #", and in a flow collection before its punctuation.
  opener = visible \ [-[\]{},#&*!|>'"];
  block_rest = (visible \ ":" | ":"+ (visible \ ":") | blank+ (visible \ [:#]))*;
  block_plain = (opener | "-" (visible \ ":")) block_rest;
  flowing = visible \ [[\]{},:];
  flow_rest = (flowing | ":"+ flowing | blank+ (flowing \ "#"))*;
  flow_plain = (opener | "-" flowing) flow_rest;
*/

/*!rules:re2c:common
  blank+ | comment { continue; }

  [\x00]      { YYCURSOR--; MF_TAKE(MF_TOKEN_END, 0); }
  "\n" blank* { MF_TAKE(MF_TOKEN_NEWLINE, 0); }
  [-[\]{},]   { MF_TAKE(*start, 0); }
  *           { MF_TAKE(MF_TOKEN_STRAY, 0); }
*/

static void scan_block(mf_token *token) {
  const unsigned char *YYCURSOR = (const unsigned char *)token->next;
  const unsigned char *YYMARKER = NULL;
  for (;;) {
    const char *start = (const char *)YYCURSOR;
    /*!use:re2c:common
      quoted | block_plain { MF_TAKE(MF_TOKEN_SCALAR, 0); }
    */
  }
}

static void scan_flow(mf_token *token) {
  const unsigned char *YYCURSOR = (const unsigned char *)token->next;
  const unsigned char *YYMARKER = NULL;
  for (;;) {
    const char *start = (const char *)YYCURSOR;
    /*!use:re2c:common
      quoted | flow_plain { MF_TAKE(MF_TOKEN_SCALAR, 0); }
    */
  }
}

void mf_scan_yaml(mf_token *token, bool in_flow) {
  (in_flow ? scan_flow : scan_block)(token);
  if (token->kind == MF_TOKEN_SCALAR && *mf_skip_blanks(token->next) == ':') {
    token->kind = MF_TOKEN_KEY;
    token->next = mf_skip_blanks(token->next) + 1;
  }
}

static mf_text between(const unsigned char *start, const unsigned char *end) {
  return mf_text_between((const char *)start, (const char *)end);
}

const char *mf_scan_register_item(const char *cursor, mf_register_item *item) {
  const unsigned char *YYCURSOR = (const unsigned char *)cursor;
  const unsigned char *YYMARKER = NULL;
  const unsigned char *id, *class, *class_end, *preferred, *preferred_end, *flags;
  /*!stags:re2c:item format = "const unsigned char *@@ = NULL;"; */
  /*!local:re2c:item
    then = ", " "\n      "?;

    "  - { id: " @id [0-9]+ ", class: " @class [a-z0-9_]+ @class_end
    then "preferred-register: '" @preferred [$%a-z0-9_]* @preferred_end "'"
    then "flags: [ " @flags (("\n" " "+)? "WWM_REG")? " ] }\n" {
      *item = (mf_register_item){mf_leading_number((const char *)id), between(class, class_end),
                                 between(preferred, preferred_end), *flags != ' '};
      return (const char *)YYCURSOR;
    }
    * { return NULL; }
  */
}
