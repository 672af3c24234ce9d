package io.millrace.common.http;

import org.apache.kafka.connect.errors.ConnectException;

/** A reply that trying again will not change. */
public final class ApiRefusal extends ConnectException {
  ApiRefusal(String message) {
    super(message);
  }
}
