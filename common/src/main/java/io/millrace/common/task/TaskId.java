package io.millrace.common.task;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Which of a connector's tasks this is. */
public record TaskId(String connector, int index, int count) {
  private static final String INDEX = "millrace.task";
  private static final String COUNT = "millrace.tasks";

  /** Each task gets every setting under its own name, for only so does Connect hide a secret. */
  public static List<Map<String, String>> configs(Map<String, String> properties, int count) {
    List<Map<String, String>> configs = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      Map<String, String> config = new HashMap<>(properties);
      config.put(INDEX, Integer.toString(index));
      config.put(COUNT, Integer.toString(count));
      configs.add(config);
    }
    return configs;
  }

  public static TaskId of(Map<String, String> config) {
    return new TaskId(
        config.getOrDefault("name", "unnamed"),
        Integer.parseInt(config.getOrDefault(INDEX, "0")),
        Integer.parseInt(config.getOrDefault(COUNT, "1")));
  }

  /** This task's share of the connector's work. Neighbours stay together. */
  public <T> List<T> share(List<T> work) {
    return IntStream.range(0, work.size())
        .filter(i -> owner(i, work.size()) == index)
        .mapToObj(work::get)
        .toList();
  }

  /** The index of the task that has this item of the work. */
  public int owner(int item, int items) {
    return (int) ((long) item * count / items);
  }

  public Thread startThread(String role, Runnable work) {
    Thread thread = newThread(role, work);
    thread.start();
    return thread;
  }

  /** A background thread that bears this task's name. */
  public Thread newThread(String role, Runnable work) {
    Thread thread = new Thread(work, "millrace-" + this + "-" + role);
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public String toString() {
    return connector + "-" + index;
  }
}
