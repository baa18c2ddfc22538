// C that a spec calls: `extern` functions, and procedures for `run`.
#ifndef MF_PUBLIC_EXTERNS_H
#define MF_PUBLIC_EXTERNS_H

#include "public/types.h"

// One spec at work on one function.
typedef struct mf_run mf_run;

// A table of these ends with a NULL name.
struct mf_extern {
  const char *name;
  // The declaration's types, each flags type as "flags": "(inst, int): bool", or
  // "(def(inst): flags, action(place, reg), rules(inst))". Spaces do not count. A procedure may name its
  // parameters, "(lower: rules(inst))": a spec may then declare them in any order, and they arrive in this
  // one.
  const char *signature;
  // A function must not edit, and is not called with `none` for its first argument. A procedure returns 0.
  mf_datum (*call)(mf_run *run, const mf_datum *arguments);
};

// From one list of a procedure's parameters, its signature, and a struct to copy its arguments into:
//
//   #define STEERING(X) X(priority, "def(inst): int") X(lower, "rules(inst)")
//   MF_ARGUMENTS(STEERING) spec;
//   memcpy(&spec, arguments, sizeof spec);
#define MF_SIGNATURE(parameters) "(" parameters(MF_PARAMETER_TEXT) ")"
#define MF_ARGUMENTS(parameters)                                                                             \
  struct {                                                                                                   \
    parameters(MF_PARAMETER_FIELD)                                                                           \
  }
#define MF_PARAMETER_TEXT(name, type) #name ": " type ", "
#define MF_PARAMETER_FIELD(name, type) mf_datum name;

mf_function *mf_run_function(const mf_run *run);
// Reports at the instruction or, with none, at the function. After an error, the session's run gives NULL.
void mf_run_report(mf_run *run, mf_severity severity, mf_inst inst, const char *message);
// A copy of the string that lasts as long as the run.
mf_datum mf_run_string(mf_run *run, const char *string);

// On an error, the next two do not return: they leave the extern by longjmp.

// The bit of a member of one of the spec's `flags`. It is an error if there is none of that name.
mf_datum mf_run_flag(const mf_run *run, const char *name);
// Calls an argument that is a def, an action or rules. An action is one change, and its refusal an error.
// Rules give true if a clause fired. The instructions that a call made have the highest numbers.
mf_datum mf_call(mf_run *run, mf_datum routine, const mf_datum *arguments);

#ifdef __cplusplus
extern "C++" template <class... Arguments>
mf_datum MF_CALL(mf_run *run, mf_datum routine, Arguments... arguments) {
  const mf_datum data[] = {mf_datum(arguments)...};
  return mf_call(run, routine, data);
}
#else
#define MF_CALL(run, routine, ...) mf_call(run, routine, (const mf_datum[]){__VA_ARGS__})
#endif

#endif
