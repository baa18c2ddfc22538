#include "edit/open_bundles.h"

#include "analysis/accesses.h"
#include "edit/bundles.h"
#include "ir/bundles.h"
#include "ir/mutate.h"
#include "support/diagnostics.h"

// A register operand of a member, as it was when its bundle was opened.
typedef struct {
  mf_operand operand;
  mf_spelling accesses; // of its instruction
  mf_value value;
} old_operand;

typedef struct {
  mf_inst leader;
  uint32_t header_operands;
  uint32_t first_operand, end_operand;
} old_bundle;

struct mf_open_bundles {
  mf_arena *arena;
  mf_map numbers; // of the old bundles, from 1, by leader
  MF_VECTOR(old_bundle) bundles;
  MF_VECTOR(old_operand) operands;
  uint64_t closed_version, version; // before they were opened, and after
};

static bool is_header(const mf_function *f, mf_inst inst) { return mf_opcode_of(f, inst) == MF_OP_BUNDLE; }

// With its bundle open, and the header's operands away.
#define MF_EACH_JOINED_REGISTER(member, operand, f, leader)                                                  \
  for (mf_inst member = (leader); (member); (member) = mf_next_joined(f, member))                            \
    MF_EACH_OPERAND (operand, f, member)                                                                     \
      if (mf_reg_of(f, operand))

static void open_bundle(mf_function *f, struct mf_open_bundles *open, mf_inst leader) {
  old_bundle old = {leader, mf_inst_at(f, leader)->operand_count, open->operands.count, 0};
  mf_spread_members(f, leader);
  if (is_header(f, leader))
    mf_set_operand_count(f, leader, 0);
  MF_EACH_JOINED_REGISTER (member, operand, f, leader) {
    MF_PUSH(open->arena, open->operands,
            (old_operand){operand, mf_inst_at(f, member)->accesses, *mf_value_of(f, operand)});
    if (mf_has_flag(f, operand, MF_INTERNAL))
      mf_set_flags(f, operand, MF_INTERNAL, false);
  }
  old.end_operand = open->operands.count;
  MF_PUSH(open->arena, open->bundles, old);
  *mf_map_slot(&open->numbers, leader) = open->bundles.count;
}

void mf_open_bundles(mf_function *f) {
  if (f->open_bundles)
    return;
  mf_arena *arena = mf_arena_child(f->arena);
  struct mf_open_bundles *open = f->open_bundles = MF_NEW(arena, struct mf_open_bundles, 1);
  open->arena = open->numbers.arena = arena;
  open->closed_version = f->version;
  for (mf_inst inst = 1; inst < f->insts.count; inst++)
    if (mf_inst_at(f, inst)->next_member && !mf_inst_at(f, inst)->leader && mf_is_placed(f, inst))
      open_bundle(f, open, inst);
  open->version = f->version;
}

static bool has_old_operands(const mf_function *f, mf_inst leader, const old_bundle *bundle) {
  uint32_t next = bundle->first_operand;
  MF_EACH_JOINED_REGISTER (member, operand, f, leader) {
    const old_operand *old = next < bundle->end_operand ? &f->open_bundles->operands.items[next++] : NULL;
    if (!old || old->operand != operand || old->accesses != mf_inst_at(f, member)->accesses ||
        !mf_values_equal(&old->value, mf_value_of(f, operand)) ||
        (old->value.flags ^ mf_value_of(f, operand)->flags) & (MF_DEF | MF_UNDEF))
      return false;
  }
  return next == bundle->end_operand;
}

// Edits have kept only the members' liveness flags true.
static void drop_doubtful_flags(mf_function *f, mf_inst header) {
  mf_inst members = mf_inst_at(f, header)->next_member;
  MF_EACH_OPERAND (summary, f, header) {
    mf_value value = *mf_value_of(f, summary);
    unsigned flag = value.flags & (MF_KILLED | MF_DEAD);
    if (flag && !mf_touches_value(f, members, value, flag))
      mf_set_flags(f, summary, flag, false);
  }
}

static void close_bundle(mf_function *f, mf_inst leader, bool has_edits) {
  const struct mf_open_bundles *open = f->open_bundles;
  uint64_t number = mf_map_get(&open->numbers, leader);
  const old_bundle *old = number ? &open->bundles.items[number - 1] : NULL;
  bool is_unchanged = old && (!has_edits || has_old_operands(f, leader, old));
  mf_gather_members(f, leader);
  if (is_header(f, leader) && old && !mf_inst_at(f, leader)->operand_count)
    mf_set_operand_count(f, leader, old->header_operands);
  if (is_header(f, leader) && has_edits)
    drop_doubtful_flags(f, leader);
  if (is_unchanged) {
    for (uint32_t n = old->first_operand; n < old->end_operand; n++)
      if (open->operands.items[n].value.flags & MF_INTERNAL)
        mf_set_flags(f, open->operands.items[n].operand, MF_INTERNAL, true);
  } else {
    mf_finalize_bundle(f, leader);
  }
}

// The first instruction from that number on that joins the one before it, or none.
static mf_inst next_marked(const mf_function *f, mf_inst from) {
  const bool *marks = f->joins_previous.items;
  const bool *found =
      from < f->joins_previous.count ? memchr(marks + from, true, f->joins_previous.count - from) : NULL;
  return found ? (mf_inst)(found - marks) : 0;
}

void mf_close_bundles(mf_function *f) {
  const struct mf_open_bundles *open = f->open_bundles;
  if (!open)
    return;
  bool has_edits = f->version != open->version;
  MF_EACH_ITEM (old, open->bundles)
    if (is_header(f, old->leader) && mf_is_placed(f, old->leader) && !mf_next_joined(f, old->leader))
      mf_erase(f, old->leader);
  for (mf_inst member = 0; (member = next_marked(f, member + 1));)
    if (!mf_is_debug(f, member) && mf_open_leader(f, member))
      close_bundle(f, mf_open_leader(f, member), has_edits);
  if (!has_edits)
    f->idle_versions += f->version - open->closed_version;
  f->joins_previous.count = 0;
  f->open_bundles = NULL;
  mf_arena_free(open->arena);
}

void mf_dissolve_bundle(mf_function *f, mf_inst inst) {
  mf_open_bundles(f);
  mf_inst leader = mf_open_leader(f, inst);
  if (!leader)
    return;
  for (mf_inst member = leader; (member = mf_next_joined(f, member));)
    mf_set_joins_previous(f, member, false);
  if (is_header(f, leader))
    mf_erase(f, leader);
  f->version++;
}

void mf_make_bundle(mf_function *f, mf_inst first, mf_inst last) {
  mf_open_bundles(f);
  if (!mf_is_placed(f, first) || mf_inst_at(f, first)->block != mf_inst_at(f, last)->block ||
      mf_inst_at(f, first)->order > mf_inst_at(f, last)->order || mf_is_phi(f, first))
    mf_fail(f->reporter, mf_inst_location(f, first),
            "a bundle runs from an instruction that is no PHI to a later one of its block");
  mf_inst header = mf_open_leader(f, first) ? mf_open_leader(f, first) : first;
  if (!is_header(f, header)) {
    mf_place start = mf_before(f, header);
    header = mf_build(f, start, header, MF_OP_BUNDLE, NULL, 0);
  }
  // A header that is erased hands its mark on to its first member.
  for (mf_inst member = header; member != last;) {
    member = mf_inst_at(f, member)->next;
    mf_set_joins_previous(f, member, true);
    if (is_header(f, member))
      mf_erase(f, member);
  }
  f->version++;
}
