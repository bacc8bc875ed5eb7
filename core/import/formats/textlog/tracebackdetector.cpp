#include "core/import/formats/textlog/tracebackdetector.h"

#include "core/base/error.h"
#include "core/import/formats/textlog/linecleanup.h"
#include "core/import/io/stringutils.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

namespace rundiff {
namespace {

constexpr std::string_view tracebackHeader = "Traceback (most recent call last):";
/// Other ranks' output may be interleaved with a traceback.
constexpr int maxInterleavedLineCount = 20;
constexpr std::size_t maxExceptionLength = 400;

bool isExceptionLine(std::string_view text)
{
    static const RE2 exception(
        R"(^(?:(?:[\w<>]+\.)+[A-Za-z_]\w*|Exception|\w+Error|(?:[A-Z][a-z\d]+){2,})(?::? *$|: ))");
    return RE2::PartialMatch(text, exception);
}

bool introducesNonFatalTraceback(std::string_view text)
{
    return text.find("Exception ignored ") != std::string_view::npos ||
           text.find("Exception in thread ") != std::string_view::npos || text.starts_with("Error in atexit") ||
           text.starts_with("--- Logging error ---");
}

} // namespace

bool TracebackDetector::needsLines(std::string_view lines) const
{
    return m_remainingLineCount > 0 || lines.find(tracebackHeader) != std::string_view::npos;
}

void TracebackDetector::addText(std::string_view line)
{
    line = line.find('\x1b') == std::string_view::npos ? line : normalizeLine(line, m_normalizedLine);
    const std::string_view text = splitProcessPrefix(line).text;
    if (trimWhitespace(text).empty()) {
        return;
    }
    // The header may follow a progress bar on the same line.
    if (trimWhitespace(text).ends_with(tracebackHeader)) {
        m_isNonFatal = std::exchange(m_isNextNonFatal, false);
        m_remainingLineCount = maxInterleavedLineCount;
        return;
    }
    const bool isChained = text.starts_with("During handling of the above") || text.starts_with("The above exception");
    m_isNextNonFatal = isChained ? m_isNonFatal : introducesNonFatalTraceback(text);
    if (m_remainingLineCount == 0 || text.starts_with(' ')) {
        return;
    }
    --m_remainingLineCount;
    if (isExceptionLine(text)) {
        m_remainingLineCount = 0;
        if (!m_isNonFatal) {
            setException(trimWhitespace(text));
        }
    }
}

void TracebackDetector::setException(std::string_view text)
{
    // A launcher's exception only reports the exit status of the worker, whose exception is the cause.
    const std::string_view type = text.substr(0, text.find(':'));
    if (!m_exception.empty() && (type.ends_with(".ChildFailedError") || type.ends_with(".CalledProcessError"))) {
        return;
    }
    // Truncating at a space splits no UTF-8 sequence, and no secret that has yet to be masked.
    const std::size_t length = text.size() > maxExceptionLength
                                   ? std::min(text.rfind(' ', maxExceptionLength), maxExceptionLength)
                                   : std::string_view::npos;
    m_exception = text.substr(0, length);
    m_hasRedrawnBar = false;
}

void TracebackDetector::addParsedLine(const LogLine& line)
{
    const LineFormat& format = *line.format;
    // W&B prints the run's summary at exit, also after an exception.
    if (m_exception.empty() || format.metrics.empty() || line.text.starts_with("wandb:")) {
        return;
    }
    // tqdm redraws an incomplete bar once at exit.
    if (format.isProgressBar && line.fields[CountField] != line.fields[TotalField] &&
        !std::exchange(m_hasRedrawnBar, true)) {
        return;
    }
    const bool hasStep = format.counterType == CounterType::Step || format.counterType == CounterType::GlobalStep;
    if (format.pattern || format.hasLossOrQualityMetric() || hasStep || !format.epochName.empty()) {
        m_exception.clear();
    }
}

} // namespace rundiff
