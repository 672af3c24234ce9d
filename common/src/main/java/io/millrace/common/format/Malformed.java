package io.millrace.common.format;

/** Stands among a document's records for one that cannot be read, while the others can. */
public record Malformed(String problem, String text) {}
