// Runs a decoded function on one wave, and records what can be seen from outside.
//
// A plain run computes with whatever bits an undefined value happens to have. A careful run also tracks which
// bits are undefined, and stops where the code has no meaning.
#ifndef MF_EXECUTE_EXECUTE_H
#define MF_EXECUTE_EXECUTE_H

#include "execute/inputs.h"
#include "execute/tape.h"

typedef struct mf_wave mf_wave;

// An aligned word of memory that the run wrote.
typedef struct {
  mf_spot spot;
  uint32_t value, undefined;
  uint32_t written;  // a mask of its bits
  uint32_t barriers; // that the wave had passed at the last write
  uint32_t uop;
  uint16_t count; // of its writes
  uint8_t lane;
} mf_memory_cell;

#define MF_OWN_STACK mf_spot_at(MF_IN_SCRATCH, UINT64_MAX)

// A volatile access or a message, whose order counts.
typedef struct {
  mf_spot spot; // or MF_OWN_STACK, which passes lay out as they like
  uint32_t value, undefined;
  uint32_t uop;
} mf_event;

typedef enum {
  MF_FINISHED,
  MF_RAN_TOO_LONG,
  MF_WAS_UNDEFINED,
  MF_MET_UNKNOWN,
} mf_ending;

// What a run can be seen to do at an operation. All but the first are for compares, and for logic on their
// masks.
typedef enum { MF_RAN, MF_WAS_FALSE, MF_WAS_TRUE, MF_HAD_EQUAL_SOURCES, MF_FEATURE_KINDS } mf_run_feature;

// For each feature, one more than a lane that showed it, or 0.
typedef uint8_t mf_coverage[MF_FEATURE_KINDS];

// The arena of the run owns it.
typedef struct {
  const mf_executable *x;
  mf_ending ending;
  const char *reason; // unless it finished
  const mf_uop *last;
  uint64_t lanes; // that it started with
  uint64_t steps, instructions, lane_accesses;

  MF_VECTOR(mf_memory_cell) cells;
  mf_map cell_numbers; // from a spot, to one more than an index
  MF_VECTOR(mf_event) events[MF_MAX_LANES];
  uint32_t barriers;

  mf_coverage *coverage; // of each operation
  mf_tape tape;          // if the options ask for it
  unsigned watched_lane;
  uint32_t mode;      // at the end
  uint64_t path;      // a hash of where each branch went, and with which lanes
  uint64_t addresses; // a hash of those of its stores and its volatile accesses

  // Of a careful run.
  mf_map races;     // the spots at which lanes raced, or accesses met that were promised to be apart
  bool had_choices; // the code may give other bits than it did: see `variant`
  bool has_stray_store;
} mf_trace;

typedef struct {
  uint64_t step_limit;
  bool is_careful;
  bool records_tape;
  bool keeps_history; // each value that a word of global memory gets has a cell of its own too
  // If not 0, seeds another choice wherever the code leaves one open: the bits of a NaN, the sign of a zero
  // and the last places under fast-math flags, and the addresses of stack objects. For careful runs.
  uint32_t variant;
  const mf_map *races;       // of an earlier careful run; these spots are undefined
  const mf_trace *reference; // of the same function at another stage, which says where the results are
} mf_run_options;

// The executable and the ABI must outlive it. It serves one thread at a time.
mf_wave *mf_new_wave(mf_arena *arena, const mf_executable *x, const mf_abi *abi);
mf_trace *mf_execute(mf_wave *w, const mf_input *input, const mf_run_options *options, mf_arena *arena);

// NULL if the run did not write it.
mf_memory_cell *mf_find_cell(const mf_trace *trace, mf_spot spot);

#endif
