package io.millrace.converter.avro;

/**
 * The settings that shape schemas and values.
 *
 * @param metaData whether Connect's names, docs, versions and parameters are written
 * @param enhanced whether enums are rebuilt, and a union's members have their full names
 * @param keepNulls whether a null in an optional field wins over the field's default
 * @param strict whether a value that the schema has no field for is an error
 */
record Dialect(
    Naming naming, boolean metaData, boolean enhanced, boolean keepNulls, boolean strict) {}
