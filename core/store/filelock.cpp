#include "core/store/filelock.h"

#include "core/base/error.h"

#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

Error makeLockError(const fs::path& file)
{
    const Message reason = describeErrno();
    return Error(defineMessage("store.lock_failed", "Cannot write to %1: %2").arg(file.parent_path(), reason));
}

} // namespace

std::optional<FileLock> FileLock::tryLock(const fs::path& file, int access, int operation)
{
    for (;;) {
        FileLock lock(::open(file.c_str(), access | O_CLOEXEC, 0666));
        struct stat lockedStatus{};
        if (lock.m_descriptor < 0 || TEMP_FAILURE_RETRY(::flock(lock.m_descriptor, operation)) != 0 ||
            ::fstat(lock.m_descriptor, &lockedStatus) != 0) {
            return std::nullopt;
        }
        // The previous holder may have removed the file.
        if (struct stat pathStatus{};
            ::stat(file.c_str(), &pathStatus) == 0 && pathStatus.st_ino == lockedStatus.st_ino) {
            return lock;
        }
    }
}

FileLock FileLock::acquire(const fs::path& file)
{
    std::optional<FileLock> lock = tryLock(file, O_RDWR | O_CREAT, LOCK_EX);
    if (!lock) {
        throw makeLockError(file);
    }
    return *std::move(lock);
}

std::optional<FileLock> FileLock::acquireWithTimeout(const fs::path& file, std::chrono::milliseconds timeout)
{
    constexpr std::chrono::milliseconds retryInterval(5);
    for (; timeout.count() >= 0; timeout -= retryInterval) {
        if (std::optional<FileLock> lock = tryLock(file, O_RDWR | O_CREAT, LOCK_EX | LOCK_NB)) {
            return lock;
        }
        if (errno != EWOULDBLOCK) {
            throw makeLockError(file);
        }
        std::this_thread::sleep_for(retryInterval);
    }
    return std::nullopt;
}

std::optional<FileLock> FileLock::tryAcquireExisting(const fs::path& file)
{
    return tryLock(file, O_RDWR, LOCK_EX | LOCK_NB);
}

bool FileLock::isHeld(const fs::path& file)
{
    return !tryLock(file, O_RDONLY, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;
}

FileLock::~FileLock()
{
    if (m_descriptor >= 0) {
        ::close(m_descriptor);
    }
}

} // namespace rundiff
