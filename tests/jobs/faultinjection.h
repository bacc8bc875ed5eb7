// A fixture that repeatedly runs a command on a populated workspace with an injected fault.
#pragma once

#include "core/base/error.h"
#include "core/jobs/recovery.h"
#include "core/run/trace.h"
#include "tests/cli/scriptfixture.h"

#include <format>

namespace rundiff::test {

namespace fs = std::filesystem;

inline std::string makeCsvLog(int rowCount, int firstLoss)
{
    std::string text = "step,loss,accuracy\n";
    for (int step = 0; step < rowCount; ++step) {
        text += std::format("{},{},0.{}\n", step, firstLoss + step, step);
    }
    return text;
}

/// Whether each series of `prefixRun` is a prefix of that in `fullRun`. Ignores cost metrics, which vary by run.
inline bool isPrefixRun(const Run& prefixRun, const Run& fullRun)
{
    return std::ranges::all_of(prefixRun.series, [&](const Series& series) {
        const Series* fullSeries = fullRun.findSeries(series.name);
        return fullSeries && (series.name.starts_with("cost/") ||
                              std::ranges::mismatch(series.points.values, fullSeries->points.values).in1 ==
                                  series.points.values.end());
    });
}

inline bool haveSamePoints(const Run& a, const Run& b)
{
    return isPrefixRun(a, b) && isPrefixRun(b, a) && !a.trace == !b.trace &&
           (!a.trace || a.trace->steps.size() == b.trace->steps.size());
}

/// Throws Error if a run file is corrupt.
inline std::vector<Run> loadAllRuns(const fs::path& directory)
{
    std::vector<Run> runs;
    for (const RunEntry& entry : Workspace(directory).listEntries()) {
        runs.push_back(Workspace::loadRun(entry));
    }
    return runs;
}

/// The first path that is not a run file, a job log or workspace state; empty if there is none.
inline std::string findLeftoverFile(const fs::path& directory)
{
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
        const fs::path path = entry.path().lexically_relative(directory);
        const bool isJobDirectory =
            path.parent_path() == "jobs" && (Workspace(directory).findById(path.filename().native()) ||
                                             Workspace(directory / ".trash").findById(path.filename().native()));
        const bool isLog = *path.begin() == "jobs" && path.extension() == ".log";
        const bool isRun = path.extension() == ".h5" && (!path.has_parent_path() || path.parent_path() == ".trash");
        const bool isWorkspaceEntry =
            !path.has_parent_path() && (entry.is_directory() || path == ".lock" || path == "window.json");
        const bool isPrivateData = *path.begin() == "private" || path.native().starts_with(".trash/private");
        if (!isJobDirectory && !isPrivateData && !isLog && !isRun && !isWorkspaceEntry) {
            return path;
        }
    }
    return {};
}

class FaultInjectionFixture : public ScriptFixture {
public:
    /// After the import, the log `grows` gains rows, `replaced` gets a different run, and `fresh` is created.
    FaultInjectionFixture()
    {
        variables["XDG_STATE_HOME"] = (directory / "state").c_str();
        directory.writeFile("logs/grows/metrics.csv", makeCsvLog(300, 1000));
        directory.writeFile("logs/replaced/metrics.csv", makeCsvLog(400, 2000));
        directory.writeFile("logs/stays/metrics.csv", makeCsvLog(500, 3000));
        (*this)({"import", "logs"});
        directory.writeFile("logs/grows/metrics.csv", makeCsvLog(600, 1000));
        directory.writeFile("logs/replaced/metrics.csv", makeCsvLog(700, 4000));
        directory.writeFile("logs/fresh/metrics.csv", makeCsvLog(800, 5000));
        recordScript(
            "script",
            "echo step,loss > $2.csv; for i in 1 2 3 4 5; do echo $i,$1$i >> $2.csv; echo hi; sleep 0.02; done",
            {"7", "out"});
        fs::copy(getWorkspacePath(), directory / "backup", fs::copy_options::recursive);
        m_runsBefore = loadAllRuns(getWorkspacePath());
    }

