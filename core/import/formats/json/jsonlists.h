// Collects the metrics of a JSON document without a list of rows: lists of numbers, lists of [step, value] pairs, and
// objects with numeric keys.
#pragma once

#include "core/import/formats/json/jsonvisitor.h"
#include "core/import/formats/table/rowtable.h"

namespace rundiff {

/// Stores views of the `text` arguments, which must outlive it.
class JsonLists {
public:
    explicit JsonLists(const std::filesystem::path& file) : m_file(file) {}

    /// `depth` is 1 for an element of the list at `path`, and 2 for an element of a nested list.
    void addElement(JsonPath path, std::string_view text, std::size_t depth);
    /// Adds a value outside any list if a key in `path` is an integer, as in the output of pandas' to_json().
    void addKeyedValue(JsonPath path, std::string_view text);

    bool isEmpty() const { return m_lists.empty() && m_keyedRows.empty(); }
    ParsedLog buildLog() const;

private:
    struct ValueList {
        std::string name;
        std::size_t depth = 1;
        std::vector<std::string_view> texts;
    };

    ParsedLog readParallelLists(const std::vector<const ValueList*>& lists) const;
    ParsedLog readPairs(const ValueList& list) const;
    ParsedLog readKeyedRows() const;

    const std::filesystem::path& m_file;
    std::vector<ValueList> m_lists;
    /// Address of the last key in the path of the most recent list.
    const char* m_lastKey = nullptr;
    std::map<std::int64_t, std::vector<std::pair<std::string, std::string_view>>> m_keyedRows;
};

} // namespace rundiff
