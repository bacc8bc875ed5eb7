#include "core/import/formats/trackers/openmmlab.h"

#include "core/import/formats/formathelpers.h"
#include "core/import/formats/json/jsonlines.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"
#include "core/settings/settingnames.h"

#include <re2/re2.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Indexed by row.
using CounterValues = std::vector<std::optional<std::int64_t>>;

enum class OpenMmLabRowKind : std::uint8_t { Header, Training, Evaluation };

struct OpenMmLabAxis {
    std::vector<OpenMmLabRowKind> kinds;
    std::vector<std::int64_t> steps;
    std::string name;
    std::string trainingPrefix;
};

ColumnInfo classifyOpenMmLabColumn(std::string_view name)
{
    return {name == "mode"                             ? ColumnRole::Split
            : isOneOf(name, {"step", "iter", "epoch"}) ? ColumnRole::Step
                                                       : ColumnRole::Metric};
}

CounterValues getCounterValues(const TableCells& table, std::string_view name)
{
    const RowGroup& group = table.groups.front();
    CounterValues counts(group.rowCount);
    if (const auto column = table.findColumn(group, name)) {
        const ColumnCells& cells = group.columns[*column];
        for (std::size_t index = 0; index < cells.rows.size(); ++index) {
            counts[cells.rows[index]] = toInteger(cells.values[index]);
        }
    }
    return counts;
}

/// An epoch-based runner resets "iter" in each epoch. The log has no epoch length, so the largest "iter" is used.
/// Returns 0 for an iteration-based runner.
std::int64_t findEpochLength(const std::vector<OpenMmLabRowKind>& kinds, const CounterValues& epochs,
                             const CounterValues& iterations)
{
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < kinds.size(); ++row) {
        if (kinds[row] == OpenMmLabRowKind::Training) {
            rows.push_back(row);
        }
    }
    if (rows.empty()) {
        return 0;
    }
    const auto getIteration = [&](std::size_t row) { return *iterations[row]; };
    const auto newEpoch = std::ranges::adjacent_find(rows, std::less(), [&](std::size_t row) { return epochs[row]; });
    // Within a single epoch, a resumed iteration-based log starts later than one logging interval.
    const bool isEpochBased = newEpoch != rows.end()
                                  ? getIteration(newEpoch[1]) <= getIteration(newEpoch[0])
                                  : rows.size() == 1 || 2 * getIteration(rows[0]) <= getIteration(rows[1]);
    return isEpochBased ? getIteration(std::ranges::max(rows, {}, getIteration)) : 0;
}

/// In evaluation rows "iter" is the batch count, so they use the step of the preceding training row.
OpenMmLabAxis makeMmcvAxis(const TableCells& table, std::size_t modeColumn)
{
    const RowGroup& group = table.groups.front();
    const CounterValues epochs = getCounterValues(table, "epoch");
    const CounterValues iterations = getCounterValues(table, "iter");
    OpenMmLabAxis axis{std::vector<OpenMmLabRowKind>(group.rowCount), std::vector<std::int64_t>(group.rowCount), "iter",
                       "train/"};
    for (const auto& [row, label] : group.columns[modeColumn].labels) {
        const bool isTraining = table.headings[modeColumn].labels[label] == "train" && iterations[row];
        axis.kinds[row] = isTraining ? OpenMmLabRowKind::Training : OpenMmLabRowKind::Evaluation;
    }
    const auto epochLength = static_cast<double>(findEpochLength(axis.kinds, epochs, iterations));
    // A training whose epochs are shorter than the logging interval logs evaluations only.
    const bool hasTraining = std::ranges::count(axis.kinds, OpenMmLabRowKind::Training) > 0;
    axis.name = hasTraining ? "iter" : "epoch";
    std::int64_t step = 0;
    for (std::size_t row = 0; row < group.rowCount; ++row) {
        if (axis.kinds[row] == OpenMmLabRowKind::Training) {
            const auto completedEpochCount = static_cast<double>(epochs[row].value_or(1) - 1);
            step = toInteger(completedEpochCount * epochLength).value_or(0) + *iterations[row];
        }
        axis.steps[row] = hasTraining ? step : epochs[row].value_or(0);
    }
    return axis;
}

/// Whether the evaluations' "step" counts epochs: none is above the step of the training row before it, and no two
/// epochs follow the same training row, whose step could hold only one of them.
bool hasEpochsAsSteps(const std::vector<OpenMmLabRowKind>& kinds, const CounterValues& steps)
{
    std::optional<std::int64_t> trainingStep;
    std::optional<std::int64_t> evaluationStep;
    for (std::size_t row = 0; row < kinds.size(); ++row) {
        if (steps[row] && kinds[row] == OpenMmLabRowKind::Training) {
            trainingStep = steps[row];
            evaluationStep.reset();
        } else if (steps[row]) {
            if ((trainingStep && steps[row] > trainingStep) || (evaluationStep && steps[row] != evaluationStep)) {
                return false;
            }
            evaluationStep = steps[row];
        }
    }
    return true;
}

