// Myers's greedy algorithm ("An O(ND) Difference Algorithm and Its Variations", 1986). A path leads through
// the grid of old lines by new lines, and each of its edits removes or adds one line. A search that has not
// reached the end after MOST_EDITS keeps the path that got furthest, and the next search starts there.
#include "support/diff.h"

#include "support/map.h"

enum { MOST_EDITS = 1024, UNREACHED = -1 };

// How many lines of each text have been passed.
typedef struct {
  int64_t old, new;
} point;

typedef struct {
  mf_arena *arena;
  mf_ids old, new;
  bool *is_removed, *is_added;
  // For each number of edits, and each number of removals among them: where the furthest such path ends.
  MF_VECTOR(point) ends;
} comparison;

// The search

static bool is_end(const comparison *c, point at) { return at.old == c->old.count && at.new == c->new.count; }

static point past_equal_lines(const comparison *c, point at) {
  while (at.old != UNREACHED && at.old < c->old.count && at.new < c->new.count &&
         c->old.items[at.old] == c->new.items[at.new])
    at = (point){at.old + 1, at.new + 1};
  return at;
}

static point end_of_path(const comparison *c, uint32_t edits, uint32_t removals) {
  return c->ends.items[edits * (edits + 1) / 2 + removals];
}

// Where the furthest path with these edits stands just after the last of them.
static point after_last_edit(const comparison *c, uint32_t edits, uint32_t removals, bool *is_removal) {
  const point nowhere = {UNREACHED, UNREACHED};
  const point removing = removals ? end_of_path(c, edits - 1, removals - 1) : nowhere;
  const point adding = removals < edits ? end_of_path(c, edits - 1, removals) : nowhere;
  const bool can_remove = removing.old != UNREACHED && removing.old < c->old.count;
  const bool can_add = adding.old != UNREACHED && adding.new < c->new.count;
  *is_removal = can_remove && (!can_add || removing.old >= adding.old);
  if (*is_removal)
    return (point){removing.old + 1, removing.new};
  return can_add ? (point){adding.old, adding.new + 1} : nowhere;
}

static void mark_path(const comparison *c, uint32_t edits, uint32_t removals) {
  for (bool is_removal = false; edits; edits--, removals -= is_removal) {
    const point at = after_last_edit(c, edits, removals, &is_removal);
    *(is_removal ? &c->is_removed[at.old - 1] : &c->is_added[at.new - 1]) = true;
  }
}

// Marks the changed lines from `start` on, and returns how far it has come.
static point search_from(comparison *c, point start) {
  point best = past_equal_lines(c, start);
  uint32_t edits = 0;
  uint32_t best_removals = 0;
  c->ends.count = 0;
  MF_PUSH(c->arena, c->ends, best);
  while (!is_end(c, best) && edits < MOST_EDITS) {
    edits++;
    best = (point){UNREACHED, UNREACHED};
    for (uint32_t removals = 0; removals <= edits; removals++) {
      bool is_removal = false;
      const point end = past_equal_lines(c, after_last_edit(c, edits, removals, &is_removal));
      MF_PUSH(c->arena, c->ends, end);
      if (end.old + end.new > best.old + best.new) {
        best = end;
        best_removals = removals;
      }
    }
  }
  mark_path(c, edits, best_removals);
  return best;
}

static comparison compare(mf_arena *arena, mf_ids old, mf_ids new) {
  // The extra flag of each list stands for its end.
  comparison c = {arena, old, new, .is_removed = MF_NEW(arena, bool, old.count + 1),
                  .is_added = MF_NEW(arena, bool, new.count + 1)};
  for (point at = {0}; !is_end(&c, at);)
    at = search_from(&c, at);
  return c;
}

// The sign of the line that the diff shows next. Removals come before additions.
static char sign_at(const comparison *c, point at) {
  if (c->is_removed[at.old])
    return '-';
  return c->is_added[at.new] ? '+' : ' ';
}

static point past_line(const comparison *c, point at) {
  const char sign = sign_at(c, at);
  return (point){at.old + (sign != '+'), at.new + (sign != '-')};
}

mf_ids mf_match_lines(mf_arena *arena, const mf_ids *before, const mf_ids *after) {
  mf_ids partners = {0};
  MF_EXTEND(arena, partners, after->count);
  const comparison c = compare(mf_arena_child(arena), *before, *after);
  for (point at = {0}; at.new < partners.count; at = past_line(&c, at))
    if (sign_at(&c, at) == ' ')
      partners.items[at.new] = (uint32_t)at.old + 1;
  mf_arena_free(c.arena);
  return partners;
}

// The unified format

// Each line keeps its newline, so a last line without one differs from the same line with one.
static mf_ids number_lines(mf_names *lines, mf_text text) {
  mf_ids numbers = {0};
  while (text.length) {
    const char *newline = memchr(text.start, '\n', text.length);
    const mf_text first = mf_text_between(text.start, newline ? newline + 1 : mf_text_end(text));
    MF_PUSH(lines->arena, numbers, mf_names_add(lines, first));
    text = mf_text_from(text, first.length);
  }
  return numbers;
}

// The number of unchanged lines that follow.
static int64_t unchanged_run(const comparison *c, point at) {
  int64_t count = 0;
  for (; !is_end(c, at) && sign_at(c, at) == ' '; at = past_line(c, at))
    count++;
  return count;
}

static point moved(point at, int64_t distance) { return (point){at.old + distance, at.new + distance}; }
static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }

// A hunk goes on until the next change is so far away that the contexts of the two do not meet.
static point end_of_hunk(const comparison *c, point at, int64_t context) {
  for (;; at = past_line(c, at)) {
    const int64_t run = unchanged_run(c, at);
    if (run > 2 * context || is_end(c, moved(at, run)))
      return moved(at, lesser(run, context));
    at = moved(at, run);
  }
}

// An empty range is named by the line before it.
static void put_range(mf_buffer *out, char sign, int64_t start, int64_t end) {
  mf_putf(out, " %c%u,%u", sign, (uint32_t)(start + (end > start)), (uint32_t)(end - start));
}

static void put_hunk(mf_buffer *out, const comparison *c, const mf_names *lines, point at, point end) {
  mf_put(out, "@@");
  put_range(out, '-', at.old, end.old);
  put_range(out, '+', at.new, end.new);
  mf_put(out, " @@\n");
  for (; at.old < end.old || at.new < end.new; at = past_line(c, at)) {
    const char sign = sign_at(c, at);
    mf_put_char(out, sign);
    mf_put_text(out, mf_names_text(lines, sign == '+' ? c->new.items[at.new] : c->old.items[at.old]));
    if (MF_LAST(*out) != '\n')
      mf_put(out, "\n\\ No newline at end of file\n");
  }
}

void mf_put_diff(mf_buffer *out, mf_text before, mf_text after, uint32_t context) {
  mf_arena *arena = mf_arena_child(out->arena);
  mf_names lines = {.arena = arena};
  const comparison c = compare(arena, number_lines(&lines, before), number_lines(&lines, after));
  for (point at = {0}; !is_end(&c, moved(at, unchanged_run(&c, at)));) {
    const int64_t run = unchanged_run(&c, at);
    const point change = moved(at, run);
    at = end_of_hunk(&c, change, context);
    put_hunk(out, &c, &lines, moved(change, -lesser(run, context)), at);
  }
  mf_arena_free(arena);
}
