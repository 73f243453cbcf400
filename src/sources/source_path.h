// Finds source files by their package, as `java/util/HashMap.java`, in folders and archives.
#pragma once

#include <map>
#include <span>

#include "symbols/source_search.h"

namespace hotlens {

// A root is a folder, a jar or a zip file. A file may lie any number of folders below it, as in
// `java.base/` or `src/main/java/`. The first root that has a file wins. Paths without an
// extension, or with `.java`, also find the files of Kotlin, Scala and Groovy.
std::map<std::string, SuppliedSource> search_source_path(std::span<const std::string> roots,
                                                         std::span<const std::string> paths);

// The `src.zip` of a JDK whose libjvm is the one that ran.
std::optional<std::string> find_jdk_sources(const Modules& modules);

}  // namespace hotlens
