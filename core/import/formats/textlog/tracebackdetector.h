// Detects the uncaught Python exception that ends a text log.
#pragma once

#include "core/import/formats/textlog/lineparser.h"

#include <string>
#include <string_view>

namespace rundiff {

class TracebackDetector {
public:
    /// Whether addText() needs each of `lines`. If not, it needs only the last, which may introduce a traceback.
    bool needsLines(std::string_view lines) const;

    /// Call after the parser has read `line`, since an exception's message may parse as a metric.
    void addText(std::string_view line);

    /// Clears the exception if `line` shows that the training continued.
    void addParsedLine(const LogLine& line);

    /// The exception's line in the last traceback. Empty if there is none, or if a metric line follows it.
    const std::string& getException() const { return m_exception; }

private:
    void setException(std::string_view text);

    std::string m_exception;
    std::string m_normalizedLine;
    /// How many more unindented lines may precede the exception's line. 0 outside a traceback.
    int m_remainingLineCount = 0;
    /// Whether the latest traceback is one after which the interpreter continues, and whether the next will be.
    bool m_isNonFatal = false;
    bool m_isNextNonFatal = false;
    /// Whether a progress bar was printed after `m_exception`.
    bool m_hasRedrawnBar = false;
};

} // namespace rundiff
