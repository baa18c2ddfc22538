#include "cli/options.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

#include "cli/combinations.h"
#include "support/scan.h"
#include "support/suggest.h"

typedef enum {
  HEADING,
  FLAG,   // a bool, which also takes =true, =false, =1 and =0
  TEXT,   // the last one holds
  CHOICE, // a TEXT that is one of the words in the name of its value
  LIST,   // a TEXT that grows, with commas
  COUNT,  // a uint32_t above zero
  SET,    // a switch that may name a file of passes instead
  STEP,
} option_kind;

typedef struct {
  const char *name;
  option_kind kind;
  size_t where; // the offset of its field, or the kind of its step
  const char *value, *help;
} option_row;

#define FIELD(name) offsetof(mf_options, name)

static const option_row rows[] = {
    {"Passes", HEADING, 0, NULL, NULL},
    {"run-pass", STEP, MF_STEP_PASSES, "PASS,...", "run built-in passes, or none"},
    {"passes", STEP, MF_STEP_PASSES, "PASS,...", "the same"},
    {"spec", STEP, MF_STEP_SPEC, "FILE", "run a spec: a file at hand, or else a shipped one"},
    {"option", STEP, MF_STEP_OPTION, "NAME=VALUE", "set an option of a pass"},
    {"verify-machineinstrs", FLAG, FIELD(verify), NULL, "verify the input, and the result of each pass"},
    {"verify-each", FLAG, FIELD(verify), NULL, "the same"},
    {"j", COUNT, FIELD(threads), "THREADS", "use at most so many threads (default: all cores)"},

    {"Target", HEADING, 0, NULL, NULL},
    {"mcpu", TEXT, FIELD(cpu), "PROCESSOR", "such as gfx1100, for functions that name none"},
    {"mtriple", TEXT, FIELD(triple), "TRIPLE", "such as amdgcn-amd-amdhsa"},
    {"march", CHOICE, FIELD(architecture), "amdgcn", "the architecture alone"},
    {"mattr", LIST, FIELD(features), "+FEATURE,...", "such as +wavefrontsize64"},

    {"Input and output", HEADING, 0, NULL, NULL},
    {"o", TEXT, FIELD(output), "FILE", "write there, not to standard output"},
    {"x", CHOICE, FIELD(language), "mir|ir", "the language of the input"},
    {"simplify-mir", FLAG, FIELD(simplify), NULL, "leave out what a reader can work out"},
    {"for-llc", FLAG, FIELD(for_llc), NULL, "write MIR in the spelling that llc reads back"},
    {"Werror", FLAG, FIELD(warnings_are_errors), NULL, "fail on a warning"},
    {"diagnostics", CHOICE, FIELD(diagnostics), "text|color|json", "the form of errors and warnings"},

    {"Seeing what passes do", HEADING, 0, NULL, NULL},
    {"print-after-all", FLAG, FIELD(print_after_all), NULL, "show each function after each pass"},
    {"print-changed", FLAG, FIELD(print_changed), NULL, "the same, where the pass changed it"},
    {"print-schedule", FLAG, FIELD(print_schedule), NULL,
     "show pressure, waves and cycles around scheduling"},
    {"print-facts", FLAG, FIELD(print_facts), NULL, "add the facts of specs to the output, as comments"},
    {"explain", LIST, FIELD(explain), "WHERE", "say why, for a line, a register or a block"},
    {"dot", FLAG, FIELD(dot), NULL, "write a graph of the blocks and their facts, not MIR"},
    {"html", TEXT, FIELD(html), "FILE", "write a page with each pass's changes, facts and reasons"},
    {"stats", FLAG, FIELD(stats), NULL, "show the counts and the time of each rule"},
    {"time-passes", FLAG, FIELD(time_passes), NULL, "show the time that each pass took"},

    {"Checking that passes are right", HEADING, 0, NULL, NULL},
    {"test", FLAG, FIELD(test), NULL, "run the tests inside the specs that are given as FILEs"},
    {"update", FLAG, FIELD(update), NULL, "with -test, rewrite each test to expect what its spec does"},
    {"validate", FLAG, FIELD(validate), NULL, "run the code before and after each pass, and compare"},
    {"validate-against", TEXT, FIELD(validate_against), "FILE",
     "compare the input with that file, in the same way"},
    {"validate-seed", COUNT, FIELD(validation_seed), "NUMBER", "try other inputs"},
    {"validate-effort", COUNT, FIELD(validation_effort), "FACTOR", "try so many times as long"},

    {"Compiling, with -compile or with a command of clang, llc or lld after --", HEADING, 0, NULL, NULL},
    {"compile", FLAG, FIELD(compile), NULL, "from IR or MIR to assembly, or to the .o or .hsaco of -o"},
    {"improve", SET, FIELD(improve), "[=FILE]", "run mirflow's optimisations, or those that the file lists"},
    {"replace", STEP, MF_STEP_REPLACE, "PASS,...",
     "run mirflow's passes in place of llc's; PASS=FILE runs that spec"},
    {"before", STEP, MF_STEP_BEFORE, "PASS", "run the passes and specs that follow before this pass of llc"},
    {"after", STEP, MF_STEP_AFTER, "PASS", "or after it"},
    {"start-before", TEXT, FIELD(start_before), "PASS", "for MIR input, the pass of llc that comes next"},
    {"start-after", TEXT, FIELD(start_after), "PASS", "or the one that ran last"},
    {"stop-before", TEXT, FIELD(stop_before), "PASS", "end there, and write MIR"},
    {"llc", TEXT, FIELD(llc), "PROGRAM", "the llc to use (default: llc-22 or llc on the PATH)"},
    {"llc-option", STEP, MF_STEP_LLC_OPTION, "OPTION", "hand an option, such as -O3, to llc"},

    {"Finding out whether passes help", HEADING, 0, NULL, NULL},
    {"compare", FLAG, FIELD(compare), NULL,
     "compile FILEs or folders of IR with and without them, and report"},
    {"json", TEXT, FIELD(json), "FILE", "write that report as JSON too; -html writes it as a page"},

    {"Without input", HEADING, 0, NULL, NULL},
    {"check-spec", FLAG, FIELD(check_spec), NULL, "only check the specs"},
    {"emit-c", FLAG, FIELD(emit_c), NULL, "print the tables of the specs, as C"},
    {"describe", TEXT, FIELD(describe), "OPCODE", "list its operands and traits, as specs name them"},
    {"lsp", FLAG, FIELD(lsp), NULL, "serve an editor, as the language server of specs"},
    {"list-passes", FLAG, FIELD(list_passes), NULL, "list the built-in passes"},
    {"print-plugin", FLAG, FIELD(print_plugin), NULL, "print the path of the plugin for LLVM"},
    {"help", FLAG, FIELD(help), NULL, "print this"},
    {"version", FLAG, FIELD(version), NULL, "print the version"},
};

