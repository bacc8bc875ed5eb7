#include "core/import/io/archives.h"

#include "core/base/error.h"
#include "core/import/limits.h"

#include <QTemporaryDir>

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <fstream>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t extractionBlockBytes = 1 << 16;

/// The archive is corrupt, as opposed to exceeding a limit or failing to be written.
struct CorruptArchiveError : Error {
    using Error::Error;
};

class ArchiveReader {
public:
    ArchiveReader(const fs::path& file, bool isSingleFile)
        : m_file(file), m_archive(::archive_read_new(), ::archive_read_free)
    {
        for (const auto enableFilter : {::archive_read_support_filter_gzip, ::archive_read_support_filter_bzip2,
                                        ::archive_read_support_filter_xz, ::archive_read_support_filter_zstd}) {
            enableFilter(m_archive.get());
        }
        if (isSingleFile) {
            ::archive_read_support_format_raw(m_archive.get());
            ::archive_read_support_format_empty(m_archive.get());
        } else {
            ::archive_read_support_format_zip(m_archive.get());
            ::archive_read_support_format_tar(m_archive.get());
        }
        checkStatus(::archive_read_open_filename(m_archive.get(), file.c_str(), extractionBlockBytes));
    }

    /// Returns null after the last entry.
    archive_entry* readNextEntry()
    {
        archive_entry* entry = nullptr;
        return checkStatus(::archive_read_next_header(m_archive.get(), &entry)) == ARCHIVE_EOF ? nullptr : entry;
    }

    /// Appends the entry's next block to `bytes`. Returns false at the end of the entry.
    bool readBlock(std::string& bytes)
    {
        const std::size_t oldSize = bytes.size();
        bytes.resize(oldSize + extractionBlockBytes);
        bytes.resize(oldSize + std::max<la_ssize_t>(0, checkStatus(::archive_read_data(m_archive.get(), &bytes[oldSize],
                                                                                       extractionBlockBytes))));
        return bytes.size() > oldSize;
    }

    std::uint64_t getCompressedByteCount() const { return ::archive_filter_bytes(m_archive.get(), -1); }

private:
    la_ssize_t checkStatus(la_ssize_t status) const
    {
        if (status < ARCHIVE_WARN) {
            const char* reason = ::archive_error_string(m_archive.get());
            throw CorruptArchiveError(defineMessage("import.corrupt_archive", "Cannot extract all of %1: %2")
                                          .arg(m_file, reason ? reason : "?"));
        }
        return status;
    }

    const fs::path& m_file;
    std::unique_ptr<archive, int (*)(archive*)> m_archive;
};

class ArchiveExtractor {
public:
    ArchiveExtractor(const fs::path& file, const std::stop_token& stopToken) : m_file(file), m_stopToken(stopToken)
    {
        std::error_code ignoredError;
        m_archiveBytes = fs::file_size(file, ignoredError);
    }

    void extractEntry(ArchiveReader& reader, std::uint64_t declaredSize, const fs::path& target)
    {
        if (++m_fileCount > limits::maxExtractedFileCount) {
            throw Error(
                defineMessage("import.archive_too_many_files",
                              "%1 exceeds the limit of %2 log files per archive. Extract it and import the directory.")
                    .arg(m_file, limits::maxExtractedFileCount));
        }
        checkExtractedSize(declaredSize, m_archiveBytes);
        std::error_code ignoredError;
        fs::create_directories(target.parent_path(), ignoredError);
        std::ofstream output(target, std::ios::binary);
        for (std::string bytes; output && !m_stopToken.stop_requested() && reader.readBlock(bytes); bytes.clear()) {
            // The ratio uses the compressed bytes read so far, so that a decompression bomb is rejected early.
            checkExtractedSize(bytes.size(), reader.getCompressedByteCount());
            m_extractedBytes += bytes.size();
            output << bytes;
        }
        if (!output.flush()) {
            throw Error(defineMessage("import.extraction_failed", "Cannot extract %1 to %2: %3")
                            .arg(m_file, target, describeErrno()));
        }
    }

