package io.millrace.source.api;

/** Reads HubSpot's CRM. */
public final class HubSpotSourceConnector extends AdapterSourceConnector {
  public HubSpotSourceConnector() {
    super("hubspot");
  }
}
