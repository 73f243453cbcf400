// Decodes a method once, however many chunks have it under keys of their own.
#pragma once

#include <deque>

#include "sources/jfr/methods.h"

namespace hotlens::jfr {

// For one worker. Other threads may read the methods that it has handed out.
class MethodTable {
 public:
  // The methods of one chunk.
  class View {
   public:
    View(MethodTable& table, const Chunk& chunk);

    // The method lasts as long as the table.
    const Method& find(uint64_t key, bool is_in_kernel);

   private:
    // A type's pool, and room for one of its constants.
    struct Constants {
      Constants(const Chunk& chunk, const Type& type) : pool(chunk.pool(type)), record(type) {}

      const Chunk::Pool& pool;
      Record record;
    };

    bool read(Constants& constants, uint64_t key) const;
    void spell(const TextField& field, const Record& record);
    void spell_code();
    void spell_java_method();

    MethodTable& table_;
    const Chunk& chunk_;
    MethodReader reader_;

    Constants methods_;
    Constants classes_;
    Constants codes_;
    TextField name_;
    TextField descriptor_;
    TextField class_name_;
    TextField kind_;
    Slot class_slot_;
    Slot module_slot_;
    Slot address_slot_;
    Slot role_slot_;

    HashMap<uint64_t, std::string> modules_;  // Their spellings.
    std::string spelling_;                    // Of all that MethodReader looks at.
  };

 private:
  struct Digest {
    uint64_t low = 0;
    uint64_t high = 0;

    size_t hash() const { return low; }
    friend bool operator==(const Digest& left, const Digest& right) = default;
  };

  HashMap<Digest, const Method*> by_spelling_;
  std::deque<Method> methods_;
};

}  // namespace hotlens::jfr
