#pragma once

#include "app/options.h"
#include "tools/jobs/job_tools.h"

namespace shim::app {

/// The command and the flags that start a job's worker with these same options.
tools::jobs::WorkerLaunch worker_launch(const Options& options);

}  // namespace shim::app
