// Seeded random values for oracle scripts.

#ifndef DYNMSG_TESTS_MESSAGE_JAVA_RANDOM_VALUES_H_
#define DYNMSG_TESTS_MESSAGE_JAVA_RANDOM_VALUES_H_

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <string>

#include "google/protobuf/descriptor.h"

namespace dynmsg::test {

// Whether a script may exercise behavior in which dynmsg deviates from Java.
enum class JavaDeviations { kAvoid, kAllow };

class RandomValueGenerator {
 public:
  using Descriptor = google::protobuf::Descriptor;
  using FieldDescriptor = google::protobuf::FieldDescriptor;

  RandomValueGenerator(uint32_t seed, JavaDeviations deviations)
      : engine_(seed), deviations_(deviations) {}

  bool allows_deviations() const {
    return deviations_ == JavaDeviations::kAllow;
  }

  // Unlike the <random> distributions, these methods return the same values
  // with every standard library.
  int GenerateIntBelow(int bound) {
    return static_cast<int>(engine_() % bound);
  }
  bool OneIn(int denominator) { return GenerateIntBelow(denominator) == 0; }
  template <typename Range>
  auto PickElement(const Range& choices) {
    return *std::next(choices.begin(),
                      GenerateIntBelow(static_cast<int>(choices.size())));
  }
  std::string PickString(std::initializer_list<const char*> choices) {
    return PickElement(choices);
  }

  // Returns a random field or extension of `type`.
  const FieldDescriptor& PickField(const Descriptor& type);

  // Generate script cells for one value of `field`, a list of values of
  // `field`, and a message of `type`, respectively.
  std::string GenerateCell(const FieldDescriptor& field);
  std::string GenerateListCells(const FieldDescriptor& field);
  std::string GenerateMessageLiteral(const Descriptor& type);

  // Whether a value of `field` must have its required fields set. Java cannot
  // serialize an uninitialized map value or merge into an uninitialized
  // extension.
  bool MustBeInitialized(const FieldDescriptor& field) const;

  // Returns wire records with undeclared field numbers, in hexadecimal.
  std::string GenerateUnknownFieldsHex();

  // Whether to generate undeclared numbers for open enums.
  bool generate_undeclared_enums = false;

 private:
  // A scalar as a cell, and in text format.
  struct ScalarLiterals {
    std::string cell;
    std::string text;
  };

  bool IsZeroIncompatibleWithJava(const FieldDescriptor& field) const;
  ScalarLiterals GenerateScalar(const FieldDescriptor& field);
  ScalarLiterals GenerateInteger(const FieldDescriptor& field);
  std::string GenerateMessageText(const Descriptor& type, int max_depth);
  std::string GenerateValueText(const FieldDescriptor& field, int max_depth);
  std::string GenerateFieldText(const FieldDescriptor& field, int max_depth);

  std::mt19937 engine_;
  JavaDeviations deviations_;
};

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_MESSAGE_JAVA_RANDOM_VALUES_H_
