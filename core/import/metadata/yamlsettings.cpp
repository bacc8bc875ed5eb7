#include "core/import/metadata/yamlsettings.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"

#include <QJsonDocument>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>

namespace rundiff {
namespace {

YAML::Node loadYaml(const std::string& text)
{
    // Python's json module escapes an emoji as a surrogate pair, which YAML does not allow.
    const auto json = text.find("\\ud8") == std::string::npos
                          ? QJsonDocument()
                          : QJsonDocument::fromJson(QByteArray::fromStdString(text));
    return YAML::Load(json.isNull() ? text : json.toJson().toStdString());
}

// YAML aliases let a small file expand exponentially.
constexpr std::size_t maxExpandedYamlBytes = 16 << 20;
constexpr int maxYamlDepth = limits::maxNestingDepth;

Value parsePlainScalar(const std::string& text)
{
    if (text.empty() || text.ends_with('%')) {
        return text;
    }
    if (const std::string lowerText = toLowerCase(text); lowerText == "true" || lowerText == "false") {
        return lowerText == "true";
    }
    std::int64_t integer = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
    if (end == text.data() + text.size()) {
        // An integer that overflows int64 is kept as a string.
        return error == std::errc() ? Value(integer) : Value(text);
    }
    PrintPrecision unusedPrecision;
    const std::optional<double> number = parseNumber(text, '.', unusedPrecision);
    return number ? Value(*number) : Value(text);
}

Value convertYamlScalar(const YAML::Node& node)
{
    if (!node.IsScalar()) {
        return {};
    }
    const bool isQuoted = node.Tag() == "!";
    return isQuoted ? Value(node.Scalar()) : parsePlainScalar(node.Scalar());
}

class YamlFlattener {
public:
    explicit YamlFlattener(const std::filesystem::path& file) : m_file(file) {}

    void addNode(const std::string& key, const YAML::Node& node, int depth)
    {
        checkLimits(key.size(), depth);
        const std::string prefix = key.empty() ? key : key + '.';
        if (node.IsMap()) {
            addMap(key, prefix, node, depth);
        } else if (!node.IsSequence()) {
            checkLimits(node.Scalar().size(), depth);
            m_settings[key] = convertYamlScalar(node);
        } else if (std::ranges::all_of(node, [](const YAML::Node& item) { return item.IsScalar() || item.IsNull(); })) {
            std::string list;
            for (const YAML::Node& item : node) {
                checkLimits(item.Scalar().size(), depth);
                appendToList(list, toString(convertYamlScalar(item)));
            }
            m_settings[key] = '[' + list + ']';
        } else {
            for (std::size_t index = 0; index < node.size(); ++index) {
                addNode(prefix + std::to_string(index), node[index], depth + 1);
            }
        }
    }

    Properties takeSettings() { return std::move(m_settings); }

private:
    /// Merge keys (<<) are applied first, so that the map's own keys override them.
    void addMap(const std::string& key, const std::string& prefix, const YAML::Node& map, int depth)
    {
        if (const YAML::Node mergedNode = map["<<"]; mergedNode && mergedNode.IsSequence()) {
            for (std::size_t index = mergedNode.size(); index-- > 0;) {
                addNode(key, mergedNode[index], depth + 1);
            }
        } else if (mergedNode) {
            addNode(key, mergedNode, depth + 1);
        }
        for (const auto& item : map) {
            if (item.first.Scalar() != "<<") {
                addNode(prefix + item.first.Scalar(), item.second, depth + 1);
            }
        }
    }

    void checkLimits(std::size_t byteCount, int depth)
    {
        constexpr std::size_t overheadBytes = 32;
        m_byteCount += byteCount + overheadBytes;
        if (m_byteCount > maxExpandedYamlBytes || depth > maxYamlDepth) {
            throw Error(
                defineMessage(
                    "import.yaml_too_large",
                    "%1 was not read: with YAML aliases expanded, it exceeds the limit of %2 MB or %3 nesting levels.")
                    .arg(m_file, maxExpandedYamlBytes >> 20, maxYamlDepth));
        }
    }

    const std::filesystem::path& m_file;
    Properties m_settings;
    std::size_t m_byteCount = 0;
};

} // namespace

Value parsePythonValue(std::string_view text)
{
    if (text.size() > 1 && text.front() == text.back() && (text.front() == '\'' || text.front() == '"')) {
        return std::string(text.substr(1, text.size() - 2));
    }
    return text == "None" || text == "null" ? Value() : parsePlainScalar(std::string(text));
}

void addJsonSettings(Properties& settings, const std::string& key, const std::string& json)
{
    try {
        const std::filesystem::path emptyPath;
        YamlFlattener flattener(emptyPath);
        flattener.addNode(key, loadYaml(json), 0);
        for (auto& [name, value] : flattener.takeSettings()) {
            settings[name] = std::move(value);
        }
    } catch (const std::runtime_error&) {
        settings[key] = json.substr(0, limits::maxNameBytes);
    }
}

Properties readYamlSettings(const std::filesystem::path& file)
{
    return parseYamlSettings(readTextFile(file, limits::maxSettingsMegabytes), file);
}

Properties parseYamlSettings(std::string text, const std::filesystem::path& file)
{
    // yaml-cpp does not accept CR as a line ending.
    for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
        text[at] = text[at + 1] == '\n' ? '\r' : '\n';
    }
    try {
        const YAML::Node root = loadYaml(text);
        if (root.IsNull()) {
            return {};
        }
        if (!root.IsMap()) {
            throw Error(
                defineMessage("import.yaml_not_mapping", "%1 is not a mapping of \"name: value\" settings.").arg(file));
        }
        YamlFlattener flattener(file);
        flattener.addNode("", root, 0);
        return flattener.takeSettings();
    } catch (const YAML::DeepRecursion&) {
        throw Error(makeNestingLimitMessage(file));
    } catch (const YAML::Exception& error) {
        throw Error(defineMessage("import.invalid_yaml", "%1 is not valid YAML: line %2: %3")
                        .arg(file, error.mark.line + 1, error.msg));
    }
}

} // namespace rundiff
