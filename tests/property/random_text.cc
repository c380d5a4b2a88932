#include "tests/property/random_text.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random.h"

namespace dynmsg::test {
namespace {

// A value that is yet to be written.
struct PendingValue {
  const ModelValue* value;
  std::string path;
};

// The values of one field, last first.
struct PendingField {
  const ModelField* field;
  std::string path;
  std::vector<PendingValue> values;
};

std::string GetTextName(const google::protobuf::FieldDescriptor& field) {
  if (field.is_extension()) return absl::StrCat("[", field.full_name(), "]");
  // A proto2 group has the name of its type, which is nested in the message.
  const bool is_group = field.type() == FieldType::TYPE_GROUP &&
                        field.message_type()->containing_type() != nullptr;
  return std::string(is_group ? field.message_type()->name() : field.name());
}

class RandomTextGenerator {
 public:
  explicit RandomTextGenerator(Random& random)
      : random_(random),
        newline_(random.NextOneIn(4) ? "\r\n" : "\n"),
        indent_(random.Choose({"  ", "    ", "\t"})),
        unusual_period_(random.Choose<size_t>({1000, 12, 3})) {}

  CommentedText Write(const ModelValue& root) && {
    if (random_.NextOneIn(8)) out_.text = "\xEF\xBB\xBF";
    if (random_.NextOneIn(3)) WriteCommentLine("");
    WriteFields(root, "", random_.NextOneIn(6));
    if (!random_.NextOneIn(4)) out_.text += newline_;
    return std::move(out_);
  }

 private:
  void WriteFields(const ModelValue& message, const std::string& path,
                   bool one_line) {
    if (message.type->is_any() && !message.GetValues(2).empty() &&
        message.GetValues(2)[0].type != nullptr && !random_.NextOneIn(3)) {
      WriteAnyPayload(message, path, one_line);
      return;
    }
    std::vector<PendingField> pending_fields = ListPendingFields(message, path);
    const bool shuffled = random_.NextOneIn(3);
    const std::string separator = random_.Choose({"", "", ",", ";"});
    const bool after_last = random_.NextOneIn(2);
    while (!pending_fields.empty()) {
      const auto pending_field =
          pending_fields.begin() +
          (shuffled ? random_.NextInRange(
                          0, static_cast<int>(pending_fields.size()) - 1)
                    : 0);
      const size_t comment_index = out_.comments.size();
      WriteWhitespace(path, one_line);
      const bool has_comment = out_.comments.size() > comment_index;
      const std::string owner = WriteField(*pending_field, one_line);
      if (has_comment) out_.comments[comment_index].owner = owner;
      if (pending_field->values.empty()) pending_fields.erase(pending_field);
      if (ChooseUnusual() || after_last || !pending_fields.empty()) {
        WriteSeparator(
            ChooseUnusual() ? random_.Choose({"", ",", ";"}) : separator,
            owner);
      }
      if (!one_line && random_.NextOneIn(4)) WriteTrailingComment(owner);
    }
  }

  void WriteAnyPayload(const ModelValue& any, const std::string& path,
                       bool one_line) {
    const ModelValue& payload = any.GetValues(2)[0];
    WriteWhitespace(AppendPathStep(path, {.payload = payload.type}), one_line);
    WriteToken(absl::StrCat("[", any.GetValues(1)[0].bytes, "] "));
    WriteMessage(payload, AppendPathStep(path, {.payload = payload.type}),
                 one_line);
  }

  // A map's entries are shuffled, and some are duplicated. An entry may lack a
  // key or a value that is zero.
  std::vector<PendingField> ListPendingFields(const ModelValue& message,
                                              const std::string& path) {
    const bool is_entry = message.type->descriptor().map_key() != nullptr;
    std::vector<PendingField> pending_fields;
    for (const auto& [number, values] : message.fields) {
      const ModelField& field = FindRecordField(*message.type, number);
      if (is_entry && values[0].scalar().is_zero() &&
          values[0].fields.empty() && random_.NextOneIn(2)) {
        continue;
      }
      PendingField pending_field = {
          &field, is_entry ? path : AppendPathStep(path, {&field}), {}};
      for (size_t i = values.size(); i-- > 0;) {
        pending_field.values.push_back(
            {&values[i],
             is_entry
                 ? path
                 : AppendPathStep(path, MakeConcreteStep(field, values, i))});
      }
      if (field.is_map && random_.NextOneIn(2)) {
        std::swap(pending_field.values.front(), pending_field.values.back());
        if (random_.NextOneIn(2)) {
          pending_field.values.push_back(
              random_.ChooseElement(pending_field.values));
          pending_field.values.back().path += kOverriddenSuffix;
          out_.has_overridden_entries = true;
        }
      }
      pending_fields.push_back(std::move(pending_field));
    }
    return pending_fields;
  }

  // Writes one value from `pending_field`, or a list of them. Returns the path
  // written.
  std::string WriteField(PendingField& pending_field, bool one_line) {
    const ModelField& field = *pending_field.field;
    const bool is_list = field.repeated && random_.NextOneIn(3);
    std::string owner =
        is_list ? pending_field.path : pending_field.values.back().path;
    WriteToken(GetTextName(*field.descriptor));
    if (ChooseUnusual()) WriteWhitespace(owner, true);
    if (!field.is_message() || ChooseUnusual()) WriteToken(":");
    WriteWhitespace(owner, true);
    if (is_list) {
      WriteList(pending_field, one_line || random_.NextOneIn(2));
    } else {
      WriteValue(pending_field, one_line);
    }
    return owner;
  }

