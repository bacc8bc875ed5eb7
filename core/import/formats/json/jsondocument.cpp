// Reads a JSON document of metrics: Hugging Face's trainer_state.json, lists of rows, one list per metric (Keras
// history), a list of runs in either form, rows keyed by number, or the single row of a W&B summary.
#include "core/base/message.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/json/jsonlists.h"
#include "core/import/formats/json/jsonrows.h"
#include "core/import/io/textfile.h"
#include "core/import/metadata/runmetadata.h"
#include "core/import/metadata/yamlsettings.h"
#include "core/run/metricrole.h"

#include <deque>
#include <utility>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

bool hasMatchingColumn(const ParsedLog& parsedLog,
                       const std::function<bool(const std::string&, const Column&)>& predicate)
{
    return std::ranges::any_of(parsedLog.columns,
                               [&](const auto& entry) { return predicate(entry.first, entry.second); }) ||
           std::ranges::any_of(parsedLog.additionalRuns,
                               [&](const ParsedLog& run) { return hasMatchingColumn(run, predicate); });
}

/// Whether `parsedLog` has a loss or quality metric with more than one point.
bool hasCurve(const ParsedLog& parsedLog)
{
    return hasMatchingColumn(parsedLog, [](const std::string& name, const Column& column) {
        return column.points.size() > 1 && isLossOrQualityMetric(name);
    });
}

bool hasStepAxis(const ParsedLog& parsedLog)
{
    return hasMatchingColumn(parsedLog,
                             [](const std::string&, const Column& column) { return !column.stepAxis.empty(); });
}

/// Prepends `prefix` to the names in `source`, or `fallbackPrefix` if `target` already has the resulting name.
void mergeWithPrefix(ParsedLog& target, ParsedLog source, const std::string& prefix, const std::string& fallbackPrefix)
{
    for (auto& [name, column] : source.columns) {
        const bool isNameUsed = target.columns.contains(prefix + name);
        target.columns.emplace((isNameUsed ? fallbackPrefix : prefix) + name, std::move(column));
    }
    std::map<std::string, std::size_t> runIndices;
    for (std::size_t index = 0; !source.additionalRuns.empty() && index < target.additionalRuns.size(); ++index) {
        runIndices.emplace(target.additionalRuns[index].info.id, index);
    }
    for (ParsedLog& run : source.additionalRuns) {
        const auto [it, isNew] = runIndices.emplace(run.info.id, target.additionalRuns.size());
        if (isNew) {
            target.additionalRuns.push_back({.info = {.id = run.info.id, .name = run.info.name}});
        }
        mergeWithPrefix(target.additionalRuns[it->second], std::move(run), prefix, fallbackPrefix);
    }
    target.info.settings.merge(source.info.settings);
    std::ranges::move(source.info.warnings, std::back_inserter(target.info.warnings));
}

class JsonDocumentVisitor : public JsonVisitor {
public:
    explicit JsonDocumentVisitor(const fs::path& file, bool isNested = false)
        : m_file(file), m_isNested(isNested), m_lists(file)
    {
    }

    void visitValue(JsonPath path, std::string_view text) override
    {
        const auto listDepth = static_cast<std::size_t>(std::ranges::find_if(path, isArrayElement) - path.begin());
        if (listDepth == path.size()) {
            addScalar(path, text);
        } else if (m_isTrainerState && path.front() != "log_history") {
            // Trainer callbacks may store unrelated lists.
            return;
        } else if (listDepth + 1 == path.size() || isArrayElement(path[listDepth + 1])) {
            m_lists.addElement(path.first(listDepth), text, path.size() - listDepth);
        } else {
            addToRow(path.first(listDepth), path.subspan(listDepth + 1), text);
        }
    }

    void visitObjectEnd(JsonPath path) override
    {
        if (!m_currentList) {
            return;
        }
        if (path.size() == m_currentList->depth + 1) {
            m_currentList->rows.endRow(0);
            if (m_element) {
                addElementAsRun();
            }
            m_currentList = nullptr;
        } else if (m_element) {
            m_element->visitObjectEnd(path.subspan(m_currentList->depth + 1));
        }
    }

    ParsedLog buildLog()
    {
        if (m_summary) {
            return buildSummaryLog();
        }
        ParsedLog parsedLog = buildRowListLog();
        if (!m_elements.empty() && !hasStepAxis(parsedLog)) {
            return {.additionalRuns = std::move(m_elements)};
        }
        if (m_isTrainerState) {
            parsedLog.info.settings.merge(m_settings);
        } else if (ParsedLog lists = m_lists.buildLog();
                   !hasCurve(parsedLog) && (m_rowLists.empty() || hasCurve(lists))) {
            return lists;
        } else if (hasCurve(lists)) {
            mergeWithPrefix(parsedLog, std::move(lists), "", "list/");
        }
        return parsedLog;
    }

private:
    struct RowList {
        std::string path;
        std::string name;
        std::size_t depth = 0;
        JsonRows rows;
        bool hasCounter = false;
    };

    void addToRow(JsonPath listPath, JsonPath path, std::string_view text)
    {
        if (!m_currentList) {
            joinKeys(listPath, m_key);
            if (m_rowLists.empty() || m_rowLists.back().path != m_key) {
                checkMetricLimits(m_file, m_rowLists.size(), m_key);
                m_rowLists.push_back(
                    {m_key, listPath.empty() ? "" : std::string(listPath.back()), listPath.size(), JsonRows(m_file)});
            }
            m_currentList = &m_rowLists.back();
            if (!m_isNested && !m_isTrainerState && !m_currentList->hasCounter) {
                m_element = std::make_unique<JsonDocumentVisitor>(m_file, true);
            }
        }
        m_currentList->rows.addValue(path, text);
        if (m_element) {
            m_element->visitValue(path, text);
            const ColumnInfo columnInfo = path.size() == 1 ? classifyColumn(path.front()) : ColumnInfo();
            m_currentList->hasCounter |= columnInfo.isCounter() && !columnInfo.isAmbiguous;
        }
    }

