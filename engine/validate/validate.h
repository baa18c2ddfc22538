// Compares two versions of a function by running both on the same inputs. This is testing, not proof.
//
// docs/validate.md says what is compared, and how inputs are chosen. The same functions and options give the
// same judgement.
#ifndef MF_VALIDATE_VALIDATE_H
#define MF_VALIDATE_VALIDATE_H

#include "execute/execute.h"

typedef enum { MF_SAME, MF_DIFFERS, MF_CANNOT_TELL } mf_agreement;

typedef struct mf_judgement mf_judgement;

typedef struct {
  uint64_t seed;
  uint32_t effort;          // a factor on the work; 0 counts as 1
  bool allows_effects;      // AFTER may store more than BEFORE
  bool compares_each_store; // and not only what memory holds in the end
  // How each side treats the helper lanes of a pixel shader.
  mf_helper_lanes helpers_before, helpers_after;
  // AFTER is an edit of BEFORE, in which instructions have kept their numbers. Then a changed instruction
  // that no input reaches is reached by force.
  bool is_edit;
  // If set, it is called between runs, and at the end with no judgement.
  void (*progress)(void *data, const mf_function *f, const mf_judgement *so_far);
  void *data;
} mf_validation_options;

struct mf_judgement {
  mf_agreement agreement;
  const char *reason;      // one line: the difference, or why it cannot tell
  const char *inputs;      // one line: the lanes and the values that show the difference
  mf_uop_origin places[2]; // the instructions that it is about, in BEFORE and in AFTER; either may be none
  mf_input counterexample;
  uint32_t inst_count, run_count; // of AFTER: all, and those that ran on an input that counted
  uint32_t input_count;           // that counted
  uint32_t
      excused_count;  // inputs on which they differed, but only where BEFORE was undefined or left a choice
  const char *excuse; // for the last of them
  uint32_t changed_count, changes_missed; // instructions of BEFORE, and those of them that never ran
  uint64_t instructions;                  // that were run in all
};

// The arena owns the result.
mf_judgement mf_validate(mf_arena *arena, const mf_function *before, const mf_function *after,
                         const mf_validation_options *options);
// The same, on just one input.
mf_judgement mf_validate_on(mf_arena *arena, const mf_function *before, const mf_function *after,
                            const mf_validation_options *options, const mf_input *input);

#endif
