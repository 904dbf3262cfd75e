#pragma once

#include "app/options.h"
#include "tools/jobs/job_tools.h"

namespace shim::app {

/// How a server with these options starts job workers that have the same.
tools::jobs::WorkerLaunch worker_launch(const Options& options);

}  // namespace shim::app
