#include "core/import/formats/textlog/patternpreview.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/import/formats/textlog/linecleanup.h"
#include "core/import/formats/textlog/lineparser.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textdecoder.h"
#include "core/import/io/textfile.h"

#include <utility>

namespace rundiff {
namespace {

std::vector<PatternPreview::Line> readSampleLines(const std::filesystem::path& file)
{
    constexpr std::uint64_t sampleBytes = 1 << 16;
    std::string text = readFileHead(file, 2 * sampleBytes);
    std::error_code sizeError;
    if (const std::uint64_t size = std::filesystem::file_size(file, sizeError);
        !sizeError && size > 2 * sampleBytes && !isCompressed(file)) {
        const std::string tail = decodeText(readFileBytes(file, sampleBytes, size - sampleBytes));
        text = text.substr(0, text.find_last_of("\r\n", sampleBytes) + 1) + tail.substr(tail.find_first_of("\r\n") + 1);
    }
    std::vector<PatternPreview::Line> lines;
    forEachLine(text, [&](std::string_view line, std::size_t) { lines.push_back({std::string(line)}); });
    return lines;
}

std::string formatParsedValues(const LogLine& line)
{
    std::string metrics;
    for (std::size_t index = 0; index < line.format->metrics.size(); ++index) {
        PrintPrecision ignoredPrecision;
        if (const auto value = parseMetricValue(line, index, ignoredPrecision)) {
            appendToList(metrics, line.format->metrics[index].name + " = " + formatNumber(*value));
        }
    }
    std::string position;
    if (const std::string_view epoch = line.fields[EpochField]; !epoch.empty()) {
        appendToList(position, translate("Pattern", "epoch %1").arg(epoch));
    }
    if (const std::string_view count = line.fields[CountField]; !count.empty()) {
        appendToList(position, (line.format->hasBatchCounter() ? translate("Pattern", "batch %1")
                                                               : translate("Pattern", "step %1"))
                                   .arg(count));
    }
    return metrics.empty() || position.empty() ? metrics : position + ": " + metrics;
}

} // namespace

PatternPreview previewPattern(const std::filesystem::path& file, const std::string& expression)
{
    PatternPreview preview{readSampleLines(file)};
    const auto pattern = std::make_shared<const LinePattern>(expression);
    try {
        pattern->validate();
    } catch (const Error& exception) {
        preview.error = exception.getMessage();
    }
    std::string parsedValues;
    LineParser parser({pattern}, [&](const LogLine& line) {
        parsedValues = line.format->pattern ? formatParsedValues(line) : parsedValues;
    });
    for (PatternPreview::Line& line : preview.lines) {
        parser.prepareChunk(line.text);
        parser.parseLine(line.text);
        line.parsedValues = std::exchange(parsedValues, {});
        std::string buffer;
        line.text = std::string(splitProcessPrefix(normalizeLine(line.text, buffer)).text);
    }
    return preview;
}

} // namespace rundiff
