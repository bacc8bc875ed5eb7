// Writes the journal of a long run of a 50-layer model. usage: bench-trace DIRECTORY STEPS FIRST_FAULTY_STEP
#include "core/trace/tracer.h"

#include <cmath>
#include <iostream>

using namespace rundiff;

namespace {

constexpr int layerCount = 50;

void writeJournal(const std::filesystem::path& directory, std::int64_t stepCount, std::int64_t firstFaultyStep)
{
    std::filesystem::create_directories(directory);
    journal::Writer journal(journal::makeFilePath(directory, 0));
    Tracer tracer(journal, std::nullopt);
    std::array<float, 64> values{};
    const std::array<std::int64_t, 2> sizes{4, 16};
    const std::array<std::int64_t, 2> strides{16, 1};
    std::map<std::tuple<Phase, TensorRole, int>, std::uint32_t> sites;
    for (std::int64_t step = 0; step < stepCount; ++step) {
        const int tracedLayerCount = tracer.needsFullTrace() ? layerCount : 1;
        const auto recordTensors = [&](Phase phase, TensorRole role, int tensorCount, bool isSummarized) {
            for (int layer = 0; layer < tensorCount; ++layer) {
                const auto [site, isNew] = sites.try_emplace({phase, role, layer});
                if (isNew) {
                    site->second = tracer.registerSite({{phase, role, std::to_string(layer)}, "Layer"},
                                                       isSummarized && layer == 0);
                }
                values.at((step + layer) % values.size()) = std::sin(static_cast<float>(step % 1009 + layer));
                values[0] += step >= firstFaultyStep && phase == Phase::Gradient ? 1 : 0;
                const std::size_t dimensionCount = role == TensorRole::Loss ? 0 : 2;
                tracer.recordTensor({site->second,
                                     0,
                                     {values.data(), DType::Float32, std::span(sizes).first(dimensionCount),
                                      std::span(strides).first(dimensionCount)}});
            }
        };
        recordTensors(Phase::Init, TensorRole::Weight, tracedLayerCount, false);
        recordTensors(Phase::Data, TensorRole::Batch, 1, true);
        recordTensors(Phase::Forward, TensorRole::Input, tracedLayerCount, false);
        recordTensors(Phase::Forward, TensorRole::Output, tracedLayerCount, true);
        recordTensors(Phase::Forward, TensorRole::Loss, 1, true);
        recordTensors(Phase::Backward, TensorRole::GradOutput, tracedLayerCount, false);
        recordTensors(Phase::Backward, TensorRole::GradInput, tracedLayerCount, false);
        recordTensors(Phase::Backward, TensorRole::Gradient, tracedLayerCount, true);
        tracer.endPass(sizes[0], 0, StepSummary::FromDataLoader);
        recordTensors(Phase::Gradient, TensorRole::Gradient, tracedLayerCount, true);
        recordTensors(Phase::Update, TensorRole::Weight, tracedLayerCount, true);
        tracer.recordScalar(tracer.registerSite({{Phase::Update, TensorRole::Option, "", "0.0.lr"}}, false),
                            1 / static_cast<double>(step + 1));
        tracer.endUpdate(true, false);
        if (step % 100 == 0) {
            journal.writeProgress(step);
        }
    }
    tracer.finishTrace();
    journal.writeEnd(RunStatus::Finished);
}

} // namespace

int main(int argc, char** argv)
try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    writeJournal(arguments.at(0), std::stoll(arguments.at(1)), std::stoll(arguments.at(2)));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
