#include "core/jobs/command/fileprotection.h"

#include "core/base/error.h"
#include "core/plan/protectioncheck.h"
#include "core/store/rawfile.h"

#include <algorithm>
#include <format>
#include <fstream>
#include <iterator>
#include <vector>

#include <sys/stat.h>
#include <unistd.h>

namespace rundiff {

Message describeProtectionError(const WrittenFiles& writtenFiles)
{
    if (!writtenFiles.getRefusedPaths().empty()) {
        return defineMessage(
                   "job.overwrite_blocked",
                   "The rerun was blocked from overwriting the existing file %1. Change its output path, or pass --overwrite.")
            .arg(*writtenFiles.getRefusedPaths().begin());
    }
    return writtenFiles.getRefusedProgram().empty() ? Message()
                                                    : describeUnprotectedProgram(writtenFiles.getRefusedProgram());
}

std::string prepareFileProtection(const Workspace& workspace, const CommandSpec& command, const JobDirectory& directory)
{
    namespace fs = std::filesystem;
    const auto throwWriteError = [](const fs::path& path) {
        throw Error(defineMessage("launch.write_failed", "Cannot write %1: %2").arg(path, describeErrno()));
    };
    std::vector<std::string> exemptFiles = command.overwritableFiles;
    for (const std::string& id : command.earlierJobIds) {
        if (const auto entry = workspace.findById(id)) {
            std::ranges::move(Workspace::loadInfo(*entry).command.writtenFiles, std::back_inserter(exemptFiles));
        }
    }
    const fs::path markerDirectory = directory.getPath() / "unprotected";
    makeDirectory(markerDirectory);
    for (const std::string& file : exemptFiles) {
        if (struct stat status{};
            ::stat(file.c_str(), &status) == 0 &&
            !std::ofstream(markerDirectory / std::format("{}-{}", status.st_dev, status.st_ino))) {
            throwWriteError(markerDirectory);
        }
    }
    if (::symlink(fs::weakly_canonical(command.workingDirectory).c_str(), (directory.getPath() / "cwd").c_str()) != 0) {
        throwWriteError(directory.getPath());
    }
    const std::chrono::nanoseconds startTime = std::chrono::system_clock::now().time_since_epoch();
    return std::format("{}:{}", startTime.count(), directory.getPath().native());
}

} // namespace rundiff
