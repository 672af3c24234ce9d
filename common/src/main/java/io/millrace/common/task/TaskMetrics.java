package io.millrace.common.task;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.connect.errors.ConnectException;

/** A task's counters. */
public final class TaskMetrics implements TaskMetricsMXBean, AutoCloseable {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();
  // A slow task can overlap its replacement, and must not take the newer one's bean with it.
  private static final Map<ObjectName, TaskMetrics> OWNERS = new HashMap<>();

  private final LongAdder records = new LongAdder();
  private final LongAdder rejected = new LongAdder();
  private final LongAdder skipped = new LongAdder();
  private final LongAdder retries = new LongAdder();
  private final AtomicInteger outages = new AtomicInteger();
  private final AtomicInteger failing = new AtomicInteger();
  private final ObjectName name;

  private TaskMetrics(ObjectName name) {
    this.name = name;
  }

  public static TaskMetrics register(TaskId task) {
    try {
      TaskMetrics metrics =
          new TaskMetrics(
              new ObjectName(
                  "io.millrace:type=task,connector="
                      + ObjectName.quote(task.connector())
                      + ",task="
                      + task.index()));
      synchronized (OWNERS) {
        if (SERVER.isRegistered(metrics.name)) {
          SERVER.unregisterMBean(metrics.name);
        }
        SERVER.registerMBean(metrics, metrics.name);
        OWNERS.put(metrics.name, metrics);
      }
      return metrics;
    } catch (JMException e) {
      throw new ConnectException("Cannot register the metrics of " + task, e);
    }
  }

  public void countRecords(int count) {
    records.add(count);
  }

  public void countRejected() {
    rejected.increment();
  }

  public void countSkipped() {
    skipped.increment();
  }

  public void addFailing(int change) {
    failing.addAndGet(change);
  }

  void countRetry() {
    retries.increment();
  }

  void addOutages(int change) {
    outages.addAndGet(change);
  }

  @Override
  public long getRecords() {
    return records.sum();
  }

  @Override
  public long getRejected() {
    return rejected.sum();
  }

  @Override
  public long getSkipped() {
    return skipped.sum();
  }

  @Override
  public long getRetries() {
    return retries.sum();
  }

  @Override
  public int getOutages() {
    return outages.get();
  }

  @Override
  public int getFailing() {
    return failing.get();
  }

  @Override
  public void close() {
    synchronized (OWNERS) {
      try {
        if (OWNERS.remove(name, this)) {
          SERVER.unregisterMBean(name);
        }
      } catch (JMException e) {
        throw new ConnectException("Cannot unregister " + name, e);
      }
    }
  }
}
