// Splits a file into documents and their top-level keys, looking only at how each line starts.
#include "mir/module.h"

#include "mir/spell.h"
#include "mir/yaml.h"
#include "support/file.h"
#include "support/pasted.h"
#include "support/scan.h"
#include "support/suggest.h"

const mf_key_desc mf_keys[MF_KEY_UNKNOWN] = {
    [MF_KEY_NAME] = {"name", 0},
    [MF_KEY_ALIGNMENT] = {"alignment", 0},
    [MF_KEY_EXPOSES_RETURNS_TWICE] = {"exposesReturnsTwice", 0},
    [MF_KEY_LEGALIZED] = {"legalized", MF_LEGALIZED},
    [MF_KEY_REG_BANK_SELECTED] = {"regBankSelected", MF_REG_BANK_SELECTED},
    [MF_KEY_SELECTED] = {"selected", MF_SELECTED},
    [MF_KEY_FAILED_ISEL] = {"failedISel", MF_FAILED_ISEL},
    [MF_KEY_TRACKS_REG_LIVENESS] = {"tracksRegLiveness", MF_TRACKS_LIVENESS},
    [MF_KEY_HAS_WIN_CFI] = {"hasWinCFI", 0},
    [MF_KEY_NO_PHIS] = {"noPhis", MF_NO_PHIS},
    [MF_KEY_IS_SSA] = {"isSSA", MF_SSA},
    [MF_KEY_NO_VREGS] = {"noVRegs", MF_NO_VREGS},
    [MF_KEY_HAS_FAKE_USES] = {"hasFakeUses", 0},
    [MF_KEY_CALLS_EH_RETURN] = {"callsEHReturn", 0},
    [MF_KEY_CALLS_UNWIND_INIT] = {"callsUnwindInit", 0},
    [MF_KEY_HAS_EH_CONT_TARGET] = {"hasEHContTarget", 0},
    [MF_KEY_HAS_EH_SCOPES] = {"hasEHScopes", 0},
    [MF_KEY_HAS_EH_FUNCLETS] = {"hasEHFunclets", 0},
    [MF_KEY_IS_OUTLINED] = {"isOutlined", 0},
    [MF_KEY_DEBUG_INSTR_REF] = {"debugInstrRef", 0},
    [MF_KEY_FAILS_VERIFICATION] = {"failsVerification", MF_FAILS_VERIFICATION},
    [MF_KEY_TRACKS_DEBUG_USER_VALUES] = {"tracksDebugUserValues", 0},
    [MF_KEY_REGISTERS] = {"registers", 0},
    [MF_KEY_LIVEINS] = {"liveins", 0},
    [MF_KEY_CALLEE_SAVED_REGISTERS] = {"calleeSavedRegisters", 0},
    [MF_KEY_FRAME_INFO] = {"frameInfo", 0},
    [MF_KEY_FIXED_STACK] = {"fixedStack", 0},
    [MF_KEY_STACK] = {"stack", 0},
    [MF_KEY_ENTRY_VALUES] = {"entry_values", 0},
    [MF_KEY_CALL_SITES] = {"callSites", 0},
    [MF_KEY_DEBUG_VALUE_SUBSTITUTIONS] = {"debugValueSubstitutions", 0},
    [MF_KEY_CONSTANTS] = {"constants", 0},
    [MF_KEY_MACHINE_FUNCTION_INFO] = {"machineFunctionInfo", 0},
    [MF_KEY_JUMP_TABLE] = {"jumpTable", 0},
    [MF_KEY_MACHINE_METADATA_NODES] = {"machineMetadataNodes", 0},
    [MF_KEY_CALLED_GLOBALS] = {"calledGlobals", 0},
    [MF_KEY_BODY] = {"body", 0},
};

typedef struct {
  mf_module *module;
  mf_reporter *reporter;
  mf_yaml_parser yaml;
  mf_names function_names;
  uint32_t unnamed_count;
  const char *line, *end;
} splitter;

static mf_location locate(const splitter *c, mf_text text) { return mf_locate(c->module->source, text); }

