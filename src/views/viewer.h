// Answers the questions of the page. Any number of threads may ask at once.
#pragma once

#include <memory>
#include <optional>

#include "views/query.h"
#include "views/setup.h"

namespace hotlens::views {

class Stage;

class Viewer {
 public:
  // Each run must have samples of the given events.
  explicit Viewer(Setup setup);
  ~Viewer();

  // JSON, or nothing if there is no such route. Throws a usage error for a bad query.
  std::optional<std::string> answer(std::string_view route, const Query& query) const;

  // Does ahead what the first questions will need.
  void warm_up() const;

  const Stage& stage() const { return *stage_; }

 private:
  std::unique_ptr<const Stage> stage_;
};

}  // namespace hotlens::views
