#include "record/events/event_spec.h"

#include <algorithm>

#include "core/perf/event_lookup.h"
#include "core/perf/event_names.h"
#include "record/events/tracepoints.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::record {
namespace {

constexpr unsigned highest_precision = 3;

EventSpec make_spec(const perf_event_attr& attribute) {
  EventSpec spec;
  spec.attribute.type = attribute.type;
  spec.attribute.config = attribute.config;
  spec.name = perf::event_name(attribute);
  return spec;
}

EventSpec find_event(std::string_view name) {
  if (const auto attribute = perf::find_event(name)) {
    return make_spec(*attribute);
  }

  if (name.find(':') != std::string_view::npos) {
    EventSpec spec = make_spec(perf::event_attribute(PERF_TYPE_TRACEPOINT, tracepoint_id(name)));
    spec.tracepoint = name;
    return spec;
  }
  throw Error::usage("no event is called `{}`. `hotlens list` shows those of this machine.", name);
}

void set_rate(perf_event_attr& attribute, Rate rate) {
  // A clock takes -F, even beside a period for the other events.
  if (perf::is_clock_event(attribute) && rate.frequency != 0) {
    rate.period = 0;
  }
  if (attribute.type == PERF_TYPE_TRACEPOINT && rate.period == 0) {
    rate.period = 1;
  }

  attribute.freq = rate.period == 0 ? 1 : 0;
  attribute.sample_period = rate.period;
  if (attribute.freq) {
    attribute.sample_freq = rate.frequency != 0 ? rate.frequency : default_frequency;
  }
}

void apply_terms(std::string_view terms, EventSpec& spec) {
  while (!terms.empty()) {
    std::string_view value = take_until(terms, ',');
    const std::string_view key = take_until(value, '=');
    const int64_t number = parse_integer<int64_t>(value).value_or(0);

    if (key == "name" && !value.empty()) {
      spec.name = value;
    } else if ((key == "period" || key == "freq") && number > 0) {
      spec.attribute.freq = key == "freq" ? 1 : 0;
      spec.attribute.sample_period = number;
    } else {
      throw Error::usage("{}: the terms of an event are period=N, freq=HZ and name=NAME",
                         spec.name);
    }
  }
}

bool is_modifiers(std::string_view text) {
  return text.find_first_not_of("ukpP") == std::string_view::npos;
}

void apply_modifiers(std::string_view modifiers, EventSpec& spec) {
  const auto has = [&](char letter) { return modifiers.find(letter) != std::string_view::npos; };
  const unsigned precision = std::ranges::count(modifiers, 'p');
  if (!is_modifiers(modifiers) || precision > highest_precision) {
    throw Error::usage("{}: the modifiers of an event are u, k, p, pp, ppp and P", spec.name);
  }

  perf_event_attr& attribute = spec.attribute;
  spec.has_chosen_modes = has('u') || has('k');
  attribute.exclude_user = spec.has_chosen_modes && !has('u') ? 1 : 0;
  attribute.exclude_kernel = spec.has_chosen_modes && !has('k') ? 1 : 0;

  const bool is_counted_by_cpu =
      attribute.type != PERF_TYPE_SOFTWARE && attribute.type != PERF_TYPE_TRACEPOINT;
  spec.wants_best_precision = has('P') && is_counted_by_cpu;
  attribute.precise_ip = spec.wants_best_precision ? highest_precision : precision;
}

EventSpec parse_event(std::string_view text, Rate rate) {
  std::string_view rest = text;
  std::string_view name = take_until(rest, '/');
  const std::string_view terms = take_until(rest, '/');

  // What follows a colon is a tracepoint's name, unless the first part is an event by itself.
  std::string_view modifiers = rest;
  const size_t colon = name.rfind(':');
  const auto is_named = [&](const EventSpec& spec) { return spec.name == name.substr(0, colon); };
  if (colon != std::string_view::npos &&
      (is_modifiers(name.substr(colon + 1)) || std::ranges::any_of(named_events(), is_named))) {
    modifiers = name.substr(colon + 1);
    name = name.substr(0, colon);
  }

  EventSpec spec = find_event(name);
  spec.name = text;
  set_rate(spec.attribute, rate);
  apply_modifiers(modifiers, spec);
  apply_terms(terms, spec);
  return spec;
}

}  // namespace

std::vector<EventSpec> parse_events(std::string_view list, Rate rate) {
  std::vector<EventSpec> specs;
  bool is_in_terms = false;
  size_t start = 0;

  for (size_t index = 0; index <= list.size(); ++index) {
    if (index == list.size() || (list[index] == ',' && !is_in_terms)) {
      specs.push_back(parse_event(trim(list.substr(start, index - start)), rate));
      start = index + 1;
    } else if (list[index] == '/') {
      is_in_terms = !is_in_terms;
    }
  }
  return specs;
}

std::vector<EventSpec> named_events() {
  std::vector<EventSpec> specs;
  std::ranges::transform(perf::generic_events(), std::back_inserter(specs), make_spec);
  return specs;
}

}  // namespace hotlens::record
