#include "core/import/formats/json/jsonlists.h"

#include "core/import/formats/formathelpers.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"

#include <cmath>

namespace rundiff {
namespace {

void mergeParsedLog(ParsedLog& mergedLog, ParsedLog source)
{
    mergedLog.columns.merge(source.columns);
    mergedLog.info.settings.merge(source.info.settings);
    std::ranges::move(source.info.warnings, std::back_inserter(mergedLog.info.warnings));
    std::ranges::move(source.additionalRuns, std::back_inserter(mergedLog.additionalRuns));
}

} // namespace

void JsonLists::addElement(JsonPath path, std::string_view text, std::size_t depth)
{
    const char* const key = path.empty() ? nullptr : path.back().data();
    if (m_lists.empty() || key != m_lastKey) {
        std::string name = getUncompressedStem(m_file);
        if (!path.empty()) {
            joinKeys(path, name);
        }
        checkMetricLimits(m_file, m_lists.size(), name);
        m_lists.push_back({std::move(name), depth});
        m_lastKey = key;
    }
    m_lists.back().depth = std::max(m_lists.back().depth, depth);
    m_lists.back().texts.push_back(text.empty() ? "null" : text);
}

void JsonLists::addKeyedValue(JsonPath path, std::string_view text)
{
    const auto isNumber = [](std::string_view key) { return !key.empty() && std::ranges::all_of(key, isDigit); };
    const auto numericKey = std::ranges::find_if(path, isNumber);
    if (const auto number = numericKey == path.end() || text.empty() ? std::nullopt : parseStep(*numericKey, '.')) {
        std::vector<std::string_view> keys(path.begin(), numericKey);
        keys.insert(keys.end(), numericKey + 1, path.end());
        std::string name = getUncompressedStem(m_file);
        if (!keys.empty()) {
            joinKeys(keys, name);
        }
        m_keyedRows[*number].emplace_back(std::move(name), text);
    }
}

ParsedLog JsonLists::buildLog() const
{
    // Only lists of equal length share a step axis.
    std::map<std::size_t, std::vector<const ValueList*>, std::greater<>> listsByLength;
    ParsedLog mergedLog;
    for (const ValueList& list : m_lists) {
        if (list.depth == 1) {
            listsByLength[list.texts.size()].push_back(&list);
        } else if (list.depth == 2 && isLossOrQualityMetric(list.name)) {
            mergeParsedLog(mergedLog, readPairs(list));
        }
    }
    for (const auto& [length, lists] : listsByLength) {
        mergeParsedLog(mergedLog, readParallelLists(lists));
    }
    return mergedLog.columns.empty() && mergedLog.additionalRuns.empty() ? readKeyedRows() : std::move(mergedLog);
}

ParsedLog JsonLists::readParallelLists(const std::vector<const ValueList*>& lists) const
{
    RowTable table(m_file);
    std::vector<RowTable::Cell> cells;
    cells.reserve(lists.size());
    for (const ValueList* list : lists) {
        cells.push_back({table.findOrAddColumn(list->name)});
    }
    for (std::size_t row = 0; row < lists.front()->texts.size(); ++row) {
        for (std::size_t index = 0; index < lists.size(); ++index) {
            cells[index].text = lists[index]->texts[row];
        }
        table.addRow(cells, 0);
    }
    return table.buildLog(false);
}

/// Returns an empty log unless the elements at even indices are strictly increasing steps.
ParsedLog JsonLists::readPairs(const ValueList& list) const
{
    Column column{.stepAxis = list.name + "[0]"};
    for (std::size_t index = 0; index < list.texts.size(); index += 2) {
        const auto step = parseStep(list.texts[index], '.');
        if (!step || index + 1 == list.texts.size() || (index > 0 && *step <= column.points.steps.back())) {
            return {};
        }
        column.points.append(*step, std::nan(""),
                             parseNumber(list.texts[index + 1], '.', column.printPrecision).value_or(std::nan("")));
    }
    finalizePrecision(column.printPrecision);
    return {.columns = {{list.name, std::move(column)}}};
}

ParsedLog JsonLists::readKeyedRows() const
{
    RowTable table(m_file);
    // Any named step or epoch takes precedence.
    const std::string keyName = "JSON key";
    const std::size_t keyColumn = table.findOrAddColumn(keyName);
    table.getHeading(keyColumn).info = {ColumnRole::Step, std::numeric_limits<int>::max(), true};
    for (const auto& [number, members] : m_keyedRows) {
        const std::string key = std::to_string(number);
        std::vector<RowTable::Cell> cells{{keyColumn, key}};
        for (const auto& [name, text] : members) {
            cells.push_back({table.findOrAddColumn(name), text});
        }
        table.addRow(cells, 0);
    }
    ParsedLog parsedLog = table.buildLog(false);
    parsedLog.columns.erase(keyName);
    return parsedLog;
}

} // namespace rundiff
