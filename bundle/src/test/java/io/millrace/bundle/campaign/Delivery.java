package io.millrace.bundle.campaign;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a connector promises. Each promise includes those before it. */
enum Delivery {
  /** Each key ends with its latest change, and no change first shows behind a later one. */
  LATEST,
  /** Every change arrives; a stretch of them may be repeated. */
  EVERY,
  /** None arrives twice. */
  ONCE;

  /** How the changes that arrived, in their order, break the promise for those written. */
  List<String> breaches(History history, long written, List<Long> arrived) {
    List<String> breaches = new ArrayList<>();
    Set<Long> seen = new HashSet<>();
    Map<Long, Long> highest = new HashMap<>();
    Map<Long, Long> last = new HashMap<>();
    for (long change : arrived) {
      long key = history.key(change);
      if (change >= written) {
        breaches.add(change + " was never written");
      } else if (seen.add(change)) {
        if (highest.merge(key, change, Math::max) != change) {
          breaches.add(change + " came behind " + highest.get(key));
        }
      } else if (this == ONCE) {
        breaches.add(change + " came twice");
      }
      last.put(key, change);
    }
    Set<Long> judged = new HashSet<>();
    for (long change = written - 1; change >= 0; change--) {
      Long end = last.get(history.key(change));
      boolean isLatest = judged.add(history.key(change));
      // A key that never arrived needs no delete.
      boolean isOwed = this != LATEST || (isLatest && !(end == null && history.isDelete(change)));
      if (isOwed && !seen.contains(change)) {
        breaches.add(change + " is lost" + (end == null ? "" : ", and its key ends with " + end));
      } else if (isLatest && end != null && end != change) {
        breaches.add(change + " is overwritten by " + end);
      }
    }
    return breaches;
  }
}
