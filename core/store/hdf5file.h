// Reads and writes contiguous, checksummed HDF5 datasets.
#pragma once

#include "core/base/error.h"

#include <highfive/highfive.hpp>

#include <span>

namespace rundiff::runfile {

namespace h5 = HighFive;

/// CRC-32C, continued from `initialChecksum`.
std::uint32_t computeChecksum(std::span<const std::byte> bytes, std::uint32_t initialChecksum = 0);

/// The error for a part of the file that has changed since it was written.
Error makeCorruptionError(const std::filesystem::path& file, const std::string& partName);

/// Throws unless the dataset is contiguous, unfiltered and stored in `file`. An untrusted file must not cause reads of
/// other files, loading of filter plugins, or allocations larger than the file.
h5::DataSet openInternalDataSet(const h5::File& file, const std::string& name);

/// With the checksum as an attribute, which HDF5's own checksums cover.
void writeWithChecksum(h5::File& file, const std::string& name, const h5::DataSpace& space, const h5::DataType& type,
                       std::span<const std::byte> bytes);

/// `bytes` must have the dataset's size. Format version 1 has no checksums.
void readWithChecksum(const h5::DataSet& dataSet, std::span<std::byte> bytes);

void writeText(h5::File& file, const std::string& name, const std::string& text);
std::string readText(const h5::File& file, const std::string& name);

} // namespace rundiff::runfile
