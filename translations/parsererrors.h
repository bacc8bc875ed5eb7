// Translates CLI11's parse errors, which it provides only as English text.
#pragma once

#include <string>

namespace rundiff {

/// The complete error message for CLI::Error::what(). The details of an uncommon error stay in English.
std::string localizeParserError(const std::string& parserText);

} // namespace rundiff
