#include "widgets/state/runselection.h"

#include <set>

namespace rundiff {

namespace {

constexpr std::size_t maxShownRunCount = 24;

bool isNamedLikeBaseline(const RunInfo* run)
{
    static const std::set<std::string> names{"before", "base", "baseline", "old", "good", "reference", "golden"};
    return std::ranges::any_of(tokenizeName(run->name), [](const std::string& token) { return names.contains(token); });
}

bool hasMetric(const Snapshot& run, const std::string& name)
{
    return std::ranges::count(run->getInfo().metrics, name, &MetricSummary::name) > 0;
}

MetricPairs selectApplicablePairs(const std::vector<Snapshot>& runs, const MetricPairs& manualPairs)
{
    MetricPairs pairs;
    for (const auto& [firstName, secondName] : manualPairs) {
        for (const auto& [baselineName, otherName] :
             {std::pair(firstName, secondName), std::pair(secondName, firstName)}) {
            if (std::ranges::any_of(runs, [&](const Snapshot& run) { return hasMetric(run, otherName); }) &&
                hasMetric(runs.front(), baselineName) && !hasMetric(runs.front(), otherName)) {
                pairs.emplace(baselineName, otherName);
            }
        }
    }
    return pairs;
}

} // namespace

void Selection::showRun(const std::string& id)
{
    if (std::ranges::find(shownIds, id) == shownIds.end()) {
        shownIds.push_back(id);
    }
}

void Selection::setShown(const std::vector<std::string>& ids, bool isShown)
{
    for (const std::string& id : ids) {
        if (isShown) {
            showRun(id);
            comparedId = ids.front();
        } else {
            std::erase(shownIds, id);
        }
    }
}

bool Selection::canShowMore(std::size_t runCount) const
{
    return shownIds.size() + runCount <= maxShownRunCount;
}

void Selection::showNewRuns(const std::vector<const RunInfo*>& newRuns, const SeedGroups& groups)
{
    // The first run becomes the baseline; in alphabetical order "after" would precede "before".
    std::vector<const RunInfo*> runs = newRuns;
    std::ranges::stable_partition(runs, isNamedLikeBaseline);
    constexpr std::size_t maxSampleLineCount = 6;
    if (!canShowMore(runs.size())) {
        shownIds.clear();
    }
    if (runs.size() <= maxShownRunCount) {
        std::ranges::for_each(runs, [&](const RunInfo* run) { showRun(run->id); });
        return;
    }
    // Sample a few runs, with their seeds, that log the same metrics as the first run that can get a verdict.
    const auto name = &MetricSummary::name;
    const auto comparableRun = std::ranges::find_if(runs, [&](const RunInfo* run) {
        return std::ranges::any_of(
            run->metrics, [](const std::string& metric) { return classifyMetric(metric) <= MetricRole::Other; }, name);
    });
    const RunInfo& referenceRun = comparableRun == runs.end() ? *runs.front() : **comparableRun;
    std::set<std::string> lines;
    for (const RunInfo* run : runs) {
        const auto group = groups.find(run->id);
        const std::string& line = group == groups.end() ? run->id : group->second;
        const bool canShow =
            shownIds.size() < maxShownRunCount && (lines.size() < maxSampleLineCount || lines.contains(line));
        if (canShow && std::ranges::equal(run->metrics, referenceRun.metrics, {}, name, name)) {
            lines.insert(line);
            showRun(run->id);
        }
    }
}

RunSelection::RunSelection(const WorkspaceModel& workspaceModel) : m_workspaceModel(workspaceModel)
{
    for (const auto signal : {&WorkspaceModel::runIndexChanged, &WorkspaceModel::liveRunsChanged}) {
        connect(&workspaceModel, signal, this, [this] {
            if (rebuildPlottedRuns()) {
                Q_EMIT changed();
            }
        });
    }
}

void RunSelection::editSelection(const std::function<void(Selection&)>& change)
{
    change(m_selection);
    rebuildPlottedRuns();
    Q_EMIT changed();
}

bool RunSelection::rebuildPlottedRuns()
{
    std::vector<Snapshot> runs;
    for (const std::string& id : m_selection.shownIds) {
        if (const Snapshot run = m_workspaceModel.findRun(id)) {
            runs.insert(id == m_selection.baselineId ? runs.begin() : runs.end(), run);
        }
    }
    // Cached, because listing hundreds of metrics is slow and a live run rarely adds a metric.
    decltype(m_chartListKey) chartListKey{{}, selectApplicablePairs(runs, m_selection.pairs)};
    for (const Snapshot& run : runs) {
        std::string& names = chartListKey.first.emplace_back();
        for (const MetricSummary& metric : run->getInfo().metrics) {
            names.append(metric.name).push_back('\0');
        }
    }
    if (chartListKey != m_chartListKey) {
        m_charts = listCharts(getRunInfos(runs), chartListKey.second);
        m_chartListKey = std::move(chartListKey);
    }
    const SeedGroups noGroups;
    const SeedGroups& groups = m_selection.groupsSeeds ? m_workspaceModel.getRunIndex().groups : noGroups;
    const PlottedRuns previousRuns =
        std::exchange(m_plottedRuns, groupIntoLines(std::move(runs), groups, m_selection.colorSlots));
    return previousRuns != m_plottedRuns;
}

Snapshot RunSelection::getBaseline() const
{
    return m_plottedRuns.runs.empty() ? nullptr : m_plottedRuns.runs.front();
}

Snapshot RunSelection::getComparedRun() const
{
    const auto it = std::ranges::find(m_plottedRuns.runs, m_selection.comparedId,
                                      [](const Snapshot& run) { return run->getInfo().id; });
    return it != m_plottedRuns.runs.end() && *it != getBaseline() ? *it : m_plottedRuns.getDefaultComparedRun();
}

} // namespace rundiff
