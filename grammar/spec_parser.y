/* The grammar of specs. It builds the tree of engine/spec/syntax.h, and checks nothing else. */

%require "3.8"
%define api.prefix {mf_spec_}
%define api.pure full
%define api.token.prefix {T_}
%define api.value.type {mf_semantic_value}
%define api.location.type {mf_location}
%define parse.error custom
%define parse.lac full
%define parse.lac.es-capacity-initial {YYMAXDEPTH}
%locations
%param {mf_scanner *scanner}
%expect 0
%initial-action { (void)yynerrs; }

%code requires {
#include "spec/scanner.h"
}

%code {
#include "builtins/arithmetic.h"

// Errors leave by mf_fail, so the parser's stacks start at their full size and never come from malloc.
#define YYMAXDEPTH 2000
#define YYINITDEPTH YYMAXDEPTH

#define YYLLOC_DEFAULT(whole, parts, count) (whole) = span(YYRHSLOC(parts, (count) > 0), YYRHSLOC(parts, count))

static mf_location span(mf_location first, mf_location last) {
  return (mf_location){last.source, first.offset, last.offset + last.length - first.offset};
}

static mf_syntax *keep(const mf_scanner *scanner, mf_syntax syntax) {
  mf_syntax *node = MF_NEW(scanner->arena, mf_syntax, 1);
  *node = syntax;
  return node;
}

#define NODE(name, ...) keep(scanner, (mf_syntax){.kind = MF_SYNTAX_##name, .location = yyloc, __VA_ARGS__})
#define OPERATOR(which, a, b) NODE(OPERATOR, .detail = (which), .left = (a), .right = (b))
#define WHEN(test, step) ((test) ? NODE(IF, .condition = (test), .body = (step)) : (step))
#define PRINT_STEP(word, at, tests, text) \
  NODE(REWRITE, .items = NODE(RULE, .name = mf_text_at(word), .anchor = (at), .qualifiers = (tests), .body = NODE(REPORT, .value = (text))))
#define EMPTY ((mf_syntax_list){0})

static mf_syntax_list append(mf_syntax_list list, mf_syntax *item) {
  if (list.last)
    list.last->next = item;
  return (mf_syntax_list){list.first ? list.first : item, item};
}

static mf_syntax *prepend(mf_syntax *item, mf_syntax *list) {
  item->next = list;
  return item;
}

// Bison's only complaint that is no syntax error is a full stack.
static void mf_spec_error(const mf_location *location, const mf_scanner *scanner, const char *message) {
  (void)message;
  mf_fail(mf_arena_reporter(scanner->arena), *location, "this is nested too deeply");
}
}

%token <text> NAME "a name" LABEL "the name of a rule" REGISTER "a register" SUBREG "%subreg" TEXT "text"
%token <text> OPERAND_NAME "the name of an operand"
%token <text> ADDRESS "a global" TARGET_FLAG "a target flag"
%token <number> NUMBER "a number" OPERAND_FLAG "an operand flag" INST_FLAG "an instruction flag"
%token NEWLINE "a new line" ELLIPSIS "'...'" ARROW "'=>'" ADD "'+='"
%token EQUAL "'=='" UNEQUAL "'!='" AT_MOST "'<='" AT_LEAST "'>='" SHIFT_LEFT "'<<'" SHIFT_RIGHT "'>>'"
%token ACTION "'action'" AFTER "'after'" ALL "'all'" AND "'and'" AS "'as'" AT "'at'" BACKWARD "'backward'"
%token BEFORE "'before'" BY "'by'" DEF "'def'" ELSE "'else'" ERASE "'erase'" EXTERN "'extern'" FACT "'fact'"
%token FLAGS "'flags'" FOR "'for'" HAS "'has'" IF "'if'" IMPORT "'import'" IN "'in'" IS "'is'" KEEP "'keep'"
%token LET "'let'" MOVE "'move'" MUST "'must'" NOT "'not'" OPTION "'option'" OR "'or'" PASS "'pass'"
%token PRINT "'print'"
%token REPEAT "'repeat'" REPLACE "'replace'" REPORT "'report'" REWRITE "'rewrite'" RULES "'rules'" RUN "'run'"
%token SET "'set'" SOLVE "'solve'" STOP "'stop'" TABLE "'table'" THEN "'then'" TO "'to'" WHEN "'when'"
%token STATE "'state'" TRANSFER "'transfer'" WHILE "'while'" WITH "'with'"

