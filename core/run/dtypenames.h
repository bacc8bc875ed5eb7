// PyTorch's name for each DType.
#pragma once

#include "core/run/fingerprint.h"

#include <array>

namespace rundiff {

constexpr const char* getDTypeName(DType type)
{
    constexpr std::array names{"float32", "float64", "float16", "bfloat16", "int64",         "int32",
                               "int16",   "int8",    "uint8",   "bool",     "float8_e4m3fn", "float8_e5m2"};
    return names.at(static_cast<std::size_t>(type));
}

} // namespace rundiff
