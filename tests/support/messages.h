// Assertions on the ids and arguments of messages, which do not depend on their wording.
#pragma once

#include "core/base/error.h"
#include "tests/support/fixtures.h"

#include <algorithm>
#include <span>

namespace rundiff::test {

inline std::vector<std::string> getArgumentTexts(const Message& message)
{
    std::vector<std::string> texts(message.arguments.size());
    std::ranges::transform(message.arguments, texts.begin(), &Message::text);
    return texts;
}

/// The top-level ids, in order.
inline std::vector<std::string> listMessageIds(std::span<const Message> messages)
{
    std::vector<std::string> ids(messages.size());
    std::ranges::transform(messages, ids.begin(), &Message::id);
    return ids;
}

/// The first message with `id`, searching arguments and joined sentences too; an empty Message if there is none.
inline Message findMessage(std::span<const Message> messages, std::string_view id)
{
    for (const Message& message : messages) {
        if (Message match = message.id == id ? message : findMessage(message.arguments, id); !match.id.empty()) {
            return match;
        }
    }
    return {};
}

inline Message findMessage(const Message& message, std::string_view id)
{
    return findMessage(std::span(&message, 1), id);
}

/// The message of the Error that `action` throws; an empty Message if it returns.
template <typename Action>
Message captureError(const Action& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.getMessage();
    }
    return {};
}

/// One "ID: TEXT" line per message, for the output of a failed check.
inline std::string describeMessages(std::span<const Message> messages)
{
    std::string text = "messages:";
    for (const Message& message : messages) {
        text.append("\n").append(message.id).append(": ").append(message.text);
    }
    return text;
}

inline std::string describeMessages(const Message& message)
{
    return describeMessages(std::span(&message, 1));
}

/// Empty if `messages` contains `id`; otherwise a description of `messages`.
template <typename Messages>
std::string checkHasMessage(const Messages& messages, std::string_view id)
{
    return findMessage(messages, id).id.empty() ? describeMessages(messages) : std::string();
}

} // namespace rundiff::test

/// `messages` is a Message or a list of them. Also matches a nested message.
#define VERIFY_HAS_MESSAGE(messages, expectedId)                                                                       \
    do {                                                                                                               \
        const std::string missingMessageError = rundiff::test::checkHasMessage(messages, expectedId);                  \
        QVERIFY2(missingMessageError.empty(), missingMessageError.c_str());                                            \
    } while (false)

/// Verifies that the expression throws an Error whose message, or a message nested in it, has `expectedId`.
#define VERIFY_THROWS_MESSAGE(expectedId, ...)                                                                         \
    do {                                                                                                               \
        const rundiff::Message thrownMessage = rundiff::test::captureError([&] { static_cast<void>(__VA_ARGS__); });   \
        VERIFY_HAS_MESSAGE(thrownMessage, expectedId);                                                                 \
    } while (false)
