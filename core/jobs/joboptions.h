// Options that control how a job is run, independently of its JobSpec.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace rundiff {

struct JobOptions {
    /// Defaults to RUNDIFF_WORKER, or to rundiff-worker in this executable's directory.
    std::filesystem::path workerPath;
    /// The job's CUDA_VISIBLE_DEVICES; inherited if empty.
    std::vector<std::string> gpus;
    /// A recipe job fails if no rank writes to its journal for this long. RUNDIFF_HANG_SECONDS sets the default.
    std::chrono::milliseconds hangTimeout = getDefaultHangTimeout();
    /// The command inherits stdin, the signal mask and the signal dispositions, and its output is echoed to stderr.
    bool isForeground = false;
    /// Called on the job's thread after the command has started.
    std::function<void()> onCommandStart;
    /// Called on the job's thread with the command's waitpid() status, even if the run cannot be stored.
    std::function<void(int)> onCommandExit;

    static std::chrono::milliseconds getDefaultHangTimeout();
};

} // namespace rundiff
