#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/color.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/inspect/internal/report_strings.h"
#include "dynmsg/inspect/raw.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg {
namespace {

using internal::FieldType;
using internal::Scalar;
using Kind = RawField::Kind;

constexpr size_t kOutputChunkBytes = size_t{64} << 10;

// Longer payloads are not annotated as a packed list.
constexpr size_t kMaxPackedBytes = 32;

std::string FormatScalarLiteral(FieldType type, const Scalar& scalar) {
  std::string text;
  // Only a message can fail.
  AppendLiteral(internal::ViewAccess::MakeScalar(type, scalar), text)
      .IgnoreError();
  return text;
}

// Formats a fixed-size value as a float if its magnitude is between 1e-20 and
// 1e20, and otherwise as an integer.
std::string FormatFixedValue(const RawField& field) {
  const Scalar scalar{.bits = field.value};
  const bool is_64_bit = field.kind == Kind::kFixed64;
  const double magnitude =
      std::abs(is_64_bit ? scalar.as_double() : scalar.as_float());
  if (magnitude > 1e-20 && magnitude < 1e20) {
    return FormatScalarLiteral(
        is_64_bit ? FieldType::TYPE_DOUBLE : FieldType::TYPE_FLOAT, scalar);
  }
  return absl::StrCat(field.value);
}

// Returns "" unless `bytes` consists of minimally encoded varints.
std::string FormatAsVarints(absl::string_view bytes) {
  if (bytes.size() > kMaxPackedBytes) return "";
  std::string text = "as varints:";
  const char* const end = internal::GetEnd(bytes);
  for (const char* position = bytes.data(); position < end;) {
    const internal::VarintReadResult read = internal::ReadVarint(position, end);
    if (read.next == nullptr || internal::GetVarintSize(read.value) !=
                                    static_cast<size_t>(read.next - position)) {
      return "";
    }
    absl::StrAppend(&text, " ", static_cast<int64_t>(read.value));
    position = read.next;
  }
  return text;
}

// Returns the comment for `field`, such as an alternative interpretation of its
// value, or "".
std::string FormatFieldComment(const RawField& field) {
  if (field.is_truncated) return "truncated";
  if (field.kind == Kind::kGroup) return "group";
  if (field.kind == Kind::kBytes) return FormatAsVarints(field.payload);
  if (field.kind == Kind::kFixed32 || field.kind == Kind::kFixed64) {
    return FormatFixedValue(field);
  }
  const auto as_signed = static_cast<int64_t>(field.value);
  return as_signed < 0 ? absl::StrCat(as_signed) : "";
}

class RawWriter {
 public:
  RawWriter(size_t last_offset, bool color, Sink sink)
      : offset_width_(absl::StrCat(last_offset).size()),
        color_(color),
        sink_(sink) {}

  absl::Status Write(const RawField& field) {
    const bool is_end = field.kind == Kind::kEnd;
    const std::string offset = is_end ? "" : absl::StrCat(field.offset);
    out_.append(offset_width_ - offset.size(), ' ');
    out_.append(ColorizeText(color_, AnsiStyle::kFaint, offset));
    out_.append(2 * (static_cast<size_t>(field.depth) + 1), ' ');
    if (is_end) {
      out_.push_back('}');
    } else {
      out_.append(
          ColorizeText(color_, AnsiStyle::kCyan, absl::StrCat(field.number)));
      ABSL_RETURN_IF_ERROR(WriteValue(field));
    }
    if (const std::string comment = FormatFieldComment(field);
        !comment.empty()) {
      out_.append(ColorizeText(color_, AnsiStyle::kFaint, "  # " + comment));
    }
    out_.push_back('\n');
    return Flush(kOutputChunkBytes);
  }

  absl::Status Flush(size_t min_bytes) {
    if (out_.size() < min_bytes) return absl::OkStatus();
    absl::Status status = sink_(out_);
    out_.clear();
    return status;
  }

 private:
  absl::Status WriteValue(const RawField& field) {
    if (field.kind == Kind::kText || field.kind == Kind::kBytes) {
      return WriteQuoted(field.kind == Kind::kText ? FieldType::TYPE_STRING
                                                   : FieldType::TYPE_BYTES,
                         field.payload);
    }
    if (field.kind == Kind::kMessage || field.kind == Kind::kGroup) {
      out_.append(" {");
    } else if (field.kind == Kind::kVarint) {
      absl::StrAppend(&out_, ": ", field.value);
    } else {
      const auto digits =
          field.kind == Kind::kFixed32 ? absl::kZeroPad8 : absl::kZeroPad16;
      absl::StrAppend(&out_, ": 0x", absl::Hex(field.value, digits));
    }
    return absl::OkStatus();
  }

  // Writes in chunks, since one value may be most of a large file.
  absl::Status WriteQuoted(FieldType type, absl::string_view bytes) {
    out_.append(": \"");
    while (!bytes.empty()) {
      const absl::string_view chunk =
          internal::TruncateAtCharacter(bytes, kOutputChunkBytes);
      const std::string quoted = FormatScalarLiteral(type, {.bytes = chunk});
      out_.append(
          ColorizeText(color_, AnsiStyle::kGreen,
                       absl::string_view(quoted).substr(1, quoted.size() - 2)));
      ABSL_RETURN_IF_ERROR(Flush(kOutputChunkBytes));
      bytes.remove_prefix(chunk.size());
    }
    out_.push_back('"');
    return absl::OkStatus();
  }

  size_t offset_width_;
  bool color_;
  Sink sink_;
  std::string out_;
};

}  // namespace

absl::Status WriteRaw(absl::string_view bytes, const RawOptions& options,
                      Sink sink) {
  RawWriter writer(bytes.size(), options.color, sink);
  absl::Status status = VisitRawFields(
      bytes, options,
      [&](const RawField& field) { return writer.Write(field); });
  ABSL_RETURN_IF_ERROR(writer.Flush(1));
  return status;
}

}  // namespace dynmsg
