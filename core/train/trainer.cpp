#include "core/train/trainer.h"

#include "core/settings/settingnames.h"
#include "core/train/cuda.h"
#include "core/train/data/sampler.h"
#include "core/train/distributed/dataparallel.h"
#include "core/train/metricwriter.h"
#include "core/train/optimizer.h"
#include "core/train/precision.h"
#include "core/train/schedule.h"
#include "core/train/systeminfo.h"
#include "core/train/tracing/trainingtracer.h"

#include <ATen/ATen.h>

#include <chrono>

namespace rundiff::train {
namespace {

class Trainer : private RankContext {
public:
    Trainer(const RankContext& context, journal::Writer& journal)
        : RankContext(context),
          m_metricWriter(journal, rankConfig.rank),
          m_dataParallel(model, group, settings),
          m_tracer(TrainingTracer::createIfEnabled(journal, model, settings))
    {
        if (m_precision == at::kHalf) {
            m_scaler.emplace(m_device);
        }
        for (std::vector<at::Tensor>& parameters : model.getParameterGroups()) {
            const Computation pass = std::bind_front(&Trainer::computeGradients, this, m_optimizers.size());
            m_passes.push_back(m_usesCudaGraph ? wrapInCudaGraph(pass) : pass);
            m_optimizers.emplace_back(std::move(parameters), settings);
        }
    }

    void run()
    {
        const std::int64_t stepCount = getIntegerSetting(setting::steps);
        const std::int64_t logEvery = getIntegerSetting(setting::logEvery);
        const std::int64_t evalEvery = getIntegerSetting(setting::evalEvery);
        const std::int64_t stepsPerEpoch = countStepsPerEpoch(data.training.size(), settings, rankConfig);
        at::Tensor order;
        for (std::int64_t step = 0; step < stepCount; ++step) {
            const auto startTime = std::chrono::steady_clock::now();
            if (step % stepsPerEpoch == 0) {
                order =
                    makeTrainingShard(data.training.size(), step / stepsPerEpoch, settings, rankConfig).to(m_device);
            }
            const double learningRate = computeLearningRate(step, settings);
            const at::Tensor loss =
                runTrainingStep(order.narrow(0, step % stepsPerEpoch * m_localBatchSize, m_localBatchSize),
                                learningRate, step % stepsPerEpoch == 0);
            const bool isLastStep = step + 1 == stepCount;
            if (step % logEvery == 0 || isLastStep) {
                logStep(step, loss, learningRate, std::chrono::steady_clock::now() - startTime);
                const std::int64_t epoch = step / stepsPerEpoch;
                m_metricWriter.writeMetric("epoch", step, static_cast<double>(epoch));
            }
            if (evalEvery > 0 && ((step + 1) % evalEvery == 0 || isLastStep)) {
                runValidation(step);
            }
            m_metricWriter.writeProgress(step + 1);
        }
        notifyTracer(&TrainingTracer::finish);
        m_metricWriter.flushPending(stepCount);
    }

    /// Writes the trace of the last complete step. Skipped on a GPU, where synchronizing could hang.
    void flushTraceAfterError()
    {
        if (m_device.is_cpu()) {
            notifyTracer(&TrainingTracer::finish);
        }
    }

private:
    std::int64_t getIntegerSetting(const std::string& name) const { return getSetting<std::int64_t>(settings, name); }

    void notifyTracer(auto event, const auto&... arguments)
    {
        if (m_tracer) {
            std::invoke(event, *m_tracer, arguments...);
        }
    }

    /// The passes of a CUDA graph run without host code, so traceGraphPasses() reports them afterwards.
    void notifyTracerIfEager(auto event, const auto&... arguments)
    {
        if (!m_usesCudaGraph) {
            notifyTracer(event, arguments...);
        }
    }

    at::Tensor getLossScale() const { return m_scaler ? m_scaler->getScale() : at::Tensor(); }

