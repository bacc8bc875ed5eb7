// Huge-page allocation for large columns, where 4 KiB page faults would cost more than filling the column.
#pragma once

#include <cstdint>
#include <vector>

#include <sys/mman.h>

namespace rundiff {

/// Reserves `count` elements and requests transparent huge pages. The advised range is rounded outward.
template <typename Container>
void reserveInHugePages(Container& column, std::size_t count)
{
    constexpr std::uintptr_t hugePageBytes = 2 << 20;
    column.reserve(count);
    if (const std::size_t size = count * sizeof(typename Container::value_type); size >= hugePageBytes / 4) {
        auto* const data = reinterpret_cast<char*>(column.data());
        const std::size_t pageOffset = reinterpret_cast<std::uintptr_t>(data) % hugePageBytes;
        ::madvise(data - pageOffset,
                  (pageOffset + size + hugePageBytes) / hugePageBytes * hugePageBytes + hugePageBytes, MADV_HUGEPAGE);
    }
}

} // namespace rundiff
