// Samples the time and the bytes of reads and writes on sockets, by hooks on the C library's calls.
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include "agent/events/event_source.h"
#include "agent/events/gate.h"
#include "agent/events/interposition.h"
#include "agent/events/lottery.h"
#include "agent/events/socket_peer.h"
#include "agent/events/virtual_socket_waits.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// A byte counts as this much time in the draw, so that quick transfers are sampled too.
constexpr uint64_t nanoseconds_per_byte = 4;

constexpr SampleKind reading = SampleKind::socket_read;
constexpr SampleKind writing = SampleKind::socket_write;

class SocketSampler;
Gate<SocketSampler> gate;
Lottery lottery;

void on_resume(JNIEnv* jni, const SocketCall& wait);

class SocketSampler final : public EventSource {
 public:
  SocketSampler(const SourceSetup& setup, std::vector<Interposer> interposers)
      : sink_(setup.sink),
        hooks_(setup.jvm, std::move(interposers), is_wanted(setup.jvm)),
        virtual_waits_(setup.jvm, on_resume) {
    lottery.set_interval(*setup.options.events.socket_interval_ns);
    gate.open(*this);
  }

  ~SocketSampler() override { gate.close(); }

  void maintain() override { hooks_.catch_up(); }

  void take(const SocketCall& call, EventDetail detail) {
    // Of a call that began in an earlier recording, only the rest belongs to this one.
    const uint64_t start_ns = std::max(call.start_ns, start_ns_);
    detail.duration_ns -= std::min(start_ns - call.start_ns, detail.duration_ns);

    if (const auto peer = SocketPeer::of(call.descriptor)) {
      detail.number = peer->port;
      sink_.record({call.kind, start_ns, peer->address.data(), detail});
    }
  }

 private:
  // The JVM's own socket is that of the attach protocol. A sanitizer wraps the calls themselves.
  static Interposition::Filter is_wanted(const Jvm& jvm) {
    return [&jvm](const LoadedLibrary& library) {
      return !library.holds(jvm.some_function()) && !library.holds(reinterpret_cast<void*>(recv));
    };
  }

  EventSink& sink_;
  const uint64_t start_ns_ = now_ns();
  Interposition hooks_;
  VirtualSocketWaits virtual_waits_;
};

void on_resume(JNIEnv* jni, const SocketCall& wait) {
  const uint64_t duration_ns = now_ns() - wait.start_ns;

  if (lottery.draws(duration_ns) && VirtualSocketWaits::has_waited_for_poller(jni)) {
    gate.pass([&](SocketSampler& sampler) {
      sampler.take(wait, {.duration_ns = duration_ns, .scale = lottery.scale_of(duration_ns)});
    });
  }
}

// `result` is the bytes, zero at the end of the stream, or negative.
void end_call(const SocketCall& call, ssize_t result) {
  const uint64_t duration_ns = now_ns() - call.start_ns;
  const uint64_t bytes = std::max<ssize_t>(result, 0);
  const uint64_t amount = std::max(duration_ns, bytes * nanoseconds_per_byte);
  if (!lottery.draws(amount)) {
    return;
  }

  const int error = errno;
  gate.pass([&](SocketSampler& sampler) {
    sampler.take(call, {.size = bytes,
                        .duration_ns = duration_ns,
                        .scale = lottery.scale_of(amount),
                        .is_end_of_stream = result == 0});
  });
  errno = error;
}

template <SampleKind kind, auto function, typename... Rest>
ssize_t transfer(int descriptor, Rest... rest) {
  const SocketCall call = {kind, descriptor, now_ns()};
  const ssize_t result = function(descriptor, rest...);
  end_call(call, result);

  if (result < 0 && errno == EAGAIN) {
    VirtualSocketWaits::note_would_block(call);
  }
  return result;
}

// A socket with a timeout is non-blocking underneath, and waits here. A selector watches many.
int hooked_poll(pollfd* descriptors, nfds_t count, int timeout_ms) {
  if (count != 1 || timeout_ms == 0) {
    return poll(descriptors, count, timeout_ms);
  }

  const SocketCall call = {(descriptors->events & POLLIN) != 0 ? reading : writing, descriptors->fd,
                           now_ns()};
  const int result = poll(descriptors, count, timeout_ms);
  end_call(call, -1);
  return result;
}

std::vector<Interposer> interposers() {
  using Send = const void*;
  return {
      Interposer::of("read", read, transfer<reading, read, void*, size_t>),
      Interposer::of("readv", readv, transfer<reading, readv, const iovec*, int>),
      Interposer::of("recv", recv, transfer<reading, recv, void*, size_t, int>),
      Interposer::of("recvfrom", recvfrom,
                     transfer<reading, recvfrom, void*, size_t, int, sockaddr*, socklen_t*>),
      Interposer::of("recvmsg", recvmsg, transfer<reading, recvmsg, msghdr*, int>),
      Interposer::of("write", write, transfer<writing, write, Send, size_t>),
      Interposer::of("writev", writev, transfer<writing, writev, const iovec*, int>),
      Interposer::of("send", send, transfer<writing, send, Send, size_t, int>),
      Interposer::of("sendto", sendto,
                     transfer<writing, sendto, Send, size_t, int, const sockaddr*, socklen_t>),
      Interposer::of("sendmsg", sendmsg, transfer<writing, sendmsg, const msghdr*, int>),
      Interposer::of("sendfile", sendfile, transfer<writing, sendfile, int, off_t*, size_t>),
#ifdef __GLIBC__
      Interposer::of("sendfile64", sendfile64, transfer<writing, sendfile64, int, off_t*, size_t>),
#endif
      Interposer::of("poll", poll, hooked_poll)};
}

}  // namespace

StartedSource start_socket_sampler(const SourceSetup& setup) {
  Gate<SocketSampler>::close_in_children<gate>();
  return {std::make_unique<SocketSampler>(setup, interposers())};
}

}  // namespace hotlens::agent
