// Preloaded into a recorded command: logs the files that it writes, and in a rerun blocks changes to protected files.
//
// RUNDIFF_WRITES is the log's path. Each record is "KIND SIZE PATH" and a zero byte. KIND is one of:
//
//   w  created or truncated         m  renamed to PATH (a file or a directory)
//   a  appended to at offset SIZE   x  change blocked
//   u  updated in place             t  temporary file that a raw system call will rename; SIZE is its inode
//   e  program not started; PATH is "/" and its name
//
// This code runs in signal handlers and between fork and exec, so it must not lock or allocate.
#include "app/supervisor/environment.h"
#include "app/supervisor/filesystem.h"
#include "app/supervisor/interposition.h"
#include "app/supervisor/protection.h"
#include "core/supervision/unprotectedprograms.h"

#include <cstdarg>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include <sys/stat.h>

namespace {

using namespace rundiff::preload;

void logWrite(char kind, int descriptor)
{
    const ErrnoGuard errnoGuard;
    struct stat status{};
    if (getWriteLogPath() && ::fstat(descriptor, &status) == 0 &&
        (S_ISREG(status.st_mode) || kind == 'x' || (kind == 'm' && S_ISDIR(status.st_mode)))) {
        const PathBuffer record =
            formatPath("%c %jd %s", kind, kind == 't' ? static_cast<intmax_t>(status.st_ino) : status.st_size,
                       resolvePath(descriptor).data());
        appendToWriteLog(record.data());
    }
}

/// Sets errno if it returns true.
bool refuseChange(int descriptor, FileChange change)
{
    const int error = errno;
    const bool isRefused = !requestChange(descriptor, change);
    if (isRefused) {
        logWrite('x', descriptor);
    }
    errno = isRefused ? EACCES : error;
    return isRefused;
}

/// `linkFlag` is O_NOFOLLOW or 0.
bool refuseReplacement(int directory, const char* path, int linkFlag = O_NOFOLLOW)
{
    return getProtectionSetting() &&
           refuseChange(File(directory, path, O_PATH | linkFlag).getDescriptor(), FileChange::Replace);
}

/// Only an empty directory can be removed, so there is nothing in one to protect.
bool refuseRemoval(int directory, const char* path)
{
    return getProtectionSetting() && !File(directory, path, O_PATH | O_NOFOLLOW | O_DIRECTORY).isOpen() &&
           refuseReplacement(directory, path);
}

/// safetensors 0.8 writes ".tmpXXXXXX" and renames it with a raw system call, which no wrapper sees.
bool isTemporaryCheckpoint(const char* path)
{
    const std::string_view name = findFileName(path);
    return name.starts_with(".tmp") && name.size() == std::strlen(".tmpXXXXXX");
}

/// Its target is unknown, so it is refused beside any protected .safetensors file.
bool refuseTemporaryCheckpoint(int directory, const char* path)
{
    const PathBuffer parent = formatPath("%.*s.", static_cast<int>(findFileName(path) - path), path);
    return !testAllEntries(directory, parent.data(), [](std::string_view sibling, int descriptor) {
        return !sibling.ends_with(".safetensors") || !refuseChange(descriptor, FileChange::Replace);
    });
}

template <typename Open>
int interceptOpen(int directory, const char* path, int flags, const Open& open)
{
    if ((flags & O_ACCMODE) == O_RDONLY && (flags & (O_TRUNC | O_CREAT)) == 0) {
        return open();
    }
    const bool isWritable = (flags & O_ACCMODE) != O_RDONLY;
    bool isCreated = false;
    if (getProtectionSetting()) {
        const File existingFile(directory, path, O_PATH);
        isCreated = !existingFile.isOpen() && errno == ENOENT;
        const FileChange change = flags & O_TRUNC                     ? FileChange::Replace
                                  : isWritable && !(flags & O_APPEND) ? FileChange::Update
                                                                      : FileChange::Append;
        // With O_EXCL the caller expects EEXIST.
        const bool isExclusive = (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL);
        if (isExclusive ? isTemporaryCheckpoint(path) && refuseTemporaryCheckpoint(directory, path)
                        : refuseChange(existingFile.getDescriptor(), change)) {
            return -1;
        }
    }
    const int descriptor = open();
    if (descriptor >= 0 && isCreated) {
        registerCreatedFile(descriptor);
    }
    if (descriptor >= 0 && isWritable) {
        logWrite(flags & (O_TRUNC | O_EXCL) ? 'w' : flags & O_APPEND ? 'a' : 'u', descriptor);
        if (flags & O_EXCL && isTemporaryCheckpoint(path)) {
            logWrite('t', descriptor);
        }
    }
    return descriptor;
}

template <typename Open>
FILE* interceptStreamOpen(const char* path, const char* mode, const Open& open)
{
    const int flags = mode[0] == 'w'           ? O_WRONLY | O_CREAT | (std::strchr(mode, 'x') ? O_EXCL : O_TRUNC)
                      : mode[0] == 'a'         ? O_WRONLY | O_CREAT | O_APPEND
                      : std::strchr(mode, '+') ? O_RDWR
                                               : O_RDONLY;
    FILE* stream = nullptr;
    interceptOpen(AT_FDCWD, path, flags, [&] { return (stream = open()) ? ::fileno(stream) : -1; });
    return stream;
}

template <typename Rename>
int interceptRename(int sourceDirectory, const char* source, int targetDirectory, const char* target, unsigned flags,
                    const Rename& rename)
{
    if (refuseReplacement(sourceDirectory, source) ||
        (flags & RENAME_EXCHANGE ? refuseReplacement(targetDirectory, target)
                                 : !(flags & RENAME_NOREPLACE) && refuseRemoval(targetDirectory, target)) ||
        rename() != 0) {
        return -1;
    }
    // Renaming a symbolic link does not make the files behind it the job's own.
    logWrite('m', File(targetDirectory, target, O_PATH | O_NOFOLLOW).getDescriptor());
    return 0;
}

} // namespace