    /// A list element that contains curves and has no step counter is a separate run.
    void addElementAsRun()
    {
        const std::unique_ptr<JsonDocumentVisitor> element = std::move(m_element);
        if (m_currentList->hasCounter || (element->m_rowLists.empty() && element->m_lists.isEmpty())) {
            return;
        }
        if (ParsedLog run = element->buildLog(); hasCurve(run) && run.additionalRuns.empty()) {
            checkRunCount(m_file, m_elements.size() + 1);
            const std::string number = std::to_string(m_elements.size());
            run.info.id = number + element->m_label;
            run.info.name = '/' + (element->m_label.empty() ? number : element->m_label);
            run.info.settings.merge(element->m_settings);
            m_elements.push_back(std::move(run));
        }
    }

    void addScalar(JsonPath path, std::string_view text)
    {
        m_isTrainerState |= path.front() == "is_world_process_zero";
        if (m_file.filename() == "wandb-summary.json") {
            (m_summary ? *m_summary : m_summary.emplace(m_file)).addValue(path, text);
            return;
        }
        m_lists.addKeyedValue(path, text);
        if (path.size() > 1) {
            return;
        }
        const ColumnRole role = m_isNested ? classifyColumn(path.front()).role : ColumnRole::Metric;
        const bool isLabel = (role == ColumnRole::Run || role == ColumnRole::Variant || role == ColumnRole::Name) &&
                             text.size() < limits::maxNameBytes;
        if (isLabel) {
            m_label.append(m_label.empty() ? "" : ",").append(path.front()).append("=").append(text);
        }
        if (isLabel || isOneOf(path.front(), {"train_batch_size", "max_steps", "num_train_epochs", "logging_steps",
                                              "eval_steps", "save_steps"})) {
            m_settings[std::string(path.front())] = parsePythonValue(text);
        }
    }

    ParsedLog buildSummaryLog()
    {
        m_summary->endRow(0);
        ParsedLog parsedLog = m_summary->table.buildLog(false);
        if (!parsedLog.columns.empty()) {
            parsedLog.info.warnings.push_back(defineMessage("import.wandb_summary_only",
                                                            "%1 contains only the last value of each metric. "
                                                            "Import the run's .wandb file to get the full history.")
                                                  .arg(m_file));
        }
        return parsedLog;
    }

    /// Uses every list that has steps or a data split name, and the first list if none of these is the main list.
    ParsedLog buildRowListLog()
    {
        ParsedLog mergedLog;
        std::optional<ParsedLog> firstList;
        bool hasMainList = false;
        for (RowList& list : m_rowLists) {
            ParsedLog parsedLog = list.rows.table.buildLog(false);
            const bool isHeldOut = isValidationMetric(list.name);
            const bool isTraining = isTrainingName(list.name);
            if (isHeldOut || isTraining || hasStepAxis(parsedLog)) {
                const bool isMain = !isHeldOut && (!std::exchange(hasMainList, true) || isTraining);
                mergeWithPrefix(mergedLog, std::move(parsedLog), isMain ? "" : list.name + '/', list.path + '/');
            } else if (!firstList) {
                firstList = std::move(parsedLog);
            }
        }
        if (firstList && !hasMainList) {
            mergeWithPrefix(mergedLog, *std::move(firstList), "", "list/");
        }
        return mergedLog;
    }

    const fs::path& m_file;
    bool m_isNested;
    bool m_isTrainerState = m_file.filename() == "trainer_state.json";
    std::deque<RowList> m_rowLists;
    /// The list that contains the current row.
    RowList* m_currentList = nullptr;
    /// Parses the current row as a nested document, in case it is a run.
    std::unique_ptr<JsonDocumentVisitor> m_element;
    std::vector<ParsedLog> m_elements;
    JsonLists m_lists;
    std::optional<JsonRows> m_summary;
    Properties m_settings;
    std::string m_label;
    std::string m_key;
};

ParsedLog readJsonDocument(const fs::path& file, const ReadContext& /*context*/)
{
    JsonWalker walker(file);
    JsonDocumentVisitor document(file);
    walker.walkFile(document);
    return document.buildLog();
}

bool isJsonLog(const fs::path& file)
{
    if (!hasJsonExtension(file) || isMetadataFile(file)) {
        return false;
    }
    if (file.filename().native().find("trainer_state") != std::string::npos) {
        return true;
    }
    const std::string head = readFileHead(file);
    const JsonKeyStatistics keys(head);
    const bool isNamedAfterMetric = isLossOrQualityMetric(getUncompressedStem(file));
    if (keys.hasLossCurve || (keys.hasCounterInRows && (keys.hasMetric || isNamedAfterMetric))) {
        return true;
    }
    // A file without a list, such as all_results.json, has only final scores.
    return (isNamedLikeLog(file) || isNamedAfterMetric) &&
           (keys.hasLossList || (keys.hasMetric && keys.hasCounter && head.find('[') != std::string::npos) ||
            (keys.hasMetric && keys.hasNumberedKeys) ||
            (keys.isNumberList && classifyMetric(getUncompressedStem(file)) == MetricRole::Loss));
}

} // namespace

const Format formats::json{isJsonLog, readJsonDocument, deriveRunName};

} // namespace rundiff
