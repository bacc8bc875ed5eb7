// The options of one replay pass. resources/probe/rundiff_probe/replay/options.py documents the fields.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rundiff::replay {

/// From B's name to A's.
using NameMap = std::map<std::string, std::string>;

/// Which module calls are boundaries, in A's names.
struct ModuleSelection {
    std::optional<std::vector<std::string>> selectedModules;
    std::vector<std::string> mergedModules;
};

struct ReproducerOptions {
    std::string module;
    bool isBackward = false;
    bool usesFirstSample = false;
    std::filesystem::path expectedFile;
    /// Empty on the side that writes `expectedFile`.
    std::filesystem::path outputDirectory;
};

struct PassOptions {
    std::filesystem::path directory;
    std::int64_t step = 0;
    std::string stepUnit;
    std::filesystem::path referenceDirectory;
    std::filesystem::path fp32Directory;
    bool storesTensors = false;
    bool isFp32 = false;
    bool isReferenceScript = false;
    /// Both are empty if the names are equal.
    NameMap moduleNames;
    NameMap parameterNames;
    ModuleSelection selection;
    std::int64_t diskBudget = 0;
    std::vector<std::string> operatorModules;
    std::optional<ReproducerOptions> reproducer;
};

/// Creates `options.directory`, and returns the path of the JSON file in it. Throws Error.
std::filesystem::path writePassOptions(const PassOptions& options);

} // namespace rundiff::replay
