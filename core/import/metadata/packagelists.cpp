#include "core/import/metadata/packagelists.h"

#include "core/import/io/textfile.h"

#include <re2/re2.h>

namespace rundiff {
namespace {

std::string normalizePackageName(std::string_view rawName)
{
    std::string name = toLowerCase(rawName);
    std::replace_if(name.begin() + !name.empty(), name.end(), [](char c) { return c == '_' || c == '.'; }, '-');
    return name == "pytorch" ? "torch" : name;
}

/// "a==1", "a=1=build", "a>=1", "a @ URL", or the columns of "pip list" and "conda list".
bool addPackage(std::string_view line, Properties& packages)
{
    static const RE2 entryPattern(
        R"((?:\S+::)?(\w[\w.-]*)(?:\[.*\])?(?:\s*={1,3}\s*([\w.+!*-]+)(?:=\S*)?|\s+(\d[\w.+!-]*)(?:\s.*)?)"
        R"(|\s*([<>~!]=?[^;#]*[^;#\s])|\s+@\s+(\S+))\s*(?:[;#\\].*)?)");
    std::string_view name;
    std::string_view pinnedVersion;
    std::string_view listedVersion;
    std::string_view versionRange;
    std::string_view url;
    if (!RE2::FullMatch(line, entryPattern, &name, &pinnedVersion, &listedVersion, &versionRange, &url)) {
        return false;
    }
    // Keep only the end of a URL, which names the wheel or commit: the start may contain a password.
    const std::string_view source = url.substr(url.find_last_of("/@") + 1);
    if (const std::string version = std::string(pinnedVersion).append(listedVersion).append(versionRange);
        !version.empty()) {
        packages[normalizePackageName(name)] = version;
    } else {
        packages.emplace(normalizePackageName(name), "@ " + std::string(source));
    }
    return true;
}

std::string getFirstToken(std::string_view text)
{
    return std::string(text.substr(0, text.find(' ')));
}

void addEnvironmentEntry(std::string_view key, std::string_view value, RunInfo& info)
{
    static const std::map<std::string_view, const char*> hardwareKeys{
        {"OS", "os"},
        {"CUDA used to build PyTorch", "cuda"},
        {"CUDA runtime version", "cuda_runtime"},
        {"ROCM used to build PyTorch", "rocm"},
        {"Nvidia driver version", "driver"},
        {"Model name", "cpu"},
        {"CPU(s)", "cpu_count"},
        {"Libc version", "libc"},
    };
    if (value.empty() || isOneOf(value, {"Could not collect", "N/A", "None", "No CUDA"})) {
        return;
    }
    if (key == "PyTorch version" || key == "Python version") {
        info.packages[normalizePackageName(getFirstToken(key))] = getFirstToken(value);
    } else if (key == "GPU models and configuration" && value.starts_with("GPU 0: ")) {
        addEnvironmentEntry("GPU 0", value.substr(value.find(':') + 2), info);
    } else if (key.starts_with("GPU ") && key.size() > 4 && isDigit(key[4])) {
        info.hardware.emplace("gpu", std::string(value));
        Value& count = info.hardware.emplace("gpu_count", std::int64_t{0}).first->second;
        ++std::get<std::int64_t>(count);
    } else if (hardwareKeys.contains(key)) {
        info.hardware[hardwareKeys.at(key)] = std::string(value);
    }
}

RunInfo parsePyTorchEnvironment(std::string_view text)
{
    RunInfo info;
    Properties listedPackages;
    forEachLine(text, [&](std::string_view line, std::size_t) {
        line = trimWhitespace(line);
        if (line.starts_with("[pip") || line.starts_with("[conda]")) {
            addPackage(trimWhitespace(line.substr(line.find(']') + 1)), listedPackages);
        } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
            addEnvironmentEntry(line.substr(0, colon), trimWhitespace(line.substr(colon + 1)), info);
        }
    });
    info.packages.merge(listedPackages);
    return info;
}

/// Parses "* Section:" lines followed by "- name: value" lines, or by "- GPU:" and a list of devices.
RunInfo parseLightningEnvironment(std::string_view text)
{
    RunInfo info;
    std::string_view section;
    std::string_view entryName;
    forEachLine(text, [&](std::string_view line, std::size_t) {
        line = trimWhitespace(line);
        if (line.starts_with("* ")) {
            section = line.substr(2);
        }
        if (!line.starts_with("- ")) {
            return;
        }
        const std::size_t colon = line.find(':');
        if (colon == std::string_view::npos) {
            addEnvironmentEntry(entryName == "GPU" ? "GPU 0" : "", line.substr(2), info);
            return;
        }
        entryName = trimWhitespace(line.substr(2, colon - 2));
        const std::string value(trimWhitespace(line.substr(colon + 1)));
        if ((isOneOf(section, {"Packages:", "Lightning:"}) && entryName != "pyTorch_debug") || entryName == "python") {
            info.packages[normalizePackageName(entryName == "pyTorch_version" ? "torch" : entryName)] = value;
        } else if (section == "CUDA:" ? entryName == "version" : isOneOf(entryName, {"OS", "processor"})) {
            addEnvironmentEntry(entryName == "version" ? "CUDA used to build PyTorch"
                                : entryName == "OS"    ? entryName
                                                       : "Model name",
                                value, info);
        }
    });
    return info;
}

std::optional<RunInfo> parsePackageList(std::string_view text)
{
    // In "conda env export" output only the dependencies are read. In a plain list most lines must be packages.
    const std::size_t dependenciesOffset =
        text.starts_with("dependencies:") ? 0 : std::min(text.find("\ndependencies:"), text.find("\rdependencies:"));
    const bool isCondaExport = dependenciesOffset != std::string_view::npos;
    RunInfo info;
    std::size_t otherLineCount = 0;
    std::size_t packageEvidenceCount = 0;
    forEachLine(text.substr(isCondaExport ? dependenciesOffset : 0), [&](std::string_view line, std::size_t) {
        line = trimWhitespace(line);
        if (isCondaExport) {
            packageEvidenceCount += line.starts_with("- ") && addPackage(trimWhitespace(line.substr(2)), info.packages);
        } else if (line.starts_with("# packages in") || line.starts_with("# platform:") ||
                   line.starts_with("Package ")) {
            ++packageEvidenceCount;
        } else if (addPackage(line, info.packages)) {
            // "lr=0.1" and "epochs 3" could be settings.
            packageEvidenceCount +=
                std::ranges::count(line, '=') > 1 || line.find_first_of("<>~@") != std::string_view::npos;
        } else {
            otherLineCount +=
                line.find_first_of(" :") != std::string_view::npos && !line.starts_with('#') && !line.starts_with('-');
        }
    });
    return packageEvidenceCount > 0 && 4 * otherLineCount <= info.packages.size() ? std::optional(std::move(info))
                                                                                  : std::nullopt;
}

} // namespace

std::optional<RunInfo> parseEnvironment(std::string_view text)
{
    const auto containsText = [&](std::string_view substring) {
        return text.find(substring) != std::string_view::npos;
    };
    if (containsText("PyTorch version:") && containsText("Is debug build:")) {
        return parsePyTorchEnvironment(text);
    }
    if (containsText("* CUDA:") && containsText("* Packages:")) {
        return parseLightningEnvironment(text);
    }
    // Rejects most configuration files without running the regular expression.
    return containsText(": ") && !containsText("dependencies:") && !containsText("==") && !containsText("# p")
               ? std::nullopt
               : parsePackageList(text);
}

} // namespace rundiff
