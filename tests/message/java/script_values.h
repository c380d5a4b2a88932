// Parses and formats the values of an oracle script. README.md in this
// directory describes the language.

#ifndef DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_VALUES_H_
#define DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_VALUES_H_

#include <stdexcept>
#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::test {

// A malformed script, as opposed to an error returned by the library.
class ScriptError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The types of schemas/, which are compiled into the program.
const Schema& GetOracleSchema();
Type GetOracleType(absl::string_view name);

// Parses a literal such as `i32:1` or `txt:p3.Node:v:1`. Java's null becomes a
// value that is invalid for every field.
Value ParseLiteral(absl::string_view cell);

// Casts `value`, an integer or a list of integers, to the signedness of
// `field`, because Java has no unsigned types.
Value CastToFieldSignedness(const google::protobuf::FieldDescriptor& field,
                            const Value& value);

std::string FormatValue(const Value& value);

// Returns the full name of an extension, or the short name of any other field.
std::string FormatFieldName(const google::protobuf::FieldDescriptor& field);

// Returns the deterministic serialization of `message` in hexadecimal.
std::string FormatHexBytes(const MessageOrBuilder& message);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_VALUES_H_
