#include "dynmsg/format/internal/text/text_scalar_printer.h"

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/format/internal/scalar/escape.h"
#include "dynmsg/format/internal/scalar/number_text.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

bool PutQuoted(FieldType type, absl::string_view bytes, PrintBuffer& out) {
  bool is_valid = true;
  out.BeginStyle(TokenStyle::kString);
  out.Put('"');
  // Within binary data, sequences that are valid UTF-8 by chance are escaped
  // too.
  if (type == FieldType::TYPE_STRING ||
      utf8_range::IsStructurallyValid(bytes)) {
    is_valid = PutCEscaped(bytes, out);
  } else {
    PutAsciiEscaped(bytes, out);
  }
  out.Put('"');
  out.EndStyle();
  return is_valid;
}

}  // namespace

bool PutTextScalar(FieldType type,
                   const google::protobuf::FieldDescriptor* field,
                   const Scalar& value, PrintBuffer& out) {
  if (type == FieldType::TYPE_STRING || type == FieldType::TYPE_BYTES) {
    return PutQuoted(type, value.bytes, out);
  }
  if (type == FieldType::TYPE_BOOL) {
    out.Put(TokenStyle::kKeyword, value.bits != 0 ? "true" : "false");
    return true;
  }
  if (type == FieldType::TYPE_ENUM && field != nullptr) {
    const auto number = static_cast<int>(value.bits);
    if (const auto* enum_value =
            field->enum_type()->FindValueByNumber(number)) {
      out.Put(TokenStyle::kKeyword, enum_value->name());
      return true;
    }
  }
  out.BeginStyle(TokenStyle::kNumber);
  char* const cursor = out.Reserve(kNumberBufferSize);
  out.Commit(IsFloatingPoint(type) ? WriteFloatingPoint(type, value, cursor)
                                   : WriteInteger(type, value.bits, cursor));
  out.EndStyle();
  return !IsFloatingPoint(type) || !HasNanPayload(type, value);
}

bool AppendTextScalar(const FieldInfo& field, const Scalar& value,
                      std::string& out) {
  bool is_exact = true;
  PrintToString(out, [&](Sink sink) {
    PrintBuffer buffer(sink);
    is_exact = PutTextScalar(field.type, field.descriptor, value, buffer);
    return buffer.Finish();
  }).IgnoreError();  // Appending cannot fail.
  return is_exact;
}

}  // namespace dynmsg::internal