/// In epoch-based evaluation rows "step" is the epoch, so they use the step of the preceding training row.
OpenMmLabAxis makeMmengineAxis(const TableCells& table)
{
    const RowGroup& group = table.groups.front();
    const CounterValues steps = getCounterValues(table, "step");
    const CounterValues epochs = getCounterValues(table, "epoch");
    OpenMmLabAxis axis{std::vector(group.rowCount, OpenMmLabRowKind::Evaluation),
                       std::vector<std::int64_t>(group.rowCount), "step"};
    for (std::size_t column = 0; column < group.columns.size(); ++column) {
        if (const std::string& name = table.headings[column].name;
            isOneOf(name, {"iter", "epoch"}) || name.ends_with("lr")) {
            for (const std::int64_t row : group.columns[column].rows) {
                axis.kinds[row] = OpenMmLabRowKind::Training;
            }
        }
    }
    // Training rows have no "epoch" if the log processor counts iterations.
    const bool isEpochBased = hasEpochsAsSteps(axis.kinds, steps);
    std::optional<std::size_t> trainingRow;
    for (std::size_t row = 0; row < group.rowCount; ++row) {
        axis.kinds[row] = steps[row] ? axis.kinds[row] : OpenMmLabRowKind::Header;
        trainingRow = axis.kinds[row] == OpenMmLabRowKind::Training ? row : trainingRow;
        const bool isEpoch = axis.kinds[row] == OpenMmLabRowKind::Evaluation && trainingRow &&
                             (isEpochBased || steps[row] == epochs[*trainingRow]);
        axis.steps[row] = steps[isEpoch ? *trainingRow : row].value_or(0);
    }
    return axis;
}

ParsedLog interpretOpenMmLabTable(TableCells table)
{
    ParsedLog parsedLog;
    table.errors.appendWarnings(table.file, parsedLog.info.warnings);
    if (table.groups.empty()) {
        return parsedLog;
    }
    const RowGroup& group = table.groups.front();
    const std::size_t modeColumn =
        std::ranges::find(table.headings, "mode", &TableHeading::name) - table.headings.begin();
    const OpenMmLabAxis axis =
        modeColumn < group.columns.size() ? makeMmcvAxis(table, modeColumn) : makeMmengineAxis(table);
    for (std::size_t index = 0; index < group.columns.size(); ++index) {
        const ColumnCells& cells = group.columns[index];
        const std::string& name = table.headings[index].name;
        if (name == setting::seed && !cells.rows.empty() &&
            axis.kinds[cells.rows.front()] == OpenMmLabRowKind::Header) {
            const auto seed = toInteger(cells.values.front());
            parsedLog.info.settings[name] = seed ? Value(*seed) : Value();
        }
        for (const OpenMmLabRowKind kind : {OpenMmLabRowKind::Training, OpenMmLabRowKind::Evaluation}) {
            std::vector<std::int64_t> rows;
            std::vector<double> values;
            for (std::size_t cell = 0; name != "step" && name != "iter" && cell < cells.rows.size(); ++cell) {
                if (axis.kinds[cells.rows[cell]] == kind) {
                    rows.push_back(cells.rows[cell]);
                    values.push_back(cells.values[cell]);
                }
            }
            if (!rows.empty()) {
                const std::string prefix = kind == OpenMmLabRowKind::Training ? axis.trainingPrefix
                                           : name.starts_with("val/")         ? ""
                                                                              : "val/";
                Column& column = parsedLog.columns[prefix + name] =
                    group.makeColumn(std::move(rows), std::move(values), axis.steps);
                column.stepAxis = axis.name;
                column.sampleLine = cells.sampleLine;
                finalizePrecision(column.printPrecision = cells.printPrecision);
            }
        }
    }
    return parsedLog;
}

std::string getLaunchName(const fs::path& file)
{
    const fs::path stem = getUncompressedName(file).stem();
    return stem.extension() == ".log" ? stem.stem() : stem;
}

bool isOpenMmLabLog(const fs::path& file)
{
    if (!hasJsonExtension(file)) {
        return false;
    }
    // MMCV's first line holds the whole configuration.
    constexpr std::uint64_t longHeaderBytes = 1 << 20;
    const bool isLogJson = getUncompressedName(file).stem().extension() == ".log";
    const std::string head = isLogJson ? readFileHead(file, longHeaderBytes) : readFileHead(file);
    static const RE2 mmcvPattern(R"re((?:^|[\r\n])\{"mode": "(?:train|val)", "epoch": \d+, "iter": \d+)re");
    static const RE2 mmenginePattern(R"re((?:^|[\r\n])\{[^\r\n]*lr": [^\r\n]*"data_time": [^\r\n]*"step": \d+\})re");
    // With the frameworks' default file names, the keys are accepted in any order.
    const auto hasKey = [&](const char* key) { return head.find(key) != std::string::npos; };
    const bool isScalarsFile = getUncompressedName(file) == "scalars.json" || isLaunchTimestamp(getLaunchName(file));
    if (isJsonLinesData(head) && ((isLogJson && hasKey("\"mode\":") && hasKey("\"iter\":")) ||
                                  (isScalarsFile && hasKey("\"data_time\":") && hasKey("\"step\":")))) {
        return true;
    }
    return RE2::PartialMatch(head, mmcvPattern) || RE2::PartialMatch(head, mmenginePattern);
}

ParsedLog readOpenMmLabLog(const fs::path& file, const ReadContext& context)
{
    return readJsonLines(file, context, {classifyOpenMmLabColumn, interpretOpenMmLabTable});
}

std::string getOpenMmLabRunName(const fs::path& file)
{
    const std::string name = getLaunchName(file);
    // A runner without a timestamp writes None.log.json.
    return isLaunchTimestamp(name) || name == "None" ? "" : deriveRunName(name + ".log");
}

} // namespace

bool isLaunchTimestamp(std::string_view name)
{
    static const RE2 timestampPattern(R"(\d{8}_\d{6})");
    return RE2::FullMatch(name, timestampPattern);
}

const Format formats::openMmLab{isOpenMmLabLog, readOpenMmLabLog, getOpenMmLabRunName};

} // namespace rundiff
