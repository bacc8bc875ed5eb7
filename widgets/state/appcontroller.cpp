#include "widgets/state/appcontroller.h"

#include "core/base/error.h"

#include "core/settings/settingnames.h"
#include "widgets/plaintext.h"
#include "widgets/state/savedview.h"

#include <format>

namespace rundiff {

AppController::AppController(const Workspace& workspace) : workspaceModel(workspace)
{
    connect(&workspaceModel, &WorkspaceModel::errorOccurred, this, &AppController::errorOccurred);
    connect(&bisector, &Bisector::errorOccurred, this, &AppController::errorOccurred);
    connect(&bisector, &Bisector::changed, this, &AppController::showReproducingRun);
    connect(&workspaceModel, &WorkspaceModel::runIndexChanged, this, &AppController::showNewRuns);
    connect(&importer, &Importer::finished, this, &AppController::finishImport);
    connect(&importer, &Importer::finished, this, &AppController::updateWatchedLogs);
    connect(&runSelection, &RunSelection::changed, this, &AppController::updateWatchedLogs);
    connect(&logWatcher, &LogWatcher::polled, this, &AppController::applyPollResult);
    connect(&diagnosisController, &DiagnosisController::changed, this,
            [this] { chartState.setMarkers(diagnosisController.getResult().getMarkers()); });
    connect(&traceState, &TraceState::errorOccurred, this, &AppController::errorOccurred);
    connect(&jobs, &JobQueue::progressed, this,
            [this](const std::string&, const JobState& state) { workspaceModel.setLiveRun(state.run); });
    connect(&jobs, &JobQueue::finished, this, [this](const std::string&, const JobState& state) { finishJob(state); });
    connect(&jobs, &JobQueue::dropped, this, [this](const std::string&, const Message& reason) {
        if (!reason.empty()) {
            Q_EMIT errorOccurred(toLocalizedQString(reason));
        }
    });

    const SavedView savedView = loadView(workspace);
    runSelection.editSelection([&](Selection& selection) { selection = savedView.selection; });
    chartState.setView(savedView.charts);
    workspaceModel.openWorkspace(savedView.selection.shownIds);
}

AppController::~AppController()
{
    saveViewState();
}

void AppController::saveViewState() const
{
    SavedView view{runSelection.getSelection(), chartState.getView()};
    if (workspaceModel.getRunIndex().isComplete) {
        std::erase_if(view.selection.shownIds, [&](const std::string& id) { return !workspaceModel.findRun(id); });
    }
    saveView(workspaceModel.getWorkspace(), std::move(view));
}

Snapshot AppController::getCurrentRun() const
{
    const Snapshot selectedRun = workspaceModel.findRun(m_currentRunId);
    return selectedRun ? selectedRun : runSelection.getBaseline();
}

void AppController::setCurrentRun(const std::string& id)
{
    m_currentRunId = id;
    if (runSelection.getPlottedRuns().findLine(id) && runSelection.getBaseline()->getInfo().id != id) {
        runSelection.editSelection([&](Selection& selection) { selection.comparedId = id; });
    }
    Q_EMIT currentRunChanged();
}

void AppController::setBaseline(const std::string& id)
{
    const Snapshot previousBaseline = runSelection.getBaseline();
    runSelection.editSelection([&](Selection& selection) {
        selection.showRun(id);
        selection.baselineId = id;
        if (previousBaseline && selection.comparedId == id) {
            selection.comparedId = previousBaseline->getInfo().id;
        }
    });
}

bool AppController::tryAction(const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        Q_EMIT errorOccurred(toLocalizedQString(error));
        return false;
    }
}

bool AppController::launchJobs(const std::function<std::vector<JobSpec>()>& plan)
{
    return tryAction([&] {
        const std::vector<JobSpec> specs = plan();
        std::vector<std::string> ids;
        std::ranges::transform(specs, std::back_inserter(ids), &JobSpec::id);
        runSelection.editSelection([&](Selection& selection) { selection.setShown(ids, true); });
        // The new curve starts at step 0, which may be outside the zoomed range.
        chartState.editView(&ChartViewState::resetZoom);
        for (const JobSpec& spec : specs) {
            jobs.submit(spec);
        }
    });
}

bool AppController::launchReruns(const Planner& makePlan, const SelectionUpdater& updateSelection)
{
    const auto launchConfirmed = [this, makePlan, updateSelection](const Confirmations& confirmations) {
        RerunPlan plan;
        const bool hasStarted =
            launchJobs([&] { return approveJobs(workspaceModel.getWorkspace(), plan = makePlan(confirmations)); });
        if (hasStarted) {
            runSelection.editSelection([&](Selection& selection) { updateSelection(plan, selection); });
            for (const std::string& note : plan.notes) {
                Q_EMIT statusPosted(toQString(note));
            }
        }
        return hasStarted;
    };
    RequiredConfirmations requiredConfirmations;
    if (!tryAction([&] { requiredConfirmations = makePlan({}).required; })) {
        return false;
    }
    if (!requiredConfirmations.empty()) {
        Q_EMIT confirmationRequired(requiredConfirmations, launchConfirmed);
    }
    return requiredConfirmations.empty() && launchConfirmed({});
}

