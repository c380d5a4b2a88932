// Each case specifies the exact text after an edit. ApplyToText itself checks
// that the result parses to the message that the same edit produces on a
// Builder.

#include <cstddef>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using test::Fails;
using test::GetValueOrThrow;

constexpr absl::string_view kTextEditProto = R"(
  edition = "2023";
  package t;
  import "google/protobuf/any.proto";
  message M {
    int32 a = 1;
    int32 b = 2;
    int32 c = 3;
    string s = 4;
    repeated int32 n = 5;
    repeated string w = 6;
    M m = 7;
    repeated M r = 8;
    map<string, int32> k = 9;
    map<int32, M> km = 10;
    oneof choice { int32 x = 11; M y = 12; }
    int32 z = 13 [features.field_presence = IMPLICIT];
    google.protobuf.Any any = 14;
    bytes raw = 15;
    message Group { int32 g = 1; }
    Group group = 16 [features.message_encoding = DELIMITED];
    Set set = 17;
    float f = 18;
    E e = 19;
    extensions 100 to 199;
    reserved old;
  }
  enum E { ZERO = 0; ONE = 1; }
  extend M { int32 ext = 100; }
  message Set {
    option message_set_wire_format = true;
    extensions 4 to max;
  }
  message Item {
    extend Set { Item item = 4; }
    int32 i = 1;
  })";

const Type& GetRootType() {
  static const absl::NoDestructor<Type> type(GetValueOrThrow(
      test::MakeSchemaFromProto(kTextEditProto).FindType("t.M")));
  return *type;
}

// A verb, a path and the verb's arguments.
using EditArguments = std::vector<std::string>;

absl::StatusOr<Edit> MakeTextEdit(const EditArguments& arguments) {
  const std::string& verb = arguments[0];
  if (verb == "keep") return Edit::Keep(GetRootType(), {arguments[1]});
  const Path path = GetValueOrThrow(Path::Compile(GetRootType(), arguments[1]));
  if (verb == "del") return Edit::Delete(path);
  if (verb == "set") return Edit::Set(path, Typed{arguments[2]});
  if (verb == "merge") return Edit::Merge(path, Typed{arguments[2]});
  if (verb == "sub") return Edit::Substitute(path, arguments[2], arguments[3]);
  if (verb == "insert") {
    return Edit::Insert(path, std::stoi(arguments[2]), {Typed{arguments[3]}});
  }
  std::vector<EditValue> values;
  for (size_t i = 2; i < arguments.size(); ++i) {
    values.emplace_back(Typed{arguments[i]});
  }
  return Edit::Add(path, values);
}

struct TextEditCase {
  std::string input;
  EditArguments edit;
  std::string expected;
};

// Also runs each case that has line breaks with CRLF and a byte order mark.
void ExpectTextEdits(const std::vector<TextEditCase>& cases) {
  const auto add_bom_and_crlf = [](const std::string& text) {
    return "\xEF\xBB\xBF" + absl::StrReplaceAll(text, {{"\n", "\r\n"}});
  };
  for (const TextEditCase& test_case : cases) {
    SCOPED_TRACE(testing::PrintToString(test_case.edit) + " on\n" +
                 test_case.input);
    const Edit edit = GetValueOrThrow(MakeTextEdit(test_case.edit));
    const auto apply = [&](const std::string& text) {
      const absl::StatusOr<std::string> result = edit.ApplyToText(text);
      return result.ok() ? *result : result.status().ToString();
    };
    EXPECT_EQ(apply(test_case.input), test_case.expected);
    if (test_case.input.find('\n') != std::string::npos) {
      EXPECT_EQ(apply(add_bom_and_crlf(test_case.input)),
                add_bom_and_crlf(test_case.expected));
    }
  }
}

