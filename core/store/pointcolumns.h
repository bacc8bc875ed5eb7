// The three point columns shared by all series of a run file. Their I/O bypasses HDF5, so that it can run in parallel.
#pragma once

#include "core/store/hdf5file.h"
#include "core/store/infojson.h"
#include "core/store/rawfile.h"

namespace rundiff::runfile {

/// The file offsets of the step, wall time and value columns.
using ColumnOffsets = std::array<std::uint64_t, 3>;

std::uint32_t computeChecksum(const Points& points);

ColumnOffsets reserveColumns(h5::File& file, std::size_t rowCount);
/// Call after HDF5 has closed `file`.
void writeColumns(const std::filesystem::path& file, const ColumnOffsets& offsets,
                  std::span<const Points* const> blocks);

class ColumnReader {
public:
    /// Makes no HDF5 calls after construction.
    explicit ColumnReader(const h5::File& file);

    /// Throws Error if a series is truncated or corrupt.
    std::vector<Series> readSeries(std::span<const infojson::SeriesIndex> index) const;

private:
    /// Returns whether the rows match their checksum.
    bool readPoints(Points& points, const infojson::RowRange& rows) const;

    RawFile m_file;
    ColumnOffsets m_offsets{};
    std::uint64_t m_rowCount = std::numeric_limits<std::uint64_t>::max();
};

} // namespace rundiff::runfile
