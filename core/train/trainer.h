// One rank's training loop.
#pragma once

#include "core/journal/writer.h"
#include "core/train/distributed/processgroup.h"
#include "core/train/models/model.h"

namespace rundiff::train {

/// The state of one rank. All tensors are on its device.
struct RankContext {
    const Properties& settings;
    const RankConfig& rankConfig;
    const ProcessGroup& group;
    const Dataset& data;
    Model& model;
};

void trainRank(const RankContext& context, journal::Writer& journal);

} // namespace rundiff::train
