package io.millrace.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.junit.jupiter.api.Test;

class DebeziumTest {
  private static final CountDownLatch STOPPING = new CountDownLatch(1);
  private static final CountDownLatch INTERRUPTED = new CountDownLatch(1);
  private static final AtomicBoolean STOPPED = new AtomicBoolean();

  @Test
  void anInterruptDoesNotCutItsStopShortAndIsKept() throws InterruptedException {
    Debezium debezium =
        new Debezium(Map.of(Debezium.CONNECTOR_CLASS, DebeziumTest.class.getName() + "$Slow"));
    AtomicBoolean isKept = new AtomicBoolean();
    Thread capture =
        new Thread(
            () -> {
              debezium.close();
              isKept.set(Thread.interrupted());
            });

    capture.start();
    STOPPING.await();
    capture.interrupt();
    INTERRUPTED.countDown();
    capture.join();

    assertThat(STOPPED).isTrue();
    assertThat(isKept).isTrue();
  }

  /** Like Debezium's, it gives up stopping when it is interrupted. */
  public static final class SlowTask extends SourceTask {
    @Override
    public String version() {
      return "";
    }

    @Override
    public void start(Map<String, String> config) {}

    @Override
    public List<SourceRecord> poll() {
      return List.of();
    }

    @Override
    public void stop() {
      STOPPING.countDown();
      try {
        INTERRUPTED.await();
        Thread.sleep(1);
        STOPPED.set(true);
      } catch (InterruptedException e) {
        throw new ConnectException(e);
      }
    }
  }
}
