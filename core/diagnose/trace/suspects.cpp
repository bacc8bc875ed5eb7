#include "core/diagnose/trace/suspects.h"

#include "core/base/stringmatch.h"
#include "core/compare/trace/textdifferences.h"
#include "core/run/sourcereference.h"
#include "core/settings/settingnames.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>
#include <tuple>

namespace rundiff::rules {
namespace {

using tracing::TextDifference;
using Rank = Suspect::Rank;

constexpr std::string_view absentArgument = "None";

bool selectsKernel(const std::string& slot)
{
    return containsTokens(slot, {"implementation", "impl", "backend", "fused", "flash", "sdpa", "xformers", "liger"});
}

/// Whether the name is that of an option which changes how a result is computed, distributed or returned.
bool isExecutionOption(const std::string& slot)
{
    return selectsKernel(slot) ||
           containsTokens(slot, {"inplace", "checkpointing", "cache", "device", "world size", "local rank", "tp",
                                 "version", "path", "name", "chunk size", "return dict", "output attentions",
                                 "output hidden states", "num items in batch"}) ||
           isOneOf(slot, {"rank", "training", "config.dtype", "config.torch_dtype"});
}

bool hasFloatValues(const TextDifference& difference)
{
    bool isNumberInA = false;
    bool isNumberInB = false;
    const double a = QString::fromStdString(difference.a).toDouble(&isNumberInA);
    const double b = QString::fromStdString(difference.b).toDouble(&isNumberInB);
    return isNumberInA && isNumberInB && a != b &&
           (difference.a + difference.b).find_first_of(".e") != std::string::npos;
}

struct TensorText {
    QString dtype;
    QStringList shape;
};

std::optional<TensorText> parseTensorText(const std::string& text)
{
    static const QRegularExpression pattern(R"(^(\w+)\[([\d?, ]*)\]$)");
    const QRegularExpressionMatch match = pattern.match(QString::fromStdString(text));
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    return TensorText{match.captured(1), match.captured(2).split(", ", Qt::SkipEmptyParts)};
}

enum class ArgumentChange { Equivalent, Presence, Shape, DTypeKind, Precision, Scalar };

ArgumentChange classifyArgumentChange(const TextDifference& difference, bool sameSharding)
{
    const std::optional<TensorText> a = parseTensorText(difference.a);
    const std::optional<TensorText> b = parseTensorText(difference.b);
    if (!a || !b) {
        const bool isAbsent = difference.a == absentArgument || difference.b == absentArgument;
        return (a || b) && isAbsent ? ArgumentChange::Presence : ArgumentChange::Scalar;
    }
    // Ranks and micro-batches split some axis, and pad their shards to different lengths.
    const auto isSameExtent = [&](const QString& left, const QString& right) {
        return !sameSharding || left == right || left == "?" || right == "?";
    };
    if (!std::ranges::equal(a->shape, b->shape, isSameExtent)) {
        return ArgumentChange::Shape;
    }
    if (a->dtype.contains("float") != b->dtype.contains("float")) {
        return ArgumentChange::DTypeKind;
    }
    return a->dtype == b->dtype ? ArgumentChange::Equivalent : ArgumentChange::Precision;
}

class SuspectRanker {
public:
    explicit SuspectRanker(const DivergenceContext& context)
        : m_context(context), m_scope(context.scope), m_module(m_scope.getModule().value_or(""))
    {
        std::vector<std::string> modules{m_module};
        std::ranges::copy(m_scope.getHiddenSubmodules(), std::back_inserter(modules));
        // An argument that several callers pass on is reported where it enters the model.
        std::ranges::reverse_copy(m_scope.getCallers(), std::back_inserter(modules));
        std::multimap<std::string, TextDifference> differencesByModule;
        for (TextDifference& difference : tracing::findTextDifferences(context.tracePair, context.step)) {
            if (isCurrent(difference)) {
                differencesByModule.emplace(difference.site.site.module, difference);
            }
        }
        for (const std::string& module : modules) {
            for (auto [entry, end] = differencesByModule.equal_range(module); entry != end; ++entry) {
                m_differences.push_back(entry->second);
            }
            addOneSidedArguments(module);
        }
        for (const TextDifference& difference : m_differences) {
            m_selectsOtherKernel |= selectsKernel(difference.site.site.slot);
            m_hasOneSidedTensor |= !isOfCaller(difference) && getChange(difference) == ArgumentChange::Presence;
        }
    }

