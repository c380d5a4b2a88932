# Defines dynmsg::dynmsg, with the protobuf and Abseil in the same prefix.

if(TARGET dynmsg::dynmsg)
  return()
endif()

get_filename_component(_dynmsg_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
file(GLOB _dynmsg_libraries
  "${_dynmsg_prefix}/lib/libprotobuf.so"
  "${_dynmsg_prefix}/lib/libutf8_validity.so"
  "${_dynmsg_prefix}/lib/libabsl_*.so")

add_library(dynmsg::dynmsg SHARED IMPORTED)
set_target_properties(dynmsg::dynmsg PROPERTIES
  IMPORTED_LOCATION "${_dynmsg_prefix}/lib/libdynmsg.so"
  INTERFACE_INCLUDE_DIRECTORIES "${_dynmsg_prefix}/include"
  INTERFACE_COMPILE_DEFINITIONS PROTOBUF_USE_DLLS
  INTERFACE_COMPILE_FEATURES cxx_std_20
  # The C++ runtime there may be newer than the compiler's.
  INTERFACE_LINK_DIRECTORIES "${_dynmsg_prefix}/lib"
  INTERFACE_LINK_LIBRARIES
    "-Wl,--push-state,--as-needed;${_dynmsg_libraries};-Wl,--pop-state;-pthread")

unset(_dynmsg_libraries)
unset(_dynmsg_prefix)
