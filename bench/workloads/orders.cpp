// A small service: it parses, indexes, sorts, prints and signs batches of orders. Some steps are
// bound by memory and some by arithmetic, so a noisy machine does not slow them alike.
// Usage: orders BATCHES ORDERS_PER_BATCH SIGNING_ROUNDS
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

struct Order {
  std::string customer;
  double price = 0;
};

[[gnu::noinline]] std::string receive(std::mt19937& random, int count) {
  std::string text;
  for (int order = 0; order < count; ++order) {
    text += "customer" + std::to_string(random() % 20000) + " ";
    text += std::to_string(random() % 100000 / 100.0) + "\n";
  }
  return text;
}

[[gnu::noinline]] std::vector<Order> parse(const std::string& text) {
  std::istringstream stream(text);
  std::vector<Order> orders;

  for (Order order; stream >> order.customer >> order.price;) {
    orders.push_back(order);
  }
  return orders;
}

[[gnu::noinline]] void book(const std::vector<Order>& orders, std::map<std::string, double>& sums) {
  for (const Order& order : orders) {
    sums[order.customer] += order.price;
  }
}

[[gnu::noinline]] void rank(std::vector<Order>& orders) {
  std::ranges::sort(orders, {}, &Order::price);
}

[[gnu::noinline]] uint64_t sign(uint64_t signature, long rounds) {
  for (long round = 0; round < rounds; ++round) {
    signature = (signature ^ signature >> 29) * 0x100000001b3 + round;
  }
  return signature;
}

int main(int count, char** arguments) {
  if (count != 4) {
    return 2;
  }
  const long batches = std::strtol(arguments[1], nullptr, 10);
  const long batch_size = std::strtol(arguments[2], nullptr, 10);
  const long signing_rounds = std::strtol(arguments[3], nullptr, 10);

  std::mt19937 random(1);
  std::map<std::string, double> sums;
  uint64_t signature = 0;

  for (long batch = 0; batch < batches; ++batch) {
    std::vector<Order> orders = parse(receive(random, batch_size));
    book(orders, sums);
    rank(orders);
    signature = sign(signature + orders.size(), signing_rounds * batch_size);
  }
  std::printf("%lx\n", signature);
}
