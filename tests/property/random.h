// Seeded choices that are the same on every platform.

#ifndef DYNMSG_TESTS_PROPERTY_RANDOM_H_
#define DYNMSG_TESTS_PROPERTY_RANDOM_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace dynmsg::test {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  size_t NextBelow(size_t bound) { return engine_() % bound; }
  int NextInRange(int low, int high) {
    return low +
           static_cast<int>(NextBelow(static_cast<size_t>(high - low) + 1));
  }
  bool NextOneIn(size_t denominator) { return NextBelow(denominator) == 0; }

  template <typename T>
  T Choose(std::initializer_list<T> choices) {
    return choices.begin()[NextBelow(choices.size())];
  }
  template <typename Container>
  const auto& ChooseElement(const Container& choices) {
    return *std::next(choices.begin(),
                      static_cast<ptrdiff_t>(NextBelow(choices.size())));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_RANDOM_H_
