#include "core/import/formats/table/columnroles.h"

#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"
#include "core/settings/aliases.h"

#include <optional>
#include <unordered_map>

namespace rundiff {
namespace {

const std::unordered_map<std::string_view, ColumnInfo>& getColumnInfoTable()
{
    static const auto table = [] {
        std::unordered_map<std::string_view, ColumnInfo> infoByName;
        const auto addNames = [&](ColumnRole role, std::initializer_list<std::string_view> names,
                                  bool isAmbiguous = false) {
            for (const std::string_view name : names) {
                infoByName.emplace(name, ColumnInfo{role, static_cast<int>(infoByName.size()), isAmbiguous});
            }
        };
        addNames(ColumnRole::Step,
                 {"step", "globalstep", "trainerglobalstep", "trainglobalstep", "currentsteps", "trainstep",
                  "trainingstep", "iteration", "iter", "iternum", "itr", "it", "trainingiteration", "numupdates",
                  "update", "totaltimesteps", "timetotaltimesteps", "timestep", "envstep"});
        addNames(ColumnRole::Batch, {"batchidx", "batchindex", "batch"});
        addNames(ColumnRole::Epoch, {"epoch", "ep", "episode", "round", "generation"});
        // These names can denote a length as well as a counter.
        addNames(ColumnRole::Step, {"steps", "iterations", "iters", "updates", "timesteps", "envsteps"}, true);
        addNames(ColumnRole::Epoch, {"epochs"}, true);
        addNames(ColumnRole::WallTime, {"walltime", "timestamp"});
        addNames(ColumnRole::Run, {"run", "runname", "runid", "runuuid"});
        addNames(ColumnRole::Variant,
                 {"seed",    "fold",       "trial",     "trialid",   "model",    "experiment", "config",
                  "method",  "variant",    "optimizer", "algorithm", "algo",     "rank",       "randomseed",
                  "runseed", "runidx",     "runindex",  "runnumber", "foldid",   "foldidx",    "rep",
                  "repeat",  "repetition", "replicate", "client",    "clientid", "worker",     "workerid"});
        addNames(ColumnRole::Split, {"split", "phase", "mode", "stage", "subset"});
        addNames(ColumnRole::Name, {"metric", "metricname", "tag", "key", "variable", "name"});
        addNames(ColumnRole::Value, {"value", "metricvalue"});
        // pandas' row index, and LLaMA-Factory's progress percentage, which differs between runs of different lengths.
        addNames(ColumnRole::Ignored, {"", "unnamed0", "percentage"});
        return infoByName;
    }();
    return table;
}

/// Matches a name made of one unit token and qualifiers such as "total", "env" or "eval": "num_env_steps", "frame".
std::optional<ColumnInfo> findCounterByTokens(std::string_view name)
{
    // Lower precedence than every name in getColumnInfoTable().
    constexpr int firstPriority = 1000;
    std::optional<ColumnRole> role;
    int priority = firstPriority;
    for (const std::string& token : tokenizeName(name)) {
        const bool isSample = isOneOf(token, {"timestep", "timesteps", "frame", "frames", "interacts", "interactions"});
        const bool isStep = isSample || isOneOf(token, {"step", "steps", "iter", "iters", "itr", "iteration",
                                                        "iterations", "update", "updates"});
        const bool isEpoch = isOneOf(token, {"epoch", "epochs", "episode", "episodes", "round", "rounds"});
        if ((isStep || isEpoch) && !role) {
            role = isStep ? ColumnRole::Step : ColumnRole::Epoch;
            priority += isSample ? 0 : isStep ? 1 : 2;
        } else if (isValidationMetric(token)) {
            priority += firstPriority;
        } else if (parseDataSplit(token) != DataSplit::Train &&
                   !isOneOf(token, {"global",     "total",   "num",      "n",           "no",     "nr",
                                    "number",     "idx",     "index",    "id",          "count",  "current",
                                    "cur",        "trainer", "env",      "environment", "agent",  "optimizer",
                                    "opt",        "optim",   "gradient", "grad",        "local",  "completed",
                                    "cumulative", "cum",     "seen",     "trained",     "sampled"})) {
            return std::nullopt;
        }
    }
    return role ? std::optional(ColumnInfo{*role, priority, true}) : std::nullopt;
}

} // namespace

ColumnInfo classifyColumn(std::string_view name)
{
    std::string normalizedName = toLowerCase(name);
    // With the slash removed, these rates would match counter names.
    if (normalizedName == "time/step" || normalizedName.ends_with("/s")) {
        return {};
    }
    std::erase_if(normalizedName, [](unsigned char c) { return c < 0x80 && !std::isalnum(c); });
    if (const auto it = getColumnInfoTable().find(normalizedName); it != getColumnInfoTable().end()) {
        // W&B's "_step" takes precedence over a user's "step", and a framework's global step over both.
        const bool isFrameworkStep = isOneOf(name, {"trainer/global_step", "train/global_step"});
        return {it->second.role,
                isFrameworkStep   ? -2
                : name == "_step" ? -1
                                  : it->second.priority,
                it->second.isAmbiguous};
    }
    // A section prefix is allowed, as in "misc/total_timesteps", but "loss/epoch" is a loss.
    const std::size_t sectionLength = name.find_last_of("/.") + 1;
    if (const auto counter = findCounterByTokens(name.substr(sectionLength));
        counter && (sectionLength == 0 || !isLossOrQualityMetric(name))) {
        return *counter;
    }
    return {isWandbInternalKey(name) ? ColumnRole::Ignored : ColumnRole::Metric};
}

bool isLossOrQualityMetric(std::string_view name)
{
    // Cached: classification runs several regular expressions, and the logs in a directory repeat the same names.
    constexpr std::size_t maxCacheSize = 10'000;
    thread_local std::unordered_map<std::string, bool> cache;
    if (cache.size() == maxCacheSize) {
        cache.clear();
    }
    const auto [it, isNew] = cache.try_emplace(std::string(name));
    if (isNew) {
        it->second = classifyMetric(name) <= MetricRole::Quality;
    }
    return it->second;
}

bool isTrainingName(std::string_view name)
{
    const std::vector<std::string> tokens = tokenizeName(name);
    return toLowerCase(name).starts_with(getDataSplitName(DataSplit::Train)) ||
           (!tokens.empty() && parseDataSplit(tokens.front()) == DataSplit::Train);
}

bool isWandbInternalKey(std::string_view name)
{
    return name == "_runtime" || name.starts_with("_wandb");
}

} // namespace rundiff