%type <node> item step fact parameter extern_parameter type rule addition clause plain_clause anchor qualifier action branch
%type <node> condition else_steps else_actions entry expression optional_expression call string quantified
%type <node> template line opcode operand bare_operand hole arguments parameters extern_parameters result_type
%type <node> steps actions clauses operands filter
%type <list> items names entries parameter_list extern_parameter_list solve_items additions clause_list
%type <list> walk qualifiers action_list argument_list pieces lines operand_list opcodes
%type <text> naming
%type <node> key
%type <number> inst_flags backward all bound

%precedence THEN IN
%precedence ELSE
%left OR
%left AND
%precedence NOT
%nonassoc EQUAL UNEQUAL '<' AT_MOST '>' AT_LEAST IS HAS
%left '|'
%left '^'
%left '&'
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'
%precedence '~'
%precedence '.'

%%

spec
  : %empty
  | spec item { scanner->result = append(scanner->result, $2); }

items
  : %empty     { $$ = EMPTY; }
  | items item { $$ = append($1, $2); }

item
  : PASS NAME                                     { $$ = NODE(PASS, .name = $2); }
  | PASS NAME string                              { $$ = NODE(PASS, .name = $2, .value = $3); }
  | IMPORT NAME                                   { $$ = NODE(IMPORT, .name = $2); }
  | OPTION NAME '=' expression                    { $$ = NODE(OPTION, .name = $2, .value = $4); }
  | FLAGS NAME '{' names comma '}'                { $$ = NODE(FLAGS, .name = $2, .items = $4.first); }
  | TABLE NAME '{' entries comma '}'              { $$ = NODE(TABLE, .name = $2, .items = $4.first); }
  | DEF NAME '=' expression                       { $$ = NODE(DEF, .name = $2, .body = $4); }
  | DEF NAME parameters '=' expression            { $$ = NODE(DEF, .name = $2, .parameters = $3, .body = $5); }
  | ACTION NAME parameters actions                { $$ = NODE(ACTION, .name = $2, .parameters = $3, .body = $4); }
  | RULES NAME clauses                            { $$ = NODE(RULES, .name = $2, .items = $3); }
  | TRANSFER NAME clauses                         { $$ = NODE(SHARED, .name = $2, .items = $3); }
  | EXTERN NAME extern_parameters result_type     { $$ = NODE(EXTERN, .name = $2, .parameters = $3, .type = $4); }
  | STATE NAME key ':' type                       { $$ = NODE(STATE, .detail = true, .name = $2, .body = $3, .type = $5); }
  | STATE NAME '.' NAME key ':' type {
      $$ = NODE(STATE, .detail = true, .name = $4, .anchor = NODE(TYPE, .name = $2), .body = $5, .type = $7);
    }
  | fact
  | step

comma: %empty | ','

names
  : NAME           { $$ = append(EMPTY, NODE(NAME, .name = $1)); }
  | names ',' NAME { $$ = append($1, NODE(NAME, .name = $3)); }

entries
  : entry             { $$ = append(EMPTY, $1); }
  | entries ',' entry { $$ = append($1, $3); }

entry: expression ARROW expression { $$ = NODE(ENTRY, .left = $1, .right = $3); }

fact: FACT NAME '.' NAME key ':' type {
    $$ = NODE(FACT, .name = $4, .anchor = NODE(TYPE, .name = $2), .body = $5, .type = $7);
    if ($5)
      $$->kind = MF_SYNTAX_STATE;
  }

key
  : %empty       { $$ = NULL; }
  | '(' NAME ')' { $$ = NODE(TYPE, .name = $2); }

/* Types and parameters */

