// `rundiff import --preview`: shows the parsed series without storing them.
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/translation.h"
#include "core/import/assembly/runnaming.h"
#include "core/import/readrun.h"
#include "core/report/texttable.h"
#include "core/run/secrets.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <iostream>

namespace rundiff::cli {
namespace {

/// JSON has no NaN or infinity, so those are strings.
QJsonObject makePointJson(const Points& points, std::size_t index)
{
    const double value = points.values[index];
    return {{"step", static_cast<qint64>(points.steps[index])},
            {"value", std::isfinite(value) ? QJsonValue(value) : QString::fromStdString(formatNumber(value))}};
}

QJsonValue makeOptionalJson(const std::string& text)
{
    return text.empty() ? QJsonValue() : QString::fromStdString(text);
}

QJsonArray makeMessageTextsJson(const std::vector<Message>& messages)
{
    QJsonArray list;
    std::ranges::transform(messages, std::back_inserter(list), QString::fromStdString, &Message::text);
    return list;
}

QJsonObject makeRunJson(const ParsedRun& parsedRun)
{
    QJsonArray seriesList;
    for (const Series& series : parsedRun.run.series) {
        const SeriesOrigin& origin = parsedRun.origins.at(series.name);
        seriesList.append(QJsonObject{{"metric", QString::fromStdString(series.name)},
                                      {"points", static_cast<qint64>(series.points.size())},
                                      {"step_axis", makeOptionalJson(origin.stepAxis)},
                                      {"first", makePointJson(series.points, 0)},
                                      {"last", makePointJson(series.points, series.points.size() - 1)},
                                      {"sample_line", makeOptionalJson(origin.sampleLine)}});
    }
    return {{"name", QString::fromStdString(parsedRun.run.info.name)},
            {"source", QString::fromStdString(parsedRun.run.info.source)},
            {"series", seriesList},
            {"warnings", makeMessageTextsJson(parsedRun.run.info.warnings)}};
}

std::string formatPoint(const Points& points, std::size_t index)
{
    return std::to_string(points.steps[index]) + ": " + formatNumber(points.values[index]);
}

void printRun(const ParsedRun& parsedRun)
{
    TableRows rows{{translate("Terminal", "METRIC").str(), translate("Terminal", "POINTS").str(),
                    translate("Terminal", "AXIS").str(), translate("Terminal", "FIRST").str(),
                    translate("Terminal", "LAST").str(), translate("Terminal", "SAMPLE").str()}};
    // Each line is printed once, since one line usually gives several series.
    std::vector<std::string> samples;
    std::map<std::string_view, std::string> sampleLabels{{"", ""}};
    for (const Series& series : parsedRun.run.series) {
        const SeriesOrigin& origin = parsedRun.origins.at(series.name);
        const auto [label, isNew] =
            sampleLabels.try_emplace(origin.sampleLine, '[' + std::to_string(samples.size() + 1) + ']');
        if (isNew) {
            samples.push_back(origin.sampleLine);
            std::ranges::replace(samples.back(), '\t', ' ');
        }
        rows.push_back({series.name, std::to_string(series.points.size()),
                        origin.stepAxis.empty() ? translate("Terminal", "(counted)").str() : origin.stepAxis,
                        formatPoint(series.points, 0), formatPoint(series.points, series.points.size() - 1),
                        label->second});
    }
    std::cout << toPrintable(parsedRun.run.info.name) << '\n' << formatTextTable(rows, "  ");
    for (std::size_t index = 0; index < samples.size(); ++index) {
        std::cout << "  [" << index + 1 << "] " << toPrintable(samples[index]) << '\n';
    }
    std::cout << std::flush;
}

} // namespace

ExitStatus previewImport(const Workspace& workspace, const CommandArguments& arguments, char decimalMark)
{
    const DiscoveryResult discovery =
        findRuns({arguments.runs.begin(), arguments.runs.end()}, workspace.getJobsDirectory());
    const std::vector<std::string> names =
        assignRunNames(discovery.runs, [](const std::string&) { return std::nullopt; });
    std::ranges::for_each(discovery.warnings, printWarning);
    std::vector<Message> errors = discovery.emptyReasons;
    std::vector<bool> hasRun(errors.size());
    const SecretMasker masker = SecretMasker::fromEnvironment();
    QJsonArray runs;
    for (std::size_t index = 0; index < discovery.runs.size(); ++index) {
        for (ParsedRun& parsedRun : readRuns(discovery.runs[index], {.decimalMark = decimalMark})) {
            RunInfo& info = parsedRun.run.info;
            info.name.insert(0, info.name.empty() || info.name.starts_with('/') ? names[index] : "");
            std::erase_if(parsedRun.run.series, [](const Series& series) { return series.points.empty(); });
            for (const Series& series : parsedRun.run.series) {
                std::string& sampleLine = parsedRun.origins[series.name].sampleLine;
                sampleLine = masker.maskText(sampleLine);
            }
            if (!parsedRun.run.series.empty()) {
                hasRun[discovery.runs[index].inputIndex] = true;
                arguments.json ? runs.append(makeRunJson(parsedRun)) : printRun(parsedRun);
            }
            std::ranges::for_each(info.warnings, printWarning);
        }
    }
    if (arguments.json) {
        std::cout << QJsonDocument(runs).toJson().toStdString();
    }
    for (std::size_t pathIndex = 0; pathIndex < errors.size(); ++pathIndex) {
        if (!hasRun[pathIndex]) {
            printError(errors[pathIndex].empty() ? defineMessage("import.source_without_scalars", "%1 has no scalars.")
                                                       .arg(arguments.runs[pathIndex])
                                                 : errors[pathIndex]);
        }
    }
    return std::ranges::all_of(hasRun, std::identity()) ? Success : Failure;
}

} // namespace rundiff::cli
