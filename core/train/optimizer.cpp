#include "core/train/optimizer.h"

#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

namespace rundiff::train {
namespace {

std::vector<at::Tensor> makeZeroTensors(at::TensorList tensors)
{
    std::vector<at::Tensor> zeros;
    std::ranges::transform(tensors, std::back_inserter(zeros),
                           [](const auto& tensor) { return at::zeros_like(tensor); });
    return zeros;
}

} // namespace

Optimizer::Optimizer(std::vector<at::Tensor> parameters, const Properties& settings)
    : m_parameters(std::move(parameters)),
      m_algorithm(getSetting<std::string>(settings, setting::optimizer)),
      m_momentum(getSetting<double>(settings, setting::momentum)),
      m_weightDecay(getSetting<double>(settings, setting::weightDecay)),
      m_clipNorm(getSetting<double>(settings, setting::clipNorm)),
      m_firstMoments(makeZeroTensors(m_parameters))
{
    if (m_algorithm != "sgd") {
        m_secondMoments = makeZeroTensors(m_parameters);
    }
}

Optimizer::Options Optimizer::getOptions(double learningRate) const
{
    return {{{"lr", learningRate},
             {m_algorithm == "sgd" ? "momentum" : "betas0", m_momentum},
             {"weight_decay", m_weightDecay}}};
}

std::vector<std::pair<const char*, at::TensorList>> Optimizer::getState() const
{
    if (m_stepCount == 0 || (m_algorithm == "sgd" && m_momentum == 0)) {
        return {};
    }
    if (m_algorithm == "sgd") {
        return {{"momentum_buffer", m_firstMoments}};
    }
    return {{"exp_avg", m_firstMoments}, {"exp_avg_sq", m_secondMoments}};
}

/// LibTorch's clip_grad_norm_ launches kernels per tensor and rounds differently from Python's.
void Optimizer::clipGradients(at::TensorList gradients) const
{
    if (m_clipNorm > 0) {
        const at::Tensor norm = at::linalg_vector_norm(at::stack(at::_foreach_norm(gradients)));
        at::_foreach_mul_(gradients, norm.add(1e-6).reciprocal().mul(m_clipNorm).clamp_max(1));
    }
}

void Optimizer::step(at::TensorList gradients, double learningRate)
{
    const at::NoGradGuard noGrad;
    ++m_stepCount;
    if (m_weightDecay > 0 && m_algorithm == "adamw") {
        at::_foreach_mul_(m_parameters, 1 - learningRate * m_weightDecay);
    } else if (m_weightDecay > 0) {
        at::_foreach_add_(gradients, m_parameters, m_weightDecay);
    }
    if (m_algorithm == "sgd") {
        stepSgd(gradients, learningRate);
    } else {
        stepAdam(gradients, learningRate);
    }
}

void Optimizer::stepSgd(at::TensorList gradients, double learningRate)
{
    if (m_momentum > 0) {
        // torch.optim copies the first gradient, which keeps the sign of its zeros.
        if (m_stepCount == 1) {
            at::_foreach_copy_(m_firstMoments, gradients);
        } else {
            at::_foreach_mul_(m_firstMoments, m_momentum);
            at::_foreach_add_(m_firstMoments, gradients);
        }
        gradients = m_firstMoments;
    }
    at::_foreach_add_(m_parameters, gradients, -learningRate);
}

void Optimizer::stepAdam(at::TensorList gradients, double learningRate)
{
    constexpr double beta2 = 0.999;
    constexpr double epsilon = 1e-8;
    const auto stepCount = static_cast<double>(m_stepCount);
    at::_foreach_lerp_(m_firstMoments, gradients, 1 - m_momentum);
    at::_foreach_mul_(m_secondMoments, beta2);
    at::_foreach_addcmul_(m_secondMoments, gradients, gradients, 1 - beta2);
    const std::vector<at::Tensor> denominators = at::_foreach_sqrt(m_secondMoments);
    at::_foreach_div_(denominators, std::pow(1 - std::pow(beta2, stepCount), 0.5));
    at::_foreach_add_(denominators, epsilon);
    at::_foreach_addcdiv_(m_parameters, m_firstMoments, denominators,
                          -learningRate / (1 - std::pow(m_momentum, stepCount)));
}

} // namespace rundiff::train
