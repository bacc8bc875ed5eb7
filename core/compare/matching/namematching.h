// Pairs modules by name. One run may nest its model in another module, as Lightning does.
#pragma once

#include "core/compare/matching/modelmatch.h"
#include "core/compare/matching/modulepairs.h"

namespace rundiff::tracing::matching {

/// The names of one subtree in A and in B.
struct NamePrefixes {
    std::string_view a;
    std::string_view b;
};

/// Whether `name` is `subtree` or a module in it.
bool isInSubtree(std::string_view name, std::string_view subtree);

/// The prefixes under which most parameters have the same name.
NamePrefixes findNesting(const ModelMatch& match);
/// Whether one run has all parameter names of the other, apart from those of paired modules.
bool areNamesReliable(const ModelMatch& match, const NamePrefixes& nesting);

/// Also pairs the submodules that have the same relative name. An inner subtree has precedence.
void pairRequestedModules(const ModulePairs& modulePairs, ModelMatch& match);
/// Unless `isReliable`, an index in a container pairs only modules of one class, since a new layer shifts the indices.
void pairModulesByName(const NamePrefixes& prefixes, bool isReliable, ModelMatch& match);

} // namespace rundiff::tracing::matching
