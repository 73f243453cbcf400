// Draws the jumps between the rows of a listing as arrows in its margin.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotlens::cli {

struct Jump {
  uint32_t from = 0;  // Rows.
  uint32_t to = 0;
  bool closes_loop = false;
};

class JumpArrows {
 public:
  // Where there are too many, those that close loops are drawn first, then the short ones.
  JumpArrows(size_t row_count, std::vector<Jump> jumps, size_t most_lanes);

  struct Cell {
    const char* text = " ";
    bool is_loop = false;
  };

  // From left to right, and as many for each row. The last is where arrows start and end.
  std::vector<Cell> cells_of(uint32_t row) const;

  size_t width() const { return lanes_.empty() ? 0 : lanes_.size() + 1; }
  bool is_drawn_from(uint32_t row) const { return (ends_[row] & starts) != 0; }

 private:
  enum Stroke : uint8_t { up = 1, down = 2, left = 4, right = 8, of_loop = 16 };
  enum End : uint8_t { starts = 1, arrives = 2 };

  // The jumps to one row share a lane.
  struct Bundle {
    uint32_t target = 0;
    uint32_t top = 0;
    uint32_t bottom = 0;
    std::vector<uint32_t> sources;
    bool closes_loop = false;
  };

  static std::vector<Bundle> choose_bundles(size_t row_count, std::vector<Jump> jumps,
                                            size_t most_lanes);
  void draw(const Bundle& bundle, size_t most_lanes);

  std::vector<std::vector<uint8_t>> lanes_;  // From the code outwards; by row, its strokes.
  std::vector<uint8_t> ends_;
};

}  // namespace hotlens::cli
