#include "agent/hotspot/allocation_fields.h"

namespace hotlens::agent {

std::optional<AllocationFields> AllocationFields::find(const VmStructs& structs) {
  const auto allocated_bytes = structs.find("Thread::_allocated_bytes");
  const auto buffer = structs.find("Thread::_tlab");
  if (!allocated_bytes || !buffer) {
    return std::nullopt;
  }

  const auto in_buffer = [&](const std::string& name) {
    const auto offset = structs.find("ThreadLocalAllocBuffer::" + name);
    return offset ? Fact(*buffer + *offset) : Fact();
  };
  const AllocationFields fields = {.allocated_bytes = Fact(*allocated_bytes),
                                   .start = in_buffer("_start"),
                                   .top = in_buffer("_top"),
                                   .end = in_buffer("_end"),
                                   .desired_words = in_buffer("_desired_size"),
                                   .refill_waste_limit = in_buffer("_refill_waste_limit"),
                                   .number_of_refills = in_buffer("_number_of_refills")};

  const bool is_enough = fields.start.exists() && fields.top.exists() && fields.end.exists();
  return is_enough ? std::optional(fields) : std::nullopt;
}

}  // namespace hotlens::agent
