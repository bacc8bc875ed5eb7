#include "core/import/formats/json/jsonvisitor.h"

#include "core/base/error.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/io/textfile.h"

#include <simdjson.h>

namespace rundiff {

namespace ondemand = simdjson::ondemand;

void joinKeys(JsonPath path, std::string& joinedKey, char separator)
{
    joinedKey.clear();
    for (const std::string_view& key : path) {
        joinedKey.append(&key == path.data() ? 0 : 1, separator).append(key);
    }
}

struct JsonWalker::State {
    std::filesystem::path file;
    ondemand::parser parser;
    /// simdjson reads past the end of a text.
    std::string paddedText;
    std::vector<std::string_view> path;
    JsonVisitor* visitor = nullptr;

    bool walkPaddedText(std::size_t size, JsonVisitor& targetVisitor)
    {
        visitor = &targetVisitor;
        path.clear();
        ondemand::document document;
        ondemand::value root;
        const simdjson::error_code error = parser.iterate(paddedText.data(), size, paddedText.size()).get(document);
        if (error == simdjson::MEMALLOC) {
            throw std::bad_alloc();
        }
        return !error && !document.get_value().get(root) && visitNode(root) && document.at_end();
    }

    bool visitNode(ondemand::value value)
    {
        // Dispatch on the first byte, since simdjson has no type for NaN.
        const std::string_view token = value.raw_json_token();
        std::string_view text;
        switch (token.empty() ? ',' : token.front()) {
        case '{':
        case '[':
            if (path.size() == limits::maxNestingDepth) {
                throw Error(makeNestingLimitMessage(file));
            }
            return token.front() == '{' ? visitObject(value) : visitArray(value);
        case '"':
            // A string without escapes needs no copy.
            text = trimWhitespace(token).substr(1);
            if (text.ends_with('"') && text.find('\\') == std::string_view::npos) {
                text.remove_suffix(1);
            } else if (value.get_string(true).get(text)) {
                return false;
            }
            break;
        case ',':
        case ':':
        case '}':
        case ']':
            return false;
        default:
            text = trimWhitespace(token);
        }
        visitor->visitValue(path, text);
        return true;
    }

    bool visitObject(ondemand::value value)
    {
        ondemand::object object;
        if (value.get_object().get(object)) {
            return false;
        }
        for (auto member : object) {
            ondemand::field field;
            if (std::move(member).get(field)) {
                return false;
            }
            std::string_view key = field.escaped_key();
            if (key.find('\\') != std::string_view::npos && field.unescaped_key(true).get(key)) {
                return false;
            }
            path.push_back(key);
            if (!visitNode(field.value())) {
                return false;
            }
            path.pop_back();
        }
        visitor->visitObjectEnd(path);
        return true;
    }

    bool visitArray(ondemand::value value)
    {
        ondemand::array array;
        if (value.get_array().get(array)) {
            return false;
        }
        path.emplace_back();
        for (auto item : array) {
            if (ondemand::value element; item.get(element) || !visitNode(element)) {
                return false;
            }
        }
        path.pop_back();
        return true;
    }
};

JsonWalker::JsonWalker(std::filesystem::path file) : m_state(std::make_unique<State>(std::move(file))) {}

JsonWalker::~JsonWalker() = default;

bool JsonWalker::walkText(std::string_view json, JsonVisitor& visitor)
{
    m_state->paddedText.assign(json).append(simdjson::SIMDJSON_PADDING, ' ');
    return m_state->walkPaddedText(json.size(), visitor);
}

void JsonWalker::walkFile(JsonVisitor& visitor)
{
    std::string& text = m_state->paddedText =
        readTextFile(m_state->file, limits::maxJsonMegabytes, simdjson::SIMDJSON_PADDING);
    const std::size_t size = text.size();
    text.append(simdjson::SIMDJSON_PADDING, ' ');
    if (!trimWhitespace(text).empty() && !m_state->walkPaddedText(size, visitor)) {
        throw Error(defineMessage("import.invalid_json", "%1 is not valid JSON or is truncated.").arg(m_state->file));
    }
}

} // namespace rundiff