TEST(TextEditTest, ReplacesOnlyTheLiteral) {
  ExpectTextEdits({
      {"# top\na :  1 ;  # why\n\nb: 2",
       {"set", "a", "5"},
       "# top\na :  5 ;  # why\n\nb: 2"},
      {"a: - 1 b: 2", {"set", "a", "7"}, "a: 7 b: 2"},
      {"s: 'x'\n", {"set", "s", "it's \"y\""}, "s: 'it\\'s \"y\"'\n"},
      {"s: \"a\" 'b' a: 1", {"set", "s", "c"}, "s: \"c\" a: 1"},
      {"s: \"a\\n\"\n   \"b\"\n",
       {"sub", "s", "b", "c"},
       "s: \"a\\n\"\n   \"c\"\n"},
      {"s: \"a\"  # one\n   \"b\"  # two\n",
       {"set", "s", "c"},
       "s: # one\n   \"c\"  # two\n"},
      {"n: [1, 2] n: 3 a: 0 n: [4]",
       {"set", "n[1:]", "9"},
       "n: [1, 9] n: 9 a: 0 n: [9]"},
      {"z: 4  # on\n", {"set", "z", "0"}, "z: 0  # on\n"},
      {"z: 0 z: 3", {"set", "z", "5"}, "z: 0 z: 5"},
      {"e: 0", {"set", "e", "ONE"}, "e: ONE"},
      {"[ t . ext ]: 1", {"set", "(ext)", "2"}, "[ t . ext ]: 2"},
      {"Group < g: 1 >", {"set", "group.g", "2"}, "Group < g: 2 >"},
      {"set { [t.Item] { i: 1 } }",
       {"set", "set.(item).i", "2"},
       "set { [t.Item] { i: 2 } }"},
      {"raw: '\\010\\001'",
       {"set", "raw.(M).b", "2"},
       "raw: '\\010\\001\\020\\002'"},
  });
}

TEST(TextEditTest, PreservesLiteralsOfUnchangedValues) {
  const std::string text =
      "a: 0x10 s: 'a' \"\\x62\" f: 1e-1f e: 1 n: [01] n: 2\n"
      "m < z: 0, n: [] b: 02 > k { value: 0x1 key: 'q' } k { key: 'p' }\n"
      "any { type_url: 'x.y/t.M' value: '\\x08\\x01' }\n";
  ExpectTextEdits({
      {text, {"set", "a", "16"}, text},
      {text, {"set", "s", "ab"}, text},
      {text, {"set", "f", "0.1"}, text},
      {text, {"set", "e", "ONE"}, text},
      {text, {"set", "z", "0"}, text},
      {text, {"set", "n", "[1, 2]"}, text},
      {text, {"set", "m", "b: 2"}, text},
      {text, {"set", "k", "{p: 0, q: 1}"}, text},
      {text, {"set", "any", "[x.y/t.M] { a: 1 }"}, text},
      {text, {"merge", ".", "a: 16 m { b: 2 }"}, text},
  });
}

