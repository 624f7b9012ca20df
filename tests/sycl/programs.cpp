// Plain SYCL programs, which know nothing of Gantry. The arguments name the cases to run; with none, all run.
#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace experimental = sycl::ext::oneapi::experimental;

#define EXPECT(condition) \
    ((condition) ? void() : throw std::logic_error("line " + std::to_string(__LINE__) + ": expected " #condition))

namespace {

template <typename T> struct device_array {
    sycl::queue &queue;
    size_t count;
    T *data;

    device_array(sycl::queue &on, size_t size) : queue(on), count(size), data(sycl::malloc_device<T>(size, on)) {
        EXPECT(data);
        queue.memset(data, 0, count * sizeof(T)).wait();
    }
    device_array(const device_array &) = delete;
    ~device_array() {
        sycl::free(data, queue);
    }

    std::vector<T> read() const {
        std::vector<T> copy(count);
        queue.wait_and_throw();
        queue.copy(data, copy.data(), count).wait();
        return copy;
    }
    void expect_counting() const {
        std::vector<T> seen = read();
        for (size_t i = 0; i < count; i++) EXPECT(seen[i] == T(i + 1));
    }
};

template <typename Submit> void expect_refusal(sycl::queue &queue, sycl::errc code, Submit submit) {
    try {
        submit();
        queue.wait_and_throw();
    } catch (const sycl::exception &error) {
        if (error.code() != code) throw;
        return;
    }
    EXPECT(!"a refusal");
}

bool is_cuda(const sycl::queue &queue) {
    return queue.get_backend() == sycl::backend::ext_oneapi_cuda;
}

void prime_range(sycl::queue &queue) {
    for (size_t count : {1, 1021, 1000003}) {
        device_array<unsigned> out(queue, count);
        queue.parallel_for(count, [data = out.data](sycl::id<1> id) { data[id] += id + 1; });
        out.expect_counting();
    }
}

// Groups of one item, and a prime, leave more than 65,535 groups in each dimension.
void tall_range(sycl::queue &queue) {
    for (sycl::range<2> range : {sycl::range<2>(100000, 3), {3, 100000}, {100003, 2}, {2, 100003}}) {
        device_array<unsigned> plain(queue, range.size()), grouped(queue, range.size());
        queue.parallel_for(
            range, [data = plain.data](sycl::item<2> item) { data[item.get_linear_id()] += item.get_linear_id() + 1; });
        queue.parallel_for(sycl::nd_range<2>(range, {1, 1}), [data = grouped.data](sycl::nd_item<2> item) {
            data[item.get_global_linear_id()] += item.get_group_linear_id() + 1;
        });
        plain.expect_counting();
        grouped.expect_counting();
    }
}

void offset(sycl::queue &queue) {
    device_array<unsigned> out(queue, 6 * 8);
    for (sycl::id<2> start : {sycl::id<2>(3, 5), {0, 0}}) {
        queue.parallel_for(sycl::nd_range<2>({6, 8}, {2, 4}, start), [=, data = out.data](sycl::nd_item<2> item) {
            sycl::id<2> place = item.get_global_id() - start;
            data[place[0] * 8 + place[1]] = 100 * item.get_global_id(0) + item.get_global_id(1);
        });
        std::vector<unsigned> seen = out.read();
        for (size_t i = 0; i < seen.size(); i++) EXPECT(seen[i] == 100 * (start[0] + i / 8) + start[1] + i % 8);
    }
}

// The odd number of bytes would leave the next array misaligned.
void local_accessors(sycl::queue &queue) {
    device_array<unsigned> out(queue, 4 * 63);
    queue.submit([&](sycl::handler &handler) {
        sycl::local_accessor<unsigned char> bytes(63, handler);
        sycl::local_accessor<sycl::uint4> vectors(63, handler);
        handler.parallel_for(sycl::nd_range<1>(out.count, 63), [=, data = out.data](sycl::nd_item<1> item) {
            size_t own = item.get_local_id(0), mirror = 62 - own;
            bytes[mirror] = mirror + 1;
            vectors[mirror] = sycl::uint4(63 * item.get_group(0));
            sycl::group_barrier(item.get_group());
            data[item.get_global_id(0)] = bytes[own] + vectors[own].w() + reinterpret_cast<size_t>(&vectors[0]) % 16;
        });
    });
    out.expect_counting();
}

void buffers(sycl::queue &queue) {
    std::vector<int> x(4096), y(4096, 1);
    std::iota(x.begin(), x.end(), 0);
    {
        sycl::buffer<int> in(x), out(y), tail(out, 2048, 2048);
        queue.submit([&](sycl::handler &handler) {
            sycl::accessor from(in, handler, sycl::read_only);
            sycl::accessor to(out, handler);
            handler.parallel_for(x.size(), [=](sycl::id<1> id) { to[id] += 2 * from[id]; });
        });
        sycl::host_accessor(out)[0] += 40;
        queue.submit([&](sycl::handler &handler) {
            sycl::accessor to(tail, handler);
            handler.parallel_for(tail.size(), [=](sycl::id<1> id) { to[id] = -to[id]; });
        });
    }
    for (int i = 0; i < 4096; i++) EXPECT(y[i] == (i == 0 ? 41 : i < 2048 ? 2 * i + 1 : -2 * i - 1));
}

void buffer_rectangles(sycl::queue &queue) {
    sycl::buffer<int, 2> grid({5, 7});
    const int patch[6] = {1, 2, 3, 4, 5, 6};
    queue.submit([&](sycl::handler &handler) { handler.fill(sycl::accessor(grid, handler), 9); });
    queue.submit([&](sycl::handler &handler) {
        handler.copy(patch, sycl::accessor(grid, handler, sycl::range<2>(2, 3), sycl::id<2>(1, 4)));
    });
    sycl::host_accessor seen(grid, sycl::read_only);
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 7; column++)
            EXPECT(seen[row][column] == (row >= 1 && row < 3 && column >= 4 ? 3 * (row - 1) + column - 3 : 9));
}

void reduction(sycl::queue &queue) {
    const uint64_t count = 100003;
    device_array<uint64_t> sum(queue, 1);
    queue.parallel_for(sycl::range<1>(count), sycl::reduction(sum.data, sycl::plus<>()),
                       [](sycl::id<1> id, auto &total) { total += id[0]; });
    EXPECT(sum.read()[0] == count * (count - 1) / 2);
}

void memory(sycl::queue &queue) {
    struct odd {
        int parts[3];
    };
    device_array<odd> filled(queue, 101);
    queue.fill(filled.data, odd{{1, 2, 3}}, 100);
    std::vector<odd> seen = filled.read();
    for (size_t i = 0; i < 3 * 101; i++) EXPECT(seen[i / 3].parts[i % 3] == (i < 300 ? int(i % 3) + 1 : 0));

    double *shared = sycl::aligned_alloc_shared<double>(8192, 1, queue), *host = sycl::malloc_host<double>(1, queue);
    EXPECT(shared && host && reinterpret_cast<size_t>(shared) % 8192 == 0);
    EXPECT(sycl::get_pointer_type(filled.data + 100, queue.get_context()) == sycl::usm::alloc::device);
    EXPECT(sycl::get_pointer_type(shared, queue.get_context()) == sycl::usm::alloc::shared);
    EXPECT(sycl::get_pointer_type(&seen, queue.get_context()) == sycl::usm::alloc::unknown);
    *host = 2;
    queue.single_task([=] { *shared = sycl::sqrt(*host); }).wait();
    EXPECT(std::abs(*shared - std::sqrt(2)) < 1e-12);
    sycl::free(shared, queue);
    sycl::free(host, queue);
}

// Each step runs on the other queue, and would change the result if it ran early.
void events(sycl::queue &queue) {
    sycl::queue timed(queue.get_context(), queue.get_device(),
                      {sycl::property::queue::in_order(), sycl::property::queue::enable_profiling()});
    device_array<unsigned> out(queue, 1);
    std::vector<sycl::event> steps(1);
    unsigned expected = 0;
    for (unsigned i = 0; i < 8; i++) {
        steps.push_back((i % 2 ? timed : queue).single_task(steps.back(), [=, data = out.data] {
            unsigned value = *data;
            for (int j = 0; j < 100000; j++) value = (value ^ value >> 7) * 31 + i + 1;
            *data = value;
        }));
        for (int j = 0; j < 100000; j++) expected = (expected ^ expected >> 7) * 31 + i + 1;
    }
    using namespace sycl::info;
    while (steps.back().get_info<event::command_execution_status>() != event_command_status::complete) {
    }
    EXPECT(out.read()[0] == expected);
    uint64_t start = steps[2].get_profiling_info<event_profiling::command_start>();
    uint64_t end = steps[2].get_profiling_info<event_profiling::command_end>();
    EXPECT(steps[2].get_profiling_info<event_profiling::command_submit>() <= start && start < end);
    EXPECT(end <= steps[8].get_profiling_info<event_profiling::command_start>());
}

struct mirror_in_scratch {
    unsigned *data;
    void operator()(sycl::nd_item<1> item) const {
        auto *tile = static_cast<unsigned *>(experimental::get_work_group_scratch_memory());
        size_t own = item.get_local_id(0), mirror = item.get_local_range(0) - 1 - own;
        tile[mirror] = item.get_global_id(0) - own + mirror + 1;
        sycl::group_barrier(item.get_group());
        data[item.get_global_id(0)] = tile[own];
    }
};

void launch_with_scratch(sycl::queue &queue, size_t bytes) {
    device_array<unsigned> out(queue, 256);
    experimental::properties properties{experimental::work_group_scratch_size(bytes)};
    queue.parallel_for(sycl::nd_range<1>(256, 64), properties, mirror_in_scratch{out.data});
    out.expect_counting();
}

void scratch(sycl::queue &queue) {
    size_t most = queue.get_device().get_info<sycl::info::device::local_mem_size>();
    launch_with_scratch(queue, 64 * sizeof(unsigned));
    launch_with_scratch(queue, most / 2);
    expect_refusal(queue, sycl::errc::memory_allocation, [&] { launch_with_scratch(queue, most + 1); });
}

void scratch_beside_an_accessor(sycl::queue &queue) {
    device_array<unsigned> out(queue, 64);
    queue.submit([&](sycl::handler &handler) {
        sycl::local_accessor<unsigned> ones(64, handler);
        experimental::properties properties{experimental::work_group_scratch_size(64 * sizeof(unsigned))};
        handler.parallel_for(sycl::nd_range<1>(64, 64), properties, [=, data = out.data](sycl::nd_item<1> item) {
            auto *tile = static_cast<unsigned *>(experimental::get_work_group_scratch_memory());
            size_t own = item.get_local_id(0);
            tile[63 - own] = 63 - own;
            ones[63 - own] = 1;
            sycl::group_barrier(item.get_group());
            data[own] = tile[own] + ones[own];
        });
    });
    out.expect_counting();
}

class without_property;

void missing_scratch(sycl::queue &queue) {
    launch_with_scratch(queue, 1024);
    expect_refusal(queue, sycl::errc::memory_allocation, [&] {
        queue.parallel_for<without_property>(sycl::nd_range<1>(256, 64), mirror_in_scratch{nullptr});
    });
    launch_with_scratch(queue, 1024);
}

void bad_groups(sycl::queue &queue) {
    size_t most = queue.get_device().get_info<sycl::info::device::max_work_group_size>();
    for (sycl::nd_range<2> range : {sycl::nd_range<2>({2, most}, {2, most}), {{1, 10}, {1, 4}}})
        expect_refusal(queue, sycl::errc::nd_range, [&] { queue.parallel_for(range, [](sycl::nd_item<2>) {}); });

    auto launch = [&](size_t items) {
        queue.parallel_for(sycl::nd_range<1>(64, items), [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(32)]] {});
    };
    launch(32);
    expect_refusal(queue, sycl::errc::nd_range, [&] { launch(16); });
}

void required_sub_group_size(sycl::queue &queue) {
    device_array<unsigned> size(queue, 1);
    queue.parallel_for(sycl::nd_range<1>(64, 64),
                       [data = size.data](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
                           *data = item.get_sub_group().get_local_linear_range();
                       });
    EXPECT(size.read()[0] == 32);
}

void max_work_groups(sycl::queue &queue) {
    sycl::device device = queue.get_device();
    sycl::id<3> most = device.get_info<experimental::info::device::max_work_groups<3>>();
    sycl::id<2> flat = device.get_info<experimental::info::device::max_work_groups<2>>();
    std::printf("  most groups: %zu x %zu x %zu\n", most[0], most[1], most[2]);
    EXPECT(device.get_info<experimental::info::device::max_work_groups<1>>()[0] == most[2]);
    EXPECT(flat[0] == most[1] && flat[1] == most[2]);
    if (is_cuda(queue)) EXPECT(most == sycl::id<3>(65535, 65535, 2147483647));

    for (int d = 0; d < 3; d++) {
        sycl::range<3> groups(1, 1, 1);
        groups[d] = std::min<size_t>(most[d], 1 << 20);
        device_array<size_t> last(queue, 1);
        queue.parallel_for(sycl::nd_range<3>(groups, {1, 1, 1}), [=, data = last.data](sycl::nd_item<3> item) {
            if (item.get_group(d) + 1 == item.get_group_range(d)) *data = item.get_group(d);
        });
        EXPECT(last.read()[0] + 1 == groups[d]);
    }
}

// Each group reads what its neighbour wrote before the barrier.
struct pass_round {
    unsigned *sent, *received;
    void operator()(sycl::nd_item<1> item) const {
        auto *tile = static_cast<unsigned *>(experimental::get_work_group_scratch_memory());
        size_t group = item.get_group(0), next = (group + 1) % item.get_group_range(0);
        if (item.get_local_id(0) == 1) *tile = next + 1;
        sycl::group_barrier(item.get_group());
        if (item.get_local_id(0) == 0) sent[next] = *tile;
        sycl::group_barrier(item.ext_oneapi_get_root_group());
        if (item.get_local_id(0) == 0) received[group] = sent[group];
    }
};

void launch_root_group(sycl::queue &queue, size_t groups, size_t bytes) {
    device_array<unsigned> sent(queue, groups), received(queue, groups);
    experimental::properties properties{experimental::use_root_sync, experimental::work_group_scratch_size(bytes)};
    queue.parallel_for<pass_round>(sycl::nd_range<1>(256 * groups, 256), properties,
                                   pass_round{sent.data, received.data});
    received.expect_counting();
}

size_t count_root_group(sycl::queue &queue, size_t bytes) {
    using query = experimental::info::kernel_queue_specific::max_num_work_groups;
    auto bundle = sycl::get_kernel_bundle<pass_round, sycl::bundle_state::executable>(queue.get_context());
    size_t most = bundle.get_kernel<pass_round>().ext_oneapi_get_info<query>(queue, sycl::range<1>(256), bytes);
    std::printf("  %zu bytes of scratch: %zu groups\n", bytes, most);
    return most;
}

void expect_root_group_fits(sycl::queue &queue, size_t bytes) {
    size_t most = count_root_group(queue, bytes);
    // A CPU's driver would take the barrier for one of the group.
    if (queue.get_device().is_cpu()) {
        EXPECT(most == 0);
        expect_refusal(queue, sycl::errc::runtime, [&] { launch_root_group(queue, 2, bytes); });
        return;
    }
    expect_refusal(queue, sycl::errc::nd_range, [&] { launch_root_group(queue, most + 1, bytes); });
    launch_root_group(queue, most, bytes);
}

class without_root_sync;

void root_group(sycl::queue &queue) {
    if (queue.get_device().is_gpu())
        EXPECT(count_root_group(queue, 1 << 10) > count_root_group(queue, 48 << 10) &&
               count_root_group(queue, 48 << 10) > count_root_group(queue, 128 << 10));
    expect_refusal(queue, sycl::errc::runtime, [&] {
        experimental::properties properties{experimental::work_group_scratch_size(64)};
        queue.parallel_for<without_root_sync>(sycl::nd_range<1>(512, 256), properties, pass_round{});
    });
    expect_root_group_fits(queue, 64 << 10);
}

void root_groups_of_several_sizes(sycl::queue &queue) {
    for (size_t bytes : {1 << 10, 32 << 10, 128 << 10}) expect_root_group_fits(queue, bytes);
}

void clusters(sycl::queue &queue) {
    EXPECT(queue.get_device().has(sycl::aspect::ext_oneapi_cuda_cluster_group) == is_cuda(queue));
    if (!is_cuda(queue)) return;
    device_array<unsigned> size(queue, 1);
    experimental::properties properties{experimental::cuda::cluster_size(sycl::range<1>(4))};
    queue.parallel_for(sycl::nd_range<1>(8 * 32, 32), properties, [data = size.data](sycl::nd_item<1>) {
#ifdef __NVPTX__
        asm volatile("mov.u32 %0, %%cluster_nctarank;" : "=r"(*data));
#else
        *data = 0;
#endif
    });
    EXPECT(size.read()[0] == 4);
}

// Runs only when it is named, under GANTRY_CHECK.
void overrun(sycl::queue &queue) {
    device_array<unsigned> out(queue, 100);
    try {
        queue.parallel_for(101, [data = out.data](sycl::id<1> id) { data[id] = 1; }).wait_and_throw();
    } catch (const sycl::exception &error) {
        EXPECT(std::string(error.what()).find("out_of_bounds") != std::string::npos);
        return;
    }
    EXPECT(!"a finding");
}

#define CASE(name) \
    { #name, name }
const struct {
    std::string name;
    void (*run)(sycl::queue &);
} cases[] = {CASE(prime_range),
             CASE(tall_range),
             CASE(offset),
             CASE(local_accessors),
             CASE(buffers),
             CASE(buffer_rectangles),
             CASE(reduction),
             CASE(memory),
             CASE(events),
             CASE(scratch),
             CASE(scratch_beside_an_accessor),
             CASE(missing_scratch),
             CASE(bad_groups),
             CASE(required_sub_group_size),
             CASE(max_work_groups),
             CASE(clusters),
             CASE(root_group),
             CASE(root_groups_of_several_sizes),
             CASE(overrun)};

} // namespace

int main(int argc, char **argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    sycl::queue queue;
    std::printf("%s, through %s\n", queue.get_device().get_info<sycl::info::device::name>().c_str(),
                queue.get_device().get_platform().get_info<sycl::info::platform::name>().c_str());
    int passed = 0, failed = 0;
    for (const auto &each : cases) {
        if (argc > 1 ? std::find(argv + 1, argv + argc, each.name) == argv + argc : each.run == overrun) continue;
        try {
            each.run(queue);
            std::printf("passed: %s\n", each.name.c_str());
            passed++;
        } catch (const std::exception &error) {
            std::printf("FAILED %s: %s\n", each.name.c_str(), error.what());
            failed++;
        }
    }
    std::printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
