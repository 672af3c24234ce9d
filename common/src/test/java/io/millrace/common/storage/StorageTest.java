package io.millrace.common.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Settings;
import io.millrace.common.http.Network;
import io.millrace.common.http.SdkTransport;
import io.millrace.common.storage.backend.StorageSettings;
import io.millrace.common.task.Outage;
import io.millrace.testing.InTurn;
import io.millrace.testing.SeaweedFs;
import io.millrace.testing.Servers;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** What both kinds of storage promise, and what each adds. */
class StorageTest {
  abstract static class Promises {
    String folder;
    Storage storage;

    abstract void put(String relative, String text) throws IOException;

    @AfterEach
    void close() {
      storage.close();
    }

    @Test
    void listsAFileAFolderOrAGlob() throws IOException {
      for (String name :
          List.of(
              "a.csv",
              "b +&%.txt",
              ".hidden.csv",
              "r[1].txt",
              "in/c.csv",
              "in/deep/d.csv",
              ".work/e.csv")) {
        put(name, name);
      }

      assertThat(names("")).containsExactly("a.csv", "b +&%.txt", "r[1].txt");
      assertThat(names("/in/")).containsExactly("in/c.csv");
      assertThat(names("/a.csv")).containsExactly("a.csv");
      assertThat(names("/r[1].txt")).containsExactly("r[1].txt");
      assertThat(names("/*.csv")).containsExactly("a.csv");
      assertThat(names("/[!a]*.{csv,txt}")).containsExactly("b +&%.txt", "r[1].txt");
      assertThat(names("/*/?.csv")).containsExactly("in/c.csv");
      assertThat(names("/**/*.csv")).containsExactly("a.csv", "in/c.csv", "in/deep/d.csv");
      assertThat(names("/none")).isEmpty();
      assertThat(names("/none/*.csv")).isEmpty();
      assertThat(storage.find(folder + "/in")).isEmpty();
      assertThat(storage.list(Location.parse(folder)).get(1)).isEqualTo(file("b +&%.txt"));
    }

    @Test
    void touchesOnlyTheVersionThatWasAskedFor() throws IOException {
      put("a.csv", "0123456789");
      StoredFile first = file("a.csv");
      assertThat(text(first, 4)).isEqualTo("456789");
      assertThat(text(first, 10)).isEmpty();

      put("a.csv", "another");

      assertThatThrownBy(() -> text(first, 0)).isInstanceOf(FileChanged.class);
      assertThatThrownBy(() -> storage.move(first, folder + "/b.csv"))
          .isInstanceOf(FileChanged.class);
      storage.delete(first);
      assertThat(text(file("a.csv"), 0)).isEqualTo("another");
      storage.delete(file("a.csv"));
      assertThat(names("")).isEmpty();
    }

    @Test
    void neitherAMoveNorANewFileOverwrites() throws IOException {
      put("a.csv", "new");
      put("empty.csv", "");
      put("done/a.csv", "old");

      assertThat(storage.move(file("a.csv"), folder + "/done/a.csv")).isFalse();
      assertThat(storage.create(folder + "/done/a.csv", out -> out.write(1))).isFalse();
      assertThat(storage.move(file("a.csv"), folder + "/done/2/a b.csv")).isTrue();
      assertThat(storage.move(file("empty.csv"), folder + "/done/empty.csv")).isTrue();

      assertThat(names("/**")).containsExactly("done/2/a b.csv", "done/a.csv", "done/empty.csv");
      assertThat(text(file("done/a.csv"), 0)).isEqualTo("old");
      assertThat(text(file("done/2/a b.csv"), 0)).isEqualTo("new");
      storage.clear(folder + "/done");
      assertThat(names("/**")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 9 << 20})
    void aFileAppearsWholeOrNotAtAll(int size) throws IOException {
      byte[] content = new byte[size];
      new Random(1).nextBytes(content);

      assertThatThrownBy(
              () ->
                  storage.create(
                      folder + "/a",
                      out -> {
                        out.write(content);
                        assertThat(names("")).isEmpty();
                        throw new IOException("No space left on device");
                      }))
          .isInstanceOf(Outage.class);
      assertThat(names("/{.*,*}")).isEmpty();
      assertThat(storage.create(folder + "/a", out -> out.write(content))).isTrue();
      assertThat(
              storage.create(
                  folder + "/b",
                  out -> {
                    out.write(content);
                    put("b", "was quicker");
                  }))
          .isFalse();
      assertThat(storage.move(file("a"), folder + "/c")).isTrue();

      try (InputStream in = storage.open(file("c"), 0)) {
        assertThat(Arrays.equals(in.readAllBytes(), content)).isTrue();
      }
      assertThat(text(file("b"), 0)).isEqualTo("was quicker");
    }

