// Serializes metric rows in each log format, as that format's usual writer does.
#pragma once

#include "core/report/csvexport.h"
#include "tests/import/wandbwriter.h"
#include "tests/support/fixtures.h"

#include <sqlite3.h>

#include <cfloat>
#include <cmath>
#include <format>
#include <sstream>

namespace rundiff::test {

/// Maps each step to the metrics that are logged at it.
using MetricRows = std::map<std::int64_t, std::map<std::string, double>>;

inline std::string formatJsonNumber(double value)
{
    return std::isnan(value)   ? "NaN"
           : std::isinf(value) ? (value > 0 ? "Infinity" : "-Infinity")
                               : std::format("{}", value);
}

inline std::map<std::string, Points> collectSeries(const MetricRows& rows)
{
    std::map<std::string, Points> series;
    for (const auto& [step, row] : rows) {
        for (const auto& [name, value] : row) {
            series[name].append(step, std::nan(""), value);
        }
    }
    return series;
}

/// `formatStep` takes the step, and `formatValue` takes a metric's name and value.
template <typename StepFormatter, typename ValueFormatter>
std::string formatLines(const MetricRows& rows, const StepFormatter& formatStep, const ValueFormatter& formatValue,
                        std::string_view lineEnd)
{
    std::string text;
    for (const auto& [step, row] : rows) {
        text += formatStep(step);
        for (const auto& [name, value] : row) {
            text += formatValue(name, value);
        }
        text += lineEnd;
    }
    return text;
}

inline std::string serializeWideTable(const MetricRows& rows, const std::string& namePrefix, char delimiter)
{
    const auto series = collectSeries(rows);
    std::string text = "Step";
    for (const auto& [name, points] : series) {
        text += std::format("{}\"{}{}\"", delimiter, namePrefix, name);
    }
    for (const auto& [step, row] : rows) {
        text += '\n' + std::to_string(step);
        for (const auto& [name, points] : series) {
            text += delimiter + (row.contains(name) ? std::format("{}", row.at(name)) : "");
        }
    }
    return text + '\n';
}

inline std::string serializeJsonObjects(const MetricRows& rows, std::string_view lineEnd)
{
    return formatLines(
        rows, [](std::int64_t step) { return std::format("{{\"step\": {}", step); },
        [](const std::string& name, double value) {
            return std::format(", \"{}\": {}", name, formatJsonNumber(value));
        },
        lineEnd);
}

inline std::string serializeGoldenValues(const MetricRows& rows)
{
    std::string text;
    for (const auto& [name, points] : collectSeries(rows)) {
        text += std::format(R"({}"{}": {{"values": )", text.empty() ? '{' : ',', name);
        for (std::size_t row = 0; row < points.size(); ++row) {
            text += std::format(R"({}"{}": "{}")", row == 0 ? '{' : ',', points.steps[row], points.values[row]);
        }
        text += "}}";
    }
    return text + '}';
}

inline std::string serializeWandbFile(const MetricRows& rows)
{
    std::vector<std::string> records;
    for (const auto& [step, row] : rows) {
        std::vector<std::pair<std::string, std::string>> items{{"_step", std::to_string(step)}};
        for (const auto& [name, value] : row) {
            items.emplace_back(name, formatJsonNumber(value));
        }
        records.push_back(wandb::encodeHistory(items));
    }
    return wandb::encodeFile(records);
}

inline std::string serializeEventFile(const MetricRows& rows)
{
    std::string bytes;
    for (const auto& [step, row] : rows) {
        for (const auto& [name, value] : row) {
            // A tensor of one double, in the scalars' plugin.
            const std::string tensor = events::encodeVarintField(1, 2) + events::encodeBytesField(2, "") +
                                       events::encodeBytesField(6, events::toBytes(value));
            bytes += events::encodeSummaryEvent(
                step, name,
                events::encodeBytesField(8, tensor) +
                    events::encodeBytesField(9, events::encodeBytesField(1, events::encodeBytesField(1, "scalars"))));
        }
    }
    return bytes;
}

inline std::string serializeCsvExport(const MetricRows& rows, const std::string& runName)
{
    std::ostringstream text;
    writeCsvHeader(text);
    for (const auto& [name, points] : collectSeries(rows)) {
        writeCsvRows(text, runName, name, points);
    }
    return text.str();
}

inline void writeMlflowDirectory(const TemporaryDirectory& directory, const MetricRows& rows)
{
    directory.writeFile("meta.yaml", "run_id: a\n");
    for (const auto& [name, points] : collectSeries(rows)) {
        std::string text;
        for (std::size_t row = 0; row < points.size(); ++row) {
            text += std::format("1700000000000 {} {}\n", points.values[row], points.steps[row]);
        }
        directory.writeFile("metrics/" + name, text);
    }
}

inline void writeMlflowDatabase(const TemporaryDirectory& directory, const MetricRows& rows)
{
    sqlite3* database = nullptr;
    sqlite3_open((directory / "mlflow.db").c_str(), &database);
    sqlite3_exec(
        database,
        "PRAGMA synchronous = OFF; BEGIN; CREATE TABLE runs (run_uuid, name, lifecycle_stage, start_time, status);"
        "CREATE TABLE tags (run_uuid, key, value);"
        "CREATE TABLE params (run_uuid, key, value);"
        "CREATE TABLE metrics (run_uuid, timestamp, key, step, value, is_nan);"
        "INSERT INTO runs VALUES ('a', 'a', 'active', 0, 'FINISHED')",
        nullptr, nullptr, nullptr);
    sqlite3_stmt* insertStatement = nullptr;
    sqlite3_prepare_v2(database, "INSERT INTO metrics VALUES ('a', 1, ?, ?, ?, ?)", -1, &insertStatement, nullptr);
    for (const auto& [step, row] : rows) {
        for (const auto& [name, value] : row) {
            sqlite3_bind_text(insertStatement, 1, name.c_str(), -1, nullptr);
            sqlite3_bind_int64(insertStatement, 2, step);
            sqlite3_bind_double(insertStatement, 3, std::isnan(value) ? 0 : std::clamp(value, -DBL_MAX, DBL_MAX));
            sqlite3_bind_int(insertStatement, 4, std::isnan(value));
            sqlite3_step(insertStatement);
            sqlite3_reset(insertStatement);
        }
    }
    sqlite3_finalize(insertStatement);
    sqlite3_exec(database, "COMMIT", nullptr, nullptr, nullptr);
    sqlite3_close(database);
}

} // namespace rundiff::test
