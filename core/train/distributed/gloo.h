// Creates the Gloo backend, which transfers CPU and GPU tensors over TCP.
#pragma once

#include "core/train/distributed/rankconfig.h"

#include <c10/util/intrusive_ptr.h>

namespace c10d {
class Backend;
class Store;
} // namespace c10d

namespace rundiff::train {

c10::intrusive_ptr<c10d::Backend> connectGloo(const c10::intrusive_ptr<c10d::Store>& store,
                                              const RankConfig& rankConfig);

} // namespace rundiff::train
