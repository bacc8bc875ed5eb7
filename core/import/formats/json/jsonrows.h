// Converts JSON objects to table rows.
#pragma once

#include "core/import/formats/json/jsonvisitor.h"
#include "core/import/formats/table/rowtable.h"

namespace rundiff {

class JsonRows {
public:
    explicit JsonRows(const std::filesystem::path& file, const TableDialect& dialect = {})
        : table(file, dialect), m_keySeparator(dialect.keySeparator)
    {
    }

    /// `path` is relative to the row. Skips lists and W&B media objects (histograms, images).
    void addValue(JsonPath path, std::string_view text);
    void endRow(std::uint64_t offset, std::string_view line = {});
    void discardRow();

    RowTable table;

private:
    std::vector<RowTable::Cell> m_cells;
    /// The columns of the previous row; avoids most hash lookups.
    std::vector<std::size_t> m_previousColumns;
    std::vector<std::string> m_mediaPrefixes;
    std::string m_key;
    char m_keySeparator;
};

/// Statistics of the keys at the start of a JSON text, for format detection.
struct JsonKeyStatistics {
    bool hasCounter = false;
    bool hasMetric = false;
    /// A loss key has a list value.
    bool hasLossList = false;
    /// That list starts with several non-integer numbers, unlike a list of loss weights.
    bool hasLossCurve = false;
    /// A step or epoch key occurs several times, unlike in a configuration file.
    bool hasCounterInRows = false;
    /// "1", "2" and "3" occur as keys.
    bool hasNumberedKeys = false;
    /// The root is a list of non-integer numbers.
    bool isNumberList = false;

    explicit JsonKeyStatistics(std::string_view head);
};

} // namespace rundiff
