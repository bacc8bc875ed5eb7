#include "core/ingest/inputguard.h"

#include "core/base/error.h"
#include "core/ingest/sourceimport.h"

#include <algorithm>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

bool areEquivalentPaths(const fs::path& first, const fs::path& second)
{
    std::error_code errorCode;
    return fs::equivalent(first, second, errorCode);
}

bool isInputFile(const fs::path& input, const fs::path& file, const Workspace& workspace)
{
    if (std::error_code errorCode; !fs::is_directory(input, errorCode)) {
        return areEquivalentPaths(input, file);
    }
    const auto isTargetFile = [&](const fs::path& candidate) { return areEquivalentPaths(candidate, file); };
    return std::ranges::any_of(findRuns({input}, workspace.getJobsDirectory()).runs, [&](const RunSource& source) {
        return std::ranges::any_of(source.logs, isTargetFile, &LogFile::path) ||
               std::ranges::any_of(source.settingsFiles, isTargetFile);
    });
}

bool isImportedLog(const fs::path& file, const Workspace& workspace)
{
    const std::vector<RunSource> sources = findRuns({file}, workspace.getJobsDirectory()).runs;
    const SourceImporter importer(workspace, sources);
    for (std::size_t index = 0; index < sources.size(); ++index) {
        if (!importer.listStoredRuns(index).empty()) {
            return true;
        }
    }
    return false;
}

} // namespace

void requireNotInput(const fs::path& output, const Workspace& workspace, const std::vector<fs::path>& inputs)
{
    std::error_code errorCode;
    if (fs::is_regular_file(output, errorCode) &&
        (isImportedLog(fs::weakly_canonical(output), workspace) ||
         std::ranges::any_of(inputs, [&](const fs::path& input) { return isInputFile(input, output, workspace); }))) {
        throw Error(
            defineMessage("launch.output_is_input", "%1 is an input file of a run. Choose a different output path.")
                .arg(output));
    }
}

} // namespace rundiff
