// The text log format: parses metrics from a program's console output.
#include "core/import/assembly/attempts.h"
#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/textlog/seriesbuilder.h"
#include "core/import/formats/textlog/tracebackdetector.h"
#include "core/import/io/linereader.h"
#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"

namespace rundiff {

namespace fs = std::filesystem;

namespace {

class TextLogParser {
public:
    explicit TextLogParser(const fs::path& file)
        : m_store(file), m_parser(loadActivePatterns(), [this](const LogLine& line) { addLine(line); })
    {
    }
    TextLogParser(const TextLogParser&) = delete;
    TextLogParser& operator=(const TextLogParser&) = delete;

    /// `text` consists of complete lines. Throws Error if a limit is exceeded.
    void addLines(std::string_view text, bool isLast)
    {
        m_parser.prepareChunk(text);
        const bool mayHaveTraceback = m_tracebacks.needsLines(text);
        std::string_view lastLine;
        std::size_t countedLength = 0;
        forEachLine(text, [&](std::string_view line, std::size_t offset) {
            m_lineNumber += std::ranges::count(text.substr(countedLength, offset - countedLength), '\n');
            countedLength = offset + line.size();
            m_parser.parseLine(line);
            lastLine = line;
            if (mayHaveTraceback) {
                m_tracebacks.addText(line);
            }
        });
        if (!mayHaveTraceback) {
            m_tracebacks.addText(lastLine);
        }
        m_lineNumber += std::ranges::count(text.substr(countedLength), '\n');
        if (isLast) {
            m_parser.finishRecord();
        }
    }

    LineStore& getStore() { return m_store; }

    ParsedLog buildResult() const
    {
        ParsedLog result = buildParsedLog(m_store, m_settings);
        if (!m_tracebacks.getException().empty()) {
            const bool hasAttempts =
                !result.additionalRuns.empty() && result.additionalRuns.back().info.id.starts_with(attemptPrefix);
            RunInfo& lastAttempt = hasAttempts ? result.additionalRuns.back().info : result.info;
            lastAttempt.status = RunStatus::Failed;
            lastAttempt.failure = m_tracebacks.getException();
        }
        return result;
    }

private:
    void addLine(const LogLine& line)
    {
        m_store.addLine(line, m_lineNumber);
        m_tracebacks.addParsedLine(line);
        if (m_parser.hasSettings()) {
            Properties settings = m_parser.takeSettings();
            if (m_settingCount < limits::maxColumnCount) {
                m_settingCount += settings.size();
                m_settings[m_lineNumber].merge(settings);
            }
        }
    }

    /// By line number.
    std::map<std::uint32_t, Properties> m_settings;
    std::size_t m_settingCount = 0;
    LineStore m_store;
    TracebackDetector m_tracebacks;
    LineParser m_parser;
    std::uint32_t m_lineNumber = 1;
};

class TextLogReader final : public LogReader {
public:
    explicit TextLogReader(const fs::path& file) : m_lineReader(file), m_parser(file) {}

    void readNewData(const ReadContext& context) override
    {
        m_lineReader.readChunks(context, [&](const LineChunk& chunk) {
            m_parser.addLines(chunk.text, chunk.isLast);
            if (chunk.offset == 0) {
                m_parser.getStore().reserve(m_lineReader.getReadFraction());
            }
            return chunk.text.size();
        });
    }

    /// Axes and names depend on all lines read so far, so the state is always kept.
    ParsedLog takeResult(bool /*keepState*/) override { return m_parser.buildResult(); }

private:
    LineReader m_lineReader;
    TextLogParser m_parser;
};

bool containsTrainingOutput(const fs::path& file, std::string_view sample)
{
    TextLogParser parser(file);
    parser.addLines(sample, true);
    const auto isPatternMatch = [](const LineKind& kind) { return kind.format->pattern && !kind.values.empty(); };
    // Without steps, a list of scores is more likely a report than a curve.
    const auto isCurve = [&](const auto& entry) {
        const auto& [name, column] = entry;
        return column.points.size() > 1 &&
               (column.stepAxis.empty() ? classifyMetric(name) == MetricRole::Loss : isLossOrQualityMetric(name));
    };
    if (std::ranges::any_of(parser.getStore().getKinds(), isPatternMatch)) {
        return true;
    }
    const auto hasCurve = [&](const ParsedLog& parsedLog) { return std::ranges::any_of(parsedLog.columns, isCurve); };
    const ParsedLog result = parser.buildResult();
    return hasCurve(result) || std::ranges::any_of(result.additionalRuns, hasCurve);
}

bool isTextLogFile(const fs::path& file)
{
    const std::string extension = getExtension(file);
    // Grid Engine and PBS name a job's output file with .o and the job number.
    const bool isJobOutput = extension.size() > 2 && extension[1] == 'o' && isDigit(extension[2]);
    if (!isOneOf(extension, {".log", ".out", ".err", ".txt", ".stdout", ".stderr"}) && !isJobOutput &&
        !(extension.empty() && isNamedLikeLog(file))) {
        return false;
    }
    // Sample the start, the end and the middle: a log may begin with settings and end in a long traceback.
    constexpr std::uint64_t sampleBytes = 1 << 16;
    const std::string head = readFileHead(file, isCompressed(file) ? 16 * sampleBytes : sampleBytes);
    if (isBinaryData(head)) {
        return false;
    }
    constexpr std::size_t quickSampleBytes = 2048;
    if (containsTrainingOutput(file, std::string_view(head).substr(0, quickSampleBytes)) ||
        containsTrainingOutput(file, head)) {
        return true;
    }
    std::error_code error;
    const std::uint64_t size = fs::file_size(file, error);
    return !error && size > sampleBytes && !isCompressed(file) &&
           (containsTrainingOutput(file, readFileBytes(file, sampleBytes, size - sampleBytes)) ||
            containsTrainingOutput(file, readFileBytes(file, sampleBytes, size / 2)));
}

} // namespace

const Format formats::textLog{isTextLogFile, readIncrementally<TextLogReader>, deriveRunName};

} // namespace rundiff
