package io.millrace.bundle.campaign;

import io.millrace.testing.TcpProxy;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.util.List;
import java.util.Random;

/** What goes wrong. Each fault is over when {@link #strike} returns. */
enum Fault {
  KILL_WORKER,
  /** A worker leaves in good order and joins again: two rebalances. */
  RESTART_WORKER,
  KILL_BROKER,
  CRASH_POSTGRES,
  CRASH_MYSQL,
  CRASH_MONGODB,
  CUT_CONNECTIONS,
  STALL_CONNECTIONS,
  RESTART_TASKS,
  PAUSE,
  CHANGE_TASKS_MAX,
  EXPIRE_TOKENS,
  FILL_DISK;

  /** What a fault strikes: a worker that may be restarted, and some of the connectors. */
  record Targets(World world, Cluster cluster, Worker worker, List<Flow> flows) {}

  void strike(Targets targets, Random random) throws IOException, InterruptedException {
    World world = targets.world;
    long lasting = 500L + random.nextInt(2500);
    switch (this) {
      case KILL_WORKER -> targets.worker.killAndRestart();
      case RESTART_WORKER -> {
        targets.worker.process().handle().destroy();
        targets.worker.process().exitCode();
        targets.worker.killAndRestart();
      }
      case KILL_BROKER -> world.broker.killAndRestart();
      case CRASH_POSTGRES -> during(lasting, world.postgres::stop, world.postgres::start);
      case CRASH_MYSQL -> during(lasting, world.mySql::stop, world.mySql::start);
      case CRASH_MONGODB -> during(lasting, world.mongo::stop, world.mongo::start);
      case CUT_CONNECTIONS -> {
        world.proxies().forEach(proxy -> proxy.cutAfter(random.nextInt(20_000)));
        Thread.sleep(1000 + lasting);
        world.proxies().forEach(TcpProxy::mend);
      }
      case STALL_CONNECTIONS -> {
        world.proxies().forEach(proxy -> proxy.stallAfter(random.nextInt(20_000)));
        Thread.sleep(3 * lasting);
        world.proxies().forEach(TcpProxy::mend);
        world.proxies().forEach(TcpProxy::expireSilent);
      }
      case RESTART_TASKS -> order(targets, "POST", "restart?includeTasks=true");
      case PAUSE -> {
        String how = random.nextBoolean() ? "pause" : "stop";
        during(lasting, () -> order(targets, "PUT", how), () -> order(targets, "PUT", "resume"));
      }
      case CHANGE_TASKS_MAX -> {
        for (Flow flow : targets.flows) {
          flow.config()
              .compute(
                  "tasks.max",
                  (name, now) -> "" + ((Integer.parseInt(now) + random.nextInt(2)) % 3 + 1));
          targets.cluster.deploy(flow.name(), flow.config());
        }
      }
      case EXPIRE_TOKENS -> world.shop.expireTokens();
      case FILL_DISK -> {
        world.quota.fill();
        Thread.sleep(3000 + lasting);
        world.quota.free();
      }
    }
  }

  private static void during(long milliseconds, Runnable begin, Runnable end)
      throws InterruptedException {
    begin.run();
    Thread.sleep(milliseconds);
    end.run();
  }

  private static void order(Targets targets, String method, String action) {
    targets.flows.forEach(
        flow -> targets.cluster.call(method, "/connectors/" + flow.name() + "/" + action, null));
  }
}
