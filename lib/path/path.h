// Field paths: queries over messages and over serialized bytes. docs/paths.md
// describes the language.
//
//   Path convs = *Path::Compile(graph_type, R"(node[?op == "Conv2D"].name)");
//   std::vector<std::string> names = *convs.GetAll<std::string>(bytes);
//
// On bytes, a path skips the fields that it does not need, so it reports parse
// errors only in the bytes that it reads. Path and Filter are immutable, cheap
// to copy and thread-safe, and keep their schema alive.

#ifndef DYNMSG_PATH_PATH_H_
#define DYNMSG_PATH_PATH_H_

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/path/match.h"  // IWYU pragma: export
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace dynmsg {

namespace internal {

class PathProgram;
}  // namespace internal

class Path;

// The input of a path, borrowed for one call: serialized bytes, a MessageView,
// Message or Builder, or any protobuf message. A message of another schema with
// the same type name is read through a copy of its bytes.
class MessageRef {
 public:
  // NOLINTBEGIN(google-explicit-constructor): these are the accepted arguments.
  template <std::convertible_to<absl::string_view> Bytes>
  MessageRef(const Bytes& bytes) : bytes_(bytes) {}
  template <std::convertible_to<MessageView> Viewable>
  MessageRef(const Viewable& message) : view_(message) {}
  MessageRef(const google::protobuf::Message& proto) : proto_(&proto) {}
  // NOLINTEND(google-explicit-constructor)

  // The same message as a record with a key, which `@key` reads.
  MessageRef WithKey(absl::string_view key) const {
    MessageRef keyed = *this;
    keyed.key_ = key;
    return keyed;
  }

 private:
  friend class Path;

  // Returns the referenced message as a view of `type`. The view may point into
  // `storage`.
  absl::StatusOr<MessageView> MakeView(const Type& type,
                                       std::string& storage) const;

  absl::string_view bytes_;
  std::optional<MessageView> view_;
  const google::protobuf::Message* proto_ = nullptr;
  std::optional<absl::string_view> key_;
};

// The static type of a value that a path selects.
struct ResultType {
  google::protobuf::FieldDescriptor::Type type;
  // As ValueView::field, except that a path ending at a map gives the map.
  const google::protobuf::FieldDescriptor* field = nullptr;
  std::optional<Type> message_type;  // Set for messages.
};

// Data that a query could not search. A report can be reused across calls.
struct SelectionReport {
  // The path of the first unknown field, or Any of an unknown type, that a `..`
  // skipped. With a more complete schema, the path might select more.
  std::optional<std::string> first_unsearched_path;
};

class Path {
 public:
  // Checks `text` against `type`. The message of an error has several lines:
  // the cause with a suggestion, the text, and a caret under the error
  // location.
  //   InvalidArgument: invalid syntax, or a step or literal of the wrong type.
  //   NotFound: no such field, extension, type or enum value.
  //   ResourceExhausted: past a limit on paths.
  static absl::StatusOr<Path> Compile(const Type& type, absl::string_view text);

  // Returns the sorted completions of the last name in `partial`, each as a
  // whole path.
  static std::vector<std::string> ListCompletions(const Type& type,
                                                  absl::string_view partial);

  const Type& type() const;
  absl::string_view text() const;

  // Returns several types if the path has `..` or a oneof's name.
  std::vector<ResultType> GetResultTypes() const;

  // Whether the path reads `@key` of the root message.
  bool reads_record_key() const;

  // Calls `on_match` with each selected value, in order. It may return false to
  // stop, which is a success.
  //   DataLoss: malformed bytes; names their offset and path.
  //   InvalidArgument: a message of another type.
  //   ResourceExhausted: past the size or depth limit.
  absl::Status Select(const MessageRef& input_message,
                      absl::FunctionRef<bool(const Match&)> on_match,
                      SelectionReport* report = nullptr) const;
  template <typename Fn>
    requires std::is_void_v<std::invoke_result_t<Fn&, const Match&>>
  absl::Status Select(const MessageRef& input_message, Fn&& on_match,
                      SelectionReport* report = nullptr) const {
    return Select(
        input_message,
        [&](const Match& match) {
          on_match(match);
          return true;
        },
        report);
  }

  // All selected values. T is bool, int32_t, int64_t, uint32_t, uint64_t,
  // float, double or std::string, read as ValueView::As does; or Value or
  // Message.
  template <typename T>
  absl::StatusOr<std::vector<T>> GetAll(const MessageRef& input_message) const;

  // The one selected value.
  //   NotFound: there is none.
  //   FailedPrecondition: there are several.
  template <typename T>
  absl::StatusOr<T> GetOne(const MessageRef& input_message) const;

 private:
  friend class Filter;

  explicit Path(std::shared_ptr<const internal::PathProgram> program)
      : program_(std::move(program)) {}

  std::shared_ptr<const internal::PathProgram> program_;
  bool rejects_unknown_any_ = false;
};

struct FilterOptions {
  // A `..` that meets an Any of an unknown type fails with kUnknownAnyType, as
  // in an edit. For a filter that decides what is changed or removed.
  bool rejects_unknown_any = false;
};

// A condition on a whole message: the text between `[?` and `]` in a path.
// Errors are those of Path.
class Filter {
 public:
  static absl::StatusOr<Filter> Compile(const Type& type,
                                        absl::string_view text,
                                        const FilterOptions& options = {});

  bool reads_record_key() const { return path_.reads_record_key(); }

  absl::StatusOr<bool> Matches(const MessageRef& input_message,
                               SelectionReport* report = nullptr) const;

 private:
  explicit Filter(Path path) : path_(std::move(path)) {}

  Path path_;
};

}  // namespace dynmsg

#endif  // DYNMSG_PATH_PATH_H_