type
  : NAME                               { $$ = NODE(TYPE, .name = $1); }
  | NAME NAME                          { $$ = NODE(TYPE, .name = $1, .type = NODE(TYPE, .name = $2)); }
  | NAME extern_parameters result_type { $$ = NODE(TYPE, .name = $1, .parameters = $2, .type = $3, .detail = true); }
  | NAME bound '.' '.' bound           { $$ = NODE(BOUNDS, .name = $1, .left = NODE(NUMBER, .number = $2), .right = NODE(NUMBER, .number = $5)); }

bound
  : NUMBER
  | '-' NUMBER { $$ = (int64_t)(0 - (uint64_t)$2); }

result_type
  : %empty   { $$ = NULL; }
  | ':' type { $$ = $2; }

parameters
  : '(' ')'                { $$ = NULL; }
  | '(' parameter_list ')' { $$ = $2.first; }

parameter_list
  : parameter                    { $$ = append(EMPTY, $1); }
  | parameter_list ',' parameter { $$ = append($1, $3); }

parameter: NAME ':' type { $$ = NODE(PARAMETER, .name = $1, .type = $3); }

extern_parameters
  : '(' ')'                       { $$ = NULL; }
  | '(' extern_parameter_list ')' { $$ = $2.first; }

extern_parameter_list
  : extern_parameter                           { $$ = append(EMPTY, $1); }
  | extern_parameter_list ',' extern_parameter { $$ = append($1, $3); }

extern_parameter
  : parameter
  | type { $$ = NODE(PARAMETER, .type = $1); }

/* Steps */

step
  : SOLVE condition '{' solve_items '}' { $$ = WHEN($2, NODE(SOLVE, .items = $4.first)); }
  | REWRITE all backward condition clauses {
      $$ = WHEN($4, NODE(REWRITE, .detail = (uint32_t)($2 | $3), .items = $5));
    }
  | TRANSFER backward clauses           { $$ = NODE(TRANSFER, .detail = (uint32_t)$2, .items = $3); }
  | REPEAT steps WHILE NAME             { $$ = NODE(REPEAT, .name = $4, .items = $2); }
  | LET NAME '=' expression             { $$ = NODE(LET, .name = $2, .value = $4); }
  | RUN call condition                  { $$ = WHEN($3, NODE(RUN, .value = $2)); }
  | WHEN expression steps else_steps    { $$ = NODE(IF, .condition = $2, .body = $3, .otherwise = $4); }
  | STOP IF expression                  { $$ = NODE(STOP, .condition = $3); }
  | REPORT NAME anchor qualifiers ':' string {
      mf_syntax *report = NODE(REPORT, .name = $2, .value = $6);
      $$ = NODE(REWRITE, .items = NODE(RULE, .name = $2, .anchor = $3, .qualifiers = $4.first, .body = report));
    }
  | PRINT anchor qualifiers ':' string { $$ = PRINT_STEP(@1, $2, $3.first, $5); }
  | PRINT string { $$ = PRINT_STEP(@1, NODE(PARAMETER, .type = keep(scanner, (mf_syntax){MF_SYNTAX_TYPE, .name = mf_text_of("func")})), NULL, $2); }

steps: '{' items '}' { $$ = $2.first; }

else_steps
  : %empty     { $$ = NULL; }
  | ELSE steps { $$ = $2; }

condition
  : %empty        { $$ = NULL; }
  | IF expression { $$ = $2; }

backward
  : %empty   { $$ = false; }
  | BACKWARD { $$ = MF_GOES_BACKWARD; }

all
  : %empty { $$ = 0; }
  | ALL    { $$ = MF_FIRES_ALL; }

/* Rules and clauses */

solve_items
  : %empty           { $$ = EMPTY; }
  | solve_items fact { $$ = append($1, $2); }
  | solve_items rule { $$ = append($1, $2); }

rule: LABEL ':' anchor qualifiers ARROW additions {
    $$ = NODE(RULE, .name = $1, .anchor = $3, .qualifiers = $4.first, .body = $6.first);
  }

additions
  : addition               { $$ = append(EMPTY, $1); }
  | additions ',' addition { $$ = append($1, $3); }

