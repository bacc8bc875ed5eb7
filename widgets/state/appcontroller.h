// Owns all GUI state for one workspace, and connects its parts.
#pragma once

#include "widgets/state/bisector.h"
#include "widgets/state/importer.h"
#include "widgets/state/logwatcher.h"
#include "widgets/state/tracestate.h"

namespace rundiff {

class AppController : public QObject {
    Q_OBJECT

public:
    explicit AppController(const Workspace& workspace);
    /// Saves the view.
    ~AppController() override;

    WorkspaceModel workspaceModel;
    RunSelection runSelection{workspaceModel};
    DiagnosisController diagnosisController{runSelection, workspaceModel.getWorkspace()};
    SharedChartState chartState;
    TraceState traceState{diagnosisController};
    Importer importer{workspaceModel.getWorkspace()};
    LogWatcher logWatcher{workspaceModel.getWorkspace()};
    JobQueue jobs{workspaceModel.getWorkspace()};
    Bisector bisector{workspaceModel.getWorkspace(), jobs, std::bind_front(&AppController::confirmationRequired, this)};

    bool isBusy() const { return !jobs.isIdle() || importer.isBusy() || bisector.isBusy(); }
    /// Writes window.json for the next window on this workspace.
    void saveViewState() const;

    /// The run in the rerun pane: the selected run, else the baseline. Null if there is neither.
    Snapshot getCurrentRun() const;
    /// If the run is shown, it also becomes the compared run.
    void setCurrentRun(const std::string& id);
    /// If `id` was the compared run, the previous baseline becomes the compared run.
    void setBaseline(const std::string& id);

    /// If `action` throws, emits errorOccurred() and returns false.
    bool tryAction(const std::function<void()>& action);

    /// Submits the jobs, shows their runs and compares the first. If `plan` throws, starts nothing and returns false.
    bool launchJobs(const std::function<std::vector<JobSpec>()>& plan);
    /// Also returns false if confirmation is required; the rerun then starts once the user confirms.
    bool startRerun(const RunInfo& parent, const RerunRequest& request,
                    const std::function<void(Selection&)>& adjustSelection = {});
    /// Equivalent to the `rundiff rerun` command of each suggestion for the compared runs.
    void startSuggestedReruns(const std::vector<RerunSuggestion>& suggestions);
    /// Bisects the differences between the baseline and the compared run.
    void startBisection();
    /// Reruns both compared runs until shortly after `step`, with a full trace of the steps around it.
    bool rerunWithFullTrace(std::int64_t step);
    void startDemo();

Q_SIGNALS:
    void currentRunChanged();
    void confirmationRequired(const rundiff::RequiredConfirmations& requiredConfirmations,
                              const rundiff::ConfirmationCallback& onConfirmed);
    /// `message` is localized, and stays visible until it is dismissed.
    void errorOccurred(const QString& message);
    /// `message` is shown briefly in the status bar.
    void statusPosted(const QString& message);

private:
    using Planner = std::function<RerunPlan(const Confirmations&)>;
    using SelectionUpdater = std::function<void(const RerunPlan&, Selection&)>;

    /// Launches the plan after any required confirmation; `updateSelection` then selects the runs to compare.
    bool launchReruns(const Planner& makePlan, const SelectionUpdater& updateSelection);
    void showReproducingRun();
    void showNewRuns();
    void finishImport(const ImportOutcome& outcome);
    void updateWatchedLogs();
    void applyPollResult(const LogTailer::PollResult& pollResult);
    void finishJob(const JobState& state);

    std::string m_currentRunId;
    /// Imported runs, to be shown once the index has all of them.
    std::vector<std::string> m_importedIds;
    /// New runs in a watched directory, each to be shown once the index has it.
    std::set<std::string> m_discoveredIds;
    std::set<std::string> m_seenIds;
    bool m_isOpening = true;
};

} // namespace rundiff
