#include "translations/parsererrors.h"

#include "core/base/translation.h"

#include <QRegularExpression>

namespace rundiff {
namespace {

struct ParserErrorPattern {
    const char* expression;
    TranslatableString text;
};

/// The first match wins.
constexpr ParserErrorPattern parserErrorPatterns[] = {
    {R"((\S+): The following arguments? w\w+ not expected: (.*))",
     translate("Parser", "Invalid command line for %1: unexpected argument: %2")},
    {R"(The following arguments? w\w+ not expected: (.*))",
     translate("Parser", "Invalid command line: unexpected argument: %1")},
    {R"((\S+): Value (.*) not in range \[(.*) - (.*)\])",
     translate("Parser", "Invalid command line: %1 must be between %3 and %4, but is %2")},
    {R"((\S+): (.*) not in \{(.*)\})", translate("Parser", "Invalid command line: %1 must be one of %3, but is %2")},
    {R"((\S+): At [Mm]ost (\d+) required but received (\d+))",
     translate("Parser", "Invalid command line: %1 has %3 values, but the maximum is %2")},
    {R"((\S+): \d+ required (.*) missing)", translate("Parser", "Invalid command line: %1 requires %2")},
    {R"((\S+) requires (.*))", translate("Parser", "Invalid command line: %1 requires %2")},
    {R"((.*) is required)", translate("Parser", "Invalid command line: %1 is required")},
};

} // namespace

std::string localizeParserError(const std::string& parserText)
{
    for (const auto& [expression, text] : parserErrorPatterns) {
        const QRegularExpressionMatch match = QRegularExpression(QRegularExpression::anchoredPattern(expression))
                                                  .match(QString::fromStdString(parserText));
        if (match.hasMatch()) {
            const auto getCapture = [&](int index) { return match.captured(index).toStdString(); };
            return text.arg(getCapture(1), getCapture(2), getCapture(3), getCapture(4));
        }
    }
    return translate("Parser", "Invalid command line: %1").arg(parserText);
}

} // namespace rundiff