TEST(TextEditTest, NewFieldsUseSiblingStyle) {
  ExpectTextEdits({
      {"", {"set", "m.a", "1"}, "m {\n  a: 1\n}\n"},
      {"# only", {"set", "a", "1"}, "# only\na: 1"},
      {"a: 1  # one\nc: 3\n", {"set", "b", "2"}, "a: 1  # one\nb: 2\nc: 3\n"},
      {"c: 3\na: 1", {"set", "b", "2"}, "c: 3\na: 1\nb: 2"},
      {"# header\nb: 2\n", {"set", "a", "1"}, "# header\nb: 2\na: 1\n"},
      {"m {\n  # field b\n  b: 2\n}\n",
       {"set", "m.a", "1"},
       "m {\n  a: 1\n  # field b\n  b: 2\n}\n"},
      {"a: 1  # one\n      # more\n",
       {"set", "b", "2"},
       "a: 1  # one\n      # more\nb: 2\n"},
      {"a:1;\nb:2;\n", {"set", "c", "3"}, "a:1;\nb:2;\nc:3;\n"},
      {"a: 1,\nb: 2  # two\n",
       {"set", "c", "3"},
       "a: 1,\nb: 2,  # two\nc: 3\n"},
      {"m { a: 1, b: 2 }\n",
       {"set", "m.y", "a: 1 b: 2"},
       "m { a: 1, b: 2, y { a: 1, b: 2 } }\n"},
      {"s:\"x\"e:ONE", {"set", "f", "1"}, "s:\"x\" f:1 e:ONE"},
      {"m: <\n\ts: 'x'\n>\n",
       {"add", "r", "w: 'y' m { a: 1 }"},
       "m: <\n\ts: 'x'\n>\nr: <\n\tw: 'y'\n\tm: <\n\t\ta: 1\n\t>\n>\n"},
      {"r\n{\n    a: 1\n}\n",
       {"add", "r", "a: 2"},
       "r\n{\n    a: 1\n}\nr\n{\n    a: 2\n}\n"},
      {"r {a: 1}\n\nr {a: 2}\nc: 1\n",
       {"add", "r", "a: 3"},
       "r {a: 1}\n\nr {a: 2}\n\nr {a: 3}\nc: 1\n"},
      {"n: [1, 2]\n", {"add", "w", "a", "b"}, "n: [1, 2]\nw: [\"a\", \"b\"]\n"},
      {"a: 1\n", {"add", "n", "1", "2"}, "a: 1\nn: 1\nn: 2\n"},
      {"m {}\n", {"set", "m.a", "1"}, "m {\n  a: 1\n}\n"},
      {"a: 1 m {}\n", {"set", "m.a", "1"}, "a: 1 m { a: 1 }\n"},
      {"m {  # none\n  # yet\n}\n",
       {"set", "m.a", "1"},
       "m {  # none\n  # yet\n  a: 1\n}\n"},
      {"a: 1\n",
       {"merge", ".", "Group {} [t.ext]: 2 set { [t.Item] {} }"},
       "a: 1\nGroup {}\nset {\n  [t.Item] {}\n}\n[t.ext]: 2\n"},
      {"x: 1\na: 1\n", {"set", "y.a", "2"}, "y {\n  a: 2\n}\na: 1\n"},
      {"a: 1, y { a: 1 }", {"set", "x", "2"}, "a: 1, x: 2"},
  });
}

TEST(TextEditTest, DeletePreservesCommentsOfOtherFields) {
  ExpectTextEdits({
      {"# top\na: 1  # one\n      # more\n# field b\nb: 2\n",
       {"del", "a"},
       "# top\n# field b\nb: 2\n"},
      {"a: 1\nm {\n  # inside\n  a: 1\n}  # end\nb: 2\n",
       {"del", "m"},
       "a: 1\nb: 2\n"},
      {"a: 1 b: 2  # both\n", {"del", "b"}, "a: 1  # both\n"},
      {"a: 1 b: 2  # both\n", {"del", "a"}, "b: 2  # both\n"},
      {"a: 1\nb: 2", {"del", "b"}, "a: 1"},
      {"a: 1\n\nb: 2\n\nc: 3\n", {"del", "b"}, "a: 1\n\nc: 3\n"},
      {"a: 1\n\nb: 2\n\nc: 3\n", {"keep", "b"}, "b: 2\n"},
      {"m { a: 1, b: 2 }", {"del", "m.b"}, "m { a: 1 }"},
      {"m { a: 1; b: 2; }", {"del", "m.a"}, "m { b: 2; }"},
      {"m {\n  a: 1 }\n", {"del", "m.a"}, "m {\n  }\n"},
      {"a:1[t.ext]:2;b:2", {"del", "(ext)"}, "a:1 b:2"},
      {"n: 1\na: 1\nn: [2, 3]\n", {"del", "n"}, "a: 1\n"},
      {"# top\na: 1\nb: 2\n", {"del", "."}, "# top\n"},
      {"a: 1\n", {"del", "#*"}, "a: 1\n"},
  });
}

