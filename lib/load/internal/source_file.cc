#include "dynmsg/load/internal/source_file.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/format/internal/tokenizer.h"
#include "dynmsg/load/internal/builtin.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/imports.h"
#include "dynmsg/load/internal/location.h"
#include "dynmsg/load/internal/text_input.h"
#include "dynmsg/load/internal/uninterpreted_options.h"
#include "google/protobuf/compiler/parser.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/message.h"
#include "google/protobuf/repeated_ptr_field.h"

namespace dynmsg::internal {
namespace {

namespace protobuf = google::protobuf;
using protobuf::DescriptorPool;
using protobuf::FileDescriptorProto;

// Prepended to a file without a syntax statement, to avoid the parser's
// warning.
constexpr absl::string_view kDefaultSyntax = "syntax = \"proto2\";\n\n";
constexpr int kDefaultSyntaxLineCount = 2;

// Lines and columns are 0-based in libprotobuf; line -1 means unknown.
SchemaLocation AddPosition(SchemaLocation location, int line, int column) {
  location.line = std::max(line + 1, 0);
  location.column = column + 1;
  return location;
}

int64_t CountMessages(
    const protobuf::RepeatedPtrField<protobuf::DescriptorProto>& messages) {
  int64_t count = messages.size();
  for (const auto& message : messages) {
    count += CountMessages(message.nested_type());
  }
  return count;
}

// A span is a line, a column, an optional end line, and an end column.
void SubtractLineOffset(int line_count, protobuf::SourceCodeInfo& info) {
  for (auto& location : *info.mutable_location()) {
    for (int i = 0; i < location.span_size() - 1; i += 2) {
      location.set_span(i, std::max(location.span(i) - line_count, 0));
    }
  }
}

// Returns the nesting depth of the message that the parser added last.
int ComputeCurrentNesting(const FileDescriptorProto& proto) {
  int depth = 0;
  for (const auto* messages = &proto.message_type(); !messages->empty();
       messages = &messages->rbegin()->nested_type()) {
    ++depth;
  }
  return depth;
}

// Keeps the first error of the parser or of the pool. libprotobuf enforces two
// of dynmsg's limits first, and its messages omit their values.
class FirstErrorCollector final : public protobuf::io::ErrorCollector,
                                  public DescriptorPool::ErrorCollector {
 public:
  // `proto` is what the parser fills or the pool builds.
  FirstErrorCollector(absl::StatusCode code, const SchemaLocation& location,
                      const FileDescriptorProto& proto, int added_line_count,
                      const protobuf::compiler::SourceLocationTable* locations)
      : code_(code),
        location_(location),
        proto_(proto),
        added_line_count_(added_line_count),
        locations_(locations) {}

  void RecordError(int line, int column, absl::string_view message) override {
    if (ComputeCurrentNesting(proto_) > kMaxDeclarationNesting) {
      StoreIfFirst(line, column,
                   absl::ResourceExhaustedError(
                       absl::StrCat("the message is nested deeper than the "
                                    "declaration nesting limit of ",
                                    kMaxDeclarationNesting, " messages")));
    } else {
      StoreIfFirst(line, column,
                   absl::Status(code_, EscapeLibraryError(message)));
    }
  }

  void RecordError(absl::string_view /*filename*/, absl::string_view element,
                   const protobuf::Message* descriptor, ErrorLocation location,
                   absl::string_view message) override {
    int line = -1;
    int column = 0;
    const bool has_position =
        locations_ != nullptr &&
        (location == IMPORT
             ? locations_->FindImport(descriptor, element, &line, &column)
             : locations_->Find(descriptor, location, &line, &column));
    if (location == NAME && element.size() > kMaxFullNameBytes) {
      StoreIfFirst(line, column,
                   absl::ResourceExhaustedError(
                       absl::StrCat("the name exceeds the name limit of ",
                                    kMaxFullNameBytes, " bytes")));
    } else {
      RecordError(line, column,
                  has_position ? std::string(message)
                               : absl::StrCat(element, ": ", message));
    }
  }

  bool failed() const { return !status_.ok(); }

  absl::Status GetError() const {
    return failed() ? status_
                    : location_.Annotate(
                          absl::Status(code_, "the file is not valid"));
  }

 private:
  void StoreIfFirst(int line, int column, const absl::Status& cause) {
    if (failed()) return;
    status_ = AddPosition(location_, line - added_line_count_, column)
                  .Annotate(cause);
  }

  absl::StatusCode code_;
  const SchemaLocation& location_;
  const FileDescriptorProto& proto_;
  int added_line_count_;
  const protobuf::compiler::SourceLocationTable* locations_;
  absl::Status status_;
};

absl::Status BuildEncodedFile(const EncodedFile& file, DescriptorPool& pool) {
  FileDescriptorProto proto;
  ABSL_RETURN_IF_ERROR(file.Decode(/*keep_comments=*/false, proto));
  FirstErrorCollector errors(absl::StatusCode::kFailedPrecondition,
                             file.location, proto, 0, nullptr);
  if (pool.BuildFileCollectingErrors(proto, &errors) == nullptr) {
    return errors.GetError();
  }
  return absl::OkStatus();
}

}  // namespace

bool DeclaresSyntax(absl::string_view text) {
  auto input = MakeInputStream(text);
  NullErrorCollector errors;
  protobuf::io::Tokenizer tokens(&input, &errors);
  tokens.Next();
  return tokens.current().text == "syntax" ||
         tokens.current().text == "edition";
}

absl::StatusOr<std::unique_ptr<SourceFile>> SourceFile::Parse(
    absl::string_view text, const SchemaLocation& location,
    bool keep_comments) {
  if (IsLikelyUtf16Or32(text)) return location.Annotate(CheckEncoding(text));
  std::unique_ptr<SourceFile> file(new SourceFile);
  file->location = location;
  text = StripByteOrderMark(text);
  std::string text_with_syntax;
  if (!DeclaresSyntax(text)) {
    text = text_with_syntax = absl::StrCat(kDefaultSyntax, text);
    file->added_line_count_ = kDefaultSyntaxLineCount;
  }

  auto input = MakeInputStream(text);
  FirstErrorCollector errors(absl::StatusCode::kInvalidArgument, location,
                             file->proto_, file->added_line_count_, nullptr);
  protobuf::io::Tokenizer tokens(&input, &errors);
  protobuf::compiler::Parser parser;
  parser.RecordErrorsTo(&errors);
  parser.RecordSourceLocationsTo(&file->locations_);
  FileDescriptorProto& proto = file->proto_;
  if (!parser.Parse(&tokens, &proto) || errors.failed()) {
    return errors.GetError();
  }
  if (keep_comments) {
    SubtractLineOffset(file->added_line_count_,
                       *proto.mutable_source_code_info());
  } else {
    delete proto.release_source_code_info();
  }

  const absl::StatusOr<bool> has_aggregate_options =
      CheckUninterpretedOptions(proto);
  ABSL_RETURN_IF_ERROR(location.Annotate(has_aggregate_options.status()));
  file->has_aggregate_options = *has_aggregate_options;
  file->message_count = CountMessages(proto.message_type());
  for (const auto* names : {&proto.dependency(), &proto.option_dependency()}) {
    for (const std::string& name : *names) file->imports.push_back({name});
  }
  return file;
}

SchemaLocation SourceFile::LocateImport(absl::string_view import) const {
  int line = -1;
  int column = 0;
  locations_.FindImport(&proto_, import, &line, &column);
  return AddPosition(location, line - added_line_count_, column);
}

absl::StatusOr<EncodedFile> SourceFile::Compile(DescriptorPool& pool) {
  proto_.set_name(name);
  auto import = imports.begin();
  for (auto* names :
       {proto_.mutable_dependency(), proto_.mutable_option_dependency()}) {
    for (std::string& dependency : *names) dependency = import++->name;
  }
  FirstErrorCollector errors(absl::StatusCode::kFailedPrecondition, location,
                             proto_, added_line_count_, &locations_);
  const auto* built = pool.BuildFileCollectingErrors(proto_, &errors);
  if (built == nullptr) return errors.GetError();
  FileDescriptorProto resolved;
  built->CopyTo(&resolved);
  if (proto_.has_source_code_info()) built->CopySourceCodeInfoTo(&resolved);
  return EncodeFile(resolved, location);
}

absl::StatusOr<std::vector<EncodedFile>> CompileSources(
    absl::Span<const std::unique_ptr<SourceFile>> sources,
    absl::Span<const EncodedFile> sets) {
  std::vector<EncodedFile> compiled;
  if (sources.empty()) return compiled;

  // If several files share a name, imports resolve to the first one inserted.
  absl::flat_hash_map<absl::string_view, const FileHeader*> files_by_name;
  absl::flat_hash_map<const FileHeader*, SourceFile*> sources_by_header;
  std::vector<const FileHeader*> roots;
  for (const auto& file : sources) {
    files_by_name.emplace(file->name, file.get());
    sources_by_header.emplace(file.get(), file.get());
    roots.push_back(file.get());
  }
  for (const absl::Span<const EncodedFile> files : {GetBuiltinFiles(), sets}) {
    for (const EncodedFile& file : files) {
      files_by_name.emplace(file.name, &file);
    }
  }
  const auto find = [&](absl::string_view name) {
    const auto found = files_by_name.find(name);
    return found == files_by_name.end() ? nullptr : found->second;
  };
  ABSL_ASSIGN_OR_RETURN(const auto order, SortByImports(roots, find));

  DescriptorPool pool;
  for (const FileHeader* file : order) {
    if (const auto source = sources_by_header.find(file);
        source != sources_by_header.end()) {
      ABSL_ASSIGN_OR_RETURN(compiled.emplace_back(),
                            source->second->Compile(pool));
    } else {
      ABSL_RETURN_IF_ERROR(
          BuildEncodedFile(*static_cast<const EncodedFile*>(file), pool));
    }
  }
  return compiled;
}

}  // namespace dynmsg::internal