    /// Runs `arguments` to record the expected runs. Returns the number of calls that modified the workspace.
    int runWithoutFault(const Argv& arguments)
    {
        m_arguments = arguments;
        const ProcessResult outcome = runWithFault("kill", 0);
        if (outcome.exitStatus != 0) {
            throw Error(outcome.standardError);
        }
        m_runsAfter = loadAllRuns(getWorkspacePath());
        return static_cast<int>(fs::file_size(directory / "count"));
    }

    /// Restores the initial workspace and injects `fault` at `callNumber`; see faultinjector.cpp.
    ProcessResult runWithFault(const std::string& fault, int callNumber) const
    {
        for (const char* name : {"workspace", "count", "sign"}) {
            fs::remove_all(directory / name);
        }
        fs::copy(directory / "backup", getWorkspacePath(), fs::copy_options::recursive);
        Argv arguments{"-C", directory.getPath(), "RUNDIFF_WORKSPACE=" + getWorkspacePath().native()};
        std::ranges::copy(makeFaultVariables(fault, callNumber), std::back_inserter(arguments));
        std::ranges::copy(m_arguments, std::back_inserter(arguments));
        return runProcess("env", arguments);
    }

    Argv makeFaultVariables(const std::string& fault, int callNumber) const
    {
        return {
            "XDG_STATE_HOME=" + (directory / "state").native(),  "TMPDIR=" + directory.getPath().native(),
            std::string("LD_PRELOAD=") + RUNDIFF_FAULT_INJECTOR, "FAULT_KIND=" + fault,
            std::format("FAULT_CALL_NUMBER={}", callNumber),     "FAULT_DIRECTORY=" + getWorkspacePath().native(),
            "FAULT_FLAG_FILE=" + (directory / "sign").native(),  "FAULT_COUNT_FILE=" + (directory / "count").native()};
    }

    bool hasRunningProcess() const
    {
        return std::ranges::any_of(fs::directory_iterator("/proc"), [&](const fs::path& process) {
            return readFile(process / "environ").find("FAULT_DIRECTORY=" + getWorkspacePath().native()) !=
                   std::string::npos;
        });
    }

    /// Runs job recovery and describes the first inconsistency in the workspace; empty if there is none.
    std::string findInconsistency(bool hasSucceeded) const
    {
        constexpr int timeoutMs = 60'000;
        if (!QTest::qWaitFor([&] { return !hasRunningProcess(); }, timeoutMs)) {
            return "a process is still running";
        }
        recoverJobs(Workspace(getWorkspacePath()));
        std::vector<Run> runs = loadAllRuns(getWorkspacePath());
        std::ranges::move(loadAllRuns(getWorkspacePath() / ".trash"), std::back_inserter(runs));
        const auto containsRun = [](const std::vector<Run>& candidates, const Run& run, auto relation) {
            return std::ranges::any_of(candidates, [&](const Run& candidate) { return relation(run, candidate); });
        };
        for (const Run& run : runs) {
            const bool hasEndedEarly = run.info.status == RunStatus::Failed && !run.info.failure.empty();
            if (run.info.status == RunStatus::Running ||
                !(containsRun(m_runsBefore, run, haveSamePoints) ||
                  containsRun(m_runsAfter, run, hasEndedEarly ? isPrefixRun : haveSamePoints))) {
                return "partial run: " + run.info.name;
            }
        }
        for (const Run& run : hasSucceeded ? m_runsAfter : m_runsBefore) {
            if (!containsRun(runs, run, isPrefixRun)) {
                return "missing run: " + run.info.name;
            }
        }
        const std::string leftoverPath = findLeftoverFile(getWorkspacePath());
        return runs.size() > std::max(m_runsBefore.size(), m_runsAfter.size()) ? "unexpected extra run"
               : leftoverPath.empty()                                          ? ""
                                                                               : "leftover file: " + leftoverPath;
    }

private:
    Argv m_arguments;
    std::vector<Run> m_runsBefore;
    std::vector<Run> m_runsAfter;
};

} // namespace rundiff::test
