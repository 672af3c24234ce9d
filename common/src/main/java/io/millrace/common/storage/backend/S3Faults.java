package io.millrace.common.storage.backend;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.http.ApiRefusal;
import io.millrace.common.storage.StorageException;
import io.millrace.common.task.Outage;
import java.io.UncheckedIOException;
import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLPeerUnverifiedException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Tells the faults of an S3 store that may pass from those that will not. */
final class S3Faults {
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int PRECONDITION_FAILED = 412;
  static final int NOT_IMPLEMENTED = 501;

  // A copy or a completed upload can report its fault under status 200.
  private static final Set<String> PASSING =
      Set.of(
          "InternalError",
          "SlowDown",
          "ServiceUnavailable",
          "RequestTimeout",
          "IncompleteBody",
          "BadDigest",
          "KMS.ThrottlingException",
          "QuotaExceeded",
          "NoSuchUpload",
          "OperationAborted",
          "ConditionalRequestConflict");

  private S3Faults() {}

  static <T> T run(String verb, Object name, Supplier<T> request) {
    try {
      return request.get();
    } catch (SdkException | UncheckedIOException e) {
      throw of("Cannot " + verb + " " + name, e);
    }
  }

  /** As {@link #run}, but nothing where the store answers with one of these statuses. */
  static <T> Optional<T> run(String verb, Object name, Set<Integer> statuses, Supplier<T> request) {
    return run(verb, name, () -> unless(statuses, request));
  }

  /** The reply, or nothing where the store answers with one of these statuses. */
  static <T> Optional<T> unless(Set<Integer> statuses, Supplier<T> request) {
    try {
      return Optional.of(request.get());
    } catch (AwsServiceException e) {
      if (statuses.contains(e.statusCode()) && !code(e).equals("NoSuchBucket")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static RuntimeException of(String problem, RuntimeException fault) {
    if (fault instanceof AwsServiceException refusal) {
      int status = refusal.statusCode();
      String told = problem + ": the store answered " + (status + " " + code(refusal)).strip();
      boolean passes =
          (status >= 500 && status != NOT_IMPLEMENTED)
              || status == 408
              || status == 429
              || PASSING.contains(code(refusal));
      return passes ? new Outage(told, null) : new StorageException(told + hint(refusal), null);
    }
    for (Throwable link = fault; link != null; link = link.getCause()) {
      if (link instanceof CertificateException || link instanceof SSLPeerUnverifiedException) {
        return new StorageException(
            problem + ": its certificate is not trusted; see ssl.truststore.location", link);
      }
      if (link instanceof ApiRefusal) {
        return new StorageException(problem, link);
      }
    }
    return new Outage(problem, requireNonNullElse(fault.getCause(), fault));
  }

  private static String hint(AwsServiceException refusal) {
    if (refusal.statusCode() / 100 == 3 || code(refusal).equals("AuthorizationHeaderMalformed")) {
      return "; check " + StorageSettings.REGION;
    }
    if (code(refusal).equals("InvalidObjectState")) {
      return "; restore the object from its archive, or leave it out of " + StorageSettings.PATH;
    }
    if (code(refusal).equals("RequestTimeTooSkewed")) {
      return "; check the worker's clock";
    }
    if (refusal.statusCode() == 401 || refusal.statusCode() == FORBIDDEN) {
      return "; check "
          + StorageSettings.KEY_ID
          + ", "
          + StorageSettings.SECRET_KEY
          + " and the key's permissions";
    }
    String message =
        refusal.awsErrorDetails() == null ? null : refusal.awsErrorDetails().errorMessage();
    return message == null ? "" : " (" + message + ")";
  }

  private static String code(AwsServiceException refusal) {
    return refusal.awsErrorDetails() == null
        ? ""
        : requireNonNullElse(refusal.awsErrorDetails().errorCode(), "");
  }
}
