#include "support/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { LONGEST = 80 };

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

// Insertions, deletions, replacements and swaps of neighbours, with case ignored. Once it is sure to be
// more than `allowed`, any such number will do.
static unsigned edit_distance(mf_text a, mf_text b, unsigned allowed) {
  unsigned rows[3][LONGEST + 1];
  for (unsigned i = 0; i <= a.length; i++) {
    unsigned *row = rows[i % 3];
    const unsigned *above = rows[(i + 2) % 3];
    for (unsigned j = 0; j <= b.length; j++) {
      if (!i || !j) {
        row[j] = i + j;
        continue;
      }
      row[j] =
          least(least(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a.start[i - 1], b.start[j - 1]));
      if (i > 1 && j > 1 && a.start[i - 1] == b.start[j - 2] && a.start[i - 2] == b.start[j - 1])
        row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
    }
    unsigned nearest = row[0];
    for (unsigned j = 1; j <= b.length; j++)
      nearest = least(nearest, row[j]);
    if (nearest > allowed)
      return nearest;
  }
  return rows[a.length % 3][b.length];
}

// V_ADD_F32 is more likely V_ADD_F32_e64 without its suffix than a slip for S_ADD_F32. The shortest wins.
static bool suggest_suffix(mf_suggestion *suggestion, mf_text candidate) {
  mf_text typed = suggestion->typed;
  if (candidate.length <= typed.length || candidate.start[typed.length] != '_' ||
      strncasecmp(candidate.start, typed.start, typed.length) != 0)
    return false;
  if (suggestion->adds_suffix ? candidate.length <= suggestion->best.length
                              : !suggestion->best.length || suggestion->distance)
    *suggestion = (mf_suggestion){typed, candidate, .distance = 1, .adds_suffix = true};
  return true;
}

void mf_suggest(mf_suggestion *suggestion, mf_text candidate) {
  if (suggest_suffix(suggestion, candidate))
    return;
  mf_text typed = suggestion->typed;
  unsigned allowed = suggestion->best.length ? suggestion->distance : (typed.length + 1) / 3;
  if (typed.length > LONGEST || candidate.length > LONGEST ||
      (unsigned)abs((int)typed.length - (int)candidate.length) > allowed)
    return;
  unsigned distance = edit_distance(typed, candidate, allowed);
  if (distance <= allowed && (!suggestion->best.length || distance < suggestion->distance))
    *suggestion = (mf_suggestion){typed, candidate, .distance = distance};
}

const char *mf_suggestion_hint(const mf_suggestion *suggestion, mf_arena *arena) {
  if (!suggestion->best.length)
    return "";
  return mf_format(arena, "; did you mean '%.*s'?", MF_TEXT_ARGS(suggestion->best));
}
