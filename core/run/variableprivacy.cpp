#include "core/run/variableprivacy.h"

#include "core/run/secretnames.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <array>

namespace rundiff {
namespace {

constexpr std::string_view privateDigestPrefix = "<private#";
constexpr std::string_view secretDigestPrefix = "<***#";

/// These configure frameworks, math libraries and collectives.
constexpr auto trainingPrefixes = std::to_array<std::string_view>({"CUDA_",    "CUBLAS",   "CUDNN_",
                                                                   "NCCL_",    "GLOO_",    "NVIDIA_TF32_",
                                                                   "NVTE_",    "TRITON_",  "HIP_",
                                                                   "ROCR_",    "HSA_",     "MIOPEN_",
                                                                   "RCCL_",    "OMP_",     "GOMP_",
                                                                   "KMP_",     "MKL_",     "OPENBLAS_",
                                                                   "DNNL_",    "ONEDNN_",  "NUMEXPR_",
                                                                   "ATEN_",    "TORCH",    "PYTORCH_",
                                                                   "XLA_",     "JAX_",     "TF_",
                                                                   "LBANN_",   "HOROVOD_", "ACCELERATE_",
                                                                   "FSDP_",    "PL_",      "FLASH_ATTENTION_",
                                                                   "XFORMERS_"});

/// These choose the interpreter and its libraries, the seeds and the ranks.
constexpr auto trainingNames = std::to_array<std::string_view>(
    {"PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONHASHSEED", "PYTHONOPTIMIZE", "LD_LIBRARY_PATH", "LD_PRELOAD",
     "VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "TOKENIZERS_PARALLELISM", "KERAS_BACKEND", "WORLD_SIZE",
     "LOCAL_WORLD_SIZE", "RANK", "LOCAL_RANK"});

/// These match the prefix TF_ but contain cluster addresses or Terraform inputs.
constexpr auto deploymentPrefixes = std::to_array<std::string_view>({"TF_CONFIG", "TF_VAR_", "TF_CLI_", "TF_CLOUD_"});

} // namespace

std::string VariableDigest::format() const
{
    return std::string(isSecret ? secretDigestPrefix : privateDigestPrefix) + keyId + '-' + digest + '>';
}

std::optional<VariableDigest> parseVariableDigest(const Value& value)
{
    const auto* text = std::get_if<std::string>(&value);
    if (!text || !text->ends_with('>') ||
        !(text->starts_with(privateDigestPrefix) || text->starts_with(secretDigestPrefix))) {
        return std::nullopt;
    }
    const std::size_t start = text->find('#') + 1;
    const std::string body = text->substr(start, text->size() - 1 - start);
    const std::size_t separatorIndex = body.find('-');
    if (separatorIndex == std::string::npos || body.find_first_not_of("0123456789abcdef-") != std::string::npos) {
        return std::nullopt;
    }
    return VariableDigest{text->starts_with(secretDigestPrefix), body.substr(0, separatorIndex),
                          body.substr(separatorIndex + 1)};
}

bool isPrivateDigest(const Value& value)
{
    const std::optional<VariableDigest> digest = parseVariableDigest(value);
    return digest && !digest->isSecret;
}

bool isKnownToAffectTraining(std::string_view key)
{
    const std::string_view name = key.substr(environmentPrefix.size());
    const auto isPrefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
    return std::ranges::count(trainingNames, name) > 0 ||
           (std::ranges::any_of(trainingPrefixes, isPrefix) && std::ranges::none_of(deploymentPrefixes, isPrefix));
}

Properties revealSettings(const RunInfo& info)
{
    Properties settings = info.settings;
    for (const auto& [key, value] : info.privateVariables) {
        if (isPrivateDigest(getSettingOrNull(settings, key))) {
            settings[key] = value;
        }
    }
    return settings;
}

void publishReadVariables(RunInfo& info)
{
    std::erase_if(info.privateVariables, [&](const auto& variable) {
        const auto& [key, value] = variable;
        const bool isPublic =
            info.settings.contains(std::string(variableReadPrefix) + key.substr(environmentPrefix.size())) &&
            isPrivateDigest(getSettingOrNull(info.settings, key)) && !suggestsSecret(key, toString(value));
        if (isPublic) {
            info.settings[key] = value;
        }
        return isPublic;
    });
}

} // namespace rundiff
