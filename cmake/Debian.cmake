# `cpack` in the build folder makes one Debian package of all that was built.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Swell developers")
set(CPACK_PACKAGE_DESCRIPTION "Runs loops whose cells read what their neighbours just wrote on threads, vector lanes,
GPUs and MPI ranks, with the serial answer. It has a directive for C and C++, a library, and applications.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The translator reads Clang's own headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libclang-common-19-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gfortran, libopenmpi-dev, pkg-config")
include(CPack)
