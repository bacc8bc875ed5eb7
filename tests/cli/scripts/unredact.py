"""Rewrites a run file as Rundiff stored it before variables became digests: unredact.py FILE VERSION JSON_PATCH."""

import json
import sys

import h5py
import numpy as np

with h5py.File(sys.argv[1], "r+") as run_file:
    info = json.loads(run_file["info"][()])
    del info["redacted"]
    for key, value in json.loads(sys.argv[3]).items():
        info[key] = {**info[key], **value} if isinstance(value, dict) else value
    del run_file["info"]
    run_file["info"] = np.bytes_(json.dumps(info))
    run_file.attrs.modify("rundiff_format", int(sys.argv[2]))