    bool isEmpty() const { return m_extractedBytes == 0; }

private:
    void checkExtractedSize(std::uint64_t addedBytes, std::uint64_t compressedBytes) const
    {
        const std::uint64_t maxBytes =
            std::clamp(compressedBytes * limits::maxCompressionRatio, limits::ratioExemptBytes,
                       limits::maxExtractedMegabytes * limits::megabyte);
        if (addedBytes > maxBytes || m_extractedBytes > maxBytes - addedBytes) {
            throw Error(defineMessage("import.archive_too_large",
                                      "%1 decompresses to more than %2 MB, the limit for its compressed size. "
                                      "Extract it and import the result.")
                            .arg(m_file, maxBytes / limits::megabyte));
        }
    }

    const fs::path& m_file;
    const std::stop_token& m_stopToken;
    std::uint64_t m_archiveBytes = 0;
    std::uint64_t m_extractedBytes = 0;
    std::size_t m_fileCount = 0;
};

/// Empty for links, devices and paths that escape the archive's root.
fs::path getEntryPath(archive_entry* entry)
{
    const char* utf8Name = ::archive_entry_pathname_utf8(entry);
    const char* name = utf8Name ? utf8Name : ::archive_entry_pathname(entry);
    if (!name || ::archive_entry_filetype(entry) != AE_IFREG) {
        return {};
    }
    const fs::path path = fs::path(name).lexically_normal().relative_path();
    return path.has_filename() && std::ranges::find(path, "..") == path.end() ? path : fs::path();
}

std::string replaceAll(std::string text, std::string_view original, std::string_view replacement)
{
    for (std::size_t offset = 0; (offset = text.find(original, offset)) != std::string::npos;
         offset += replacement.size()) {
        text.replace(offset, original.size(), replacement);
    }
    return text;
}

} // namespace

std::string decompressHead(const fs::path& file, std::uint64_t maxByteCount)
{
    ArchiveReader reader(file, true);
    std::string head;
    try {
        for (bool hasMore = reader.readNextEntry(); hasMore && head.size() < maxByteCount;) {
            hasMore = reader.readBlock(head);
        }
    } catch (const CorruptArchiveError&) {
        // The error is reported when the whole file is read.
        head.resize(head.size() - std::min(head.size(), extractionBlockBytes));
    }
    return head.substr(0, maxByteCount);
}

ExtractedArchive::ExtractedArchive(fs::path file, const std::function<bool(const fs::path&)>& shouldExtract,
                                   const std::stop_token& stopToken)
    : m_file(std::move(file))
{
    const auto directory = std::make_shared<QTemporaryDir>();
    if (!directory->isValid()) {
        throw Error(defineMessage("import.extraction_failed", "Cannot extract %1 to %2: %3")
                        .arg(m_file, QDir::tempPath().toStdString(), directory->errorString().toStdString()));
    }
    m_directory = directory;
    m_contentPath = fs::canonical(directory->path().toStdString()) / getUncompressedName(m_file);
    const bool isSingleFile = isCompressed(m_file);
    ArchiveExtractor extractor(m_file, stopToken);
    ArchiveReader reader(m_file, isSingleFile);
    if (isSingleFile) {
        std::ofstream{m_contentPath};
    } else {
        fs::create_directory(m_contentPath);
    }
    try {
        for (archive_entry* entry = nullptr; !stopToken.stop_requested() && (entry = reader.readNextEntry());) {
            if (const fs::path path = getEntryPath(entry); isSingleFile || (!path.empty() && shouldExtract(path))) {
                extractor.extractEntry(reader, ::archive_entry_size(entry),
                                       isSingleFile ? m_contentPath : m_contentPath / path);
            }
        }
    } catch (const CorruptArchiveError& error) {
        if (extractor.isEmpty()) {
            throw;
        }
        m_warning = error.getMessage();
    }
}

fs::path ExtractedArchive::toArchivePath(const fs::path& path) const
{
    return replaceAll(path.native(), m_contentPath.native(), m_file.native());
}

Message ExtractedArchive::replaceTemporaryPath(Message message) const
{
    message.text = replaceAll(std::move(message.text), m_contentPath.native(), m_file.native());
    for (Message& argument : message.arguments) {
        argument = replaceTemporaryPath(std::move(argument));
    }
    return message;
}

} // namespace rundiff
