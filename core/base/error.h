// The exception for errors that the user can act on.
#pragma once

#include "core/base/message.h"

#include <memory>
#include <stdexcept>

namespace rundiff {

/// The message names the file or setting, its value and the cause. what() is the message's `text`.
class Error : public std::runtime_error {
public:
    explicit Error(const Message& message)
        : std::runtime_error(message.text), m_message(std::make_shared<const Message>(message))
    {
    }
    explicit Error(const TranslatableString& text) : Error(text.str()) {}

    const Message& getMessage() const { return *m_message; }

private:
    /// Shared, because copying an exception must not throw.
    std::shared_ptr<const Message> m_message;
};

/// An Error's message, or what() without an id.
Message toMessage(const std::exception& exception);

/// The system's description of the current errno.
Message describeErrno();

} // namespace rundiff
