#include "core/run/sourcereference.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace rundiff {

std::optional<SourceReference> parseSourceReference(std::string_view text)
{
    constexpr int maxLine = 1 << 30;
    const std::size_t spaceIndex = text.rfind(' ');
    const std::size_t colonIndex = text.rfind(':', spaceIndex);
    if (spaceIndex == std::string_view::npos || colonIndex == std::string_view::npos) {
        return std::nullopt;
    }
    SourceReference reference{.path = std::string(text.substr(0, colonIndex)),
                              .digest = std::string(text.substr(spaceIndex + 1))};
    const auto [end, error] = std::from_chars(text.data() + colonIndex + 1, text.data() + spaceIndex, reference.line);
    const bool isValid = error == std::errc() && end == text.data() + spaceIndex && reference.line >= 0 &&
                         reference.line < maxLine && !reference.digest.empty() &&
                         std::ranges::all_of(reference.digest, [](unsigned char c) { return std::isalnum(c) != 0; });
    return isValid ? std::optional(reference) : std::nullopt;
}

} // namespace rundiff
