// Matches runs imported by an older reader version to a new import of the same logs, which replaces them.
#pragma once

#include "core/run/run.h"

#include <span>

namespace rundiff {

/// Looks up a stored run's main curve in new runs by value only, since its name and steps may have changed.
class CurveIndex {
public:
    explicit CurveIndex(std::span<const Run* const> runs);

    /// Whether the union of the indexed runs contains every value of the main curve of `storedRun`.
    bool contains(const Run& storedRun) const;
    /// The index of the first run that contains all of those values.
    std::optional<std::size_t> findRun(const Run& storedRun) const;

private:
    /// Sorted pairs of a value's bit pattern and its run index.
    std::vector<std::pair<std::uint64_t, std::size_t>> m_values;
};

/// Whether the run was renamed; a default name is derived from the source path.
bool hasCustomName(const RunInfo& info);

/// Appends the stored notes, and copies the color and group if `annotations` has none.
void mergeAnnotations(Annotations& annotations, const Annotations& storedAnnotations);

/// Release 0.1.0 did not store `attachedKeys`. Infers them as the keys whose values differ between `storedInfo` and
/// `newInfo`, a new import of the same files.
void inferAttachedKeys(RunInfo& storedInfo, const RunInfo& newInfo);

} // namespace rundiff
