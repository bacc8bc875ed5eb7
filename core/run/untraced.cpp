#include "core/run/untraced.h"

#include <algorithm>
#include <array>
#include <utility>

namespace rundiff {
namespace {

/// A text of commit 22b9855. It has one argument, between `prefix` and `suffix`, unless `suffix` is empty.
struct LegacyText {
    std::string_view id;
    std::string_view prefix;
    std::string_view suffix;
};

constexpr std::array legacyTexts{
    LegacyText{untraced::compiledModule, "The inside of ", " is not traced: it is compiled or scripted."},
    LegacyText{untraced::compiledFunction, "What runs inside functions that went through torch.compile is not traced."},
    LegacyText{untraced::noOptimizer, "The script has no optimizer, so each backward pass is taken for a step."},
    LegacyText{untraced::shardedParameters, "Sharded parameters, their gradients and their updates are not traced."},
    LegacyText{untraced::unsupportedTensors,
               "Some tensors are not traced: sparse, nested, complex, quantized, sharded or vmapped ones, or those on "
               "other devices than the CPU and CUDA."},
    LegacyText{untraced::cudaGraph, "Forward and backward passes are not traced: cuda_graph hides them."},
};

} // namespace

bool mayHideDifference(const Message& omission, const RunInfo& run, bool isIdentical)
{
    // With these, every step's outputs, gradients and weights are still traced.
    constexpr auto harmlessIds = std::to_array<std::string_view>(
        {untraced::compiledModule, untraced::compiledFunction, untraced::compiledBackward, untraced::cudaGraph,
         untraced::noOptimizer, "probe.cuda_graph_untraced", "import.sharded_activations_untraced"});
    if (std::ranges::find(harmlessIds, omission.id) != harmlessIds.end()) {
        return false;
    }
    if (omission.id == untraced::unterminatedJournal) {
        return !run.stoppedOnRequest;
    }
    // Untraced tensors are inputs of traced ones, so they cannot differ while all of those are bit-identical.
    if (omission.id == untraced::shardedParameters || omission.id == untraced::unsupportedTensors) {
        return !isIdentical;
    }
    return true;
}

bool hasMultipleTrainings(const RunInfo& run)
{
    return std::ranges::find(run.warnings, untraced::multipleTrainings, &Message::id) != run.warnings.end();
}

Message migrateStoredMessage(std::string text)
{
    Message message(std::move(text));
    for (const auto& [id, prefix, suffix] : legacyTexts) {
        if (!message.text.starts_with(prefix)) {
            continue;
        }
        const std::string_view remainder = std::string_view(message.text).substr(prefix.size());
        if (suffix.empty() ? remainder.empty() : remainder.ends_with(suffix)) {
            message.id = id;
            if (!suffix.empty()) {
                message.arguments.emplace_back(std::string(remainder.substr(0, remainder.size() - suffix.size())));
            }
            break;
        }
    }
    return message;
}

} // namespace rundiff
