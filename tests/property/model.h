// The reference model's messages: plain trees, made by a full parse.

#ifndef DYNMSG_TESTS_PROPERTY_MODEL_H_
#define DYNMSG_TESTS_PROPERTY_MODEL_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "tests/property/model_schema.h"

namespace dynmsg::test {

// Two numbers that no schema declares. They are only ever an int64 and a
// string, so the model treats them as lists.
inline constexpr uint32_t kUnknownInt = 900;
inline constexpr uint32_t kUnknownString = 901;

// Strings and bytes use `bytes`. Other types use `bits`: signed integers are
// sign-extended, and floating-point numbers are their bit patterns.
struct ModelScalar {
  int64_t as_signed() const { return static_cast<int64_t>(bits); }
  float as_float() const {
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  }
  double as_double() const { return std::bit_cast<double>(bits); }
  bool is_zero() const { return bits == 0 && bytes.empty(); }
  friend bool operator==(const ModelScalar&, const ModelScalar&) = default;

  uint64_t bits = 0;
  absl::string_view bytes = {};
};

bool IsSignedType(FieldType type);

// A scalar, a message, or bytes that hold a message, which are both.
struct ModelValue {
  ModelScalar scalar() const { return {bits, bytes}; }
  const std::vector<ModelValue>& GetValues(uint32_t number) const;

  uint64_t bits = 0;
  std::string bytes = {};
  const ModelType* type = nullptr;
  // What is present. A map's entries, by key, each have fields 1 and 2.
  std::map<uint32_t, std::vector<ModelValue>> fields = {};
  std::multimap<uint32_t, std::string> other_unknown = {};  // Whole records.
  bool erased = false;  // If true, SerializeModelMessage omits it.
};

// The fields and extensions of `type`; and any one of them, or of the two
// unknown fields above.
std::vector<const ModelField*> ListFields(const ModelType& type);
const ModelField& FindRecordField(const ModelType& type, uint32_t number);

// For a map its value field, otherwise `field` itself.
const ModelField& GetValueField(const ModelField& field);

// The message p.M`index` of the schema that `any_type` is in.
const ModelType& GetMessageType(const ModelType& any_type, size_t index);

// The type of the messages that `field`, which is not a map, holds, directly or
// serialized in bytes.
const ModelType* FindContainedType(const ModelField& field);

// What `field`, which is not a map, reads as when it is absent.
ModelValue GetDefaultValue(const ModelField& field);

ModelValue ParseModelMessage(const ModelType& type, absl::string_view bytes);

// Canonical bytes, payloads included: equal for equal messages.
std::string SerializeModelMessage(const ModelValue& message);

// The same for any value.
std::string ComputeFingerprint(const ModelValue& value);

// A line for each value in `message`, for showing how two differ.
std::string FormatModelMessage(const ModelValue& message,
                               const std::string& path = "");

// One step of a concrete path.
struct ConcreteStep {
  const ModelField* field = nullptr;  // Null for a payload.
  std::optional<size_t> index = {};
  std::optional<ModelValue> key = {};
  const ModelType* payload = nullptr;
};

// The step to the value at `index` among the `values` of `field`.
ConcreteStep MakeConcreteStep(const ModelField& field,
                              const std::vector<ModelValue>& values,
                              size_t index);

// Appends `concrete_step` to `path`, which is empty for the root.
std::string AppendPathStep(absl::string_view path,
                           const ConcreteStep& concrete_step);
std::string FormatConcretePath(const std::vector<ConcreteStep>& concrete_path);

// Whether `path` is `outer` or a descendant of it.
bool IsWithin(absl::string_view path, absl::string_view outer);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_MODEL_H_
