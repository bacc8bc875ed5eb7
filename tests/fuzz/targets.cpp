#include "tests/fuzz/targets.h"

#include "core/base/error.h"
#include "core/import/metadata/runmetadata.h"
#include "core/import/readrun.h"
#include "tests/import/wandbwriter.h"

#include <QTemporaryDir>

#include <fstream>

namespace rundiff::test {
namespace {

namespace fs = std::filesystem;

fs::path writeInputFile(const std::string& name, std::string_view bytes)
{
    static const QTemporaryDir directory;
    const fs::path file = fs::path(directory.path().toStdString()) / name;
    fs::remove(file);
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

/// Error is the expected result for invalid input.
bool throwsError(const std::function<void()>& action)
{
    try {
        action();
        return false;
    } catch (const Error&) {
        return true;
    }
}

void verifyRuns(const std::vector<ParsedRun>& runs)
{
    for (const ParsedRun& parsedRun : runs) {
        for (const Series& series : parsedRun.run.series) {
            const Points& points = series.points;
            if (points.empty() || points.values.size() != points.size() || points.wallTimes.size() != points.size() ||
                std::ranges::adjacent_find(points.steps, std::greater_equal()) != points.steps.end()) {
                throw std::logic_error("invalid series " + series.name);
            }
        }
    }
}

/// Reads the file in full, and then incrementally while it grows.
void fuzzFormat(const Format& format, const std::string& name, std::string_view bytes)
{
    const RunSource source{.logs = {{writeInputFile(name, bytes), &format, bytes.size()}}};
    throwsError([&, &file = source.logs.front().path] {
        if (format.matchesFile(file) && format.getRunName) {
            format.getRunName(file);
        }
    });
    verifyRuns(readRuns(source));
    ReadPositions positions;
    for (const std::size_t size : {bytes.size() / 2, bytes.size()}) {
        writeInputFile(name, bytes.substr(0, size));
        verifyRuns(readRuns(source, {}, &positions));
    }
}

/// Random input never has a valid checksum, so it is also split into records at each 0xff 0xff and framed correctly.
std::vector<std::string> splitRecords(std::string_view bytes)
{
    std::vector<std::string> records;
    for (std::size_t offset = 0; offset < bytes.size(); offset += records.back().size() + 2) {
        records.emplace_back(bytes.substr(offset, bytes.find("\xff\xff", offset) - offset));
    }
    return records;
}

void fuzzMetadataReader(const std::string& name, std::string_view bytes)
{
    throwsError([&] { readMetadata(writeInputFile(name, bytes)); });
}

} // namespace

void runFuzzTarget(std::string_view target, std::string_view bytes)
{
    if (target == "table") {
        fuzzFormat(formats::table, "log.csv", bytes);
        fuzzFormat(formats::mlflowMetric, "loss", bytes);
        fuzzFormat(bytes.size() % 2 == 0 ? formats::monitor : formats::rayTune, "progress.csv", bytes);
    } else if (target == "textlog") {
        fuzzFormat(formats::textLog, "train.log", bytes);
    } else if (target == "json") {
        fuzzFormat(formats::jsonLines, "log.jsonl", bytes);
        fuzzFormat(formats::json, bytes.size() % 2 == 0 ? "history.json" : "wandb-summary.json", bytes);
        fuzzFormat(formats::openMmLab, "scalars.json", bytes);
        fuzzFormat(formats::sacred, bytes.size() % 2 == 0 ? "metrics.json" : "info.json", bytes);
        fuzzFormat(formats::goldenValues, "golden.json", bytes);
        fuzzFormat(formats::tensorBoardExport, "run-a-tag-b.json", bytes);
    } else if (target == "wandb") {
        fuzzFormat(formats::wandb, "run.wandb", bytes);
        fuzzFormat(formats::wandb, "run.wandb", wandb::encodeFile(splitRecords(bytes)));
    } else if (target == "events") {
        std::string framedBytes;
        for (const std::string& event : splitRecords(bytes)) {
            framedBytes += events::encodeRecord(event);
        }
        fuzzFormat(formats::tensorBoardEvents, "events.out.tfevents.1", bytes);
        fuzzFormat(formats::tensorBoardEvents, "events.out.tfevents.1", framedBytes);
    } else if (target == "descriptions") {
        fuzzMetadataReader("args.txt", bytes);
        fuzzMetadataReader(bytes.size() % 2 == 0 ? "config.yaml" : "wandb-metadata.json", bytes);
    } else {
        throw std::logic_error("unknown fuzz target " + std::string(target));
    }
}

} // namespace rundiff::test