TEST(TextEditTest, RemovesLeadingCommentWithField) {
  const std::string text = "a: 1\n# field b\n# more\nb: 2\n# field c\nc: 3\n";
  ExpectTextEdits({
      {text, {"del", "b"}, "a: 1\n# field c\nc: 3\n"},
      {text, {"keep", "b"}, "# field b\n# more\nb: 2\n"},
      {text, {"del", "."}, ""},
      {text, {"set", ".", "c: 4"}, "# field c\nc: 4\n"},
      {"a: 1\n\n# field b\nb: 2\n\nc: 3\n", {"del", "b"}, "a: 1\n\nc: 3\n"},
      {"a: 1\n# field b\nb: 2", {"del", "b"}, "a: 1"},
      {"m {\n# left\n    # right\n  a: 1\n  b: 2\n}\n",
       {"del", "m.a"},
       "m {\n  b: 2\n}\n"},
      {"m {  # field m\n  # field a\n  a: 1\n}\n",
       {"del", "m.a"},
       "m {  # field m\n}\n"},
      {"a: 1  # one\n      # more\n# field b\nb: 2\n",
       {"del", "b"},
       "a: 1  # one\n      # more\n"},
      {"a: 1\n# field b\nb: 2 c: 3\n", {"del", "b"}, "a: 1\nc: 3\n"},
      {"a: 1\n# field b\nb: 2 c: 3\n", {"del", "c"}, "a: 1\n# field b\nb: 2\n"},
      {"a: 1 m {\n  a: 1\n}  # field m\n", {"keep", "a"}, "a: 1\n"},
      {"a: 1\n# field x\nx: 1\n",
       {"set", "y", "a: 2"},
       "a: 1\ny {\n  a: 2\n}\n"},
      {"n: [\n  # one\n  1,\n  # two\n  2\n]\n",
       {"del", "n[1]"},
       "n: [\n  # one\n  1\n]\n"},
      {"a: 1\n# key p\nk { key: 'p' }\n# key q\nk { key: 'q' }\n",
       {"del", "k['p']"},
       "a: 1\n# key q\nk { key: 'q' }\n"},
  });
}

TEST(TextEditTest, KeepRemovesTextThatParsingDiscards) {
  const std::string overridden =
      "a: 1\n# old\nk { key: 'a' value: 1 }\nk { key: 'a' value: 2 }\n";
  const std::string last_entry = "k { key: 'a' value: 2 }\n";
  const auto wrap_in_any = [](const std::string& text) {
    return "any { [x/t.M] {\n" + text + "} }\n";
  };
  ExpectTextEdits({
      {overridden, {"keep", "k"}, last_entry},
      {overridden, {"keep", "k['a']"}, last_entry},
      {overridden, {"keep", "."}, "a: 1\n" + last_entry},
      {"r {\n" + overridden + "}\n",
       {"keep", "r"},
       "r {\na: 1\n" + last_entry + "}\n"},
      {wrap_in_any(overridden),
       {"keep", "any"},
       wrap_in_any("a: 1\n" + last_entry)},
      {wrap_in_any(overridden), {"keep", "any.(M).k"}, wrap_in_any(last_entry)},
      {wrap_in_any("z: 0  # zero\n"),
       {"keep", "any.type_url"},
       wrap_in_any("")},
      {"km { key: 1 value { s: 'old' } } km { key: 1 value { a: 1 z: 0 } }",
       {"keep", "km[1].a"},
       "km { key: 1 value { a: 1 } }"},
      {"a: 1\n# zero\nz: 0\n# empty\nn: []\n", {"keep", "a"}, "a: 1\n"},
      {wrap_in_any("any { type_url: 'x/t.M' value: "
                   "'\\042\\003old\\010\\001\\042\\001x' }\n"),
       {"keep", "any"},
       wrap_in_any("any { type_url: 'x/t.M' value: '\\010\\001\"\\001x' }\n")},
      {"m { z: 0 n: [] } a: 1", {"keep", "m"}, "m { z: 0 n: [] }"},
      {"a: 1\nz: 0  # zero\n", {"keep", "z"}, "z: 0  # zero\n"},
      {"n: 1\n# rest\nn: [2, 3]\n", {"keep", "n[0]"}, "n: 1\n"},
  });
}

