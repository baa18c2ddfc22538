// Runs loads, stores and atomics: works out each lane's spot, and moves the data.
#include <sys/param.h>

#include "execute/wave.h"

typedef struct {
  mf_spot spots[MF_MAX_LANES];
  uint32_t room[MF_MAX_LANES]; // the bytes from there on that lie within the buffer
  uint64_t undefined;          // the lanes whose address is, or lies past its object
} targets;

typedef struct {
  uint64_t base;
  uint32_t stride, records;
  bool adds_lane; // to the index
} buffer;

static buffer read_descriptor(mf_wave *w, mf_slot slot, unsigned lane) {
  enum { ADD_TID_ENABLE = 1 << 23 };
  const mf_uop_origin *origin = mf_origin_of(w->x, w->uop);
  uint32_t words[4];
  mf_lane_row spare;
  for (unsigned index = 0; index < MF_COUNT(words); index++)
    words[index] = mf_read_word(w, slot, index, MF_VALUES, spare)[lane];
  return (buffer){mf_pair(words[1] & 0xffff, words[0]), words[1] >> 16 & 0x3fff, words[2],
                  words[3] & ADD_TID_ENABLE &&
                      !mf_opcode_is(mf_opcode_of(origin->f, origin->inst), MF_IS_SMRD)};
}

// The scalar offset is not checked against the size.
static void locate_in_buffer(const mf_uop *uop, buffer b, uint64_t address, uint32_t scalar, unsigned lane,
                             targets *t) {
  bool is_indexed = uop->variety == MF_AT_INDEXED_BUFFER;
  uint32_t index = (is_indexed ? (uint32_t)address : 0) + (b.adds_lane ? lane : 0);
  uint32_t offset = (uint32_t)(is_indexed ? address >> 32 : address) + uop->offset;
  if (uop->variety == MF_AT_BUFFER_64) {
    t->spots[lane] = mf_spot_at(MF_IN_GLOBAL, b.base + address + uop->offset + scalar);
    return;
  }
  t->spots[lane] = mf_spot_at(MF_IN_GLOBAL, b.base + scalar + (uint64_t)index * b.stride + offset);
  t->room[lane] = is_indexed ? (index < b.records ? UINT32_MAX : 0) : b.records - MIN(offset, b.records);
}

static mf_spot spot_of(const mf_wave *w, const mf_uop *uop, uint64_t address, uint32_t scalar,
                       unsigned lane) {
  uint64_t sum = address + uop->offset;
  switch (uop->variety) {
  case MF_AT_FLAT:
    if (address >> 32 == MF_SHARED_APERTURE)
      return mf_spot_at(MF_IN_LDS, (uint32_t)sum);
    return address >> 32 == MF_PRIVATE_APERTURE ? mf_lane_spot(MF_IN_SCRATCH, lane, (uint32_t)sum)
                                                : mf_spot_at(MF_IN_GLOBAL, sum);
  case MF_AT_LDS: return mf_spot_at(MF_IN_LDS, (uint32_t)sum);
  case MF_AT_GDS: return mf_spot_at(MF_IN_GDS, (uint32_t)sum);
  case MF_AT_SCRATCH: return mf_lane_spot(MF_IN_SCRATCH, lane, (uint32_t)sum + scalar / w->size);
  case MF_AT_IMAGE: return mf_spot_at(MF_IN_IMAGE, sum);
  case MF_AT_EXPORT: return mf_lane_spot(MF_IN_EXPORT, lane, (uint32_t)sum);
  default: return mf_spot_at(MF_IN_GLOBAL, sum);
  }
}

static bool is_past_its_object(mf_wave *w, mf_spot spot, unsigned bytes) {
  uint64_t address = (uint32_t)spot;
  if (mf_space_of(spot) == MF_IN_LDS)
    return w->abi->lds_size && address + bytes > w->abi->lds_size;
  if (mf_space_of(spot) != MF_IN_SCRATCH)
    return w->uop->lanes == MF_ON_SCALARS && address % MIN(bytes, 4);
  uint64_t start = (uint64_t)MF_CALLERS_STACK * w->abi->has_caller;
  uint32_t skew = *mf_row_of_word(w, MF_WORD_STACK_SKEW, MF_VALUES);
  if (address < MAX(start, w->abi->own_stack))
    return false;
  MF_EACH_ITEM (object, w->x->objects)
    if (address - start - skew >= object->start && address - start - skew + bytes <= object->end)
      return false;
  return !w->x->has_open_frame || address - start - skew < w->x->frame_size || address > MF_LARGEST_STACK;
}

