// The enum values and flags that native.py imports.
#pragma once

#include "core/probe/pyobject.h"

namespace rundiff::probe {

/// Returns a dict that maps each enum's name to a dict of its values by name.
python::Object makeEnumExports();

} // namespace rundiff::probe
