# Declares the option NBMILTER_<part>, and sets WITH_<part>. The other arguments name what must have been found.
function(optional_part part what)
  set(NBMILTER_${part} AUTO CACHE STRING "${what}: ON, OFF, or AUTO for on when found")
  string(TOUPPER "${NBMILTER_${part}}" wish)
  set(with OFF)
  if(wish)
    set(with ON)
  endif()
  foreach(found ${ARGN})
    if(with AND NOT ${found})
      if(NOT wish STREQUAL "AUTO")
        message(FATAL_ERROR "NBMILTER_${part} is ON, but what it needs is not installed. ${what}.")
      endif()
      set(with OFF)
    endif()
  endforeach()
  message(STATUS "${what}: ${with}")
  set(WITH_${part} ${with} PARENT_SCOPE)
endfunction()

# Keeps in `sources` either the files <name>*.cpp or their stand-in, no_<name>.cpp.
macro(choose_sources part name)
  if(WITH_${part})
    list(FILTER sources EXCLUDE REGEX "/no_${name}\\.cpp$")
    # Compiled apart, so that a test can link the stand-in in their place.
    file(GLOB_RECURSE replaceable ${name}*.cpp)
    set_property(SOURCE ${replaceable} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  else()
    list(FILTER sources EXCLUDE REGEX "/${name}[a-z_]*\\.cpp$")
  endif()
endmacro()

# Links the library `shared` to `target`. With NBMILTER_STATIC_ARCHIVES, the archives named by the other
# arguments take its place if all are installed. That suits a library that is slow to load and parses no raw
# mail: the system's security updates do not reach a static copy.
function(link_for_quick_start target shared)
  if(NBMILTER_STATIC_ARCHIVES)
    foreach(name ${ARGN})
      find_library(ARCHIVE_${name} lib${name}.a)
      list(APPEND archives ${ARCHIVE_${name}})
    endforeach()
    if(NOT archives MATCHES "-NOTFOUND")
      # These come first, so --as-needed drops the shared one.
      target_link_libraries(${target} PRIVATE ${archives})
    endif()
  endif()
  target_link_libraries(${target} PRIVATE ${shared})
endfunction()
