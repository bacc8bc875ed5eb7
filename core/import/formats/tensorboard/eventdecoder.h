// Decodes scalars and hyperparameters from TensorBoard Event messages.
#pragma once

#include "core/import/format.h"

#include <deque>
#include <unordered_map>

namespace rundiff {

class EventDecoder {
public:
    struct Tag {
        std::string name;
        Points points;
        /// The tag belongs to a plugin other than "scalars". Writers state the plugin only with the first value.
        bool isNonScalar = false;
        /// The tag that followed this one last time; avoids most hash lookups.
        Tag* successor = nullptr;
        /// The bytes preceding the value in a summary that holds only this tag's simple value.
        std::string encodedPrefix;
        std::vector<Purge> purges;
    };

    void decodeEvent(std::string_view event);

    /// Removes all points and keeps the allocated capacity.
    void clear();

    const std::deque<Tag>& getTags() const { return m_tags; }
    /// The lowest purge step of all decoded events.
    std::optional<std::int64_t> getPurgeStep() const { return m_purgeStep; }
    const Properties& getHyperparameters() const { return m_hyperparameters; }

private:
    void decodeValue(std::string_view summary, std::string_view value, std::int64_t step, double wallTime);
    void decodeMetadata(std::string_view metadata, Tag& tag);
    void decodeSessionLog(std::string_view sessionLog, std::int64_t step);
    Tag& findOrAddTag(std::string_view name);

    std::deque<Tag> m_tags;
    std::unordered_map<std::string_view, Tag*> m_tagsByName;
    Tag* m_lastTag = nullptr;
    Properties m_hyperparameters;
    std::optional<std::int64_t> m_purgeStep;
};

} // namespace rundiff
