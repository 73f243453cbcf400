// The names of label keys, numbered for the JVM's whole life.
#pragma once

#include <optional>
#include <string>

namespace hotlens::agent {

// Empty if the key is new and there are `most_label_keys` already.
std::optional<size_t> number_label_key(const std::u16string& name);

std::u16string name_of_label_key(size_t number);

}  // namespace hotlens::agent
