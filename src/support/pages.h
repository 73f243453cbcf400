// Memory straight from the kernel.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace hotlens {

constexpr size_t huge_page_size = 2 << 20;

// Owns a mapping.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::span<uint8_t> mapping) : bytes_(mapping) {}
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept;
  ~Pages();

  // Zeroed and writable. Only touched pages cost memory, and large buffers get huge pages, which
  // take far fewer faults.
  static Pages allocate(size_t size);

  std::span<uint8_t> bytes() const { return bytes_; }

 private:
  std::span<uint8_t> bytes_;
};

}  // namespace hotlens
