// Builds comma-separated lists.
#pragma once

#include <functional>
#include <string>

namespace rundiff {

inline void appendToList(std::string& list, std::string_view item)
{
    list.append(list.empty() ? "" : ", ").append(item);
}

template <typename Items, typename Projection = std::identity>
std::string joinWithCommas(const Items& items, Projection projection = {})
{
    std::string list;
    for (const auto& item : items) {
        appendToList(list, std::invoke(projection, item));
    }
    return list;
}

} // namespace rundiff