// The scanners see only lines that end in a line feed, and no byte order mark. Lines keep their numbers.
static const mf_source *with_plain_lines(mf_arena *arena, const mf_source *source) {
  mf_text text = mf_without_byte_order_mark(source->text);
  bool has_plain_lines =
      !text.length || (text.start[text.length - 1] == '\n' && !memchr(text.start, '\r', text.length));
  if (has_plain_lines && text.start == source->text.start)
    return source;
  char *plain = MF_NEW(arena, char, (size_t)text.length + 2);
  uint32_t length = 0;
  for (const char *at = text.start; at < mf_text_end(text); at++)
    if (*at != '\r')
      plain[length++] = *at;
    else if (at[1] != '\n')
      plain[length++] = '\n';
  if (length && plain[length - 1] != '\n')
    plain[length++] = '\n';
  mf_source *copy = MF_NEW(arena, mf_source, 1);
  *copy = (mf_source){.name = source->name, .text = {plain, length}};
  mf_release_text(source, source->text);
  return copy;
}

static bool is_space(char character) { return character == ' ' || character == '\t' || character == '\n'; }

// "---" or "...".
static bool is_marker(const char *line) {
  return (*line == '-' || *line == '.') && line[1] == *line && line[2] == *line && is_space(line[3]);
}

static bool is_empty(const char *first) { return *first == '\n' || *first == '#'; }

// These may stand in the column of their key.
static bool is_part_of_value(const char *first) {
  return *first == ']' || *first == '}' || (*first == '-' && is_space(first[1]));
}

// The search starts after the key before, where llc's files have it.
static mf_key find_key(mf_text name, mf_key previous) {
  for (unsigned step = 1; step <= MF_KEY_UNKNOWN && name.length && name.length < sizeof mf_keys->name;
       step++) {
    mf_key key = (previous + step) % MF_KEY_UNKNOWN;
    if (!mf_keys[key].name[name.length] && !memcmp(mf_keys[key].name, name.start, name.length))
      return key;
  }
  return MF_KEY_UNKNOWN;
}

static void warn_if_misspelt(const splitter *c, mf_text name, mf_text place) {
  mf_suggestion suggestion = {.typed = name};
  for (mf_key key = 0; key < MF_KEY_UNKNOWN; key++)
    mf_suggest(&suggestion, mf_text_of(mf_keys[key].name));
  const char *hint = mf_suggestion_hint(&suggestion, c->yaml.arena);
  if (*hint && !mf_text_is(name, MF_RETIRED_KEY))
    mf_report(c->reporter, MF_WARNING, locate(c, place), "the key '%.*s' means nothing to LLVM 22%s",
              MF_TEXT_ARGS(name), hint);
}

static mf_key read_key(const splitter *c, const char *first, mf_key previous) {
  mf_token token = {.next = first};
  mf_scan_yaml(&token, false);
  mf_text name = mf_yaml_text(c->yaml.arena,
                              &(mf_yaml){.value = token.kind == MF_TOKEN_KEY ? token.text : (mf_text){0}});
  bool is_of_body = mf_text_starts(token.text, "bb.") || *first == '%' || *first == '$' || *first == ';';
  mf_key key = find_key(name, previous);
  if (key != MF_KEY_UNKNOWN)
    return key;
  if (!mf_is_plain_word(name) || is_of_body) {
    mf_refuse_foreign(c->reporter, c->module->source);
    mf_refuse_foreign_line(c->reporter, locate(c, token.text));
    mf_fail(c->reporter, locate(c, token.text), "expected a key of a machine function, such as 'name: '%s",
            is_of_body ? "; the lines of a body are indented" : "");
  }
  warn_if_misspelt(c, name, token.text);
  return key;
}

// Takes the lines that belong to the key on this one.
static mf_key_entry split_entry(splitter *c, ptrdiff_t indent) {
  mf_key_entry entry = {.start = c->line, .is_untidy = indent > 0};
  const char *last_end = mf_line_after(c->line, c->end);
  for (c->line = last_end; c->line < c->end && !is_marker(c->line);) {
    const char *first = mf_skip_blanks(c->line);
    const char *next = mf_line_after(first, c->end);
    if (!is_empty(first)) {
      if (first - c->line <= indent && !is_part_of_value(first))
        break;
      entry.is_untidy |= last_end != c->line;
      last_end = next;
    }
    c->line = next;
  }
  entry.length = (uint32_t)(last_end - entry.start);
  return entry;
}

static void name_document(splitter *c, mf_document *document, const mf_key_entry *entry) {
  const mf_yaml *node = mf_parse_yaml(&c->yaml, mf_entry_text(entry));
  document->name = mf_yaml_text(c->yaml.arena, node);
  // llc prints an empty name for a function such as @0.
  if (!document->name.length && c->unnamed_count < c->module->ir.unnamed.count)
    document->name = c->module->ir.unnamed.items[c->unnamed_count++];
  document->location = locate(c, node->value.length ? node->value : node->key);
  if (mf_names_add(&c->function_names, document->name) <= c->module->documents.count)
    mf_fail(c->reporter, document->location, "the machine function '%.*s' is defined twice",
            MF_TEXT_ARGS(document->name));
}