static void locate(mf_wave *w, const mf_uop *uop, uint64_t lanes, targets *t) {
  mf_lane_row spare;
  const uint32_t *rows[MF_DATA][2];
  bool is_buffer = uop->variety >= MF_AT_BUFFER && uop->variety <= MF_AT_BUFFER_64;
  t->undefined = 0;
  for (unsigned n = 0; n < MF_DATA; n++)
    for (unsigned index = 0; index < 2; index++)
      rows[n][index] = mf_read_word(w, uop->sources[n], index, MF_VALUES, spare);
  bool is_uniform = !(uop->sources[MF_BASE].flags & MF_SLOT_VECTOR);
  buffer common = is_buffer ? read_descriptor(w, uop->sources[MF_BASE], 0) : (buffer){0};
  MF_EACH_WORD_BIT (lane, lanes) {
    uint64_t address = mf_pair(rows[MF_ADDRESS][1][lane], rows[MF_ADDRESS][0][lane]);
    uint32_t scalar = rows[MF_SCALAR_OFFSET][0][lane];
    t->room[lane] = UINT32_MAX;
    if (is_buffer)
      locate_in_buffer(uop, is_uniform ? common : read_descriptor(w, uop->sources[MF_BASE], lane), address,
                       scalar, lane, t);
    else
      t->spots[lane] =
          spot_of(w, uop, address + mf_pair(rows[MF_BASE][1][lane], rows[MF_BASE][0][lane]), scalar, lane);
    if (!w->is_careful)
      continue;
    bool is_undefined = is_past_its_object(w, t->spots[lane], uop->bytes);
    for (unsigned n = 0; n < MF_DATA; n++)
      for (unsigned index = 0; index < MIN(uop->sources[n].count, 3); index++)
        is_undefined |= mf_read_word(w, uop->sources[n], index, MF_UNDEFINED, spare)[lane] != 0;
    t->undefined |= is_undefined ? mf_lane_bit(lane) : 0;
  }
}

static void load(mf_wave *w, const mf_uop *uop, uint64_t lanes, uint64_t real, const targets *t) {
  unsigned bytes = MIN(uop->bytes, 4);
  unsigned watched = mf_watched_lane(w, lanes);
  w->trace->samples[uop - w->x->uops.items].read_count = w->trace->reads.count;
  for (unsigned at = 0; at < uop->bytes; at += 4) {
    mf_lane_row values = {0};
    mf_lane_row undefined = {0};
    MF_EACH_WORD_BIT (lane, lanes) {
      mf_spot spot = t->spots[lane] + at;
      mf_scalar word = at + bytes <= t->room[lane] ? mf_load_bytes(w, spot, bytes, lane) : (mf_scalar){0};
      // A helper lane makes no stores, so it cannot count on seeing any.
      bool is_stale = !(real >> lane & 1) && w->is_careful && w->used_spaces >> mf_space_of(spot) & 1 &&
                      !uop->is_invariant && mf_space_of(spot) != MF_IN_SCRATCH;
      values[lane] = word.bits;
      undefined[lane] = t->undefined >> lane & 1 || is_stale ? UINT32_MAX : word.undefined;
      if (uop->is_volatile && real >> lane & 1)
        mf_add_event(w, lane, spot, (mf_scalar){0});
    }
    mf_note_read(w, (t->spots[watched] + at) & -4ULL, values[watched]);
    mf_write_word(w, uop->results[0], at / 4, values, undefined, lanes);
  }
}