    std::vector<Suspect> rankDifferences() const
    {
        std::vector<Suspect> suspects;
        for (const TextDifference& difference : m_differences) {
            const bool isAttribute = difference.site.site.role == TensorRole::Attribute;
            if (isAttribute || getChange(difference) != ArgumentChange::Equivalent) {
                const Rank rank = isAttribute ? rankAttribute(difference) : rankArgument(difference);
                // The module's results matched in earlier steps despite this difference.
                const bool wasHarmless = difference.step < m_context.step && !m_context.isInPhase(Phase::Eval);
                const bool isListedOnly = !m_scope.getModule() || isExecutionOption(difference.site.site.slot) ||
                                          (wasHarmless && rank != Rank::Numeric);
                suspects.push_back({difference, isListedOnly ? Rank::Listed : rank});
            }
        }
        return suspects;
    }

private:
    /// Whether it is an attribute or argument of the divergent pass, with known values.
    bool isCurrent(const TextDifference& difference) const
    {
        const TraceSite& site = difference.site.site;
        const auto hasText = [&](Side side) {
            const BlamedScope::SlotTexts& texts = m_scope.getTexts(side, site.role, site.module);
            const auto entry = texts.find(site.slot);
            return entry != texts.end() && entry->second == selectSide(difference, side);
        };
        return (site.role == TensorRole::Attribute || site.role == TensorRole::Argument) && hasText(Side::A) &&
               hasText(Side::B);
    }

    /// A tensor in `**kwargs` has no record in a run that omits it. With other code, it may only be renamed.
    void addOneSidedArguments(const std::string& module)
    {
        for (const Side side : sidesByPriority) {
            const auto& otherTexts = m_scope.getTexts(getOtherSide(side), TensorRole::Argument, module);
            for (const auto& [slot, text] : m_scope.getTexts(side, TensorRole::Argument, module)) {
                const auto isSameArgument = [&, name = slot](const auto& entry) {
                    return getSlotIdentifier(entry.first) == getSlotIdentifier(name);
                };
                if (!otherTexts.empty() && std::ranges::none_of(otherTexts, isSameArgument) &&
                    parseTensorText(std::string(text)) && m_scope.hasEqualCode(module)) {
                    m_differences.push_back({{{Phase::Forward, TensorRole::Argument, module, slot}},
                                             findFirstStep(side, slot),
                                             std::string(side == Side::A ? text : absentArgument),
                                             std::string(side == Side::B ? text : absentArgument)});
                }
            }
        }
    }

    std::int64_t findFirstStep(Side side, const std::string& slot) const
    {
        const Trace& trace = m_context.getTrace(side);
        const auto record = std::ranges::find_if(trace.scalarRecords, [&](const ScalarRecord& candidate) {
            const TraceSite& site = trace.sites[candidate.siteIndex].site;
            return site.role == TensorRole::Argument && site.slot == slot;
        });
        return record->step;
    }

    bool isOfCaller(const TextDifference& difference) const
    {
        return std::ranges::count(m_scope.getCallers(), difference.site.site.module) > 0;
    }

    ArgumentChange getChange(const TextDifference& difference) const
    {
        return classifyArgumentChange(difference, m_context.stepComparison.sameSharding);
    }

    bool isReadByBlamedCode(const std::string& slot) const
    {
        const std::map<std::string, std::string>& sourceTexts = m_context.getRun(Side::B).info.sourceTexts;
        return std::ranges::any_of(m_scope.getTexts(Side::B, TensorRole::Code, m_module), [&](const auto& code) {
            const std::optional<SourceReference> reference = parseSourceReference(code.second);
            return reference && sourceTexts.contains(reference->digest) &&
                   containsIdentifier(sourceTexts.at(reference->digest), getSlotIdentifier(slot));
        });
    }