bool AppController::startRerun(const RunInfo& parent, const RerunRequest& request,
                               const std::function<void(Selection&)>& adjustSelection)
{
    // A rerun of a rerun usually tests whether reverting a change restores the original, so an ancestor stays the
    // baseline.
    const Snapshot baseline = runSelection.getBaseline();
    Snapshot ancestor = workspaceModel.findRun(parent.id);
    const std::string baselineId = baseline ? baseline->getInfo().id : "";
    for (std::size_t remainingDepth = workspaceModel.getRunIndex().runs.size();
         ancestor && ancestor->getInfo().id != baselineId && remainingDepth > 0; --remainingDepth) {
        ancestor = workspaceModel.findRun(ancestor->getInfo().parentId);
    }
    const auto makePlan = [this, parent, request](const Confirmations& confirmations) {
        RerunRequest confirmedRequest = request;
        confirmedRequest.confirmations = confirmations;
        return planReruns(workspaceModel.getWorkspace(), parent, confirmedRequest);
    };
    return launchReruns(
        makePlan, [id = parent.id, ancestor, adjustSelection](const RerunPlan& plan, Selection& selection) {
            const bool hasNewBaseline = plan.baselineId != id;
            selection.showRun(id);
            selection.baselineId = ancestor && !hasNewBaseline ? ancestor->getInfo().id : plan.baselineId;
            selection.comparedId = plan.jobs.at(hasNewBaseline ? 1 : 0).id;
            if (adjustSelection) {
                adjustSelection(selection);
            }
        });
}

void AppController::startSuggestedReruns(const std::vector<RerunSuggestion>& suggestions)
{
    const auto findRunInfo = [&](const std::string& name) {
        const auto entry = workspaceModel.getWorkspace().findByName(name);
        return entry ? Workspace::loadInfo(*entry)
                     : throw Error(tr("There is no run \"%1\".").arg(toQString(name)).toStdString());
    };
    // A suggested rerun of the compared run is tested against the same baseline. Extra seeds join their bands.
    const auto keepBaseline = [a = runSelection.getBaseline(), b = runSelection.getComparedRun(),
                               firstSuggestion = suggestions.front()](Selection& selection) {
        if (a && b && !firstSuggestion.lockstep &&
            (firstSuggestion.seedCount > 1 || firstSuggestion.runName == b->getInfo().name)) {
            selection.baselineId = a->getInfo().id;
            selection.comparedId = firstSuggestion.seedCount > 1 ? b->getInfo().id : selection.comparedId;
        }
    };
    for (const RerunSuggestion& suggestion : suggestions) {
        tryAction([&] {
            startRerun(findRunInfo(suggestion.runName),
                       {.changes = suggestion.changes,
                        .seedCount = suggestion.seedCount,
                        .isLockstep = suggestion.lockstep,
                        .lockstepLeader = suggestion.leaderName.empty()
                                              ? std::nullopt
                                              : std::optional(findRunInfo(suggestion.leaderName))},
                       keepBaseline);
        });
    }
}

void AppController::startBisection()
{
    if (const Snapshot a = runSelection.getBaseline(), b = runSelection.getComparedRun(); a && b) {
        bisector.startBisection({a->getInfo(), b->getInfo()});
    }
}

void AppController::showReproducingRun()
{
    const std::optional<BisectState>& state = bisector.getState();
    if (const auto reproducingRun = state && state->result
                                        ? workspaceModel.getWorkspace().findByName(state->result->reproducingRun)
                                        : std::nullopt) {
        runSelection.editSelection([&](Selection& selection) { selection.setShown({reproducingRun->id}, true); });
    }
}

bool AppController::rerunWithFullTrace(std::int64_t step)
{
    constexpr std::int64_t stepRadius = 10;
    const Properties changes{
        {setting::traceSteps, std::format("{}:{}", std::max<std::int64_t>(0, step - stepRadius), step + stepRadius)}};
    const auto makePlan = [this, changes, step, a = diagnosisController.getResult().a,
                           b = diagnosisController.getResult().b](const Confirmations& confirmations) {
        const RerunRequest request{.changes = changes, .skipsBaselineRerun = true, .confirmations = confirmations};
        RerunPlan plan = planReruns(workspaceModel.getWorkspace(), a->getInfo(), request);
        const RerunPlan secondPlan = planReruns(workspaceModel.getWorkspace(), b->getInfo(), request);
        plan.jobs.push_back(secondPlan.jobs.front());
        for (JobSpec& job : plan.jobs) {
            job.stepLimit = step + stepRadius;
        }
        plan.required.merge(secondPlan.required);
        plan.runsToTrust.insert(plan.runsToTrust.end(), secondPlan.runsToTrust.begin(), secondPlan.runsToTrust.end());
        return plan;
    };
    return launchReruns(makePlan, [](const RerunPlan& plan, Selection& selection) {
        selection.shownIds = {plan.jobs.front().id, plan.jobs.back().id};
        selection.baselineId = plan.jobs.front().id;
        selection.comparedId = plan.jobs.back().id;
    });
}

