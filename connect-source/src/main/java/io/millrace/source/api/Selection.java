package io.millrace.source.api;

import io.millrace.common.adapter.Read;
import io.millrace.common.config.Settings;
import io.millrace.source.task.Sieve;
import java.util.List;

/** The {@code fields} that a request may ask for, and what is left to select from its reply. */
record Selection(List<String> fields, Sieve sieve) {

  static Selection of(Settings settings, Read read) {
    boolean apiSelects =
        read.uses(Sieve.FIELDS)
            || read.shaping()
                .detail()
                .filter(detail -> detail.exchange().request().uses(Sieve.FIELDS))
                .isPresent();
    Sieve wanted = Sieve.of(settings);
    return new Selection(
        wanted.fields(), apiSelects ? new Sieve(List.of(), wanted.filter()) : wanted);
  }

  boolean keepsAll() {
    return sieve.filter().isEmpty() && sieve.fields().isEmpty();
  }
}
