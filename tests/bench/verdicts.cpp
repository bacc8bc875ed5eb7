// Compares many groups of runs in one process, for bench_verdicts.py.
//
// The input has the run count; for each run its series count; for each series its name, its point count and the pairs
// of step and value; and then any number of cases: two groups, each as a count and the indices of its runs.
// Each case prints its verdict and, if that is "diverged", the step of the onset and the bounds of its interval.
#include "core/compare/comparegroups.h"

#include <iostream>

using namespace rundiff;

namespace {

template <typename Type>
Type readValue()
{
    Type value{};
    std::cin >> value;
    return value;
}

Run readRun(const std::string& name)
{
    std::vector<Series> series(readValue<std::size_t>());
    for (Series& metric : series) {
        std::cin >> metric.name;
        for (auto remainingCount = readValue<std::size_t>(); remainingCount > 0; --remainingCount) {
            const auto step = readValue<std::int64_t>();
            // Unlike a stream, stod() reads "nan" and "inf".
            metric.points.append(step, 0, std::stod(readValue<std::string>()));
        }
    }
    return {.info = {.id = name, .name = name, .metrics = summarizeMetrics(series)}, .series = std::move(series)};
}

std::vector<Run> readGroup(const std::vector<Run>& runs)
{
    std::vector<Run> group(readValue<std::size_t>());
    for (Run& run : group) {
        run = runs.at(readValue<std::size_t>());
    }
    return group;
}

void printResult(const Comparison& result)
{
    if (result.verdict != Verdict::Diverged) {
        std::cout << (result.verdict == Verdict::Undecided ? "undecided\n" : "cleared\n");
        return;
    }
    const std::int64_t step = result.firstDivergence->step;
    const auto [earliestStep, latestStep] =
        result.metrics.at(result.decisiveMetricIndex).onset.value_or(OnsetInterval{step, step});
    std::cout << "diverged " << step << ' ' << earliestStep << ' ' << latestStep << '\n';
}

} // namespace

int main()
{
    std::ios::sync_with_stdio(false);
    std::vector<Run> runs(readValue<std::size_t>());
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index] = readRun(std::to_string(index));
    }
    for (std::vector<Run> a = readGroup(runs); !a.empty(); a = readGroup(runs)) {
        const std::vector<Run> b = readGroup(runs);
        printResult(a.size() + b.size() == 2 ? compareRuns(a.front(), b.front()) : compareGroups(a, b));
    }
    return std::cin.eof() ? 0 : 1;
}
