// The functions that native.py imports. The GIL serializes the calls.
#include "core/base/error.h"
#include "core/probe/enumexports.h"
#include "core/probe/modulecall.h"
#include "core/run/secretnames.h"
#include "core/settings/probesettings.h"
#include "core/settings/settingnames.h"

#include <cstdio>
#include <cstdlib>
#include <random>

namespace rundiff::probe {
namespace {

using python::toPython;
using SharedCall = std::shared_ptr<ModuleCall>;
using SharedPassState = std::shared_ptr<PassState>;

struct TracingState {
    TracingState(journal::Writer& journal, std::optional<Tracer::StepRange> fullTraceRange, const Object& host)
        : tracer(std::in_place, journal, fullTraceRange), recorder(*tracer, host), hooks(recorder)
    {
    }

    std::optional<Tracer> tracer;
    TensorRecorder recorder;
    AutogradHooks hooks;
};

struct ProcessState {
    journal::Writer journal;
    std::optional<TracingState> tracing;
    bool hasFinished = false;
};

/// Never destroyed: hooks on autograd nodes point into it, and a forked child must not use its parent's GPU.
ProcessState*& getProcessPointer()
{
    static auto* processState = new ProcessState;
    return processState;
}

ProcessState& getProcessState()
{
    return *getProcessPointer();
}

/// Prepares for another journal. The previous TensorRecorder of tensor_recorder.py must be disabled.
void resetProcess(bool isForkedChild)
{
    ProcessState& previousState = *std::exchange(getProcessPointer(), new ProcessState);
    previousState.journal = {};
    if (previousState.tracing && !isForkedChild) {
        previousState.tracing->tracer.reset();
    }
}

Tracer& getTracer()
{
    return getProcessState().tracing.value().tracer.value();
}

TensorRecorder& getRecorder()
{
    return getProcessState().tracing.value().recorder;
}

AutogradHooks& getHooks()
{
    return getProcessState().tracing.value().hooks;
}

/// For rundiff-record. Returns None for a setting that the probe does not apply.
Object parseProbeSetting(const std::string& name, const std::string& text)
{
    const Value value = parseSetting(name, text);
    const auto convertToPython = []<typename Type>(const Type& alternative) {
        if constexpr (std::is_same_v<Type, std::monostate>) {
            return Object::getNone();
        } else {
            return toPython(alternative);
        }
    };
    return needsProbe(name) && findSettingScope(name) != SettingScope::Recipes ? std::visit(convertToPython, value)
                                                                               : Object::getNone();
}

/// `value` is None, a bool, an int of 64 bits, a float or a str.
Value toValue(const Object& value)
{
    if (value.isNone()) {
        return {};
    }
    const std::string typeName = value.getType().getAttribute<"__name__">().toString();
    if (typeName == "bool") {
        return value.isTrue();
    }
    if (typeName == "int") {
        return value.toInteger();
    }
    return typeName == "float" ? Value(value.toDouble()) : Value(value.toString());
}

void writeProperty(journal::Section section, const std::string& key, const Object& value)
{
    getProcessState().journal.writeProperties(section, {{key, toValue(value)}});
}

/// `object` is a Message of messages.py.
Message readPythonMessage(const Object& object)
{
    const Object pythonArguments = object.getAttribute<"arguments">();
    std::vector<Message> arguments(pythonArguments.size());
    for (std::int64_t index = 0; index < std::ssize(arguments); ++index) {
        arguments[index] = readPythonMessage(pythonArguments[index]);
    }
    return {object.getAttribute<"id">().toString(), std::move(arguments), object.getAttribute<"text">().toString()};
}

std::vector<std::int64_t> toIntegers(const Object& sequence)
{
    std::vector<std::int64_t> integers(sequence.size());
    for (std::int64_t index = 0; index < std::ssize(integers); ++index) {
        integers[index] = sequence[index].toInteger();
    }
    return integers;
}

/// `identity` is a ProcessIdentity of process.py. Returns whether this is the first process of that rank.
bool openJournal(const Object& directory, int rank, const Object& identity)
{
    const journal::ProcessIdentity processIdentity{.rendezvous = identity.getAttribute<"rendezvous">().toString(),
                                                   .sortKey = toIntegers(identity.getAttribute<"sort_key">()),
                                                   .startTime = identity.getAttribute<"start_time">().toDouble(),
                                                   .id = identity.getAttribute<"process_id">().toInteger(),
                                                   .parentId = identity.getAttribute<"parent_id">().toInteger(),
                                                   .restartCount =
                                                       identity.getAttribute<"restart_count">().toInteger()};
    journal::Writer& writer = getProcessState().journal;
    writer.writeProcess(processIdentity);
    if (writer.tryOpen(journal::makeFilePath(directory.toBytes(), rank))) {
        return true;
    }
    std::random_device entropy;
    std::uniform_int_distribution suffixes(1, std::numeric_limits<int>::max());
    while (!writer.tryOpen(journal::makeFilePath(directory.toBytes(), rank, suffixes(entropy)))) {
    }
    return false;
}

/// Python's exit handlers cannot see the status of a SystemExit, so a second End record corrects the first.
void recordExitStatus(int exitStatus, void* /*argument*/)
{
    try {
        if (exitStatus != 0 && std::exchange(getProcessState().hasFinished, false)) {
            getProcessState().journal.writeEnd(RunStatus::Failed, "SystemExit: " + std::to_string(exitStatus));
        }
    } catch (const Error& error) {
        std::fprintf(stderr, "rundiff: %s\n", error.what());
    }
}

void endJournal(RunStatus status, const std::string& failure)
{
    getProcessState().journal.writeEnd(status, failure);
    getProcessState().hasFinished = status == RunStatus::Finished;
    [[maybe_unused]] static const int registration = ::on_exit(recordExitStatus, nullptr);
}

Tracer::FingerprintHandle submitDeferredIntegers(const Object& numbers)
{
    const std::vector<std::int64_t> integers = toIntegers(numbers);
    const std::int64_t size = std::ssize(integers);
    const std::int64_t stride = 1;
    return getTracer().submitDeferred({integers.data(), DType::Int64, {&size, 1}, {&stride, 1}, true});
}

void claimOutsideNodes(const Object& nodes)
{
    std::vector<Object> startNodes(nodes.size());
    for (std::int64_t index = 0; index < std::ssize(startNodes); ++index) {
        startNodes[index] = nodes[index];
    }
    getHooks().claimNodes({}, std::move(startNodes), {}, true);
}

class ExportTable {
public:
    template <python::StringLiteral Key, auto Function>
    void addFunction()
    {
        m_exports.setItem<Key>(python::makeCallable<Function>(Key.text));
    }
    PyObject* release() { return m_exports.release(); }

private:
    Object m_exports = makeEnumExports();
};

void addJournalFunctions(ExportTable& table)
{
    table.addFunction<"parse_setting", parseProbeSetting>();
    table.addFunction<"suggests_secret", [](const std::string& name, const std::string& value) {
        return suggestsSecret(name, value) || hasTokenShape(value);
    }>();
    table.addFunction<"open_journal", openJournal>();
    table.addFunction<"reset_process", resetProcess>();
    table.addFunction<"write_property", writeProperty>();
    table.addFunction<"write_message", [](journal::MessageKind messageKind, const Object& message) {
        getProcessState().journal.writeMessage(messageKind, readPythonMessage(message));
    }>();
    table.addFunction<"write_progress", [](std::int64_t completedStepCount) {
        getProcessState().journal.writeProgress(completedStepCount);
    }>();
    table.addFunction<"end_journal", endJournal>();
}

void addStepFunctions(ExportTable& table)
{
    table.addFunction<"begin_trace", [](const std::string& traceSteps, const Object& host) {
        getProcessState().tracing.emplace(getProcessState().journal,
                                          getTraceStepRange({{setting::traceSteps, traceSteps}}), host);
    }>();
    table.addFunction<"set_world_size", [](int rankCount) { getTracer().setWorldSize(rankCount); }>();
    table.addFunction<"needs_full_trace", [] { return getTracer().needsFullTrace(); }>();
    table.addFunction<"end_pass", [](std::int64_t sampleCount, std::uint64_t rngHash, std::uint32_t flags) {
        getTracer().endPass(sampleCount, rngHash, flags);
    }>();
    table.addFunction<"mark_forward_call",
                      [](std::int64_t sampleCount, std::uint64_t rngHash, std::uint32_t flags, bool isFullTrace) {
                          getTracer().markForwardCall(sampleCount, rngHash, flags, isFullTrace);
                      }>();
    table.addFunction<"end_evaluation", [] { getTracer().endEvaluation(); }>();
    table.addFunction<"end_update",
                      [](bool beginsStep, bool isSkipped) { getTracer().endUpdate(beginsStep, isSkipped); }>();
    table.addFunction<"finish_trace", [] { getTracer().finishTrace(); }>();
}

void addRecordFunctions(ExportTable& table)
{
    table.addFunction<"create_module",
                      [](const std::string& name, const std::string& className, bool isLoss, bool isEmbedding) {
                          return std::make_shared<ModuleInfo>(ModuleInfo{name, className, isLoss, isEmbedding});
                      }>();
    table.addFunction<"register_site", [](Phase phase, TensorRole role, const SharedModule& module,
                                          const std::string& slot, bool isSummarized) {
        return getRecorder().registerSite(phase, role, module, slot, isSummarized);
    }>();
    table
        .addFunction<"record_tensor", [](std::uint32_t site, std::uint8_t flags, const Object& tensor, bool isBatched) {
            getRecorder().recordTensor(site, flags, tensor, isBatched);
        }>();
    table.addFunction<"record_tensors",
                      [](const Object& items, std::uint8_t flags) { getRecorder().recordTensors(items, flags); }>();
    table.addFunction<"record_deferred", [](std::uint32_t site, Tracer::FingerprintHandle handle) {
        getTracer().recordByHandle(site, 0, handle);
    }>();
    table.addFunction<"submit_deferred", [](const Object& tensor) { return getRecorder().submitDeferred(tensor); }>();
    table.addFunction<"submit_deferred_integers", submitDeferredIntegers>();
    table.addFunction<"record_scalar",
                      [](std::uint32_t site, double value) { getTracer().recordScalar(site, value); }>();
    table.addFunction<"record_text",
                      [](std::uint32_t site, const std::string& text) { getTracer().recordText(site, text); }>();
}

void addHookFunctions(ExportTable& table)
{
    table.addFunction<"claim_outside_nodes", claimOutsideNodes>();
    table.addFunction<"classify_node", [](const std::string& name) {
        const NodeKind kind = classifyNodeName(name);
        return (kind.isNonSmooth ? 1 : 0) | (kind.isDiscontinuous ? 2 : 0);
    }>();
    table.addFunction<"get_outside_flags", [] { return getRecorder().getModuleOrOutside(nullptr)->forwardFlags; }>();
    table.addFunction<"record_parameter_gradient",
                      [](std::uint32_t site, const SharedModule& module, const Object& gradient) {
                          getHooks().recordParameterGradient(site, module, gradient);
                      }>();
    table.addFunction<"remove_node_hooks", [] { getHooks().removeHooks(); }>();
    table.addFunction<"clear_hook_state", [] { getHooks().clear(); }>();
}

void addCallFunctions(ExportTable& table)
{
    table.addFunction<"create_pass_state", [] { return std::make_shared<PassState>(); }>();
    table.addFunction<"clear_tensor_cache",
                      [](const SharedPassState& passState) { passState->recordedTensors.clear(); }>();
    table.addFunction<"create_call", [](const SharedPassState& passState, const SharedModule& module,
                                        const SharedCall& outerCall, bool recordsForward, bool hasOnlyVersionedWrites) {
        auto call =
            std::make_shared<ModuleCall>(getRecorder(), getHooks(), *passState, module, outerCall, recordsForward);
        call->setHasOnlyVersionedWrites(hasOnlyVersionedWrites);
        return call;
    }>();
    table.addFunction<"mark_unversioned_writes",
                      [](const SharedCall& call) { call->setHasOnlyVersionedWrites(false); }>();
    table.addFunction<"record_recomputation",
                      [](const SharedCall& call, const SharedPassState& passState, const Object& outputs) {
                          call->recordRecomputation(*passState, outputs);
                      }>();
    table.addFunction<"record_inputs", [](const SharedCall& call, const SharedPassState& passState,
                                          const Object& inputs, bool beginsPass, bool isFullTrace, std::uint8_t flags) {
        call->recordInputs(*passState, inputs, beginsPass, isFullTrace, flags);
    }>();
    table.addFunction<"hook_outputs",
                      [](const SharedCall& call, const Object& outputs) { call->hookOutputs(outputs); }>();
    table.addFunction<"record_outputs", [](const SharedCall& call, const SharedPassState& passState,
                                           const Object& outputs, bool isSummarized, std::uint8_t flags) {
        call->recordOutputs(*passState, outputs, isSummarized, flags);
    }>();
}

} // namespace

/// Returns the exports by name. It is loaded with ctypes, since an extension module would depend on Python's struct
/// layouts.
extern "C" [[gnu::visibility("default")]] PyObject* getRundiffExports()
{
    try {
        ExportTable table;
        for (const auto addFunctions :
             {addJournalFunctions, addStepFunctions, addRecordFunctions, addHookFunctions, addCallFunctions}) {
            addFunctions(table);
        }
        return table.release();
    } catch (const python::PythonException&) {
        return nullptr;
    }
}

} // namespace rundiff::probe
