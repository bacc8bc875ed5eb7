#include "core/store/infojson.h"

#include "core/base/escaping.h"
#include "core/base/json.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"
#include "core/store/messagejson.h"

#include <nlohmann/json.hpp>

namespace rundiff::infojson {
namespace {

using nlohmann::json;

constexpr messagejson::Keys failureKeys{"failure", "failure_message"};
constexpr messagejson::Keys warningKeys{"warnings", "warning_messages"};

double toNumber(const json& item)
{
    return item.is_string() ? std::stod(item.get<std::string>()) : item.get<double>();
}

Properties toProperties(const json& object)
{
    Properties properties;
    for (const auto& [key, item] : object.items()) {
        Value& value = properties[key];
        if (item.is_boolean()) {
            value = item.get<bool>();
        } else if (item.is_number_integer()) {
            value = item.get<std::int64_t>();
        } else if (item.is_number()) {
            value = item.get<double>();
        } else if (!item.is_null()) {
            value = item.get<std::string>();
        }
    }
    return properties;
}

json toJson(const Invocation& command)
{
    json object{{"words", command.arguments},         {"secrets", command.secretVariables},
                {"folder", command.workingDirectory}, {"requested", convertToJson<json>(command.requestedSettings)},
                {"written", command.writtenFiles},    {"output", command.output},
                {"probed", command.isProbeAttached},  {"appended", command.appendedFiles}};
    if (command.scriptSeed) {
        object["script_seed"] = *command.scriptSeed;
    }
    if (command.exitStatus) {
        object["exit_status"] = *command.exitStatus;
    }
    return object;
}

Invocation toInvocation(const json& object)
{
    Invocation command{.arguments = object.at("words"),
                       .secretVariables = object.at("secrets"),
                       .workingDirectory = object.at("folder"),
                       .requestedSettings = toProperties(object.at("requested")),
                       .writtenFiles = object.at("written"),
                       .appendedFiles = object.value("appended", std::vector<std::string>()),
                       .output = object.at("output"),
                       .isProbeAttached = object.at("probed")};
    if (object.contains("script_seed")) {
        command.scriptSeed = object.at("script_seed").get<std::int64_t>();
    }
    if (object.contains("exit_status")) {
        command.exitStatus = object.at("exit_status").get<int>();
    }
    return command;
}

void addRowRange(json& series, const std::string& prefix, const RowRange& rows)
{
    series[prefix + "start"] = rows.start;
    series[prefix + "count"] = rows.rowCount;
    if (rows.checksum) {
        series[prefix + "crc32c"] = *rows.checksum;
    }
}

RowRange parseRowRange(const json& series, const std::string& prefix)
{
    RowRange rows{series.at(prefix + "start"), series.at(prefix + "count")};
    if (const auto checksum = series.find(prefix + "crc32c"); checksum != series.end()) {
        rows.checksum = checksum->get<std::uint32_t>();
    }
    return rows;
}

std::string dumpJson(const json& document)
{
    return document.dump(-1, ' ', false, json::error_handler_t::replace);
}

} // namespace

std::string serializeInfo(const RunInfo& info, const std::vector<SeriesIndex>& index)
{
    json document;
    document["redacted"] = true;
    document["status"] = getStatusName(info.status);
    messagejson::writeMessage(document, failureKeys, info.failure);
    document["remedy"] = convertToJson<json>(info.suggestedSettings);
    document["recipe"] = info.recipe;
    document["parent"] = info.parentId;
    document["source"] = info.source;
    document["source_stamp"] = info.sourceSignature;
    document["created"] = info.creationTime;
    document["settings"] = convertToJson<json>(info.settings);
    document["packages"] = convertToJson<json>(info.packages);
    document["hardware"] = convertToJson<json>(info.hardware);
    messagejson::writeMessages(document, warningKeys, info.warnings);
    if (!info.command.arguments.empty()) {
        document["command"] = toJson(info.command);
    }
    if (info.stoppedOnRequest) {
        document["stopped_on_request"] = true;
    }
    if (!info.attachedKeys.empty()) {
        document["attached_keys"] = info.attachedKeys;
    }
    json& series = document["series"] = json::object();
    for (const SeriesIndex& seriesIndex : index) {
        json& item = series[escapeInvalidUtf8(seriesIndex.summary.name)];
        addRowRange(item, "", seriesIndex.curveRows);
        item["last_step"] = seriesIndex.summary.lastStep;
        item["last_value"] = convertToJson<json>(seriesIndex.summary.lastValue);
        if (seriesIndex.rawRows.rowCount > 0) {
            addRowRange(item, "raw_", seriesIndex.rawRows);
        }
        if (seriesIndex.printPrecision.digitCount > 0) {
            item["digits"] = seriesIndex.printPrecision.digitCount;
            item["decimals"] = seriesIndex.printPrecision.decimalCount;
        }
    }
    return dumpJson(document);
}

std::string serializeAnnotations(const Annotations& annotations)
{
    json document{{"notes", annotations.notes}, {"colour", annotations.color}};
    if (annotations.group) {
        document["group"] = *annotations.group;
    }
    return dumpJson(document);
}

RunMetadata parseMetadata(std::string_view text)
{
    const json document = json::parse(text);
    RunMetadata metadata{.info = {.status = parseRunStatus(document.at("status").get<std::string>()).value(),
                                  .failure = messagejson::readMessage(document, failureKeys),
                                  .suggestedSettings = toProperties(document.at("remedy")),
                                  .recipe = document.at("recipe"),
                                  .parentId = document.at("parent"),
                                  .source = document.at("source"),
                                  .sourceSignature = document.at("source_stamp"),
                                  .creationTime = document.at("created"),
                                  .settings = toProperties(document.at("settings")),
                                  .packages = toProperties(document.at("packages")),
                                  .hardware = toProperties(document.at("hardware")),
                                  .warnings = messagejson::readMessages(document, warningKeys),
                                  .stoppedOnRequest = document.value("stopped_on_request", false)}};
    metadata.info.attachedKeys = document.value("attached_keys", std::vector<std::string>());
    // Suggested settings are applied with one click, so a file must not suggest any that can execute code.
    std::erase_if(metadata.info.suggestedSettings, [](const auto& setting) {
        return setting.first == setting::python || setting.first.starts_with(environmentPrefix) ||
               setting.first.starts_with(argumentPrefix);
    });
    metadata.isRedacted = document.value("redacted", false);
    if (document.contains("command")) {
        metadata.info.command = toInvocation(document.at("command"));
    }
    for (const auto& [name, item] : document.at("series").items()) {
        metadata.index.push_back(
            {.summary = {name, item.at("count"), item.at("last_step"), toNumber(item.at("last_value"))},
             .curveRows = parseRowRange(item, ""),
             .rawRows = item.contains("raw_start") ? parseRowRange(item, "raw_") : RowRange(),
             .printPrecision = {item.value("digits", 0), item.value("decimals", 0)}});
        metadata.info.metrics.push_back(metadata.index.back().summary);
    }
    return metadata;
}

Annotations parseAnnotations(std::string_view text)
{
    const json document = json::parse(text);
    Annotations annotations{.notes = document.at("notes"), .color = document.at("colour")};
    if (document.contains("group")) {
        annotations.group = document.at("group").get<std::string>();
    }
    return annotations;
}

} // namespace rundiff::infojson
