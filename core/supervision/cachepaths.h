// Recognizes the cache and state directories of libraries and tools.
//
// The preloaded library includes this header, so it must not depend on the C++ runtime.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

namespace rundiff {

inline bool isInCacheDirectory(const char* path)
{
    constexpr std::array directories{"/__pycache__/",     "/.cache/", "/.config/", "/.conda/",       "/.git/",
                                     "/.keras/",          "/.nv/",    "/.triton/", "/torchelastic_", "/torchinductor_",
                                     "/torch_extensions/"};
    return std::ranges::any_of(directories, [&](const char* directory) {
        const char* match = std::strstr(path, directory);
        return match && std::strchr(match + 1, '/');
    });
}

} // namespace rundiff
