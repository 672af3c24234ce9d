package io.millrace.common.task;

/** What a task shows over JMX, as {@code io.millrace:type=task,connector="NAME",task=N}. */
public interface TaskMetricsMXBean {
  /** Records that Kafka, or the sink's target, has confirmed. */
  long getRecords();

  long getRejected();

  long getSkipped();

  long getRetries();

  /** How many of the task's requests or writes are waiting out an outage now. */
  int getOutages();

  /** How many source partitions, such as accounts, failed in their last run. */
  int getFailing();
}
