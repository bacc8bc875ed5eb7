# What tests/python runs with: the oldest Python that the API supports. Scripts are recorded in the main environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.9
  - numpy=2.0
  - pandas=2
  - pytest=8
  - jsonschema=4
