#include "core/store/tracetables.h"

#include "core/base/hugepages.h"
#include "core/store/messagejson.h"

#include <nlohmann/json.hpp>

#include <cstddef>

namespace rundiff::runfile {
namespace {

using nlohmann::json;

constexpr messagejson::Keys omissionKeys{"left_out", "left_out_messages"};

constexpr std::array roleNames{"weight",    "buffer",          "indices",       "batch",     "input",      "output",
                               "loss",      "incoming",        "outgoing",      "gradient",  "loss_scale", "mode",
                               "option",    "optimizer_state", "recomputation", "attribute", "argument",   "code",
                               "precision", "structure",       "opaque_region"};

/// HighFive has no array members.
class ArrayType : public h5::DataType {
public:
    ArrayType(const h5::DataType& element, hsize_t count) { _hid = H5Tarray_create2(element.getId(), 1, &count); }
};

template <typename T>
h5::DataType makeDataType();

template <typename T>
h5::DataType makeMemberDataType(const T& /*member*/)
{
    if constexpr (std::is_enum_v<T>) {
        return h5::create_datatype<std::underlying_type_t<T>>();
    } else if constexpr (std::is_arithmetic_v<T>) {
        return h5::create_datatype<T>();
    } else if constexpr (requires { typename T::value_type; }) {
        return ArrayType(makeMemberDataType(typename T::value_type()), std::tuple_size_v<T>);
    } else {
        return makeDataType<T>();
    }
}

/// Mirrors the in-memory layout of `T`, so that HDF5 performs no conversion.
template <typename T>
class CompoundType : public h5::DataType {
public:
    CompoundType() { _hid = H5Tcreate(H5T_COMPOUND, sizeof(T)); }