  void WriteList(PendingField& pending_field, bool one_line) {
    WriteToken("[");
    current_indent_ += indent_;
    for (size_t remaining_count =
             random_.NextBelow(pending_field.values.size() + 1);
         remaining_count > 0; --remaining_count) {
      const std::string owner = pending_field.values.back().path;
      WriteWhitespace(owner, one_line);
      WriteValue(pending_field, one_line);
      if (remaining_count > 1) WriteSeparator(",", owner);
      if (!one_line && random_.NextOneIn(3)) WriteTrailingComment(owner);
    }
    WriteClosingBracket("]", pending_field.path, one_line);
  }

  void WriteValue(PendingField& pending_field, bool one_line) {
    const PendingValue next = std::move(pending_field.values.back());
    pending_field.values.pop_back();
    const ModelField& field = *pending_field.field;
    const ModelValue& value = *next.value;
    if (field.is_message()) {
      WriteMessage(value, next.path, one_line || random_.NextOneIn(4));
    } else if (field.is_string_or_bytes() && ChooseUnusual()) {
      const size_t split_offset = random_.NextBelow(value.bytes.size() + 1);
      WriteToken(absl::StrCat(
          "'", absl::CEscape(value.bytes.substr(0, split_offset)), "'"));
      WriteWhitespace(next.path, true);
      WriteToken(FormatLiteral(field, {0, value.bytes.substr(split_offset)}));
    } else if (field.type == FieldType::TYPE_UINT64 && ChooseUnusual()) {
      WriteToken(absl::StrCat("0x", absl::Hex(value.bits)));
    } else {
      WriteToken(FormatLiteral(field, value));
    }
  }

  void WriteMessage(const ModelValue& message, const std::string& path,
                    bool one_line) {
    const bool angled = ChooseUnusual();
    WriteToken(angled ? "<" : "{");
    current_indent_ += indent_;
    WriteFields(message, path, one_line);
    WriteClosingBracket(angled ? ">" : "}", path, one_line);
  }

  void WriteClosingBracket(absl::string_view bracket, const std::string& path,
                           bool one_line) {
    current_indent_.resize(current_indent_.size() - indent_.size());
    WriteWhitespace(path, one_line);
    WriteToken(bracket);
  }

  void WriteSeparator(absl::string_view separator, const std::string& owner) {
    if (!separator.empty() && ChooseUnusual()) WriteWhitespace(owner, true);
    WriteToken(separator);
  }

  // Whitespace, possibly with a comment on a line of its own.
  void WriteWhitespace(const std::string& owner, bool one_line) {
    if (one_line == ChooseUnusual() || in_comment_) {
      WriteLineBreak();
      if (random_.NextOneIn(8)) WriteLineBreak();
      if (random_.NextOneIn(5)) WriteCommentLine(owner);
    } else if (!ChooseUnusual()) {
      out_.text += " ";
    }
  }

  void WriteLineBreak() {
    absl::StrAppend(&out_.text, newline_, current_indent_);
    in_comment_ = false;
  }

  void WriteCommentLine(const std::string& owner) {
    AddComment(owner);
    WriteLineBreak();
  }

  void WriteTrailingComment(const std::string& owner) {
    out_.text += "  ";
    AddComment(owner);
  }

  void AddComment(const std::string& owner) {
    out_.comments.push_back(
        {absl::StrCat("# note ", out_.comments.size(),
                      random_.Choose({".", ": {", "\" ]", "' a: 1,"})),
         owner});
    out_.text += out_.comments.back().text;
    in_comment_ = true;
  }

  void WriteToken(absl::string_view token) {
    if (!token.empty() && !out_.text.empty() && absl::ascii_isalnum(token[0]) &&
        absl::ascii_isalnum(out_.text.back())) {
      out_.text += " ";
    }
    out_.text += token;
  }

  bool ChooseUnusual() { return random_.NextOneIn(unusual_period_); }

  Random& random_;
  const std::string newline_;
  const std::string indent_;
  const size_t unusual_period_;  // One choice in this many is an unusual one.
  std::string current_indent_;
  bool in_comment_ = false;
  CommentedText out_;
};

}  // namespace

CommentedText MakeRandomText(const ModelValue& message, Random& random) {
  return RandomTextGenerator(random).Write(message);
}

std::string FormatLiteral(const ModelField& field, const ModelValue& value) {
  const ModelScalar scalar = value.scalar();
  switch (field.type) {
    case FieldType::TYPE_STRING:
    case FieldType::TYPE_BYTES:
      return absl::StrCat("\"", absl::CEscape(value.bytes), "\"");
    case FieldType::TYPE_BOOL:
      return value.bits != 0 ? "true" : "false";
    case FieldType::TYPE_FLOAT:
      return absl::StrFormat("%#.6g", scalar.as_float());
    case FieldType::TYPE_DOUBLE:
      return absl::StrFormat("%#.6g", scalar.as_double());
    default:
      if (field.type == FieldType::TYPE_ENUM && value.bits == 1) return "ONE";
      return IsSignedType(field.type) ? absl::StrCat(scalar.as_signed())
                                      : absl::StrCat(value.bits);
  }
}

}  // namespace dynmsg::test
