// Words about integers.
#include "spec/words/rows.h"

static uint64_t bits(const mf_question *q) { return (uint64_t)mf_to_int(q->subject); }
static bool is_less(const mf_question *q) { return mf_to_int(q->subject) < mf_to_int(q->second); }

static mf_datum min(mf_question *q) { return is_less(q) ? q->subject : q->second; }
static mf_datum max(mf_question *q) { return is_less(q) ? q->second : q->subject; }
static mf_datum popcount(mf_question *q) { return mf_from_int(__builtin_popcountll(bits(q))); }

static mf_datum exact_log2(mf_question *q) {
  return __builtin_popcountll(bits(q)) == 1 ? mf_from_int(__builtin_ctzll(bits(q))) : 0;
}

static mf_datum sign_extend(mf_question *q) {
  int64_t width = mf_to_int(q->second);
  if (width < 1 || width > 64)
    return 0;
  return mf_from_int((int64_t)(bits(q) << (64 - width)) >> (64 - width));
}

const mf_spec_word mf_integer_words[] = {
    {"min", {INT, INT}, INT, IS(min)},
    {"max", {INT, INT}, INT, IS(max)},
    {"popcount", {INT}, INT, IS(popcount)},
    {"log2", {INT}, INT, IS(exact_log2)},
    {"sign_extend", {INT, INT}, INT, IS(sign_extend)},
    {0},
};
