// ASCII string helpers for the parsers.
#pragma once

#include "core/base/stringmatch.h"

#include <string>
#include <string_view>

namespace rundiff {

/// Converts ASCII letters only.
std::string toLowerCase(std::string_view text);
std::string_view trimWhitespace(std::string_view text);

inline bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

/// Calls `callback(line, offset)` for each non-empty line. Lines may end in LF, CR LF or CR.
template <typename Callback>
void forEachLine(std::string_view text, const Callback& callback)
{
    for (std::size_t offset = 0; offset < text.size();) {
        const std::string_view block = text.substr(offset, text.find('\n', offset) - offset);
        for (std::size_t begin = 0; begin < block.size();) {
            const std::string_view line = block.substr(begin, block.find('\r', begin) - begin);
            if (!line.empty()) {
                callback(line, offset + begin);
            }
            begin += line.size() + 1;
        }
        offset += block.size() + 1;
    }
}

} // namespace rundiff
