// Translates the command line into the arguments of the library's file API.

#ifndef DYNMSG_TOOLS_COMMAND_LIBRARY_OPTIONS_H_
#define DYNMSG_TOOLS_COMMAND_LIBRARY_OPTIONS_H_

#include <string>
#include <vector>

#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/file/writer.h"
#include "tools/command/options.h"

namespace dynmsg::command {

// "-" is standard input or output.
FileSource GetInputSource(const std::string& path);
std::vector<FileSource> GetInputSources(const Options& options);
FileTarget GetOutputTarget(const std::string& path);

// Also reads DYNMSG_SCHEMA.
TypeResolver MakeTypeResolver(const Options& options,
                              bool keep_comments = false);

ReaderOptions MakeReaderOptions(const Options& options);

// `output` is the path that is written, which decides the default color.
WriterOptions MakeWriterOptions(const Options& options,
                                const std::string& output);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_LIBRARY_OPTIONS_H_
