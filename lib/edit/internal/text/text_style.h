// Infers the formatting conventions of a text file, for use in new fields.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_TEXT_STYLE_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_TEXT_STYLE_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/text_lines.h"

namespace dynmsg::internal {

// One style setting. Its value is the majority (Boyer-Moore vote) of the
// samples in the latest round that has any.
template <typename T>
class MajorityVote {
 public:
  explicit MajorityVote(T default_value) : value_(default_value) {}

  T operator*() const { return value_; }

  void AddSample(T sample, int round) {
    if (round != round_) vote_count_ = 0;
    if (vote_count_ == 0) value_ = sample;
    vote_count_ += sample == value_ ? 1 : -1;
    round_ = round;
  }

 private:
  T value_;
  int64_t vote_count_ = 0;
  int round_ = 0;
};

// The separator style for the fields of a message or the elements of a list.
struct SeparatorStyle {
  MajorityVote<absl::string_view> symbol{""};  // "", "," or ";".
  MajorityVote<bool> after_last{false};
};

// A setting without samples keeps its default value.
class TextStyle {
 public:
  // The style of a whole file.
  static TextStyle InferFromTree(const TextNode& root);

  // Returns this style, overridden by the settings sampled from `siblings`.
  // Their descendants are not sampled.
  TextStyle InferLocalStyle(absl::Span<const TextNode> siblings) const;

  absl::string_view newline = "\n";
  MajorityVote<absl::string_view> indent{"  "};  // One level.
  // The text between a name and its value.
  MajorityVote<absl::string_view> before_scalar{": "};
  MajorityVote<absl::string_view> before_message{" "};
  MajorityVote<bool> bracket_on_next_line{false};
  MajorityVote<absl::string_view> brackets{"{}"};
  MajorityVote<char> quote{'"'};
  MajorityVote<bool> one_line{false};  // For messages that have fields.
  MajorityVote<bool> empty_on_one_line{true};
  // For single-line values: the padding inside brackets and after a separator.
  MajorityVote<absl::string_view> message_padding{" "};
  MajorityVote<absl::string_view> list_padding{""};
  MajorityVote<absl::string_view> spacing{" "};
  SeparatorStyle single_line_separators;
  SeparatorStyle multiline_separators;
  // Whether repeated fields are in square brackets.
  MajorityVote<bool> scalar_lists{false};
  MajorityVote<bool> message_lists{false};

 private:
  explicit TextStyle(absl::string_view text) : lines_(text) {}

  void SampleTree(const TextNode& parent);
  void SampleSiblings(absl::Span<const TextNode> siblings);
  void SampleNode(const TextNode& node);
  void SampleValuePrefix(const TextNode& field);
  void SampleContent(const TextNode& parent);
  void SampleSeparators(const TextNode& parent, SeparatorStyle& separators);

  TextLines lines_;
  int round_ = 0;
};

// The separator after `node`, or an empty string.
absl::string_view GetSeparator(const TextNode& node);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_TEXT_STYLE_H_
