#include "core/jobs/command/lockstep.h"

#include "core/base/error.h"
#include "core/command/commandline.h"
#include "core/store/filenames.h"

#include <fstream>

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

fs::path getRendezvousDirectory(const std::string& leaderId)
{
    return fs::absolute(fs::temp_directory_path()) / ("rundiff-" + leaderId);
}

int findFreePort()
{
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* genericAddress = reinterpret_cast<sockaddr*>(&address);
    const int descriptor = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool isBound =
        ::bind(descriptor, genericAddress, size) == 0 && ::getsockname(descriptor, genericAddress, &size) == 0;
    const Message reason = describeErrno();
    ::close(descriptor);
    if (!isBound) {
        throw Error(defineMessage("launch.no_free_port", "No free port for the lockstep follower: %1").arg(reason));
    }
    return ntohs(address.sin_port);
}

} // namespace

LockstepPeer::LockstepPeer(const JobSpec& spec)
    : m_directory(getRendezvousDirectory(spec.isLockstepLeader ? spec.id : spec.lockstepLeaderId)),
      m_role(spec.isLockstepLeader ? "leader" : "follower"),
      m_peerRole(spec.isLockstepLeader ? "follower" : "leader")
{
    ::mkdir(m_directory.c_str(), S_IRWXU);
    if (struct stat status{}; ::lstat(m_directory.c_str(), &status) != 0 || status.st_uid != ::geteuid()) {
        throw Error(defineMessage("launch.rendezvous_directory_failed",
                                  "Cannot create the lockstep directory %1. Check TMPDIR.")
                        .arg(m_directory));
    }
}

LockstepPeer::~LockstepPeer()
{
    std::ofstream(m_directory / (m_role + ".ended")).close();
    if (std::error_code ignoredError; fs::exists(m_directory / (m_peerRole + ".ended"), ignoredError)) {
        fs::remove_all(m_directory, ignoredError);
    }
}

void LockstepPeer::prepareCommand(CommandSpec& command) const
{
    command.probeOptions["lockstep_folder"] = m_directory.string();
    command.probeOptions["lockstep_side"] = m_role;
    if (m_role == "follower") {
        const int port = findFreePort();
        command.probeOptions["lockstep_port"] = std::int64_t{port};
        setLauncherPort(command.arguments, port);
    }
}

void LockstepPeer::removeRendezvousDirectory(const std::string& leaderId)
{
    // `leaderId` may come from an untrusted run file.
    if (std::error_code ignoredError; filenames::isId(leaderId)) {
        fs::remove_all(getRendezvousDirectory(leaderId), ignoredError);
    }
}

} // namespace rundiff