#define MODE_AFTER(flags)                                                                                              \
    va_list variadicArguments;                                                                                         \
    va_start(variadicArguments, flags);                                                                                \
    const mode_t mode =                                                                                                \
        (flags) & O_CREAT || ((flags) & O_TMPFILE) == O_TMPFILE ? va_arg(variadicArguments, mode_t) : 0;               \
    va_end(variadicArguments)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,readability-identifier-naming):
// the C library's names are reserved ones.
extern "C" {

int open(const char* path, int flags, ...)
{
    MODE_AFTER(flags);
    return interceptOpen(AT_FDCWD, path, flags, [&] { return ORIGINAL(open)(path, flags, mode); });
}

int openat(int directory, const char* path, int flags, ...)
{
    MODE_AFTER(flags);
    return interceptOpen(directory, path, flags, [&] { return ORIGINAL(openat)(directory, path, flags, mode); });
}

int creat(const char* path, mode_t mode)
{
    return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

// Programs that were built with _FORTIFY_SOURCE call these two.
int __open_2(const char* path, int flags)
{
    return open(path, flags, 0);
}

int __openat_2(int directory, const char* path, int flags)
{
    return openat(directory, path, flags, 0);
}

FILE* fopen(const char* path, const char* mode)
{
    return interceptStreamOpen(path, mode, [&] { return ORIGINAL(fopen)(path, mode); });
}

FILE* freopen(const char* path, const char* mode, FILE* stream)
{
    return interceptStreamOpen(path ? path : resolvePath(::fileno(stream)).data(), mode,
                               [&] { return ORIGINAL(freopen)(path, mode, stream); });
}

int mkostemps(char* pattern, int suffixLength, int flags)
{
    const int descriptor = ORIGINAL(mkostemps)(pattern, suffixLength, flags);
    registerCreatedFile(descriptor);
    return descriptor;
}

int mkostemp(char* pattern, int flags)
{
    return mkostemps(pattern, 0, flags);
}

int mkstemps(char* pattern, int suffixLength)
{
    return mkostemps(pattern, suffixLength, 0);
}

int mkstemp(char* pattern)
{
    return mkostemps(pattern, 0, 0);
}

int truncate(const char* path, off_t size) noexcept
{
    return refuseReplacement(AT_FDCWD, path, 0) ? -1 : ORIGINAL(truncate)(path, size);
}

int ftruncate(int descriptor, off_t size) noexcept
{
    // Growing loses nothing. DataLoader workers grow a shm_open() file for each tensor, and before Linux 5.18 that has
    // no birth time, so each would get a backup.
    struct stat status{};
    const bool isShrinking = ::fstat(descriptor, &status) == 0 && size < status.st_size;
    return isShrinking && refuseChange(descriptor, FileChange::Update) ? -1 : ORIGINAL(ftruncate)(descriptor, size);
}

// On 64-bit systems they are the same functions.
int open64(const char* path, int flags, ...) __attribute__((alias("open")));
int openat64(int directory, const char* path, int flags, ...) __attribute__((alias("openat")));
int creat64(const char* path, mode_t mode) __attribute__((alias("creat")));
int __open64_2(const char* path, int flags) __attribute__((alias("__open_2")));
int __openat64_2(int directory, const char* path, int flags) __attribute__((alias("__openat_2")));
FILE* fopen64(const char* path, const char* mode) __attribute__((alias("fopen")));
FILE* freopen64(const char* path, const char* mode, FILE* stream) __attribute__((alias("freopen")));
int mkostemps64(char* pattern, int suffixLength, int flags) __attribute__((alias("mkostemps")));
int mkostemp64(char* pattern, int flags) __attribute__((alias("mkostemp")));
int mkstemps64(char* pattern, int suffixLength) __attribute__((alias("mkstemps")));
int mkstemp64(char* pattern) __attribute__((alias("mkstemp")));
int truncate64(const char* path, off64_t size) noexcept __attribute__((alias("truncate")));
int ftruncate64(int descriptor, off64_t size) noexcept __attribute__((alias("ftruncate")));

int rename(const char* source, const char* target) noexcept
{
    return interceptRename(AT_FDCWD, source, AT_FDCWD, target, 0, [&] { return ORIGINAL(rename)(source, target); });
}

int renameat(int sourceDirectory, const char* source, int targetDirectory, const char* target) noexcept
{
    return interceptRename(sourceDirectory, source, targetDirectory, target, 0,
                           [&] { return ORIGINAL(renameat)(sourceDirectory, source, targetDirectory, target); });
}

int renameat2(int sourceDirectory, const char* source, int targetDirectory, const char* target, unsigned flags) noexcept
{
    return interceptRename(sourceDirectory, source, targetDirectory, target, flags, [&] {
        return static_cast<int>(::syscall(SYS_renameat2, sourceDirectory, source, targetDirectory, target, flags));
    });
}

int unlink(const char* path) noexcept
{
    return refuseRemoval(AT_FDCWD, path) ? -1 : ORIGINAL(unlink)(path);
}

int unlinkat(int directory, const char* path, int flags) noexcept
{
    return refuseRemoval(directory, path) ? -1 : ORIGINAL(unlinkat)(directory, path, flags);
}

int remove(const char* path) noexcept
{
    return refuseRemoval(AT_FDCWD, path) ? -1 : ORIGINAL(remove)(path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,readability-identifier-naming)