// What getopt returns for an argument that is no option, and for the first row.
enum { NO_OPTION = 1, FIRST_ROW = 256 };

static _Noreturn void fail_value(mf_arena *arena, const option_row *row, const char *wanted,
                                 const char *value) {
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "-%s takes %s, not '%s'", row->name, wanted, value);
}

static bool is_one_of(mf_arena *arena, const char *word, const char *words) {
  return !strchr(word, '|') && strstr(mf_format(arena, "|%s|", words), mf_format(arena, "|%s|", word));
}

static bool parse_flag(mf_arena *arena, const option_row *row, const char *value) {
  bool is_on = true;
  if (value && !mf_scan_boolean(mf_text_of(value), &is_on))
    fail_value(arena, row, "true or false", value);
  return is_on;
}

static uint32_t parse_count(mf_arena *arena, const option_row *row, const char *value) {
  char *end = NULL;
  long count = strtol(value, &end, 10);
  if (*end || count < 1 || count > INT32_MAX)
    fail_value(arena, row, "a number above zero", value);
  return (uint32_t)count;
}

static const char *parse_set(const char *value) {
  bool is_on = true;
  if (value && !mf_scan_boolean(mf_text_of(value), &is_on))
    return value;
  return is_on ? "improve/standard.passes" : NULL;
}

static void take_option(mf_arena *arena, mf_options *options, const option_row *row, const char *value) {
  void *field = (char *)options + row->where;
  const char **text = field;
  MF_PUSH(arena, options->for_plugin, mf_format(arena, "-%s=%s", row->name, value ? value : "true"));
  if (row->kind == CHOICE && !is_one_of(arena, value, row->value))
    fail_value(arena, row, row->value, value);
  switch (row->kind) {
  case FLAG: *(bool *)field = parse_flag(arena, row, value); break;
  case COUNT: *(uint32_t *)field = parse_count(arena, row, value); break;
  case LIST: *text = *text ? mf_format(arena, "%s,%s", *text, value) : value; break;
  case SET: *text = parse_set(value); break;
  case STEP: MF_PUSH(arena, options->steps, (mf_command_step){.kind = row->where, .text = value}); break;
  default: *text = value;
  }
}

static void take_input(mf_arena *arena, mf_options *options, const char *path) {
  MF_PUSH(arena, options->inputs, path);
  options->input = options->inputs.items[0];
}

static struct option *getopt_table(mf_arena *arena) {
  struct option *table = MF_NEW(arena, struct option, MF_COUNT(rows) + 1);
  for (int n = 0, count = 0; n < (int)MF_COUNT(rows); n++)
    if (rows[n].kind != HEADING)
      table[count++] = (struct option){
          rows[n].name, rows[n].kind == FLAG || rows[n].kind == SET ? optional_argument : required_argument,
          NULL, FIRST_ROW + n};
  return table;
}

// getopt takes any prefix of a name, which could be the whole name of a pass's option.
static bool is_spelled_out(const char *word, const option_row *row) {
  return strcspn(word, "=") == strlen(row->name);
}

