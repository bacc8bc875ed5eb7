#include "core/store/pointcolumns.h"

#include "core/base/hugepages.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace rundiff::runfile {
namespace {

/// Calls `action` with each column's index, name and member pointer, in checksum order.
template <typename Action>
void forEachColumn(const Action& action)
{
    action(0, "step", &Points::steps);
    action(1, "wall_time", &Points::wallTimes);
    action(2, "value", &Points::values);
}

/// The descriptor that HDF5 has open. The path may already refer to a newer file.
int getFileDescriptor(const h5::File& file)
{
    void* handle = nullptr;
    return H5Fget_vfd_handle(file.getId(), H5P_DEFAULT, &handle) < 0 ? -1 : *static_cast<int*>(handle);
}

} // namespace

std::uint32_t computeChecksum(const Points& points)
{
    std::uint32_t checksum = 0;
    forEachColumn([&](int, const char*, auto member) {
        checksum = computeChecksum(std::as_bytes(std::span(points.*member)), checksum);
    });
    return checksum;
}

ColumnOffsets reserveColumns(h5::File& file, std::size_t rowCount)
{
    h5::DataSetCreateProps creationProperties;
    creationProperties.add(h5::AllocationTime(H5D_ALLOC_TIME_EARLY));
    ColumnOffsets offsets{};
    forEachColumn([&]<typename T>(int columnIndex, const char* name, std::vector<T> Points::*) {
        const h5::DataSet column = file.createDataSet<T>(name, h5::DataSpace({rowCount}), creationProperties);
        offsets.at(columnIndex) = rowCount > 0 ? column.getOffset() : 0;
    });
    return offsets;
}

void writeColumns(const std::filesystem::path& file, const ColumnOffsets& offsets,
                  std::span<const Points* const> blocks)
{
    const RawFile rawFile(file);
    forEachColumn([&](int columnIndex, const char*, auto member) {
        std::vector<std::span<const std::byte>> chunks;
        chunks.reserve(blocks.size());
        for (const Points* block : blocks) {
            chunks.push_back(std::as_bytes(std::span(block->*member)));
        }
        rawFile.write(offsets.at(columnIndex), chunks);
    });
}

ColumnReader::ColumnReader(const h5::File& file) : m_file(file.getName(), getFileDescriptor(file))
{
    forEachColumn([&]<typename T>(int columnIndex, const char* name, std::vector<T> Points::*) {
        const h5::DataSet column = openInternalDataSet(file, name);
        if (column.getDataType() != h5::create_datatype<T>()) {
            throw makeCorruptionError(m_file.getPath(), name);
        }
        m_rowCount = std::min<std::uint64_t>(m_rowCount, column.getElementCount());
        m_offsets.at(columnIndex) = m_rowCount > 0 ? column.getOffset() : 0;
    });
}

bool ColumnReader::readPoints(Points& points, const infojson::RowRange& rows) const
{
    // Small enough for a chunk to stay in the CPU cache while it is zeroed, read and checksummed.
    constexpr std::size_t chunkRowCount = 16384;
    std::uint32_t checksum = 0;
    bool isComplete = true;
    forEachColumn([&]<typename T>(int columnIndex, const char*, std::vector<T> Points::* member) {
        std::vector<T>& column = points.*member;
        for (std::size_t readRowCount = 0; isComplete && readRowCount < rows.rowCount; readRowCount = column.size()) {
            column.resize(std::min<std::size_t>(rows.rowCount, readRowCount + chunkRowCount));
            const std::span bytes = std::as_writable_bytes(std::span(column).subspan(readRowCount));
            isComplete = m_file.read(m_offsets.at(columnIndex) + (rows.start + readRowCount) * sizeof(T), bytes);
            checksum = computeChecksum(bytes, checksum);
        }
    });
    return isComplete && checksum == rows.checksum.value_or(checksum);
}

std::vector<Series> ColumnReader::readSeries(std::span<const infojson::SeriesIndex> index) const
{
    std::vector<Series> seriesList;
    // Series do not share rows, so the total allocation is bounded by the file size.
    std::uint64_t remainingRowCount = m_rowCount;
    for (const infojson::SeriesIndex& entry : index) {
        Series& series =
            seriesList.emplace_back(Series{.name = entry.summary.name, .printPrecision = entry.printPrecision});
        for (const auto& [points, rows] :
             {std::pair(&series.points, entry.curveRows), {&series.rawPoints, entry.rawRows}}) {
            if (rows.rowCount > remainingRowCount || rows.start > m_rowCount - rows.rowCount) {
                throw makeCorruptionError(m_file.getPath(), series.name);
            }
            remainingRowCount -= rows.rowCount;
            forEachColumn([&](int, const char*, auto member) { reserveInHugePages(points->*member, rows.rowCount); });
        }
    }
    const auto readSingleSeries = [&](std::size_t seriesIndex) {
        Series& series = seriesList[seriesIndex];
        const std::vector<std::int64_t>& steps = series.points.steps;
        if (!readPoints(series.points, index[seriesIndex].curveRows) ||
            !readPoints(series.rawPoints, index[seriesIndex].rawRows) || steps.empty() ||
            std::ranges::adjacent_find(steps, std::greater_equal()) != steps.end()) {
            throw makeCorruptionError(m_file.getPath(), series.name);
        }
    };
    constexpr std::uint64_t minParallelRowCount = 100'000;
    if (seriesList.size() > 1 && m_rowCount - remainingRowCount >= minParallelRowCount) {
        // Isolated, since the caller may hold a lock that another task of its own would wait for.
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, seriesList.size(), readSingleSeries); });
    } else {
        for (std::size_t seriesIndex = 0; seriesIndex < seriesList.size(); ++seriesIndex) {
            readSingleSeries(seriesIndex);
        }
    }
    return seriesList;
}

} // namespace rundiff::runfile
