// The actions that draw: writing, the viewer and --bench.
#pragma once

#include "cli/plan.h"
#include "cli/report.h"

// Opens what the request names, does the job, and reports. `warnings` holds those so far.
Status render_run(Action action, const Request *request, const TermAbilities *terminal,
                  Warnings *warnings);
