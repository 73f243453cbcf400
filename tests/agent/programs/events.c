// The native half of Events.java.
#include <jni.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

static void* volatile escaped;

// As in libraries that let their user choose the allocator.
void (*release)(void*) = free;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  escaped = calloc(3, 1 << 20);
  return JNI_VERSION_1_6;
}

JNIEXPORT void JNICALL Java_Events_leakBlocks(JNIEnv* jni, jclass type, jint count, jint size) {
  for (jint index = 0; index < count; ++index) {
    escaped = malloc(size);
  }
}

JNIEXPORT void JNICALL Java_Events_freeBlocks(JNIEnv* jni, jclass type, jint count, jint size) {
  for (jint index = 0; index < count; ++index) {
    escaped = malloc(size);
    if (index % 2 == 0) {
      free(escaped);
    } else {
      release(escaped);
    }
  }
}

// The last realloc fails, and so frees nothing.
JNIEXPORT void JNICALL Java_Events_growBlock(JNIEnv* jni, jclass type, jint size) {
  escaped = NULL;
  for (jint step = 1 << 20; step <= size; step *= 2) {
    escaped = realloc(escaped, step);
  }
  escaped = realloc(escaped, PTRDIFF_MAX / 2);
}

JNIEXPORT void JNICALL Java_Events_leakHalfOfMapping(JNIEnv* jni, jclass type, jint size) {
  char* mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(mapping + size / 4, size / 2);
}

static void* leak_on_own_thread(void* size) {
  escaped = aligned_alloc(64, (size_t)size);
  return NULL;
}

JNIEXPORT void JNICALL Java_Events_leakOnOwnThread(JNIEnv* jni, jclass type, jint size) {
  pthread_t thread;
  pthread_create(&thread, NULL, leak_on_own_thread, (void*)(size_t)size);
  pthread_join(thread, NULL);
}
