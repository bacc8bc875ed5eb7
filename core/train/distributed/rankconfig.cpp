#include "core/train/distributed/rankconfig.h"

#include "core/base/error.h"

#include <charconv>
#include <limits>
#include <optional>

namespace rundiff::train {
namespace {

std::string getEnvironmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// Parses the first of `names` that is set.
std::optional<int> readIntegerVariable(std::initializer_list<const char*> names, int minValue,
                                       int maxValue = std::numeric_limits<int>::max())
{
    for (const char* name : names) {
        if (const std::string text = getEnvironmentVariable(name); !text.empty()) {
            int value = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
            if (error != std::errc() || *end != '\0' || value < minValue || value > maxValue) {
                throw Error(defineMessage("cluster.invalid_variable",
                                          "The environment variable %1 must be an integer from %2 to %3, not \"%4\".")
                                .arg(name, minValue, maxValue, text));
            }
            return value;
        }
    }
    return std::nullopt;
}

/// Slurm writes node03, node04 and gpu1 as "node[03-04],gpu1".
std::string parseFirstHost(std::string_view nodeList)
{
    std::string host;
    for (std::size_t index = 0; index < nodeList.size() && nodeList[index] != ','; ++index) {
        if (nodeList[index] != '[') {
            host += nodeList[index];
            continue;
        }
        host += nodeList.substr(index + 1, nodeList.find_first_of(",-]", index) - index - 1);
        index = std::min(nodeList.find(']', index), nodeList.size());
    }
    return host;
}

/// Slurm jobs that share a node need distinct ports.
int getDefaultPort()
{
    constexpr int torchPort = 29500;
    constexpr int slurmPortCount = 10000;
    const auto jobId = readIntegerVariable({"SLURM_JOB_ID"}, 0);
    return jobId ? torchPort - *jobId % slurmPortCount : torchPort;
}

} // namespace

bool RankConfig::isLocal() const
{
    return !rendezvousFile.empty() || localWorldSize == worldSize || host == "localhost" || host == "::1" ||
           host.starts_with("127.");
}

RankConfig readRankConfig(const std::filesystem::path& rendezvous)
{
    RankConfig rankConfig{.rendezvousFile = rendezvous};
    // sbatch and salloc set SLURM_NTASKS too, but only srun starts that many tasks.
    const bool isSlurmStep =
        !getEnvironmentVariable("SLURM_STEP_NODELIST").empty() || !getEnvironmentVariable("SLURM_STEP_ID").empty();
    rankConfig.worldSize =
        readIntegerVariable({"WORLD_SIZE", "SLURM_STEP_NUM_TASKS", isSlurmStep ? "SLURM_NTASKS" : ""}, 1).value_or(1);
    const std::optional<int> rank = readIntegerVariable({"RANK", "SLURM_PROCID"}, 0, rankConfig.worldSize - 1);
    if (rankConfig.worldSize == 1) {
        return rankConfig;
    }
    if (!rank) {
        throw Error(
            defineMessage("cluster.rank_not_set", "The world size is %1, but neither RANK nor SLURM_PROCID is set.")
                .arg(rankConfig.worldSize));
    }
    rankConfig.rank = *rank;
    rankConfig.localRank = readIntegerVariable({"LOCAL_RANK", "SLURM_LOCALID"}, 0).value_or(0);
    if (!rendezvous.empty()) {
        rankConfig.localWorldSize = rankConfig.worldSize;
        return rankConfig;
    }
    rankConfig.localWorldSize = readIntegerVariable({"LOCAL_WORLD_SIZE"}, 1).value_or(1);
    for (const std::string& host :
         {getEnvironmentVariable("MASTER_ADDR"), parseFirstHost(getEnvironmentVariable("SLURM_STEP_NODELIST")),
          parseFirstHost(getEnvironmentVariable("SLURM_JOB_NODELIST"))}) {
        rankConfig.host = rankConfig.host.empty() ? host : rankConfig.host;
    }
    if (rankConfig.host.empty()) {
        throw Error(defineMessage("cluster.no_rendezvous_address",
                                  "No rendezvous address for the %1 ranks: set MASTER_ADDR or pass --rendezvous.")
                        .arg(rankConfig.worldSize));
    }
    rankConfig.port =
        readIntegerVariable({"MASTER_PORT"}, 1, std::numeric_limits<std::uint16_t>::max()).value_or(getDefaultPort());
    rankConfig.usesAgentStore = getEnvironmentVariable("TORCHELASTIC_USE_AGENT_STORE") == "True";
    return rankConfig;
}

} // namespace rundiff::train
