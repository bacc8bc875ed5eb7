// Extracts zip and tar archives and compressed files, with size limits.
#pragma once

#include "core/base/message.h"
#include "core/import/io/filetypes.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

class QTemporaryDir;

namespace rundiff {

/// Decompresses up to `maxByteCount` bytes from the start of a compressed file. Throws Error.
std::string decompressHead(const std::filesystem::path& file, std::uint64_t maxByteCount);

/// An archive or compressed file, extracted to a temporary directory that the destructor removes.
class ExtractedArchive {
public:
    /// Extracts the regular files whose entry path `shouldExtract` accepts. Throws Error, also if a limit is exceeded.
    ExtractedArchive(std::filesystem::path file, const std::function<bool(const std::filesystem::path&)>& shouldExtract,
                     const std::stop_token& stopToken);

    const std::filesystem::path& getFile() const { return m_file; }
    /// The archive's root directory, or the decompressed file.
    const std::filesystem::path& getContentPath() const { return m_contentPath; }
    /// The error that ended a partial extraction of a corrupt archive. Empty otherwise.
    const Message& getWarning() const { return m_warning; }

    /// Replaces the temporary path with the archive's path.
    std::filesystem::path toArchivePath(const std::filesystem::path& path) const;
    /// Does the same in the text and the arguments of `message`.
    Message replaceTemporaryPath(Message message) const;

private:
    std::filesystem::path m_file;
    std::shared_ptr<const QTemporaryDir> m_directory;
    std::filesystem::path m_contentPath;
    Message m_warning;
};

} // namespace rundiff
