#include "core/import/formats/tensorboard/eventdecoder.h"

#include "core/import/columnutils.h"
#include "core/import/io/protowire.h"

#include <QFloat16>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace rundiff {
namespace {

using proto::FieldReader;
using proto::loadUnaligned;
using proto::makeBytesKey;
using proto::makeFixed32Key;
using proto::makeFixed64Key;
using proto::makeVarintKey;

// Field numbers, from TensorBoard's .proto files.
namespace event {
constexpr int wallTime = 1, step = 2, summary = 5, sessionLog = 7;
}
namespace session {
constexpr int status = 1;
constexpr std::uint64_t start = 1;
} // namespace session
namespace summary {
constexpr int value = 1, tag = 1, simpleValue = 2, nodeName = 7, tensor = 8, metadata = 9;
constexpr int pluginData = 1, pluginName = 1, pluginContent = 2;
} // namespace summary
namespace tensor {
constexpr int dtype = 1, shape = 2, content = 4, floats = 5, doubles = 6, ints = 7, longs = 10, bools = 11, halves = 13;
constexpr int dimension = 2, size = 1;
} // namespace tensor
namespace hparams {
constexpr int sessionStart = 3, entry = 1, key = 1, value = 2, number = 2, text = 3, flag = 4;
}

enum class Dtype : std::uint64_t {
    Float = 1,
    Double = 2,
    Int32 = 3,
    Uint8 = 4,
    Int16 = 5,
    Int8 = 6,
    Int64 = 9,
    Bool = 10,
    Bfloat16 = 14,
    Half = 19,
};

std::optional<double> decodeNumber(Dtype dtype, std::uint64_t bits)
{
    switch (dtype) {
    case Dtype::Float:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Dtype::Double:
        return std::bit_cast<double>(bits);
    case Dtype::Int64:
        return static_cast<std::int64_t>(bits);
    case Dtype::Int32:
        return static_cast<std::int32_t>(bits);
    case Dtype::Int16:
        return static_cast<std::int16_t>(bits);
    case Dtype::Int8:
        return static_cast<std::int8_t>(bits);
    case Dtype::Uint8:
    case Dtype::Bool:
        return static_cast<std::uint8_t>(bits);
    case Dtype::Bfloat16:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
    case Dtype::Half:
        return static_cast<float>(std::bit_cast<qfloat16>(static_cast<std::uint16_t>(bits)));
    }
    return std::nullopt;
}

bool hasOneElement(std::string_view shape)
{
    for (FieldReader dimensions(shape); dimensions.readNextField();) {
        FieldReader dimension(dimensions.getContent());
        const bool hasSizeOne = dimension.readNextField() && dimension.getKey() == makeVarintKey(tensor::size) &&
                                dimension.getVarint() == 1;
        if (dimensions.getKey() == makeBytesKey(tensor::dimension) && !hasSizeOne) {
            return false;
        }
    }
    return true;
}

/// Returns the value of a tensor with one element.
std::optional<double> decodeScalarTensor(std::string_view message)
{
    std::uint64_t dtype = 0;
    std::uint64_t bits = 0;
    for (FieldReader fields(message); fields.readNextField();) {
        switch (fields.getKey()) {
        case makeVarintKey(tensor::dtype):
            dtype = fields.getVarint();
            break;
        case makeBytesKey(tensor::shape):
            if (!hasOneElement(fields.getContent())) {
                return std::nullopt;
            }
            break;
        case makeBytesKey(tensor::content):
        case makeBytesKey(tensor::floats):
        case makeBytesKey(tensor::doubles):
        case makeFixed32Key(tensor::floats):
        case makeFixed64Key(tensor::doubles):
            if (fields.getContent().size() > sizeof bits) {
                return std::nullopt;
            }
            std::memcpy(&bits, fields.getContent().data(), fields.getContent().size());
            break;
        case makeBytesKey(tensor::ints):
        case makeBytesKey(tensor::longs):
        case makeBytesKey(tensor::bools):
        case makeBytesKey(tensor::halves):
            FieldReader(fields.getContent()).readVarint(bits);
            break;
        case makeVarintKey(tensor::ints):
        case makeVarintKey(tensor::longs):
        case makeVarintKey(tensor::bools):
        case makeVarintKey(tensor::halves):
            bits = fields.getVarint();
            break;
        default:
            break;
        }
    }
    return decodeNumber(static_cast<Dtype>(dtype), bits);
}

Value decodeHyperparameter(std::string_view message)
{
    FieldReader fields(message);
    switch (fields.readNextField() ? fields.getKey() : 0) {
    case makeFixed64Key(hparams::number): {
        // The hparams plugin stores only doubles. Convert integral values, so that a batch size is 64, not 64.0.
        const auto number = fields.getFixed<double>();
        return std::abs(number) < 0x1p53 && number == std::trunc(number) ? Value(static_cast<std::int64_t>(number))
                                                                         : number;
    }
    case makeBytesKey(hparams::text):
        return std::string(fields.getContent());
    case makeVarintKey(hparams::flag):
        return fields.getVarint() != 0;
    default:
        return {};
    }
}

} // namespace

