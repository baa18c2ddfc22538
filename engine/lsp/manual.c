#include "lsp/manual.h"

#include <ctype.h>
#include <strings.h>

#include "support/scan.h"

// Only their headings and tables.
extern const char mf_vocabulary_page[], mf_language_page[];

typedef struct mf_manual_row {
  mf_text receivers; // its column "of", or else the heading of its section
  mf_text names, meaning;
  uint32_t columns;
} row;

static row read_row(mf_text line, mf_text heading, bool names_receivers) {
  mf_text cells = {line.start + strlen("| "), line.length - (uint32_t)strlen("| |")};
  row read = {.receivers = heading, .columns = mf_text_count(cells, " | ") + 1};
  if (names_receivers)
    read.receivers = mf_take_until(&cells, " | ");
  read.names = mf_take_until(&cells, " | ");
  while (cells.start)
    read.meaning = mf_take_until(&cells, " | ");
  return read;
}

static mf_manual_page index_page(mf_arena *arena, const char *text) {
  mf_manual_page page = {0};
  mf_text heading = {0};
  bool names_receivers = false;
  for (mf_text rest = mf_text_of(text), line; mf_take_part(&rest, "\n", &line);) {
    if (mf_text_starts(line, "#"))
      heading = mf_text_after(line, " ");
    else if (mf_text_starts(rest, "|-"))
      names_receivers = mf_text_starts(line, "| of |");
    else if (mf_text_starts(line, "| ") && line.length > strlen("| |"))
      MF_PUSH(arena, page, read_row(line, heading, names_receivers));
  }
  return page;
}

mf_manual mf_index_manual(mf_arena *arena) {
  return (mf_manual){index_page(arena, mf_vocabulary_page), index_page(arena, mf_language_page)};
}

// Whether some code in the cell starts with that word.
static bool mentions(mf_text cell, mf_text word) {
  for (uint32_t at = 0; at + word.length + 1 < cell.length; at++) {
    char after = cell.start[at + word.length + 1];
    if (cell.start[at] == '`' && (!at || cell.start[at - 1] == ' ') &&
        !memcmp(cell.start + at + 1, word.start, word.length) && !isalnum((unsigned char)after) &&
        after != '_')
      return true;
  }
  return false;
}

// Links lead nowhere from an editor, so only their text stays. A bar needs no escape outside a table.
static void put_cell(mf_buffer *out, mf_text cell) {
  while (cell.length) {
    if (mf_text_starts(cell, "[") && mf_text_find(cell, "](")) {
      cell = mf_text_from(cell, 1);
      mf_put_text(out, mf_take_until(&cell, "]("));
      mf_take_until(&cell, ")");
      continue;
    }
    if (!mf_text_starts(cell, "\\|"))
      mf_put_char(out, *cell.start);
    cell = mf_text_from(cell, 1);
  }
}

static void put_row(mf_buffer *out, const row *entry) {
  if (!entry->meaning.length)
    return;
  put_cell(out, entry->names);
  mf_put(out, ": ");
  put_cell(out, entry->meaning);
  mf_put(out, "\n\n");
}

// A heading such as "Instructions" starts with the name of its type.
static bool is_about(const row *entry, const char *receiver) {
  return mentions(entry->receivers, mf_text_of(receiver)) ||
         !strncasecmp(entry->receivers.start, receiver, strlen(receiver));
}

void mf_put_meaning_of_builtin(mf_buffer *out, const mf_manual *manual, mf_text name, const char *receiver) {
  const row *best = NULL;
  MF_EACH_ITEM (entry, manual->vocabulary)
    if (mentions(entry->names, name) && (!best || (!is_about(best, receiver) && is_about(entry, receiver))))
      best = entry;
  if (best)
    put_row(out, best);
}

// Wider tables compare things, and their last column makes no sense alone.
void mf_put_meanings_of_keyword(mf_buffer *out, const mf_manual *manual, mf_text name) {
  MF_EACH_ITEM (entry, manual->language)
    if (entry->columns == 2 && mentions(entry->names, name))
      put_row(out, entry);
}
