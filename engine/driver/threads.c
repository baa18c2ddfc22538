#include "driver/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
  void (*job)(void *data, uint32_t index);
  void *data;
  uint32_t count;
  atomic_uint next;
} job_queue;

static uint32_t core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (uint32_t)CPU_COUNT(&cores);
}

static void *work(void *data) {
  job_queue *queue = data;
  for (uint32_t index = 0; (index = queue->next++) < queue->count;)
    queue->job(queue->data, index);
  return NULL;
}

void mf_run_jobs(mf_arena *arena, uint32_t threads, uint32_t count, void (*job)(void *data, uint32_t index),
                 void *data) {
  job_queue queue = {.job = job, .data = data, .count = count};
  threads = threads ? threads : core_count();
  uint32_t wanted = threads < count ? threads : count;
  pthread_t *workers = MF_NEW(arena, pthread_t, wanted);
  // If a thread cannot start, the others do its share.
  uint32_t started = 0;
  while (started + 1 < wanted && !pthread_create(&workers[started], NULL, work, &queue))
    started++;
  work(&queue);
  while (started)
    pthread_join(workers[--started], NULL);
}
