// Stores the id and arguments of messages in a run file's JSON, next to the keys that hold their English text.
#pragma once

#include "core/base/message.h"

#include <nlohmann/json_fwd.hpp>
#include <span>

namespace rundiff::messagejson {

struct Keys {
    /// The English text. All releases read this key.
    const char* text;
    /// Objects with `id`, `arguments` and `text`. Omitted if no message has an id.
    const char* details;
};

void writeMessage(nlohmann::json& document, const Keys& keys, const Message& message);
void writeMessages(nlohmann::json& document, const Keys& keys, std::span<const Message> messages);

/// Falls back to migrateStoredMessage() if `keys.details` is missing or describes another text. Both functions throw
/// a std::exception if a value has the wrong type.
Message readMessage(const nlohmann::json& document, const Keys& keys);
std::vector<Message> readMessages(const nlohmann::json& document, const Keys& keys);

} // namespace rundiff::messagejson
