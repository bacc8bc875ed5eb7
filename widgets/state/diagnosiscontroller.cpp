#include "widgets/state/diagnosiscontroller.h"

#include "core/base/error.h"
#include "core/base/message.h"
#include "core/replay/replaystore.h"

namespace rundiff {
namespace {

bool isSameRun(const Snapshot& a, const Snapshot& b)
{
    return a && b && a->getInfo().id == b->getInfo().id;
}

DiagnosisRequest::Side makeSide(const PlottedRuns& plottedRuns, const PlottedRuns::Entry& line)
{
    DiagnosisRequest::Side side{line.name};
    for (const std::size_t runIndex : line.members) {
        side.runs.push_back(plottedRuns.runs[runIndex]);
    }
    return side;
}

bool hasRunningRun(const DiagnosisRequest::Side& side)
{
    return std::ranges::any_of(side.runs, &RunSnapshot::isRunning);
}

Diagnosis diagnoseBands(const DiagnosisRequest& request)
{
    const auto loadRuns = [](const DiagnosisRequest::Side& side) {
        std::vector<Run> runs;
        std::ranges::transform(side.runs, std::back_inserter(runs), [](const Snapshot& run) { return run->loadRun(); });
        return runs;
    };
    Diagnosis diagnosis = diagnoseGroups(loadRuns(request.bandA), loadRuns(request.bandB),
                                         {.pairs = request.pairs, .modulePairs = request.modulePairs});
    if (Comparison& comparison = diagnosis.comparison; comparison.basis == Basis::Seeds) {
        comparison.a = request.bandA.name;
        comparison.b = request.bandB.name;
    }
    return diagnosis;
}

} // namespace

DiagnosisRequest DiagnosisRequest::fromPlottedRuns(const PlottedRuns& plottedRuns, const Snapshot& comparedRun,
                                                   const MetricPairs& pairs)
{
    DiagnosisRequest request{
        .a = plottedRuns.runs.empty() ? nullptr : plottedRuns.runs.front(), .b = comparedRun, .pairs = pairs};
    const PlottedRuns::Entry* lineB = comparedRun ? plottedRuns.findLine(comparedRun->getInfo().id) : nullptr;
    if (lineB && lineB != &plottedRuns.lines.front()) {
        Side a = makeSide(plottedRuns, plottedRuns.lines.front());
        Side b = makeSide(plottedRuns, *lineB);
        // A seed that has just started would truncate the common step range of the whole group.
        if (a.runs.size() + b.runs.size() > 2 && !hasRunningRun(a) && !hasRunningRun(b)) {
            request.bandA = std::move(a);
            request.bandB = std::move(b);
        }
    }
    return request;
}

bool DiagnosisResult::isProvisional() const
{
    return a && b && (a->isRunning() || b->isRunning());
}

VerdictMarkers DiagnosisResult::getMarkers() const
{
    if (!diagnosis) {
        return {};
    }
    VerdictMarkers markers = VerdictMarkers::fromComparison(diagnosis->comparison, traceB);
    // The comparison may name a band, but wall times belong to a single run.
    markers.run = b->getInfo().name;
    return markers;
}

DiagnosisResult DiagnosisResult::fromRequest(const DiagnosisRequest& request)
{
    DiagnosisResult result{.a = request.a, .b = request.b, .comparesBands = !request.bandA.runs.empty()};
    result.runsA = result.comparesBands ? request.bandA.runs : std::vector{request.a};
    result.runsB = result.comparesBands ? request.bandB.runs : std::vector{request.b};
    try {
        if (result.comparesBands) {
            result.diagnosis = diagnoseBands(request);
            return result;
        }
        const Run a = result.a->loadRun();
        const Run b = result.b->loadRun();
        CompareOptions options{.pairs = request.pairs, .allowRunning = true, .modulePairs = request.modulePairs};
        if (!request.workspaceDirectory.empty()) {
            options.replay = replay::loadReplayResult(Workspace(request.workspaceDirectory), a.info, b.info);
        }
        result.diagnosis = diagnosePair(a, b, options);
        if (result.diagnosis->comparison.trace) {
            result.traceA = a.trace;
            result.traceB = b.trace;
        }
    } catch (const std::exception& error) {
        result.errorMessage = localizeMessage(toMessage(error));
    }
    return result;
}

DiagnosisController::DiagnosisController(const RunSelection& runSelection, const Workspace& workspace)
    : m_runSelection(runSelection), m_workspaceDirectory(workspace.getDirectory())
{
    connect(&runSelection, &RunSelection::changed, this, &DiagnosisController::updateDiagnosis);
}

void DiagnosisController::updateDiagnosis()
{
    DiagnosisRequest request = DiagnosisRequest::fromPlottedRuns(
        m_runSelection.getPlottedRuns(), m_runSelection.getComparedRun(), m_runSelection.getMetricPairs());
    request.workspaceDirectory = m_workspaceDirectory;
    if (std::exchange(m_request, request) == request) {
        return;
    }
    const Snapshot& a = request.a;
    const Snapshot& b = request.b;
    // Keep the previous verdict for the same pair until the new one is ready; otherwise a live run's would flicker.
    if (!isSameRun(a, m_result.a) || !isSameRun(b, m_result.b)) {
        m_result = {a, b};
        Q_EMIT changed();
    }
    if (b) {
        m_taskRunner.replacePendingTasks([this, request] {
            return [this, result = DiagnosisResult::fromRequest(request)] {
                if (isSameRun(result.a, m_result.a) && isSameRun(result.b, m_result.b)) {
                    m_result = result;
                    Q_EMIT changed();
                }
            };
        });
    }
}

} // namespace rundiff
