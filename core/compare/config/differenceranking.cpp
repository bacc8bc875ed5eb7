#include "core/compare/config/differenceranking.h"

#include "core/base/stringmatch.h"
#include "core/run/variableprivacy.h"
#include "core/settings/aliases.h"

#include <QRegularExpression>
#include <QString>

#include <algorithm>
#include <map>

namespace rundiff {
namespace {

using enum Relevance;

struct RelevanceRule {
    Relevance relevance;
    /// The sort key among differences of equal relevance.
    int order;
    QRegularExpression pattern;
};

/// `phrases` is matched against a key's tokens, separated by spaces.
RelevanceRule makeRule(Relevance relevance, int order, const std::string& phrases)
{
    return {
        relevance, order,
        QRegularExpression(QString::fromStdString("\\b(" + phrases + ")\\b"), QRegularExpression::DontCaptureOption)};
}

/// The aliases of `kinds` as alternatives of a pattern, each followed by "|".
std::string joinAliases(std::initializer_list<SettingKind> kinds)
{
    std::string pattern;
    for (const SettingKind kind : kinds) {
        for (const std::string_view alias : getAliases(kind)) {
            // Before another token, as in batch_norm and batch_first, "batch" is not a size.
            pattern.append(alias).append(alias == "batch" ? "$|" : "|");
        }
    }
    return pattern;
}

/// The first matching rule applies: `log_dir` matches the rule for directories before that for logging.
const std::vector<RelevanceRule>& getSettingRules()
{
    static const std::vector<RelevanceRule> rules{
        // These are paths too, but to the inputs of the training.
        makeRule(
            Likely, 3,
            "resume|resumed|pretrained|ckpt path|(init|load|loaded) (from|checkpoints?|path|weights)|name or path"),
        makeRule(Possible, 0, "(data|dataset|train|training|config|tokenizer|vocab) (dir|path|root|file|folder)$"),
        makeRule(
            Incidental, 0,
            "(dir|dirpath|directory|path|folder|root|file|filename|prefix|cwd|pwd|home|tmpdir|url|uri|remote|"
            "executable|host|hostname|nodename|addr|address|port|pid|uuid|user|username|email|entity|project|tags?|"
            "notes?|comment|description|timestamp|date|datetime|time|started|started at|created|created at|runtime|"
            "(run|exp|experiment|job|sweep|session|trial|wandb|mlflow|rdzv) (name|id|group)|local rank|node rank)$|"
            "^(name|id|rank)$|env (slurm|ssh|xdg|wandb|mlflow|torchelastic|term|shlvl|oldpwd|display|ls colors)"),
        makeRule(
            Unlikely, 2,
            "log|logs|logged|logging|logger|verbose|verbosity|progress|tqdm|print|report to|wandb|tensorboard|save|"
            "push to hub|profiler?|summary|pin memory|prefetch|persistent workers|timeout|"
            "(eval|val|validation|test) (every|interval|freq|steps|batch size|check interval)|"
            "^trace|git (branch|message|author)"),
        makeRule(Likely, 0,
                 joinAliases({SettingKind::LearningRate, SettingKind::BatchSize, SettingKind::RankCount,
                              SettingKind::AccumulationSteps}) +
                     "find unused parameters|^recipe$"),
        makeRule(Unlikely, 1,
                 "bucket|backend|threads|deterministic|benchmark|cuda graph|foreach|fused|visible devices"),
        makeRule(Likely, 1,
                 joinAliases({SettingKind::LearningRateSchedule}) +
                     "optimizer|optim|momentum|weight decay|wd|betas?|eps|clip|clipping|grad norm|"
                     "precision|dtype|amp|autocast|fp 16|bf 16|loss|reduction|smoothing|inplace|in place|"
                     "sync batchnorm|sync bn|tbptt|dropout|strategy|static graph|broadcast buffers"),
        makeRule(
            Likely, 2,
            "shuffle|sampler|set epoch|drop last|augment|augmentation|transforms?|dataset|^data$|sizes|hidden|layers|"
            "model|arch|activation|seed per rank|same batches|pad validation|sync metrics"),
        makeRule(Likely, 5, "git (commit|changes|diff|dirty)|^python$|script|^command$"),
        makeRule(Possible, 3, "seed"),
        makeRule(Unlikely, 0, "^(max |num |num train |n )?(steps|epochs|iters)$|(max|arg) (steps|epochs|iters)$"),
    };
    return rules;
}

const std::vector<RelevanceRule>& getPackageRules()
{
    static const std::vector<RelevanceRule> rules{
        makeRule(
            Likely, 4,
            "^((py)?torch|libtorch|(pytorch )?lightning|lightning fabric|transformers|accelerate|deepspeed|tensorflow|"
            "keras|jax|jaxlib|flax|optax|apex|fairscale|peft|trl|torchmetrics|torchvision|timm|xformers|"
            "flash attn|bitsandbytes|transformer engine|megatron core|ultralytics|lbann)$"),
        makeRule(Possible, 2,
                 "cuda|cudnn|cublas|nccl|rocm|triton|mkl|openblas|onednn|torch[a-z]*|numpy|scipy|pillow|opencv|"
                 "albumentations|kornia|datasets|tokenizers|sentencepiece|scikit|gym|gymnasium|mujoco|^python$"),
    };
    return rules;
}

const std::vector<RelevanceRule>& getHardwareRules()
{
    static const std::vector<RelevanceRule> rules{
        makeRule(Incidental, 0, "host|hostname|nodename|uuid|serial|disk|free|used"),
        makeRule(Likely, 0, "gpu count|gpus$|device count"),
        makeRule(Unlikely, 3, "memory|ram|cores|cpu count|os|kernel|platform"),
    };
    return rules;
}

/// Whether the values differ only in timestamps or object addresses, which no key indicates.
bool differsOnlyInTimestamps(const Difference& difference)
{
    constexpr std::size_t maxValueLength = 512;
    static const QRegularExpression timestampPattern(
        R"(0x[0-9a-f]{6,}|20\d\d[-_/]?[01]\d[-_/]?[0-3]\d[-_T /][0-2]\d[-_:.\d]*Z?)");
    const auto* a = std::get_if<std::string>(&difference.a);
    const auto* b = std::get_if<std::string>(&difference.b);
    return a && b && std::max(a->size(), b->size()) <= maxValueLength &&
           QString::fromLatin1(*a).remove(timestampPattern) == QString::fromLatin1(*b).remove(timestampPattern);
}

bool isNumberOrFlag(const Difference& difference)
{
    const auto isText = [](const Value& value) { return std::holds_alternative<std::string>(value); };
    return !isText(difference.a) && !isText(difference.b);
}

/// `max_time` and `use_prefix` match the rules for times and paths, but are options.
bool isNumericOption(const Difference& difference)
{
    return difference.kind == DifferenceKind::Setting && isNumberOrFlag(difference) &&
           !endsWithTokens(difference.key, {"port", "pid", "id", "rank", "timestamp", "runtime", "start time",
                                            "end time", "at", "started", "created", "date"});
}

std::pair<Relevance, int> computeRank(const Difference& difference)
{
    // Credentials are rotated often, and do not affect training.
    const auto isSecret = [](const Value& value) { return parseVariableDigest(value) && !isPrivateDigest(value); };
    if (isSecret(difference.a) || isSecret(difference.b)) {
        return {Unlikely, 4};
    }
    constexpr std::size_t maxKeyLength = 256;
    std::string spacedTokens;
    for (const std::string& token : tokenizeName(std::string_view(difference.key).substr(0, maxKeyLength))) {
        spacedTokens += (spacedTokens.empty() ? "" : " ") + token;
    }
    const QString keyText = QString::fromLatin1(spacedTokens);
    const bool isPackage = difference.kind == DifferenceKind::Package;
    std::pair rank = isPackage ? std::pair(Unlikely, 5) : std::pair(Possible, 1);
    const auto& rules = isPackage
                            ? getPackageRules()
                            : (difference.kind == DifferenceKind::Setting ? getSettingRules() : getHardwareRules());
    for (const RelevanceRule& rule : rules) {
        if (keyText.contains(rule.pattern) && (rule.relevance != Incidental || !isNumericOption(difference))) {
            rank = {rule.relevance, rule.order};
            break;
        }
    }
    return !isPackage && rank.first != Likely && differsOnlyInTimestamps(difference) ? std::pair(Incidental, 0) : rank;
}

} // namespace

void rankDifferences(std::vector<Difference>& differences)
{
    std::multimap<std::tuple<Relevance, bool, int>, Difference> rankedDifferences;
    for (Difference& difference : differences) {
        const auto [relevance, order] = computeRank(difference);
        difference.relevance = relevance;
        // A key that one run lacks is usually an option of a newer version, at its default value.
        const bool isOneSided = difference.a == Value() || difference.b == Value();
        rankedDifferences.emplace(std::tuple(relevance, isOneSided, order), std::move(difference));
    }
    std::ranges::transform(rankedDifferences, differences.begin(), [](auto& entry) { return std::move(entry.second); });
}

} // namespace rundiff
