// Finds the C library's definition of a function that the preloaded library wraps.
#pragma once

#include <dlfcn.h>

namespace rundiff::preload {

/// Concurrent first calls store the same address.
template <typename Function>
Function* findOriginal(Function*& cachedFunction, const char* name)
{
    return cachedFunction ? cachedFunction : cachedFunction = reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

} // namespace rundiff::preload

#define ORIGINAL(function)                                                                                             \
    [] {                                                                                                               \
        static decltype(&::function) cachedFunction = nullptr;                                                         \
        return rundiff::preload::findOriginal(cachedFunction, #function);                                              \
    }()
