// MIR does not hold all that llc knows of a function. This adds what can be said in its text, and
// plugin/resume.h the rest. docs/resuming.md goes through both.
#ifndef MF_COMPILE_RESTORE_H
#define MF_COMPILE_RESTORE_H

#include "mir/mir.h"

// The text that the plugin resumes from, which the arena owns. Fails on MIR that cannot be resumed.
mf_text mf_prepare_resume(mf_arena *arena, const mf_source *mir, mf_target_options target);

#endif
