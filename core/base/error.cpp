#include "core/base/error.h"

#include <cerrno>
#include <system_error>

namespace rundiff {
namespace {

constexpr std::pair<int, MessageTemplate> systemErrors[] = {
    {ENOENT, defineMessage("system.enoent", "No such file or directory")},
    {EACCES, defineMessage("system.eacces", "Permission denied")},
    {EPERM, defineMessage("system.eperm", "Operation not permitted")},
    {ENOSPC, defineMessage("system.enospc", "No space left on device")},
    {EDQUOT, defineMessage("system.edquot", "Disk quota exceeded")},
    {EROFS, defineMessage("system.erofs", "Read-only file system")},
    {EISDIR, defineMessage("system.eisdir", "Is a directory")},
    {ENOTDIR, defineMessage("system.enotdir", "Not a directory")},
    {EEXIST, defineMessage("system.eexist", "File exists")},
    {EFBIG, defineMessage("system.efbig", "File too large")},
    {ENAMETOOLONG, defineMessage("system.enametoolong", "File name too long")},
    {EMFILE, defineMessage("system.emfile", "Too many open files")},
    {EIO, defineMessage("system.eio", "Input/output error")},
    {EADDRINUSE, defineMessage("system.eaddrinuse", "Address already in use")},
};

} // namespace

Message toMessage(const std::error_code& code)
{
    for (const auto& [number, message] : systemErrors) {
        if (code == std::error_condition(number, std::generic_category())) {
            return message;
        }
    }
    return code.message();
}

Message toMessage(const std::exception& exception)
{
    const auto* error = dynamic_cast<const Error*>(&exception);
    return error ? error->getMessage() : Message(exception.what());
}

Message describeErrno()
{
    return toMessage(std::error_code(errno, std::generic_category()));
}

} // namespace rundiff
