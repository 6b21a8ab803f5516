# swell_add_variants(<target> <source> [<library>...]) compiles a source once for each vector width. See apps/common/variants.hpp.
#
# The linker would take an inline function from any one of the objects, and with it that object's instructions. So all
# of an object's symbols are made local, except those with "_variant" in their names.
set(SWELL_FLAGS_16 "")
set(SWELL_FLAGS_32 -mavx2 -mfma -mbmi2 -mprfchw)
set(SWELL_FLAGS_64 ${SWELL_FLAGS_32} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SWELL_WIDTHS 16 32 64 CACHE INTERNAL "")
else()
  set(SWELL_WIDTHS 16 CACHE INTERNAL "")
endif()

function(swell_add_variants target source)
  string(MAKE_C_IDENTIFIER ${target}_${source} name)
  foreach(bytes ${SWELL_WIDTHS})
    set(variant ${name}_${bytes})
    add_library(${variant} OBJECT ${source})
    target_compile_options(${variant} PRIVATE ${SWELL_FLAGS_${bytes}} -ffp-contract=fast -Wno-psabi
      $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    if(NOT bytes EQUAL 32)
      set_target_properties(${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # Tools need only one.
    endif()
    target_link_libraries(${variant} PRIVATE Swell::swell ${ARGN})
    target_include_directories(${variant} PRIVATE ${PROJECT_SOURCE_DIR}/apps)
    set_target_properties(${variant} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${variant}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${CMAKE_LINKER} -r --force-group-allocation $<TARGET_OBJECTS:${variant}> -o ${object}
      COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=*_variant* ${object}
      DEPENDS ${variant} $<TARGET_OBJECTS:${variant}>
      VERBATIM)
    target_sources(${target} PRIVATE ${object})
  endforeach()
endfunction()
