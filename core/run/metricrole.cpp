#include "core/run/metricrole.h"

#include "core/settings/aliases.h"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <set>
#include <span>

namespace rundiff {
namespace {

using TokenSpan = std::span<const std::string>;

/// A term is written without separators, so that "miou" matches mIoU, m_iou and MIOU. "#" stands for any number.
class Vocabulary {
public:
    explicit Vocabulary(std::string_view terms, std::initializer_list<std::string_view> suffixes = {})
        : m_suffixes(suffixes)
    {
        for (const auto term : std::views::split(terms, ' ')) {
            m_terms.emplace(term.begin(), term.end());
        }
    }

    bool contains(std::string_view token) const
    {
        return m_terms.contains(token) ||
               std::ranges::any_of(m_suffixes, [&](std::string_view suffix) { return token.ends_with(suffix); });
    }

    /// The index of the token after the last term in `tokens`; 0 if there is no term.
    std::size_t findTermEnd(TokenSpan tokens) const
    {
        constexpr std::size_t maxTokensPerTerm = 4;
        for (std::size_t end = tokens.size(); end > 0; --end) {
            const std::string& lastToken = tokens[end - 1];
            if (contains(lastToken) || (end > 1 && isNumber(lastToken) && m_terms.contains(tokens[end - 2] + '#'))) {
                return end;
            }
            std::string term = lastToken;
            for (std::size_t count = 2; count <= std::min(end, maxTokensPerTerm); ++count) {
                if (m_terms.contains(term.insert(0, tokens[end - count]))) {
                    return end;
                }
            }
        }
        return 0;
    }

    bool containsTerm(TokenSpan tokens) const { return findTermEnd(tokens) > 0; }

private:
    static bool isNumber(const std::string& token) { return std::isdigit(static_cast<unsigned char>(token[0])) != 0; }

