package io.millrace.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TracesTest {
  @Test
  void aStackTraceBecomesItsCauses() {
    String trace =
        """
        org.apache.kafka.connect.errors.ConnectException: Exiting WorkerSinkTask due to unrecoverable exception.
        \tat a.B.c(B.java:1)
        Caused by: org.apache.kafka.connect.errors.DataException: Rejected: ERROR: no
          Detail: more
        \tat a.B.c(B.java:1)
        """;

    assertThat(Traces.causes(trace)).isEqualTo("Rejected: ERROR: no\n  Detail: more");
  }
}
