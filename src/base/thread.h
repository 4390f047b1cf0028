// Threads that leave asynchronous signals to the main one.
#pragma once

#include <pthread.h>
#include <stdbool.h>

// Like pthread_create, but true on success.
bool thread_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *argument);
