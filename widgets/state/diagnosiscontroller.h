// Recomputes the diagnosis of the compared run against the baseline whenever either changes.
#pragma once

#include "core/diagnose/diagnose.h"
#include "widgets/state/runselection.h"
#include "widgets/state/sharedchartstate.h"

namespace rundiff {

/// The inputs of a diagnosis: two runs, or the two seed groups (bands) that contain them.
struct DiagnosisRequest {
    struct Side {
        std::string name;
        std::vector<Snapshot> runs;

        bool operator==(const Side&) const = default;
    };

    /// Null if there is no baseline or no compared run.
    Snapshot a;
    Snapshot b;
    /// Empty if only `a` and `b` are compared.
    Side bandA;
    Side bandB;
    MetricPairs pairs;
    ModulePairs modulePairs;
    /// The directory of the workspace that may hold a replay of `a` and `b`; empty to ignore replays.
    std::filesystem::path workspaceDirectory;

    static DiagnosisRequest fromPlottedRuns(const PlottedRuns& plottedRuns, const Snapshot& comparedRun,
                                            const MetricPairs& pairs);

    bool operator==(const DiagnosisRequest&) const = default;
};

/// `diagnosis` and `errorMessage` are both empty if there is no pair of runs, or while a new pair is being compared.
struct DiagnosisResult {
    Snapshot a;
    Snapshot b;
    std::optional<Diagnosis> diagnosis;
    std::string errorMessage;
    bool comparesBands = false;
    /// The diagnosed runs: `a` and `b`, or all runs of their bands.
    std::vector<Snapshot> runsA;
    std::vector<Snapshot> runsB;
    /// Null unless the diagnosis compared traces.
    std::shared_ptr<const Trace> traceA;
    std::shared_ptr<const Trace> traceB;

    /// True if `a` or `b` is still running, so that the verdict may change.
    bool isProvisional() const;

    /// The divergence and first difference, for the charts.
    VerdictMarkers getMarkers() const;

    /// Blocks while it loads and compares the runs.
    static DiagnosisResult fromRequest(const DiagnosisRequest& request);
};

class DiagnosisController : public QObject {
    Q_OBJECT

public:
    DiagnosisController(const RunSelection& runSelection, const Workspace& workspace);

    const DiagnosisResult& getResult() const { return m_result; }

Q_SIGNALS:
    void changed();

private:
    void updateDiagnosis();

    const RunSelection& m_runSelection;
    std::filesystem::path m_workspaceDirectory;
    DiagnosisRequest m_request;
    DiagnosisResult m_result;
    TaskRunner m_taskRunner;
};

} // namespace rundiff
