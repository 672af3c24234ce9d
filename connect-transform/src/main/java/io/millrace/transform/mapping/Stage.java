package io.millrace.transform.mapping;

/** Something that a rule does to the value of its source. */
interface Stage {
  Column apply(Column column, Input input);
}
