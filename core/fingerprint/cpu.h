// Fingerprints of tensors in host memory.
#pragma once

#include "core/fingerprint/arithmetic.h"
#include "core/fingerprint/tensorview.h"

#include <vector>

namespace rundiff::fingerprint {

/// Baseline is SSE2 or NEON.
enum class InstructionSet : std::uint8_t { Baseline, Avx2, Avx512 };

/// The best one that the CPU supports, which implies those declared before it.
InstructionSet detectInstructionSet();

/// `count` is the tensor's element count.
Fingerprint finalizeFingerprint(const Sums& sums, std::int64_t count);
/// Gives the terms that the shards of a tensor sum: the sketch, and the hash before its final mix64().
Fingerprint finalizeShard(const Sums& sums, const ShardPosition& shard, std::int64_t indexOffset);

class CpuFingerprinter {
public:
    explicit CpuFingerprinter(InstructionSet instructionSet = detectInstructionSet()) : m_instructionSet(instructionSet)
    {
    }

    /// With `usesOpenMp`, a large contiguous tensor is split across the process's OpenMP threads.
    Fingerprint computeFingerprint(const TensorView& tensor, bool usesOpenMp = false);

private:
    InstructionSet m_instructionSet;
    /// Holds the slabs of a strided tensor in logical order.
    std::vector<std::uint64_t> m_packBuffer;
};

} // namespace rundiff::fingerprint