    List<String> names(String path) {
      return storage.list(Location.parse(folder + path)).stream()
          .map(file -> file.name().substring(folder.length() + 1))
          .toList();
    }

    StoredFile file(String relative) {
      return storage.find(folder + "/" + relative).orElseThrow();
    }

    String text(StoredFile file, long offset) throws IOException {
      try (InputStream in = storage.open(file, offset)) {
        return new String(in.readAllBytes(), UTF_8);
      }
    }

    Storage open(Map<String, String> base, String... more) {
      Map<String, String> config = new HashMap<>(base);
      config.put("path", folder);
      config.putAll(InTurn.map(more));
      return new StorageSettings(
              new Settings(StorageSettings.define(new ConfigDef(), ""), config), config)
          .open(Duration.ofSeconds(20));
    }
  }

  @Nested
  class Local extends Promises {
    @TempDir Path root;
    @TempDir Path outside;

    @BeforeEach
    void start() {
      System.setProperty(FileRoots.PROPERTY, root.toString());
      folder = root.toString();
      storage = open(Map.of());
    }

    @AfterEach
    void forgetRoots() {
      System.clearProperty(FileRoots.PROPERTY);
    }

    @Override
    void put(String relative, String text) throws IOException {
      Files.createDirectories(root.resolve(relative).getParent());
      Files.writeString(root.resolve(relative), text);
    }

    @Test
    void noLinkLeadsOutOfTheRoots() throws IOException {
      Files.createSymbolicLink(root.resolve("out"), outside);
      assertThat(names("/**")).isEmpty();
      Files.createSymbolicLink(root.resolve("a.csv"), Files.writeString(outside.resolve("a"), "x"));

      assertThatThrownBy(() -> names(""))
          .isInstanceOf(StorageException.class)
          .hasMessageContainingAll("a.csv", FileRoots.VARIABLE);
      assertThatThrownBy(() -> names("/out/*.csv")).hasMessageContaining(FileRoots.VARIABLE);
      assertThatThrownBy(() -> names("/../*")).hasMessageContaining(FileRoots.VARIABLE);
      assertThatThrownBy(() -> storage.create(folder + "/out/new/b", out -> {}))
          .hasMessageContaining(FileRoots.VARIABLE);
      assertThat(outside.resolve("new")).doesNotExist();
    }

    @Test
    void aFileThatChangesWhileItIsReadHasNoEnd() throws IOException {
      put("a.csv", "17,12");
      try (InputStream in = storage.open(file("a.csv"), 0)) {
        put("a.csv", "17,1250");
        assertThatThrownBy(in::readAllBytes).isInstanceOf(FileChanged.class);
      }
    }

    @Test
    void completesAMoveThatWasCutShort() throws IOException {
      put("a.csv", "x");
      Files.createLink(root.resolve("b.csv"), root.resolve("a.csv"));

      assertThat(storage.move(file("a.csv"), folder + "/b.csv")).isTrue();
      assertThat(names("")).containsExactly("b.csv");
    }

