#include "core/train/tracing/moduletexts.h"

#include <ATen/Context.h>
#include <ATen/autocast_mode.h>
#include <torch/nn/modules/activation.h>
#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/dropout.h>
#include <torch/nn/modules/normalization.h>

#include <array>
#include <charconv>
#include <cmath>

namespace rundiff::train {
namespace {

std::string formatPythonBool(bool value)
{
    return value ? "True" : "False";
}

/// As Python's repr().
std::string formatPythonFloat(double value)
{
    const bool isFixed = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
    std::array<char, 32> buffer{};
    const std::to_chars_result result =
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                      isFixed ? std::chars_format::fixed : std::chars_format::scientific);
    const std::string text(buffer.data(), result.ptr);
    return isFixed && text.find('.') == std::string::npos ? text + ".0" : text;
}

std::string getPythonDtypeName(at::ScalarType type)
{
    return std::string(c10::getDtypeNames(type).first);
}

} // namespace

SlotTexts describeAttributes(const torch::nn::Module& module)
{
    namespace nn = torch::nn;
    if (const auto* relu = dynamic_cast<const nn::ReLUImpl*>(&module)) {
        return {{"inplace", formatPythonBool(relu->options.inplace())}};
    }
    if (const auto* gelu = dynamic_cast<const nn::GELUImpl*>(&module)) {
        return {{"approximate", '\'' + gelu->options.approximate() + '\''}};
    }
    if (const auto* dropout = dynamic_cast<const nn::DropoutImpl*>(&module)) {
        return {{"p", formatPythonFloat(dropout->options.p())},
                {"inplace", formatPythonBool(dropout->options.inplace())}};
    }
    if (const auto* norm = dynamic_cast<const nn::LayerNormImpl*>(&module)) {
        return {{"eps", formatPythonFloat(norm->options.eps())}};
    }
    if (const auto* norm = dynamic_cast<const nn::BatchNorm2dImpl*>(&module)) {
        const std::optional<double> momentum = norm->options.momentum();
        return {{"eps", formatPythonFloat(norm->options.eps())},
                {"momentum", momentum ? formatPythonFloat(*momentum) : "None"}};
    }
    return {};
}

SlotTexts describePrecision(at::Device device)
{
    const bool usesAutocast = at::autocast::is_autocast_enabled(device.type());
    // The guard Autocast clears the weight cache after each pass.
    return {{"autocast", usesAutocast ? getPythonDtypeName(at::autocast::get_autocast_dtype(device.type())) : "off"},
            {"autocast_cache", "fresh"},
            {"tf32", formatPythonBool(device.is_cuda() && at::globalContext().allowTF32CuBLAS())}};
}

std::string describeStructure(const at::Tensor& parameter)
{
    return c10::str(getPythonDtypeName(parameter.scalar_type()), parameter.sizes());
}

} // namespace rundiff::train
