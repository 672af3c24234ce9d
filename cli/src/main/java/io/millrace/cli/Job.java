package io.millrace.cli;

import java.util.List;

/** Connectors that run, and finish, together. */
record Job(String name, List<ConnectorSpec> connectors) {
  List<ConnectorSpec> sources() {
    return connectors.stream().filter(connector -> !connector.isSink()).toList();
  }

  List<ConnectorSpec> sinks() {
    return connectors.stream().filter(ConnectorSpec::isSink).toList();
  }
}