    @Test
    void refusesWhatCannotWork() throws IOException {
      put("a", "x");

      assertThatThrownBy(() -> storage.create(folder + "/a/b", out -> {}))
          .isInstanceOf(StorageException.class);
      assertThatThrownBy(() -> open(Map.of("s3.region", "x"))).hasMessageContaining("s3://");
      assertThatThrownBy(() -> Location.parse("gs://bucket/a")).hasMessageContaining("s3://BUCKET");
      assertThatThrownBy(() -> names("/{a")).hasMessageContaining("braces");
    }
  }

  @Nested
  class S3 extends Promises {
    private final SeaweedFs server = SeaweedFs.shared();

    @BeforeEach
    void start() {
      folder = server.newFolder();
      storage = open(server.settings());
    }

    @Override
    void put(String relative, String text) {
      server.put(folder + "/" + relative, text.getBytes(UTF_8));
    }

    @Test
    void listsPastAThousandKeys() {
      List<String> names = IntStream.range(1000, 2010).mapToObj(i -> i + "é.csv").toList();
      names.parallelStream().forEach(name -> put(name, ""));

      assertThat(names("")).isEqualTo(names);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "text"})
    void aMoveKeepsTagsAndHeaders(String content) throws IOException {
      String key = folder.substring("s3://files/".length());
      try (S3Client client = client()) {
        client.putObject(
            request ->
                request
                    .bucket("files")
                    .key(key + "/a.csv")
                    .tagging("team=a%20b%2B&year=2026")
                    .contentType("text/csv")
                    .contentEncoding("gzip")
                    .metadata(Map.of("by", "ann")),
            RequestBody.fromString(content));

        assertThat(storage.move(file("a.csv"), folder + "/b.csv")).isTrue();

        assertThat(text(file("b.csv"), 0)).isEqualTo(content);
        HeadObjectResponse moved =
            client.headObject(request -> request.bucket("files").key(key + "/b.csv"));
        assertThat(moved.contentType()).isEqualTo("text/csv");
        assertThat(moved.contentEncoding()).isEqualTo("gzip");
        assertThat(moved.metadata()).containsValue("ann");
        assertThat(
                client
                    .getObjectTagging(request -> request.bucket("files").key(key + "/b.csv"))
                    .tagSet())
            .map(tag -> tag.key() + "=" + tag.value())
            .containsExactlyInAnyOrder("team=a b+", "year=2026");
      }
    }

    private S3Client client() {
      Settings none = new Settings(Network.define(new ConfigDef()), Map.of());
      return S3Client.builder()
          .httpClient(new SdkTransport(new Network(none, Map.of()), Duration.ofSeconds(30)))
          .region(Region.US_EAST_1)
          .endpointOverride(URI.create(server.settings().get("s3.endpoint")))
          .forcePathStyle(true)
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
          .credentialsProvider(
              () ->
                  AwsBasicCredentials.create(
                      server.settings().get("s3.access.key.id"), SeaweedFs.SECRET_KEY))
          .build();
    }

    @Test
    void tellsAnOutageFromALastingFault() {
      Location location = Location.parse(folder);
      try (Storage wrongKey = open(server.settings(), "s3.secret.access.key", "wrong");
          Storage away =
              open(server.settings(), "s3.endpoint", "http://127.0.0.1:" + Servers.freePort())) {
        assertThatThrownBy(() -> wrongKey.list(location))
            .isInstanceOf(StorageException.class)
            .hasMessageContaining("s3.secret.access.key");
        assertThatThrownBy(() -> away.list(location)).isInstanceOf(Outage.class);
      }
      assertThatThrownBy(() -> storage.list(Location.parse("s3://no-such-bucket/a")))
          .isInstanceOf(StorageException.class)
          .hasMessageContaining("NoSuchBucket");
    }

    @Test
    void aDownloadThatBreaksOffIsAnOutage() throws IOException {
      put("a.csv", "x".repeat(8 << 20));
      try (InputStream in = storage.open(file("a.csv"), 0)) {
        storage.cancel();
        assertThatThrownBy(in::readAllBytes).isInstanceOf(Outage.class);
      }
    }
  }
}
