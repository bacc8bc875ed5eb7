#include "app/supervisor/protection.h"

#include "app/supervisor/environment.h"
#include "app/supervisor/filesystem.h"
#include "core/supervision/cachepaths.h"

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

namespace rundiff::preload {
namespace {

const char* getJobDirectory()
{
    return std::strchr(getProtectionSetting(), ':') + 1;
}

bool hasSuffix(std::string_view path, std::initializer_list<std::string_view> suffixes)
{
    return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return path.ends_with(suffix); });
}

bool isInside(const char* path, std::string_view directory)
{
    directory.remove_suffix(directory.ends_with('/') ? 1 : 0);
    return !directory.empty() && std::string_view(path).starts_with(directory) && path[directory.size()] == '/';
}

PathBuffer makeMarkerPath(const struct stat& status)
{
    return formatPath("%s/unprotected/%ju-%ju", getJobDirectory(), std::uintmax_t{status.st_dev},
                      std::uintmax_t{status.st_ino});
}

bool wasCreatedAfterStart(int descriptor)
{
    // The C library of older systems has no statx().
    struct statx status{};
    constexpr long long nanosecondsPerSecond = 1'000'000'000;
    return ::syscall(SYS_statx, descriptor, "", AT_EMPTY_PATH, STATX_BTIME, &status) == 0 &&
           (status.stx_mask & STATX_BTIME) != 0 &&
           status.stx_btime.tv_sec * nanosecondsPerSecond + status.stx_btime.tv_nsec >=
               std::strtoll(getProtectionSetting(), nullptr, 10);
}

bool isOwnFile(int descriptor, const struct stat& status)
{
    return wasCreatedAfterStart(descriptor) || ::access(makeMarkerPath(status).data(), F_OK) == 0;
}

void markAsOwnFile(const struct stat& status)
{
    const File marker(AT_FDCWD, makeMarkerPath(status).data(), O_WRONLY | O_CREAT);
}

/// Whether a variable such as TRITON_CACHE_DIR names a directory above `path`, but not above `workingDirectory`.
bool isInConfiguredCache(const char* path, const char* workingDirectory)
{
    for (char** entry = environ; entry && *entry; ++entry) {
        const char* equalsSign = std::strchr(*entry, '=');
        const std::string_view name(*entry, equalsSign ? equalsSign - *entry : 0);
        if ((name.find("CACHE") != name.npos || hasSuffix(name, {"HF_HOME", "TORCH_HOME", "TORCH_EXTENSIONS_DIR"})) &&
            isInside(path, equalsSign + 1) && !isInside(formatPath("%s/", workingDirectory).data(), equalsSign + 1)) {
            return true;
        }
    }
    return false;
}

bool isCacheFile(const char* path)
{
    if (hasSuffix(path, {".pt", ".pth", ".ckpt", ".safetensors"})) {
        return false;
    }
    // A project may itself lie below a directory such as .cache.
    const PathBuffer workingDirectory = readLink(AT_FDCWD, formatPath("%s/cwd", getJobDirectory()).data());
    const std::size_t skippedLength =
        isInside(path, workingDirectory.data()) ? std::strlen(workingDirectory.data()) : 0;
    return isInCacheDirectory(path + skippedLength) || isInConfiguredCache(path, workingDirectory.data());
}

bool isSqliteDatabase(const char* path)
{
    constexpr std::string_view magic = "SQLite format 3";
    std::array<char, magic.size()> header{};
    const File file(AT_FDCWD, path, O_RDONLY);
    return ::read(file.getDescriptor(), header.data(), header.size()) == std::ssize(header) &&
           std::string_view(header.data(), header.size()) == magic;
}

/// Whether ordinary scripts change a file like `path` as a side effect, and would fail if they could not.
bool isProgramState(const char* path, const struct stat& status, FileChange change)
{
    return S_ISLNK(status.st_mode) || status.st_size == 0 || isCacheFile(path) ||
           hasSuffix(path, {".lock", "/lock.mdb", "-journal", "-wal", "-shm"}) ||
           (change == FileChange::Update && isSqliteDatabase(path));
}

void makeParentDirectories(PathBuffer path)
{
    for (char* slash = path.data(); (slash = std::strchr(slash + 1, '/')) != nullptr;) {
        *slash = '\0';
        ::mkdir(path.data(), S_IRWXU);
        *slash = '/';
    }
}

bool copyFile(const char* sourcePath, const char* targetPath)
{
    const File source(AT_FDCWD, sourcePath, O_RDONLY);
    const File target(AT_FDCWD, targetPath, O_WRONLY | O_CREAT | O_TRUNC);
    constexpr std::size_t chunkSize = 1 << 30;
    ssize_t copiedSize = ::ioctl(target.getDescriptor(), FICLONE, source.getDescriptor()) == 0 ? 0 : 1;
    while (copiedSize > 0) {
        copiedSize = TEMP_FAILURE_RETRY(::sendfile(target.getDescriptor(), source.getDescriptor(), nullptr, chunkSize));
    }
    return copiedSize == 0;
}

bool backUpFile(int descriptor, const char* path, const struct stat& status)
{
    const PathBuffer backupPath = formatPath("%s/backup%s", getJobDirectory(), path);
    makeParentDirectories(backupPath);
    if (S_ISLNK(status.st_mode)) {
        return ::symlink(readLink(descriptor, "").data(), backupPath.data()) == 0 || errno == EEXIST;
    }
    // If several ranks copy the file, the first complete copy is kept: no rank has modified the file before then.
    const PathBuffer temporaryPath = formatPath("%s/backup-%ld", getJobDirectory(), ::syscall(SYS_gettid));
    const bool isCopied = copyFile(path, temporaryPath.data()) &&
                          (::link(temporaryPath.data(), backupPath.data()) == 0 || errno == EEXIST);
    ::syscall(SYS_unlinkat, AT_FDCWD, temporaryPath.data(), 0);
    return isCopied;
}

bool requestFileChange(int descriptor, const struct stat& status, FileChange change)
{
    if (change == FileChange::Append && status.st_size > 0) {
        return true;
    }
    const PathBuffer path = resolvePath(descriptor);
    if (isInside(path.data(), "/proc") || isInside(path.data(), "/sys") || isOwnFile(descriptor, status)) {
        return true;
    }
    if (!isProgramState(path.data(), status, change) || !backUpFile(descriptor, path.data(), status)) {
        return false;
    }
    markAsOwnFile(status);
    return true;
}

} // namespace

bool requestChange(int descriptor, FileChange change)
{
    struct stat status{};
    if (!getProtectionSetting() || ::fstat(descriptor, &status) != 0 || status.st_nlink == 0) {
        return true;
    }
    if (S_ISDIR(status.st_mode)) {
        return change != FileChange::Replace || testAllEntries(descriptor, ".", [&](std::string_view, int entry) {
                   return requestChange(entry, change);
               });
    }
    return (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode)) || requestFileChange(descriptor, status, change);
}

void registerCreatedFile(int descriptor)
{
    const ErrnoGuard errnoGuard;
    if (struct stat status{};
        getProtectionSetting() && ::fstat(descriptor, &status) == 0 && !wasCreatedAfterStart(descriptor)) {
        markAsOwnFile(status);
    }
}

} // namespace rundiff::preload
