#include "core/store/rawfile.h"

#include "core/base/error.h"

#include <atomic>
#include <future>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rundiff {
namespace {

/// Writeback of one chunk overlaps with copying the next.
constexpr std::size_t writeChunkBytes = 4 << 20;
/// Concurrent fsync() calls share the file system's journal commits.
constexpr std::size_t maxConcurrentFlushCount = 16;

[[noreturn]] void throwWriteError(const std::filesystem::path& file)
{
    throw Error(defineMessage("store.write_failed", "Cannot write %1: %2").arg(file, describeErrno()));
}

[[noreturn]] void throwReadError(const std::filesystem::path& file)
{
    throw Error(defineMessage("store.read_failed", "Cannot read %1: %2").arg(file, describeErrno()));
}

void flushFile(const std::filesystem::path& file)
{
    const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
    // EINVAL: the file system does not support fsync() here, as some do not for directories.
    const bool isFlushed = descriptor >= 0 && (::fsync(descriptor) == 0 || errno == EINVAL);
    if (descriptor >= 0) {
        ::close(descriptor);
    }
    if (!isFlushed) {
        throwWriteError(file);
    }
}

} // namespace

RawFile::RawFile(std::filesystem::path file)
    : m_file(std::move(file)), m_descriptor(::open(m_file.c_str(), O_WRONLY | O_CLOEXEC))
{
    if (m_descriptor < 0) {
        throwWriteError(m_file);
    }
}

RawFile::RawFile(std::filesystem::path file, int descriptor)
    : m_file(std::move(file)), m_descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0))
{
    if (m_descriptor < 0) {
        throwReadError(m_file);
    }
}

RawFile::~RawFile()
{
    ::close(m_descriptor);
}

bool RawFile::read(std::uint64_t offset, std::span<std::byte> bytes) const
{
    for (ssize_t count = 1; count > 0 && !bytes.empty(); offset += count) {
        count = ::pread(m_descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0) {
            throwReadError(m_file);
        }
        bytes = bytes.subspan(count);
    }
    return bytes.empty();
}

void RawFile::write(std::uint64_t offset, std::span<const std::span<const std::byte>> chunks) const
{
    auto position = static_cast<off_t>(offset);
    off_t syncedPosition = position;
    for (std::span<const std::byte> chunk : chunks) {
        while (!chunk.empty()) {
            const ssize_t writtenBytes =
                ::pwrite(m_descriptor, chunk.data(), std::min(chunk.size(), writeChunkBytes), position);
            if (writtenBytes < 0) {
                throwWriteError(m_file);
            }
            chunk = chunk.subspan(writtenBytes);
            position += writtenBytes;
            if (position - syncedPosition >= static_cast<off_t>(writeChunkBytes)) {
                ::sync_file_range(m_descriptor, syncedPosition, position - syncedPosition, SYNC_FILE_RANGE_WRITE);
                syncedPosition = position;
            }
        }
    }
}

void makeDirectory(const std::filesystem::path& directory)
{
    std::error_code error;
    std::filesystem::create_directories(directory, error);
    if (error) {
        throw Error(
            defineMessage("store.create_directory_failed", "Cannot create directory %1: %2").arg(directory, error));
    }
}

void makePrivateDirectory(const std::filesystem::path& directory)
{
    makeDirectory(directory.parent_path());
    if (::mkdir(directory.c_str(), S_IRWXU) == 0) {
        return;
    }
    if (errno != EEXIST) {
        throw Error(defineMessage("store.create_directory_failed", "Cannot create directory %1: %2")
                        .arg(directory, describeErrno()));
    }
    // Copying the workspace may have changed the mode. Fails harmlessly on file systems without modes.
    ::chmod(directory.c_str(), S_IRWXU);
}

void moveFile(const std::filesystem::path& file, const std::filesystem::path& target)
{
    if (::rename(file.c_str(), target.c_str()) != 0) {
        throwWriteError(target);
    }
}

void flushToDisk(std::span<const std::filesystem::path> files)
{
    std::atomic<std::size_t> nextIndex = 0;
    const auto flushPendingFiles = [&] {
        for (std::size_t index = nextIndex++; index < files.size(); index = nextIndex++) {
            flushFile(files[index]);
        }
    };
    std::vector<std::future<void>> workers;
    for (std::size_t count = 1; count < std::min(files.size(), maxConcurrentFlushCount); ++count) {
        workers.push_back(std::async(std::launch::async, flushPendingFiles));
    }
    flushPendingFiles();
    for (std::future<void>& worker : workers) {
        worker.get();
    }
}

} // namespace rundiff