    Rank rankAttribute(const TextDifference& difference) const
    {
        const TraceSite& site = difference.site.site;
        const bool isFloat = hasFloatValues(difference);
        // Many modules share one configuration object, and each reads few of its values.
        if (site.slot.starts_with("config.")) {
            if (isReadByBlamedCode(site.slot)) {
                return isFloat ? Rank::Numeric : Rank::Likely;
            }
            return !isOfCaller(difference) && m_scope.hasEqualCode(m_module) ? Rank::Possible : Rank::Listed;
        }
        // A caller's attribute acts through the arguments, which are compared.
        if (isOfCaller(difference)) {
            return Rank::Listed;
        }
        if (isFloat) {
            return Rank::Numeric;
        }
        // Another class may give the name another meaning, and tensor parallelism divides head and feature counts.
        const bool isInteger = difference.a.find_first_not_of("0123456789") == std::string::npos;
        const bool isSameClass =
            m_scope.getClassName(Side::A, site.module) == m_scope.getClassName(Side::B, site.module);
        const bool isPartitioned =
            std::ranges::count(m_context.input.comparison.differences, setting::modelParallel, &Difference::key) > 0;
        return !isSameClass || (isInteger && isPartitioned) ? Rank::Listed : Rank::Likely;
    }

    Rank rankArgument(const TextDifference& difference) const
    {
        const ArgumentChange change = getChange(difference);
        // Each implementation of a model has its own calling conventions.
        if (!m_context.tracePair.isSameImplementation() && !m_scope.hasEqualCode(difference.site.site.module)) {
            return Rank::Listed;
        }
        if (!m_context.isInPhase(Phase::Forward) && !m_context.isInPhase(Phase::Eval)) {
            return change == ArgumentChange::Scalar && !isOfCaller(difference) ? Rank::Possible : Rank::Listed;
        }
        const std::vector<std::string>& callers = m_scope.getCallers();
        const bool isAtRoot = difference.site.site.module == (callers.empty() ? m_module : callers.back());
        if (change == ArgumentChange::Presence && isAtRoot && m_hasOneSidedTensor) {
            return Rank::RootArgument;
        }
        const bool hasEqualCode = m_scope.hasEqualCode(m_module);
        if (isOfCaller(difference)) {
            return change == ArgumentChange::Presence && isAtRoot && hasEqualCode ? Rank::Possible : Rank::Listed;
        }
        if (change == ArgumentChange::Scalar) {
            return Rank::Likely;
        }
        // Each attention kernel takes the same mask in a form of its own.
        if (change == ArgumentChange::Precision || m_selectsOtherKernel) {
            return Rank::Listed;
        }
        return change == ArgumentChange::Presence || hasEqualCode ? Rank::Possible : Rank::Listed;
    }

    const DivergenceContext& m_context;
    const BlamedScope& m_scope;
    /// The root if no module is blamed.
    std::string m_module;
    std::vector<TextDifference> m_differences;
    bool m_selectsOtherKernel = false;
    /// The blamed module receives a tensor in one run only.
    bool m_hasOneSidedTensor = false;
};

} // namespace

std::vector<Suspect> rankSuspects(const DivergenceContext& context)
{
    if (!context.scope.getModule() && !context.isInPhase(Phase::Data) && !context.isInPhase(Phase::Init)) {
        return {};
    }
    std::vector<Suspect> suspects = SuspectRanker(context).rankDifferences();
    std::ranges::stable_sort(suspects, {}, [](const Suspect& suspect) {
        return std::pair(suspect.rank, isExecutionOption(suspect.difference.site.site.slot) &&
                                           !selectsKernel(suspect.difference.site.site.slot));
    });
    std::set<std::tuple<std::string, std::string, std::string>> listedValues;
    std::erase_if(suspects, [&](const Suspect& suspect) {
        const TextDifference& difference = suspect.difference;
        return !listedValues.emplace(difference.site.site.slot, difference.a, difference.b).second;
    });
    return suspects;
}

std::string getSlotIdentifier(const std::string& slot)
{
    const std::string name = slot.starts_with("config.") ? slot.substr(slot.rfind('.') + 1) : slot;
    return name.substr(0, name.find_first_of(".#"));
}

} // namespace rundiff::rules
