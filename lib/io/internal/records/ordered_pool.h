// Threads that run jobs in any order and return them in submission order.

#ifndef DYNMSG_IO_INTERNAL_RECORDS_ORDERED_POOL_H_
#define DYNMSG_IO_INTERNAL_RECORDS_ORDERED_POOL_H_

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace dynmsg::internal {

// One thread owns the pool and calls its methods. It also runs jobs, whenever
// it would otherwise wait.
template <typename Job>
class OrderedPool {
 public:
  using JobFunction = std::function<void(Job&)>;

  explicit OrderedPool(JobFunction owner_function)
      : owner_function_(std::move(owner_function)) {}

  // Waits for running jobs, and drops the others.
  ~OrderedPool() {
    {
      const std::lock_guard lock(mutex_);
      is_stopping_ = true;
    }
    job_added_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  // Returns false if the system cannot create a thread.
  bool AddThread(JobFunction run_job) {
    try {
      threads_.emplace_back(
          [this, run_job = std::move(run_job)] { RunWorkerLoop(run_job); });
    } catch (const std::system_error&) {
      return false;
    }
    return true;
  }

  void Push(std::unique_ptr<Job> job) {
    {
      const std::lock_guard lock(mutex_);
      slots_.push_back({std::move(job), false});
    }
    job_added_.notify_one();
  }

  // The jobs that were pushed and not popped.
  size_t size() const { return slots_.size(); }

  // The oldest job if it is done, or null.
  std::unique_ptr<Job> TryPop() {
    const std::lock_guard lock(mutex_);
    if (slots_.empty() || !slots_.front().is_done) return nullptr;
    std::unique_ptr<Job> job = std::move(slots_.front().job);
    slots_.pop_front();
    --started_count_;
    return job;
  }

  // Runs one job, or if all have started, waits for the oldest. Requires a job.
  void RunJobOrWait() {
    std::unique_lock lock(mutex_);
    if (started_count_ < slots_.size()) {
      return RunNextJob(owner_function_, lock);
    }
    job_done_.wait(lock, [&] { return slots_.front().is_done; });
  }

 private:
  struct JobSlot {
    std::unique_ptr<Job> job;
    bool is_done;
  };

  void RunWorkerLoop(const JobFunction& run_job) {
    std::unique_lock lock(mutex_);
    while (true) {
      job_added_.wait(
          lock, [&] { return is_stopping_ || started_count_ < slots_.size(); });
      if (is_stopping_) return;
      RunNextJob(run_job, lock);
      job_done_.notify_one();
    }
  }

  void RunNextJob(const JobFunction& run_job,
                  std::unique_lock<std::mutex>& lock) {
    JobSlot& slot =
        slots_[started_count_++];  // A deque's elements do not move.
    lock.unlock();
    run_job(*slot.job);
    lock.lock();
    slot.is_done = true;
  }

  JobFunction owner_function_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable job_added_;
  std::condition_variable job_done_;
  std::deque<JobSlot> slots_;
  size_t started_count_ = 0;  // The first slots, which are running or done.
  bool is_stopping_ = false;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_RECORDS_ORDERED_POOL_H_
