// injected-faults FAULT: triggers a fault that the sanitizer must report, which proves that the sanitizer is active.
#include <QCoreApplication>

#include <oneapi/tbb/parallel_for.h>

#include <climits>
#include <thread>
#include <vector>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QString fault = QCoreApplication::arguments().value(1);
    std::vector<int> numbers(argc);
    if (fault == "overrun") {
        numbers[0] = *(numbers.data() + argc);
    } else if (fault == "overflow") {
        numbers[0] = INT_MAX - 1 + argc;
    } else if (fault == "leak") {
        // On a separate thread, so that no live stack retains the pointer.
        std::jthread([&] { numbers[0] = *(new std::vector<int>(argc))->data(); });
    } else if (fault == "race-in-loop") {
        tbb::parallel_for(0, 1000, [&](int index) { numbers[0] += index; });
    } else if (fault == "race-after-queued-call") {
        const std::jthread racingThread([&] {
            QMetaObject::invokeMethod(qApp, [&] { QCoreApplication::exit(++numbers[0]); }, Qt::QueuedConnection);
            ++numbers[0];
        });
        QCoreApplication::exec();
    }
    return numbers[0] == 1 ? 1 : 0;
}
