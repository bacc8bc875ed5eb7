// Parses tables in console output: a header line, followed by a row for each epoch or step.
#pragma once

#include <string>
#include <vector>

namespace rundiff {

class ConsoleTable {
public:
    /// Whether the line consists of column names, with a counter or a loss among them.
    static bool isHeader(std::string_view line);

    void setHeader(std::string_view line);

    /// If the line is a row under the last header, replaces `pairs` with "name: cell | name: cell".
    bool convertRow(std::string_view line, std::string& pairs);

private:
    /// Returns the cells of a line under Detectron2's "Task:". Stores the line of names, and returns an empty view for
    /// it.
    std::string_view extractTaskRow(std::string_view line);

    /// The header starts with a logger's timestamp, so each row does too.
    bool m_hasTimestamp = false;
    /// "val/bbox/" if the last header is Detectron2's "Task: bbox". Otherwise empty.
    std::string m_taskPrefix;
    /// The column names, for each way in which the header can be split.
    std::vector<std::vector<std::string>> m_headers;
};

} // namespace rundiff
