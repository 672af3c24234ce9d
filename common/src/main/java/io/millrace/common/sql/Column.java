package io.millrace.common.sql;

/**
 * A column as the database describes it.
 *
 * @param type the SQL name of its type, without a length or a precision
 * @param computed whether the database works the value out, so that it is never written
 */
public record Column(String name, String type, ColumnMapping mapping, boolean computed) {}
