package io.millrace.source.webhook;

import io.millrace.common.http.ServerTls;
import io.millrace.common.task.TaskId;
import java.io.IOException;
import java.net.BindException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.ConnectException;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The embedded HTTP server. */
final class Listener implements AutoCloseable {
  private static final int MOST_CONNECTIONS = 4096;
  private static final int SELECTORS =
      Math.min(4, Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
  // Longer than load balancers keep a connection, or they would send on one that is being closed.
  private static final Duration IDLE = Duration.ofMinutes(11);
  private static final Duration IDLE_WHEN_FULL = Duration.ofSeconds(10);
  private static final int BIND_ATTEMPTS = 30;
  private static final long BIND_PAUSE_MS = 100;
  private static final int STOP_MS = 400;

  private final Server server;
  private final GracefulHandler requests;

  Listener(Listening listening, Handler handler, TaskId task) throws InterruptedException {
    // One accepts, and for each selector one writes answers. Nothing blocks, so more would only
    // be woken for each request.
    int size = 1 + 2 * SELECTORS;
    QueuedThreadPool threads = new QueuedThreadPool(size, size);
    threads.setReservedThreads(0);
    threads.setName("millrace-" + task + "-http");
    threads.setDaemon(true);
    threads.setStopTimeout(STOP_MS);
    server = new Server(threads);
    // Only then may the thread that reads a request handle it too.
    server.setDynamic(false);
    requests = new GracefulHandler(handler);
    server.setHandler(requests);
    Stragglers stragglers = new Stragglers(listening.readTimeout().plus(listening.ackTimeout()));
    ServerConnector connector = connector(listening, stragglers);
    server.addConnector(connector);
    NetworkConnectionLimit limit = new NetworkConnectionLimit(MOST_CONNECTIONS, connector);
    limit.setEndPointIdleTimeout(IDLE_WHEN_FULL.toMillis());
    server.addBean(limit);
    bind(connector, listening);
    try {
      LifeCycle.start(server);
    } catch (RuntimeException e) {
      connector.close();
      close();
      throw e;
    }
    stragglers.watch(server.getScheduler());
  }

  @Override
  public void close() {
    // Answers that are on their way get a moment to leave.
    requests.shutdown().completeOnTimeout(null, STOP_MS, TimeUnit.MILLISECONDS).join();
    LifeCycle.stop(server);
  }

  private ServerConnector connector(Listening listening, Stragglers stragglers) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // Signatures are made over headers as they were written.
    http.setHeaderCacheCaseSensitive(true);
    HttpConnectionFactory connections = new HttpConnectionFactory(http);
    connections.addEventListener(stragglers);
    SslContextFactory.Server tls = listening.tls().map(Listener::tls).orElse(null);
    if (tls != null) {
      // Behind a proxy the Host header need not be a name of the certificate.
      http.addCustomizer(new SecureRequestCustomizer(false));
    }

    ServerConnector connector =
        new ServerConnector(
            server, 1, SELECTORS, AbstractConnectionFactory.getFactories(tls, connections));
    connector.setHost(listening.host());
    connector.setPort(listening.port());
    connector.setAcceptQueueSize(1024);
    connector.setIdleTimeout(IDLE.toMillis());
    return connector;
  }

  private static SslContextFactory.Server tls(ServerTls settings) {
    SslContextFactory.Server tls = new SslContextFactory.Server();
    tls.setSslContext(settings.context());
    tls.setNeedClientAuth(settings.checksClients());
    tls.setIncludeProtocols(settings.protocols().toArray(String[]::new));
    tls.setIncludeCipherSuites(settings.ciphers().toArray(String[]::new));
    return tls;
  }

  // The task that this one replaces may hold the port a little longer.
  private static void bind(ServerConnector connector, Listening listening)
      throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        connector.open();
        return;
      } catch (IOException e) {
        if (attempt == BIND_ATTEMPTS || !(e.getCause() instanceof BindException)) {
          throw new ConnectException(
              "Cannot listen on host %s and port %d".formatted(listening.host(), listening.port()),
              e);
        }
        Thread.sleep(BIND_PAUSE_MS);
      }
    }
  }
}