addition: expression ADD expression { $$ = NODE(ADD, .left = $1, .right = $3); }

clauses: '{' clause_list '}' { $$ = $2.first; }

clause_list
  : %empty             { $$ = EMPTY; }
  | clause_list clause { $$ = append($1, $2); }

clause
  : plain_clause
  | MUST plain_clause { $$ = $2; $$->detail = true; }
  | RUN NAME          { $$ = NODE(RUN, .name = $2); }

plain_clause: LABEL ':' anchor qualifiers ARROW action_list {
    $$ = NODE(RULE, .name = $1, .anchor = $3, .qualifiers = $4.first, .body = $6.first);
  }

anchor
  : NAME            { $$ = NODE(PARAMETER, .type = NODE(TYPE, .name = $1)); }
  | NAME NAME       { $$ = NODE(PARAMETER, .name = $2, .type = NODE(TYPE, .name = $1)); }
  | template naming { $$ = NODE(PATTERN, .name = $2, .lines = $1); }

naming
  : %empty  { $$ = (mf_text){0}; }
  | AS NAME { $$ = $2; }

qualifiers
  : %empty               { $$ = EMPTY; }
  | qualifiers qualifier { $$ = append($1, $2); }

qualifier
  : IF expression                      { $$ = NODE(GUARD, .condition = $2); }
  | LET NAME '=' expression            { $$ = NODE(LET, .name = $2, .value = $4); }
  | WITH NAME '=' expression           { $$ = NODE(WITH, .name = $2, .value = $4); }
  | WITH template naming               { $$ = NODE(PATTERN, .name = $3, .lines = $2); }
  | WITH template AT expression naming { $$ = NODE(PATTERN, .name = $5, .value = $4, .lines = $2); }
  | FOR NAME IN expression             { $$ = NODE(FOR, .name = $2, .value = $4); }

/* Actions */

actions: '{' action_list comma '}' { $$ = $2.first; }

action_list
  : action                 { $$ = append(EMPTY, $1); }
  | action_list ',' action { $$ = append($1, $3); }

action
  : template naming                   { $$ = NODE(INSERT, .detail = MF_INSTEAD, .name = $2, .lines = $1); }
  | BEFORE expression template naming { $$ = NODE(INSERT, .detail = MF_BEFORE, .name = $4, .value = $2, .lines = $3); }
  | AFTER expression template naming  { $$ = NODE(INSERT, .detail = MF_AFTER, .name = $4, .value = $2, .lines = $3); }
  | AT expression template naming     { $$ = NODE(INSERT, .detail = MF_AT, .name = $4, .value = $2, .lines = $3); }
  | ERASE optional_expression         { $$ = NODE(ERASE, .value = $2); }
  | REPLACE expression BY expression  { $$ = NODE(REPLACE, .left = $2, .right = $4); }
  | MOVE expression TO expression     { $$ = NODE(MOVE, .left = $2, .right = $4); }
  | SET expression                    { $$ = NODE(SET, .left = $2); }
  | SET expression '=' expression     { $$ = NODE(SET, .left = $2, .right = $4); }
  | SET expression ADD expression     { $$ = NODE(SET, .detail = true, .left = $2, .right = $4); }
  | LET NAME '=' expression           { $$ = NODE(LET, .name = $2, .value = $4); }
  | FOR NAME IN expression actions    { $$ = NODE(FOR, .name = $2, .value = $4, .body = $5); }
  | THEN call                         { $$ = NODE(THEN, .value = $2); }
  | REPORT NAME string                { $$ = NODE(REPORT, .name = $2, .value = $3); }
  | REPORT NAME AT expression string  { $$ = NODE(REPORT, .name = $2, .right = $4, .value = $5); }
  | PRINT string                      { $$ = NODE(REPORT, .value = $2); }
  | KEEP                              { $$ = NODE(KEEP, .detail = 0); }
  | branch
  | call

branch: IF expression actions else_actions { $$ = NODE(IF, .condition = $2, .body = $3, .otherwise = $4); }

