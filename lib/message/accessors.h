// Reflection's accessors, indexed by C++ type, for the inline methods of
// Message and Builder. Not for use outside dynmsg.

#ifndef DYNMSG_MESSAGE_ACCESSORS_H_
#define DYNMSG_MESSAGE_ACCESSORS_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

template <typename T>
struct ReflectionAccessors {
  using Field = google::protobuf::FieldDescriptor;
  using Proto = google::protobuf::Message;
  using Reflection = google::protobuf::Reflection;

  Field::CppType type;
  T (Reflection::*get)(const Proto&, const Field*) const;
  T (Reflection::*get_repeated)(const Proto&, const Field*, int) const;
  void (Reflection::*set)(Proto*, const Field*, T) const;
  void (Reflection::*set_repeated)(Proto*, const Field*, int, T) const;
  void (Reflection::*add)(Proto*, const Field*, T) const;
};

template <typename T>
inline constexpr std::nullptr_t kAccessors = nullptr;

#define DYNMSG_ACCESSORS(T, CPP_TYPE, Name)               \
  ReflectionAccessors<T> {                                \
    google::protobuf::FieldDescriptor::CPP_TYPE,          \
        &google::protobuf::Reflection::Get##Name,         \
        &google::protobuf::Reflection::GetRepeated##Name, \
        &google::protobuf::Reflection::Set##Name,         \
        &google::protobuf::Reflection::SetRepeated##Name, \
        &google::protobuf::Reflection::Add##Name          \
  }
#define DYNMSG_DEFINE_ACCESSORS(T, CPP_TYPE, Name) \
  template <>                                      \
  inline constexpr auto kAccessors<T> = DYNMSG_ACCESSORS(T, CPP_TYPE, Name)
DYNMSG_DEFINE_ACCESSORS(bool, CPPTYPE_BOOL, Bool);
DYNMSG_DEFINE_ACCESSORS(int32_t, CPPTYPE_INT32, Int32);
DYNMSG_DEFINE_ACCESSORS(int64_t, CPPTYPE_INT64, Int64);
DYNMSG_DEFINE_ACCESSORS(uint32_t, CPPTYPE_UINT32, UInt32);
DYNMSG_DEFINE_ACCESSORS(uint64_t, CPPTYPE_UINT64, UInt64);
DYNMSG_DEFINE_ACCESSORS(float, CPPTYPE_FLOAT, Float);
DYNMSG_DEFINE_ACCESSORS(double, CPPTYPE_DOUBLE, Double);
DYNMSG_DEFINE_ACCESSORS(std::string, CPPTYPE_STRING, String);
inline constexpr auto kEnumAccessors =
    DYNMSG_ACCESSORS(int, CPPTYPE_ENUM, EnumValue);
#undef DYNMSG_DEFINE_ACCESSORS
#undef DYNMSG_ACCESSORS

// A C++ type that has Reflection accessors, and the subset of those types whose
// values need no validation.
template <typename T>
concept FieldCppType = requires { kAccessors<T>.type; };
template <typename T>
concept NumericFieldCppType = FieldCppType<T> && !std::same_as<T, std::string>;

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_ACCESSORS_H_
