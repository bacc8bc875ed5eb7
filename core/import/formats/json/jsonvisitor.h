// Streams the scalar values of a JSON text to a visitor. Accepts Python's NaN and Infinity.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace rundiff {

/// The keys from the root to a value. An array element has a key for which isArrayElement() is true.
using JsonPath = std::span<const std::string_view>;

inline bool isArrayElement(std::string_view key)
{
    return key.data() == nullptr;
}

void joinKeys(JsonPath path, std::string& joinedKey, char separator = '.');

class JsonVisitor {
public:
    virtual ~JsonVisitor() = default;
    /// Strings are unquoted and unescaped. The views are valid until the next walk.
    virtual void visitValue(JsonPath path, std::string_view text) = 0;
    virtual void visitObjectEnd(JsonPath /*path*/) {}
};

class JsonWalker {
public:
    explicit JsonWalker(std::filesystem::path file);
    ~JsonWalker();

    /// Returns false unless `json` is one complete object or array. Throws Error if it exceeds the nesting limit.
    bool walkText(std::string_view json, JsonVisitor& visitor);
    /// Walks the entire file. Throws Error if it is not valid JSON.
    void walkFile(JsonVisitor& visitor);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace rundiff
