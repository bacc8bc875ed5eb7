#include "tests/import/importhelpers.h"
#include "tests/import/logwriters.h"

#include <fstream>
#include <random>
#include <ranges>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

constexpr unsigned seedCount = 25;

double generateValue(std::mt19937_64& generator)
{
    const std::array specialValues{0.0, -0.0, 1.0, HUGE_VAL, -HUGE_VAL, 5e-324, 1e308, std::nan("")};
    switch (generator() % 8) {
    case 0:
        return specialValues[generator() % specialValues.size()];
    case 1:
        return static_cast<double>(generator() % 100'000) / 1000;
    default:
        return std::ldexp(std::normal_distribution<double>()(generator), static_cast<int>(generator() % 200) - 100);
    }
}

/// The rows of seed 0 span several chunks and blocks of every reader.
MetricRows generateRows(unsigned seed, const std::vector<std::string>& names)
{
    std::mt19937_64 generator(seed);
    MetricRows rows;
    auto step = static_cast<std::int64_t>(1 + generator() % 1000);
    for (std::size_t remainingCount = seed == 0 ? 12'000 : 2 + generator() % 60; remainingCount > 0; --remainingCount) {
        step += static_cast<std::int64_t>(1 + (generator() >> (generator() % 50 == 0 ? 30 : 60)));
        rows[step]["loss"] = generateValue(generator);
        for (const std::string& name : names) {
            if (generator() % 3 > 0) {
                rows[step][name] = generateValue(generator);
            }
        }
    }
    return rows;
}

std::string formatRows(const MetricRows& rows)
{
    Run run;
    for (auto& [name, points] : collectSeries(rows)) {
        run.series.push_back({name, std::move(points)});
    }
    return formatSeries(run);
}

struct FormatWriter {
    const char* fileName;
    std::string (*serialize)(const MetricRows&);
    /// The format's writer only appends, so the file can be tailed.
    bool isAppendOnly = true;
};

constexpr auto writers = std::to_array<FormatWriter>({
    {"events.out.tfevents.1", serializeEventFile},
    {"run-a.wandb", serializeWandbFile},
    {"metrics.csv", [](const MetricRows& rows) { return serializeWideTable(rows, "", ','); }},
    {"log.tsv", [](const MetricRows& rows) { return serializeWideTable(rows, "", '\t'); }},
    {"chart.csv", [](const MetricRows& rows) { return serializeWideTable(rows, "run - ", ','); }},
    {"export.csv", [](const MetricRows& rows) { return serializeCsvExport(rows, "run"); }},
    {"log.jsonl", [](const MetricRows& rows) { return serializeJsonObjects(rows, "}\n"); }},
    {"train.log",
     [](const MetricRows& rows) {
         return formatLines(
             rows, [](std::int64_t step) { return std::format("step={}", step); },
             [](const std::string& name, double value) { return std::format(" {}={}", name, value); }, "\n");
     }},
    {"trainer_state.json",
     [](const MetricRows& rows) { return R"({"log_history": [)" + serializeJsonObjects(rows, "},") + "{}]}"; }, false},
    {"golden_values_a.json", serializeGoldenValues, false},
});

std::vector<std::string> getPlainNames()
{
    return {"val/acc", "grad_norm", "größe", "top5"};
}

} // namespace

class RoundTripTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void randomSeriesRoundTripInEveryFormat()
    {
        for (unsigned seed = 0; seed < seedCount; ++seed) {
            const MetricRows rows = generateRows(seed, getPlainNames());
            for (const FormatWriter& writer : writers) {
                const Run run = importBytes(writer.fileName, writer.serialize(rows));
                QVERIFY2(formatSeries(run) + formatWarnings(run) == formatRows(rows),
                         std::format("{}, seed {}: {}", writer.fileName, seed, formatWarnings(run)).c_str());
            }
            for (const auto writeRun : {writeMlflowDirectory, writeMlflowDatabase}) {
                const TemporaryDirectory directory;
                writeRun(directory, rows);
                QCOMPARE(formatSeries(readSingleRun(directory.getPath())), formatRows(rows));
            }
        }
    }

    void csvExportWithSpecialNamesRoundTrips()
    {
        const std::vector<std::string> names{"=1+1",        "-x",         "'a",  "''",   "@b",  " padded ",
                                             "a,b;\"c\"\t", "two\nlines", "\rr", "step", "nan", "7"};
        for (unsigned seed = 0; seed < seedCount; ++seed) {
            const MetricRows rows = generateRows(seed, names);
            const std::string& name = names[seed % names.size()];
            const Run run = importBytes("export.csv", serializeCsvExport(rows, name));
            QCOMPARE(run.info.name, name);
            QCOMPARE(formatSeries(run) + formatWarnings(run), formatRows(rows));
        }
    }

    void tailedFileYieldsCorrectPointsAtAnyChunkBoundary()
    {
        for (unsigned seed = 0; seed < seedCount; ++seed) {
            const MetricRows rows = generateRows(seed, getPlainNames());
            const auto series = collectSeries(rows);
            std::mt19937_64 generator(seed);
            for (const FormatWriter& writer : writers | std::views::filter(&FormatWriter::isAppendOnly)) {
                const TemporaryDirectory directory;
                const std::string bytes = writer.serialize(rows);
                const fs::path file = directory.writeFile(writer.fileName, bytes);
                const RunSource source = findRuns({file}).runs.at(0);
                fs::resize_file(file, 0);
                ReadPositions positions;
                Run run;
                for (std::size_t offset = 0, chunkBytes = 0; offset < bytes.size(); offset += chunkBytes) {
                    chunkBytes = 1 + generator() % (bytes.size() / 3);
                    std::ofstream(file, std::ios::app | std::ios::binary) << bytes.substr(offset, chunkBytes);
                    run = readRuns(source, {}, &positions).back().run;
                    QCOMPARE(formatWarnings(run), "");
                    for (const Series& actualSeries : run.series) {
                        QCOMPARE(formatNumber(actualSeries.points.values.back()),
                                 formatNumber(series.at(actualSeries.name).values.at(actualSeries.points.size() - 1)));
                    }
                }
                QVERIFY2(formatSeries(run) == formatRows(rows),
                         std::format("{}, seed {}", writer.fileName, seed).c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(RoundTripTest)
#include "roundtrip_test.moc"
