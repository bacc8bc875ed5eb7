// The data model of a run: metadata, series and trace.
#pragma once

#include "core/base/message.h"
#include "core/base/value.h"
#include "core/run/series.h"

#include <memory>
#include <optional>
#include <string_view>

namespace rundiff {

enum class RunStatus { Imported, Running, Finished, Cancelled, Failed };

/// The name in JSON and in run files; never translated.
std::string_view getStatusName(RunStatus status);
std::optional<RunStatus> parseRunStatus(std::string_view name);

/// The statistics that a run list shows without loading the series.
struct MetricSummary {
    std::string name;
    std::int64_t pointCount = 0;
    std::int64_t lastStep = 0;
    double lastValue = 0;
};

/// User-edited fields, preserved when the same logs are imported again.
struct Annotations {
    std::string notes;
    /// "#rrggbb", or empty for the automatic color.
    std::string color;
    /// The user-assigned seed group. Unset: detected automatically. Empty: no group.
    std::optional<std::string> group;

    bool operator==(const Annotations&) const = default;
};

/// The command line and results of a recorded command, with secrets masked.
struct Invocation {
    /// As executed, with settings applied. Empty for a run without a command.
    std::vector<std::string> arguments;
    /// For each mask in `arguments`, in order: the variable that supplies its value in a rerun; empty for a literal.
    std::vector<std::string> secretVariables;
    std::string workingDirectory;
    /// RunInfo::settings holds the observed values.
    Properties requestedSettings;
    /// The seed that the script passed, before the `seed` setting overrode it.
    std::optional<std::int64_t> scriptSeed;
    /// Files that the command created or overwrote.
    std::vector<std::string> writtenFiles;
    /// Files that the command only appended to.
    std::vector<std::string> appendedFiles;
    /// The tail of stdout and stderr.
    std::string output;
    /// 128 + N for signal N, as in a shell.
    std::optional<int> exitStatus;
    /// Whether the probe attached to a training process.
    bool isProbeAttached = false;
};

struct RunInfo {
    /// Unchanged by renaming and by importing again.
    std::string id;
    /// Unique in a workspace.
    std::string name;
    RunStatus status = RunStatus::Imported;
    /// Empty unless the run failed.
    Message failure;
    /// The setting changes that the worker suggests to fix the failure.
    Properties suggestedSettings;
    /// The built-in recipe that the worker trained; empty for other programs' logs.
    std::string recipe;
    /// The id of the baseline, if this run is a rerun.
    std::string parentId;
    /// The directory that the run was imported from.
    std::string source;
    /// Changes whenever a source file changes.
    std::string sourceSignature;
    /// Unix time of the first import or of the start, in seconds.
    double creationTime = 0;
    Properties settings;
    Properties packages;
    Properties hardware;
    /// Non-fatal problems during import or recording.
    std::vector<Message> warnings;
    Annotations annotations;
    /// Filled by the store and by summarizeMetrics().
    std::vector<MetricSummary> metrics;
    Invocation command;
    /// Rundiff ended the job early on purpose: `--until-diverged`, or the step limit of a bisection's trial.
    bool stoppedOnRequest = false;
    /// The settings, packages and hardware keys that the user attached. A later import does not overwrite them.
    std::vector<std::string> attachedKeys;
    /// The plaintext of each digest in `settings`, by key. Used for reruns and comparisons; never written to output.
    Properties privateVariables;
    /// The source text of the traced code, by the digest in its TensorRole::Code record. Kept out of run files; output
    /// shows only the diff of blamed code.
    std::map<std::string, std::string> sourceTexts;
};

struct Trace;

struct Run {
    RunInfo info;
    /// Sorted by name.
    std::vector<Series> series;
    /// Null if it was not traced, or only some series were loaded.
    std::shared_ptr<const Trace> trace;

    const Series* findSeries(std::string_view metric) const;
};

/// Whether `laterRun` contains every point of `earlierRun`, in order. The last value of a series may differ, since
/// it may have been read from a partially written line.
bool extendsRun(const Run& laterRun, const Run& earlierRun);

std::vector<MetricSummary> summarizeMetrics(const std::vector<Series>& series);

} // namespace rundiff
