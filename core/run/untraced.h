// Interprets the messages that say what a trace lacks, by their ids.
#pragma once

#include "core/run/run.h"

#include <string>
#include <string_view>

namespace rundiff {

/// The ids that a verdict depends on. A test checks that the code which reports each condition defines its id.
namespace untraced {
constexpr std::string_view compiledModule = "probe.compiled_module_untraced";
constexpr std::string_view compiledFunction = "probe.compiled_function_untraced";
constexpr std::string_view compiledBackward = "probe.compiled_backward_untraced";
constexpr std::string_view noOptimizer = "probe.no_optimizer";
constexpr std::string_view shardedParameters = "probe.sharded_parameters_untraced";
constexpr std::string_view unsupportedTensors = "probe.unsupported_tensors_untraced";
constexpr std::string_view cudaGraph = "training.cuda_graph_untraced";
constexpr std::string_view unterminatedJournal = "import.unterminated_journal";
constexpr std::string_view multipleTrainings = "import.multiple_trainings";
} // namespace untraced

/// Whether two runs can differ unnoticed in what `omission`, an entry of the trace of `run`, says is untraced.
/// `isIdentical` says that all traced tensors are bit-identical. True for an unknown id.
bool mayHideDifference(const Message& omission, const RunInfo& run, bool isIdentical);

/// Whether the run's trace concatenates several trainings. Restarts do not count.
bool hasMultipleTrainings(const RunInfo& run);

/// For a message that was stored without an id. Files of commit 22b9855 and earlier hold only English text: those
/// texts that a verdict depends on get their id and arguments here, and any other text stays without an id.
Message migrateStoredMessage(std::string text);

} // namespace rundiff
