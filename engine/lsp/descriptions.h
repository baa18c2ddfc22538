// What completion and hover say of a name. The checked spec's arena owns the text.
#ifndef MF_LSP_DESCRIPTIONS_H
#define MF_LSP_DESCRIPTIONS_H

#include "lsp/checked.h"
#include "lsp/manual.h"

// LSP's CompletionItemKind.
typedef enum {
  MF_ITEM_METHOD = 2,
  MF_ITEM_FUNCTION = 3,
  MF_ITEM_FIELD = 5,
  MF_ITEM_VARIABLE = 6,
  MF_ITEM_TYPE = 7,
  MF_ITEM_MODULE = 9,
  MF_ITEM_PROPERTY = 10,
  MF_ITEM_KEYWORD = 14,
  MF_ITEM_SNIPPET = 15,
  MF_ITEM_FLAG = 20,
  MF_ITEM_CONSTANT = 21,
} mf_item_kind;

typedef struct {
  mf_text name;
  mf_item_kind kind;
  const char *detail;  // one line, mostly its type; or NULL
  const char *meaning; // Markdown, or NULL
} mf_description;

mf_description mf_describe_variable(const mf_checked *spec, const mf_reference *variable);
// With its declaration, and the comments on that.
mf_description mf_describe_symbol(const mf_checked *spec, const mf_symbol *symbol);
mf_description mf_describe_builtin(mf_arena *arena, const mf_manual *manual, mf_builtin_name builtin);
// A keyword, a built-in type or a constant.
mf_description mf_describe_keyword(mf_arena *arena, const mf_manual *manual, mf_text name);
// It has no name if the target has no such thing. The name may hold an @. Of an opcode it gives only the
// pattern, since there are thousands to list.
mf_description mf_describe_target_name(mf_arena *arena, mf_text name, mf_name_space space);
mf_description mf_describe_operand(const mf_checked *spec, mf_opcode opcode, unsigned index);
// With the comment that opens the file.
mf_description mf_describe_import(mf_arena *arena, mf_text name, const mf_source *source);

// As a block of Markdown, which no text can break out of.
void mf_put_code(mf_buffer *out, const char *language, mf_text code);
// Whether `receiver.name` can mean it.
bool mf_builtin_takes(mf_builtin_name builtin, mf_type receiver);

#endif
