find_package(Crc32c REQUIRED)

rundiff_test(importjob rundiff::ingest Crc32c::crc32c)
rundiff_test(logtailer rundiff::ingest Crc32c::crc32c)
rundiff_test(sourcetexts rundiff::ingest rundiff::compare)