else_actions
  : %empty       { $$ = NULL; }
  | ELSE actions { $$ = $2; }
  | ELSE branch  { $$ = $2; }

/* Expressions */

expression
  : NAME                                          { $$ = NODE(NAME, .name = $1); }
  | NUMBER                                        { $$ = NODE(NUMBER, .number = $1); }
  | REGISTER                                      { $$ = NODE(REGISTER, .name = $1); }
  | string
  | call
  | '(' expression ')'                            { $$ = $2; }
  | expression '.' NAME                           { $$ = NODE(CALL, .name = $3, .arguments = $1); }
  | expression '.' NAME arguments                 { $$ = NODE(CALL, .name = $3, .arguments = prepend($1, $4)); }
  | NAME '(' NAME IN expression filter quantified ')' {
      $$ = NODE(QUANTIFIER, .name = $1, .range = NODE(FOR, .name = $3, .value = $5), .filter = $6, .body = $7);
    }
  | NAME '(' NAME walk filter quantified ')' {
      $$ = NODE(QUANTIFIER, .name = $1, .range = NODE(WALK, .name = $3, .items = $4.first), .filter = $5, .body = $6);
    }
  | IF expression THEN expression                 { $$ = NODE(IF, .condition = $2, .body = $4); }
  | IF expression THEN expression ELSE expression { $$ = NODE(IF, .condition = $2, .body = $4, .otherwise = $6); }
  | LET NAME '=' expression IN expression         { $$ = NODE(LET, .name = $2, .value = $4, .body = $6); }
  | NOT expression                                { $$ = OPERATOR(MF_OPERATOR_NOT, $2, NULL); }
  | '-' expression %prec '~'                      { $$ = OPERATOR(MF_OPERATOR_NEGATE, $2, NULL); }
  | '~' expression                                { $$ = OPERATOR(MF_OPERATOR_COMPLEMENT, $2, NULL); }
  | expression OR expression                      { $$ = OPERATOR(MF_OPERATOR_OR, $1, $3); }
  | expression AND expression                     { $$ = OPERATOR(MF_OPERATOR_AND, $1, $3); }
  | expression EQUAL expression                   { $$ = OPERATOR(MF_OPERATOR_EQUAL, $1, $3); }
  | expression UNEQUAL expression                 { $$ = OPERATOR(MF_OPERATOR_UNEQUAL, $1, $3); }
  | expression IS expression                      { $$ = OPERATOR(MF_OPERATOR_IS, $1, $3); }
  | expression HAS expression                     { $$ = OPERATOR(MF_OPERATOR_HAS, $1, $3); }
  | expression '<' expression                     { $$ = OPERATOR(MF_LESS, $1, $3); }
  | expression AT_MOST expression                 { $$ = OPERATOR(MF_AT_MOST, $1, $3); }
  | expression '>' expression                     { $$ = OPERATOR(MF_GREATER, $1, $3); }
  | expression AT_LEAST expression                { $$ = OPERATOR(MF_AT_LEAST, $1, $3); }
  | expression '|' expression                     { $$ = OPERATOR(MF_BIT_OR, $1, $3); }
  | expression '^' expression                     { $$ = OPERATOR(MF_BIT_XOR, $1, $3); }
  | expression '&' expression                     { $$ = OPERATOR(MF_BIT_AND, $1, $3); }
  | expression SHIFT_LEFT expression              { $$ = OPERATOR(MF_SHIFT_LEFT, $1, $3); }
  | expression SHIFT_RIGHT expression             { $$ = OPERATOR(MF_SHIFT_RIGHT, $1, $3); }
  | expression '+' expression                     { $$ = OPERATOR(MF_PLUS, $1, $3); }
  | expression '-' expression                     { $$ = OPERATOR(MF_MINUS, $1, $3); }
  | expression '*' expression                     { $$ = OPERATOR(MF_TIMES, $1, $3); }
  | expression '/' expression                     { $$ = OPERATOR(MF_DIVIDED, $1, $3); }
  | expression '%' expression                     { $$ = OPERATOR(MF_REMAINDER, $1, $3); }