// A lone word is the input, as for any program, unless only a command makes sense.
static void take_rest(mf_arena *arena, mf_options *options, char **words, int count) {
  bool are_inputs = options->compare || (count == 1 && (options->compile || !mf_has_places(options)));
  for (int n = 0; n < count; n++)
    if (are_inputs)
      take_input(arena, options, words[n]);
    else
      MF_PUSH(arena, options->launched, words[n]);
}

void mf_parse_options(mf_arena *arena, int argc, char **argv, mf_options *options) {
  const struct option *table = getopt_table(arena);
  optind = 0; // getopt starts afresh
  for (int at = 1, code = 0; (code = getopt_long_only(argc, argv, "-:", table, NULL)) != -1; at = optind) {
    const char *word = argv[at] + strspn(argv[at], "-");
    if (code == NO_OPTION)
      take_input(arena, options, optarg);
    else if (code == ':')
      mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "-%s needs a value", word);
    else if (code >= FIRST_ROW && is_spelled_out(word, &rows[code - FIRST_ROW]))
      take_option(arena, options, &rows[code - FIRST_ROW], optarg);
    else if (word[0] == 'j' && isdigit((unsigned char)word[1])) // as make spells it
      options->threads = parse_count(arena, &(option_row){.name = "j"}, word + 1);
    else {
      MF_PUSH(arena, options->steps, (mf_command_step){.kind = MF_STEP_UNKNOWN, .text = word});
      MF_PUSH(arena, options->for_plugin, argv[at]);
      optind = at + 1;
    }
  }
  take_rest(arena, options, argv + optind, argc - optind);
  if (options->input && *options->input != '-' && !options->compare)
    MF_PUSH(arena, options->for_plugin, options->input);
  // -compare is a way of compiling, and has a page of its own.
  if (options->compare) {
    options->compile = true;
    options->comparison_page = options->html;
    options->html = NULL;
  }
  mf_check_combination(mf_arena_reporter(arena), options);
}

bool mf_find_pass_option(mf_text name, mf_command_step *step) {
  for (const option_row *row = rows; row < rows + MF_COUNT(rows); row++)
    if (row->kind == STEP && row->where != MF_STEP_LLC_OPTION && mf_text_is(name, row->name)) {
      step->kind = row->where;
      return true;
    }
  return false;
}

const char *mf_input_path(const mf_options *options) {
  return options->input && strcmp(options->input, "-") != 0 ? options->input : NULL;
}

bool mf_has_places(const mf_options *options) {
  MF_EACH_ITEM (step, options->steps)
    if (step->kind >= MF_STEP_REPLACE && step->kind <= MF_STEP_AFTER)
      return true;
  return options->improve;
}

bool mf_is_query(const mf_options *options) {
  return options->help || options->version || options->list_passes || options->print_plugin ||
         options->describe || options->check_spec || options->emit_c || options->lsp;
}

// Those that people bring along from a command line of llc.
static bool is_option_of_llc(mf_text name) {
  static const char *const prefixes[] = {"amdgpu-",  "amdhsa-",          "global-isel", "enable-",
                                         "disable-", "relocation-model", "fp-contract", "denormal-fp-math"};
  for (size_t n = 0; n < MF_COUNT(prefixes); n++)
    if (mf_text_starts(name, prefixes[n]))
      return true;
  return mf_text_starts(name, "O") && name.length <= 2;
}

void mf_fail_unknown_option(mf_arena *arena, const char *word) {
  mf_text name = mf_text_before(mf_text_of(word), "=");
  mf_suggestion suggestion = {.typed = name};
  for (const option_row *row = rows; row < rows + MF_COUNT(rows); row++)
    if (row->kind != HEADING)
      mf_suggest(&suggestion, mf_text_of(row->name));
  const char *hint = mf_suggestion_hint(&suggestion, arena);
  if (is_option_of_llc(name))
    hint = mf_format(arena, "; if it is llc's, hand it on with -compile -llc-option=-%s", word);
  else if (mf_text_is(name, "filetype"))
    hint = "; -compile writes an object if the file of -o ends in .o";
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
          "neither mirflow nor a pass in this run has an option '-%.*s'%s", MF_TEXT_ARGS(name),
          *hint ? hint : "; see -help");
}

void mf_put_usage(mf_buffer *out) {
  mf_put(out, "usage: mirflow [OPTION...] [FILE]\n"
              "       mirflow [OPTION...] -- COMPILER [ARGUMENT...]\n"
              "       mirflow -test [-update] SPEC...\n"
              "       mirflow -compare OPTION... FILE...\n"
              "Runs passes on AMDGPU Machine IR, from FILE or standard input. For example:\n"
              "  mirflow -mcpu=gfx1100 -spec wqm.spec shader.mir\n"
              "An option takes one dash or two, and its value follows '=' or a space.\n");
  for (const option_row *row = rows; row < rows + MF_COUNT(rows); row++) {
    if (row->kind == HEADING)
      mf_putf(out, "\n%s:\n", row->name);
    else
      mf_putf(out, "  -%-24s %s\n",
              mf_format(out->arena, "%s%s%s", row->name, row->kind == SET ? "" : " ",
                        row->value ? row->value : ""),
              row->help);
  }
}
