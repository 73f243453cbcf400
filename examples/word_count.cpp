// A program to try hotlens on. It counts words in two ways, and one of them is much slower.
#include <cstdio>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <unordered_map>

namespace {

std::string make_text(int word_count) {
  std::mt19937 random(1);
  std::string text;

  for (int word = 0; word < word_count; ++word) {
    text += "word" + std::to_string(random() % 20'000) + ' ';
  }
  return text;
}

[[gnu::noinline]] size_t count_with_streams(const std::string& text) {
  std::map<std::string, int> counts;
  std::istringstream stream(text);

  for (std::string word; stream >> word;) {
    ++counts[word];
  }
  return counts.size();
}

[[gnu::noinline]] size_t count_with_views(std::string_view text) {
  std::unordered_map<std::string_view, int> counts;

  for (size_t end = text.find(' '); end != std::string_view::npos; end = text.find(' ')) {
    ++counts[text.substr(0, end)];
    text.remove_prefix(end + 1);
  }
  return counts.size();
}

}  // namespace

int main() {
  const std::string text = make_text(4'000'000);

  std::fprintf(stderr, "%zu distinct words\n", count_with_streams(text));
  std::fprintf(stderr, "%zu distinct words\n", count_with_views(text));
}