    at::Tensor reduceMetric(const at::Tensor& localValue) const
    {
        return getSetting<bool>(settings, setting::syncMetrics) ? group.allReduceMean(localValue) : localValue;
    }

    LossOutput computeLoss(const Samples& batch, std::size_t objective)
    {
        const Autocast autocast(m_device.type(), m_precision);
        return model.computeLoss(batch, objective);
    }

    /// Returns one gradient per parameter of `objective`, then the rank's mean loss. With a CUDA graph, the inputs,
    /// targets and scaled loss of each pass follow.
    std::vector<at::Tensor> computeGradients(std::size_t objective, const at::Tensor& indices)
    {
        for (const at::Tensor& parameter : m_parameters) {
            parameter.mutable_grad().reset();
        }
        m_dataParallel.broadcastBuffers();
        at::Tensor totalLoss;
        std::vector<at::Tensor> graphTensors;
        for (std::int64_t offset = 0; offset < m_localBatchSize; offset += m_microBatchSize) {
            const auto runForward = [&] {
                const at::Tensor batchIndices = indices.narrow(0, offset, m_microBatchSize);
                const Samples batch = data.training.selectRows(batchIndices);
                notifyTracerIfEager(&TrainingTracer::beginPass, batchIndices, batch);
                at::Tensor loss = computeLoss(batch, objective).loss;
                const at::Tensor scaledLoss = m_accumulationSteps > 1 ? loss / m_accumulationSteps : loss;
                totalLoss = offset == 0 ? scaledLoss.detach() : totalLoss + scaledLoss.detach();
                loss = m_sumsLosses ? loss * m_microBatchSize : scaledLoss;
                loss = m_scaler ? loss * m_scaler->getScale() : loss;
                notifyTracerIfEager(&TrainingTracer::prepareBackward, loss, getLossScale());
                if (m_usesCudaGraph) {
                    graphTensors.insert(graphTensors.end(), {batch.inputs, batch.targets, loss.detach()});
                }
                return loss;
            };
            m_dataParallel.runPass(runForward, offset + m_microBatchSize == m_localBatchSize);
            notifyTracerIfEager(&TrainingTracer::endPass);
        }
        std::vector<at::Tensor> results;
        std::ranges::transform(m_optimizers[objective].getParameters(), std::back_inserter(results), &at::Tensor::grad);
        results.push_back(totalLoss);
        results.insert(results.end(), graphTensors.begin(), graphTensors.end());
        return results;
    }

    void traceGraphPasses(const at::Tensor& indices, at::TensorList graphTensors)
    {
        for (std::int64_t offset = 0; !graphTensors.empty();
             offset += m_microBatchSize, graphTensors = graphTensors.slice(3)) {
            notifyTracer(&TrainingTracer::beginPass, indices.narrow(0, offset, m_microBatchSize),
                         Samples{graphTensors[0], graphTensors[1]});
            notifyTracer(&TrainingTracer::prepareBackward, graphTensors[2], getLossScale());
            notifyTracer(&TrainingTracer::endPass);
        }
    }

    /// Returns the sum of the objectives' losses.
    at::Tensor runTrainingStep(const at::Tensor& indices, double learningRate, bool isNewEpoch)
    {
        at::Tensor loss;
        for (std::size_t objective = 0; objective < m_passes.size(); ++objective) {
            Optimizer& optimizer = m_optimizers[objective];
            notifyTracer(&TrainingTracer::beginUpdate, objective, isNewEpoch);
            const std::vector<at::Tensor> results = m_passes[objective](indices);
            const at::TensorList gradients(results.data(), optimizer.getParameters().size());
            loss = objective == 0 ? results[gradients.size()] : loss + results[gradients.size()];
            traceGraphPasses(indices, at::TensorList(results).slice(gradients.size() + 1));
            const bool isSkipped = m_scaler && !m_scaler->unscaleGradients(gradients);
            optimizer.clipGradients(gradients);
            notifyTracer(&TrainingTracer::recordGradients, gradients);
            notifyTracer(&TrainingTracer::recordOptimizerState, optimizer);
            if (!isSkipped) {
                optimizer.step(gradients, learningRate);
            }
            notifyTracer(&TrainingTracer::endUpdate, optimizer.getOptions(learningRate), isSkipped);
        }
        if (m_scaler) {
            m_scaler->updateScale();
        }
        return loss;
    }

