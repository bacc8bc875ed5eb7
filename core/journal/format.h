// The journal's file format: records that one training process appends, and that survive its crash.
#pragma once

#include "core/run/run.h"

#include <bit>
#include <filesystem>

namespace rundiff::journal {

static_assert(std::endian::native == std::endian::little, "Journals hold numbers as they lie in memory.");

/// A file begins with this magic, whose last byte is the format version. Each record has a 32-bit length, the body's
/// checksum, and the body, whose first byte is its RecordKind. A string is a 32-bit length and UTF-8.
///
/// A Message is the last field of its record: its text, its id, and each argument's encoding as a string. In journals
/// of commit 22b9855 it ends after the text.
constexpr std::string_view magic = "RUNDIFF\x01";
constexpr std::size_t recordHeaderSize = 8;
constexpr std::string_view filePrefix = "rank";
constexpr std::string_view extension = ".journal";

enum class RecordKind : std::uint8_t {
    /// Section, key, the index of the Value's alternative, and the value.
    Property = 0,
    /// Metric, step, wall time, value.
    Scalar = 1,
    /// The number of completed steps. Every rank writes it, so it also serves as a heartbeat.
    Progress = 2,
    /// RunStatus, and the Message of a failure.
    End = 3,
    /// The recipe's name.
    Recipe = 4,
    /// Site index, phase, role, module, slot, class name, caller, and whether there is a caller.
    Site = 5,
    /// Arrays of TensorRecord or ScalarRecord in memory layout. They are valid once their Step has been written.
    TensorRecords = 6,
    ScalarRecords = 7,
    /// The step index, and the StepSummary in memory layout.
    Step = 8,
    /// A MessageKind and a Message.
    Message = 9,
    /// The number of ranks that write a trace.
    RankCount = 10,
    /// The fields of ProcessIdentity.
    Process = 11,
    /// An entry of Trace::texts. It precedes the first ScalarRecord that refers to it.
    Text = 12,
    /// The fields of a ShardSummary. It precedes its Step.
    ShardSummary = 13,
};

enum class Section : std::uint8_t { Settings, Packages, Hardware, SuggestedSettings };

/// An Untraced message is added to both the trace and the warnings. LockstepFollower has no text, and sets a flag of
/// the trace.
enum class MessageKind : std::uint8_t { Warning, Untraced, LockstepFollower };

/// Identifies a journal's process among those of one command. Only the probe writes it.
struct ProcessIdentity {
    /// Equal on all ranks of one training.
    std::string rendezvous;
    /// Compared lexicographically, it orders a command's processes independently of their timing.
    std::vector<std::int64_t> sortKey;
    /// Unix time in seconds.
    double startTime = 0;
    /// 0 if the journal has no such record.
    std::int64_t id = 0;
    std::int64_t parentId = 0;
    /// As torchrun and Slurm count them.
    std::int64_t restartCount = 0;
};

/// An upper bound for records of training, which limits the search for the next record after corrupt bytes.
constexpr std::size_t maxRecordSize = 1 << 16;

/// CRC-32. Implemented here, since the worker must build with no dependency but PyTorch.
std::uint32_t computeChecksum(std::string_view bytes);

/// DIRECTORY/rankN.journal, or DIRECTORY/rankN.SUFFIX.journal for an additional process of that rank.
std::filesystem::path makeFilePath(const std::filesystem::path& directory, int rank, int suffix = 0);

struct FileName {
    int suffix = 0;
    int rank = 0;

    auto operator<=>(const FileName&) const = default;
};

/// The inverse of makeFilePath(). A number that is missing from the name is 0.
FileName parseFileName(const std::filesystem::path& file);

} // namespace rundiff::journal
