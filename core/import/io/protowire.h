// Reads protocol buffer fields without copying. Building messages with libprotobuf takes longer than the rest of an
// import, and would load eighty more shared libraries at startup.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace rundiff::proto {

template <typename T>
T loadUnaligned(const char* data)
{
    T value;
    std::memcpy(&value, data, sizeof value);
    return value;
}

/// A field key combines the field number and the wire type.
constexpr std::uint64_t makeVarintKey(int fieldNumber)
{
    return fieldNumber << 3;
}
constexpr std::uint64_t makeFixed64Key(int fieldNumber)
{
    return fieldNumber << 3 | 1;
}
constexpr std::uint64_t makeBytesKey(int fieldNumber)
{
    return fieldNumber << 3 | 2;
}
constexpr std::uint64_t makeFixed32Key(int fieldNumber)
{
    return fieldNumber << 3 | 5;
}

class FieldReader {
public:
    explicit FieldReader(std::string_view message) : m_position(message.data()), m_end(m_position + message.size()) {}

    /// Advances to the next field. Returns false at the end of the message or on malformed input.
    [[gnu::always_inline]] bool readNextField()
    {
        if (!readVarint(m_key)) {
            return false;
        }
        switch (m_key & 7) {
        case makeVarintKey(0):
            return readVarint(m_varint);
        case makeFixed64Key(0):
            return consumeBytes(sizeof(double));
        case makeBytesKey(0):
            return readVarint(m_varint) && consumeBytes(m_varint);
        case makeFixed32Key(0):
            return consumeBytes(sizeof(float));
        default:
            return false;
        }
    }

    std::uint64_t getKey() const { return m_key; }
    /// The value of a varint field.
    std::uint64_t getVarint() const { return m_varint; }
    /// The value of a fixed-width field of sizeof(T) bytes.
    template <typename T>
    T getFixed() const
    {
        return loadUnaligned<T>(m_position - sizeof(T));
    }
    /// The payload of a non-varint field.
    std::string_view getContent() const { return m_content; }

    /// Also reads the elements of a packed repeated field.
    [[gnu::always_inline]] bool readVarint(std::uint64_t& value)
    {
        if (m_position != m_end && (*m_position & 0x80) == 0) {
            value = static_cast<unsigned char>(*m_position++);
            return true;
        }
        value = 0;
        for (int shift = 0; m_position != m_end && shift < 64; shift += 7) {
            const auto byte = static_cast<unsigned char>(*m_position++);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) {
                return true;
            }
        }
        return false;
    }

private:
    bool consumeBytes(std::uint64_t byteCount)
    {
        if (byteCount > static_cast<std::uint64_t>(m_end - m_position)) {
            return false;
        }
        m_content = {m_position, byteCount};
        m_position += byteCount;
        return true;
    }

    const char* m_position;
    const char* m_end;
    std::uint64_t m_key = 0;
    std::uint64_t m_varint = 0;
    std::string_view m_content;
};

/// Returns the payload of the first length-delimited field with `fieldNumber`, or an empty view.
inline std::string_view findField(std::string_view message, int fieldNumber)
{
    for (FieldReader fields(message); fields.readNextField();) {
        if (fields.getKey() == makeBytesKey(fieldNumber)) {
            return fields.getContent();
        }
    }
    return {};
}

} // namespace rundiff::proto
