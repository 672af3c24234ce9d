package io.millrace.common.mongo;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoConnectionPoolClearedException;
import com.mongodb.MongoException;
import com.mongodb.MongoInterruptedException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerUnavailableException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whose fault a failure of MongoDB is. What is neither an outage nor a refusal fails the task. */
public final class MongoFaults {
  private static final Set<Integer> OUTAGE_CODES =
      Stream.of(
              // The network, or a time limit.
              List.of(6, 7, 50, 64, 89, 202, 262, 407, 9001),
              // A start, a shutdown, an election, or an operator who ends the work.
              List.of(91, 133, 134, 189, 211, 237, 10107, 11600, 11601, 11602, 13435, 13436),
              // Data that is moving between shards, or an upgrade.
              List.of(63, 150, 234, 406, 412, 453, 13388, 91331, 10045600),
              // Locks, conflicts, blocked writes and a full disk.
              List.of(24, 46, 112, 371, 14031),
              // Too little memory, too many sessions or files, and overload.
              List.of(146, 261, 264, 365, 402, 433, 449, 450, 462))
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());
  private static final Set<Integer> REFUSAL_CODES =
      Stream.of(
              // A unique index, or the collection's validator.
              List.of(11000, 121),
              // A value or a name that cannot be stored there.
              List.of(2, 14, 28, 40, 52, 53, 54, 55, 56, 57, 61, 66),
              // Too large, also for a capped collection, or too deep.
              List.of(15, 116, 10003, 10334, 17419, 17420),
              // A value that an index cannot hold.
              List.of(171, 16746, 16755, 16766, 17261, 17262))
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());

  private MongoFaults() {}

  public static boolean isOutage(Throwable failure) {
    if (failure instanceof MongoBulkWriteException bulk) {
      return OUTAGE_CODES.contains(
          bulk.getWriteConcernError() == null
              ? bulk.getWriteErrors().get(0).getCode()
              : bulk.getWriteConcernError().getCode());
    }
    if (failure instanceof MongoSecurityException) {
      return failure.getCause() != null && isOutage(failure.getCause());
    }
    return failure instanceof MongoSocketException
        || failure instanceof MongoTimeoutException
        || failure instanceof MongoConnectionPoolClearedException
        || failure instanceof MongoServerUnavailableException
        || failure instanceof MongoInterruptedException
        || (failure instanceof MongoException error
            && (OUTAGE_CODES.contains(error.getCode())
                || error.hasErrorLabel("RetryableWriteError")
                || error.hasErrorLabel("ResumableChangeStreamError")));
  }

  /** Whether the code of a write error blames the document. */
  public static boolean isRefusal(int code) {
    return REFUSAL_CODES.contains(code);
  }
}
