package io.millrace.common.storage.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.http.SdkTransport;
import io.millrace.common.storage.FileChanged;
import io.millrace.common.storage.Location;
import io.millrace.common.storage.Storage;
import io.millrace.common.storage.StorageException;
import io.millrace.common.storage.StoredFile;
import io.millrace.common.task.Outage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.Tag;

/** Amazon S3, or a store that speaks its protocol. An object's version is its ETag. */
final class S3Storage implements Storage {
  // A move is a copy and a delete. This mark on the copy tells it from another's file.
  private static final String ORIGIN = "millrace-origin";

  private final S3Client client;
  private final S3Objects objects;
  private final SdkTransport transport;

  S3Storage(S3Client client, SdkTransport transport) {
    this.client = client;
    this.objects = new S3Objects(client);
    this.transport = transport;
  }

  @Override
  public List<StoredFile> list(Location location) {
    S3Name base = S3Name.of(location.base());
    int start = base.withKey(base.prefix()).toString().length();
    List<StoredFile> found =
        objects.under(
            base,
            location.depth() > 1,
            file -> !file.name().endsWith("/") && location.includes(file.name().substring(start)));
    return found.isEmpty()
        ? find(location.name()).stream().toList()
        : found.stream().sorted(Comparator.comparing(StoredFile::name)).toList();
  }

  @Override
  public Optional<StoredFile> find(String address) {
    S3Name name = S3Name.of(address);
    return objects
        .head(name)
        .map(head -> name.file(head.contentLength(), head.lastModified(), head.eTag()));
  }

  @Override
  public InputStream open(StoredFile file, long offset) {
    if (offset >= file.size()) {
      require(file);
      return InputStream.nullInputStream();
    }
    InputStream bytes =
        objects
            .read(S3Name.of(file.name()), file.version(), offset)
            .orElseThrow(() -> new FileChanged(file));
    return new CheckedInput(bytes, e -> new Outage("Cannot read " + file.name(), e), () -> {});
  }

  @Override
  public boolean create(String name, Content content) {
    return upload(
        S3Name.of(name),
        S3Traits.NONE,
        upload -> {
          try {
            content.writeTo(upload);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return upload.complete();
        });
  }

  @Override
  public boolean move(StoredFile file, String name) {
    S3Name from = S3Name.of(file.name());
    S3Name to = S3Name.of(name);
    HeadObjectResponse source = require(file);
    String origin =
        UUID.nameUUIDFromBytes(
                (file.name() + file.version() + source.lastModified()).getBytes(UTF_8))
            .toString();
    boolean isCopied;
    try {
      // The count is shown only to a key that may read the tags.
      List<Tag> tags =
          requireNonNullElse(source.tagCount(), 0) == 0 ? List.of() : objects.tags(from);
      S3Traits traits =
          S3Traits.of(source, tags, from.bucket().equals(to.bucket())).withMetadata(ORIGIN, origin);
      isCopied = upload(to, traits, upload -> upload.completeAsCopy(from, source));
    } catch (StorageException e) {
      throw current(file).isEmpty() ? new FileChanged(file) : e;
    }
    if (isCopied
        || objects.head(to).filter(copy -> copy.metadata().containsValue(origin)).isPresent()) {
      delete(file);
      return true;
    }
    return false;
  }

  @Override
  public void delete(StoredFile file) {
    S3Name name = S3Name.of(file.name());
    Optional<String> tag = current(file).map(HeadObjectResponse::eTag);
    // The condition spares an object that is replaced just now.
    if (tag.isPresent() && !objects.deleteIf(name, tag.get())) {
      objects.delete(name);
    }
  }

  @Override
  public void clear(String folder) {
    S3Name name = S3Name.of(folder);
    objects.under(name, true, file -> true).forEach(file -> objects.delete(S3Name.of(file.name())));
    objects.abortUploads(name);
  }

  @Override
  public void cancel() {
    transport.cancel();
  }

  @Override
  public void close() {
    client.close();
    transport.close();
  }

  /** False if the name is taken. */
  private boolean upload(S3Name name, S3Traits traits, Predicate<S3Upload> send) {
    // Asked first, because some stores ignore the condition on a write.
    if (objects.head(name).isPresent()) {
      return false;
    }
    S3Upload upload = new S3Upload(client, name, traits);
    try {
      return S3Faults.run("write", name, () -> send.test(upload));
    } finally {
      upload.discard();
    }
  }

  private HeadObjectResponse require(StoredFile file) {
    return current(file).orElseThrow(() -> new FileChanged(file));
  }

  private Optional<HeadObjectResponse> current(StoredFile file) {
    return objects
        .head(S3Name.of(file.name()))
        .filter(head -> S3Name.version(head.eTag()).equals(file.version()));
  }
}
