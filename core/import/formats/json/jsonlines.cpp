#include "core/import/formats/json/jsonlines.h"

#include "core/base/error.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/json/jsonrows.h"
#include "core/import/io/linereader.h"
#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"

#include <algorithm>
#include <array>
#include <set>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Longer lists are assumed to be samples or histograms.
constexpr std::size_t maxListLength = 32;
/// COCOeval.stats, which DETR and its successors log as "test_coco_eval_bbox".
constexpr std::array cocoStatistics{"AP",   "AP50",  "AP75",   "APs", "APm", "APl",
                                    "AR@1", "AR@10", "AR@100", "ARs", "ARm", "ARl"};

std::string makeElementName(const std::string& key, std::size_t index, std::size_t length)
{
    const bool isCoco = length == cocoStatistics.size() && key.find("coco_eval") != std::string::npos;
    return isCoco ? key + '/' + cocoStatistics[index] : key + '[' + std::to_string(index) + ']';
}

class JsonLinesReader final : public LogReader, private JsonVisitor {
public:
    explicit JsonLinesReader(const fs::path& file, const TableDialect& dialect = {})
        : m_file(file),
          m_lineReader(file),
          m_walker(file),
          m_rows(file, dialect),
          m_readsLists(dialect.classify == classifyColumn)
    {
    }

    void readNewData(const ReadContext& context) override
    {
        m_lineReader.readChunks(context, [&](const LineChunk& lines) {
            forEachLine(lines.text, [&](std::string_view line, std::size_t position) {
                parseLine(trimWhitespace(line), lines.offset + position,
                          lines.isLast && position + line.size() == lines.text.size());
            });
            if (lines.offset == 0) {
                m_rows.table.reserveForFile(m_lineReader.getReadFraction());
            }
            return lines.text.size();
        });
    }

    ParsedLog takeResult(bool keepState) override
    {
        if (!m_hasRow && m_rows.table.getErrors().hasCorruption()) {
            throw Error(defineMessage("import.no_json_objects", "%1 is not JSON Lines: no line is a valid JSON object.")
                            .arg(m_file));
        }
        ParsedLog parsedLog = m_rows.table.buildLog(keepState);
        for (const std::string& key : m_oversizedLists) {
            parsedLog.info.warnings.push_back(
                defineMessage("import.oversized_list",
                              "%1: \"%2\" has lists of more than %3 numbers, which were skipped.")
                    .arg(m_file, key, maxListLength));
        }
        return parsedLog;
    }

private:
    struct MetricList {
        /// Identifies the list within its line.
        const char* keyAddress = nullptr;
        std::string key;
        /// The key is a loss, quality or validation metric name, and all elements are numbers.
        bool isMetric = false;
        std::vector<std::string_view> elements;
    };

    void visitValue(JsonPath path, std::string_view text) override
    {
        if (path.size() < 2 || !isArrayElement(path.back())) {
            m_rows.addValue(path, text);
        } else if (const JsonPath keys = path.first(path.size() - 1);
                   m_readsLists && std::ranges::none_of(keys, isArrayElement)) {
            addElement(keys, text);
        }
    }

    void addElement(JsonPath keys, std::string_view text)
    {
        if (m_lists.empty() || m_lists.back().keyAddress != keys.back().data()) {
            MetricList& list = m_lists.emplace_back(keys.back().data());
            joinKeys(keys, list.key);
            list.isMetric = isLossOrQualityMetric(list.key) || isValidationMetric(list.key);
        }
        MetricList& list = m_lists.back();
        list.isMetric = list.isMetric && !text.empty() &&
                        (isDigit(text.back()) || isOneOf(text, {"NaN", "Infinity", "-Infinity", "null"})) &&
                        (isDigit(text.front()) || !isDigit(text.back()) || text.front() == '-');
        if (list.isMetric && list.elements.size() <= maxListLength) {
            list.elements.push_back(text);
        }
    }

    /// Adds one column per element of each metric list in the current row.
    void addLists()
    {
        for (const MetricList& list : m_lists) {
            if (list.isMetric && list.elements.size() > maxListLength) {
                checkMetricLimits(m_file, m_oversizedLists.size(), list.key);
                m_oversizedLists.insert(list.key);
            } else if (list.isMetric) {
                for (std::size_t index = 0; index < list.elements.size(); ++index) {
                    const std::string name = makeElementName(list.key, index, list.elements.size());
                    m_rows.addValue(std::array{std::string_view(name)}, list.elements[index]);
                }
            }
        }
    }

    void parseLine(std::string_view line, std::uint64_t offset, bool isUnterminated)
    {
        if (line.empty()) {
            return;
        }
        m_lists.clear();
        if (line.front() == '{' && m_walker.walkText(line, *this)) {
            addLists();
            m_rows.endRow(offset, line);
            m_hasRow = true;
            return;
        }
        m_rows.discardRow();
        if (isUnterminated) {
            m_rows.table.getErrors().setTruncation(offset);
        } else {
            m_rows.table.getErrors().addCorruption(offset);
        }
    }

    fs::path m_file;
    LineReader m_lineReader;
    JsonWalker m_walker;
    JsonRows m_rows;
    /// False for framework dialects, whose lists are samples.
    bool m_readsLists;
    /// The lists in the current line.
    std::vector<MetricList> m_lists;
    std::set<std::string> m_oversizedLists;
    bool m_hasRow = false;
};

bool isJsonLinesLog(const fs::path& file)
{
    const std::string extension = getExtension(file);
    const bool hasJsonLinesExtension = extension == ".jsonl" || extension == ".ndjson";
    // DINO and related projects write JSON Lines to log.txt, and Detectron to metrics.json.
    if (!hasJsonLinesExtension && !isOneOf(extension, {".json", ".txt", ".log", ".out"})) {
        return false;
    }
    const std::string head = readFileHead(file);
    if (hasJsonLinesExtension ? trimWhitespace(head).starts_with('[') : !isJsonLinesData(head)) {
        return false;
    }
    const JsonKeyStatistics keys(head);
    const bool hasLogName = isNamedLikeLog(file) || isLossOrQualityMetric(getUncompressedStem(file));
    return keys.hasCounter + keys.hasMetric + hasLogName >= 2;
}

} // namespace

ParsedLog readJsonLines(const fs::path& file, const ReadContext& context, const TableDialect& dialect)
{
    return readIncrementally<JsonLinesReader>(file, context, dialect);
}

const Format formats::jsonLines{isJsonLinesLog, readIncrementally<JsonLinesReader>, deriveRunName};

} // namespace rundiff
