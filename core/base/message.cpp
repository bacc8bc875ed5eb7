#include "core/base/message.h"

#include <algorithm>

namespace rundiff {
namespace {

std::size_t countPlaceholders(std::string_view pattern)
{
    std::size_t count = 9;
    while (count > 0 && pattern.find('%' + std::to_string(count)) == std::string_view::npos) {
        --count;
    }
    return count;
}

} // namespace

Message MessageTemplate::makeMessage(std::vector<Message> arguments) const
{
    std::vector<std::string> texts(arguments.size());
    std::ranges::transform(arguments, texts.begin(), &Message::text);
    return {m_id, std::move(arguments), fillPlaceholders(m_source, texts)};
}

Message joinMessages(Message first, Message second)
{
    if (first.empty()) {
        return second;
    }
    if (second.empty()) {
        return first;
    }
    std::string text = first.text + ' ' + second.text;
    // Appending keeps the depth constant when many sentences are joined.
    std::vector<Message> sentences;
    if (first.id == joinedMessageId) {
        sentences = std::move(first.arguments);
    } else {
        sentences.push_back(std::move(first));
    }
    sentences.push_back(std::move(second));
    return {std::string(joinedMessageId), std::move(sentences), std::move(text)};
}

std::string localizeMessage(const Message& message)
{
    std::vector<std::string> arguments(message.arguments.size());
    std::ranges::transform(message.arguments, arguments.begin(), localizeMessage);
    if (message.id == joinedMessageId && !arguments.empty()) {
        std::string text = arguments.front();
        for (const std::string& sentence : std::span(arguments).subspan(1)) {
            text.append(" ").append(sentence);
        }
        return text;
    }
    const std::string pattern = message.id.empty() ? std::string() : findMessageTranslation(message.id);
    const bool isTranslatable = !pattern.empty() && countPlaceholders(pattern) == arguments.size();
    return isTranslatable ? fillPlaceholders(pattern, arguments) : message.text;
}

} // namespace rundiff
