// The progress that a running job reports.
#pragma once

#include "core/run/run.h"

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace rundiff {

struct JobState {
    /// The latest snapshot, with its workspace name. Never null.
    std::shared_ptr<const Run> run;
    std::int64_t completedStepCount = 0;
    /// 0 if unknown.
    std::int64_t totalStepCount = 0;
    std::optional<double> remainingSeconds;
    /// The output log of each rank, or of the command. The files persist after the job.
    std::vector<std::filesystem::path> logPaths;
};

using JobProgress = std::function<void(const JobState&)>;

constexpr std::chrono::milliseconds jobPollInterval(50);

} // namespace rundiff