optional_expression
  : %empty { $$ = NULL; }
  | expression

walk
  : NAME expression      { $$ = append(EMPTY, NODE(ENTRY, .name = $1, .value = $2)); }
  | walk NAME expression { $$ = append($1, NODE(ENTRY, .name = $2, .value = $3)); }

filter: condition

quantified
  : %empty         { $$ = NULL; }
  | ':' expression { $$ = $2; }

call
  : NAME '(' ')'               { $$ = NODE(CALL, .name = $1); }
  | NAME '(' argument_list ')' { $$ = NODE(CALL, .name = $1, .arguments = $3.first); }

arguments
  : '(' ')'               { $$ = NULL; }
  | '(' argument_list ')' { $$ = $2.first; }

argument_list
  : expression                   { $$ = append(EMPTY, $1); }
  | argument_list ',' expression { $$ = append($1, $3); }

string: '"' pieces '"' { $$ = NODE(STRING, .items = $2.first); }

pieces
  : %empty                    { $$ = EMPTY; }
  | pieces TEXT               { $$ = append($1, NODE(TEXT, .name = $2)); }
  | pieces '{' expression '}' { $$ = append($1, $3); }

/* MIR between backticks */

template
  : '`' leading lines '`'          { $$ = $3.first; }
  | '`' leading lines newlines '`' { $$ = $3.first; }

leading: %empty | newlines

newlines: NEWLINE | newlines NEWLINE

lines
  : line                { $$ = append(EMPTY, $1); }
  | lines newlines line { $$ = append($1, $3); }

line
  : opcodes operands { $$ = NODE(LINE, .opcodes = $1.first, .operands = $2); }
  | inst_flags opcodes operands { $$ = NODE(LINE, .detail = (uint32_t)$1, .opcodes = $2.first, .operands = $3); }
  | operand_list '=' line {
      if ($3->results)
        mf_fail(mf_arena_reporter(scanner->arena), @2, "an instruction has one '='");
      $$ = $3;
      $$->results = $1.first;
      $$->location = @$;
    }

inst_flags
  : INST_FLAG
  | inst_flags INST_FLAG { $$ = $1 | $2; }

opcodes
  : opcode             { $$ = append(EMPTY, $1); }
  | opcodes '|' opcode { $$ = append($1, $3); }

opcode
  : NAME { $$ = NODE(NAME, .name = $1); }
  | hole

operands
  : %empty       { $$ = NULL; }
  | operand_list { $$ = $1.first; }

operand_list
  : operand                  { $$ = append(EMPTY, $1); }
  | operand_list ',' operand { $$ = append($1, $3); }

operand
  : bare_operand          { $$ = NODE(OPERAND, .value = $1); }
  | bare_operand '.' opcode { $$ = NODE(OPERAND, .value = $1, .part = $3); }
  | OPERAND_FLAG operand  { $$ = $2; $$->detail |= (uint32_t)$1; $$->location = @$; }
  | OPERAND_NAME ':' operand { $$ = $3; $$->name = $1; $$->location = @$; }

bare_operand
  : hole
  | NUMBER   { $$ = NODE(NUMBER, .number = $1); }
  | REGISTER { $$ = NODE(REGISTER, .name = $1); }
  | SUBREG   { $$ = NODE(SUBREG, .name = $1); }
  | ADDRESS  { $$ = NODE(ADDRESS, .name = $1); }
  | TARGET_FLAG bare_operand { $$ = NODE(FLAGGED, .name = $1, .value = $2); }
  | '_'      { $$ = NODE(ANY, .detail = 0); }
  | ELLIPSIS { $$ = NODE(REST, .detail = 0); }
  | ELLIPSIS '{' expression '}' { $$ = NODE(REST, .value = $3); }

hole
  : '{' expression '}'          { $$ = NODE(HOLE, .value = $2); }
  | '{' NAME ':' expression '}' { $$ = NODE(HOLE, .name = $2, .type = $4); }

%%