    std::set<std::string_view, std::less<>> m_terms;
    std::vector<std::string_view> m_suffixes;
};

struct Vocabularies {
    Vocabulary loss{"nll elbo nelbo xent xentropy crossentropy ce bce mse rmse msle rmsle mae mape smape mase crps "
                    "huber perplexity ppl bpc bpb bpd bitsperdim bitsperbyte bitsperchar negloglikelihood",
                    {"loss", "losses"}};
    Vocabulary higherIsBetter{
        // Classification and regression
        "acc accuracies macc aacc bacc top# prec precision recall f1 f2 fbeta fmeasure auc auroc aucroc rocauc aupr "
        "auprc aucpr prauc sensitivity specificity tpr mcc matthews kappa qwk r2 rsquared pearson pearsonr spearman "
        "spearmanr kendall plcc srcc ari nmi cindex loglikelihood "
        // Vision
        "ap aps apm apl map ar mar iou miou dice mdice dsc jaccard pq pck pckh oks nds mota amota hota idf1 rank# "
        "psnr ssim msssim vmaf "
        // Language
        "em exactmatch rouge rougel rougelsum meteor cider spice chrf bleurt comet mauve las uas pass# hella "
        "hellaswag mmlu gsm8k lambada humaneval "
        // Speech
        "pesq stoi estoi sdr sdri sisdr sisdri sisnr sisnri mos utmos dnsmos "
        // Reinforcement learning
        "rew eprew eprewmean epret return returns success successes winrate elo "
        // Recommendation and retrieval
        "ndcg dcg mrr hr# hit hits hitrate gauc",
        {"accuracy", "bleu", "reward", "rewards"}};
    Vocabulary lowerIsBetter{// Classification and regression
                             "err error fpr fnr ece brier meanrank "
                             // Vision
                             "mpjpe epe ade fde minade minfde absrel sqrel nme chamfer hausdorff hd95 lpips dists niqe "
                             // Speech
                             "wer cer ter eer der mindcf mcd editdistance "
                             // Generative models and reinforcement learning
                             "fid sfid kid fvd fad cmmd frechet regret"};
    /// Quality metrics with no conventional direction.
    Vocabulary score{"scores", {"score"}};
    /// A lower bound is logged with either sign, and a rejected answer's reward should fall.
    Vocabulary ambiguousDirection{"elbo rejected kl"};
    /// Right after a loss or a quality metric, these make it a hyperparameter: loss_scale.
    Vocabulary coefficient{"scale scaler weight weights coef coeff coefficient factor lambda threshold thresh thr"};
    /// As the last token after a loss or quality term, these indicate a cost or a diagnostic: reward_time, reward_std.
    Vocabulary timeUnit{"time times ms sec secs seconds duration latency runtime"};
    Vocabulary statistic{"std stdev stddev stderr sem var variance count len length"};
    /// As the first token of a namespace, these override the rest of the name: timing_s/reward, config/top_k.
    Vocabulary costNamespace{"time times timing timer timers system sys profiler"};
    Vocabulary configurationNamespace{"config cfg args"};
    Vocabulary costPhrase{"cachehit cachehits timeloss timereward timescore"};
    Vocabulary metadata{"pid ppid tid uid id jobid seed port version localrank globalrank noderank topk topp nparams "
                        "numparams numparameters totalparams trainableparams numworkers numlayers"};
    Vocabulary cost{"timing timer timers timestamp duration elapsed dt wait eta latency sec secs second seconds ms "
                    "minute minutes hour hours stepavg throughput speed fps sps ips tps "
                    "wps ups wall clock flop flops tflop tflops gflop gflops flos mfu mem memory ram vram rss bytes kb "
                    "mb gb kib mib gib gpu cpu cuda disk util utilization power perf system profile profiler alloc "
                    "allocated reserved dataload dataloader dataloading batchcost readercost",
                    {"time", "times"}};
    Vocabulary rateNumerator{"per it iter iters img imgs images tok toks tokens samples step steps"};
    Vocabulary schedule{"lr lrs learningrate momentum weightdecay epsilon batchsize worldsize gradscale"};
    /// A counter's name consists only of qualifiers and units, and ends in a unit.
    Vocabulary counterQualifier{"train training trainer val eval test global current total num n consumed seen input"};
    Vocabulary counterUnit{"epoch epochs step steps timesteps iter iters iteration iterations samples examples tokens "
                           "batch batches episode episodes frames updates idx index count seen"};
};

const Vocabularies& getVocabularies()
{
    static const Vocabularies vocabularies;
    return vocabularies;
}

/// `role` is the role of the term that precedes `remainingTokens`.
MetricRole applyModifiers(MetricRole role, TokenSpan remainingTokens)
{
    const Vocabularies& terms = getVocabularies();
    if (remainingTokens.empty()) {
        return role;
    }
    if (terms.coefficient.contains(remainingTokens.front())) {
        return MetricRole::Schedule;
    }
    if (terms.timeUnit.contains(remainingTokens.back())) {
        return MetricRole::Cost;
    }
    return terms.statistic.contains(remainingTokens.back()) ? MetricRole::Other : role;
}

/// As in P@5 and pass@k.
bool hasCutoff(std::string_view metric)
{
    const std::size_t index = metric.find('@');
    return index != std::string_view::npos && index > 0 && metric.substr(index + 1).find_first_of("0123456789kK") == 0;
}

bool isCounterName(TokenSpan tokens)
{
    const Vocabularies& terms = getVocabularies();
    return terms.counterUnit.contains(tokens.back()) && std::ranges::all_of(tokens, [&](const std::string& token) {
               return terms.counterUnit.contains(token) || terms.counterQualifier.contains(token);
           });
}

/// As in it/s and tokens_per_s.
bool isRateName(TokenSpan tokens)
{
    return tokens.size() > 1 && tokens.back() == "s" &&
           getVocabularies().rateNumerator.contains(tokens[tokens.size() - 2]);
}

} // namespace

bool isValidationMetric(std::string_view metric)
{
    return std::ranges::any_of(tokenizeName(metric), isHeldOutSplit);
}

MetricRole classifyMetric(std::string_view metric)
{
    using enum MetricRole;
    const Vocabularies& terms = getVocabularies();
    const std::vector<std::string> tokens = tokenizeName(metric);
    if (tokens.empty()) {
        return Other;
    }
    const bool hasNamespace = metric.find_first_of("/.") != std::string_view::npos;
    if (hasNamespace && terms.configurationNamespace.contains(tokens.front())) {
        return Metadata;
    }
    if ((hasNamespace && terms.costNamespace.contains(tokens.front())) || terms.costPhrase.containsTerm(tokens)) {
        return Cost;
    }
    if (const std::size_t end = terms.loss.findTermEnd(tokens)) {
        return applyModifiers(Loss, TokenSpan(tokens).subspan(end));
    }
    if (const std::size_t end = std::max({terms.higherIsBetter.findTermEnd(tokens),
                                          terms.lowerIsBetter.findTermEnd(tokens), terms.score.findTermEnd(tokens)})) {
        return applyModifiers(Quality, TokenSpan(tokens).subspan(end));
    }
    if (terms.metadata.containsTerm(tokens) || tokens.back() == "rank") {
        return Metadata;
    }
    if (terms.cost.containsTerm(tokens) || isRateName(tokens)) {
        return Cost;
    }
    if (terms.schedule.containsTerm(tokens)) {
        return Schedule;
    }
    if (isCounterName(tokens)) {
        return Counter;
    }
    return hasCutoff(metric) ? Quality : Other;
}

BetterDirection getBetterDirection(std::string_view metric)
{
    const Vocabularies& terms = getVocabularies();
    const std::vector<std::string> tokens = tokenizeName(metric);
    const MetricRole role = classifyMetric(metric);
    if (!affectsVerdict(role) || terms.ambiguousDirection.containsTerm(tokens)) {
        return BetterDirection::Unknown;
    }
    // A lower-is-better term takes precedence: top1_error.
    if (role == MetricRole::Loss || terms.lowerIsBetter.containsTerm(tokens)) {
        return BetterDirection::Lower;
    }
    return terms.higherIsBetter.containsTerm(tokens) ? BetterDirection::Higher : BetterDirection::Unknown;
}

} // namespace rundiff
