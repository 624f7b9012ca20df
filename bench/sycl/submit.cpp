// What submitting a kernel costs the host, through Gantry's adapter and Intel's, in one process and on one device.
// usage: submit ROUNDS. Each line is a kind of queue, then one round's microseconds through Gantry and through Intel's.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>

namespace {

constexpr unsigned batch = 32, items = 256;

struct submitter {
    sycl::queue queue;
    unsigned *counts, launches = 0;

    submitter(const sycl::device &device, const sycl::property_list &properties)
        : queue(device, properties), counts(sycl::malloc_device<unsigned>((batch + 1) * items, queue)) {
        queue.fill(counts, 0U, (batch + 1) * items).wait();
    }

    // Each launch of a batch has counts of its own, since they may run together.
    void submit(unsigned index) {
        queue.parallel_for(items, [own = counts + index * items](sycl::id<1> id) { own[id]++; });
    }

    double sample() {
        submit(batch); // the first on an idle queue costs more
        auto start = std::chrono::steady_clock::now();
        for (unsigned i = 0; i < batch; i++) submit(i);
        std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
        queue.wait_and_throw();
        launches++;
        return elapsed.count() / batch;
    }

    bool finish() {
        std::vector<unsigned> seen((batch + 1) * items);
        queue.copy(counts, seen.data(), seen.size()).wait();
        sycl::free(counts, queue);
        return std::all_of(seen.begin(), seen.end(), [&](unsigned count) { return count == launches; });
    }
};

bool compare(const char *kind, const sycl::device &gantry, const sycl::device &intel,
             const sycl::property_list &properties, int rounds) {
    submitter both[] = {{gantry, properties}, {intel, properties}};
    for (int round = -1; round < rounds; round++) {
        double times[2];
        for (int turn : {round & 1, ~round & 1}) times[turn] = both[turn].sample();
        if (round >= 0) std::printf("%s %f %f\n", kind, times[0], times[1]);
    }
    bool first_is_right = both[0].finish();
    return both[1].finish() && first_is_right;
}

} // namespace

int main(int argc, char **argv) {
    std::optional<sycl::device> gantry, intel;
    for (const sycl::device &device : sycl::device::get_devices())
        (device.get_platform().get_info<sycl::info::platform::vendor>() == "Gantry" ? gantry : intel) = device;
    if (argc != 2 || !gantry || !intel) return 2;
    int rounds = std::atoi(argv[1]);
    bool right = compare("in-order", *gantry, *intel, {sycl::property::queue::in_order()}, rounds) &&
                 compare("out-of-order", *gantry, *intel, {}, rounds);
    return right ? 0 : 1;
}