void AppController::startDemo()
{
    const std::vector<JobSpec> demo = planDemo();
    runSelection.editSelection([&](Selection& selection) {
        selection.shownIds.clear();
        selection.baselineId = demo.front().id;
    });
    launchJobs([&] { return std::vector(demo); });
    runSelection.editSelection([&](Selection& selection) { selection.comparedId = demo.back().id; });
}

void AppController::showNewRuns()
{
    const RunIndex& runIndex = workspaceModel.getRunIndex();
    const bool isSelectionEmpty =
        runSelection.getPlottedRuns().runs.empty() && !importer.isBusy() && m_importedIds.empty();
    std::vector<const RunInfo*> newRuns;
    for (const RunInfo* run : getRunInfos(runIndex.runs)) {
        // Show a run that another process has just started: the user is probably waiting for it.
        const bool isNewlyRunning = !m_isOpening && run->status == RunStatus::Running;
        if (const bool isNew = m_seenIds.insert(run->id).second;
            m_discoveredIds.erase(run->id) > 0 || (isNew && (isSelectionEmpty || isNewlyRunning))) {
            newRuns.push_back(run);
        }
    }
    m_isOpening = m_isOpening && !runIndex.isComplete;
    const auto isIndexed = [&](const std::string& id) { return runIndex.runsById.contains(id); };
    const bool isImportIndexed = !m_importedIds.empty() && std::ranges::all_of(m_importedIds, isIndexed);
    if (isImportIndexed) {
        for (const std::string& id : std::exchange(m_importedIds, {})) {
            newRuns.push_back(&runIndex.runsById.at(id)->getInfo());
        }
    }
    // Reloading the logs of shown runs changes neither the selection nor the zoom.
    std::erase_if(newRuns,
                  [&](const RunInfo* run) { return runSelection.getPlottedRuns().findLine(run->id) != nullptr; });
    if (!newRuns.empty()) {
        if (isImportIndexed) {
            chartState.editView(&ChartViewState::resetZoom);
        }
        // Only an explicit import may replace the shown runs.
        if (isImportIndexed || isSelectionEmpty || runSelection.getSelection().canShowMore(newRuns.size())) {
            runSelection.editSelection([&](Selection& selection) { selection.showNewRuns(newRuns, runIndex.groups); });
        }
    }
}

void AppController::finishImport(const ImportOutcome& outcome)
{
    for (const auto* messages : {&outcome.errors, &outcome.warnings}) {
        for (const Message& message : *messages) {
            Q_EMIT errorOccurred(toLocalizedQString(message));
        }
    }
    const int count = static_cast<int>(outcome.runs.size());
    Q_EMIT statusPosted(outcome.isCancelled ? tr("Import canceled after %n run(s).", nullptr, count)
                                            : tr("Imported %n run(s).", nullptr, count));
    // The index may not have the previous import's runs yet.
    m_discoveredIds.insert(m_importedIds.begin(), m_importedIds.end());
    m_importedIds.clear();
    std::ranges::transform(outcome.runs, std::back_inserter(m_importedIds), &RunEntry::id);
    showNewRuns();
    workspaceModel.refreshIndex();
}

void AppController::updateWatchedLogs()
{
    std::vector<std::string> sources;
    for (const RunInfo* run : getRunInfos(runSelection.getPlottedRuns().runs)) {
        if (run->status == RunStatus::Imported) {
            sources.push_back(run->source);
        }
    }
    logWatcher.setWatchedPaths(importer.getOpenedPaths(), std::move(sources));
}

void AppController::applyPollResult(const LogTailer::PollResult& pollResult)
{
    for (const Message& message : pollResult.errors) {
        Q_EMIT errorOccurred(toLocalizedQString(message));
    }
    for (const auto& run : pollResult.updatedRuns) {
        workspaceModel.setTailedRun(run);
    }
    if (!pollResult.newRunIds.empty()) {
        m_discoveredIds.insert(pollResult.newRunIds.begin(), pollResult.newRunIds.end());
        showNewRuns();
        workspaceModel.refreshIndex();
    }
}

void AppController::finishJob(const JobState& state)
{
    workspaceModel.setLiveRun(state.run);
    workspaceModel.refreshIndex();
    // The rerun pane shows the current run's failure and suggested settings.
    if (state.run->info.status == RunStatus::Failed) {
        setCurrentRun(state.run->info.id);
    }
}

} // namespace rundiff
