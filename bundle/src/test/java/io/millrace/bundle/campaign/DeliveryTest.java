package io.millrace.bundle.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The campaign's judge, on the key 0, which has the changes 0, 20 ... 160 and the delete 180. */
class DeliveryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ONCE   | 41  | 0 20 40       |
          ONCE   | 41  | 0 20 20 40    | 20 came twice
          EVERY  | 41  | 0 20 0 20 40  |
          EVERY  | 41  | 0 40          | 20 is lost, and its key ends with 40
          EVERY  | 41  | 20 0 40       | 0 came behind 20
          EVERY  | 41  | 0 20 40 20    | 40 is overwritten by 20
          LATEST | 41  | 40            |
          LATEST | 41  | 20            | 40 is lost, and its key ends with 20
          LATEST | 41  | ''            | 40 is lost
          LATEST | 181 | ''            |
          LATEST | 181 | 160 180       |
          LATEST | 181 | 160           | 180 is lost, and its key ends with 160
          """)
  void findsEachKindOfBreach(Delivery promise, long written, String ofTheKey, String breach) {
    Stream<Long> others = LongStream.range(0, written).filter(change -> change % 20 != 0).boxed();
    Stream<Long> own =
        Stream.of(ofTheKey.split(" ")).filter(text -> !text.isEmpty()).map(Long::valueOf);

    assertThat(promise.breaches(History.DELETES, written, Stream.concat(own, others).toList()))
        .isEqualTo(Stream.ofNullable(breach).toList());
  }
}
