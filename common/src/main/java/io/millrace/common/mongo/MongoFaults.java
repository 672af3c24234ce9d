package io.millrace.common.mongo;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoConnectionPoolClearedException;
import com.mongodb.MongoException;
import com.mongodb.MongoInterruptedException;
import com.mongodb.MongoSecurityException;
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
              List.of(6, 7, 50, 64, 89, 202, 262, 9001),
              // A shutdown or an election.
              List.of(91, 133, 134, 189, 10107, 11600, 11601, 11602, 13435, 13436),
              // Locks, conflicts, memory, overload, blocked writes and a full disk.
              List.of(24, 46, 112, 146, 371, 462, 14031))
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());
  private static final Set<Integer> REFUSAL_CODES =
      Stream.of(
              // A unique index, or the collection's validator.
              List.of(11000, 121),
              // A value or a name that cannot be stored there.
              List.of(2, 14, 28, 40, 52, 53, 54, 55, 56, 57, 61, 66),
              // Too large or too deep.
              List.of(15, 10334, 17419, 17420),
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
        || failure instanceof MongoInterruptedException
        || (failure instanceof MongoException error
            && (OUTAGE_CODES.contains(error.getCode())
                || error.hasErrorLabel("RetryableWriteError")));
  }

  /** Whether the code of a write error blames the document. */
  public static boolean isRefusal(int code) {
    return REFUSAL_CODES.contains(code);
  }
}
