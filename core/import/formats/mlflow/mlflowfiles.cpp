// Reads one metric of MLflow's file store: lines of "MILLISECONDS VALUE STEP". loggerlayouts.cpp finds these files.
#include "core/import/columnutils.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/io/linereader.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"
#include "core/import/warnings.h"

namespace rundiff {
namespace {

namespace fs = std::filesystem;

class MlflowMetricReader final : public LogReader {
public:
    explicit MlflowMetricReader(const fs::path& file) : m_file(file), m_lineReader(file) {}

    void readNewData(const ReadContext& context) override
    {
        m_lineReader.readChunks(context, [&](const LineChunk& lines) {
            forEachLine(lines.text, [&](std::string_view line, std::size_t position) {
                const bool isUnterminated = position + line.size() == lines.text.size();
                if (!parseLine(trimWhitespace(line), isUnterminated)) {
                    isUnterminated ? m_errors.setTruncation(lines.offset + position)
                                   : m_errors.addCorruption(lines.offset + position);
                }
            });
            if (lines.offset == 0) {
                reserveEstimatedCapacity(m_points, m_lineReader.getReadFraction());
            }
            return lines.text.size();
        });
    }

    ParsedLog takeResult(bool keepState) override
    {
        ParsedLog parsedLog;
        parsedLog.columns[m_file.filename()].points = copyOrMove(m_points, keepState);
        orderMlflowPoints(parsedLog.columns);
        m_errors.appendWarnings(m_file, parsedLog.info.warnings);
        return parsedLog;
    }

private:
    bool parseLine(std::string_view line, bool isUnterminated)
    {
        if (line.empty()) {
            return true;
        }
        const auto takeToken = [&] {
            const std::string_view token = line.substr(0, line.find(' '));
            line = trimWhitespace(line.substr(token.size()));
            return token;
        };
        PrintPrecision fullPrecision{.digitCount = 17};
        const auto time = parseStep(takeToken(), '.');
        const auto value = parseNumber(takeToken(), '.', fullPrecision);
        // Early MLflow versions write no step, and recent ones append a dataset name and digest.
        const auto step = line.empty() ? (isUnterminated ? std::nullopt : std::optional<std::int64_t>(0))
                                       : parseStep(takeToken(), '.');
        // A truncated step would overwrite an earlier point.
        if (!time || !value || !step || (isUnterminated && !m_points.empty() && *step < m_points.steps.back())) {
            return false;
        }
        m_points.append(*step, static_cast<double>(*time) / 1000, *value);
        return true;
    }

    fs::path m_file;
    LineReader m_lineReader;
    Points m_points;
    ReadErrors m_errors;
};

} // namespace

const Format formats::mlflowMetric{matchesNoFile, readIncrementally<MlflowMetricReader>};

} // namespace rundiff