static void store(mf_wave *w, const mf_uop *uop, uint64_t lanes, uint64_t real, const targets *t) {
  unsigned bytes = MIN(uop->bytes, 4);
  for (unsigned at = 0; at < uop->bytes; at += 4) {
    mf_lane_row spare[2];
    const uint32_t *values = mf_read_word(w, uop->sources[MF_DATA], at / 4, MF_VALUES, spare[0]);
    const uint32_t *undefined =
        w->is_careful ? mf_read_word(w, uop->sources[MF_DATA], at / 4, MF_UNDEFINED, spare[1]) : NULL;
    MF_EACH_WORD_BIT (lane, lanes) {
      mf_scalar word = {values[lane] & mf_low_bits(8 * bytes), undefined ? undefined[lane] : 0};
      if (at + bytes <= t->room[lane])
        mf_store_bytes(w, t->spots[lane] + at, bytes, lane, word);
      if (uop->is_volatile && real >> lane & 1)
        mf_add_event(w, lane, t->spots[lane] + at, word);
    }
  }
}

// Lane by lane, upwards.
static void update(mf_wave *w, const mf_uop *uop, uint64_t lanes, const targets *t) {
  unsigned words = uop->bytes / 4;
  mf_lane_row old[2][2] = {0};
  mf_lane_row spare;
  MF_EACH_WORD_BIT (lane, lanes) {
    uint32_t operands[3][2][MF_LANE_GROUP] = {0};
    uint32_t undefined = 0;
    if (uop->bytes > t->room[lane])
      continue;
    for (unsigned index = 0; index < words; index++) {
      mf_scalar word = mf_load_bytes(w, t->spots[lane] + 4ULL * index, 4, lane);
      old[index][MF_VALUES][lane] = *operands[0][index] = word.bits;
      undefined |= old[index][MF_UNDEFINED][lane] = word.undefined;
      for (unsigned n = 0; n < 2; n++) {
        *operands[1 + n][index] =
            mf_read_word(w, uop->sources[MF_DATA], n * words + index, MF_VALUES, spare)[lane];
        undefined |= w->is_careful ? mf_read_word(w, uop->sources[MF_DATA], n * words + index, MF_UNDEFINED,
                                                  spare)[lane]
                                   : 0;
      }
    }
    mf_sources sources = {{operands[0][0], operands[1][0], operands[2][0]},
                          {operands[0][1], operands[1][1], operands[2][1]}};
    mf_results out;
    mf_evaluate(uop->meaning, &sources, *mf_row_of_word(w, w->mode_word, MF_VALUES), MF_LANE_GROUP, &out);
    for (unsigned index = 0; index < words; index++)
      mf_store_bytes(w, t->spots[lane] + 4ULL * index, 4, lane,
                     (mf_scalar){index ? *out.high : *out.low, undefined ? UINT32_MAX : 0});
    if (uop->is_volatile)
      mf_add_event(w, lane, t->spots[lane], (mf_scalar){0});
  }
  for (unsigned index = 0; index < words; index++)
    mf_write_word(w, uop->results[0], index, old[index][MF_VALUES], old[index][MF_UNDEFINED], lanes);
}

void mf_run_access(mf_wave *w, const mf_uop *uop) {
  uint64_t lanes = mf_lanes_chosen(w, uop);
  uint64_t real = uop->lanes == MF_ON_SCALARS || !w->x->implies_helpers ? lanes : lanes & mf_live_lanes(w);
  // Helper lanes have scratch of their own.
  if (uop->kind != MF_UOP_LOAD && uop->variety != MF_AT_SCRATCH)
    lanes = real;
  if (!lanes)
    return;
  w->trace->lane_accesses += (uint64_t)__builtin_popcountll(lanes) * howmany(uop->bytes, 4);
  targets t;
  locate(w, uop, lanes, &t);
  if (uop->kind != MF_UOP_LOAD || uop->is_volatile) {
    w->trace->has_stray_store |= t.undefined != 0;
    if (t.undefined)
      mf_stop_as_undefined(w, "an address is undefined, or lies past its object");
  }
  if (uop->kind == MF_UOP_LOAD)
    load(w, uop, lanes, real, &t);
  else if (uop->kind == MF_UOP_STORE)
    store(w, uop, lanes, real, &t);
  else
    update(w, uop, lanes, &t);
}
