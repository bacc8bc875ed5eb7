// File system operations of the store, with user-facing errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace rundiff {

/// Every call throws Error with the system's reason.
class RawFile {
public:
    /// Opens an existing file for writing.
    explicit RawFile(std::filesystem::path file);
    /// Duplicates `descriptor`.
    RawFile(std::filesystem::path file, int descriptor);
    RawFile(const RawFile&) = delete;
    RawFile& operator=(const RawFile&) = delete;
    ~RawFile();

    const std::filesystem::path& getPath() const { return m_file; }

    /// Returns false if the file ends before `bytes` is filled.
    bool read(std::uint64_t offset, std::span<std::byte> bytes) const;

    /// Writes `chunks` consecutively, starting at `offset`.
    void write(std::uint64_t offset, std::span<const std::span<const std::byte>> chunks) const;

private:
    std::filesystem::path m_file;
    int m_descriptor;
};

/// Also creates the parent directories.
void makeDirectory(const std::filesystem::path& directory);

/// With mode 0700. Parent directories get the default mode.
void makePrivateDirectory(const std::filesystem::path& directory);

/// Atomically, replacing `target`.
void moveFile(const std::filesystem::path& file, const std::filesystem::path& target);

/// Calls fsync() on each file or directory.
void flushToDisk(std::span<const std::filesystem::path> files);

} // namespace rundiff
