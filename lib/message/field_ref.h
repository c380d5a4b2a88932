// Parameter types that identify a field or a oneof. They do not own their
// argument, so do not store them.

#ifndef DYNMSG_MESSAGE_FIELD_REF_H_
#define DYNMSG_MESSAGE_FIELD_REF_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {

// A name or a descriptor. A descriptor avoids a name lookup on each call.
template <typename Descriptor>
class MemberRef {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a parameter type, like
  // string_view.
  MemberRef(const Descriptor* descriptor)
      : target_(descriptor), size_(kIsDescriptor) {}
  MemberRef(const Descriptor& descriptor) : MemberRef(&descriptor) {}
  MemberRef(absl::string_view name)
      : target_(name.data()), size_(name.size()) {}
  MemberRef(const std::string& name) : MemberRef(absl::string_view(name)) {}
  MemberRef(const char* name) : MemberRef(absl::NullSafeStringView(name)) {}
  // NOLINTEND(google-explicit-constructor)

  bool is_name() const { return size_ != kIsDescriptor; }

  // Empty for a descriptor.
  absl::string_view name() const {
    if (!is_name()) return {};
    return {static_cast<const char*>(target_), size_};
  }

  // Null for a name.
  const Descriptor* descriptor() const {
    return is_name() ? nullptr : static_cast<const Descriptor*>(target_);
  }

 private:
  static constexpr size_t kIsDescriptor = absl::string_view::npos;

  // Two machine words, so that a MemberRef is passed in registers.
  const void* target_;
  size_t size_;
};

// A field's name is its proto or JSON name. An extension's is its full name,
// or a unique suffix of that in parentheses.
using FieldRef = MemberRef<google::protobuf::FieldDescriptor>;
using OneofRef = MemberRef<google::protobuf::OneofDescriptor>;

}  // namespace dynmsg

#endif  // DYNMSG_MESSAGE_FIELD_REF_H_