static void split_function(splitter *c) {
  mf_module *module = c->module;
  mf_document document = {.first_entry = module->entries.count};
  const char *start = c->line;
  ptrdiff_t indent = mf_skip_blanks(start) - start;
  uint64_t seen = 0;
  for (mf_key key = MF_KEY_BODY; c->line < c->end && !is_marker(c->line); document.entry_count++) {
    mf_text first = {mf_skip_blanks(c->line), 1};
    key = read_key(c, first.start, key);
    if (key != MF_KEY_UNKNOWN && seen >> key & 1)
      mf_fail(c->reporter, locate(c, first), "this function already has '%s'%s", mf_keys[key].name,
              key == MF_KEY_NAME ? "; a line '---' comes before each function" : "");
    seen |= (uint64_t)1 << key;
    mf_key_entry entry = split_entry(c, indent);
    entry.key = (uint8_t)key;
    MF_PUSH(c->yaml.arena, module->entries, entry);
    if (key == MF_KEY_NAME)
      name_document(c, &document, &entry);
  }
  if (!document.name.length) {
    mf_refuse_foreign(c->reporter, module->source);
    mf_fail(c->reporter, locate(c, (mf_text){start, 1}), "this machine function has no name");
  }
  document.size = (uint32_t)(c->line - start);
  MF_PUSH(c->yaml.arena, module->documents, document);
}

static void split_embedded(splitter *c, const char *bar) {
  mf_module *module = c->module;
  if (module->documents.count || module->ir.text.start)
    mf_fail(c->reporter, locate(c, (mf_text){bar, 1}), "only the first document may hold LLVM IR");
  // YAML allows only its indicators and a comment there.
  const char *rest = mf_skip_blanks(bar + 1 + strspn(bar + 1, "+-123456789"));
  if (!is_empty(rest))
    mf_fail(c->reporter, locate(c, (mf_text){rest, 1}), "expected a line break after '|'");
  c->line = mf_index_embedded(c->yaml.arena, &module->ir, mf_line_after(bar, c->end), c->end);
  mf_check_embedded_triple(c->yaml.arena, module);
}

static void split_next(splitter *c) {
  bool at_marker = is_marker(c->line);
  const char *first = mf_skip_blanks(at_marker ? c->line + 3 : c->line);
  const char *next = mf_line_after(first, c->end);
  if (at_marker && c->module->documents.count && !strncmp(next, "=====", 5)) {
    c->module->appendix = mf_text_between(c->line, c->end);
    c->line = c->end;
  } else if (is_empty(first) || !strncmp(c->line, "%YAML", 5)) {
    c->line = next;
  } else if (*first == '|') {
    split_embedded(c, first);
  } else if (at_marker) {
    mf_fail(c->reporter, locate(c, mf_text_between(first, next - 1)), "expected a line break after '%.3s'",
            c->line);
  } else {
    split_function(c);
  }
}

static void split_file(void *data) {
  for (splitter *c = data; c->line < c->end;)
    split_next(c);
}

mf_module *mf_read_module(mf_arena *arena, const mf_source *source, mf_target_options target) {
  mf_module *module = MF_NEW(arena, mf_module, 1);
  module->source = source = with_plain_lines(arena, source);
  module->target = target;
  splitter c = {.module = module,
                .reporter = mf_arena_reporter(arena),
                .yaml = {.arena = arena, .source = source},
                .function_names.arena = arena,
                .line = source->text.start,
                .end = mf_text_end(source->text)};
  mf_check_triple(arena, target.triple, MF_NOWHERE);
  mf_refuse_empty(c.reporter, source);
  mf_read_or_explain(c.reporter, split_file, &c);
  mf_release_text(source, source->text);
  bool has_only_data = module->ir.text.length && !mf_text_find(module->ir.text, "define ");
  if (!module->documents.count && !has_only_data)
    mf_report(c.reporter, MF_WARNING, MF_NOWHERE, "%s holds no machine function", source->name);
  return module;
}

uint32_t mf_function_count(const mf_module *module) { return module->documents.count; }
uint32_t mf_function_size(const mf_module *module, uint32_t index) {
  return module->documents.items[index].size;
}

void mf_release_function_text(const mf_module *module, uint32_t index) {
  const mf_document *document = &module->documents.items[index];
  mf_release_text(module->source,
                  (mf_text){module->entries.items[document->first_entry].start, document->size});
}
