// Finds a clause that can never be tried, because an earlier one with no condition matches all that it does.
#include "spec/check/checker.h"

static bool same_text(const mf_syntax *a, const mf_syntax *b) {
  return mf_text_equal(mf_text_at(a->location), mf_text_at(b->location));
}

static uint32_t occurrences(const mf_syntax *list, const mf_syntax *hole) {
  uint32_t count = 0;
  for (; list; list = list->next)
    count += same_text(list->value, hole);
  return count;
}

// Whether it is `_`, or a variable that nothing else constrains.
static bool takes_anything(const mf_checker *c, const mf_syntax *line, const mf_syntax *value) {
  if (value->kind != MF_SYNTAX_HOLE)
    return value->kind == MF_SYNTAX_ANY;
  return value->value && value->value->kind == MF_SYNTAX_NAME && !mf_find_symbol(c, value->value->name) &&
         occurrences(line->results, value) + occurrences(line->operands, value) <= 1;
}

static bool covers_operands(const mf_checker *c, const mf_syntax *line, const mf_syntax *earlier,
                            const mf_syntax *later) {
  for (; earlier; earlier = earlier->next, later = later->next) {
    if (earlier->value->kind == MF_SYNTAX_REST)
      return !earlier->next;
    if (!later || later->value->kind == MF_SYNTAX_REST || (earlier->detail ^ later->detail) & MF_IMPLICIT)
      return false;
    bool same_literal = earlier->value->kind != MF_SYNTAX_HOLE && same_text(earlier->value, later->value);
    if (earlier->detail & ~later->detail || !(same_literal || takes_anything(c, line, earlier->value)))
      return false;
  }
  return !later || later->detail & MF_IMPLICIT;
}

static bool covers_opcodes(const mf_checker *c, const mf_syntax *earlier, const mf_syntax *later) {
  if (!earlier->opcodes->next && takes_anything(c, earlier, earlier->opcodes))
    return true;
  for (const mf_syntax *wanted = later->opcodes; wanted; wanted = wanted->next) {
    const mf_syntax *offered = earlier->opcodes;
    while (offered && !(offered->kind == MF_SYNTAX_NAME && same_text(offered, wanted)))
      offered = offered->next;
    if (!offered)
      return false;
  }
  return true;
}

static mf_text anchor_kind(const mf_syntax *anchor) {
  return anchor->kind == MF_SYNTAX_PATTERN ? mf_text_of("inst") : anchor->type->name;
}

// What it writes may be illegal on this processor or for these operands, and then the next clause is its
// fallback.
static bool may_fall_back(const mf_syntax *clause) {
  const mf_syntax *action = clause->body;
  while (action && (action->kind == MF_SYNTAX_KEEP || action->kind == MF_SYNTAX_REPORT ||
                    action->kind == MF_SYNTAX_ERASE))
    action = action->next;
  return action && !clause->detail;
}

static bool shadows(const mf_checker *c, const mf_syntax *earlier, const mf_syntax *later) {
  if (may_fall_back(earlier))
    return false;
  for (const mf_syntax *qualifier = earlier->qualifiers; qualifier; qualifier = qualifier->next)
    if (qualifier->kind != MF_SYNTAX_LET)
      return false;
  if (!mf_text_equal(anchor_kind(earlier->anchor), anchor_kind(later->anchor)))
    return false;
  if (earlier->anchor->kind != MF_SYNTAX_PATTERN)
    return true;
  if (later->anchor->kind != MF_SYNTAX_PATTERN)
    return false;
  const mf_syntax *a = earlier->anchor->lines;
  const mf_syntax *b = later->anchor->lines;
  return !mf_is_by_name(a) && !mf_is_by_name(b) && !(a->detail & ~b->detail) && covers_opcodes(c, a, b) &&
         covers_operands(c, a, a->results, b->results) && covers_operands(c, a, a->operands, b->operands);
}

void mf_check_shadowing(mf_checker *c, const mf_syntax *list, const mf_syntax *rule) {
  for (const mf_syntax *earlier = list; earlier != rule; earlier = earlier->next) {
    if (earlier->kind != MF_SYNTAX_RULE)
      continue;
    if (mf_text_equal(earlier->name, rule->name))
      mf_mistake_with_note(c, mf_name_location(rule), "another rule here has this name; rename one",
                           mf_name_location(earlier), "this is the other");
    else if (!c->is_solving && !c->fires_all && shadows(c, earlier, rule))
      mf_mistake_with_note(
          c, mf_name_location(rule),
          "an earlier clause with no condition matches all that this one does; put this one first",
          mf_name_location(earlier), "this is the earlier clause");
  }
}
