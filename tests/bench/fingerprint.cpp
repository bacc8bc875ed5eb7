// bench-fingerprint SET TYPE SIZE STRIDE [SIZE STRIDE]...: prints the seconds per fingerprint of a batched tensor, or
// nothing if the CPU lacks the instruction set. SET and TYPE are the values of InstructionSet and DType.
#include "core/fingerprint/cpu.h"
#include "tests/fingerprint/fingerprintcases.h"

#include <chrono>
#include <iostream>

using namespace rundiff;

int main(int argc, char** argv)
{
    const auto instructionSet = static_cast<fingerprint::InstructionSet>(std::stoi(argv[1]));
    if (instructionSet > fingerprint::detectInstructionSet()) {
        return 0;
    }
    test::Layout layout;
    for (int i = 3; i + 1 < argc; i += 2) {
        layout.sizes.push_back(std::stoll(argv[i]));
        layout.strides.push_back(std::stoll(argv[i + 1]));
    }
    test::Tensor tensor(static_cast<DType>(std::stoi(argv[2])), layout);
    // PyTorch aligns tensors to 64 bytes.
    const std::size_t size = tensor.bytes.size();
    tensor.bytes.resize(size + 64);
    char* alignedData = tensor.bytes.data() + -reinterpret_cast<std::uintptr_t>(tensor.bytes.data()) % 64;
    TensorView view = tensor.makeView(true);
    view.data = std::memmove(alignedData, tensor.bytes.data(), size);

    fingerprint::CpuFingerprinter host(instructionSet);
    const std::int64_t callCount = 1 + 2'000'000 / (tensor.getElementCount() + 500);
    std::array<double, 15> durations{};
    for (double& duration : durations) {
        const auto start = std::chrono::steady_clock::now();
        for (std::int64_t callIndex = 0; callIndex < callCount; ++callIndex) {
            host.computeFingerprint(view);
        }
        duration = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / callCount;
    }
    std::ranges::sort(durations);
    std::cout << durations[durations.size() / 2] << '\n';
}
