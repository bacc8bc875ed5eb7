// Reads and decodes text files, and detects their content type.
#pragma once

#include "core/import/io/filetypes.h"
#include "core/import/io/stringutils.h"
#include "core/import/limits.h"

#include <algorithm>
#include <filesystem>
#include <string>

namespace rundiff {

/// Reads up to `maxByteCount` raw bytes from `offset`. Throws Error.
std::string readFileBytes(const std::filesystem::path& file, std::uint64_t maxByteCount, std::uint64_t offset = 0);

/// Throws Error if `size` exceeds `maxMegabytes`.
void checkFileSize(const std::filesystem::path& file, std::uint64_t size, std::uint64_t maxMegabytes);

/// Reads and decodes the whole file, with `paddingBytes` of spare capacity. Throws Error on a read error or if the file
/// exceeds `maxMegabytes`.
std::string readTextFile(const std::filesystem::path& file, std::uint64_t maxMegabytes = limits::maxJsonMegabytes,
                         std::size_t paddingBytes = 0);

/// Reads and decodes the start of a file, which may be compressed, for format detection.
std::string readFileHead(const std::filesystem::path& file, std::uint64_t maxByteCount = 1 << 16);

/// Tolerates a few NUL bytes, which a network file system leaves in a log that two processes append to.
bool isBinaryData(std::string_view head);

/// Whether the first line is a complete JSON object and a second object follows.
bool isJsonLinesData(std::string_view head);

} // namespace rundiff
