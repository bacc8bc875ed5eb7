// Converts values to JSON. The JSON type is a template parameter, so that this target links no library.
#pragma once

#include "core/base/value.h"

#include <cmath>

namespace rundiff {

/// JSON has no NaN or infinity, so those become "nan", "inf" and "-inf".
template <typename Json>
Json convertToJson(const Value& value)
{
    return std::visit(
        []<typename T>(const T& alternative) {
            if constexpr (std::is_same_v<T, std::monostate>) {
                return Json();
            } else if constexpr (std::is_same_v<T, double>) {
                return std::isfinite(alternative) ? Json(alternative) : Json(formatNumber(alternative));
            } else {
                return Json(alternative);
            }
        },
        value);
}

template <typename Json>
Json convertToJson(const Properties& properties)
{
    Json object = Json::object();
    for (const auto& [key, value] : properties) {
        object[key] = convertToJson<Json>(value);
    }
    return object;
}

} // namespace rundiff
