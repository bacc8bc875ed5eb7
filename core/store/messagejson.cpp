#include "core/store/messagejson.h"

#include "core/run/untraced.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace rundiff::messagejson {
namespace {

using nlohmann::json;

/// A message without an id is a plain string.
json serializeMessage(const Message& message)
{
    if (message.id.empty()) {
        return message.text;
    }
    json arguments = json::array();
    std::ranges::transform(message.arguments, std::back_inserter(arguments), serializeMessage);
    return {{"id", message.id}, {"arguments", std::move(arguments)}, {"text", message.text}};
}

Message parseMessage(const json& item, int depth)
{
    if (item.is_string()) {
        return item.get<std::string>();
    }
    Message message(item.at("text").get<std::string>());
    if (depth < maxMessageDepth) {
        message.id = item.at("id").get<std::string>();
        for (const json& argument : item.at("arguments")) {
            message.arguments.push_back(parseMessage(argument, depth + 1));
        }
    }
    return message;
}

/// If another program edited `text`, then `details` is stale and is ignored.
Message combineTextAndDetails(const json& text, const json* details)
{
    Message message = details ? parseMessage(*details, 0) : Message();
    if (message.id.empty() || message.text != text.get_ref<const std::string&>()) {
        return migrateStoredMessage(text.get<std::string>());
    }
    return message;
}

} // namespace

void writeMessage(json& document, const Keys& keys, const Message& message)
{
    document[keys.text] = message.text;
    if (!message.id.empty()) {
        document[keys.details] = serializeMessage(message);
    }
}

void writeMessages(json& document, const Keys& keys, std::span<const Message> messages)
{
    std::ranges::transform(messages, std::back_inserter(document[keys.text] = json::array()), &Message::text);
    if (std::ranges::any_of(messages, [](const Message& message) { return !message.id.empty(); })) {
        std::ranges::transform(messages, std::back_inserter(document[keys.details] = json::array()), serializeMessage);
    }
}

Message readMessage(const json& document, const Keys& keys)
{
    const auto details = document.find(keys.details);
    return combineTextAndDetails(document.at(keys.text), details == document.end() ? nullptr : &*details);
}

std::vector<Message> readMessages(const json& document, const Keys& keys)
{
    const auto& texts = document.at(keys.text).get_ref<const json::array_t&>();
    const auto details = document.find(keys.details);
    const std::size_t detailCount = details == document.end() ? 0 : details->size();
    std::vector<Message> messages;
    messages.reserve(texts.size());
    for (std::size_t index = 0; index < texts.size(); ++index) {
        messages.push_back(combineTextAndDetails(texts[index], index < detailCount ? &details->at(index) : nullptr));
    }
    return messages;
}

} // namespace rundiff::messagejson
