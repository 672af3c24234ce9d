package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Passes connections on to a port on loopback, and can go silent, stall or cut them. */
public final class TcpProxy implements Servers.Server {
  private final ServerSocket listener;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong bytesUntilFault = new AtomicLong(Long.MAX_VALUE);
  private final AtomicLong connectionsUntilSilence = new AtomicLong();
  private volatile Runnable fault = () -> {};
  private volatile boolean isCut;
  private volatile boolean isStalled;

  public TcpProxy(int target) throws IOException {
    listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
    threads.execute(() -> accept(target));
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** After so many more bytes, the connections then open stay open and pass nothing. */
  public void goSilentAfter(long bytes) {
    after(bytes, () -> silenced.addAll(sockets));
  }

  /** The same, and so do all later ones. */
  public void stallAfter(long bytes) {
    after(
        bytes,
        () -> {
          isStalled = true;
          silenced.addAll(sockets);
        });
  }

  /** After so many more bytes, hangs up on the connections then open and on all later ones. */
  public void cutAfter(long bytes) {
    after(
        bytes,
        () -> {
          isCut = true;
          hangUp(sockets);
        });
  }

  /** Of the connections to come, the one with this number, from 1, passes nothing. */
  public void silenceConnection(int number) {
    connectionsUntilSilence.set(number);
  }

  /** Lets new connections pass again. */
  public void mend() {
    after(Long.MAX_VALUE, () -> {});
    isCut = false;
    isStalled = false;
  }

  /** Tells the server, and not its clients, that the silent connections are dead. */
  public void expireSilent() {
    hangUp(silenced.stream().filter(socket -> socket.getLocalPort() != port()).toList());
  }

  public boolean hasGoneSilent() {
    return !silenced.isEmpty();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    try (listener) {
      hangUp(sockets);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void after(long bytes, Runnable next) {
    fault = next;
    bytesUntilFault.set(bytes);
  }

  private void hangUp(List<Socket> chosen) {
    try {
      for (Socket socket : chosen) {
        socket.close();
        sockets.remove(socket);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void accept(int target) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = isCut ? null : connect(target);
        if (server == null) {
          client.close();
          continue;
        }
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        sockets.addAll(List.of(client, server));
        if (connectionsUntilSilence.decrementAndGet() == 0 || isStalled) {
          silenced.addAll(List.of(client, server));
        }
        threads.execute(() -> pass(client, server));
        threads.execute(() -> pass(server, client));
      }
    } catch (IOException | RejectedExecutionException e) {
      if (!threads.isShutdown()) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static @Nullable Socket connect(int target) {
    try {
      return new Socket(InetAddress.getLoopbackAddress(), target);
    } catch (IOException serverIsDown) {
      return null;
    }
  }

  private void pass(Socket from, Socket to) {
    byte[] buffer = new byte[8192];
    try {
      for (int count = from.getInputStream().read(buffer);
          count > 0 && !silenced.contains(from);
          count = from.getInputStream().read(buffer)) {
        to.getOutputStream().write(buffer, 0, count);
        if (bytesUntilFault.addAndGet(-count) <= 0) {
          bytesUntilFault.set(Long.MAX_VALUE);
          fault.run();
        }
      }
    } catch (IOException e) {
      // A reset ends the connection as an orderly close does.
    }
    if (!silenced.contains(from)) {
      hangUp(List.of(from, to));
    }
  }
}
