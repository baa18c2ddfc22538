// mirflow.h: all of libmirflow's interface. Start at mf_session_new, near the end.
//
// The build makes the installed header from engine/public.h, by putting each header's text in its place.
#ifndef MIRFLOW_H
#define MIRFLOW_H

#include "analysis/cfg.h"
#include "analysis/reaching.h"
#include "edit/change.h"
#include "mir/memory.h"
#include "spec/program.h"

#include "driver/session.h"
#include "solver/extern.h"

#endif
