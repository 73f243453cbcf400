// Turns the JVM's spelling of classes and methods into the one that Java programmers write.
#pragma once

#include <string_view>

#include "model/recorded_names.h"

namespace hotlens::jfr {

// From `java/util/HashMap$Node`, `equals` and `(Ljava/lang/Object;)Z`. The file is
// `java/util/HashMap`, without an extension.
RecordedFunction describe_java_method(std::string_view class_name, std::string_view method_name,
                                      std::string_view descriptor);

// From `java/lang/String` or `[[I`.
std::string spell_class(std::string_view name);

// JFR names no source files. A class is taken to be in the `.java` file of its outermost class,
// unless another language shows in the profile. Then only the JDK's classes are.
void add_file_extensions(std::vector<RecordedFunction>& functions);

}  // namespace hotlens::jfr