void EventDecoder::clear()
{
    for (Tag& tag : m_tags) {
        tag.points.steps.clear();
        tag.points.wallTimes.clear();
        tag.points.values.clear();
        tag.isNonScalar = false;
        tag.purges.clear();
    }
    m_purgeStep.reset();
    m_hyperparameters.clear();
}

inline EventDecoder::Tag& EventDecoder::findOrAddTag(std::string_view name)
{
    if (m_lastTag && m_lastTag->successor && m_lastTag->successor->name == name) {
        return *(m_lastTag = m_lastTag->successor);
    }
    auto it = m_tagsByName.find(name);
    if (it == m_tagsByName.end()) {
        Tag& newTag = m_tags.emplace_back(std::string(name));
        it = m_tagsByName.emplace(newTag.name, &newTag).first;
    }
    if (m_lastTag) {
        m_lastTag->successor = it->second;
    }
    return *(m_lastTag = it->second);
}

void EventDecoder::decodeMetadata(std::string_view metadata, Tag& tag)
{
    const std::string_view plugin = proto::findField(metadata, summary::pluginData);
    const std::string_view name = proto::findField(plugin, summary::pluginName);
    tag.isNonScalar |= !name.empty() && name != "scalars";
    if (name != "hparams") {
        return;
    }
    for (FieldReader start(proto::findField(proto::findField(plugin, summary::pluginContent), hparams::sessionStart));
         start.readNextField();) {
        if (start.getKey() == makeBytesKey(hparams::entry)) {
            std::string key(proto::findField(start.getContent(), hparams::key));
            // Lightning joins nested keys with slashes here, and nests them in hparams.yaml.
            std::ranges::replace(key, '/', '.');
            m_hyperparameters[key] = decodeHyperparameter(proto::findField(start.getContent(), hparams::value));
        }
    }
}

void EventDecoder::decodeValue(std::string_view summary, std::string_view value, std::int64_t step, double wallTime)
{
    std::string_view name;
    std::string_view metadata;
    std::optional<double> number;
    for (FieldReader fields(value); fields.readNextField();) {
        if (fields.getKey() == makeBytesKey(summary::tag) ||
            (fields.getKey() == makeBytesKey(summary::nodeName) && name.empty())) {
            name = fields.getContent();
        } else if (fields.getKey() == makeFixed32Key(summary::simpleValue)) {
            Tag& tag = findOrAddTag(name.empty() ? proto::findField(value, summary::tag) : name);
            tag.points.append(step, wallTime, fields.getFixed<float>());
            if (fields.getContent().end() == summary.end() &&
                proto::findField(summary, summary::value).data() == value.data()) {
                tag.encodedPrefix = summary.substr(0, summary.size() - sizeof(float));
            }
            return;
        } else if (fields.getKey() == makeBytesKey(summary::tensor)) {
            number = decodeScalarTensor(fields.getContent());
        } else if (fields.getKey() == makeBytesKey(summary::metadata)) {
            metadata = fields.getContent();
        }
    }
    if (number || !metadata.empty()) {
        Tag& tag = findOrAddTag(name);
        decodeMetadata(metadata, tag);
        if (number) {
            tag.points.append(step, wallTime, *number);
        }
    }
}

/// SummaryWriter's `purge_step` and TensorFlow 1 sessions write a START status at the step where logging restarts.
void EventDecoder::decodeSessionLog(std::string_view sessionLog, std::int64_t step)
{
    for (FieldReader fields(sessionLog); fields.readNextField();) {
        if (fields.getKey() != makeVarintKey(session::status) || fields.getVarint() != session::start) {
            continue;
        }
        m_purgeStep = std::min(step, m_purgeStep.value_or(step));
        for (Tag& tag : m_tags) {
            addPurge(tag.purges, {tag.points.size(), step});
        }
    }
}

void EventDecoder::decodeEvent(std::string_view event)
{
    double wallTime = 0;
    std::int64_t step = 0;
    std::string_view values;
    std::string_view sessionLog;
    for (FieldReader fields(event); fields.readNextField();) {
        if (fields.getKey() == makeFixed64Key(event::wallTime)) {
            wallTime = fields.getFixed<double>();
        } else if (fields.getKey() == makeVarintKey(event::step)) {
            step = static_cast<std::int64_t>(fields.getVarint());
        } else if (fields.getKey() == makeBytesKey(event::summary)) {
            values = fields.getContent();
        } else if (fields.getKey() == makeBytesKey(event::sessionLog)) {
            sessionLog = fields.getContent();
        }
    }
    if (!sessionLog.empty()) [[unlikely]] {
        decodeSessionLog(sessionLog, step);
    }
    // Fast path: most events equal an earlier one except for the step, wall time and value.
    if (Tag* nextTag = m_lastTag ? m_lastTag->successor : nullptr;
        nextTag && !nextTag->encodedPrefix.empty() && values.size() == nextTag->encodedPrefix.size() + sizeof(float) &&
        values.starts_with(nextTag->encodedPrefix)) {
        nextTag->points.append(step, wallTime, loadUnaligned<float>(values.data() + nextTag->encodedPrefix.size()));
        m_lastTag = nextTag;
        return;
    }
    for (FieldReader fields(values); fields.readNextField();) {
        if (fields.getKey() == makeBytesKey(summary::value)) {
            decodeValue(values, fields.getContent(), step, wallTime);
        }
    }
}

} // namespace rundiff
