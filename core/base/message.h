// Messages that are stored with a run or cross a process boundary: an id, arguments and the English text.
#pragma once

#include "core/base/translation.h"

#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace rundiff {

/// Readers of stored messages drop the id and arguments below this depth, which bounds their recursion.
constexpr int maxMessageDepth = 8;

/// Code branches on `id`, and localizeMessage() translates by it, so `text` can be reworded in any release.
struct Message {
    Message() = default;
    /// Text without an id: an argument, a library's error, or a message from a file that predates ids.
    Message(std::string text) : text(std::move(text)) {}
    Message(const char* text) : text(text) {}
    Message(std::string id, std::vector<Message> arguments, std::string text)
        : id(std::move(id)), arguments(std::move(arguments)), text(std::move(text))
    {
    }

    bool empty() const { return text.empty(); }
    void clear() { *this = {}; }
    bool operator==(const Message&) const = default;

    std::string id;
    std::vector<Message> arguments;
    /// In English, whatever the user's language.
    std::string text;
};

/// The system's description of the error, with an id if it is a common one.
Message toMessage(const std::error_code& code);

/// An id and its English text with the placeholders %1 to %9.
class MessageTemplate {
public:
    constexpr MessageTemplate(const char* id, const char* source) : m_id(id), m_source(source) {}

    constexpr std::string_view getId() const { return m_id; }

    operator Message() const { return makeMessage({}); }

    /// An argument that is a Message keeps its id, so a nested cause is translated too.
    template <typename... Arguments>
    Message arg(const Arguments&... arguments) const
    {
        return makeMessage({makeArgument(arguments)...});
    }

private:
    static Message makeArgument(const Message& message) { return message; }
    static Message makeArgument(const MessageTemplate& message) { return message; }
    static Message makeArgument(const std::error_code& code) { return toMessage(code); }

    template <typename T>
    static Message makeArgument(const T& value)
    {
        return formatArgument(value);
    }

    Message makeMessage(std::vector<Message> arguments) const;

    const char* m_id;
    const char* m_source;
};

/// Both arguments are literals: lupdate extracts `source`, with `id` as its translation context.
constexpr MessageTemplate defineMessage(const char* id, const char* source)
{
    return {id, source};
}

/// The id of a message whose arguments are consecutive sentences.
constexpr std::string_view joinedMessageId = "base.joined";

/// One message of both, separated by a space. An empty operand is omitted.
Message joinMessages(Message first, Message second);

/// The text in the user's language; the stored English text if the id is unknown or has other arguments by now.
std::string localizeMessage(const Message& message);

/// Localizes a Message that is an argument of TranslatableString::arg().
inline std::string formatArgument(const Message& message)
{
    return localizeMessage(message);
}

} // namespace rundiff
