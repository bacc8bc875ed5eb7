// Imports the journals that Rundiff's own training processes write.
#pragma once

#include "core/import/format.h"
#include "core/journal/reader.h"

namespace rundiff {

/// The records that `reader` has read so far. The status is Running until the journal's end record.
ParsedLog parseJournal(const journal::Reader& reader);

/// Merges the traces of the journals in `parsedLogs`; the result may have no steps. Call it before merging their
/// `info`, from which it removes the entries that describe only a restarted or additional process.
Trace mergeJournalTraces(std::span<ParsedLog> parsedLogs);

/// Does nothing if `trace` has no steps. A run without a recipe may log nothing, so it also gets the trace's loss
/// series.
void addTrace(Run& run, Trace trace);

} // namespace rundiff
