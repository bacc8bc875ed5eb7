#include "core/import/formats/table/csvtable.h"

#include "core/base/error.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/table/csvdetection.h"
#include "core/import/formats/table/csvheader.h"
#include "core/import/formats/wandb/wandbexport.h"
#include "core/import/io/linereader.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"

#include <set>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

class CsvReader final : public LogReader {
public:
    explicit CsvReader(const fs::path& file, const TableDialect& dialect = {}, std::string_view firstColumn = {})
        : m_file(file), m_lineReader(file), m_table(file, dialect), m_firstColumn(firstColumn)
    {
    }

    void readNewData(const ReadContext& context) override
    {
        m_decimalMark = context.decimalMark;
        m_lineReader.readChunks(context, [&](const LineChunk& lines) { return consumeLines(lines); });
    }

    ParsedLog takeResult(bool keepState) override
    {
        ParsedLog parsedLog = m_table.buildLog(keepState);
        if (parsedLog.columns.empty() && parsedLog.additionalRuns.empty() && m_table.getErrors().hasCorruption()) {
            throw Error(makeNoIntegerStepsMessage(m_file));
        }
        return parsedLog;
    }

private:
    std::size_t consumeLines(const LineChunk& lines)
    {
        const bool isFirstChunk = m_columns.empty();
        std::size_t begin = 0;
        if (isFirstChunk) {
            if (const std::optional<CsvHeader> header = findHeader(lines.text)) {
                m_delimiter = header->delimiter;
                begin = header->offset;
            } else if (!applyInferredHeader(lines.text)) {
                return waitForHeader(lines);
            }
        }
        CsvRows rows(lines.text.substr(begin), m_delimiter);
        if (m_columns.empty() && rows.readNextRow()) {
            applyHeader(rows);
        }
        if (m_isRundiffExport) {
            rows.keepQuotedPadding();
        }
        while (rows.readNextRow()) {
            if (rows.endsInQuote() && !lines.isLast) {
                return begin + rows.getOffset();
            }
            addRow(rows, lines.offset + begin + rows.getOffset());
            // The last rows go through addRow(), which detects a truncated number by comparing it with earlier rows.
            const std::string_view remainingText = rows.getRemainingText();
            const std::size_t tailLength = lines.isLast ? std::min(remainingText.size(), tailBytes) : 0;
            const std::size_t lineFeedLength = remainingText.starts_with('\n');
            rows.skipBytes(lineFeedLength +
                           m_table.addNumberRows(
                               remainingText.substr(lineFeedLength, remainingText.size() - tailLength), m_columns,
                               m_delimiter, lines.offset + lines.text.size() - remainingText.size() + lineFeedLength));
        }
        if (isFirstChunk) {
            m_table.reserveForFile(m_lineReader.getReadFraction());
        }
        return lines.text.size();
    }

    std::optional<CsvHeader> findHeader(std::string_view text) const
    {
        const std::size_t lineEnd =
            m_firstColumn.empty() ? std::string_view::npos : text.find('\n' + m_firstColumn + ',');
        return lineEnd == std::string_view::npos ? findCsvHeader(text) : CsvHeader{.offset = lineEnd + 1};
    }

    bool applyInferredHeader(std::string_view text)
    {
        const std::string header = inferCsvHeader(getUncompressedStem(m_file), text);
        const std::string sample = header + std::string(text.substr(0, headerSampleBytes));
        if (CsvRows rows(sample, ','); !header.empty() && rows.readNextRow()) {
            applyHeader(rows);
        }
        return !header.empty();
    }

    std::size_t waitForHeader(const LineChunk& lines) const
    {
        const std::string_view text = trimWhitespace(lines.text);
        if (!text.empty() && (lines.isLast || text.size() > limits::maxLineMegabytes * limits::megabyte ||
                              std::ranges::count(text, '\n') > 100 * maxRowsBeforeHeader)) {
            throw Error(defineMessage("import.missing_table_header",
                                      "%1 has no header row with a metric name or a \"step\" or \"epoch\" column.")
                            .arg(m_file));
        }
        return text.empty() ? lines.text.size() : 0;
    }

