// Sets are hash-consed Patricia tries, as in Okasaki and Gill's "Fast Mergeable Integer Maps". A trie's shape
// depends only on its elements, and each distinct subtree is stored once. So two sets that differ in one
// element share all but one path, and an operation skips whatever they share.
#include "solver/sets.h"

// A leaf holds one element, and has no bit. The keys of a branch agree above its bit, and differ there.
typedef struct {
  uint64_t prefix, bit;
  uint32_t left, right, size;
  bool is_int; // of a leaf
} trie;

typedef enum { UNION = 1, WITHOUT } set_operation;

enum { CACHE_SIZE = 256 };

struct mf_sets {
  MF_VECTOR(trie) tries; // from 1
  mf_map leaves[2][2];   // by whether it is an integer, and by the top bit of its key
  mf_map branches;
  // Each instruction along a block may ask for the same union, so the latest results are kept.
  struct result {
    set_operation operation;
    uint32_t a, b, set;
  } cache[CACHE_SIZE];
};

static trie trie_at(const mf_run *run, uint32_t set) { return run->sets->tries.items[set]; }

static uint32_t intern(mf_run *run, mf_map *known, uint64_t key, trie fresh) {
  known->arena = run->arena;
  uint64_t *number = mf_map_slot(known, key);
  if (!*number) {
    *number = run->sets->tries.count;
    MF_PUSH(run->arena, run->sets->tries, fresh);
  }
  return (uint32_t)*number;
}

mf_datum mf_singleton(mf_run *run, mf_datum element) {
  if (!element || element == MF_MANY)
    return element;
  if (!run->sets) {
    run->sets = MF_NEW(run->arena, struct mf_sets, 1);
    MF_EXTEND(run->arena, run->sets->tries, 1);
  }
  trie leaf = {.prefix = (uint64_t)element, .size = 1, .is_int = element >> 64};
  return intern(run, &run->sets->leaves[leaf.is_int][leaf.prefix >> 63], leaf.prefix & INT64_MAX, leaf);
}

static uint64_t above(uint64_t key, uint64_t bit) { return key & ~(2 * bit - 1); }

// All keys on the left are below all on the right.
static uint32_t branch(mf_run *run, uint32_t left, uint32_t right) {
  if (!left || !right)
    return left | right;
  trie low = trie_at(run, left);
  trie high = trie_at(run, right);
  uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(low.prefix ^ high.prefix));
  return intern(run, &run->sets->branches, mf_pair(left, right),
                (trie){above(low.prefix, bit), bit, left, right, .size = low.size + high.size});
}

// Whether all keys of `inner` belong on one side of `outer`.
static bool lies_within(trie inner, trie outer) {
  return inner.bit < outer.bit && above(inner.prefix, outer.bit) == outer.prefix;
}

static bool branch_alike(trie a, trie b) { return a.bit && a.bit == b.bit && a.prefix == b.prefix; }

static uint32_t side_for(trie inner, trie outer) {
  return inner.prefix & outer.bit ? outer.right : outer.left;
}

static uint32_t combine(mf_run *run, set_operation operation, uint32_t a, uint32_t b);

static uint32_t combine_tries(mf_run *run, set_operation operation, uint32_t a, uint32_t b) {
  trie first = trie_at(run, a);
  trie second = trie_at(run, b);
  if (branch_alike(first, second)) {
    uint32_t left = combine(run, operation, first.left, second.left);
    return branch(run, left, combine(run, operation, first.right, second.right));
  }
  if (lies_within(second, first)) {
    uint32_t side = combine(run, operation, side_for(second, first), b);
    return second.prefix & first.bit ? branch(run, first.left, side) : branch(run, side, first.right);
  }
  if (lies_within(first, second))
    return operation == UNION ? combine(run, UNION, b, a) : combine(run, WITHOUT, a, side_for(first, second));
  if (operation == WITHOUT)
    return a;
  return first.prefix < second.prefix ? branch(run, a, b) : branch(run, b, a);
}

// It recurs no deeper than twice the bits of a key.
static uint32_t combine(mf_run *run, set_operation operation, uint32_t a, uint32_t b) {
  if (!a || !b || a == b)
    return operation == UNION ? a | b : a == b ? 0 : a;
  struct result *known = &run->sets->cache[mf_mix(mf_pair(a, b)) % CACHE_SIZE];
  if (known->operation != operation || known->a != a || known->b != b) {
    uint32_t set = combine_tries(run, operation, a, b);
    *known = (struct result){operation, a, b, set};
  }
  return known->set;
}

mf_datum mf_set_union(mf_run *run, mf_datum a, mf_datum b) {
  return a == MF_MANY || b == MF_MANY ? MF_MANY : combine(run, UNION, (uint32_t)a, (uint32_t)b);
}

mf_datum mf_set_without(mf_run *run, mf_datum set, mf_datum taken) {
  return set == MF_MANY || taken == MF_MANY ? set : combine(run, WITHOUT, (uint32_t)set, (uint32_t)taken);
}

static bool includes(const mf_run *run, uint32_t set, uint32_t part) {
  if (!set || !part || set == part)
    return !part || set == part;
  trie whole = trie_at(run, set);
  trie inner = trie_at(run, part);
  if (branch_alike(whole, inner))
    return includes(run, whole.left, inner.left) && includes(run, whole.right, inner.right);
  return lies_within(inner, whole) && includes(run, side_for(inner, whole), part);
}

bool mf_set_includes(const mf_run *run, mf_datum set, mf_datum part) {
  return set == MF_MANY || (part != MF_MANY && includes(run, (uint32_t)set, (uint32_t)part));
}

mf_datum mf_set_element(const mf_run *run, uint32_t set, uint32_t index) {
  trie at = trie_at(run, set);
  if (index >= at.size)
    return 0;
  while (at.bit) {
    trie left = trie_at(run, at.left);
    at = index < left.size ? left : trie_at(run, at.right);
    index -= index < left.size ? 0 : left.size;
  }
  return MF_DATUM(at.is_int, at.prefix);
}
