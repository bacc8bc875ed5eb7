#include "core/store/runfile.h"

#include "core/base/error.h"
#include "core/store/hdf5driver.h"
#include "core/store/pointcolumns.h"
#include "core/store/privatestore.h"
#include "core/store/tracetables.h"

#include <hdf5.h>

#include <mutex>
#include <utility>

#include <unistd.h>

namespace rundiff::runfile {
namespace {

namespace fs = std::filesystem;

constexpr const char* versionAttributeName = "rundiff_format";

/// Serializes HDF5 calls, since HDF5 may be built without thread safety, and suppresses its error output.
class Hdf5Lock {
    static inline std::mutex mutex;
    std::scoped_lock<std::mutex> m_lock{mutex};
    h5::SilenceHDF5 m_errorSilencer;
};

h5::File openHdf5File(const fs::path& file, h5::File::AccessMode mode)
{
    h5::FileAccessProps access;
    // 1.8's format has checksummed metadata, and opens in every h5py.
    access.add(h5::FileVersionBounds(H5F_LIBVER_V18, H5F_LIBVER_V18));
    // Published files never change, and HDF5's locks fail on many network file systems.
    H5Pset_file_locking(access.getId(), false, true);
    H5Pset_driver(access.getId(), hdf5driver::getDriverId(), nullptr);
    // Otherwise HDF5 searches for plugins when it cannot open a file.
    H5PLset_loading_state(0);
    for (unsigned pluginPathCount = 0;
         H5PLsize(&pluginPathCount) >= 0 && pluginPathCount > 0 && H5PLremove(pluginPathCount - 1) >= 0;) {
    }
    return h5::File(file.string(), mode, access);
}

void checkFormatVersion(const h5::File& file)
{
    if (!file.hasAttribute(versionAttributeName)) {
        throw Error(
            defineMessage("store.not_a_run_file", "%1 is an HDF5 file, but not a Rundiff run.").arg(file.getName()));
    }
    if (const int version = file.getAttribute(versionAttributeName).read<int>(); version > formatVersion) {
        throw Error(
            defineMessage(
                "store.unsupported_format_version",
                "%1 has format version %2, but the maximum supported version is %3. Upgrade Rundiff to open it.")
                .arg(file.getName(), version, formatVersion));
    }
}

Run readRunUnchecked(const fs::path& path, const std::function<bool(const std::string&)>& metricFilter)
{
    Run run;
    std::vector<infojson::SeriesIndex> index;
    std::optional<ColumnReader> columns;
    bool isRedacted = false;
    {
        const Hdf5Lock lock;
        const h5::File file = openHdf5File(path, h5::File::ReadOnly);
        checkFormatVersion(file);
        infojson::RunMetadata metadata = infojson::parseMetadata(readText(file, "info"));
        run.info = std::move(metadata.info);
        index = std::move(metadata.index);
        isRedacted = metadata.isRedacted;
        if (file.exist("annotations")) {
            run.info.annotations = infojson::parseAnnotations(readText(file, "annotations"));
        }
        if (metricFilter) {
            std::erase_if(index, [&](const infojson::SeriesIndex& entry) { return !metricFilter(entry.summary.name); });
        } else {
            run.trace = readTrace(file);
        }
        if (!index.empty()) {
            columns.emplace(file);
        }
    }
    if (!isRedacted) {
        PrivateStore(path.parent_path()).redactRunInfo(run.info);
    }
    if (columns) {
        run.series = columns->readSeries(index);
    }
    return run;
}

template <typename Action>
void writeHdf5File(const fs::path& path, h5::File::AccessMode mode, const Action& action)
{
    const Hdf5Lock lock;
    int error = 0;
    hdf5driver::takeError();
    try {
        h5::File file = openHdf5File(path, mode);
        action(file);
    } catch (const h5::Exception&) {
        error = errno == 0 ? EIO : errno;
    }
    if (const int driverError = hdf5driver::takeError(); driverError != 0 || error != 0) {
        errno = driverError != 0 ? driverError : error;
        throw Error(defineMessage("store.write_failed", "Cannot write %1: %2").arg(path, describeErrno()));
    }
}

} // namespace

void writeRun(const fs::path& file, const Run& run)
{
    std::vector<infojson::SeriesIndex> index;
    std::vector<const Points*> blocks;
    std::uint64_t rowCount = 0;
    const auto allocateRows = [&](const Points& points) {
        blocks.push_back(&points);
        return infojson::RowRange{std::exchange(rowCount, rowCount + points.size()), points.size(),
                                  computeChecksum(points)};
    };
    for (MetricSummary& summary : summarizeMetrics(run.series)) {
        const Series& series = *run.findSeries(summary.name);
        const infojson::RowRange curveRows = allocateRows(series.points);
        index.push_back({std::move(summary), curveRows,
                         series.rawPoints.empty() ? infojson::RowRange() : allocateRows(series.rawPoints),
                         series.printPrecision});
    }
    const std::string info = infojson::serializeInfo(run.info, index);

    ColumnOffsets offsets{};
    writeHdf5File(file, h5::File::Truncate, [&](h5::File& hdf5File) {
        hdf5File.createAttribute(versionAttributeName, formatVersion);
        writeText(hdf5File, "info", info);
        if (run.info.annotations != Annotations()) {
            writeText(hdf5File, "annotations", infojson::serializeAnnotations(run.info.annotations));
        }
        if (run.trace) {
            writeTrace(hdf5File, *run.trace);
        }
        offsets = reserveColumns(hdf5File, rowCount);
    });
    writeColumns(file, offsets, blocks);
}

void writeAnnotations(const fs::path& file, const Annotations& annotations)
{
    writeHdf5File(file, h5::File::ReadWrite, [&](h5::File& hdf5File) {
        checkFormatVersion(hdf5File);
        if (hdf5File.exist("annotations")) {
            hdf5File.unlink("annotations");
        }
        writeText(hdf5File, "annotations", infojson::serializeAnnotations(annotations));
    });
}

bool hasNewerFormat(const fs::path& file)
{
    const Hdf5Lock lock;
    try {
        return openHdf5File(file, h5::File::ReadOnly).getAttribute(versionAttributeName).read<int>() > formatVersion;
    } catch (const h5::Exception&) {
        return false;
    }
}

Run readRun(const fs::path& file, const std::function<bool(const std::string&)>& metricFilter)
{
    try {
        return readRunUnchecked(file, metricFilter);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        if (::access(file.c_str(), R_OK) != 0) {
            throw Error(defineMessage("store.read_failed", "Cannot read %1: %2").arg(file, describeErrno()));
        }
        throw Error(
            defineMessage("store.invalid_file", "%1 is corrupt or is not a run file (%2).").arg(file, error.what()));
    }
}

} // namespace rundiff::runfile
