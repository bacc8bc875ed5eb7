// Classifies files by their name: archives, compressed files and extensions.
#pragma once

#include <filesystem>
#include <string>

namespace rundiff {

/// Whether the name ends in .zip, .tar, .tar.gz and so on.
bool isArchive(const std::filesystem::path& file);
/// Whether the name is that of a single compressed file: .gz, .bz2, .xz or .zst.
bool isCompressed(const std::filesystem::path& file);

/// The file name without a compression suffix such as ".gz".
std::filesystem::path getUncompressedName(const std::filesystem::path& file);
/// The extension of getUncompressedName(), in lower case.
std::string getExtension(const std::filesystem::path& file);

} // namespace rundiff
