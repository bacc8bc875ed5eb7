# The conda packages. The libraries' versions are those of environment.yml, which the tests run with.
context:
  version: ${{ env.get("RUNDIFF_VERSION") }}
  # The command, as a CMake list.
  ccache: ${{ env.get("RUNDIFF_CCACHE", default="") }}

recipe:
  name: rundiff
  version: ${{ version }}

source:
  path: ../..

outputs:
  - package:
      name: rundiff-viewer
    build:
      script:
        file: build.sh
        env:
          CCACHE: ${{ ccache }}
      dynamic_linking:
        overlinking_behavior: error
    requirements:
      build:
        - ${{ compiler("c") }}
        - ${{ compiler("cxx") }}
        - sysroot_linux-64 2.34.*
        - cmake 4.4.*
        - ninja
        # Only its headers, for the probe
        - python 3.13.*
      host:
        - qt6-main 6.11.1.*
        - qt6-charts 6.11.1.*
        - libgl-devel 1.7.*
        - hdf5 2.2.0.* nompi*
        - highfive 3.3.0.*
        - libcrc32c 1.1.2.*
        - nlohmann_json 3.12.*
        - yaml-cpp 0.8.*
        - cli11 2.7.*
        - fast_float 8.1.*
        - libboost-headers 1.91.*
        - tbb-devel 2023.1.*
        - zlib 1.3.*
        - re2 2025.11.*
        - libarchive 3.8.*
        - libsqlite 3.*
        - simdjson 4.*
      run:
        - ${{ pin_compatible("qt6-charts", upper_bound="x.x") }}
    tests:
      - package_contents:
          bin: [rundiff, rundiff-gui]
          files:
            - lib/rundiff/rundiff-supervisor
            - lib/rundiff/librundiff-writes.so
            - lib/rundiff/probe/sitecustomize.py
            - lib/rundiff/probe/rundiff_probe/librundiff_probe.so
    about:
      summary: Rundiff without LibTorch. Imports, records and compares training runs, in a window or a terminal

  - package:
      name: rundiff-cuda
    build:
      skip: cuda == "none"
      script:
        file: build.sh
        env:
          CCACHE: ${{ ccache }}
      dynamic_linking:
        overlinking_behavior: error
    requirements:
      build:
        - ${{ compiler("c") }}
        - ${{ compiler("cxx") }}
        - sysroot_linux-64 2.28.*
        - cuda-nvcc-impl ${{ cuda }}.*
        - cmake 4.4.*
        - ninja
      # CUDA's runtime and the C++ library are linked in.
      ignore_run_exports:
        by_name: [cuda-version, cuda-cudart, libstdcxx, libgcc]
    tests:
      - package_contents:
          files: [lib/rundiff/probe/rundiff_probe/librundiff_cuda.so]
    about:
      summary: Lets Rundiff trace tensors on NVIDIA GPUs. Needs only the driver

  - package:
      name: rundiff-worker
    build:
      # As with LibTorch, the higher number makes the solver take CUDA wherever there is a driver.
      number: ${{ 0 if cuda == "none" else 100 }}
      string: ${{ "cpu_0" if cuda == "none" else "cuda" ~ (cuda | version_to_buildstring) ~ "_100" }}
      script:
        file: build.sh
        env:
          CCACHE: ${{ ccache }}
          WITH_CUDA: ${{ "OFF" if cuda == "none" else "ON" }}
    requirements:
      build:
        - ${{ compiler("c") }}
        - ${{ compiler("cxx") }}
        - sysroot_linux-64 2.28.*
        - cmake 4.4.*
        - ninja
      host:
        - zlib 1.3.*
        - if: cuda == "none"
          then:
            - libtorch 2.10.0.* cpu*
          else:
            - libtorch 2.10.0.* cuda*
            - cuda-version ${{ cuda }}.*
            # The headers that LibTorch's CUDA headers include
            - cuda-cudart-dev
            - cuda-crt-dev_linux-64
            - libcublas-dev
            - libcusolver-dev
            - libcusparse-dev
            - nccl
      run:
        - if: cuda == "none"
          then:
            - libtorch * cpu*
          else:
            - libtorch * cuda*
            - ${{ pin_subpackage("rundiff-cuda", exact=true) }}
    tests:
      - script:
          - rundiff-worker mlp --journal journal --set steps=3
          - test -s journal/rank0.journal
    about:
      summary: Trains Rundiff's built-in recipes with LibTorch

  - package:
      name: rundiff
    build:
      number: ${{ 0 if cuda == "none" else 100 }}
      string: ${{ "cpu_0" if cuda == "none" else "cuda" ~ (cuda | version_to_buildstring) ~ "_100" }}
      script: "true"
    requirements:
      run:
        - ${{ pin_subpackage("rundiff-viewer", exact=true) }}
        - rundiff-worker ==${{ version }} ${{ "cpu*" if cuda == "none" else "cuda*" }}
    about:
      summary: Finds where two training runs part, and why

about:
  license: GPL-3.0-only
  license_file: LICENSE