    void applyHeader(const CsvRows& rows)
    {
        const std::vector<std::string_view>& names = rows.getCells();
        checkMetricLimits(m_file, names.size() - 1, "");
        const std::vector<WandbChartColumn> lines = parseWandbChartHeader(names);
        const std::vector<char> decimalMarks = detectDecimalMarks(rows);
        m_names.assign(names.begin(), names.end());
        m_isRundiffExport = m_names == std::vector<std::string>{"run", "metric", "step", "wall_time", "value"};
        m_columns.clear();
        std::set<std::size_t> usedColumns;
        for (std::size_t index = 0; index < names.size(); ++index) {
            const WandbChartColumn* line = lines.empty() || lines[index].isAxis ? nullptr : &lines[index];
            const std::size_t column =
                m_table.findOrAddColumn(!line                  ? m_names[index]
                                        : line->metric.empty() ? ""
                                                               : line->run + '\n' + line->metric);
            TableHeading& heading = m_table.getHeading(column);
            if (line && !line->metric.empty()) {
                heading = {.name = line->metric, .run = line->run};
            } else if (!line && !lines.empty()) {
                heading.info = {ColumnRole::Step};
            }
            if (!usedColumns.insert(column).second && heading.info.role != ColumnRole::Ignored) {
                throw Error(
                    defineMessage("import.duplicate_column", "%1 has two columns named \"%2\". Rename one of them.")
                        .arg(m_file, names[index]));
            }
            heading.decimalMark = m_decimalMark ? m_decimalMark : decimalMarks[index];
            heading.isPointAmbiguous = m_delimiter == ';';
            m_columns.push_back(heading.info.role == ColumnRole::Ignored ? ignoredColumn : column);
        }
    }

    void addRow(const CsvRows& rows, std::uint64_t offset)
    {
        const std::vector<std::string_view>& cells = rows.getCells();
        if (rows.isUnterminated() && (cells.size() < m_names.size() || looksTruncated(cells.back()))) {
            m_table.getErrors().setTruncation(offset);
            return;
        }
        const bool hasExtraCells =
            cells.size() > m_names.size() &&
            !std::all_of(cells.begin() + std::ssize(m_names), cells.end(), std::mem_fn(&std::string_view::empty));
        m_cells.clear();
        bool hasNumber = false;
        for (std::size_t index = 0; index < std::min(cells.size(), m_names.size()); ++index) {
            if (!cells[index].empty() && m_columns[index] != ignoredColumn) {
                m_cells.push_back({m_columns[index], cells[index]});
                hasNumber |= isDigit(cells[index].front());
            }
        }
        if (std::ranges::equal(cells, m_names)) {
            return;
        }
        if (!hasNumber && isStepHeader(cells)) {
            // A new header: the run was resumed with different metrics.
            applyHeader(rows.limitRemainder(headerSampleBytes));
        } else if (hasExtraCells || isFooter(cells.front())) {
            m_table.getErrors().addCorruption(offset);
        } else {
            m_table.addRow(m_cells, offset, rows.getLine());
            if (!cells.back().empty()) {
                m_shortestLastCell = std::min(m_shortestLastCell, cells.back().size());
                ++m_lastCellCount;
            }
        }
    }

    /// Detects a spreadsheet's totals row, which would otherwise become a point at the sum of the steps.
    bool isFooter(std::string_view firstCell)
    {
        return !firstCell.empty() && !isDigit(firstCell.front()) && m_columns.front() != ignoredColumn &&
               m_table.getHeading(m_columns.front()).info.role <= ColumnRole::WallTime &&
               !m_table.getHeading(m_columns.front()).firstRejectedOffset &&
               isOneOf(toLowerCase(firstCell), {"total", "sum", "average", "mean"});
    }

    /// A complete file may lack the final line ending, so only a number much shorter than all earlier ones counts.
    bool looksTruncated(std::string_view lastCell) const
    {
        constexpr std::size_t minRowCount = 3;
        return m_lastCellCount >= minRowCount && !lastCell.empty() && lastCell.size() + 2 < m_shortestLastCell &&
               isDigit(lastCell.front());
    }

    static constexpr std::size_t ignoredColumn = -1;
    static constexpr std::size_t tailBytes = 4096;
    static constexpr std::size_t headerSampleBytes = 1024;

    fs::path m_file;
    LineReader m_lineReader;
    RowTable m_table;
    std::string m_firstColumn;
    char m_delimiter = ',';
    char m_decimalMark = 0;
    bool m_isRundiffExport = false;
    std::vector<std::string> m_names;
    std::vector<std::size_t> m_columns;
    std::vector<RowTable::Cell> m_cells;
    std::size_t m_shortestLastCell = std::string_view::npos;
    std::size_t m_lastCellCount = 0;
};

} // namespace

ParsedLog readCsv(const fs::path& file, const ReadContext& context, const TableDialect& dialect,
                  std::string_view firstColumn)
{
    return readIncrementally<CsvReader>(file, context, dialect, firstColumn);
}

const Format formats::table{isCsvLog, readIncrementally<CsvReader>, getCsvRunName};

} // namespace rundiff
