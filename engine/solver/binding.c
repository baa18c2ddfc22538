// Finds the C behind an `extern`, and pairs its parameters with those that the spec declares.
#include "solver/state.h"

typedef struct {
  mf_text name, type; // the name may be empty
} parameter;

typedef struct {
  parameter items[MF_MAX_ARGUMENTS];
  unsigned count;
  mf_text result;
} signature;

static const char *end_of_type(const char *at) {
  for (unsigned depth = 0; *at && (depth || (*at != ',' && *at != ')')); at++)
    depth += (*at == '(') - (*at == ')');
  return at;
}

static signature parse_signature(const char *text) {
  signature parsed = {0};
  const char *at = mf_skip_blanks(text);
  while ((*at == '(' || *at == ',') && parsed.count < MF_MAX_ARGUMENTS) {
    const char *start = mf_skip_blanks(at + 1);
    const char *name_end = start + strcspn(start, " \t:(),");
    const char *colon = mf_skip_blanks(name_end);
    bool is_named = *colon == ':';
    at = end_of_type(start);
    if (at != start)
      parsed.items[parsed.count++] = (parameter){mf_text_between(start, is_named ? name_end : start),
                                                 mf_text_between(is_named ? colon + 1 : start, at)};
  }
  parsed.result = mf_text_of(at);
  return parsed;
}

static bool same_but_for_spaces(mf_text a, mf_text b) {
  for (const char *in_a = a.start, *in_b = b.start;; in_a++, in_b++) {
    in_a = mf_skip_blanks(in_a);
    in_b = mf_skip_blanks(in_b);
    if (in_a >= mf_text_end(a) || in_b >= mf_text_end(b))
      return in_a >= mf_text_end(a) && in_b >= mf_text_end(b);
    if (*in_a != *in_b)
      return false;
  }
}

// The count of parameters if none has that name.
static unsigned position_of(const signature *in, mf_text name) {
  unsigned position = 0;
  while (position < in->count && !(name.length && mf_text_equal(in->items[position].name, name)))
    position++;
  return position;
}

// A parameter goes where C has its name, or else keeps its position. Those of a function always do, since
// its first is its subject.
static bool pair_parameters(const signature *declared, const signature *offered, uint8_t *positions) {
  bool is_procedure = mf_text_is(declared->result, ")");
  bool is_taken[MF_MAX_ARGUMENTS] = {false};
  if (declared->count != offered->count || !same_but_for_spaces(declared->result, offered->result))
    return false;
  for (unsigned index = 0; index < declared->count; index++) {
    unsigned named = position_of(offered, declared->items[index].name);
    unsigned position = is_procedure && named < offered->count ? named : index;
    if (is_taken[position] ||
        !same_but_for_spaces(declared->items[index].type, offered->items[position].type))
      return false;
    is_taken[position] = true;
    positions[index] = (uint8_t)position;
  }
  return true;
}

static const char *spell_signature(const signature *spelled, mf_arena *arena) {
  mf_buffer text = {.arena = arena};
  for (const parameter *item = spelled->items; item < spelled->items + spelled->count; item++)
    mf_putf(&text, "%s%.*s%s%.*s", item == spelled->items ? "" : ", ", MF_TEXT_ARGS(item->name),
            item->name.length ? ":" : "", MF_TEXT_ARGS(item->type));
  return mf_format(arena, "(%s%.*s", mf_copy_text(arena, mf_buffer_text(&text)),
                   MF_TEXT_ARGS(spelled->result));
}

static const mf_extern *find_offer(const mf_run_settings *settings, const char *name) {
  for (const mf_extern *const *table = settings->externs; table && *table; table++)
    for (const mf_extern *offered = *table; offered->name; offered++)
      if (strcmp(offered->name, name) == 0)
        return offered;
  return NULL;
}

mf_binding mf_bind_extern(const mf_program *program, uint32_t index, const mf_run_settings *settings,
                          mf_arena *arena) {
  const mf_declared_extern *declared = &program->externs[index];
  const char *name = mf_program_text(program, declared->name);
  const char *declared_text = mf_program_text(program, declared->signature);
  mf_binding binding = {.callee = find_offer(settings, name)};
  if (!binding.callee)
    mf_fail(mf_arena_reporter(arena), mf_site_location(program, declared->site),
            "this program has no C function '%s'; one that links libmirflow can add it", name);
  // This runs for each function, and the shipped specs say just what their C says.
  if (strcmp(declared_text, binding.callee->signature) == 0) {
    for (unsigned position = 0; position < MF_MAX_ARGUMENTS; position++)
      binding.positions[position] = (uint8_t)position;
    return binding;
  }
  signature wanted = parse_signature(declared_text);
  signature offered = parse_signature(binding.callee->signature);
  if (!pair_parameters(&wanted, &offered, binding.positions))
    mf_fail(mf_arena_reporter(arena), mf_site_location(program, declared->site), "in C, '%s' has the type %s",
            name, spell_signature(&offered, arena));
  return binding;
}
