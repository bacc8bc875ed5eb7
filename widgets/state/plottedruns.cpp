#include "widgets/state/plottedruns.h"

#include "core/base/stringlist.h"
#include "core/base/translation.h"

#include <QColor>

#include <set>

namespace rundiff {
namespace {

/// The color-blind-safe Okabe-Ito palette, without yellow (low contrast on white) and with gray for black.
/// Later cycles through the palette vary the lightness.
QRgb getSlotColor(int slot)
{
    constexpr std::array<QRgb, 7> hues{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x858585};
    constexpr std::array darkness{100, 145, 78};
    const auto index = static_cast<unsigned>(slot);
    const std::size_t cycle = index / hues.size() % darkness.size();
    return QColor(hues.at((index + 3 * cycle) % hues.size())).darker(darkness.at(cycle)).rgb();
}

void assignColors(PlottedRuns& plottedRuns, ColorSlots& colorSlots)
{
    std::set<int> usedSlots;
    std::vector<std::string> unassignedKeys;
    for (const PlottedRuns::Entry& line : plottedRuns.lines) {
        if (const auto slot = colorSlots.find(line.style.key);
            slot == colorSlots.end() || !usedSlots.insert(slot->second).second) {
            unassignedKeys.push_back(line.style.key);
        }
    }
    int freeSlot = 0;
    for (const std::string& key : unassignedKeys) {
        while (!usedSlots.insert(freeSlot).second) {
            ++freeSlot;
        }
        colorSlots[key] = freeSlot;
    }
    for (PlottedRuns::Entry& line : plottedRuns.lines) {
        const QColor customColor =
            QColor::fromString(plottedRuns.runs[line.members.front()]->getInfo().annotations.color);
        line.style.color = customColor.isValid() ? customColor.rgb() : getSlotColor(colorSlots[line.style.key]);
    }
}

TranslatableString getMissingAxisMessage(XAxis axis)
{
    if (axis == XAxis::Epoch) {
        return translate("PlottedRuns", "Not plotted, no epoch counter: %1");
    }
    return axis == XAxis::Samples ? translate("PlottedRuns", "Not plotted, no batch size or sample counter: %1")
                                  : translate("PlottedRuns", "Not plotted, no wall times: %1");
}

} // namespace

const PlottedRuns::Entry* PlottedRuns::findLine(std::string_view id) const
{
    const auto line = std::ranges::find_if(lines, [&](const Entry& entry) {
        return std::ranges::any_of(entry.members, [&](std::size_t member) { return runs[member]->getInfo().id == id; });
    });
    return line == lines.end() ? nullptr : &*line;
}

Snapshot PlottedRuns::getDefaultComparedRun() const
{
    return runs.size() < 2 ? nullptr : runs[lines.size() > 1 ? lines[1].members.front() : 1];
}

PlottedRuns groupIntoLines(std::vector<Snapshot> runs, const SeedGroups& groups, ColorSlots& colorSlots)
{
    PlottedRuns plottedRuns{.runs = std::move(runs)};
    for (std::size_t index = 0; index < plottedRuns.runs.size(); ++index) {
        const RunInfo& run = plottedRuns.runs[index]->getInfo();
        const auto group = plottedRuns.runs.size() > 2 ? groups.find(run.id) : groups.end();
        const std::string key = group == groups.end() ? run.id : makeGroupKey(group->second);
        const auto line = std::ranges::find(plottedRuns.lines, key, [](const auto& entry) { return entry.style.key; });
        if (line == plottedRuns.lines.end()) {
            plottedRuns.lines.push_back({.style = {.key = key}, .name = run.name, .members = {index}});
        } else {
            line->name = group->second;
            line->members.push_back(index);
        }
    }
    std::vector<std::string> names(plottedRuns.lines.size());
    std::ranges::transform(plottedRuns.lines, names.begin(), &PlottedRuns::Entry::name);
    names = shortenLabels(std::move(names));
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::size_t count = plottedRuns.lines[i].members.size();
        plottedRuns.lines[i].style.label =
            count > 1 ? translate("PlottedRuns", "%1 ×%2").arg(names[i], count) : names[i];
    }
    assignColors(plottedRuns, colorSlots);
    return plottedRuns;
}

Figure readFigure(const PlottedRuns& plottedRuns, const ChartEntry& chart, const ChartOptions& options)
{
    std::vector<LineSource> sources;
    std::string skippedLabels;
    for (const PlottedRuns::Entry& line : plottedRuns.lines) {
        LineSource source{.style = line.style, .isBaseline = line.members.front() == 0};
        bool hasAllMembers = true;
        for (const std::size_t index : line.members) {
            const RunSnapshot& run = *plottedRuns.runs[index];
            const auto series = chart.names[index].empty() ? nullptr : run.loadSeries(chart.names[index]);
            if (!series || series->points.empty()) {
                continue;
            }
            const auto axisMetricName = findAxisMetric(run.getInfo(), options.axis);
            const auto axisSeries = axisMetricName ? run.loadSeries(*axisMetricName) : nullptr;
            if (auto xValues = computePositions(series->points, options.axis, run.getInfo(), axisSeries.get())) {
                source.members.push_back(
                    {.run = run.getInfo().name, .series = series, .x = makeSharedValues(std::move(*xValues))});
            } else {
                hasAllMembers = false;
            }
        }
        if (!hasAllMembers) {
            appendToList(skippedLabels, line.style.label);
        }
        if (!source.members.empty()) {
            sources.push_back(std::move(source));
        }
    }
    return {.title = chart.getTitle(),
            .axis = options.axis,
            .lines = makeLines(std::move(sources), options.smoothing),
            .errorMessage = skippedLabels.empty() ? "" : getMissingAxisMessage(options.axis).arg(skippedLabels)};
}

} // namespace rundiff
