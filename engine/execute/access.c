// Runs loads, stores and atomics: works out each lane's spot, and moves the data.
#include <sys/param.h>

#include "execute/wave.h"

typedef struct {
  mf_spot spots[MF_MAX_LANES];
  uint32_t room[MF_MAX_LANES]; // the bytes from there on that lie within the buffer
  bool is_cut_short;           // some lane has too little room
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

// The rows of the address, the base and the scalar offset: the low word and the high one.
typedef const uint32_t *address_rows[MF_DATA][2];

static uint64_t pair_in(address_rows rows, unsigned source, size_t lane) {
  return mf_pair(rows[source][1][lane], rows[source][0][lane]);
}

static void locate_in_buffers(mf_wave *w, const mf_uop *uop, address_rows rows, uint64_t lanes, targets *t) {
  buffer b = read_descriptor(w, uop->sources[MF_BASE], 0);
  memset(t->spots, 0, sizeof t->spots);
  MF_EACH_WORD_BIT (lane, lanes) {
    if (mf_is_vector(uop->sources[MF_BASE]))
      b = read_descriptor(w, uop->sources[MF_BASE], lane);
    locate_in_buffer(uop, b, pair_in(rows, MF_ADDRESS, lane), rows[MF_SCALAR_OFFSET][0][lane], lane, t);
    t->is_cut_short |= t->room[lane] < uop->bytes;
  }
}

// In all of the first `count` lanes, so that the loop becomes vector code.
static void locate_in_space(const mf_wave *w, const mf_uop *uop, address_rows rows, size_t count,
                            mf_spot *restrict spots) {
  static const uint8_t spaces[] = {[MF_AT_LDS] = MF_IN_LDS,
                                   [MF_AT_GDS] = MF_IN_GDS,
                                   [MF_AT_SCRATCH] = MF_IN_SCRATCH,
                                   [MF_AT_IMAGE] = MF_IN_IMAGE,
                                   [MF_AT_EXPORT] = MF_IN_EXPORT};
  const mf_memory_space space = spaces[uop->variety];
  const mf_spot start = mf_spot_at(space, 0);
  const uint64_t mask =
      space == MF_IN_GLOBAL || space == MF_IN_IMAGE ? mf_low_bits(MF_SPACE_SHIFT) : UINT32_MAX;
  const uint64_t own_lane = space == MF_IN_SCRATCH || space == MF_IN_EXPORT ? UINT64_MAX : 0;
  const uint32_t scalar_mask = space == MF_IN_SCRATCH ? UINT32_MAX : 0;
  const unsigned scalar_shift = __builtin_ctz(w->size);
  const int64_t offset = uop->offset;
  MF_EACH_GROUP (first, count)
    for (size_t n = 0; n < MF_LANE_GROUP; n++) {
      size_t lane = first + n;
      uint64_t sum = pair_in(rows, MF_ADDRESS, lane) + pair_in(rows, MF_BASE, lane) + offset +
                     ((rows[MF_SCALAR_OFFSET][0][lane] & scalar_mask) >> scalar_shift);
      spots[lane] = start | (sum & mask) | (lane << 32 & own_lane);
    }
}

// It is the address without the offset that says which space a flat access is in.
static void apply_apertures(address_rows rows, uint64_t lanes, mf_spot *spots) {
  MF_EACH_WORD_BIT (lane, lanes) {
    uint32_t high = (pair_in(rows, MF_ADDRESS, lane) + pair_in(rows, MF_BASE, lane)) >> 32;
    if (high == MF_SHARED_APERTURE)
      spots[lane] = mf_spot_at(MF_IN_LDS, (uint32_t)spots[lane]);
    else if (high == MF_PRIVATE_APERTURE)
      spots[lane] = mf_lane_spot(MF_IN_SCRATCH, lane, (uint32_t)spots[lane]);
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

static uint64_t lanes_astray(mf_wave *w, const mf_uop *uop, uint64_t lanes, const mf_spot *spots) {
  uint64_t astray = 0;
  mf_lane_row spare;
  MF_EACH_WORD_BIT (lane, lanes)
    astray |= is_past_its_object(w, spots[lane], uop->bytes) ? mf_lane_bit(lane) : 0;
  for (unsigned n = 0; n < MF_DATA; n++)
    for (unsigned index = 0; index < MIN(uop->sources[n].count, 3); index++) {
      const uint32_t *undefined = mf_read_word(w, uop->sources[n], index, MF_UNDEFINED, spare);
      MF_EACH_WORD_BIT (lane, lanes)
        astray |= undefined[lane] ? mf_lane_bit(lane) : 0;
    }
  return astray;
}

static void locate(mf_wave *w, const mf_uop *uop, uint64_t lanes, targets *t) {
  mf_lane_row spare;
  address_rows rows;
  for (unsigned n = 0; n < MF_DATA; n++)
    for (unsigned index = 0; index < 2; index++)
      rows[n][index] = mf_read_word(w, uop->sources[n], index, MF_VALUES, spare);
  mf_fill_row(t->room, UINT32_MAX, w->size);
  t->is_cut_short = false;
  if (uop->variety >= MF_AT_BUFFER && uop->variety <= MF_AT_BUFFER_64)
    locate_in_buffers(w, uop, rows, lanes, t);
  else
    locate_in_space(w, uop, rows, lanes == 1 ? MF_LANE_GROUP : w->size, t->spots);
  if (uop->variety == MF_AT_FLAT)
    apply_apertures(rows, lanes, t->spots);
  t->undefined = w->is_careful ? lanes_astray(w, uop, lanes, t->spots) : 0;
}

// The lane whose access goes on the tape, as a mask.
static uint64_t recorded_lane(const mf_wave *w, const mf_uop *uop, uint64_t lanes) {
  return !w->options.records_tape      ? 0
         : uop->lanes == MF_ON_SCALARS ? 1
                                       : lanes & mf_lane_bit(w->watched_lane);
}

static void record_load(mf_wave *w, const mf_uop *uop, uint64_t lanes, const targets *t, unsigned index,
                        const uint32_t *values) {
  MF_EACH_WORD_BIT (lane, index < uop->results[0].count ? recorded_lane(w, uop, lanes) : 0)
    mf_record_input(w, uop->results[0].word + index, mf_spot_after(t->spots[lane], 4ULL * index) & -4ULL,
                    values[lane]);
}

static void load(mf_wave *w, const mf_uop *uop, uint64_t lanes, uint64_t real, const targets *t) {
  unsigned bytes = MIN(uop->bytes, 4);
  bool is_ordinary =
      !w->is_careful && !uop->is_volatile && !t->is_cut_short && bytes == 4 && lanes & (lanes - 1);
  mf_lane_row values = {0};
  mf_lane_row undefined = {0};
  for (unsigned at = 0; at < uop->bytes; at += 4) {
    bool is_loaded = is_ordinary && mf_load_row(w, t->spots, at, lanes, values);
    MF_EACH_WORD_BIT (lane, is_loaded ? 0 : lanes) {
      mf_spot spot = mf_spot_after(t->spots[lane], at);
      mf_scalar word = at + bytes <= t->room[lane] ? mf_load_bytes(w, spot, bytes, lane) : (mf_scalar){0};
      // A helper lane makes no stores, so it cannot count on seeing any.
      bool is_stale = !(real >> lane & 1) && w->is_careful && w->written_regions & mf_region_bit(spot) &&
                      !uop->is_invariant && mf_space_of(spot) != MF_IN_SCRATCH;
      values[lane] = word.bits;
      undefined[lane] = t->undefined >> lane & 1 || is_stale ? UINT32_MAX : word.undefined;
      if (uop->is_volatile && real >> lane & 1)
        mf_add_event(w, lane, spot, (mf_scalar){0});
    }
    record_load(w, uop, lanes, t, at / 4, values);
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
    MF_EACH_WORD_BIT (lane, recorded_lane(w, uop, lanes))
      mf_record_store(w, mf_spot_after(t->spots[lane], at) & -4ULL, uop->sources[MF_DATA], at / 4);
    MF_EACH_WORD_BIT (lane, lanes) {
      mf_scalar word = {values[lane] & mf_low_bits(8 * bytes), undefined ? undefined[lane] : 0};
      if (at + bytes <= t->room[lane])
        mf_store_bytes(w, mf_spot_after(t->spots[lane], at), bytes, lane, word);
      if (uop->is_volatile && real >> lane & 1)
        mf_add_event(w, lane, mf_spot_after(t->spots[lane], at), word);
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
      mf_scalar word = mf_load_bytes(w, mf_spot_after(t->spots[lane], 4ULL * index), 4, lane);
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
      mf_store_bytes(w, mf_spot_after(t->spots[lane], 4ULL * index), 4, lane,
                     (mf_scalar){index ? *out.high : *out.low, undefined ? UINT32_MAX : 0});
    if (uop->is_volatile)
      mf_add_event(w, lane, t->spots[lane], (mf_scalar){0});
  }
  for (unsigned index = 0; index < words; index++) {
    record_load(w, uop, lanes, t, index, old[index][MF_VALUES]);
    mf_write_word(w, uop->results[0], index, old[index][MF_VALUES], old[index][MF_UNDEFINED], lanes);
  }
}

static void run_access(mf_wave *w, const mf_uop *uop) {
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

MF_VECTORIZED(void, mf_run_access, run_access, w->has_avx2, (mf_wave * w, const mf_uop *uop), (w, uop))
