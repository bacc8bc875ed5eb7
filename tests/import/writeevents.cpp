// Writes the logs that the import benchmark reads. usage: bench-write-events DIRECTORY RUNS TAGS STEPS
#include "tests/import/eventwriter.h"

#include <filesystem>
#include <fstream>
#include <random>

int main(int argc, char** argv)
{
    using namespace rundiff::test;
    if (argc != 5) {
        return 2;
    }
    const int runCount = std::stoi(argv[2]);
    const int tagCount = std::stoi(argv[3]);
    const int stepCount = std::stoi(argv[4]);
    for (int run = 0; run < runCount; ++run) {
        const auto directory = std::filesystem::path(argv[1]) / ("run" + std::to_string(run));
        std::filesystem::create_directories(directory);
        std::mt19937 generator(run);
        std::uniform_real_distribution<float> noise;
        std::ofstream file(directory / "events.out.tfevents.1700000000.host.1.0", std::ios::binary);
        file << events::encodeHeader();
        for (int step = 0; step < stepCount; ++step) {
            for (int tag = 0; tag < tagCount; ++tag) {
                file << events::encodeScalar(step, "train/loss_" + std::to_string(tag), noise(generator));
            }
        }
    }
}
