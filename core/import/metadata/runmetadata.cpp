#include "core/import/metadata/runmetadata.h"

#include "core/base/translation.h"
#include "core/import/io/textfile.h"
#include "core/import/metadata/packagelists.h"
#include "core/import/metadata/trackerstatus.h"
#include "core/import/metadata/yamlsettings.h"
#include "core/run/metricrole.h"

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// W&B's config.yaml nests "desc" and "value" under each name, and has client metadata under "_wandb".
Properties unwrapWandbConfig(const Properties& wrappedSettings)
{
    Properties settings;
    for (const auto& [key, value] : wrappedSettings) {
        constexpr std::string_view valueSuffix = ".value";
        const std::size_t position = key.ends_with(valueSuffix) && key.find(".value.") == std::string::npos
                                         ? key.size() - valueSuffix.size()
                                         : key.find(".value.");
        if (position != std::string::npos && !key.starts_with("_wandb.")) {
            settings[key.substr(0, position) + key.substr(position + valueSuffix.size())] = value;
        }
    }
    return settings;
}

RunInfo parseWandbMetadata(const Properties& metadata)
{
    RunInfo info;
    for (const auto& [key, value] : metadata) {
        if (isOneOf(key, {"os", "gpu", "gpu_count", "cpu_count", "cuda", "cudaVersion"}) && value != Value()) {
            info.hardware[key == "cudaVersion" ? "cuda" : key] = value;
        } else if (const std::string text = toString(value); key == "python") {
            info.packages[key] = text.substr(text.rfind(' ') + 1);
        } else if (isOneOf(key, {"git.commit", "codePath", "args"})) {
            info.settings[key] = value;
        }
    }
    return info;
}

Properties readMlflowParameters(const fs::path& directory)
{
    Properties settings;
    std::error_code error;
    for (const fs::directory_entry& item : fs::recursive_directory_iterator(directory, error)) {
        if (item.is_regular_file(error) && !item.path().filename().native().starts_with('.')) {
            settings[item.path().native().substr(directory.native().size() + 1)] =
                parsePythonValue(trimWhitespace(readTextFile(item.path(), limits::maxSettingsMegabytes)));
        }
    }
    return settings;
}

/// Parses one setting per line: "name: value", "name=value" or "--name value".
Properties parseSettingLines(std::string_view text)
{
    Properties settings;
    forEachLine(text, [&](std::string_view line, std::size_t) {
        line = trimWhitespace(line);
        const bool isOption = line.starts_with("--");
        line.remove_prefix(isOption ? 2 : 0);
        const std::size_t end = std::min(line.find_first_of(isOption ? "= " : ":="), line.size());
        const std::string_view name = trimWhitespace(line.substr(0, end));
        if (!name.empty() && name.find_first_of(" #") == std::string_view::npos && name.front() != '-' &&
            (isOption || end < line.size())) {
            settings[std::string(name)] =
                end == line.size() ? Value(true) : parsePythonValue(trimWhitespace(line.substr(end + 1)));
        }
    });
    return settings;
}

} // namespace

bool isMetadataFile(const fs::path& file)
{
    const std::string extension = toLowerCase(file.extension().native());
    const bool isStructured = isOneOf(extension, {".yaml", ".yml", ".json"});
    if (!isStructured && extension != ".txt") {
        return false;
    }
    const std::vector<std::string> tokens = tokenizeName(file.stem().native());
    const auto hasToken = [&](std::initializer_list<std::string_view> expectedTokens) {
        return std::ranges::any_of(tokens, [&](const std::string& token) { return isOneOf(token, expectedTokens); });
    };
    return isOneOf(toLowerCase(file.stem().native()),
                   {"config", "hparams", "args", "opt", "opts", "hyp", "params", "options", "arguments", "train_args",
                    "training_args", "commandline_args", "hyperparameters", "wandb-metadata", "requirements"}) ||
           (extension != ".json" && tokens.size() <= 3 && hasToken({"pip", "freeze", "conda", "env", "environment"}));
}

Properties parseNamespaceArguments(std::string_view list)
{
    Properties settings;
    std::size_t begin = 0;
    int depth = 0;
    char quote = 0;
    for (std::size_t position = 0; position <= list.size(); ++position) {
        const char c = position < list.size() ? list[position] : ',';
        if (quote != 0 && position < list.size()) {
            quote = c == quote ? '\0' : quote;
            position += c == '\\' && position + 1 < list.size();
        } else if (c == '\'' || c == '"') {
            quote = c;
        } else if (c == '(' || c == '[' || c == '{' || c == ')' || c == ']' || c == '}') {
            depth += c == '(' || c == '[' || c == '{' ? 1 : -1;
        } else if (c == ',' && (depth <= 0 || position == list.size())) {
            const std::string_view item = list.substr(begin, position - begin);
            if (const std::size_t equals = item.find('='); equals != std::string_view::npos) {
                settings[std::string(trimWhitespace(item.substr(0, equals)))] =
                    parsePythonValue(trimWhitespace(item.substr(equals + 1)));
            }
            begin = position + 1;
        }
    }
    return settings;
}

RunInfo readMetadata(const fs::path& file)
{
    if (std::error_code error; fs::is_directory(file, error)) {
        return {.settings = readMlflowParameters(file)};
    }
    const std::string text = readTextFile(file, limits::maxSettingsMegabytes);
    if (std::optional<RunInfo> environment = parseEnvironment(text)) {
        return *std::move(environment);
    }
    if (!isOneOf(getExtension(file), {".yaml", ".yml", ".json"}) && !trimWhitespace(text).starts_with('{')) {
        constexpr std::string_view namespacePrefix = "Namespace(";
        const std::size_t openPosition = text.find(namespacePrefix);
        const std::size_t closePosition = text.rfind(')');
        return {
            .settings =
                openPosition != std::string::npos && closePosition != std::string::npos && closePosition > openPosition
                    ? parseNamespaceArguments(
                          std::string_view(text).substr(0, closePosition).substr(openPosition + namespacePrefix.size()))
                    : parseSettingLines(text)};
    }
    Properties settings = parseYamlSettings(text, file);
    if (file.filename() == "wandb-metadata.json") {
        return parseWandbMetadata(settings);
    }
    const bool isMlflowRun =
        file.filename() == "meta.yaml" && (settings.contains("run_id") || settings.contains("run_uuid"));
    if (isMlflowRun || (file.filename() == "run.json" && settings.contains("heartbeat"))) {
        RunInfo info;
        applyTrackerStatus(info, toString(settings["status"]));
        return info;
    }
    const auto wandbEntry = settings.lower_bound("_wandb.");
    const bool isWandbConfig = settings.contains("wandb_version") ||
                               (wandbEntry != settings.end() && wandbEntry->first.starts_with("_wandb."));
    return {.settings = isWandbConfig ? unwrapWandbConfig(settings) : std::move(settings)};
}

} // namespace rundiff
