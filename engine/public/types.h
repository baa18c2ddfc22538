// The types that the engine shares with programs that link the library.
#ifndef MF_PUBLIC_TYPES_H
#define MF_PUBLIC_TYPES_H

#include <stdbool.h>
#include <stdint.h>

// A view of characters that someone else owns. It need not end in a NUL.
typedef struct {
  const char *start;
  uint32_t length;
} mf_text;

// Messages

// A file's name and contents. A NUL follows the text.
typedef struct mf_source {
  const char *name;
  mf_text text;
  bool is_mapped; // the engine's own: the text is a read-only mapping of the file
} mf_source;

// A span of a source, in bytes; with no source, no place at all.
typedef struct {
  const mf_source *source;
  uint32_t offset, length;
} mf_location;

// Both numbers count from 1, and a column counts characters.
typedef struct {
  uint32_t line, column;
  mf_text text; // the whole line, without its end
} mf_position;

// A note explains what comes before it. A remark is no cause for concern. The last is a line that a spec has
// printed, which travels with the diagnostics so that it keeps its order among threads.
typedef enum { MF_ERROR, MF_WARNING, MF_NOTE, MF_REMARK, MF_PRINTED } mf_severity;

typedef struct {
  mf_severity severity;
  mf_location location;
  char *message;
} mf_diagnostic;

// A list of diagnostics, which owns their messages.
typedef struct {
  mf_diagnostic *items;
  uint32_t count, capacity;
  uint32_t errors, warnings;
  bool out_of_memory; // counts as an error, and has no item
  void *escape;       // the engine's own: the jmp_buf through which an error leaves
} mf_reporter;

// Code

typedef struct mf_function mf_function;

// Each of these is a number, and 0 is none. The first three are numbered within their function.
typedef uint32_t mf_block;
typedef uint32_t mf_inst;
typedef uint32_t mf_operand;
typedef uint32_t mf_reg; // a physical one has LLVM's number, and the function numbers the virtual ones
typedef uint16_t mf_opcode;
typedef uint16_t mf_class; // LLVM's number plus one, as in the flags of inline assembly
typedef uint16_t mf_trait; // a yes-or-no property of an opcode: MCInstrDesc's flags, the TSFlags and more

// Specs

// The tables that a spec compiles to.
typedef struct mf_program mf_program;
typedef struct mf_extern mf_extern;

// A value of the spec language, with `none` as 0 in every type. Nodes, opcodes and classes are their numbers;
// bools, flags and lanes are their bits.
__extension__ typedef unsigned __int128 mf_datum __attribute__((aligned(8)));

#define MF_DATUM(high, low) ((mf_datum)(high) << 64 | (uint64_t)(low))

static inline mf_datum mf_from_int(int64_t number) { return MF_DATUM(1, number); }
static inline int64_t mf_to_int(mf_datum datum) { return (int64_t)datum; }

// The string must last as long as the run.
static inline mf_datum mf_from_string(const char *string) { return (uintptr_t)string; }
static inline const char *mf_to_string(mf_datum datum) {
  return (const char *)(uintptr_t)datum; // NOLINT(performance-no-int-to-ptr)
}

#endif
