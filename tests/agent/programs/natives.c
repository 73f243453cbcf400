// The native methods of Scenarios.
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

static volatile unsigned long sink;
static volatile sig_atomic_t signals_seen;

__attribute__((noipa)) static void native_leaf(void) {
  for (int step = 0; step < 100000; ++step) {
    sink += step;
  }
}

__attribute__((noipa)) static void native_middle(JNIEnv* jni, jclass scenarios) {
  native_leaf();
  (*jni)->CallStaticVoidMethod(jni, scenarios,
                               (*jni)->GetStaticMethodID(jni, scenarios, "calledBack", "()V"));
  ++sink;
}

JNIEXPORT void Java_Scenarios_spinWithoutFramePointers(JNIEnv* jni, jclass scenarios) {
  native_middle(jni, scenarios);
  ++sink;
}

static void* allocate_briefly(void* unused) {
  for (int size = 1; size < 20000; ++size) {
    void* volatile block = malloc(size);
    free(block);
  }
  return unused;
}

JNIEXPORT void Java_Scenarios_mallocOnShortThreads(void) {
  for (int round = 0; round < 300; ++round) {
    pthread_t threads[3];
    for (int index = 0; index < 3; ++index) {
      pthread_create(&threads[index], NULL, allocate_briefly, NULL);
    }
    for (int index = 0; index < 3; ++index) {
      pthread_join(threads[index], NULL);
    }
  }
}

JNIEXPORT void Java_Scenarios_openAndClose(JNIEnv* jni, jclass scenarios, jstring path) {
  (void)scenarios;
  const char* name = (*jni)->GetStringUTFChars(jni, path, NULL);
  void* library = dlopen(name, RTLD_NOW);

  ((void (*)(void))dlsym(library, "enter_plugin"))();
  dlclose(library);
  (*jni)->ReleaseStringUTFChars(jni, path, name);
}

static void count_signal(int number) {
  (void)number;
  ++signals_seen;
}

JNIEXPORT jint Java_Scenarios_countOwnSignals(JNIEnv* jni, jclass scenarios, jint number,
                                              jint raised) {
  signal(number, count_signal);

  // The agent gets back in front within a tenth of a second.
  for (struct timespec pause = {0, 500000000}; nanosleep(&pause, &pause) != 0;) {
  }
  signals_seen = 0;

  for (int count = 0; count < raised; ++count) {
    raise(number);
    for (int round = 0; round < 10; ++round) {
      native_middle(jni, scenarios);
    }
  }
  return signals_seen;
}

// As a crash reporter does, or a browser engine that resets all handlers.
__attribute__((constructor)) static void take_traps(void) {
  signal(SIGTRAP, SIG_DFL);
}

JNIEXPORT jint Java_Scenarios_interruptedSleeps(JNIEnv* jni, jclass scenarios, jint count) {
  (void)jni;
  (void)scenarios;
  const struct timespec pause = {0, 30000000};
  int interrupted = 0;

  for (int round = 0; round < count; ++round) {
    interrupted += nanosleep(&pause, NULL) != 0;
  }
  return interrupted;
}
