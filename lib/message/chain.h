// Java-style method chaining for Builder. After the first error, the remaining
// calls are skipped and the chain returns that error.
//
//   absl::StatusOr<Message> item = Chain(item_type)
//                                      .SetField("sku", "A-1")
//                                      .SetField("quantity", 3)
//                                      .Build();
//
// Each method calls the Builder method of the same name. On a caller's builder,
// the calls before a failed one are not rolled back.

#ifndef DYNMSG_MESSAGE_CHAIN_H_
#define DYNMSG_MESSAGE_CHAIN_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"

namespace dynmsg {

// Use as a temporary, in one expression that ends in status() or Build().
class [[nodiscard]] Chain {
 public:
  // Edits a new builder, a temporary one or the caller's own.
  explicit Chain(const Type& type) : Chain(Builder(type)) {}
  explicit Chain(Builder&& builder)
      : owned_builder_(std::move(builder)), builder_(*owned_builder_) {}
  explicit Chain(Builder& builder) : builder_(builder) {}

  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;

  // Calls `operation` with the builder, unless an earlier call failed.
  [[nodiscard]] Chain&& Then(
      absl::FunctionRef<absl::Status(Builder&)> operation) && {
    if (status_.ok()) status_ = operation(builder_);
    return std::move(*this);
  }

  [[nodiscard]] Chain&& SetField(FieldRef field, Value value) && {
    return CallMethod<FieldRef, Value>(&Builder::SetField, field,
                                       std::move(value));
  }
  [[nodiscard]] Chain&& MergeField(FieldRef field, Value value) && {
    return CallMethod(&Builder::MergeField, field, std::move(value));
  }
  [[nodiscard]] Chain&& ClearField(FieldRef field) && {
    return CallMethod(&Builder::ClearField, field);
  }
  [[nodiscard]] Chain&& ClearOneof(OneofRef oneof) && {
    return CallMethod(&Builder::ClearOneof, oneof);
  }
  [[nodiscard]] Chain&& AddRepeatedField(FieldRef field, Value value) && {
    return CallMethod<FieldRef, Value>(&Builder::AddRepeatedField, field,
                                       std::move(value));
  }
  [[nodiscard]] Chain&& AddAllRepeatedField(FieldRef field,
                                            Value::List values) && {
    return CallMethod(&Builder::AddAllRepeatedField, field, std::move(values));
  }
  [[nodiscard]] Chain&& SetRepeatedField(FieldRef field, int64_t index,
                                         Value value) && {
    return CallMethod<FieldRef, int64_t, Value>(&Builder::SetRepeatedField,
                                                field, index, std::move(value));
  }
  [[nodiscard]] Chain&& InsertRepeatedField(FieldRef field, int64_t index,
                                            Value value) && {
    return CallMethod(&Builder::InsertRepeatedField, field, index,
                      std::move(value));
  }
  [[nodiscard]] Chain&& RemoveRepeatedField(FieldRef field, int64_t index) && {
    return CallMethod(&Builder::RemoveRepeatedField, field, index);
  }
  [[nodiscard]] Chain&& PutMapValue(FieldRef field, Value key, Value value) && {
    return CallMethod(&Builder::PutMapValue, field, std::move(key),
                      std::move(value));
  }
  [[nodiscard]] Chain&& RemoveMapKey(FieldRef field, Value key) && {
    return CallMethod(&Builder::RemoveMapKey, field, std::move(key));
  }
  [[nodiscard]] Chain&& MergeFrom(const MessageView& source) && {
    return std::move(*this).Then(
        [&source](Builder& builder) { return builder.MergeFrom(source); });
  }

  // Returns the first error, or OK.
  absl::Status status() && { return std::move(status_); }

  // Returns the first error, or else the result of Builder::Build.
  absl::StatusOr<Message> Build() && {
    if (!status_.ok()) return status_;
    return owned_builder_.has_value() ? std::move(builder_).Build()
                                      : builder_.Build();
  }

 private:
  template <typename... Args>
  Chain&& CallMethod(absl::Status (Builder::*method)(Args...), Args... args) {
    if (status_.ok()) status_ = (builder_.*method)(std::move(args)...);
    return std::move(*this);
  }

  std::optional<Builder> owned_builder_;
  Builder& builder_;
  absl::Status status_;
};

}  // namespace dynmsg

#endif  // DYNMSG_MESSAGE_CHAIN_H_
