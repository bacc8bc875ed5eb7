// Escapes untrusted names for terminals and for every output format.
#pragma once

#include <string>

namespace rundiff {

/// Writes as \xNN each byte of a control character, a bidirectional override, a character that XML forbids, or
/// invalid UTF-8. The ASCII characters in `allowedCharacters` are not escaped.
std::string escapeUnprintable(std::string_view text, std::string_view allowedCharacters = {});

/// Escapes only invalid UTF-8, so that names which differ only in those bytes remain distinct.
std::string escapeInvalidUtf8(std::string_view text);

/// Writes the unprintable characters that a JSON serializer leaves raw as \uNNNN. `json` is valid UTF-8.
std::string escapeUnprintableInJson(std::string_view json);

} // namespace rundiff
