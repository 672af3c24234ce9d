package io.millrace.common.sql.type;

/** Text that is known to be a JSON document, and so is not quoted again for a JSON column. */
public record JsonText(String text) {}
