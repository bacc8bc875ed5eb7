// Helpers that import runs and format the results, shared by the import tests.
#pragma once

#include "core/import/assembly/runnaming.h"
#include "core/import/readrun.h"
#include "tests/support/messages.h"

namespace rundiff::test {

using Steps = std::vector<std::int64_t>;
using Values = std::vector<double>;

constexpr const char* eventFileName = "events.out.tfevents.1700000000.host";

/// Keyed by run name.
inline std::map<std::string, Run> readAllRuns(const std::vector<std::filesystem::path>& paths)
{
    const DiscoveryResult discovery = findRuns(paths);
    const std::vector<std::string> names =
        assignRunNames(discovery.runs, [](const std::string&) { return std::nullopt; });
    std::map<std::string, Run> runs;
    for (std::size_t index = 0; index < names.size(); ++index) {
        for (ParsedRun& parsedRun : readRuns(discovery.runs[index])) {
            const std::string subrunName = parsedRun.run.info.name;
            runs[subrunName.empty() || subrunName.starts_with('/') ? names[index] + subrunName : subrunName] =
                std::move(parsedRun.run);
        }
    }
    return runs;
}

inline Run readSingleRun(const std::filesystem::path& path)
{
    return readLastRun(findRuns({path}).runs.at(0)).run;
}

/// Imports a directory that contains only this file.
inline Run importBytes(const std::string& name, std::string_view bytes)
{
    const TemporaryDirectory directory;
    directory.writeFile(name, bytes);
    return readSingleRun(directory.getPath());
}

/// Empty if the run lacks the metric.
inline Points getPoints(const Run& run, std::string_view metric)
{
    return run.findSeries(metric) ? run.findSeries(metric)->points : Points();
}

/// One line per series: "loss 0=1.5 1=0.75".
inline std::string formatSeries(const Run& run)
{
    std::string text;
    for (const Series& series : run.series) {
        text += series.name;
        for (std::size_t rowIndex = 0; rowIndex < series.points.size(); ++rowIndex) {
            text += ' ' + std::to_string(series.points.steps[rowIndex]) + '=' +
                    formatNumber(series.points.values[rowIndex]);
        }
        text += '\n';
    }
    return text;
}

/// "key=value" and a space for each property.
inline std::string formatProperties(const Properties& properties)
{
    std::string text;
    for (const auto& [key, value] : properties) {
        text += key + '=' + toString(value) + ' ';
    }
    return text;
}

/// The name, series and warning ids of each run.
inline std::string formatImportedRuns(const std::filesystem::path& path)
{
    std::string text;
    for (const auto& [name, run] : readAllRuns({path})) {
        text += '[' + name + "]\n" + formatSeries(run);
        for (const Message& warning : run.info.warnings) {
            text += "! " + warning.id + '\n';
        }
    }
    return text;
}

/// formatImportedRuns() of a directory "r" that contains only this file.
inline std::string formatImportedFile(const std::string& name, std::string_view bytes)
{
    const TemporaryDirectory directory;
    directory.writeFile("r/" + name, bytes);
    return formatImportedRuns(directory / "r");
}

/// The English text, one warning per line.
inline std::string formatWarnings(const Run& run)
{
    std::string text;
    for (const Message& warning : run.info.warnings) {
        text += warning.text + '\n';
    }
    return text;
}

/// "ID(ARGUMENT, ...)" and a newline for each sentence of `message`. Omits the first argument, which is the file.
inline std::string formatMessageFields(const Message& message)
{
    std::string text;
    if (message.id == joinedMessageId) {
        for (const Message& sentence : message.arguments) {
            text += formatMessageFields(sentence);
        }
        return text;
    }
    for (std::size_t index = 1; index < message.arguments.size(); ++index) {
        text.append(index > 1 ? ", " : "").append(message.arguments[index].text);
    }
    return message.id + '(' + text + ")\n";
}

inline std::string formatWarningFields(const Run& run)
{
    std::string text;
    for (const Message& warning : run.info.warnings) {
        text += formatMessageFields(warning);
    }
    return text;
}

} // namespace rundiff::test