    void logStep(std::int64_t step, const at::Tensor& loss, double learningRate, std::chrono::duration<double> duration)
    {
        m_metricWriter.writeMetric("train/loss", step, reduceMetric(loss));
        m_metricWriter.writeMetric("train/lr", step, learningRate);
        if (m_scaler) {
            m_metricWriter.writeMetric("train/loss_scale", step, m_scaler->getScale());
        }
        m_metricWriter.writeMetric("cost/step_time", step, duration.count());
        m_metricWriter.writeMetric("cost/peak_memory", step, getPeakMemoryMb(m_device));
    }

    void runValidation(std::int64_t step)
    {
        const at::NoGradGuard noGrad;
        m_dataParallel.broadcastBuffers();
        model.eval();
        const at::Tensor order = makeValidationShard(data.validation.size(), settings, rankConfig).to(m_device);
        const at::Tensor sums = at::zeros({3}, at::device(m_device).dtype(at::kDouble));
        enum SumIndex { Samples, Loss, Correct };
        bool isClassifier = false;
        for (std::int64_t offset = 0; offset < order.size(0); offset += m_microBatchSize) {
            const auto batch = data.validation.selectRows(order.slice(0, offset, offset + m_microBatchSize));
            sums[Samples] += batch.size();
            notifyTracer(&TrainingTracer::beginEvaluation, batch);
            for (std::size_t objective = 0; objective < m_passes.size(); ++objective) {
                const auto [loss, logits] = computeLoss(batch, objective);
                sums[Loss].add_(loss, batch.size());
                if (logits.defined()) {
                    isClassifier = true;
                    sums[Correct] += logits.argmax(1).eq(batch.targets).sum();
                }
            }
            notifyTracer(&TrainingTracer::endEvaluation);
            // Report progress so that a long validation does not trigger the hang timeout.
            m_metricWriter.writeProgress(step);
        }
        const at::Tensor reducedSums = reduceMetric(sums);
        m_metricWriter.writeMetric("val/loss", step, reducedSums[Loss] / reducedSums[Samples]);
        if (isClassifier) {
            m_metricWriter.writeMetric("val/accuracy", step, reducedSums[Correct] / reducedSums[Samples]);
        }
        model.train();
    }

    MetricWriter m_metricWriter;
    DataParallel m_dataParallel;
    std::unique_ptr<TrainingTracer> m_tracer;
    const bool m_usesCudaGraph = getSetting<bool>(settings, setting::cudaGraph);
    const at::Device m_device = data.training.inputs.device();
    const at::ScalarType m_precision = getAutocastType(settings);
    const bool m_sumsLosses = getSetting<std::string>(settings, setting::lossReduction) == "sum";
    const std::int64_t m_accumulationSteps = getIntegerSetting(setting::accumulate);
    /// Samples per rank and step.
    const std::int64_t m_localBatchSize = getIntegerSetting(setting::batchSize) / rankConfig.worldSize;
    const std::int64_t m_microBatchSize = m_localBatchSize / m_accumulationSteps;
    const std::vector<at::Tensor> m_parameters = model.parameters();
    std::optional<LossScaler> m_scaler;
    std::vector<Optimizer> m_optimizers;
    std::vector<Computation> m_passes;
};

} // namespace

void trainRank(const RankContext& context, journal::Writer& journal)
{
    Trainer trainer(context, journal);
    try {
        trainer.run();
    } catch (const std::exception&) {
        trainer.flushTraceAfterError();
        throw;
    }
}

} // namespace rundiff::train
