// Groups the shown runs into colored lines, and loads the figure of one metric for them.
#pragma once

#include "core/plot/chartlist.h"
#include "core/plot/viewport.h"
#include "widgets/state/runindex.h"

namespace rundiff {

struct PlottedRuns {
    struct Entry {
        LineStyle style;
        /// The full name of the run or group.
        std::string name;
        /// Indices into `runs`.
        std::vector<std::size_t> members;

        bool operator==(const Entry&) const = default;
    };

    /// The baseline is first.
    std::vector<Snapshot> runs;
    /// The baseline's line is first.
    std::vector<Entry> lines;

    const Entry* findLine(std::string_view id) const;
    /// The first run of the second line, or the second run if there is only one line. Null with fewer than two runs.
    Snapshot getDefaultComparedRun() const;

    bool operator==(const PlottedRuns&) const = default;
};

/// Maps a line key to its palette index.
using ColorSlots = std::map<std::string, int, std::less<>>;

/// Runs of one group form one line, unless `runs` has only two elements, which are then compared with each other.
/// A line keeps its entry in `colorSlots` unless an earlier line uses the same palette index.
PlottedRuns groupIntoLines(std::vector<Snapshot> runs, const SeedGroups& groups, ColorSlots& colorSlots);

/// Blocks while it loads the series.
Figure readFigure(const PlottedRuns& plottedRuns, const ChartEntry& chart, const ChartOptions& options);

} // namespace rundiff
