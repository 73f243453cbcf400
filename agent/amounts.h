// Numbers with units, as the agent's options spell them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "agent/system/kernel.h"

namespace hotlens::agent {

using Unit = std::pair<std::string_view, uint64_t>;
using Units = std::span<const Unit>;

constexpr Unit no_units[] = {{"", 1}};
constexpr Unit size_units[] = {{"", 1}, {"k", 1 << 10}, {"m", 1 << 20}, {"g", 1 << 30}};
constexpr Unit time_units[] = {
    {"", 1}, {"ns", 1}, {"us", 1000}, {"ms", millisecond_ns}, {"s", second_ns}};
constexpr Unit interval_units[] = {
    {"", 1},          {"ns", 1},    {"us", 1000},     {"ms", millisecond_ns},
    {"s", second_ns}, {"k", 1'000}, {"m", 1'000'000}, {"g", 1'000'000'000}};
constexpr Unit timeout_units[] = {{"", second_ns},         {"ms", millisecond_ns},
                                  {"s", second_ns},        {"m", 60 * second_ns},
                                  {"h", 3600 * second_ns}, {"d", 86400 * second_ns}};

// Empty if the text is not a number with one of the units.
std::optional<uint64_t> parse_amount(std::string text, Units units);

}  // namespace hotlens::agent
