// Plans a replay: its steps, the command of each side, and what the user must confirm.
#pragma once

#include "core/compare/compare.h"
#include "core/plan/rerunrequest.h"
#include "core/replay/passoptions.h"
#include "core/store/workspace.h"

namespace rundiff::replay {

constexpr std::int64_t defaultDiskBudget = 20'000'000'000;

struct ReplayRequest {
    /// With their traces. Without `b`, `a` is compared with itself in fp32.
    Run a;
    std::optional<Run> b;
    ModulePairs modulePairs;
    /// Default: chooseReplaySteps().
    std::optional<std::int64_t> step;
    /// B's name of the only subtree to replay.
    std::optional<std::string> module;
    /// If set, receives the first fault's reproducer. It must not exist or be empty.
    std::filesystem::path reproducerDirectory;
    /// In bytes. At most half of the free space is used.
    std::int64_t diskBudget = defaultDiskBudget;
    Confirmations confirmations;
};

struct ReplayPlan {
    /// A's job, and B's if there is one. If `reruns.required` is not empty, plan again with the user's confirmations.
    /// Show `reruns.notes` before the replay starts.
    RerunPlan reruns;
    RunInfo a;
    std::optional<RunInfo> b;
    /// The replay ends with the first that has a fault.
    std::vector<std::int64_t> steps;
    /// The options that all passes share; the name maps apply to B's only.
    PassOptions options;
    std::optional<std::string> selectedModule;
    std::filesystem::path reproducerDirectory;
    /// The rounding error of the least precise type that the runs use.
    double unit = 0;
    bool usesCompilation = false;
    bool hasEqualInitialState = false;
};

/// Has no side effects. Throws Error with the reason if a run cannot be replayed.
ReplayPlan planReplay(const Workspace& workspace, const ReplayRequest& request);

} // namespace rundiff::replay
