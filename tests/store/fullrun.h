// A run that sets the fields of the run file format, and the check that they round-trip.
#pragma once

#include "tests/support/fixtures.h"

#include <bit>
#include <cmath>

namespace rundiff::test {

/// tests/store/format1.h5 contains the same values.
inline Run makeFullRun()
{
    Points log;
    for (const auto& [step, value] :
         {std::pair(0, 1.0), {1, 2.0}, {2, 3.0}, {1, HUGE_VAL}, {2, -0.0}, {3, std::nan("")}}) {
        log.append(step, 100 + step, value);
    }
    Run run = makeRun(
        "full", {makeSeries("train/损失", log), makeCurve("acc", 3, [](int step) { return 0.25 * step; })},
        {{"flag", true}, {"n", std::int64_t{1} << 60}, {"lr", 0.1}, {"text", std::string("a\"b")}, {"none", {}}});
    run.series.front().printPrecision = {2, 2};
    RunInfo& info = run.info;
    info.id = "0123456789abcdef";
    info.status = RunStatus::Failed;
    info.failure = "why";
    info.suggestedSettings = {{"cure", true}};
    info.recipe = "lenet";
    info.parentId = "fedcba9876543210";
    info.source = "logs";
    info.sourceSignature = "stamp";
    info.creationTime = 1.5;
    info.packages = {{"torch", std::string("2.10.0")}};
    info.hardware = {{"cores", std::int64_t{2}}};
    info.warnings = {"one"};
    info.annotations = {"note", "#112233", "group"};
    return run;
}

inline bool hasSameBits(const Points& a, const Points& b)
{
    return a.steps == b.steps && a.wallTimes == b.wallTimes &&
           std::ranges::equal(a.values, b.values, {}, std::bit_cast<std::uint64_t, double>,
                              std::bit_cast<std::uint64_t, double>);
}

inline void verifyFullRun(const Run& loadedRun)
{
    const auto getFields = [](const RunInfo& info) {
        return std::tie(info.status, info.failure, info.suggestedSettings, info.recipe, info.parentId, info.source,
                        info.sourceSignature, info.creationTime, info.settings, info.packages, info.hardware,
                        info.warnings, info.annotations);
    };
    const Run expectedRun = makeFullRun();
    QVERIFY(getFields(loadedRun.info) == getFields(expectedRun.info));
    QCOMPARE(loadedRun.series.size(), 2);
    for (const Series& series : expectedRun.series) {
        const Series* loadedSeries = loadedRun.findSeries(series.name);
        QVERIFY(loadedSeries && hasSameBits(loadedSeries->points, series.points) &&
                hasSameBits(loadedSeries->getRawPoints(), series.getRawPoints()));
        QCOMPARE(loadedSeries->printPrecision.digitCount, series.printPrecision.digitCount);
    }
    QVERIFY(std::isnan(loadedRun.info.metrics.at(1).lastValue));
}

} // namespace rundiff::test