// The operators could follow almost anything, and listing them would hide what is missing.
static bool is_operator(yysymbol_kind_t symbol) {
  static const yysymbol_kind_t words[] = {YYSYMBOL_AND, YYSYMBOL_OR, YYSYMBOL_IS, YYSYMBOL_HAS};
  for (size_t n = 0; n < MF_COUNT(words); n++)
    if (symbol == words[n])
      return true;
  const char *name = yysymbol_name(symbol);
  return name[0] == '\'' && (strchr("|^&+-*/%<>!.", name[1]) || symbol == YYSYMBOL_EQUAL) && symbol != YYSYMBOL_ADD;
}

static const char *expectation(const yypcontext_t *context, mf_arena *arena) {
  yysymbol_kind_t expected[YYNTOKENS];
  int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
  int kept = 0;
  for (int n = 0; n < count; n++) {
    if (expected[n] == YYSYMBOL_NOT)
      return "an expression";
    if (expected[n] == YYSYMBOL_SOLVE)
      return "a declaration or a step, such as 'def', 'solve' or 'rewrite'";
    if (expected[n] == YYSYMBOL_ERASE)
      return "an action, such as a template, 'erase' or 'set'";
    if (expected[n] == YYSYMBOL_ELLIPSIS)
      return "MIR: an opcode, or an operand such as {x}, 1, $vcc or _";
    if (!is_operator(expected[n]) || count == 1)
      expected[kept++] = expected[n];
  }
  mf_buffer text = {.arena = arena};
  for (int n = 0; n < kept; n++)
    mf_putf(&text, "%s%s", n == 0 ? "" : n == kept - 1 ? " or " : ", ", yysymbol_name(expected[n]));
  return mf_buffer_string(&text);
}

static bool expects(const yypcontext_t *context, yysymbol_kind_t symbol) {
  yysymbol_kind_t expected[YYNTOKENS];
  for (int n = yypcontext_expected_tokens(context, expected, YYNTOKENS); n-- > 0;)
    if (expected[n] == symbol)
      return true;
  return false;
}

static const char *advice(const yypcontext_t *context, mf_text found) {
  if (mf_text_is(found, "=") && expects(context, YYSYMBOL_ADD))
    return "; a rule only adds to a fact";
  if (mf_text_is(found, "=") && expects(context, YYSYMBOL_EQUAL))
    return "; to compare, write '=='";
  if (expects(context, YYSYMBOL_LABEL) && !expects(context, YYSYMBOL_SOLVE))
    return "; a rule or clause starts with 'name:'";
  return "";
}

static void record_expected(const yypcontext_t *context, const mf_scanner *scanner) {
  mf_expected *record = scanner->expected;
  record->is_known = true;
  record->mode = scanner->modes[scanner->depth].mode;
  record->allows_end = expects(context, YYSYMBOL_YYEOF);
  record->allows_name = expects(context, YYSYMBOL_NAME);
  record->allows_operand_name = expects(context, YYSYMBOL_OPERAND_NAME);
  yysymbol_kind_t expected[YYNTOKENS];
  int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
  for (int n = 0; n < count; n++) {
    mf_text name = mf_text_of(yysymbol_name(expected[n]));
    if (*name.start == '\'')
      MF_PUSH(scanner->arena, record->words, (mf_text){name.start + 1, name.length - 2});
  }
}

static int yyreport_syntax_error(const yypcontext_t *context, mf_scanner *scanner) {
  if (yypcontext_token(context) == YYSYMBOL_YYUNDEF) {
    record_expected(context, scanner);
    mf_give_up(mf_arena_reporter(scanner->arena));
  }
  mf_text found = mf_text_between(scanner->start, scanner->cursor);
  yysymbol_kind_t token = yypcontext_token(context);
  bool is_invisible = token == YYSYMBOL_YYEOF || token == YYSYMBOL_NEWLINE;
  mf_fail(mf_arena_reporter(scanner->arena), *yypcontext_location(context), "expected %s, but found %s%s",
          expectation(context, scanner->arena),
          is_invisible ? yysymbol_name(token) : mf_format(scanner->arena, "'%.*s'", MF_TEXT_ARGS(found)),
          advice(context, found));
}