TEST(TextEditTest, PreservesHeaderAndDetachedComments) {
  ExpectTextEdits({
      {"# Copyright\n# MIT\na: 1\nb: 2\n",
       {"del", "a"},
       "# Copyright\n# MIT\nb: 2\n"},
      {"\n# Copyright\na: 1\nb: 2\n", {"del", "a"}, "\n# Copyright\nb: 2\n"},
      {"# proto-message: t.M\n\n# field a\na: 1\nb: 2\n",
       {"del", "a"},
       "# proto-message: t.M\n\nb: 2\n"},
      {"a: 1\n# detached\n\n# field b\nb: 2\nc: 3\n",
       {"del", "b"},
       "a: 1\n# detached\n\nc: 3\n"},
      {"m {\n  a: 1\n  # last\n}\n", {"del", "m.a"}, "m {\n  # last\n}\n"},
  });
}

TEST(TextEditTest, SequenceDoesNotTreatFieldCommentAsHeader) {
  const Edit edit = GetValueOrThrow(
      Edit::Sequence({GetValueOrThrow(MakeTextEdit({"del", "a"})),
                      GetValueOrThrow(MakeTextEdit({"del", "b"}))}));
  for (const std::string header : {"", "# top\n"}) {
    EXPECT_EQ(GetValueOrThrow(
                  edit.ApplyToText(header + "a: 1\n# field b\nb: 2\nc: 3\n")),
              header + "c: 3\n");
  }
}

TEST(TextEditTest, InsertsBeforeLeadingComment) {
  ExpectTextEdits({
      {"m {\n# field b\n  b: 2\n}\n",
       {"set", "m.a", "1"},
       "m {\n  a: 1\n# field b\n  b: 2\n}\n"},
      {"m {\n  # field b\n  b: 2 c: 3 }\n",
       {"set", "m.a", "1"},
       "m {\n  a: 1\n  # field b\n  b: 2 c: 3 }\n"},
      {"n: [\n  # one\n  1, 2]\n",
       {"insert", "n", "0", "9"},
       "n: [\n  9,\n  # one\n  1, 2]\n"},
      {"a: 1\n# field c\nc: 3\n",
       {"set", "b", "2"},
       "a: 1\nb: 2\n# field c\nc: 3\n"},
  });
}

TEST(TextEditTest, MovesCommentsWithElement) {
  ExpectTextEdits({
      {"a: 1\n# A\nr {\n  a: 0x1  # inside\n}  # end\n# B\nr { a: 2 }\n# C\nr "
       "{ a: 3 }\n",
       {"set", "r", "[{a: 2}, {a: 3}, {a: 1}]"},
       "a: 1\n# B\nr { a: 2 }\n# C\nr { a: 3 }\n# A\nr {\n  a: 0x1  # "
       "inside\n}  # end\n"},
      {"n: [\n  1,\n  2,\n  # three\n  3  # last\n]\n",
       {"set", "n", "[3, 9, 1, 2]"},
       "n: [\n  # three\n  3,  # last\n  9,\n  1,\n  2\n]\n"},
      {"w: 'a'  # A\nw: ['b', 'c'] a: 1\n",
       {"set", "w", "['b', 'c', 'a']"},
       "w: ['b', 'c',\n'a'  # A\n] a: 1\n"},
      {"a: 1 w: 'a' w: 'b' w: [\n  # C\n  'c'\n]\n",
       {"set", "w", "['c', 'a', 'b']"},
       "a: 1\n# C\nw: 'c'\nw: 'a' w: 'b' w: [\n]\n"},
      {"w: 'a' w: 'b' w: 'c'  # C\n",
       {"set", "w", "['c', 'a', 'b']"},
       "w: 'c'  # C\nw: 'a' w: 'b'\n"},
  });
}

