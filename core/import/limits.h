// Input size limits of the importer. docs/importing.md lists them.
#pragma once

#include <cstdint>

namespace rundiff::limits {

constexpr std::uint64_t megabyte = 1 << 20;

constexpr std::uint64_t maxTextMegabytes = 2048;
/// Lower than maxTextMegabytes, because a JSON document is loaded into memory in full.
constexpr std::uint64_t maxJsonMegabytes = 256;
constexpr std::uint64_t maxSettingsMegabytes = 4;
/// Also limits one record of a W&B file.
constexpr std::uint64_t maxLineMegabytes = 16;
constexpr std::size_t maxNestingDepth = 64;
constexpr std::size_t maxNameBytes = 4096;
/// Columns or metrics per file.
constexpr std::size_t maxColumnCount = 100'000;
constexpr std::size_t maxRunsPerFile = 10'000;
/// Summed over all runs of one file.
constexpr std::size_t maxSeriesPerFile = 1'000'000;

constexpr std::uint64_t maxExtractedMegabytes = 16'384;
/// Logs typically compress 10 to 20 times. The ratio applies only to output above `ratioExemptBytes`.
constexpr std::uint64_t maxCompressionRatio = 200;
constexpr std::uint64_t ratioExemptBytes = 128 * megabyte;
constexpr std::size_t maxExtractedFileCount = 200'000;

} // namespace rundiff::limits
