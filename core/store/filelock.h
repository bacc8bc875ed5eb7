// An inter-process lock that is released when its holder exits or is killed.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <utility>

namespace rundiff {

/// The holder may remove the file.
class FileLock {
public:
    /// Waits for the lock on `file`, which it creates. Throws Error if it cannot.
    static FileLock acquire(const std::filesystem::path& file);
    /// As acquire(), but returns nullopt after `timeout`.
    static std::optional<FileLock> acquireWithTimeout(const std::filesystem::path& file,
                                                      std::chrono::milliseconds timeout);
    /// Returns nullopt if the lock is held, or if `file` is missing or not writable.
    static std::optional<FileLock> tryAcquireExisting(const std::filesystem::path& file);
    static bool isHeld(const std::filesystem::path& file);

    FileLock(FileLock&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
    FileLock& operator=(FileLock&&) = delete;
    ~FileLock();

private:
    explicit FileLock(int descriptor) : m_descriptor(descriptor) {}

    /// `access` is passed to open() and `operation` to flock(). Sets errno if it returns nullopt.
    static std::optional<FileLock> tryLock(const std::filesystem::path& file, int access, int operation);

    int m_descriptor;
};

} // namespace rundiff
