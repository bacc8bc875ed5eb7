// An LD_PRELOAD library that counts the calls that modify files under a directory, and injects a fault at one of them.
//
// FAULT_DIRECTORY is the directory, and FAULT_CALL_NUMBER the 1-based call number. FAULT_KIND is `kill`, or the errno
// of that call and all later calls in every process. With ENOSPC, renames and removals still succeed. The file
// FAULT_FLAG_FILE exists while the fault is active, and FAULT_COUNT_FILE grows by one byte per call.
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace {

enum class Change { None, Allocates, Modifies };

std::atomic<long> callCount;
/// Set only in the first process; child processes do not count calls.
long faultCallNumber = -1;

[[gnu::constructor]] void readFaultCallNumber()
{
    if (const char* callNumberText = std::getenv("FAULT_CALL_NUMBER")) {
        faultCallNumber = std::strtol(callNumberText, nullptr, 10);
        ::unsetenv("FAULT_CALL_NUMBER");
    }
}

void appendByte(const char* variable)
{
    const long file = ::syscall(SYS_openat, AT_FDCWD, std::getenv(variable), O_WRONLY | O_CREAT | O_APPEND, 0600);
    ::syscall(SYS_write, file, "x", 1);
    ::syscall(SYS_close, file);
}

bool injectFault(const char* path, Change change)
{
    const char* directory = std::getenv("FAULT_DIRECTORY");
    const char* fault = std::getenv("FAULT_KIND");
    if (change == Change::None || !directory || !fault || std::strncmp(path, directory, std::strlen(directory)) != 0) {
        return false;
    }
    const int savedErrno = errno;
    const int error = static_cast<int>(std::strtol(fault, nullptr, 10));
    if (faultCallNumber >= 0) {
        appendByte("FAULT_COUNT_FILE");
    }
    if (++callCount == faultCallNumber) {
        error == 0 ? static_cast<void>(::kill(::getpid(), SIGKILL)) : appendByte("FAULT_FLAG_FILE");
    }
    const char* flagPath = std::getenv("FAULT_FLAG_FILE");
    const bool isFailing =
        flagPath && ::access(flagPath, F_OK) == 0 && (error != ENOSPC || change == Change::Allocates);
    errno = isFailing ? error : savedErrno;
    return isFailing;
}

bool injectFault(int file, Change change)
{
    std::array<char, 32> link{};
    std::array<char, PATH_MAX> path{};
    std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", file);
    return ::readlink(link.data(), path.data(), path.size() - 1) > 0 && injectFault(path.data(), change);
}

bool pathExists(const char* path)
{
    return ::access(path, F_OK) == 0;
}

Change classifyOpen(const char* path, bool isWrite)
{
    return !isWrite ? Change::None : pathExists(path) ? Change::Modifies : Change::Allocates;
}

} // namespace

#define NEXT(function) reinterpret_cast<decltype(&::function)>(::dlsym(RTLD_NEXT, #function))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones.
extern "C" {

int open(const char* path, int flags, ...)
{
    va_list variadicArguments;
    va_start(variadicArguments, flags);
    const mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(variadicArguments, mode_t) : 0;
    va_end(variadicArguments);
    const bool isWrite = (flags & O_ACCMODE) != O_RDONLY && (flags & O_CREAT || pathExists(path));
    return injectFault(path, classifyOpen(path, isWrite)) ? -1 : NEXT(open)(path, flags, mode);
}

FILE* fopen(const char* path, const char* mode)
{
    return injectFault(path, classifyOpen(path, mode[0] != 'r')) ? nullptr : NEXT(fopen)(path, mode);
}

ssize_t write(int file, const void* bytes, size_t size)
{
    return injectFault(file, Change::Allocates) ? -1 : NEXT(write)(file, bytes, size);
}

ssize_t writev(int file, const iovec* buffers, int count)
{
    return injectFault(file, Change::Allocates) ? -1 : NEXT(writev)(file, buffers, count);
}

ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset)
{
    return injectFault(file, Change::Allocates) ? -1 : NEXT(pwrite)(file, bytes, size, offset);
}

ssize_t sendfile(int file, int from, off_t* offset, size_t size) noexcept
{
    return injectFault(file, Change::Allocates) ? -1 : NEXT(sendfile)(file, from, offset, size);
}

int fsync(int file)
{
    return injectFault(file, Change::Modifies) ? -1 : NEXT(fsync)(file);
}

int mkdir(const char* path, mode_t mode) noexcept
{
    return !pathExists(path) && injectFault(path, Change::Allocates) ? -1 : NEXT(mkdir)(path, mode);
}

int symlink(const char* target, const char* path) noexcept
{
    return injectFault(path, Change::Allocates) ? -1 : NEXT(symlink)(target, path);
}

int rename(const char* from, const char* to) noexcept
{
    return injectFault(to, Change::Modifies) ? -1 : NEXT(rename)(from, to);
}

int remove(const char* path) noexcept
{
    return injectFault(path, Change::Modifies) ? -1 : NEXT(remove)(path);
}

int unlinkat(int directory, const char* path, int flags) noexcept
{
    return (path[0] == '/' ? injectFault(path, Change::Modifies) : injectFault(directory, Change::Modifies))
               ? -1
               : NEXT(unlinkat)(directory, path, flags);
}

int utimensat(int directory, const char* path, const timespec* times, int flags) noexcept
{
    return injectFault(path, Change::Modifies) ? -1 : NEXT(utimensat)(directory, path, times, flags);
}

// On 64-bit systems they are the same functions.
int open64(const char* path, int flags, ...) __attribute__((alias("open")));
FILE* fopen64(const char* path, const char* mode) __attribute__((alias("fopen")));
ssize_t pwrite64(int file, const void* bytes, size_t size, off_t offset) __attribute__((alias("pwrite")));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
