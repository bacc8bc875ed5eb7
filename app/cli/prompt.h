// Prompts on the terminal for the confirmations and secrets that a rerun requires.
#pragma once

#include "core/plan/rerunplan.h"

namespace rundiff::cli {

/// Updates `confirmations`. Without a terminal, only prints the items and skips optional secrets.
void promptForConfirmations(const RequiredConfirmations& requiredConfirmations, Confirmations& confirmations);

} // namespace rundiff::cli
