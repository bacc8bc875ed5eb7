// Finds the attempts in a text log to which several launches of a training have appended.
#pragma once

#include "core/import/formats/textlog/lineclassifier.h"

#include <span>

namespace rundiff {

struct LineAttempt {
    /// A range of the store's rows.
    std::uint32_t beginRow = 0;
    std::uint32_t endRow = 0;
    /// The line numbers of its first and last training line. 0 if the log has none.
    std::uint32_t firstLine = 0;
    std::uint32_t lastLine = 0;
};

/// Returns at least one attempt. A new one begins where the most frequent training lines reset to their first step or
/// epoch.
std::vector<LineAttempt> findAttempts(const LineStore& store, std::span<const KindRole> roles);

} // namespace rundiff
