#include "core/replay/passoptions.h"

#include "core/base/error.h"
#include "core/store/rawfile.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace rundiff::replay {
namespace {

nlohmann::json convertReproducerOptions(const ReproducerOptions& options)
{
    nlohmann::json document{{"module", options.module},
                            {"is_backward", options.isBackward},
                            {"uses_first_sample", options.usesFirstSample},
                            {"expected_file", options.expectedFile.string()}};
    if (!options.outputDirectory.empty()) {
        document["output_directory"] = options.outputDirectory.string();
    }
    return document;
}

} // namespace

std::filesystem::path writePassOptions(const PassOptions& options)
{
    const bool hasNameMaps = !options.moduleNames.empty();
    const auto& selectedModules = options.selection.selectedModules;
    const nlohmann::json document{
        {"directory", options.directory.string()},
        {"step", options.step},
        {"step_unit", options.stepUnit},
        {"reference_directory", options.referenceDirectory.string()},
        {"fp32_directory", options.fp32Directory.string()},
        {"stores_tensors", options.storesTensors},
        {"is_fp32", options.isFp32},
        {"is_reference_script", options.isReferenceScript},
        {"module_names", hasNameMaps ? nlohmann::json(options.moduleNames) : nlohmann::json()},
        {"parameter_names", hasNameMaps ? nlohmann::json(options.parameterNames) : nlohmann::json()},
        {"selected_modules", selectedModules ? nlohmann::json(*selectedModules) : nlohmann::json()},
        {"merged_modules", options.selection.mergedModules},
        {"disk_budget", options.diskBudget},
        {"operator_modules", options.operatorModules},
        {"reproducer", options.reproducer ? convertReproducerOptions(*options.reproducer) : nlohmann::json()}};
    makePrivateDirectory(options.directory);
    std::filesystem::path file = options.directory / "options.json";
    if (!(std::ofstream(file) << document.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)
                              << std::flush)) {
        throw Error(defineMessage("launch.write_failed", "Cannot write %1: %2").arg(file, describeErrno()));
    }
    return file;
}

} // namespace rundiff::replay
