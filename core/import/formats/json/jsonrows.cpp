#include "core/import/formats/json/jsonrows.h"

#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"

#include <re2/re2.h>

#include <algorithm>

namespace rundiff {

void JsonRows::addValue(JsonPath path, std::string_view text)
{
    if (path.empty() || text.empty() || std::ranges::any_of(path, isArrayElement)) {
        return;
    }
    std::string_view key = path.front();
    if (path.size() > 1) {
        joinKeys(path, m_key, m_keySeparator);
        key = m_key;
        if (path.back() == "_type") {
            m_mediaPrefixes.emplace_back(key.substr(0, key.size() - path.back().size()));
            return;
        }
    }
    const std::size_t index = m_cells.size();
    if (index == m_previousColumns.size()) {
        m_previousColumns.push_back(table.findOrAddColumn(key));
    } else if (table.getHeading(m_previousColumns[index]).name != key) {
        m_previousColumns[index] = table.findOrAddColumn(key);
    }
    m_cells.push_back({m_previousColumns[index], text});
}

void JsonRows::endRow(std::uint64_t offset, std::string_view line)
{
    if (!m_mediaPrefixes.empty()) {
        std::ranges::sort(m_mediaPrefixes);
        std::erase_if(m_cells, [&](const RowTable::Cell& cell) {
            const std::string& name = table.getHeading(cell.column).name;
            const auto nextPrefix = std::ranges::upper_bound(m_mediaPrefixes, name);
            return nextPrefix != m_mediaPrefixes.begin() && name.starts_with(*std::prev(nextPrefix));
        });
    }
    if (!m_cells.empty()) {
        table.addRow(m_cells, offset, line);
    }
    discardRow();
}

void JsonRows::discardRow()
{
    m_cells.clear();
    m_mediaPrefixes.clear();
}

JsonKeyStatistics::JsonKeyStatistics(std::string_view head)
{
    // `head` is truncated at an arbitrary byte, so a JSON parser would reject it.
    constexpr std::size_t maxKeyCount = 200;
    constexpr std::size_t maxKeyLength = 64;
    constexpr std::size_t minRowCount = 3;
    static const RE2 fractionListPattern(R"(^\s*\[(?:\s*-?\d+\.\d{3}[\d.eE+-]*\s*[,\]]){3})");
    isNumberList = RE2::PartialMatch(head, fractionListPattern);
    std::map<std::string_view, std::size_t> keyCounts;
    for (std::size_t end = 1;
         keyCounts.size() < maxKeyCount && (end = head.find("\":", end + 1)) != std::string_view::npos;) {
        const std::size_t begin = head.rfind('"', end - 1) + 1;
        const std::string_view key = head.substr(begin, end - begin);
        const std::size_t count = key.size() <= maxKeyLength ? ++keyCounts[key] : 0;
        if (count != 1 && count != minRowCount) {
            continue;
        }
        const ColumnInfo columnInfo = classifyColumn(key);
        hasCounter |= columnInfo.isCounter();
        hasCounterInRows |= count == minRowCount && columnInfo.isCounter() && !columnInfo.isAmbiguous;
        hasMetric = hasMetric || columnInfo.role == ColumnRole::Value || isLossOrQualityMetric(key);
        if (trimWhitespace(head.substr(end + 2, maxKeyLength)).starts_with('[') &&
            classifyMetric(key) == MetricRole::Loss) {
            hasLossList = true;
            hasLossCurve |= RE2::PartialMatch(head.substr(end + 2), fractionListPattern);
        }
    }
    hasNumberedKeys = keyCounts.contains("1") && keyCounts.contains("2") && keyCounts.contains("3");
}

} // namespace rundiff
