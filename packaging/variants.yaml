cxx_compiler_version:
  - if: linux
    then: "15"
    else: "21"
c_stdlib:
  - if: linux
    then: sysroot
    else: macosx_deployment_target
c_stdlib_version:
  - if: linux
    then: "2.34"
    else: "13.3"
