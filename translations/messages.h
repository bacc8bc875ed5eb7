// Looks up the translation of a stored message by its id.
#pragma once

#include <string>
#include <string_view>

namespace rundiff {

/// Whether a catalog context is the id of a defineMessage(). Ids contain a dot; other contexts do not.
constexpr bool isMessageId(std::string_view context)
{
    return context.find('.') != std::string_view::npos;
}

/// The message's pattern in the installed language; empty if `id` is unknown.
std::string translateMessageId(const std::string& id);

} // namespace rundiff