TEST(TextEditTest, EveryPermutationKeepsEachCommentWithItsElement) {
  for (const std::string text : {
           "c: 1\n# Pa\nw: 'a'  # Ta\n\n# Pb\nw: 'b';  # Tb\nb: 1\n"
           "# Pc\nw: 'c'  # Tc\n# Pd\nw: 'd'  # Td",
           "w: [\n  # Pa\n  'a',  # Ta\n  # Pb\n  'b',  # Tb\n"
           "  # Pc\n  'c'  # Tc\n] b: 1\n# Pd\nw: 'd'  # Td\n",
       }) {
    std::string order = "abcd";
    do {
      const std::string list = absl::StrFormat(
          "['%c', '%c', '%c', '%c']", order[0], order[1], order[2], order[3]);
      const std::string edited = GetValueOrThrow(
          GetValueOrThrow(MakeTextEdit({"set", "w", list})).ApplyToText(text));
      for (const char c : order) {
        EXPECT_THAT(edited, testing::ContainsRegex(absl::StrFormat(
                                "# P%c\n *(w: )?'%c'[,;]?  # T%c", c, c, c)));
      }
    } while (absl::c_next_permutation(order));
  }
}

TEST(TextEditTest, ElementMatchingIgnoresReservedFields) {
  ExpectTextEdits({{"r { old: 1 a: 5 }  # A\nr { a: 6 }\n",
                    {"set", "r", "[{}, {a: 5}]"},
                    "r {}\nr { old: 1 a: 5 }  # A\n"}});
}

TEST(TextEditTest, EditsBracketedListsAndRepeatedFields) {
  const std::string multiline_list = "n: [\n  1,  # one\n  2  # two\n]\n";
  ExpectTextEdits({
      {"n: [1, 2, 3]", {"del", "n[0]"}, "n: [2, 3]"},
      {"n: [1, 2, 3]", {"del", "n[1:]"}, "n: [1]"},
      {"n: [1, 2, 3]", {"del", "n[*]"}, "n: []"},
      {"n: [1,2]", {"add", "n", "3"}, "n: [1,2,3]"},
      {"n: [1, 2]", {"insert", "n", "1", "9"}, "n: [1, 9, 2]"},
      {"n: []\n", {"add", "n", "1", "2"}, "n: [1, 2]\n"},
      {"n: [1] n: 2 a: 1", {"add", "n", "3"}, "n: [1] n: 2 n: 3 a: 1"},
      {multiline_list,
       {"add", "n", "3"},
       "n: [\n  1,  # one\n  2,  # two\n  3\n]\n"},
      {multiline_list, {"del", "n[1]"}, "n: [\n  1  # one\n]\n"},
      {multiline_list, {"set", "n", "[2]"}, "n: [\n  2  # two\n]\n"},
      {multiline_list,
       {"set", "n", "[1, 5, 2]"},
       "n: [\n  1,  # one\n  5,\n  2  # two\n]\n"},
      {"n: [ 1  # one\n   , 2\n   ]\n",
       {"del", "n[1]"},
       "n: [ 1  # one\n   ]\n"},
      {"r: [{\n  a: 1\n}]\n",
       {"add", "r", "a: 2"},
       "r: [{\n  a: 1\n}, {\n  a: 2\n}]\n"},
      {"a: 1\n# first\nr { a: 1 }\n",
       {"insert", "r", "0", "a: 0"},
       "a: 1\nr { a: 0 }\n# first\nr { a: 1 }\n"},
      {"r { a: 1 }  # one\nr { a: 2 }  # two\n",
       {"set", "r", "[{a: 2}]"},
       "r { a: 2 }  # two\n"},
      {"m {\n  a: 1  # one\n  b: 2\n}\n",
       {"set", "m", "a: 1 c: 3"},
       "m {\n  a: 1  # one\n  c: 3\n}\n"},
  });
}

