// File access for the preloaded library that bypasses its own wrappers. All of it is async-signal-safe.
#pragma once

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <string_view>

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace rundiff::preload {

using PathBuffer = std::array<char, PATH_MAX>;

/// Formats as snprintf() does. The result is empty, and so names no file, if it does not fit.
template <typename... Arguments>
PathBuffer formatPath(const char* format, Arguments... arguments)
{
    PathBuffer path{};
    if (std::snprintf(path.data(), path.size(), format, arguments...) >= PATH_MAX) {
        path.front() = '\0';
    }
    return path;
}

/// Restores errno at the end of its scope.
class ErrnoGuard {
public:
    ErrnoGuard() = default;
    ErrnoGuard(const ErrnoGuard&) = delete;
    ErrnoGuard& operator=(const ErrnoGuard&) = delete;
    ~ErrnoGuard() { errno = m_error; }

private:
    int m_error = errno;
};

class File {
public:
    /// With the arguments of openat().
    File(int directory, const char* path, int flags)
        : m_descriptor(static_cast<int>(::syscall(SYS_openat, directory, path, flags | O_CLOEXEC, 0600)))
    {
    }
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File()
    {
        if (isOpen()) {
            ::close(m_descriptor);
        }
    }

    bool isOpen() const { return m_descriptor >= 0; }
    int getDescriptor() const { return m_descriptor; }

private:
    int m_descriptor;
};

inline PathBuffer readLink(int directory, const char* link)
{
    PathBuffer target{};
    [[maybe_unused]] const ssize_t length = ::readlinkat(directory, link, target.data(), target.size() - 1);
    return target;
}

/// The absolute path of an open file.
inline PathBuffer resolvePath(int descriptor)
{
    std::array<char, 32> link{};
    std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
    return readLink(AT_FDCWD, link.data());
}

/// Whether the directory is readable and `predicate(name, descriptor)` is true for each entry. Does not follow links.
template <typename Predicate>
bool testAllEntries(int parent, const char* path, const Predicate& predicate)
{
    const File directory(parent, path, O_RDONLY | O_DIRECTORY);
    alignas(dirent64) std::array<char, sizeof(dirent64)> buffer{};
    long size = 0;
    while ((size = ::syscall(SYS_getdents64, directory.getDescriptor(), buffer.data(), buffer.size())) > 0) {
        for (long offset = 0; offset < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + offset);
            offset += entry->d_reclen;
            const std::string_view name = entry->d_name;
            if (name != "." && name != ".." &&
                !predicate(name, File(directory.getDescriptor(), entry->d_name, O_PATH | O_NOFOLLOW).getDescriptor())) {
                return false;
            }
        }
    }
    return size == 0;
}

} // namespace rundiff::preload
