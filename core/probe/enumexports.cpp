#include "core/probe/enumexports.h"

#include "core/journal/format.h"
#include "core/probe/binding.h"
#include "core/run/trace.h"

#include <initializer_list>
#include <utility>

namespace rundiff::probe {
namespace {

template <typename Enum>
void exportEnum(const python::Object& exports, const char* enumName,
                std::initializer_list<std::pair<const char*, Enum>> enumerators)
{
    const auto values = python::Object::fromNewReference(PyDict_New());
    for (const auto& [name, value] : enumerators) {
        values.setItem(name, python::toPython(static_cast<std::int64_t>(value)));
    }
    exports.setItem(enumName, values);
}

} // namespace

python::Object makeEnumExports()
{
    using journal::MessageKind;
    using journal::Section;
    auto exports = python::Object::fromNewReference(PyDict_New());
    exportEnum<Section>(
        exports, "Section",
        {{"settings", Section::Settings}, {"packages", Section::Packages}, {"hardware", Section::Hardware}});
    exportEnum<MessageKind>(exports, "MessageKind",
                            {{"WARNING", MessageKind::Warning},
                             {"UNTRACED", MessageKind::Untraced},
                             {"LOCKSTEP_FOLLOWER", MessageKind::LockstepFollower}});
    exportEnum<RunStatus>(
        exports, "RunStatus",
        {{"FINISHED", RunStatus::Finished}, {"CANCELLED", RunStatus::Cancelled}, {"FAILED", RunStatus::Failed}});
    exportEnum<DType>(exports, "DType",
                      {{"float32", DType::Float32},
                       {"float64", DType::Float64},
                       {"float16", DType::Float16},
                       {"bfloat16", DType::BFloat16},
                       {"int64", DType::Int64},
                       {"int32", DType::Int32},
                       {"int16", DType::Int16},
                       {"int8", DType::Int8},
                       {"uint8", DType::UInt8},
                       {"bool", DType::Bool},
                       {"float8_e4m3fn", DType::Float8E4M3},
                       {"float8_e5m2", DType::Float8E5M2}});
    exportEnum<Phase>(exports, "Phase",
                      {{"INIT", Phase::Init},
                       {"DATA", Phase::Data},
                       {"FORWARD", Phase::Forward},
                       {"BACKWARD", Phase::Backward},
                       {"GRADIENT", Phase::Gradient},
                       {"UPDATE", Phase::Update},
                       {"EVAL", Phase::Eval}});
    exportEnum<TensorRole>(exports, "TensorRole",
                           {{"WEIGHT", TensorRole::Weight},
                            {"BUFFER", TensorRole::Buffer},
                            {"INDICES", TensorRole::Indices},
                            {"BATCH", TensorRole::Batch},
                            {"INPUT", TensorRole::Input},
                            {"OUTPUT", TensorRole::Output},
                            {"GRAD_OUTPUT", TensorRole::GradOutput},
                            {"GRAD_INPUT", TensorRole::GradInput},
                            {"LOSS", TensorRole::Loss},
                            {"GRADIENT", TensorRole::Gradient},
                            {"LOSS_SCALE", TensorRole::LossScale},
                            {"MODE", TensorRole::Mode},
                            {"OPTION", TensorRole::Option},
                            {"OPTIMIZER_STATE", TensorRole::OptimizerState},
                            {"ATTRIBUTE", TensorRole::Attribute},
                            {"ARGUMENT", TensorRole::Argument},
                            {"CODE", TensorRole::Code},
                            {"PRECISION", TensorRole::Precision},
                            {"STRUCTURE", TensorRole::Structure},
                            {"OPAQUE_REGION", TensorRole::OpaqueRegion}});
    exportEnum<TensorRecord::Flag>(exports, "TensorFlag",
                                   {{"USES_RNG", TensorRecord::UsesRng},
                                    {"NON_SMOOTH", TensorRecord::NonSmooth},
                                    {"LOSS_SCALED", TensorRecord::LossScaled}});
    exportEnum<StepSummary::Flag>(exports, "StepFlag",
                                  {{"RNG_USED_BEFORE_PASS", StepSummary::RngUsedBeforePass},
                                   {"RNG_USED_IN_PASS", StepSummary::RngUsedInPass},
                                   {"NEW_EPOCH", StepSummary::NewEpoch},
                                   {"FROM_DATA_LOADER", StepSummary::FromDataLoader}});
    return exports;
}

} // namespace rundiff::probe