TEST(TextEditTest, SetListDoesNotReassignComments) {
  const std::string list = "w: 'a'  # A\nw: 'b'  # B\nw: 'c'  # C\n";
  ExpectTextEdits({
      {list,
       {"set", "w", "['b', 'c', 'a']"},
       "w: 'b'  # B\nw: 'c'  # C\nw: 'a'  # A\n"},
      {list,
       {"set", "w", "['a', 'x', 'c']"},
       "w: 'a'  # A\nw: 'x'  # B\nw: 'c'  # C\n"},
      {list, {"set", "w", "['x', 'b']"}, "w: 'x'  # A\nw: 'b'  # B\n"},
      {"r { a: 1 }  # A\nr { a: 2 }  # B\n",
       {"set", "r", "[{a: 2}, {a: 1}]"},
       "r { a: 2 }  # B\nr { a: 1 }  # A\n"},
      {"r { a: 1 }  # A\nr { a: 2 }  # B\n",
       {"set", "r", "[{a: 2 b: 3}]"},
       "r { a: 2 b: 3 }\n"},
      {"n: 1  # rows\nn: 2  # columns\n",
       {"set", "n", "[2, 1]"},
       "n: 2  # rows\nn: 1  # columns\n"},
  });
}

TEST(TextEditTest, EditsMaps) {
  const std::string duplicate_keys =
      "k { key: 'a' value: 1 }\nk { key: 'a' value: 2 }\n";
  ExpectTextEdits({
      {duplicate_keys, {"set", "k['a']", "3"}, "k { key: 'a' value: 3 }\n"},
      {duplicate_keys, {"set", "k['a']", "2"}, duplicate_keys},
      {duplicate_keys, {"del", "k['a']"}, ""},
      {"k { key: 'a' }", {"set", "k['a']", "1"}, "k { key: 'a' value: 1 }"},
      {"k { value: 1 }", {"set", "k['']", "2"}, "k { value: 2 }"},
      {"km { key: 0x1 }",
       {"set", "km[1].a", "2"},
       "km { key: 0x1 value { a: 2 } }"},
      {"k { key: 'a' }\nk { key: 'c' }\n",
       {"set", "k['b']", "0"},
       "k { key: 'a' }\nk { key: 'b' value: 0 }\nk { key: 'c' }\n"},
      {"k: [{key: 'c'}, {key: 'a'}]",
       {"set", "k['b']", "1"},
       "k: [{key: 'c'}, {key: 'a'}, {key: 'b' value: 1}]"},
      {"k { key: 'a' }\nk { key: 'b' }  # field b\n",
       {"set", "k", "{b: 0, c: 1}"},
       "k { key: 'b' }  # field b\nk { key: 'c' value: 1 }\n"},
  });
}

TEST(TextEditTest, EditsExpandedAndSerializedAny) {
  const std::string expanded_any =
      "any {\n  [x.y/t.M] {\n    a: 1  # one\n  }\n}\n";
  const auto replace_text = [&](absl::string_view from, absl::string_view to) {
    return absl::StrReplaceAll(expanded_any, {{from, to}});
  };
  ExpectTextEdits({
      {expanded_any, {"set", "any.(M).a", "2"}, replace_text("a: 1", "a: 2")},
      {expanded_any,
       {"set", "any.value", "\\010\\002"},
       replace_text("a: 1", "a: 2")},
      {expanded_any,
       {"sub", "any.type_url", "x.y", "z"},
       replace_text("x.y", "z")},
      {expanded_any,
       {"del", "any.value"},
       replace_text("    a: 1  # one\n", "")},
      {expanded_any,
       {"set", "any.type_url", "x.y/t.Item"},
       "any {\n  [x.y/t.Item] {\n    i: 1\n  }\n}\n"},
      {expanded_any,
       {"set", "any.type_url", "x.y/t.Missing"},
       "any {\n  type_url: \"x.y/t.Missing\"\n  value: \"\\010\\001\"\n}\n"},
      {expanded_any,
       {"set", "any.value", "\\377"},
       "any {\n  type_url: \"x.y/t.M\"\n  value: \"\\377\"\n}\n"},
      {"any { type_url: 'x.y/t.M' value: '\\010\\001' }",
       {"set", "any.(M).a", "2"},
       "any { type_url: 'x.y/t.M' value: '\\010\\002' }"},
      {"",
       {"set", "any.(M).a", "1"},
       "any {\n  [type.googleapis.com/t.M] {\n    a: 1\n  }\n}\n"},
  });
}

