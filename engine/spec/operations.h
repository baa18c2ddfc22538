// The operations that specs compile to, as the compiler sees them: a number, a name and a type for each row
// of builtins/all.def.
#ifndef MF_SPEC_OPERATIONS_H
#define MF_SPEC_OPERATIONS_H

#include "spec/types.h"
#include "support/vector.h"

typedef enum {
  // The flow of control, which spec/program.h explains.
  MF_DO_return,
  MF_DO_jump,
  MF_DO_test,
  MF_DO_copy,
  MF_DO_constant,
#define FUNCTION(id, ...) MF_DO_##id,
#define START(id, ...) MF_DO_##id,
#define STEP(id, ...) MF_DO_##id,
#include "builtins/all.def"
  MF_OPERATION_COUNT
} mf_operation;

// The step of an edge follows its start.
static inline mf_operation mf_step_of_edge(mf_operation edge) { return edge + 1; }

typedef enum { MF_CONTROL, MF_FUNCTION, MF_EDGE, MF_CURSOR_STEP } mf_operation_form;

enum {
  // A family, which answers to any name of that kind, and gets its number as `k`.
  MF_NAMED_AS_TRAIT = 1 << 0,
  MF_NAMED_AS_OPERAND = 1 << 1,
  MF_NAMED_AS_MAP = 1 << 2,
  MF_NAMED_AS_INST_FLAG = 1 << 3,
  MF_NAMED_AS_OPERAND_FLAG = 1 << 4,
  MF_TAKES_FEATURE = 1 << 5, // by name, in quotes, and gets its number as `k`

  MF_MONOTONE = 1 << 6,       // in its second argument
  MF_NAMES_REGISTER = 1 << 7, // as it is at its first argument
  MF_ONLY_IN_SOLVE = 1 << 8,
  MF_HAS_EFFECT = 1 << 9,  // so it runs as often as it is written
  MF_CREATES = 1 << 10,    // a node
  MF_REPEATABLE = 1 << 11, // it can change a function only so often, so it may stand in `repeat`
  MF_FIXED = 1 << 12,      // no edit changes its result
  MF_COSTLY = 1 << 13,     // worth remembering

  MF_OF_WALK = 1 << 28, // its second argument is the walk that its first comes from, and is not written
  MF_NEEDS_OPEN_BUNDLES = 1 << 29,

  // Edges
  MF_SHORT = 1 << 14,  // never worth a summary
  MF_LONG = 1 << 15,   // as long as a block or the function
  MF_LISTED = 1 << 16, // it needs a list of its own
  // Those that overlap, so that their results can be shared between sources: the two directions of
  // analysis/reaching.h, and those that go on as the same edge does from their first element.
  MF_INPUTS = 1 << 17,
  MF_READERS = 1 << 18,
  MF_CHAIN = 1 << 19,

  MF_TRANSIENT = 1 << 29, // it is about a state, which changes without an edit, so nothing remembers it
};

typedef struct {
  uint8_t base;     // an mf_base_type; MF_TYPE_FLAGS means Banks
  bool exists;      // of a parameter
  bool may_be_none; // of a parameter
  bool is_sure;     // of a result: it is never none
} mf_operation_type;

typedef struct {
  const char *id;   // in C
  const char *name; // in a spec: "" for a family, and NULL for one of the compiler's own
  mf_operation_form form;
  uint32_t traits;
  mf_operation_type parameters[3], result; // of an edge, its element
} mf_signature;

extern const mf_signature mf_signatures[MF_OPERATION_COUNT];

static inline bool mf_operation_has(mf_operation operation, uint32_t traits) {
  return mf_signatures[operation].traits & traits;
}

typedef struct {
  mf_operation operation;
  uint32_t k;
} mf_builtin;

// The built-in function or action of that name whose first parameter `fits` the subject.
bool mf_find_builtin(mf_text name, mf_type subject, bool (*fits)(mf_type subject, mf_type parameter),
                     mf_builtin *found);

typedef struct {
  mf_text name;
  // Of a special form, such as `any`, which the checker expands itself, it has no `id`. It has no parameters
  // either if that is not written after a dot.
  const mf_signature *signature;
} mf_builtin_name;
typedef MF_VECTOR(mf_builtin_name) mf_builtin_names;

// Every built-in function and action, with an entry for each member of a family.
mf_builtin_names mf_list_builtins(mf_arena *arena);

// Whether the name is that word, with `_` and `-` taken for each other.
bool mf_text_spells(mf_text name, const char *word);
// Each gives 0 for a name that it does not know.
uint32_t mf_operand_flags_named(mf_text name);
uint32_t mf_inst_flag_named(mf_text name);
// As MIR spells it. NULL past the last.
const char *mf_operand_flag_name(size_t index);

#endif