    template <typename Member>
    CompoundType& addMember(const char* name, Member T::* member)
    {
        static const T item{};
        const auto offset = reinterpret_cast<const char*>(&(item.*member)) - reinterpret_cast<const char*>(&item);
        H5Tinsert(_hid, name, offset, makeMemberDataType(item.*member).getId());
        return *this;
    }
};

template <>
h5::DataType makeDataType<Fingerprint>()
{
    using T = Fingerprint;
    return CompoundType<T>()
        .addMember("hash", &T::hash)
        .addMember("norm", &T::norm)
        .addMember("non_finite", &T::nonFiniteCount)
        .addMember("sketch", &T::sketch)
        .addMember("spread", &T::absoluteSketch)
        .addMember("order", &T::orderSketch);
}

template <>
h5::DataType makeDataType<TensorRecord>()
{
    return CompoundType<TensorRecord>()
        .addMember("step", &TensorRecord::step)
        .addMember("rows", &TensorRecord::rowCount)
        .addMember("width", &TensorRecord::width)
        .addMember("site", &TensorRecord::siteIndex)
        .addMember("rank", &TensorRecord::rank)
        .addMember("round", &TensorRecord::updateIndex)
        .addMember("pass", &TensorRecord::passIndex)
        .addMember("dtype", &TensorRecord::type)
        .addMember("flags", &TensorRecord::flags)
        .addMember("fingerprint", &TensorRecord::fingerprint);
}

template <>
h5::DataType makeDataType<ScalarRecord>()
{
    return CompoundType<ScalarRecord>()
        .addMember("step", &ScalarRecord::step)
        .addMember("value", &ScalarRecord::value)
        .addMember("site", &ScalarRecord::siteIndex)
        .addMember("rank", &ScalarRecord::rank);
}

template <>
h5::DataType makeDataType<FingerprintSummary>()
{
    return CompoundType<FingerprintSummary>()
        .addMember("hash", &FingerprintSummary::hash)
        .addMember("norm", &FingerprintSummary::norm)
        .addMember("non_finite", &FingerprintSummary::nonFiniteCount)
        .addMember("sketch", &FingerprintSummary::sketch);
}

template <>
h5::DataType makeDataType<StepSummary>()
{
    return CompoundType<StepSummary>()
        .addMember("wall_time", &StepSummary::wallTime)
        .addMember("generator", &StepSummary::rngStateHash)
        .addMember("samples", &StepSummary::sampleCount)
        .addMember("flags", &StepSummary::flags)
        .addMember("loss", &StepSummary::loss)
        .addMember("indices", &StepSummary::indices)
        .addMember("phases", &StepSummary::phases);
}

template <typename T>
void writeTable(h5::File& file, const std::string& name, const std::vector<T>& rows)
{
    writeWithChecksum(file, name, h5::DataSpace({rows.size()}), makeDataType<T>(), std::as_bytes(std::span(rows)));
}

template <typename T>
std::vector<T> readTable(const h5::File& file, const std::string& name)
{
    const h5::DataSet table = openInternalDataSet(file, name);
    if (table.getDataType() != makeDataType<T>()) {
        throw makeCorruptionError(file.getName(), name);
    }
    std::vector<T> rows;
    reserveInHugePages(rows, table.getElementCount());
    rows.resize(table.getElementCount());
    readWithChecksum(table, std::as_writable_bytes(std::span(rows)));
    return rows;
}

template <typename Enum, typename Name>
Enum parseEnum(const json& name, Enum lastValue, const Name& getName)
{
    for (int number = 0; number <= static_cast<int>(lastValue); ++number) {
        if (name.get_ref<const std::string&>() == getName(static_cast<Enum>(number))) {
            return static_cast<Enum>(number);
        }
    }
    throw std::out_of_range("a trace site has an unknown phase or role");
}

const char* getRoleName(TensorRole role)
{
    return roleNames.at(static_cast<std::size_t>(role));
}

} // namespace

void writeTrace(h5::File& file, const Trace& trace)
{
    json metadata{{"ranks", trace.rankCount}, {"follows", trace.isLockstepFollower}, {"sites", json::array()}};
    messagejson::writeMessages(metadata, omissionKeys, trace.omissions);
    for (const SiteInfo& info : trace.sites) {
        metadata["sites"].push_back({{"phase", getPhaseName(info.site.phase)},
                                     {"role", getRoleName(info.site.role)},
                                     {"module", info.site.module},
                                     {"slot", info.site.slot},
                                     {"kind", info.className},
                                     {"caller", info.hasCaller ? json(info.caller) : json()}});
    }
    for (const auto& [key, text] : trace.texts) {
        metadata["texts"].push_back({key, text});
    }
    writeText(file, "trace", metadata.dump(-1, ' ', false, json::error_handler_t::replace));
    writeTable(file, "trace_steps", trace.steps);
    writeTable(file, "trace_marks", trace.tensorRecords);
    writeTable(file, "trace_facts", trace.scalarRecords);
}

std::shared_ptr<const Trace> readTrace(const h5::File& file)
{
    if (!file.exist("trace")) {
        return nullptr;
    }
    const json metadata = json::parse(readText(file, "trace"));
    Trace trace{.rankCount = metadata.at("ranks"),
                .steps = readTable<StepSummary>(file, "trace_steps"),
                .tensorRecords = readTable<TensorRecord>(file, "trace_marks"),
                .scalarRecords = readTable<ScalarRecord>(file, "trace_facts"),
                .texts = metadata.value("texts", std::map<double, std::string>()),
                .omissions = messagejson::readMessages(metadata, omissionKeys),
                .isLockstepFollower = metadata.at("follows")};
    for (const json& site : metadata.at("sites")) {
        const json& caller = site.at("caller");
        trace.sites.push_back(
            {{parseEnum(site.at("phase"), Phase::Eval, getPhaseName),
              parseEnum(site.at("role"), lastTensorRole, getRoleName), site.at("module"), site.at("slot")},
             site.at("kind"),
             caller.is_null() ? "" : caller.get<std::string>(),
             !caller.is_null()});
    }
    if (!trace.isValid() || trace.rankCount > std::numeric_limits<decltype(TensorRecord::rank)>::max()) {
        throw makeCorruptionError(file.getName(), "trace");
    }
    return std::make_shared<const Trace>(std::move(trace));
}

} // namespace rundiff::runfile
