#include "tests/property/random_schema.h"

#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tests/property/random.h"

namespace dynmsg::test {
namespace {

enum class Syntax { kProto2, kProto3, kEditions };
enum class Label { kSingular, kList, kMap };

struct FieldDeclaration {
  bool is_message() const {
    return type[0] == 'M' || type == "Set" || absl::EndsWith(type, "Any");
  }
  bool is_packable() const {
    return !is_message() && type != "string" && type != "bytes";
  }

  std::string name;
  std::string type;
  Label label;
  std::string key_type;
};

class RandomSchemaGenerator {
 public:
  explicit RandomSchemaGenerator(Random& random)
      : random_(random),
        syntax_(random.Choose(
            {Syntax::kProto2, Syntax::kProto3, Syntax::kEditions})),
        closed_enum_(syntax_ == Syntax::kProto2 ||
                     (syntax_ == Syntax::kEditions && random.NextOneIn(2))) {
    for (int i = 0; i < 16; ++i) {
      declarations_.push_back(GenerateDeclaration(i));
    }
  }

  std::string GenerateFile() {
    std::string text = absl::StrCat(
        syntax_ == Syntax::kEditions ? "edition = '2023';"
        : syntax_ == Syntax::kProto2 ? "syntax = 'proto2';"
                                     : "syntax = 'proto3';",
        "\npackage p;\nimport 'google/protobuf/any.proto';\nenum E { ",
        syntax_ == Syntax::kEditions && closed_enum_
            ? "option features.enum_type = CLOSED; "
            : "",
        "ZERO = 0; ONE = 1; MINUS = -1; FAR = 300; }\n");
    for (int i = 0; i < kMessageCount; ++i) text += GenerateMessage(i);
    if (syntax_ == Syntax::kProto3) return text;
    const char* const label = syntax_ == Syntax::kProto2 ? "optional " : "";
    return absl::StrCat(
        text,
        "message Set { option message_set_wire_format = true; extensions 4 to "
        "max; }\nextend Set { ",
        label, "M1 first_item = 4; ", label, "M2 second_item = 5000; }\n");
  }

 private:
  FieldDeclaration GenerateDeclaration(int index) {
    FieldDeclaration field;
    const bool is_blob = random_.NextOneIn(12);
    field.name = absl::StrCat(is_blob ? "blob" : "the_f", index);
    field.type = is_blob ? "bytes" : ChooseType();
    field.label =
        random_.Choose({Label::kSingular, Label::kSingular, Label::kSingular,
                        Label::kList, Label::kList, Label::kMap});
    field.key_type = random_.Choose(
        {"string", "string", "int32", "sint64", "uint64", "fixed32", "bool"});
    return field;
  }

  std::string ChooseType() {
    if (random_.NextOneIn(3)) {
      return absl::StrCat("M", random_.NextBelow(kMessageCount));
    }
    if (random_.NextOneIn(8)) return "google.protobuf.Any";
    if (syntax_ != Syntax::kProto3 && random_.NextOneIn(25)) return "Set";
    if (random_.NextOneIn(2)) {
      return random_.Choose({"string", "string", "E", "int32"});
    }
    return random_.Choose({"int64", "uint32", "uint64", "sint32", "sint64",
                           "fixed32", "fixed64", "sfixed32", "sfixed64",
                           "float", "double", "bool", "bytes"});
  }

  std::string GenerateMessage(int index) {
    std::set<int> numbers;
    std::string text = absl::StrCat("message M", index, " {\n");
    std::string members;
    for (const FieldDeclaration& field : declarations_) {
      if (&field != &declarations_.front() && random_.NextOneIn(2)) continue;
      const bool in_oneof =
          field.label == Label::kSingular && random_.NextOneIn(3);
      (in_oneof ? members : text) +=
          GenerateField(field, ChooseFieldNumber(numbers), in_oneof);
    }
    if (!members.empty()) {
      absl::StrAppend(&text, "oneof pick {\n", members, "}\n");
    }
    if (syntax_ == Syntax::kProto3) return text + "}\n";
    if (syntax_ == Syntax::kProto2) {
      absl::StrAppend(&text, random_.Choose({"optional", "repeated"}),
                      " group G", index, " = 60 {\n",
                      GenerateField(declarations_[0], 1, false),
                      GenerateField(declarations_[1], 2, false), "}\n");
    }
    FieldDeclaration extension = GenerateDeclaration(100 + index);
    if (extension.label == Label::kMap) extension.label = Label::kList;
    return absl::StrCat(text, "extensions 100 to 199;\n}\nextend M", index,
                        " { ", GenerateField(extension, 100, true), "}\n");
  }

  int ChooseFieldNumber(std::set<int>& used) {
    while (true) {
      const int number = random_.NextOneIn(10) ? random_.NextInRange(2040, 2050)
                                               : random_.NextInRange(1, 24);
      if (used.insert(number).second) return number;
    }
  }

  // A member of a oneof and an extension have no choice of presence.
  std::string GenerateField(const FieldDeclaration& field, int number,
                            bool fixed_presence) {
    std::vector<std::string> options;
    std::string label_and_type = field.type;
    if (field.label == Label::kMap) {
      label_and_type =
          absl::StrCat("map<", field.key_type, ", ", field.type, ">");
    } else if (field.label == Label::kList) {
      label_and_type = "repeated " + label_and_type;
      if (field.is_packable() && random_.NextOneIn(2)) {
        options.push_back(GetPackingOption());
      }
    } else if (!fixed_presence) {
      label_and_type = ChoosePresence(field, options) + label_and_type;
    } else if (syntax_ == Syntax::kProto2 && number == 100) {
      label_and_type = "optional " + label_and_type;
    }
    if (syntax_ == Syntax::kEditions && field.label != Label::kMap &&
        field.is_message() && random_.NextOneIn(4)) {
      options.emplace_back("features.message_encoding = DELIMITED");
    }
    return absl::StrCat(
        "  ", label_and_type, " ", field.name, " = ", number,
        options.empty() ? "" : " [" + absl::StrJoin(options, ", ") + "]",
        ";\n");
  }

  // The opposite of the default.
  std::string GetPackingOption() const {
    if (syntax_ == Syntax::kProto2) return "packed = true";
    return syntax_ == Syntax::kProto3
               ? "packed = false"
               : "features.repeated_field_encoding = EXPANDED";
  }

  std::string ChoosePresence(const FieldDeclaration& field,
                             std::vector<std::string>& options) {
    if (syntax_ == Syntax::kProto3) {
      return random_.NextOneIn(4) ? "optional " : "";
    }
    if (syntax_ == Syntax::kEditions && !field.is_message() &&
        !(field.type == "E" && closed_enum_) && random_.NextOneIn(2)) {
      options.emplace_back("features.field_presence = IMPLICIT");
    } else if (field.type == "int32" || field.type == "string") {
      options.emplace_back(field.type == "int32" ? "default = 2"
                                                 : "default = 'a'");
    }
    if (syntax_ == Syntax::kEditions) return "";
    return random_.NextOneIn(12) ? "required " : "optional ";
  }

  Random& random_;
  Syntax syntax_;
  bool closed_enum_;
  std::vector<FieldDeclaration> declarations_;
};

}  // namespace

std::string MakeRandomSchema(Random& random) {
  return RandomSchemaGenerator(random).GenerateFile();
}

}  // namespace dynmsg::test
