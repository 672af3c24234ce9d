package io.millrace.common.sql.type;

/**
 * A column of a table or a query, as a source reads it.
 *
 * @param nullable what the driver says, which for the outer side of a join may be wrong
 * @param numbersItself whether it is filled from a sequence, or is {@code AUTO_INCREMENT}
 * @param scale the digits behind the point, of a number or of seconds
 */
public record ResultColumn(
    String name, Reading reading, boolean nullable, boolean numbersItself, int scale) {}
