package io.millrace.sink.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.InsertOneModel;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.WriteModel;
import java.util.ArrayDeque;
import java.util.Deque;
import org.bson.BsonDocument;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          +a:1 -a:2 +a:3 -a:4           | 1 3 0 2
          +a:1 -a:2 +a:2 -a:1 +a:3 -a:2 | 1 0 2 3 5 4
          +a:1 -a:1.0                   | 0 1
          +a:'Zoë' -a:'zoe'             | 0 1
          +a:1 -b:2                     | 0 1
          *a:1 -a:2                     | 0 1
          """)
  void aDeleteOvertakesOnlyUpsertsOfKeysThatSurelyDiffer(String given, String positions) {
    Deque<Operation> operations = new ArrayDeque<>();
    for (String text : given.split(" ", -1)) {
      BsonDocument key = BsonDocument.parse("{" + text.substring(1) + "}");
      WriteModel<BsonDocument> model =
          switch (text.charAt(0)) {
            case '+' -> new ReplaceOneModel<>(key, key);
            case '-' -> new DeleteOneModel<>(key);
            default -> new InsertOneModel<>(key);
          };
      operations.add(new Operation(operations.size(), model));
    }

    assertThat(
            Operation.inFewCommands(operations).stream()
                .map(operation -> "" + operation.position()))
        .containsExactly(positions.split(" ", -1));
  }
}
