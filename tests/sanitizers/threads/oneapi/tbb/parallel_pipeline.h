// See parallel_for.h. Only for the pipeline that core has: a serial, a parallel and a serial filter.
#pragma once

#include <deque>
#include <future>
#include <tuple>
#include <utility>

namespace tbb {

enum class filter_mode { serial_in_order, parallel };

struct flow_control {
    bool stopped = false;

    void stop() { stopped = true; }
};

template <typename... Bodies>
struct filters {
    std::tuple<Bodies...> bodies;

    template <typename Body>
    filters<Bodies..., Body> operator&(const filters<Body>& next) const
    {
        return {std::tuple_cat(bodies, next.bodies)};
    }
};

template <typename, typename, typename Body>
filters<Body> make_filter(filter_mode, const Body& body)
{
    return {{body}};
}

/// The calling thread runs the first filter; one thread per item runs the other two.
template <typename Issue, typename Work, typename Join>
void parallel_pipeline(std::size_t tokens, const filters<Issue, Work, Join>& pipeline)
{
    std::deque<std::shared_future<void>> living;
    for (flow_control control; !control.stopped;) {
        if (living.size() == tokens) {
            living.front().get();
            living.pop_front();
        }
        if (const auto item = std::get<0>(pipeline.bodies)(control); !control.stopped) {
            auto before = living.empty() ? std::shared_future<void>() : living.back();
            living.push_back(std::async(std::launch::async, [&pipeline, item, before]() mutable {
                const auto done = std::get<1>(pipeline.bodies)(item);
                if (before.valid()) {
                    std::exchange(before, {}).get();
                }
                std::get<2>(pipeline.bodies)(done);
            }));
        }
    }
    if (!living.empty()) {
        living.back().get();
    }
}

} // namespace tbb