TEST(TextEditTest, RemovesOverriddenEntriesOnTheEditedPath) {
  const std::string other_key = "km { key: 2 }\nkm { key: 2 }\n";
  const std::string input = other_key +
                            "km { key: 1 value { s: 'S' } }\n"
                            "km { key: 1 value { a: 1 s: 'x' } }\n";
  const std::string replaced =
      other_key + "km { key: 1 value { a: 1 s: 'y' } }\n";
  ExpectTextEdits({
      {input, {"del", "km[1].s"}, other_key + "km { key: 1 value { a: 1 } }\n"},
      {input, {"set", "km[1].s", "y"}, replaced},
      {input, {"sub", "km[1].s", "x", "y"}, replaced},
  });
}

TEST(TextEditTest, RemovesOverriddenEntriesWhereNoValueMatches) {
  const std::string effective = "km { key: 1 value {} }";
  const std::string both = "km { key: 1 value { s: 'S' } } " + effective;
  const std::string other_map = " k { key: 'a' } k { key: 'a' }";
  const auto nest = [](const std::string& name, const std::string& fields) {
    return name + " { " + fields + " } ";
  };
  ExpectTextEdits({
      {both + other_map, {"del", "km[1].s"}, effective + other_map},
      {both + other_map, {"del", "..s"}, effective + other_map},
      {both, {"sub", "km[*].s", "S", "x"}, effective},
      {both, {"del", "km[2].s"}, both},
      {both, {"del", "s"}, both},
      {nest("r", both) + nest("r", both),
       {"del", "r[1].km[1].s"},
       nest("r", both) + nest("r", effective)},
      {nest("y", both), {"del", "choice.km[1].s"}, nest("y", effective)},
      {nest("any", nest("[a/t.M]", both)),
       {"del", "..s"},
       nest("any", nest("[a/t.M]", effective))},
  });
}

TEST(TextEditTest, ReplacingAMessageRemovesItsReservedFields) {
  ExpectTextEdits({
      {"old: 1 m { a: 1 old: 'S' }", {"set", "m", "a: 2"}, "old: 1 m { a: 2 }"},
      {"m { a: 1 old: 'S' }", {"set", "m.a", "2"}, "m { a: 2 old: 'S' }"},
  });
}

TEST(TextEditTest, RemovesOverriddenEntriesInAnAnyWhoseUrlChanges) {
  ExpectTextEdits({
      {"any { [a/t.M] {\n km { key: 1 }  # old\n km { key: 1 value { any { "
       "[a/t.M] {} } } } } }",
       {"sub", "..type_url", "a", "b"},
       "any { [b/t.M] {\n km { key: 1 value { any { "
       "[b/t.M] {} } } } } }"},
  });
}

TEST(TextEditTest, SeparatesNewFieldFromPreviousToken) {
  ExpectTextEdits({{"b: 1 a: 2[t.ext]: 3",
                    {"set", ".", "a: 2 b: 1 c: 4"},
                    "b: 1 a: 2 c: 4"}});
}

TEST(TextEditTest, RejectsUnknownFields) {
  for (const std::string path : {"#50:int32", "m.#50:int32", "y.#50:int32"}) {
    EXPECT_THAT(
        GetValueOrThrow(MakeTextEdit({"set", path, "1"})).ApplyToText("m {}"),
        Fails(absl::StatusCode::kInvalidArgument,
              "text format cannot hold unknown field #50 of t.M"));
  }
}

}  // namespace
}  // namespace dynmsg
